"""Background subtraction: finds each frame's foreground, reading as little of the frame as it can."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from referee.compiled import Bytes2, Bytes3, Doubles2, Floats3, Ints1, compiled, inlined, prefetch
from referee.table.sighting import Occlusion
from referee.vision.camera.plan import Bytes, Floats, Plan
from referee.vision.detection.appearance import FIGURE_RADIUS_MM, lean_mm
from referee.vision.detection.background import Background
from referee.vision.detection.detector import Footprint
from referee.vision.detection.foreground import CELL_MM, Foreground
from referee.vision.detection.hands import HandColours, Hands, TintTest, could_pass_for_skin, hand_mask
from referee.vision.detection.illumination import View

_BLEED_MM = 4.0
"""Blur, coarse colour and the width of a cell spread a piece this far beyond its edge."""
_GLANCE_ROWS, _GLANCE_COLUMNS = 3, 2
"""A glance reads cells so far apart that a base's inner disc just cannot lie between. Rows cost more."""
_GLANCE = np.s_[::_GLANCE_ROWS, ::_GLANCE_COLUMNS]
_ALIKE_LEVELS = 12
"""Tones that differ by no more, in any channel, are of one stretch of sleeve or skin."""

_Circle = tuple[float, float, float]


class ForegroundExtractor:
    """Makes each frame's `Foreground`, and masks the hands in it."""

    def __init__(self, plan: Plan, background: Background) -> None:
        self._colours = HandColours()
        self._bounds = background.bounds(CELL_MM)
        self._glance_bounds = [side[_GLANCE].copy() for side in self._bounds]
        self._tint = TintTest(background, CELL_MM) if could_pass_for_skin(background) else None
        self.look_from(plan)

    def look_from(self, plan: Plan) -> None:
        self._plan, self._grid = plan, plan.every(CELL_MM)
        self._inside = cast(
            Bytes, cv2.inRange(self._grid.pixels, np.zeros(2), np.array(plan.camera.size_px, float))
        )
        inset = cv2.distanceTransform(np.pad(self._inside, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
        self._inset_mm = cast(Floats, (inset - 1) * CELL_MM)
        self._glance = plan.taps_at(self._grid.pixels[_GLANCE].copy())
        self._known: dict[Footprint, list[_Circle]] = {}
        self._unclaimed = self._inside

    def extract(self, view: View, known: Sequence[Footprint], *, thorough: bool = True) -> Foreground:
        """Unless `thorough`, it glances over the table, and reads only around what that shows.

        A glance can miss a figure whose whole base is the colour of the cloth, so it is no way to count them.
        """
        unclaimed = self._without(known)
        if thorough or self._tint:
            tones = view.tones(self._grid, smooth=False)
            cells = _strange(tones, *self._bounds) & unclaimed
        else:
            glanced = view.tones(self._glance, smooth=False)
            corners = _corners(_strange(glanced, *self._glance_bounds), unclaimed)
            cells, tones, which = _follow_up(corners, glanced, *unclaimed.shape)
            read = view.tones(self._plan.taps_at(_gathered(self._grid.pixels, which)), smooth=False)
            _subtract(cells, tones, which, read, *self._bounds, unclaimed)
        covered = cells | (self._tint.pinker(tones) & unclaimed) if self._tint else cells
        mask = hand_mask(covered, self._inset_mm, CELL_MM)
        self._colours.learn(view.frame.t, tones, mask, CELL_MM)
        corner = self._plan.sheet.point(0, 0)
        return Foreground(corner, tones, cells, Hands(corner, CELL_MM, mask, self._colours))

    def less(self, foreground: Foreground, known: Sequence[Footprint]) -> Foreground:
        """That foreground with more pieces ruled out of it."""
        return replace(foreground, cells=foreground.cells & self._without(known))

    def occlusion(self, foreground: Foreground, found: Iterable[Footprint]) -> Occlusion:
        """The occlusion mask, less the pieces `found` since the foreground was extracted."""
        hands, circles = foreground.hands, [self._circles(piece) for piece in found]
        return (hands._replace(mask=_erased(hands.mask, circles)) if circles else hands).occlusion()

    def _without(self, known: Sequence[Footprint]) -> Bytes:
        if self._known.keys() != set(known):
            self._known = {piece: self._known.get(piece) or self._circles(piece) for piece in known}
            self._unclaimed = _erased(self._inside, self._known.values())
        return self._unclaimed

    def _circles(self, piece: Footprint) -> list[_Circle]:
        column, row = self._plan.sheet.pixel(piece.apparent)
        circles = [(column, row, piece.appearance.outline.long_mm / 2 + _BLEED_MM)]
        if not piece.appearance.ball:
            lean = lean_mm(self._plan.camera, piece.apparent)
            circles.append((column + lean.x, row - lean.y, FIGURE_RADIUS_MM + _BLEED_MM))
        return circles


def _erased(cells: Bytes, pieces: Iterable[list[_Circle]]) -> Bytes:
    numbers = [number for piece in pieces for circle in piece for number in circle]
    return _without_circles(cells, np.array(numbers, float).reshape(-1, 3))


@compiled
def _without_circles(cells: Bytes2, circles_mm: Doubles2) -> Bytes2:
    left = cells.copy()
    for n in range(len(circles_mm)):
        x, y, radius = circles_mm[n, 0] / CELL_MM, circles_mm[n, 1] / CELL_MM, circles_mm[n, 2] / CELL_MM
        for row in range(max(int(y - radius), 0), min(int(y + radius) + 1, len(cells))):
            for column in range(max(int(x - radius), 0), min(int(x + radius) + 1, cells.shape[1])):
                if (column - x) ** 2 + (row - y) ** 2 < radius**2:
                    left[row, column] = 0
    return left


@compiled
def _strange(tones: Bytes3, least: Bytes3, most: Bytes3) -> Bytes2:
    """255 for each tone that is out of its bounds."""
    seen, low, high = tones.reshape(-1), least.reshape(-1), most.reshape(-1)
    beyond, marks = np.empty(len(seen), np.uint8), np.empty(len(seen) // 3, np.uint8)
    for n in range(len(seen)):
        beyond[n] = 255 * ((seen[n] < low[n]) | (seen[n] > high[n]))
    for n in range(len(marks)):
        marks[n] = beyond[3 * n] | beyond[3 * n + 1] | beyond[3 * n + 2]
    return marks.reshape(tones.shape[:2])


@compiled
def _corners(glimpses: Bytes2, unclaimed: Bytes2) -> Bytes2:
    """For each mesh of the glance's lattice, how many of its corners are foreground."""
    rows, columns = glimpses.shape
    marks, counts = np.empty((rows + 1, columns + 1), np.uint8), np.empty((rows, columns), np.uint8)
    for top in range(rows + 1):
        row = min(top, rows - 1)
        for n in range(columns):
            marks[top, n] = glimpses[row, n] & unclaimed[_GLANCE_ROWS * row, _GLANCE_COLUMNS * n] & 1
        marks[top, columns] = marks[top, columns - 1]
    for top in range(rows):
        for n in range(columns):
            counts[top, n] = marks[top, n] + marks[top, n + 1] + marks[top + 1, n] + marks[top + 1, n + 1]
    return counts


@compiled
def _follow_up(corners: Bytes2, glanced: Bytes3, rows: int, columns: int) -> tuple[Bytes2, Bytes3, Ints1]:
    """The cells and their tones so far, and which to read: those of each mesh with foreground at a corner.

    A mesh that is all alike is filled in unread.
    """
    cells, tones = np.zeros(rows * columns, np.uint8), np.zeros((rows * columns, 3), np.uint8)
    which, count = np.empty(rows * columns, np.int32), np.uint32(0)
    for top in range(len(corners)):
        for left in range(corners.shape[1]):
            if not corners[top, left]:
                continue
            plain = corners[top, left] == 4 and _is_plain(glanced, top, left)
            tone = glanced[top, left, 0], glanced[top, left, 1], glanced[top, left, 2]
            for down in range(_GLANCE_ROWS):
                for across in range(_GLANCE_COLUMNS):
                    row, column = _GLANCE_ROWS * top + down, _GLANCE_COLUMNS * left + across
                    if row >= rows or column >= columns:
                        continue
                    cell = np.uint32(row * columns + column)
                    if plain:
                        cells[cell], (tones[cell, 0], tones[cell, 1], tones[cell, 2]) = 255, tone
                    else:
                        which[count], count = cell, np.uint32(count + 1)
    return cells.reshape(rows, columns), tones.reshape(rows, columns, 3), which[:count]


@inlined
def _is_plain(glanced: Bytes3, top: int, left: int) -> bool:
    bottom, right, plain = min(top + 1, len(glanced) - 1), min(left + 1, glanced.shape[1] - 1), True
    for channel in range(3):
        a, b = glanced[top, left, channel], glanced[top, right, channel]
        c, d = glanced[bottom, left, channel], glanced[bottom, right, channel]
        plain &= max(a, b, c, d) - min(a, b, c, d) <= _ALIKE_LEVELS
    return plain


@compiled
def _gathered(grid: Floats3, which: Ints1) -> Floats3:
    pixels, places = np.empty((1, len(which), 2), np.float32), grid.reshape(-1, 2)
    for cell in which:
        prefetch(places, cell, 0)
    for n in range(len(which)):
        cell = np.uint32(which[n])
        pixels[0, n, 0], pixels[0, n, 1] = places[cell, 0], places[cell, 1]
    return pixels


@compiled
def _subtract(
    cells: Bytes2, tones: Bytes3, which: Ints1, read: Bytes3, least: Bytes3, most: Bytes3, unclaimed: Bytes2
) -> None:
    """Notes what was read at those cells, and marks each that is neither bare table nor a known piece."""
    marks, kept, seen, free = cells.reshape(-1), tones.reshape(-1, 3), read[0], unclaimed.reshape(-1)
    low, high = least.reshape(-1, 3), most.reshape(-1, 3)
    for cell in which:
        prefetch(low, cell, 0)
        prefetch(high, cell, 0)
    for n in range(len(which)):
        cell, strange = np.uint32(which[n]), False
        for channel in range(3):
            kept[cell, channel] = tone = seen[n, channel]
            strange |= (tone < low[cell, channel]) | (tone > high[cell, channel])
        marks[cell] = strange * free[cell]
