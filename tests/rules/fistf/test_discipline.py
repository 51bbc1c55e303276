"""S2, S18-S21: time-wasting, keepers, the body and cards."""

import pytest

from referee.rules import Score
from tests.rules.in_view import fistf, football
from tests.rules.notation import Match

REFUSED = "That does not apply now."


def saved_at(ak) -> Match:
    return fistf(ak=ak).flick("h9", "ball", "ball>ak")


@pytest.mark.parametrize(("answer", "added_s"), [("yes", 30), ("no", 0)])
def test_s2_time_is_added_on_appeal(answer, added_s):
    match = fistf().flick("h9", "ball").say("appeal", "away", rule="S2")
    assert match.words == "Time wasted? Best guess: play on, red."
    assert (match.say(answer).state.clock.added_s, match.phase) == (added_s, "OpenPlay home")


def test_s18_a_keeper_clear_of_the_goal_area_line_raises_no_question():
    assert saved_at((554, 0)).calls == saved_at((580, 106)).calls == ["S4 possession away"]


@pytest.mark.parametrize("ak", [(548, 0), (580, 112)])
@pytest.mark.parametrize(("answer", "phase"), [("yes", "free_kick home"), ("no", "OpenPlay away")])
def test_s18_one_that_touches_it_is_asked_about(ak, answer, phase):
    match = saved_at(ak)
    assert (match.calls[0], match.say(answer).phase) == ("S18 play_on home?", phase)


def test_s18_a_keeper_foul_is_a_free_flick_from_the_spot_and_a_penalty_if_repeated():
    match = fistf().say("appeal", "home", rule="S18").say("yes")
    assert (match.words, match.places) == ("Keeper-foul. Free-flick to red.", {"ball": (490, 0)})
    match.flick("h9", "ball").say("appeal", "home", rule="S18").say("yes")
    assert match.words == "Keeper-foul. Penalty-flick to red."


def test_s18_an_appeal_that_failed_does_not_count():
    match = fistf().say("appeal", "home", rule="S18").say("no")
    assert match.say("appeal", "home", rule="S18").say("yes").phase == "free_kick home"


def test_s18_the_keeper_has_three_touches():
    match = fistf(ball=(-570, 0), hk=(-590, 0)).flick("hk", "ball").flick("hk", "ball").flick("hk", "ball")
    assert match.calls == []
    assert (match.flick("hk", "ball").phase, match.places) == ("free_kick away", {"ball": (-490, 0)})


def test_s19_a_spare_keeper_comes_on_only_in_possession():
    match = fistf(level="strict").say("spare_keeper", "home").place(h1=(-570, 0))
    assert (match.flick("h1", "ball").calls, match.state.ledger.spare_keepers) == ([], {"home"})
    assert fistf().say("spare_keeper", "away").words == REFUSED


def test_s19_the_keeper_may_come_back_at_any_time():
    match = fistf().say("spare_keeper", "home").flick("h9").say("spare_keeper", "home")
    assert (match.calls, match.state.ledger.spare_keepers) == (["F13 possession away"], set())


@pytest.mark.parametrize(("ball", "phase"), [((-430, 0), "free_kick away"), ((-450, 0), "penalty away")])
def test_s20_the_body_on_the_ball_is_a_free_flick_or_in_the_area_a_penalty(ball, phase):
    assert fistf(ball=ball).say("appeal", "away", rule="S20").say("yes").phase == phase
    assert fistf(ball=ball).say("appeal", "away", rule="S20").say("no").phase == "OpenPlay home"


def test_s20_a_live_ball_that_is_picked_up_is_asked_about():
    assert fistf(level="strict").place(ball=(200, 0)).calls == ["S20 play_on home?"]


def test_s21_yellow_only_warns():
    match = fistf().say("yellow_card", "home")
    assert (match.words, match.say("spare_keeper", "home").calls) == (
        "Yellow card for red.",
        ["S21 card home"],
    )


def test_s21_orange_removes_the_spare_keeper_for_good():
    match = fistf().say("spare_keeper", "home").say("orange_card", "home")
    assert match.state.ledger.spare_keepers == set()
    assert match.say("spare_keeper", "home").words == REFUSED


@pytest.mark.parametrize(("home", "away", "final"), [(2, 0, Score(0, 3)), (0, 5, Score(0, 5))])
def test_s21_red_forfeits_by_at_least_three(home, away, final):
    match = (
        fistf().say("score", "home", points=home).say("score", "away", points=away).say("red_card", "home")
    )
    assert (match.state.score, match.prompt) == (final, f"Full time: won by blue, {final.away}-0")


def test_s21_the_boxed_game_has_no_cards():
    assert football().say("red_card", "home").words == REFUSED
