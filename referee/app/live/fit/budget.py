"""Chooses the largest picture and the highest rates that leave a computer some time to spare."""

import math
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from referee.app.live.fit.trial import CLIP_FPS, Costs, time_trial
from referee.hardware.camera.pi import MOST_PIXELS, WANTED_FPS
from referee.hardware.camera.webcam import LEAST_FPS, SIZES_PX
from referee.table.table import Table
from referee.video.thinning import within

RATES_FPS = (60, 50, 40, 30, 25, 20, 15)
"""To referee at. Any slower, and a whole flick can pass between two frames."""
VIDEO_RATES_FPS = (*RATES_FPS, 10, 5)
"""A jerky video is better than none, and the calls do not depend on it."""
MOST_LOAD = 0.7
"""The share of a core, and of all the cores, that is spent. The rest is for pages, sound and a hot chip."""
MOST_JUDGING = 0.6
"""Of a core. The busiest seconds of play cost half as much again as the trial's."""
WORTHWHILE = 1.2
"""A smaller picture must raise a rate by this much. Two timings of the same work can differ by less."""


@dataclass(frozen=True, slots=True)
class TimeBudget:
    """What a computer can do with pictures of one size. Each job is on one thread, so has one core at most.

    Refereeing comes first, and the video has what is left. It is always encoded in software.
    """

    size_px: tuple[int, int]
    costs: Costs
    cores: int

    @property
    def fps(self) -> int:
        return _highest(RATES_FPS, self.room_fps)

    @property
    def room_fps(self) -> float:
        """The rate at which it could referee, with time to spare and the slowest video."""
        spare = MOST_LOAD * self.cores - self.costs.video_s * VIDEO_RATES_FPS[-1]
        return max(min(self._judging_room_fps, spare / self._unfilmed_s), 0.0)

    def video_fps(self, fps: float) -> int:
        """The video's rate while refereeing at `fps`. It is the higher of the two if no frame need go."""
        return _highest(VIDEO_RATES_FPS, self.video_room_fps(fps))

    def video_room_fps(self, fps: float) -> float:
        return min(MOST_LOAD, MOST_LOAD * self.cores - fps * self._unfilmed_s) / self.costs.video_s

    def in_words(self, fps: float) -> str:
        video = f", of which the video keeps {self.video_fps(fps)}" * (self.video_fps(fps) < fps)
        return "at up to {} by {} pixels and {:g} frames a second{}".format(*self.size_px, fps, video)

    @property
    def _judging_room_fps(self) -> float:
        """Between the two rates that were timed, it is interpolated. Beyond them, it is in proportion."""
        full = self.costs.judging_s * CLIP_FPS
        if full <= MOST_JUDGING:
            return CLIP_FPS * MOST_JUDGING / full
        half = min(self.costs.halved_s * CLIP_FPS / 2, full)
        return float(np.interp(MOST_JUDGING, [0, half, full], [0, CLIP_FPS / 2, CLIP_FPS]))

    @property
    def _unfilmed_s(self) -> float:
        return self.costs.capture_s + self.costs.judging_s + self.costs.replay_s


@dataclass(frozen=True, slots=True)
class PictureFit:
    """The most that is taken from the camera. Without a budget, the video has every frame."""

    most_pixels: float = math.inf
    most_fps: float = math.inf
    budget: TimeBudget | None = None


AS_IT_COMES = PictureFit()


def sizes_for(table: Table | None) -> Sequence[tuple[int, int]]:
    """Those to choose from, best first. A table keeps to its own, unless that is below the least of them."""
    if table is None:
        return SIZES_PX
    return [max(within(table.camera.size_px, MOST_PIXELS), SIZES_PX[-1], key=math.prod)]


def timed(size_px: tuple[int, int]) -> TimeBudget:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return TimeBudget(size_px, time_trial(math.prod(size_px)), cores)


def best_of(sizes_px: Sequence[tuple[int, int]], time: Callable[[tuple[int, int]], TimeBudget]) -> TimeBudget:
    """The first size, unless a smaller is well worth it. One that cannot be is not timed."""
    best = time(sizes_px[0])
    for size_px in sizes_px[1:]:
        if best.fps >= WANTED_FPS and best.video_fps(best.fps) >= LEAST_FPS:
            break
        other = time(size_px)
        judges_more = other.fps > best.fps and other.room_fps >= WORTHWHILE * best.room_fps
        is_jerky = best.video_fps(best.fps) < min(best.fps, LEAST_FPS)
        films_more = other.video_room_fps(best.fps) >= WORTHWHILE * best.video_room_fps(best.fps)
        if (judges_more and best.fps < WANTED_FPS) or (is_jerky and films_more):
            best = other
    return best


def _highest(rates_fps: Sequence[int], room_fps: float) -> int:
    return next((rate for rate in rates_fps if rate <= room_fps), rates_fps[-1])
