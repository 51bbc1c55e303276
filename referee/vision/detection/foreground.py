"""The foreground: coarse cells of the whole table that show neither the background nor a known piece."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from referee.table import Point
from referee.table.sighting import Occlusion
from referee.vision.camera.plan import Bytes, CoarseTaps, Floats, Plan
from referee.vision.detection.appearance import FIGURE_RADIUS_MM, Appearance, lean_mm
from referee.vision.detection.colours import colour_bins
from referee.vision.detection.detector import Footprint
from referee.vision.detection.hands import HandColours, Hands, TintTest, could_pass_for_skin, hand_mask
from referee.vision.detection.illumination import View

CELL_MM = 4
"""The least that may show of a base, its inner disc, still spans three cells."""
_BLEED_MM = 2.5
"""Blur and coarse colour spread a piece this far beyond its edge."""
_LONGEST_BLOB_MM = 110
"""A hard shot's streak with its striker. Anything longer is a hand."""
_BROADEST_BLOB_MM2 = 2400
_PIECE_CELLS, _AROUND_CELLS = (5, 5), (11, 11)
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


class ForegroundExtractor:
    """Background subtraction: makes each frame's `Foreground`, and masks the hands in it."""

    def __init__(self, plan: Plan) -> None:
        self._colours = HandColours()
        self._tint: TintTest | None = None
        self.look_from(plan)

    def look_from(self, plan: Plan) -> None:
        self._plan = plan
        self._grid = CoarseTaps(plan.every(CELL_MM))
        self._inside = cast(
            Bytes, cv2.inRange(self._grid.taps.luma, np.zeros(2), np.array(plan.camera.size_px, float))
        )
        inset = cv2.distanceTransform(np.pad(self._inside, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
        self._inset_mm = cast(Floats, (inset - 1) * CELL_MM)
        self._known: dict[Footprint, list[_Circle]] = {}
        self._unclaimed = self._inside.copy()

    def extract(self, view: View, known: Sequence[Footprint]) -> Foreground:
        tones = view.coarse_tones(self._grid)
        cells = cast(
            Bytes, cv2.subtract(self._without(known), cv2.inRange(tones, *view.background.bounds(CELL_MM)))
        )
        covered = cells
        if could_pass_for_skin(view.background):
            self._tint = self._tint or TintTest(view.background, CELL_MM)
            covered = cells | (self._tint.pinker(tones) & self._without(known))
        mask, palms = hand_mask(covered, self._inset_mm, CELL_MM)
        self._colours.learn(view.frame.t, tones, palms)
        corner = self._plan.sheet.point(0, 0)
        return Foreground(corner, tones, cells, Hands(corner, CELL_MM, mask, palms, self._colours))

    def less(self, foreground: Foreground, known: Sequence[Footprint]) -> Foreground:
        """That foreground with more pieces ruled out of it."""
        return replace(foreground, cells=foreground.cells & self._without(known))

    def occlusion(self, foreground: Foreground, found: Iterable[Footprint]) -> Occlusion:
        """The occlusion mask, less the pieces `found` since the foreground was extracted."""
        unclaimed = self._inside.copy()
        _erase(unclaimed, map(self._circles, found))
        return foreground.hands.occlusion(unclaimed)

    def _without(self, known: Sequence[Footprint]) -> Bytes:
        if self._known.keys() != set(known):
            self._known = {piece: self._known.get(piece) or self._circles(piece) for piece in known}
            self._unclaimed = self._inside.copy()
            _erase(self._unclaimed, self._known.values())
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


@dataclass(frozen=True, eq=False)
class Foreground:
    """The foreground mask of one frame, and the searches that can be made in it."""

    corner: Point
    tones: Bytes
    cells: Bytes
    """255 in each cell that nothing known explains."""
    hands: Hands

    @cached_property
    def blobs(self) -> list[Blob]:
        # A third of a neighbourhood is enough, which joins what a line has cut and drops lone specks.
        apart = cv2.subtract(self.cells, self.hands.mask)
        solid = cv2.threshold(cv2.blur(apart, (3, 3)), 255 // 3 - 1, 255, cv2.THRESH_BINARY)[1]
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
        if not self.cells[part].any():
            return None
        bins = colour_bins(self.tones[part])
        belongs = appearance.belonging(bins, self.hands.colours.density(bins) * (self.hands.mask[part] > 0))
        bulge = _bulge(np.maximum(belongs[..., 0], belongs[..., 1]) * (self.cells[part] > 0))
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
        belongs = appearance.belonging(colour_bins(self.tones[part])).max(-1)[self.cells[part] > 0]
        return float(belongs.mean()) if len(belongs) else 0.0

    def holds(self, apparent: Point) -> bool:
        """Whether anything unexplained lies there."""
        column, row = self._cell(apparent)
        return bool(self.cells[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any())

    def _point(self, column: float, row: float) -> Point:
        return Point(self.corner.x + column * CELL_MM, self.corner.y - row * CELL_MM)

    def _cell(self, at: Point) -> tuple[int, int]:
        return round((at.x - self.corner.x) / CELL_MM), round((self.corner.y - at.y) / CELL_MM)


def among(place: Point, others: Iterable[Point]) -> bool:
    """Whether a place is the same as any of the others."""
    return any(math.dist(place, other) < _SAME_PLACE_MM for other in others)


def _bulge(mask: Floats) -> Floats:
    return cast(Floats, cv2.GaussianBlur(mask, _PIECE_CELLS, 1.5) - cv2.blur(mask, _AROUND_CELLS))


def _erase(cells: Bytes, pieces: Iterable[list[_Circle]]) -> None:
    for middle, radius in itertools.chain(*pieces):
        cv2.circle(cells, middle, radius, (0,), -1, shift=4)
