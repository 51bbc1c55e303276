"""The video file of a match: H.264 in Matroska, readable wherever it is cut off."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from referee.video.container import open_input
from referee.video.encode import to_picture
from referee.video.frame import Frame

SUFFIX = ".mkv"
START_TAG = "REFEREE_START_T"
"""Holds the `t` of the first frame, since the file's own times start from 0."""

_TICK_S = Fraction(1, 1000)
"""Matroska's unit of time."""
_NOMINAL_FPS = 50
"""Only a hint to players: each frame has its own time."""
_CONTAINER_OPTIONS = {
    # Milliseconds. A cluster is written whole, so this is what a crash can lose.
    "cluster_time_limit": "200",
    "flush_packets": "1",
}
_ENCODER_OPTIONS = {
    # A Pi 5 has no hardware encoder. This preset also holds no frames back.
    "preset": "ultrafast",
    "crf": "23",
    # Bits a second. Sensor noise in dim light would otherwise fill the card.
    "maxrate": "8000000",
    "bufsize": "16000000",
    # Frames between key frames: what damage can spoil, and how finely a player can seek.
    "g": "250",
}


class Film:
    """Keeps the camera's own size and colours, so that the match's table file fits the video."""

    def __init__(self, path: Path, first: Frame) -> None:
        self._start_t, self._tick = first.t, -1
        self._container = av.open(
            f"file:{path.absolute()}", "w", "matroska", container_options=_CONTAINER_OPTIONS
        )
        self._container.metadata[START_TAG] = repr(float(first.t))
        self._stream = self._container.add_stream("libx264", _NOMINAL_FPS, _ENCODER_OPTIONS)
        self._stream.time_base = _TICK_S
        codec = self._stream.codec_context
        codec.width, codec.height = first.size_px
        codec.pix_fmt, codec.time_base = "yuv420p", _TICK_S
        tagged = to_picture(first)
        codec.colorspace, codec.color_range = tagged.colorspace, tagged.color_range
        # Leaves the other cores to the referee.
        codec.thread_count = 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self._container.mux(self._stream.encode(None))
        finally:
            self._container.close()

    def add(self, frame: Frame) -> None:
        """A frame of another size than the first is scaled to fit."""
        picture = to_picture(frame)
        self._tick = max(self._tick + 1, round((frame.t - self._start_t) / _TICK_S))
        picture.pts, picture.time_base = self._tick, _TICK_S
        self._container.mux(self._stream.encode(picture))


def start_t(path: Path) -> float | None:
    """What to add to a `Recording`'s times to get the match's. None if this is not a match's video."""
    try:
        with open_input(f"file:{path.absolute()}", "matroska") as container:
            return float(container.metadata[START_TAG])
    except (av.FFmpegError, KeyError, ValueError):
        return None
