"""The score is read from what the players do next, and asked about with the guess that fits."""

import pytest

from referee.events import ViewBack, ViewLost
from referee.rules import Score
from referee.table.blindness import Blindness
from tests.rules.engine.test_periods import first_half, rugby_half
from tests.rules.engine.test_strays import rally
from tests.rules.line_ups import goal, kick_at_goal, kick_off, line_up, score_try
from tests.rules.notation import Match, football


def blackout(match: Match, ball: tuple[float, float]) -> Match:
    match.send(ViewLost(match.wait(1), Blindness.COVERED)).move(ball=ball)
    return match.send(ViewBack(match.wait(9), match.layout, ball_moved=True)).forget()


IN_THE_NET = {
    "a hidden shot": lambda match: match.flick("h7", "ball", ball=(200, 0)).place(ball=(625, 10)),
    "a blackout": lambda match: blackout(match, (625, 10)),
    "a blackout until the line-up": lambda match: blackout(match, (0, 0)),
    "a shot that was never seen to end": lambda match: match.flick("h7", "ball", ball=(450, 0)),
}


@pytest.mark.parametrize("how", IN_THE_NET)
def test_f21_a_kick_off_after_the_ball_was_lost_at_the_goal_means_a_goal(how):
    match = kick_off(IN_THE_NET[how](first_half()), "away")
    assert (match.words, match.state.score) == ("Was there a goal? Best guess: goal to red.", Score(1, 0))
    assert (match.say("no").state.score, match.phase) == (Score(), "OpenPlay away")


def test_f21_a_ball_in_the_net_with_a_goal_kick_after_it_does_not():
    match = blackout(first_half(), (625, 10)).place(ball=(540, 120), a4=(570, 120))
    assert (match.flick("a4", "ball", ball=(300, 100)).calls, match.state.score) == ([], Score())


def test_f21_nor_does_the_guess_undo_what_the_players_said():
    match = kick_off(goal(first_half(), "home").say("play_on"), "away")
    assert (match.calls[-1], match.state.score) == ("F21 play_on away?", Score())


@pytest.mark.parametrize(
    ("spots", "taker", "call"),
    [
        ({"ball": (540, 120), "a4": (570, 120)}, "a4", "F27 goal_kick away?"),
        ({"ball": (592, 392), "h9": (615, 415)}, "h9", "F31 corner home?"),
    ],
)
def test_f27_f31_a_goal_kick_or_a_corner_after_a_goal_means_that_there_was_none(spots, taker, call):
    match = goal(first_half(), "home").forget().place(**spots).flick(taker, "ball", ball=(400, 100))
    assert (match.calls, match.state.score, match.phase[:8]) == ([call], Score(), "OpenPlay")
    assert (match.say("no").state.score, match.phase[:8]) == (Score(1, 0), "OpenPlay")


def test_f21_so_does_playing_on_from_where_the_ball_came_back_to():
    match = rally(goal(first_half(), "home").forget().move(ball=(500, 0)), 2)
    assert (match.calls, match.state.score, match.phase) == (["F13 play_on home?"], Score(), "OpenPlay home")


def test_f21_a_goal_stands_without_a_word_if_only_its_kick_off_was_hidden():
    match = rally(line_up(goal(first_half(), "home").forget(), 1).move(ball=(-40, 40)), 2)
    assert (match.calls, match.state.score, match.phase) == ([], Score(1, 0), "OpenPlay home")


def in_goal(rules: str = "rugby-union") -> Match:
    match = rugby_half(rules).move(ball=(450, 100), h9=(420, 100))
    return match.flick("h9", "ball", ball=(530, 100)).forget()


@pytest.mark.parametrize(("scores", "points"), [(True, 7), (False, 5)])
def test_r32_a_conversion_means_that_there_was_a_try(scores, points):
    match = kick_off(kick_at_goal(in_goal().place(ball=(250, 100)), "home", scores), "away")
    assert match.calls[:2] == ["R32 try home?", "R44 conversion home" if scores else "R44 kick_missed away"]
    assert (match.state.score, [call for call in match.calls[1:] if "?" in call]) == (Score(points, 0), [])


def test_r32_no_takes_the_conversion_away_with_it():
    assert kick_at_goal(in_goal().place(ball=(250, 100)), "home").say("no").state.score == Score()


@pytest.mark.parametrize(("rules", "kickers"), [("rugby-union", "away"), ("rugby-sevens", "home")])
def test_r32_so_does_a_kick_off_with_no_conversion(rules, kickers):
    match = kick_off(in_goal(rules), kickers)
    assert (match.calls, match.state.score) == (["R32 try home?", f"R5 loose_ball {kickers}"], Score(5, 0))


def test_r43_a_place_kick_at_goal_from_open_play_means_a_penalty():
    match = kick_at_goal(rugby_half("rugby-union").place(ball=(300, -100)), "home")
    assert (match.calls, match.state.score) == (["R43 penalty home?", "R44 penalty_goal home"], Score(3, 0))


def test_r44_a_conversion_that_was_not_seen_is_asked_about_at_the_kick_off():
    match = kick_off(score_try(rugby_half("rugby-union"), "home").forget(), "away")
    assert (match.calls[0], match.state.score) == ("R44 play_on home?", Score(5, 0))
    assert match.say("yes", call=match.umpire.log.standing[-2].number).state.score == Score(7, 0)


def test_f8_a_kick_off_may_have_been_taken_in_a_blackout_unless_the_sides_were_not_lined_up():
    ready = line_up(football("kick_off:home"), 1)
    assert goal(blackout(ready, (450, 0)), "home").calls == ["F21 goal home"]
    warming_up = football("kick_off:home").place(ball=(200, 0))
    assert goal(blackout(warming_up, (450, 0)), "home").calls == []
