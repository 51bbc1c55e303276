"""F9-F10, F20-F32, and picking play up again."""

import pytest

from referee.rules import BallAndLine, Reason, Score
from referee.table.geometry import Measured, Side
from tests.rules.notation import Match, football

NET = (630, 20)


def shot(ball=(400, 0), h9=(370, 0)) -> Match:
    return football(ball=ball, h9=h9)


def test_f9_a_kick_off_into_the_other_half_is_silent():
    match = football("kick_off:home").flick("h7").flick("h9", "ball", ball=(40, 0))
    assert (match.calls, match.phase) == (["F2 under_way home"], "OpenPlay home")


def test_f9_one_that_is_not_is_taken_again():
    match = football("kick_off:home").flick("h9", "ball", ball=(6, 40))
    assert (match.calls, match.last.margin_mm) == (["F2 under_way home", "F9 kick_off home"], 5)
    assert match.place(ball=(0, 0)).flick("h9", "ball", ball=(40, 0)).calls[1:] == ["F9 kick_off home"]


def test_f9_on_the_line_is_a_question():
    assert football("kick_off:home").flick("h9", "ball", ball=(11.5, 0)).calls[1:] == ["F9 play_on home?"]


def test_f9_either_side_may_turn_out_to_kick_off():
    match = football("kick_off:home").flick("a4", "ball", ball=(-40, 0))
    assert (match.calls, match.phase) == (["F2 under_way away"], "OpenPlay away")


def test_f9_a_recording_that_opens_in_mid_play_is_not_held_to_it():
    match = football("kick_off:home", ball=(-200, 0)).flick("h9", "ball", ball=(-150, 0))
    assert match.flick("h9", "ball").calls == []


def test_f10_the_kicker_may_not_play_again_until_a_team_mate_has():
    def kicked_off(*touches: str) -> Match:
        return football("kick_off:home").flick("h9", "ball", *touches, ball=(40, 0)).forget()

    match = kicked_off().flick("h9", "ball")
    assert (match.calls, match.last.direct, match.last.at) == (["F10 free_kick away"], False, (40, 0))
    assert kicked_off("ball>h7").flick("h9", "ball").calls == ["F10 free_kick away"]
    assert kicked_off().flick("h7", "ball").flick("h9", "ball").calls == []


def test_f20_a_shot_from_just_inside_the_shooting_area_scores():
    match = shot(ball=(314, 0)).flick("h9", "ball", ball=NET)
    assert (match.calls, match.state.score) == (["F21 goal home"], Score(1, 0))
    assert match.last.evidence.mark == BallAndLine(match.state.pitch.end_lines[Side.PLUS])
    assert match.phase == "kick_off away"


def test_f20_deflections_and_saves_change_nothing():
    assert shot().flick("h9", "ball", "ball>a4", "ball>ak", ball=NET).calls == ["F21 goal home"]
    match = shot(ball=(200, 0)).strike("h9").touch("ball").move(ball=(570, 0)).strike("ak", 0.1)
    assert match.touch("ball").settle("h9").roll(NET).settle("ak").calls == ["F22 goal_kick away"]


def test_f20_on_the_shooting_line_is_a_question():
    assert shot(ball=(310.5, 0)).flick("h9", "ball", ball=NET).calls == ["F22 goal home?"]
    assert shot(ball=(309.5, 0)).flick("h9", "ball", ball=NET).calls == ["F22 goal_kick away?"]


def test_f21_all_of_the_ball_must_be_over():
    assert shot().flick("h9", "ball", ball=(613, 0)).calls == ["F21 goal home"]
    assert shot().flick("h9", "ball", ball=(607, 0)).calls == []
    assert shot().flick("h9", "ball", ball=(610.5, 0)).calls == ["F21 goal home?"]


def test_f21_a_ball_that_more_likely_stayed_out_is_a_question_and_no_goal():
    match = shot().flick("h9", "ball", ball=(609.5, 0))
    assert (match.calls, match.state.score) == (["F21 play_on home?"], Score(0, 0))
    assert match.words == "In the net? There was 0.5 mm in it. Best guess: play on, red."


