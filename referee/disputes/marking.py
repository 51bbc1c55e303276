"""Picking the incident's calls out of a stretch of play, and marking them against the players' verdict."""

import math
from collections.abc import Iterable, Iterator
from enum import StrEnum

from referee.disputes.schema import NOTHING, Finding, Incident, PlayersVerdict, Ruled
from referee.rules import Call, CallKind, Matter, Reason, State, is_ruling, step
from referee.rules.engine.phases import is_waiting

SLACK_S = 0.2
"""A touch under a hand may be timed a few frames differently in another copy, or by another release."""


class Mark(StrEnum):
    """How the referee's call compares with the players' verdict."""

    RIGHT = "right"
    ASKED = "asked"
    """It was unsure, whichever way it guessed."""
    WRONG = "wrong"


def is_the_referees(call: Call) -> bool:
    return is_ruling(call) and call.reason not in (Reason.AWARDED, Reason.RETAKE)


def judged(state: State, happenings: Iterable[Matter]) -> Iterator[tuple[float, State, list[Call]]]:
    """For each happening: its time, the state after it, and the referee's own rulings on it."""
    for happening in happenings:
        state, calls = step(state, happening)
        yield happening.t, state, [call for call in calls if is_the_referees(call)]


def ruled_of(call: Call) -> Ruled:
    margin_mm = call.margin_mm
    return Ruled(
        t=round(call.t, 3),
        call=call.kind,
        team=call.team,
        sure=call.sure,
        rule=call.rule,
        reason=call.reason,
        margin_mm=round(margin_mm, 2) if margin_mm is not None and math.isfinite(margin_mm) else None,
    )


def finding(state: State, happenings: Iterable[Matter], incident: Incident) -> Finding:
    calls: list[Ruled] = []
    phase = state.phase
    for t, after, made in judged(state, happenings):
        calls += (ruled_of(c) for c in made if incident.from_t - SLACK_S <= c.t <= incident.to_t + SLACK_S)
        phase = after.phase if t <= incident.to_t + SLACK_S else phase
    undisputed = []
    for other in incident.undisputed:
        alike = (each for each in calls if (each.call, each.team) == (other.call, other.team))
        nearest = min(alike, key=lambda each: abs(each.t - other.t), default=None)
        if nearest and abs(nearest.t - other.t) <= SLACK_S:
            calls.remove(nearest)
            undisputed.append(nearest)
    return Finding(
        calls=tuple(calls), undisputed=tuple(undisputed), has_ball=None if is_waiting(phase) else phase.team
    )


def mark(found: Finding, verdict: PlayersVerdict) -> Mark:
    def agrees(ruled: Ruled) -> bool:
        return ruled.call is verdict.call and verdict.team in (None, ruled.team)

    calls = (*found.calls, *filter(agrees, found.undisputed))
    if any(each.sure and not agrees(each) for each in calls):
        return Mark.WRONG
    if not all(each.sure for each in calls):
        return Mark.ASKED
    # A side that keeps the ball is not told so.
    kept = verdict.call is CallKind.POSSESSION and found.has_ball and verdict.team is found.has_ball
    return Mark.RIGHT if calls or kept or verdict.call == NOTHING else Mark.WRONG
