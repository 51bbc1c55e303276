"""R5-R6, R37-R47: kicks for ground, restart kicks and kicks at the posts."""

import math
from dataclasses import replace

from referee.events import AtPosts, Crossing, Settled
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.findings import NOWHERE
from referee.rules.engine.flick import ON_THE_SPOT_MM
from referee.rules.engine.kick_off import KICKED_MM
from referee.rules.engine.phases import CENTRE_SPOT, Kicking, Loose, Restart
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    any_of,
    ask,
    award,
    ball_spot,
    decided_by,
    either,
    holds,
    surely_fails,
    unmeasured,
)
from referee.rules.engine.shared_judges import is_tried_again, put_back
from referee.rules.inputs import InputKind
from referee.rules.rugby.measures import (
    Kick,
    Rugby,
    from_own_25,
    is_drop_kick,
    kick_off_after_score,
    kick_release,
    kicked_for_ground,
    may_be_lofted,
    show_flight,
    to_gather,
)
from referee.rules.rugby.running import stopped
from referee.table import BALL, Axis, Line, Point

GOALS_FROM: dict[CallKind | None, CallKind] = {
    CallKind.CONVERSION: CallKind.CONVERSION,
    CallKind.PENALTY: CallKind.PENALTY_GOAL,
}
"""What a kick between the posts scores, by the restart that it takes."""
ROLLED_MM = 70.0
"""A ball that is nudged as the kicker is set may tumble three lengths. No kick at goal goes so little."""


def at_posts(scene: Kick, posts: AtPosts) -> Ruling | None:
    """R42, R44: a goal if the ball passes between the uprights and above the bar. Undeclared, it is asked."""
    if (score := _would_score(scene)) is None:
        return None
    team, missed = scene.phase.team, _missed_at_posts(scene, posts)
    goal, over = _goal(scene, missed, score), holds(all_of(posts.inside_mm, posts.above_mm))
    if score is CallKind.DROP_GOAL and over and not scene.flick.was_declared(InputKind.DROP_KICK):
        asked = replace(goal.called, sure=False, rule="R42", reason=Reason.DROP_KICK)
        return replace(goal, call=unmeasured(asked), if_yes=goal, if_no=Ruling(missed))
    if score is CallKind.CONVERSION:
        return either(over, goal, Ruling(missed, kick_off_after_score(scene, team)))
    if not over and missed.sure:
        # The ball is still live, and where it ends up decides the call.
        return None
    return replace(goal if over else ask(goal, team.opponents), if_no=Ruling(missed))


def without_its_try(scene: Rugby, ruling: Ruling) -> Ruling:
    """Drop the call on a conversion whose try has since been disallowed. Play still follows it."""
    kick = scene.phase.restart if isinstance(scene.phase, Kicking) else scene.phase
    void = isinstance(kick, Restart) and InputKind.NO in kick.told
    at_goal = ruling.call is not None and ruling.call.kind in (CallKind.CONVERSION, CallKind.KICK_MISSED)
    return Ruling(phase=ruling.phase) if void and at_goal else ruling


def conversion_out(scene: Kick, crossing: Crossing) -> Ruling | None:
    """R44: a conversion that leaves the pitch without being seen in the air at the posts."""
    if scene.phase.kind is not CallKind.CONVERSION:
        return None
    if not holds(crossing.margin_mm):
        return Ruling(phase=scene.phase)
    call = _not_seen_at_posts(scene, crossing.t, crossing.ball.at)
    if crossing.axis is Axis.Y:
        call = replace(call, reason=Reason.WIDE)
    call = unmeasured(call, scene.crossed(crossing).evidence)
    missed = Ruling(call, kick_off_after_score(scene, scene.phase.team))
    return either(True, missed, _goal(scene, call, CallKind.CONVERSION))


def only_set_down(scene: Kick, rest: Settled) -> Ruling | None:
    """There was no kick: the ball only rolled to its spot, or off it, or the scorer ran it in again."""
    flick, restart, end = scene.flick, scene.phase.restart, ball_spot(rest.after)
    if restart is None or flick.ball is None or end is None or flick.at_posts or rest.flew:
        return None
    if restart.kind not in GOALS_FROM and flick.touches:
        return None
    spot = None if restart.kind is CallKind.CONVERSION else restart.at
    fetched = spot is not None and math.dist(end, spot) < min(ON_THE_SPOT_MM, math.dist(flick.ball.at, spot))
    least_mm = ROLLED_MM if restart.kind in GOALS_FROM else KICKED_MM
    is_short = scene.forward * (end.x - flick.ball.at.x) < least_mm
    is_replayed = restart.kind is CallKind.CONVERSION and is_tried_again(scene)
    return Ruling(phase=restart) if fetched or is_short or is_replayed else None


def fell_short(scene: Kick, rest: Settled) -> Ruling | None:
    """R44: after a missed conversion comes the kick-off, but any other miss is there to be gathered."""
    if (score := _would_score(scene)) is None:
        return None
    flick, team, end = scene.flick, scene.phase.team, ball_spot(rest.after)
    if flick.at_posts:
        call = replace(_missed_at_posts(scene, flick.at_posts), t=flick.t)
    else:
        call = _not_seen_at_posts(scene, flick.t, end)
        call = replace(call, sure=call.sure and rest.seen, evidence=show_flight(scene, rest.t, end))
    loose = Loose(team.opponents, release=kick_release(flick, "R39"), sent_by=team)
    follows = kick_off_after_score(scene, team) if score is CallKind.CONVERSION else loose
    if flick.at_posts and not call.sure:
        # The question was put as the ball passed the posts.
        return Ruling(phase=follows)
    return either(True, Ruling(call, follows), _goal(scene, call, score))


