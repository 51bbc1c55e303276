"""R5, R37, R43-R44: kicks for ground, kick-offs and kicks at the posts."""

import math
from dataclasses import replace

from referee.play.events import AtPosts, Crossing, Settled
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import Evidence, Flight
from referee.rules.flick import ON_THE_SPOT_MM
from referee.rules.judging import Ruling, Scene, ask, ball_spot, size_mm
from referee.rules.margins import all_of, holds
from referee.rules.phases import Kicking, Loose
from referee.rules.rugby.measures import kick_off_after_score, kick_release
from referee.rules.rugby.running import stopped
from referee.table.geometry import Axis, Point
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL, Team

Kick = Scene[RugbyPitch, Kicking]

_SCORES = {CallKind.CONVERSION: CallKind.CONVERSION, CallKind.PENALTY: CallKind.PENALTY_GOAL}
KICK_GAIN_MM = 25.0
"""A ball that ends less far forward than this rolled as it was being set down; nobody kicked it."""


def at_posts(scene: Kick, posts: AtPosts) -> Ruling | None:
    """R44: a goal if the ball passes between the uprights and above the bar."""
    kicked, team = scene.phase.kind, scene.phase.team
    if kicked not in _SCORES:
        return None
    call = _missed_at_posts(scene, posts)
    if holds(all_of(posts.inside_mm, posts.above_mm)):
        call = replace(call, kind=_SCORES[kicked], team=team, reason=Reason.BETWEEN_THE_POSTS)
    elif kicked is CallKind.PENALTY:
        # The ball is still live, and where it ends up decides the call.
        return None if call.sure else ask(call, team.opponents)
    return Ruling(call, kick_off_after_score(scene, team))


def conversion_out(scene: Kick, crossing: Crossing) -> Ruling | None:
    """R44: a conversion that leaves the pitch without being seen in the air at the posts."""
    if scene.phase.kind is not CallKind.CONVERSION:
        return None
    if not holds(crossing.margin_mm):
        return Ruling(phase=scene.phase)
    call = _not_seen_at_posts(scene, crossing.t, crossing.ball.at)
    if crossing.axis is Axis.Y:
        call = replace(call, reason=Reason.WIDE)
    call = replace(call, evidence=scene.show_crossing(crossing))
    return Ruling(call, kick_off_after_score(scene, scene.phase.team))


def fell_short(scene: Kick, rest: Settled) -> Ruling | None:
    """R44: after a missed conversion comes the kick-off, but a missed penalty is there to be gathered."""
    flick, kicked, team = scene.flick, scene.phase.kind, scene.phase.team
    if kicked not in _SCORES:
        return None
    end = ball_spot(rest.after)
    if flick.at_posts:
        call = replace(_missed_at_posts(scene, flick.at_posts), t=flick.t)
    elif _only_set_down(scene, end):
        return Ruling(phase=scene.phase.restart)
    else:
        call = _not_seen_at_posts(scene, flick.t, end)
        call = replace(call, sure=call.sure and rest.seen, evidence=_show_flight(scene, rest.t, end))
    if kicked is CallKind.CONVERSION:
        return Ruling(call, kick_off_after_score(scene, team))
    return Ruling(call, Loose(team.opponents, release=kick_release(flick, "R39"), sent_by=team))


def charged_down(scene: Kick, rest: Settled) -> Ruling | None:
    """R24: a kick in open play that hits a stationary defender is his side's ball."""
    return None if scene.phase.kind else stopped(scene.flick, BALL, "R24", Reason.TACKLE)


def kicked_off(scene: Kick, rest: Settled) -> Ruling | None:
    """R5: the side that kicks off goes for the ball first, with any figure."""
    if scene.phase.kind is not CallKind.KICK_OFF:
        return None
    team = scene.phase.team
    return Ruling(_to_gather(scene, rest, team, "R5"), Loose(team, sent_by=team))


def for_ground(scene: Kick, rest: Settled) -> Ruling:
    """R37: after a kick the opponents go for the ball first."""
    team = scene.phase.team
    loose = Loose(team.opponents, release=kick_release(scene.flick, "R39"), sent_by=team)
    return Ruling(_to_gather(scene, rest, team.opponents, "R37"), loose)


def _only_set_down(scene: Kick, end: Point | None) -> bool:
    """Whether the ball rolled to its spot, or off it, with nobody kicking it."""
    start, spot = scene.flick.ball, scene.phase.restart.at if scene.phase.restart else None
    if start is None or end is None:
        return False
    fetched = spot is not None and math.dist(end, spot) <= ON_THE_SPOT_MM
    return fetched or scene.forward * (end.x - start.at.x) < KICK_GAIN_MM


def _to_gather(scene: Kick, rest: Settled, team: Team, rule: str) -> Call:
    end = ball_spot(rest.after)
    return Call(
        t=scene.flick.t,
        kind=CallKind.LOOSE_BALL,
        team=team,
        rule=rule,
        reason=Reason.KICKED,
        at=end,
        evidence=_show_flight(scene, rest.t, end),
    )


def _missed_at_posts(scene: Kick, posts: AtPosts) -> Call:
    margin = all_of(posts.inside_mm, posts.above_mm)
    reason = Reason.WIDE if margin == posts.inside_mm else Reason.LOW
    return replace(_missed(scene, posts.t, posts.at, reason), sure=margin.sure, margin_mm=size_mm(margin))


def _not_seen_at_posts(scene: Kick, t: float, end: Point | None) -> Call:
    """Only its height, which nothing measured, rules out a ball that went on through the posts."""
    start, posts_x = scene.flick.ball, scene.pitch.goal_lines[scene.forward].middle_mm
    if end is not None and scene.forward * (end.x - posts_x) <= 0:
        return _missed(scene, t, end, Reason.SHORT)
    if start and end and end.x != start.at.x:
        y_at_posts = start.at.y + (end.y - start.at.y) * (posts_x - start.at.x) / (end.x - start.at.x)
        # An oval ball bounces crookedly, so allow the width of the goal again.
        if abs(y_at_posts) > scene.pitch.goal_width_mm:
            return _missed(scene, t, end, Reason.WIDE)
    return replace(_missed(scene, t, end, Reason.LOW), sure=False)


def _missed(scene: Kick, t: float, at: Point | None, reason: Reason) -> Call:
    return Call(
        t=t,
        kind=CallKind.KICK_MISSED,
        team=scene.phase.team.opponents,
        rule="R44",
        reason=reason,
        at=at,
        evidence=_show_flight(scene, t, at),
    )


def _show_flight(scene: Kick, t: float, end: Point | None) -> Evidence:
    start = scene.flick.ball
    if start is None or end is None:
        return Evidence(t, scene.layout)
    ball = replace(scene.layout.get(BALL, start), at=end)
    return Evidence(t, {**scene.layout, BALL: ball}, Flight(start.at, end))
