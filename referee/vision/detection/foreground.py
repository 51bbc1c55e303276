"""A coarse look over the whole table, for anything that is neither cloth nor a known piece."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np

from referee.table.geometry import Point
from referee.vision.camera.plan import Bytes, Floats, Plan, Taps
from referee.vision.detection.appearance import FIGURE_RADIUS_MM, Appearance, colour_bins, lean_mm
from referee.vision.detection.background import Background
from referee.vision.detection.detector import Footprint
from referee.vision.detection.illumination import View

CELL_MM = 4
"""The least that may show of a base, its inner disc, still spans three cells."""
_BLEED_MM = 2.5
"""Blur and coarse colour spread a piece this far beyond its edge."""
_LONGEST_BLOB_MM = 110
"""A hard shot's streak with its striker. Anything longer is a hand."""
_BROADEST_BLOB_MM2 = 2400
_PIECE_CELLS, _AROUND_CELLS = (5, 5), (11, 11)
_COVERED = 0.85
_MOST_BULGES = 70
"""Twice the fullest table, which leaves room for fingertips."""
_LEAST_BULGE = 0.14
"""How much fuller than its surroundings a piece-sized square must be: a quarter of a solid base's figure."""
_SAME_PLACE_MM = 5.0
"""A still thing's middle can flit from one cell to the next."""

_Circle = tuple[tuple[int, int], int]


@dataclass(frozen=True, slots=True)
class Blob:
    """Something small, and apart from any hand."""

    apparent: Point
    half_mm: int


class Surveyor:
    def __init__(self, plan: Plan, cloth: Background) -> None:
        self._bounds = cloth.bounds(CELL_MM)
        self.look_from(plan)

    def look_from(self, plan: Plan) -> None:
        self._plan = plan
        self._taps = plan.every(CELL_MM)
        inside = cv2.inRange(self._taps.luma, np.zeros(2), np.array(plan.camera.size_px, float))
        outside = cast(Bytes, cv2.merge([cv2.bitwise_not(inside)] * 3))
        self._least, self._most = self._bounds[0] & ~outside, self._bounds[1] | outside
        self._known: dict[Footprint, list[_Circle]] = {}
        self._unclaimed = np.full(self._taps.luma.shape[:2], 255, np.uint8)

    def survey(
        self, view: View, known: Sequence[Footprint], around: Sequence[tuple[Point, float]] = ()
    ) -> Survey:
        """Of just enough of the table to reach that far around those points, if any are given."""
        rows, columns = self._taps.luma.shape[:2]
        left, top, right, bottom = 0, 0, columns, rows
        if around:
            centres = np.array([self._plan.sheet.pixel(at) for at, _ in around]) / CELL_MM
            reaches = np.array([[reach_mm + _LONGEST_BLOB_MM / 3] for _, reach_mm in around]) / CELL_MM
            left, top = np.clip((centres - reaches).min(0), 0, (columns - 1, rows - 1)).astype(int).tolist()
            right, bottom = (
                np.clip((centres + reaches).max(0), (left + 1, top + 1), (columns, rows)).astype(int).tolist()
            )
        part = slice(top, bottom), slice(left, right)
        taps = Taps(self._taps.luma[part], self._taps.chroma[part])
        tones = view.tones(taps, cv2.INTER_NEAREST)
        strange = cv2.subtract(
            self._without(known)[part], cv2.inRange(tones, self._least[part], self._most[part])
        )
        return Survey(self._plan.sheet.point(left * CELL_MM, top * CELL_MM), tones, cast(Bytes, strange))

    def less(self, whole: Survey, known: Sequence[Footprint]) -> Survey:
        """A survey of the whole table, with more pieces ruled out of it."""
        return replace(whole, strange=cast(Bytes, cv2.bitwise_and(whole.strange, self._without(known))))

    def _without(self, known: Sequence[Footprint]) -> Bytes:
        if self._known.keys() != set(known):
            self._known = {piece: self._known.get(piece) or self._circles(piece) for piece in known}
            self._unclaimed.fill(255)
            for middle, radius in itertools.chain(*self._known.values()):
                cv2.circle(self._unclaimed, middle, radius, (0,), -1, shift=4)
        return self._unclaimed

    def _circles(self, piece: Footprint) -> list[_Circle]:
        fine = 16 / CELL_MM  # OpenCV draws in sixteenths of a cell, given shift=4
        column, row = self._plan.sheet.pixel(piece.apparent)
        radius = round((piece.appearance.outline.long_mm / 2 + _BLEED_MM) * fine)
        circles = [((round(column * fine), round(row * fine)), radius)]
        if not piece.appearance.ball:
            lean = lean_mm(self._plan.camera, piece.apparent)
            head = round((column + lean.x) * fine), round((row - lean.y) * fine)
            circles.append((head, round((FIGURE_RADIUS_MM + _BLEED_MM) * fine)))
        return circles


