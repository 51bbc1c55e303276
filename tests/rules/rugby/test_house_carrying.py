"""H13-H19. The quarters end at x = -270, 0, 270 and the goal line."""

import pytest

from referee.rules import Score
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import gather, passed, put_in, scrum_set


def carrying(*options: str, x: float = 0, **more) -> Match:
    """h9 has gathered at `x`, and the ball has been lifted off."""
    match = rugby("loose:home", options=["H13", *options], ball=(x, 0), **more)
    return gather(match, "h9", 20).move(ball=None).forget()


def run(match: Match, *touches: str, to=(100, 0)) -> Match:
    return match.flick("h9", *touches, h9=to)


def caught(*options: str) -> Match:
    return gather(passed(options=["H13", *options]), "h10", 20).move(ball=None).forget()


def test_h13_the_carrier_runs_without_the_ball_and_scores_once_wholly_over_the_line():
    match = run(run(carrying()).flick("a4", a4=(200, 90)), to=(502, 50))
    assert (match.calls, match.prompt) == ([], "Red: run, pass or kick")
    assert (run(match, to=(510, 50)).calls, match.state.score) == (["H13 try home"], Score(5, 0))
    assert match.places == {"ball": (270, 50)}


@pytest.mark.parametrize("x", [505.6, 506.4])
def test_h13_asked_whether_he_was_over(x):
    assert run(carrying(), to=(x, 0)).say("yes").phase == "conversion home"
    assert run(carrying(), to=(x, 0)).say("no").phase == "Carrying home"


def test_h13_only_the_carrier_can_score():
    assert carrying().flick("h10", h10=(540, 0)).calls == []


def test_h13_a_side_that_wins_the_ball_without_a_gather_carries_too():
    match = put_in(scrum_set(options=["H13"]), (-90, 0)).move(ball=None)
    assert (run(match).calls, match.phase) == (["R20 possession home"], "Carrying home")


@pytest.mark.parametrize("lifted_to", [None, (0, 450), (40, 0)])
def test_h13_bringing_the_ball_back_to_him_declares_a_pass(lifted_to):
    match = run(carrying().move(ball=lifted_to), to=(200, 0)).place(ball=(200, 28))
    assert match.flick("h9", "ball", ball=(170, 120)).calls == ["R12 loose_ball home"]


def test_h13_it_comes_back_for_a_kick_too_but_there_is_no_hand_off():
    match = run(carrying()).say("kicking", "home").place(ball=(130, 0))
    assert match.flick("h9", "ball", ball=(400, 0)).calls == ["R37 loose_ball away"]
    assert carrying().say("handing_off", "home").words == "That does not apply now."


@pytest.mark.parametrize(
    ("rules", "call", "y"),
    [("rugby-union", "R54 line_out away", 399), ("rugby-league", "R57 scrum away", 309)],
)
def test_h13_a_carrier_is_in_touch_where_he_crossed_the_line(rules, call, y):
    match = run(carrying(rules=rules), to=(250, 498.75))
    assert (match.calls, match.places["ball"]) == ([call], (200, y))
    assert run(carrying(rules=rules), to=(250, 406)).calls == []


def test_h13_one_who_slides_over_his_own_dead_ball_line_concedes_a_scrum():
    match = run(carrying(), to=(-630, 50))
    assert (match.calls, match.last.at) == (["R36 scrum away"], (-450, 50))


def test_h13_a_defender_may_not_be_flicked_into_him_unless_tackles_are_chosen():
    assert run(carrying()).flick("a4", "h9").calls == ["R29 back home"]


def test_h8_h13_a_fumble_is_gathered_and_then_carried():
    match = gather(gather(rugby("loose:home", options=["H8", "H13"]), "h9", 70), "a4", 20)
    assert (match.calls, match.phase) == (["H8 loose_ball away", "R7 possession away"], "Carrying away")


def test_h5_h13_the_carrier_stands_for_the_ball():
    for x, calls in ((104, ["H5 back home"]), (96, [])):
        assert run(carrying("H1", "H5", h11=(x, 200))).flick("h10", h10=(0, 150)).calls == calls


def test_h14_a_run_ends_in_its_own_quarter_or_the_next():
    assert run(carrying("H14", x=-100), to=(277, 0)).calls == []
    match = run(carrying("H14", x=-100), to=(285, 0))
    assert (match.calls, match.places) == (["H14 possession away"], {"ball": (270, 0)})


def test_h14_so_a_try_starts_from_the_last():
    assert run(carrying("H14", x=285), to=(540, 0)).calls == ["H13 try home"]
    assert run(carrying("H14", x=277), to=(540, 0)).calls == ["H14 possession away"]


@pytest.mark.parametrize(("inside", "beyond"), [((616, 0), (624, 0)), ((590, 406), (590, 414))])
def test_h15_a_try_needs_him_to_stop_in_in_goal(inside, beyond):
    assert run(carrying("H15", x=400), to=inside).calls == ["H13 try home"]
    assert run(carrying("H15", x=400), to=beyond).calls == ["H15 drop_out away"]
    assert run(carrying(x=400), to=beyond).calls == ["H13 try home"]


def test_h16_a_carrier_who_touches_a_defender_loses_the_ball_to_him():
    match = run(carrying("H16"), "a4")
    assert (match.calls, match.words) == (["H16 possession away"], "Tackle. Blue to play.")
    assert match.flick("a4", a4=(-540, 0)).calls[1:] == ["H13 try away"]
    assert run(carrying("H16"), "h10").calls == []
    assert run(carrying("H16"), "a4?").say("no").phase == "Carrying home"


def test_h16_or_by_choice_must_pass():
    assert run(carrying("contact-forces-pass"), "a4").calls == ["H16 must_pass home"]


