"""What a judge is given, how judges make up a rule set, and making one rule set from another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Generic, TypeVar

from referee.events import AtPosts, Crossing, Placed, Settled, Touch
from referee.rules.calls import Call, CallKind, Evidence, Reason
from referee.rules.engine.clock import Timing
from referee.rules.engine.findings import Finding, Ruler
from referee.rules.engine.flick import Declaration, Flick, Ledger
from referee.rules.engine.phases import CENTRE_SPOT, Phase, Restart
from referee.rules.engine.rulings import Ruling, any_of, ball_spot, decided_by, holds, surely_holds
from referee.rules.engine.shoot_out import Shot
from referee.rules.inputs import Input, InputKind
from referee.table import Axis, Game, Layout, Line, Measured, Piece, Pitch, Point, Position, Side, Team

PitchT_co = TypeVar("PitchT_co", bound=Pitch, covariant=True)
PhaseT_co = TypeVar("PhaseT_co", bound=Phase, covariant=True)
PitchT = TypeVar("PitchT", bound=Pitch)
PhaseT = TypeVar("PhaseT", bound=Phase)
EventT = TypeVar("EventT")

WAVER_MM = 30.0
"""No boundary, however badly chalked, strays this far inside the measured size of the pitch."""

AnyJudge = Callable[..., Ruling | None]


class Level(StrEnum):
    """How much the referee calls."""

    FRIENDLY = "friendly"
    """Scores, balls out, possession and plain fouls."""
    STANDARD = "standard"
    """Also the finer offences in play, such as offside."""
    STRICT = "strict"
    """Also how restarts are set up, and pieces moved by hand."""


@dataclass(frozen=True, slots=True)
class Choices:
    """What the players chose to play: a rule set's name, and its options, level and settings."""

    rules: str = ""
    options: tuple[str, ...] = ()
    level: Level = Level.STANDARD
    settings: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Scene(Generic[PitchT_co, PhaseT_co]):
    """What a judge is given: one flick, and as much of the match as a judge may know."""

    rules: RuleSet
    pitch: PitchT_co
    phase: PhaseT_co
    flick: Flick
    """For a piece placed by hand or a player's input, a stand-in that says who, when and from where."""
    layout: Layout
    """The latest known."""
    layout_t: float
    home_attacks: Side
    ledger: Ledger
    earlier: tuple[Flick, ...]
    """The last few other flicks, latest first, whether they have settled or not."""
    shots: tuple[Shot, ...]

    def end_attacked_by(self, team: Team) -> Side:
        return self.home_attacks if team is Team.HOME else self.home_attacks.opposite

    def attackers_of(self, end: Side) -> Team:
        return Team.HOME if end is self.home_attacks else Team.AWAY

    @property
    def forward(self) -> Side:
        """The way that the flicking side plays."""
        return self.end_attacked_by(self.flick.team)

    @property
    def ball_at(self) -> Point:
        """Where the ball lies, for a restart that must be somewhere even if it has not been seen."""
        return ball_spot(self.layout) or CENTRE_SPOT

    @property
    def last_play(self) -> Flick | None:
        """The latest other flick that was judged as a play at the ball."""
        return next((flick for flick in self.earlier if flick.found is not None), None)

    @property
    def busy(self) -> bool:
        """Whether another flick is still to be judged."""
        return any(flick.under_way for flick in self.earlier)

    def last_flick_by(self, team: Team) -> Flick | None:
        return next((flick for flick in self.earlier if flick.piece.team is team), None)

    def figures(self, team: Team) -> dict[Piece, Position]:
        """The side's outfield figures on the pitch."""
        return {
            piece: at
            for piece, at in self.layout.items()
            if piece.team is team and not piece.keeper and is_on_pitch(self.pitch, at)
        }

    @property
    def played_from_off_pitch(self) -> bool:
        """Whether the ball lay wholly, and plainly, beyond a boundary."""
        ball = self.flick.ball
        return ball is not None and surely_holds(off_pitch(self.pitch, ball))

    def played_from_touchline(self, spot: Point | None) -> bool:
        """Whether the ball lay anywhere along the touchline that `spot` is on."""
        ball = self.flick.ball
        if ball is None or spot is None:
            return False
        return self.flick.played_from(on_touchline(self.pitch, Point(ball.at.x, spot.y)))

    def line_crossed(self, crossing: Crossing) -> Line:
        return (self.pitch.end_lines if crossing.axis is Axis.X else self.pitch.touchlines)[crossing.side]

    def ruler(self, t: float, layout: Layout) -> Ruler:
        return Ruler(self.pitch, t, layout)

    def at_crossing(self, crossing: Crossing) -> Ruler:
        return self.ruler(crossing.t, self.layout).with_ball(crossing.ball)

    def crossed(self, crossing: Crossing) -> Finding:
        """How far the ball went over the line."""
        return self.at_crossing(crossing).crossed(self.line_crossed(crossing), crossing)

    def call(
        self,
        kind: CallKind,
        team: Team,
        rule: str | None,
        reason: Reason | None,
        at: Point | None = None,
        shown: Finding | Evidence | None = None,
    ) -> Call:
        """A call on this flick. If a finding decided it, it is as sure as that, and shows it."""
        call = Call(
            t=self.flick.t,
            kind=kind,
            team=team,
            rule=rule,
            reason=reason,
            at=at,
            evidence=shown if isinstance(shown, Evidence) else Evidence(self.layout_t, self.layout),
        )
        return decided_by(replace(call, sure=shown.sure), shown) if isinstance(shown, Finding) else call

    def declare(self, said: Input) -> Ledger:
        return replace(self.ledger, declaration=Declaration(said.t, said.kind, self.flick.team))

    def advise(self, rule: str | None, reason: Reason, at: Point | None = None) -> Ruling:
        return Ruling(self.call(CallKind.ADVICE, self.flick.team, rule, reason, at))