@dataclass(frozen=True, slots=True, eq=False)
class Survey:
    corner: Point
    tones: Bytes
    strange: Bytes
    """255 in each cell that nothing known explains."""

    def blobs(self) -> list[Blob]:
        # A third of a neighbourhood is enough, which joins what a line has cut and drops lone specks.
        solid = cv2.threshold(cv2.blur(self.strange, (3, 3)), 255 // 3 - 1, 255, cv2.THRESH_BINARY)[1]
        blobs, (rows, columns) = [], solid.shape
        for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            if min(width, height) < 3 or max(width, height) * CELL_MM > _LONGEST_BLOB_MM:
                continue
            if min(left, top, columns - left - width, rows - top - height) == 0:
                continue  # the corner of something larger
            # Holes, such as the cloth between two fingers, are outlined the other way round.
            if 0 < -cv2.contourArea(outline, oriented=True) * CELL_MM**2 < _BROADEST_BLOB_MM2:
                middle = self._point(left + (width - 1) / 2, top + (height - 1) / 2)
                blobs.append(Blob(middle, max(width, height) * CELL_MM // 2))
        return blobs

    def bulges(self) -> list[Point]:
        """Every piece-sized thickening, whether or not it stands apart."""
        bulge = _bulge((self.strange > 0).astype(np.float32))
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
        if not self.strange[part].any():
            return None
        belongs = appearance.belonging(colour_bins(self.tones[part]))
        bulge = _bulge(np.maximum(belongs[..., 0], belongs[..., 1]) * (self.strange[part] > 0))
        for at in ruled_out:
            if abs(at.x - around.x) < reach_mm and abs(at.y - around.y) < reach_mm:
                column, row = self._cell(at)
                cv2.circle(bulge, (column - left, row - top), _PIECE_CELLS[0] // 2 + 1, (0,), -1)
        _, most, _, (column, row) = cv2.minMaxLoc(bulge)
        return self._point(left + column, top + row) if most > _LEAST_BULGE / 2 else None

    def covered(self, apparent: Point) -> bool:
        """Whether something lies over all of a piece there, and well beyond it."""
        column, row = self._cell(apparent)
        part = self.strange[max(row - 4, 0) : row + 5, max(column - 4, 0) : column + 5]
        return bool(np.count_nonzero(part) > _COVERED * part.size)

    def holds(self, apparent: Point) -> bool:
        """Whether anything unexplained lies there."""
        column, row = self._cell(apparent)
        return bool(self.strange[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any())

    def _point(self, column: float, row: float) -> Point:
        return Point(self.corner.x + column * CELL_MM, self.corner.y - row * CELL_MM)

    def _cell(self, at: Point) -> tuple[int, int]:
        return round((at.x - self.corner.x) / CELL_MM), round((self.corner.y - at.y) / CELL_MM)


def among(place: Point, others: Iterable[Point]) -> bool:
    return any(math.dist(place, other) < _SAME_PLACE_MM for other in others)


def _bulge(mask: Floats) -> Floats:
    return cast(Floats, cv2.GaussianBlur(mask, _PIECE_CELLS, 1.5) - cv2.blur(mask, _AROUND_CELLS))
