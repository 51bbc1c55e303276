"""R55-R57, H12: rugby league, which has no line-outs."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.play.events import AtPosts, Crossing, Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.judging import Misplaced
from referee.rules.phases import Loose
from referee.rules.rugby import ball_out, kicks, running
from referee.rules.rugby.measures import Kick, Rugby, Run, Stoppage, finish
from referee.rules.rulings import Ruling, award, either, if_over
from referee.rules.set_ups import BY_EYE_MM
from referee.table.geometry import Axis, Point, Side
from referee.table.pieces import BALL

IN_FROM_TOUCH_YARDS = 10
TACKLES = 6
LONG_DROP_GOAL_YARDS = 40 / 0.9144
"""R62: forty metres."""


def scrum_for_touch(scene: Rugby, ruling: Ruling) -> Ruling:
    """R57: what would be a line-out is a scrum ten yards in, against the last touch."""
    call = ruling.call
    if call is None or call.kind is not CallKind.LINE_OUT or call.at is None:
        return ruling
    scrum = award(
        replace(
            call, kind=CallKind.SCRUM, rule=call.rule if ruling.if_yes else "R57", at=_in_from(scene, call.at)
        )
    )
    return replace(ruling, call=scrum.call, phase=scrum.phase)


def kicked_into_touch(scene: Kick, crossing: Crossing) -> Ruling | None:
    """R55, R56: a penalty keeps the ball. Any other kick that does not bounce is brought back."""
    if not ball_out.is_in_touch(scene, crossing):
        return None
    flick, call = scene.flick, ball_out.line_out(scene, crossing)
    ruling = award(call)
    if scene.phase.kind is CallKind.PENALTY:
        spot = _in_from(scene, call.at or crossing.ball.at)
        call = replace(call, kind=CallKind.LOOSE_BALL, team=flick.team, rule="R55", at=spot)
        ruling = Ruling(call, Loose(flick.team), scene.ledger.expecting({BALL: spot}), stops_play=True)
    elif scene.phase.kind is CallKind.KICK_OFF:
        ruling = ball_out.unless_straight_out(
            scene, crossing, ruling, ball_out.kick_off_straight_out(scene, call)
        )
    elif flick.ball:
        direct = award(replace(call, kind=CallKind.SCRUM, rule="R56", at=flick.ball.at))
        ruling = ball_out.unless_straight_out(scene, crossing, ruling, direct)
    return if_over(crossing, ruling, scene.phase.team)


def _in_from(scene: Rugby, touch: Point) -> Point:
    return Point(touch.x, touch.y - Side.of(touch.y) * IN_FROM_TOUCH_YARDS * scene.pitch.yard_mm)


def long_drop_goal(scene: Kick, posts: AtPosts) -> Ruling | None:
    """R62: in Australia's NRL, a drop goal from beyond forty metres is worth one point more."""
    ruling, ball = kicks.at_posts(scene, posts), scene.flick.ball
    if ball is None or abs(posts.at.x - ball.at.x) <= LONG_DROP_GOAL_YARDS * scene.pitch.yard_mm:
        return ruling
    return _with_a_point_more(scene, ruling)


def _with_a_point_more(scene: Rugby, ruling: Ruling | None) -> Ruling | None:
    if ruling is None or ruling.call is None:
        return ruling
    if ruling.call.kind is CallKind.DROP_GOAL:
        return replace(ruling, call=replace(ruling.call, points=scene.rules.points[CallKind.DROP_GOAL] + 1))
    return replace(
        ruling, if_yes=_with_a_point_more(scene, ruling.if_yes), if_no=_with_a_point_more(scene, ruling.if_no)
    )


def tackle_counted(scene: Run, rest: Settled) -> Ruling | None:
    """H12: a runner who plays the ball into a defender and stays close keeps it, five times."""
    lost, end = running.stopped(scene.flick, BALL, "H12", Reason.TACKLE), finish(scene.flick, rest)
    if lost is None or lost.call is None or end is None:
        return None
    call = replace(
        lost.call, sure=lost.call.sure and end.close.sure, gap_mm=end.gap.value, evidence=end.evidence
    )
    tackles = scene.ledger.tackles + 1
    if tackles >= TACKLES and end.close.value >= 0:
        return replace(lost, call=replace(call, sure=lost.call.sure, reason=Reason.LAST_TACKLE))
    kept = award(replace(call, kind=CallKind.PLAY_THE_BALL, team=scene.flick.team, at=end.ball.at))
    kept = replace(kept, ledger=replace(scene.ledger, tackles=tackles))
    ruling = kept if end.close.value >= 0 else replace(lost, call=call)
    # If the tackle itself is what is in doubt, "no" means that the run goes on.
    return ruling if end.close.sure else either(ruling is kept, kept, replace(lost, call=call))


def defence_back(scene: Stoppage, retreat_mm: float) -> Iterator[Misplaced]:
    """H12."""
    ball, forward = scene.layout.get(BALL), scene.end_attacked_by(scene.phase.team)
    for piece, figure in scene.figures(scene.phase.team.opponents).items():
        clear_mm = (
            math.inf
            if ball is None
            else (-figure.edge(Axis.X, forward.opposite) - ball.edge(Axis.X, forward)).value
        )
        if (short_mm := retreat_mm - clear_mm) > BY_EYE_MM:
            back = Point(figure.at.x + forward * short_mm, figure.at.y)
            yield Misplaced("H12", Reason.TOO_CLOSE, piece, back, short_mm)
