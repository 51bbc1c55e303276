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

from referee.table.camera import Camera
from referee.table.geometry import Point
from referee.table.markings import Pitch
from referee.video.frame import Frame

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

RUN_OFF_MM = 110
"""How far beyond the lines pieces are followed: cloths run on for 40 to 100 mm."""
_MESH_MM = 16
"""The camera is evaluated this far apart and interpolated between, which errs by under 0.03 mm."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """The extent of a plan, whose middle pixel is the centre spot."""

    rows: int
    columns: int

    @classmethod
    def around(cls, pitch: Pitch) -> Sheet:
        return cls(*(2 * (math.ceil(side / 2) + RUN_OFF_MM) + 1 for side in (pitch.width_mm, pitch.length_mm)))

    def pixel(self, at: Point) -> tuple[float, float]:
        """Column and row."""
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

    def read(self, frame: Frame) -> Bytes:
        planes = ((frame.y, self.luma), (frame.u, self.chroma), (frame.v, self.chroma))
        return cast(
            Bytes,
            cv2.merge(
                [
                    cv2.remap(plane, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
                    for plane, where in planes
                ]
            ),
        )

    def __getitem__(self, part: tuple[slice, slice]) -> Taps:
        return Taps(self.luma[part], self.chroma[part])


class Plan:
    """Reads any part of the plan view out of a frame, without rectifying the rest."""

    def __init__(self, camera: Camera, sheet: Sheet, colour_shift_px: tuple[float, float]) -> None:
        self.camera, self.sheet = camera, sheet
        self._colour_shift_px = colour_shift_px
        # Resizing takes each mesh point to stand at the middle of its cell; one spare cell rings the sheet.
        columns, rows = (
            (np.arange(-1, side // _MESH_MM + 2) + 0.5) * _MESH_MM - 0.5 for side in (sheet.columns, sheet.rows)
        )
        mesh = self.taps(sheet.points(columns, rows))
        whole = Taps(
            *(cast(Floats, cv2.resize(m, None, fx=_MESH_MM, fy=_MESH_MM)) for m in (mesh.luma, mesh.chroma))
        )
        self.whole = whole[_MESH_MM : _MESH_MM + sheet.rows, _MESH_MM : _MESH_MM + sheet.columns]

    def taps(self, points_mm: ArrayLike) -> Taps:
        """Taps at a two-dimensional array of points on the cloth."""
        pixels = self.camera.project(points_mm)
        chroma = (pixels + self._colour_shift_px - 0.5) / 2
        return Taps(pixels.astype(np.float32), chroma.astype(np.float32))

    def rgb(self, frame: Frame) -> Bytes:
        return cast(Bytes, cv2.transform(self.whole.read(frame), frame.encoding.to_rgb()))


def colour_shift_px(frame: Frame, camera: Camera, pitch: Pitch) -> tuple[float, float]:
    """How far the colour planes lie from the brightness, measured where both show the boundary lines.

    Cameras and encoders site colour samples up to half a pixel apart and seldom say which way, and the
    edge of a piece is mostly an edge of colour.
    """
    across_mm = np.linspace(-6, 6, 13)
    profiles = []
    for line in (*pitch.touchlines.values(), *pitch.end_lines.values(), pitch.halfway):
        points = np.empty((150, len(across_mm), 2))
        points[..., line.axis] = line.middle_mm + across_mm
        points[..., line.axis.other] = np.linspace(*line.span_mm, len(points))[:, None]
        profiles.append(points)
    where = ((camera.project(np.concatenate(profiles)) - 0.5) / 2).astype(np.float32)
    luma = cv2.resize(frame.y, frame.u.shape[::-1], interpolation=cv2.INTER_AREA)

    def ridge(plane: cv2.typing.MatLike, dx: float = 0, dy: float = 0) -> Floats:
        moved = where + np.array([dx, dy], np.float32)
        read = cv2.remap(plane, moved[..., 0], moved[..., 1], cv2.INTER_LINEAR).astype(np.float32)
        return cast(Floats, read - read.mean(1, keepdims=True))

    basis = np.stack(
        [ridge(luma), ridge(luma, -0.5) - ridge(luma, 0.5), ridge(luma, 0, -0.5) - ridge(luma, 0, 0.5)], -1
    )
    colours = np.stack([ridge(frame.u), ridge(frame.v)], -1)
    keep = np.ones(len(basis), bool)
    for _ in range(2):  # the second pass leaves out the profiles that cross a piece or a hand
        fit = np.linalg.lstsq(basis[keep].reshape(-1, 3), colours[keep].reshape(-1, 2), rcond=None)[0]
        misfit = np.square(basis @ fit - colours).sum((1, 2))
        keep = misfit <= np.quantile(misfit, 0.8)
    faintest = 1e-3  # lines with no colour of their own say nothing, and give no shift
    dx, dy = np.clip(2 * (fit[1:] @ fit[0]) / (fit[0] @ fit[0] + faintest), -1, 1)
    return float(dx), float(dy)
