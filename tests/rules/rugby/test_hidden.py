"""What a hand hides is read by what the flick did, and is held against nobody."""

from dataclasses import replace

from referee.events import Placed
from tests.rules.notation import Match, flick, piece, place, rugby
from tests.rules.rugby.incidents import gather, line_out_set, passed, running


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
    def hidden(x: float) -> list[str]:
        return rugby().say_passing().flick("h9", "ball", ball=(x, 120), seen=False).calls

    assert (hidden(-140), hidden(-15)) == (["R12 loose_ball home"], ["R11 loose_ball home?"])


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
