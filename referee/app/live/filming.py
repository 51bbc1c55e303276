"""The videos of matches. Making room, opening and closing can each take seconds, so a thread does them."""

import itertools
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.video.buffers import Backlog
from referee.video.frame import Frame
from referee.video.recorder import BACKLOG_BYTES, BACKLOG_S, CLOSING_S, RESERVE_BYTES, Recorder, make_room


class Filming:
    """Films each match to its folder. `warn` and `disk_full` are called from other threads."""

    def __init__(self, warn: Callable[[str], None], disk_full: Callable[[], None]) -> None:
        self.dropped = 0
        """Frames left out of the videos that have been closed."""
        self._warn, self._disk_full = warn, disk_full
        self._frames: Backlog | None = None
        self._threads: dict[threading.Thread, Path] = {}

    def add(self, frame: Frame, folder: Path) -> None:
        """Queues a frame without waiting. The first after a cut begins a video in `folder`."""
        if self._frames is None:
            self._frames = Backlog(BACKLOG_S, BACKLOG_BYTES)
            thread = threading.Thread(
                target=self._film, args=(self._frames, folder), name="filming", daemon=True
            )
            thread.start()
            busy = {each: where for each, where in self._threads.items() if each.is_alive()}
            self._threads = {**busy, thread: folder}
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

    def _film(self, frames: Backlog, folder: Path) -> None:
        make_room(folder.parent, keep=folder)
        parts = (folder / f"video-{number}" for number in itertools.count(1))
        free = next(part for part in parts if not any(folder.glob(f"{part.name}.*")))
        recorder = Recorder(free, lambda words: self._give_up(words, folder))
        while (frame := frames.take()) is not None:
            recorder.add(frame)
        recorder.close()
        self.dropped += frames.dropped + recorder.dropped

    def _give_up(self, words: str, folder: Path) -> None:
        self._warn(words)
        with suppress(OSError):
            if shutil.disk_usage(folder.parent).free < RESERVE_BYTES:
                self._disk_full()
