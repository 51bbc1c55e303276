"""Phases: where a match stands between flicks. In every phase `team` is the side to play."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.rules.calls import Call, CallKind
from referee.rules.engine.findings import Finding
from referee.table import Layout, Measured, Piece, Point, Side, Team

CENTRE_SPOT = Point(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Strays:
    """F8: the flicks at a dead ball that have not restarted play. A *run* of them ends if it is picked up."""

    since_t: float
    """When they began, after any lull."""
    run_t: float
    last_t: float
    plays: int = 0
    """In this run."""
    was_set_down: bool = False
    """This run began with the ball where a hand had put it."""
    is_contested: bool = False
    """Both sides have flicked in this run."""
    line_up: Side | None = None
    """The end that home attacks, if this run began with the sides lined up."""
    ball_at: Point | None = None
    was_asked: bool = False
    is_denied: bool = False
    """The players have said that it is not play."""


@dataclass(frozen=True, slots=True)
class Restart:
    """The ball is dead until a flick touches it."""

    team: Team
    kind: CallKind
    at: Point | None = None
    """Where it is taken. For a conversion, the touchdown that it is taken in line with."""
    direct: bool | None = None
    failures: int = 0
    """F50, R21, R61: the attempts at it that have not counted."""
    told: frozenset[str] = frozenset()
    """The inputs that have been given about it, such as "ready"."""
    instead: Phase | None = None
    """R6, R15, R46, R52: what the side may choose in its place."""
    strays: Strays | None = None
    is_assumed: bool = False
    """It is a kick-off that may have been taken while nothing watched, so whoever plays the ball has it."""

    def failed(self, attempts: int) -> Restart:
        """The same again, or the opponents' once the side has had all its attempts."""
        if self.failures + 1 < attempts:
            return replace(self, failures=self.failures + 1, instead=None)
        return Restart(self.team.opponents, self.kind, self.at)


@dataclass(frozen=True, slots=True)
class OutOfStep:
    """Play went on unseen, or by hand. Whoever next plays the ball has it; `team` is only a guess."""

    team: Team


@dataclass(frozen=True, slots=True)
class Interval:
    """A period has ended. If there is another, `team` kicks it off."""

    team: Team
    whistle_t: float
    interrupted: Phase
    strays: Strays | None = None
    agreed: bool = False
    """The players ended it themselves, so it is not brought back by their playing the ball."""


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
    """Football: the ball is live, and the side has it."""

    team: Team
    dribble: Dribble | None = None
    taker: Taker | None = None


@dataclass(frozen=True, slots=True)
class Holding:
    """Rugby: the side has the ball. Until it has a runner, any figure may become one."""

    team: Team
    runner: Piece | None = None
    interferences: int = 0
    ball_lead_mm: Finding | None = None
    """R27: how far ahead of the runner the ball stopped."""
    gap_mm: Measured | None = None
    """H6: how far from him."""
    offside: Piece | None = None
    """R16: the runner who passed, and is still to be set behind the receiver."""
    passer: Piece | None = None
    """R17: whoever passed, runner or not, until the receiver runs."""
    receiver: Piece | None = None
    kick: PossibleKick | None = None


@dataclass(frozen=True, slots=True)
class Carrying:
    """Rugby, H13: the ball is off the table, and a figure stands for it."""

    team: Team
    carrier: Piece | None
    """None if it is not known, and the side's next flick will show."""
    has_run: bool = True
    """H18: false from catching a pass until his first flick."""
    interferences: int = 0
    taken_from: Piece | None = None
    """The opponents' carrier who lost the ball, until the new one runs."""


@dataclass(frozen=True, slots=True)
class Passing:
    """Rugby: a pass is on its way."""

    team: Team


@dataclass(frozen=True, slots=True)
class Kicking:
    """Rugby: a kick is on its way, for ground unless it takes a restart or is a drop kick."""

    team: Team
    restart: Restart | None = None

    @property
    def kind(self) -> CallKind | None:
        return self.restart.kind if self.restart else None


@dataclass(frozen=True, slots=True)
class SetPiece:
    """The ball is on its way out of a scrum, into a line-out, or at goal in a shoot-out."""

    team: Team
    restart: Restart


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
    runner_passed: Piece | None = None
    or_run: Holding | None = None
    """R37: the run that this side is still on, if what was taken for a missed gather was only a block."""


@dataclass(frozen=True, slots=True)
class PossibleKick:
    """R37: the runner has sent the ball well clear. It was a kick if the opponents go for it."""

    call: Call
    loose: Loose


Phase = Restart | OutOfStep | Interval | OpenPlay | Holding | Carrying | Passing | Kicking | SetPiece | Loose


def kick_off(team: Team) -> Restart:
    return Restart(team, CallKind.KICK_OFF, CENTRE_SPOT)


def is_waiting(phase: Phase) -> bool:
    """Whether flicks that leave the ball alone go unjudged, as neither misses nor blocks."""
    return isinstance(phase, Restart | OutOfStep | Interval)


def awaits(phase: Phase, *kinds: CallKind) -> bool:
    return isinstance(phase, Restart) and phase.kind in kinds


def at_rest(phase: Phase) -> Phase:
    """What is left of a phase that lasts only while the ball travels, if nothing was ruled on it."""
    if isinstance(phase, SetPiece):
        return phase.restart
    return OutOfStep(phase.team) if isinstance(phase, Passing | Kicking) else phase


def nameless(phase: Phase) -> Phase:
    """The same phase, with nothing in it that depends on which figure was which."""
    match phase := at_rest(phase):
        case OpenPlay() | Holding():
            return type(phase)(phase.team)
        case Carrying():
            return Carrying(phase.team, None, phase.has_run)
        case Loose():
            return replace(phase, release=None, runner_passed=None)
        case Interval():
            return replace(phase, interrupted=nameless(phase.interrupted))
        case _:
            return phase
