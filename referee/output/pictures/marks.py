"""What is drawn on a canvas: a plan of the pitch, and the outlines, lines and distances that show a call."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from referee.output.pictures.canvas import INK, WHITE, YELLOW, Canvas, Colour, Viewport, ellipse
from referee.output.pictures.exhibit import measurement_in, subjects, where_measured
from referee.rules import (
    BallAndLine,
    Call,
    ContactPoint,
    FlightPath,
    Gap,
    LineAcross,
    Mark,
    Measurement,
    Miss,
)
from referee.rules.wording import length_in_words
from referee.table import (
    BALL,
    RIM_HEIGHT_MM,
    TWO_INCHES_MM,
    Axis,
    FootballPitch,
    Layout,
    Line,
    Piece,
    Pitch,
    Point,
    Position,
)
from referee.table.camera import Camera
from referee.table.table import Table
from referee.vision.camera.lines import markings

CLOTH: Colour = (38, 84, 58)
PAINT: Colour = (176, 204, 186)
SMALLEST_DOT_PX = 4.5

Path = NDArray[np.float64]

CONTACT_RING_MM = 5.0
_TICK_PX, _LEADER_PX, _LABEL_PX, _NAME_PX = 11, 70, 28, 20


def draw_plan(view: Viewport, table: Table, layout: Layout) -> Canvas:
    """The pitch and its pieces as a diagram, drawn from measurements alone."""
    canvas = Canvas(view, Image.new("RGB", view.size_px, CLOTH))
    pitch = table.pitch
    paths = [path_of(line) for group in markings(pitch) for line in group]
    if isinstance(pitch, FootballPitch):
        paths.append(ellipse(Point(0, 0), 2 * pitch.circle_radius_mm, 2 * pitch.circle_radius_mm))
    for path in paths:
        canvas.line(path, PAINT, max(1.0, pitch.halfway.width_mm * view.px_per_mm), halo=False)
    for piece, position in layout.items():
        radius_px = max(SMALLEST_DOT_PX, position.outline.short_mm / 2 * view.px_per_mm)
        if piece.team:
            canvas.dot(position.at, radius_px, table.kits[piece.team].rgb, PAINT)
        else:
            canvas.dot(position.at, radius_px, WHITE)
    return canvas


def path_of(line: Line, offset_mm: float = 0.0) -> Path:
    """The middle of the paint, or a path beside it, following its waver."""
    waver = line.waver_mm if len(line.waver_mm) > 1 else (0.0, 0.0)
    across, along = np.add(waver, line.middle_mm + offset_mm), np.linspace(*line.span_mm, len(waver))
    return np.column_stack([across, along] if line.axis is Axis.X else [along, across])


def points_of_interest(call: Call, layout: Layout) -> list[Point]:
    """What the close-up has to take in."""
    measurement, moving = measurement_in(call, layout), where_measured(call, layout)
    return [
        *_marked_points(call, layout),
        *(measurement.ends if measurement else ()),
        *([moving.at] if moving else ()),
    ]


def is_drawn_beneath(mark: Mark | None) -> bool:
    """Whether pieces are outlined where they stand, as against a line, not where they appear."""
    return isinstance(mark, BallAndLine | LineAcross | FlightPath)


def draw_fixed_marks(canvas: Canvas, call: Call, layout: Layout, pitch: Pitch, camera: Camera | None) -> None:
    """The line or ring alone, for watching a piece reach it. `camera` is None on a diagram."""
    match mark := call.evidence.mark:
        case BallAndLine():
            canvas.line(path_of(mark.line, -mark.line.width_mm / 2), YELLOW, 1.5, halo=False)
            canvas.line(path_of(mark.line, mark.line.width_mm / 2), YELLOW, 1.5, halo=False)
        case LineAcross():
            canvas.line([(mark.x_mm, -pitch.width_mm / 2), (mark.x_mm, pitch.width_mm / 2)], YELLOW, 2)
        case Gap() if mark.piece in layout and BALL in layout:
            _draw_ring(canvas, layout[mark.piece], layout[BALL], mark.limit_mm, camera)


def draw_marks(canvas: Canvas, call: Call, layout: Layout, pitch: Pitch, camera: Camera | None) -> None:
    """All that was measured, for the frame in which the pieces stand as in `layout`."""
    draw_fixed_marks(canvas, call, layout, pitch, camera)
    match mark := call.evidence.mark:
        case ContactPoint():
            ring = ellipse(mark.at, CONTACT_RING_MM, CONTACT_RING_MM)
            canvas.line(_as_seen(ring, RIM_HEIGHT_MM, camera), YELLOW, 3)
        case Miss() if mark.piece in layout:
            _draw_journey(canvas, mark.start, layout[mark.piece].at)
        case FlightPath():
            _draw_journey(canvas, mark.start, mark.end)
    ringed = {piece: layout[piece] for piece in subjects(call.evidence) if piece in layout}
    measurement = measurement_in(call, layout)
    beneath = is_drawn_beneath(mark) or (mark is None and measurement is not None)
    for piece, position in ringed.items():
        height_mm = 0.0 if beneath else widest_at_mm(piece, position)
        canvas.line(_as_seen(_outline(position), height_mm, camera), WHITE, 2, dashed=beneath)
    height_mm = 0.0 if beneath else RIM_HEIGHT_MM
    aside = np.zeros(2)
    if moving := where_measured(call, layout):
        if isinstance(mark, BallAndLine):
            # Only how far over it went is known. That is drawn beside the ball, lest it hide the ball.
            aside[mark.line.axis.other] = moving.outline.long_mm
        canvas.line(_as_seen(_outline(moving) + aside, height_mm, camera), YELLOW, 2, dashed=True)
    if measurement:
        _draw_distance(
            canvas, _as_seen(np.add(measurement.ends, aside), height_mm, camera), label_of(measurement)
        )


def label_of(measurement: Measurement, in_words: Callable[[float], str] = length_in_words) -> str:
    """A measurement's length. A height says what it is from, since it cannot be seen from above."""
    length = in_words(measurement.length_mm.value)
    return f"{length} from the bar" if measurement.is_height else length


