"""R11-R13, R16-R17: the pass, and setting the passer back onside."""

from dataclasses import replace

from referee.events import Placed, Settled, Touch
from referee.rules.calls import CallKind, Evidence, LineAcross, Reason
from referee.rules.engine.flick import Flick, partner
from referee.rules.engine.judging import Scene
from referee.rules.engine.phases import Holding, Loose, Passing, Release
from referee.rules.engine.rulings import Ruling, as_asked, award, decided_by, doubted, holds
from referee.rules.engine.shared_judges import BY_EYE_MM, CARRIED_MM, played_again, went_back
from referee.rules.measurement import Landmark
from referee.rules.rugby.measures import Kick, Rugby, Run, finish, is_a_guess
from referee.rules.rugby.running import stopped
from referee.table import BALL, TWO_INCHES_MM, Axis, Measured, Point, Position, RugbyPitch

Pass = Scene[RugbyPitch, Passing]

BACKWARDS_MM = 20.0
"""An oval ball that is flicked sideways, or that topples, loses less ground than its own length."""
WELL_BACK_MM = 50.0
"""A pass that has lost this much ground did not end forward, whatever a hand then hid."""


def undeclared(scene: Rugby, rest: Settled) -> Ruling | None:
    """R9: a ball sent backwards was passed, by a figure set beside it under a hand."""
    is_a_pass = _sent_back_mm(scene, scene.flick, rest.after.get(BALL)) > BACKWARDS_MM
    return thrown(scene, rest) if is_a_pass else None


def taken_for_a_kick(scene: Kick, rest: Settled) -> Ruling | None:
    """R9: likewise if a team-mate of the runner sent it, since nobody kicks for ground backwards."""
    return None if scene.phase.restart or scene.flick.missed or rest.flew else undeclared(scene, rest)


def received(scene: Kick, rest: Settled) -> Ruling | None:
    """R7, R9: a run that lost any ground was a pass, if a team-mate then gathers the ball."""
    flick, run, end = scene.flick, scene.last_play, finish(scene, rest)
    if scene.phase.restart or flick.declared or end is None or not holds(end.close):
        return None
    if run is None or run.team is not flick.team or not isinstance(run.found, Holding):
        return None
    if _sent_back_mm(scene, run, flick.ball) <= 0:
        return None
    call = scene.call(CallKind.POSSESSION, flick.team, "R7", Reason.GATHERED, end.ball.at, end.close)
    call = replace(call, sure=end.close.sure and end.seen, gap_mm=end.gap.value)
    return Ruling(call, Holding(flick.team, passer=run.piece, receiver=flick.piece))


def cut_out(scene: Pass, rest: Settled) -> Ruling | None:
    """R13: the pass hits a stationary opponent."""
    return stopped(scene, BALL, "R13", Reason.INTERCEPTED)


def thrown(scene: Rugby, rest: Settled) -> Ruling:
    """R11, R12: forward if the ball's centre stops ahead of where it started. Otherwise it is gathered."""
    flick, start, end = scene.flick, scene.flick.ball, rest.after.get(BALL)
    release = None if flick.piece == BALL else Release(flick.t, flick.team, flick.before, flick.piece, "R12")
    was_runner = isinstance(flick.found, Holding) and flick.found.runner == flick.piece
    loose = Loose(flick.team, True, release, flick.team, runner_passed=flick.piece if was_runner else None)
    call = scene.call(
        CallKind.LOOSE_BALL, flick.team, "R12", Reason.PASSED, shown=Evidence(rest.t, rest.after)
    )
    forward = False
    if start is None or end is None:
        call = replace(call, sure=False)
    else:
        ends, starts = (Measured(scene.forward * ball.at.x, ball.sigma_mm) for ball in (end, start))
        between, points = (Landmark.BALL_START, Landmark.BALL_CENTRE), (Point(start.at.x, end.at.y), end.at)
        ruler = scene.ruler(rest.t, rest.after)
        gain = ruler.finding(ends - starts, BALL, between, points, LineAcross(start.at.x, BALL))
        is_plain = rest.seen or gain.value < (-WELL_BACK_MM if is_a_guess(end) else 0)
        call = decided_by(replace(call, sure=gain.sure and is_plain, at=end.at), gain)
        forward = holds(gain)
    spot = start.at if start else scene.ball_at
    scrum = replace(
        call, kind=CallKind.SCRUM, team=flick.team.opponents, rule="R11", reason=Reason.FORWARD_PASS, at=spot
    )
    if forward and _is_only_supposed(flick):
        return doubted(award(scrum))
    return as_asked(forward, award(scrum), Ruling(call, loose))


def onside_spot(scene: Run) -> Point | None:
    """R17: where the passer is still to go: straight back, two inches deeper than the receiver."""
    phase, forward = scene.phase, scene.end_attacked_by(scene.phase.team)
    passer, receiver = (scene.layout.get(each) if each else None for each in (phase.offside, phase.receiver))
    if passer is None or receiver is None or is_a_guess(passer):
        return None
    short_mm = TWO_INCHES_MM - (receiver.edge(Axis.X, forward) - passer.edge(Axis.X, forward)).value
    is_short = short_mm > max(BY_EYE_MM, 2 * passer.sigma_mm)
    return Point(passer.at.x - forward * short_mm, passer.at.y) if is_short else None


def flicked_back(scene: Rugby, rest: Settled) -> Ruling | None:
    """R17: flicking the passer back is never a miss. Hands may have hidden which figure he was."""
    flick, found = scene.flick, scene.flick.found
    if isinstance(found, Loose):
        is_passer = found.from_pass and found.release is not None and flick.piece == found.release.mark
        return Ruling(phase=found) if is_passer and went_back(scene, rest) else None
    if not isinstance(found, Holding) or found.receiver in (None, flick.piece) or flick.moved_ball:
        return None
    is_passer = flick.piece == found.passer and not flick.declared
    return Ruling(phase=found) if is_passer or went_back(scene, rest) else None


def early_advance(scene: Run, touch: Touch) -> Ruling | None:
    """R16: a play before the passer is back onside is put back, once. After that it is waived."""
    spot, passer = onside_spot(replace(scene, layout=scene.flick.before)), scene.phase.offside
    if touch is not scene.flick.strike or spot is None or passer is None:
        return None
    ruling = played_again(scene, touch, "R16", Reason.OFFSIDE, replace(scene.phase, offside=None))
    return replace(ruling, ledger=scene.ledger.expecting({passer: spot}))


def set_back_crookedly(scene: Run, placed: Placed) -> Ruling | None:
    """R17: the passer goes straight back."""
    stood, stands = scene.flick.before.get(placed.piece), placed.after.get(placed.piece)
    if placed.piece != scene.phase.offside or not (stood and stands) or scene.ledger.declaration:
        return None
    strayed = abs(stands.at.y - stood.at.y) > CARRIED_MM
    return scene.advise("R17", Reason.OUT_OF_PLACE, stands.at) if strayed else None


def _sent_back_mm(scene: Rugby, play: Flick, end: Position | None) -> float:
    """The ground that an undeclared play lost. It is none if the ball came back off an opponent."""
    came_back = any(partner(touch, BALL).team is not play.team for touch in play.ball_touches)
    if play.declared or came_back or play.ball is None or end is None:
        return 0.0
    return scene.forward * (play.ball.at.x - end.at.x)


def _is_only_supposed(flick: Flick) -> bool:
    """Whether nobody said that it was a pass, nor was the passer seen set down. It may have been a run."""
    was_said = flick.takes is not None or (flick.declared is not None and flick.declared.passer is None)
    return not was_said and is_a_guess(flick.before.get(flick.piece))
