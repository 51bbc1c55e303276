"""The files of one match, checked and laid end to end by the pictures on either side of each cut."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np

from referee.errors import InputError
from referee.video.convert import AS_STORED, Colouring, Orientation
from referee.video.frame import Frame
from referee.video.limits import (
    ENOUGH_PHOTO_PX,
    ENOUGH_VIDEO_PX,
    check_duration,
    reduced,
    same_shape,
    squared,
)
from referee.video.photo import Photo, is_photo
from referee.video.recording import Recording
from referee.video.stillness import STRAY_CELLS, Thumbnail
from referee.video.timing import ReadOptions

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


@dataclass(frozen=True, slots=True)
class Part:
    """One file of a match's video, and its place among the others."""

    path: Path
    filmed_px: tuple[int, int]
    """The size of its upright pictures, as a player shows them."""
    size_px: tuple[int, int]
    """The most that is worth reading of them."""
    duration_s: float | None
    is_hdr: bool
    warnings: tuple[str, ...]
    start_t: float = 0.0
    turn: Orientation = AS_STORED
    """What lays its pictures the same way as the first part's."""
    after_break: bool = False


def join(paths: Sequence[Path], reading: ReadOptions) -> list[Part]:
    """The files laid end to end. Any that cannot be used is refused before time is spent on the others."""
    parts = [_alone(path, reading) for path in paths]
    check_duration("The video", sum(part.duration_s or 0.0 for part in parts))
    for later in range(1, len(parts)):
        parts[later] = _following(parts[later - 1], parts[later], reading)
    return parts


@contextmanager
def opened(
    path: Path,
    reading: ReadOptions,
    size_px: tuple[int, int] | None = None,
    colouring: Colouring = Colouring.AS_TAGGED,
) -> Iterator[Recording | Photo]:
    if is_photo(path):
        yield Photo(path, size_px)
    else:
        with Recording(path, reading, size_px, colouring) as recording:
            yield recording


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


def _alone(path: Path, reading: ReadOptions) -> Part:
    with opened(path, reading) as file:
        width, height = stored_px = next(file.since(0.0)).size_px
        shape, enough_px = file.pixel_shape, ENOUGH_PHOTO_PX if isinstance(file, Photo) else ENOUGH_VIDEO_PX
        filmed_px = round(width * max(shape, 1)), round(height / min(shape, 1))
        size_px = reduced(squared(stored_px, shape), enough_px)
        return Part(path, filmed_px, size_px, file.duration_s, file.is_hdr, tuple(file.warnings))


def _following(earlier: Part, part: Part, reading: ReadOptions) -> Part:
    """The part, placed after the earlier one's own last frame, since a header may not say when that is."""
    with opened(earlier.path, reading, earlier.size_px) as file:
        ending = [earlier.turn.upright(frame) for frame in deque(file.since(math.inf), FRAMES_EACH_SIDE)]
        start_t = earlier.start_t + ending[-1].t + file.interval_s
    with opened(part.path, reading, part.size_px) as file:
        beginning = list(islice(file.since(0.0), FRAMES_EACH_SIDE))
    turn = turn_to_match(ending[-1], beginning[0])
    if turn is None:
        raise InputError(
            "{} is {} by {} pixels and {} is {} by {}, which is another shape. Review the first with "
            "--record, and the second with --resume.".format(
                earlier.path, *earlier.filmed_px, part.path, *part.filmed_px
            )
        )
    beginning = [turn.upright(frame).resized(ending[-1].size_px) for frame in beginning]
    return replace(part, start_t=start_t, turn=turn, after_break=is_break(ending, beginning))
