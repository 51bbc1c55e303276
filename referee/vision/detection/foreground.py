"""The foreground: coarse cells of the whole table that show neither the background nor a known piece."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple, cast

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from referee.compiled import (
    Bytes2,
    Bytes3,
    BytesView2,
    BytesView3,
    Doubles2,
    Floats1,
    Floats2,
    Ints2,
    compiled,
    inlined,
)
from referee.table import Point
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.detection.appearance import Appearance, belongs
from referee.vision.detection.colours import bin_of
from referee.vision.detection.hands import Hands, any_near, is_palm
from referee.vision.detection.regions import regions_of

CELL_MM = 4
"""The least that may show of a base, its inner disc, still spans three cells."""
_LONGEST_BLOB_MM = 110
"""A hard shot's streak with its striker. Anything longer is a hand."""
_BROADEST_BLOB_MM2 = 2400
_SOLID_OF_NINE = 3
"""So few cells of a square are enough, which joins what a line has cut and drops lone specks."""
_PIECE_CELLS, _AROUND_CELLS = (5, 5), (11, 11)
_MOST_BULGES = 70
"""Twice the fullest table, which leaves room for fingertips."""
_LEAST_BULGE = 0.14
"""How much fuller than its surroundings a piece-sized square must be: a quarter of a solid base's figure."""
_LEAST_BULGE_IN_COLOURS = 0.24
"""The same, counting only a piece's colours. With less, under a third of it shows, and no fit finds it."""
_LEAST_BULGE_OF_A_BALL = 0.07
"""A ball is smaller than a base, and every call hangs on it, so any sliver of it is worth a fit."""
_MIDDLE_WEIGHT = 0.4
"""Of the middle nine cells against the whole square, which rounds its corners as a base's are."""
_SAME_PLACE_MM = 5.0
"""A still thing's middle can flit from one cell to the next."""


class Blob(NamedTuple):
    """Something small, and apart from any hand."""

    apparent: Point
    half_mm: int


@dataclass(frozen=True, eq=False)
class Foreground:
    """The foreground mask of one frame, and the searches that can be made in it."""

    corner: Point
    tones: Bytes
    """Of the cells that were read, which include all the foreground."""
    cells: Bytes
    """255 in each cell that nothing known explains."""
    hands: Hands

    @cached_property
    def blobs(self) -> list[Blob]:
        _, boxes = regions_of(_apart(self.cells, self.hands.mask), _SOLID_OF_NINE)
        found = _blobs(boxes, *self.cells.shape).tolist()
        return [Blob(self._point(column, row), round(half_mm)) for column, row, half_mm in found]

    def bulges(self) -> list[Point]:
        """Every piece-sized thickening, whether or not it stands apart."""
        mask = _as_shares(self.cells)
        near, around = cv2.GaussianBlur(mask, _PIECE_CELLS, 1.5), cv2.blur(mask, _AROUND_CELLS)
        peaks = _peaks(cast(Floats, near), cast(Floats, around))
        strongest = peaks[np.argsort(-peaks[:, 2], kind="stable")[:_MOST_BULGES]]
        return [self._point(column, row) for column, row, _ in strongest.tolist()]

    def likeliest(
        self, appearance: Appearance, around: Point, reach_mm: float, ruled_out: Iterable[Point] = ()
    ) -> Point | None:
        """The best patch of that piece's colours, even in the fingers of a hand, if any is worth a fit."""
        (column, row), reach = self.hands.cell(around), math.ceil(reach_mm / CELL_MM)
        near = (at for at in ruled_out if abs(at.x - around.x) < reach_mm and abs(at.y - around.y) < reach_mm)
        column, row = _fullest(
            self.tones,
            self.cells,
            self.hands.mask,
            column,
            row,
            reach,
            _LEAST_BULGE_OF_A_BALL if appearance.ball else _LEAST_BULGE_IN_COLOURS,
            np.array([self.hands.cell(at) for at in near], np.int32).reshape(-1, 2),
            appearance.densities,
            appearance.rarest,
            self.hands.colours.counts,
            self.hands.colours.per_count,
        )
        return self._point(column, row) if row >= 0 else None

    def share_in_colours(self, appearance: Appearance, blob: Blob) -> float:
        """How much of a blob could be some part of that kind of piece."""
        (column, row), reach = self.hands.cell(blob.apparent), blob.half_mm // CELL_MM + 1
        part = slice(max(row - reach, 0), row + reach + 1), slice(max(column - reach, 0), column + reach + 1)
        return _share(self.tones[part], self.cells[part], appearance.densities, appearance.rarest)

    def holds(self, apparent: Point) -> bool:
        """Whether anything unexplained lies there."""
        return any_near(self.cells, *self.hands.cell(apparent), 1)

    def _point(self, column: float, row: float) -> Point:
        return Point(self.corner.x + column * CELL_MM, self.corner.y - row * CELL_MM)


