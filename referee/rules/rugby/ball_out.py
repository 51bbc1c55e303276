"""R35-R36, R54: the ball goes into touch, or dead."""

from dataclasses import replace

from referee.play.events import Crossing
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.judging import Ruling, award, if_over, size_mm
from referee.rules.margins import holds
from referee.rules.rugby.measures import Rugby
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.pieces import Team

SCRUM_OUT_YARDS = 5
"""R36: from the goal line. It is kept as far in from touch, so that the scrum fits on the pitch."""


def into_touch(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R54: a line-out where it crossed, against the last touch."""
    if crossing.axis is not Axis.Y or holds(_past_goal_line(scene, crossing)):
        return None
    return if_over(crossing, award(_line_out(scene, crossing)), scene.phase.team)


def dead(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R35, R36: over the dead-ball line, or over the side of in-goal."""
    if crossing.axis is Axis.Y and not holds(_past_goal_line(scene, crossing)):
        return None
    exit_at, sent_by = crossing.ball.at, scene.flick.last_touch(crossing.t).team
    call = replace(_line_out(scene, crossing), reason=Reason.BALL_DEAD)
    call = drop_out_or_scrum(scene, call, Side.of(exit_at.x), sent_by, exit_at)
    return if_over(crossing, award(call), scene.phase.team)


def drop_out_or_scrum(scene: Rugby, call: Call, end: Side, sent_by: Team, at: Point) -> Call:
    """R35, R36: the restart for a ball made dead at `end` goes against the side that sent it there."""
    pitch, attackers = scene.pitch, scene.attackers_of(end)
    if sent_by is attackers:
        spot = Point(pitch.twenty_fives[end].middle_mm, 0.0)
        return replace(call, kind=CallKind.DROP_OUT, team=attackers.opponents, rule="R35", at=spot)
    out_mm = SCRUM_OUT_YARDS * pitch.yard_mm
    widest_mm = pitch.width_mm / 2 - out_mm
    spot = Point(pitch.goal_lines[end].middle_mm - end * out_mm, min(max(at.y, -widest_mm), widest_mm))
    return replace(call, kind=CallKind.SCRUM, team=attackers, rule="R36", at=spot)


def _line_out(scene: Rugby, crossing: Crossing) -> Call:
    last, exit_at = scene.flick.last_touch(crossing.t), crossing.ball.at
    place_known = crossing.axis is Axis.X or _past_goal_line(scene, crossing).sure
    return Call(
        t=crossing.t,
        kind=CallKind.LINE_OUT,
        team=last.team.opponents,
        sure=crossing.margin_mm.sure and last.sure and place_known,
        rule="R54",
        reason=Reason.BALL_OUT,
        at=Point(exit_at.x, scene.pitch.touchlines[Side.of(exit_at.y)].middle_at(exit_at)),
        margin_mm=size_mm(crossing.margin_mm),
        evidence=scene.show_crossing(crossing),
    )


def _past_goal_line(scene: Rugby, crossing: Crossing) -> Measured:
    end = Side.of(crossing.ball.at.x)
    return scene.pitch.goal_lines[end].cleared_by(crossing.ball, end)
