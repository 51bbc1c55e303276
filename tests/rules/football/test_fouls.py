"""F34-F45."""

import math

import pytest

from referee.rules import LineAcross, Reason
from tests.rules.notation import Match, football, piece

STRICT = ["strict-offside"]


def test_f34_a_defender_and_then_the_ball_is_a_foul_called_at_once():
    match = football().strike("h9").touch("a4").touch("ball")
    assert match.calls == ["F34 free_kick away"]
    assert (match.last.reason, match.last.at, match.last.t) == (Reason.FOUL, (100, 50), match.t)


def test_f34_nothing_else_in_that_flick_is_called():
    assert football().flick("h9", "a4", "ball", "ball>a5", ball=(0, 430)).calls == ["F34 free_kick away"]


def test_f34_the_ball_first_or_a_team_mate_first_is_legal():
    assert football().flick("h9", "ball", "a4").calls == []
    assert football().flick("h9", "h7", "ball").calls == []


def test_f34_near_simultaneous_touches_are_a_question_either_way():
    assert football().strike("h9").touch("a4").touch("ball", after_s=0.004).calls == ["F34 free_kick away?"]
    match = football().strike("h9").touch("ball").touch("a4", after_s=0.004).settle()
    assert (match.calls, match.phase) == (["F34 play_on home?"], "OpenPlay home")


def test_f34_a_foul_that_comes_to_light_late_is_still_called():
    assert football().strike("h9").touch("ball", after_s=0.2).touch("a4", after_s=-0.1).calls == [
        "F34 free_kick away"
    ]


def test_f34_a_doubtful_contact_is_a_question():
    assert football().flick("h9", "a4?", "ball").calls == ["F34 free_kick away?"]


@pytest.mark.parametrize(
    ("contact", "call", "direct", "at"),
    [
        ((-500, 50), "F34 penalty away", None, (-490, 0)),
        ((-440.5, 50), "F34 penalty away", None, (-490, 0)),
        ((-439.5, 50), "F34 penalty away?", None, (-490, 0)),
        ((-500, 230), "F34 free_kick away", True, (-500, 230)),
        ((-300, 50), "F34 free_kick away", True, (-300, 50)),
        ((-290, 50), "F34 free_kick away", False, (-290, 50)),
        ((500, 50), "F34 free_kick away", False, (500, 50)),
    ],
)
def test_f35_the_award_depends_on_where_the_contact_was(contact, call, direct, at):
    match = football(a4=contact).flick("h9", "a4", "ball")
    assert (match.calls, match.last.direct, match.last.at) == ([call], direct, at)


def test_f36_a_defender_but_never_the_ball_only_loses_possession():
    assert football().flick("h9", "a4").calls == ["F36 possession away"]


def three_touches(second: str = "ball", **spots) -> Match:
    return football(**spots).flick("h9", "ball").flick("h9", second).flick("h9", "ball", ball=(-500, 20))


def test_f38_a_fourth_touch_is_an_indirect_free_kick_even_in_the_penalty_area():
    match = three_touches().flick("h9", "ball", ball=(-400, 20))
    assert match.calls == ["F38 free_kick away"]
    assert (match.last.reason, match.last.direct, match.last.at) == (Reason.FLICK_LIMIT, False, (-500, 20))


def test_f38_a_fourth_flick_that_misses_is_just_a_miss():
    assert three_touches().flick("h9").calls == ["F13 possession away"]


def test_f38_is_a_question_if_any_of_the_four_was_doubtful():
    assert three_touches("ball?").flick("h9", "ball").calls == ["F38 free_kick away?"]


def through_ball(options=(), to=(450, 0), **spots) -> Match:
    """h9 plays the ball forward, with h7 waiting in the shooting area."""
    spots = {"h7": (400, 100), "ak": (580, 0), **spots}
    return football(options=options, **spots).flick("h9", "ball", ball=to)


def test_f40_offside_is_an_indirect_free_kick_where_he_stands():
    match = through_ball()
    assert match.calls == ["F40 free_kick away"]
    assert (match.last.reason, match.last.direct, match.last.at) == (Reason.OFFSIDE, False, (400, 100))
    assert match.last.evidence.mark == LineAcross(300, piece("h7"))


