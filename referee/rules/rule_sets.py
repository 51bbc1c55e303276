"""The rule sets and options on offer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from referee.errors import InputError
from referee.rules.football import FOOTBALL
from referee.rules.football.offside import offside, strict_offside
from referee.rules.judging import Judges, RuleSet, Ruling
from referee.rules.rugby import RUGBY_SEVENS, RUGBY_UNION
from referee.table.markings import Game

AnyJudge = Callable[..., Ruling | None]


@dataclass(frozen=True, slots=True)
class Option:
    game: Game
    swaps: Mapping[AnyJudge, AnyJudge]

    def applied_to(self, rules: RuleSet) -> RuleSet:
        return replace(rules, judges={phase: self._swap(judges) for phase, judges in rules.judges.items()})

    def _swap(self, judges: Judges[Any, Any]) -> Judges[Any, Any]:
        benches = {bench.name: getattr(judges, bench.name) for bench in fields(judges)}
        return Judges(**{name: tuple(self.swaps.get(j, j) for j in bench) for name, bench in benches.items()})


RULE_SETS = {rules.name: rules for rules in (FOOTBALL, RUGBY_UNION, RUGBY_SEVENS)}
OPTIONS = {"strict-offside": Option(Game.FOOTBALL, {offside: strict_offside})}


def rule_set(name: str, options: Sequence[str] = ()) -> RuleSet:
    if name not in RULE_SETS:
        raise InputError(f"There are no rules called '{name}'. Choose from {', '.join(RULE_SETS)}.")
    rules = RULE_SETS[name]
    offered = [key for key, option in OPTIONS.items() if option.game is rules.game]
    for option in options:
        if option not in offered:
            choice = f"Choose from {', '.join(offered)}." if offered else "They have no options."
            raise InputError(f"The rules '{name}' have no option '{option}'. {choice}")
        rules = OPTIONS[option].applied_to(rules)
    return rules


def default_rules(game: Game) -> str:
    return {Game.FOOTBALL: FOOTBALL, Game.RUGBY: RUGBY_UNION}[game].name
