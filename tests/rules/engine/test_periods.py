"""F2-F7, S1, R2: the clock, changing ends, extra time and the shoot-out."""

import pytest

from referee.events import ViewLost
from referee.rules import Score
from referee.table.blindness import Blindness
from referee.table.geometry import Side
from tests.rules.line_ups import gather, goal, kick_at_goal, kick_off, line_up, score_try, shoot_out_shot
from tests.rules.notation import Match, football, rugby


def until(match: Match, played_s: float) -> Match:
    """Let the period's clock run on to this."""
    return match.tick(played_s - match.state.clock.played_s(match.t))


def first_half(**choices) -> Match:
    return kick_off(football("kick_off:home", **choices), "home").forget()


def second_half(**choices) -> Match:
    return kick_off(first_half(**choices).tick(900), "away", -1).forget()


def drawn(*options: str, **choices) -> Match:
    return second_half(options=options, **choices).tick(900)


def shoot_out(**choices) -> Match:
    match = drawn("extra-time", **choices)
    while match.phase.startswith("Interval"):
        kick_off(match, "home").tick(600)
    return match.forget()


def shots(match: Match, results: str) -> Match:
    """Such as "H h A": capitals score."""
    for result in results.replace(" ", ""):
        shoot_out_shot(match, "home" if result in "Hh" else "away", result.isupper())
    return match


def test_f2_the_clock_starts_at_the_kick_off_and_a_half_is_ten_minutes():
    match = kick_off(football("kick_off:home").tick(300), "home")
    assert until(match, 599).calls == ["F2 under_way home"]
    assert match.tick(1).calls[1:] == ["F2 half_time away"]
    assert match.prompt == "Blue: rest for 2 min, change ends, then kick off the second half"


def test_f2_a_flick_struck_in_time_is_completed_and_a_later_one_is_not():
    def shot_at(played_s: float) -> list[str]:
        match = until(first_half(), 598).move(ball=(450, 0), h7=(420, 0))
        return match.strike("h7", played_s - 598).touch("ball").tick(0.2).roll((630, 0)).calls

    assert shot_at(599.9) == ["F21 goal home", "F2 half_time away"]
    assert shot_at(600.1) == ["F2 half_time away"]


def test_f2_a_penalty_that_has_been_given_is_taken():
    match = until(first_half(), 590).say("award", "home", award="penalty").tick(60).forget()
    match.place(ball=(490, 0), h7=(460, 0)).flick("h7", "ball", ball=(630, 20))
    assert match.calls == ["F21 goal home", "F2 half_time away"]


def test_f2_the_clock_runs_while_the_referee_cannot_see():
    match = first_half()
    assert match.send(ViewLost(match.t, Blindness.DARK)).tick(600).calls == [
        "cannot_see",
        "F2 half_time away",
    ]


def test_f2_the_sides_change_ends_and_more_goals_wins():
    match = kick_off(first_half().tick(600), "away", -1)
    assert match.calls[1:] == ["F2 change_of_ends away", "F2 under_way away"]
    assert goal(match, "away").last.at[0] > 0
    assert (match.tick(600).calls[-1], match.prompt) == ("F2 full_time away", "Full time: won by blue, 1-0")


def test_f2_sides_that_stay_at_their_ends_are_followed():
    match = kick_off(first_half().tick(600), "away", 1)
    assert (match.calls[1:], match.state.home_attacks) == (["F2 under_way away"], Side.PLUS)


def test_f2_a_change_of_ends_before_the_whistle_is_half_time():
    match = kick_off(first_half().tick(300), "away", -1)
    assert (match.calls, match.state.period.name) == (
        ["F2 change_of_ends away", "F2 under_way away"],
        "second half",
    )
    assert until(match, 599).phase == "OpenPlay away"


def test_f2_a_recording_may_open_with_home_playing_the_other_way():
    match = kick_off(football("kick_off:home"), "away", -1)
    assert (match.state.home_attacks, match.state.period.name) == (Side.MINUS, "first half")


def test_f2_one_that_opens_in_mid_play_is_not_timed_until_the_clock_is_given():
    match = football().flick("h9", "ball").tick(3000)
    assert match.calls == []
    assert match.say("clock", clock_s=590).tick(11).calls == ["noted", "F2 half_time away"]


def test_f2_or_they_say_play_on_and_end_the_half_themselves():
    match = first_half().tick(600).say("play_on").tick(300)
    assert match.phase == "OpenPlay home"
    assert match.say("end_period").calls[-1] == "F2 half_time away"


def test_f2_a_line_up_in_mid_half_asks_whether_there_was_a_goal():
    match = kick_off(first_half().move(ball=(300, 0)).flick("h7", "ball"), "away")
    assert (match.words, match.phase) == ("Was there a goal? Best guess: play on, blue.", "OpenPlay away")
    assert (match.say("yes").state.score, match.phase) == (Score(1, 0), "OpenPlay away")


