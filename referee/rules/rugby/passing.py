"""R11-R13: the pass."""

from dataclasses import replace

from referee.play.events import Settled
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import Evidence, LineAcross
from referee.rules.judging import Ruling, Scene, award, size_mm
from referee.rules.margins import holds
from referee.rules.phases import Loose, Passing, Release
from referee.rules.rugby.running import stopped
from referee.table.geometry import Measured
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL

Pass = Scene[RugbyPitch, Passing]


def cut_out(scene: Pass, rest: Settled) -> Ruling | None:
    """R13: the pass hits a stationary opponent."""
    return stopped(scene.flick, BALL, "R13", Reason.INTERCEPTED)


def thrown(scene: Pass, rest: Settled) -> Ruling:
    """R11, R12: forward if the ball's centre stops ahead of where it started. Otherwise it is gathered."""
    flick, start, end = scene.flick, scene.flick.ball, rest.after.get(BALL)
    release = None if flick.piece == BALL else Release(flick.t, flick.team, flick.before, flick.piece, "R12")
    loose = Loose(flick.team, from_pass=True, release=release, sent_by=flick.team)
    call = Call(
        t=flick.t,
        kind=CallKind.LOOSE_BALL,
        team=flick.team,
        sure=False,
        rule="R11",
        reason=Reason.FORWARD_PASS,
        evidence=Evidence(rest.t, rest.after),
    )
    if start is None or end is None:
        return Ruling(call, loose)
    gain = Measured(scene.forward * end.at.x, end.sigma_mm) - Measured(
        scene.forward * start.at.x, start.sigma_mm
    )
    call = replace(
        call,
        sure=gain.sure and rest.seen,
        at=end.at,
        margin_mm=size_mm(gain),
        evidence=Evidence(rest.t, rest.after, LineAcross(start.at.x, BALL)),
    )
    if holds(gain):
        return award(replace(call, kind=CallKind.SCRUM, team=flick.team.opponents, at=start.at))
    return Ruling(replace(call, rule="R12", reason=Reason.PASSED) if call.sure else call, loose)
