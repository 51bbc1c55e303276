"""F2, F8, R5: knowing a kick-off when it comes, which way the sides now play, and who kicked."""

import math
from dataclasses import replace

from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine import periods
from referee.rules.engine.clock import Clock, TieBreak
from referee.rules.engine.dispatch import hear
from referee.rules.engine.flick import ON_THE_SPOT_MM, Flick, Role
from referee.rules.engine.judging import Scene
from referee.rules.engine.phases import CENTRE_SPOT, Interval, Kicking, OutOfStep, Phase, Restart, kick_off
from referee.rules.engine.rulings import Ruling, ask
from referee.rules.engine.shoot_out import is_shoot_out
from referee.rules.engine.state import Outcome, State
from referee.rules.inputs import InputKind
from referee.table import BALL, Pitch, Point, Side, Team
from referee.table.line_up import home_end_of

KICKED_MM = 25.0
"""A ball that ends less far from the spot than this rolled as it was being set down; nobody kicked it."""
UNHEEDED_S = 30.0
"""Players who have not heeded the whistle play the ball again within this."""
UNHEEDED_PLAYS, RESUMED_PLAYS = 2, 6
"""The plays that show that the period goes on: straight after the whistle, and after a lull, when they may
only be knocking the ball about."""


def before_play(state: State, flick: Flick) -> Outcome:
    """Follow the players if they kick off when the referee did not expect it, or play through a break."""
    on_spot = flick.moved_ball and flick.played_from(CENTRE_SPOT) and not is_shoot_out(state.phase)
    attacks = _home_attacks_in_line_up(state, flick) if on_spot else None
    if isinstance(state.phase, Interval):
        set_down = on_spot and BALL in state.ledger.placed and periods.next_period(state) is not None
        finished = state.phase.agreed and periods.is_over(state)
        if finished or not (attacks or set_down):
            return _played_in_the_break(state, state.phase, flick)
        return _after_the_break(state, flick, attacks)
    if attacks is None:
        return state, ()
    if attacks is not state.home_attacks:
        return _changed_ends(_next_period(state) if _is_under_way(state) else state, flick, attacks)
    if isinstance(state.phase, OutOfStep) or _is_restart_elsewhere(state.phase):
        state, calls = hear(state, flick, [_unseen_goal], flick)
        return replace(state, phase=kick_off(flick.team)), calls
    return state, ()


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
    state = replace(state, clock=replace(state.clock, running_since_t=kick.t, opened_by=kick.team))
    return state, (state.notice(kick.t, CallKind.UNDER_WAY, kick.team, state.period.rule),)


def _home_attacks_in_line_up(state: State, flick: Flick) -> Side | None:
    """The end that home attacks, if the sides were lined up before that flick."""
    scene = replace(state, layout=flick.before).scene(flick)
    home_end = home_end_of((team, each.at) for team in Team for each in scene.figures(team).values())
    return home_end.opposite if home_end else None


def _is_under_way(state: State) -> bool:
    """Whether the period has been kicked off. The players may also have started the clock before that."""
    phase = state.phase
    return state.clock.running and not (isinstance(phase, Restart) and InputKind.CLOCK in phase.told)


def _is_restart_elsewhere(phase: Phase) -> bool:
    """Whether a restart is due away from the centre spot. A scrum near it looks much like a line-up."""
    if not isinstance(phase, Restart) or phase.kind is CallKind.KICK_OFF:
        return False
    return phase.at is None or math.dist(phase.at, CENTRE_SPOT) > 2 * ON_THE_SPOT_MM


def _unseen_goal(scene: Scene[Pitch, Phase], kick: Flick) -> Ruling | None:
    """Asks about a goal, which footballers who line up again in mid-half have most likely given."""
    if CallKind.GOAL not in scene.rules.points or kick.piece == BALL or not scene.earlier:
        return None
    if scene.ledger.score_raised:
        return None
    return ask(Ruling(scene.call(CallKind.GOAL, kick.team.opponents, "F21", Reason.UNSEEN_GOAL)), kick.team)


def _after_the_break(state: State, flick: Flick, attacks: Side | None) -> Outcome:
    if periods.is_over(state) and state.rules.timing.extra_time and state.tie_break is TieBreak.NONE:
        # Players who kick off again after a draw want a winner.
        wanting = replace(state, tie_break=TieBreak.EXTRA_TIME)
        state = wanting if periods.next_period(wanting) else state
    period = periods.next_period(state)
    if period is None:
        state, calls = _changed_ends(state, flick, attacks or state.home_attacks)
        return state, (_played_on(state, flick), *calls)
    by_the_book = state.home_attacks.opposite if period.changes_ends else state.home_attacks
    return _changed_ends(_next_period(state), flick, attacks or by_the_book)


def _next_period(state: State) -> State:
    """Starts the next period, or this one afresh if there is none: its half-time was only the referee's."""
    return replace(state, clock=Clock(period=state.clock.period + (periods.next_period(state) is not None)))


def _changed_ends(state: State, flick: Flick, attacks: Side) -> Outcome:
    call = state.notice(flick.t, CallKind.CHANGE_OF_ENDS, flick.team, state.period.rule)
    calls = () if attacks is state.home_attacks else (call,)
    return replace(state, phase=kick_off(flick.team), home_attacks=attacks), calls


def _played_in_the_break(state: State, interval: Interval, flick: Flick) -> Outcome:
    if flick.piece == BALL or interval.agreed:
        return state, ()
    lull = bool(interval.strays_t) and flick.t - interval.strays_t[-1] > UNHEEDED_S
    strays_t = (flick.t,) if lull else (*interval.strays_t, flick.t)
    if len(strays_t) < (UNHEEDED_PLAYS if strays_t[0] - interval.whistle_t < UNHEEDED_S else RESUMED_PLAYS):
        return replace(state, phase=replace(interval, strays_t=strays_t)), ()
    return replace(state, phase=OutOfStep(flick.team)), (_played_on(state, flick),)


def _played_on(state: State, flick: Flick) -> Call:
    return state.notice(flick.t, CallKind.NOTED, flick.team, state.period.rule, Reason.PLAYED_ON)
