"""The range of each number in a table file, and the checks that its parts belong together.

Each range is well beyond what calibration writes. They keep a damaged file from taking gigabytes or hours.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.spatial.transform import Rotation

from referee.table.camera import Camera
from referee.table.geometry import Axis, Side
from referee.table.markings import FootballPitch, Line, RugbyPitch
from referee.table.pieces import Outline
from referee.table.table import Picture

LONGEST_PITCH_MM, WIDEST_PITCH_MM = 2700, 2000
"""A little over the largest that can be typed. Vision's memory grows with the pitch."""
PORTRAIT_MM = (9, 200)
"""From just over the smallest piece to four times the largest."""
MOST_PORTRAITS = 200
"""Of one kind. A rugby side has fifteen figures."""
MOST_WAVER_STEPS = 1000
"""A line is read every 10 mm."""
MOST_VALUES = 50_000
"""In the whole file. Each takes a hundred times more room once it is parsed."""
LONGEST_COLOUR_NAME = 60

LengthMm = Annotated[float, Field(ge=200, le=LONGEST_PITCH_MM)]
WidthMm = Annotated[float, Field(ge=200, le=WIDEST_PITCH_MM)]
"""A narrower pitch has no room for a line-up."""
PlaceMm = Annotated[float, Field(ge=-1500, le=1500)]
"""A coordinate from the centre spot: on the longest pitch, or its surround."""
RadiusMm = Annotated[float, Field(ge=0, le=WIDEST_PITCH_MM / 2)]
PaintMm = Annotated[float, Field(ge=0.1, le=50)]
"""A line's width: from a hair to a strip of tape."""
WaverMm = Annotated[float, Field(ge=-100, le=100)]
"""Paint that strays further is some other line."""
ErrorMm = Annotated[float, Field(ge=0, le=200)]
"""A line that was never seen, on the largest pitch, is placed to within 60 mm."""
GoalMm = Annotated[float, Field(ge=10, le=500)]
"""A goal's width or height: from too small for a ball to four times the usual width."""
PieceMm = Annotated[float, Field(ge=8, le=45)]
"""A diameter: the range that can be typed, and that a portrait holds."""
AngleRad = Annotated[float, Field(ge=-2 * math.tau, le=2 * math.tau)]
"""Two turns either way."""
RoomMm = Annotated[float, Field(ge=-10_000, le=10_000)]
"""How far to one side the camera stands: in the same room."""
HeightMm = Annotated[float, Field(ge=200, le=10_000)]
"""The camera's height: well clear of the figures and posts, and under the ceiling."""
SidePx = Annotated[int, Field(ge=16, le=1 << 14)]
"""A picture's width or height: from one block of video to a 200-megapixel photo."""

_FOCAL_SIDES = (0.1, 50.0)
"""A focal length, in lengths of the picture: from a fisheye to a small pitch seen across a room."""
_FAR_OUT_SIDES = 4.0
"""How far from a picture the lens's axis or the pitch may be, in its lengths. A picture may be cropped."""
_MOST_BEND = 10.0
"""How far a distortion term may move the picture's corners, in half-diagonals. A fisheye's is under 1."""
_LEAST_PITCH_PX = 50.0
"""In fewer, a base is less than a pixel."""
_SURROUND_MM = 150.0
"""How far the cloth's picture, or anything marked on it, may reach beyond the pitch."""
_SMALLEST_BASE_MM = 12.0
"""The least that can be typed. A figure would hide all of a smaller one."""
_SHORTEST_LINE_MM = 1.0
_BOUNDARY_SLACK_MM = 50.0
"""How far the boundary's paint may be from the pitch's edge: the width of the widest line."""


class ImplausibleError(ValueError):
    """A part of a table that no real one has. Its message names the part."""


def check_lens(camera: Camera) -> None:
    """Refuses a lens that no camera has. Its numbers are judged against the size of its picture."""
    side_px = max(camera.size_px)
    if not _FOCAL_SIDES[0] <= camera.focal_px / side_px <= _FOCAL_SIDES[1]:
        raise ImplausibleError("camera.focal_px is not that of any lens")
    if max(map(abs, camera.centre_px)) > _FAR_OUT_SIDES * side_px:
        raise ImplausibleError("camera.centre_px is far outside the picture")
    corner = (math.hypot(*camera.size_px) / 2 / camera.focal_px) ** 2
    k1, k2 = camera.distortion
    if max(abs(k1) * corner, abs(k2) * corner**2) > _MOST_BEND:
        raise ImplausibleError("camera.distortion is not that of any lens")


