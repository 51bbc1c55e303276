"""The rules that the flags of a command come to."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.errors import InputError
from referee.match.history import Heading
from referee.rulebook.club_file import read_choices
from referee.rules import Choices, Level, RuleSet, default_rules, rule_set
from referee.rules.engine.state import USUAL_START
from referee.rules.rule_sets import RULE_SETS
from referee.table.markings import Game


@dataclass(frozen=True, slots=True)
class RuleFlags:
    """The flags that say what is played. One that was not given is None."""

    rules: str | None = None
    options: tuple[str, ...] = ()
    level: str | None = None
    start: str | None = None
    settings: Mapping[str, float] = field(default_factory=dict)

    @property
    def opening(self) -> str:
        return (self.start or USUAL_START).lower()


def chosen_rules(laws: RuleFlags, game: Game) -> RuleSet:
    """`--with` adds to a club's file, and `--level` overrides it."""
    named = _named(laws.rules)
    options = (*named.options, *(option.lower() for option in laws.options))
    level = named.level if laws.level is None else _level(laws.level)
    return rule_set(named.rules or default_rules(game), options, level, {**named.settings, **laws.settings})


def check_agrees(laws: RuleFlags, heading: Heading, game: Game, path: Path) -> None:
    """A resumed match keeps its rules. Flags that only repeat them are harmless."""
    stored = heading.choices

    def refuse(flag: str, held: str) -> InputError:
        return InputError(f"{flag} contradicts the record {path}, which has {held}. Leave it out.")

    if laws.level is not None and _level(laws.level) is not stored.level:
        raise refuse(f"--level {laws.level}", f"the {stored.level} level")
    if laws.start is not None and laws.start.lower() != heading.start:
        raise refuse(f"--start {laws.start}", "its own state of play")
    if laws.rules is not None:
        if _is_file(laws.rules):
            agrees = chosen_rules(replace(laws, options=stored.options, level=stored.level), game).choices
            if agrees != stored:
                raise refuse(f"--rules {laws.rules}", "other rules or settings")
        elif laws.rules.lower() != stored.rules:
            raise refuse(f"--rules {laws.rules}", f"the rules '{stored.rules}'")
    for option in laws.options:
        if rule_set(stored.rules, (*stored.options, option.lower())).choices.options != stored.options:
            raise refuse(
                f"--with {option}",
                f"the options {', '.join(stored.options)}" if stored.options else "no options",
            )


def _named(rules: str | None) -> Choices:
    if rules is None:
        return Choices()
    return read_choices(Path(rules)) if _is_file(rules) else Choices(rules.lower())


def _is_file(rules: str) -> bool:
    """A rule set's name wins over a file or folder that happens to share it."""
    looks_like_one = rules.lower().endswith(".toml") or os.sep in rules or os.path.lexists(rules)
    return rules.lower() not in RULE_SETS and looks_like_one


def _level(word: str) -> Level:
    try:
        return Level(word.lower())
    except ValueError:
        raise InputError(f"There is no level called '{word}'. Choose from {', '.join(Level)}.") from None
