"""R35-R36, R48-R54: the ball goes into touch, or dead."""

from dataclasses import replace

from referee.play.events import Crossing
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.judging import on_touchline
from referee.rules.margins import holds
from referee.rules.phases import CENTRE_SPOT
from referee.rules.rugby.measures import Kick, Rugby, from_own_25, is_lofted
from referee.rules.rugby.spots import drop_out_spot, scrum_spot
from referee.rules.rulings import Ruling, award, either, if_over, size_mm, unless
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.pieces import Team


def into_touch(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R54: a line-out where it crossed, against the last touch."""
    if not is_in_touch(scene, crossing):
        return None
    return if_over(crossing, award(line_out(scene, crossing)), scene.phase.team)


def kicked_into_touch(scene: Kick, crossing: Crossing) -> Ruling | None:
    """R48-R53: ground is gained from the 25, from a penalty, or with a bounce."""
    if not is_in_touch(scene, crossing):
        return None
    flick, kind, call = scene.flick, scene.phase.kind, line_out(scene, crossing)
    safe = from_own_25(scene, flick)
    ruling = award(replace(call, rule="R48" if holds(safe) else "R49"))
    if call.team is flick.team:
        ruling = award(replace(call, rule="R51"))
    elif kind is CallKind.PENALTY:
        ruling = award(replace(call, rule="R53"))
    elif kind is CallKind.KICK_OFF:
        ruling = unless_straight_out(scene, crossing, ruling, kick_off_straight_out(scene, call))
    elif kind is CallKind.DROP_OUT:
        spot = drop_out_spot(scene.pitch, scene.forward.opposite)
        direct = award(replace(call, kind=CallKind.SCRUM, rule="R52", at=spot), instead=scene.phase.restart)
        ruling = unless_straight_out(scene, crossing, ruling, direct)
    elif flick.ball and not (holds(safe) and safe.sure):
        level = on_touchline(scene.pitch, Point(flick.ball.at.x, crossing.ball.at.y))
        ruling = unless_straight_out(scene, crossing, ruling, award(replace(call, rule="R50", at=level)))
    return if_over(crossing, ruling, scene.phase.team)


def kick_off_straight_out(scene: Kick, out: Call) -> Ruling:
    """R6."""
    return award(replace(out, kind=CallKind.SCRUM, rule="R6", at=CENTRE_SPOT), instead=scene.phase.restart)


def unless_straight_out(scene: Kick, crossing: Crossing, bounced: Ruling, direct: Ruling) -> Ruling:
    """A bounce cannot be seen from above, so it is asked. A ball still in the air has likely had none."""
    assert direct.call is not None
    if not is_lofted(scene, scene.flick) or any(
        touch is not scene.flick.strike for touch in scene.flick.ball_touches
    ):
        return bounced
    direct = replace(
        direct, call=replace(direct.call, sure=False, reason=Reason.STRAIGHT_OUT, margin_mm=None)
    )
    in_the_air = holds(crossing.height_mm) and crossing.height_mm.sure
    return either(True, direct, bounced) if in_the_air else unless(bounced, direct)


def dead(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R35, R36: over the dead-ball line, or over the side of in-goal."""
    if is_in_touch(scene, crossing):
        return None
    exit_at, sent_by = crossing.ball.at, scene.flick.last_touch(crossing.t).team
    call = replace(line_out(scene, crossing), reason=Reason.BALL_DEAD)
    call = drop_out_or_scrum(scene, call, Side.of(exit_at.x), sent_by, exit_at)
    return if_over(crossing, award(call), scene.phase.team)


def drop_out_or_scrum(scene: Rugby, call: Call, end: Side, sent_by: Team, at: Point) -> Call:
    """R35, R36: the restart for a ball made dead at `end` goes against the side that sent it there."""
    attackers = scene.attackers_of(end)
    if sent_by is attackers:
        spot = drop_out_spot(scene.pitch, end)
        return replace(call, kind=CallKind.DROP_OUT, team=attackers.opponents, rule="R35", at=spot)
    return replace(call, kind=CallKind.SCRUM, team=attackers, rule="R36", at=scrum_spot(scene.pitch, at))


def is_in_touch(scene: Rugby, crossing: Crossing) -> bool:
    return crossing.axis is Axis.Y and not holds(_past_goal_line(scene, crossing))


def line_out(scene: Rugby, crossing: Crossing) -> Call:
    last = scene.flick.last_touch(crossing.t)
    place_known = crossing.axis is Axis.X or _past_goal_line(scene, crossing).sure
    return Call(
        t=crossing.t,
        kind=CallKind.LINE_OUT,
        team=last.team.opponents,
        sure=crossing.margin_mm.sure and last.sure and place_known,
        rule="R54",
        reason=Reason.BALL_OUT,
        at=on_touchline(scene.pitch, crossing.ball.at),
        margin_mm=size_mm(crossing.margin_mm),
        evidence=scene.show_crossing(crossing),
    )


def _past_goal_line(scene: Rugby, crossing: Crossing) -> Measured:
    end = Side.of(crossing.ball.at.x)
    return scene.pitch.goal_lines[end].cleared_by(crossing.ball, end)
