"""The state machine: one event or input in, the next state and any calls out."""

import math
from dataclasses import replace
from typing import assert_never

from referee.events import (
    AtPosts,
    Crossing,
    Doubt,
    Placed,
    Play,
    Settled,
    Struck,
    Tick,
    Touch,
    ViewBack,
    ViewLost,
)
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine import hindsight, lapses, strays, turns, unseen_scores
from referee.rules.engine.dispatch import hear, judges
from referee.rules.engine.flick import Declaration, Flick, Role, involves
from referee.rules.engine.handover import Handover, hand_over
from referee.rules.engine.kick_off import after_unseen_play, kick_off_went
from referee.rules.engine.periods import keep_time
from referee.rules.engine.phases import Carrying, Holding, Kicking, OutOfStep, at_rest, is_waiting, nameless
from referee.rules.engine.player_inputs import apply_input
from referee.rules.engine.rulings import ball_spot, surely_holds
from referee.rules.engine.shared_judges import was_flicked
from referee.rules.engine.shoot_out import is_shoot_out
from referee.rules.engine.state import NO_FLICK, Outcome, Question, State
from referee.rules.inputs import Ended, Happening, Input, Reopened
from referee.table import BALL

MAX_FLICKS_UNDER_WAY = 8
"""Two players cannot keep this many moving, so any older flick's `Settled` was lost."""
FLICKS_REMEMBERED = 4
"""An appeal comes at once, but a block and a positioning flick may be over before it is heard."""
UNMOVED_MM = 10.0
"""Setting a figure down may rock the ball this far. Putting it into a scrum moves it further."""

Matter = Happening | Question | Handover
"""Whatever is put before the rules: an event or input, or what has been inferred from it."""
_News = Play | ViewLost | ViewBack | Tick | Input | Reopened


def step(was: State, happening: Matter) -> Outcome:
    """The state after one happening, and the calls that it draws.

    A `Doubt` is not weighed here. `match.deliberation` weighs it, and chooses the events and any `Question`.
    """
    if isinstance(happening, Doubt | Ended):
        return was, ()
    if isinstance(happening, Question):
        return _raise(was, happening)
    if isinstance(happening, Handover):
        return hand_over(was, happening)
    state, scores = _follow_sequel(was, happening)
    state, calls = _take_in(state, happening)
    if _leaves_a_guess(happening, calls):
        state = replace(state, is_guessing=True)
    phase = at_rest(state.phase)
    if phase is not state.phase and not any(flick.role is Role.PLAY for flick in state.flicks):
        state = replace(state, phase=phase)
    state, whistle = keep_time(state, happening.t)
    return state, scores + calls + whistle


def _leaves_a_guess(happening: _News, calls: tuple[Call, ...]) -> bool:
    thin = isinstance(happening, Touch) and not happening.sure
    unseen = isinstance(happening, Settled) and not happening.seen
    return thin or unseen or not all(call.sure for call in calls)


def _raise(state: State, question: Question) -> Outcome:
    if question.ruling_id:
        return replace(state, question=question), ()
    asked = question.playing_on(state.phase.team)
    return hear(state, state.stand_in(question.t), [lambda scene, question: asked], question)


def _follow_sequel(state: State, happening: _News) -> Outcome:
    if (sequel := state.sequel) is None or isinstance(happening, Input):
        return state, ()
    after, calls = _take_in(replace(sequel.state, verdicts=state.verdicts), happening)
    return hindsight.with_sequel(state, replace(sequel, state=after), calls)


def _take_in(state: State, happening: _News) -> Outcome:
    match happening:
        case Tick():
            return hindsight.caught_up(state, happening.t), ()
        case Input():
            return apply_input(state, happening)
        case Reopened():
            return _reopened(state), ()
        case ViewLost():
            return _view_lost(state, happening)
        case ViewBack():
            return _view_back(state, happening)
        case _ if state.blind or state.paused:
            return _unjudged(state, happening), ()
        case _:
            return _follow(state, happening)


