"""F8: strays, which are flicks at a ball that is not in play: warming up, or trying a chance again.

They score nothing and leave the clock alone. But the referee may have missed a kick-off, or stopped a game
that the players did not, so it follows a run of them that looks like a match.
"""

import math
from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason, Trait
from referee.rules.engine import kick_off, periods, unseen_scores
from referee.rules.engine.dispatch import hear
from referee.rules.engine.flick import Flick, Role
from referee.rules.engine.phases import CENTRE_SPOT, Interval, Kicking, OutOfStep, Restart, Strays
from referee.rules.engine.rulings import Ruling, ball_spot
from referee.rules.engine.shared_judges import CARRIED_MM, is_tried_again
from referee.rules.engine.state import Outcome, State
from referee.table import BALL, Side

LULL_S = 30.0
"""Players who are in a match play the ball again within this."""
CONTESTED_PLAYS, LONE_PLAYS = 2, 4
"""The run that looks like play: if both sides have flicked in it, and if one has. Trying a chance again
takes a touch or two and a shot, and nobody blocks it."""
PLAYS_IN_A_BREAK = 10
"""The contested run that is followed in a break if nobody answers. A knock-about ends in a shot sooner."""
TEED_UP_MM = 120.0
"""A rugby kick-off is first seen within this of the spot. A kick at the posts is from further on."""


def is_stray(state: State, flick: Flick) -> bool:
    """Whether the ball is dead, and this flick does not restart play."""
    restart = state.phase
    if not isinstance(restart, Restart):
        return isinstance(restart, Interval)
    is_set_down = BALL in state.ledger.placed
    if restart.kind is CallKind.KICK_OFF and not restart.is_assumed:
        # A short kick-off that is left where it stopped has been allowed to stand.
        return not kick_off.is_kick_off(state, flick) and (is_set_down or not restart.failures)
    if restart.kind.has(Trait.PUNISHMENT) or restart.kind is CallKind.SHOOT_OUT:
        return False
    scene = state.scene(flick)
    if not (restart.strays or (is_set_down and is_tried_again(scene))):
        return False
    opening = state.rules.opening(scene)
    return opening is not None and opening.takes is None


def count(state: State, flick: Flick) -> Outcome:
    """Count a stray. If the players are to be followed, the phase is then `OutOfStep`."""
    dead = state.phase
    assert isinstance(dead, Restart | Interval)
    if isinstance(dead, Interval) and dead.agreed:
        return state, ()
    strays = _with(dead.strays, state, flick)
    ledger = replace(state.ledger, placed=state.ledger.placed - {BALL})
    state = replace(state, phase=replace(dead, strays=strays), ledger=ledger)
    if flick.piece == BALL or strays.plays < (CONTESTED_PLAYS if strays.is_contested else LONE_PLAYS):
        return state, ()
    is_a_break = kick_off.is_a_break(state)
    may_be_warming_up = is_a_break and strays.was_set_down and strays.plays < PLAYS_IN_A_BREAK
    if (
        strays.line_up
        and _is_lined_up_to_start(state, strays.line_up)
        and not (may_be_warming_up or strays.is_denied)
    ):
        return kick_off.went_unseen(state, flick, strays.line_up, strays.run_t)
    if is_a_break:
        return _in_a_break(state, flick, strays)
    state, calls = unseen_scores.at_playing_on(state, flick, strays.was_set_down)
    return replace(state, phase=OutOfStep(flick.team)), calls


def with_flight(state: State, flick: Flick) -> State:
    """R5: a stray that flies from near the spot was the kick-off, though the ball was not seen on it."""
    restart, ball = state.phase, flick.ball
    if not (isinstance(restart, Restart) and restart.kind is CallKind.KICK_OFF and restart.strays and ball):
        return state
    if restart.strays.last_t != flick.t or math.dist(ball.at, CENTRE_SPOT) > TEED_UP_MM:
        return state
    if not kick_off.may_kick_off(state, flick):
        return state
    restart = replace(restart, strays=None)
    kick = replace(flick, role=Role.PLAY, flew=True, takes=restart, found=restart)
    ledger = replace(state.ledger.counting_from(flick.t), scored=None)
    return replace(state.with_flick(kick), phase=Kicking(flick.team, restart), ledger=ledger)


