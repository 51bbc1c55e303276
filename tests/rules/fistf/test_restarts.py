"""S9-S15, S30, S32-S37, S40: goals, the ball out of play, and tournament restarts."""

import pytest

from tests.rules.in_view import fistf
from tests.rules.notation import Match

NET = (630, 20)


def given(kind: str, ball, **spots) -> Match:
    return fistf(ball=ball, **spots).say("award", "home", award=kind).forget()


def forced(off: str, to, **spots) -> Match:
    """From the quarter between halfway and the shooting line, unless told otherwise."""
    spots = {"ball": (100, 350), "h9": (70, 330), "a4": (130, 380), **spots}
    return fistf(**spots).flick("h9", "ball", f"ball>{off}", ball=to)


def test_s9_every_free_flick_is_indirect_with_one_positioning_flick_each():
    match = fistf(start="play:away", h7=(400, 0), ball=(400, 30), h9=(370, 0)).flick("a4", "h7", "ball")
    assert match.prompt == "Red: name the taker, one positioning flick, then the free-flick, or advantage"
    assert match.flick("h7", h7=(300, 0)).prompt == "Blue: one positioning flick, then the free-flick to red"
    assert match.flick("h9", "ball", ball=NET).calls[1:] == ["S9 goal_kick away"]


def test_s9_one_given_inside_a_penalty_area_goes_on_the_spot():
    assert fistf(a4=(450, 150)).flick("h9", "a4", "ball").places == {"ball": (490, 0)}
    assert fistf(a4=(430, 150)).flick("h9", "a4", "ball").places == {"ball": (430, 150)}


@pytest.mark.parametrize(
    ("kind", "ball", "theirs"),
    [
        ("free_kick", (0, 0), "Free-flick"),
        ("throw_in", (0, 399), "Flick-in"),
        ("corner", (599, 399), "Flick-in"),
    ],
)
def test_s10_positioning_before_naming_the_taker_loses_the_restart(kind, ball, theirs):
    def again() -> Match:
        match = given(kind, ball, level="strict").say("taker", "home").say("has_ball", "home")
        return match.say("award", "home", award=kind).forget()

    match = again().flick("h7", h7=(0, 200))
    assert match.words == f"The taker was not named. {theirs} to blue."
    assert again().say("taker", "home").flick("h7", h7=(0, 200)).calls == []


def test_s10_not_if_the_referee_has_never_been_told_of_a_taker():
    assert given("throw_in", (0, 399), level="strict").flick("h7", h7=(0, 200)).calls == []


def test_s10_not_if_it_is_taken_at_once_nor_below_the_strict_level():
    def again(level: str) -> Match:
        match = given("free_kick", (0, 0), level=level).say("taker", "home")
        return match.say("award", "home", award="free_kick", at=(5, 0)).forget()

    assert again("strict").flick("h9", "ball").calls == []
    assert again("standard").flick("h7", h7=(0, 200)).calls == []


@pytest.mark.parametrize(
    ("kind", "ball", "back_mm"),
    [("free_kick", (0, 0), 40), ("throw_in", (0, 399), 40), ("corner", (599, 399), 90)],
)
def test_s11_defenders_retreat_only_on_request(kind, ball, back_mm):
    x, y = ball
    match = given(kind, ball, level="strict", a4=(x, y - 40))
    assert match.places == {}
    assert match.say("distance", "home").places == {"a4": (x, y - 20 - back_mm)}
    assert match.flick("h9", "ball").calls == ["S11 advice away"]


def test_s12_a_deflection_within_one_quarter_wins_the_flick_in():
    assert forced("a4", (285, 430)).words == "Out by 20 mm. Flick-in to red."


@pytest.mark.parametrize(
    "spots", [{"to": (291, 430)}, {"h9": (5, 330)}, {"a4": (295, 380)}, {"ball": (8, 350)}]
)
def test_s12_not_if_the_exit_either_figure_or_the_ball_is_not_wholly_in_it(spots):
    assert forced("a4", **{"to": (150, 430), **spots}).calls == ["S12 throw_in away"]


def test_s12_and_never_off_the_keeper():
    spots = {"ball": (500, 100), "h9": (470, 100), "ak": (560, 100)}
    assert forced("ak", (550, 430), **spots).calls == ["S12 throw_in away"]


@pytest.mark.parametrize(("answer", "phase"), [("yes", "throw_in home"), ("no", "throw_in away")])
def test_s12_on_the_quarter_line_is_a_question(answer, phase):
    match = forced("a4", (287.5, 430))
    assert (match.words.split("?")[0], match.say(answer).phase) == ("All within one quarter", phase)


def test_s14_a_corner_may_score_directly():
    assert given("corner", (599, 399), h9=(620, 420)).flick("h9", "ball", ball=NET).calls == ["S30 goal home"]


