"""A file that stands in for a camera."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path

from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.timing import USUAL_RATE_HZ


class Playback:
    """Gives a recording's own frames, each when its time comes."""

    def __init__(
        self,
        path: Path,
        loop: bool = False,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._frames = _frames(path, loop)
        self._clock, self._sleep = clock, sleep
        self._began_s: float | None = None

    def read(self, timeout_s: float) -> Frame | None:
        """A gap in the file is waited out however long it is: opening it again would start it again."""
        frame = next(self._frames, None)
        if frame is None:
            return None
        if self._began_s is None:
            self._began_s = self._clock()
        self._sleep(max(0.0, self._began_s + frame.t - self._clock()))
        return frame

    def close(self) -> None:
        self._frames.close()


def _frames(path: Path, loop: bool) -> Generator[Frame, None, None]:
    start_t = 0.0
    while True:
        last_t, step_s = 0.0, 0.0
        with Recording(path) as recording:
            for frame in recording:
                last_t, step_s = frame.t, frame.t - last_t
                yield replace(frame, t=start_t + frame.t)
        if not loop:
            return
        start_t += last_t + (step_s or 1 / USUAL_RATE_HZ)
