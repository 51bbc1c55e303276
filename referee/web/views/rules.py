"""The rules on offer, in the rule book's words."""

from dataclasses import asdict
from functools import cache

from referee.match.player_input import needed_keys
from referee.rulebook.clauses import Clause, all_clauses, input_groups, level_meanings
from referee.rulebook.facts import options_of
from referee.rules import InputKind, RuleSet, default_rules
from referee.rules.options import OPTIONS, SETTINGS, Option
from referee.rules.rule_sets import RULE_SETS
from referee.store.settings import Talk
from referee.web.views import View

_TIE_BREAKS = (InputKind.EXTRA_TIME, InputKind.GOLDEN_GOAL)


@cache
def rules_view() -> View:
    return {
        "rule_sets": [_rule_set(rules) for rules in RULE_SETS.values()],
        "levels": [{"name": name, "about": about} for name, about in level_meanings().items()],
        "talks": list(Talk),
        "options": [_option(option) for option in OPTIONS.values()],
        "settings": [asdict(setting) for setting in SETTINGS.values()],
        "inputs": [
            {"name": name, "group": group, "about": about, "needs": needed_keys(InputKind(name))}
            for group, inputs in input_groups().items()
            for name, about in inputs.items()
        ],
    }


def clause_view(clause: Clause) -> View:
    return {name: getattr(clause, name) for name in ("id", "section", "title", "rule", "note", "reading")}


def _rule_set(rules: RuleSet) -> View:
    lacks = {kind for other in RULE_SETS.values() for kind in other.told if kind not in rules.told}
    lacks.update(() if rules.timing.extra_time else _TIE_BREAKS)
    return {
        "name": rules.name,
        "game": rules.game,
        "about": rules.about,
        "default": rules.name == default_rules(rules.game),
        "half_minutes": rules.timing.halves[0].length_s / 60,
        "figures": rules.figures,
        "options": [option.name for option in options_of(rules.name)],
        "inputs": [kind for kind in InputKind if kind not in lacks],
        "appeals": [{"rule": rule, "title": all_clauses()[rule].title} for rule in rules.appeals],
    }


def _option(option: Option) -> View:
    rivals = [
        other.name
        for other in OPTIONS.values()
        if other.name in option.excludes or option.name in other.excludes
    ]
    named = {"name": option.name, "clause": option.clause, "about": option.about}
    return {**named, "needs": option.needs, "excludes": rivals}
