"""Refereeing a bundle's clip afresh: vision, play and rules."""

from dataclasses import replace
from typing import Any, TypeVar

from referee.match.pipeline import run_match
from referee.match.umpire import Umpire
from referee.review.disputes.clip import decode_clip
from referee.review.disputes.marking import finding
from referee.review.disputes.opening import input_of, state_of
from referee.review.disputes.schema import Case, Finding, Record
from referee.rules import rule_set
from referee.table.pieces import Team
from referee.table.table import Table

_RecordT = TypeVar("_RecordT", bound=Record)


def retry(case: Case, table: Table, clip: bytes) -> Finding:
    if case.opening.attacks_right is Team.HOME:
        return _referee(case, table, clip)
    # Vision and play know a keeper by its end, and until they see a line-up they take home's to be the left.
    exchanged = replace(table, kits={team: table.kits[team.opponents] for team in Team})
    return _exchanged(_referee(_exchanged(case), exchanged, clip))


def _referee(case: Case, table: Table, clip: bytes) -> Finding:
    laws = case.laws
    rules = rule_set(laws.rules, laws.options, laws.level, laws.settings)
    state = state_of(case.opening, rules, table.pitch, 0.0)
    umpire = Umpire(state, map(input_of, case.inputs))
    run_match(decode_clip(clip), table, umpire, ())
    return finding(state, (step.happening for step in umpire.minutes.steps()), case.incident)


def _exchanged(record: _RecordT) -> _RecordT:
    """With home for away, and away for home."""

    def exchange(value: Any) -> Any:
        match value:
            case Team():
                return value.opponents
            case dict():
                return {exchange(key): exchange(each) for key, each in value.items()}
            case tuple():
                return tuple(map(exchange, value))
            case _:
                return value

    return record.model_validate(exchange(record.model_dump()))
