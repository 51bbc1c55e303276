"""R7-R30, R37, R39, R54. A gap is the distance between centres less 20 mm."""

import pytest

from referee.rules import Gap, LineAcross, Reason
from referee.table.pieces import BALL, Team
from tests.rules.notation import Match, piece, rugby
from tests.rules.rugby.incidents import gather, passed, running


def test_r7_a_touch_that_finishes_within_two_inches_gathers():
    match = gather(rugby("loose:home"), "h9", 47)
    assert match.calls == ["R7 possession home"]
    assert (match.last.gap_mm, match.last.margin_mm) == pytest.approx((47, 3.8))
    assert match.last.evidence.mark == Gap(piece("h9"), 50.8)


def test_r7_too_close_to_call():
    assert gather(rugby("loose:home"), "h9", 50.3).calls == ["R7 possession home?"]
    assert gather(rugby("loose:home"), "h9", 51.3).calls == ["R14 scrum away?"]


def test_r7_is_a_question_if_the_touch_or_the_finish_was_not_seen():
    assert gather(rugby("loose:home"), "h9", 20, "ball?").calls == ["R7 possession home?"]
    assert gather(rugby("loose:home"), "h9", 20, seen=False).calls == ["R7 possession home?"]


def test_r7_after_a_gather_any_figure_may_become_the_runner():
    assert gather(rugby("loose:home"), "h9", 20).flick("h10", "ball").calls == ["R7 possession home"]


def test_r8_the_sides_take_turns_until_one_gathers():
    match = gather(rugby("loose:home").flick("h9").flick("a4").flick("h10"), "a5", 20)
    assert match.calls == [
        "R8 loose_ball away",
        "R8 loose_ball home",
        "R8 loose_ball away",
        "R7 possession away",
    ]


def test_r9_an_undeclared_flick_is_a_run():
    assert rugby().flick("h9", "ball", ball=(10, 120)).calls == []


def test_r9_saying_passing_declares_a_pass():
    match = running().say_passing()
    assert match.flick("h9", "ball", ball=(80, 120)).calls == ["R11 scrum away"]


def test_r9_said_before_the_last_run_has_settled_it_applies_to_the_next_flick():
    match = rugby().strike("h9").touch("ball").say_passing().settle(ball=(60, 0))
    assert match.flick("h9", "ball", ball=(40, 120)).calls == ["R12 loose_ball home"]


def test_r9_a_side_that_says_passing_has_the_ball():
    match = rugby("loose:home").say_passing(Team.AWAY).flick("a4", "ball", ball=(30, 120))
    assert match.calls == ["R12 loose_ball away"]


def test_r10_setting_a_figure_beside_the_ball_declares_a_pass_too():
    assert running().place(h10=(60, -28)).flick("h10", "ball", ball=(80, 120)).calls == ["R11 scrum away"]


def test_r10_unless_it_is_taken_away_again():
    assert running().place(h9=(60, -28)).place(h9=(0, 0)).flick("h9", "ball", ball=(120, 0)).calls == []


def test_r17_setting_the_passer_back_onside_declares_nothing():
    match = gather(passed(), "h10", 10).place(h9=(-101, 120)).flick("h10", "ball", ball=(80, 120))
    assert match.calls == ["R12 loose_ball home", "R7 possession home"]


def test_r11_a_pass_that_drifts_forward_is_a_scrum_where_it_started():
    match = passed(4)
    assert (match.calls, match.last.at, match.last.margin_mm) == (["R11 scrum away"], (0, 0), 4)
    assert match.last.evidence.mark == LineAcross(0, BALL)
    assert match.words == "Forward pass by 4 mm. Scrum to blue."


def test_r11_a_pass_barely_backwards_is_good():
    assert passed(-4).calls == ["R12 loose_ball home"]


def test_r11_too_close_to_call():
    assert passed(0.5).calls == ["R11 scrum away?"]
    assert passed(-0.5).words == "Forward pass? There was 0.5 mm in it. Best guess: red to gather."


def test_r12_the_receiver_must_be_deeper_than_the_passer_was_placed():
    assert gather(passed(h10=(1, 200)), "h10", 20).calls[1:] == ["R7 possession home"]
    match = gather(passed(h10=(9, 200)), "h10", 20)
    assert (match.calls[1:], match.last.at) == (["R12 penalty away"], (9, 200))


def test_r12_the_passer_cannot_receive_his_own_pass():
    assert gather(passed(), "h9", 20).calls[1:] == ["R12 penalty away"]


def test_r13_a_dropped_pass_hands_the_ball_over():
    assert passed().flick("h10").calls[1:] == ["R13 possession away"]


