"""F11-F12, F37, F39, F46-F47: what the camera cannot see, and the players declare or appeal."""

import pytest

from referee.rules import Score
from tests.rules.in_view import football
from tests.rules.notation import Match


def onside_flick(match: Match, x: float = 250) -> Match:
    return match.say("onside", "home").flick("h7", h7=(x, 100))


@pytest.mark.parametrize("rules", ["football", "fistf"])
def test_f11_f12_f37_f39_ordinary_play_raises_no_question(rules):
    match = football(rules=rules, level="strict", ak=(590, 0)).flick("h9", "ball", ball=(40, 0))
    match.flick("a4", a4=(90, 0)).flick("ak", ak=(590, 30)).flick("h7", "ball", ball=(60, 0))
    assert match.calls == []


@pytest.mark.parametrize(("answer", "phase"), [("yes", "free_kick away"), ("no", "OpenPlay home")])
def test_f11_an_appeal_against_a_flick_is_put_to_the_players(answer, phase):
    match = football().flick("h9", "ball", h9=(0, 0), ball=(40, 0)).say("appeal", "away")
    assert match.words == "Illegal flick? Best guess: play on, red."
    assert match.say(answer).phase == phase


def test_f11_a_goal_from_an_illegal_flick_is_taken_away():
    match = football(ball=(400, 0), h9=(370, 0)).flick("h9", "ball", ball=(630, 0)).say("appeal", "away")
    assert (match.state.score, match.say("yes").state.score) == (Score(1, 0), Score())
    assert (match.words, match.last.at) == ("Illegal flick. Indirect free kick to blue.", (370, 0))


def test_f11_an_offence_off_the_pitch_is_punished_on_the_line():
    match = football(ball=(0, 390), h9=(0, 430)).flick("h9", "ball", ball=(0, 300))
    assert match.say("appeal", "away").say("yes").places == {"ball": (0, 399)}


def test_f12_flicking_the_keeper_is_an_indirect_free_kick_where_it_stands():
    match = football(ak=(580, 10)).flick("h9", "ball").flick("ak", "ball").say("appeal", "home", rule="F12")
    assert match.phase == "OpenPlay away"
    assert (match.say("yes").words, match.last.at) == ("Illegal flick. Indirect free kick to red.", (580, 10))


@pytest.mark.parametrize(("answer", "phase"), [("yes", "free_kick home"), ("no", "OpenPlay home")])
def test_f37_a_figure_carried_in_open_play_is_asked_about(answer, phase):
    match = football(level="strict").place(a4=(300, 0))
    assert match.words == "Moved by hand? Best guess: play on, red."
    assert match.say(answer).phase == phase


def test_f37_the_kick_is_indirect_even_in_the_penalty_area():
    match = football(level="strict", a4=(500, 50)).place(a4=(300, 0)).say("yes")
    assert (match.calls[1:], match.last.direct, match.last.at) == (["F37 free_kick home"], False, (500, 50))


def test_f37_not_one_that_is_stood_up_or_fetched_nor_a_keeper():
    match = football(level="strict", a5=(0, 450), ak=(590, 0))
    assert match.place(ak=(590, 55)).flick("h9", "ball").place(a4=(120, 50)).calls == []
    assert match.flick("h9", "ball").place(a5=(0, 380)).calls == []


def test_f37_players_who_tidy_the_whole_table_are_asked_once_and_then_followed():
    match = football(level="strict").place(
        a4=(300, 0), a5=(300, 90), h7=(-300, 0), h9=(-200, 0), ball=(250, 0)
    )
    match.flick("a4", "ball").flick("h7", h7=(0, 0)).flick("a5", "ball")
    assert (match.calls, match.phase) == (["F37 play_on home?"], "OpenPlay away")


def test_f37_a_block_may_be_appealed_too():
    match = football().flick("h9", "ball").flick("a4", a4=(60, 0)).say("appeal", "home", rule="F37")
    assert (match.say("yes").phase, match.last.at) == ("free_kick home", (100, 50))


