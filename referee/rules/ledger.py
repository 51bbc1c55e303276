"""What the clauses count, and what the players have declared, from one flick to the next."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from referee.rules.inputs import InputKind
from referee.table.geometry import Point
from referee.table.pieces import Piece, Team


@dataclass(frozen=True, slots=True)
class Declaration:
    """What a side has said that its next flick will be."""

    t: float
    kind: InputKind
    team: Team
    passer: Piece | None = None
    """R9: the figure that declared a pass by being set beside the ball."""
    ball_at: Point | None = None
    """At a scrum, where the ball lay. If it has moved since, it had not yet been put in."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Ledger:
    declaration: Declaration | None = None
    to_put_back: Mapping[Piece, Point | None] = field(default_factory=dict)
    """The pieces that a hand is expected to move, and where to, if that is known."""

    since_t: float = -math.inf
    """When the ball was last played, changed sides or went dead. The next two count from then."""
    moves: tuple[Team, ...] = ()
    """Whose each flick was that left the ball alone: a block, or a positioning or support flick."""
    placed: frozenset[Piece] = frozenset()
    scored: tuple[Team, int] | None = None
    """The points from the last play, which an appeal may yet take away."""
    score_raised: bool = False
    """The players have added to the score since a figure last played the ball."""

    onside_flicks: int = 0
    """F46, S17: in this possession."""
    tackles: int = 0
    """H12: in this possession."""

    flagged: Team | None = None
    """F40, S16: the side that has been called offside, until its opponents next play."""
    keeper_fouls: frozenset[Team] = frozenset()
    """S18: the sides whose keepers have offended in this match."""
    spare_keepers: frozenset[Team] = frozenset()
    """S19: the sides whose spare is on the pitch."""
    orange_cards: frozenset[Team] = frozenset()

    def counting_from(self, t: float) -> Ledger:
        return replace(self, since_t=t, moves=(), placed=frozenset())

    def turned_over(self, t: float, to: Team) -> Ledger:
        declaration = self.declaration if self.declaration and self.declaration.team is to else None
        return replace(self.counting_from(t), declaration=declaration, onside_flicks=0, tackles=0)

    def put_back(self, piece: Piece) -> Ledger:
        return replace(self, to_put_back={each: at for each, at in self.to_put_back.items() if each != piece})

    def expecting(self, places: Mapping[Piece, Point | None]) -> Ledger:
        """A piece that is knocked twice still goes back to where it first stood."""
        return replace(self, to_put_back={**places, **self.to_put_back})
