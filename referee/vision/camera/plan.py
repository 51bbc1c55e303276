"""The plan view: the table as it would look from straight above, a millimetre a pixel.

It is exact on the cloth. Anything higher appears pushed away from the camera, at its *apparent* point.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.compiled import Doubles1, Doubles2, Floats2, compiled
from referee.table import Pitch, Point
from referee.table.camera import Camera
from referee.video.frame import Frame
from referee.vision.camera.equations import dot
from referee.vision.camera.sampling import read_colours, zoomed
from referee.vision.camera.warp import NO_WARP, TO_CHROMA, Warp

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

RUN_OFF_MM = 110
"""How far beyond the lines pieces are followed: cloths run on for 40 to 100 mm."""
_MESH_MM = 16
"""The camera is evaluated this far apart and interpolated between, which errs by under 0.03 mm."""
_AS_IT_IS = np.eye(3, 4)


@dataclass(frozen=True, slots=True)
class Sheet:
    """The extent of a plan, whose middle pixel is the centre spot."""

    rows: int
    columns: int

    @classmethod
    def around(cls, pitch: Pitch) -> Sheet:
        return cls(
            *(2 * (math.ceil(side / 2) + RUN_OFF_MM) + 1 for side in (pitch.width_mm, pitch.length_mm))
        )

    def pixel(self, at: Point) -> tuple[float, float]:
        """The column and row of a point."""
        return at.x + self.columns // 2, self.rows // 2 - at.y

    def point(self, column: float, row: float) -> Point:
        return Point(column - self.columns // 2, self.rows // 2 - row)

    def points(self, columns: ArrayLike, rows: ArrayLike) -> NDArray[np.float64]:
        """The grid of points at those columns and rows."""
        xs, ys = np.asarray(columns, float) - self.columns // 2, self.rows // 2 - np.asarray(rows, float)
        return np.stack(np.meshgrid(xs, ys), -1)

    def square(self, around: Point, half_mm: int) -> tuple[slice, slice]:
        """Rows and columns of a square, slid inwards if it would leave the sheet."""
        column, row = self.pixel(around)
        side = 2 * half_mm + 1
        top = min(max(round(row) - half_mm, 0), self.rows - side)
        left = min(max(round(column) - half_mm, 0), self.columns - side)
        return slice(top, top + side), slice(left, left + side)


class Taps(NamedTuple):
    """A fixed set of places at which to read frames."""

    pixels: Floats
    to_colour: NDArray[np.float64]
    """The homography from those pixels to the half-size colour planes, which may lie a little to one side."""

    def read(
        self,
        frame: Frame,
        warp: Warp = NO_WARP,
        from_yuv: NDArray[np.float64] = _AS_IT_IS,
        *,
        smooth: bool = True,
    ) -> Bytes:
        """The colours there, in a picture that has moved so. Unless `smooth`, the nearest pixels' will do."""
        return read_colours(
            frame.y, frame.u, frame.v, self.pixels, warp.matrix, self.to_colour, from_yuv, smooth
        )

    def rgb(self, frame: Frame, warp: Warp = NO_WARP) -> Bytes:
        return self.read(frame, warp, frame.encoding.to_rgb())


class Plan:
    """Reads any part of the plan view out of a frame, without rectifying the rest."""

    def __init__(self, camera: Camera, sheet: Sheet, colour_shift_px: tuple[float, float] = (0, 0)) -> None:
        self.camera, self.sheet = camera, sheet
        right, down = colour_shift_px
        self._to_colour = TO_CHROMA @ [[1, 0, right], [0, 1, down], [0, 0, 1]]
        self._mesh = self._meshed(1)
        self._lens = np.array([camera.focal_px, *camera.centre_px, *camera.distortion], float)

    def taps(self, points_mm: ArrayLike) -> Taps:
        """Taps at a two-dimensional array of points on the cloth."""
        return self.taps_at(self.camera.project(points_mm).astype(np.float32, "C"))

    def taps_at(self, pixels: Floats) -> Taps:
        return Taps(pixels, self._to_colour)

    def pixels_around(self, at: Point, offsets_mm: Doubles2) -> Floats:
        """`Camera.project` for a few points about a place, at a tenth of the cost."""
        x, y, z = self.camera.position_mm
        return _projected(offsets_mm, at.x - x, at.y - y, -z, self.camera.axes, self._lens)

    def part(self, rows: slice, columns: slice) -> Taps:
        size = rows.stop - rows.start, columns.stop - columns.start
        return Taps(zoomed(self._mesh, _MESH_MM, rows.start, columns.start, *size), self._to_colour)

    def every(self, step_mm: int) -> Taps:
        """The whole sheet at every so many pixels, which must divide the mesh."""
        rows, columns = (math.ceil(side / step_mm) for side in (self.sheet.rows, self.sheet.columns))
        return self.taps_at(zoomed(self._meshed(step_mm), _MESH_MM // step_mm, 0, 0, rows, columns))

    def rgb(self, frame: Frame) -> Bytes:
        return self.every(1).rgb(frame)

    def _meshed(self, step_mm: int) -> Floats:
        # Each mesh point stands at the middle of its cell; one spare cell rings the sheet.
        columns, rows = (
            (np.arange(-1, side // _MESH_MM + 2) + 0.5) * _MESH_MM - step_mm / 2
            for side in (self.sheet.columns, self.sheet.rows)
        )
        return self.taps(self.sheet.points(columns, rows)).pixels


@compiled
def _projected(offsets: Doubles2, x: float, y: float, z: float, axes: Doubles2, lens: Doubles1) -> Floats2:
    pixels, (focal_px, column, row, k1, k2) = np.empty(offsets.shape, np.float32), lens
    for n in range(len(offsets)):
        ray = x + offsets[n, 0], y + offsets[n, 1], z
        depth = dot(axes[2], ray)
        right, down = dot(axes[0], ray) / depth, dot(axes[1], ray) / depth
        r2 = right * right + down * down
        scale = focal_px * (1 + r2 * (k1 + k2 * r2))
        pixels[n, 0], pixels[n, 1] = column + scale * right, row + scale * down
    return pixels
