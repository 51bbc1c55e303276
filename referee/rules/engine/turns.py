"""Deciding what a flick is: a play, a miss, a block or a positioning flick.

Flicks overlap, so this is decided as late as it can be: when the flick touches something that matters, or
else when it settles. By then the flicks before it can be judged, and it is known who has the ball.
"""

import math
from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine import strays
from referee.rules.engine.dispatch import hear, judges
from referee.rules.engine.flick import Flick, Role, involves
from referee.rules.engine.judging import is_on_pitch
from referee.rules.engine.kick_off import before_play
from referee.rules.engine.phases import Holding, OutOfStep, Restart, is_waiting
from referee.rules.engine.rulings import Ruling, holds, show_touch, surely_holds
from referee.rules.engine.shared_judges import AIMED_MM, PLAINLY_KICKED_MM, ball_stirred, was_aimed
from referee.rules.engine.state import Outcome, State
from referee.rules.inputs import InputKind
from referee.table import BALL, Layout, Measured, Piece, Point

REACTION_S = 0.25
"""Nobody reacts faster, so a flick struck sooner after the ball changed sides was meant as a block."""
ONE_FLICK_S = 0.35
"""No hand gets from one figure to another so soon."""


def touched(state: State, touch: Touch) -> Outcome:
    """Add a touch to its flick, and judge it."""
    flick = _moving_blocker(state, touch) or state.flick(touch.flick)
    if flick is None:
        return state, ()
    flick = flick.with_touch(touch)
    state = state.with_flick(flick)
    calls: tuple[Call, ...] = ()
    if flick.role is Role.OPEN:
        state, calls = _open_flick_touched(state, flick, touch)
        flick = state.flick(flick.number) or flick
    if flick.role is Role.PLAY:
        state, more = hear(state, flick, judges(state).touch, touch)
        calls += more
    elif flick.role is Role.CALLED_BACK:
        state = _disturb(state, flick, touch)
    return state, calls


def settled(state: State, flick: Flick, rest: Settled) -> Outcome:
    """Judge a flick that has come to rest, after any earlier flick that it has overtaken."""
    calls: tuple[Call, ...] = ()
    if flick.role is Role.OPEN and (
        _went_to_gather(state, flick, rest) or _with_unseen_strike(flick, rest).strike
    ):
        state, calls = _as_a_gather(state, flick)
    if flick.role is Role.OPEN and not _is_block(state, flick) and not _is_late_block(state, flick, rest):
        state, overtaken = _overtake(state, flick, rest.t, rest.after)
        calls += overtaken
        flick = state.flick(flick.number) or flick
    state, more = _at_rest(state, flick, rest)
    return state, calls + more


def take_up(state: State, flick: Flick) -> Outcome:
    """Make `flick` the one that plays the ball, if the rules take it for a play."""
    state, calls = _before_opening(state, flick)
    if strays.is_stray(state, flick):
        state, more = strays.count(state, flick)
        calls += more
        if not isinstance(state.phase, OutOfStep):
            return state.with_flick(replace(flick, role=Role.VOID)), calls
    opening = state.rules.opening(state.scene(flick))
    if opening is None:
        return state, calls
    flick = replace(flick, role=Role.PLAY, takes=opening.takes, found=state.phase)
    if opening.takes:
        state, more = hear(state.with_flick(flick), flick, judges(state).taken, flick)
        calls += more
        if state.flick(flick.number) is not flick:
            return state, calls
    if is_waiting(state.phase):
        # Positioning flicks that are still sliding must not be taken for misses or blocks.
        state = state.with_flicks_void()
    ledger, team = replace(state.ledger, to_put_back={}, scored=None), opening.phase.team
    if flick.strike:
        ledger = replace(ledger, score_raised=False)
    if flick.moved_ball:
        ledger = (
            ledger.counting_from(flick.t) if team is state.phase.team else ledger.turned_over(flick.t, team)
        )
    state = replace(state.with_flick(flick), phase=opening.phase, ruled_against=None, ledger=ledger)
    # Whatever moved the ball unseen may have been a play, which would upset any count.
    earlier = [each for each in state.settled if each.moved_ball]
    return replace(
        state,
        is_guessing=bool(earlier) and earlier[-1].piece == BALL and not earlier[-1].takes,
        may_have_lapsed=False,
    ), calls


