"""What happened between one file and the next, from the pictures on either side."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from referee.video.convert import AS_STORED, Orientation
from referee.video.frame import Frame
from referee.video.shape import same_shape
from referee.video.stillness import STRAY_CELLS, Thumbnail

FRAMES_EACH_SIDE = 4
"""Enough to show what was moving, even if a frame is repeated."""

_TURNS = (
    AS_STORED,
    Orientation(reversed_x=True, reversed_y=True),
    Orientation(transposed=True, reversed_x=True),
    Orientation(transposed=True, reversed_y=True),
)
_CLEARLY_BETTER = 0.5
"""A pitch looks much the same either way round, so a file's own tag is overruled only by this much."""
_REACH_CELLS = 25
"""How far the fastest ball goes from one frame to the next: about an eighth of the pitch."""


def turn_to_match(before: Frame, after: Frame) -> Orientation | None:
    """What lays `after` the same way as `before`, or None if their shapes differ.

    A phone that points straight down cannot tell which way is up, so its files may be tagged differently.
    """
    turns = [turn for turn in _TURNS if same_shape(turn.turned(after.size_px), before.size_px)]
    seen = Thumbnail.of(before)

    def misfit(turn: Orientation) -> float:
        turned = Thumbnail.of(turn.upright(after).resized(before.size_px))
        return float(np.abs(turned.yuv - seen.yuv).mean()) * (_CLEARLY_BETTER if turn == AS_STORED else 1)

    return min(turns, key=misfit, default=None)


def is_break(before: Sequence[Frame], after: Sequence[Frame]) -> bool:
    """Whether something changed at the cut that was not on the move on either side of it."""
    ending, beginning = ([Thumbnail.of(frame) for frame in side] for side in (before, after))
    moving = np.zeros(ending[0].yuv.shape[:2], np.uint8)
    for one, other in (*pairwise(ending), *pairwise(beginning)):
        moving |= one.changed(other)
    within_reach = cv2.dilate(moving, np.ones((2 * _REACH_CELLS + 1,) * 2, np.uint8)) > 0
    return int(np.count_nonzero(ending[-1].changed(beginning[0]) & ~within_reach)) > STRAY_CELLS
