"""F20-F24, F27, F31, F51: goals, and the other ways that the ball leaves the pitch."""

from collections.abc import Callable
from dataclasses import replace

from referee.events import ON_THE_CLOTH, Crossing
from referee.rules.calls import BallAndLine, Call, CallKind, Reason
from referee.rules.engine.findings import Finding
from referee.rules.engine.flick import partner
from referee.rules.engine.phases import Taker, kick_off
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    award,
    best_guess,
    by_margin,
    decided_by,
    holds,
    if_over,
    unmeasured,
    whether,
)
from referee.rules.football.spots import Football, Play, corner_spot, goal_kick_spot
from referee.table import BALL, Axis, Measured, Point, Team

OutOff = Callable[[Play, Crossing, Team], Ruling]
"""What is given for a ball that is out, if this side touched it last."""


def throw_in(scene: Play, crossing: Crossing, last: Team, rule: str = "F24") -> Ruling:
    """F24: where it crossed, against the last touch."""
    exit_at = crossing.ball.at
    spot = Point(exit_at.x, scene.line_crossed(crossing).middle_at(exit_at))
    return award(_call(scene, crossing, CallKind.THROW_IN, last.opponents, rule, Reason.BALL_OUT, spot))


def behind(scene: Play, crossing: Crossing, last: Team, rule: str | None = None) -> Ruling:
    """F27, F31: a goal kick if the side attacking that end touched it last, otherwise a corner."""
    if last is scene.attackers_of(crossing.side):
        kind, rule, spot = CallKind.GOAL_KICK, rule or "F27", goal_kick_spot
    else:
        kind, rule, spot = CallKind.CORNER, rule or "F31", corner_spot
    at = spot(scene.pitch, crossing.side, crossing.ball.at)
    call = _call(scene, crossing, kind, last.opponents, rule, Reason.BALL_OUT, at)
    if not holds(between_posts(scene, crossing)):
        return award(call)
    call, over = replace(call, reason=Reason.OVER_THE_BAR), over_the_bar(scene, crossing)
    return award(decided_by(call, over) if holds(over) else unmeasured(call))


def over_touchline(scene: Play, crossing: Crossing, out_off: OutOff = throw_in) -> Ruling | None:
    """F24: the ball has crossed a touchline."""
    if crossing.axis is not Axis.Y:
        return None
    return if_out(scene, crossing, _by_last_touch(scene, crossing, out_off))


def over_goal_line(scene: Play, crossing: Crossing, out_off: OutOff = behind) -> Ruling | None:
    """F21: it is in the net if all of it is over the line, between the posts and under the bar."""
    if crossing.axis is not Axis.X:
        return None
    aim = on_target(scene, crossing)
    in_net = _shot(scene, crossing) if crossing.side is scene.forward else _own_goal(scene, crossing)
    ruling = by_margin(Reason.IN_THE_NET, "F21", aim, in_net, _by_last_touch(scene, crossing, out_off))
    return if_out(scene, crossing, ruling, Reason.IN_THE_NET if holds(aim) else Reason.BALL_OUT)


def if_out(scene: Play, crossing: Crossing, ruling: Ruling, doubt: Reason = Reason.BALL_OUT) -> Ruling | None:
    """The ruling, if all of the ball crossed. That doubt comes first, and "no" means that it stayed in."""
    over = scene.crossed(crossing)
    if over.sure or not holds(over):
        return if_over(over, ruling if over.sure else best_guess(ruling), scene.phase.team)
    ruling = best_guess(ruling)
    rule = "F21" if doubt is Reason.IN_THE_NET else ruling.called.rule
    question = decided_by(replace(ruling.called, sure=False, rule=rule, reason=doubt), over)
    return replace(ruling, call=question, if_yes=ruling)


def disallowed(scene: Play, crossing: Crossing, rule: str, reason: Reason) -> Ruling:
    """The goal kick for a ball that went in but does not count."""
    spot = goal_kick_spot(scene.pitch, crossing.side, crossing.ball.at)
    call = _call(scene, crossing, CallKind.GOAL_KICK, scene.flick.team.opponents, rule, reason, spot)
    return award(unmeasured(call))


def on_target(scene: Football, crossing: Crossing) -> Finding:
    """How far inside the posts and under the bar the ball's centre was. It cannot pass through wood."""
    inside = between_posts(scene, crossing)
    return inside if crossing.height_mm == ON_THE_CLOTH else all_of(inside, -over_the_bar(scene, crossing))


