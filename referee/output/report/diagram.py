"""The pitch and a call's evidence as SVG. A unit is a millimetre, and y runs down the page."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from referee.output.pictures.canvas import Viewport, corners
from referee.output.pictures.exhibit import measurement_in, shows_something, where_measured
from referee.output.pictures.marks import CONTACT_RING_MM, label_of, path_of, points_of_interest
from referee.output.wording import millimetres
from referee.rules import BallAndLine, Call, ContactPoint, FlightPath, Gap, LineAcross, Miss
from referee.table import BALL, FootballPitch, Line, Piece, Pitch, Point, Position, RugbyPitch
from referee.vision.camera.lines import markings

PITCH_BORDER_MM = 60.0
"""Room for a goal, or a figure taking a throw-in."""
_NET_MM = 32.0
_UPRIGHT_MM = 14.0
"""Neither is measured: they only have to look like a goal."""

SHAPE = (4, 3)
"""That of the close-up which covers it."""
BORDER_MM = 80.0
"""Enough for a two-inch ring."""
_LABEL_ABOVE_MM = 28.0
_LETTERS_HIGH = 0.065
"""As a share of the diagram's height."""


@dataclass(frozen=True, slots=True)
class Markings:
    """The pitch's lines, spots and goals as SVG paths."""

    view_box: str
    line_width_mm: float
    solid: str
    dashed: str
    spots: str
    goals: str
    circle_radius_mm: float | None


def number(value: float) -> str:
    """A number to a tenth, as short as it can be written."""
    return f"{round(value, 1) + 0.0:g}"


def path(points: Iterable[Sequence[float]]) -> str:
    return "M" + " ".join(f"{number(x)} {number(-y)}" for x, y in points)


def markings_of(pitch: FootballPitch | RugbyPitch) -> Markings:
    football = pitch if isinstance(pitch, FootballPitch) else None
    dashed = list(pitch.ten_yard_lines.values()) if isinstance(pitch, RugbyPitch) else []
    goal_lines = pitch.goal_lines if isinstance(pitch, RugbyPitch) else pitch.end_lines
    spots = [(0.0, 0.0), *(football.penalty_spots.values() if football else ())]
    length_mm, width_mm = pitch.length_mm + 2 * PITCH_BORDER_MM, pitch.width_mm + 2 * PITCH_BORDER_MM
    return Markings(
        view_box=" ".join(map(number, (-length_mm / 2, -width_mm / 2, length_mm, width_mm))),
        line_width_mm=pitch.halfway.width_mm,
        solid=_lines(line for group in markings(pitch) for line in group if line not in dashed),
        dashed=_lines(dashed),
        spots="".join(path([spot, spot]) for spot in spots),
        goals="".join(_goal(line, pitch.goal_width_mm, bool(football)) for line in goal_lines.values()),
        circle_radius_mm=football.circle_radius_mm if football else None,
    )


def diagram_of(call: Call, pitch: Pitch) -> Markup | None:
    """A call's evidence as SVG, or None if it happened nowhere in particular. Only numbers go in."""
    if not shows_something(call):
        return None
    call = _as_far_out_as_it_got(call)
    layout = call.evidence.layout
    view = Viewport.holding(points_of_interest(call, layout) or corners(pitch), SHAPE, BORDER_MM)
    (x, y), (width, height) = view.centre, (side / view.px_per_mm for side in SHAPE)
    pieces = (
        _piece(piece, position)
        for piece, position in sorted(layout.items(), key=lambda each: each[0] == BALL)
        if abs(position.at.x - x) < width / 2 + position.outline.long_mm
        and abs(position.at.y - y) < height / 2 + position.outline.long_mm
    )
    box = " ".join(str(round(each)) for each in (x - width / 2, -y - height / 2, width, height))
    marks, label = "".join(_marks(call, pitch)), _distance(call, height * _LETTERS_HIGH)
    return Markup(
        f'<svg class="cloth" viewBox="{box}"><use href="#pitch"/>{"".join(pieces)}'
        f'<g class="mark">{marks}</g>{label}</svg>'
    )


