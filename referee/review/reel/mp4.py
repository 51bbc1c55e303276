"""Writing H.264 in MP4, as browsers and phones play it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import OutputContainer
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.review.pictures.colours import recoded
from referee.video.frame import Encoding, Frame

BT601, BT709 = Encoding(), Encoding(0.2126, 0.0722)
TICKS_A_SECOND = 90_000

_COLOUR_SPACES = {BT601: 6, BT709: 1}
"""FFmpeg's AVColorSpace. Every player knows these two."""
_LIMITED_RANGE = _BT709_PRIMARIES = _BT709_TRANSFER = 1
_CONTAINER_OPTIONS = {
    # The index goes first, so that playing begins before the whole file has arrived.
    "movflags": "+faststart",
    # Leaves out even the name of the library.
    "fflags": "+bitexact",
}
_ENCODER_OPTIONS = {
    # Main profile. The two additions save a fifth of the size for a tenth more time.
    "preset": "ultrafast",
    "x264-params": "cabac=1:deblock=0,0",
    # Frames between key frames, which is the most that a seek has to decode.
    "g": "100",
}


class Mp4:
    """`with Mp4(...) as video`. The file appears whole when the block ends well, and otherwise not at all."""

    def __init__(self, path: Path, fps: int, quantiser: int) -> None:
        """`fps` is the fastest that frames will come.

        The quantiser is fixed, since letting the encoder choose takes half as long again. Higher is coarser.
        """
        self._path, self._fps, self._quantiser = path, fps, quantiser
        self._draft = path.with_name(f".{path.name}.{os.getpid()}.part")
        self._output: tuple[OutputContainer, VideoStream, Encoding] | None = None
        self._tick = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._output is None:
            return
        container, stream = self._output[:2]
        try:
            if kind is None:
                with self._writing():
                    self._store(container, stream.encode(None))
                    container.close()
                    self._draft.replace(self._path)
        finally:
            with suppress(OSError, av.FFmpegError):
                container.close()
            with suppress(OSError):
                self._draft.unlink()

    def add(self, frame: Frame, shown_s: float) -> None:
        """`shown_s` is its time in this video. Every frame must be the size of the first."""
        with self._writing():
            self._output = self._output or self._open(frame)
            container, stream, encoding = self._output
            frame = recoded(frame, encoding)
            picture = av.VideoFrame(*frame.size_px, "yuv420p")
            for plane, values in zip(picture.planes, (frame.y, frame.u, frame.v), strict=True):
                np.ndarray(values.shape, np.uint8, memoryview(plane), strides=(plane.line_size, 1))[:] = (
                    values
                )
            picture.colorspace, picture.color_range = _COLOUR_SPACES[encoding], _LIMITED_RANGE
            self._tick = max(self._tick + 1, round(shown_s * TICKS_A_SECOND))
            picture.pts, picture.time_base = self._tick, Fraction(1, TICKS_A_SECOND)
            self._store(container, stream.encode(picture))

    def _open(self, first: Frame) -> tuple[OutputContainer, VideoStream, Encoding]:
        encoding = BT601 if first.encoding.red_weight == BT601.red_weight else BT709
        self._path.parent.mkdir(parents=True, exist_ok=True)
        container = av.open(
            f"file:{self._draft.absolute()}", "w", "mp4", container_options=_CONTAINER_OPTIONS
        )
        stream = container.add_stream("libx264", self._fps, {**_ENCODER_OPTIONS, "qp": str(self._quantiser)})
        codec = stream.codec_context
        stream.time_base = codec.time_base = Fraction(1, TICKS_A_SECOND)
        codec.width, codec.height = first.size_px
        codec.pix_fmt, codec.thread_count = "yuv420p", 1
        codec.colorspace, codec.color_range = _COLOUR_SPACES[encoding], _LIMITED_RANGE
        codec.color_primaries, codec.color_trc = _BT709_PRIMARIES, _BT709_TRANSFER
        return container, stream, encoding

    def _store(self, container: OutputContainer, packets: list[av.Packet[VideoStream]]) -> None:
        for packet in packets:
            # It counts only for the last frame, which players leave out if it has none.
            packet.duration = TICKS_A_SECOND // self._fps
            container.mux(packet)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}.") from error
