"""A match as the rows of its record: what it was played by, and all that was heard and decided."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, Self

from referee.events import Doubt, ViewBack, ViewLost
from referee.match.event_log import Step
from referee.match.ports import Decision, RecordWriter
from referee.match.umpire import Umpire
from referee.rules import (
    Call,
    CallKind,
    Choices,
    Happening,
    InputKind,
    Reason,
    Reopened,
    Score,
    State,
    begin,
    is_ruling,
)
from referee.store.transcript import Rows, Transcript
from referee.table.blindness import Blindness
from referee.table.file import parse_table
from referee.table.pieces import Team
from referee.table.table import Table

SAME_S = 0.001
SAME_MM = 0.01
"""As finely as calls are reported. Another processor may round the last digits of a sum differently."""


@dataclass(frozen=True, slots=True)
class Heading:
    """What is settled before the first flick."""

    table_file: bytes
    choices: Choices
    start: str
    names: Mapping[Team, str]


class Worded(NamedTuple):
    decision: Decision
    words: str
    """As they were at the time: a later release may put it differently."""


class Entry(NamedTuple):
    happening: Happening
    heard_t: float
    calls: list[Worded]

    @property
    def possibilities(self) -> tuple[Happening, ...]:
        """What a call may have been made from: a doubt stands for the events of its runner-up."""
        return self.happening.runner_up if isinstance(self.happening, Doubt) else (self.happening,)


@dataclass(frozen=True, slots=True)
class Replayed:
    table: Table
    umpire: Umpire
    """As it stands after the last entry, by today's rules."""
    calls: list[Worded]
    """As they were stored."""
    today: list[Decision]
    last_t: float
    differs_from: Decision | None
    """The first call that is stored and not made today, or made today and not stored."""

    def resume(self, writer: RecordWriter) -> list[Decision]:
        """The next recording's times must carry on from `last_t`, which keeps the outage off the clock."""
        self.umpire.writer = writer
        return self.umpire.take(Reopened(self.last_t), self.last_t)


def replay(transcript: Transcript, entries: Sequence[Entry], path: Path) -> Replayed:
    table = parse_table(transcript.heading.table_file, path)
    umpire = Umpire(begin(transcript.rules, table.pitch, transcript.heading.start))
    today = [decision for entry in entries for decision in umpire.take(entry.happening, entry.heard_t)]
    stored = [call for entry in entries for call in entry.calls]
    pairs = zip_longest((call.decision for call in stored), today)
    differs_from = next((then or now for then, now in pairs if not (then and now and _same(then, now))), None)
    last_t = max((max(entry.heard_t, entry.happening.t) for entry in entries), default=0.0)
    return Replayed(table, umpire, stored, today, last_t, differs_from)


def _same(one: Decision, other: Decision) -> bool:
    a, b = one.call, other.call
    same_spot = math.dist(a.at, b.at) <= SAME_MM if a.at and b.at else a.at == b.at
    return _gist(one) == _gist(other) and abs(a.t - b.t) <= SAME_S and same_spot


def _gist(decision: Decision) -> tuple[object, ...]:
    call = decision.call
    ruling = call.kind, call.team, call.sure, call.rule, call.reason, call.direct, call.points
    return *ruling, decision.withdraws, decision.silent


@dataclass(frozen=True, slots=True)
class Standing:
    """How the match stood just after a call."""

    score: Score
    period: str
    played_s: float

    @classmethod
    def of(cls, state: State, t: float) -> Self:
        return cls(state.score, state.period.name, state.clock.played_s(t))


@dataclass(frozen=True, slots=True)
class Listed:
    """A call, and what became of it."""

    number: int
    call: Call
    decided_t: float
    words: str
    after: Standing | None
    """None if the call has been withdrawn."""
    was_asked: bool
    """It, or the call that it took the place of, was put as a question."""
    replaced_by: int | None = None
    """The call that stands in a withdrawn one's place, if any does."""

    @property
    def stands(self) -> bool:
        return self.after is not None

    @property
    def is_open(self) -> bool:
        """A question that nobody has answered, so that the best guess stands."""
        return self.stands and not self.call.sure

    @property
    def corrections(self) -> tuple[InputKind, ...]:
        """What the players may say of it. To a call that they have changed, yes gives the first one back."""
        if not (self.stands and is_ruling(self.call)):
            return ()
        offered = {
            InputKind.YES: self.was_asked or self.call.amends is not None,
            InputKind.NO: self.was_asked or _scored_or_not(self.call),
            InputKind.OTHER_TEAM: True,
            InputKind.PLAY_ON: self.call.kind is not CallKind.PLAY_ON,
        }
        return tuple(kind for kind, applies in offered.items() if applies)


