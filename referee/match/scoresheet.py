"""The facts of a stored match: its heading, its entries, and the calls and score that they come to.

Nothing here consults a judge, so a result stays as it stood whatever later becomes of the rules.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from referee.errors import InputError
from referee.events import Doubt
from referee.match.ports import Decision
from referee.rules import (
    CallKind,
    Choices,
    Happening,
    Input,
    Reason,
    RuleSet,
    Score,
    Trait,
    rule_set,
)
from referee.rules.engine import shoot_out
from referee.rules.inputs import OVERRULES
from referee.rules.options import OPTIONS, SETTINGS
from referee.table import Team
from referee.table.table import Table

LONGEST_NAME = 24
"""Letters. It fits beside a score on a phone."""


@dataclass(frozen=True, slots=True)
class Heading:
    """Who played, on what and by which rules, and where the match stands in its library."""

    table_file: bytes
    choices: Choices
    start: str
    names: Mapping[Team, str]

    began: datetime | None = None
    """By the local clock: when a live match began, or any other was put in a library."""
    filed_s: float | None = None
    """Its place in that library: the time, but always past the last match's, as a Pi may have no clock."""
    chosen_s: float | None = None
    """When the players chose this judgement of the match as the one that counts, reckoned as `filed_s` is."""
    identity: str | None = None
    """What the match was known by, if a team has since been renamed."""
    solo: bool = False
    """One person played both sides, so it counts in no table."""

    def rules(self) -> RuleSet:
        """Today's rules for these choices, less any option or number that this release does not have."""
        name, level = self.choices.rules, self.choices.level
        with suppress(InputError):
            return rule_set(name, self.choices.options, level, self.choices.settings)
        options = [
            each for each in self.choices.options if each in OPTIONS and name in OPTIONS[each].offered_in
        ]
        options = [each for each in options if set(OPTIONS[each].needs) <= set(options)]
        numbers = self.choices.settings.items()
        kept = {key: n for key, n in numbers if key in SETTINGS and SETTINGS[key].needs in (None, *options)}
        return rule_set(name, options, level, kept)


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
    is_over: bool = False
    """Whether the match was over once this had been heard."""

    @property
    def possibilities(self) -> tuple[Happening, ...]:
        """What a call may have been made from: a doubt stands for the events of its runner-up."""
        return self.happening.runner_up if isinstance(self.happening, Doubt) else (self.happening,)


class Scoresheet:
    """Adds up a match's entries."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.made = [worded for entry in entries for worded in entry.calls]
        """Every call as it was made, with those that have been withdrawn."""
        self.withdrawn = {number for decision, _ in self.made for number in decision.withdraws}
        calls = [made for entry in entries for made, _ in entry.calls if not _is_a_reply(made, entry)]
        self._firsts = {decision.call.ruling_id: decision for decision in reversed(calls)}
        self._stand = {each.call.ruling_id for each in calls if each.number not in self.withdrawn}
        self.calls = sorted(calls, key=self._place)
        """In the order of play, without the replies to overrules. One that was changed keeps its place."""
        self.standing = [decision for decision in self.calls if decision.number not in self.withdrawn]
        self.score = sum((decision.worth for decision in self.standing), Score())
        self.is_over = bool(entries) and entries[-1].is_over
        self.is_forfeited = any(each.call.reason is Reason.RED_CARD for each in self.standing)
        self.shots = self._shots(
            {entry.happening.t for entry in entries if isinstance(entry.happening, Input)}
        )

    @property
    def winner(self) -> Team | None:
        """Who won or, in an unfinished match, who is ahead."""
        return self.score.leader or shoot_out.winner(self.shots)

    @property
    def annulled(self) -> set[int]:
        """The scores that stand as calls, but whose points an appeal, a retake or later play took away."""
        numbers, last = set(), None
        for decision in self.standing:
            is_set = decision.call.reason in (Reason.CORRECTED, Reason.RED_CARD)
            if last and not is_set and decision.swing + last.worth == Score():
                numbers.add(last.number)
            last = decision if decision.call.points else last
        return numbers

    def first(self, decision: Decision) -> Decision:
        """The first call that was made on the same incident."""
        return self._firsts[decision.call.ruling_id]

    def _place(self, decision: Decision) -> tuple[float, int, int]:
        place = self.first(decision).number if decision.call.ruling_id in self._stand else 0
        return decision.call.t, place, decision.number

    def _shots(self, spoken_ts: set[float]) -> tuple[shoot_out.Shot, ...]:
        shots: list[shoot_out.Shot] = []
        for call in (decision.call for decision in self.standing):
            if call.team and call.kind.has(Trait.SHOT):
                shots.append(shoot_out.Shot(call.team, call.kind is CallKind.SHOOT_OUT_GOAL))
            elif (call.kind, call.rule) == (CallKind.SHOOT_OUT, "F6") and call.t in spoken_ts:
                del shots[-1:]  # An appeal has had a miss taken again.
        return tuple(shots)


def check_name(name: str) -> None:
    if len(name.strip()) > LONGEST_NAME or any(
        unicodedata.category(letter) in ("Cc", "Cs") for letter in name
    ):
        raise InputError(f"A team's name is one line of up to {LONGEST_NAME} letters, not {name!r}.")


def check_names_differ(names: Mapping[Team, str]) -> None:
    """Refuses one name for both teams. Teams that have none yet may pass."""
    home, away = (names.get(team, "") for team in Team)
    if home and home.casefold() == away.casefold():
        raise InputError(f"Both teams are called {home}. Give them different names.")


def team_names(given: Mapping[Team, str], table: Table) -> dict[Team, str]:
    """The names that go in a heading. A team that was given none goes by its colour."""
    for name in given.values():
        check_name(name)
    names = {team: given.get(team, "").strip() or table.kits[team].colour_name for team in Team}
    check_names_differ(names)
    return names


def _is_a_reply(decision: Decision, entry: Entry) -> bool:
    """Whether it only says that an overrule was taken or refused, or that a doubt was settled by play."""
    call, said = decision.call, entry.happening
    if call.kind is CallKind.NOTED and call.reason is Reason.CORRECTED:
        return isinstance(said, Input) and said.kind in OVERRULES and not decision.silent
    if call.kind is CallKind.NOTED and call.reason is Reason.PLAYED_ON:
        return decision.silent and call.t == decision.decided_t
    return call.reason is Reason.NOTHING_TO_CHANGE