def ball_sent(state: State, flick: Flick) -> Outcome:
    """Take up a ball that has set off with no figure seen to play it."""
    if BALL in state.ledger.to_put_back and not isinstance(state.phase, Restart):
        return state.with_flick(replace(flick, role=Role.VOID)), ()
    # A flick still under way may be what moved it, and so cannot be called a miss.
    unprompted = not any(awaits_verdict(state, each) for each in state.flicks if each.piece != BALL)
    return take_up(state.with_flicks_void(), replace(flick, by_itself=unprompted))


def ball_flew(state: State, number: int) -> State:
    """Note that the ball flew, which may show that a flick took a restart and did not just play on."""
    flick = state.flick(number)
    if flick and flick.role is Role.VOID:
        return strays.with_flight(state, flick)
    if flick is None or flick.role is not Role.PLAY or flick.flew:
        return state
    flick = replace(flick, flew=True)
    if flick.takes is None and isinstance(flick.found, Restart):
        opening = state.rules.opening(replace(state, phase=flick.found).scene(flick))
        if opening and opening.takes:
            state = replace(state, phase=opening.phase)
            flick = replace(flick, takes=opening.takes, team=opening.phase.team)
    return state.with_flick(flick)


def awaits_verdict(state: State, flick: Flick) -> bool:
    """Whether who has the ball depends on how this flick ends."""
    attempt = flick.role is Role.OPEN and not is_waiting(state.phase) and not _is_block(state, flick)
    return attempt or flick.role is Role.PLAY


def _before_opening(state: State, flick: Flick) -> Outcome:
    """Follow the players if this flick shows that the match is not where the referee has it."""
    state, calls = before_play(state, flick)
    state, more = hear(state, flick, state.rules.unexpected, flick)
    return state, calls + more


def _is_block(state: State, flick: Flick) -> bool:
    """Whether it is a defender's flick in open play. A keeper never blocks (F12)."""
    return not is_waiting(state.phase) and flick.team is not state.phase.team and not flick.piece.keeper


def _is_late(state: State, flick: Flick) -> bool:
    turnover = state.turnover
    return turnover is not None and flick.t <= max(turnover.t + state.rules.late_block_s, turnover.rest_t)


def _is_late_block(state: State, flick: Flick, rest: Settled) -> bool:
    """F17: a block that was on its way as the ball changed sides is never a miss."""
    harmless = not flick.ball_touches and not flick.opponents_hit_by(flick.piece)
    knew = state.turnover is not None and flick.t > state.turnover.rest_t + REACTION_S
    meant = flick.declared is not None or (knew and was_aimed(rest))
    return harmless and flick.in_turn and _is_late(state, flick) and not meant


def _moving_blocker(state: State, touch: Touch) -> Flick | None:
    """The block that this touch ran into, if any: a sliding figure is in the way, whoever hit whom."""
    if not touch.other_was_moving:
        return None
    blocks = (flick for flick in state.flicks if flick.role is Role.OPEN and _is_block(state, flick))
    return next((flick for flick in blocks if flick.piece == touch.other), None)


