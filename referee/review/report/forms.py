"""What the served page's forms offer."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.match.account import Account
from referee.review.report.wording import titled
from referee.rules import NOTICES, CallKind, RuleSet
from referee.rules.options import OPTIONS, Option
from referee.rules.rule_sets import RULE_SETS
from referee.rules.words import capitalised


@dataclass(frozen=True, slots=True)
class Forms:
    rule_sets: tuple[RuleSet, ...]
    options: tuple[Option, ...]
    verdicts: Mapping[CallKind, str]
    """The calls that the players may say should have been made, with their labels."""


def forms_for(account: Account) -> Forms:
    rules, state = account.rules, account.state
    rule_sets = {name: each for name, each in RULE_SETS.items() if each.game is rules.game}
    scene, made = state.scene(state.stand_in(account.end_t)), {each.call.kind for each in account.calls}
    return Forms(
        rule_sets=tuple(rule_sets.values()),
        options=tuple(option for option in OPTIONS.values() if rule_sets.keys() & option.offered_in),
        verdicts={
            kind: capitalised(rules.terms.get(kind, titled(kind)))
            for kind in CallKind
            if kind not in NOTICES
            and kind is not CallKind.PLAY_ON
            and (kind in made or rules.follows(scene, kind, state.phase.team, scene.ball_at))
        },
    )
