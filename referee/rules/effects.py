"""What a call does to the match besides changing its phase: the score, the tally, the clock."""

from dataclasses import replace

from referee.rules import periods
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.flick import Flick, Role
from referee.rules.phases import Interval
from referee.rules.shoot_out import Shot
from referee.rules.state import Score, State
from referee.table.pieces import Team

ADDED_S = 30.0
"""S2: as long as the time in which wasting it is punished."""
FORFEIT_GOALS = 3
"""S21."""


def carry_out(state: State, call: Call, flick: Flick) -> tuple[State, Call]:
    """The state after the call, and the call with any points that it scored."""
    if call.team is None:
        return state, call
    if call.kind in state.rules.points:
        points = call.points or state.rules.points[call.kind]
        ledger = replace(state.ledger, scored=(call.team, points))
        return replace(state, score=state.score.plus(call.team, points), ledger=ledger), replace(
            call, points=points
        )
    return _without_points(state, call, call.team, flick), call


def annul_score(state: State) -> State:
    if state.ledger.scored is None:
        return state
    team, points = state.ledger.scored
    score = state.score.plus(team, -min(points, state.score[team]))
    return replace(state, score=score, ledger=replace(state.ledger, scored=None))


def _without_points(state: State, call: Call, team: Team, flick: Flick) -> State:
    match call.kind:
        case CallKind.BACK if state.flick(flick.number):
            state = state.with_flick(replace(flick, role=Role.CALLED_BACK))
            return replace(state, ruled_against=flick.team, ledger=state.ledger.expecting(flick.disturbed))
        case CallKind.SHOOT_OUT_GOAL | CallKind.SHOOT_OUT_MISS:
            shot = Shot(team, call.kind is CallKind.SHOOT_OUT_GOAL)
            return periods.at_next_shot(replace(state, shots=(*state.shots, shot)), team)
        case CallKind.SHOOT_OUT if call.rule == "F6" and not state.flick(flick.number):
            # The appeal came after the miss had been counted.
            return replace(state, shots=state.shots[:-1])
        case CallKind.ADDED_TIME:
            phase = state.phase.interrupted if isinstance(state.phase, Interval) else state.phase
            return replace(
                state, phase=phase, clock=replace(state.clock, added_s=state.clock.added_s + ADDED_S)
            )
        case CallKind.CARD if call.reason is Reason.RED_CARD:
            beaten = state.score[team.opponents] - state.score[team] >= FORFEIT_GOALS
            score = state.score if beaten else Score().plus(team.opponents, FORFEIT_GOALS)
            return replace(state, score=score, forfeited=True)
        case _:
            return state
