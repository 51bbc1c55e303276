"""S4-S8, S22-S27: possession, blocks and advantage."""

import pytest

from tests.rules.in_view import fistf
from tests.rules.notation import Match


def rolling(**details) -> Match:
    """h9 has played the ball, and a4 has set off to block while it rolls."""
    return fistf(**details).strike("h9").touch("ball").strike("a4", 0.3)


def dribbled(*touches: str, times: int = 3, **details) -> Match:
    """h9 has played the ball so many times, and the last time it made these touches."""
    match = fistf(**details)
    for _ in range(times - 1):
        match.flick("h9", "ball")
    return match.flick("h9", "ball", *touches)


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


def test_s4_s6_a_miss_is_cited_by_whether_it_hit_a_defender():
    assert fistf().flick("h9").calls == ["S4 possession away"]
    assert fistf().flick("h9", "a4").calls == ["S6 possession away"]


def test_s7_each_touch_earns_one_block_and_another_is_put_back():
    match = fistf().flick("h9", "ball").flick("a4", a4=(60, 0))
    assert match.calls == []
    assert match.flick("a5", a5=(90, 0)).words == "One block too many. Put the pieces back, red to play."


@pytest.mark.parametrize("hit", ["h7", "a4"])
def test_s7_an_extra_block_that_hits_anything_is_a_free_flick(hit):
    match = fistf().flick("h9", "ball").flick("a4", a4=(60, 0)).flick("a5", hit, a5=(90, 0))
    assert (match.calls, match.places) == (["S7 free_kick home"], {"ball": (150, -100)})


@pytest.mark.parametrize(("lead_s", "calls"), [(0.2, ["S7 back home"]), (0.03, [])])
def test_s7_a_block_before_the_touch_is_put_back(lead_s, calls):
    match = fistf().strike("h9").strike("a4", 0.1).touch("ball", of="h9", after_s=lead_s)
    assert match.settle("h9").settle("a4", a4=(60, 0)).calls == calls


def test_s7_a_block_for_the_last_touch_may_start_until_the_next():
    match = fistf().flick("h9", "ball").strike("h9").strike("a4", 0.1).touch("ball", of="h9", after_s=0.2)
    assert match.settle("h9").settle("a4", a4=(60, 0)).flick("a5", a5=(90, 0)).calls == []


def test_s7_a_save_earns_the_shooter_a_block_and_a_miss_does_not():
    saved = fistf(ak=(590, 0)).flick("h9", "ball", "ball>ak").forget()
    assert saved.flick("h7", h7=(0, 200)).calls == []
    assert fistf().flick("h9").forget().flick("h7", h7=(0, 200)).calls == ["S7 back away"]


def test_s8_playing_on_after_a_tick_without_waiting_five_seconds_is_asked_about():
    def ticked() -> Match:
        return fistf(level="strict").say("onside", "home").flick("h7", h7=(-90, 100))

    hasty = ticked().flick("h9", "ball", pause_s=4)
    assert (hasty.calls, hasty.say("yes").phase) == (["S8 play_on home?"], "free_kick away")
    assert ticked().flick("a4", pause_s=0.5, a4=(140, 50)).flick("h9", "ball", pause_s=0.5).calls == []
    assert ticked().flick("h9", "ball", pause_s=5).calls == []


def test_s8_and_after_a_fall_but_not_after_a_flick_in():
    def next_play(match: Match, *, h9) -> list[str]:
        return match.flick("h9", "ball", h9=h9).forget().flick("h7", "ball", pause_s=1).calls

    flick_in = fistf(level="strict", ball=(0, 399), h9=(0, 430)).say("award", "home", award="throw_in")
    assert next_play(flick_in, h9=(0, 410)) == []
    assert next_play(fistf(level="strict"), h9=None) == ["S8 play_on home?"]
    assert next_play(fistf(level="strict"), h9=(0, 0)) == []


def test_s22_a_wronged_side_that_just_plays_the_ball_has_played_on_and_may_score():
    def fouled() -> Match:
        return rolling(ball=(350, 0), h9=(320, 0)).touch("ball", moving=True).settle().settle("h9").forget()

    assert fouled().prompt.endswith("then the free-flick, or advantage")
    assert fouled().flick("h9", "ball", ball=(630, 0)).calls == ["S30 goal home"]
    assert fouled().place(h9=(325, 0)).flick("h9", "ball", ball=(630, 0)).calls == ["S9 goal_kick away"]


def test_s23_pieces_need_not_be_put_back_but_the_block_is_spent():
    def called_back() -> Match:
        return fistf().flick("h9", "ball").flick("a4", "h7", a4=(-30, 100), h7=(-90, 100)).forget()

    assert called_back().places == {"a4": (100, 50), "h7": (-60, 100)}
    assert called_back().flick("h9", "ball").calls == []
    restored = called_back().place(a4=(100, 50), h7=(-60, 100))
    assert restored.flick("a5", a5=(90, 0)).calls == ["S7 back home"]


