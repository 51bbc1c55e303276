"""Recording a match as it is played: H.264 in Matroska, readable wherever it is cut off."""

import itertools
import math
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, Self

import av

from referee.video.buffers import Backlog
from referee.video.container import open_input
from referee.video.convert import to_picture
from referee.video.frame import Frame

SUFFIX = ".mkv"
START_TAG = "REFEREE_START_T"
"""Holds the `t` of the first frame, since the file's own times start from 0."""

_TICK_S = Fraction(1, 1000)
"""Matroska's unit of time."""
_NOMINAL_FPS = 50
"""Only a hint to players: each frame has its own time."""
_MOST_BITS_PER_S = 8_000_000
"""Sensor noise in dim light would otherwise fill the card."""
_CONTAINER_OPTIONS = {
    # Milliseconds. A cluster is written whole, so this is what a crash can lose.
    "cluster_time_limit": "200",
    "flush_packets": "1",
}
_ENCODER_OPTIONS = {
    # A Pi 5 has no hardware encoder. This preset also holds no frames back.
    "preset": "ultrafast",
    "crf": "23",
    "maxrate": str(_MOST_BITS_PER_S),
    "bufsize": "16000000",
    # Frames between key frames: what damage can spoil, and how finely a player can seek.
    "g": "250",
}

BACKLOG_S = 1.0
"""Rides out a memory card's pauses."""
BACKLOG_BYTES = 160 << 20
"""A second of 1080p at 50 frames a second."""
SYNC_S = 1.0
"""How often the file is forced out to the disk. Left alone, Linux may keep it in memory for half a minute."""
CLOSING_S = 10.0
"""Time to encode the backlog on a slow machine. A file that is left unfinished can still be read."""
RESERVE_BYTES = 200_000_000
"""Recording stops with this much free, so that the match's record and pictures can still be saved."""
ROOM_BYTES = 4_000_000_000
"""With less, the disk is short: it is an hour at the highest bit rate, and the reserve."""


class MatchVideo:
    """A video file being written, in the camera's own size and colours so that the table file fits it."""

    def __init__(self, to: Path | BinaryIO, first: Frame) -> None:
        self._start_t, self._tick = first.t, -1
        file = f"file:{to.absolute()}" if isinstance(to, Path) else to
        self._container = av.open(file, "w", "matroska", container_options=_CONTAINER_OPTIONS)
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
        """Encodes a frame. One of another size than the first is scaled to fit."""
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


class Recorder:
    """Encodes on a thread of its own. Whatever goes wrong, it warns once and lets play go on."""

    def __init__(self, path_without_suffix: Path, warn: Callable[[str], None]) -> None:
        self.path = _unused(path_without_suffix)
        """Numbered if the name is taken, as it is when a match is resumed. Made at the first frame."""
        self._warn = warn
        self._backlog = Backlog(BACKLOG_S, BACKLOG_BYTES)
        self._may_warn = threading.Lock()
        self._done = threading.Event()
        self._encoder = threading.Thread(target=self._encode, name="recorder", daemon=True)
        self._encoder.start()

    @property
    def dropped(self) -> int:
        """Frames left out because the encoder or the disk was too slow."""
        return self._backlog.dropped

    def add(self, frame: Frame) -> None:
        self._backlog.put(frame)

    def close(self) -> None:
        self._backlog.finish()
        self._encoder.join(CLOSING_S)

    def _encode(self) -> None:
        frame = self._backlog.take()
        if frame is None:
            return
        # A card can take seconds to sync, which the encoder has not got.
        syncing = threading.Thread(target=self._keep_safe, name="recorder-sync", daemon=True)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._check_room()
            self.path.touch()
            syncing.start()
            with MatchVideo(self.path, frame) as film:
                while frame is not None:
                    film.add(frame)
                    frame = self._backlog.take()
        except Exception as error:  # Not only the disk: a build of FFmpeg may lack the encoder.
            self._give_up(error)
        finally:
            self._done.set()
            if syncing.is_alive():
                syncing.join()

    def _keep_safe(self) -> None:
        try:
            with self.path.open("ab") as file:
                while not self._done.wait(SYNC_S):
                    os.fsync(file.fileno())
                    self._check_room()
                os.fsync(file.fileno())
        except OSError as error:
            self._give_up(error)

    def _check_room(self) -> None:
        if shutil.disk_usage(self.path.parent).free < RESERVE_BYTES:
            raise OSError("the disk is full")

    def _give_up(self, error: Exception) -> None:
        self._backlog.finish()
        self._backlog.clear()
        if self._may_warn.acquire(blocking=False):
            reason = getattr(error, "strerror", None) or error
            self._warn(f"The video is no longer being saved: {reason}. Play goes on.")


def free_bytes(folder: Path) -> float:
    """The room on the disk where `folder` is, or will be. Infinite if the disk does not say."""
    for place in (folder, *folder.absolute().parents):
        with suppress(OSError):
            return shutil.disk_usage(place).free
    return math.inf


def room_needed_bytes(length_s: float) -> float:
    """The most that a video of this length can take, and the reserve."""
    return length_s * _MOST_BITS_PER_S / 8 + RESERVE_BYTES


def _unused(stem: Path) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (stem.with_name(f"{stem.name}{ending}{SUFFIX}") for ending in endings)
    # Unlike `Path.exists`, this does not raise for a folder that may not be read.
    return next(path for path in paths if not os.path.lexists(path))
