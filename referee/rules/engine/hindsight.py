"""Applying an overrule that comes after play has moved on. `late_overrule` decides whether it has.

What was played cannot be played again. So such a correction changes its own call and the score, and the match
goes on as it did: from the first call, and into extra time if the players thought that they were level.
"""

from dataclasses import replace

from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.flick import Role
from referee.rules.engine.phases import Restart
from referee.rules.engine.state import Outcome, Score, Sequel, State, Swing
from referee.rules.inputs import InputKind

_NEARLY = (Reason.IN_THE_NET, Reason.GROUNDED)
"""The questions to which yes is a score."""


def as_played(played: State, corrected: State, late_t: float) -> State:
    """The match as the first call left it, with the score that the corrected one gives."""
    phase = played.phase
    disallowed = played.score[phase.team] > corrected.score[phase.team]
    if isinstance(phase, Restart) and phase.kind is CallKind.CONVERSION and disallowed:
        phase = replace(phase, told=phase.told | {InputKind.NO})
    ledger = replace(played.ledger, scored=corrected.ledger.scored)
    return _rescored(replace(played, phase=phase, ledger=ledger), corrected.score, late_t)


def with_sequel(state: State, sequel: Sequel, calls: tuple[Call, ...]) -> Outcome:
    """Add any score from the rest of a flick that should not have been stopped. Nothing else counts."""
    score = state.score
    for call in calls:
        score = score.plus(call.team, call.points) if call.team and call.points else score
    flick = sequel.state.flick(sequel.flick)
    goes_on = flick is not None and flick.role is Role.PLAY
    state = replace(_rescored(state, score, sequel.late_t), sequel=sequel if goes_on else None)
    return state, tuple(call for call in calls if call.points or call.amends or call.reason in _NEARLY)


def caught_up(state: State, t: float) -> State:
    """Drop the swings made before `t`: from the time of a correction, the players know the true score."""
    if not state.swings:
        return state
    return replace(state, swings=tuple(swing for swing in state.swings if t <= swing.late_t))


def _rescored(state: State, score: Score, late_t: float) -> State:
    if score == state.score:
        return state
    ledger = replace(state.ledger, score_raised=score.total > state.score.total)
    swing = Swing(late_t, score.home_lead - state.score.home_lead)
    return replace(state, score=score, ledger=ledger, swings=(*state.swings, swing))
