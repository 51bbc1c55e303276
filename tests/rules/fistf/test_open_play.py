"""S3-S8, S16-S17: flicking, possession, blocks, offside and ticks."""

import pytest

from tests.rules.in_view import fistf
from tests.rules.notation import Match


def tick(match: Match, *touches: str, x: float = 250) -> Match:
    return match.say("onside", "home").flick("h7", *touches, h7=(x, 100))


def through_ball(to=(360, 0), *touches: str, **spots) -> Match:
    """h7 waits beyond a4, the last outfield defender."""
    return fistf(**{"h7": (400, 100), "a4": (350, -200), **spots}).flick("h9", "ball", *touches, ball=to)


@pytest.mark.parametrize(("answer", "phase"), [("yes", "free_kick away"), ("no", "OpenPlay home")])
def test_s3_a_push_is_a_free_flick_on_appeal(answer, phase):
    match = fistf().flick("h9", "ball").say("appeal", "away")
    assert (match.calls, match.say(answer).phase) == (["S3 play_on home?"], phase)


def test_s4_a_stationary_defender_wins_the_ball():
    assert fistf().flick("h9", "ball", "ball>a4").calls == ["S4 possession away"]


def test_s4_one_that_has_been_knocked_on_and_is_still_moving_does_not():
    assert fistf().flick("h9", "ball", "a4", "a4>ball").calls == []
    assert fistf().strike("h9").touch("ball").touch("a4").touch("ball>a4", moving=True).settle().calls == []


def test_s4_the_keeper_wins_it_even_on_the_move():
    match = fistf().strike("h9").touch("ball").touch("ball>ak", moving=True).settle()
    assert match.calls == ["S4 possession away"]


@pytest.mark.parametrize("figure", ["a4", "h7"])
def test_s5_any_stationary_figure_before_the_ball_is_a_free_flick(figure):
    assert fistf().flick("h9", figure, "ball").words == "Foul. Free-flick to blue."
    assert fistf().flick("h9", "ball", figure).calls == []


def test_s5_not_a_figure_that_is_moving():
    assert fistf().strike("h9").touch("h7", moving=True).touch("ball").settle().calls == []


def test_s5_in_the_offenders_area_it_is_a_penalty():
    assert fistf(h7=(-500, 50)).flick("h9", "h7", "ball").words == "Foul. Penalty-flick to blue."


def test_s6_after_a_miss_that_hits_a_figure_the_opponent_may_have_it_put_back():
    match = fistf().flick("h9", "a4", h9=(80, 50), a4=(140, 60))
    assert (match.phase, match.places) == ("OpenPlay away", {})
    assert match.say("back", "away").words == "The miss hit a figure. Put the pieces back, blue to play."
    assert match.places == {"h9": (-30, 0), "a4": (100, 50)}


def test_s6_not_after_a_clean_miss_nor_for_the_side_that_missed_nor_once_play_has_gone_on():
    assert fistf().flick("h9").say("back", "away").calls[-1] == "advice away"
    assert fistf().flick("h9", "a4").say("back", "home").calls[-1] == "advice home"
    assert fistf().flick("h9", "a4").flick("a5", "ball").say("back", "away").calls[-1] == "advice away"


def test_s7_each_touch_earns_one_block():
    match = fistf().flick("h9", "ball").flick("a4", a4=(60, 0))
    assert match.calls == []
    assert match.flick("a5", a5=(90, 0)).words == "One block too many. Free-flick to red."


def test_s7_a_block_before_the_touch_is_a_free_flick():
    def blocked(lead_s: float) -> Match:
        match = fistf().strike("h9").strike("a4", 0.1).touch("ball", of="h9", after_s=lead_s)
        return match.settle("h9").settle("a4", a4=(60, 0))

    assert blocked(0.2).calls == ["S7 free_kick home"]
    assert blocked(0.03).calls == []


def test_s7_a_block_that_hits_a_moving_ball_is_a_free_flick_and_a_still_one_a_back():
    assert fistf().strike("h9").touch("ball").strike("a4", 0.3).touch("ball", moving=True).calls == [
        "S7 free_kick home"
    ]
    assert fistf().flick("h9", "ball").flick("a4", "ball").calls == ["F19 back home"]


