"""Telling whether an overrule came too late: whether the players had gone on by the referee's call."""

from collections.abc import Sequence

from referee.rules.calls import Call, CallKind, Trait
from referee.rules.engine.doubt import SCORE_IN_DOUBT
from referee.rules.engine.flick import Flick, Role
from referee.rules.engine.machine import Matter, step
from referee.rules.engine.periods import won_by_golden_goal
from referee.rules.engine.phases import OutOfStep, Restart
from referee.rules.engine.state import State
from referee.table import BALL


def is_too_late(as_called: State, corrected: State, call_t: float, since: Sequence[Matter]) -> bool:
    """Whether play has gone on in a way that the correction does not explain better than the call did.

    Both states are from just before the call. Players who had no referee at the table may well have gone by
    the right call, and converted a try that it refused.
    """
    followed = _play_follows(as_called, call_t, since)
    return followed is not None and (followed or not _play_follows(corrected, call_t, since))


def _play_follows(state: State, call_t: float, since: Sequence[Matter]) -> bool | None:
    """Whether the ball is next played as the call asks. None if it has not been played since."""
    in_step = True
    for happening in since:
        state, calls = step(state, happening)
        if isinstance(state.phase, OutOfStep) or any(call.reason in SCORE_IN_DOUBT for call in calls):
            in_step = False
        if any(_ends_period(state, call) for call in calls):
            return in_step
        for flick in (*state.settled, *state.flicks):
            if flick.t > call_t and _plays_the_ball(flick):
                return in_step and _is_as_asked(flick)
    return None


def _ends_period(state: State, call: Call) -> bool:
    """Whether it ends a period for good. A golden goal's whistle (F4) falls with the goal."""
    is_whistle = call.kind.has(Trait.ENDS_PERIOD) or call.kind is CallKind.SHOOT_OUT
    return is_whistle and not won_by_golden_goal(state)


def _plays_the_ball(flick: Flick) -> bool:
    """Whether it shows who has the ball. Fetching the ball does not, nor does one clumsy block."""
    taken_up = flick.found is not None and flick.moved_ball
    return flick.role is not Role.CALLED_BACK and (taken_up or flick.strike is not None)


def _is_as_asked(play: Flick) -> bool:
    if play.found is None or play.found.team is not play.team:
        return False
    return play.takes is not None if isinstance(play.found, Restart) else play.piece != BALL