def between_posts(scene: Football, crossing: Crossing) -> Finding:
    inside_mm = Measured(scene.pitch.goal_width_mm / 2 - abs(crossing.ball.at.y), crossing.ball.sigma_mm)
    return scene.at_crossing(crossing).inside_post(inside_mm, BallAndLine(scene.line_crossed(crossing)))


def over_the_bar(scene: Football, crossing: Crossing) -> Finding:
    above_mm = crossing.height_mm + crossing.ball.outline.mean_radius_mm - scene.pitch.bar_height_mm
    return scene.at_crossing(crossing).above_bar(above_mm, BallAndLine(scene.line_crossed(crossing)))


def _by_last_touch(scene: Play, crossing: Crossing, out_off: OutOff) -> Ruling:
    last, attackers = scene.flick.last_touch(crossing.t), scene.phase.team
    deflected, direct = (out_off(scene, crossing, team) for team in (attackers.opponents, attackers))
    return whether(Reason.DEFLECTED, last.team is not attackers, last.sure, deflected, direct)


def _shot(scene: Play, crossing: Crossing) -> Ruling:
    """F26, F51: a throw or an indirect kick must touch another figure, however often its taker plays it."""
    flick, shot = scene.flick, _from_range(scene, crossing)
    taking = flick.takes is not None and flick.takes.direct is False
    if flick.took(CallKind.THROW_IN):
        rule, reason = "F26", Reason.STRAIGHT_IN
    elif taking or scene.phase.taker == Taker(flick.piece, CallKind.FREE_KICK):
        rule, reason = "F51", Reason.INDIRECT
    else:
        return shot
    others = [touch for touch in flick.ball_touches if partner(touch, BALL) != flick.piece]
    sure = not others or any(touch.sure for touch in others)
    return whether(reason, not others, sure, disallowed(scene, crossing, rule, reason), shot)


def _from_range(scene: Play, crossing: Crossing) -> Ruling:
    """F20, F22: the ball must lie in the shooting area, and the shooter stand in that half.

    A goal that stands shows the goal line or the posts, as its words and its clause (F21) do.
    """
    flick, pitch, end = scene.flick, scene.pitch, crossing.side
    goal = _goal(scene, crossing, "F21", Reason.IN_THE_NET)
    too_far = disallowed(scene, crossing, "F22", Reason.TOO_FAR_OUT)
    if flick.ball is None:
        return whether(Reason.TOO_FAR_OUT, False, False, too_far, goal)
    margin = scene.ruler(*flick.as_played).cleared(pitch.shooting_lines[end], BALL, end)
    shooter_seen = flick.piece != BALL and flick.piece in flick.before
    if shooter_seen:
        margin = all_of(margin, scene.ruler(flick.t, flick.before).cleared(pitch.halfway, flick.piece, end))
    too_far = _showing(too_far, margin)
    if not shooter_seen and flick.takes is None and holds(margin):
        return whether(Reason.TOO_FAR_OUT, False, False, too_far, goal)
    return by_margin(Reason.TOO_FAR_OUT, "F22", -margin, too_far, goal)


def _own_goal(scene: Play, crossing: Crossing) -> Ruling:
    """F23: it counts if it was played from the side's own half, and is a corner otherwise."""
    flick, halfway = scene.flick, scene.pitch.halfway
    goal = _goal(scene, crossing, "F23", Reason.OWN_GOAL)
    spot = corner_spot(scene.pitch, crossing.side, crossing.ball.at)
    corner = award(
        _call(scene, crossing, CallKind.CORNER, flick.team.opponents, "F23", Reason.OWN_GOAL, spot)
    )
    if flick.ball is None:
        return whether(Reason.OWN_HALF, True, False, goal, corner)
    own_half = -scene.ruler(*flick.as_played).cleared(halfway, BALL, crossing.side.opposite)
    return by_margin(Reason.OWN_HALF, "F23", own_half, goal, _showing(corner, own_half))


def _goal(scene: Play, crossing: Crossing, rule: str, reason: Reason) -> Ruling:
    scorers = scene.attackers_of(crossing.side)
    call = _call(scene, crossing, CallKind.GOAL, scorers, rule, reason, crossing.ball.at)
    margin = all_of(scene.crossed(crossing), on_target(scene, crossing))
    return Ruling(decided_by(call, margin), kick_off(scorers.opponents))


def _call(
    scene: Play, crossing: Crossing, kind: CallKind, team: Team, rule: str, reason: Reason, at: Point
) -> Call:
    call = replace(scene.call(kind, team, rule, reason, at), t=crossing.t)
    return decided_by(call, scene.crossed(crossing))


def _showing(ruling: Ruling, margin: Finding) -> Ruling:
    return replace(ruling, call=decided_by(ruling.called, margin))
