"""Shots and passes in football. Nobody declares either, so they are known by where the ball went."""

from collections.abc import Sequence
from itertools import zip_longest

from referee.events import Crossing, Touch
from referee.review.stats.counts import RESTARTS, Count, Counted
from referee.review.stats.figures import Outcome, Shot, turned
from referee.review.stats.turns import Turn
from referee.rules import CallKind, Reason
from referee.rules.flick import partner
from referee.table.geometry import Axis, Point, Side
from referee.table.markings import FootballPitch
from referee.table.pieces import BALL, Position


def shot_of(turn: Turn, pitch: FootballPitch) -> Shot | None:
    flick, ball = turn.flick, turn.flick.ball
    if ball is None or not flick.moved_ball or (ending := _ending(turn, ball, pitch)) is None:
        return None
    outcome, end = ending
    start, end = (turned(at, turn.home_attacks) for at in (ball.at, end))
    decision = turn.drew(CallKind.GOAL) or next(reversed(turn.decisions), None)
    return Shot(flick.t, flick.team, start, end, outcome, decision.number if decision else None)


def _ending(turn: Turn, ball: Position, pitch: FootballPitch) -> tuple[Outcome, Point] | None:
    forward, crossing = turn.forward, turn.crossing
    if crossing and (crossing.axis, crossing.side) != (Axis.X, forward):
        crossing = None
    if crossing and (goal := turn.drew(CallKind.GOAL)) and goal.call.team is turn.flick.team:
        return Outcome.SCORED, crossing.ball.at
    if crossing and _is_in_the_mouth(crossing, pitch):
        return Outcome.NOT_GIVEN, crossing.ball.at
    if pitch.shooting_lines[forward].cleared_by(ball, forward).value <= 0:
        return None
    if (save := _keepers_touch(turn)) and _was_going_in(ball, save, pitch, forward):
        return Outcome.SAVED, save.at
    if crossing and abs(crossing.ball.at.y) <= abs(pitch.penalty_areas[forward].sides[Side.PLUS].middle_mm):
        return Outcome.MISSED, crossing.ball.at
    return None


def _is_in_the_mouth(crossing: Crossing, pitch: FootballPitch) -> bool:
    centre_height_mm = crossing.height_mm.value + crossing.ball.outline.mean_radius_mm
    return abs(crossing.ball.at.y) < pitch.goal_width_mm / 2 and centre_height_mm < pitch.bar_height_mm


def _keepers_touch(turn: Turn) -> Touch | None:
    return next((each for each in turn.flick.opponents_hit_by(BALL) if partner(each, BALL).keeper), None)


def _was_going_in(ball: Position, save: Touch, pitch: FootballPitch, forward: Side) -> bool:
    """Whether the line from where it was played to where it was stopped goes on between the posts."""
    start, stop = ball.at, save.layout[BALL].at if BALL in save.layout else save.at
    if forward * (stop.x - start.x) <= 0:
        return False
    share = (pitch.end_lines[forward].middle_mm - start.x) / (stop.x - start.x)
    return abs(start.y + share * (stop.y - start.y)) < pitch.goal_width_mm / 2


def count_football(plays: Sequence[Turn], pitch: FootballPitch) -> Counted:
    for turn, following in zip_longest(plays, plays[1:]):
        team = turn.flick.team
        if shot := shot_of(turn, pitch):
            yield Count.SHOTS, team
            if shot.outcome in (Outcome.SCORED, Outcome.SAVED):
                yield Count.SHOTS_ON_TARGET, team
            if shot.outcome is Outcome.SAVED:
                yield Count.SAVES, team.opponents
        elif (completed := _pass_completed(turn, following)) is not None:
            yield Count.PASSES, team
            if completed:
                yield Count.PASSES_COMPLETED, team


def _pass_completed(turn: Turn, following: Turn | None) -> bool | None:
    """None if it was no pass: a miss, a foul, or a figure keeping the ball to itself."""
    flick = turn.flick
    if flick.strike is None:
        return None
    stopped = turn.drew(CallKind.GOAL, *RESTARTS)
    if stopped and stopped.call.kind in (CallKind.FREE_KICK, CallKind.PENALTY):
        return False if stopped.call.reason is Reason.OFFSIDE else None
    if stopped:
        return False
    met = (partner(touch, BALL) for touch in flick.ball_touches if touch.t >= flick.strike.t)
    if other := next((piece for piece in met if piece != flick.piece), None):
        return other.team is flick.team
    if following is None or following.spell != turn.spell or following.flick.team is not flick.team:
        return None
    return None if following.flick.piece in (flick.piece, BALL) else following.flick.strike is not None