def test_f3_a_draw_stands_unless_a_winner_is_wanted():
    assert (drawn().calls, drawn().prompt) == (["F2 full_time"], "Full time: a draw, 0-0")
    assert drawn("extra-time").prompt == "Red: kick off the first period of extra time"
    assert drawn().say("extra_time").prompt == "Red: kick off the first period of extra time"


def test_f3_there_is_no_extra_time_for_a_match_that_is_won():
    match = goal(second_half(options=["extra-time"]), "away").tick(600)
    assert match.calls[-1] == "F2 full_time away"


def test_f3_extra_time_is_three_minutes_each_way():
    match = kick_off(drawn("extra-time"), "home").forget()
    assert until(match, 179).calls == []
    assert match.tick(1).prompt == "Blue: change ends, then kick off the second period of extra time"


def test_f3_kicking_off_again_after_a_draw_asks_for_it_too():
    assert kick_off(drawn(), "home").state.period.name == "first period of extra time"


def test_f4_extra_time_is_played_in_full_unless_the_goal_is_golden():
    assert goal(kick_off(drawn("extra-time"), "home"), "home").phase == "kick_off away"
    for match in (drawn("golden-goal"), drawn().say("golden_goal")):
        assert goal(kick_off(match, "home"), "home").calls[-2:] == ["F21 goal home", "F4 full_time home"]


def test_f4_a_goal_in_normal_time_is_not_golden():
    assert goal(second_half(options=["golden-goal"]), "away").phase == "kick_off home"


def test_f4_undoing_a_golden_goal_brings_the_match_back():
    match = goal(kick_off(drawn("golden-goal"), "home"), "home").say("undo")
    assert (match.phase, match.state.score) == ("OpenPlay home", Score())


def test_f5_one_side_takes_five_shots_from_spots_across_the_line_and_then_the_other():
    match, turns = shoot_out().say("toss", "home"), []
    for _ in range(6):
        turns.append((match.phase, match.places["ball"]))
        shoot_out_shot(match, match.state.phase.team, scores=True)
    assert turns == [
        *(("shoot_out home", (315, y)) for y in (-267, -133, 0, 133, 267)),
        ("shoot_out away", (315, -267)),
    ]
    assert match.state.score == Score()


def test_f5_it_ends_once_a_side_cannot_be_caught():
    match = shots(shoot_out(), "HHHHh Aa")
    assert match.phase == "shoot_out away"
    assert shots(match, "a").calls[-2:] == ["F5 shoot_out_miss away", "F5 full_time home"]
    assert match.prompt == "Full time: won by red, 4-1 on shots"


def test_f5_a_save_or_a_flick_that_misses_the_ball_is_a_shot_gone_but_fetching_it_is_not():
    match = shoot_out().place(ball=(315, 0), h9=(285, 0)).flick("h9", "ball", "ball>ak", ball=(500, 0))
    match.flick("h9", "ball", ball=(315, 0)).flick("h9", nearest_mm=60).flick("h9", nearest_mm=5)
    assert match.calls == ["F5 shoot_out_miss home"] * 2


def test_f5_a_sixth_shot_out_of_turn_is_not_counted():
    assert len(shots(shoot_out(), "HHHHH H").calls) == 5


def test_f5_nor_can_the_players_give_a_side_a_sixth():
    assert shots(shoot_out(), "HHHHH").say("award", "home", award="goal").words == "That does not apply now."
    assert shots(shoot_out(), "HHHHH A").say("other_team").state.shots[5:] == (("away", True),)


def test_f5_a_shot_can_be_overruled_or_awarded():
    match = shots(shoot_out(), "h").say("undo").say("award", "home", award="goal")
    assert [tuple(shot) for shot in match.state.shots] == [("home", True)]


def keeper_dives(keeper_y: float, ball_y: float) -> Match:
    match = shoot_out().place(ball=(315, 0), h9=(285, 0)).move(ak=(560, 0)).strike("h9")
    return match.move(ak=(560, keeper_y)).touch("ball").roll((630, ball_y)).settle()


def test_f6_a_miss_is_questioned_if_the_keeper_moved_first():
    match = keeper_dives(20, 150)
    assert match.words == "The keeper moved early? Best guess: missed by red."
    assert (match.say("yes").state.shots, match.phase) == ((), "shoot_out home")
    assert len(keeper_dives(20, 150).say("no").state.shots) == 1


def test_f6_not_if_it_was_still_off_its_line_or_the_shot_went_in():
    assert keeper_dives(3, 150).calls == ["F5 shoot_out_miss home"]
    assert keeper_dives(20, 20).calls == ["F5 shoot_out_goal home"]


