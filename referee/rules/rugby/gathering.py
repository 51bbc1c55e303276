"""R7-R8, R12-R14, R39: going for a loose ball."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Evidence, LineAcross, Reason
from referee.rules.engine.judging import Scene
from referee.rules.engine.phases import Holding, Loose, OutOfStep
from referee.rules.engine.rulings import Ruling, ask, award, either, holds
from referee.rules.engine.shared_judges import miss_call
from referee.rules.rugby.measures import Finish, finish, played_from_in_goal
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL

Gather = Scene[RugbyPitch, Loose]


def offside_at_touch(scene: Gather, touch: Touch) -> Ruling | None:
    """R12, R39: a figure that was offside touches the ball."""
    return _offside(scene, touch.t, touch.sure) if touch is scene.flick.strike else None


def offside_at_miss(scene: Gather, rest: Settled) -> Ruling | None:
    """R12, R39: one that was offside misses it. Trying to gather is offence enough."""
    return _offside(scene, scene.flick.t, sure=True) if scene.flick.missed else None


def missed(scene: Gather, rest: Settled) -> Ruling | None:
    """R8, R13, R34: a gather misses. If it did touch, the ball hardly moved, and is his if he is close."""
    if not scene.flick.missed:
        return None
    ruling, figure, ball = _miss(scene, rest), rest.after.get(scene.flick.piece), rest.after.get(BALL)
    if figure is None or ball is None or _is_in_goal(scene):
        return ruling
    end = Finish(figure, ball, figure.gap(ball), seen=True, evidence=Evidence(rest.t, rest.after))
    return replace(ruling, if_no=_gather(scene, end, ball.at))


def rolled(scene: Gather, rest: Settled) -> Ruling | None:
    """An oval ball topples or rolls on. That is nobody's attempt, so the same side is still to gather."""
    return Ruling(phase=scene.phase) if scene.flick.by_itself else None


def lost_from_view(scene: Gather, rest: Settled) -> Ruling | None:
    """There is no gap to measure, so the players' next flick is left to show how it went."""
    return None if finish(scene.flick, rest) else Ruling(phase=OutOfStep(scene.phase.team))


def knock_on(scene: Gather, rest: Settled) -> Ruling | None:
    """R14: the figure touches the ball but does not finish close. The scrum is where it touched."""
    end = finish(scene.flick, rest)
    return gathered(scene, rest) if end and end.close.value < 0 else None


def gathered(scene: Gather, rest: Settled) -> Ruling | None:
    """R7: the figure touches the ball and finishes close."""
    strike, end = scene.flick.strike, finish(scene.flick, rest)
    if strike is None or end is None:
        return None
    ruling = _gather(scene, end, strike.at)
    # If the gap is plain, it is the touch that was in doubt, so "no" means a miss.
    return replace(ruling, if_no=_miss(scene, rest)) if end.close.sure and not strike.sure else ruling


def gather_call(
    scene: Gather, end: Finish, margin: Measured, kind: CallKind, rule: str, reason: Reason
) -> Call:
    """A call for the gathering side, with the gap that was measured."""
    call = scene.call(kind, scene.flick.team, rule, reason, end.ball.at, margin, end.evidence)
    return replace(call, sure=margin.sure and end.seen, gap_mm=end.gap.value)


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
    opponents = release.team.opponents
    evidence = Evidence(release.t, release.layout, LineAcross(scene.forward * line.value, piece))
    at, margin = release.layout[piece].at, None if piece == release.mark else lead
    call = scene.call(CallKind.PENALTY, opponents, release.rule, Reason.OFFSIDE, at, margin, evidence)
    call = replace(call, t=t, sure=sure and lead.sure)
    return award(call) if offside else ask(award(call), release.team)


def _miss(scene: Gather, rest: Settled) -> Ruling:
    """The ruling on a miss. The sides take turns to gather, but a dropped pass hands the ball over."""
    opponents = scene.flick.team.opponents
    if scene.phase.from_pass:
        return Ruling(miss_call(scene, rest, CallKind.POSSESSION, "R13"), Holding(opponents))
    rule = "R34" if _is_in_goal(scene) else "R8"
    return Ruling(miss_call(scene, rest, CallKind.LOOSE_BALL, rule), replace(scene.phase, team=opponents))


def _is_in_goal(scene: Gather) -> bool:
    return any(played_from_in_goal(scene, end) for end in Side)


def _gather(scene: Gather, end: Finish, touched_at: Point) -> Ruling:
    flick, phase = scene.flick, scene.phase
    held = gather_call(scene, end, end.close, CallKind.POSSESSION, "R7", Reason.GATHERED)
    passer = phase.runner_passed if phase.from_pass and phase.runner_passed != flick.piece else None
    opponents = flick.team.opponents
    scrum = replace(
        held, kind=CallKind.SCRUM, team=opponents, rule="R14", reason=Reason.KNOCK_ON, at=touched_at
    )
    holding = Holding(flick.team, offside=passer, receiver=flick.piece)
    return either(end.close.value >= 0, Ruling(held, holding), award(scrum, instead=Holding(opponents)))