@dataclass(frozen=True, slots=True)
class Unseen:
    from_t: float
    to_t: float
    cause: Blindness


def _scored_or_not(call: Call) -> bool:
    """No turns such a miss into the score, or a shoot-out's goal into a miss."""
    kinds = (CallKind.KICK_MISSED, CallKind.SHOOT_OUT_GOAL, CallKind.SHOOT_OUT_MISS)
    return call.amends is None and (call.kind in kinds or call.reason is Reason.NOT_GROUNDED)


class History:
    """Judged by today's rules. It never changes: a corrected match has a new one."""

    def __init__(self, transcript: Transcript, entries: Sequence[Entry], path: Path) -> None:
        """`path` is only for naming the record in a message."""
        self.transcript, self.entries = transcript, entries
        self.replayed = replay(transcript, entries, path)
        self.table, self.rules = self.replayed.table, transcript.rules
        self.names: Mapping[Team, str] = transcript.heading.names
        self.state, self.end_t = self.replayed.umpire.state, self.replayed.last_t
        self.start_t = entries[0].happening.t if entries else 0.0
        self._asked = {each.call.ruling_id for each in self.replayed.today if not each.call.sure}
        self.revision = len(entries)
        """Grows with every correction, so that one made from an old page can be known."""

    @classmethod
    def of(cls, rows: Rows, path: Path) -> Self:
        """The rows are copied, since a live match goes on adding to its own."""
        transcript = Transcript({section: list(bodies) for section, bodies in rows.items()})
        return cls(transcript, transcript.entries(), path)

    def steps(self) -> Iterator[Step]:
        """The match from the start, as if every overrule had been known beforehand."""
        return self.replayed.umpire.log.steps()

    @cached_property
    def calls(self) -> tuple[Listed, ...]:
        """In the order of play. A withdrawn call comes just before the one that took its place."""
        standing = [
            self._listed(decision, Standing.of(step.after, decision.call.t))
            for step in self.steps()
            for decision in step.decisions
        ]
        by_ruling_id = {each.call.ruling_id: each for each in standing}
        numbers = {number for decision in self.replayed.today for number in decision.withdraws}
        places = {each.number: (each.call.t, place, each.number) for place, each in enumerate(standing)}
        withdrawn = []
        for decision in (each for each in self.replayed.today if each.number in numbers):
            heir = by_ruling_id.get(decision.call.ruling_id)
            withdrawn.append(self._listed(decision, None, heir.number if heir else None))
            t, place, _ = places[heir.number] if heir else (decision.call.t, -1, 0)
            places[decision.number] = t, place, decision.number
        return tuple(sorted((*standing, *withdrawn), key=lambda each: places[each.number]))

    def call(self, number: int) -> Listed | None:
        return next((each for each in self.calls if each.number == number), None)

    @cached_property
    def unseen(self) -> tuple[Unseen, ...]:
        stretches: list[Unseen] = []
        lost: ViewLost | None = None
        for happening in (entry.happening for entry in self.entries):
            if isinstance(happening, ViewLost):
                lost = lost or happening
            elif lost and isinstance(happening, ViewBack | Reopened):
                stretches.append(Unseen(lost.t, happening.t, lost.cause))
                lost = None
        return (*stretches, Unseen(lost.t, self.end_t, lost.cause)) if lost else tuple(stretches)

    def _listed(self, decision: Decision, after: Standing | None, replaced_by: int | None = None) -> Listed:
        words = self.transcript.words(decision)
        was_asked = decision.call.ruling_id in self._asked
        return Listed(
            decision.number, decision.call, decision.decided_t, words, after, was_asked, replaced_by
        )