def _follow(state: State, event: Play) -> Outcome:
    match event:
        case Struck():
            return _struck(state, event)
        case Touch():
            ball_at = event.at if involves(event, BALL) else ball_spot(event.layout)
            state, opening = kick_off_went(state, event.flick, ball_at)
            state, calls = turns.touched(state.seeing(event.t, event.layout), event)
            return _share_ball(state, event.flick) if involves(event, BALL) else state, opening + calls
        case Crossing():
            state, opening = kick_off_went(state, event.flick, event.ball.at)
            in_the_air = surely_holds(event.height_mm)
            state, calls = _crossed(turns.ball_flew(state, event.flick) if in_the_air else state, event)
            return state, opening + calls
        case AtPosts():
            return _reached_posts(turns.ball_flew(state, event.flick), event)
        case Settled():
            state, opening = kick_off_went(state, event.flick, ball_spot(event.after))
            state = turns.ball_flew(state, event.flick) if event.flew else state
            state, calls = _settled(state.seeing(event.t, event.after), event)
            return state, opening + calls
        case Placed():
            return _placed(state, event)
        case _:
            assert_never(event)


def _struck(state: State, struck: Struck) -> Outcome:
    piece, declaration = struck.piece, state.ledger.declaration
    team, stood = piece.team or state.phase.team, state.layout.get(piece)
    state = lapses.at_strike(state, struck).seeing(struck.t, struck.before)
    shot = next((flick for flick in state.flicks if flick.role is Role.PLAY), None)
    if shot and (piece == BALL or (piece.keeper and team is not shot.team)):
        # A save is a deflection of the shot (F20), and a ball that seems to set off again never stopped.
        state = state.with_flick(replace(shot, role=Role.JUDGED))
        return replace(state, flicks=(*state.flicks, replace(shot, number=struck.flick))), ()
    # An input can reach the rules before news of a flick that came before it.
    declared = declaration if declaration and declaration.team is team and declaration.t <= struck.t else None
    flick = Flick(
        number=struck.flick,
        t=struck.t,
        piece=piece,
        team=team,
        before=struck.before,
        stood=stood,
        in_turn=team is not state.flicked_last,
        shares_ball=struck.t < state.ball_placed_t or any(each.moved_ball for each in state.flicks),
        declared=declared if declared and _is_the_flick_declared(declared, struck) else None,
    )
    state = replace(
        state,
        flicks=(*state.flicks, flick)[-MAX_FLICKS_UNDER_WAY:],
        flicked_last=None if piece.keeper else piece.team,
        ledger=replace(state.ledger, declaration=None) if declared else state.ledger,
    )
    return turns.ball_sent(state, flick) if piece == BALL else (state, ())


def _is_the_flick_declared(declaration: Declaration, struck: Struck) -> bool:
    ball, lay_at = struck.before.get(BALL), declaration.ball_at
    moved = ball is not None and lay_at is not None and math.dist(ball.at, lay_at) > UNMOVED_MM
    return declaration.passer in (None, struck.piece) and not moved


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
    state = replace(state, crossed_in=crossing.flick)
    if flick.role in (Role.VOID, Role.CALLED_BACK):
        return state, ()
    state = unseen_scores.ball_played_to(state, flick, crossing.t, crossing.ball.at)
    return hear(state, flick, judges(state).crossing, crossing)


def _reached_posts(state: State, at_posts: AtPosts) -> Outcome:
    if (flick := state.flick(at_posts.flick)) is None:
        return state, ()
    state, calls = unseen_scores.at_posts(state, flick, at_posts)
    flick = state.flick(flick.number) or flick
    if flick.role is not Role.PLAY or flick.at_posts or at_posts.end is not state.scene(flick).forward:
        return state, calls
    flick = replace(flick, at_posts=at_posts, flew=True)
    if isinstance(state.phase, Holding):
        # R42: what looked like a run was a drop kick.
        state = replace(state, phase=Kicking(state.phase.team))
    state, more = hear(state.with_flick(flick), flick, judges(state).posts, at_posts)
    return state, calls + more


