"""The little of a match that lights can show."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from referee.rules import Call, CallKind, State, periods, set_ups
from referee.rules.judging import Scene
from referee.rules.phases import Interval, Loose, OpenPlay, OutOfStep, Restart
from referee.table.pieces import Team


class Mode(Enum):
    NO_MATCH = auto()
    HAS_BALL = auto()
    LOOSE = auto()
    """The side is to gather; with no side, whoever plays the ball has it."""
    RESTART = auto()
    INTERVAL = auto()
    OVER = auto()
    PAUSED = auto()
    CANNOT_SEE = auto()
    # These last only a moment.
    SCORE = auto()
    WHISTLE = auto()


LIVE = frozenset({Mode.HAS_BALL, Mode.LOOSE})
MOMENT_S = {Mode.SCORE: 3.0, Mode.WHISTLE: 1.0}
"""Long enough to look up at, and over before the ball has been fetched."""

_WHISTLED = frozenset(
    {
        CallKind.THROW_IN,
        CallKind.CORNER,
        CallKind.GOAL_KICK,
        CallKind.LINE_OUT,
        CallKind.DROP_OUT,
        CallKind.MARK,
        CallKind.FREE_KICK,
        CallKind.PENALTY,
        CallKind.SCRUM,
        CallKind.BACK,
        CallKind.HALF_TIME,
        CallKind.FULL_TIME,
    }
)


@dataclass(frozen=True, slots=True)
class Situation:
    mode: Mode
    team: Team | None = None
    """The side to play, the scorers or the winners."""
    count: int = 0
    """Touches or tackles used; at a restart, positioning flicks left."""
    counted: Team | None = None
    """Whose positioning flicks they are."""
    question: bool = False


def situation(state: State | None, question: bool) -> Situation:
    if state is None:
        return Situation(Mode.NO_MATCH)
    if periods.is_over(state):
        return Situation(Mode.OVER, periods.winner(state), question=question)
    if state.paused:
        return Situation(Mode.PAUSED, question=question)
    if state.blind:
        return Situation(Mode.CANNOT_SEE)
    return replace(_in_play(state), question=question)


def _in_play(state: State) -> Situation:
    phase, tackles = state.phase, state.ledger.tackles
    # Play that has been called back is stopped until the pieces are in their places, or it goes on anyway.
    called_back = any(state.ledger.to_put_back.values())
    mode = Mode.RESTART if called_back else Mode.LOOSE if isinstance(phase, Loose) else Mode.HAS_BALL
    match phase:
        case Interval():
            return Situation(Mode.INTERVAL)
        case OutOfStep():
            return Situation(Mode.LOOSE)
        case Restart() if phase.kind is CallKind.PLAY_THE_BALL:
            return Situation(Mode.RESTART, phase.team, tackles)
        case Restart():
            return Situation(Mode.RESTART, phase.team, *_positioning(state))
        case OpenPlay():
            return Situation(mode, phase.team, phase.dribble.touches if phase.dribble else 0)
        case _:
            return Situation(mode, phase.team, tackles)


def moment(call: Call) -> Situation | None:
    """A question is not celebrated or whistled: its own light says that it is waiting."""
    if not call.sure:
        return None
    if call.team and (call.points or call.kind is CallKind.SHOOT_OUT_GOAL):
        return Situation(Mode.SCORE, call.team)
    return Situation(Mode.WHISTLE) if call.kind in _WHISTLED else None


def _positioning(state: State) -> tuple[int, Team | None]:
    """The takers have their flicks first, as in the prompt."""
    scene: Scene[Any, Any] = state.scene(state.stand_in(0.0))
    for team in (state.phase.team, state.phase.team.opponents):
        if (left := set_ups.flicks_left(scene, team) or 0) > 0:
            return left, team
    return 0, None