def widest_at_mm(piece: Piece, position: Position) -> float:
    return position.outline.short_mm / 2 if piece == BALL else RIM_HEIGHT_MM


def _marked_points(call: Call, layout: Layout) -> list[Point]:
    places = [layout[piece].at for piece in subjects(call.evidence) if piece in layout]
    match mark := call.evidence.mark:
        case LineAcross() if mark.piece in layout:
            return [*places, Point(mark.x_mm, layout[mark.piece].at.y)]
        case BallAndLine() if BALL in layout:
            x, y = at = layout[BALL].at
            middle = mark.line.middle_at(at)
            return [at, Point(x, middle) if mark.line.axis else Point(middle, y)]
        case ContactPoint():
            return [mark.at]
        case Miss():
            return [mark.start, *places]
        case FlightPath():
            return [mark.start, mark.end]
        case Gap():
            return places
        case _:
            return places if call.measurement else [call.at] if call.at else []


def _as_seen(path: Path, height_mm: float, camera: Camera | None) -> Path:
    return np.array([camera.against_cloth(Point(*at), height_mm) for at in path]) if camera else path


def _outline(position: Position) -> Path:
    return ellipse(position.at, position.outline.long_mm, position.outline.short_mm, position.heading_rad)


def _draw_journey(canvas: Canvas, start: Point, end: Point) -> None:
    canvas.line([start, end], YELLOW, 2.5, dashed=True)
    canvas.dot(start, 6, YELLOW)


def _draw_ring(
    canvas: Canvas, base: Position, ball: Position, limit_mm: float, camera: Camera | None
) -> None:
    """Round the ball, the ring that the base has to reach."""
    rim = _outline(ball)
    along = np.roll(rim[:-1], -1, 0) - np.roll(rim[:-1], 1, 0)
    outwards = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
    ring = _as_seen(rim + limit_mm * np.vstack([outwards, outwards[:1]]), RIM_HEIGHT_MM, camera)
    canvas.line(ring, WHITE, 2, dashed=True)
    name = "two inches" if limit_mm == TWO_INCHES_MM else f"{limit_mm:.0f} mm"
    far_side = ring[np.argmax(np.linalg.norm(ring - base.at, axis=1))]
    centre, edge = canvas.view.pixels([ball.at, far_side])
    # In a picture of the whole pitch the ring is small, and a label on it would hide the ball.
    clear_px = canvas.tag_size_px(name, _NAME_PX)[0] / 2 + _NAME_PX
    canvas.tag(
        name, centre + (edge - centre) * max(clear_px / math.dist(centre, edge), 1), _NAME_PX, WHITE, INK
    )


def _draw_distance(canvas: Canvas, span: Path, text: str) -> None:
    """As on an engineer's drawing: a bar with a tick at each end, and its length off to one side."""
    view, tick_px, leader_px = canvas.view, _TICK_PX * canvas.boldness, _LEADER_PX * canvas.boldness
    ends = view.pixels(span)
    middle = ends.mean(0)
    if not 0 <= middle[1] <= view.size_px[1]:
        return  # It is in the other half of a picture in two halves.
    dx, dy = ends[1] - ends[0]
    bearing = math.atan2(dy, dx)
    aside = np.array([-math.sin(bearing), math.cos(bearing)])
    if aside @ (1, -1) < 0:
        aside = -aside
    half_px = canvas.tag_size_px(text, _LABEL_PX) / 2
    offset = aside * (leader_px + np.abs(aside) @ half_px)
    # With no room on that side it goes on the other, since sliding it inwards would cover the bar.
    has_room = (
        np.abs(middle + offset - np.divide(view.size_px, 2)) + half_px <= np.divide(view.size_px, 2)
    ).all()
    label = middle + offset if has_room else middle - offset
    canvas.line(view.points([middle, label]), YELLOW, 1.5)
    canvas.line(span, YELLOW, 4)
    for end in ends:
        canvas.line(view.points([end - aside * tick_px, end + aside * tick_px]), YELLOW, 2.5)
    canvas.tag(text, label, _LABEL_PX, INK, YELLOW)
