"""Shots, kicks at goal and passes in both games."""

from collections.abc import Sequence
from itertools import zip_longest

from referee.events import Crossing, Touch
from referee.output.stats.counts import RESTARTS, SCORES, Count, Counted
from referee.output.stats.figures import ShotAtGoal, ShotOutcome, turned
from referee.output.stats.turns import Turn
from referee.rules import CallKind, InputKind, Reason, Trait
from referee.rules.calls import kinds_with
from referee.rules.engine.flick import partner
from referee.rules.engine.phases import Kicking, Loose, Passing
from referee.table import BALL, Axis, FootballPitch, Point, Position, Side

_GOALS = kinds_with(Trait.KICKED)


def shot_of(turn: Turn, pitch: FootballPitch) -> ShotAtGoal | None:
    flick, ball = turn.flick, turn.flick.ball
    if ball is None or not flick.moved_ball or (ending := _ending(turn, ball, pitch)) is None:
        return None
    outcome, end = ending
    start, end = (turned(at, turn.home_attacks) for at in (ball.at, end))
    decision = turn.drew(CallKind.GOAL) or next(reversed(turn.decisions), None)
    return ShotAtGoal(flick.t, flick.team, start, end, outcome, decision.number if decision else None)


def count_football(plays: Sequence[Turn], pitch: FootballPitch) -> Counted:
    for turn, following in zip_longest(plays, plays[1:]):
        team = turn.flick.team
        if shot := shot_of(turn, pitch):
            yield Count.SHOTS, team
            if shot.outcome in (ShotOutcome.SCORED, ShotOutcome.SAVED):
                yield Count.SHOTS_ON_TARGET, team
            if shot.outcome is ShotOutcome.SAVED:
                yield Count.SAVES, team.opponents
        elif (completed := _pass_completed(turn, following)) is not None:
            yield Count.PASSES, team
            if completed:
                yield Count.PASSES_COMPLETED, team


def kick_at_goal(turn: Turn) -> ShotAtGoal | None:
    flick = turn.flick
    reached = flick.at_posts or (turn.crossing and turn.crossing.ball)
    end = reached.at if reached else turn.ball_end
    if not _is_at_goal(turn) or flick.ball is None or end is None:
        return None
    start, end = (turned(at, turn.home_attacks) for at in (flick.ball.at, end))
    goal = turn.drew(*_GOALS)
    outcome = ShotOutcome.SCORED if goal and goal.call.team is flick.team else ShotOutcome.MISSED
    return ShotAtGoal(flick.t, flick.team, start, end, outcome, (goal or turn.decisions[-1]).number)


def count_rugby(plays: Sequence[Turn]) -> Counted:
    passers = None
    for turn in plays:
        team = turn.flick.team
        if _is_at_goal(turn):
            yield Count.KICKS_AT_GOAL, team
            if (goal := turn.drew(*_GOALS)) and goal.call.team is team:
                yield Count.KICKS_SCORED, team
        elif _is_kick(turn) and not turn.flick.took(CallKind.KICK_OFF, CallKind.DROP_OUT):
            yield Count.KICKS_FOR_GROUND, team
        elif _is_pass(turn):
            passers = team
            yield Count.PASSES, team
        elif team is passers and _catches(turn):
            passers = None
            yield Count.PASSES_COMPLETED, team


def _ending(turn: Turn, ball: Position, pitch: FootballPitch) -> tuple[ShotOutcome, Point] | None:
    forward, crossing = turn.forward, turn.crossing
    if crossing and (crossing.axis, crossing.side) != (Axis.X, forward):
        crossing = None
    if crossing and (goal := turn.drew(CallKind.GOAL)) and goal.call.team is turn.flick.team:
        return ShotOutcome.SCORED, crossing.ball.at
    if crossing and _is_in_the_mouth(crossing, pitch):
        return ShotOutcome.NOT_GIVEN, crossing.ball.at
    if pitch.shooting_lines[forward].cleared_by(ball, forward).value <= 0:
        return None
    if (save := _keepers_touch(turn)) and _was_going_in(ball, save, pitch, forward):
        return ShotOutcome.SAVED, save.at
    if crossing and abs(crossing.ball.at.y) <= abs(pitch.penalty_areas[forward].sides[Side.PLUS].middle_mm):
        return ShotOutcome.MISSED, crossing.ball.at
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


def _pass_completed(turn: Turn, following: Turn | None) -> bool | None:
    """Whether a pass reached a team-mate. None for a miss, a foul, or a figure keeping the ball."""
    flick = turn.flick
    if flick.strike is None:
        return None
    stopped = turn.drew(*SCORES, *RESTARTS)
    if stopped and stopped.call.kind.has(Trait.FOUL):
        return False if stopped.call.reason is Reason.OFFSIDE else None
    if stopped:
        return False
    met = (partner(touch, BALL) for touch in flick.ball_touches if touch.t >= flick.strike.t)
    if other := next((piece for piece in met if piece != flick.piece), None):
        return other.team is flick.team
    if following is None or following.spell != turn.spell or following.flick.team is not flick.team:
        return None
    return None if following.flick.piece in (flick.piece, BALL) else following.flick.strike is not None


def _is_kick(turn: Turn) -> bool:
    """Whether the ball was kicked. One that only rolled as it was set on its spot draws no call."""
    kicked = isinstance(turn.played_as, Kicking) and turn.flick.moved_ball and bool(turn.decisions)
    return kicked or turn.gave(Reason.KICKED)


def _is_at_goal(turn: Turn) -> bool:
    """Whether it was a kick at goal. A penalty may be for touch, so counts only if it went at the posts."""
    flick = turn.flick
    meant = flick.took(CallKind.CONVERSION) or flick.was_declared(InputKind.DROP_KICK)
    went = flick.took(CallKind.PENALTY) and flick.at_posts is not None
    return bool(turn.drew(CallKind.KICK_MISSED, *_GOALS)) or (_is_kick(turn) and (meant or went))


def _is_pass(turn: Turn) -> bool:
    thrown = isinstance(turn.played_as, Passing) and turn.flick.moved_ball
    return thrown or turn.gave(Reason.PASSED, Reason.FORWARD_PASS)


def _catches(turn: Turn) -> bool:
    found, held = turn.flick.found, turn.drew(CallKind.POSSESSION, CallKind.TRY)
    return (
        isinstance(found, Loose)
        and found.from_pass
        and held is not None
        and held.call.team is turn.flick.team
    )
