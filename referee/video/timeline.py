"""One clock for a whole match, from a camera whose own may stop, jump or start again."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Callable

RECENT_STEPS = 50
"""About a second, over which the frame rate is judged."""
FEWEST_STEPS = 3
"""With fewer, a gap cannot be told from the usual step."""
GAP_STEPS = 1.5
"""A step this many times the usual one has lost a frame. Less is jitter."""
LEAP_S = 10.0
"""Timestamps that gain this much on the clock in one step were reset. No network holds frames so long."""
LEAST_STEP_S = 0.001
"""Keeps frames distinct across a break, in a recording too."""


class Timeline:
    """Turns a source's timestamps into seconds since the first frame, and counts the frames missing."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.missed = 0
        self._clock = clock
        self._steps_s: deque[float] = deque(maxlen=RECENT_STEPS)
        self._origin_s: float | None = None
        self._t: float | None = None
        self._arrived_s = clock()
        self._now = 0.0

    @property
    def fps(self) -> float:
        return len(self._steps_s) / sum(self._steps_s) if self._steps_s else 0.0

    @property
    def silence_s(self) -> float:
        return self._clock() - self._arrived_s

    def now(self) -> float:
        """Reckoned from the last frame, so that the camera's clock and ours cannot drift apart."""
        if self._t is not None:
            self._now = max(self._now, self._t + self.silence_s)
        return self._now

    def interrupt(self) -> None:
        """The next timestamp has nothing to do with the last."""
        self._origin_s = None

    def place(self, stamp_s: float) -> float:
        if self._t is None:
            self._origin_s, t = stamp_s, 0.0
        else:
            t = math.nan if self._origin_s is None else stamp_s - self._origin_s
            if 0 < t - self._t < self.silence_s + LEAP_S:
                self._count(t - self._t)
            else:
                t = max(self.now(), self._t + LEAST_STEP_S)
                self._origin_s = stamp_s - t
        self._t, self._arrived_s = t, self._clock()
        return t

    def _count(self, step_s: float) -> None:
        if len(self._steps_s) >= FEWEST_STEPS:
            steps = step_s / statistics.median(self._steps_s)
            if steps > GAP_STEPS:
                self.missed += round(steps) - 1
        self._steps_s.append(step_s)
