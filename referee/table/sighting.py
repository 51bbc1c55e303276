"""What vision reports of each frame: the pieces, and the mask of hands, arms and heads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from referee.table.blindness import Blindness
from referee.table.geometry import Point, Side
from referee.table.pieces import Piece, Position, Team

FAR_MM = 60.0
"""A hand further than this from a piece has nothing to do with it, so distances stop here."""
_ARM_MM = 160.0
"""About a hand's length: what is covered this near a fingertip shows which way its arm lies."""
_NOWHERE = np.zeros(0, complex)


@dataclass(frozen=True, slots=True, eq=False)
class Occlusion:
    """The occlusion mask: coarse cells of the cloth, true where it is hidden. Rows run against y."""

    cells: NDArray[np.bool_]
    corner: Point
    """The middle of the first cell."""
    cell_mm: float

    def covers(self, places: NDArray[np.complex128]) -> NDArray[np.bool_]:
        """Whether each of many places, given as x + iy, is hidden."""
        return covered_in([self], places)[0, ...]

    def distance_mm(self, at: Point) -> float:
        """The distance to the nearest covered cell, or `FAR_MM`."""
        return float(np.abs(self._covered_around(at, FAR_MM)).min(initial=FAR_MM))

    def visible_share(self, at: Point, radius_mm: float) -> float:
        """How much of a disc is in view, from 0 to 1."""
        first, covered = self._around(at, radius_mm)
        inside = np.abs(first + self._offsets(*np.indices(covered.shape))) <= radius_mm
        return 1 - float(covered[inside].mean()) if inside.any() else 1.0

    def arm_side(self, at: Point) -> complex:
        """A unit step towards the arm that reaches there. It is shorter if all sides are covered, or none."""
        offsets = self._covered_around(at, _ARM_MM)
        offsets = offsets[np.abs(offsets) < _ARM_MM]
        return complex(offsets.sum() / (np.abs(offsets).sum() + self.cell_mm))

    def _covered_around(self, at: Point, reach_mm: float) -> NDArray[np.complex128]:
        first, covered = self._around(at, reach_mm)
        rows, columns = covered.nonzero()
        return first + self._offsets(rows, columns) if len(rows) else _NOWHERE

    def _around(self, at: Point, reach_mm: float) -> tuple[complex, NDArray[np.bool_]]:
        """The way from a place to the first cell of a square about it, and that square."""
        column, row = (at.x - self.corner.x) / self.cell_mm, (self.corner.y - at.y) / self.cell_mm
        reach = reach_mm / self.cell_mm + 1
        top, left = max(int(row - reach), 0), max(int(column - reach), 0)
        covered = self.cells[top : max(int(row + reach) + 1, 0), left : max(int(column + reach) + 1, 0)]
        return complex(left - column, row - top) * self.cell_mm, covered

    def _offsets(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.complex128]:
        return np.asarray((columns - 1j * rows) * self.cell_mm)


def covered_in(masks: Sequence[Occlusion], places: NDArray[np.complex128]) -> NDArray[np.bool_]:
    """For each mask, whether each of many places is hidden. One table's masks all have the same cells."""
    if not masks:
        return np.zeros((0, *places.shape), bool)
    rows = np.rint((masks[0].corner.y - places.imag) / masks[0].cell_mm).astype(int)
    columns = np.rint((places.real - masks[0].corner.x) / masks[0].cell_mm).astype(int)
    cells = np.ravel_multi_index((rows, columns), masks[0].cells.shape, mode="clip")
    return np.array([mask.cells.take(cells) for mask in masks])


CLEAR = Occlusion(np.zeros((0, 0), bool), Point(0, 0), 1.0)


class Motion(StrEnum):
    """What a piece is doing, as far as vision can tell."""

    STILL = "still"
    MOVING = "moving"
    FALLEN = "fallen"
    """A figure that lies on its side. Its place is rough, and only a hand will move it."""
    HIDDEN = "hidden"
    """Not seen just now. It keeps the place where it was last seen."""


@dataclass(frozen=True, slots=True)
class Seen:
    """The latest that vision knows of one piece."""

    position: Position
    motion: Motion
    since_t: float
    """Moving: when it was measured. Still: when it stopped. Hidden: when it was last seen."""
    touched: bool = False
    """Something other than cloth or a piece lay against it: a finger, most likely."""
    glimpses: tuple[Seen, ...] = ()
    """Earlier sightings on the way here, which were too faint to report until this one bore them out."""
    vacated: bool = False
    """It is hidden, and the place where it was last seen has since shown bare."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """Vision's output for one frame."""

    t: float
    pieces: Mapping[Piece, Seen]
    """Every piece on the table. A `Seen` is the same object from frame to frame until there is news."""
    blind: Blindness | None = None
    occlusion: Occlusion = CLEAR
    home_end: Side = Team.HOME.starting_end
    """The end that home defends, as the latest line-up showed it."""
