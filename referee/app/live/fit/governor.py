"""Steps the rates down while frames are being lost, and up again. A match cannot change its size."""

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

QUIET_S = 60.0
"""With no frames lost for this long, whatever had slowed the computer may have ended."""

_CURE = "Close other programs, and keep it cool."


class Stepper:
    """A limit that steps down at a lasting loss of frames, and up after a quiet spell.

    Each step up that fails doubles the spell, so a computer that is simply too slow seldom tries again.
    """

    def __init__(
        self, rates_fps: Sequence[int], warn: Callable[[str], None], warnings: tuple[str, str]
    ) -> None:
        """The `warnings` are for a step down, and for when there is none left."""
        self.most_fps = math.inf
        self._rates_fps, self._warn, self._warnings = rates_fps, warn, warnings
        self._steps_fps: list[float] = []
        """The limits that it has come down from."""
        self._bad_t: deque[float] = deque(maxlen=BAD_LOOKS)
        self._lost, self._from_t, self._quiet_from_t = 0, -math.inf, -math.inf
        self._quiet_s, self._has_risen = QUIET_S, False

    def look(self, t: float, lost: int, fps: float) -> None:
        """Takes the count of lost frames so far, and the rate at which they are really coming."""
        is_bad, self._lost = lost - self._lost >= FEWEST_LOST and t > self._from_t, lost
        if is_bad:
            self._bad_t.append(t)
            self._quiet_from_t = t
            if len(self._bad_t) == BAD_LOOKS and t - self._bad_t[0] <= WITHIN_S:
                self._step_down(t, fps)
        elif self._steps_fps and t - self._quiet_from_t >= self._quiet_s:
            self.most_fps, self._quiet_from_t, self._has_risen = self._steps_fps.pop(), t, True

    def _step_down(self, t: float, fps: float) -> None:
        self._bad_t.clear()
        self._quiet_s *= 2 if self._has_risen else 1
        self._from_t, self._has_risen = t + DRAINING_S, False
        if lower := next((rate for rate in self._rates_fps if rate < NEARLY * fps), None):
            self._steps_fps.append(self.most_fps)
            self.most_fps = lower
        self._warn(self._warnings[lower is None])


class Governor:
    """Sets the rates of the feed and the video. It is for the refereeing thread."""

    def __init__(self, fit: PictureFit, feed: Feed, filming: Filming, warn: Callable[[str], None]) -> None:
        self._fit, self._feed, self._filming, self._looked_t = fit, feed, filming, -math.inf
        behind = (
            f"This computer fell behind, so it referees fewer frames a second until it can keep up. {_CURE}",
            f"This computer lost frames even at its slowest rate, so calls may be wrong. {_CURE}",
        )
        unfilmed = (
            "The video lost frames, so it keeps fewer a second until it can keep up.",
            "The video lost frames even at its slowest rate. The disk may be too slow.",
        )
        self._judged, self._filmed = (
            Stepper(RATES_FPS, warn, behind),
            Stepper(VIDEO_RATES_FPS, warn, unfilmed),
        )
        feed.most_fps = fit.most_fps

    def watch(self, t: float, unfilmed: int) -> None:
        """Call it with each frame of play. `unfilmed` counts the frames that the films have lost."""
        if t - self._looked_t < LOOK_EVERY_S:
            return
        self._looked_t, camera = t, self._feed.status
        fps = camera.fps or min(self._feed.most_fps, RATES_FPS[0])
        self._judged.look(t, camera.overrun, fps)
        self._filmed.look(t, unfilmed, min(fps, self._filming.most_fps))
        self._feed.most_fps = min(self._fit.most_fps, self._judged.most_fps)
        allowed_fps = self._fit.budget.video_fps(fps) if self._fit.budget else math.inf
        self._filming.most_fps = min(allowed_fps, self._filmed.most_fps)
