"""A recording that stands in for a camera: it holds its first picture until a match begins."""

import threading
import time
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path

from referee.video.frame import Frame
from referee.video.recording import Recording

HOLD_EVERY_S = 0.1
"""The first picture need not come at the film's own rate. The last must, or frames would seem to be lost."""
LEAD_IN_S = 1.0
"""The line-up is held this long after the cue, as players would stand back before kicking off."""
MOST_LATE_S = 0.1
"""Time that a busy computer has lost beyond this is not made up. A rush of frames would overrun the feed."""


class Rehearsal:
    """A `Source` that each cue plays from the start. After the recording it holds the last picture."""

    def __init__(
        self,
        video: Path,
        sleep: Callable[[float], None] = time.sleep,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._video, self._sleep, self._clock, self._cued = video, sleep, clock, threading.Event()
        with Recording(video) as recording:
            self._first = self._picture = next(iter(recording)).copy()
        self._showing: Generator[tuple[Frame, float], None, None] | None = None
        self._t, self._step_s = 0.0, HOLD_EVERY_S
        self._began_s: float | None = None

    def cue(self) -> None:
        self._cued.set()

    def read(self, timeout_s: float) -> Frame:
        if self._cued.is_set():
            self._cued.clear()
            self._stop_showing()
            self._showing = self._show()
        if self._showing and (shown := next(self._showing, None)):
            self._picture, self._step_s = shown
        self._t += self._step_s
        on_time_s = self._clock() - self._t
        self._began_s = on_time_s if self._began_s is None else max(self._began_s, on_time_s - MOST_LATE_S)
        self._sleep(max(self._began_s - on_time_s, 0.0))
        return replace(self._picture, t=self._t)

    def close(self) -> None:
        """It may be read again, and then holds the picture that it had come to."""
        self._stop_showing()
        self._began_s = None

    def _stop_showing(self) -> None:
        if self._showing:
            self._showing.close()

    def _show(self) -> Generator[tuple[Frame, float], None, None]:
        """Each picture, and how long after the one before it comes."""
        yield from [(self._first, self._step_s)] * round(LEAD_IN_S / self._step_s)
        last_t = self._first.t - self._step_s
        with Recording(self._video) as recording:
            for frame in recording:
                yield frame.copy(), frame.t - last_t
                last_t = frame.t