@pytest.mark.parametrize(
    ("ball", "words"),
    [
        ((-500, 0), "Handball. Penalty to blue."),
        ((-400, 0), "Handball. Direct free kick to blue."),
        ((500, 0), "Handball. Indirect free kick to blue."),
    ],
)
def test_f39_handball_is_punished_like_a_foul(ball, words):
    assert football(ball=ball).say("appeal", "away", rule="F39").say("yes").words == words


def test_f39_a_live_ball_that_is_picked_up_is_asked_about():
    def picked_up() -> Match:
        return football(level="strict", h9=(-150, 0)).place(ball=(200, 0))

    assert picked_up().words == "Handball? Best guess: play on, red."
    assert (picked_up().say("yes").phase, picked_up().say("yes").places) == (
        "free_kick away",
        {"ball": (0, 0)},
    )
    assert picked_up().say("no").prompt == "Whoever has the ball: play on"


def test_f39_not_a_dead_ball_nor_one_that_is_being_put_back():
    assert football(level="strict").flick("h9", "ball", ball=(0, 450)).place(ball=(0, 399)).calls[1:] == []
    match = football(level="strict").flick("h9", "ball").flick("a4", "ball", ball=(-90, 0))
    assert match.place(ball=(0, 0)).calls == ["F19 back home"]


def test_f46_a_declared_onside_flick_is_no_miss():
    match = football(h7=(400, 100))
    assert match.say("onside", "home").prompt == "Red: flick a figure onside"
    assert match.flick("h7", h7=(250, 100)).flick("h9", "ball", ball=(90, 0)).calls == []


def test_f46_an_offside_figure_that_goes_back_clear_of_the_ball_needs_no_word():
    match = football(h7=(400, 100)).flick("h7", h7=(250, 100), nearest_mm=240).flick("a4", a4=(200, 80))
    assert (match.calls, match.phase) == ([], "OpenPlay home")


@pytest.mark.parametrize(
    ("stood_x", "stands_x", "nearest_mm"),
    [(250, 100, 120), (400, 450, 380), (400, 20, 30)],
    ids=["it was onside", "it went forward", "it went for the ball"],
)
def test_f46_any_other_undeclared_flick_that_leaves_the_ball_is_a_miss(stood_x, stands_x, nearest_mm):
    match = football(h7=(stood_x, 100)).flick("h7", h7=(stands_x, 100), nearest_mm=nearest_mm)
    assert match.calls == ["F13 possession away"]


def test_f46_a_third_undeclared_one_is_a_miss():
    match = football(h7=(560, 100))
    for x in (480, 400, 250):
        assert match.calls == []
        match.flick("h7", h7=(x, 100), nearest_mm=240)
    assert match.calls == ["F13 possession away"]


def test_f46_a_third_is_refused_and_is_a_miss():
    match = onside_flick(onside_flick(football()).flick("h9", "ball"), 200)
    assert match.calls == []
    assert onside_flick(match, 150).calls == ["advice home", "F13 possession away"]


def test_f46_a_new_possession_has_two_more():
    match = onside_flick(onside_flick(football()), 200).flick("h9").flick("a4").forget()
    assert onside_flick(match).calls == []


def test_f46_the_defenders_have_none():
    assert football().say("onside", "away").words == "That does not apply now."


def test_f47_an_onside_flick_earns_one_block():
    match = onside_flick(football()).flick("a4", a4=(0, -300))
    assert match.calls == []
    assert match.flick("a5", a5=(260, 80)).calls == ["F18 back home"]


@pytest.mark.parametrize(("answer", "places"), [("yes", {"a4": (100, 50)}), ("no", {})])
def test_f47_on_appeal_one_that_does_not_mark_is_put_back(answer, places):
    match = onside_flick(football()).flick("a4", a4=(0, -300)).say("appeal", "home", rule="F47")
    assert match.words == "Not marking? Best guess: play on, red."
    assert (match.say(answer).places, match.phase) == (places, "OpenPlay home")


def test_f47_an_ordinary_block_need_mark_nobody():
    match = football().flick("h9", "ball").flick("a4", a4=(0, -300))
    assert match.say("appeal", "home", rule="F47").words == "That does not apply now."
