"""F2, F8, R5: knowing a kick-off when it comes, which way the sides now play, and who kicked."""

import math
from dataclasses import replace

from referee.rules.calls import Call, CallKind
from referee.rules.engine import periods, unseen_scores
from referee.rules.engine.clock import Clock, TieBreak
from referee.rules.engine.flick import ON_THE_SPOT_MM, Flick, Role
from referee.rules.engine.phases import (
    CENTRE_SPOT,
    Interval,
    Kicking,
    OutOfStep,
    Restart,
    awaits,
    kick_off,
)
from referee.rules.engine.shoot_out import is_shoot_out
from referee.rules.engine.state import Outcome, State
from referee.rules.inputs import InputKind
from referee.table import BALL, Point, Side, Team
from referee.table.line_up import home_end_of

KICKED_MM = 45.0
"""A ball that ends less far from the spot than this rolled as it was being set down; nobody kicked it."""
FALSE_START_S = 45.0
"""Players who kick off again this soon, with no score and the ball in midfield, were only practising."""
SCATTERED = 0.3
"""A team with this share of its figures in each half is not even roughly lined up."""


def before_play(state: State, flick: Flick) -> Outcome:
    """Follow the players if they kick off when the referee did not expect it."""
    if not is_kick_off(state, flick) or is_shoot_out(state.phase):
        return state, ()
    attacks = home_attacks_in_line_up(state, flick)
    if isinstance(state.phase, Interval):
        is_set_down = BALL in state.ledger.placed and not periods.is_over(state)
        return _after_the_break(state, flick, attacks) if attacks or is_set_down else (state, ())
    if attacks is None:
        return state, ()
    if attacks is not state.home_attacks:
        return _changed_ends(_next_period(state) if _is_under_way(state) else state, flick, attacks)
    if not _is_unexpected(state):
        return state, ()
    if _was_a_false_start(state, flick.t):
        return replace(state, phase=kick_off(flick.team), clock=Clock(period=state.clock.period)), ()
    state, calls = unseen_scores.at_kick_off(state, flick)
    return replace(state, phase=kick_off(flick.team)), calls


def is_kick_off(state: State, flick: Flick) -> bool:
    return flick.moved_ball and flick.played_from(CENTRE_SPOT) and may_kick_off(state, flick)


def may_kick_off(state: State, flick: Flick) -> bool:
    """False in a break, while the figures are still scattered from the last game."""
    return not (is_a_break(state) and any(_is_scattered(state, flick, team) for team in Team))


def is_a_break(state: State) -> bool:
    """Whether no period is under way: it is before the first kick-off, or after a whistle."""
    if isinstance(state.phase, Interval):
        return True
    return awaits(state.phase, CallKind.KICK_OFF) and not (state.clock.running or state.clock.banked_s)


def went_unseen(state: State, flick: Flick, attacks: Side, kicked_t: float) -> Outcome:
    """Take up play that has gone on from a line-up, whose kick-off was hidden."""
    kickers, calls = state.phase.team, tuple[Call, ...]()
    if is_a_break(state):
        state = _next_period(state) if isinstance(state.phase, Interval) else state
        state, calls = _changed_ends(state, flick, attacks)
        state, opening = _started(state, kicked_t, kickers)
        calls += opening
    return replace(state, phase=OutOfStep(flick.team)), calls


def after_unseen_play(state: State, t: float) -> State:
    """Allow that a kick-off was taken while the view was lost, unless the sides were seen not to be ready."""
    phase = state.phase
    if not (isinstance(phase, Restart) and phase.kind is CallKind.KICK_OFF):
        return state
    was_ready = not state.layout or home_attacks_in_line_up(state, state.stand_in(t)) is not None
    return replace(state, phase=replace(phase, is_assumed=was_ready))