def check_view(camera: Camera, pitch: FootballPitch | RugbyPitch) -> None:
    """Refuses a camera that is not looking at the pitch."""
    corners = np.array([(x * pitch.length_mm / 2, y * pitch.width_mm / 2, 0) for x in Side for y in Side])
    depths_mm = Rotation.from_rotvec(camera.rotation_rad).apply(corners - camera.position_mm)[:, 2]
    if depths_mm.min() > 1:
        pixels = camera.project(corners[:, :2])
        is_near = np.abs(pixels).max() <= _FAR_OUT_SIDES * max(camera.size_px)
        if is_near and np.ptp(pixels, axis=0).min() >= _LEAST_PITCH_PX:
            return
    raise ImplausibleError("its camera cannot see its pitch")


def check_markings(pitch: FootballPitch | RugbyPitch) -> None:
    """Refuses lines that have no length, run the wrong way, are off the cloth or are out of order."""
    half_mm = {Axis.X: pitch.length_mm / 2, Axis.Y: pitch.width_mm / 2}
    for axis, line in _lines(pitch):
        start, end = line.span_mm
        beyond_mm = abs(line.middle_mm) - half_mm[axis]
        if line.axis is not axis or end - start < _SHORTEST_LINE_MM or beyond_mm > _SURROUND_MM:
            raise ImplausibleError("one of its lines does not lie on its pitch")
    for lines in (pitch.touchlines, pitch.end_lines):
        for side, line in lines.items():
            if abs(side * line.middle_mm - half_mm[line.axis]) > _BOUNDARY_SLACK_MM:
                raise ImplausibleError("its outermost lines are not at the edges of its pitch")
    if isinstance(pitch, RugbyPitch) and pitch.yard_mm < _SHORTEST_LINE_MM:
        raise ImplausibleError("its goal lines have no field between them")


def check_cloth(size_px: tuple[int, int], pitch: FootballPitch | RugbyPitch) -> None:
    """Refuses a picture of the cloth that is not the pitch and its surround, at a millimetre a pixel."""
    for side_px, side_mm in zip(size_px, (pitch.length_mm, pitch.width_mm), strict=True):
        if not side_mm <= side_px <= side_mm + 2 * _SURROUND_MM:
            raise ImplausibleError("the picture of its cloth is not the size of its pitch")


def check_lit(cloth: Picture) -> None:
    """Refuses a cloth that is pure black. Vision measures all light as a share of the cloth's."""
    if np.median(cloth[::8, ::8].mean(2)) < 1:
        raise ImplausibleError("the picture of its cloth is blank")


def check_outlines(bases: Sequence[Outline], ball: Outline) -> None:
    """Refuses a base that is too small to stand on, or a piece that is wider than it is long."""
    if any(base.short_mm < _SMALLEST_BASE_MM for base in bases):
        raise ImplausibleError("its bases are too small for a figure")
    if any(outline.short_mm > outline.long_mm for outline in (*bases, ball)):
        raise ImplausibleError("a piece's short_mm is more than its long_mm")


def check_portrait(size_px: tuple[int, int]) -> None:
    """Refuses a portrait that is too small or too large, or is not a square with a middle pixel."""
    width, height = size_px
    if width != height or width % 2 == 0 or not PORTRAIT_MM[0] <= width <= PORTRAIT_MM[1]:
        raise ImplausibleError("a portrait in it is not the size of a piece")


def _lines(pitch: FootballPitch | RugbyPitch) -> Iterator[tuple[Axis, Line]]:
    """Every line, with the axis on which it should be constant."""
    along, across = [pitch.touchlines], [pitch.end_lines]
    yield Axis.X, pitch.halfway
    if isinstance(pitch, FootballPitch):
        across.append(pitch.shooting_lines)
        for area in (*pitch.penalty_areas.values(), *pitch.goal_areas.values()):
            yield Axis.X, area.front
            along.append(area.sides)
    else:
        across += [pitch.goal_lines, pitch.twenty_fives, pitch.ten_yard_lines]
    for axis, pairs in ((Axis.Y, along), (Axis.X, across)):
        yield from ((axis, line) for pair in pairs for line in pair.values())
