"""What a judge is given, what it returns, and how judges make up a rule set."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from referee.play.events import AtPosts, Crossing, Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import BallAndLine, Contact, Evidence
from referee.rules.flick import Flick
from referee.rules.margins import any_of, holds
from referee.rules.phases import Phase, Restart
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.markings import Game, Line, Pitch
from referee.table.pieces import BALL, Layout, Team

PitchT_co = TypeVar("PitchT_co", bound=Pitch, covariant=True)
PhaseT_co = TypeVar("PhaseT_co", bound=Phase, covariant=True)
PitchT = TypeVar("PitchT", bound=Pitch)
PhaseT = TypeVar("PhaseT", bound=Phase)
EventT = TypeVar("EventT")


@dataclass(frozen=True, slots=True)
class Scene(Generic[PitchT_co, PhaseT_co]):
    """One flick, and as much of the match as a judge may know."""

    rules: RuleSet
    pitch: PitchT_co
    phase: PhaseT_co
    flick: Flick
    layout: Layout
    """The latest known."""
    home_attacks: Side

    def end_attacked_by(self, team: Team) -> Side:
        return self.home_attacks if team is Team.HOME else self.home_attacks.opposite

    def attackers_of(self, end: Side) -> Team:
        return Team.HOME if end is self.home_attacks else Team.AWAY

    @property
    def forward(self) -> Side:
        """The way that the flicking side plays."""
        return self.end_attacked_by(self.flick.team)

    @property
    def played_from_off_pitch(self) -> bool:
        """Whether the ball lay wholly, and plainly, beyond a boundary."""
        ball = self.flick.ball
        if ball is None:
            return False
        boundaries = (self.pitch.touchlines, self.pitch.end_lines)
        over = any_of(*(lines[side].cleared_by(ball, side) for lines in boundaries for side in Side))
        return holds(over) and over.sure

    def played_from_touchline(self, spot: Point | None) -> bool:
        """Whether the ball lay anywhere along the touchline that `spot` is on."""
        ball = self.flick.ball
        if ball is None or spot is None:
            return False
        line_mm = self.pitch.touchlines[Side.of(spot.y)].middle_at(ball.at)
        return self.flick.played_from(Point(ball.at.x, line_mm))

    def line_crossed(self, crossing: Crossing) -> Line:
        return (self.pitch.end_lines if crossing.axis is Axis.X else self.pitch.touchlines)[crossing.side]

    def show_crossing(self, crossing: Crossing) -> Evidence:
        layout = {**self.layout, BALL: crossing.ball}
        return Evidence(crossing.t, layout, BallAndLine(self.line_crossed(crossing)))


def show_touch(touch: Touch) -> Evidence:
    return Evidence(touch.t, touch.layout, Contact(touch.at, (touch.mover, touch.other)))


def ball_spot(layout: Layout) -> Point | None:
    return layout[BALL].at if BALL in layout else None


@dataclass(frozen=True, slots=True)
class Ruling:
    call: Call | None = None
    phase: Phase | None = None
    """What follows. A ruling without a phase is only a question, and later judges are still heard."""


def award(call: Call) -> Ruling:
    """Stop play for the restart that the call names."""
    assert call.team is not None
    return Ruling(call, Restart(call.team, call.kind, call.at, call.direct))


def ask(call: Call, playing: Team, doubt: Reason | None = None) -> Ruling:
    """Play on, but tell the players that `call` was too close to rule out."""
    reason = doubt or call.reason
    return Ruling(replace(call, kind=CallKind.PLAY_ON, team=playing, sure=False, reason=reason, direct=None))


def if_over(crossing: Crossing, ruling: Ruling, playing: Team) -> Ruling | None:
    """The ruling on a ball over a line, if all of it more likely went over than not."""
    if crossing.margin_mm.value > 0 or ruling.call is None:
        return ruling
    if crossing.margin_mm.sure:
        return None
    scores = ruling.call.kind is CallKind.GOAL
    call = replace(ruling.call, margin_mm=size_mm(crossing.margin_mm), at=crossing.ball.at)
    return ask(call, playing, Reason.IN_THE_NET if scores else Reason.BALL_OUT)


def size_mm(margin: Measured | None) -> float | None:
    return None if margin is None else abs(margin.value)


Judge = Callable[[Scene[PitchT, PhaseT], EventT], Ruling | None]


@dataclass(frozen=True, kw_only=True)
class Judges(Generic[PitchT, PhaseT]):
    """One phase's judges. They are heard in order, until one says what follows."""

    touch: tuple[Judge[PitchT, PhaseT, Touch], ...] = ()
    crossing: tuple[Judge[PitchT, PhaseT, Crossing], ...] = ()
    posts: tuple[Judge[PitchT, PhaseT, AtPosts], ...] = ()
    rest: tuple[Judge[PitchT, PhaseT, Settled], ...] = ()
    block_touch: tuple[Judge[PitchT, PhaseT, Touch], ...] = ()
    block_rest: tuple[Judge[PitchT, PhaseT, Settled], ...] = ()


@dataclass(frozen=True, slots=True)
class Opening:
    """The phase in which a flick is judged, and the restart that it takes, if it does."""

    phase: Phase
    takes: Restart | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleSet:
    name: str
    game: Game
    possession_rule: str
    """The clause to cite when the players, rather than the referee, settle who has the ball."""
    opening: Callable[[Scene[Any, Phase]], Opening | None]
    """Says what kind of play a flick at the ball is, or None if it is no play at all."""
    judges: Mapping[type[Phase], Judges[Any, Any]]
    points: Mapping[CallKind, int]
    scorers_kick_off: bool = False


def called_back(attackers: Team, touch: Touch, rule: str) -> Call:
    """The call for a block that hit what it may not, which both games make alike."""
    return Call(
        t=touch.t,
        kind=CallKind.BACK,
        team=attackers,
        sure=touch.sure,
        rule=rule,
        reason=Reason.INTERFERENCE,
        at=touch.at,
        evidence=show_touch(touch),
    )