@pytest.mark.parametrize(
    ("height_mm", "call"), [(20, "F21 goal home"), (46, "F21 goal home?"), (80, "F27 goal_kick away")]
)
def test_f21_a_chip_must_go_under_the_bar(height_mm, call):
    assert shot().flick("h9", "ball", ball=NET, height=Measured(height_mm, 5)).calls == [call]


def test_f22_a_shot_from_too_far_out_is_a_goal_kick():
    match = shot(ball=(306, 0)).flick("h9", "ball", ball=NET)
    assert (match.calls, match.last.margin_mm, match.state.score) == (["F22 goal_kick away"], 4, Score())


def test_f22_so_is_one_by_a_figure_that_was_not_wholly_in_that_half():
    assert shot(h9=(5, 0)).flick("h9", "ball", ball=NET).calls == ["F22 goal_kick away"]


def test_f23_an_own_goal_counts_only_from_the_sides_own_half():
    match = football(ball=(-100, 0)).flick("h9", "ball", ball=(-630, 10))
    assert (match.calls, match.state.score, match.phase) == (
        ["F23 goal away"],
        Score(0, 1),
        "kick_off home",
    )
    assert football(ball=(100, 0)).flick("h9", "ball", ball=(-630, 10)).calls == ["F23 corner away"]


def test_f24_a_throw_in_is_called_at_once_where_the_ball_crossed():
    match = football().strike("h9").touch("ball").roll((120, -414))
    assert (match.calls, match.last.at, match.last.margin_mm) == (["F24 throw_in away"], (120, -399), 4)
    assert match.settle(ball=(130, -300)).calls == ["F24 throw_in away"]


def test_f24_not_while_any_of_the_ball_overhangs_the_line():
    assert football().flick("h9", "ball", ball=(0, 407)).calls == []


def test_f24_too_close_to_call():
    assert football().flick("h9", "ball", ball=(0, 410.5)).calls == ["F24 throw_in away?"]
    assert football().flick("h9", "ball", ball=(0, 409.5)).calls == ["F24 play_on home?"]


def test_f24_goes_against_the_last_touch():
    assert football().flick("h9", "ball", "ball>a4", ball=(0, 430)).calls == ["F24 throw_in home"]
    assert football().flick("h9", "ball", "ball>a4?", ball=(0, 430)).calls == ["F24 throw_in home?"]


def throw_in_to_away() -> Match:
    return football().flick("h9", "ball", ball=(0, 430)).place(ball=(0, 399), a4=(0, 430))


def test_f24_setting_up_and_taking_the_throw_are_silent():
    match = throw_in_to_away().flick("a5", a5=(0, 250)).flick("h7", "a5", h7=(0, 200))
    assert match.phase == "throw_in away"
    match.flick("a4", "ball", ball=(-20, 300)).place(a4=(0, 399)).flick("a5", "ball")
    assert (match.calls, match.phase) == (["F24 throw_in away"], "OpenPlay away")


def test_f24_a_positioning_flick_still_sliding_at_the_throw_is_no_miss():
    match = throw_in_to_away().strike("a5").strike("a4", 0.2).touch("ball").settle("a5").settle("a4")
    assert match.calls == ["F24 throw_in away"]


def test_f24_a_dead_ball_may_roll_anywhere():
    assert throw_in_to_away().flick("ball", ball=(0, 450)).calls == ["F24 throw_in away"]


def test_f24_if_the_other_side_plays_on_the_referee_follows():
    match = throw_in_to_away().flick("h9", "ball", ball=(0, 300)).flick("h9", "ball")
    assert (match.calls, match.phase) == (["F24 throw_in away"], "OpenPlay home")


def test_f26_the_thrower_may_not_play_again_until_another_figure_has_touched_it():
    assert throw_in_to_away().flick("a4", "ball").flick("a4", "ball").calls[1:] == ["F26 free_kick home"]
    assert throw_in_to_away().flick("a4", "ball", "ball>a5").flick("a4", "ball").calls[1:] == []


