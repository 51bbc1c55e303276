"""The state machine: one event or input in, the next state and any calls out."""

from dataclasses import replace
from typing import assert_never

from referee.play.events import (
    AtPosts,
    Crossing,
    Event,
    Placed,
    Settled,
    Struck,
    Tick,
    Touch,
    ViewBack,
    ViewLost,
)
from referee.rules import turns
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import Evidence
from referee.rules.flick import Flick, Role, involves
from referee.rules.hearing import hear, judges
from referee.rules.inputs import Input
from referee.rules.judging import ball_spot
from referee.rules.phases import OutOfStep, Restart
from referee.rules.rugby.declaring import declared_by_placing, declared_by_word, is_pass
from referee.rules.rugby.kick_off import sided_by_direction
from referee.rules.state import Outcome, State
from referee.table.pieces import BALL

MAX_FLICKS_UNDER_WAY = 8
"""Two players cannot keep this many moving, so any older flick's `Settled` was lost."""


def step(state: State, happening: Event | Input) -> Outcome:
    if isinstance(happening, Input):
        return declared_by_word(state, happening.team), ()
    if isinstance(happening, ViewLost):
        return _view_lost(state, happening)
    if isinstance(happening, ViewBack):
        return _view_back(state, happening)
    if state.blind and isinstance(happening, Settled):
        # It is not judged, but if it were kept, later flicks would seem to share the ball with it.
        return _without_flick(state, happening.flick), ()
    if state.blind or isinstance(happening, Tick):
        return state, ()
    return _follow(state, happening)


def _follow(state: State, event: Struck | Touch | Crossing | AtPosts | Settled | Placed) -> Outcome:
    match event:
        case Struck():
            return _struck(replace(state, layout=event.before), event)
        case Touch():
            state = sided_by_direction(state, event.at if involves(event, BALL) else ball_spot(event.layout))
            state, calls = turns.touched(replace(state, layout=event.layout), event)
            return _share_ball(state, event.flick) if involves(event, BALL) else state, calls
        case Crossing():
            return _crossed(sided_by_direction(state, event.ball.at), event)
        case AtPosts():
            return _reached_posts(state, event)
        case Settled():
            state = sided_by_direction(state, ball_spot(event.after))
            return _settled(replace(state, layout=event.after), event)
        case Placed():
            return _placed(replace(state, layout=event.after), event), ()
        case _:
            assert_never(event)


def _struck(state: State, struck: Struck) -> Outcome:
    piece, declaration = struck.piece, state.declaration
    team = piece.team or state.phase.team
    shot = next((flick for flick in state.flicks if flick.role is Role.PLAY), None)
    if shot and (piece == BALL or (piece.keeper and team is not shot.team)):
        # A save is a deflection of the shot (F20), and a ball that seems to set off again never stopped.
        state = state.with_flick(replace(shot, role=Role.OVERTAKEN))
        return replace(state, flicks=(*state.flicks, replace(shot, number=struck.flick))), ()
    declared = declaration if declaration and declaration.team is team else None
    flick = Flick(
        number=struck.flick,
        t=struck.t,
        piece=piece,
        team=team,
        before=struck.before,
        in_turn=team is not state.flicked_last,
        shares_ball=any(each.moved_ball for each in state.flicks),
        passing=declared is not None and is_pass(declared, struck),
    )
    state = replace(
        state,
        flicks=(*state.flicks, flick)[-MAX_FLICKS_UNDER_WAY:],
        flicked_last=None if piece.keeper else piece.team,
        declaration=None if declared else declaration,
    )
    return turns.ball_sent(state, flick) if piece == BALL else (state, ())


def _share_ball(state: State, moved_by: int | None) -> State:
    flicks = (
        flick if flick.number == moved_by or flick.strike else replace(flick, shares_ball=True)
        for flick in state.flicks
    )
    return replace(state, flicks=tuple(flicks))


def _crossed(state: State, crossing: Crossing) -> Outcome:
    # A live ball that goes out is out, even if nobody saw what sent it.
    unseen = Flick(number=crossing.flick, t=crossing.t, piece=BALL, team=state.phase.team, before={})
    flick = state.flick(crossing.flick) or unseen
    if flick.role in (Role.VOID, Role.CALLED_BACK):
        return state, ()
    return hear(state, flick, judges(state).crossing, crossing)


def _reached_posts(state: State, at_posts: AtPosts) -> Outcome:
    flick = state.flick(at_posts.flick)
    if flick is None or flick.role is not Role.PLAY or flick.at_posts:
        return state, ()
    if at_posts.end is not state.scene(flick).forward:
        return state, ()
    flick = replace(flick, at_posts=at_posts)
    return hear(state.with_flick(flick), flick, judges(state).posts, at_posts)


def _settled(state: State, rest: Settled) -> Outcome:
    flick = state.flick(rest.flick)
    if flick is None:
        return state, ()
    state, calls = turns.settled(state, flick, rest)
    return _without_flick(state, rest.flick), calls


def _without_flick(state: State, number: int) -> State:
    return replace(state, flicks=tuple(each for each in state.flicks if each.number != number))


def _placed(state: State, placed: Placed) -> State:
    if placed.piece == BALL:
        state = _share_ball(state, None)
    if placed.piece in state.to_put_back:
        return replace(state, to_put_back=state.to_put_back - {placed.piece})
    return declared_by_placing(state, placed)


def _view_lost(state: State, lost: ViewLost) -> Outcome:
    if state.blind:
        return state, ()
    if any(turns.awaits_verdict(state, flick) for flick in state.flicks):
        state = replace(state, phase=OutOfStep(state.phase.team))
    call = Call(
        t=lost.t, kind=CallKind.CANNOT_SEE, reason=Reason(lost.cause), evidence=Evidence(lost.t, state.layout)
    )
    return replace(state.with_flicks_void(), blind=True, flicked_last=None), (call,)


def _view_back(state: State, back: ViewBack) -> Outcome:
    calls = (Call(t=back.t, kind=CallKind.CAN_SEE, evidence=Evidence(back.t, back.layout)),) * state.blind
    # A dead ball is expected to move: it is carried to its spot.
    if back.ball_moved and not isinstance(state.phase, Restart):
        state = replace(state.with_flicks_void(), phase=OutOfStep(state.phase.team), declaration=None)
    return replace(state, blind=False, layout=back.layout), calls
