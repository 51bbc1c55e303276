"""The laws of both games, as a pure state machine: `step(state, happening)` gives a state and calls."""

from referee.rules.calls import NOTICES, Call, CallKind, Docket, Reason, is_ruling
from referee.rules.choices import Choices, Level
from referee.rules.evidence import BallAndLine, Contact, Evidence, Flight, Gap, LineAcross, Mark, Miss
from referee.rules.heeding import is_too_late
from referee.rules.inputs import Ended, Happening, Input, InputKind, Reopened, needed_fields
from referee.rules.judging import RuleSet
from referee.rules.machine import Matter, step
from referee.rules.prompts import Prompt, prompt
from referee.rules.questions import Question
from referee.rules.rule_sets import default_rules, rule_set
from referee.rules.state import Score, State, begin
from referee.rules.told import is_overrule
from referee.rules.verdicts import Verdict
from referee.rules.words import in_words

__all__ = [
    "NOTICES",
    "BallAndLine",
    "Call",
    "CallKind",
    "Choices",
    "Contact",
    "Docket",
    "Ended",
    "Evidence",
    "Flight",
    "Gap",
    "Happening",
    "Input",
    "InputKind",
    "Level",
    "LineAcross",
    "Mark",
    "Matter",
    "Miss",
    "Prompt",
    "Question",
    "Reason",
    "Reopened",
    "RuleSet",
    "Score",
    "State",
    "Verdict",
    "begin",
    "default_rules",
    "in_words",
    "is_overrule",
    "is_ruling",
    "is_too_late",
    "needed_fields",
    "prompt",
    "rule_set",
    "step",
]
