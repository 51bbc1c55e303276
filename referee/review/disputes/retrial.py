"""Refereeing a bundle's clip afresh: vision, play and rules."""

from referee.match.pipeline import run_match
from referee.match.umpire import Umpire
from referee.review.disputes.clip import decode_clip
from referee.review.disputes.marking import finding
from referee.review.disputes.opening import input_of, state_of
from referee.review.disputes.schema import Case, Finding
from referee.rules import rule_set
from referee.table.table import Table


def retry(case: Case, table: Table, clip: bytes) -> Finding:
    laws = case.laws
    rules = rule_set(laws.rules, laws.options, laws.level, laws.settings)
    state = state_of(case.opening, rules, table.pitch, 0.0)
    umpire = Umpire(state, map(input_of, case.inputs))
    run_match(decode_clip(clip), table, umpire, ())
    return finding(state, (step.happening for step in umpire.minutes.steps()), case.incident)
