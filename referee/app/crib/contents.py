"""What the table card says, gathered from a rule set, the rule book and the controls."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from referee.hardware.controls import KEYS, Button, Press
from referee.output.wording import titled
from referee.rulebook import Clause, facts
from referee.rulebook.clauses import input_meanings
from referee.rules import Choices, InputKind, Level, RuleSet
from referee.rules.options import OPTIONS, Option
from referee.table import Team

CORRECTIONS = (
    InputKind.YES,
    InputKind.NO,
    InputKind.UNDO,
    InputKind.OTHER_TEAM,
    InputKind.PLAY_ON,
    InputKind.APPEAL,
    InputKind.PAUSE,
)
"""The answers and overrules that are wanted in the middle of play. The rest can wait for the phone."""


@dataclass(frozen=True, slots=True)
class Control:
    """One thing that the players can tell the referee, and the ways to tell it."""

    kind: InputKind
    label: str
    """As on the phone."""
    meaning: str
    button: Button | None
    """None if it needs the phone."""
    held: bool

    @property
    def keys(self) -> list[str]:
        """Home's key, and then away's."""
        key_for = {press: key for key, press in KEYS.items()}
        return [key_for[Press(team, self.button, self.held)] for team in Team] if self.button else []


@dataclass(frozen=True, slots=True)
class CribLine:
    """A line of the card, with the clause that it comes from."""

    clause: str
    words: str


@dataclass(frozen=True, slots=True)
class Crib:
    """The card for one choice of rules."""

    match: Mapping[str, str]
    """The sides, times and points, by label."""
    needed: Sequence[CribLine]
    """The declarations that these rules do ask for."""
    declarations: Sequence[Control]
    corrections: Sequence[Control]
    options: Sequence[CribLine]
    readings: Sequence[CribLine]
    """Those that decide most calls come first."""


@dataclass(frozen=True, slots=True)
class ShortReading:
    """A clause's reading, as `crib.toml` words it."""

    line: str
    level: str | None = None
    """The gentlest at which it matters, if that is not the clause's own."""
    unless: Sequence[str] = ()
    """The options that make it untrue."""


def crib_for(rules: RuleSet) -> Crib:
    choices, clauses = rules.choices, _in_force(rules)
    return Crib(
        match=facts.of_a_match(rules),
        needed=[
            CribLine(id_, _control(InputKind(kind)).label)
            for id_, kind in wordings()["needed"].items()
            if id_ in clauses and _reaches(choices.level, clauses[id_].level)
        ],
        declarations=[_control(kind) for kind in rules.told],
        corrections=[_control(kind) for kind in CORRECTIONS],
        options=[
            CribLine(rules.cite(OPTIONS[name].clause), _about(OPTIONS[name], choices))
            for name in choices.options
        ],
        readings=list(_readings(clauses, choices)),
    )


@cache
def wordings() -> Mapping[str, Any]:
    """The tables of `crib.toml`."""
    return tomllib.loads((files("referee.rulebook") / "crib.toml").read_text(encoding="utf-8"))


def short_readings() -> Mapping[str, ShortReading]:
    """By clause, in the order of the card."""
    groups = wordings()["readings"].values()
    return {id_: ShortReading(**entry) for group in groups for id_, entry in group.items()}


def _in_force(rules: RuleSet) -> dict[str, Clause]:
    """The rule set's clauses, less the house rules that are off."""
    chosen = {OPTIONS[name].clause for name in rules.choices.options}
    return {
        clause.id: clause
        for clause in facts.clauses_of(rules.name)
        if clause.id in chosen or not clause.id.startswith("H")
    }


def _control(kind: InputKind) -> Control:
    """The ways to give an input, with the first sentence of what the book says that it does."""
    entry = wordings()["controls"].get(kind, {})
    button = entry.get("tap") or entry.get("hold")
    meaning = f"{input_meanings()[kind].partition('. ')[0].removesuffix('.')}. {entry.get('more', '')}"
    label = entry.get("label", titled(kind))
    return Control(kind, label, meaning.strip(), button and Button(button), "hold" in entry)


def _about(option: Option, choices: Choices) -> str:
    """What an option does, with the club's own number if it has set one."""
    numbered = wordings()["numbered"].get(option.name)
    if numbered and numbered["setting"] in choices.settings:
        return str(numbered["line"]).format(choices.settings[numbered["setting"]])
    return option.about


def _readings(clauses: Mapping[str, Clause], choices: Choices) -> Iterator[CribLine]:
    """The short readings, then the book's words for the others, unless a choice has changed the clause."""
    short = short_readings()
    for id_, reading in short.items():
        is_untrue = id_ not in clauses or set(reading.unless) & set(choices.options)
        if not is_untrue and _reaches(choices.level, Level(reading.level or clauses[id_].level)):
            yield CribLine(id_, reading.line)
    chosen = {*choices.options, *choices.settings}
    for id_, clause in clauses.items():
        is_wanted = clause.reading and id_ not in short and _reaches(choices.level, clause.level)
        if is_wanted and not chosen & set(clause.names):
            yield CribLine(id_, f"{clause.title}. {clause.reading}")


def _reaches(level: Level, least: Level) -> bool:
    return list(Level).index(level) >= list(Level).index(least)
