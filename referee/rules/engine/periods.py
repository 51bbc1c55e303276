"""F2-F7, S1, R2: keeping time, and what follows each period."""

from dataclasses import replace

from referee.rules.calls import Call, CallKind, Reason, Trait, kinds_with
from referee.rules.engine import shoot_out
from referee.rules.engine.clock import Period, TieBreak
from referee.rules.engine.phases import Interval, OutOfStep, Phase, Restart, at_rest, awaits
from referee.rules.engine.state import Outcome, State
from referee.table import BALL, FootballPitch, RugbyPitch, Side, Team

LONGEST_FLICK_S = 10.0
"""Nothing rolls for this long, so the whistle does not wait for a flick whose end was never seen."""
_COMPLETED = kinds_with(Trait.COMPLETED)


def next_period(state: State) -> Period | None:
    """What would follow if this period ended now."""
    timing, following = state.rules.timing, state.clock.period + 1
    if state.is_ended or state.shots or following >= len(timing.periods) or won_by_golden_goal(state):
        return None
    needs_a_draw = following == len(timing.halves)
    return None if needs_a_draw and not _wants_winner(state) else timing.periods[following]


def needs_shoot_out(state: State) -> bool:
    return next_period(state) is None and _wants_winner(state) and shoot_out.winner(state.shots) is None


def is_over(state: State) -> bool:
    return isinstance(state.phase, Interval) and next_period(state) is None and not needs_shoot_out(state)


def winner(state: State) -> Team | None:
    return state.score.leader or shoot_out.winner(state.shots)


def won_by_golden_goal(state: State) -> bool:
    timing = state.rules.timing
    first_goal_wins = timing.is_sudden_death or state.tie_break is TieBreak.GOLDEN_GOAL
    return state.clock.period >= len(timing.halves) and first_goal_wins and not state.seems_level


def cut_short(state: State) -> Phase | None:
    """What the whistle stopped, while the period can still be taken up again."""
    if state.shots or state.is_ended:
        return None
    if shoot_out.is_shoot_out(state.phase):
        return OutOfStep(state.phase.team)
    return state.phase.interrupted if isinstance(state.phase, Interval) else None


def is_in_a_period(state: State) -> bool:
    return not isinstance(state.phase, Interval) and not shoot_out.is_shoot_out(state.phase)


def keep_time(state: State, t: float) -> Outcome:
    """Start the clock or blow the whistle, if what has just happened calls for it."""
    if isinstance(state.phase, Interval):
        return _begin_shoot_out(state, t) if needs_shoot_out(state) else (state, ())
    if state.is_ended:
        return end_period(state, t)
    if shoot_out.is_shoot_out(state.phase):
        return (state, ()) if needs_shoot_out(state) else end_period(state, t)
    if state.paused:
        return state, ()
    if not state.clock.running and not _awaits_opening_kick(state):
        state = _started(state, t)
    return end_period(state, t) if won_by_golden_goal(state) or _is_time_up(state, t) else (state, ())


def end_period(state: State, t: float, agreed: bool = False) -> Outcome:
    """Blow for time, or begin the shoot-out. `agreed` is True if the players ended it themselves."""
    kickers = state.clock.opened_by.opponents if state.clock.opened_by else state.phase.team
    ledger = replace(state.ledger.turned_over(t, kickers), declaration=None, to_put_back={})
    # A corrected shot may settle a shoot-out sooner, and the shots that were still taken are not play.
    agreed = agreed or state.is_ended or bool(state.shots and state.verdicts)
    interval = Interval(kickers, t, at_rest(state.phase), agreed=agreed)
    state = replace(state.with_flicks_void(), phase=interval, clock=state.clock.stopped(t), ledger=ledger)
    return _begin_shoot_out(state, t) if needs_shoot_out(state) else (state, (whistle(state, t),))


def end_match(state: State, t: float) -> Outcome:
    """Blow for full time now, whatever was still to be played."""
    state = replace(state, is_ended=True, paused=False)
    if not isinstance(state.phase, Interval):
        return end_period(state, t)
    return replace(state, phase=replace(state.phase, agreed=True)), (whistle(state, t),)


def at_next_shot(state: State, first: Team) -> State:
    """The state before a shoot-out's next shot. Both sides shoot at whichever goal the last was at."""
    assert isinstance(state.pitch, FootballPitch)
    end = Side.of(state.layout[BALL].at.x) if state.shots and BALL in state.layout else Side.PLUS
    timing = state.rules.timing
    across = timing.shots_across(state.pitch)
    shot = shoot_out.next_shot(state.pitch, state.shots, first, timing.shots_alternate, end, across)
    return replace(state.with_flicks_void(), phase=shot)


def whistle(state: State, t: float) -> Call:
    """The call that ends a period, by how the match now stands."""
    rule = state.rules.cite("F5" if state.shots else "F4" if won_by_golden_goal(state) else state.period.rule)
    if is_over(state):
        return state.notice(t, CallKind.FULL_TIME, winner(state), rule)
    reason = Reason.HALF_TIME if state.clock.period == 0 else None
    return state.notice(t, CallKind.HALF_TIME, state.phase.team, rule, reason)


def _begin_shoot_out(state: State, t: float) -> Outcome:
    state = at_next_shot(state, state.phase.team)
    return state, (state.notice(t, CallKind.SHOOT_OUT, state.phase.team, state.rules.cite("F5")),)


def _wants_winner(state: State) -> bool:
    return state.tie_break is not TieBreak.NONE and state.seems_level and not state.is_ended


def _awaits_opening_kick(state: State) -> bool:
    kicking_off = any(flick.took(CallKind.KICK_OFF) for flick in state.flicks)
    return state.clock.opened_by is None and (kicking_off or awaits(state.phase, CallKind.KICK_OFF))


def _started(state: State, t: float) -> State:
    """Start the clock, untimed if the recording opened in mid-play or play goes on past the whistle."""
    clock = state.clock
    known = clock.opened_by is not None or clock.period > 0
    timed = clock.timed and known and clock.banked_s < state.period.length_s + clock.added_s
    return replace(state, clock=replace(clock, running_since_t=t, timed=timed))


def _is_time_up(state: State, t: float) -> bool:
    clock = state.clock
    over_s = clock.played_s(t) - state.period.length_s - clock.added_s
    if over_s < 0 or not clock.timed or not _can_end_in(state, state.phase):
        return False
    return not any(
        flick.under_way
        and t - flick.t < LONGEST_FLICK_S
        and (flick.t < t - over_s or flick.took(*_COMPLETED))
        for flick in state.flicks
    )


def _can_end_in(state: State, phase: Phase) -> bool:
    if isinstance(phase, Restart):
        return phase.kind not in _COMPLETED
    if not state.rules.timing.plays_to_stoppage:
        return True
    # Players who have picked the ball up have stopped, unless it lay where they may be converting a try.
    left_at, pitch = state.ball_left_at, state.pitch
    if not (isinstance(phase, OutOfStep) and left_at and isinstance(pitch, RugbyPitch)):
        return False
    return (
        abs(left_at.x) < abs(pitch.goal_lines[Side.of(left_at.x)].middle_mm) and BALL in state.ledger.placed
    )
