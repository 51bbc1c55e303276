"""The rules that a match was played by, the clauses that its calls cite, and the other rules on offer."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from referee.match.history import History
from referee.output.wording import titled
from referee.rulebook import Clause, all_clauses
from referee.rulebook.facts import clauses_of
from referee.rules import NOTICES, CallKind, RuleSet
from referee.rules.options import OPTIONS, Option
from referee.rules.rule_sets import RULE_SETS
from referee.rules.wording import capitalised


@dataclass(frozen=True, slots=True)
class Cited:
    """A clause that a call cites."""

    clause: Clause
    changes: tuple[str, ...]
    """How this match's rule set and options depart from it."""


def cited_clauses(history: History) -> Mapping[str, Cited]:
    """The clauses that the calls cite, and any that those name, by id in the order of the book."""
    ids = {each.call.rule for each in history.calls}
    ids |= {named for id_, clause in all_clauses().items() if id_ in ids for named in _named_in(clause)}
    return {
        id_: Cited(clause, _changes(clause, history.rules))
        for id_, clause in all_clauses().items()
        if id_ in ids
    }


@dataclass(frozen=True, slots=True)
class Forms:
    """The choices in the forms for adding a score, judging a match again and disputing a call."""

    scores: Mapping[CallKind, str]
    """The ways of scoring, with their labels."""
    rule_sets: tuple[RuleSet, ...]
    options: tuple[Option, ...]
    verdicts: Mapping[CallKind, str]
    """The calls that the players may say should have been made, with their labels."""


def forms_for(history: History) -> Forms:
    rules, state = history.rules, history.state
    rule_sets = {name: each for name, each in RULE_SETS.items() if each.game is rules.game}
    scene, made = state.scene_at(history.end_t), {each.call.kind for each in history.calls}
    labels = {kind: capitalised(rules.terms.get(kind, titled(kind))) for kind in CallKind}
    return Forms(
        scores={kind: labels[kind] for kind in rules.points},
        rule_sets=tuple(rule_sets.values()),
        options=tuple(option for option in OPTIONS.values() if rule_sets.keys() & option.offered_in),
        verdicts={
            kind: labels[kind]
            for kind in CallKind
            if kind not in NOTICES
            and kind is not CallKind.PLAY_ON
            and (kind in made or rules.follows(scene, kind, state.phase.team, scene.ball_at))
        },
    )


def _named_in(clause: Clause) -> Iterator[str]:
    """The ids of the clauses that one names, such as "F35", or all of "F41 to F45"."""
    for part, first, last in re.findall(r"\b([FSRH])(\d+)(?: to \1(\d+))?", clause.rule):
        yield from (f"{part}{number}" for number in range(int(first), int(last or first) + 1))


def _changes(clause: Clause, rules: RuleSet) -> tuple[str, ...]:
    options = [
        f"{titled(option.name)}: {option.about}"
        for option in (OPTIONS[name] for name in rules.choices.options)
        # A house rule's own option only says the clause again.
        if option.name in clause.names or (option.clause == clause.id and not clause.id.startswith("H"))
    ]
    settings = [
        f"{titled(name)}: {value:g}."
        for name, value in rules.choices.settings.items()
        if name in clause.names
    ]
    others = [
        f"{other.id}, {other.title}: {other.rule}"
        for other in clauses_of(rules.name)
        if clause.id in other.replaces
    ]
    return (*options, *settings, *others)
