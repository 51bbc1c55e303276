"""What a hand hides is read by what the flick did, and is held against nobody."""

from dataclasses import replace

import pytest

from referee.events import Placed, Settled, Struck
from tests.rules.notation import Match, flick, piece, place, rugby
from tests.rules.rugby.incidents import ROWS, gather, given, line_out_set, passed, running


def guessed(match: Match, sigma_mm: float, **spots) -> Match:
    """Pieces that are only supposed to be there."""
    match.move(**spots)
    match.layout = match.layout | {
        piece(name): replace(match.layout[piece(name)], sigma_mm=sigma_mm) for name in spots
    }
    return match


def test_r9_r37_a_team_mate_who_sends_the_ball_backwards_passed_it():
    assert running().flick("h10", "ball", ball=(0, 60)).calls == ["R12 loose_ball home"]
    assert running().flick("h10", "ball", ball=(300, 60)).calls == ["R37 loose_ball away"]


def test_r9_r29_a_runner_who_is_set_beside_the_ball_in_place_of_being_put_back_is_passing():
    def put_back(h9):
        return running().flick("a4", "ball", ball=(55, 0)).place(ball=(60, 0), h9=h9).forget()

    assert put_back((60, -26)).flick("h9", "ball", ball=(90, 90)).calls == ["R11 scrum away"]
    assert put_back((0, 0)).flick("h9", "ball", ball=(90, 90)).calls == []


def test_r9_r11_a_runner_who_is_only_supposed_to_have_been_set_behind_the_ball_is_still_running():
    match = guessed(running(), 5, h9=(34, 0))
    match.send(Placed(match.wait(1), piece("h9"), match.layout))
    assert match.flick("h9", "ball", ball=(130, 0), h9=(60, 0)).calls == []


def test_r11_a_pass_that_went_well_back_is_not_asked_about_for_a_hidden_ending():
    def hidden(x: float, sigma_mm: float) -> list[str]:
        match = rugby().say_passing().strike("h9").touch("ball")
        return guessed(match, sigma_mm, ball=(x, 120)).settle(seen=False).calls

    assert (hidden(-140, 15), hidden(-40, 15)) == (["R12 loose_ball home"], ["R11 loose_ball home?"])
    assert hidden(-15, 0.3) == ["R12 loose_ball home"], "it was not the ball that stayed hidden"


def test_r12_a_receiver_who_came_from_nobody_knows_where_is_not_offside():
    assert gather(passed().forget(), "h9", 20).calls == ["R12 penalty away"]
    assert gather(guessed(passed().forget(), 50, h9=(5, -26)), "h9", 20).calls == ["R7 possession home"]


def test_r16_nor_is_a_passer_who_has_been_lifted_and_is_not_yet_found():
    match = gather(running().place(h9=(65, -26)).flick("h9", "ball", ball=(30, 120)), "h10", 20).forget()
    assert guessed(match.place(h9=(265, -26)), 60, h9=(265, -26)).flick("h10", "ball").calls == []


def test_r14_r37_a_ball_that_a_defender_stopped_just_short_of_was_loose():
    match = running().flick("h9", "ball", ball=(300, 0), h9=(50, 0))
    match.flick("a4", a4=(300, 25), nearest_mm=5)
    assert gather(match, "h9", 70).calls[-1] == "R14 scrum away"


def test_r60_a_toss_counts_though_it_is_only_roughly_known_where_the_ball_came_from():
    match = guessed(line_out_set(), 50, ball=(-45, 500)).flick("ball", "ball>a2", ball=(0, 280))
    assert match.calls == ["R60 loose_ball away"]


def test_r23_r37_a_defender_who_slides_past_the_ball_after_a_long_run_was_blocking():
    def passed_by(ball_x: float) -> list[str]:
        match = running().flick("h9", "ball", ball=(ball_x, 0), h9=(50, 0))
        return match.flick("a4", a4=(ball_x + 25, -70), nearest_mm=4).calls

    assert (passed_by(230), passed_by(400)) == ([], ["R37 loose_ball away", "R8 loose_ball home"])


def test_r8_a_long_move_was_a_missed_gather_if_the_other_side_then_goes_for_the_ball():
    match = rugby("loose:home", h9=(-350, 0))
    match.either(0.6, flick("h9", h9=(80, 60), nearest_mm=34), place(h9=(80, 60)))
    gather(match.flick("a4", a4=(25, 5), nearest_mm=6), "h9", 20).end()
    assert match.standing == ["R8 loose_ball away", "R8 loose_ball home", "R7 possession home"]


def run_from(match: Match, h10: tuple[float, float], **moved) -> list[str]:
    """The calls when h10, found there after a pass to (-30, 120), sends the ball well ahead of him."""
    return match.forget().move(h10=h10, **moved).flick("h10", "ball", ball=(90, 120), h10=(-40, 120)).calls


def test_r7_r14_a_figure_that_has_come_up_to_the_ball_unseen_may_have_gathered_it():
    assert run_from(passed(h10=(-70, 120)), (-70, 120)) == ["R14 scrum away"]
    match = passed(h10=(-70, 120))
    assert run_from(match, (-58, 120)) == ["R14 play_on home?"]
    assert match.phase == "Holding home"
    assert match.say("yes").phase == "scrum away"


