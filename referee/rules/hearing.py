"""Putting an event to the judges of the present phase, and carrying out their ruling."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from referee.play.events import AtPosts, Crossing, Settled, Touch
from referee.rules.calls import Call, CallKind
from referee.rules.flick import Flick, Role
from referee.rules.judging import Judges, Ruling, Scene
from referee.rules.phases import Phase, Restart
from referee.rules.state import Outcome, State, Turnover

EventT = TypeVar("EventT", Touch, Crossing, AtPosts, Settled)


def judges(state: State) -> Judges[Any, Any]:
    return state.rules.judges.get(type(state.phase), Judges())


def hear(
    state: State,
    flick: Flick,
    bench: Sequence[Callable[[Scene[Any, Any], EventT], Ruling | None]],
    event: EventT,
) -> Outcome:
    scene = state.scene(flick)
    questions: tuple[Call, ...] = ()
    for judge in bench:
        ruling = judge(scene, event)
        if ruling is None:
            continue
        calls = (ruling.call,) if ruling.call else ()
        if ruling.phase is None:
            questions += calls
            continue
        state = _enter(state, ruling.phase, flick, event.t)
        if ruling.call:
            state = _carry_out(state, ruling.call, flick)
        return state, calls if isinstance(ruling.phase, Restart) else questions + calls
    return state, questions


def _enter(state: State, phase: Phase, flick: Flick, now_t: float) -> State:
    if isinstance(phase, Restart):
        return replace(state.with_flicks_void(), phase=phase, turnover=None, declaration=None)
    if phase.team is state.phase.team:
        return replace(state, phase=phase)
    lost_t = flick.ball_touches[-1].t if flick.ball_touches else flick.t
    declaration = state.declaration
    return replace(
        state,
        phase=phase,
        turnover=Turnover(lost_t, now_t),
        ruled_against=state.phase.team,
        declaration=declaration if declaration and declaration.team is phase.team else None,
    )


def _carry_out(state: State, call: Call, flick: Flick) -> State:
    if call.kind is CallKind.BACK:
        return replace(state.with_flick(replace(flick, role=Role.CALLED_BACK)), ruled_against=flick.team)
    if call.team and call.kind in state.rules.points:
        return replace(state, score=state.score.plus(call.team, state.rules.points[call.kind]))
    return state