def with_ball_at_rest(state: State, flick: Flick, rest: Settled) -> State:
    """Note where a stray left the ball, since a run goes on only from there."""
    dead = state.phase
    if not (isinstance(dead, Restart | Interval) and dead.strays and flick.moved_ball):
        return state
    return replace(state, phase=replace(dead, strays=replace(dead.strays, ball_at=ball_spot(rest.after))))


def _with(strays: Strays | None, state: State, flick: Flick) -> Strays:
    ball_at = flick.ball.at if flick.ball else None
    if strays is None:
        strays = Strays(flick.t, flick.t, flick.t)
    elif flick.t - strays.last_t > LULL_S:
        strays = replace(strays, since_t=flick.t, plays=0)
    elif not _goes_on_from(strays, state, flick):
        strays = replace(strays, plays=0)
    if not strays.plays:
        # A kick-off that was hidden leaves the sides lined up, and the ball in the middle of the pitch.
        in_midfield = ball_at is not None and math.dist(ball_at, CENTRE_SPOT) < state.pitch.length_mm / 4
        line_up = kick_off.home_attacks_in_line_up(state, flick) if in_midfield else None
        strays = replace(
            strays,
            run_t=flick.t,
            is_contested=False,
            line_up=line_up,
            was_set_down=BALL in state.ledger.placed,
        )
    since = (each.piece for each in state.settled if each.t >= strays.run_t)
    answered = any(piece.team is flick.team.opponents and not piece.keeper for piece in since)
    is_contested = strays.is_contested or (answered and flick.piece != BALL)
    return replace(strays, last_t=flick.t, plays=strays.plays + 1, is_contested=is_contested, ball_at=ball_at)


def _is_lined_up_to_start(state: State, attacks: Side) -> bool:
    """Whether the sides stand as they would for the next kick-off, and not just as the last left them."""
    if not isinstance(state.phase, Interval):
        return True
    period = periods.next_period(state)
    return period is not None and period.changes_ends == (attacks is not state.home_attacks)


def _goes_on_from(strays: Strays, state: State, flick: Flick) -> bool:
    """Whether the ball is played from where it stopped, or is thrown in."""
    if flick.ball is None or strays.ball_at is None:
        return True
    if math.dist(flick.ball.at, strays.ball_at) <= CARRIED_MM or flick.shares_ball:
        return True
    return state.scene(flick).played_from_touchline(strays.ball_at)


def _in_a_break(state: State, flick: Flick, strays: Strays) -> Outcome:
    """Ask once. A result that has stood through a lull is changed only by the players' word."""
    dead, rule = state.phase, state.period.rule
    assert isinstance(dead, Restart | Interval)
    if strays.is_denied or strays.plays == CONTESTED_PLAYS:
        return state, ()
    if not strays.was_asked:
        asked = replace(strays, was_asked=True)
        call = state.scene(flick).call(CallKind.NO_PLAY, flick.team, rule, None)
        yes = Ruling(replace(call, kind=CallKind.POSSESSION, reason=Reason.OVERRULED), OutOfStep(flick.team))
        no = Ruling(call, replace(dead, strays=replace(asked, is_denied=True)))
        question = Ruling(replace(call, sure=False, reason=Reason.PLAYING), if_yes=yes, if_no=no)
        return hear(replace(state, phase=replace(dead, strays=asked)), flick, [lambda *_: question], flick)
    has_stood = isinstance(dead, Interval) and strays.since_t - dead.whistle_t > LULL_S
    if not strays.is_contested or strays.plays < PLAYS_IN_A_BREAK or (has_stood and periods.is_over(state)):
        return state, ()
    noted = state.notice(flick.t, CallKind.NOTED, flick.team, rule, Reason.PLAYED_ON)
    return replace(state, phase=OutOfStep(flick.team)), (noted,)
