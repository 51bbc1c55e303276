"""Prompts: what the players are to do next, in a few words, and where pieces should go for it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from referee.rules.calls import CallKind
from referee.rules.engine import periods, shared_judges
from referee.rules.engine.judging import Scene
from referee.rules.engine.phases import (
    CENTRE_SPOT,
    Carrying,
    Holding,
    Interval,
    Loose,
    OpenPlay,
    OutOfStep,
    Restart,
)
from referee.rules.engine.rulings import holds
from referee.rules.engine.state import State
from referee.rules.football import setting_up
from referee.rules.football.fouls import TOUCHES_RUNNING
from referee.rules.inputs import InputKind
from referee.rules.rugby.league import TACKLES
from referee.rules.rugby.passing import onside_spot
from referee.rules.wording import RESTART_NAMES, capitalised
from referee.table import BALL, Piece, Point, Team

_FLICKS = {1: "one positioning flick", 2: "two positioning flicks", 3: "three positioning flicks"}
_DECLARED = {
    InputKind.PASSING: "pass",
    InputKind.KICKING: "kick",
    InputKind.DROP_KICK: "posts on the goal line, then drop kick",
    InputKind.HANDING_OFF: "hand off",
    InputKind.ONSIDE: "flick a figure onside",
}


@dataclass(frozen=True, slots=True)
class Place:
    """A piece, and where it is to go."""

    piece: Piece
    at: Point


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the players are to do next."""

    words: str
    team: Team | None = None
    """The side to act."""
    places: tuple[Place, ...] = ()
    """Each piece that has still to be moved, and where to."""


def prompt(state: State, names: Mapping[Team, str]) -> Prompt:
    """What to do next, such as "Blue: two positioning flicks, then the free kick"."""
    phase = state.phase
    if state.paused:
        return Prompt("Paused")
    if isinstance(phase, Interval):
        return _between_periods(state, phase, names)
    if state.blind:
        return Prompt("The referee cannot see: carry on, and call it yourselves")
    scene = state.scene_at(0.0)
    places = tuple(_places(scene))
    if isinstance(phase, OutOfStep):
        return Prompt("Whoever has the ball: play on", None, places)
    team, to_do = (
        _at_restart(scene, names) if isinstance(phase, Restart) else (phase.team, _in_play(scene, places))
    )
    count = f" ({state.ledger.tackles} of {TACKLES} tackles gone)" if state.ledger.tackles else ""
    return Prompt(f"{capitalised(names[team])}: {to_do}{count}", team, places)


def _between_periods(state: State, interval: Interval, names: Mapping[Team, str]) -> Prompt:
    period, winner = periods.next_period(state), periods.winner(state)
    if period is None:
        if winner is None:
            return Prompt(f"Full time: a draw, {state.score.home}-{state.score.away}")
        on_shots = state.score.leader is None
        score = state.shoot_out_score if on_shots else state.score
        result = f"{score[winner]}-{score[winner.opponents]}{' on shots' * on_shots}"
        return Prompt(f"Full time: won by {names[winner]}, {result}", winner)
    rest = "" if period.break_s is None else f"rest for {period.break_s / 60:g} min, "
    ends = "change ends, " if period.changes_ends else ""
    first = f"{rest}{ends}then " if rest or ends else ""
    words = f"{capitalised(names[interval.team])}: {first}kick off the {period.name}"
    return Prompt(words, interval.team, (Place(BALL, CENTRE_SPOT),))


def _at_restart(scene: Scene[Any, Restart], names: Mapping[Team, str]) -> tuple[Team, str]:
    restart, set_up = scene.phase, scene.rules.set_ups.get(scene.phase.kind)
    name = scene.rules.terms.get(restart.kind, RESTART_NAMES[restart.kind])
    takers, opponents = restart.team, restart.team.opponents
    done = scene.ledger.moves or restart.told & {InputKind.READY, InputKind.TAKER}
    steps = [set_up.first] if set_up and set_up.first and not done else []
    left, side = shared_judges.to_position(scene)
    if side is takers:
        steps.append(_FLICKS[left])
    elif side is opponents:
        wall = restart.kind is CallKind.FREE_KICK and setting_up.allows_a_wall(scene)
        return opponents, f"{_FLICKS[left]}{' and a wall of four' * wall}, then the {name} to {names[takers]}"
    choice = ""
    if restart.instead:
        choice = ", or a retake" if isinstance(restart.instead, Restart) else ", or advantage"
    return takers, (f"{', '.join(steps)}, then the {name}" if steps else f"take the {name}") + choice


def _in_play(scene: Scene[Any, Any], places: tuple[Place, ...]) -> str:
    declaration = scene.ledger.declaration
    match phase := scene.phase:
        case _ if declaration and declaration.team is phase.team:
            to_do = _DECLARED[declaration.kind]
        case OpenPlay() if phase.taker and phase.taker.restart is not CallKind.FREE_KICK:
            to_do = "play, with another figure"
        case OpenPlay() if phase.dribble and phase.dribble.touches >= TOUCHES_RUNNING:
            to_do = "play, with another figure" if scene.rules.shows_touches else "play"
        case Holding() if phase.ball_lead_mm and not holds(phase.ball_lead_mm):
            to_do = "pass or kick"
        case Holding() | Carrying():
            to_do = "run, pass or kick"
        case Loose():
            to_do = "gather"
        case _:
            to_do = "play"
    if not places:
        return to_do
    piece = "ball" if places[0].piece == BALL else "figure"
    moved = "pieces in their places" if len(places) > 1 else f"{piece} in its place"
    return f"{moved}, then {to_do}"


def _places(scene: Scene[Any, Any]) -> Iterator[Place]:
    phase = scene.phase
    wanted = {piece: at for piece, at in scene.ledger.to_put_back.items() if at}
    if isinstance(phase, Restart):
        if phase.at:
            wanted[BALL] = _kicking_tee(scene, phase.at) if phase.kind is CallKind.CONVERSION else phase.at
        wanted |= {
            fault.piece: fault.goes_to for fault in reversed(shared_judges.misplaced(scene)) if fault.goes_to
        }
    elif isinstance(phase, Holding) and phase.offside and (spot := onside_spot(scene)):
        wanted[phase.offside] = spot
    for piece, at in wanted.items():
        if piece not in scene.layout or math.dist(scene.layout[piece].at, at) > shared_judges.BY_EYE_MM:
            yield Place(piece, at)


def _kicking_tee(scene: Scene[Any, Restart], touchdown: Point) -> Point:
    """R43: any distance back will do, so the 25 is suggested until the ball has been brought out."""
    end, ball = scene.end_attacked_by(scene.phase.team), scene.layout.get(BALL)
    brought_out = ball and holds(scene.pitch.goal_lines[end].cleared_by(ball, end.opposite))
    return Point(ball.at.x if ball and brought_out else scene.pitch.twenty_fives[end].middle_mm, touchdown.y)
