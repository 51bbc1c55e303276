"""Recording a match as it is played, and making room to."""

from __future__ import annotations

import itertools
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.video.backlog import Backlog
from referee.video.film import SUFFIX, Film, start_t
from referee.video.frame import Frame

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
"""An hour at the film's highest bit rate, and the reserve."""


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
            with Film(self.path, frame) as film:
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


def make_room(folder: Path, keep: Path) -> list[Path]:
    """Deletes the oldest videos in `folder`'s match folders until `ROOM_BYTES` are free, and lists them.

    Only what a `Recorder` made is deleted, and nothing in `keep`.
    """
    videos = []
    for path in folder.glob(f"*/*{SUFFIX}"):
        with suppress(OSError):
            # A link may lead to another disk, where deleting would free nothing here.
            place = path.resolve()
            if place.is_relative_to(folder.resolve()) and not place.is_relative_to(keep.resolve()):
                videos.append((path.stat().st_mtime, path))
    deleted = []
    for _, path in sorted(videos):
        with suppress(OSError):
            if shutil.disk_usage(folder).free >= ROOM_BYTES:
                break
            if start_t(path) is not None:
                path.unlink()
                deleted.append(path)
    return deleted


def _unused(stem: Path) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (stem.with_name(f"{stem.name}{ending}{SUFFIX}") for ending in endings)
    # Unlike `Path.exists`, this does not raise for a folder that may not be read.
    return next(path for path in paths if not os.path.lexists(path))
