"""S16, S17, S38, S44, S45: offside and ticks."""

import pytest

from referee.app.live.board import measure
from referee.events import ViewBack
from tests.rules.in_view import fistf
from tests.rules.notation import Match

OFFSIDE = ["S16 free_kick away"]


def waiting(**spots) -> Match:
    """h7 stands beyond a4, the last outfield defender."""
    return fistf(**{"h7": (400, 100), "a4": (350, -200), **spots})


def through_ball(to=(360, 0), *touches: str, **spots) -> Match:
    return waiting(**spots).flick("h9", "ball", *touches, ball=to)


def tick(match: Match, *touches: str, x: float = 250) -> Match:
    return match.say("onside", "home").flick("h7", *touches, h7=(x, 100))


def tick_aloud(match: Match) -> Match:
    return match.move(h7=(400, 100)).flick("h7", h7=(250, 100), nearest_mm=200)


def test_s16_offside_is_called_as_the_ball_passes_the_last_outfield_defender():
    assert through_ball((354, 0)).words == "Offside by 50 mm. Free-flick to blue."
    assert through_ball((346, 0)).calls == []


def test_s16_the_ball_must_be_wholly_in_the_shooting_area():
    assert through_ball((313, 0), a4=(100, 50)).calls == OFFSIDE
    assert through_ball((307, 0), a4=(100, 50)).calls == []


def test_s16_so_must_the_figure():
    assert through_ball(a4=(100, 50), h7=(313, 100)).calls == OFFSIDE
    assert through_ball(a4=(100, 50), h7=(307, 100)).calls == []


def test_s16_or_as_it_is_played_forward_from_beyond_him():
    assert through_ball((380, 0), ball=(365, 0)).calls == OFFSIDE
    assert through_ball((355, 0), ball=(365, 0)).calls == []


def test_s16_or_when_it_touches_the_offender_anywhere():
    spots = {"h7": (340, 100), "a4": (335, -200)}
    assert through_ball((290, 90), "ball>h7", **spots).calls == OFFSIDE
    assert through_ball((290, 90), **spots).calls == []
    assert through_ball((290, 90), "ball>h7", h7=(330, 100), a4=(335, -200)).calls == []


def test_s16_not_with_a_defender_deeper_nor_from_behind_the_ball():
    assert through_ball((450, 0), a4=(404, -200)).calls == []
    assert through_ball((450, 0), ball=(404, 0)).calls == []


def test_s16_level_is_onside():
    match = through_ball((450, 0), a4=(400, -200))
    assert (match.calls, match.phase) == (["S16 play_on home?"], "OpenPlay home")


def test_s16_the_free_flick_is_at_the_deepest_offender():
    assert through_ball(h2=(430, 300), h3=(380, 0)).places == {"ball": (430, 300)}


def test_s16_it_comes_before_a_goal():
    assert through_ball((630, 0), ball=(320, 0), h9=(290, 0)).calls == OFFSIDE


@pytest.mark.parametrize(("a5", "calls"), [((350, 0), OFFSIDE), ((410, 0), [])])
def test_s16_with_the_keeper_off_it_takes_two_defenders(a5, calls):
    match = fistf(start="play:away", h7=(400, 100), a4=(500, 0), a5=a5).say("spare_keeper", "away")
    assert match.flick("a4").forget().flick("h9", "ball", ball=(450, 0)).calls == calls


@pytest.mark.parametrize(("a4_x", "line_x"), [(350, 360), (100, 320)])
def test_s16_measure_draws_the_line_at_the_last_outfield_defender_or_a_base_into_the_area(a4_x, line_x):
    match = waiting(a4=(a4_x, -200), ak=(320, 0))
    assert measure(match).offside_x_mm == line_x


def test_s38_a_defender_beyond_the_lines_still_plays_an_attacker_onside():
    assert through_ball((450, 0), a5=(420, -430)).calls == []
    assert through_ball((450, 0), a5=(380, -430)).calls == OFFSIDE


def test_s38_but_a_spare_keeper_waiting_behind_the_goal_does_not():
    assert through_ball((450, 0), a1=(650, 200), settings={"figures": 2}).calls == OFFSIDE


def test_s44_a_defender_behind_the_goal_line_is_level_with_any_attacker_there():
    assert through_ball((598, 150), h7=(640, 200), a5=(595, -300)).calls == []
    assert through_ball((598, 150), h7=(640, 200), a5=(560, -300)).calls == ["S16 free_kick away?"]


def test_s44_a_block_after_the_touch_changes_nothing():
    def blocked(a4, to) -> list[str]:
        match = waiting(a4=a4).strike("h9").touch("ball").strike("a4", 0.2).settle("a4", a4=to)
        return match.settle("h9", ball=(450, 0)).calls

    assert blocked((350, -200), (420, -200)) == OFFSIDE
    assert blocked((420, -200), (350, -200)) == []


