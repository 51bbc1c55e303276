"""Corrections made after the match, when the play that followed cannot be played again."""

import random

import pytest

from referee.rules import NOTICES, Call, CallKind, InputKind, Score
from referee.rules.engine import periods
from referee.rules.rule_sets import RULE_SETS
from referee.table.pieces import Team
from tests.rules.engine.test_periods import drawn, second_half, shoot_out, shots
from tests.rules.line_ups import gather, goal, kick_at_goal, kick_off, score_try
from tests.rules.notation import Match, football, rugby
from tests.rules.players import Players

FOOTBALLS = ("football", "fistf")
RUGBIES = ("rugby-union", "rugby-sevens", "rugby-league")


def correct(match: Match, kind: str, brief: str) -> Match:
    """The first call that stands and begins so, in these rules' numbers, when the recording ended."""
    rule, space, rest = brief.partition(" ")
    brief = match.state.rules.cite(rule) + space + rest
    place = next(place for place, call in enumerate(match.standing) if call.startswith(brief))
    return say_of(match, kind, match.umpire.log.standing[place].number)


def say_of(match: Match, kind: str, number: int) -> Match:
    match.wait(-0.01)
    return match.say(kind, call=number)


def calls(match: Match) -> list[Call]:
    return [decision.call for decision in match.umpire.log.standing]


def winner(match: Match) -> Team | None:
    assert periods.is_over(match.state)
    return [call for call in calls(match) if call.kind is CallKind.FULL_TIME][-1].team


def finished(match: Match) -> Match:
    return match.say("clock", clock_s=1, period=2).say("end_period")


def one_nil(rules: str = "football") -> Match:
    match = goal(kick_off(football("kick_off:home", rules=rules), "home"), "home")
    return finished(kick_off(match, "away"))


def converted(rules: str) -> Match:
    match = gather(kick_off(rugby("kick_off:home", rules), "home"), "home")
    kick_at_goal(score_try(match, "home"), "home")
    return finished(kick_off(match, match.state.phase.team))


@pytest.mark.parametrize("rules", FOOTBALLS)
@pytest.mark.parametrize("kind", ["no", "play_on", "undo"])
def test_a_disallowed_goal_is_not_asked_about_at_the_kick_off_and_yes_gives_it_back(rules, kind):
    match = one_nil(rules)
    first = match.standing
    correct(match, kind, "F21 goal")
    assert (match.state.score, winner(match), len(match.standing)) == (Score(), None, len(first))
    assert (correct(match, "yes", "F21").state.score, match.standing) == (Score(1, 0), first)


@pytest.mark.parametrize("rules", FOOTBALLS)
def test_a_goal_can_go_to_the_other_side(rules):
    match = correct(one_nil(rules), "other_team", "F21 goal")
    assert (match.state.score, winner(match)) == (Score(0, 1), "away")


@pytest.mark.parametrize("rules", RUGBIES)
@pytest.mark.parametrize("kind", ["no", "play_on", "undo", "other_team"])
def test_a_try_takes_its_conversion_with_it_and_brings_it_back(rules, kind):
    match = converted(rules)
    first, points = match.standing, match.state.rules.points[CallKind.TRY]
    assert match.state.score == Score(points + 2, 0)
    correct(match, kind, "R32 try")
    assert match.state.score == Score(0, points if kind == "other_team" else 0)
    assert winner(match) == ("away" if kind == "other_team" else None)
    assert len(match.standing) == len(first) - 1
    say_of(match, "yes", next(each.number for each in match.umpire.log.standing if each.call.amends))
    assert (match.state.score, match.standing) == (Score(points + 2, 0), first)


@pytest.mark.parametrize("rules", RUGBIES)
def test_a_conversion_falls_alone(rules):
    match = correct(converted(rules), "other_team", "R44 conversion")
    assert match.state.score == Score(match.state.rules.points[CallKind.TRY], 0)


def narrowly_refused(rules: str = "football") -> Match:
    match = kick_off(football("kick_off:home", rules=rules), "home").move(ball=(450, 0), h7=(420, 0))
    return match.flick("h7", "ball", ball=(609.5, 0))


