"""Flicks with two explanations: what is called, asked or held back, and how the players settle it."""

import pytest

from referee.events import Doubt
from referee.rules import Reason, Reopened, Score
from referee.table.pieces import BALL
from tests.rules.notation import flick, football, nothing, place, rugby

KEPT = flick("h9", "ball", ball=(80, 40), h9=(20, 10))
INTERCEPTED = flick("h9", "ball", "ball>a4", ball=(80, 40), h9=(20, 10))
FOUL = flick("h9", "a4", "ball", ball=(80, 40), h9=(20, 10))
BALL_FIRST = flick("h9", "ball", "a4", ball=(80, 40), h9=(20, 10))
MISS = flick("h9", nearest_mm=8, h9=(20, 30))
OUT, DEFLECTED_OUT = (flick("h9", "ball", *more, ball=(80, 430)) for more in ((), ("ball>a4",)))
GOAL, FOUL_THEN_GOAL = (flick("h9", *first, "ball", ball=(620, 0)) for first in ((), ("a4",)))
LOST, FREE_KICK = "F14 possession away", "F34 free_kick away"


def in_range():
    return football(ball=(450, 0), h9=(420, 0), a4=(430, 30), a5=(580, 200), a6=(580, -200))


def plays(match, name):
    return match.flick(name, "ball", ball=(match.layout[BALL].at.x + 15, 10))


def blocks(match, name):
    return match.flick(name, nearest_mm=90, **{name: (200, match.t)})


def on_record(match):
    return [(call.t, call.sure) for call in (each.call for each in match.umpire.log.standing)]


@pytest.mark.parametrize(
    ("probability", "best", "runner_up", "calls"),
    [
        (0.5, INTERCEPTED, MISS, [LOST]),
        (0.5, KEPT, BALL_FIRST, []),
        (0.85, INTERCEPTED, KEPT, [LOST]),
        (0.7, INTERCEPTED, KEPT, []),
        (0.6, KEPT, INTERCEPTED, []),
        (0.85, MISS, place(h9=(20, 30)), ["F13 possession away"]),
        (0.6, nothing, MISS, []),
        (0.96, FOUL, BALL_FIRST, [FREE_KICK]),
        (0.9, FOUL, BALL_FIRST, [f"{FREE_KICK}?"]),
        (0.6, BALL_FIRST, FOUL, ["F34 play_on home?"]),
        (0.8, BALL_FIRST, FOUL, []),
        (0.85, OUT, DEFLECTED_OUT, ["F24 throw_in away"]),
        (0.7, OUT, DEFLECTED_OUT, ["F24 throw_in away?"]),
    ],
)
def test_it_calls_asks_or_stays_silent_by_what_a_mistake_would_cost(probability, best, runner_up, calls):
    assert football().either(probability, best, runner_up).calls == calls


def test_a_doubt_may_be_about_only_the_rest_of_a_flick():
    match = football().strike("h9").touch("ball")
    match.either(0.9, lambda m: m.settle(ball=(80, 40)), lambda m: m.touch("ball>a4").settle(ball=(80, 40)))
    assert (plays(plays(match, "a4"), "a5").calls, match.standing) == ([], [LOST])


@pytest.mark.parametrize(
    ("best", "runner_up", "words", "if_yes", "if_no"),
    [
        (FOUL, KEPT, "Foul? Best guess: indirect free kick to blue.", "free_kick away", "OpenPlay home"),
        (KEPT, FOUL, "Foul? Best guess: play on, red.", "free_kick away", "OpenPlay home"),
        (INTERCEPTED, FOUL, "Foul? Best guess: blue to play.", "free_kick away", "OpenPlay away"),
        (
            FOUL,
            INTERCEPTED,
            "Foul? Best guess: indirect free kick to blue.",
            "free_kick away",
            "OpenPlay away",
        ),
        (
            OUT,
            DEFLECTED_OUT,
            "Last touched by a defender? Best guess: throw-in to blue.",
            "throw_in home",
            "throw_in away",
        ),
        (
            DEFLECTED_OUT,
            OUT,
            "Last touched by a defender? Best guess: throw-in to red.",
            "throw_in home",
            "throw_in away",
        ),
    ],
)
def test_yes_and_no_answer_the_question_as_it_is_worded(best, runner_up, words, if_yes, if_no):
    match = football().either(0.6, best, runner_up)
    guess = match.phase
    assert match.words == words
    assert (match.say("yes").phase, match.say("no").phase, match.say("no").phase) == (if_yes, if_no, if_no)
    assert [sure for _, sure in on_record(match)] == [True]
    assert match.say("undo").say("undo").phase == if_yes
    assert (match.say("undo").phase, match.words) == (guess, words)


