"""R6, R46, R47: restart kicks that do not go far enough. Each gives the opponents a scrum."""

from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.evidence import BallAndLine, Evidence
from referee.rules.margins import any_of, holds, surely_fails
from referee.rules.phases import CENTRE_SPOT
from referee.rules.rugby.measures import Kick
from referee.rules.rulings import Ruling, ask, award
from referee.table.geometry import Point
from referee.table.markings import Line
from referee.table.pieces import BALL


def kick_off(scene: Kick, rest: Settled) -> Ruling | None:
    """R6: short of the ten-yard line. The opponents may have it taken again instead."""
    if scene.phase.kind is not CallKind.KICK_OFF:
        return None
    return _short_of(
        scene, rest, scene.pitch.ten_yard_lines[scene.forward], "R6", CENTRE_SPOT, may_retake=True
    )


def drop_out(scene: Kick, rest: Settled) -> Ruling | None:
    """R46: short of the 25. Likewise."""
    ball, line = scene.flick.ball, scene.pitch.twenty_fives[scene.forward.opposite]
    if scene.phase.kind is not CallKind.DROP_OUT or ball is None:
        return None
    return _short_of(scene, rest, line, "R46", ball.at, may_retake=True)


def from_a_mark(scene: Kick, rest: Settled) -> Ruling | None:
    """R47: short of the mark."""
    mark = scene.phase.restart.at if scene.phase.restart else None
    if scene.phase.kind is not CallKind.MARK or mark is None:
        return None
    line = replace(scene.pitch.halfway, middle_mm=mark.x, width_mm=0.0, waver_mm=())
    return _short_of(scene, rest, line, "R47", mark, may_retake=False)


def _short_of(
    scene: Kick, rest: Settled, line: Line, rule: str, spot: Point, may_retake: bool
) -> Ruling | None:
    """A ball that got over and was knocked back has gone far enough."""
    flick, ball = scene.flick, rest.after.get(BALL)
    if ball is None:
        return None
    reached = [
        ball,
        *(replace(ball, at=touch.at) for touch in flick.ball_touches if touch is not flick.strike),
    ]
    short = -any_of(*(line.cleared_by(each, scene.forward) for each in reached))
    if surely_fails(short):
        return None
    evidence = Evidence(rest.t, rest.after, BallAndLine(line))
    call = scene.call(CallKind.SCRUM, flick.team.opponents, rule, Reason.SHORT, spot, short, evidence)
    scrum = award(call, instead=scene.phase.restart if may_retake else None)
    return scrum if holds(short) else ask(scrum, flick.team)