@pytest.mark.parametrize("rules", FOOTBALLS)
def test_yes_gives_a_goal_that_was_narrowly_refused_and_leaves_the_play_that_followed(rules):
    match = finished(narrowly_refused(rules).flick("h2").flick("a4", "ball", ball=(300, 430)))
    later = match.standing[2:-1]
    correct(match, "yes", "F21 play_on home?")
    assert (match.state.score, winner(match), match.standing[2:-1]) == (Score(1, 0), "home", later)


def test_a_refused_goal_that_the_players_gave_themselves_is_not_asked_about_twice():
    match = finished(kick_off(narrowly_refused(), "away"))
    assert match.standing[1:3] == ["F21 play_on home?", "F21 goal home?"]
    correct(match, "yes", "F21 play_on home?")
    assert (match.state.score, [call for call in match.standing if "?" in call]) == (Score(1, 0), [])


def test_a_refused_try_that_the_players_converted_gets_its_conversion():
    match = rugby("loose:home", ball=(530, 100)).flick("h9", "ball", ball=(585, 100), h9=(513.8, 100))
    finished(kick_off(kick_at_goal(match.place(ball=(250, 100)), "home"), "away"))
    assert (match.standing[0], match.state.score) == ("R32 loose_ball away?", Score(7, 0))
    assert correct(match, "yes", "R32").state.score == Score(7, 0)
    assert [call for call in match.standing if "?" in call] == []


def test_a_goal_that_an_offside_stopped_counts_and_can_be_disallowed_in_its_turn():
    match = football(ball=(350, 0), h7=(500, 100), a4=(400, 200), ak=(590, 0), options=["strict-offside"])
    match.move(h9=(320, 0)).flick("h9", "ball", ball=(630, 20))
    match.place(ball=(500, 100)).flick("a4", "ball", ball=(300, 430))
    assert correct(match, "play_on", "F40").standing == [
        "F40 play_on home",
        "F21 goal home",
        "F24 throw_in home",
    ]
    assert match.state.score == Score(1, 0)
    assert correct(match, "no", "F21").state.score == Score()
    assert correct(match, "yes", "F21").state.score == Score(1, 0)


def test_a_correction_made_at_the_table_is_what_a_later_one_goes_on_from():
    match = football().flick("h9", "ball", ball=(0, 430)).say("other_team")
    match.place(ball=(0, 399), h7=(0, 425)).flick("h7", "ball", ball=(0, 300)).flick("h7", "ball")
    assert correct(match, "other_team", "F24").standing == ["F24 throw_in away", "F26 free_kick away"]


def test_a_shoot_out_that_was_played_stays_a_shoot_out_when_the_draw_is_undone():
    match = kick_off(
        goal(kick_off(goal(second_half(options=["extra-time"]), "away"), "home"), "home"), "away"
    )
    match.tick(900)
    while match.phase.startswith("Interval"):
        kick_off(match, "home").tick(600)
    assert winner(shots(match, "hhhhh A")) == "away"
    correct(match, "no", "F21 goal away")
    assert (match.state.score, winner(match), len(match.state.shots)) == (Score(1, 0), "home", 6)


def test_a_match_that_was_thought_won_ends_in_a_draw_unless_the_players_are_still_at_the_table():
    match = kick_off(goal(second_half(options=["extra-time"]), "away"), "home").tick(900)
    assert correct(match, "no", "F21 goal").prompt == "Full time: a draw, 0-0"
    assert match.tick(1).prompt.endswith("kick off the first period of extra time")


def test_a_golden_goal_that_nobody_knew_of_does_not_end_the_match():
    match = kick_off(drawn("golden-goal"), "home")
    way = match.state.home_attacks
    match.move(ball=(way * 450, 0), h7=(way * 420, 0)).flick("h7", "ball", ball=(way * 609.5, 0))
    goal(match.flick("h2"), "away")
    assert winner(match) == "away"
    assert (correct(match, "yes", "F21 play_on").state.score, winner(match)) == (Score(1, 1), None)


def test_a_corrected_shot_may_settle_a_shoot_out_sooner_or_leave_it_open():
    match = shots(shoot_out(rules="fistf"), "Ha ha ha ha hA hA")
    assert winner(match) == "away"
    correct(match, "no", "F5 shoot_out_miss home")
    assert (winner(match), match.state.score, len(match.state.shots)) == ("home", Score(), 8)
    correct(correct(match, "no", "F5 shoot_out_goal home"), "no", "F5 shoot_out_miss away")
    assert winner(match) == "away"
    assert not periods.is_over(correct(shots(shoot_out(), "hhhhh A"), "no", "F5 shoot_out_goal").state)