def _open_flick_touched(state: State, flick: Flick, touch: Touch) -> Outcome:
    if is_waiting(state.phase):
        return take_up(state, flick) if flick.strike else (state, ())
    state, calls = _as_a_gather(state, flick) if touch is flick.strike else (state, ())
    more: tuple[Call, ...] = ()
    if _is_block(state, flick):
        state, more = _overtake_if_won(state, flick, touch)
    elif involves(touch, BALL):
        state, more = _overtake(state, flick, touch.t, touch.layout)
    calls, more = calls + more, ()
    if is_waiting(state.phase):
        return state, calls
    if not _is_block(state, flick):
        if involves(touch, BALL):
            state, more = take_up(state, flick)
    elif touch is flick.strike and flick.team is state.ruled_against and not _was_sliding(state, flick):
        # The players outrank the referee: a side that carries on after a call against it has the ball.
        rule = state.rules.possession_rule
        call = state.notice(touch.t, CallKind.PLAY_ON, flick.team, rule, Reason.PLAYED_ON)
        calls += (replace(call, at=touch.at, evidence=show_touch(touch)),)
        state, more = take_up(state, flick)
    else:
        state, more = hear(state, flick, judges(state).block_touch, touch)
    return state, calls + more


def _went_to_gather(state: State, flick: Flick, rest: Settled) -> bool:
    """R37: whether a miss was meant for the ball. After a long run, one that slides on past is a block."""
    run, figure, ball = state.phase, rest.after.get(flick.piece), rest.after.get(BALL)
    if not (isinstance(run, Holding) and run.kick and was_aimed(rest)):
        return False
    clear_mm = run.kick.loose.or_run.gap_mm if run.kick.loose.or_run else None
    stopped_by_it = figure is not None and ball is not None and figure.gap(ball).value < AIMED_MM
    return stopped_by_it or clear_mm is None or clear_mm.value > PLAINLY_KICKED_MM


def _as_a_gather(state: State, flick: Flick) -> Outcome:
    """R37: an opponent who goes for a ball that the runner sent well clear shows that it was kicked."""
    run = state.phase
    if not (isinstance(run, Holding) and run.kick and _is_block(state, flick)):
        return state, ()
    kicked = Ruling(run.kick.call, run.kick.loose)
    state, calls = hear(state, flick, [lambda *_: kicked], flick)
    return replace(state, turnover=None), calls


def _was_sliding(state: State, flick: Flick) -> bool:
    """Whether this block was earned, and struck before anyone could know that the ball had changed sides."""
    return flick.in_turn and state.turnover is not None and flick.t < state.turnover.t + REACTION_S


def _overtake(state: State, later: Flick, t: float, layout: Layout) -> Outcome:
    """Judge the flicks before `later` as they stand now, without waiting for them to settle."""
    if later.ball and not later.shares_ball:
        layout = {**layout, BALL: later.ball}
    calls: tuple[Call, ...] = ()
    for number in [flick.number for flick in state.flicks if flick.t < later.t]:
        flick = state.flick(number)
        if flick and awaits_verdict(state, flick):
            state, more = _at_rest(state, flick, Settled(t, number, layout))
            calls += more
    return state, calls


def _overtake_if_won(state: State, flick: Flick, touch: Touch) -> Outcome:
    """A defender's flick is no block if its side had already won the ball, though that was not yet called."""
    ahead, calls = _overtake(state, flick, touch.t, touch.layout)
    won = ahead.phase.team is flick.team and not is_waiting(ahead.phase)
    if won and ahead.turnover and flick.t >= ahead.turnover.t + REACTION_S:
        return ahead, calls
    return state, ()


def _at_rest(state: State, flick: Flick, rest: Settled) -> Outcome:
    calls: tuple[Call, ...] = ()
    if flick.role is Role.OPEN:
        if _was_slid_back(state, flick, rest):
            state = state.with_put_back(flick.piece)
            return state.with_flick(replace(flick, role=Role.VOID)), ()
        if _was_fetched(state, flick, rest):
            # If it was a wide miss instead, the ball has changed sides.
            state = replace(state, is_guessing=state.is_guessing or flick.team is state.phase.team)
            return state.with_flick(replace(flick, role=Role.VOID)), ()
        if _is_echo(state, flick):
            return state.with_flick(replace(flick, role=Role.VOID)), ()
        if _is_block(state, flick):
            # A flick struck before its side knew that it had lost the ball is no extra block.
            return hear(state, flick, () if _is_late(state, flick) else judges(state).block_rest, rest)
        flick = _with_unseen_strike(flick, rest)
        if is_waiting(state.phase) and not flick.moved_ball:
            return hear(state, flick, judges(state).block_rest, rest)
        if flick.strike or not (
            is_waiting(state.phase) or flick.piece.keeper or _is_late_block(state, flick, rest)
        ):
            state, calls = take_up(state, flick)
            flick = state.flick(flick.number) or flick
    if flick.role is not Role.PLAY:
        return state, calls
    rest = replace(rest, after={**rest.after, **_places_before_later_flicks(state, flick)})
    state, more = hear(state.with_flick(replace(flick, role=Role.JUDGED)), flick, judges(state).rest, rest)
    return state, calls + more