def test_a_goal_that_may_have_come_of_a_foul_is_asked_and_can_be_answered_late():
    match = in_range().either(0.9, GOAL, FOUL_THEN_GOAL)
    assert (match.words, match.state.score) == ("Foul? Best guess: goal to red.", Score(1, 0))
    match.place(ball=(0, 0), a4=(30, 0)).flick("a4", "ball", ball=(-60, 0))
    assert (match.say("yes", call=1).state.score, match.phase) == (Score(), "OpenPlay away")
    assert match.say("no", call=match.umpire.log.standing[0].number).state.score == Score(1, 0)


def test_a_goal_that_is_only_the_runner_up_counts_only_if_the_players_say_so():
    match = in_range().either(0.6, flick("h9", "ball", ball=(590, 0)), GOAL)
    assert (match.words[:11], match.last.points, match.state.score) == ("In the net?", None, Score())
    assert (match.say("yes").state.score, match.phase) == (Score(1, 0), "kick_off away")


def test_a_knock_on_that_may_have_been_a_miss_is_asked():
    knock_on, miss = (flick("h9", *touch, h9=(-100, 0)) for touch in (["ball"], []))
    match = rugby("loose:home").either(0.8, knock_on, miss)
    assert match.words == "Knock-on? Best guess: scrum to blue."
    assert (match.say("no").phase, match.say("yes").phase) == ("Loose away", "scrum away")


@pytest.mark.parametrize("probability", [0.55, 0.9])
def test_when_the_other_side_plays_on_the_missing_call_is_recorded_quietly(probability):
    match = plays(football().either(probability, KEPT, INTERCEPTED), "a4")
    assert (match.calls, match.phase) == ([], "OpenPlay away")
    assert (plays(match, "a5").calls, match.standing) == ([], [LOST])
    assert on_record(match) == on_record(INTERCEPTED(football()))


def test_a_call_that_the_players_show_to_be_wrong_is_withdrawn_quietly():
    match = plays(football().either(0.9, INTERCEPTED, KEPT), "h7")
    assert (match.calls, match.standing, match.phase) == ([LOST], [], "OpenPlay home")


@pytest.mark.parametrize(("name", "standing"), [("a4", [LOST]), ("h7", [])])
def test_a_call_that_is_held_back_is_recorded_only_if_the_players_bear_it_out(name, standing):
    match = plays(football().either(0.7, INTERCEPTED, KEPT), name)
    assert (match.calls, match.standing) == ([], standing)


def test_a_block_is_not_taken_for_a_wild_miss():
    match = plays(blocks(football().either(0.7, INTERCEPTED, KEPT), "a5"), "h7")
    assert (match.calls, match.standing) == ([], [])


def test_once_the_players_have_borne_a_guess_out_an_offence_is_whistled():
    match = plays(football().either(0.6, KEPT, INTERCEPTED), "h7")
    assert match.flick("a4", "ball").calls == ["F19 back home"]


def test_a_free_kick_that_the_players_set_out_is_recorded_though_it_was_not_whistled():
    match = football().either(0.9, BALL_FIRST, FOUL).place(ball=(100, 50), a5=(130, 50))
    match.flick("a5", "ball", ball=(0, 50))
    assert (match.calls, match.standing, match.phase) == ([], [FREE_KICK], "OpenPlay away")


def test_a_free_kick_that_the_players_do_not_set_out_is_withdrawn():
    match = plays(football().either(0.9, FOUL, BALL_FIRST), "h7")
    assert (match.standing, match.umpire.log.question, match.phase) == ([], None, "OpenPlay home")


def test_a_hidden_flick_is_taken_for_that_of_the_side_whose_turn_it_is():
    match = football().either(0.8, flick("a4", "ball", ball=(80, 40)), KEPT)
    assert (match.standing, match.phase) == ([], "OpenPlay home")


def test_two_doubts_running_are_settled_together():
    match = football().either(0.7, KEPT, INTERCEPTED)
    match.either(0.7, flick("a4", nearest_mm=90, a4=(200, 200)), flick("a4", "ball", ball=(60, 40)))
    assert (plays(blocks(match, "h7"), "a5").calls, match.standing) == ([], [LOST])


