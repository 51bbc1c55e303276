"""A take's table as a faultless calibration would give it, less the pictures, which only vision needs."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.matchsim import camera as simulated
from benchmarks.matchsim import pitch as football
from benchmarks.matchsim.rugby import pitch as rugby
from referee.table.camera import Camera
from referee.table.geometry import Axis, Point, Side
from referee.table.markings import Area, FootballPitch, Line, RugbyPitch
from referee.table.pieces import Outline, Team
from referee.table.table import Look, Table

_LINE_SIGMA_MM = 0.2
"""About what calibration claims for a line that it has traced."""


def true_table(pitch: football.Pitch | rugby.Pitch, camera: simulated.Camera) -> Table:
    base, ball = Outline.circle(2 * pitch.base), Outline(2 * pitch.ball_long, 2 * pitch.ball)
    return Table(
        _rugby(pitch) if isinstance(pitch, rugby.Pitch) else _football(pitch),
        _camera(camera),
        residual_mm=0.0,
        cloth=np.zeros((0, 0, 3), np.uint8),
        kits={Team.HOME: Look("red", (255, 0, 0), base, ()), Team.AWAY: Look("blue", (0, 0, 255), base, ())},
        ball=Look("white", (255, 255, 255), ball, ()),
    )


def _camera(camera: simulated.Camera) -> Camera:
    size = simulated.WIDTH, simulated.HEIGHT
    centre = (size[0] - 1) / 2, (size[1] - 1) / 2
    rotation = Rotation.from_matrix(camera.axes).as_rotvec().tolist()
    return Camera(
        size, camera.focal, centre, (camera.barrel, 0.0), tuple(rotation), tuple(camera.eye.tolist())
    )


def _pair(
    pitch: football.Table, axis: Axis, middle_mm: float, span_mm: tuple[float, float] | None = None
) -> dict[Side, Line]:
    """A line and its mirror image, which cross the whole pitch unless given a span."""
    reach = float(pitch.half[axis.other])
    span_mm = span_mm or (-reach, reach)
    return {side: Line(axis, side * middle_mm, span_mm, pitch.line, _LINE_SIGMA_MM) for side in Side}


def _frame(pitch: football.Table) -> dict[str, Any]:
    return {
        "length_mm": pitch.length,
        "width_mm": pitch.width,
        "touchlines": _pair(pitch, Axis.Y, (pitch.width - pitch.line) / 2),
        "end_lines": _pair(pitch, Axis.X, (pitch.length - pitch.line) / 2),
        "halfway": _pair(pitch, Axis.X, 0.0)[Side.PLUS],
    }


def _areas(pitch: football.Pitch, depth_mm: float, width_mm: float) -> dict[Side, Area]:
    back, reach = pitch.length / 2, (width_mm - pitch.line) / 2
    front = back - depth_mm + pitch.line / 2
    fronts = _pair(pitch, Axis.X, front, (-reach, reach))
    spans = {Side.MINUS: (-back, -front), Side.PLUS: (front, back)}
    return {end: Area(fronts[end], _pair(pitch, Axis.Y, reach, spans[end])) for end in Side}


def _football(pitch: football.Pitch) -> FootballPitch:
    return FootballPitch(
        **_frame(pitch),
        goal_width_mm=football.GOAL_WIDTH,
        bar_height_mm=football.GOAL_HEIGHT,
        shooting_lines=_pair(pitch, Axis.X, pitch.length / 4),
        penalty_areas=_areas(pitch, *pitch.box),
        goal_areas=_areas(pitch, *pitch.six),
        penalty_spots={end: Point(end * (pitch.length / 2 - pitch.spot), 0.0) for end in Side},
        circle_radius_mm=pitch.circle,
    )


def _rugby(pitch: rugby.Pitch) -> RugbyPitch:
    return RugbyPitch(
        **_frame(pitch),
        goal_width_mm=pitch.posts[0],
        bar_height_mm=pitch.posts[1],
        goal_lines=_pair(pitch, Axis.X, pitch.goal_line),
        twenty_fives=_pair(pitch, Axis.X, pitch.goal_line - 25 * pitch.yard),
        ten_yard_lines=_pair(pitch, Axis.X, 10 * pitch.yard),
    )
