"""R35-R36, R48-R54: the ball goes into touch, or dead."""

from dataclasses import replace

from referee.events import Crossing
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.judging import on_touchline
from referee.rules.engine.phases import CENTRE_SPOT, awaits
from referee.rules.engine.rulings import (
    Ruling,
    as_asked,
    award,
    holds,
    if_over,
    surely_fails,
    surely_holds,
    unless,
    unmeasured,
)
from referee.rules.rugby.measures import Kick, Rugby, drop_out_spot, from_own_25, is_lofted, scrum_spot
from referee.table import BALL, Axis, Measured, Point, Side, Team


def into_touch(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R54: a line-out where it crossed, against the last touch."""
    if not is_in_touch(scene, crossing):
        return None
    return in_touch(scene, crossing, award(line_out(scene, crossing)))


def penalty_into_touch(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R53: a penalty goes into touch, however the kick was seen. One that deflects is R51's."""
    if not (is_in_touch(scene, crossing) and is_from_a_penalty(scene)):
        return None
    call = line_out(scene, crossing)
    rule = "R51" if call.team is scene.flick.team else "R53"
    return in_touch(scene, crossing, award(replace(call, rule=rule)))


def is_from_a_penalty(scene: Rugby) -> bool:
    """Whether it took a penalty. A low kick, by a kicker taken for a figure, looks like a run."""
    found = scene.flick.found
    return found is not None and awaits(found, CallKind.PENALTY) and found.team is scene.flick.team


def kicked_into_touch(scene: Kick, crossing: Crossing) -> Ruling | None:
    """R48-R52: ground is gained from the 25, or with a bounce."""
    if not is_in_touch(scene, crossing):
        return None
    flick, kind, call = scene.flick, scene.phase.kind, line_out(scene, crossing)
    safe = from_own_25(scene, flick)
    ruling = award(replace(call, rule="R48" if holds(safe) else "R49"))
    if call.team is flick.team:
        ruling = award(replace(call, rule="R51"))
    elif kind is CallKind.KICK_OFF:
        ruling = unless_straight_out(scene, crossing, ruling, kick_off_straight_out(scene, call))
    elif kind is CallKind.DROP_OUT:
        spot = drop_out_spot(scene.pitch, scene.forward.opposite)
        direct = award(replace(call, kind=CallKind.SCRUM, rule="R52", at=spot), instead=scene.phase.restart)
        ruling = unless_straight_out(scene, crossing, ruling, direct)
    elif flick.ball and not holds(safe):
        level = on_touchline(scene.pitch, Point(flick.ball.at.x, crossing.ball.at.y))
        ruling = unless_straight_out(scene, crossing, ruling, award(replace(call, rule="R50", at=level)))
    return in_touch(scene, crossing, ruling)


def in_touch(scene: Rugby, crossing: Crossing, ruling: Ruling) -> Ruling | None:
    """The ruling on a ball that reached the touchline, with the question that fits whatever is in doubt."""
    call, team = ruling.call, scene.flick.team
    if _is_at_the_corner(scene, crossing) and ruling.if_yes is None:
        return unless(ruling, _made_dead(scene, crossing, scene.flick.last_touch(crossing.t).team))
    if call is None or not _is_last_touch_in_doubt(scene, crossing):
        return if_over(scene.crossed(crossing), ruling, scene.phase.team)
    deflected = award(unmeasured(replace(call, team=team, reason=Reason.DEFLECTED)))
    return as_asked(call.team is team, deflected, award(replace(call, team=team.opponents)))


def kick_off_straight_out(scene: Kick, out: Call) -> Ruling:
    """R6: a scrum on the centre spot, or the kick again."""
    return award(replace(out, kind=CallKind.SCRUM, rule="R6", at=CENTRE_SPOT), instead=scene.phase.restart)


def unless_straight_out(scene: Kick, crossing: Crossing, bounced: Ruling, direct: Ruling) -> Ruling:
    """Ask if a kick bounced, which cannot be seen from above. One still in the air has likely not."""
    if not (is_lofted(scene, scene.flick) and scene.flick.untouched):
        return bounced
    direct = replace(direct, call=unmeasured(replace(direct.called, sure=False, reason=Reason.STRAIGHT_OUT)))
    in_the_air = surely_holds(crossing.height_mm)
    return replace(direct, if_yes=direct, if_no=bounced) if in_the_air else unless(bounced, direct)


def dead(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R35, R36: over the dead-ball line, or over the side of in-goal."""
    if is_in_touch(scene, crossing):
        return None
    sent_by = scene.flick.last_touch(crossing.t).team
    attackers = scene.attackers_of(Side.of(crossing.ball.at.x))
    if _is_at_the_corner(scene, crossing):
        return as_asked(True, _made_dead(scene, crossing, sent_by), award(line_out(scene, crossing)))
    if not _is_last_touch_in_doubt(scene, crossing):
        return if_over(scene.crossed(crossing), _made_dead(scene, crossing, sent_by), scene.phase.team)
    scrum = _made_dead(scene, crossing, attackers.opponents, Reason.DEFLECTED)
    return as_asked(sent_by is not attackers, scrum, _made_dead(scene, crossing, attackers))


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
    at, over = on_touchline(scene.pitch, crossing.ball.at), scene.crossed(crossing)
    call = scene.call(CallKind.LINE_OUT, last.team.opponents, "R54", Reason.BALL_OUT, at, over)
    return replace(call, t=crossing.t, sure=call.sure and last.sure and place_known)


def _is_at_the_corner(scene: Rugby, crossing: Crossing) -> bool:
    """Plainly out, but too near the goal line to tell touch from in-goal."""
    plainly_out = surely_fails(-crossing.margin_mm)
    return plainly_out and crossing.axis is Axis.Y and not _past_goal_line(scene, crossing).sure


def _is_last_touch_in_doubt(scene: Rugby, crossing: Crossing) -> bool:
    plainly_out, flick = surely_fails(-crossing.margin_mm), scene.flick
    return plainly_out and bool(flick.opponents_hit_by(BALL)) and not flick.last_touch(crossing.t).sure


def _made_dead(scene: Rugby, crossing: Crossing, sent_by: Team, reason: Reason = Reason.BALL_DEAD) -> Ruling:
    call, at = replace(line_out(scene, crossing), reason=reason), crossing.ball.at
    if not call.sure and crossing.margin_mm.sure:
        # How far over it went is not what is in doubt.
        call = unmeasured(call)
    return award(drop_out_or_scrum(scene, call, Side.of(at.x), sent_by, at))


def _past_goal_line(scene: Rugby, crossing: Crossing) -> Measured:
    end = Side.of(crossing.ball.at.x)
    return scene.pitch.goal_lines[end].cleared_by(crossing.ball, end)
