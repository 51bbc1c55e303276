"""The last few seconds of video, thinned so that they take a fixed amount of memory."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.match.ports import Moment
from referee.video.backlog import owned

BUDGET_BYTES = 64 << 20
"""Twenty-one frames of 1080p."""
FEWEST_KEPT = 4
"""Even of frames so large that the budget would hold fewer."""
KEPT_S = 20.0
"""A call can turn on an earlier flick, as when a chaser was offside at the kick."""
STILL_WORTH = 0.05
"""How much a frame is missed when the next shows every piece in the same place, against one of movement."""
BORROWED_S = 0.15
"""A frame kept for longer is copied. A decoder's own would hold all its memory after its file has ended."""


class RecentMoments:
    """Keeps nearly every frame of the latest movement, and fewer the further back they lie."""

    def __init__(self) -> None:
        self._moments: list[Moment] = []
        self._worths: list[float] = []
        self._copied_t = -math.inf

    def __iter__(self) -> Iterator[Moment]:
        return iter(self._moments)

    def add(self, moment: Moment) -> None:
        moments, frame = self._moments, moment.frame
        if moments and moments[-1].sighting.pieces == moment.sighting.pieces:
            self._worths[-1] = STILL_WORTH
        moments.append(moment)
        self._worths.append(1.0)
        if len(moments) > max(FEWEST_KEPT, BUDGET_BYTES // (frame.y.size + 2 * frame.u.size)):
            least = self._least_missed(frame.t)
            del moments[least], self._worths[least]
        self._copy_up_to(frame.t - BORROWED_S)

    def _copy_up_to(self, t: float) -> None:
        for n, moment in enumerate(self._moments):
            if self._copied_t < moment.frame.t <= t:
                self._moments[n] = replace(moment, frame=owned(moment.frame))
        self._copied_t = t

    def _least_missed(self, now_t: float) -> int:
        """The frame that is too old, or else the one that leaves the smallest hole for its age."""
        ages = [now_t - moment.frame.t for moment in self._moments]
        if ages[1] > KEPT_S:
            return 0
        return min(
            range(1, len(ages) - 1), key=lambda n: self._worths[n] * (ages[n - 1] - ages[n + 1]) / ages[n]
        )