def test_f40_applies_at_the_other_end_too():
    match = football("play:away", a5=(-400, 100)).flick("a4", "ball", ball=(-450, 0))
    assert match.calls == ["F40 free_kick home"]


def test_f40_not_when_the_ball_is_played_back():
    assert through_ball(to=(-50, 100)).calls == []


def test_f40_a_ball_played_all_but_square_is_a_question():
    assert through_ball(to=(100 * math.sin(0.05), 100)).calls == ["F40 free_kick away?"]


def test_f40_not_when_he_is_behind_the_ball():
    assert through_ball(STRICT, ball=(380, 0), a4=(390, 0), h7=(375, 100)).calls == []


def test_f40_not_for_the_figure_that_plays_it_nor_one_off_the_pitch():
    assert through_ball(h9=(400, 0), h7=(0, 100)).calls == []
    assert through_ball(h7=(400, 420)).calls == []


def test_f41_two_defenders_level_or_nearer_keep_him_onside():
    assert through_ball(STRICT, a4=(404, -200)).calls == []
    match = through_ball(STRICT, a4=(396, -200))
    assert (match.calls, match.last.margin_mm) == (["F40 free_kick away"], 4)


def test_f41_level_is_onside_but_too_close_to_be_sure():
    assert through_ball(STRICT, a4=(400, -200)).calls == ["F40 play_on home?"]
    assert through_ball(STRICT, a4=(399.5, -200)).calls == ["F40 free_kick away?"]


def test_f41_a_keeper_that_was_not_found_is_taken_to_be_on_its_line():
    assert through_ball(STRICT, a4=(420, -200), ak=None).calls == []
    assert through_ball(STRICT, a4=(420, -200), ak=(350, 0)).calls == ["F40 free_kick away"]


def test_f41_a_defender_off_the_pitch_plays_nobody_onside():
    assert through_ball(a4=(450, 425)).calls == ["F40 free_kick away"]


def test_f42_nobody_is_offside_outside_the_shooting_area():
    assert through_ball(h7=(287, 100)).calls == []
    assert through_ball(h7=(293, 100)).calls == ["F40 free_kick away"]


def test_f43_two_defenders_in_the_area_keep_everyone_onside_unless_offside_is_strict():
    assert through_ball(a4=(320, -200)).calls == []
    assert through_ball(STRICT, a4=(320, -200)).calls == ["F40 free_kick away"]


def test_f44_nobody_is_offside_once_the_ball_is_beyond_the_last_defender():
    assert through_ball(ball=(154, 0)).calls == []
    assert through_ball(ball=(146, 0)).calls == ["F40 free_kick away"]


@pytest.mark.parametrize(
    ("out", "spot", "calls"),
    [
        ((0, 430), (0, 399), ["F24 throw_in home"]),
        ((-630, 200), (-540, 120), ["F27 goal_kick home"]),
    ],
)
def test_f45_there_is_no_offside_straight_from_a_restart(out, spot, calls):
    match = football("play:away", h7=(400, 100)).flick("a4", "ball", ball=out).place(ball=spot)
    assert match.flick("h9", "ball", ball=(50, 200)).calls == calls
    assert match.flick("h8", "ball", ball=(90, 200)).calls == [*calls, "F40 free_kick away"]


def test_f37_an_appeal_is_about_the_figure_that_was_moved_by_hand():
    match = football().flick("h9", "ball").place(a5=(200, -100)).say("appeal", "home", rule="F37").say("yes")
    assert (match.calls[-1], match.last.at) == ("F37 free_kick home", (200, -100))


def test_f40_a_keeper_left_at_the_wrong_end_is_not_offside():
    def through_ball(name: str) -> list[str]:
        return football(a4=(250, 50), **{name: (500, 0)}).flick("h9", "ball", ball=(200, 0)).calls

    assert (through_ball("h7"), through_ball("hk")) == (["F40 free_kick away"], [])
