"""F13-F19."""

from referee.rules import Miss, Reason
from referee.table.geometry import Point
from tests.rules.notation import Match, football, piece


def dribble(match: Match, touches: int, figure: str = "h9") -> Match:
    for _ in range(touches):
        match.flick(figure, "ball")
    return match


def test_f13_a_miss_loses_the_ball():
    match = football().flick("h9", nearest_mm=4, h9=(60, 30))
    assert match.calls == ["F13 possession away"]
    assert (match.last.t, match.last.margin_mm) == (2.0, 4)
    assert match.last.evidence.mark == Miss(piece("h9"), Point(-30, 0))


def test_f13_a_touch_keeps_it():
    assert football().flick("h9", "ball", ball=(6, 2)).calls == []


def test_f13_the_nearest_of_misses_is_sure_if_the_ball_stayed_still():
    assert football().flick("h9", nearest_mm=0.1).calls == ["F13 possession away"]


def test_f13_a_near_miss_is_a_question_if_the_ball_was_hidden_or_may_have_stirred():
    assert football().flick("h9", nearest_mm=4, seen=False).calls == ["F13 possession away?"]
    assert football().flick("h9", nearest_mm=0.5, ball=(2.5, 0)).calls == ["F13 possession away?"]


def test_f13_a_wide_miss_is_sure_whatever_was_hidden():
    assert football().flick("h9", nearest_mm=60, seen=False).calls == ["F13 possession away"]


def test_f13_a_ball_that_plainly_moved_was_touched():
    assert football().flick("h9", nearest_mm=1, ball=(15, 0)).calls == []


def test_f13_knocking_a_team_mate_into_the_ball_is_still_a_miss():
    assert football().flick("h9", "h7", "h7>ball", ball=(30, 0)).calls == ["F13 possession away"]


def test_f14_a_ball_that_hits_a_defender_is_theirs_once_it_stops():
    match = football().strike("h9").touch("ball").touch("ball>a4")
    assert match.calls == []
    assert match.settle(ball=(80, 40)).calls == ["F14 possession away"]
    assert match.last.reason is Reason.INTERCEPTED


def test_f14_the_last_touch_decides():
    assert football().flick("h9", "ball", "ball>a4", "ball>h7").calls == []
    assert football().flick("h9", "ball", "ball>h7", "ball>a4").calls == ["F14 possession away"]


def test_f14_a_doubtful_deflection_is_a_question():
    assert football().flick("h9", "ball", "ball>a4?").calls == ["F14 possession away?"]
    assert football().flick("h9", "ball", "ball>a4", seen=False).calls == ["F14 possession away?"]


def test_f14_ricochets_too_quick_to_order_are_a_question():
    match = football().strike("h9").touch("ball").touch("ball>h7").touch("ball>a4", after_s=0.004).settle()
    assert match.calls == ["F14 possession away?"]


def test_f14_touches_reported_out_of_order_are_judged_by_time():
    match = football().strike("h9").touch("ball").touch("ball>h7", after_s=0.2)
    assert match.touch("ball>a4", after_s=-0.1).settle().calls == []


def test_f14_the_keeper_counts_whether_it_is_hit_or_pushes():
    assert football().flick("h9", "ball", "ball>ak").calls == ["F14 possession away"]
    assert football().flick("h9", "ball").flick("ak", "ball").calls == ["F14 possession away"]


def test_f12_moving_the_keeper_is_neither_a_miss_nor_a_block():
    match = football(hk=(-580, 0), ak=(580, 0)).flick("hk", hk=(-580, 40))
    assert match.flick("ak", ak=(580, 40)).flick("ak", ak=(580, 0)).calls == []


def test_f15_three_touches_running_are_allowed():
    assert dribble(football(), 3).calls == []


def test_f15_a_team_mates_touch_resets_the_count():
    assert dribble(dribble(football(), 3).flick("h7", "ball"), 3).calls == []


def test_f16_a_pass_that_strikes_a_team_mate_leaves_him_three_flicks():
    match = dribble(football().flick("h9", "ball", "ball>h7"), 3, "h7")
    assert match.calls == []
    assert match.flick("h7", "ball").calls == ["F38 free_kick away"]


def test_f17_a_block_after_each_flick_is_silent():
    match = football().flick("h9", "ball").flick("a4", a4=(60, 0))
    assert match.flick("h9", "ball").flick("a5", a5=(90, 0)).calls == []


def test_f17_so_is_a_block_played_while_the_ball_rolls():
    match = football().strike("h9").touch("ball").strike("a4", 0.3)
    assert match.settle("h9", ball=(50, 0)).settle("a4", a4=(90, 0)).calls == []


def test_f17_a_block_just_after_the_ball_changes_sides_is_no_miss():
    match = football().flick("h9", "ball", "ball>a4").flick("a5", pause_s=0.5, a5=(90, 0))
    assert match.calls == ["F14 possession away"]


def test_f17_but_a_later_flick_is():
    match = football().flick("h9", "ball", "ball>a4").flick("a5", pause_s=0.8, a5=(90, 0))
    assert match.calls == ["F14 possession away", "F13 possession home"]


def test_f17_as_is_one_plainly_aimed_at_the_ball_after_it_had_stopped():
    match = football().flick("h9", "ball", "ball>a4").flick("a5", pause_s=0.5, nearest_mm=10)
    assert match.calls == ["F14 possession away", "F13 possession home"]


def test_f17_and_only_one_flick_can_be_that_block():
    match = football().flick("h9").flick("a5", pause_s=0.1, a5=(90, -100)).flick("a4", pause_s=0.1)
    assert match.calls == ["F13 possession away", "F13 possession home"]


def test_f18_the_attacker_need_not_wait_and_unused_blocks_lapse():
    match = dribble(football(), 2).flick("a4", a4=(60, 0))
    assert match.calls == []
    assert match.flick("a5", a5=(90, 0)).calls == ["F18 back home"]


def test_f18_a_figure_brushed_by_a_hand_is_no_extra_block():
    assert football().flick("h9", "ball").flick("a4", a4=(60, 0)).flick("a5", a5=(153, -100)).calls == []


def test_f19_a_block_that_hits_the_ball_is_called_back_at_once_and_only_once():
    match = football().flick("h9", "ball").strike("a4").touch("ball")
    assert match.calls == ["F19 back home"]
    match.touch("h9").touch("ball>a5").roll((0, 430)).settle().place(ball=(0, 0), a4=(100, 50))
    assert match.flick("h9", "ball").calls == ["F19 back home"]


def test_f19_a_block_may_hit_a_team_mate_but_not_an_attacker():
    assert football().flick("h9", "ball").flick("a4", "a5").calls == []
    assert football().flick("h9", "ball").flick("a4", "h7").calls == ["F19 back home"]
    assert football().flick("h9", "ball").flick("a4", "h7?").calls == ["F19 back home?"]


def test_f19_putting_back_does_not_reset_the_count():
    match = dribble(football(), 3).flick("a4", "ball").place(ball=(0, 0), a4=(100, 50)).flick("h9", "ball")
    assert match.calls == ["F19 back home", "F38 free_kick away"]


def test_f19_a_defender_whose_block_was_put_back_does_not_win_the_ball_by_hitting_it_again():
    match = football().flick("h9", "ball", ball=(40, 0)).flick("a4", "ball", ball=(20, -20), a4=(50, 15))
    match.place(ball=(40, 0), a4=(100, 50)).flick("a4", "ball", ball=(20, -20))
    assert (match.calls, match.phase) == (["F19 back home"] * 2, "OpenPlay home")
