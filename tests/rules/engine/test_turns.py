"""Flicks that overlap, players who overrule the referee, and a view that comes and goes."""

from referee.events import ViewBack, ViewLost
from referee.rules import Reason
from referee.table.blindness import Blindness
from tests.rules.notation import Match, football, rugby


def test_the_next_possession_may_begin_before_a_miss_has_settled():
    match = football().strike("h9").strike("a4", 0.6).touch("ball")
    assert match.calls == ["F13 possession away"]
    assert match.settle("h9").settle("a4", ball=(-80, 0)).calls == ["F13 possession away"]


def test_or_before_an_interception_has():
    match = football().strike("h9").touch("ball").touch("ball>a4").strike("a4", 0.6).touch("ball")
    assert (match.settle("h9").settle("a4").calls, match.phase) == (["F14 possession away"], "OpenPlay away")


def test_a_block_that_was_already_sliding_at_the_interception_is_still_a_block():
    match = football().strike("h9").touch("ball").strike("a5", 0.1).touch("ball>a4", of="h9").touch("ball")
    assert match.settle("h9").settle("a5").calls == ["F19 back home"]


def test_a_ball_that_runs_into_a_sliding_blocker_is_put_back_not_intercepted():
    match = football().strike("h9").touch("ball").strike("a4", 0.1).touch("ball>a4", of="h9", moving=True)
    assert match.roll((0, 430), of="h9").settle("h9").settle("a4").calls == ["F19 back home"]


def test_one_that_runs_into_a_blocker_that_has_stopped_is_intercepted():
    match = football().strike("h9").touch("ball").strike("a4", 0.1).settle("a4").touch("ball>a4", of="h9")
    assert match.settle("h9").calls == ["F14 possession away"]


def test_an_attacker_knocked_off_course_by_a_block_has_not_missed():
    match = football().strike("h9").strike("a4", 0.05).touch("h9", moving=True).settle("h9").settle("a4")
    assert match.calls == ["F19 back home"]


def test_a_foul_by_a_block_elsewhere_does_not_stop_the_ball_going_out():
    match = football().strike("h9").touch("ball").strike("a4", 0.1).touch("h7").roll((0, 430), of="h9")
    assert match.calls == ["F19 back home", "F24 throw_in away"]


def test_a_stoppage_silences_a_block_that_is_under_way():
    match = football().strike("h9").touch("ball").strike("a4", 0.1).roll((0, 430), of="h9").touch("ball")
    assert (match.settle("a4").settle("h9").calls, match.phase) == (
        ["F24 throw_in away"],
        "throw_in away",
    )


def test_touches_of_a_rolling_ball_are_counted():
    match = football()
    for _ in range(4):
        match.strike("h9", 0.4).touch("ball")
    assert match.calls == ["F38 free_kick away"]


def test_a_gather_is_measured_before_the_gatherer_is_flicked_again():
    match = rugby("loose:home").strike("h9").touch("ball").move(h9=(0, 0), ball=(50, 0)).strike("h9", 0.5)
    match.move(h9=(30, 0)).touch("ball").settle(ball=(200, 0))
    assert (match.calls, match.last.gap_mm) == (["R7 possession home"], 30)


def test_a_ball_sent_out_by_nothing_that_was_seen_is_a_question():
    assert football().flick("ball", ball=(0, 430)).calls == ["F24 throw_in away?"]


def test_a_ball_that_seems_to_set_off_again_is_the_same_shot():
    match = football(ball=(400, 0), h9=(370, 0)).strike("h9").touch("ball").strike("ball", 0.1)
    assert match.roll((630, 0)).calls == ["F21 goal home"]


def test_a_side_that_plays_on_after_losing_the_ball_has_it():
    match = football().flick("h9").flick("h9", "ball").flick("a4", a4=(50, 0)).flick("h7", "ball")
    assert match.calls == ["F13 possession away", "F13 play_on home"]


