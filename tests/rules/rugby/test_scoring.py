"""R5, R31-R36, R43-R44. All of a ball or base is in in-goal beyond x = 506."""

import pytest

from referee.rules import Reason, Score
from referee.table.geometry import Side
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import played_in, scored


def not_grounded() -> Match:
    return played_in().flick("h9", "ball", h9=(515, 100), ball=(590, 100))


def conversion(rules: str = "rugby-union") -> Match:
    return rugby("conversion:home", rules, ball=(250, 50)).strike("ball")


def penalty() -> Match:
    match = rugby(ball=(250, 50), h9=(220, 50))
    for _ in range(2):
        match.flick("h9", "ball").flick("a4", "ball")
    assert match.say("yes").calls[-1] == "R30 penalty home"
    match.made.clear()
    return match


def test_r5_the_side_that_kicks_off_gathers_first():
    match = rugby("kick_off:home").flick("ball", ball=(200, 50))
    assert match.flick("h10", "ball", h10=(200, 50), ball=(230, 50)).calls == [
        "R2 under_way home",
        "R5 loose_ball home",
        "R7 possession home",
    ]


def test_r31_the_attack_goes_first_for_a_ball_in_in_goal():
    assert played_in().calls == ["R31 loose_ball home"]


def test_r31_a_ball_on_the_goal_line_is_still_being_run():
    assert rugby().flick("h9", "ball", ball=(503, 0)).calls == []


def test_r31_a_figure_that_was_ahead_of_the_ball_may_not_ground_it():
    match = played_in(h10=(480, 0)).flick("h10", "ball", h10=(520, 100), ball=(560, 100))
    assert (match.calls[1:], match.state.score) == (["R31 penalty away"], Score())


def test_r31_a_gather_that_takes_the_ball_over_the_line_still_has_to_be_grounded():
    match = rugby("loose:home", ball=(490, 0)).flick("h9", "ball", h9=(480, 0), ball=(520, 0))
    assert (match.calls, match.last.gap_mm) == (["R31 loose_ball home"], 20)


def test_r32_a_try_is_five_points_and_a_conversion_to_come():
    match = scored()
    assert (match.calls[1:], match.last.gap_mm, match.state.score) == (["R32 try home"], 20, Score(5, 0))
    assert match.phase == "conversion home"


def test_r32_too_close_to_call():
    assert played_in().flick("h9", "ball", h9=(520, 100), ball=(590.3, 100)).calls[1:] == ["R32 try home?"]
    assert played_in().flick("h9", "ball", h9=(506.5, 100), ball=(550, 100)).calls[1:] == ["R32 try home?"]


@pytest.mark.parametrize(
    ("figure", "ball"), [((502, 100), (540, 100)), ((520, 100), (490, 100)), ((625, 100), (590, 100))]
)
def test_r33_there_is_no_try_if_either_finishes_outside_in_goal(figure, ball):
    assert played_in().flick("h9", "ball", h9=figure, ball=ball).calls[1:] == ["R33 loose_ball away"]


def test_r34_finishing_too_far_from_the_ball_is_no_knock_on_but_the_defenders_turn():
    match = not_grounded()
    assert (match.calls[1:], match.last.gap_mm) == (["R34 loose_ball away"], 55)


def test_r34_attempts_alternate():
    match = played_in().flick("h9").flick("a4").flick("h9", "ball", h9=(520, 100), ball=(560, 100))
    assert match.calls[1:] == ["R34 loose_ball away", "R34 loose_ball home", "R32 try home"]


def test_r34_after_a_clearance_the_attack_gathers():
    match = not_grounded().flick("a4", "ball", a4=(560, 100), ball=(400, 100))
    assert (match.calls[2:], match.last.reason) == (["R34 loose_ball home"], Reason.CLEARED)


@pytest.mark.parametrize("ball", [(624, 100), (550, 414)])
def test_r35_attackers_who_knock_it_dead_concede_a_drop_out(ball):
    assert rugby().flick("h9", "ball", ball=ball).calls == ["R35 drop_out away"]


def test_r35_a_ball_on_the_dead_ball_line_is_alive():
    assert rugby().flick("h9", "ball", ball=(616, 0)).calls == ["R31 loose_ball home"]


def test_r35_touching_down_a_ball_that_the_attack_put_there_earns_a_drop_out():
    match = not_grounded().flick("a4", "ball", a4=(560, 100), ball=(590, 110))
    assert (match.calls[2:], match.last.at) == (["R35 drop_out away"], (270, 0))
    assert match.place(ball=(270, 0)).flick("a4", "ball", ball=(0, 0)).calls[3:] == ["R37 loose_ball home"]


def test_r36_defenders_who_send_it_dead_concede_a_five_yard_scrum():
    match = not_grounded().flick("a4", "ball", ball=(630, 120))
    assert (match.calls[2:], match.last.at) == (["R36 scrum home"], (450, 120))


def test_r36_so_do_those_who_touch_down_their_own_pass():
    match = (
        rugby(ball=(-470, 0), h9=(-470, -25), h10=(-580, 0))
        .say_passing()
        .flick("h9", "ball", ball=(-530, 80))
    )
    match.flick("h10", "ball", h10=(-550, 70), ball=(-520, 90))
    assert (match.calls[1:], match.last.at) == (["R36 scrum away"], (-450, 90))


