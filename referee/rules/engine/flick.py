"""What is known so far of one flick, and the ledger of what is counted or declared between flicks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from referee.events import AtPosts, Touch
from referee.rules.calls import CallKind
from referee.rules.engine.phases import Phase, Restart
from referee.rules.inputs import InputKind
from referee.table import BALL, Layout, Measured, Piece, Point, Position, Team

ON_THE_SPOT_MM = 40.0
"""Players place the ball by eye. Further off than this, they are not taking the restart that was given."""


class Role(Enum):
    """What the rules take a flick to be, so far."""

    OPEN = auto()
    """It has not touched the ball, so it may yet prove a play, a miss, a block or a positioning flick."""
    PLAY = auto()
    JUDGED = auto()
    """It has settled, or a later flick needed its verdict before then."""
    CALLED_BACK = auto()
    VOID = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Flick:
    """One flick as the rules know it, from when it is struck until shortly after it settles."""

    number: int
    t: float
    piece: Piece
    team: Team
    before: Layout
    stood: Position | None = None
    """Where the piece was last known to be. If `before` differs, a hand moved it unreported."""
    role: Role = Role.OPEN
    touches: tuple[Touch, ...] = ()
    """In order of time, whatever order they were reported in."""
    in_turn: bool = True
    """False when the same side also had the flick before, so that this one cannot be an earned block."""
    shares_ball: bool = False
    """Something else moved the ball meanwhile."""
    by_itself: bool = False
    """The ball set off while no figure was going for it."""
    declared: Declaration | None = None
    found: Phase | None = None
    """Where the match stood before it, once it has been taken for a play."""
    takes: Restart | None = None
    at_posts: AtPosts | None = None
    flew: bool = False
    """The ball has been seen in the air."""

    def with_touch(self, touch: Touch) -> Flick:
        return replace(self, touches=tuple(sorted((*self.touches, touch), key=lambda each: each.t)))

    def was_declared(self, *kinds: InputKind) -> bool:
        return self.declared is not None and self.declared.kind in kinds

    @property
    def under_way(self) -> bool:
        return self.role in (Role.OPEN, Role.PLAY)

    def took(self, *kinds: CallKind) -> bool:
        """Whether it was the taking of one of these restarts."""
        return self.takes is not None and self.takes.kind in kinds

    @property
    def ball_touches(self) -> tuple[Touch, ...]:
        return tuple(touch for touch in self.touches if involves(touch, BALL))

    @property
    def strike(self) -> Touch | None:
        """The flicked figure's first touch of the ball."""
        return next((touch for touch in self.ball_touches if partner(touch, BALL) == self.piece), None)

    @property
    def moved_ball(self) -> bool:
        return self.piece == BALL or bool(self.ball_touches)

    @property
    def untouched(self) -> bool:
        """Whether the ball has met no figure but the one that played it."""
        return all(partner(touch, BALL) == self.piece for touch in self.ball_touches)

    @property
    def disturbed(self) -> dict[Piece, Point | None]:
        """Where everything that it has moved stood before it."""
        pieces = [self.piece, *(piece for touch in self.touches for piece in (touch.mover, touch.other))]
        return {piece: self.before[piece].at if piece in self.before else None for piece in pieces}

    @property
    def missed(self) -> bool:
        return self.piece != BALL and self.strike is None

    @property
    def ball(self) -> Position | None:
        """The ball as it was played. A still ball is measured better before the flick than during it."""
        strike = self.strike
        if strike and BALL in strike.layout and (self.shares_ball or BALL not in self.before):
            return strike.layout[BALL]
        return self.before.get(BALL)

    @property
    def as_played(self) -> tuple[float, Layout]:
        """When the ball was played, and where everything stood."""
        t, layout = (self.strike.t, self.strike.layout) if self.strike else (self.t, self.before)
        return t, {**layout, BALL: self.ball} if self.ball else layout

    def played_from(self, spot: Point | None) -> bool:
        return bool(spot and self.ball and math.dist(self.ball.at, spot) <= ON_THE_SPOT_MM)

    def opponents_hit_by(self, piece: Piece) -> tuple[Touch, ...]:
        return tuple(
            touch
            for touch in self.touches
            if involves(touch, piece) and partner(touch, piece).team is self.team.opponents
        )

    def last_touch(self, by_t: float = math.inf) -> LastTouch:
        """Which side last touched the ball by that time, and whether that is sure."""
        touches = [touch for touch in self.ball_touches if touch.t <= by_t] or self.ball_touches[:1]
        if not touches:
            # A rugby kicker is never seen to touch the ball, but only its own side can have used it.
            return LastTouch(self.team, self.takes is not None)
        last = touches[-1]
        team = partner(last, BALL).team or self.team
        rivals = [touch for touch in touches if partner(touch, BALL).team is not team]
        # Nothing is deflected before it is struck, so the strike's timing raises no doubt.
        in_order = all(interval_s(touch, last).sure for touch in rivals if touch is not self.strike)
        # A doubtful touch matters only if the other side would be last without it.
        since = [touch for touch in touches if not rivals or touch.t >= rivals[-1].t]
        seen = any(touch.sure and partner(touch, BALL).team is team for touch in since)
        return LastTouch(team, in_order and (seen or (not rivals and team is self.team)), last)