def wedge_misused(scene: Rugby, rest: Settled) -> Ruling | None:
    """R40, R43: in open play the ball leaves the cloth only for a drop kick, or from the side's own 25."""
    flick = scene.flick
    if not rest.flew or may_be_lofted(scene, flick):
        return None
    if flick.piece == BALL:
        return put_back(scene, rest, "R43", Reason.WEDGE_MISUSED) if flick.by_itself else None
    if not surely_fails(from_own_25(scene, flick)):
        return None
    back = put_back(scene, rest, "R40", Reason.WEDGE_MISUSED)
    # R42: within range of the posts it may have been a drop kick that fell short.
    is_in_range = flick.ball is not None and scene.forward * flick.ball.at.x > 0 and not flick.declared
    return ask(back, flick.team) if is_in_range else back


def lofted_run(scene: Rugby, rest: Settled) -> Ruling | None:
    """R38: a ball that the runner sends off the cloth has been kicked, though he did not say so."""
    return kicked_for_ground(scene, rest) if rest.flew and scene.flick.piece != BALL else None


def charged_down(scene: Kick, rest: Settled) -> Ruling | None:
    """R24: a kick in open play that hits a stationary defender is his side's ball."""
    return None if scene.phase.kind else stopped(scene, BALL, "R24", Reason.TACKLE)


def kicked_off(scene: Kick, rest: Settled) -> Ruling | None:
    """R5: the side that kicks off goes for the ball first, with any figure."""
    if scene.phase.kind is not CallKind.KICK_OFF:
        return None
    team = scene.phase.team
    return Ruling(to_gather(scene, rest, team, "R5"), Loose(team, sent_by=team))


def kick_off(scene: Kick, rest: Settled) -> Ruling | None:
    """R6: a kick-off stops short of the ten-yard line. The opponents may have it taken again instead."""
    if scene.phase.kind is not CallKind.KICK_OFF:
        return None
    return _short_of(
        scene, rest, scene.pitch.ten_yard_lines[scene.forward], "R6", CENTRE_SPOT, may_retake=True
    )


def drop_out(scene: Kick, rest: Settled) -> Ruling | None:
    """R46: a drop-out stops short of the 25. The opponents may have it taken again instead."""
    ball, line = scene.flick.ball, scene.pitch.twenty_fives[scene.forward.opposite]
    if scene.phase.kind is not CallKind.DROP_OUT or ball is None:
        return None
    return _short_of(scene, rest, line, "R46", ball.at, may_retake=True)


def from_a_mark(scene: Kick, rest: Settled) -> Ruling | None:
    """R47: a kick from a mark stops short of the mark."""
    mark = scene.phase.restart.at if scene.phase.restart else None
    if scene.phase.kind is not CallKind.MARK or mark is None:
        return None
    line = replace(scene.pitch.halfway, middle_mm=mark.x, width_mm=0.0, waver_mm=())
    return _short_of(scene, rest, line, "R47", mark, may_retake=False)


def _would_score(scene: Kick) -> CallKind | None:
    if scene.phase.kind in (None, CallKind.MARK):
        return CallKind.DROP_GOAL if is_drop_kick(scene, scene.flick) else None
    return GOALS_FROM.get(scene.phase.kind)


def _goal(scene: Kick, call: Call, score: CallKind) -> Ruling:
    team = scene.phase.team
    call = replace(call, kind=score, team=team, reason=Reason.BETWEEN_THE_POSTS)
    return Ruling(call, kick_off_after_score(scene, team))


def _missed_at_posts(scene: Kick, posts: AtPosts) -> Call:
    call = _missed(scene, posts.t, posts.at, Reason.WIDE)
    ball = scene.layout.get(BALL) or scene.flick.ball or NOWHERE
    ruler, path = scene.ruler(posts.t, scene.layout).with_ball(replace(ball, at=posts.at)), call.evidence.mark
    inside = ruler.inside_post(posts.inside_mm, path)
    margin = all_of(inside, ruler.above_bar(posts.above_mm, path))
    reason = Reason.WIDE if margin is inside else Reason.LOW
    return decided_by(replace(call, sure=margin.sure, reason=reason), margin)


def _not_seen_at_posts(scene: Kick, t: float, end: Point | None) -> Call:
    """The miss for such a kick. If it went on through the posts, only its unmeasured height rules it out."""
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
    call = scene.call(CallKind.KICK_MISSED, scene.phase.team.opponents, "R44", reason, at)
    return replace(call, t=t, evidence=show_flight(scene, t, at))


def _short_of(
    scene: Kick, rest: Settled, line: Line, rule: str, spot: Point, may_retake: bool
) -> Ruling | None:
    """A scrum if the kick is short of `line`. A ball that got over and was knocked back is not."""
    flick, ball = scene.flick, rest.after.get(BALL)
    if ball is None:
        return None
    knocks = (touch for touch in flick.ball_touches if touch is not flick.strike)
    reached = [
        scene.ruler(rest.t, rest.after),
        *(scene.ruler(touch.t, touch.layout).with_ball(replace(ball, at=touch.at)) for touch in knocks),
    ]
    short = -any_of(*(ruler.cleared(line, BALL, scene.forward) for ruler in reached))
    if surely_fails(short):
        return None
    call = scene.call(CallKind.SCRUM, flick.team.opponents, rule, Reason.SHORT, spot, short)
    scrum = award(call, instead=scene.phase.restart if may_retake else None)
    return scrum if holds(short) else ask(scrum, flick.team)
