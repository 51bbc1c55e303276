"""Everything that the rules remember."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.errors import InputError
from referee.rules.calls import Call, CallKind
from referee.rules.flick import Flick, Role
from referee.rules.judging import RuleSet, Scene
from referee.rules.phases import Holding, Loose, OpenPlay, Phase, Restart, kick_off
from referee.table.geometry import Point, Side
from referee.table.markings import FootballPitch, Game, Pitch
from referee.table.pieces import Layout, Piece, Team


@dataclass(frozen=True, slots=True)
class Score:
    home: int = 0
    away: int = 0

    def __getitem__(self, team: Team) -> int:
        return self.home if team is Team.HOME else self.away

    def plus(self, team: Team, points: int) -> Score:
        if team is Team.HOME:
            return Score(self.home + points, self.away)
        return Score(self.home, self.away + points)


@dataclass(frozen=True, slots=True)
class Turnover:
    """The ball changing sides."""

    t: float
    rest_t: float
    """When the flick that lost it came to rest."""


@dataclass(frozen=True, slots=True)
class Declaration:
    """R9: a pass has been declared, by word or by setting `passer` beside the ball."""

    team: Team
    passer: Piece | None = None
    ball_at: Point | None = None
    """At a scrum, where the ball lay. If it has moved since, it had not yet been put in."""


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    rules: RuleSet
    pitch: Pitch
    phase: Phase
    score: Score = Score()
    home_attacks: Side = Side.PLUS
    layout: Layout = field(default_factory=dict)
    flicks: tuple[Flick, ...] = ()
    """Those under way, oldest first."""
    flicked_last: Team | None = None
    turnover: Turnover | None = None
    ruled_against: Team | None = None
    """The side that has just lost the ball or been called back, until its opponents next play."""
    declaration: Declaration | None = None
    to_put_back: frozenset[Piece] = frozenset()
    blind: bool = False

    def flick(self, number: int) -> Flick | None:
        return next((flick for flick in self.flicks if flick.number == number), None)

    def with_flick(self, flick: Flick) -> State:
        flicks = tuple(flick if each.number == flick.number else each for each in self.flicks)
        return replace(self, flicks=flicks)

    def with_flicks_void(self) -> State:
        return replace(self, flicks=tuple(replace(flick, role=Role.VOID) for flick in self.flicks))

    def scene(self, flick: Flick) -> Scene[Pitch, Phase]:
        return Scene(self.rules, self.pitch, self.phase, flick, self.layout, self.home_attacks)


Outcome = tuple[State, tuple[Call, ...]]


def begin(rules: RuleSet, pitch: Pitch, start: str = "kick_off:home") -> State:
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
    return State(rules=rules, pitch=pitch, phase=starts[start])


def _starts(game: Game, team: Team) -> dict[str, Phase]:
    if game is Game.FOOTBALL:
        return {"kick_off": kick_off(team), "play": OpenPlay(team)}
    return {
        "kick_off": kick_off(team),
        "play": Holding(team),
        "loose": Loose(team),
        "conversion": Restart(team, CallKind.CONVERSION),
    }