@dataclass(frozen=True, slots=True)
class LastTouch:
    """The side that last touched the ball."""

    team: Team
    sure: bool
    touch: Touch | None = None


def involves(touch: Touch, piece: Piece) -> bool:
    return piece in (touch.mover, touch.other)


def partner(touch: Touch, piece: Piece) -> Piece:
    """What `piece` met."""
    return touch.other if touch.mover == piece else touch.mover


def interval_s(first: Touch, second: Touch) -> Measured:
    """The time from `first` to `second`. Each sigma is already relative to the other touches."""
    return Measured(second.t - first.t, max(first.sigma_s, second.sigma_s))


def travel_mm(piece: Piece, before: Layout, after: Layout) -> Measured | None:
    if piece not in before or piece not in after:
        return None
    start, end = before[piece], after[piece]
    return Measured(math.dist(start.at, end.at), math.hypot(start.sigma_mm, end.sigma_mm))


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
    """What is counted, declared or expected from one flick to the next."""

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
    ticked: frozenset[Piece] = frozenset()
    """S17: the figures that have been ticked since the ball was last played."""
    plays: int = 0
    """S42: in this possession."""
    tackles: int = 0
    """H12: in this possession."""

    flagged: Team | None = None
    """F40, S16: the side that has been called offside, until its opponents next play."""
    keeper_fouls: frozenset[Team] = frozenset()
    """S18: the sides whose keepers have offended in this match."""
    spare_keepers: frozenset[Team] = frozenset()
    """S19: the sides whose spare is on the pitch."""
    orange_cards: frozenset[Team] = frozenset()
    heard: frozenset[InputKind] = frozenset()
    """The declarations that have been made in this match. Players who never make one to the referee may be
    saying it aloud, so no clause that needs it is enforced."""

    def counting_from(self, t: float) -> Ledger:
        return replace(self, since_t=t, moves=(), placed=frozenset())

    def turned_over(self, t: float, to: Team) -> Ledger:
        declaration = self.declaration if self.declaration and self.declaration.team is to else None
        ledger = replace(self.counting_from(t), declaration=declaration)
        return replace(ledger, onside_flicks=0, ticked=frozenset(), plays=0, tackles=0)

    def put_back(self, piece: Piece) -> Ledger:
        return replace(self, to_put_back={each: at for each, at in self.to_put_back.items() if each != piece})

    def expecting(self, places: Mapping[Piece, Point | None]) -> Ledger:
        """With these pieces to be put back. One that is knocked twice goes where it first stood."""
        return replace(self, to_put_back={**places, **self.to_put_back})