def is_on_pitch(pitch: Pitch, piece: Position) -> bool:
    """Whether any of a piece is on the pitch. Most are far inside, and measuring four lines is costly."""
    return pitch.beyond_mm(piece.at) < -WAVER_MM or not holds(off_pitch(pitch, piece))


def off_pitch(pitch: Pitch, piece: Position) -> Measured:
    """How far the whole of a piece is beyond a boundary."""
    boundaries = (pitch.touchlines, pitch.end_lines)
    return any_of(*(lines[side].cleared_by(piece, side) for lines in boundaries for side in Side))


def on_touchline(pitch: Pitch, near: Point) -> Point:
    along = Point(min(max(near.x, -pitch.length_mm / 2), pitch.length_mm / 2), near.y)
    return Point(along.x, pitch.touchlines[Side.of(near.y)].middle_at(along))


Judge = Callable[[Scene[PitchT, PhaseT], EventT], Ruling | None]
Listener = Callable[[Scene[Any, Phase], Input], Ruling | None]
"""A judge of one kind of input, in any phase. None means that it does not apply just now."""


@dataclass(frozen=True, kw_only=True)
class Judges(Generic[PitchT, PhaseT]):
    """One phase's judges: a bench for each sort of event, asked in order until one says what follows."""

    touch: tuple[Judge[PitchT, PhaseT, Touch], ...] = ()
    crossing: tuple[Judge[PitchT, PhaseT, Crossing], ...] = ()
    posts: tuple[Judge[PitchT, PhaseT, AtPosts], ...] = ()
    rest: tuple[Judge[PitchT, PhaseT, Settled], ...] = ()
    block_touch: tuple[Judge[PitchT, PhaseT, Touch], ...] = ()
    block_rest: tuple[Judge[PitchT, PhaseT, Settled], ...] = ()
    """At a restart, these judge the positioning flicks."""
    placed: tuple[Judge[PitchT, PhaseT, Placed], ...] = ()
    taken: tuple[Judge[PitchT, PhaseT, Flick], ...] = ()
    """A restart, as it is taken."""


@dataclass(frozen=True, slots=True)
class Opening:
    """The phase in which a flick is judged, and the restart that it takes, if it does."""

    phase: Phase
    takes: Restart | None = None


