"""Choosing the rules: the one way in which what players ask for is merged with a file, or a stored match."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from referee.errors import InputError
from referee.rulebook.club_file import read_choices
from referee.rules import Choices, Level, RuleSet, default_rules, rule_set
from referee.rules.engine.state import USUAL_START
from referee.rules.options import OPTIONS, SETTINGS
from referee.rules.rule_sets import RULE_SETS
from referee.table import Game


@dataclass(frozen=True, slots=True)
class RuleFlags:
    """What the players have asked to play by, in their own spelling. What they left out is None or empty."""

    rules: str | None = None
    """A rule set's name, or a club's file."""
    options: Sequence[str] = ()
    level: str | None = None
    start: str | None = None
    settings: Mapping[str, float] = field(default_factory=dict)
    without: Sequence[str] = ()
    """Options to drop."""
    are_all_options: bool = False
    """Whether `options` takes the place of a stored match's, rather than adds to them."""

    @classmethod
    def named(cls, rules: str | None, **others: Any) -> Self:
        """For what a page sends, where `rules` must never be taken for a file to read."""
        return cls(rule_set(rules).name if rules else None, **others)

    @property
    def opening(self) -> str:
        """How play stands at the start."""
        return (self.start or USUAL_START).lower()


def chosen_rules(flags: RuleFlags, game: Game, stored: Choices | None = None) -> RuleSet:
    """The rules that the flags come to. Whatever they do not change is kept from a `stored` match's.

    Another rule set keeps the options that it offers, and a number goes with the option that needs it. A
    club's file says everything for itself, and the other flags change that.
    """
    base = stored or Choices()
    if flags.are_all_options:
        base = replace(base, options=())
    if flags.rules is not None:
        base = (
            read_choices(Path(flags.rules))
            if _is_file(flags.rules)
            else replace(base, rules=flags.rules.lower())
        )
    name = base.rules or default_rules(game)
    dropped = {_in_force(word, base) for word in flags.without}
    kept = [option for option in base.options if option not in dropped and name in OPTIONS[option].offered_in]
    options = rule_set(name, (*kept, *(word.lower() for word in flags.options))).choices.options
    settings = {key: value for key, value in base.settings.items() if SETTINGS[key].needs in (None, *options)}
    level = base.level if flags.level is None else _level(flags.level)
    return rule_set(name, options, level, {**settings, **flags.settings})


def check_agrees(flags: RuleFlags, stored: Choices, start: str, game: Game, path: Path) -> None:
    """Refuses flags that would change a resumed match's rules. Those that only repeat them are harmless."""

    def check(flag: str, held: str, alone: RuleFlags) -> None:
        if chosen_rules(alone, game, stored).choices != stored or alone.start not in (None, start):
            raise InputError(f"{flag} contradicts the record {path}, which has {held}. Leave it out.")

    check(f"--level {flags.level}", f"the {stored.level} level", RuleFlags(level=flags.level))
    check(f"--start {flags.start}", "its own state of play", RuleFlags(start=flags.start and flags.opening))
    if flags.rules is not None:
        held = "other rules or settings" if _is_file(flags.rules) else f"the rules '{stored.rules}'"
        kept = stored.options if _is_file(flags.rules) else ()
        check(f"--rules {flags.rules}", held, RuleFlags(flags.rules, kept, stored.level))
    for option in flags.options:
        held = f"the options {', '.join(stored.options)}" if stored.options else "no options"
        check(f"--with {option}", held, RuleFlags(options=[option]))


def _is_file(rules: str) -> bool:
    """A rule set's name wins over a file or folder that happens to share it."""
    looks_like_one = rules.lower().endswith(".toml") or os.sep in rules or os.path.lexists(rules)
    return rules.lower() not in RULE_SETS and looks_like_one


def _in_force(word: str, choices: Choices) -> str:
    """The option that is meant, by its name or its clause."""
    for name in choices.options:
        if word.lower() in (name, OPTIONS[name].clause.lower()):
            return name
    held = f"only {', '.join(choices.options)}" if choices.options else "none"
    raise InputError(f"There is no option '{word}' to drop: these rules have {held}.")


def _level(word: str) -> Level:
    try:
        return Level(word.lower())
    except ValueError:
        raise InputError(f"There is no level called '{word}'. Choose from {', '.join(Level)}.") from None
