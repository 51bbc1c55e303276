"""Kicks and passes in rugby, which the rules have already told from runs."""

from collections.abc import Sequence

from referee.review.stats.counts import Count, Counted
from referee.review.stats.figures import Outcome, Shot, turned
from referee.review.stats.turns import Turn
from referee.rules import CallKind, InputKind, Reason
from referee.rules.phases import Kicking, Loose, Passing

_GOALS = (CallKind.CONVERSION, CallKind.PENALTY_GOAL, CallKind.DROP_GOAL)


def kick_at_goal(turn: Turn) -> Shot | None:
    flick = turn.flick
    reached = flick.at_posts or (turn.crossing and turn.crossing.ball)
    end = reached.at if reached else turn.ball_end
    if not _is_at_goal(turn) or flick.ball is None or end is None:
        return None
    start, end = (turned(at, turn.home_attacks) for at in (flick.ball.at, end))
    goal = turn.drew(*_GOALS)
    outcome = Outcome.SCORED if goal and goal.call.team is flick.team else Outcome.MISSED
    return Shot(flick.t, flick.team, start, end, outcome, (goal or turn.decisions[-1]).number)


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


def _is_kick(turn: Turn) -> bool:
    """A ball that only rolled as it was set on its spot draws no call."""
    kicked = isinstance(turn.played_as, Kicking) and turn.flick.moved_ball and bool(turn.decisions)
    return kicked or turn.gave(Reason.KICKED)


def _is_at_goal(turn: Turn) -> bool:
    """A penalty is also kicked for touch, so it counts only if it went towards the posts."""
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