def test_s44_not_straight_from_a_penalty_nor_off_an_opponent_nor_if_he_plays_it_himself():
    penalty = waiting(ball=(490, 0), h7=(520, 250)).say("award", "home", award="penalty").forget()
    assert penalty.flick("h9", "ball", ball=(630, 0)).calls == ["S30 goal home"]
    assert through_ball((450, 0), "ball>a5").calls == ["S4 possession away"]
    assert waiting().flick("h7", "ball", ball=(450, 0)).calls == []


def slid_offside() -> Match:
    """h9 has played the ball from onside, and stopped beyond it and the defence while it still rolls."""
    match = fistf(ball=(320, 0), h9=(290, 0), a4=(310, -200)).strike("h9").touch("ball")
    return match.move(h9=(420, 50), ball=(350, -20))


def test_s45_a_figure_that_slid_offside_is_passive_until_the_ball_stops():
    passed_on = slid_offside().strike("h7", 0.4).touch("ball", moving=True)
    assert passed_on.settle("h9").settle("h7", ball=(390, -20)).calls == []
    assert slid_offside().settle().flick("h7", "ball", ball=(390, -20)).calls == OFFSIDE


def test_s45_it_may_not_play_that_rolling_ball_again():
    assert slid_offside().strike("h9", 0.4).touch("ball", moving=True).calls == ["S45 free_kick away"]
    assert slid_offside().settle().flick("h9", "ball").calls == []


def test_s17_a_side_has_three_ticks_and_a_fourth_is_a_free_flick():
    match = tick(tick(tick(waiting()), x=200), x=150)
    assert match.calls == []
    assert tick(match.move(h7=(400, 100))).calls == ["advice home", "S17 free_kick away"]


def test_s17_a_tick_that_is_only_said_aloud_is_no_miss():
    match = tick_aloud(tick_aloud(tick_aloud(waiting())))
    assert (match.calls, match.phase) == ([], "OpenPlay home")
    assert tick_aloud(match).calls == ["S17 free_kick away?"]


def test_s17_but_going_for_the_ball_is_and_so_perhaps_is_flicking_an_onside_figure_back():
    assert waiting().flick("h7", h7=(50, 20), nearest_mm=10).calls == ["S4 possession away"]
    assert tick_aloud(waiting(a4=(450, -200))).calls == ["S4 possession away?"]
    assert waiting(h7=(200, 100)).flick("h7", h7=(100, 100), nearest_mm=90).calls == ["S4 possession away"]


def test_s17_if_the_defender_takes_it_for_a_miss_it_asks_rather_than_whistles():
    match = tick_aloud(waiting()).flick("a5", "ball")
    assert (match.calls, match.phase) == (["S4 possession away?"], "OpenPlay away")
    assert tick(waiting()).flick("a5", "ball").calls == ["S26 back home"]


def test_s17_ticks_are_renewed_by_a_rebound_off_the_keeper_or_winning_a_flick_in():
    def used_up(**spots) -> Match:
        return tick(tick(tick(fistf(**spots))))

    assert tick(used_up().flick("h9", "ball", "ball>ak", "ball>h9")).calls == []
    assert tick(used_up().flick("h9", "ball", "ball>a4", "ball>h9")).calls[0] == "advice home"
    won = used_up(ball=(100, 350), h9=(70, 330), a4=(130, 380)).flick(
        "h9", "ball", "ball>a4", ball=(150, 430)
    )
    assert tick(won.place(ball=(150, 399)).flick("h9", "ball")).calls == ["S12 throw_in home"]


def test_s17_a_tick_while_the_ball_rolls_is_a_free_flick():
    match = fistf().strike("h9").touch("ball").say("onside", "home").strike("h7", 0.5)
    assert match.settle("h9", ball=(50, 0)).settle("h7", nearest_mm=60).calls == ["S17 free_kick away"]


def test_s17_the_ticked_figure_may_not_play_next():
    assert tick(waiting()).flick("h7", "ball").words == "The ticked figure played next. Free-flick to blue."
    assert tick(waiting()).flick("h9", "ball").flick("h7", "ball").calls == []


def test_s17_but_it_may_if_play_has_gone_on_unseen():
    match = tick(waiting())
    assert match.send(ViewBack(match.wait(5), match.layout, ball_moved=True)).flick("h7", "ball").calls == []


def test_s17_a_tick_that_touches_a_figure_is_put_back():
    match = tick(fistf(), "a4")
    assert (match.calls, match.phase) == (["S17 back home"], "OpenPlay home")
    assert match.places == {"h7": (-60, 100)}


def test_s17_one_that_touches_the_ball_is_a_free_flick_or_in_its_own_area_a_penalty():
    assert tick(fistf(), "ball").words == "The tick hit something. Free-flick to blue."
    assert tick(fistf(ball=(-500, 0)), "ball").calls == ["S17 penalty away"]


@pytest.mark.parametrize("touch", ["a4", "ball"])
def test_s17_a_friendly_lets_a_clumsy_tick_go(touch):
    assert tick(fistf(level="friendly"), touch).calls == []
