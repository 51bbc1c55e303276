"""From a camera's frame to the film's: the table without the room round it, at about 640p."""

from dataclasses import dataclass, replace
from typing import Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.review.pictures.framing import table_reach_mm
from referee.table.camera import Camera
from referee.table.markings import Pitch
from referee.video.frame import Frame, Plane

LARGEST_PX = (1136, 640)
"""The long side and the short, whichever way up. A third of a review's time goes by this area."""

_BLOCK_PX = 16
"""H.264 works in squares of this size."""


@dataclass(frozen=True, slots=True)
class Crop:
    corner_px: tuple[int, int]
    span_px: tuple[int, int]
    """Of the camera's frame."""
    size_px: tuple[int, int]
    """Of the film's."""

    @classmethod
    def round(cls, pitch: Pitch, camera: Camera) -> Self:
        low, high = _bounds_px(pitch, camera)
        span = np.maximum(high - low, _BLOCK_PX)
        scale = min(1.0, LARGEST_PX[0] / span.max(), LARGEST_PX[1] / span.min())
        size = np.maximum(np.round(span * scale) // _BLOCK_PX * _BLOCK_PX, _BLOCK_PX)
        return cls((0, 0), _even(size / scale), _even(size)).following(pitch, camera)

    def following(self, pitch: Pitch, camera: Camera) -> Self:
        """Moved to keep the table in the middle, since a film cannot change its size."""
        low, high = _bounds_px(pitch, camera)
        corner = np.clip((low + high - self.span_px) / 2, 0, np.subtract(camera.size_px, self.span_px))
        return replace(self, corner_px=_even(corner))

    def camera(self, camera: Camera) -> Camera:
        """Evening the sides makes the two scales differ, but by under a pixel from edge to edge."""
        scales = np.divide(self.size_px, self.span_px)
        x, y = ((np.subtract(camera.centre_px, self.corner_px) + 0.5) * scales - 0.5).tolist()
        focal_px = camera.focal_px * float(scales.mean())
        return replace(camera, size_px=self.size_px, focal_px=focal_px, centre_px=(x, y))

    def frame(self, frame: Frame) -> Frame:
        return replace(frame, y=self._cut(frame.y, 1), u=self._cut(frame.u, 2), v=self._cut(frame.v, 2))

    def _cut(self, plane: Plane, coarseness: int) -> Plane:
        left, top, width, height, *size = (
            px // coarseness for px in (*self.corner_px, *self.span_px, *self.size_px)
        )
        part = plane[top : top + height, left : left + width]
        if width > 2 * size[0]:
            # Interpolation would skip pixels, and the lines would break up. Halving is the one quick average.
            part = cast(Plane, cv2.resize(part, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR))
        return cast(Plane, cv2.resize(part, size, interpolation=cv2.INTER_LINEAR))


def _bounds_px(pitch: Pitch, camera: Camera) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A lens bows the sides, so their middles count as well as the corners."""
    reach_mm = table_reach_mm(pitch)
    outline = camera.project([reach_mm * (x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    return np.clip(outline.min(0), 0, camera.size_px), np.clip(outline.max(0), 0, camera.size_px)


def _even(pair: NDArray[np.float64]) -> tuple[int, int]:
    """Colour comes in blocks of two by two."""
    x, y = (round(value) // 2 * 2 for value in pair.tolist())
    return x, y