def _was_fetched(state: State, flick: Flick, rest: Settled) -> bool:
    """Whether a figure that ran off the pitch was slid back by hand, which looks much like a flick."""
    stood = flick.before.get(flick.piece)
    if stood is None or flick.piece == BALL or flick.touches or was_aimed(rest):
        return False
    stirred = ball_stirred(flick, rest)
    return not is_on_pitch(state.pitch, stood) and not (stirred and holds(stirred))


def _is_echo(state: State, flick: Flick) -> bool:
    """Whether it was only knocked, or taken for a team-mate: a player flicks one figure at a time."""
    others = (each for each in (*state.settled, *state.flicks) if each.number != flick.number)
    together = (each for each in others if each.team is flick.team and abs(each.t - flick.t) < ONE_FLICK_S)
    real = (each for each in together if each.role is not Role.VOID and not each.piece.keeper)
    return not flick.moved_ball and any(each.moved_ball or each.t < flick.t for each in real)


def _was_slid_back(state: State, flick: Flick, rest: Settled) -> bool:
    """Whether a figure that is to be put back went over half of the way there, and so was not flicked."""
    place = state.ledger.to_put_back.get(flick.piece)
    stood, stands = flick.before.get(flick.piece), rest.after.get(flick.piece)
    if not (place and stood and stands) or flick.moved_ball:
        return False
    return math.dist(stands.at, place) < math.dist(stood.at, place) / 2


def _with_unseen_strike(flick: Flick, rest: Settled) -> Flick:
    """The flick with a strike added if the ball plainly moved, though no touch was seen."""
    stirred = ball_stirred(flick, rest)
    if flick.moved_ball or stirred is None or not surely_holds(stirred):
        return flick
    start, end = flick.before[BALL].at, rest.after[BALL].at
    sent = Measured(math.atan2(end.y - start.y, end.x - start.x))
    strike = Touch(flick.t, flick.number, flick.piece, BALL, start, flick.before, sent, sure=False)
    return flick.with_touch(strike)


def _places_before_later_flicks(state: State, flick: Flick) -> Layout:
    """Where figures that have been struck again finished: where their next flicks began."""
    return {
        later.piece: later.before[later.piece]
        for later in reversed(state.flicks)
        if later.t > flick.t and later.piece != BALL and later.piece in later.before
    }


def _disturb(state: State, block: Flick, touch: Touch) -> State:
    """Note that what an illegal block hits is to be put back. A flick that it spoils is not judged."""
    places = block.disturbed
    if isinstance(state.phase, Holding) and (runner := state.phase.runner):
        # R29 puts the runner back too, and that must not look like setting him down to pass.
        places.setdefault(runner, block.before[runner].at if runner in block.before else None)
    spoiled_places: dict[Piece, Point | None] = {}
    for flick in state.flicks:
        spoiled = involves(touch, BALL) or (involves(touch, flick.piece) and not flick.moved_ball)
        if spoiled and flick.role is not Role.CALLED_BACK:
            state = state.with_flick(replace(flick, role=Role.VOID))
            spoiled_places |= flick.disturbed
            # A passer who is set beside the ball again is declaring the pass again.
            if flick.was_declared(InputKind.PASSING):
                del spoiled_places[flick.piece]
    ledger = state.ledger.expecting(places)
    return replace(state, ledger=replace(ledger, to_put_back={**ledger.to_put_back, **spoiled_places}))
