"""Connected components of a mask, as runs along its rows. A mask has few runs, so the rest is quick."""

from dataclasses import dataclass

import numpy as np

from referee.compiled import Bytes2, Flags1, Floats2, Ints1, Ints2, compiled, inlined

_WORD = 8
"""So many cells are passed over at once, where a row does not change."""


@dataclass(frozen=True, slots=True, eq=False)
class Regions:
    """The connected parts of a mask. Cells that share only a corner are connected."""

    runs: Ints2
    """Each is a row, its first and last columns, and its region."""
    boxes: Ints2
    """Each region's first and last rows, first and last columns, and its area within the cells' middles."""

    @classmethod
    def of(cls, mask: Bytes2, least: int) -> "Regions":
        """Of the cells whose square of nine has at least so many set, which fills cracks and drops specks."""
        return cls(*_label(_runs(mask, least)))

    def extremes(self, plane: Floats2) -> Floats2:
        """The least and the most of a plane at the left and right edges of each region."""
        return _extremes(self.runs, len(self.boxes), plane)

    def mask(self, chosen: Flags1, shape: tuple[int, ...]) -> Bytes2:
        """255 in each region that is chosen."""
        return _paint(self.runs, chosen, *shape)


@compiled
def _runs(mask: Bytes2, least: int) -> Ints2:
    rows, columns = mask.shape
    runs, count = np.empty((rows * (columns // 2 + 1), 4), np.int32), 0
    stacked, solid = np.empty(columns + 2, np.uint8), np.zeros(columns + 2, np.uint8)
    changes = np.zeros((columns // _WORD + 1) * _WORD, np.uint8)
    words, start = changes.view(np.uint64), 0
    for row in range(rows):
        above, own, below = mask[max(row - 1, 0)], mask[row], mask[min(row + 1, rows - 1)]
        for n in range(columns):
            stacked[n + 1] = (above[n] & 1) + (own[n] & 1) + (below[n] & 1)
        stacked[0], stacked[-1] = stacked[1], stacked[-2]
        for n in range(columns):
            solid[n + 1] = np.uint8(stacked[n] + stacked[n + 1] + stacked[n + 2]) >= np.uint8(least)
        for n in range(columns + 1):
            changes[n] = solid[n] ^ solid[n + 1]
        for word in range(len(words)):
            for n in range(word * _WORD, (word + 1) * _WORD if words[word] else 0):
                if changes[n] and solid[n]:
                    runs[count, 0], runs[count, 1], runs[count, 2], runs[count, 3] = row, start, n - 1, count
                    count += 1
                elif changes[n]:
                    start = n
    return runs[:count].copy()


@compiled
def _label(runs: Ints2) -> tuple[Ints2, Ints2]:
    """By union-find. Each run comes with its own number in its last field, and leaves with its region's."""
    parents, boxes, above, count = runs[:, 3].copy(), np.empty((len(runs), 5), np.int32), 0, 0
    shared = np.zeros(len(runs), np.int32)
    for run in range(len(runs)):
        row, first, last = runs[run, 0], runs[run, 1], runs[run, 2]
        while runs[above, 0] < row - 1 or (runs[above, 0] < row and runs[above, 2] < first - 1):
            above += 1
        for other in range(above, run):
            if runs[other, 0] == row or runs[other, 1] > last + 1:
                break
            ours, theirs = _root(parents, run), _root(parents, other)
            parents[max(ours, theirs)] = min(ours, theirs)
            shared[run] += max(min(last, runs[other, 2]) - max(first, runs[other, 1]), 0)
    for run in range(len(runs)):
        row, first, last, root = runs[run, 0], runs[run, 1], runs[run, 2], _root(parents, run)
        if root == run:
            boxes[count, 0], boxes[count, 2], boxes[count, 3], boxes[count, 4] = row, first, last, 0
            runs[run, 3], count = count, count + 1
        region = runs[run, 3] = runs[root, 3]
        boxes[region, 1], boxes[region, 4] = row, boxes[region, 4] + shared[run]
        boxes[region, 2], boxes[region, 3] = min(boxes[region, 2], first), max(boxes[region, 3], last)
    return runs, boxes[:count]


@inlined
def _root(parents: Ints1, run: int) -> int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = int(parents[run])
    return run


@compiled
def _extremes(runs: Ints2, count: int, plane: Floats2) -> Floats2:
    extremes = np.empty((2, count), np.float32)
    extremes[0], extremes[1] = np.inf, -np.inf
    for run in range(len(runs)):
        region, first, last = (
            runs[run, 3],
            plane[runs[run, 0], runs[run, 1]],
            plane[runs[run, 0], runs[run, 2]],
        )
        extremes[0, region] = min(extremes[0, region], first, last)
        extremes[1, region] = max(extremes[1, region], first, last)
    return extremes


@compiled
def _paint(runs: Ints2, chosen: Flags1, rows: int, columns: int) -> Bytes2:
    mask = np.zeros((rows, columns), np.uint8)
    for run in range(len(runs)):
        if chosen[runs[run, 3]]:
            mask[runs[run, 0], runs[run, 1] : runs[run, 2] + 1] = 255
    return mask
