"""Putting an event to the judges of the present phase, and carrying out their ruling."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from referee.events import AtPosts, Crossing, Placed, Settled, Touch
from referee.rules import hindsight
from referee.rules.calls import Call
from referee.rules.effects import annul_score, carry_out
from referee.rules.flick import Flick
from referee.rules.inputs import Input
from referee.rules.judging import Judges, Scene
from referee.rules.phases import Phase, Restart, SetPiece
from referee.rules.questions import Question
from referee.rules.rulings import Ruling
from referee.rules.shoot_out import is_shoot_out
from referee.rules.state import Outcome, Sequel, State, Turnover
from referee.rules.verdicts import Verdict, amended, heeded_of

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
        verdicts = state.verdicts.get(made.call.docket, ()) if made.call else ()
        # Shots are taken in turn whatever becomes of them, so no word on one comes too late.
        heeded = verdicts if is_shoot_out(scene.phase) else heeded_of(verdicts)
        ruling = _amended(scene, made, heeded)
        if heeded == verdicts:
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


def _enact_late(
    state: State,
    flick: Flick,
    heeded: Ruling,
    meant: Ruling,
    verdict: Verdict,
    unheard: Sequence[Callable[[Scene[Any, Any], EventT], Ruling | None]],
    event: EventT,
) -> Outcome:
    """The call and the score are those of `meant`, but play goes on from `heeded`."""
    assert verdict.late_t is not None
    played, _ = _enact(state, flick, heeded, event.t)
    corrected, calls = _enact(state, flick, meant, event.t)
    cut_short = heeded.phase is not None and played.score == state.score
    state = hindsight.as_played(played, corrected, verdict.late_t)
    if meant.phase is not None or not cut_short:
        return state, calls
    corrected, more = hear(corrected, flick, unheard, event)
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
