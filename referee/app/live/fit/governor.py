"""Steps the rates down while frames are being lost. The size stays, since a match cannot change it."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from referee.app.live.filming import Filming
from referee.app.live.fit.budget import RATES_FPS, VIDEO_RATES_FPS, PictureFit
from referee.video.feed import Feed

LOOK_EVERY_S = 1.0
FEWEST_LOST = 2
"""Frames between two looks. One alone does no harm."""
BAD_LOOKS, WITHIN_S = 3, 20.0
"""So many looks that find frames lost, in this time, are a lasting fault. One stall can spoil two."""
DRAINING_S = 2.0
"""After a step, frames that were already waiting go on being lost."""
NEARLY = 0.9
"""A camera's rate is seldom just what it is called, so a step to more than this share of it is no step."""


class Losses:
    """Tells a lasting loss of frames from a hiccup."""

    def __init__(self) -> None:
        self._bad_t: deque[float] = deque(maxlen=BAD_LOOKS)
        self._lost, self._from_t = 0, -math.inf

    def are_lasting(self, lost: int, t: float) -> bool:
        """Takes the count so far, at each look. Once it has said yes, it starts again."""
        is_bad, self._lost = lost - self._lost >= FEWEST_LOST and t > self._from_t, lost
        if is_bad:
            self._bad_t.append(t)
        if len(self._bad_t) < BAD_LOOKS or t - self._bad_t[0] > WITHIN_S:
            return False
        self._bad_t.clear()
        self._from_t = t + DRAINING_S
        return True


class Governor:
    """Sets the rates of the feed and the video. It is for the refereeing thread."""

    def __init__(self, fit: PictureFit, feed: Feed, filming: Filming, warn: Callable[[str], None]) -> None:
        self._fit, self._feed, self._filming, self._warn = fit, feed, filming, warn
        self._unjudged, self._unfilmed = Losses(), Losses()
        self._most_video_fps, self._looked_t = math.inf, -math.inf
        feed.most_fps = fit.most_fps

    def watch(self, t: float, unfilmed: int) -> None:
        """Call it with each frame of play. `unfilmed` counts the frames that the films have lost."""
        if t - self._looked_t < LOOK_EVERY_S:
            return
        self._looked_t, camera = t, self._feed.status
        fps = camera.fps or min(self._feed.most_fps, RATES_FPS[0])
        if self._unjudged.are_lasting(camera.overrun, t):
            self._referee_fewer(fps)
        if self._unfilmed.are_lasting(unfilmed, t):
            self._film_fewer(min(fps, self._filming.most_fps))
        allowed_fps = self._fit.budget.video_fps(fps) if self._fit.budget else math.inf
        self._filming.most_fps = min(allowed_fps, self._most_video_fps)

    def try_again(self) -> None:
        """Goes one step back up, for a new match. Whatever had slowed the computer may have ended."""
        self._feed.most_fps = min(_above(RATES_FPS, self._feed.most_fps), self._fit.most_fps)
        self._most_video_fps = _above(VIDEO_RATES_FPS, self._most_video_fps)

    def _referee_fewer(self, fps: float) -> None:
        cure = "Close other programs, and keep it cool."
        if lower := _below(RATES_FPS, fps):
            self._feed.most_fps = lower
            self._warn(f"This computer fell behind, so it now referees {lower} frames a second. {cure}")
        else:
            self._warn(f"This computer is losing frames even at its slowest, so calls may be wrong. {cure}")

    def _film_fewer(self, fps: float) -> None:
        if lower := _below(VIDEO_RATES_FPS, fps):
            self._most_video_fps = lower
            self._warn(f"The video was losing frames, so it now keeps {lower} a second.")
        else:
            self._warn("The video is losing frames even at its slowest. The disk may be too slow.")


def _below(rates_fps: Sequence[int], fps: float) -> int | None:
    return next((rate for rate in rates_fps if rate < NEARLY * fps), None)


def _above(rates_fps: Sequence[int], fps: float) -> float:
    return min((rate for rate in rates_fps if rate > fps), default=math.inf)
