"""Telling a picture that was saved twice from a new one."""

import math

import cv2

from referee.video.frame import Frame

_SAMPLES = 240
"""Along the picture's longer side, which puts several on any piece."""
_RECODING_LEVELS = 12
"""Encoding a picture a second time changes no pixel by more."""
_SUDDEN = 4
"""Nothing that moves slows so many times over between two frames, unless it has stopped."""
_LONGEST_S = 0.11
"""A picture that lasts longer is of a table that has come to rest."""


class RepeatDetector:
    """A camera or recorder that falls behind fills the gaps with copies, in which a rolling ball stops.

    The frames of a still table are alike too, and are not repeats: their news is that nothing has moved.
    """

    def __init__(self) -> None:
        self._samples: cv2.typing.MatLike | None = None
        self._t, self._change = -math.inf, 0.0

    def is_repeat(self, frame: Frame) -> bool:
        """Frames must be of one size, and in order."""
        stride = max(max(frame.size_px) // _SAMPLES, 1)
        samples = frame.y[::stride, ::stride].copy()
        change = 0.0 if self._samples is None else cv2.norm(samples, self._samples, cv2.NORM_INF)
        if change <= _RECODING_LEVELS and _SUDDEN * change < self._change and frame.t - self._t < _LONGEST_S:
            return True
        self._samples, self._t, self._change = samples, frame.t, change
        return False
