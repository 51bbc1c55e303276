"""A piece's history is rests, and the moves between them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from referee.events.path import Path
from referee.table.pieces import Piece, Position

PLAYED_MM = 7.0
"""A ball that has gone further has been played, and has not just been refitted or jogged."""


@dataclass(slots=True, eq=False)
class Move:
    """One piece's way from one resting place to the next."""

    piece: Piece
    path: Path
    left_t: float
    """By when it had gone: it was seen elsewhere, or its place was seen bare."""
    lay_fallen: bool = False
    ended: bool = False
    lost: bool = False
    """It was last seen on its way, so where it stopped is not known."""
    found_t: float = math.inf
    """When it was first seen at rest, at the end."""
    guessed: bool = False
    """It begins where the piece was only supposed to have stopped, so it may be the rest of that move."""
    set_down: bool = False
    """It ends where the piece must have been put, out of sight, to play the ball from."""
    let_go: bool = False
    """It is a ball that ran free from a hand, without first coming to rest."""
    unaided: bool = False
    """It seems to have set off with nothing to hit it, as a ball does from the rugby kicker."""

    @property
    def version(self) -> tuple[int, float, bool, bool]:
        """Changes whenever there is more to go on."""
        return len(self.path.sightings), self.path.last.t, self.ended, self.lost

    def parted_at(self, place: int) -> Move:
        """End it at that step, and give the rest as a move of its own."""
        steps = self.path.steps
        path = Path(steps[place].position, steps[place].t)
        path.steps += steps[place + 1 :]
        after = Move(
            self.piece, path, path.steps[1].t, ended=self.ended, lost=self.lost, found_t=self.found_t
        )
        del steps[place + 1 :]
        self.ended, self.lost, self.found_t = True, False, steps[-1].t
        return after


@dataclass(slots=True, eq=False)
class Rest:
    """A spell in one place, with each measurement that was made of it."""

    from_t: float
    readings: list[tuple[float, Position]] = field(default_factory=list)
    until_t: float = math.inf
    """The last time that it was seen there, once it has left."""

    def before(self, t: float) -> Position:
        return next((at for when, at in reversed(self.readings) if when < t), self.readings[0][1])