@dataclass(frozen=True, slots=True)
class Misplaced:
    """A piece that is not where a restart needs it."""

    rule: str
    reason: Reason
    piece: Piece
    goes_to: Point | None = None
    limit: Point | None = None
    """The nearest place at which it would be allowed, if a length decides that."""


@dataclass(frozen=True, slots=True)
class SetUp:
    """What comes before one kind of restart."""

    rule: str
    flicks: int | None = None
    """Positioning flicks for each side, takers first. None if they are not counted."""
    checks: tuple[Callable[[Scene[Any, Restart]], Iterable[Misplaced]], ...] = ()
    first: str = ""
    """What the players do first, in the words of the prompt."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleSet:
    """A game's rules as data: its timing, its points, and the judges of each phase."""

    name: str
    about: str
    game: Game
    figures: int
    """A side's outfield figures."""
    timing: Timing
    points: Mapping[CallKind, int]
    possession_rule: str
    """The clause to cite when the players, rather than the referee, settle who has the ball."""
    opening: Callable[[Scene[Any, Phase]], Opening | None]
    """Says what kind of play a flick at the ball is, or None if it is no play at all."""
    judges: Mapping[type[Phase], Judges[Any, Any]]
    set_ups: Mapping[CallKind, SetUp]
    follows: Callable[[Scene[Any, Phase], CallKind, Team, Point], Phase | None]
    """The phase after a call that the players make, or None if these rules have no such call."""
    told: Mapping[InputKind, Listener]
    appeals: Mapping[str, Listener]
    """By clause. Each gives what follows if the appeal is upheld. The first is the default."""
    restated: tuple[Callable[[Scene[Any, Phase], Ruling], Ruling], ...] = ()
    """These have the last word on every ruling, whoever made it."""
    unexpected: tuple[Judge[Any, Phase, Flick], ...] = ()
    """These judge a flick at the ball before it is taken up, and ask if it shows that the score is wrong."""
    late_block_s: float = 1.0
    """F17: how long after the ball changes sides a flick can still be the block."""
    scorers_kick_off: bool = False
    offside_limits: Callable[[Scene[Any, Phase], Point], Iterable[Measured]] = lambda scene, near: ()
    """The lines that a figure near a point must be past to stand offside, besides the ball's."""
    shows_touches: bool = True
    """Whether the players are shown how many touches a figure has used. S24 forbids that."""
    citations: Mapping[str, str] = field(default_factory=dict)
    """Its own clause for each one that the engine or a borrowed judge cites."""
    terms: Mapping[CallKind, str] = field(default_factory=dict)
    """Its own names for restarts."""
    choices: Choices = field(default_factory=Choices)
    """What it was made from."""

    def cite(self, rule: str) -> str:
        """That clause, by this rule set's own number for it."""
        return self.citations.get(rule, rule)


Change = Callable[[RuleSet], RuleSet]


def swapping(swaps: Mapping[AnyJudge, tuple[AnyJudge, ...]]) -> Change:
    """A change that replaces each judge, wherever it sits, by those named for it: none, one or several."""

    def swapped(judges: Judges[Any, Any]) -> Judges[Any, Any]:
        benches = {bench.name: getattr(judges, bench.name) for bench in fields(judges)}
        return Judges(
            **{
                name: tuple(new for old in bench for new in swaps.get(old, (old,)))
                for name, bench in benches.items()
            }
        )

    return lambda rules: replace(rules, judges={phase: swapped(each) for phase, each in rules.judges.items()})


def adding(judge: AnyJudge, before: AnyJudge) -> Change:
    """A change that seats a judge just before another."""
    return swapping({before: (judge, before)})


def seating_first(bench: str, judge: AnyJudge, *phases: type[Phase]) -> Change:
    """A change that seats a judge first on one bench of each of these phases."""

    def change(rules: RuleSet) -> RuleSet:
        seated = {
            phase: replace(judges, **{bench: (judge, *getattr(judges, bench))}) if phase in phases else judges
            for phase, judges in rules.judges.items()
        }
        return replace(rules, judges=seated)

    return change
