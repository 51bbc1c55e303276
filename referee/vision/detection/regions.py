"""Connected components of a mask, as runs along its rows. A mask has few runs, so the rest is quick."""

from typing import Any

import numpy as np

from referee.compiled import Bytes1, Bytes2, Ints1, Ints2, compiled, inlined

_WORD = 8
"""So many cells are passed over at once, where a row does not change."""


@compiled
def regions_of(mask: Bytes2, least: int) -> tuple[Ints2, Ints2]:
    """The connected parts of a mask, as runs and boxes. Cells that share only a corner are connected.

    A cell counts if its square of nine has at least so many set, which fills cracks and drops specks.
    A run is a row, its first and last columns, and its region. A box is a region's first and last rows,
    its first and last columns, and its area within the cells' middles.
    """
    runs = _runs(_solid(mask, least))
    return runs, _label(runs)


@inlined
def _solid(mask: Bytes2, least: int) -> Bytes2:
    """1 in each cell that counts, with a 0 at both ends of each row. Rows are run together for long loops."""
    (rows, columns), width = mask.shape, mask.shape[1] + 2
    framed, solid = np.empty((rows + 2, width), np.uint8), np.empty((rows, width), np.uint8)
    for row in range(rows + 2):
        source, line = mask[min(max(row - 1, 0), rows - 1)], framed[row]
        for n in range(columns):
            line[n + 1] = source[n]
        line[0], line[-1] = source[0], source[-1]
    above, flat = framed.reshape(-1), solid.reshape(-1)
    own, below = above[width:], above[2 * width :]
    for n in range(len(flat) - 2):
        flat[n + 1] = np.uint8(_three(above, n) + _three(own, n) + _three(below, n)) >= np.uint8(least)
    solid[:, 0] = solid[:, -1] = 0
    return solid


@inlined
def _three(cells: Bytes1, first: int) -> Any:
    return (cells[first] & 1) + (cells[first + 1] & 1) + (cells[first + 2] & 1)


@inlined
def _runs(solid: Bytes2) -> Ints2:
    flat, width = solid.reshape(-1), solid.shape[1]
    changes, count = np.zeros((len(flat) // _WORD + 1) * _WORD, np.uint8), np.int32(0)
    for n in range(len(flat) - 1):
        changes[n] = flat[n] ^ flat[n + 1]
        count = np.int32(count + changes[n])
    words, ends, found = changes.view(np.uint64), np.empty(count + 1, np.uint32), np.uint32(0)
    for word in range(len(words)):
        if words[word]:
            for n in range(_WORD):
                ends[found] = word * _WORD + n
                found = np.uint32(found + changes[word * _WORD + n])
    runs = np.empty((count // 2, 4), np.int32)
    for run in range(len(runs)):
        row = ends[2 * run] // np.uint32(width)
        first, last = ends[2 * run] - row * width, ends[2 * run + 1] - row * width - 1
        runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3] = row, first, last, run
    return runs


@inlined
def _label(runs: Ints2) -> Ints2:
    """The boxes, by union-find. Each run comes with its own number, and leaves with its region's."""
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
    return boxes[:count]


@inlined
def _root(parents: Ints1, run: int) -> int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = int(parents[run])
    return run