def test_h16_a_carrier_who_runs_on_regardless_is_followed():
    match = run(run(carrying("H16"), "a4"), to=(300, 0)).flick("a5", a5=(300, -90))
    assert run(match, to=(540, 0)).calls == ["H16 possession away", "H13 try home"]


def hit(*options: str) -> Match:
    return run(carrying(*options)).flick("a4", "h9")


def test_h17_a_defender_that_hits_the_standing_carrier_makes_him_pass():
    match = hit("H17")
    assert (match.words, match.prompt) == (
        "Tackle. Forced pass to red.",
        "Red: set the ball beside the carrier, then the forced pass",
    )
    match.place(ball=(100, 28)).flick("h9", "ball", ball=(60, 120))
    assert gather(match, "h10", 20).calls[1:] == ["R12 loose_ball home", "R7 possession home"]
    assert run(carrying("H17")).flick("a4", "h10").calls == []


def test_h17_with_two_positioning_flicks_each_first():
    match = hit("H17", "flicks-before-pass").place(ball=(100, 28)).say_passing()
    match.flick("h10", h10=(0, 150)).flick("h10", h10=(30, 150))
    assert match.prompt == "Blue: two positioning flicks, then the forced pass to red"
    match.flick("a5", a5=(90, 200)).flick("a5", a5=(90, 150)).flick("h9", "ball", ball=(60, 120))
    assert match.calls == ["H17 must_pass home", "R12 loose_ball home"]


def test_h17_a_carrier_who_runs_on_regardless_is_followed():
    assert run(hit("H17"), to=(540, 0)).calls == ["H17 must_pass home", "H13 try home"]


def hit_on_the_move(*options: str, moving: bool = True) -> Match:
    match = carrying(*options).strike("h9").strike("a4", 0.1).touch("h9", moving=moving)
    return match.settle("h9", h9=(100, 0)).settle("a4")


def test_h17_not_while_he_is_moving():
    assert hit_on_the_move("H17").calls == ["R29 back home"]


def test_h18_the_defence_has_one_covering_flick_at_the_catch():
    match = caught("H17", "H18").flick("a4", a4=(60, 120))
    assert match.calls == []
    assert match.flick("a5", a5=(60, 60)).calls == ["R23 back home"]


def test_h18_and_cannot_tackle_until_the_receiver_has_run():
    assert caught("H17", "H18").flick("a4", "h10").words == "Too soon. Put the pieces back, red to play."
    assert caught("H17", "H18").flick("h10", h10=(50, 120)).flick("a4", "h10").calls == ["H17 must_pass home"]
    assert caught("H17").flick("a4", "h10").calls == ["H17 must_pass home"]


def test_h19_only_a_moving_carrier_can_be_tackled():
    assert hit_on_the_move("H19").calls == ["H19 must_pass home"]
    assert hit("H19").calls == ["R29 back home"]


def test_h19_it_is_asked_if_he_may_just_have_stopped():
    assert hit_on_the_move("H19", moving=False).calls == ["H19 must_pass home?"]
    assert hit_on_the_move("H19", moving=False).say("yes").phase == "must_pass home"
    assert hit_on_the_move("H19", moving=False).say("no").phase == "Carrying home"


@pytest.mark.parametrize("tackles", ["H17", "H19"])
def test_h13_h14_h15_h16_h18_all_together_from_the_catch_to_a_try(tackles):
    match = caught("H14", "H15", "H16", "H18", tackles)
    for x in (200, 400, 560):
        match.flick("a5", a5=(x, -100)).flick("h10", h10=(x, 120))
    assert match.calls == ["H13 try home"]


def test_r30_h13_a_second_hit_on_one_carrier_is_a_penalty_if_it_was_meant():
    match = run(hit(), to=(200, 0)).flick("a5", "h9")
    assert (match.calls, match.say("yes").phase) == (["R29 back home", "R30 back home?"], "penalty home")


def test_r30_h13_a_carrier_who_runs_on_from_it_is_followed_unless_the_ball_has_been_set_down():
    def penalty() -> Match:
        return run(hit(), to=(200, 0)).flick("a5", "h9").say("yes").forget()

    assert run(penalty(), to=(540, 0)).calls == ["H13 try home"]
    assert run(penalty().place(ball=(225, 0)), to=(150, 90)).phase == "penalty home"


def test_r30_h13_the_count_starts_again_with_the_next_carrier():
    match = hit().place(a4=(100, 50), h9=(100, 0)).place(ball=(100, 28)).flick("h9", "ball", ball=(60, 120))
    gather(match, "h10", 20).move(ball=None).flick("h10", h10=(200, 120))
    assert match.flick("a5", "h10").calls[-1] == "R29 back home"


@pytest.mark.parametrize(("between", "calls"), [("a5", []), ("h10", ["R23 back away"])])
def test_h16_a_carrier_who_runs_on_after_another_flick_is_followed_too(between, calls):
    match = run(carrying("H16"), "a4").forget().flick(between, **{between: (300, -90)})
    assert run(match, to=(540, 0)).calls == [*calls, "H13 try home"]


def test_h16_so_is_one_who_passes_regardless():
    match = run(carrying("H16"), "a4").place(ball=(100, -28)).flick("h9", "ball", ball=(60, -120))
    assert match.calls == ["H16 possession away", "R12 loose_ball home"]


def test_h16_once_the_tackler_has_run_the_old_carrier_only_blocks():
    match = run(run(carrying("H16"), "a4").flick("a4", a4=(-100, 50)), to=(540, 0))
    assert (match.calls, match.phase) == (["H16 possession away"], "Carrying away")
