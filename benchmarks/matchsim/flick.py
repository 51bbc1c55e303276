"""What can be measured about one flick in either game, and what a ruling on it consists of."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.pitch import AnyPitch
from benchmarks.matchsim.take import RATE
from benchmarks.matchsim.world import FIXTURE, ROLL, Contact

MARGIN = 1.5
"""The least margin, in mm, by which a ruling may be decided."""
NUDGE = 0.5
"""The least movement, in mm, that shows a figure to have been touched."""
APART = 0.035
"""The least time, in seconds, between touches whose order matters: about a frame."""

AnyTurn = TypeVar("AnyTurn")
Touches = list[tuple[float, int]]
"""When a piece met another, and which."""


class UnfairError(Exception):
    """A perfect camera could not call the flick, or the clauses leave it open. It is played again."""


@dataclass
class Ruling(Generic[AnyTurn]):
    turn: AnyTurn
    calls: list[Entry] = field(default_factory=list)  # the last is the one that play follows
    spot: np.ndarray = field(default_factory=lambda: np.zeros(2))  # where a restart's ball is to be placed


@dataclass
class Motion(ABC, Generic[AnyPitch]):
    """Everything that one flick set going, until it came to rest."""

    pitch: AnyPitch
    figure: int
    t: float
    path: np.ndarray  # all poses, from the strike until rest
    contacts: list[Contact]

    @property
    def end(self) -> float:
        return self.t + (len(self.path) - 1) / RATE

    def tick(self, t: float) -> int:
        return min(round((t - self.t) * RATE), len(self.path) - 1)

    def met(self, piece: int, until: float = np.inf) -> Touches:
        others = ((c.t, c.other(piece)) for c in self.contacts if c.t <= until)
        return [(t, other) for t, other in others if other is not None and other != FIXTURE]

    def moved(self, piece: int) -> float:
        return float(np.linalg.norm(self.path[:, piece, :2] - self.path[0, piece, :2], axis=1).max())

    def rest(self, piece: int) -> float:
        away = np.flatnonzero(
            np.linalg.norm(self.path[:, piece, :2] - self.path[-1, piece, :2], axis=1) > 0.1
        )
        return self.t + (away[-1] if len(away) else 0) / RATE

    def deflection(self, t: float) -> float:
        """How far a touch moved the point at which the ball would have stopped."""
        ball, k = self.path[:, self.pitch.ball_piece, :2], self.tick(t)
        before, after = (
            (ball[np.clip(k + b, 0, len(ball) - 1)] - ball[np.clip(k + a, 0, len(ball) - 1)]) * RATE / 3
            for a, b in ((-4, -1), (5, 8))
        )
        return float(
            np.linalg.norm(after * np.linalg.norm(after) - before * np.linalg.norm(before))
            / (2 * ROLL)
            * 0.36
        )

    @abstractmethod
    def gaps(self, mover: int, figure: int) -> np.ndarray:
        """The clear distance from the ball, or from a base, to a figure, at each tick."""

    def require_clear(self, mover: int, figures: Iterable[int], until: float) -> None:
        """No near miss of any of these figures."""
        touched = {other for _, other in self.met(mover, until)}
        for figure in set(figures) - touched:
            gaps = self.gaps(mover, figure)[: self.tick(until) + 1]
            require(gaps.min() > min(MARGIN, gaps[0] - 0.2), "near miss")


def require(condition: object, why: str) -> None:
    if not condition:
        raise UnfairError(why)
