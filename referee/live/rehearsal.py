"""A recording that stands in for a camera: it holds its first picture until a match begins."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from referee.video.frame import Frame
from referee.video.recording import Recording

HOLD_EVERY_S = 0.1
"""A still picture need not come at the film's own rate."""
LEAD_IN_S = 1.0
"""The line-up is held this long after the cue, as players would stand back before kicking off."""


class Rehearsal:
    """A `Source`. After the recording it holds the last picture, and each cue plays it from the start."""

    def __init__(self, video: Path) -> None:
        self._video, self._cued = video, threading.Event()
        with Recording(video) as recording:
            self._first = next(iter(recording)).copy()
        self._frames = self._play()
        self._started: float | None = None

    def cue(self) -> None:
        self._cued.set()

    def read(self, timeout_s: float) -> Frame | None:
        frame = next(self._frames)
        self._started = self._started or time.monotonic()
        time.sleep(max(self._started + frame.t - time.monotonic(), 0.0))
        return frame

    def close(self) -> None:
        """The recording is closed as each showing ends, or when this is collected."""

    def _play(self) -> Iterator[Frame]:
        frame = replace(self._first, t=0.0)
        while True:
            while not self._cued.is_set():
                yield frame
                frame = replace(frame, t=frame.t + HOLD_EVERY_S)
            self._cued.clear()
            start_t = frame.t + LEAD_IN_S
            while frame.t < start_t:
                frame = replace(self._first, t=frame.t)
                yield frame
                frame = replace(frame, t=frame.t + HOLD_EVERY_S)
            start_t = frame.t
            with Recording(self._video) as recording:
                for played in recording:
                    if self._cued.is_set():
                        break
                    frame = replace(played.copy(), t=start_t + played.t)
                    yield frame
            frame = replace(frame, t=frame.t + HOLD_EVERY_S)