def test_a_shot_that_was_called_saved_can_be_given():
    match = shoot_out().place(ball=(315, 0), h9=(285, 0)).flick("h9", "ball", ball=(560, 0))
    assert correct(match, "no", "F5 shoot_out_miss").state.shots == (("home", True),)


def test_a_knock_on_that_ended_the_match_can_be_cancelled_without_bringing_the_match_back():
    match = kick_off(rugby("kick_off:home"), "home").say("clock", clock_s=1199, period=2)
    match.flick("h9", "ball", ball=(300, 40), h9=(100, 40))
    assert match.standing[-2:] == ["R14 scrum away", "R2 full_time"]
    assert winner(correct(match, "play_on", "R14")) is None


@pytest.mark.parametrize(("points", "won_by"), [(0, "home"), (1, None), (2, "away")])
def test_the_full_time_call_follows_a_score_that_is_set_after_it(points, won_by):
    match = one_nil().say("score", "away", points=points)
    assert (match.state.score, winner(match)) == (Score(1, points), won_by)
    assert winner(match.say("undo")) == "home"


def test_a_score_that_has_been_set_is_the_last_word():
    match = one_nil().say("score", "home", points=0)
    assert correct(match, "no", "F21 goal").state.score == Score()


def test_a_missed_goal_that_has_been_put_on_the_score_is_not_asked_about():
    match = kick_off(football("kick_off:home"), "home").say("score", "home", points=1).forget()
    assert kick_off(match.flick("ball", ball=(200, 0)), "away").calls == []
    assert kick_off(match.flick("ball", ball=(200, 0)), "away").calls == ["F21 play_on away?"]


def test_other_team_on_an_appeal_leaves_the_restart_that_was_due():
    match = football().flick("h9", "ball", ball=(0, 430)).say("appeal", "away")
    assert match.umpire.log.question
    assert (match.say("other_team").phase, match.umpire.log.question) == ("throw_in away", None)


def test_a_clock_that_is_set_before_the_kick_off_does_not_make_the_other_way_round_a_second_half():
    match = kick_off(football("kick_off:home").say("clock", clock_s=60), "home", -1)
    assert (match.state.period.name, match.state.clock.played_s(match.t) > 60) == ("first half", True)
    assert kick_off(match, "away", 1).state.period.name == "second half"


def with_a_score(seed: int) -> Match:
    """The first such match under the rules that the seed picks."""
    match = Players(seed, disobedience=0, loss=0, meddling=0)
    while not periods.is_over(match.state):
        match.take_a_turn()
    # Cancelling a golden goal takes the whistle with it.
    will_do = match.state.score.total and not periods.won_by_golden_goal(match.state)
    return match if will_do else with_a_score(seed + len(RULE_SETS))


@pytest.mark.parametrize("seed", range(len(RULE_SETS)))
def test_in_a_simulated_match_a_correction_changes_only_its_own_flick(seed):
    match, dice = with_a_score(seed), random.Random(seed)
    first, score = calls(match), match.state.score
    rulings = [
        call for call in first if call.sure and call.kind not in NOTICES and "shoot_out" not in call.kind
    ]
    scores = [call for call in rulings if call.points]
    for call in scores[:3] + dice.sample(rulings, 3):

        def say(kind: InputKind, ruling_id=call.ruling_id) -> None:
            standing = match.umpire.log.standing
            say_of(match, kind, next(each.number for each in standing if each.call.ruling_id == ruling_id))

        say(dice.choice([InputKind.OTHER_TEAM, InputKind.PLAY_ON]))
        now = calls(match)
        changed = {each.ruling_id for each in now} ^ {each.ruling_id for each in first}
        others = [each for each in changed if not 0 <= each.t - call.t < 1]
        assert [each.kind for each in others] in ([], [CallKind.CONVERSION], [CallKind.KICK_MISSED])
        assert call.kind is CallKind.TRY or not others
        added = (sum(each.points or 0 for each in now if each.team is team) for team in Team)
        assert (match.state.score, winner(match)) == (Score(*added), periods.winner(match.state))
        say(InputKind.YES)
        assert (match.state.score, len(calls(match))) == (score, len(first))
