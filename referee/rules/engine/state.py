"""The state of a match, which is everything that the rules remember, and how a match begins."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from referee.errors import InputError
from referee.rules.calls import Call, CallKind, Evidence, Reason, RulingId
from referee.rules.engine.clock import Clock, Period, TieBreak
from referee.rules.engine.flick import Flick, Ledger, Role
from referee.rules.engine.judging import RuleSet, Scene
from referee.rules.engine.phases import CENTRE_SPOT, Holding, Loose, OpenPlay, Phase, Restart, kick_off
from referee.rules.engine.rulings import Ruling, ask
from referee.rules.engine.shoot_out import Shot, goals
from referee.rules.engine.verdicts import Verdict
from referee.table import BALL, FootballPitch, Game, Layout, Piece, Pitch, Point, Side, Team

USUAL_START = "kick_off:home"
ANY_START = "any:home"
"""For a recording that shows no line-up, and of which nothing was said."""
NO_FLICK = -1
"""The number of a stand-in for a flick. Play counts real ones upwards."""


@dataclass(frozen=True, slots=True)
class Question:
    """A question that a doubt raises, about a ruling that is about to be made or one that was not.

    It is never stored, since judging the same doubts again gives it again.
    """

    t: float
    ruling_id: RulingId | None
    """None if the best explanation draws no call."""
    reason: Reason | None
    """What is asked. With none, it is whether the best guess is right."""
    otherwise: Ruling
    """What follows from the other explanation."""
    yes_is_otherwise: bool

    def playing_on(self, team: Team) -> Ruling:
        """The question as a ruling of its own, which scores nothing unless the answer is yes."""
        asked = ask(self.otherwise, team)
        return replace(asked, call=asked.call and replace(asked.call, points=None))

    def put(self, ruling: Ruling) -> Ruling:
        """The ruling as this question, if it is the one meant. Otherwise it is left as it is."""
        call = ruling.call
        if call is None or call.ruling_id != self.ruling_id:
            return ruling
        asked = replace(call, sure=False, reason=self.reason, margin_mm=None, gap_mm=None)
        yes, no = (self.otherwise, ruling) if self.yes_is_otherwise else (ruling, self.otherwise)
        return replace(ruling, call=asked, if_yes=yes, if_no=no)


@dataclass(frozen=True, slots=True)
class Score:
    """Each side's points. It can be indexed by `Team`."""

    home: int = 0
    away: int = 0

    __iter__ = None
    """Or Python would loop over a score for ever, by way of `__getitem__`."""

    def __getitem__(self, team: Team) -> int:
        return self.home if team is Team.HOME else self.away

    def plus(self, team: Team, points: int) -> Score:
        if team is Team.HOME:
            return Score(self.home + points, self.away)
        return Score(self.home, self.away + points)

    def __add__(self, other: Score) -> Score:
        return Score(self.home + other.home, self.away + other.away)

    def __sub__(self, other: Score) -> Score:
        return Score(self.home - other.home, self.away - other.away)

    @property
    def total(self) -> int:
        return self.home + self.away

    @property
    def home_lead(self) -> int:
        return self.home - self.away

    @property
    def leader(self) -> Team | None:
        return None if self.home == self.away else max(Team, key=self.__getitem__)


@dataclass(frozen=True, slots=True)
class Turnover:
    """The ball changing sides."""

    t: float
    rest_t: float
    """When the flick that lost it came to rest."""


@dataclass(frozen=True, slots=True)
class Swing:
    """What a correction made at `late_t` adds to home's lead. Until then the players did not know of it."""

    late_t: float
    points: int


