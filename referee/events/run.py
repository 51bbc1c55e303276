"""A spell of motion, and the flick that it belongs to."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from referee.events.path import Path
from referee.table.pieces import BALL, Piece


class Cause(Enum):
    UNKNOWN = auto()
    FLICK = auto()
    """Flicked, or knocked by something that was."""
    HAND = auto()
    JOG = auto()
    """Shifted a little by a finger settling against it, which is neither a flick nor a placing."""


@dataclass(slots=True, eq=False)
class Run:
    piece: Piece
    path: Path
    cause: Cause = Cause.UNKNOWN
    flick: Flick | None = None
    ended_t: float | None = None
    lost: bool = False
    """It ended out of sight."""
    let_go: bool = False
    """It is a ball that ran free from a hand, without first coming to rest."""
    examined_t: float = 0.0
    """It has been searched for deflections up to here."""

    @property
    def ended(self) -> bool:
        return self.ended_t is not None

    @property
    def unaided(self) -> bool:
        """It set off with nothing seen to hit it, as a ball does from the rugby kicker."""
        return self.flick is not None and self.flick.runs[0] is self


@dataclass(slots=True, eq=False)
class Flick:
    number: int
    told_t: float
    """The time of its latest event."""
    runs: list[Run] = field(default_factory=list)
    """The first is the piece that was struck."""
    touches: list[tuple[float, frozenset[Piece]]] = field(default_factory=list)
    settled: bool = False

    @property
    def own_runs(self) -> list[Run]:
        """Without a ball that a later flick has taken over."""
        return [run for run in self.runs if run.flick is self]

    @property
    def moved_ball(self) -> bool:
        return any(run.piece == BALL for run in self.runs)

    @property
    def stopped_t(self) -> float:
        """When anything that it moved was last seen moving."""
        return max(run.path.last.t for run in self.runs)

    def take(self, run: Run) -> None:
        run.cause, run.flick = Cause.FLICK, self
        self.runs.append(run)
