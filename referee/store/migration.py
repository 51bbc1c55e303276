"""Reading records of formats 1 and 2, which hold every call but left the result for the rules to work out.

What those releases did with a score is written out here, so that it never changes with the judges.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from referee.events import Struck, Touch
from referee.match.history import History
from referee.match.ports import points_of
from referee.match.replay import SAME_MM, SAME_S
from referee.match.scoresheet import Entry, Scoresheet, Worded
from referee.rules import Call, CallKind, Input, InputKind, Reason, Score, Trait
from referee.rules.engine.player_inputs import score_set_by
from referee.table import BALL

FORFEIT_GOALS = 3

_TIE_BREAKS = (InputKind.EXTRA_TIME, InputKind.GOLDEN_GOAL)


def migrated(entries: Sequence[Entry]) -> list[Entry]:
    """The entries as format 3 has them: each call with its swing, and the last saying if it is over."""
    if not entries:
        return []
    entries = list(_with_doubles_withdrawn(entries))
    tally = _Tally(entries)
    worded = [
        [
            Worded(replace(made, swing=tally.swings.get(made.number, Score())), words)
            for made, words in entry.calls
        ]
        for entry in entries
    ]
    upgraded = [entry._replace(calls=calls) for entry, calls in zip(entries, worded, strict=True)]
    return [*upgraded[:-1], upgraded[-1]._replace(is_over=tally.is_over)]


def with_measurement(history: History, call: Call) -> Call:
    """The call with its measurement, which formats 1 and 2 did not store.

    It is taken from the replay, if that gives the same ruling by the same margin. If not, the stored margin
    stands alone.
    """
    if call.margin_mm is None or call.measurement:
        return call
    for today in (made.call for made in history.replayed.made):
        is_same = today.kind is call.kind and abs(today.t - call.t) <= SAME_S
        if is_same and today.margin_mm is not None and abs(today.margin_mm - call.margin_mm) <= SAME_MM:
            return replace(call, evidence=today.evidence)
    return call


def _with_doubles_withdrawn(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Of two calls that were just alike, judging again dropped the first without saying so. This says so."""
    alike = defaultdict[object, list[int]](list)
    for entry in entries:
        withdrawn = {number for made, _ in entry.calls for number in made.withdraws}
        again = {_gist(made.call) for made, _ in entry.calls}
        dropped: list[int] = []
        for gist, numbers in alike.items() if withdrawn or isinstance(entry.happening, Input) else ():
            if gist in again or not withdrawn.isdisjoint(numbers):
                dropped += numbers[:-1]
                numbers[:] = [number for number in numbers[-1:] if number not in withdrawn]
        for made, _ in entry.calls:
            if made.call.amends:
                alike[_gist(made.call)].append(made.number)
        if dropped:
            (first, words), *others = entry.calls
            first = replace(first, withdraws=tuple(sorted({*first.withdraws, *dropped})))
            entry = entry._replace(calls=[Worded(first, words), *others])
        yield entry


def _gist(call: Call) -> tuple[object, ...]:
    return call.ruling_id, call.kind, call.team, call.reason, call.at, call.points


class _Tally:
    """Goes through the calls that stand, keeping the score as those releases did."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.swings: dict[int, Score] = {}
        self.is_over = self._is_paused = self._may_break_a_tie = False
        self._score = Score()
        self._annullable: Call | None = None
        self._plays = sorted(_plays(entries))
        sheet = Scoresheet(entries)
        said = {made.number: entry.happening for entry in entries for made, _ in entry.calls}
        appeals = {
            each.t for each in said.values() if isinstance(each, Input) and each.kind is InputKind.APPEAL
        }
        for decision in sheet.standing:
            call, cause = decision.call, said[decision.number]
            before = self._score = self._score + points_of(call)
            if (
                call.kind is CallKind.NOTED
                and call.reason is not Reason.PLAYED_ON
                and isinstance(cause, Input)
            ):
                self._hear(cause)
            else:
                self._count(call, is_appeal=call.t in appeals)
            self.swings[decision.number] = self._score - before

    def _hear(self, said: Input) -> None:
        """An input that the referee took."""
        if said.kind is InputKind.SCORE:
            self._score, self._annullable = score_set_by(said, self._score), None
        elif said.kind is InputKind.PAUSE:
            self._is_paused = True
        elif said.kind in (InputKind.RESUME, InputKind.PLAY_ON):
            self.is_over, self._is_paused = self.is_over and self._is_paused, False
        elif said.kind is InputKind.CLOCK or (said.kind in _TIE_BREAKS and self._may_break_a_tie):
            self.is_over = False

    def _count(self, call: Call, is_appeal: bool) -> None:
        is_upheld = is_appeal and call.kind not in (CallKind.PLAY_ON, CallKind.ADVICE)
        if (scored := self._annullable) and call.reason is not Reason.OVERRULED:
            is_latest = bisect_right(self._plays, scored.t) == bisect_right(self._plays, call.t)
            if is_latest and (is_upheld or call.reason is Reason.RETAKE):
                self._score, self._annullable = self._score - points_of(scored), None
        if call.kind.has(Trait.SCORE):
            self._annullable = call
        sent_off = call.team if call.reason is Reason.RED_CARD else None
        if sent_off and self._score[sent_off.opponents] - self._score[sent_off] < FORFEIT_GOALS:
            self._score = Score().plus(sent_off.opponents, FORFEIT_GOALS)
        if call.kind is CallKind.FULL_TIME:
            self.is_over, self._is_paused, self._may_break_a_tie = True, False, call.team is None
        elif _shows_play_going_on(call):
            self.is_over = False


def _shows_play_going_on(call: Call) -> bool:
    """Whether the match cannot be over once this is called. A score may be awarded after the whistle."""
    if call.kind.has(Trait.NOTICE):
        return call.kind in (CallKind.HALF_TIME, CallKind.UNDER_WAY) or call.reason is Reason.PLAYED_ON
    is_awarded = call.kind.has(Trait.SCORE) and call.rule is None
    return not is_awarded and call.kind not in (CallKind.CARD, CallKind.PLAY_ON)


def _plays(entries: Sequence[Entry]) -> Iterator[float]:
    """When each flick was struck that played the ball, after which a score could no longer be annulled."""
    struck_ts: dict[int, float] = {}
    for event in (entry.happening for entry in entries):
        if isinstance(event, Struck):
            struck_ts[event.flick] = event.t
            if event.piece == BALL:
                yield event.t
        elif isinstance(event, Touch) and BALL in (event.mover, event.other):
            yield struck_ts.get(event.flick, event.t)
