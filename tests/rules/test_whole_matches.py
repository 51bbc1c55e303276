"""A match in each rule set, from the toss to the final whistle."""

from referee.rules import Score
from tests.rules.line_ups import gather, goal, kick_at_goal, kick_off, score_try, shoot_out_shot
from tests.rules.notation import Match, football, rugby


def scores(match: Match) -> list[str]:
    return [f"{call.kind} {call.team} {call.points}" for call in match.made if call.points]


def drop_goal(match: Match, team: str) -> Match:
    return kick_at_goal(match.say("drop_kick", team), team, by=f"{team[0]}9")


def penalty_goal(match: Match, team: str) -> Match:
    """The defence interferes twice in one run."""
    runner, blocker = f"{team[0]}9", "a4" if team == "home" else "h7"
    for _ in range(2):
        match.flick(runner, "ball").flick(blocker, "ball")
    return kick_at_goal(match, team)


def into_touch(match: Match, team: str) -> Match:
    return match.flick(f"{team[0]}9", "ball", ball=(0, 430))


def test_football_through_extra_time_and_a_shoot_out():
    match = football("kick_off:home", ["extra-time"]).say("toss", "away")
    assert match.prompt == "Blue: take the kick-off"
    kick_off(match, "away").flick("a4", "ball", "ball>h7").flick("h9", "ball", ball=(200, 430))
    match.place(ball=(200, 399), a5=(200, 425)).flick("a5", "ball", ball=(150, 300)).flick("a9")
    kick_off(goal(match, "home"), "away").tick(600)

    kick_off(match, "home", -1).move(ball=(-400, 0), h7=(-370, 0)).flick("h7", "ball", ball=(-630, 200))
    match.place(ball=(-540, 120), a2=(-570, 120)).flick("a2", "ball", ball=(-200, 50))
    kick_off(goal(match, "away"), "home").tick(600)
    assert match.state.score == Score(1, 1)

    kick_off(goal(kick_off(match, "away"), "away"), "home").tick(180)
    kick_off(goal(kick_off(match, "home", 1), "home"), "away").tick(180)
    for team, results in (("away", [1, 1, 0, 1, 0]), ("home", [0, 1, 1, 0, 1]), ("away", [0]), ("home", [1])):
        for result in results:
            shoot_out_shot(match, team, bool(result))

    assert (match.state.score, match.prompt) == (Score(2, 2), "Full time: won by red, 4-3 on shots")
    assert [
        call for call in match.calls if not call.startswith(("F5 shoot_out_", "F2 under", "F3 under"))
    ] == [
        "noted away",
        "F14 possession home",
        "F24 throw_in away",
        "F13 possession home",
        "F21 goal home",
        "F2 half_time home",
        "F2 change_of_ends home",
        "F27 goal_kick away",
        "F21 goal away",
        "F2 half_time away",
        "F21 goal away",
        "F3 half_time home",
        "F3 change_of_ends home",
        "F21 goal home",
        "F5 shoot_out away",
        "F5 full_time home",
    ]


def test_fistf_with_a_foul_a_card_and_a_golden_goal():
    match = kick_off(football("kick_off:home", ["golden-goal"], "fistf"), "home")
    match.flick("h7", "h10", "ball", ball=(80, 40)).say("yellow_card", "home")
    assert match.calls[1:] == ["S5 free_kick away", "S21 card home"]
    match.place(ball=match.last.at or match.state.phase.at).flick("a5", "ball", ball=(-200, -100))
    kick_off(goal(match, "away"), "home").tick(900)
    kick_off(goal(kick_off(match, "away", -1).flick("a4"), "home"), "away").tick(900)
    goal(kick_off(match, "home").tick(400), "home")
    assert (match.state.score, match.prompt) == (Score(2, 1), "Full time: won by red, 2-1")
    assert match.calls[-1] == "S1 full_time home"


def test_rugby_union():
    match = gather(kick_off(rugby("kick_off:home"), "home"), "home")
    kick_at_goal(score_try(match, "home"), "home")
    penalty_goal(gather(kick_off(match, "away"), "away"), "away")
    into_touch(gather(kick_off(match, "home"), "home").tick(1200), "home")
    assert match.calls[-2:] == ["R54 line_out away", "R2 half_time away"]

    kick_at_goal(score_try(gather(kick_off(match, "away", -1), "away"), "away"), "away", scores=False)
    drop_goal(gather(kick_off(match, "home"), "home").tick(1200), "home")
    assert scores(match) == [
        "try home 5",
        "conversion home 2",
        "penalty_goal away 3",
        "try away 5",
        "drop_goal home 3",
    ]
    assert (match.state.score, match.prompt) == (Score(10, 8), "Full time: won by red, 10-8")


def test_rugby_league():
    match = gather(kick_off(rugby("kick_off:home", "rugby-league"), "away"), "away")
    kick_at_goal(score_try(match, "away"), "away")
    into_touch(gather(kick_off(match, "home"), "home"), "home")
    assert match.calls[-1] == "R57 scrum away"
    drop_goal(match.say("has_ball", "away").tick(1200), "away")

    penalty_goal(gather(kick_off(match, "home", -1), "home"), "home")
    gather(kick_off(match, "away").flick("a9"), "home").tick(1200)
    kick_at_goal(score_try(match, "home"), "home")
    assert scores(match) == [
        "try away 4",
        "conversion away 2",
        "drop_goal away 1",
        "penalty_goal home 2",
        "try home 4",
        "conversion home 2",
    ]
    assert (match.state.score, match.prompt) == (Score(8, 7), "Full time: won by red, 8-7")


def test_rugby_sevens_with_the_points_of_1978():
    match = gather(kick_off(rugby("kick_off:home", "rugby-sevens", ["1978-points"]), "home"), "home")
    kick_at_goal(score_try(match, "home"), "home")
    assert match.prompt == "Red: take the kick-off"
    into_touch(gather(kick_off(match, "home"), "home").tick(420), "home")

    penalty_goal(gather(kick_off(match, "away", -1), "away"), "away")
    drop_goal(gather(kick_off(match, "away"), "away").tick(420), "away")
    assert (match.state.score, match.prompt) == (Score(6, 6), "Full time: a draw, 6-6")