class LazyForeground:
    """A frame's foreground. A `recent` one stands in for it, for as long as every piece is where expected."""

    def __init__(self, extract: Callable[[], Foreground], recent: Foreground | None) -> None:
        self._extract, self.latest, self.fresh = extract, recent or extract(), recent is None

    def refresh(self) -> None:
        if not self.fresh:
            self.latest, self.fresh = self._extract(), True


def among(place: Point, others: Iterable[Point]) -> bool:
    """Whether a place is the same as any of the others."""
    return any(math.dist(place, other) < _SAME_PLACE_MM for other in others)


def those_among(places: Sequence[Point], others: Sequence[Point]) -> list[Point]:
    """The places that are `among` the others. It is the quicker where both are many."""
    if not (places and others):
        return []
    return list(compress(places, (cdist(places, others).min(1) < _SAME_PLACE_MM).tolist()))


@compiled
def _apart(cells: Bytes2, hands: Bytes2) -> Bytes2:
    apart, marked, masked = np.empty(cells.size, np.uint8), cells.reshape(-1), hands.reshape(-1)
    for n in range(len(apart)):
        apart[n] = marked[n] & ~masked[n]
    return apart.reshape(cells.shape)


@compiled
def _blobs(boxes: Ints2, rows: int, columns: int) -> Doubles2:
    """The column and row of the middle of each region that may be a piece, and half its size in mm."""
    blobs, count = np.empty((len(boxes), 3)), 0
    for n in range(len(boxes)):
        top, bottom, left, right, area = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3], boxes[n, 4]
        shorter, longer = min(right - left, bottom - top) + 1, max(right - left, bottom - top) + 1
        cut_off = min(left, top, columns - 1 - right, rows - 1 - bottom) == 0
        small = longer * CELL_MM <= _LONGEST_BLOB_MM and area * CELL_MM**2 < _BROADEST_BLOB_MM2
        if shorter >= 3 and small and not cut_off:
            blobs[count, 0], blobs[count, 1] = (left + right) / 2, (top + bottom) / 2
            blobs[count, 2], count = longer * CELL_MM // 2, count + 1
    return blobs[:count]