def _settled(state: State, rest: Settled) -> Outcome:
    flick = state.flick(rest.flick)
    if flick is None:
        return state, ()
    is_unreported = flick.role is Role.PLAY and state.crossed_in != flick.number
    crossing = lapses.unseen_crossing(state.pitch, flick, rest) if is_unreported else None
    state, out = _crossed(state, crossing) if crossing else (state, ())
    state, calls = turns.settled(state, state.flick(rest.flick) or flick, rest)
    flick, calls = state.flick(rest.flick) or flick, out + calls
    state = strays.with_ball_at_rest(lapses.at_rest(state, flick, rest), flick, rest)
    state, ledger = unseen_scores.ball_played_to(state, flick, rest.t, ball_spot(rest.after)), state.ledger
    counts = flick.role in (Role.OPEN, Role.JUDGED) and flick.t > ledger.since_t
    if counts and not flick.moved_ball and was_flicked(flick, rest):
        ledger = replace(ledger, moves=(*ledger.moves, flick.team))
    if flick.under_way:
        flick = replace(flick, role=Role.JUDGED)
    settled = (*state.settled, flick)[-FLICKS_REMEMBERED:]
    return replace(_without_flick(state, rest.flick), ledger=ledger, settled=settled), calls


def _without_flick(state: State, number: int) -> State:
    return replace(state, flicks=tuple(each for each in state.flicks if each.number != number))


def _placed(state: State, placed: Placed) -> Outcome:
    piece, hand = placed.piece, state.stand_in(placed.t, piece=placed.piece)
    if piece == BALL:
        if placed.t < state.layout_t and state.ball_left_at and (ball := state.layout.get(BALL)):
            # Later events have already shown it where it now is.
            hand = replace(hand, before={**state.layout, BALL: replace(ball, at=state.ball_left_at)})
        state = replace(_share_ball(state, None), ball_placed_t=placed.t)
    state = state.seeing(placed.t, placed.after)
    if piece == BALL and not is_waiting(state.phase):
        state = unseen_scores.ball_turned_up(state, placed.t, was_hidden=False)
    if piece in state.ledger.to_put_back:
        return state.with_put_back(piece), ()
    state, calls = hear(state, hand, judges(state).placed, placed)
    return replace(state, ledger=replace(state.ledger, placed=state.ledger.placed | {piece})), calls


def _unjudged(state: State, event: Play) -> State:
    if isinstance(event, Placed):
        state = state.seeing(event.t, event.after)
    if isinstance(event, Settled):
        # If it were kept, later flicks would seem to share the ball with it.
        return _without_flick(state.seeing(event.t, event.after), event.flick)
    played = isinstance(event, Touch) and involves(event, BALL)
    return _out_of_step(state) if played or (isinstance(event, Placed) and event.piece == BALL) else state


def _out_of_step(state: State) -> State:
    """The state after the ball has moved unjudged. That is expected of one that is dead or off the table."""
    if is_waiting(state.phase) or is_shoot_out(state.phase) or isinstance(state.phase, Carrying):
        return state
    ledger = replace(state.ledger, declaration=None)
    return replace(state.with_flicks_void(), phase=OutOfStep(state.phase.team), ledger=ledger)


def _view_lost(state: State, lost: ViewLost) -> Outcome:
    if state.blind:
        return state, ()
    if any(turns.awaits_verdict(state, flick) for flick in state.flicks):
        state = _out_of_step(state)
    call = state.notice(lost.t, CallKind.CANNOT_SEE, reason=Reason(lost.cause))
    return replace(state.with_flicks_void(), blind=True, flicked_last=None), (call,)


def _view_back(state: State, back: ViewBack) -> Outcome:
    state = (after_unseen_play(_out_of_step(state), back.t) if back.ball_moved else state).seeing(
        back.t, back.layout
    )
    if back.ball_moved:
        state = unseen_scores.ball_turned_up(state, back.t, was_hidden=True)
    return replace(state, blind=False), (state.notice(back.t, CallKind.CAN_SEE),) * state.blind


def _reopened(state: State) -> State:
    ledger = replace(state.ledger, declaration=None, to_put_back={}, placed=frozenset())
    return replace(
        state,
        phase=nameless(state.phase),
        ledger=ledger,
        layout={},
        flicks=(),
        settled=(),
        crossed_in=NO_FLICK,
        flicked_last=None,
        # Whatever was played while nothing watched, the side that plays on is not blocking.
        ruled_against=state.phase.team.opponents,
        blind=False,
    )
