"""Has the referee judge a match's events, and marks what it said against what the book says."""

import bisect
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmarks.by_the_book.match import HALF_MINUTES, Doing, Match, TrueCall
from referee.events import Event
from referee.match.ports import Decision
from referee.match.umpire import Umpire
from referee.rules import Call, CallKind, Reason, Score, Trait, begin, rule_set

_PLAYS_TO_CATCH_UP = 1
"""A call is still the true one until so many more plays have been made, since they may be what shows it."""
_PLAYS_TO_SHOW_A_SCORE = 3
"""A conversion, a kick-off and the play after it."""
_LATE_WHISTLE_S = 10.0
"""A referee that missed the kick-off starts its clock at the next flick."""


@dataclass(frozen=True, slots=True)
class Marks:
    """How the referee did in one match."""

    decisions: tuple[Decision, ...]
    """All that it decided, in order, with whatever it later withdrew."""
    wrong: tuple[Call, ...]
    """The sure calls that no true call matches, and that were announced or still stand."""
    never_made: tuple[tuple[Doing, TrueCall], ...]
    questions: tuple[Decision, ...]
    score: Score
    is_score_right: bool


@dataclass(slots=True)
class _Due:
    """A true call, the time until which it may be made, and which decision made it."""

    doing: Doing
    call: TrueCall
    until_t: float
    made_by: int | None = None
    was_named: bool = False

    def fits(self, call: Call) -> bool:
        true = self.call
        is_same_kind = call.kind is true.kind or (_names_the_turn(call.kind) and true.kind.has(Trait.TURN))
        return (
            is_same_kind
            and self.doing.start_t <= call.t <= self.until_t
            and true.team in (None, call.team)
            and (call.points or 0) == true.points
        )


def judge(match: Match, events: Sequence[Event]) -> list[Decision]:
    """Everything that the referee decides, at the standard level and with nothing pressed."""
    umpire = Umpire(begin(rule_set(match.rules, settings={"half_minutes": HALF_MINUTES}), match.pitch))
    decisions = [decision for event in events for decision in umpire.hear((event,), event.t)]
    return decisions + umpire.finish(events[-1].t)


def mark(match: Match, decisions: Sequence[Decision]) -> Marks:
    """Each true call excuses one sure call at a time, so a second whistle for the same thing is wrong."""
    dues, wrong = list(_dues(match.doings)), []
    withdrawn = {number for decision in decisions for number in decision.withdraws}
    for decision in decisions:
        call = decision.call
        if decision.withdraws:
            for each in dues:
                each.made_by = None if each.made_by in decision.withdraws else each.made_by
        if not _is_marked(call) or (decision.silent and decision.number in withdrawn):
            continue
        due = next((due for due in reversed(dues) if due.made_by is None and due.fits(call)), None)
        if due:
            due.was_named, due.made_by = True, decision.number if call.sure else None
        elif call.sure and not _is_true_of_the_turn(match, call):
            wrong.append(call)
    score = sum((decision.worth for decision in decisions if decision.number not in withdrawn), Score())
    return Marks(
        tuple(decisions),
        tuple(wrong),
        tuple((due.doing, due.call) for due in dues if not due.was_named and not due.call.optional),
        tuple(decision for decision in decisions if not decision.call.sure and not decision.silent),
        score,
        score == match.score,
    )


def is_whistle(call: Call) -> bool:
    """Whether a call stops play."""
    return not call.kind.has(Trait.LIVE) and call.kind is not CallKind.UNDER_WAY


def doing_at(match: Match, t: float) -> Doing:
    """The latest doing that had begun by then."""
    return match.doings[_place_at(match, t)]


def _place_at(match: Match, t: float) -> int:
    return max(bisect.bisect_right(match.doings, t, key=lambda doing: doing.start_t) - 1, 0)


def _dues(doings: Sequence[Doing]) -> Iterable[_Due]:
    plays = [doing.end_t for doing in doings if doing.is_play]
    for doing in doings:
        for call in doing.calls:
            more = _PLAYS_TO_SHOW_A_SCORE if call.points else _PLAYS_TO_CATCH_UP
            last = bisect.bisect_right(plays, doing.end_t) + more - 1
            until_t = plays[last] if last < len(plays) else math.inf
            yield _Due(doing, call, doing.end_t + _LATE_WHISTLE_S if call.kind.has(Trait.NOTICE) else until_t)


def _is_marked(call: Call) -> bool:
    """Rulings are, and the starts and ends of halves. Advice and other notices are not."""
    return (
        not call.kind.has(Trait.NOTICE) or call.kind.has(Trait.ENDS_PERIOD) or call.kind is CallKind.UNDER_WAY
    )


def _names_the_turn(kind: CallKind) -> bool:
    return kind.has(Trait.LIVE)


def _is_true_of_the_turn(match: Match, call: Call) -> bool:
    """Whether a call only says whose turn it is, and truly. A handover may name who has just played."""
    place = _place_at(match, call.t)
    doings = match.doings[max(place - (call.reason is Reason.PLAYED_ON), 0) : place + 1]
    return _names_the_turn(call.kind) and any(call.team is doing.to_play for doing in doings)
