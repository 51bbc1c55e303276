"""S1, S31, S48, S49: time and the shoot-out. And whole matches cite only tournament clauses."""

import pytest

from referee.rulebook import all_clauses
from referee.rules import Score
from referee.rules.fistf import CITATIONS
from referee.rules.rule_sets import RULE_SETS
from tests.rules.line_ups import goal, kick_off, shoot_out_shot
from tests.rules.notation import Match, football
from tests.rules.players import Players

SEEDS = [list(RULE_SETS).index("fistf") + n * len(RULE_SETS) for n in range(6)]
"""Those with which `Players` choose the tournament rules."""


def first_half(*options: str) -> Match:
    return kick_off(football("kick_off:home", options, "fistf"), "home")


def drawn(*options: str) -> Match:
    return kick_off(first_half(*options).tick(901), "away", -1).tick(901)


def shoot_out() -> Match:
    return kick_off(drawn("extra-time"), "home").tick(601).say("toss", "home").forget()


@pytest.mark.parametrize(
    ("options", "said"), [(["extra-time"], None), (["golden-goal"], None), ([], "extra_time"), ([], None)]
)
def test_s1_extra_time_is_sudden_death_however_it_is_asked_for(options, said):
    match = kick_off(drawn(*options).say(said) if said else drawn(*options), "home").tick(100)
    assert match.phase == "OpenPlay home"
    assert goal(match, "home").prompt == "Full time: won by red, 1-0"


def test_s1_the_whistle_falls_with_a_winning_goal_that_is_cancelled():
    match = goal(kick_off(drawn("extra-time"), "home"), "home")
    assert match.standing[-2:] == ["S30 goal home", "S1 full_time home"]
    match.say("play_on", call=match.umpire.log.standing[-2].number)
    assert (match.state.score, match.phase) == (Score(), "OpenPlay home")


def test_s1_a_goal_in_normal_time_ends_nothing():
    assert goal(first_half("extra-time"), "home").phase == "kick_off away"


@pytest.mark.parametrize(("flicked_s", "goals"), [(899.9, 1), (900.2, 0)])
def test_s31_a_shot_counts_if_it_was_flicked_before_time(flicked_s, goals):
    match = first_half().move(ball=(450, 0), h7=(420, 0))
    match.tick(flicked_s - match.state.clock.played_s(match.t)).strike("h7", 0).tick(0.3)
    assert match.touch("ball").roll((630, 0)).settle().state.score == Score(goals, 0)


def test_s31_a_penalty_is_still_taken_with_one_flick():
    match = first_half().say("award", "home", award="penalty").tick(1000).place(ball=(490, 0), h7=(460, 0))
    assert match.phase == "penalty home"
    assert match.flick("h7", "ball", ball=(520, 0)).calls[-1] == "S1 half_time away"


def test_s48_the_sides_take_turns_from_five_spots_across_the_line_until_one_leads():
    match, spots = shoot_out(), []
    for _ in range(6):
        spots.append(match.state.phase.at.y)
        assert shoot_out_shot(match, "home", True).phase == "shoot_out away"
        shoot_out_shot(match, "away", len(spots) < 6)
    assert spots == [-384, -200, 0, 200, 384, -384]
    assert match.calls[-2:] == ["S48 shoot_out_miss away", "S48 full_time home"]


def test_s49_a_shot_that_does_not_touch_the_ball_is_replayed_once():
    def whiffed(match: Match) -> Match:
        return match.place(ball=(315, 0), h9=(285, 0)).flick("h9", nearest_mm=3)

    assert whiffed(whiffed(shoot_out())).calls == ["S49 shoot_out home", "S49 shoot_out_miss home"]
    assert shoot_out_shot(whiffed(shoot_out()), "home", True).state.shoot_out_score == Score(1, 0)


def test_s49_the_keeper_need_not_keep_still():
    match = shoot_out().place(ball=(315, 0), h9=(285, 0)).move(ak=(590, 0)).strike("h9").move(ak=(590, 30))
    assert match.touch("ball").touch("ball>ak").settle().calls == ["S48 shoot_out_miss home"]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_call_cites_the_boxed_game(seed):
    players = Players(seed, doubt=0.05).say("extra_time")
    for _ in range(150):
        players.take_a_turn()
    cited = {decision.call.rule for decision in players.decisions} - {None}
    assert len(cited) > 3
    assert [rule for rule in cited if not rule.startswith("S")] == []


def test_the_book_and_the_code_agree_on_what_replaces_each_boxed_clause():
    book = [(boxed, each.id) for each in all_clauses().values() for boxed in each.replaces]
    assert sorted(boxed for boxed, _ in book) == sorted(id_ for id_ in all_clauses() if id_.startswith("F"))
    assert CITATIONS.items() <= set(book)