@pytest.mark.parametrize("probability", [0.6, 0.99])
class TestNoOffenceRestsOnAGuess:
    def test_playing_out_of_turn(self, probability):
        assert plays(football().either(probability, KEPT, INTERCEPTED), "a4").calls == []

    def test_an_extra_block(self, probability):
        match = blocks(KEPT(football()), "a5").either(probability, nothing, flick("h7", "ball"))
        assert blocks(match, "a4").calls == []

    def test_a_fourth_touch(self, probability):
        match = football().either(probability, KEPT, flick("h9", "ball", "ball>h7", ball=(80, 40)))
        for _ in range(3):
            plays(blocks(match, "a5"), "h9")
        assert match.calls == []

    def test_a_taker_playing_twice(self, probability):
        match = football("kick_off:home")
        match.either(probability, KEPT, flick("h7", "ball", ball=(80, 40))).forget()
        assert plays(match, "h9").calls == []

    def test_interference_in_rugby(self, probability):
        assert plays(rugby().either(probability, KEPT, INTERCEPTED), "a4").calls == []


def test_a_fourth_touch_is_whistled_at_once_if_it_is_one_either_way():
    match = plays(plays(football().either(0.6, KEPT, BALL_FIRST), "h9"), "h9")
    assert plays(match, "h9").calls == ["F38 free_kick away"]


def test_a_clumsy_block_is_whistled_at_once_if_it_is_one_either_way():
    assert football().either(0.6, KEPT, BALL_FIRST).flick("a4", "ball").calls == ["F19 back home"]


def test_a_block_that_the_players_put_back_was_illegal_after_all():
    match = plays(football().either(0.95, KEPT, INTERCEPTED), "a4").place(ball=(80, 40), a4=(100, 50))
    assert (plays(match, "h7").calls, match.standing) == ([], ["F19 back home"])


@pytest.mark.parametrize("wait", [lambda m: m.tick(9), lambda m: m.end()])
def test_players_who_do_not_play_on_are_asked(wait):
    match = wait(football().either(0.7, INTERCEPTED, KEPT).tick(2))
    assert (match.words, match.calls) == ("Intercepted? Best guess: blue to play.", [f"{LOST}?"])
    assert (match.say("no").phase, match.say("yes").phase) == ("OpenPlay home", "OpenPlay away")


def test_a_doubt_outlasts_a_pause_which_can_still_be_undone():
    match = football().either(0.7, KEPT, INTERCEPTED).say("pause").tick(60).say("resume")
    assert plays(plays(match, "a4"), "a5").standing == [LOST, "noted", "noted"]
    assert match.say("undo").state.paused


def test_a_doubt_is_forgotten_in_the_end():
    assert plays(football().either(0.9, KEPT, INTERCEPTED).tick(600), "a4").calls == ["F19 back home"]


@pytest.mark.parametrize("word", ["other_team", "play_on", "undo"])
def test_a_call_that_is_held_back_can_be_overruled(word):
    match = football().either(0.7, INTERCEPTED, KEPT).say(word)
    assert (match.phase, plays(match.forget(), "h7").calls) == ("OpenPlay home", [])


def test_a_call_that_was_recorded_quietly_can_be_overruled():
    match = plays(football().either(0.9, KEPT, INTERCEPTED), "a4")
    assert match.say("play_on", call=1).standing == ["F14 play_on home"]


def test_what_the_players_say_is_evidence_too():
    assert football().either(0.7, INTERCEPTED, KEPT).say("has_ball", "home").standing == ["possession home"]


def test_a_record_that_was_cut_off_inside_a_doubt_goes_on():
    match = football().send(Doubt(1.0, 0, 0.9, 3, ())).strike("h9")
    assert MISS(match.send(Reopened(match.t))).calls == ["F13 possession away"]


def test_a_review_that_forgets_the_past_still_corrects_it():
    match = football().either(0.9, INTERCEPTED, KEPT)
    match.umpire.log.forget()
    assert (plays(match, "h7").standing, match.phase) == ([], "OpenPlay home")


@pytest.mark.parametrize("game", [football, rugby])
@pytest.mark.parametrize(("touch", "seen"), [("ball", False), ("ball?", True)])
def test_no_offence_is_whistled_after_a_play_that_was_partly_hidden(game, touch, seen):
    match = plays(game().flick("h9", touch, seen=seen, ball=(80, 40), h9=(20, 10)), "a4")
    assert [call.reason for call in match.made] == [Reason.PLAYED_ON]
    assert match.state.phase.team == "away"


def test_a_taker_may_play_again_if_the_end_of_the_restart_was_hidden():
    match = football(start="kick_off:home").flick("h9", "ball", seen=False, ball=(80, 40)).forget()
    assert plays(match, "h9").calls == ["F13 play_on home"]


