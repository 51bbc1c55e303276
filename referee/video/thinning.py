"""Turning a camera's frames down: fewer of them, or smaller."""

import math
from dataclasses import replace
from typing import cast

import cv2

from referee.video.frame import Frame, Plane

_MOST_CREDIT = 2.0
"""Frames. One that came late leaves room for the next to come early."""
_ENOUGH_CREDIT = 0.75
"""Short of a whole frame, so that at half a camera's rate, jitter does not choose which frames go."""


class Thinning:
    """Lets through at most `most_fps` frames a second, as evenly as they allow. It is a token bucket."""

    def __init__(self, most_fps: float = math.inf) -> None:
        self.most_fps = most_fps
        self._credit, self._t = _MOST_CREDIT, -math.inf

    def keeps(self, t: float) -> bool:
        earned = (t - self._t) * self.most_fps if t > self._t else _MOST_CREDIT
        self._credit, self._t = min(self._credit + earned, _MOST_CREDIT), t
        is_kept = self._credit >= _ENOUGH_CREDIT
        self._credit -= is_kept
        return is_kept


def within(size_px: tuple[int, int], most_pixels: float) -> tuple[int, int]:
    """The size, or the one of that shape with about so many pixels if that is smaller. Its sides are even."""
    scale = min(1.0, math.sqrt(most_pixels / math.prod(size_px)))
    width, height = (2 * round(side * scale / 2) for side in size_px)
    return width, height


def shrunk(frame: Frame, most_pixels: float) -> Frame:
    width, height = size_px = within(frame.size_px, most_pixels)
    if not width < frame.size_px[0] < 2 * width:
        return frame.resized(size_px)
    # Up to halving, interpolation skips no pixel, and takes under a third of the time of averaging.
    y = cast(Plane, cv2.resize(frame.y, size_px))
    u, v = (cast(Plane, cv2.resize(plane, (width // 2, height // 2))) for plane in (frame.u, frame.v))
    return replace(frame, y=y, u=u, v=v)
