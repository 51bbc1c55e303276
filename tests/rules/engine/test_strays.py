"""F8: only play counts. Warming up and trying a chance again score nothing, and leave the clock alone."""

import pytest

from referee.rules import Score
from tests.rules.engine.test_periods import first_half, rugby_half, second_half, shoot_out, shots, until
from tests.rules.line_ups import goal, kick_at_goal, kick_off, line_up, score_try
from tests.rules.notation import Match, football, rugby

SCATTERED = {
    f"{side}{n}": (x, y)
    for side, y in (("h", 250), ("a", -250))
    for n, x in enumerate((-400, -350, 350, 400), 2)
}


def rally(match: Match, plays: int, blocks: bool = True) -> Match:
    """Red passes the ball about from wherever it lies, and blue blocks."""
    for play in range(plays):
        x, y = next(at.at for piece, at in match.layout.items() if piece.name == "ball")
        name = ("h9", "h7")[play % 2]
        match.move(**{name: (x - 30, y)}).flick(name, "ball", ball=(x + 5, y + 10), **{name: (x - 25, y)})
        if blocks:
            match.flick("a5", a5=(150 + 20 * play, -100))
    return match


def at_half_time() -> Match:
    return first_half().move(**SCATTERED).flick("h7", "ball", ball=(60, 60)).tick(600).forget()


def at_full_time() -> Match:
    match = kick_off(goal(second_half(), "away"), "home").move(**SCATTERED)
    return match.flick("h7", "ball", ball=(60, 60)).tick(600).forget()


@pytest.mark.parametrize("rules", ["football", "fistf"])
def test_f8_a_warm_up_shot_is_no_goal(rules):
    match = goal(football("kick_off:home", rules=rules), "home")
    assert (match.calls, match.state.score, match.phase) == ([], Score(), "kick_off home")
    assert goal(kick_off(match, "home"), "home").state.score == Score(1, 0)


def test_f8_nor_does_a_warm_up_score_in_rugby():
    match = kick_at_goal(score_try(rugby("kick_off:home"), "home"), "home")
    assert (match.calls, match.state.score, match.phase) == ([], Score(), "kick_off home")


@pytest.mark.parametrize("when", [at_half_time, at_full_time])
def test_f8_shots_after_a_whistle_change_nothing(when):
    match = when()
    score = match.state.score
    for _ in range(8):
        goal(match, "home")
    assert (match.calls, match.state.score) == ([], score)


@pytest.mark.parametrize(("game", "half_s"), [(football, 600), (rugby, 1200)])
def test_f8_a_touch_away_from_the_spot_leaves_the_clock_alone(game, half_s):
    match = (
        line_up(game("kick_off:home"), 1).place(ball=(100, 60)).flick("h9", "ball", ball=(140, 60)).tick(50)
    )
    assert (match.calls, match.state.clock.played_s(match.t)) == ([], 0)
    until(kick_off(match, "home"), half_s + 1).flick("h7", "ball", ball=(250, 430))
    assert match.phase == "Interval away"


def test_f8_a_flick_from_the_spot_is_no_kick_off_while_the_figures_are_scattered():
    assert at_half_time().place(ball=(0, 0)).flick("h9", "ball", ball=(60, 0)).calls == []
    assert football("kick_off:home", **SCATTERED).flick("h9", "ball", ball=(60, 0)).calls == []


def test_f8_a_practice_kick_off_is_forgotten_when_the_real_one_comes():
    match = kick_off(first_half().flick("h7", "ball", ball=(90, 60)).tick(15), "home")
    assert (match.calls, round(match.state.clock.played_s(match.t))) == (["F2 under_way home"], 0)


def test_f8_play_that_goes_on_from_a_line_up_had_a_hidden_kick_off():
    match = rally(line_up(football("kick_off:home"), 1).move(ball=(25, 40)), 2)
    assert (match.calls, match.phase) == (["F2 under_way home"], "OpenPlay home")
    assert match.tick(600).calls[-1] == "F2 half_time away"


def test_f8_and_so_had_a_second_half():
    match = rally(line_up(at_half_time(), -1).move(ball=(40, 40)), 2)
    assert (match.calls, match.state.period.name) == (
        ["F2 change_of_ends home", "F2 under_way away"],
        "second half",
    )


@pytest.mark.parametrize("when", [at_half_time, at_full_time, lambda: football("kick_off:home", **SCATTERED)])
def test_f8_players_who_seem_to_have_carried_on_are_asked_once(when):
    match = rally(when(), 6)
    score = match.state.score
    assert [(call.reason, call.sure) for call in match.made] == [("playing", False)]
    assert goal(rally(match.say("no"), 12), "home").state.score == score
    assert goal(match.say("yes"), "home").state.score.total > score.total


def test_f8_if_they_play_on_without_answering_they_are_keeping_their_own_time():
    match = rally(at_half_time(), 10)
    assert (match.calls[1:], match.phase) == (["F2 noted home"], "OpenPlay home")
    assert goal(match.tick(300), "home").state.score == Score(1, 0)
    assert kick_off(match, "away", -1).state.period.name == "second half"


def test_f8_but_not_if_one_of_them_is_practising_alone():
    assert rally(at_half_time(), 14, blocks=False).phase == "Interval away"


def test_f8_another_game_after_full_time_leaves_the_result_alone():
    match = goal(rally(kick_off(at_full_time().tick(60), "home"), 14), "home")
    assert (match.state.score, match.prompt) == (Score(0, 1), "Full time: won by blue, 1-0")


def test_f5_the_shots_that_are_left_when_a_shoot_out_is_won_are_no_goals():
    match = shots(shoot_out(), "HHHHH aAAAA")
    assert (match.state.score, match.prompt) == (Score(), "Full time: won by red, 5-0 on shots")


def shot(match: Match, y: float) -> Match:
    return match.place(ball=(450, 0), h7=(420, 0)).flick("h7", "ball", ball=(630, y))


@pytest.mark.parametrize(
    ("first_y", "score", "phase"), [(20, 1, "kick_off away"), (150, 0, "goal_kick away")]
)
def test_f8_a_chance_that_is_tried_again_scores_nothing(first_y, score, phase):
    match = shot(first_half(), first_y).forget()
    for y in (150, 20, 20, 20, 20):
        shot(match, y)
    assert (match.calls, match.state.score, match.phase) == ([], Score(score, 0), phase)


def test_f8_the_goal_kick_is_then_taken_as_usual():
    match = shot(shot(first_half(), 150), 20).place(ball=(540, 120), a4=(570, 120))
    assert match.flick("a4", "ball", ball=(300, 430)).calls[-1] == "F24 throw_in home"


def test_f8_a_try_that_is_run_in_again_is_not_the_conversion():
    match = score_try(rugby_half("rugby-union"), "home").forget()
    match.place(ball=(450, 100), h9=(420, 100)).flick("h9", "ball", ball=(530, 100))
    assert (kick_at_goal(match, "home").calls, match.state.score) == (["R44 conversion home"], Score(7, 0))


def test_f8_the_question_is_worded_for_the_table_and_play_on_answers_it():
    match = rally(football("kick_off:home", **SCATTERED), 3)
    assert match.words == "Is the match under way? Best guess: this does not count."
    assert match.say("play_on").phase == "OpenPlay home"


def test_f8_a_recording_that_may_open_in_mid_play_is_followed_from_its_first_flick():
    assert goal(football("any:home"), "away").calls == ["F21 goal away"]
    assert kick_off(football("any:home"), "away").tick(600).calls == [
        "F2 under_way away",
        "F2 half_time home",
    ]
