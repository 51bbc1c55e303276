"""The plan view: the table as it would look from straight above, a millimetre a pixel.

It is exact on the cloth. Anything higher appears pushed away from the camera, at its *apparent* point.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.table import Pitch, Point
from referee.table.camera import Camera
from referee.video.frame import Frame
from referee.vision.camera.warp import NO_WARP, Warp

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

RUN_OFF_MM = 110
"""How far beyond the lines pieces are followed: cloths run on for 40 to 100 mm."""
_MESH_MM = 16
"""The camera is evaluated this far apart and interpolated between, which errs by under 0.03 mm."""
_UNFELT_PX = 0.5
"""A smaller change of warp hardly changes which pixel is the nearest."""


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


@dataclass(frozen=True, slots=True, eq=False)
class Taps:
    """A fixed set of places at which to read frames."""

    luma: Floats
    chroma: Floats

    def warped(self, warp: Warp) -> Taps:
        """The same places on the cloth, in a picture that has moved."""
        return Taps(warp.luma(self.luma), warp.chroma(self.chroma))

    def read(self, frame: Frame, interpolation: int = cv2.INTER_LINEAR) -> Bytes:
        planes = ((frame.y, self.luma), (frame.u, self.chroma), (frame.v, self.chroma))
        read = [
            cv2.remap(plane, where, None, interpolation, None, cv2.BORDER_REPLICATE)
            for plane, where in planes
        ]
        return cast(Bytes, cv2.merge(read))

    def rgb(self, frame: Frame) -> Bytes:
        return cast(Bytes, cv2.transform(self.read(frame), frame.encoding.to_rgb()))


class CoarseTaps:
    """Taps that are read from their nearest pixels, and so need moving only now and then."""

    def __init__(self, taps: Taps) -> None:
        self.taps = self._warped = taps
        self._warp = NO_WARP

    def read(self, frame: Frame, warp: Warp) -> Bytes:
        if warp.distance_px(self._warp) > _UNFELT_PX:
            self._warped, self._warp = self.taps.warped(warp), warp
        return self._warped.read(frame, cv2.INTER_NEAREST)


class Plan:
    """Reads any part of the plan view out of a frame, without rectifying the rest."""

    def __init__(self, camera: Camera, sheet: Sheet, colour_shift_px: tuple[float, float] = (0, 0)) -> None:
        self.camera, self.sheet = camera, sheet
        self._colour_shift_px = colour_shift_px
        self._mesh = self._meshed(1)

    def taps(self, points_mm: ArrayLike) -> Taps:
        """Taps at a two-dimensional array of points on the cloth."""
        return self.taps_at(self.camera.project(points_mm))

    def taps_at(self, pixels: NDArray[np.float64]) -> Taps:
        chroma = (pixels + self._colour_shift_px - 0.5) / 2
        return Taps(pixels.astype(np.float32), chroma.astype(np.float32))

    def part(self, rows: slice, columns: slice) -> Taps:
        return _zoomed(self._mesh, _MESH_MM, rows, columns)

    def every(self, step_mm: int) -> Taps:
        """The whole sheet at every so many pixels, which must divide the mesh."""
        rows, columns = (
            slice(0, math.ceil(side / step_mm)) for side in (self.sheet.rows, self.sheet.columns)
        )
        return _zoomed(self._meshed(step_mm), _MESH_MM // step_mm, rows, columns)

    def rgb(self, frame: Frame) -> Bytes:
        return self.every(1).rgb(frame)

    def _meshed(self, step_mm: int) -> Taps:
        # Resizing takes each mesh point to stand at the middle of its cell; one spare cell rings the sheet.
        columns, rows = (
            (np.arange(-1, side // _MESH_MM + 2) + 0.5) * _MESH_MM - step_mm / 2
            for side in (self.sheet.columns, self.sheet.rows)
        )
        return self.taps(self.sheet.points(columns, rows))


def _zoomed(mesh: Taps, zoom: int, rows: slice, columns: slice) -> Taps:
    cells, inner = [], []
    for span in (rows, columns):
        first = (span.start + zoom // 2) // zoom
        cells.append(slice(first, (span.stop + zoom // 2) // zoom + 2))
        inner.append(slice(span.start - (first - 1) * zoom, span.stop - (first - 1) * zoom))
    luma, chroma = (
        cast(Floats, cv2.resize(where[cells[0], cells[1]], None, fx=zoom, fy=zoom)[inner[0], inner[1]])
        for where in (mesh.luma, mesh.chroma)
    )
    return Taps(luma, chroma)