def test_f6_an_appeal_takes_back_even_the_deciding_miss():
    match = shots(shoot_out(), "HHHHH a").say("appeal", "away", rule="F6")
    assert match.prompt.startswith("Full time")
    assert (len(match.say("yes").state.shots), match.phase) == (5, "shoot_out away")


def test_f7_after_five_each_the_first_side_ahead_on_equal_shots_wins():
    match = shots(shoot_out(), "HHHhh AAAaa H")
    assert match.phase == "shoot_out away"
    assert shots(match, "A").phase == "shoot_out home"
    assert shots(match, "hA").calls[-1] == "F5 full_time away"


def test_s1_halves_are_fifteen_minutes_and_extra_time_one_period_of_ten():
    assert until(first_half(rules="fistf"), 899).calls == []
    match = kick_off(drawn("extra-time", rules="fistf"), "home").forget()
    assert until(match, 599).calls == []
    assert match.tick(1).calls == ["S48 shoot_out away"]


def test_s1_shots_alternate():
    assert shots(shoot_out(rules="fistf"), "H").phase == "shoot_out away"


def rugby_half(rules: str) -> Match:
    return gather(kick_off(rugby("kick_off:home", rules), "home"), "home").forget()


@pytest.mark.parametrize(
    ("rules", "minutes"), [("rugby-sevens", 7), ("rugby-union", 20), ("rugby-league", 20)]
)
def test_r2_a_half_ends_when_the_ball_is_next_dead(rules, minutes):
    def into_touch_at(played_s: float) -> list[str]:
        return until(rugby_half(rules), played_s).flick("h9", "ball", ball=(250, 430)).calls[1:]

    assert into_touch_at(60 * minutes - 5) == []
    assert until(rugby_half(rules), 60 * minutes + 30).calls == []
    assert into_touch_at(60 * minutes + 30) == ["R2 half_time away"]


def test_r2_a_late_try_is_converted_and_sevens_rests_for_a_minute():
    match = kick_at_goal(score_try(rugby_half("rugby-sevens").tick(420), "home"), "home")
    assert (match.calls[-2:], match.state.score) == (
        ["R44 conversion home", "R2 half_time away"],
        Score(7, 0),
    )
    assert match.prompt == "Blue: rest for 1 min, change ends, then kick off the second half"


def test_r2_a_ball_that_rolls_off_the_spot_does_not_start_the_clock():
    match = line_up(rugby("kick_off:home"), 1).flick("ball", ball=(8, 3)).tick(60)
    assert (match.calls, match.phase, match.state.clock.played_s(match.t)) == ([], "kick_off home", 0)


def test_a_club_may_choose_the_length_of_a_half():
    assert until(first_half(settings={"half_minutes": 5}), 300.1).calls == ["F2 half_time away"]


def test_r2_a_pause_after_time_is_up_does_not_lose_the_whistle():
    match = rugby_half("rugby-sevens").tick(430).say("pause").tick(20).say("resume")
    assert match.flick("h9", "ball", ball=(250, 430)).calls[-1] == "R2 half_time away"


def test_f2_nor_does_one_before_a_last_penalty():
    match = until(first_half(), 590).say("award", "home", award="penalty").tick(60).say("pause").say("resume")
    match.place(ball=(490, 0), h7=(460, 0)).flick("h7", "ball", ball=(630, 20))
    assert match.calls[-2:] == ["F21 goal home", "F2 half_time away"]


def test_f2_a_kick_off_awarded_in_the_break_opens_the_next_half():
    match = first_half().tick(600).say("award", "home", award="kick_off")
    assert match.prompt == "Red: rest for 2 min, change ends, then kick off the second half"


def test_f5_the_whistle_before_a_shoot_out_can_be_taken_back_like_any_other():
    assert goal(shoot_out().say("play_on"), "home").state.score == Score(1, 0)
    match = shoot_out().say("clock", clock_s=150)
    assert (match.tick(29).calls, match.prompt) == (["noted"], "Whoever has the ball: play on")
    assert match.tick(2).calls[1:] == ["F5 shoot_out away"]


@pytest.mark.parametrize("results", ["H", "HHHHH a"])
@pytest.mark.parametrize("kind", ["clock", "resume", "end_period"])
def test_f5_once_a_shot_is_taken_there_is_no_period_to_go_back_to(results, kind):
    match = shots(shoot_out(), results)
    before = match.state
    assert (match.say(kind, clock_s=10, period=2).words, match.state) == ("That does not apply now.", before)


def test_f5_the_first_shot_can_be_given_to_the_other_side():
    match = shoot_out()
    assert (match.phase, match.say("other_team").phase) == ("shoot_out away", "shoot_out home")


def test_r2_players_who_pick_the_ball_up_when_time_is_up_have_stopped():
    assert rugby_half("rugby-sevens").tick(425).place(ball=(-300, 50)).calls == ["R2 half_time away"]
    assert rugby_half("rugby-sevens").tick(400).place(ball=(-300, 50)).calls == []
