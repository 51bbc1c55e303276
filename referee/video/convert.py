"""From what a decoder delivers to an upright `Frame`."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from functools import cache
from typing import cast

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane

from referee.video.frame import Encoding, Frame, Plane

_PLANAR_420 = ("yuv420p", "yuvj420p")
_FULL_RANGE = 2
"""FFmpeg's AVCOL_RANGE_JPEG."""
_BT601 = (0.299, 0.114)
_WEIGHTS = {1: (0.2126, 0.0722), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
"""Red and blue weights by FFmpeg's AVColorSpace: BT.709, SMPTE 240M and the two BT.2020s."""


@dataclass(frozen=True, slots=True)
class Orientation:
    """What stands a stored picture upright: an exchange of rows for columns, then reversals."""

    transposed: bool = False
    reversed_x: bool = False
    reversed_y: bool = False

    @classmethod
    def of(cls, picture: VideoFrame) -> Orientation:
        """From the display matrix, in which phones record how they were held."""
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def upright(self, plane: Plane) -> Plane:
        if self.transposed:
            plane = cast(Plane, cv2.transpose(plane))
        if self.reversed_x or self.reversed_y:
            both = self.reversed_x and self.reversed_y
            plane = cast(Plane, cv2.flip(plane, -1 if both else int(self.reversed_x)))
        return plane


def to_frame(picture: VideoFrame, t: float, orientation: Orientation) -> Frame:
    """Ordinary upright 4:2:0 video is not copied: the planes are views of the decoder's memory."""
    layout = picture.format
    name = layout.name
    if layout.is_rgb or layout.has_palette or name.startswith(("gray", "mono", "ya")):
        planar = Frame.from_rgb(t, cast(Plane, picture.to_ndarray(format="rgb24")))
        y, u, v, encoding = planar.y, planar.u, planar.v, planar.encoding
    else:
        full_range = picture.color_range == _FULL_RANGE or name.startswith("yuvj")
        encoding = _encoding(picture.colorspace, full_range)
        if name not in _PLANAR_420:
            picture = _as_420(picture, full_range)
        rows, columns = picture.height // 2, picture.width // 2
        luma, blue, red = picture.planes
        y, u, v = _view(luma, 2 * rows, 2 * columns), _view(blue, rows, columns), _view(red, rows, columns)
    return Frame(t, orientation.upright(y), orientation.upright(u), orientation.upright(v), encoding)


def _as_420(picture: VideoFrame, full_range: bool) -> VideoFrame:
    """Stating the same range on both sides keeps every version of FFmpeg from rescaling the levels."""
    if full_range:
        return picture.reformat(format="yuvj420p", src_color_range="JPEG", dst_color_range="JPEG")
    return picture.reformat(format="yuv420p")


def _view(plane: VideoPlane, rows: int, columns: int) -> Plane:
    view: Plane = np.ndarray((rows, columns), np.uint8, memoryview(plane), strides=(plane.line_size, 1))
    # The decoder predicts later pictures from this memory.
    view.flags.writeable = False
    return view


@cache
def _encoding(colour_space: int, full_range: bool) -> Encoding:
    """Untagged video is taken for BT.601, as FFmpeg takes it."""
    return Encoding(*_WEIGHTS.get(colour_space, _BT601), full_range)
