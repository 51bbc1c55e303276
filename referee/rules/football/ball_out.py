"""F20-F24, F27, F31: goals, and the other ways that the ball leaves the pitch."""

from dataclasses import replace

from referee.play.events import Crossing
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import BallAndLine, Evidence, LineAcross
from referee.rules.football.spots import Football, Play, corner_spot, goal_kick_spot
from referee.rules.margins import all_of, holds
from referee.rules.phases import kick_off
from referee.rules.rulings import Ruling, award, either, if_over, size_mm
from referee.table.geometry import Axis, Measured, Point
from referee.table.pieces import BALL


def over_touchline(scene: Play, crossing: Crossing) -> Ruling | None:
    """F24: a throw-in where it crossed, against the last touch."""
    if crossing.axis is not Axis.Y:
        return None
    last, exit_at = scene.flick.last_touch(crossing.t), crossing.ball.at
    call = Call(
        t=crossing.t,
        kind=CallKind.THROW_IN,
        team=last.team.opponents,
        sure=crossing.margin_mm.sure and last.sure,
        rule="F24",
        reason=Reason.BALL_OUT,
        at=Point(exit_at.x, scene.line_crossed(crossing).middle_at(exit_at)),
        margin_mm=size_mm(crossing.margin_mm),
        evidence=scene.show_crossing(crossing),
    )
    return if_over(crossing, award(call), scene.phase.team)


def into_goal(scene: Play, crossing: Crossing) -> Ruling | None:
    """F21: all of the ball is over the line, between the posts and under the bar."""
    if crossing.axis is not Axis.X or not holds(aim := on_target(scene, crossing)):
        return None
    ruling = _in_the_net(scene, crossing)
    if not aim.sure:
        ruling = replace(ruling, if_no=_behind(scene, crossing))
    return if_over(crossing, ruling, scene.phase.team)


def over_goal_line(scene: Play, crossing: Crossing) -> Ruling | None:
    """F27, F31: a goal kick if the attackers touched it last, otherwise a corner."""
    if crossing.axis is not Axis.X or holds(aim := on_target(scene, crossing)):
        return None
    ruling = _behind(scene, crossing)
    if not aim.sure:
        ruling = replace(ruling, if_no=_in_the_net(scene, crossing))
    return if_over(crossing, ruling, scene.phase.team)


def _behind(scene: Play, crossing: Crossing) -> Ruling:
    last, aim = scene.flick.last_touch(crossing.t), on_target(scene, crossing)
    corner = last.team is not scene.attackers_of(crossing.side)
    over_bar = holds(_between_posts(scene, crossing))
    margin = all_of(crossing.margin_mm, -aim)
    call = Call(
        t=crossing.t,
        kind=CallKind.CORNER if corner else CallKind.GOAL_KICK,
        team=last.team.opponents,
        sure=margin.sure and last.sure,
        rule="F31" if corner else "F27",
        reason=Reason.OVER_THE_BAR if over_bar else Reason.BALL_OUT if aim.sure else Reason.WIDE,
        at=(corner_spot if corner else goal_kick_spot)(scene.pitch, crossing.side, crossing.ball.at),
        margin_mm=size_mm(margin),
        evidence=scene.show_crossing(crossing),
    )
    return award(call)


def _in_the_net(scene: Play, crossing: Crossing) -> Ruling:
    scorers = scene.attackers_of(crossing.side)
    margin = all_of(crossing.margin_mm, on_target(scene, crossing))
    goal = Call(
        t=crossing.t,
        kind=CallKind.GOAL,
        team=scorers,
        sure=margin.sure,
        rule="F21",
        reason=Reason.IN_THE_NET,
        at=crossing.ball.at,
        margin_mm=size_mm(margin),
        evidence=scene.show_crossing(crossing),
    )
    return _shot(scene, crossing, goal) if scorers is scene.flick.team else _own_goal(scene, crossing, goal)


def _scored(goal: Call) -> Ruling:
    assert goal.team is not None
    return Ruling(goal, kick_off(goal.team.opponents))


def disallowed(scene: Play, crossing: Crossing, rule: str, reason: Reason) -> Call:
    """The goal kick for a ball that went in but does not count."""
    spot = goal_kick_spot(scene.pitch, crossing.side, crossing.ball.at)
    call = scene.call(CallKind.GOAL_KICK, scene.flick.team.opponents, rule, reason, spot)
    sure = all_of(crossing.margin_mm, on_target(scene, crossing)).sure
    return replace(call, t=crossing.t, sure=sure, evidence=scene.show_crossing(crossing))


def _shot(scene: Play, crossing: Crossing, goal: Call) -> Ruling:
    """F20, F22, F51: unless the shot was a legal one, the goal becomes a goal kick."""
    flick, pitch, end = scene.flick, scene.pitch, crossing.side
    if flick.takes and flick.takes.direct is False and flick.untouched:
        return award(disallowed(scene, crossing, "F51", Reason.INDIRECT))
    too_far = disallowed(scene, crossing, "F22", Reason.TOO_FAR_OUT)
    if flick.ball is None:
        return either(True, _scored(replace(goal, sure=False)), award(too_far))
    margin = pitch.shooting_lines[end].cleared_by(flick.ball, end)
    evidence = Evidence(*flick.as_played, BallAndLine(pitch.shooting_lines[end]))
    shooter = flick.before.get(flick.piece) if flick.piece != BALL else None
    if shooter and all_of(margin, in_half := pitch.halfway.cleared_by(shooter, end)) != margin:
        margin = in_half
        evidence = Evidence(flick.t, flick.before, LineAcross(pitch.halfway.middle_mm, flick.piece))
    sure = goal.sure and margin.sure
    too_far = replace(too_far, sure=sure, margin_mm=size_mm(margin), evidence=evidence)
    if all_of(margin, crossing.margin_mm, on_target(scene, crossing)) == margin:
        goal = replace(goal, margin_mm=size_mm(margin), evidence=evidence)
    return either(holds(margin), _scored(replace(goal, sure=sure and shooter is not None)), award(too_far))


def _own_goal(scene: Play, crossing: Crossing, goal: Call) -> Ruling:
    """F23: it counts if it was played from the side's own half, and is a corner otherwise."""
    ball, goal = scene.flick.ball, replace(goal, rule="F23", reason=Reason.OWN_GOAL)
    if ball is None:
        return _scored(replace(goal, sure=False))
    from_far_half = scene.pitch.halfway.cleared_by(ball, crossing.side.opposite)
    goal = replace(goal, sure=goal.sure and from_far_half.sure)
    corner = replace(
        goal,
        kind=CallKind.CORNER,
        at=corner_spot(scene.pitch, crossing.side, crossing.ball.at),
        margin_mm=size_mm(from_far_half),
        evidence=Evidence(*scene.flick.as_played, BallAndLine(scene.pitch.halfway)),
    )
    return either(holds(from_far_half), award(corner), _scored(goal))


def _between_posts(scene: Football, crossing: Crossing) -> Measured:
    return Measured(scene.pitch.goal_width_mm / 2 - abs(crossing.ball.at.y), crossing.ball.sigma_mm)


def on_target(scene: Football, crossing: Crossing) -> Measured:
    """A ball cannot pass through the woodwork, so its centre tells which side of it the ball went."""
    centre_height = crossing.height_mm + crossing.ball.outline.mean_radius_mm
    return all_of(_between_posts(scene, crossing), -centre_height + scene.pitch.bar_height_mm)