def test_s14_a_flick_in_cannot_unless_it_touches_another_figure():
    def flicked_in(*touches: str) -> list[str]:
        return given("throw_in", (400, 399), h9=(400, 430)).flick("h9", "ball", *touches, ball=NET).calls

    assert (flicked_in(), flicked_in("ball>ak")) == (["S14 goal_kick away"], ["S30 goal home"])


def test_s14_nor_can_a_goal_flick():
    assert given("goal_kick", (-540, 120)).flick("h9", "ball", ball=NET).calls == ["S14 goal_kick away"]


def test_s15_at_a_goal_flick_only_the_keeper_and_the_taker_stay_in_the_area():
    match = given("goal_kick", (-540, 120), level="strict", h9=(-570, 120), hk=(-590, 0), h7=(-500, 0))
    assert match.prompt == "Red: rearrange by hand, takers first, then the goal-flick"
    assert match.places == {"h7": (-420, 0)}
    assert match.flick("h9", "ball", ball=(-300, 120)).calls == ["S15 advice home"]


def test_s15_opponents_stay_20_mm_apart():
    assert given("goal_kick", (-540, 120)).place(a4=(-60, 132)).places == {"a4": (-60, 140)}
    assert given("goal_kick", (-540, 120)).place(a4=(-60, 140)).places == {}


@pytest.mark.parametrize("x", [420, 520], ids=["in_the_arc", "in_the_area"])
def test_s15_a_penalty_clears_the_arc_too(x):
    match = given("penalty", (490, 0), h9=(465, 0), a4=(x, 0))
    assert match.places == {"a4": (380, 0)}
    assert match.place(a4=(389, 0)).places == {}


def test_s9_a_deflection_does_not_make_a_free_flick_direct_but_another_flick_does():
    def taken(to) -> Match:
        return given("free_kick", (400, 0), h9=(370, 0)).flick("h9", "ball", "ball>h7", ball=to)

    assert taken(NET).calls == ["S9 goal_kick away"]
    assert taken((420, 0)).flick("h7", "ball", ball=NET).calls == ["S30 goal home"]


def test_s12_every_defender_that_it_hits_must_be_in_that_quarter():
    def off_two(a5) -> list[str]:
        match = fistf(ball=(100, 350), h9=(70, 330), a4=(130, 380), a5=a5)
        return match.flick("h9", "ball", "ball>a5", "ball>a4", ball=(150, 430)).calls

    assert (off_two((280, 350)), off_two((295, 350))) == (["S12 throw_in home"], ["S12 throw_in away"])


@pytest.mark.parametrize(
    ("ball_x", "a4_x", "call"),
    [(313, 313, "corner home"), (307, 313, "goal_kick away"), (313, 307, "goal_kick away")],
)
def test_s13_a_corner_needs_the_ball_and_the_deflector_wholly_in_the_shooting_area(ball_x, a4_x, call):
    assert forced("a4", (630, 200), ball=(ball_x, 0), a4=(a4_x, 50)).calls == [f"S13 {call}"]


@pytest.mark.parametrize(("a4_x", "call"), [(-313, "goal_kick home"), (-307, "corner away")])
def test_s13_so_does_your_own_goal_flick_wherever_your_figure_stood(a4_x, call):
    assert forced("a4", (-630, 200), ball=(-320, 200), h9=(-200, 200), a4=(a4_x, 230)).calls == [
        f"S13 {call}"
    ]


def test_s15_figures_may_be_carried_anywhere_at_a_goal_flick():
    assert given("goal_kick", (-540, 120), level="strict").place(h7=(280, 100)).calls == []


def test_s30_the_shooter_may_stand_anywhere_but_the_ball_must_be_in_the_area():
    def shot(ball_x: float) -> list[str]:
        return fistf(ball=(ball_x, 0), h9=(-200, 0)).flick("h9", "ball", ball=NET).calls

    assert (shot(313), shot(307)) == (["S30 goal home"], ["S30 goal_kick away"])


def test_s32_an_own_goal_counts_from_anywhere_but_not_straight_from_a_restart():
    assert fistf(ball=(200, 0)).flick("h9", "ball", ball=(-630, 0)).calls == ["S32 goal away"]
    assert given("free_kick", (-200, 0)).flick("h9", "ball", ball=(-630, 0)).calls == ["S32 corner away"]


@pytest.mark.parametrize(("sent_rad", "call"), [(0.0, "S32 goal_kick home"), (3.1, "S32 goal away")])
def test_s32_a_shot_that_comes_back_off_the_frame_is_no_own_goal(sent_rad, call):
    match = fistf(ball=(400, 0)).strike("h9").touch("ball", sent_rad=sent_rad)
    assert match.roll((-630, 0)).calls == [call]