@dataclass(frozen=True, slots=True)
class Sequel:
    """The match as it would be if a call, cancelled at `late_t`, had not stopped a flick."""

    state: State
    flick: int
    late_t: float


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """How a match stands. It never changes: `step` makes a new one."""

    rules: RuleSet
    pitch: Pitch
    phase: Phase
    score: Score = Score()
    clock: Clock = field(default_factory=Clock)
    home_attacks: Side = Side.PLUS
    tie_break: TieBreak = TieBreak.NONE
    shots: tuple[Shot, ...] = ()
    is_ended: bool = False
    """The match was stopped before its time, by the players or a red card, and nothing more is played."""
    forfeited: bool = False
    ledger: Ledger = field(default_factory=Ledger)
    layout: Layout = field(default_factory=dict)
    layout_t: float = 0.0
    ball_left_at: Point | None = CENTRE_SPOT
    """Where play last left the ball, before any hand fetched it. None if that was not seen."""
    ball_left_t: float = 0.0
    """A moment in that play, to which a score that went unseen is dated."""
    ball_placed_t: float = -math.inf
    """When a hand last set the ball down. News of that may come before news of a flick that it overlapped."""
    flicks: tuple[Flick, ...] = ()
    """Those under way, oldest first."""
    settled: tuple[Flick, ...] = ()
    """The last few that are over, oldest first. The players may yet appeal against them."""
    flicked_last: Team | None = None
    turnover: Turnover | None = None
    ruled_against: Team | None = None
    """The side that has just lost the ball or been called back, until its opponents next play."""
    is_guessing: bool = False
    """Something was hidden or unsure since the ball was last played, so the turn or a count may be wrong."""
    may_have_lapsed: bool = False
    """Nothing was, but the last play went where it could have touched a figure."""
    crossed_in: int = NO_FLICK
    """The last flick whose ball was seen to reach a boundary."""
    blind: bool = False
    paused: bool = False
    verdicts: Mapping[RulingId, tuple[Verdict, ...]] = field(default_factory=dict)
    """What the players have said of rulings. It is known beforehand when a match is judged again."""
    swings: tuple[Swing, ...] = ()
    sequel: Sequel | None = None
    question: Question | None = None
    """The latest that a doubt has raised about a ruling, which may be still to come."""

    @property
    def seems_level(self) -> bool:
        """Whether the players think the score level, which decides whether they play for a winner."""
        return self.score.home_lead == sum(swing.points for swing in self.swings)

    @property
    def period(self) -> Period:
        return self.rules.timing.periods[self.clock.period]

    @property
    def shoot_out_score(self) -> Score:
        return Score(*(goals(self.shots, team) for team in Team))

    def flick(self, number: int) -> Flick | None:
        return next((flick for flick in self.flicks if flick.number == number), None)

    def seeing(self, t: float, layout: Layout) -> State:
        return replace(self, layout=layout, layout_t=t)

    def with_flick(self, flick: Flick) -> State:
        flicks = tuple(flick if each.number == flick.number else each for each in self.flicks)
        return replace(self, flicks=flicks)

    def with_flicks_void(self) -> State:
        return replace(self, flicks=tuple(replace(flick, role=Role.VOID) for flick in self.flicks))

    def with_put_back(self, piece: Piece) -> State:
        """With a piece put back as asked, which shows that the players agree how the match stands."""
        return replace(
            self,
            ledger=self.ledger.put_back(piece),
            ruled_against=None,
            is_guessing=False,
            may_have_lapsed=False,
        )

    def stand_in(self, t: float, team: Team | None = None, piece: Piece = BALL) -> Flick:
        """What a judge is given in place of a flick, when a hand or an input is to be judged."""
        team = team or piece.team or self.phase.team
        return Flick(number=NO_FLICK, t=t, piece=piece, team=team, before=self.layout)

    def scene(self, flick: Flick) -> Scene[Pitch, Phase]:
        others = (*self.settled, *(each for each in self.flicks if each.number != flick.number))
        earlier = tuple(sorted(others, key=lambda each: -each.t))
        return Scene(
            self.rules,
            self.pitch,
            self.phase,
            flick,
            self.layout,
            self.layout_t,
            self.home_attacks,
            self.ledger,
            earlier,
            self.shots,
        )

    def scene_at(self, t: float) -> Scene[Any, Any]:
        """The scene between flicks, for asking the rules what is to happen next."""
        return self.scene(self.stand_in(t))

    def notice(
        self,
        t: float,
        kind: CallKind,
        team: Team | None = None,
        rule: str | None = None,
        reason: Reason | None = None,
    ) -> Call:
        """A call that is about no flick."""
        return Call(t=t, kind=kind, team=team, rule=rule, reason=reason, evidence=Evidence(t, self.layout))


Outcome = tuple[State, tuple[Call, ...]]


def begin(rules: RuleSet, pitch: Pitch, start: str = USUAL_START) -> State:
    """The state in which a recording opens. `start` is STATE:TEAM, such as `play:away`."""
    game = Game.FOOTBALL if isinstance(pitch, FootballPitch) else Game.RUGBY
    if game is not rules.game:
        raise InputError(f"The rules '{rules.name}' are for {rules.game}, but this is a {game} table.")
    starts = {f"{name}:{team}": phase for team in Team for name, phase in _starts(game, team).items()}
    if start not in starts:
        raise InputError(
            f"Cannot start {game} from '{start}'. Give STATE:TEAM, where STATE is one of "
            f"{', '.join(_starts(game, Team.HOME))}, and TEAM is home or away."
        )
    return State(rules=rules, pitch=pitch, phase=starts[start], tie_break=rules.timing.tie_break)


def _starts(game: Game, team: Team) -> dict[str, Phase]:
    in_play: dict[str, Phase] = {"play": OpenPlay(team)}
    if game is Game.RUGBY:
        in_play = {
            "play": Holding(team),
            "loose": Loose(team),
            "conversion": Restart(team, CallKind.CONVERSION),
        }
    return {"kick_off": kick_off(team), **in_play, "any": replace(kick_off(team), is_assumed=True)}
