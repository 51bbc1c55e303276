"""When a piece that was carried has been set down."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from referee.events.motion import History
from referee.events.run import Cause, Run
from referee.table.geometry import Point
from referee.table.pieces import Piece
from referee.table.sighting import Motion

_LEAST_PLACING_MM = 4.0
"""A smaller move is a piece being steadied, or stood up."""


@dataclass(frozen=True, slots=True)
class _Carry:
    lifted_from: Point
    run: Run
    """The latest: one carry is several runs if the hand hides the piece on the way."""


class Carries:
    def __init__(self, history: History) -> None:
        self._history = history
        self._carries: dict[Piece, _Carry] = {}

    def add(self, run: Run) -> None:
        if not run.piece.keeper:
            begun = self._carries.get(run.piece)
            self._carries[run.piece] = _Carry(begun.lifted_from if begun else run.path.origin.at, run)

    def set_down(self) -> Iterator[Run]:
        """The last run of each carry that has just proved to be over."""
        for piece, carry in list(self._carries.items()):
            run = carry.run
            later = self._history.following(run)
            if later and later.let_go:
                del self._carries[piece]
            elif run.ended and (not run.lost or self._was_left(run, later)):
                del self._carries[piece]
                if math.dist(carry.lifted_from, run.path.last.position.at) > _LEAST_PLACING_MM:
                    yield run

    def _was_left(self, run: Run, later: Run | None) -> bool:
        """A piece lost from sight may still be in the hand, until it is seen at rest or is played."""
        if later:
            return later.cause in (Cause.FLICK, Cause.JOG)
        seen = self._history.seen.get(run.piece)
        return seen is not None and seen.motion is Motion.STILL