def kick_off_went(state: State, number: int, ball_at: Point | None) -> Outcome:
    """Once a kick-off is well on its way, say whose it was, and start the clock if it opens a period."""
    kick = state.flick(number)
    if not (kick and kick.took(CallKind.KICK_OFF) and kick.ball and ball_at) or kick.role is Role.VOID:
        return state, ()
    # The rugby kicker belongs to neither side. A ball that has hit a figure may be on its way back.
    spot = kick.ball.at
    gain_mm = ball_at.x - spot.x
    if isinstance(state.phase, Kicking) and kick.untouched and abs(gain_mm) >= KICKED_MM:
        restart = kick_off(state.scene(kick).attackers_of(Side.of(gain_mm)))
        kick = replace(kick, team=restart.team, takes=restart, found=restart)
        state = replace(state.with_flick(kick), phase=Kicking(restart.team, restart))
    if state.clock.running or (isinstance(state.phase, Kicking) and math.dist(ball_at, spot) < KICKED_MM):
        return state, ()
    return _started(state, kick.t, kick.team)


def home_attacks_in_line_up(state: State, flick: Flick) -> Side | None:
    """The end that home attacks, if the sides were lined up before that flick."""
    scene = replace(state, layout=flick.before).scene(flick)
    home_end = home_end_of((team, each.at) for team in Team for each in scene.figures(team).values())
    return home_end.opposite if home_end else None


def _is_under_way(state: State) -> bool:
    """Whether the period has been kicked off. The players may also have started the clock before that."""
    phase = state.phase
    return state.clock.running and not (isinstance(phase, Restart) and InputKind.CLOCK in phase.told)


def _is_scattered(state: State, flick: Flick, team: Team) -> bool:
    figures = replace(state, layout=flick.before).scene(flick).figures(team).values()
    halves = [Side.of(figure.at.x) for figure in figures]
    return min(map(halves.count, Side)) >= max(SCATTERED * len(halves), 2)


def _is_unexpected(state: State) -> bool:
    """Whether the ball should be somewhere other than the spot. A scrum near it looks much like a line-up."""
    phase = state.phase
    if isinstance(phase, OutOfStep):
        return True
    if awaits(phase, CallKind.KICK_OFF):
        return False
    due_at = phase.at if isinstance(phase, Restart) else state.ball_left_at or CENTRE_SPOT
    near_mm = unseen_scores.MIDFIELD_MM if awaits(phase, CallKind.SCRUM) else 2 * ON_THE_SPOT_MM
    return due_at is None or math.dist(due_at, CENTRE_SPOT) > near_mm


def _was_a_false_start(state: State, t: float) -> bool:
    clock, left_at = state.clock, state.ball_left_at
    is_early = clock.opened_by is not None and clock.played_s(t) < FALSE_START_S and not state.score.total
    return is_early and left_at is not None and abs(left_at.x) < state.pitch.length_mm / 4


def _started(state: State, t: float, kickers: Team) -> Outcome:
    state = replace(state, clock=replace(state.clock, running_since_t=t, opened_by=kickers))
    return state, (state.notice(t, CallKind.UNDER_WAY, kickers, state.period.rule),)


def _after_the_break(state: State, flick: Flick, attacks: Side | None) -> Outcome:
    assert isinstance(state.phase, Interval)
    if periods.is_over(state) and not state.phase.agreed and state.tie_break is TieBreak.NONE:
        # Players who kick off again after a draw want a winner.
        wanting = replace(state, tie_break=TieBreak.EXTRA_TIME)
        state = wanting if periods.next_period(wanting) else state
    if (period := periods.next_period(state)) is None:
        return state, ()
    by_the_book = state.home_attacks.opposite if period.changes_ends else state.home_attacks
    return _changed_ends(_next_period(state), flick, attacks or by_the_book)


def _next_period(state: State) -> State:
    """Starts the next period, or this one afresh if there is none: its half-time was only the referee's."""
    return replace(state, clock=Clock(period=state.clock.period + (periods.next_period(state) is not None)))


def _changed_ends(state: State, flick: Flick, attacks: Side) -> Outcome:
    call = state.notice(flick.t, CallKind.CHANGE_OF_ENDS, flick.team, state.period.rule)
    calls = () if attacks is state.home_attacks else (call,)
    return replace(state, phase=kick_off(flick.team), home_attacks=attacks), calls
