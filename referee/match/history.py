"""A stored match, replayed to how it finally stands. Reports and statistics are made from it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, Self

from referee.errors import InputError
from referee.events import Doubt, ViewBack, ViewLost
from referee.match.event_log import Step
from referee.match.ports import Decision
from referee.match.umpire import Umpire
from referee.rules import (
    Call,
    CallKind,
    Choices,
    Happening,
    Input,
    InputKind,
    Reason,
    Reopened,
    RuleSet,
    Score,
    State,
    begin,
    in_words,
    is_ruling,
    rule_set,
)
from referee.rules.calls import Trait
from referee.table import Blindness, Team
from referee.table.file import parse_table
from referee.table.table import Table

LONGEST_NAME = 24
"""Letters. It fits beside a score on a phone."""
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

    def rules(self) -> RuleSet:
        return rule_set(self.choices.rules, self.choices.options, self.choices.level, self.choices.settings)


class Worded(NamedTuple):
    """A decision, and how it was put to the players."""

    decision: Decision
    words: str
    """As they were at the time: a later release may put it differently."""


class Entry(NamedTuple):
    """One thing that the umpire heard, and the calls that it drew."""

    happening: Happening
    heard_t: float
    calls: list[Worded]

    @property
    def possibilities(self) -> tuple[Happening, ...]:
        """What a call may have been made from: a doubt stands for the events of its runner-up."""
        return self.happening.runner_up if isinstance(self.happening, Doubt) else (self.happening,)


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
    """A stretch of the match in which the table could not be seen."""

    from_t: float
    to_t: float
    cause: Blindness


class History:
    """A match's entries, replayed by today's rules. It never changes: a corrected match has a new one.

    Replaying is also how a match is resumed: `Transcript.umpire` carries on from a history of its own.
    """

    def __init__(self, heading: Heading, entries: Sequence[Entry], path: Path) -> None:
        """`path` is only for naming the record in a message."""
        self.heading, self.entries, self.names = heading, entries, heading.names
        self.table, self.rules = parse_table(heading.table_file, path), heading.rules()
        self.umpire = umpire = Umpire(begin(self.rules, self.table.pitch, heading.start))
        self.stored = [call for entry in entries for call in entry.calls]
        """The calls as they were made at the time."""
        self.today = [made for entry in entries for made in umpire.take(entry.happening, entry.heard_t)]
        pairs = zip_longest((call.decision for call in self.stored), self.today)
        self.differs_from = next((a or b for a, b in pairs if not (a and b and _same(a, b))), None)
        """The first call that is stored and not made today, or made today and not stored."""
        self.state = umpire.state
        self.start_t = entries[0].happening.t if entries else 0.0
        self.end_t = max((max(entry.heard_t, entry.happening.t) for entry in entries), default=0.0)
        self.revision = len(entries)
        """Grows with every correction, so that one made from an old page can be known."""
        self.inputs = sum(isinstance(entry.happening, Input) for entry in entries)
        """How many times the players have spoken."""
        self._asked = {each.call.ruling_id for each in self.today if not each.call.sure}

    def steps(self) -> Iterator[Step]:
        """The match from the start, as if every overrule had been known beforehand."""
        return self.umpire.log.steps()

    @cached_property
    def calls(self) -> tuple[Listed, ...]:
        """In the order of play. A withdrawn call comes just before the one that took its place."""
        standing = [
            self._listed(decision, Standing.of(step.after, decision.call.t))
            for step in self.steps()
            for decision in step.decisions
        ]
        by_ruling_id = {each.call.ruling_id: each for each in standing}
        numbers = {number for decision in self.today for number in decision.withdraws}
        places = {each.number: (each.call.t, place, each.number) for place, each in enumerate(standing)}
        withdrawn = []
        for decision in (each for each in self.today if each.number in numbers):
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
        words = in_words(decision.call, self.names, self.rules.terms)
        was_asked = decision.call.ruling_id in self._asked
        return Listed(
            decision.number, decision.call, decision.decided_t, words, after, was_asked, replaced_by
        )


def team_names(given: Mapping[Team, str], table: Table) -> dict[Team, str]:
    """The names that go in a heading. A team that was given none goes by its colour."""
    names = {team: given.get(team, "").strip() or table.kits[team].colour_name for team in Team}
    if names[Team.HOME].casefold() == names[Team.AWAY].casefold():
        raise InputError(f"Both teams are called {names[Team.HOME]}. Give them different names.")
    return names


def _scored_or_not(call: Call) -> bool:
    """Whether "no" would turn this miss into the score, or this shoot-out goal into a miss."""
    is_a_miss = call.kind is CallKind.KICK_MISSED or call.reason is Reason.NOT_GROUNDED
    return call.amends is None and (is_a_miss or call.kind.has(Trait.SHOT))


def _same(one: Decision, other: Decision) -> bool:
    a, b = one.call, other.call
    same_spot = math.dist(a.at, b.at) <= SAME_MM if a.at and b.at else a.at == b.at
    return _gist(one) == _gist(other) and abs(a.t - b.t) <= SAME_S and same_spot


def _gist(decision: Decision) -> tuple[object, ...]:
    call = decision.call
    ruling = call.kind, call.team, call.sure, call.rule, call.reason, call.direct, call.points
    return *ruling, decision.withdraws, decision.silent