def test_so_does_one_that_plays_on_after_being_called_back():
    match = football().flick("h9", "ball").flick("a4", "ball").flick("a4", "ball").flick("a5", "ball")
    assert (match.calls, match.phase) == (["F19 back home"], "OpenPlay away")
    assert match.standing == ["F13 play_on away"]


def test_a_runner_who_carries_on_after_a_miss_is_not_held_to_two_inches():
    match = rugby().flick("h9").flick("h9", "ball", ball=(200, 0))
    assert match.calls == ["R22 loose_ball away", "R7 play_on home"]


def lose_view(match: Match) -> Match:
    return match.send(ViewLost(match.wait(0.1), Blindness.DARK))


def regain_view(match: Match, ball_moved: bool) -> Match:
    return match.send(ViewBack(match.wait(1), match.layout, ball_moved))


def test_losing_the_view_is_announced_once_and_nothing_is_judged_meanwhile():
    match = lose_view(lose_view(football())).flick("h9")
    assert (match.calls, match.last.reason) == (["cannot_see"], Reason.DARK)
    assert match.words == "Too dark. The referee cannot see."


def test_if_nothing_moved_play_is_where_it_was():
    match = regain_view(lose_view(football()), ball_moved=False).flick("h9")
    assert match.calls == ["cannot_see", "can_see", "F13 possession away"]


def test_if_the_ball_moved_whoever_next_plays_it_has_it():
    match = regain_view(lose_view(football()), ball_moved=True).flick("h7").flick("a4", "ball")
    assert (match.calls, match.phase) == (["cannot_see", "can_see"], "OpenPlay away")


def test_a_flick_cut_short_by_the_dark_is_not_judged():
    match = regain_view(lose_view(rugby("loose:home").strike("h9").touch("ball")), ball_moved=False)
    assert match.settle(ball=(200, 0)).flick("a4", "ball").calls == ["cannot_see", "can_see"]


def test_a_restart_survives_the_ball_being_placed_unseen():
    match = regain_view(lose_view(rugby("conversion:home", ball=(250, 0))), ball_moved=True)
    assert match.strike("ball").at_posts(20, 40).calls[2:] == ["R44 conversion home"]


def test_a_ball_that_is_not_found_gives_questions_or_silence():
    assert football(ball=None).flick("h9").calls == ["F13 possession away?"]
    assert football(ball=None, h7=(400, 0)).flick("h9", "ball").calls == []
    assert rugby("loose:home", ball=None).flick("h9", "ball").calls == []


def test_a_flick_that_settles_in_the_dark_is_neither_judged_nor_remembered():
    for match in (football(), rugby(), rugby("loose:home")):
        regain_view(lose_view(match.strike("h9")).settle(seen=False), ball_moved=False)
        assert (match.calls, match.state.flicks) == (["cannot_see", "can_see"], ())


def test_a_figure_lost_from_sight_on_its_way_to_the_ball_has_only_perhaps_missed():
    assert football().flick("h9", seen=False).calls == ["F13 possession away?"]
    assert football().flick("h9", h9=None).calls == ["F13 possession away?"]
    assert rugby().flick("h9", seen=False, h9=None).calls == ["R22 loose_ball away?"]


def test_a_call_judged_at_rest_is_timed_by_its_flick_and_pictured_at_rest():
    match = rugby("loose:home").flick("h9", "ball", ball=(80, 0), h9=(0, 0))
    call = match.last
    assert (call.rule, call.t, call.evidence.frame_t) == ("R14", match.state.settled[-1].t, match.t)


def test_a_call_that_an_earlier_flick_decided_is_pictured_where_that_stopped():
    match = rugby().flick("h9", "ball", ball=(60, 0), h9=(70, 30))
    measured_t, call = match.t, match.flick("h9", "ball", ball=(140, 0)).last
    assert (call.rule, call.t, call.evidence.frame_t) == ("R27", match.state.settled[-1].t, measured_t)
