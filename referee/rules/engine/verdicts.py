"""Verdicts: what becomes of a ruling when the players overrule it, or answer its question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.judging import Scene
from referee.rules.engine.phases import Interval, OutOfStep, Phase, Restart
from referee.rules.engine.rulings import Ruling, ball_spot
from referee.rules.engine.shoot_out import is_shoot_out
from referee.rules.inputs import ANSWERS, InputKind

_FOR_THE_OTHER_SIDE = {
    CallKind.CORNER: CallKind.GOAL_KICK,
    CallKind.GOAL_KICK: CallKind.CORNER,
    CallKind.BACK: CallKind.POSSESSION,
    CallKind.PLAY_ON: CallKind.POSSESSION,
}
_CONVERTED_OR_NOT = {CallKind.CONVERSION: CallKind.KICK_MISSED, CallKind.KICK_MISSED: CallKind.CONVERSION}


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the players said of a ruling, such as yes, undo or other team."""

    kind: InputKind
    late_t: float | None = None
    """When it was given, if that was too late for play to go by it."""


def in_time(verdicts: tuple[Verdict, ...]) -> tuple[Verdict, ...]:
    """The verdicts that had made the ruling what it was when play went on."""
    while verdicts and verdicts[-1].late_t is not None:
        verdicts = verdicts[:-1]
    return verdicts


def amended(scene: Scene[Any, Phase], ruling: Ruling, verdicts: Sequence[Verdict]) -> Ruling:
    """The ruling as the players would have it. Their word is never in doubt."""
    asked, ruling_id = ruling, ruling.called.ruling_id
    for verdict in verdicts:
        # An answer is to the question as it was put, whatever has been said of it since.
        ruling = _amend(
            scene, asked if verdict.kind in (*ANSWERS, InputKind.RESTORE) else ruling, verdict.kind
        )
    return replace(ruling, call=replace(ruling.called, sure=True, amends=ruling_id))


def plainly_amended(call: Call, first: Call, verdict: InputKind) -> Call:
    """A call as a verdict leaves it, where there is no play to judge again. Only its own score changes.

    `first` is the call as it was first made, which yes gives back.
    """
    if verdict in (InputKind.RESTORE, InputKind.YES):
        return replace(first, sure=True, amends=first.ruling_id)
    call = replace(
        call, sure=True, reason=Reason.OVERRULED, margin_mm=None, gap_mm=None, amends=first.ruling_id
    )
    if verdict is not InputKind.OTHER_TEAM or call.team is None:
        return replace(call, kind=CallKind.PLAY_ON, points=None, direct=None)
    if call.kind is CallKind.CONVERSION and first.reason is not Reason.AWARDED:
        return replace(call, kind=CallKind.KICK_MISSED, team=call.team.opponents, points=None)
    return replace(call, kind=_FOR_THE_OTHER_SIDE.get(call.kind, call.kind), team=call.team.opponents)


def given(scene: Scene[Any, Phase], call: Call) -> Ruling | None:
    """The ruling for a call that the players make, with its restart on the proper spot."""
    assert call.team is not None
    phase = scene.rules.follows(scene, call.kind, call.team, call.at or scene.ball_at)
    if phase is None:
        return None
    if isinstance(phase, Restart) and phase.kind is call.kind:
        direct = bool(call.direct) if call.kind is CallKind.FREE_KICK else None
        phase, call = replace(phase, direct=direct), replace(call, at=phase.at, direct=direct)
    return Ruling(call, phase, stops_play=True)


def _amend(scene: Scene[Any, Phase], ruling: Ruling, verdict: InputKind) -> Ruling:
    call = replace(ruling.called, reason=Reason.OVERRULED, margin_mm=None, gap_mm=None, points=None)
    play_on = replace(call, kind=CallKind.PLAY_ON, team=scene.phase.team, direct=None)
    match verdict:
        case InputKind.RESTORE:
            return ruling
        case InputKind.YES:
            return ruling.if_yes or ruling
        case InputKind.PLAY_ON | InputKind.OTHER_TEAM if call.kind is CallKind.NO_PLAY:
            return ruling.if_yes or Ruling(play_on, OutOfStep(scene.flick.team))
        case InputKind.NO:
            return ruling.if_no or Ruling(play_on)
        case InputKind.OTHER_TEAM if call.kind is CallKind.PLAY_ON and isinstance(
            scene.phase, Restart | Interval
        ):
            # An appeal over a dead ball leaves nobody in possession, and what was to come still stands.
            return Ruling(play_on)
        case InputKind.OTHER_TEAM:
            return _for_the_other_side(scene, ruling, call)
        case InputKind.UNDO if (found := scene.flick.found) and call.kind is not CallKind.PLAY_ON:
            return Ruling(replace(play_on, team=found.team, reason=Reason.UNDONE), found, stops_play=True)
        case InputKind.UNDO:
            return Ruling(replace(play_on, reason=Reason.UNDONE))
        case _:
            return Ruling(play_on)


def _for_the_other_side(scene: Scene[Any, Phase], ruling: Ruling, call: Call) -> Ruling:
    assert call.team is not None
    kind = _FOR_THE_OTHER_SIDE.get(call.kind, call.kind)
    if (call.kind, call.rule) in ((CallKind.DROP_OUT, "R35"), (CallKind.SCRUM, "R36")):
        kind = CallKind.SCRUM if call.kind is CallKind.DROP_OUT else CallKind.DROP_OUT
    if scene.flick.took(CallKind.CONVERSION) and call.kind in _CONVERTED_OR_NOT:
        # Only the side that scored the try can convert it, and the kick-off is the same either way.
        return Ruling(replace(call, kind=_CONVERTED_OR_NOT[kind], team=call.team.opponents), ruling.phase)
    # Another kind of restart has its own spot, which follows from where the ball went.
    at = call.at if kind is call.kind else ball_spot(call.evidence.layout)
    played_on = call.kind is CallKind.PLAY_ON
    call = replace(call, kind=kind, team=call.team.opponents, at=at)
    if ruled := given(scene, call):
        # A ball that only changes hands is still live, and may yet go out. But the rest of a flick
        # that was let go on would hand the ball straight back.
        return replace(ruled, stops_play=played_on)
    if is_shoot_out(scene.phase):
        # The other side has no shot left.
        return ruling
    return Ruling(call, ruling.phase and replace(ruling.phase, team=ruling.phase.team.opponents))