def test_r13_so_does_one_that_hits_an_opponent():
    assert rugby().say_passing().flick("h9", "ball", "ball>a4", ball=(20, 90)).calls == [
        "R13 possession away"
    ]


def test_r14_finishing_beyond_two_inches_is_a_knock_on_where_the_ball_was_touched():
    match = gather(passed(), "h10", 56)
    assert (match.calls[1:], match.last.at) == (["R14 scrum away"], (-30, 120))
    assert match.words == "Knock-on: the gap was 56 mm. Scrum to blue."


def test_r18_play_picks_up_with_whoever_comes_away_from_the_scrum():
    match = passed(10).place(h9=(-40, 0), a4=(40, 0)).flick("ball", ball=(-60, 20))
    match.flick("h10", "ball", ball=(90, 20))
    assert (match.calls, match.phase) == (["R11 scrum away"], "Holding home")


def test_r22_the_runner_may_go_on_for_any_number_of_flicks():
    match = running()
    for x in (140, 220, 300, 380):
        match.flick("h9", "ball", ball=(x, 0))
    assert match.calls == []


def test_r22_until_he_misses():
    assert running().flick("h9").calls == ["R22 loose_ball away"]


def test_r23_the_defence_has_one_block_for_each_attacking_flick():
    match = running().flick("a4", a4=(120, 0))
    assert match.calls == []
    assert match.flick("a5", a5=(150, 0)).calls == ["R23 back home"]


def test_r24_the_ball_hitting_a_defender_is_a_tackle_wherever_it_goes_next():
    match = running().flick("h9", "ball", "ball>a4", "ball>h10")
    assert (match.calls, match.last.reason) == (["R24 possession away"], Reason.TACKLE)
    assert match.flick("a5", "ball", ball=(-90, 0)).calls == ["R24 possession away"]


def test_r24_hitting_a_team_mate_is_not_and_a_doubtful_touch_is_a_question():
    assert running().flick("h9", "ball", "ball>h10").calls == []
    assert running().flick("h9", "ball", "ball>a4?").calls == ["R24 possession away?"]


@pytest.mark.parametrize("touches", [("a4",), ("a4", "ball"), ("ball", "a4")])
def test_r25_the_runner_hitting_a_defender_is_a_tackle(touches):
    assert running().flick("h9", *touches).calls == ["R25 possession away"]


@pytest.mark.parametrize("hit", ["ball", "h9"])
def test_r29_a_block_that_hits_ball_or_runner_is_put_back(hit):
    assert running().flick("a4", hit).calls == ["R29 back home"]


def test_r29_one_that_hits_another_attacker_is_not():
    assert running().flick("a4", "h10").calls == []


def test_r29_putting_the_runner_back_beside_the_ball_is_no_pass():
    match = running().flick("a4", "ball", "h9").place(ball=(60, 0), h9=(35, 0))
    assert match.flick("h9", "ball", ball=(140, 0)).calls == ["R29 back home"]


def test_r29_a_pass_that_is_blocked_is_played_again():
    match = rugby().say_passing().strike("h9").touch("ball").strike("a4", 0.2).touch("ball")
    match.settle("h9", ball=(30, 90)).settle("a4")
    assert (match.calls, match.phase) == (["R29 back home"], "Holding home")


def test_r30_a_second_interference_in_one_run_is_put_back_and_is_a_penalty_there_only_if_it_was_meant():
    match = running().flick("a4", "ball", "h9").flick("h9", "ball", ball=(140, 0)).flick("a4", "ball")
    assert (match.calls, match.phase) == (["R29 back home", "R30 back home?"], "Holding home")
    assert (match.say("yes").phase, match.last.at) == ("penalty home", (140, 0))
    assert match.say("no").standing[-1] == "R29 back home"


def test_r30_a_new_run_starts_afresh():
    match = running().flick("a4", "ball").say_passing().flick("h9", "ball", ball=(30, 100))
    gather(match, "h10", 20).flick("h10", "ball").flick("a4", "ball")
    assert match.calls[-1] == "R29 back home"


def kicked(chaser_x: float) -> Match:
    """With the ball at x = 60, h10 kicks ahead and the opponents miss their gather."""
    return running().move(h11=(chaser_x, 200)).flick("h10", "ball", ball=(250, 100)).flick("a4")


def test_r37_a_team_mates_flick_is_a_kick_and_the_opponents_gather_first():
    assert kicked(0).calls == ["R37 loose_ball away", "R8 loose_ball home"]


def test_r39_a_chaser_who_was_ahead_of_the_kick_is_offside_where_he_stood():
    match = gather(kicked(64), "h11", 20)
    assert (match.calls[2:], match.last.at, match.last.margin_mm) == (["R39 penalty away"], (64, 200), 4)


