"""Background subtraction: finds each frame's foreground, reading as little of the frame as it can."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from referee.compiled import Bytes2, Bytes3, Doubles2, Floats3, Ints1, compiled
from referee.table.sighting import Occlusion
from referee.vision.camera.plan import Bytes, Floats, Plan, Taps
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
_BATCH = 256
"""Cells are read so many at a time, which keeps the work in the processor's nearest cache."""

_Circle = tuple[float, float, float]


class ForegroundExtractor:
    """Makes each frame's `Foreground`, and masks the hands in it."""

    def __init__(self, plan: Plan, background: Background) -> None:
        self._colours = HandColours()
        self._bounds = np.dstack(background.bounds(CELL_MM))
        self._tint = TintTest(background, CELL_MM) if could_pass_for_skin(background) else None
        self.look_from(plan)

    def look_from(self, plan: Plan) -> None:
        self._plan, self._grid = plan, plan.every(CELL_MM)
        self._inside = cast(
            Bytes, cv2.inRange(self._grid.pixels, np.zeros(2), np.array(plan.camera.size_px, float))
        )
        inset = cv2.distanceTransform(np.pad(self._inside, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
        self._inset_mm = cast(Floats, (inset - 1) * CELL_MM)
        every = np.arange(self._inside.size, dtype=np.int32).reshape(self._inside.shape)
        self._whole = self._taps(every.ravel())
        self._glance = self._taps(every[::_GLANCE_ROWS, ::_GLANCE_COLUMNS].ravel())
        self._known: dict[Footprint, list[_Circle]] = {}
        self._unclaimed = self._inside

    def extract(self, view: View, known: Sequence[Footprint], *, thorough: bool = True) -> Foreground:
        """Unless `thorough`, it glances over the table, and reads only around what that shows.

        A glance can miss a figure whose whole base is the colour of the cloth, so it is no way to count them.
        """
        unclaimed, shape = self._without(known), self._inside.shape
        cells, tones = np.zeros(shape, np.uint8), np.zeros((*shape, 3), np.uint8)

        def read(which: Ints1, taps: Taps) -> None:
            _subtract(cells, tones, which, view.tones(taps, smooth=False), self._bounds, unclaimed)

        if thorough or self._tint:
            read(*self._whole)
        else:
            read(*self._glance)
            read(*self._taps(_around_glimpses(cells)))
        covered = cells | (self._tint.pinker(tones) & unclaimed) if self._tint else cells
        mask, palms = hand_mask(covered, self._inset_mm, CELL_MM)
        self._colours.learn(view.frame.t, tones, palms)
        corner = self._plan.sheet.point(0, 0)
        return Foreground(corner, tones, cells, Hands(corner, CELL_MM, mask, palms, self._colours))

    def less(self, foreground: Foreground, known: Sequence[Footprint]) -> Foreground:
        """That foreground with more pieces ruled out of it."""
        return replace(foreground, cells=foreground.cells & self._without(known))

    def occlusion(self, foreground: Foreground, found: Iterable[Footprint]) -> Occlusion:
        """The occlusion mask, less the pieces `found` since the foreground was extracted."""
        hands = foreground.hands
        return replace(hands, mask=_erased(hands.mask, map(self._circles, found))).occlusion()

    def _taps(self, which: Ints1) -> tuple[Ints1, Taps]:
        return which, Taps(_batched(self._grid.pixels, which), self._grid.to_colour)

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
def _around_glimpses(cells: Bytes2) -> Ints1:
    """The cells of every mesh of the glance's lattice that has foreground at a corner."""
    (rows, columns), down, across = cells.shape, _GLANCE_ROWS, _GLANCE_COLUMNS
    which, lefts, count = np.empty(cells.size, np.int32), np.empty(columns, np.int32), 0
    for top in range(0, rows, down):
        upper, lower, meshes = cells[top], cells[top + down if top + down < rows else top], 0
        for left in range(0, columns, across):
            right = left + across if left + across < columns else left
            lefts[meshes] = left
            meshes += (upper[left] | upper[right] | lower[left] | lower[right]) > 0
        for row in range(top, min(top + down, rows)):
            for mesh in range(meshes):
                for column in range(lefts[mesh], min(lefts[mesh] + across, columns)):
                    which[count] = row * columns + column
                    count += 1
    return which[:count]


@compiled
def _batched(grid: Floats3, which: Ints1) -> Floats3:
    pixels, flat = np.zeros((len(which) // _BATCH + 1) * _BATCH * 2, np.float32), grid.reshape(-1)
    for n in range(len(which)):
        first = np.uint32(2 * which[n])
        pixels[2 * n], pixels[2 * n + 1] = flat[first], flat[np.uint32(first + 1)]
    return pixels.reshape(-1, _BATCH, 2)


@compiled
def _subtract(
    cells: Bytes2, tones: Bytes3, which: Ints1, read: Bytes3, bounds: Bytes3, unclaimed: Bytes2
) -> None:
    """Notes what was read at those cells, and marks each that is neither bare table nor a known piece."""
    marks, kept, seen = cells.reshape(-1), tones.reshape(-1, 3), read.reshape(-1, 3)
    limits, free = bounds.reshape(-1, 6), unclaimed.reshape(-1)
    for n in range(len(which)):
        cell, strange = np.uint32(which[n]), False
        for channel in range(3):
            kept[cell, channel] = tone = seen[n, channel]
            strange |= (tone < limits[cell, channel]) | (tone > limits[cell, channel + 3])
        marks[cell] = strange * free[cell]