def _lines(lines: Iterable[Line]) -> str:
    return "".join(path(path_of(line).tolist()) for line in lines)


def _goal(line: Line, width_mm: float, has_net: bool) -> str:
    x, sides = line.middle_mm, (-width_mm / 2, width_mm / 2)
    if has_net:
        back = x + math.copysign(_NET_MM, x)
        return path([(x, sides[0]), (back, sides[0]), (back, sides[1]), (x, sides[1])])
    uprights = ([(x - _UPRIGHT_MM, y), (x + _UPRIGHT_MM, y)] for y in sides)
    return "".join(map(path, [*uprights, [(x, y) for y in sides]]))


def _as_far_out_as_it_got(call: Call) -> Call:
    """Move the ball to where it was measured. It is recorded as it leaves the paint, still touching."""
    layout = call.evidence.layout
    if not isinstance(call.evidence.mark, BallAndLine) or (ball := where_measured(call, layout)) is None:
        return call
    return replace(call, evidence=replace(call.evidence, layout={**layout, BALL: ball}))


def _piece(piece: Piece, position: Position) -> str:
    if piece.team is None:
        return _outline(position, 0.0, "ball")
    return f'<use href="#{piece.team}-base" x="{number(position.at.x)}" y="{number(-position.at.y)}"/>'


def _outline(position: Position, beyond_mm: float, style: str) -> str:
    x, y, outline = number(position.at.x), number(-position.at.y), position.outline
    long, short = (number(across_mm / 2 + beyond_mm) for across_mm in (outline.long_mm, outline.short_mm))
    if not outline.oval:
        return f'<circle class="{style}" cx="{x}" cy="{y}" r="{long}"/>'
    turn = f"translate({x} {y}) rotate({number(-math.degrees(position.heading_rad))})"
    return f'<ellipse class="{style}" rx="{long}" ry="{short}" transform="{turn}"/>'


def _marks(call: Call, pitch: Pitch) -> Iterator[str]:
    layout = call.evidence.layout
    match mark := call.evidence.mark:
        case LineAcross():
            yield f'<path d="{path((mark.x_mm, side * pitch.width_mm / 2) for side in (-1, 1))}"/>'
        case Gap() if BALL in layout:
            yield _outline(layout[BALL], mark.limit_mm, "ring")
        case ContactPoint():
            yield _ring(mark.at, CONTACT_RING_MM)
        case Miss() if mark.piece in layout:
            yield f'<path class="dashed" d="{path([mark.start, layout[mark.piece].at])}"/>'
        case FlightPath():
            yield f'<path class="dashed" d="{path([mark.start, mark.end])}"/>'
            yield _ring(mark.end, CONTACT_RING_MM)
        case None if call.at and not call.measurement:
            yield _ring(call.at, 3 * CONTACT_RING_MM)
    if moving := where_measured(call, layout):
        yield _outline(moving, 0.0, "dashed")
    if measurement := measurement_in(call, layout):
        yield f'<path d="{path(measurement.ends)}"/>'


def _ring(at: Point, radius_mm: float) -> str:
    return f'<circle cx="{number(at.x)}" cy="{number(-at.y)}" r="{number(radius_mm)}"/>'


def _distance(call: Call, size_mm: float) -> str:
    """Written above the measurement and clear of the pieces at its ends."""
    if (measurement := measurement_in(call, call.evidence.layout)) is None:
        return ""
    start, end = measurement.ends
    x, y = (start.x + end.x) / 2, max(start.y, end.y) + _LABEL_ABOVE_MM
    label = label_of(measurement, millimetres)
    return f'<text x="{x:.0f}" y="{-y:.0f}" font-size="{size_mm:.0f}">{label}</text>'