def test_after_a_plain_play_a_clumsy_block_is_whistled_and_stands():
    match = plays(KEPT(football()), "a4")
    assert match.calls == ["F19 back home"]
    assert plays(match.place(ball=(80, 40), a4=(100, 50)), "h7").standing == ["F19 back home"]


def test_after_a_plain_play_a_fourth_touch_is_whistled_and_stands():
    match = plays(plays(plays(KEPT(football()), "h9"), "h9"), "h9")
    assert match.calls == ["F38 free_kick away"]
    assert plays(match.place(ball=(110, 40)), "a4").standing == ["F38 free_kick away"]


def test_a_touch_that_was_missed_altogether_costs_one_wrong_call():
    match = plays(blocks(plays(KEPT(football()), "a4"), "h7"), "a5")
    assert (match.calls, match.standing) == (["F19 back home"], ["F13 play_on away"])


def test_a_figure_that_is_slid_back_to_its_place_has_not_blocked_again():
    match = (
        KEPT(football()).flick("a4", "ball", a4=(0, 150), ball=(0, 0)).flick("a4", nearest_mm=30, a4=(95, 52))
    )
    assert (match.calls, set(match.places)) == (["F19 back home"], {"ball"})


def test_no_count_is_whistled_on_top_of_a_call_that_the_players_ignored():
    match = plays(plays(KEPT(football()), "h9"), "h9").flick("a4", "h9")
    assert "F38 free_kick away" not in plays(match, "h9").calls


def test_a_block_that_may_have_touched_the_ball_is_left_to_the_players_unless_they_wait():
    match = KEPT(football()).either(0.8, flick("a4", "ball"), flick("a4", nearest_mm=1))
    assert match.calls == []
    assert match.tick(9).words == "Illegal block? Best guess: put the pieces back, red to play."
    assert (match.say("no").standing, match.say("yes").standing) == (["F19 play_on home"], ["F19 back home"])


def test_a_hand_is_likelier_than_a_flick_where_a_passer_is_set_beside_the_ball():
    match = rugby().flick("h9", "ball", ball=(40, 0), h9=(10, 0)).say("passing", "home")
    match.either(0.7, flick("h9", nearest_mm=3, h9=(62, 0)), place(h9=(62, 0)))
    assert (match.calls, match.phase) == ([], "Holding home")


def test_two_figures_of_one_side_that_set_off_together_are_one_flick():
    match = football().strike("h10").strike("h9", pause_s=0.05).touch("ball").settle(ball=(80, 40))
    assert (match.settle("h10", nearest_mm=60).calls, match.phase) == ([], "OpenPlay home")


def test_two_blocks_that_set_off_together_are_not_one_too_many():
    match = KEPT(football()).strike("a4").strike("a5", pause_s=0.05).settle("a4", nearest_mm=90, a4=(200, 90))
    assert match.settle(nearest_mm=90, a5=(250, -100)).calls == []


def test_a_figure_is_not_the_taker_of_a_restart_that_may_have_been_taken_unseen():
    match = (
        football(start="kick_off:home")
        .flick("ball", ball=(20, 0))
        .flick("h9", "ball", ball=(80, 40))
        .forget()
    )
    assert plays(match, "h9").calls == ["F13 play_on home"]


def test_a_round_ball_is_likelier_to_have_been_played_than_to_have_set_off_by_itself():
    match = in_range().either(0.7, flick("h9", "ball", ball=(620, 0)), flick("ball", ball=(620, 0)))
    assert match.calls == ["F21 goal home"]


def test_a_rugby_ball_that_is_flicked_backwards_was_passed_though_no_hand_was_seen_to_say_so():
    match = rugby(h9=(30, 0)).flick("h9", "ball", ball=(-70, 60), h9=(10, 0))
    assert match.calls == ["R12 loose_ball home"]
    assert match.flick("h10", "ball", ball=(-60, 55), h10=(-85, 70)).calls[-1] == "R7 possession home"


@pytest.mark.parametrize(("seen", "calls"), [(True, ["F18 back home"]), (False, [])])
def test_a_second_block_is_whistled_only_if_no_play_can_have_been_hidden_before_it(seen, calls):
    assert blocks(KEPT(football()), "a4").flick("a5", nearest_mm=90, seen=seen, a5=(250, -100)).calls == calls


def test_positioning_flicks_at_a_free_kick_that_the_players_gave_are_not_misses():
    match = KEPT(football()).place(ball=(60, 20)).place(a4=(85, 25))
    assert blocks(blocks(match, "a5"), "h7").calls == []
