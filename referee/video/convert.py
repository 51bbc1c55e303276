"""Between what a codec takes or delivers and an upright, whole `Frame`."""

from __future__ import annotations

import struct
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from itertools import chain, groupby
from typing import cast

import av
import cv2
import numpy as np
from av import VideoFrame
from av.filter import Graph
from numpy.typing import NDArray

from referee.video.frame import Encoding, Frame, Level, Plane, resized_planes
from referee.video.hdr import Transfer, tone_mapped

_PLANAR_420 = ("yuv420p", "yuvj420p")
_DEEP_420 = "yuv420p10le"
_LIMITED_RANGE, _FULL_RANGE = 1, 2
"""FFmpeg's AVColorRange."""
_BT601, _BT601_TAG = (0.299, 0.114), 6
_WEIGHTS = {1: (0.2126, 0.0722), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
"""Red and blue weights by FFmpeg's AVColorSpace: BT.709, SMPTE 240M and the two BT.2020s."""

Timed = tuple[av.VideoFrame, float]


@dataclass(frozen=True, slots=True)
class Orientation:
    """What stands a stored picture upright: an exchange of rows for columns, then reversals."""

    transposed: bool = False
    reversed_x: bool = False
    reversed_y: bool = False

    @classmethod
    def of(cls, picture: VideoFrame) -> Orientation:
        """The orientation in a picture's display matrix, in which phones record how they were held."""
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def turned(self, size_px: tuple[int, int]) -> tuple[int, int]:
        return size_px[::-1] if self.transposed else size_px

    def upright(self, frame: Frame) -> Frame:
        if self == AS_STORED:
            return frame
        return replace(frame, y=self._stood(frame.y), u=self._stood(frame.u), v=self._stood(frame.v))

    def _stood(self, plane: Plane) -> Plane:
        if self.transposed:
            plane = cast(Plane, cv2.transpose(plane))
        if self.reversed_x or self.reversed_y:
            both = self.reversed_x and self.reversed_y
            plane = cast(Plane, cv2.flip(plane, -1 if both else int(self.reversed_x)))
        return plane


AS_STORED = Orientation()
MIRRORED = Orientation(reversed_x=True)


class Colouring(Enum):
    """How to take a file's colours. Saving video again often loses its tags, or keeps stale ones."""

    AS_TAGGED = auto()
    OTHER_RANGE = auto()
    """Full where it says limited, or limited where it says full."""
    NOT_HDR = auto()


@dataclass(frozen=True, slots=True)
class Treatment:
    """What is done to each of a file's pictures."""

    orientation: Orientation = AS_STORED
    size_px: tuple[int, int] | None = None
    """Once upright. None leaves it as it is."""
    transfer: Transfer | None = None
    """None unless it is tagged as HDR."""
    colouring: Colouring = Colouring.AS_TAGGED


def to_frame(picture: VideoFrame, t: float, treatment: Treatment) -> Frame:
    """A decoded picture as a frame. Ordinary upright 4:2:0 is not copied, but views the decoder's memory."""
    layout, orientation = picture.format, treatment.orientation
    whole_px = picture.width // 2 * 2, picture.height // 2 * 2
    size_px = orientation.turned(treatment.size_px) if treatment.size_px else whole_px
    full_range = picture.color_range == _FULL_RANGE or layout.name.startswith("yuvj")
    taken_as_full = full_range != (treatment.colouring is Colouring.OTHER_RANGE)
    if layout.is_rgb or layout.has_palette or layout.name.startswith(("gray", "mono", "ya")):
        frame = Frame.from_rgb(t, cast(Plane, picture.to_ndarray(format="rgb24"))).resized(size_px)
    elif treatment.transfer and treatment.colouring is not Colouring.NOT_HDR:
        deep = _planes(picture.reformat(format=_DEEP_420), np.uint16)
        frame = tone_mapped(t, resized_planes(deep, size_px), treatment.transfer, taken_as_full)
    else:
        y, u, v = _planes(picture if layout.name in _PLANAR_420 else _as_420(picture, full_range), np.uint8)
        frame = Frame(t, y, u, v, _encoding(picture.colorspace, taken_as_full)).resized(size_px)
    return orientation.upright(frame)


def to_picture(frame: Frame, into: av.VideoFrame | None = None) -> av.VideoFrame:
    """A frame as a tagged picture to encode. An encoder copies it, so one picture can be filled again."""
    picture = into or av.VideoFrame(*frame.size_px, "yuv420p")
    for plane, values in zip(picture.planes, (frame.y, frame.u, frame.v), strict=True):
        np.ndarray(values.shape, np.uint8, memoryview(plane), strides=(plane.line_size, 1))[:] = values
    tags = (tag for tag, (red_weight, _) in _WEIGHTS.items() if red_weight == frame.encoding.red_weight)
    picture.colorspace = next(tags, _BT601_TAG)
    picture.color_range = _FULL_RANGE if frame.encoding.full_range else _LIMITED_RANGE
    return picture


def _as_420(picture: VideoFrame, full_range: bool) -> VideoFrame:
    """The picture in 4:2:0. Stating one range on both sides keeps any FFmpeg from rescaling the levels."""
    if full_range:
        return picture.reformat(format="yuvj420p", src_color_range="JPEG", dst_color_range="JPEG")
    return picture.reformat(format="yuv420p")


def _planes(picture: VideoFrame, level: type[Level]) -> list[NDArray[Level]]:
    rows, columns = picture.height // 2, picture.width // 2
    shapes = (2 * rows, 2 * columns), (rows, columns), (rows, columns)
    views: list[NDArray[Level]] = [
        np.ndarray(shape, level, memoryview(plane), strides=(plane.line_size, np.dtype(level).itemsize))
        for plane, shape in zip(picture.planes, shapes, strict=True)
    ]
    for view in views:
        # The decoder predicts later pictures from this memory.
        view.flags.writeable = False
    return views


@cache
def _encoding(colour_space: int, full_range: bool) -> Encoding:
    """The encoding for those tags. Untagged video is taken for BT.601, as FFmpeg takes it."""
    return Encoding(*_WEIGHTS.get(colour_space, _BT601), full_range)


def deinterlaced(pictures: Iterable[Timed], interval_s: float) -> Iterator[Timed]:
    """A whole picture for each field, at the field's own time. Other pictures pass as they are.

    Woven together, two fields show a moving piece twice, in stripes. FFmpeg's bwdif keeps both fields' rows
    wherever nothing moves, so resting pieces and the lines lose no detail.
    """
    for layout, run in groupby(pictures, lambda timed: _woven_layout(timed[0])):
        yield from _fields(run, interval_s) if layout else run  # noqa: B031 (only one branch reads it)


def _woven_layout(picture: av.VideoFrame) -> tuple[int, int, str] | None:
    return (picture.width, picture.height, picture.format.name) if picture.interlaced_frame else None


def _fields(run: Iterator[Timed], interval_s: float) -> Iterator[Timed]:
    first = next(run)
    graph, times = _graph(first[0]), deque[float]()
    for picture, t in chain([first], run):
        times += (t, t + interval_s / 2)
        graph.vpush(picture)
        yield from ((field, times.popleft()) for field in _ready(graph))
    graph.vpush(None)
    yield from ((field, times.popleft()) for field in _ready(graph))


def _graph(like: av.VideoFrame) -> Graph:
    graph = Graph()
    source = graph.add_buffer(
        width=like.width, height=like.height, format=like.format, time_base=like.time_base or Fraction(1)
    )
    # Files are often wrong about which field came first, so idet tells it from the motion.
    steps = graph.add("idet"), graph.add("bwdif", "mode=send_field")
    graph.link_nodes(source, *steps, graph.add("buffersink")).configure()
    return graph


def _ready(graph: Graph) -> Iterator[av.VideoFrame]:
    try:
        while True:
            yield graph.vpull()
    except (av.BlockingIOError, av.EOFError):
        return