def test_f27_wide_is_a_goal_kick_from_the_nearer_corner_of_the_goal_area():
    match = shot().flick("h9", "ball", ball=(630, -90))
    assert (match.calls, match.last.at, match.last.reason) == (
        ["F27 goal_kick away"],
        (540, -120),
        Reason.BALL_OUT,
    )


def test_f27_not_while_the_ball_overhangs_the_line():
    assert shot().flick("h9", "ball", ball=(607, -90)).calls == []


def test_f31_a_save_that_goes_behind_is_a_corner_and_nothing_else():
    match = shot().flick("h9", "ball", "ball>ak", ball=(630, 90))
    assert (match.calls, match.last.at) == (["F31 corner home"], (599, 399))


def test_f31_so_is_playing_it_over_your_own_line():
    assert football().flick("h9", "ball", ball=(-630, -200)).calls == ["F31 corner away"]


def test_f51_an_indirect_free_kick_must_touch_another_figure_to_score():
    def free_kick() -> Match:
        match = football(a4=(-100, 0), ball=(-400, 0))
        for _ in range(4):
            match.flick("h9", "ball")
        return match

    assert free_kick().flick("a4", "ball", ball=(-630, 0)).calls[1:] == ["F51 goal_kick home"]
    assert free_kick().flick("a4", "ball", "ball>hk", ball=(-630, 0)).calls[1:] == ["F21 goal away"]


def test_f31_the_keeper_poking_the_dead_ball_back_does_not_cancel_the_corner():
    match = shot().flick("h9", "ball", "ball>a4", ball=(620, 100)).flick("ak", "ball", ball=(630, 160))
    match.place(ball=(590, 390), h9=(610, 410)).flick("a5", a5=(400, 0)).flick("a5", a5=(440, 0))
    assert (match.calls, match.phase) == (["F31 corner home"], "corner home")


@pytest.mark.parametrize("poker", ["ak", "a4", "h7"])
@pytest.mark.parametrize(("out_at", "restart"), [(NET, "kick_off away"), ((630, 200), "goal_kick away")])
def test_f21_f27_nor_does_any_touch_of_a_ball_behind_the_goal_line_restart_play(poker, out_at, restart):
    match = shot().flick("h9", "ball", ball=out_at).flick(poker, "ball", ball=(560, 0))
    assert (match.calls[1:], match.phase) == ([], restart)


def test_f24_nudging_the_ball_back_from_where_it_rolled_is_not_the_throw():
    match = football().flick("h9", "ball", ball=(200, 420)).move(ball=(280, 430))
    assert match.flick("a4", "ball", ball=(220, 390)).phase == "throw_in away"


@pytest.mark.parametrize("spot", [(245, 400), (80, 400), (200, 420)])
def test_f45_there_is_no_offside_from_a_throw_taken_anywhere_on_that_touchline(spot):
    match = football("play:away", ball=(200, 380), h7=(450, 0), a4=(280, 300), ak=(590, 0))
    match.flick("a4", "ball", ball=(200, 430)).place(ball=spot).flick("h9", "ball", ball=(330, 200))
    assert (match.calls, match.phase) == (["F24 throw_in home"], "OpenPlay home")


@pytest.mark.parametrize("y", [0, 200], ids=["f23_in_the_goalmouth", "f31_wide_of_it"])
def test_f23_f31_a_ball_that_overhangs_the_sides_own_goal_line_is_in_play(y):
    match = football(ball=(-500, y), h9=(-470, y)).flick("h9", "ball", ball=(-606, y))
    assert (match.calls, match.phase) == ([], "OpenPlay home")


@pytest.mark.parametrize(("touches", "call"), [((), "F26 goal_kick away"), (("ball>h7",), "F21 goal home")])
def test_f26_a_throw_must_touch_another_figure_to_score(touches, call):
    match = football(ball=(450, 399), h9=(440, 425)).say("award", "home", award="throw_in").forget()
    assert match.flick("h9", "ball", *touches, ball=(630, 20)).calls == [call]
