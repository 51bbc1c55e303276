"""The rules that a match is judged again by: its own, but for what the flags change."""

from dataclasses import dataclass

from referee.errors import InputError
from referee.review.laws import Laws, chosen_rules
from referee.rules import Choices, rule_set
from referee.rules.options import OPTIONS, SETTINGS
from referee.rules.rule_sets import RULE_SETS
from referee.table.markings import Game


@dataclass(frozen=True, slots=True)
class Changes:
    rules: str | None
    added: tuple[str, ...]
    dropped: tuple[str, ...]
    level: str | None


def rechosen(stored: Choices, changes: Changes, game: Game) -> Choices:
    """Another rule set keeps the options that it offers. A club's file says everything for itself."""
    named = chosen_rules(Laws(changes.rules or stored.rules, level=changes.level), game).choices
    base = stored if (changes.rules or stored.rules).lower() in RULE_SETS else named
    dropped = {_in_force(word, base) for word in changes.dropped}
    kept = [name for name in base.options if name not in dropped and named.rules in OPTIONS[name].offered_in]
    settings = {name: value for name, value in base.settings.items() if SETTINGS[name].needs in (None, *kept)}
    options = (*kept, *(word.lower() for word in changes.added))
    return rule_set(named.rules, options, named.level if changes.level else base.level, settings).choices


def _in_force(word: str, choices: Choices) -> str:
    for name in choices.options:
        if word.lower() in (name, OPTIONS[name].clause.lower()):
            return name
    held = f"only {', '.join(choices.options)}" if choices.options else "none"
    raise InputError(f"There is no option '{word}' to drop: these rules have {held}.")
