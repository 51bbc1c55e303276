"""The rule sets on offer, and making one to the players' choices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee.errors import InputError
from referee.rules.choices import Choices, Level
from referee.rules.fistf import FISTF
from referee.rules.football import FOOTBALL
from referee.rules.judging import RuleSet
from referee.rules.levels import at_level
from referee.rules.options import OPTIONS, SETTINGS, Option
from referee.rules.rugby import RUGBY_LEAGUE, RUGBY_SEVENS, RUGBY_UNION
from referee.table.markings import Game

RULE_SETS = {rules.name: rules for rules in (FOOTBALL, FISTF, RUGBY_UNION, RUGBY_LEAGUE, RUGBY_SEVENS)}


def rule_set(
    name: str,
    options: Sequence[str] = (),
    level: Level = Level.STANDARD,
    settings: Mapping[str, float] | None = None,
) -> RuleSet:
    if name not in RULE_SETS:
        raise InputError(f"There are no rules called '{name}'. Choose from {', '.join(RULE_SETS)}.")
    chosen = {_option(name, option).name for option in options}
    choices = Choices(
        name, tuple(option for option in OPTIONS if option in chosen), level, dict(settings or {})
    )
    _check(choices)
    rules = replace(RULE_SETS[name], choices=choices)
    for option in choices.options:
        for change in OPTIONS[option].changes:
            rules = change(rules)
    return at_level(_with_settings(rules, choices.settings), level)


def default_rules(game: Game) -> str:
    return {Game.FOOTBALL: FOOTBALL, Game.RUGBY: RUGBY_UNION}[game].name


def _option(rules: str, name: str) -> Option:
    """By its name or, for a house rule, its clause."""
    named = [
        option
        for option in OPTIONS.values()
        if name == option.name or (option.clause.startswith("H") and name.upper() == option.clause)
    ]
    if named and rules in named[0].offered_in:
        return named[0]
    if named:
        raise InputError(
            f"The option '{named[0].name}' is for {' and '.join(named[0].offered_in)}, not for '{rules}'."
        )
    choice = ", ".join(option.name for option in OPTIONS.values() if rules in option.offered_in)
    raise InputError(f"The rules '{rules}' have no option '{name}'. Choose from {choice}.")


def _check(choices: Choices) -> None:
    for option in (OPTIONS[name] for name in choices.options):
        if rival := next((name for name in option.excludes if name in choices.options), None):
            raise InputError(
                f"The options '{option.name}' and '{rival}' cannot be played together. Choose one."
            )
        if option.needs and not set(option.needs) & set(choices.options):
            needed = " or ".join(f"'{name}'" for name in option.needs)
            raise InputError(f"The option '{option.name}' needs {needed} as well.")
    for name, value in choices.settings.items():
        if (setting := SETTINGS.get(name)) is None:
            raise InputError(f"There is no setting called '{name}'. Choose from {', '.join(SETTINGS)}.")
        if setting.needs and setting.needs not in choices.options:
            raise InputError(f"The setting '{name}' needs the option '{setting.needs}'.")
        if not setting.least <= value <= setting.most or (setting.whole and value != int(value)):
            number = "a whole number" if setting.whole else "a number"
            raise InputError(
                f"'{name}' must be {number} from {setting.least:g} to {setting.most:g}, not {value:g}."
            )


def _with_settings(rules: RuleSet, settings: Mapping[str, float]) -> RuleSet:
    if "half_minutes" in settings:
        halves = tuple(replace(half, length_s=60 * settings["half_minutes"]) for half in rules.timing.halves)
        rules = replace(rules, timing=replace(rules.timing, halves=halves))
    return replace(rules, figures=int(settings.get("figures", rules.figures)))
