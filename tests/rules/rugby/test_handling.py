"""R4, R9-R10, R16-R17, R26-R28, and the answers to questions in open play."""

import pytest

from referee.rules import Score
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import gather, given, played_in, running, scored


def test_r4_a_flick_is_questioned_only_on_appeal():
    assert running().calls == []
    assert running().say("appeal", "away").words == "Illegal flick? Best guess: play on, red."
    assert running().say("appeal", "away").say("yes").places == {"ball": (0, 0), "h9": (-30, 0)}
    assert running().say("appeal", "away").say("no").places == {}


def test_r4_a_try_from_an_illegal_flick_does_not_count():
    match = scored().say("appeal", "away").say("yes")
    assert (match.state.score, match.phase) == (Score(), "Loose home")
    assert scored().say("appeal", "away").say("no").state.score == Score(5, 0)


def test_r9_a_passer_is_known_by_where_he_stands_if_no_hand_was_seen():
    assert running().move(h9=(65, -26)).flick("h9", "ball", ball=(30, 120)).calls == ["R12 loose_ball home"]


def test_r9_or_if_the_wrong_figure_was_named():
    match = running().move(h9=(65, -26)).place(h10=(-120, 100))
    assert match.flick("h9", "ball", ball=(30, 120)).calls == ["R12 loose_ball home"]


def test_r9_or_if_the_news_came_late():
    match = running().move(h9=(65, -26)).strike("h9").place(h9=(65, -26)).touch("ball").settle(ball=(30, 120))
    assert (match.calls, match.prompt) == (["R12 loose_ball home"], "Red: gather")


def test_r9_standing_the_runner_up_behind_the_ball_declares_nothing():
    match = rugby().flick("h9", "ball", ball=(60, 0), h9=(25, 0)).place(h9=(30, 4))
    assert match.flick("h9", "ball", ball=(160, 0)).calls == []


def test_r9_a_penalty_may_be_passed():
    match = given("penalty").place(h9=(5, -26)).flick("h9", "ball", ball=(-30, 120))
    assert match.calls == ["R12 loose_ball home"]
    assert given("penalty").place(h9=(-28, 0)).flick("h9", "ball", ball=(90, 0)).calls == []


def test_r10_a_strict_referee_wants_the_nearest_figure_to_pass():
    assert running(level="strict").place(h9=(65, -26)).calls == []
    assert running(level="strict").place(h10=(65, -26)).words.startswith("The nearest figure should pass.")
    assert running().place(h10=(65, -26)).calls == []


def received(**more) -> Match:
    """h9 has run and passed from x = 65, and h10 has gathered at x = 30."""
    match = running(**more).place(h9=(65, -26)).flick("h9", "ball", ball=(30, 120))
    return gather(match, "h10", 20).forget()


def test_r16_an_advance_before_the_passer_is_onside_is_put_back():
    match = received().flick("h10", "ball", ball=(200, 120), h10=(100, 120))
    assert match.words == "Offside. Put the pieces back, red to play."
    assert match.places == {"h9": (-21, -26), "h10": (30, 120), "ball": (70, 120)}


def test_r16_players_who_go_on_regardless_are_told_once():
    match = received().flick("h10", "ball", ball=(200, 120)).flick("h10", "ball", ball=(300, 120))
    assert match.calls == ["R16 back home"]


def test_r16_the_receiver_may_pass_on_at_once():
    assert received().say_passing().flick("h10", "ball", ball=(40, 220)).calls == ["R12 loose_ball home"]


def test_r16_r17_the_passer_goes_straight_back_two_inches_deeper_than_the_receiver():
    assert (received().prompt, received().places) == (
        "Red: figure in its place, then run, pass or kick",
        {"h9": (-21, -26)},
    )
    assert received().place(h9=(-18, -26)).flick("h10", "ball", ball=(200, 120)).calls == []
    assert received().move(h9=(-18, -26)).flick("h10", "ball", ball=(200, 120)).calls == []
    assert received().place(h9=(-10, -26)).flick("h10", "ball", ball=(200, 120)).calls == ["R16 back home"]


def test_r17_a_strict_referee_wants_him_moved_parallel_to_the_touchline():
    assert received(level="strict").place(h9=(-25, -20)).calls == []
    assert received(level="strict").place(h9=(-25, -120)).calls == ["R17 advice home"]


def handing_off() -> Match:
    return running().say("handing_off", "home")


def test_r26_a_runner_who_is_handing_off_may_brush_a_defender():
    assert handing_off().prompt == "Red: hand off"
    assert handing_off().flick("h9", "a4", "ball", ball=(150, 0)).calls == []


def test_r26_one_defender_for_one_flick_that_reaches_the_ball():
    assert handing_off().flick("h9", "a4").calls == ["R25 possession away"]
    assert handing_off().flick("h9", "a4", "a5", "ball").calls == ["R25 possession away"]
    assert handing_off().flick("h9", "a4", "ball", "ball>a5").calls == ["R24 possession away"]
    assert handing_off().flick("h9", "ball").flick("h9", "a4", "ball").calls == ["R25 possession away"]


def overran(runner_x: float = 64, **more) -> Match:
    return rugby(**more).flick("h9", "ball", ball=(60, 0), h9=(runner_x, 40))


def test_r27_a_runner_who_has_got_ahead_of_the_ball_may_not_run_on():
    assert (overran().calls, overran().prompt) == ([], "Red: pass or kick")
    assert overran().flick("h9", "ball").words == "Ran on with the ball behind. Blue to gather."
    assert overran(56).flick("h9", "ball").calls == []


