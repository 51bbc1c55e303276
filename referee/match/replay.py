"""Judging a stored match again, which is also how it is taken up after a crash."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from referee.match.ports import Decision, Scribe
from referee.match.transcript import Entry, Transcript, Worded
from referee.match.umpire import Umpire
from referee.rules import Reopened, begin
from referee.table.file import parse_table
from referee.table.table import Table

SAME_S = 0.001
SAME_MM = 0.01
"""As finely as calls are reported. Another processor may round the last digits of a sum differently."""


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

    def resume(self, scribe: Scribe) -> list[Decision]:
        """The next recording's times must carry on from `last_t`, which keeps the outage off the clock."""
        self.umpire.scribe = scribe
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