def test_r14_r17_so_may_one_behind_whom_the_passer_has_been_set_back():
    assert run_from(passed(h10=(-58, 120)), (-58, 120), h9=(-112, -26)) == ["R14 play_on home?"]


def test_r14_but_not_one_who_is_still_far_from_it():
    assert run_from(passed(h10=(-160, 120)), (-140, 120), h9=(-200, -26)) == ["R14 scrum away"]


def test_r7_r9_a_run_that_lost_a_little_ground_was_a_pass_if_a_team_mate_gathers():
    def then(ball_x: float, gap_mm: float) -> list[str]:
        return gather(running().flick("h9", "ball", ball=(ball_x, 90)), "h10", gap_mm).calls

    assert then(50, 20) == ["R7 possession home"]
    assert then(50, 150) == then(90, 20) == ["R37 loose_ball away"]


def test_r22_r37_a_figure_that_comes_from_nobody_knows_where_may_be_the_runner():
    match = guessed(running(), 15, h10=(20, 0)).flick("h10", "ball", ball=(120, 0), h10=(60, 0))
    assert match.flick("h9", "ball", ball=(180, 0), h9=(120, 0)).calls == []


def test_r9_late_news_of_a_hand_does_not_declare_a_pass_once_the_ball_has_been_played():
    match = running().move(h9=(58, -26))
    t, layout = match.wait(1), match.layout
    match.move(h9=(0, 0)).flick("h9", "ball", ball=(120, 0), h9=(20, 0)).send(Placed(t, piece("a5"), layout))
    assert match.flick("h9", "ball", ball=(180, 0), h9=(120, 0)).calls == []


def test_r13_opponents_who_run_with_a_pass_that_they_may_have_cut_out_have_the_ball():
    match = rugby().say_passing().flick("h9", "ball", ball=(-140, 120), seen=False).forget()
    match.flick("a4", "ball", ball=(-260, 120), a4=(-140, 120))
    assert (match.phase, [call for call in match.standing if "scrum" in call or "back" in call]) == (
        "Holding away",
        [],
    )


def test_r31_a_ball_that_is_seen_to_stop_in_goal_is_in_though_the_runner_stayed_hidden():
    def played_in(sigma_mm: float) -> list[str]:
        match = rugby(ball=(450, 100), h9=(420, 100)).strike("h9").touch("ball")
        return guessed(match, sigma_mm, ball=(560, 100)).settle(seen=False).calls

    assert (played_in(0.3), played_in(15)) == (["R31 loose_ball home"], ["R31 loose_ball home?"])


def test_r11_a_forward_pass_by_a_figure_only_supposed_to_have_been_set_down_is_asked_about():
    def sent_forward(match: Match) -> Match:
        return guessed(match, 5, h10=(60, -26)).flick("h10", "ball", ball=(75, 120))

    assert sent_forward(running()).calls == ["R11 scrum away?"]
    assert sent_forward(running()).say("yes").phase == "scrum away"
    assert sent_forward(running()).say("no").phase == "OutOfStep home"
    assert sent_forward(running().say_passing()).calls == ["R11 scrum away"]


def test_r60_a_toss_that_is_first_seen_between_the_rows_goes_to_the_nearer_as_a_question():
    def tossed() -> Match:
        return line_out_set().move(ball=(12, 240)).flick("ball", ball=(0, 230))

    assert (tossed().calls, tossed().phase) == (["R60 loose_ball away?"], "Loose away")
    assert tossed().say("no").phase == "Loose home"
    assert line_out_set().move(ball=(12, 240)).flick("ball", "h2", ball=(0, 230)).calls == [
        "R60 loose_ball home"
    ]


def test_r60_so_does_one_that_seems_to_have_been_set_down_there():
    assert line_out_set().place(ball=(-12, 280)).calls == ["R60 loose_ball home?"]


@pytest.mark.parametrize("to", [(0, 370), (200, 280)], ids=["at the line", "beside the rows"])
def test_r60_but_not_one_that_is_set_down_elsewhere(to):
    assert line_out_set().place(ball=to).phase == "line_out home"


def test_r60_nor_one_that_lay_on_the_pitch_and_is_moved_out_of_the_way():
    match = given("line_out", (0, 400), ball=(20, 200)).place(**ROWS).place(ball=(0, 120))
    assert (match.calls, match.phase) == ([], "line_out home")


def test_r18_a_figure_that_moves_while_a_hand_takes_the_ball_has_not_played_it():
    match = given("scrum", ball=(80, 60))
    t, mid_carry = match.wait(1), match.move(ball=(20, -80)).layout
    match.place(ball=(0, -95))
    match.send(Struck(t, 0, piece("a4"), mid_carry)).send(Settled(t + 0.4, 0, match.move(a4=(40, 0)).layout))
    assert (match.calls, match.phase) == ([], "scrum home")


def test_play_stops_when_the_ball_is_carried_off_though_news_of_that_comes_late():
    match = running().move(ball=(60, 150))
    t, layout = match.wait(1), match.layout
    match.flick("a4", a4=(140, 50)).send(Placed(t, piece("ball"), layout))
    assert match.phase == "OutOfStep home"