@compiled
def _fullest(
    tones: Bytes3,
    cells: Bytes2,
    hands: Bytes2,
    column: int,
    row: int,
    reach: int,
    least: float,
    ruled_out: Ints2,
    densities: Floats2,
    rarest: Floats1,
    hand_counts: Floats1,
    per_count: float,
) -> tuple[int, int]:
    """The cell within reach that bulges most in a piece's colours, and is no palm. -1 if none does enough."""
    (rows, columns), rim = cells.shape, _AROUND_CELLS[0] // 2
    top, bottom = max(row - reach, 0), min(row + reach + 1, rows)
    left, right = max(column - reach, 0), min(column + reach + 1, columns)
    if top >= bottom or left >= right:
        return -1, -1
    # An integral image of the share in its colours, with a rim for the surroundings of the outermost cells.
    sums = np.zeros((bottom - top + 2 * rim + 1, right - left + 2 * rim + 1), np.float32)
    for y in range(top - rim, bottom + rim):
        along, above, own = np.float32(0), sums[y - top + rim], sums[y - top + rim + 1]
        for x in range(left - rim, right + rim):
            if 0 <= y < rows and 0 <= x < columns and cells[y, x]:
                colour = bin_of(tones[y, x, 0], tones[y, x, 1], tones[y, x, 2])
                rival = hand_counts[colour] * np.float32(per_count) if hands[y, x] else np.float32(0)
                as_rim = belongs(densities[colour, 0], rarest[0], rival)
                along += max(as_rim, belongs(densities[colour, 1], rarest[1], rival))
            own[x - left + rim + 1] = above[x - left + rim + 1] + along
    best, most = (-1, -1), least
    for y in range(top, bottom):
        for x in range(left, right):
            down, across = y - top + rim, x - left + rim
            if cells[y, x]:
                base = _mean(sums, down, across, _PIECE_CELLS[0] // 2)
                bulge = (
                    base
                    + _MIDDLE_WEIGHT * (_mean(sums, down, across, 1) - base)
                    - _mean(sums, down, across, rim)
                )
                if bulge > most and not _is_beside(ruled_out, x, y) and not is_palm(hands, x, y, CELL_MM):
                    best, most = (x, y), bulge
    return best


@inlined
def _mean(sums: Floats2, row: int, column: int, reach: int) -> float:
    top, left, side = np.uint32(row - reach), np.uint32(column - reach), np.uint32(2 * reach + 1)
    total = sums[top + side, left + side] - sums[top, left + side] - sums[top + side, left] + sums[top, left]
    return float(total) / (2 * reach + 1) ** 2


@inlined
def _is_beside(places: Ints2, column: int, row: int) -> bool:
    reach = _PIECE_CELLS[0] // 2 + 1
    for n in range(len(places)):
        if (places[n, 0] - column) ** 2 + (places[n, 1] - row) ** 2 <= reach**2:
            return True
    return False


@compiled
def _share(tones: BytesView3, cells: BytesView2, densities: Floats2, rarest: Floats1) -> float:
    total, count = 0.0, 0
    for row in range(len(cells)):
        for n in range(cells.shape[1]):
            if cells[row, n]:
                colour, most = bin_of(tones[row, n, 0], tones[row, n, 1], tones[row, n, 2]), 0.0
                for zone in range(len(rarest)):
                    most = max(most, belongs(densities[colour, zone], rarest[zone], 0.0))
                total, count = total + most, count + 1
    return total / max(count, 1)


@compiled
def _as_shares(cells: Bytes2) -> Floats2:
    shares, flat = np.empty(cells.size, np.float32), cells.reshape(-1)
    for n in range(len(shares)):
        shares[n] = flat[n] > 0
    return shares.reshape(cells.shape)


@compiled
def _peaks(near: Floats2, around: Floats2) -> Doubles2:
    """The column, row and bulge of each cell that bulges enough, and as much as any within a piece of it."""
    (rows, columns), reach = near.shape, _PIECE_CELLS[0] // 2
    peaks, count = np.empty((near.size, 3)), 0
    for row in range(rows):
        for column in range(columns):
            most = bulge = near[row, column] - around[row, column]
            if bulge > np.float32(_LEAST_BULGE):
                left, right = np.uint64(max(column - reach, 0)), np.uint64(min(column + reach + 1, columns))
                for y in range(max(row - reach, 0), min(row + reach + 1, rows)):
                    for x in range(left, right):
                        most = max(most, near[y, x] - around[y, x])
                if bulge == most:
                    peaks[count, 0], peaks[count, 1], peaks[count, 2] = column, row, bulge
                    count += 1
    return peaks[:count]
