"""R7-R8, R12-R14, R39: going for a loose ball."""

from dataclasses import replace

from referee.play.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import Evidence, LineAcross
from referee.rules.judging import Scene
from referee.rules.margins import holds
from referee.rules.misses import miss_call
from referee.rules.phases import Holding, Loose, OutOfStep
from referee.rules.rugby.measures import Finish, finish, played_from_in_goal
from referee.rules.rulings import Ruling, ask, award, either, size_mm
from referee.table.geometry import Axis, Measured, Side
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL

Gather = Scene[RugbyPitch, Loose]


def offside_at_touch(scene: Gather, touch: Touch) -> Ruling | None:
    return _offside(scene, touch.t, touch.sure) if touch is scene.flick.strike else None


def offside_at_miss(scene: Gather, rest: Settled) -> Ruling | None:
    """Trying to gather is offence enough."""
    return _offside(scene, scene.flick.t, sure=True) if scene.flick.missed else None


def _offside(scene: Gather, t: float, sure: bool) -> Ruling | None:
    """R12, R39: a receiver must be deeper than the passer, and a chaser no further on than the ball was."""
    release, piece = scene.phase.release, scene.flick.piece
    if release is None or release.team is not piece.team or not {piece, release.mark} <= set(release.layout):
        return None
    line = release.layout[release.mark].edge(Axis.X, scene.forward)
    lead = (
        Measured(0.0) if piece == release.mark else release.layout[piece].edge(Axis.X, scene.forward) - line
    )
    offside = holds(lead) if release.mark == BALL else lead.value >= 0
    if lead.sure and not offside:
        return None
    call = Call(
        t=t,
        kind=CallKind.PENALTY,
        team=release.team.opponents,
        sure=sure and lead.sure,
        rule=release.rule,
        reason=Reason.OFFSIDE,
        at=release.layout[piece].at,
        margin_mm=None if piece == release.mark else size_mm(lead),
        evidence=Evidence(release.t, release.layout, LineAcross(scene.forward * line.value, piece)),
    )
    return award(call) if offside else ask(award(call), release.team)


def missed(scene: Gather, rest: Settled) -> Ruling | None:
    """R8, R13, R34: the sides take turns to gather, but a dropped pass hands the ball over."""
    flick, opponents = scene.flick, scene.flick.team.opponents
    if not flick.missed:
        return None
    if scene.phase.from_pass:
        return Ruling(miss_call(flick, rest, CallKind.POSSESSION, "R13"), Holding(opponents))
    rule = "R34" if any(played_from_in_goal(scene, end) for end in Side) else "R8"
    return Ruling(miss_call(flick, rest, CallKind.LOOSE_BALL, rule), replace(scene.phase, team=opponents))


def rolled(scene: Gather, rest: Settled) -> Ruling | None:
    """An oval ball may topple or roll on. That is nobody's attempt, so the same side is still to gather."""
    return Ruling(phase=scene.phase) if scene.flick.by_itself else None


def lost_from_view(scene: Gather, rest: Settled) -> Ruling | None:
    """With no gap to measure, the players' next flick will show how it went."""
    return None if finish(scene.flick, rest) else Ruling(phase=OutOfStep(scene.phase.team))


def knock_on(scene: Gather, rest: Settled) -> Ruling | None:
    """R14: the figure touches the ball but does not finish close. The scrum is where it touched."""
    end = finish(scene.flick, rest)
    return _gather(scene, end) if end and end.close.value < 0 else None


def gathered(scene: Gather, rest: Settled) -> Ruling | None:
    """R7: the figure touches the ball and finishes close."""
    end = finish(scene.flick, rest)
    return _gather(scene, end, close=True) if end else None


def _gather(scene: Gather, end: Finish, close: bool = False) -> Ruling:
    flick, phase = scene.flick, scene.phase
    assert flick.strike is not None
    held = gather_call(scene, end, end.close, CallKind.POSSESSION, "R7", Reason.GATHERED)
    passer = phase.runner_passed if phase.from_pass and phase.runner_passed != flick.piece else None
    opponents = flick.team.opponents
    scrum = replace(
        held, kind=CallKind.SCRUM, team=opponents, rule="R14", reason=Reason.KNOCK_ON, at=flick.strike.at
    )
    holding = Holding(flick.team, offside=passer, receiver=flick.piece)
    return either(close, Ruling(held, holding), award(scrum, instead=Holding(opponents)))


def gather_call(
    scene: Gather, end: Finish, margin: Measured, kind: CallKind, rule: str, reason: Reason
) -> Call:
    """A call for the gathering side, with the gap that was measured."""
    return Call(
        t=scene.flick.t,
        kind=kind,
        team=scene.flick.team,
        sure=margin.sure and end.seen,
        rule=rule,
        reason=reason,
        at=end.ball.at,
        margin_mm=size_mm(margin),
        gap_mm=end.gap.value,
        evidence=end.evidence,
    )
