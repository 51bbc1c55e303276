"""Where a match stands between flicks. In every phase `team` is the side to play."""

from dataclasses import dataclass

from referee.rules.calls import CallKind
from referee.table.geometry import Point
from referee.table.pieces import Layout, Piece, Team

CENTRE_SPOT = Point(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Restart:
    """The ball is dead until a flick touches it."""

    team: Team
    kind: CallKind
    at: Point | None = None
    direct: bool | None = None


@dataclass(frozen=True, slots=True)
class OutOfStep:
    """Play went on unseen. Whoever next plays the ball has it; `team` is only a guess."""

    team: Team


@dataclass(frozen=True, slots=True)
class Dribble:
    """F15: one figure's touches running."""

    figure: Piece
    touches: int
    sure: bool


@dataclass(frozen=True, slots=True)
class Taker:
    """A figure that took a restart and may not yet play the ball again."""

    figure: Piece
    restart: CallKind


@dataclass(frozen=True, slots=True)
class OpenPlay:
    """Football."""

    team: Team
    dribble: Dribble | None = None
    taker: Taker | None = None


@dataclass(frozen=True, slots=True)
class Holding:
    """Rugby: the side has the ball. Until it has a runner, any figure may become one."""

    team: Team
    runner: Piece | None = None
    interferences: int = 0
    interference_sure: bool = True
    """R30: a penalty for the second is no surer than the first was."""


@dataclass(frozen=True, slots=True)
class Passing:
    """Rugby: a pass is on its way."""

    team: Team


@dataclass(frozen=True, slots=True)
class Kicking:
    """Rugby: a kick is on its way, for ground unless it takes a restart."""

    team: Team
    restart: Restart | None = None

    @property
    def kind(self) -> CallKind | None:
        return self.restart.kind if self.restart else None


@dataclass(frozen=True, slots=True)
class Release:
    """Rugby: the moment when a side passed or kicked, which settles who of them may gather."""

    t: float
    team: Team
    layout: Layout
    mark: Piece
    """What a gatherer must have been behind: the passer or the ball."""
    rule: str


@dataclass(frozen=True, slots=True)
class Loose:
    """Rugby: nobody holds the ball, and the side is to gather."""

    team: Team
    from_pass: bool = False
    release: Release | None = None
    sent_by: Team | None = None
    """The side that put the ball where it is, which matters in in-goal."""


Phase = Restart | OutOfStep | OpenPlay | Holding | Passing | Kicking | Loose


def kick_off(team: Team) -> Restart:
    return Restart(team, CallKind.KICK_OFF, CENTRE_SPOT)
