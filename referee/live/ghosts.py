"""Where pieces are to go, and whether they have got there."""

import math

from referee.live.board import Ghost
from referee.rules import CallKind, Prompt, State
from referee.rules.phases import awaits
from referee.rules.set_ups import BY_EYE_MM
from referee.table.geometry import Point
from referee.table.pieces import BALL, Piece

NEAR_MM = 40.0
"""A ghost whose piece has gone further off than this was not needed after all."""
CORNER_MM = 30.0
"""A corner's spot is the flag, but the ball may be anywhere in the quarter circle, which is about an inch."""


class Ghosts:
    """A ghost stays, to show that its piece has arrived, until the ball is next played."""

    def __init__(self) -> None:
        self._places: dict[Piece, Point] = {}
        self._since_t = -math.inf

    def follow(self, state: State, next_up: Prompt) -> tuple[Ghost, ...]:
        if state.ledger.since_t != self._since_t:
            self._places, self._since_t = {}, state.ledger.since_t
        if state.paused or state.blind:
            return ()  # Nothing is asked for just now, which is not to say that it has been done.
        wanted = {place.piece: place.at for place in next_up.places}
        self._places |= wanted
        ghosts = []
        for piece, at in self._places.items():
            off_mm = math.dist(state.layout[piece].at, at) if piece in state.layout else math.inf
            if piece in wanted or off_mm < NEAR_MM:
                leeway_mm = CORNER_MM if piece == BALL and awaits(state.phase, CallKind.CORNER) else BY_EYE_MM
                ghosts.append(Ghost(piece, at, there=piece not in wanted or off_mm <= leeway_mm))
        return tuple(ghosts)
