"""The laws of both games, as a pure state machine: `step(state, happening)` gives a state and calls.

Start at `calls.py`, the table of every call and its words, and then `engine/machine.py`. `football/`,
`fistf/` and `rugby/` hold the judges, one function to a clause: offside is in `football/offside.py`.
`wording.py` makes a call into a sentence, and `rule_sets.py` makes the rule set that the players chose.
"""

from referee.rules.calls import (
    NOTICES,
    BallAndLine,
    Call,
    CallKind,
    ContactPoint,
    Evidence,
    FlightPath,
    Gap,
    Group,
    LineAcross,
    Mark,
    Miss,
    Reason,
    RulingId,
    Trait,
    is_ruling,
)
from referee.rules.engine.judging import Choices, Level, RuleSet
from referee.rules.engine.late_overrule import is_too_late
from referee.rules.engine.machine import Matter, step
from referee.rules.engine.player_inputs import is_overrule
from referee.rules.engine.state import Question, Score, State, begin
from referee.rules.engine.verdicts import Verdict
from referee.rules.inputs import Ended, Happening, Input, InputKind, Reopened, needed_fields
from referee.rules.measurement import Landmark, Measurement
from referee.rules.prompts import Prompt, prompt
from referee.rules.rule_sets import default_rules, rule_set
from referee.rules.wording import in_words
