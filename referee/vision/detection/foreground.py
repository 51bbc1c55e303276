"""The foreground: coarse cells of the whole table that show neither the background nor a known piece."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from referee.compiled import BytesView2, BytesView3, Floats1, Floats2, compiled
from referee.table import Point
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.detection.appearance import Appearance, belongs
from referee.vision.detection.colours import bin_of
from referee.vision.detection.hands import (
    Hands,
    any_near,
)
from referee.vision.detection.regions import Regions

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
_SAME_PLACE_MM = 5.0
"""A still thing's middle can flit from one cell to the next."""


@dataclass(frozen=True, slots=True)
class Blob:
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
        apart = cast(Bytes, cv2.subtract(self.cells, self.hands.mask))
        blobs, (rows, columns) = [], apart.shape
        for top, bottom, left, right, area in Regions.of(apart, _SOLID_OF_NINE).boxes.tolist():
            width, height = right - left + 1, bottom - top + 1
            if min(width, height) < 3 or max(width, height) * CELL_MM > _LONGEST_BLOB_MM:
                continue
            if min(left, top, columns - left - width, rows - top - height) == 0:
                continue  # the corner of something larger
            if area * CELL_MM**2 < _BROADEST_BLOB_MM2:
                middle = self._point((left + right) / 2, (top + bottom) / 2)
                blobs.append(Blob(middle, max(width, height) * CELL_MM // 2))
        return blobs

    def bulges(self) -> list[Point]:
        """Every piece-sized thickening, whether or not it stands apart."""
        bulge = _bulge((self.cells > 0).astype(np.float32))
        peaks = (bulge == cv2.dilate(bulge, np.ones(_PIECE_CELLS, np.uint8))) & (bulge > _LEAST_BULGE)
        strongest = np.argwhere(peaks)[np.argsort(-bulge[peaks], kind="stable")[:_MOST_BULGES]]
        return [self._point(column, row) for row, column in strongest.tolist()]

    def likeliest(
        self, appearance: Appearance, around: Point, reach_mm: float, ruled_out: Iterable[Point]
    ) -> Point | None:
        """The best patch of that piece's colours, even in the fingers of a hand."""
        column, row = self._cell(around)
        reach = math.ceil(reach_mm / CELL_MM)
        top, left = max(row - reach, 0), max(column - reach, 0)
        part = slice(top, max(row + reach + 1, 0)), slice(left, max(column + reach + 1, 0))
        if not any_near(self.cells, column, row, reach):
            return None
        colours, planes = self.hands.colours, (self.tones[part], self.cells[part], self.hands.mask[part])
        bulge = _bulge(
            _in_colours(*planes, appearance.densities, appearance.rarest, colours.counts, colours.per_count)
        )
        bulge[self.hands.palms[part] > 0] = 0
        for at in ruled_out:
            if abs(at.x - around.x) < reach_mm and abs(at.y - around.y) < reach_mm:
                column, row = self._cell(at)
                cv2.circle(bulge, (column - left, row - top), _PIECE_CELLS[0] // 2 + 1, (0,), -1)
        _, most, _, (column, row) = cv2.minMaxLoc(bulge)
        return self._point(left + column, top + row) if most > _LEAST_BULGE / 2 else None

    def share_in_colours(self, appearance: Appearance, blob: Blob) -> float:
        """How much of a blob could be some part of that kind of piece."""
        (column, row), reach = self._cell(blob.apparent), blob.half_mm // CELL_MM + 1
        part = slice(max(row - reach, 0), row + reach + 1), slice(max(column - reach, 0), column + reach + 1)
        return _share(self.tones[part], self.cells[part], appearance.densities, appearance.rarest)

    def holds(self, apparent: Point) -> bool:
        """Whether anything unexplained lies there."""
        return any_near(self.cells, *self._cell(apparent), 1)

    def _point(self, column: float, row: float) -> Point:
        return Point(self.corner.x + column * CELL_MM, self.corner.y - row * CELL_MM)

    def _cell(self, at: Point) -> tuple[int, int]:
        return round((at.x - self.corner.x) / CELL_MM), round((self.corner.y - at.y) / CELL_MM)


def among(place: Point, others: Iterable[Point]) -> bool:
    """Whether a place is the same as any of the others."""
    return any(math.dist(place, other) < _SAME_PLACE_MM for other in others)


@compiled
def _in_colours(
    tones: BytesView3,
    cells: BytesView2,
    hands: BytesView2,
    densities: Floats2,
    rarest: Floats1,
    hand_counts: Floats1,
    per_count: float,
) -> Floats2:
    """From 0 to 1: could each cell of the foreground be a piece's rim or disc?"""
    share = np.zeros(cells.shape, np.float32)
    for row in range(len(cells)):
        for n in range(cells.shape[1]):
            if cells[row, n]:
                colour = bin_of(tones[row, n, 0], tones[row, n, 1], tones[row, n, 2])
                rival = hand_counts[colour] * per_count if hands[row, n] else 0.0
                rim, disc = densities[colour, 0], densities[colour, 1]
                share[row, n] = max(belongs(rim, rarest[0], rival), belongs(disc, rarest[1], rival))
    return share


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


def _bulge(mask: Floats) -> Floats:
    return cast(Floats, cv2.GaussianBlur(mask, _PIECE_CELLS, 1.5) - cv2.blur(mask, _AROUND_CELLS))
