import pytest

from referee.rules import Call, CallKind, Evidence, Input, InputKind, Reason, in_words
from referee.rules.wording import correction_in_words
from referee.table.blindness import Blindness
from referee.table.pieces import Team
from tests.rules.notation import NAMES, football


def words(kind: CallKind, reason: Reason | None, **details) -> str:
    call = Call(t=0, kind=kind, team=Team.AWAY, reason=reason, evidence=Evidence(0, {}), **details)
    return in_words(call, NAMES)


def test_a_sure_call_names_the_offence_and_then_the_award():
    assert words(CallKind.FREE_KICK, Reason.OFFSIDE, margin_mm=4.2, direct=False) == (
        "Offside by 4 mm. Indirect free kick to blue."
    )
    assert football(a4=(-350, 0)).flick("h9", "a4", "ball").words == "Foul. Direct free kick to blue."


def test_an_unsure_call_is_a_question_with_a_best_guess():
    assert words(CallKind.SCRUM, Reason.KNOCK_ON, gap_mm=51.2, margin_mm=0.4, sure=False) == (
        "Knock-on? The gap was 51 mm. Best guess: scrum to blue."
    )
    assert words(CallKind.POSSESSION, Reason.TACKLE, sure=False) == "Tackle? Best guess: blue to play."


@pytest.mark.parametrize("kind", CallKind)
def test_every_call_can_be_said_for_every_reason(kind):
    said = {words(kind, reason) for reason in Reason}
    assert len(said) == len(Reason)


def test_every_cause_of_blindness_is_a_reason():
    assert {cause.value for cause in Blindness} <= {reason.value for reason in Reason}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (Input(0, InputKind.BOTH_SCORES, score=(2, 1)), "Score set to red 2, blue 1."),
        (Input(0, InputKind.SCORE, Team.AWAY, points=0), "Score set to 0 for blue."),
        (Input(0, InputKind.CLOCK, clock_s=0), "Clock set to 0:00."),
        (Input(0, InputKind.CLOCK, clock_s=125.5, period=2), "Clock set to 2:05 of period 2."),
        (Input(0, InputKind.ATTACKS_RIGHT, Team.AWAY), "Ends set: blue to attack the right."),
        (Input(0, InputKind.UNDO), None),
    ],
)
def test_a_correction_says_what_was_set(said, expected):
    assert correction_in_words(said, NAMES) == expected
