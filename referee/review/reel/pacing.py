"""Which frames the film keeps. A table is still most of the time, and each frame costs time and size."""

import math
from collections import deque

from referee.match.ports import Moment
from referee.table.sighting import Motion

MOST_FPS = 60
"""While a piece moves."""
RESTING_FPS = 10
"""Enough to follow the players' hands."""
BEFORE_S = 0.08
"""A flick is seen a frame or two after it begins. Frames wait this long at full size, in case one follows."""
AFTER_S = 0.06
"""A piece creeps for a moment after it is taken to be still."""

_JITTER = 0.15
"""The share of a step by which a frame may come early, and still be kept."""


class Pacing:
    def __init__(self) -> None:
        self._waiting: deque[Moment] = deque()
        self._moved_t = self._taken_t = self._kept_t = -math.inf

    def take(self, moment: Moment) -> list[Moment]:
        """The frames that are now known to be wanted."""
        t = moment.frame.t
        if any(seen.motion is Motion.MOVING for seen in moment.sighting.pieces.values()):
            self._moved_t = t
        if _is_due(t - self._taken_t, MOST_FPS):
            self._taken_t = t
            self._waiting.append(moment)
        return self._kept_before(t - BEFORE_S)

    def finish(self) -> list[Moment]:
        """The rest, so that the film ends when the match does."""
        return list(self._waiting)

    def _kept_before(self, before_t: float) -> list[Moment]:
        kept = []
        while self._waiting and (t := self._waiting[0].frame.t) < before_t:
            moment = self._waiting.popleft()
            if t <= self._moved_t + AFTER_S or _is_due(t - self._kept_t, RESTING_FPS):
                self._kept_t = t
                kept.append(moment)
        return kept


def _is_due(waited_s: float, fps: int) -> bool:
    return waited_s * fps >= 1 - _JITTER
