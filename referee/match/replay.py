"""Replaying a stored match's entries by today's rules, with each overrule tied to its own incident."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from referee.match.ports import Decision
from referee.match.scoresheet import Entry
from referee.match.umpire import Umpire
from referee.rules import Call, Input, InputKind, State, Trait
from referee.rules.inputs import OVERRULES

SAME_S = 0.001
SAME_MM = 0.01
"""As finely as calls are reported. Another processor may round the last digits of a sum differently."""


class Replay:
    """What today's rules make of a match.

    They may make more calls or fewer, so a stored number, or "the last call", could mean another incident.
    Each overrule is given to the incident that it changed at the time, or left out if that draws no call now.
    """

    def __init__(self, opening: State, entries: Sequence[Entry]) -> None:
        self.umpire, self.made = Umpire(opening), list[Decision]()
        self._stored: dict[int, Decision] = {}
        self.differs_from: Decision | None = None
        """The first call that is stored and not made today, or made today and not stored."""
        for entry in entries:
            stored, made = [decision for decision, _ in entry.calls], self._take(entry)
            self.made += made
            self._stored |= {decision.number: decision for decision in stored}
            if self.differs_from is None:
                pairs = zip_longest(stored, made)
                self.differs_from = next((a or b for a, b in pairs if not (a and b and _same(a, b))), None)
        self.state = self.umpire.state

    def twin_of(self, call: Call) -> Decision | None:
        """The call that stands today on the same incident. Rule sets may cite different clauses for it."""
        t, _, kind = call.ruling_id
        twins = (each for each in reversed(self.umpire.log.standing) if each.call.ruling_id[::2] == (t, kind))
        return next(twins, None)

    def _take(self, entry: Entry) -> list[Decision]:
        said = entry.happening
        if not isinstance(said, Input) or said.kind not in OVERRULES or not (call := self._changed_by(entry)):
            is_lost = isinstance(said, Input) and said.kind in OVERRULES and said.call and self.differs_from
            return [] if is_lost else self.umpire.take(said, entry.heard_t)
        twin = self.twin_of(call)
        if self.differs_from is None and (said.call is not None or twin is None):
            return self.umpire.take(said, entry.heard_t)
        if twin is None:
            return []
        if said.call is not None:
            return self.umpire.take(replace(said, call=twin.number), entry.heard_t)
        return self.umpire.take(said, entry.heard_t, None if said.kind is InputKind.UNDO else twin.number)

    def _changed_by(self, entry: Entry) -> Call | None:
        """The stored call that an overrule made or, if it only took one back, withdrew."""
        decisions = [decision for decision, _ in entry.calls]
        withdrawn = [self._stored.get(number) for decision in decisions for number in decision.withdraws]
        amended = [each.call for each in (*decisions, *withdrawn) if each and each.call.amends]
        named = self._stored.get(getattr(entry.happening, "call", None) or 0)
        return named.call if named and amended else next(iter(amended), None)


def _same(one: Decision, other: Decision) -> bool:
    a, b = one.call, other.call
    same_spot = math.dist(a.at, b.at) <= SAME_MM if a.at and b.at else a.at == b.at
    return _gist(one) == _gist(other) and abs(a.t - b.t) <= SAME_S and same_spot


def _gist(decision: Decision) -> tuple[object, ...]:
    call = decision.call
    reason = None if call.kind.has(Trait.ENDS_PERIOD) else call.reason
    ruling = call.kind, call.team, call.sure, call.rule, reason, call.direct, call.points
    return *ruling, decision.withdraws, decision.silent, decision.swing
