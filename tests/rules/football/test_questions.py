"""A question names what is in doubt, and yes and no mean what a player would take them to."""

import pytest

from tests.rules.in_view import football
from tests.rules.notation import Match

NET = (630, 20)
DEFLECTED = "Last touched by a defender?"


def shot(*touches: str, start=(400, 0), to=NET, **spots) -> Match:
    return football(ball=start, h9=(start[0] - 30, 0), **spots).flick("h9", "ball", *touches, ball=to)


def answers(incident) -> tuple[str, str, str]:
    """The question, and where the match stands after yes and after no."""
    question, mark, _ = incident().words.partition("?")
    return question + mark, incident().say("yes").phase, incident().say("no").phase


def test_f9_short():
    def kick_off() -> Match:
        return football("kick_off:home").flick("h9", "ball", ball=(11.5, 0))

    assert answers(kick_off) == ("Short?", "kick_off home", "OpenPlay home")


def test_f13_f14_missed_or_intercepted():
    sides = ("OpenPlay away", "OpenPlay home")
    assert answers(lambda: football().flick("h9", nearest_mm=4, seen=False)) == ("Missed?", *sides)
    assert answers(lambda: football().flick("h9", "ball", "ball>a4?")) == ("Intercepted?", *sides)


@pytest.mark.parametrize("x", [309.5, 310.5])
def test_f20_on_the_shooting_line(x):
    assert answers(lambda: shot(start=(x, 0))) == (
        "Shot from too far out?",
        "goal_kick away",
        "kick_off away",
    )


@pytest.mark.parametrize("x", [609.5, 610.5])
def test_f21_on_the_goal_line(x):
    assert answers(lambda: shot(to=(x, 0))) == ("In the net?", "kick_off away", "OpenPlay home")


@pytest.mark.parametrize("y", [61.5, 62.5])
def test_f21_at_the_post(y):
    assert answers(lambda: shot(to=(630, y))) == ("In the net?", "kick_off away", "goal_kick away")


def test_f22_a_long_shot_on_the_goal_line():
    assert answers(lambda: shot(start=(200, 0), to=(610.5, 0)))[1:] == ("goal_kick away", "OpenPlay home")


def test_f22_f27_nothing_is_asked_if_it_is_a_goal_kick_either_way():
    assert shot(start=(200, 0), to=(630, 61.5)).calls == ["F22 goal_kick away"]


@pytest.mark.parametrize("x", [10.5, 11.5])
def test_f23_on_the_halfway_line(x):
    asked = answers(lambda: shot(start=(x, 0), to=(-630, 0)))
    assert asked == ("Played from their own half?", "kick_off home", "corner away")


@pytest.mark.parametrize("y", [409.5, 410.5])
def test_f24_on_the_touchline(y):
    assert answers(lambda: shot(to=(400, y))) == ("Out?", "throw_in away", "OpenPlay home")


def test_f24_f27_f31_a_ball_that_is_plainly_out_stays_out_whoever_touched_it():
    assert answers(lambda: shot("ball>a4?", to=(400, 430))) == (DEFLECTED, "throw_in home", "throw_in away")
    assert answers(lambda: shot("ball>ak?", to=(630, 90))) == (DEFLECTED, "corner home", "goal_kick away")


def test_f24_the_line_is_asked_about_before_the_touch():
    assert answers(lambda: shot("ball>a4?", to=(400, 410.5)))[:2] == ("Out?", "throw_in home")


@pytest.mark.parametrize("y", [387.5, 388.5])
def test_f25_the_thrower_on_the_line(y):
    def throw() -> Match:
        match = football().flick("h9", "ball", ball=(0, 430)).place(ball=(0, 399), a4=(0, 430))
        return match.flick("a4", "ball", ball=(0, 300), a4=(0, y))

    assert answers(throw) == ("Foul throw?", "throw_in home", "OpenPlay away")


def test_f34_which_came_first():
    def challenge() -> Match:
        return football().strike("h9").touch("a4").touch("ball", after_s=0.004).settle()

    assert answers(challenge) == ("Foul?", "free_kick away", "OpenPlay home")


@pytest.mark.parametrize("x", [-438.5, -439.5])
def test_f35_a_plain_foul_on_the_edge_of_the_area(x):
    asked = answers(lambda: football(a4=(x, 50)).flick("h9", "a4", "ball"))
    assert asked == ("In the penalty area?", "penalty away", "free_kick away")


def test_f35_one_on_the_shooting_line_is_not_worth_a_question():
    assert football(a4=(-298.2, 50)).flick("h9", "a4", "ball").calls == ["F34 free_kick away"]


@pytest.mark.parametrize("x", [289.5, 290.5])
def test_f40_offside_or_not(x):
    asked = answers(lambda: shot(start=(0, 0), to=(90, 0), h7=(x, 100)))
    assert asked == ("Offside?", "free_kick away", "OpenPlay home")


def test_f51_a_doubtful_deflection_on_its_way_in():
    def free_kick() -> Match:
        match = football(ball=(400, 0), h9=(370, 0)).say("award", "home", award="free_kick")
        return match.flick("h9", "ball", "ball>a4?", ball=NET)

    assert answers(free_kick) == ("Straight in from an indirect kick?", "goal_kick away", "kick_off away")
