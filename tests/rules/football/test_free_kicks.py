"""F48-F55: penalties and free kicks."""

import pytest

from referee.rules import Score
from tests.rules.in_view import football
from tests.rules.notation import Match

NET = (630, 20)
WALL = {f"a{n}": (510, 20 * n - 30) for n in range(1, 5)}


def penalty(level="standard", **spots) -> Match:
    match = football(level=level, **{"ball": (490, 0), "h9": (460, 0), "ak": (595, 0), **spots})
    return match.say("award", "home", award="penalty").forget()


def free_kick(direct=True, level="standard", at=(400, 0), **spots) -> Match:
    match = football(level=level, ball=at, h9=(at[0] - 30, 0), **spots)
    return match.say("award", "home", award="free_kick", direct=direct).forget()


def saved_by_a_keeper_that_moved(match: Match) -> Match:
    match.place(ball=(490, 0)).move(ak=(595, 0)).strike("h9").move(ak=(595, 30))
    return match.touch("ball").touch("ball>ak").settle(ball=(560, 40))


def test_f48_a_penalty_is_taken_from_the_spot():
    match = football("play:away", h7=(500, 100), ball=(520, 90)).flick("a4", "h7", "ball")
    assert (match.words, match.places) == ("Foul. Penalty to red.", {"ball": (490, 0)})
    assert match.prompt == "Red: clear the area and say “ready”, then the penalty"


def test_f48_only_the_taker_and_the_keeper_stand_in_the_area():
    def taken(**spots) -> list[str]:
        return penalty("strict", **spots).say("ready", "home").flick("h9", "ball", ball=NET).calls

    assert penalty(a4=(450, 100), h7=(500, -150)).places == {"a4": (420, 100), "h7": (420, -150)}
    assert taken(a4=(450, 100)) == ["F48 advice away", "F21 goal home"]
    assert taken(a4=(428, 100), h7=(500, 212)) == ["F21 goal home"]


def test_f49_a_penalty_taken_without_a_word_is_taken_again_only_if_the_referee_has_been_told_it_before():
    assert penalty("strict").flick("h9", "ball", ball=NET).calls == ["F21 goal home"]
    match = penalty("strict").say("ready", "home").say("award", "home", award="penalty", at=(0, 0))
    match.flick("h9", "ball", ball=NET)
    assert (match.words, match.state.score) == ("The taker did not say “ready”. Penalty to red.", Score())
    assert match.place(ball=(490, 0)).flick("h9", "ball", ball=NET).state.score == Score(1, 0)


def test_f49_only_the_taker_can_say_so():
    assert penalty("strict").say("ready", "home").prompt == "Red: take the penalty"
    assert penalty("strict").say("ready", "away").words == "That does not apply now."


def test_f50_an_ordinary_save_raises_no_question():
    assert penalty().flick("h9", "ball", "ball>ak", ball=(560, 40)).calls == ["F14 possession away"]
    assert penalty().strike("h9").touch("ball").move(ak=(595, 40)).roll((630, 90)).calls == [
        "F27 goal_kick away"
    ]


@pytest.mark.parametrize(("answer", "phase"), [("yes", "penalty home"), ("no", "OpenPlay away")])
def test_f50_a_keeper_that_moved_early_is_asked_about(answer, phase):
    match = saved_by_a_keeper_that_moved(penalty())
    assert match.words == "The keeper moved early? Best guess: blue to play."
    assert match.say(answer).phase == phase


@pytest.mark.parametrize("ak", [(570, 0), (595, 30)], ids=["off_its_line", "off_the_middle"])
@pytest.mark.parametrize(("answer", "phase"), [("yes", "penalty home"), ("no", "corner home")])
def test_f50_so_is_one_that_stood_wrong(ak, answer, phase):
    match = penalty(ak=ak).flick("h9", "ball", "ball>ak", ball=(630, 90))
    assert (match.calls, match.say(answer).phase) == (["F50 corner home?"], phase)


def test_f50_a_penalty_that_is_scored_stands():
    match = penalty(ak=(570, 0)).flick("h9", "ball", ball=NET)
    assert match.calls == ["F21 goal home"]
    assert match.say("appeal", "home", rule="F50").words == "That does not apply now."


