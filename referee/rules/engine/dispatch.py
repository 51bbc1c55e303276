"""Dispatch: putting an event to the judges of the present phase, and carrying out their ruling."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from referee.events import AtPosts, Crossing, Placed, Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine import hindsight, periods
from referee.rules.engine.flick import Flick, Role
from referee.rules.engine.judging import Judges, Scene
from referee.rules.engine.phases import Interval, Phase, Restart, SetPiece
from referee.rules.engine.rulings import Ruling
from referee.rules.engine.shoot_out import Shot, is_shoot_out
from referee.rules.engine.state import Outcome, Question, Score, Sequel, State, Turnover
from referee.rules.engine.verdicts import Verdict, amended, in_time
from referee.rules.inputs import Input
from referee.table import Team

ADDED_S = 30.0
"""S2: as long as the time in which wasting it is punished."""
FORFEIT_GOALS = 3
"""S21."""

EventT = TypeVar("EventT", Touch, Crossing, AtPosts, Settled, Placed, Flick, Input, Question)

_NO_JUDGES: Judges[Any, Any] = Judges()


def judges(state: State) -> Judges[Any, Any]:
    return state.rules.judges.get(type(state.phase), _NO_JUDGES)


def hear(
    state: State,
    flick: Flick,
    bench: Sequence[Callable[[Scene[Any, Any], EventT], Ruling | None]],
    event: EventT,
) -> Outcome:
    """Put an event to each judge on the bench in turn, until one says what phase follows.

    Each ruling is first changed by any verdicts that the players have given on it.
    """
    if not bench:
        return state, ()
    scene = state.scene(flick)
    remarks: tuple[Call, ...] = ()
    calls: tuple[Call, ...]
    for seat, judge in enumerate(bench, 1):
        if (ruling := judge(scene, event)) is None:
            continue
        if ruling.call and any(remark.amends for remark in remarks):
            # The players have settled this flick, so it raises no second question.
            ruling = replace(ruling, call=replace(ruling.call, sure=True))
        made = _restated(scene, ruling)
        made = state.question.put(made) if state.question else made
        verdicts = state.verdicts.get(made.call.ruling_id, ()) if made.call else ()
        # Shots are taken in turn whatever becomes of them, so no verdict on one comes too late.
        timely = verdicts if is_shoot_out(scene.phase) else in_time(verdicts)
        ruling = _amended(scene, made, timely)
        if timely == verdicts:
            state, calls = _enact(state, flick, ruling, event.t)
        else:
            meant = _amended(scene, made, verdicts)
            state, calls = _enact_late(state, flick, ruling, meant, verdicts[-1], bench[seat:], event)
        if isinstance(ruling.phase, Restart):
            # A flick that ends in a restart gets that call alone.
            return state, (*(remark for remark in remarks if remark.sure), *calls)
        remarks += calls
        if ruling.phase is not None:
            break
        scene = state.scene(flick)
    return state, remarks


def carry_out(state: State, call: Call, flick: Flick) -> tuple[State, Call]:
    """The state after the call, and the call with any points that it scored."""
    if call.team is None:
        return state, call
    if call.kind in state.rules.points:
        points = call.points or state.rules.points[call.kind]
        ledger = replace(state.ledger, scored=(call.team, points))
        state = replace(state, score=state.score.plus(call.team, points), ledger=ledger)
        return state, replace(call, points=points)
    return _without_points(state, call, call.team, flick), call


def annul_score(state: State) -> State:
    """The state without the points that the last play scored."""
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
            return replace(state, score=score, forfeited=True, is_ended=True)
        case _:
            return state


def _enact_late(
    state: State,
    flick: Flick,
    played_by: Ruling,
    meant: Ruling,
    verdict: Verdict,
    later_judges: Sequence[Callable[[Scene[Any, Any], EventT], Ruling | None]],
    event: EventT,
) -> Outcome:
    """Carry out a late overrule: `meant` gives the call and score, but play goes on from `played_by`."""
    assert verdict.late_t is not None
    played, _ = _enact(state, flick, played_by, event.t)
    corrected, calls = _enact(state, flick, meant, event.t)
    cut_short = played_by.phase is not None and played.score == state.score
    state = hindsight.as_played(played, corrected, verdict.late_t)
    if meant.phase is not None or not cut_short:
        return state, calls
    corrected, more = hear(corrected, flick, later_judges, event)
    state, scores = hindsight.with_sequel(state, Sequel(corrected, flick.number, verdict.late_t), more)
    return state, calls + scores


def _amended(scene: Scene[Any, Phase], ruling: Ruling, verdicts: Sequence[Verdict]) -> Ruling:
    return _restated(scene, amended(scene, ruling, verdicts)) if verdicts else ruling


def _restated(scene: Scene[Any, Phase], ruling: Ruling) -> Ruling:
    for restate in scene.rules.restated:
        ruling = restate(scene, ruling)
    return ruling


def _enact(state: State, flick: Flick, ruling: Ruling, now_t: float) -> Outcome:
    if ruling.ledger is not None:
        state = replace(state, ledger=ruling.ledger)
    if ruling.annuls_score:
        state = annul_score(state)
    if ruling.phase is not None:
        state = _enter(state, ruling.phase, flick, now_t)
    if ruling.stops_play:
        state = state.with_flicks_void()
    if ruling.call is None:
        return state, ()
    state, call = carry_out(state, ruling.call, flick)
    return state, (call,)


def _enter(state: State, phase: Phase, flick: Flick, now_t: float) -> State:
    was, ledger = state.phase, state.ledger
    if phase.team is not was.team:
        ledger = ledger.turned_over(now_t, phase.team)
    if isinstance(phase, Restart):
        if isinstance(was, Restart) and (was.team, was.kind, was.at) == (phase.team, phase.kind, phase.at):
            return replace(state, phase=phase)
        ledger = replace(ledger.counting_from(now_t), declaration=None, to_put_back={})
        return replace(
            state.with_flicks_void(), phase=phase, ledger=ledger, turnover=None, ruled_against=None
        )
    if phase.team is was.team:
        # No figure has played a ball out of a scrum, so no block has been earned.
        unplayed = isinstance(was, SetPiece)
        return replace(
            state, phase=phase, ruled_against=was.team.opponents if unplayed else state.ruled_against
        )
    lost_t = flick.ball_touches[-1].t if flick.ball_touches else flick.t
    return replace(
        state, phase=phase, ledger=ledger, turnover=Turnover(lost_t, now_t), ruled_against=was.team
    )
