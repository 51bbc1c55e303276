"""The laws of both games, as a pure state machine: `step(state, happening)` gives a state and calls."""

from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import BallAndLine, Contact, Evidence, Flight, Gap, LineAcross, Mark, Miss
from referee.rules.inputs import Input, InputKind
from referee.rules.judging import RuleSet
from referee.rules.machine import step
from referee.rules.rule_sets import default_rules, rule_set
from referee.rules.state import Score, State, begin
from referee.rules.words import in_words

__all__ = [
    "BallAndLine",
    "Call",
    "CallKind",
    "Contact",
    "Evidence",
    "Flight",
    "Gap",
    "Input",
    "InputKind",
    "LineAcross",
    "Mark",
    "Miss",
    "Reason",
    "RuleSet",
    "Score",
    "State",
    "begin",
    "default_rules",
    "in_words",
    "rule_set",
    "step",
]
