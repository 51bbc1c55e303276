"""Lawful rugby never needs a declaration."""

import pytest

from referee.rules import Score
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import gather, running, scored


def taken() -> Match:
    """The runner, h9, has passed, and h10 has gathered."""
    return gather(running().place(h9=(65, -26)).flick("h9", "ball", ball=(30, 120)), "h10", 20).forget()


def test_r17_the_passer_may_be_flicked_back_as_often_as_it_takes():
    match = taken().flick("h9", h9=(10, -26), nearest_mm=120).flick("a5", a5=(150, -60))
    match.flick("h9", h9=(-60, -26), nearest_mm=130).flick("h10", "ball", ball=(140, 120), h10=(70, 120))
    assert (match.calls, match.phase) == ([], "Holding home")


def test_r16_r17_but_he_must_get_there_and_the_receiver_can_still_miss():
    assert taken().flick("h9", h9=(10, -26)).flick("h10", "ball").calls == ["R16 back home"]
    assert taken().flick("h10", h10=(0, 90), nearest_mm=8).calls == ["R22 loose_ball away"]


def kicked_ahead(by: str = "h9", x: float = 460) -> Match:
    return running(h11=(0, 200)).flick(by, "ball", ball=(x, 0), **{by: (50, 0)})


@pytest.mark.parametrize("by", ["h9", "h10"])
def test_r37_a_ball_sent_well_ahead_was_kicked_if_a_defender_goes_for_it(by):
    match = gather(kicked_ahead(by), "a4", 20)
    assert (match.calls, match.phase) == (["R37 loose_ball away", "R7 possession away"], "Holding away")
    assert match.made[0].t < match.made[1].t
    assert kicked_ahead(by).flick("a4", nearest_mm=6).calls == ["R37 loose_ball away", "R8 loose_ball home"]
    assert gather(kicked_ahead(by), "a4", 70).calls[-1] == "R14 scrum home"


def test_r37_it_was_a_run_if_the_runner_does():
    match = kicked_ahead(x=300).flick("a4", a4=(200, 90), nearest_mm=100)
    assert (match.flick("h9", "ball", ball=(400, 0), h9=(290, 0)).calls, match.phase) == ([], "Holding home")


def test_r29_r37_a_defender_who_hits_a_ball_at_the_runners_feet_has_interfered():
    assert gather(kicked_ahead(x=150), "a4", 20).calls == ["R29 back home"]


def test_r14_r37_no_knock_on_is_sure_if_the_ball_may_never_have_been_loose():
    brushed = gather(kicked_ahead(x=220), "a4", 70)
    assert (brushed.calls[-1], brushed.say("no").calls[-1]) == ("R14 scrum home?", "R29 back home")
    ran_on = gather(kicked_ahead(x=300).flick("a4", nearest_mm=20), "h9", 70)
    assert (ran_on.calls[-1], ran_on.phase) == ("R14 play_on home?", "Holding home")


def test_r7_r37_a_chaser_gathers_after_a_defender_has_gone_well_wide():
    match = gather(kicked_ahead().flick("a4", a4=(400, 80), nearest_mm=60), "h11", 20)
    assert match.calls == ["R7 possession home"]


def test_r44_a_ball_that_rolls_as_the_kicker_is_set_is_not_the_conversion():
    match = scored().forget().place(ball=(250, 100)).flick("ball", ball=(280, 104))
    assert match.strike("ball").at_posts(20, 40).calls == ["R44 conversion home"]
    assert scored().forget().place(ball=(250, 100)).flick("ball", ball=(400, 80)).calls == [
        "R44 kick_missed away"
    ]


def lofted(inside_mm: float, by: str = "h9") -> Match:
    match = running().move(ball=(250, 0), **{by: (220, 0)}).strike(by).touch("ball")
    return match.at_posts(inside_mm, 40).settle(ball=(560, 0), flew=True)


@pytest.mark.parametrize("by", ["h9", "h10"])
def test_r42_a_ball_lofted_between_the_posts_without_a_word_is_asked_about(by):
    match = lofted(20, by)
    assert (match.words, match.state.score) == ("A drop kick? Best guess: drop goal to red.", Score(3, 0))
    assert (match.say("no").state.score, match.phase) == (Score(), "Loose away")
    assert (match.say("yes").state.score, match.phase) == (Score(3, 0), "kick_off away")


def test_r42_r44_one_that_goes_wide_is_a_miss_and_no_offence():
    assert (lofted(-20).calls, lofted(-20).phase) == (["R44 kick_missed away"], "Loose away")


def test_r40_r42_one_that_falls_short_is_an_offence_only_out_of_range():
    def lofted_from(x: float) -> list[str]:
        return rugby(ball=(x, 0), h9=(x - 30, 0)).flick("h9", "ball", ball=(x + 200, 0), flew=True).calls

    assert (lofted_from(100), lofted_from(-100)) == (
        ["R40 play_on home?", "R37 loose_ball away"],
        ["R40 back home"],
    )
