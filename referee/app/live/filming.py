"""The videos of matches. Finding room, opening and closing can each take seconds, so a thread does them."""

import itertools
import math
import threading
from collections.abc import Callable
from pathlib import Path

from referee.errors import InputError
from referee.store.repository import MatchRepository
from referee.video.buffers import Backlog
from referee.video.frame import Frame
from referee.video.recorder import (
    BACKLOG_BYTES,
    BACKLOG_S,
    CLOSING_S,
    RESERVE_BYTES,
    Recorder,
    free_bytes,
    room_needed_bytes,
)
from referee.video.thinning import Thinning

MOST_NAMED = 3
"""Of the matches that could go, so that the warning fits a phone."""


class Filming:
    """Films each match to its folder. Warnings, and `disk_full`, come from other threads."""

    def __init__(self, repository: MatchRepository, disk_full: Callable[[], None]) -> None:
        self.most_fps = math.inf
        """Any more frames a second are left out evenly, which is not losing them."""
        self._thinning = Thinning()
        self._queues: list[Backlog | Recorder] = []
        self._repository, self._disk_full = repository, disk_full
        self._frames: Backlog | None = None
        self._threads: dict[threading.Thread, Path] = {}

    @property
    def dropped(self) -> int:
        """Frames that the videos have lost, because the encoder or the disk was too slow."""
        return sum(each.dropped for each in self._queues)

    def add(self, frame: Frame, folder: Path, left_s: float) -> None:
        """Queues a frame without waiting. The first after a cut begins a video, if `left_s` of one fits."""
        if self._frames is None:
            self._frames, self._thinning = Backlog(BACKLOG_S, BACKLOG_BYTES), Thinning()
            thread = threading.Thread(
                target=self._film, args=(self._frames, folder, left_s), name="filming", daemon=True
            )
            thread.start()
            busy = {each: where for each, where in self._threads.items() if each.is_alive()}
            self._threads = {**busy, thread: folder}
        self._thinning.most_fps = self.most_fps
        if self._thinning.keeps(frame.t):
            self._frames.put(frame)

    def cut(self) -> None:
        if self._frames:
            self._frames.finish()
            self._frames = None

    def is_writing(self, folder: Path) -> bool:
        return any(thread.is_alive() and where == folder for thread, where in self._threads.items())

    def wait_for(self, folder: Path) -> None:
        """Waits until a video there that has been cut is whole. Not for the thread that referees."""
        for thread, where in self._threads.items():
            if where == folder:
                thread.join(CLOSING_S)

    def close(self) -> None:
        self.cut()
        for thread in self._threads:
            thread.join(CLOSING_S)

    def _film(self, frames: Backlog, folder: Path, left_s: float) -> None:
        if not self._has_room(left_s):
            frames.finish()
            frames.clear()
            return
        parts = (folder / f"video-{number}" for number in itertools.count(1))
        free = next(part for part in parts if not any(folder.glob(f"{part.name}.*")))
        recorder = Recorder(free, self._give_up)
        self._queues.extend((frames, recorder))
        while (frame := frames.take()) is not None:
            recorder.add(frame)
        recorder.close()

    def _has_room(self, length_s: float) -> bool:
        """Whether a video that long will fit. If the disk is short, the players are told what could go."""
        free = free_bytes(self._repository.path)
        fits = free >= room_needed_bytes(length_s)
        if not fits:
            self._disk_full()
        if not fits or self._repository.is_short_of_room():
            fate = "but this match should fit" if fits else "so this match is not being filmed"
            self._repository.warn(f"The disk is short ({free / 1e9:.1f} GB free), {fate}.{self._offer()}")
        return fits

    def _offer(self) -> str:
        """What could go, as a sentence to follow another."""
        try:
            names = ", ".join(self._repository.names_with_video()[:MOST_NAMED])
        except InputError:
            names = ""
        if self._repository.is_bin_empty():
            return f" To make room, delete old matches ({names}), then empty the bin." if names else ""
        return " To make room, empty the bin." + f" Old matches could go too: {names}." * bool(names)

    def _give_up(self, words: str) -> None:
        self._repository.warn(words)
        if free_bytes(self._repository.path) < RESERVE_BYTES:
            self._disk_full()
