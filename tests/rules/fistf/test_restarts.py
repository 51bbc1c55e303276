"""S9-S15: the ball out of play, and tournament restarts."""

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
    assert match.prompt == "Red: name the taker, one positioning flick, then the free-flick"
    assert match.flick("h7", h7=(300, 0)).prompt == "Blue: one positioning flick, then the free-flick to red"
    assert match.flick("h9", "ball", ball=NET).calls[1:] == ["F51 goal_kick away"]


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
    match = given(kind, ball, level="strict").flick("h7", h7=(0, 200))
    assert match.words == f"The taker was not named. {theirs} to blue."
    assert given(kind, ball, level="strict").say("taker", "home").flick("h7", h7=(0, 200)).calls == []


def test_s10_not_if_it_is_taken_at_once_nor_below_the_strict_level():
    assert given("free_kick", (0, 0), level="strict").flick("h9", "ball").calls == []
    assert given("free_kick", (0, 0)).flick("h7", h7=(0, 200)).calls == []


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


def test_s13_a_deflection_wins_a_corner_only_from_inside_the_shooting_area():
    assert forced("a4", (630, 200), ball=(313, 0)).calls == ["S13 corner home"]
    assert forced("a4", (630, 200), ball=(307, 0)).words == "Out by 20 mm. Goal-flick to blue."


def test_s13_off_an_opponent_wholly_in_your_own_shooting_area_wins_a_goal_flick():
    spots = {"ball": (-400, 200), "a4": (-500, 200)}
    assert forced("a4", (-630, 200), h9=(-313, 200), **spots).calls == ["S13 goal_kick home"]
    assert forced("a4", (-630, 200), h9=(-307, 200), **spots).calls == ["S13 corner away"]


def test_s14_a_corner_may_score_directly():
    assert given("corner", (599, 399), h9=(620, 420)).flick("h9", "ball", ball=NET).calls == ["F21 goal home"]


def test_s14_a_flick_in_cannot_unless_it_touches_another_figure():
    def flicked_in(*touches: str) -> list[str]:
        return given("throw_in", (400, 399), h9=(400, 430)).flick("h9", "ball", *touches, ball=NET).calls

    assert (flicked_in(), flicked_in("ball>ak")) == (["S14 goal_kick away"], ["F21 goal home"])


def test_s14_nor_can_a_goal_flick():
    assert given("goal_kick", (-540, 120)).flick("h9", "ball", ball=NET).calls == ["S14 goal_kick away"]


def test_s15_at_a_goal_flick_only_the_keeper_and_the_taker_stay_in_the_area():
    match = given("goal_kick", (-540, 120), level="strict", h9=(-570, 120), hk=(-590, 0), h7=(-500, 0))
    assert match.prompt == "Red: rearrange by hand, takers first, then the goal-flick"
    assert match.places == {"h7": (-420, 0)}
    assert match.flick("h9", "ball").calls == ["S15 advice home"]


def test_s15_opponents_stay_20_mm_apart():
    assert given("goal_kick", (-540, 120)).place(a4=(-60, 132)).places == {"a4": (-60, 140)}
    assert given("goal_kick", (-540, 120)).place(a4=(-60, 140)).places == {}


@pytest.mark.parametrize("x", [420, 520], ids=["in_the_arc", "in_the_area"])
def test_s15_a_penalty_clears_the_arc_too(x):
    match = given("penalty", (490, 0), h9=(465, 0), a4=(x, 0))
    assert match.places == {"a4": (380, 0)}
    assert match.place(a4=(389, 0)).places == {}