def test_r27_he_may_pass_or_kick():
    assert overran().say_passing().flick("h9", "ball", ball=(30, -90)).calls == ["R12 loose_ball home"]
    assert overran().flick("h10", "ball", ball=(300, 0)).calls == ["R37 loose_ball away"]


def test_r27_too_close_to_call():
    assert overran(60.4).flick("h9", "ball").say("yes").phase == "Loose away"
    assert overran(60.4).flick("h9", "ball").say("no").phase == "Holding home"


def test_r28_an_untackled_runner_may_stop_and_pass():
    match = running().flick("h9", "ball", ball=(140, 0)).say_passing()
    assert match.prompt == "Red: pass"
    assert match.flick("h9", "ball", ball=(100, 90)).words == "Good pass. Red to gather."


def test_r28_a_tackled_one_has_lost_the_ball():
    assert running().flick("h9", "ball", "ball>a4").prompt == "Blue: run, pass or kick"


def test_r32_attackers_who_have_the_ball_in_in_goal_have_only_to_ground_it():
    match = rugby("play:away", ball=(530, 0)).say("passing", "away").flick("a4", "ball", ball=(550, 90))
    match.move(a5=(590, 0)).flick("a5").flick("h9", "ball", h9=(530, 90))
    assert match.calls[-1] == "R32 try home"


def grounding(ball_x: float) -> Match:
    return played_in().flick("h9", "ball", h9=(520, 100), ball=(ball_x, 100))


def touching_down(figure_x: float) -> Match:
    return played_in().flick("h9").flick("a4", "ball", a4=(figure_x, 100), ball=(520, 100))


def passing(gain_mm: float) -> Match:
    return rugby().say_passing().flick("h9", "ball", ball=(gain_mm, 120))


def glancing(to: tuple[float, float], played_by: str = "h9") -> Match:
    return running().flick(played_by, "ball", "ball>a4?", ball=to)


QUESTIONS = [
    (lambda: gather(rugby("loose:home"), "h9", 50.3), "Gathered?", "Holding home", "scrum away"),
    (lambda: gather(rugby("loose:home"), "h9", 51.3), "Knock-on?", "scrum away", "Holding home"),
    (lambda: gather(rugby("loose:home"), "h9", 20, "ball?"), "Gathered?", "Holding home", "Loose away"),
    (lambda: gather(rugby("loose:home"), "h9", 70, "ball?"), "Knock-on?", "scrum away", "Loose away"),
    (
        lambda: rugby("loose:home").flick("h9", seen=False, h9=(25, 0)),
        "Missed?",
        "Loose away",
        "Holding home",
    ),
    (lambda: running().flick("h9", seen=False), "Missed?", "Loose away", "Holding home"),
    (lambda: passing(0.5), "Forward pass?", "scrum away", "Loose home"),
    (lambda: passing(-0.5), "Forward pass?", "scrum away", "Loose home"),
    (lambda: running().flick("h9", "ball", "ball>a4?"), "Tackle?", "Holding away", "Holding home"),
    (lambda: running().flick("h9", "ball", ball=(506.4, 0)), "In-goal?", "Loose home", "Holding home"),
    (lambda: grounding(590.3), "Grounded?", "conversion home", "Loose away"),
    (lambda: grounding(591.3), "Grounded?", "conversion home", "Loose away"),
    (lambda: touching_down(590.3), "Touched down?", "drop_out away", "Loose home"),
    (lambda: touching_down(591.3), "Touched down?", "drop_out away", "Loose home"),
    (lambda: running().flick("h9", "ball", ball=(620.4, 0)), "Ball dead?", "drop_out away", "Loose home"),
    (lambda: running().flick("h9", "ball", ball=(80, 409.6)), "Out?", "line_out away", "Holding home"),
    (lambda: running().flick("h9", "ball", ball=(80, 410.4)), "Out?", "line_out away", "Holding home"),
    (
        lambda: running().flick("h9", "ball", ball=(505.6, 430)),
        "Ball dead?",
        "drop_out away",
        "line_out away",
    ),
    (
        lambda: running().flick("h9", "ball", ball=(506.4, 430)),
        "Ball dead?",
        "drop_out away",
        "line_out away",
    ),
    (lambda: glancing((80, 430)), "Last touched by a defender?", "line_out home", "line_out away"),
    (lambda: glancing((80, 430), "h10"), "Last touched by a defender?", "line_out home", "line_out away"),
    (lambda: glancing((630, 0)), "Last touched by a defender?", "scrum home", "drop_out away"),
    (
        lambda: running().flick("a4", "ball").flick("h9", "ball").flick("a4", "ball"),
        "Deliberate interference?",
        "penalty home",
        "Holding home",
    ),
]


@pytest.mark.parametrize(("incident", "asked", "yes", "no"), QUESTIONS)
def test_r7_r14_r24_r30_r32_r35_r54_yes_and_no_answer_the_question_as_worded(incident, asked, yes, no):
    assert incident().words.startswith(asked)
    assert (incident().say("yes").phase, incident().say("no").phase) == (yes, no)


@pytest.mark.parametrize("chaser_x", [59.6, 60.4])
def test_r39_asked_whether_he_was_offside(chaser_x):
    for answer, phase in (("yes", "penalty away"), ("no", "Holding home")):
        match = running(h11=(chaser_x, 200)).flick("h10", "ball", ball=(250, 100)).flick("a4")
        assert gather(match, "h11", 20).say(answer).phase == phase
