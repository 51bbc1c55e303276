"""The pitch's lines as SVG paths. In every drawing a unit is a millimetre, and y runs down the page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.review.pictures.pitch_plan import path_of
from referee.table.markings import FootballPitch, Line, RugbyPitch
from referee.vision.camera.lines import markings

BORDER_MM = 60.0
"""Room for a goal, or a figure taking a throw-in."""
_NET_MM = 32.0
_UPRIGHT_MM = 14.0
"""Neither is measured: they only have to look like a goal."""


@dataclass(frozen=True, slots=True)
class Markings:
    view_box: str
    line_width_mm: float
    solid: str
    dashed: str
    spots: str
    goals: str
    circle_radius_mm: float | None


def number(value: float) -> str:
    """To a tenth, and as short as it can be written."""
    return f"{round(value, 1) + 0.0:g}"


def path(points: Iterable[Sequence[float]]) -> str:
    return "M" + " ".join(f"{number(x)} {number(-y)}" for x, y in points)


def markings_of(pitch: FootballPitch | RugbyPitch) -> Markings:
    football = pitch if isinstance(pitch, FootballPitch) else None
    dashed = list(pitch.ten_yard_lines.values()) if isinstance(pitch, RugbyPitch) else []
    goal_lines = pitch.goal_lines if isinstance(pitch, RugbyPitch) else pitch.end_lines
    spots = [(0.0, 0.0), *(football.penalty_spots.values() if football else ())]
    length_mm, width_mm = pitch.length_mm + 2 * BORDER_MM, pitch.width_mm + 2 * BORDER_MM
    return Markings(
        view_box=" ".join(map(number, (-length_mm / 2, -width_mm / 2, length_mm, width_mm))),
        line_width_mm=pitch.halfway.width_mm,
        solid=_lines(line for group in markings(pitch) for line in group if line not in dashed),
        dashed=_lines(dashed),
        spots="".join(path([spot, spot]) for spot in spots),
        goals="".join(_goal(line, pitch.goal_width_mm, bool(football)) for line in goal_lines.values()),
        circle_radius_mm=football.circle_radius_mm if football else None,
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