def test_s33_a_short_flick_off_is_replayed_once_and_then_goes_to_the_opponents():
    match = fistf(start="kick_off:home").flick("h9", "ball", ball=(5, 30))
    assert match.calls[-1] == "S33 kick_off home"
    assert match.place(ball=(0, 0)).flick("h9", "ball", ball=(5, 30)).calls[-1] == "S33 kick_off away"
    assert fistf(start="kick_off:home").flick("h9", "ball", ball=(15, 30)).calls == ["S1 under_way home"]


@pytest.mark.parametrize(
    ("kind", "ball"), [("free_kick", (0, 0)), ("penalty", (490, 0)), ("corner", (599, 399))]
)
def test_s34_no_taker_may_go_for_the_ball_again_until_it_touches_a_team_mate(kind, ball):
    def taken(*touches: str) -> Match:
        return given(kind, ball).flick("h9", "ball", *touches, ball=(200, 200))

    assert taken().flick("h9", "ball").calls == ["S34 free_kick away"]
    assert taken().flick("h9", nearest_mm=5).calls == ["S34 free_kick away"]
    assert taken("ball>h7").flick("h9", "ball").calls == []


def test_s34_a_flick_off_that_hits_a_team_mate_frees_its_taker():
    match = fistf(start="kick_off:home").flick("h9", "ball", "ball>h7", ball=(40, 0)).forget()
    assert match.flick("h9", "ball").calls == []


def test_s35_a_positioning_flick_that_hits_a_figure_is_put_back_and_spent():
    match = given("free_kick", (0, 0), level="strict").flick("h7", "a4", h7=(80, 50))
    assert (match.calls, match.prompt.split(",")[0]) == (["S35 back home"], "Blue: one positioning flick")
    assert given("free_kick", (0, 0), level="strict").flick("h7", h7=(80, 50)).calls == []


@pytest.mark.parametrize(
    ("kind", "ball", "theirs"), [("throw_in", (0, 399), "throw_in"), ("corner", (599, 399), "free_kick")]
)
def test_s35_a_taker_who_misses_has_one_more_try(kind, ball, theirs):
    beside = ball[0], ball[1] + 30
    match = given(kind, ball).place(h9=beside).flick("h9", nearest_mm=3)
    assert match.place(h9=beside).flick("h9", nearest_mm=3).calls == [
        f"S35 {kind} home",
        f"S35 {theirs} away?",
    ]
    assert given(kind, ball).flick("h7", nearest_mm=3, h7=beside).calls == []


def flick_in(ball=(100, 399), h9=(100, 430), to=(100, 300), level="strict") -> Match:
    match = given("throw_in", (ball[0], 420), level=level).place(ball=ball, h9=h9)
    return match.flick("h9", "ball", ball=to, h9=(ball[0], 340))


def test_s36_the_taker_may_follow_the_ball_in_and_stays_there():
    assert (flick_in().calls, flick_in().places) == ([], {})


@pytest.mark.parametrize("set_up", [{"ball": (100, 388)}, {"h9": (75, 400)}])
def test_s36_a_ball_off_the_line_or_a_taker_on_the_pitch_is_a_foul_flick_in(set_up):
    assert flick_in(**set_up).words == "Foul flick-in. Flick-in to blue."
    assert flick_in(**set_up, level="standard").calls == []


@pytest.mark.parametrize(
    ("from_x", "to_x", "lost"),
    [(100, -307, False), (100, -313, True), (100, 550, False), (0, 307, False), (0, 313, True)],
)
def test_s36_it_may_not_go_wholly_beyond_the_next_quarter(from_x, to_x, lost):
    assert flick_in((from_x, 399), (from_x, 430), (to_x, 300)).calls == ["S36 possession away"] * lost


def test_s37_a_goal_flick_that_stays_in_the_area_is_replayed_once():
    def taken(match: Match, to_x: float) -> Match:
        return match.place(ball=(-560, 0)).flick("h9", "ball", ball=(to_x, 0))

    match = taken(taken(given("goal_kick", (-540, 120)), -440), -440)
    assert (match.calls, match.places) == (["S37 goal_kick home", "S37 goal_kick away"], {"ball": (540, 120)})
    assert taken(given("goal_kick", (-540, 120)), -420).calls == []


@pytest.mark.parametrize(
    ("kind", "right", "wrong"), [("goal_kick", (-540, 0), (-520, 0)), ("corner", (580, 380), (572, 372))]
)
def test_s37_a_ball_out_of_place_is_pointed_out(kind, right, wrong):
    def taken(at) -> list[str]:
        return given(kind, at, level="strict").flick("h9", "ball", ball=(0, 0)).calls

    assert (taken(right), taken(wrong)) == ([], ["S37 advice home"])


@pytest.mark.parametrize(("y", "call"), [(428, "S12 throw_in home"), (431, "S40 throw_in away")])
def test_s40_no_restart_is_forced_off_a_figure_that_may_be_over_21_mm_outside(y, call):
    assert forced("a4", (150, 430), a4=(130, y)).calls == [call]