def test_f50_the_third_breach_is_a_goal():
    match = saved_by_a_keeper_that_moved(saved_by_a_keeper_that_moved(penalty()).say("yes")).say("yes")
    assert match.state.score == Score()
    assert saved_by_a_keeper_that_moved(match).say("yes").words == "The keeper moved early. Goal to red."
    assert (match.state.score, match.phase) == (Score(1, 0), "kick_off away")


def test_f50_the_taker_may_appeal():
    match = penalty().flick("h9", "ball", ball=(630, 90)).say("appeal", "home", rule="F50")
    assert (match.phase, match.say("yes").phase) == ("goal_kick away", "penalty home")


def test_f51_the_taker_cannot_score_by_playing_it_twice():
    def tapped() -> Match:
        return free_kick(direct=False).flick("h9", "ball", ball=(420, 0))

    assert tapped().prompt == "Red: play"
    assert tapped().flick("h9", "ball").flick("h9", "ball", ball=NET).calls == ["F51 goal_kick away"]
    assert tapped().move(h7=(390, 20)).flick("h7", "ball", ball=NET).calls == ["F21 goal home"]


def test_f52_a_direct_kick_scores_at_once_from_wholly_inside_the_shooting_area():
    assert free_kick(at=(313, 0)).flick("h9", "ball", ball=NET).calls == ["F21 goal home"]
    assert free_kick(at=(307, 0)).flick("h9", "ball", ball=NET).calls == ["F22 goal_kick away"]


@pytest.mark.parametrize("restart", [free_kick, penalty])
def test_f52_the_taker_may_play_again(restart):
    assert restart().flick("h9", "ball").flick("h9", "ball", ball=NET).calls == ["F21 goal home"]


def test_f53_each_side_has_two_positioning_flicks_takers_first():
    match = free_kick(direct=False, level="strict")
    assert match.prompt == "Red: two positioning flicks, then the free kick"
    match.flick("h7", h7=(0, 100)).flick("h7", h7=(50, 200))
    assert match.prompt == "Blue: two positioning flicks, then the free kick to red"
    match.flick("a4", a4=(200, 0)).flick("a5", a5=(200, 100))
    assert (match.calls, match.prompt) == ([], "Red: take the free kick")
    assert match.flick("a5", a5=(250, 100)).calls == ["F53 back home"]


def test_f53_they_may_be_skipped():
    match = free_kick(level="strict").flick("h9", "ball").flick("a4", a4=(200, 0)).flick("h7", "ball")
    assert (match.calls, match.phase) == ([], "OpenPlay home")


def test_f54_defenders_stand_90_mm_away():
    match = free_kick(level="strict", a4=(500, 0))
    assert match.places == {"a4": (510, 0)}
    assert match.flick("h9", "ball").words == "Too close by 10 mm. Take care, blue."
    assert free_kick(level="strict", a4=(510, 0), h7=(420, 20)).flick("h9", "ball").calls == []


def test_f54_moving_one_back_by_hand_is_no_offence():
    assert free_kick(False, "strict", a4=(430, 0)).place(a4=(510, 0)).flick("h9", "ball").calls == []


def test_f55_four_defenders_may_be_placed_as_a_wall_and_no_more():
    match = free_kick(level="strict", a1=(0, 0), a2=(0, 50), a3=(0, 200))
    match.flick("h7", h7=(0, 100)).flick("h7", h7=(50, 300))
    assert match.prompt == "Blue: two positioning flicks and a wall of four, then the free kick to red"
    assert match.place(**WALL).calls == []
    assert match.place(a5=(510, -40)).words == "Too many figures. Take care, blue."
    assert match.places == {"a5": (150, -100)}


def test_f55_a_defender_moved_back_elsewhere_is_not_one_of_the_four():
    match = free_kick(level="strict", a1=(0, 0), a2=(0, 50), a3=(0, 200), a5=(390, -30))
    assert match.place(a5=(360, -110)).place(**WALL).calls == []


def test_f55_there_is_no_wall_against_an_indirect_kick():
    assert free_kick(False, "strict").place(a4=(510, 0), a5=(510, 20)).calls == ["F55 advice away"]