def test_s24_a_fourth_touch_is_a_free_flick_where_the_figure_stood():
    assert dribbled(times=3).calls == []
    match = dribbled(times=4)
    assert (match.calls, match.places) == (["S24 free_kick away"], {"ball": (-30, 0)})


def test_s24_so_is_a_fourth_attempt_that_misses():
    assert dribbled().flick("h9", nearest_mm=5).calls == ["S24 free_kick away"]
    assert dribbled().flick("h7", nearest_mm=5).calls == ["S4 possession away"]


@pytest.mark.parametrize(("off", "calls"), [("h7", []), ("ak", []), ("a4", ["S24 free_kick away"])])
def test_s24_a_rebound_restarts_the_count_unless_it_is_off_an_outfield_defender(off, calls):
    assert dribbled(f"ball>{off}", "ball>h9").flick("h9", "ball").calls == calls


def test_s24_the_count_is_never_announced():
    assert dribbled().prompt == "Red: play"


def test_s25_a_block_that_reaches_the_ball_after_a_change_is_the_first_touch():
    match = rolling().touch("ball>a5", of="h9").touch("ball", moving=True).settle("h9").settle("a4")
    assert (match.calls, match.phase) == (["S25 possession away"], "OpenPlay away")
    assert match.flick("a4", "ball").flick("a4", "ball").forget().flick("a4", "ball").calls == [
        "S24 free_kick home"
    ]


def test_s25_a_flick_after_a_miss_is_an_attacking_flick_with_no_grace():
    assert fistf().flick("h9").forget().flick("a4", pause_s=0.5, a4=(60, 0)).calls == ["S4 possession home"]
    sliding = fistf().strike("h9").strike("a4", 0.1).settle("h9").forget()
    assert sliding.settle("a4", a4=(60, 0)).calls == []


@pytest.mark.parametrize(
    ("hit", "moving", "kind"),
    [("ball", True, "free_kick"), ("h9", True, "free_kick"), ("h7", False, "back"), ("a5", False, "back")],
)
def test_s26_what_a_block_hits_while_the_ball_rolls(hit, moving, kind):
    assert rolling().touch(hit, moving=moving).calls == [f"S26 {kind} home"]
    assert rolling().settle("h9").settle("a4", a4=(60, 0)).calls == []


@pytest.mark.parametrize("hit", ["ball", "h7", "a5"])
def test_s26_with_the_ball_still_it_is_put_back(hit):
    assert fistf().flick("h9", "ball").flick("a4", hit).calls == ["S26 back home"]


def test_s26_an_attacker_who_is_obstructed_on_his_way_to_the_ball_keeps_it():
    match = fistf().flick("h9", "ball").strike("a4").strike("h9", 0.1).touch("h9", of="a4", moving=True)
    assert (match.settle("h9").settle("a4").calls, match.phase) == (["S26 back home"], "OpenPlay home")


def test_s26_it_is_never_a_penalty():
    match = rolling(ball=(550, 100)).touch("ball", moving=True)
    assert (match.phase, match.places) == ("free_kick home", {"ball": (490, 0)})


def test_s26_after_play_on_the_attacker_keeps_the_ball_and_the_flick_is_not_counted():
    match = dribbled(times=2).strike("h9").touch("ball").strike("a4", 0.3).touch("ball", moving=True)
    match.say("play_on").forget().touch("ball>a5", of="h9").settle("a4").settle("h9")
    assert (match.flick("h9", "ball").calls, match.phase) == ([], "OpenPlay home")


def test_s26_hindrance_is_raised_on_appeal():
    def upheld(match: Match) -> list[str]:
        return match.say("appeal", "home", rule="S26").say("yes").standing

    assert upheld(rolling().settle("a4", a4=(60, 0)).settle("h9")) == ["S26 free_kick home"]
    assert upheld(fistf().flick("h9", "ball").flick("a4", a4=(60, 0))) == ["S26 back home"]


def test_s27_knocking_two_defenders_about_in_their_half_is_asked_about():
    match = fistf().flick("h9", "ball", "a4", "a4>a5", a4=(140, 0), a5=(190, -100))
    assert match.words == "Smashing? Best guess: play on, red."
    assert (match.say("yes").phase, match.places) == ("free_kick away", {"ball": (150, -100)})


def test_s27_not_one_defender_nor_one_in_the_attackers_half_nor_after_a_shot():
    knocks = {"a4": (140, 0), "a5": (190, -100)}
    assert fistf().flick("h9", "ball", "a4", a4=(140, 0)).calls == []
    assert fistf(a4=(5, 50)).flick("h9", "ball", "a4", "a4>a5", **knocks).calls == []
    assert fistf(ball=(320, 0)).flick("h9", "ball", "a4", "a4>a5", **knocks).calls == []
