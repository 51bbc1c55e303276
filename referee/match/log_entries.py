"""The entries of the event log, and what becomes of them when the match is judged again."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from referee.events import Doubt, Struck
from referee.match.ports import Decision
from referee.rules import (
    Call,
    Group,
    Input,
    InputKind,
    Matter,
    Reason,
    RulingId,
    Score,
    State,
    step,
)
from referee.rules.inputs import SETS_THE_SCORE

_ASIDES = (Group.NOTE, Group.UNSEEN)
"""These do not move the match on, so the call before them is still the one that the players are to act on."""


@dataclass(slots=True, eq=False)
class LogEntry:
    """One happening in the log, and the calls that stand on it."""

    happening: Matter
    before: State | None = None
    """Kept only where the match may have to be judged again from."""
    decisions: list[Decision] = field(default_factory=list)
    undone: bool = False
    was_refused: bool = False
    """It is an input that did not apply when it was given, so it must never come into force later."""
    held: Set[RulingId] = frozenset()
    """Its calls that are being held back."""
    swing: Score = field(default_factory=Score)
    """As `Decision.swing`. It goes with the entry's first call."""
    set_by: Score | None = None
    """If the players set the score here, how much they changed it by."""

    def outcome(self, before: State) -> tuple[State, tuple[Call, ...]]:
        if self.undone:
            return before, ()
        return (before, (self.decisions[0].call,)) if self.was_refused else step(before, self.happening)


Judged = list[tuple[LogEntry, tuple[Call, ...]]]


def with_swings(entry: LogEntry, calls: Sequence[Call]) -> Iterator[tuple[Call, Score]]:
    return ((call, Score() if place else entry.swing) for place, call in enumerate(calls))


def keeping_its_change(entry: LogEntry, score: Score) -> LogEntry:
    """The entry, ready to be judged again from `score`.

    A score that the players set goes on changing it by as much, so that a goal disallowed later comes off.
    """
    said = entry.happening
    if isinstance(said, Input) and said.kind in SETS_THE_SCORE and not (entry.undone or entry.was_refused):
        entry.set_by = entry.set_by or entry.swing
        new = score + entry.set_by
        entry.happening = Input(
            said.t, InputKind.BOTH_SCORES, said.team, score=(max(new.home, 0), max(new.away, 0))
        )
    return entry


def strike_out_undone_flicks(entries: list[LogEntry]) -> None:
    """Mark each flick that was taken back, so that it draws no new call as undo goes further."""
    latest: dict[int, list[LogEntry]] = {}
    flicks: list[list[LogEntry]] = []
    for place, entry in enumerate(entries):
        if isinstance(entry.happening, Struck):
            # A doubt about a whole flick comes just before it.
            just_before = entries[place - 1 : place]
            latest[entry.happening.flick] = [e for e in just_before if isinstance(e.happening, Doubt)]
            flicks.append(latest[entry.happening.flick])
        if (number := getattr(entry.happening, "flick", None)) in latest:
            latest[number].append(entry)
    for flick in flicks:
        if any(decision.call.reason is Reason.UNDONE for entry in flick for decision in entry.decisions):
            for entry in flick:
                entry.undone = True


def still_news(judged: Judged, now: State) -> list[LogEntry]:
    """The last entry to move the match on with a call, unless the ball has been played since."""
    for entry, calls in reversed(judged):
        if any(call.kind.group not in _ASIDES for call in calls):
            return [entry] if now.ledger.since_t <= entry.happening.t else []
    return []
