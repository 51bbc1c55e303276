"""Counts the pieces through a recording, without decoding the stretches that can hold no line-up.

Most figures stand still for many seconds together. If enough of them stand in the wrong half in two key
frames, then the teams were not lined up at any time between.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from referee.calibration.piece_count import EVERY_S, PieceCount, PieceCounter
from referee.video.footage import Footage
from referee.video.frame import Frame

_SHORTEST_S = 1.5
"""Between glimpses. Skipping any less saves little more than its counts cost."""
_LONGEST_S = 10.0
"""In longer, a hand may have moved most of a team. So many seconds' glimpses are held at once."""


class _Stretch(NamedTuple):
    """The time from one glimpse to a later one."""

    to_t: float
    mixed: PieceCount | None
    """The count as it begins, if the teams are mixed all through it."""


def counts_from(from_t: float, footage: Footage, counter: PieceCounter) -> Generator[PieceCount, None, None]:
    """A count every `EVERY_S`. Where the teams stay mixed, a key frame's count is repeated.

    They fall on the same frames whatever is skipped, so a match's start does not hang on its key frames.
    """
    due_t = from_t
    with closing(footage.glimpses(_SHORTEST_S)) as glimpses, closing(footage.times()) as times:
        stretches = _stretches((frame for frame in glimpses if frame.t >= from_t), counter)
        for _, run in groupby(stretches, lambda stretch: stretch.mixed is None):
            with closing(footage.between(due_t, math.inf)) as frames:
                counts = counter.counts(frames)  # Nothing is decoded until one is taken.
                for to_t, mixed in run:
                    while due_t <= to_t:
                        if mixed:
                            count = replace(mixed, t=next((t for t in times if t >= due_t), to_t))
                        elif taken := next(counts, None):
                            count = taken
                        else:
                            return
                        yield count
                        due_t = count.t + EVERY_S


def _stretches(glimpses: Iterable[Frame], counter: PieceCounter) -> Iterator[_Stretch]:
    counted: dict[float, PieceCount] = {}

    def count(frame: Frame) -> PieceCount:
        counted[frame.t] = counted.get(frame.t) or counter.count(frame)
        return counted[frame.t]

    batch: list[Frame] = []
    for frame in glimpses:
        batch.append(frame)
        if frame.t - batch[0].t >= _LONGEST_S:
            yield from _halving(batch, count)
            del batch[:-1]
    if batch:
        yield from _halving(batch, count)


def _halving(frames: Sequence[Frame], count: Callable[[Frame], PieceCount]) -> Iterator[_Stretch]:
    """The stretches between those glimpses. Inner ones are counted only where a part may be skipped."""
    first, last = count(frames[0]), count(frames[-1])
    if first.stays_mixed_until(last):
        yield _Stretch(last.t, first)
    elif len(frames) > 2 and any(end.stays_mixed_until(end) for end in (first, last)):
        middle = len(frames) // 2
        yield from _halving(frames[: middle + 1], count)
        yield from _halving(frames[middle:], count)
    else:
        yield _Stretch(last.t, None)
