"""S2, S3, S18-S21, S28-S29, S39, S41-S43, S46-S47: keepers, the body, cards and appeals."""

import pytest

from referee.rules import Score
from tests.rules.in_view import fistf, football
from tests.rules.notation import Match

REFUSED = "That does not apply now."


def saved_at(ak, ball=(400, 0)) -> Match:
    return fistf(ak=ak, ball=ball).flick("h9", "ball", "ball>ak")


def upheld(match: Match, rule: str, by: str = "away") -> Match:
    return match.say("appeal", by, rule=rule).say("yes")


def penalty(*touches: str, to) -> Match:
    match = fistf(ball=(490, 0), h9=(460, 0), ak=(590, 50)).say("award", "home", award="penalty").forget()
    return match.flick("h9", "ball", *touches, ball=to)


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


def test_s18_a_keeper_there_that_saves_no_shot_raises_no_question():
    assert saved_at((548, 0), ball=(200, 0)).calls == ["S4 possession away"]
    assert fistf(ball=(-530, 0), hk=(-548, 0)).flick("hk", "ball").calls == []


def test_s18_an_appeal_that_failed_does_not_count():
    match = fistf().say("appeal", "home", rule="S18").say("no")
    assert match.say("appeal", "home", rule="S18").say("yes").phase == "free_kick home"


def test_s19_a_spare_keeper_comes_on_only_in_possession():
    match = fistf(level="strict").say("spare_keeper", "home").place(h1=(-570, 0))
    assert (match.flick("h1", "ball").calls, match.state.ledger.spare_keepers) == ([], {"home"})
    assert fistf().say("spare_keeper", "away").words == REFUSED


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


def test_s3_a_bad_flick_at_the_ball_is_a_free_flick_where_the_figure_stood():
    match = fistf().flick("h9", "ball", ball=(90, 0), h9=(50, 0)).say("appeal", "away")
    assert (match.calls, match.say("no").phase) == (["S3 play_on home?"], "OpenPlay home")
    assert (match.say("yes").phase, match.places) == ("free_kick away", {"ball": (-30, 0)})


def test_s3_a_bad_block_tick_or_positioning_flick_is_only_put_back():
    block = upheld(fistf().flick("h9", "ball").flick("a4", a4=(60, 0)), "S3", "home")
    assert (block.standing, block.phase, block.places) == (
        ["S3 back home"],
        "OpenPlay home",
        {"a4": (100, 50)},
    )
    tick = upheld(fistf().say("onside", "home").flick("h7", h7=(-90, 100)), "S3")
    assert (tick.standing, tick.phase) == (["S3 back home"], "OpenPlay home")
    positioning = upheld(fistf().say("award", "home", award="free_kick").flick("h7", h7=(-90, 100)), "S3")
    assert (positioning.standing[-1], positioning.phase) == ("S3 back home", "free_kick home")


def test_s3_an_appeal_to_the_boxed_games_clause_is_heard_as_this_one():
    assert fistf().flick("h9", "ball").say("appeal", "away", rule="F11").calls == ["S3 play_on home?"]


def test_s20_handball_in_your_own_area_is_only_a_free_flick():
    match = upheld(fistf(ball=(-450, 0)), "S20")
    assert (match.words, match.places) == ("Handball. Free-flick to blue.", {"ball": (-490, 0)})
    assert fistf().say("appeal", "away", rule="S20").say("no").phase == "OpenPlay home"


@pytest.mark.parametrize(
    ("by", "at", "call"),
    [
        ("away", (100, 55), "free_kick away"),
        ("away", (-500, 55), "penalty away"),
        ("home", (100, 55), "back home"),
    ],
)
def test_s20_a_finger_on_a_figure_costs_the_attacker_more_than_the_defender(by, at, call):
    assert upheld(fistf(a4=(at[0], 50)).place(a4=at), "S20", by).standing == [f"S20 {call}"]


@pytest.mark.parametrize(
    ("rule", "headline"), [("S28", "Blocked ball"), ("S29", "Too soon"), ("S39", "Illegal flick")]
)
def test_s28_s29_s39_what_the_camera_cannot_see_of_a_play_is_raised_only_on_appeal(rule, headline):
    match = fistf(level="strict", a4=(20, 0)).flick("h9", "ball")
    assert match.calls == []
    assert upheld(match, rule).words == f"{headline}. Free-flick to blue."
    assert fistf().flick("h9", "ball").say("appeal", "home", rule=rule).words == REFUSED


def test_s39_a_figure_moved_out_of_the_goal_area_raises_no_question():
    assert fistf(level="strict", a4=(580, 50)).place(a4=(528, 50)).calls == []
    assert fistf(level="strict", a4=(480, 50)).place(a4=(428, 50)).calls == ["S20 play_on home?"]


def test_s41_a_save_is_the_first_of_the_keepers_three_touches():
    match = saved_at((580, 0)).move(ball=(560, 0)).forget().flick("ak", "ball").flick("ak", "ball")
    assert match.calls == []
    assert (match.flick("ak", "ball").calls, match.places) == (["S41 free_kick home"], {"ball": (490, 0)})


def test_s41_s47_a_keeper_foul_or_a_figure_too_many_is_a_free_flick_from_the_spot():
    for rule in ("S41", "S47"):
        match = upheld(upheld(fistf(), rule, "home"), rule, "home")
        assert (match.standing[-1], match.places) == (f"{rule} free_kick home", {"ball": (490, 0)})


@pytest.mark.parametrize(("plays", "calls"), [(4, ["S42 advice home"]), (5, [])])
def test_s42_a_side_that_has_lost_the_ball_keeps_its_spare_on_for_five_plays(plays, calls):
    match = fistf().say("spare_keeper", "home").flick("h9").forget()
    for n in range(plays):
        match.flick(("a4", "a5")[n % 2], "ball")
    assert (match.say("spare_keeper", "home").calls, match.state.ledger.spare_keepers) == (calls, set())


def test_s42_with_the_ball_it_may_come_off():
    assert fistf().say("spare_keeper", "home").flick("h9", "ball").say("spare_keeper", "home").calls == []


def test_s43_the_keeper_may_stand_anywhere_on_his_line_and_a_scored_penalty_stands():
    assert penalty("ball>ak", to=(550, 0)).calls == ["S4 possession away"]
    assert penalty(to=(630, 0)).say("appeal", "home", rule="S43").words == REFUSED


def test_s43_moving_early_is_a_replay_however_often():
    match = penalty("ball>ak", to=(550, 0))
    for _ in range(4):
        assert (upheld(match, "S43", "home").phase, match.state.score) == ("penalty home", Score())
        match.place(ball=(490, 0)).flick("h9", "ball", "ball>ak", ball=(550, 0))


def test_s46_misconduct_is_a_free_flick_at_the_ball_on_appeal_and_a_slow_flick_is_not_called():
    match = fistf(level="strict").flick("h9", "ball", ball=(80, 0), pause_s=30)
    assert match.calls == []
    assert (upheld(match, "S46").standing, match.last.at) == (["S46 free_kick away"], (80, 0))


@pytest.mark.parametrize(("figures", "advice"), [(1, ["S47 advice home"]), (2, [])])
def test_s47_too_many_figures_are_pointed_out_at_a_flick_off(figures, advice):
    match = fistf(start="kick_off:home", level="strict", settings={"figures": figures})
    assert match.flick("h9", "ball", ball=(40, 0)).calls == [*advice, "S1 under_way home"]