def test_s8_the_attacker_waits_for_the_block_after_a_tick():
    assert tick(fistf(level="strict")).flick("h9", "ball", pause_s=1).words == "Too soon. Take care, red."
    assert tick(fistf(level="strict")).flick("a4", pause_s=0.5).flick("h9", "ball", pause_s=0.5).calls == []
    assert tick(fistf(level="strict")).flick("h9", "ball", pause_s=4).calls == []


def test_s8_and_after_a_flick_in_or_a_fall_but_not_otherwise():
    def next_play(match: Match, *, h9) -> list[str]:
        return match.flick("h9", "ball", h9=h9).forget().flick("h7", "ball", pause_s=1).calls

    flick_in = fistf(level="strict", ball=(0, 399), h9=(0, 430)).say("award", "home", award="throw_in")
    assert next_play(flick_in, h9=(0, 410)) == ["S8 advice home"]
    assert next_play(fistf(level="strict"), h9=None) == ["S8 advice home"]
    assert next_play(fistf(level="strict"), h9=(0, 0)) == []


def test_s16_offside_is_called_as_the_ball_passes_the_last_outfield_defender():
    assert through_ball((354, 0)).words == "Offside by 50 mm. Free-flick to blue."
    assert through_ball((346, 0)).calls == []


def test_s16_the_ball_must_be_wholly_in_the_shooting_area():
    assert through_ball((313, 0), a4=(100, 50)).calls == ["S16 free_kick away"]
    assert through_ball((307, 0), a4=(100, 50)).calls == []


def test_s16_or_as_it_is_played_forward_from_beyond_him():
    assert through_ball((380, 0), ball=(365, 0)).calls == ["S16 free_kick away"]
    assert through_ball((355, 0), ball=(365, 0)).calls == []


def test_s16_not_with_a_defender_deeper_nor_from_behind_the_ball():
    assert through_ball((450, 0), a4=(404, -200)).calls == []
    assert through_ball((450, 0), ball=(404, 0)).calls == []


def test_s16_level_is_offside():
    assert through_ball((450, 0), a4=(400, -200)).calls == ["S16 free_kick away?"]


def test_s16_it_comes_before_a_goal():
    assert through_ball((630, 0), ball=(320, 0), h9=(290, 0)).calls == ["S16 free_kick away"]


def test_s16_with_the_keeper_off_it_takes_two_defenders():
    def against_a_spare(a5) -> list[str]:
        match = fistf(start="play:away", h7=(400, 100), a4=(500, 0), a5=a5).say("spare_keeper", "away")
        return match.flick("a4").forget().flick("h9", "ball", ball=(450, 0)).calls

    assert against_a_spare((350, 0)) == ["S16 free_kick away"]
    assert against_a_spare((410, 0)) == []


def test_s17_a_side_has_three_ticks_in_a_possession():
    match = tick(tick(tick(fistf()), x=200), x=150)
    assert match.calls == []
    assert tick(match).calls == ["advice home", "F13 possession away"]


def test_s17_unannounced_or_with_the_ball_rolling_it_is_a_miss():
    assert fistf().flick("h7", h7=(250, 100)).calls == ["F13 possession away"]
    match = fistf().strike("h9").touch("ball").say("onside", "home").strike("h7", 0.2)
    assert match.settle("h9", ball=(50, 0)).settle("h7", nearest_mm=60).calls == ["F13 possession away"]


def test_s17_a_tick_that_touches_a_figure_is_put_back():
    match = tick(fistf(), "a4")
    assert (match.calls, match.places, match.phase) == (
        ["S17 back home"],
        {"h7": (-60, 100)},
        "OpenPlay home",
    )


def test_s17_one_that_touches_the_ball_is_a_free_flick():
    assert tick(fistf(), "ball").words == "The tick hit something. Free-flick to blue."


@pytest.mark.parametrize("touch", ["a4", "ball"])
def test_s17_a_friendly_lets_a_clumsy_tick_go(touch):
    assert tick(fistf(level="friendly"), touch).calls == []