def test_r43_carrying_the_ball_back_for_the_conversion_is_silent():
    match = scored().flick("ball", ball=(500, 100)).place(ball=(250, 100), h10=(225, 100))
    match.flick("ball", ball=(256, 104)).flick("a4", a4=(550, 200))
    assert (match.calls[2:], match.phase) == ([], "conversion home")


def test_r44_a_conversion_is_called_as_it_passes_the_posts():
    match = scored().place(ball=(250, 100)).strike("ball").at_posts(20, 40)
    assert (match.calls[2:], match.state.score) == (["R44 conversion home"], Score(7, 0))
    assert match.roll((640, 0)).settle().calls[2:] == ["R44 conversion home"]


@pytest.mark.parametrize(
    ("rules", "phase"), [("rugby-union", "kick_off away"), ("rugby-sevens", "kick_off home")]
)
def test_r5_who_kicks_off_after_a_score(rules, phase):
    assert conversion(rules).at_posts(20, 40).phase == phase
    assert conversion(rules).at_posts(-20, 40).phase == phase


@pytest.mark.parametrize(
    ("inside_mm", "above_mm", "call", "reason"),
    [
        (-20, 40, "R44 kick_missed away", Reason.WIDE),
        (20, -25, "R44 kick_missed away", Reason.LOW),
        (-3, -6, "R44 kick_missed away", Reason.WIDE),
        (20, -6, "R44 kick_missed away?", Reason.LOW),
        (3, 6, "R44 conversion home?", Reason.BETWEEN_THE_POSTS),
        (1, 40, "R44 conversion home?", Reason.BETWEEN_THE_POSTS),
    ],
)
def test_r44_wide_low_or_too_close_to_call(inside_mm, above_mm, call, reason):
    match = conversion().at_posts(inside_mm, above_mm).settle(ball=(560, 0))
    assert (match.calls, match.last.reason) == ([call], reason)


def test_r44_a_conversion_that_never_reaches_the_posts_is_missed():
    assert conversion().settle(ball=(420, 20)).calls == ["R44 kick_missed away"]
    assert conversion().roll((450, 430)).settle().calls == ["R44 kick_missed away"]


def test_r44_one_that_went_through_them_at_an_unknown_height_is_a_question():
    assert conversion().roll((640, 0)).settle().calls == ["R44 kick_missed away?"]


def test_r44_only_the_opponents_posts_count():
    assert conversion().at_posts(20, 40, Side.MINUS).calls == []


def test_r44_a_penalty_goal_is_three_points():
    match = penalty().strike("ball").at_posts(20, 40).settle(ball=(560, 0))
    assert (match.calls, match.state.score) == (["R44 penalty_goal home"], Score(3, 0))


def test_r44_a_missed_penalty_stays_live():
    match = penalty().strike("ball").at_posts(-20, 40).settle(ball=(560, 70))
    assert (match.calls, match.phase) == (["R44 kick_missed away"], "Loose away")
    assert penalty().strike("ball").at_posts(-20, 40).roll((640, 70)).calls == ["R35 drop_out away"]


def test_r43_a_penalty_may_be_kicked_to_touch_or_run():
    assert penalty().flick("ball", ball=(400, 430)).calls == ["R53 line_out away"]
    assert penalty().flick("h9", "ball", ball=(300, 50)).calls == []


def test_r44_a_run_between_the_posts_scores_nothing():
    assert rugby().strike("h9").touch("ball").at_posts(20, -38).calls == []


def test_r5_the_kicker_kicks_off_for_the_side_that_plays_that_way():
    match = rugby("kick_off:home").flick("ball", ball=(-200, 0))
    match.flick("a4", "ball", ball=(-210, 0), a4=(-180, 0))
    assert match.calls == ["R2 under_way away", "R5 loose_ball away", "R7 possession away"]
    assert rugby("kick_off:home").flick("ball", ball=(-200, 430)).calls[1:] == ["R6 line_out home?"]


def test_r5_even_if_the_ball_rebounds_over_halfway():
    match = rugby("kick_off:home", a4=(150, 50)).flick("ball", "ball>a4", ball=(-40, 0))
    assert match.calls == ["R2 under_way home", "R5 loose_ball home"]


def test_r32_a_ball_that_rolls_over_by_itself_can_still_be_grounded():
    match = played_in().flick("ball", ball=(536, 100)).flick("h9", "ball", h9=(520, 100), ball=(560, 100))
    assert match.calls == ["R31 loose_ball home", "R32 try home"]


@pytest.mark.parametrize("nudger", ["h9", "a4"])
@pytest.mark.parametrize(("out_at", "restart"), [((630, 0), "drop_out away"), ((80, 430), "line_out away")])
def test_r35_r54_nudging_a_dead_ball_back_does_not_cancel_the_restart(nudger, out_at, restart):
    match = rugby().flick("h9", "ball", ball=out_at).flick(nudger, "ball", ball=(400, 300))
    assert (match.calls[1:], match.phase) == ([], restart)


def test_r36_a_ball_that_overhangs_the_sides_own_dead_ball_line_is_alive():
    match = rugby(ball=(-550, 0), h9=(-520, 0)).flick("h9", "ball", ball=(-616, 0))
    assert (match.calls, match.phase) == (["R12 loose_ball home"], "Loose home")
