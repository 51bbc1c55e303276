"""R55-R57, H12: rugby league, which has no line-outs."""

from collections.abc import Iterator
from dataclasses import replace

from referee.events import AtPosts, Crossing, Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.judging import Misplaced
from referee.rules.engine.phases import Loose, awaits
from referee.rules.engine.rulings import Ruling, as_asked, award, decided_by, if_over
from referee.rules.engine.shared_judges import BY_EYE_MM
from referee.rules.rugby import ball_out, kicks, running
from referee.rules.rugby.measures import Kick, Rugby, Run, Stoppage, finish
from referee.table import BALL, Axis, Point, Side

IN_FROM_TOUCH_YARDS = 10
TACKLES = 6
LONG_DROP_GOAL_YARDS = 40 / 0.9144
"""R62: forty metres."""


def scrum_for_touch(scene: Rugby, ruling: Ruling) -> Ruling:
    """R57: what would be a line-out is a scrum ten yards in, against the last touch."""
    call = ruling.call
    if call and call.rule == "R54":
        ruling = replace(ruling, call=(call := replace(call, rule="R57")))
    if call is None or call.kind is not CallKind.LINE_OUT or call.at is None:
        return ruling
    scrum = award(replace(call, kind=CallKind.SCRUM, at=_in_from(scene, call.at)))
    return replace(ruling, call=scrum.call, phase=scrum.phase)


def penalty_into_touch(scene: Rugby, crossing: Crossing) -> Ruling | None:
    """R55: the ball is brought ten yards in, and the kicking side gathers."""
    if not (ball_out.is_in_touch(scene, crossing) and ball_out.is_from_a_penalty(scene)):
        return None
    team, out = scene.flick.team, ball_out.line_out(scene, crossing)
    spot = _in_from(scene, out.at or crossing.ball.at)
    call = replace(out, kind=CallKind.LOOSE_BALL, team=team, rule="R55", at=spot)
    ruling = Ruling(call, Loose(team), scene.ledger.expecting({BALL: spot}), stops_play=True)
    return if_over(scene.crossed(crossing), ruling, team)


def kicked_into_touch(scene: Kick, crossing: Crossing) -> Ruling | None:
    """R56: any other kick that does not bounce is brought back for a scrum."""
    ball, call = scene.flick.ball, ball_out.line_out(scene, crossing)
    if ball is None or not ball_out.is_in_touch(scene, crossing):
        return None
    direct = award(replace(call, kind=CallKind.SCRUM, rule="R56", at=ball.at))
    if scene.phase.kind is CallKind.KICK_OFF:
        direct = ball_out.kick_off_straight_out(scene, call)
    return ball_out.in_touch(
        scene, crossing, ball_out.unless_straight_out(scene, crossing, award(call), direct)
    )


def long_drop_goal(scene: Kick, posts: AtPosts) -> Ruling | None:
    """R62: in Australia's NRL, a drop goal from beyond forty metres is worth one point more."""
    ruling, ball = kicks.at_posts(scene, posts), scene.flick.ball
    if ball is None or abs(posts.at.x - ball.at.x) <= LONG_DROP_GOAL_YARDS * scene.pitch.yard_mm:
        return ruling
    return _with_a_point_more(scene, ruling)


def tackle_counted(scene: Run, rest: Settled) -> Ruling | None:
    """H12: a runner who plays the ball into a defender and stays close keeps it, five times."""
    lost, end = running.stopped(scene, BALL, "H12", Reason.TACKLE), finish(scene, rest)
    if lost is None or lost.call is None or end is None:
        return running.tackled(scene, rest)
    tackles, close = scene.ledger.tackles + 1, end.close.value >= 0
    if tackles >= TACKLES:
        return replace(lost, call=replace(lost.call, reason=Reason.LAST_TACKLE))
    call = replace(lost.call, sure=lost.call.sure and end.close.sure, gap_mm=end.gap.value)
    call = decided_by(call, end.close)
    kept = award(replace(call, kind=CallKind.PLAY_THE_BALL, team=scene.flick.team, at=end.ball.at))
    kept = replace(kept, ledger=replace(scene.ledger, tackles=tackles))
    if end.close.sure:
        # Only the tackle itself can be in doubt, and then "no" means that the run goes on.
        return kept if close else replace(lost, call=call)
    return as_asked(not close, replace(lost, call=replace(call, reason=Reason.OUT_OF_REACH)), kept)


def count_afresh(scene: Rugby, ruling: Ruling) -> Ruling:
    """H12: a penalty, a scrum or a score ends the count."""
    ends_it = (CallKind.PENALTY, CallKind.SCRUM, CallKind.CONVERSION, CallKind.KICK_OFF)
    if ruling.phase is None or not awaits(ruling.phase, *ends_it):
        return ruling
    return replace(ruling, ledger=replace(ruling.ledger or scene.ledger, tackles=0))


def defence_back(scene: Stoppage, retreat_mm: float) -> Iterator[Misplaced]:
    """H12: the defence retreats for a play-the-ball."""
    if (ball := scene.layout.get(BALL)) is None:
        return
    forward = scene.end_attacked_by(scene.phase.team)
    for piece, figure in scene.figures(scene.phase.team.opponents).items():
        clear = -figure.edge(Axis.X, forward.opposite) - ball.edge(Axis.X, forward)
        if (short_mm := retreat_mm - clear.value) > BY_EYE_MM:
            back = Point(figure.at.x + forward * short_mm, figure.at.y)
            yield Misplaced("H12", Reason.TOO_CLOSE, piece, back, back)


def _in_from(scene: Rugby, touch: Point) -> Point:
    return Point(touch.x, touch.y - Side.of(touch.y) * IN_FROM_TOUCH_YARDS * scene.pitch.yard_mm)


def _with_a_point_more(scene: Rugby, ruling: Ruling | None) -> Ruling | None:
    if ruling is None or ruling.call is None:
        return ruling
    if ruling.call.kind is CallKind.DROP_GOAL:
        return replace(ruling, call=replace(ruling.call, points=scene.rules.points[CallKind.DROP_GOAL] + 1))
    return replace(
        ruling, if_yes=_with_a_point_more(scene, ruling.if_yes), if_no=_with_a_point_more(scene, ruling.if_no)
    )
