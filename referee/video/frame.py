"""One picture from a camera or a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.uint8]
Level = TypeVar("Level", np.uint8, np.uint16)


@dataclass(frozen=True, slots=True)
class Encoding:
    """How YUV stands for RGB. The default is limited-range BT.601."""

    red_weight: float = 0.299
    blue_weight: float = 0.114
    full_range: bool = False

    @property
    def white(self) -> int:
        """The brightest Y."""
        return 255 if self.full_range else 235

    def to_rgb(self) -> NDArray[np.float64]:
        """The 3 by 4 affine matrix from (Y, U, V) to (R, G, B)."""
        kr, kb = self.red_weight, self.blue_weight
        kg = 1 - kr - kb
        mix = np.array(
            [
                [1, 0, 2 * (1 - kr)],
                [1, -2 * kb * (1 - kb) / kg, -2 * kr * (1 - kr) / kg],
                [1, 2 * (1 - kb), 0],
            ]
        )
        if not self.full_range:
            mix *= [255 / 219, 255 / 224, 255 / 224]
        zero = np.array([0 if self.full_range else 16, 128, 128])
        return np.column_stack([mix, -mix @ zero])

    def from_rgb(self) -> NDArray[np.float64]:
        """The inverse of `to_rgb`."""
        return np.asarray(np.linalg.inv(np.vstack([self.to_rgb(), [0, 0, 0, 1]]))[:3], np.float64)


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """An upright YUV 4:2:0 picture, as cameras and decoders deliver it. Rows may be padded views."""

    t: float
    """Seconds since the first frame, by the frames' own timestamps."""
    y: Plane
    u: Plane
    v: Plane
    encoding: Encoding = Encoding()
    after_break: bool = False
    """The camera was stopped before this frame, so anything may have moved in no time."""

    @classmethod
    def from_rgb(cls, t: float, picture: NDArray[np.uint8]) -> Frame:
        """A frame of an RGB picture. An odd last row or column is dropped, since colour comes two by two."""
        rows, columns = (side // 2 for side in picture.shape[:2])
        y, v, u = cv2.split(cv2.cvtColor(picture[: 2 * rows, : 2 * columns], cv2.COLOR_RGB2YCrCb))
        u, v = (cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_AREA) for plane in (u, v))
        return cls(t, cast(Plane, y), cast(Plane, u), cast(Plane, v), Encoding(full_range=True))

    @property
    def size_px(self) -> tuple[int, int]:
        return self.y.shape[1], self.y.shape[0]

    def copy(self) -> Frame:
        """A copy to keep, since views would hold all of the decoder's memory in use."""
        return replace(self, y=self.y.copy(), u=self.u.copy(), v=self.v.copy())

    def resized(self, size_px: tuple[int, int]) -> Frame:
        if size_px == self.size_px:
            return self
        y, u, v = resized_planes((self.y, self.u, self.v), size_px)
        return replace(self, y=y, u=u, v=v)

    def rgb(self) -> NDArray[np.uint8]:
        """The whole picture. Costly: for calibration and for people, not for every frame."""
        u, v = (cv2.resize(plane, self.size_px, interpolation=cv2.INTER_LINEAR) for plane in (self.u, self.v))
        return cast(Plane, cv2.transform(cv2.merge([self.y, u, v]), self.encoding.to_rgb()))


def resized_planes(planes: Sequence[NDArray[Level]], size_px: tuple[int, int]) -> list[NDArray[Level]]:
    """Y, U and V for a picture of that size."""
    width, height = size_px
    half_px = width // 2, height // 2
    how = cv2.INTER_AREA if width * height < planes[0].size else cv2.INTER_LINEAR
    return [
        plane
        if plane.shape[::-1] == size
        else cast(NDArray[Level], cv2.resize(plane, size, interpolation=how))
        for plane, size in zip(planes, (size_px, half_px, half_px), strict=True)
    ]