def test_r39_even_if_he_misses():
    assert kicked(64).flick("h11").calls[2:] == ["R39 penalty away"]


def test_r39_one_who_was_behind_it_may_gather():
    assert gather(kicked(56), "h11", 20).calls[2:] == ["R7 possession home"]


def test_r39_too_close_to_call():
    assert gather(kicked(60.5), "h11", 20).calls[2:] == ["R39 penalty away?"]
    assert gather(kicked(60), "h11", 20).calls[2:] == ["R39 play_on home?", "R7 possession home"]


def test_r54_into_touch_is_a_line_out_against_the_last_touch():
    match = rugby().flick("h9", "ball", ball=(80, 414))
    assert (match.calls, match.last.at, match.last.margin_mm) == (["R54 line_out away"], (80, 399), 4)
    assert rugby().flick("h9", "ball", "ball>a4", ball=(80, 414)).calls == ["R54 line_out home"]


def test_r54_a_ball_on_the_line_is_in():
    assert rugby().flick("h9", "ball", ball=(80, 406)).calls == []
    assert rugby().flick("h9", "ball", ball=(80, 409.5)).calls == ["R54 play_on home?"]


def test_r8_a_ball_that_sets_off_as_a_gatherer_nears_it_may_have_been_gathered():
    match = rugby("loose:home").strike("h9").flick("ball", pause_s=0.1, ball=(30, 0)).settle("h9")
    assert match.flick("h9", "ball", ball=(200, 0)).calls == []


def test_r25_brushing_a_team_mate_or_passing_close_to_a_defender_is_no_tackle():
    assert running().flick("h9", "h10", "ball", ball=(140, 0)).calls == []
    assert running().move(a4=(90, 21)).flick("h9", "ball", ball=(160, -20), h9=(120, 0)).calls == []


def test_r29_the_runner_is_put_back_without_declaring_even_if_only_the_ball_was_hit():
    match = running().flick("a4", "ball", ball=(60, -40)).place(ball=(60, 0), h9=(31, 0))
    assert match.flick("h9", "ball", ball=(160, 0)).calls == ["R29 back home"]


def test_r29_so_is_a_figure_whose_first_run_was_spoiled():
    match = rugby().strike("h9").touch("ball").strike("a4", 0.1).touch("ball")
    match.settle("a4", ball=(60, -40)).settle("h9", h9=(20, 0)).place(ball=(0, 0), h9=(-30, 0))
    assert match.flick("h9", "ball", ball=(160, 0)).calls == ["R29 back home"]


def test_r29_but_a_passer_who_is_put_back_is_passing_again():
    match = rugby().place(h9=(5, -26)).strike("h9").touch("ball").strike("a4", 0.2).touch("ball")
    match.settle("h9", ball=(30, 90)).settle("a4").place(ball=(0, 0), h9=(5, -26))
    assert match.flick("h9", "ball", ball=(-30, 120)).calls == ["R29 back home", "R12 loose_ball home"]


def scrum() -> Match:
    return passed(10).move(h9=(-100, 0))


def test_r20_setting_a_figure_beside_the_ball_that_came_out_of_the_scrum_declares_a_pass():
    match = scrum().place(ball=(-60, 0), h9=(-45, -25)).flick("h9", "ball", ball=(-110, 60))
    assert gather(match, "h10", 10).calls[1:] == ["R12 loose_ball home", "R7 possession home"]


def test_r18_setting_the_scrum_declares_nothing():
    put_in_by_hand = scrum().place(ball=(0, 0), h9=(-30, 0)).place(ball=(-5, 0))
    put_in_unseen = scrum().place(ball=(0, 0), h9=(-30, 0)).move(ball=(-10, 40))
    packed_round_the_ball = scrum().place(ball=(0, 0), a4=(30, 0), h9=(-30, 0))
    for match in (put_in_by_hand, put_in_unseen, packed_round_the_ball):
        assert match.flick("h9", "ball", ball=(90, 60)).calls == ["R11 scrum away"]


def line_out() -> Match:
    return rugby("play:away").flick("a4", "ball", ball=(0, 430))


def test_r60_the_ball_is_gathered_from_a_line_out_and_then_any_figure_may_run():
    match = gather(line_out().place(ball=(0, 300)), "h9", 10).flick("h10", "ball", ball=(100, 300))
    assert match.calls == ["R54 line_out home", "R7 possession home"]


def test_r59_a_throw_flicked_from_the_touchline_is_no_knock_on():
    match = line_out().place(ball=(0, 400)).flick("h9", "ball", ball=(0, 280), h9=(0, 400))
    assert gather(match, "a4", 10).calls[1:] == ["R59 line_out home?", "R7 possession away"]
