import pytest

from referee.events import ViewBack, ViewLost
from referee.output.stats import ShotOutcome, statistics
from referee.rules.rule_sets import RULE_SETS
from referee.table.blindness import Blindness
from referee.table.geometry import Measured
from referee.table.pieces import Team
from tests.output.recorded import counts, figures, football, history_of, simulated
from tests.rules.line_ups import kick_off


def in_front_of_goal(**details):
    return football(ball=(450, 0), h9=(420, 0), ak=(585, 30), a4=(550, 150), a5=(560, -150), **details)


def passes(match):
    return figures(match)["passes"], figures(match)["passes_completed"]


def test_plays_blocks_touches_and_misses_are_each_sides_own():
    match = football().flick("h9", "ball", ball=(30, 0), h9=(0, 0)).flick("a5", a5=(120, -40))
    match.flick("h9", nearest_mm=5, h9=(40, 25)).flick("a4", "ball", ball=(10, -20), a4=(40, 5))
    assert counts(match) == {
        "flicks": (2, 2),
        "plays": (2, 1),
        "blocks": (0, 1),
        "touches": (1, 1),
        "misses": (1, 0),
    }


def test_positioning_flicks_brushed_figures_and_a_dead_ball_are_not_counted():
    match = football().flick("h9", "ball", ball=(30, 0)).flick("a5", a5=(153, -100))
    match.strike("h9").touch("ball").roll((50, 430)).touch("ball>a4").settle()
    match.flick("h7", h7=(0, 300)).flick("a4", a4=(60, 300))
    assert counts(match) == {
        "flicks": (2, 0),
        "plays": (2, 0),
        "touches": (2, 0),
        "passes": (1, 0),
        "throw_ins": (0, 1),
    }


def test_a_pass_is_completed_by_a_team_mates_touch_and_a_dribble_is_no_pass():
    match = football().flick("h9", "ball", ball=(20, 0)).flick("h9", "ball", ball=(20, 90))
    assert passes(match) == ((0, 0), (0, 0))
    assert passes(match.flick("h7", "ball", ball=(50, 90))) == ((1, 0), (1, 0))
    assert passes(match.flick("h7", "ball", "ball>h9", ball=(0, 20))) == ((2, 0), (2, 0))


def test_a_pass_fails_if_it_is_cut_out_or_the_team_mate_misses_it():
    assert passes(football().flick("h9", "ball", "ball>a4", ball=(80, 40))) == ((1, 0), (0, 0))
    missed = football().flick("h9", "ball", ball=(20, 90)).flick("h7", nearest_mm=8, h7=(40, 120))
    assert passes(missed) == ((1, 0), (0, 0))


def test_nothing_is_passed_across_an_unseen_stretch():
    match = football().flick("h9", "ball", ball=(20, 90))
    match.send(ViewLost(match.wait(1), Blindness.DARK)).send(ViewBack(match.wait(5), match.layout, True))
    assert passes(match.flick("h7", "ball", ball=(50, 90))) == ((0, 0), (0, 0))


def test_a_goal_is_a_shot_on_target_with_its_call():
    match = in_front_of_goal().flick("h9", "ball", ball=(620, -20))
    [shot] = statistics(history_of(match)).shots
    assert (shot.team, shot.start, shot.end, shot.outcome) == (
        Team.HOME,
        (450, 0),
        (620, -20),
        ShotOutcome.SCORED,
    )
    assert history_of(match).call(shot.call).call.kind == "goal"
    assert counts(match).items() >= {"goals": (1, 0), "shots": (1, 0), "shots_on_target": (1, 0)}.items()
    assert "passes" not in counts(match)


@pytest.mark.parametrize("keeper_moves", [False, True])
def test_a_save_is_one_shot_and_the_keepers_touch(keeper_moves):
    match = in_front_of_goal().strike("h9").touch("ball").move(ball=(565, 28))
    if keeper_moves:
        match.strike("ak", 0.02).touch("ball", moving=True).settle("h9")
    else:
        match.touch("ball>ak")
    assert counts(match.settle(ball=(520, 80))) == {
        "shots": (1, 0),
        "shots_on_target": (1, 0),
        "saves": (0, 1),
        "flicks": (1, 0),
        "plays": (1, 0),
        "touches": (1, 1),
    }


def test_a_keeper_that_stops_a_ball_going_wide_has_made_no_save():
    match = in_front_of_goal().move(ak=(585, 110)).strike("h9").touch("ball").move(ball=(565, 100))
    assert "saves" not in counts(match.touch("ball>ak").settle())


@pytest.mark.parametrize(
    ("start", "end", "height_mm", "outcomes"),
    [
        ((450, 0), (620, 100), 0, [ShotOutcome.MISSED]),
        ((450, 0), (620, 0), 80, [ShotOutcome.MISSED]),
        ((200, 0), (620, 0), 0, [ShotOutcome.NOT_GIVEN]),
        ((200, 0), (620, 100), 0, []),
        ((450, 0), (620, 300), 0, []),
        ((450, 0), (550, 0), 0, []),
        ((-450, 0), (-620, 0), 0, []),
    ],
    ids=["wide", "over", "too far out", "long ball", "by the corner", "short", "own goal"],
)
def test_what_is_a_shot(start, end, height_mm, outcomes):
    match = in_front_of_goal().move(ball=start, h9=(start[0] - 30, 0))
    match.flick("h9", "ball", ball=end, height=Measured(height_mm))
    assert [shot.outcome for shot in statistics(history_of(match)).shots] == outcomes


def test_the_figures_follow_a_correction():
    match = in_front_of_goal().flick("h9", "ball", ball=(620, -20)).say("play_on")
    after = statistics(history_of(match))
    assert ([shot.outcome for shot in after.shots], after.corrected_calls) == ([ShotOutcome.NOT_GIVEN], 1)
    assert "goals" not in counts(match)
    assert counts(football().flick("h9", "ball", ball=(50, 430)).say("other_team"))["throw_ins"] == (1, 0)


def test_a_correction_after_play_has_moved_on_changes_its_call_and_not_the_play_since():
    match = in_front_of_goal().flick("h9", "a4", "ball", ball=(620, -20))
    match.place(ball=match.last.at, a4=(580, 150)).flick("a4", "ball", ball=(300, 100)).tick(5)
    before, was = figures(match), counts(match)
    match.say("play_on", call=1)
    assert (was["fouls"], "goals" in was, "fouls" in counts(match)) == ((1, 0), False, False)
    assert [shot.outcome for shot in statistics(history_of(match)).shots] == [ShotOutcome.SCORED]
    assert (figures(match)["goals"], figures(match)["touches"]) == ((1, 0), before["touches"])
    assert figures(match)["possession_time"] == pytest.approx(before["possession_time"], abs=0.1)


def test_a_flick_that_was_taken_back_never_happened():
    assert counts(football().flick("h9", "ball", ball=(50, 430)).say("undo")) == {}


def test_a_question_counts_by_its_best_guess_until_it_is_answered():
    match = football().flick("h9", "ball", ball=(50, 409.5))
    assert (statistics(history_of(match)).open_questions, figures(match)["throw_ins"]) == (1, (0, 0))
    match.say("yes")
    assert (statistics(history_of(match)).open_questions, figures(match)["throw_ins"]) == (0, (0, 1))


def test_offences_count_against_the_offender_and_restarts_for_the_other_side():
    foul = counts(football().flick("h9", "a4", "ball", ball=(30, 0)))
    assert (foul["fouls"], foul["free_kicks"], foul.get("offsides")) == ((1, 0), (0, 1), None)
    offside = counts(football(h7=(450, 100)).flick("h9", "ball", ball=(300, 0)))
    assert (offside["offsides"], offside["free_kicks"], offside.get("fouls")) == ((1, 0), (0, 1), None)
    blocked = counts(football().flick("h9", "ball", ball=(30, 0)).flick("a4", "ball", ball=(0, 0)))
    assert (blocked["illegal_blocks"], blocked["blocks"]) == ((0, 1), (0, 1))


def test_a_restart_that_is_taken_again_was_won_once():
    match = football().flick("h9", "ball", ball=(50, 430))
    match.place(ball=(50, 399), a4=(50, 425)).flick("a4", "ball", ball=(50, 300), a4=(50, 410)).say("retake")
    assert (match.last.kind, figures(match)["throw_ins"]) == ("throw_in", (0, 1))


def test_tournament_rules_have_their_own_words_and_cards():
    match = football(rules="fistf").say("yellow_card", "away")
    rows = {row.name: (row.label, row.home, row.away) for row in statistics(history_of(match)).rows}
    assert (rows["throw_ins"], rows["yellow_cards"]) == (("Flick-ins", 0, 0), ("Yellow cards", 0, 1))
    assert "red_cards" not in rows


def test_possession_is_time_with_the_ball_in_play_and_in_view():
    match = football().tick(0).flick("h9", "ball", ball=(100, 0)).tick(10)
    match.say("pause").tick(100).say("resume")
    match.send(ViewLost(match.t, Blindness.DARK)).send(ViewBack(match.wait(30), match.layout, False))
    match.flick("h9", nearest_mm=30, h9=(50, 50)).flick("a4", "ball", ball=(-100, 0)).tick(3)
    match.flick("a4", "ball", ball=(-100, 430)).tick(200)
    result = statistics(history_of(match))
    assert figures(match)["possession_time"] == pytest.approx((14.7, 7.5), abs=0.1)
    assert figures(match)["possession"] == pytest.approx((66.2, 33.8), abs=0.2)
    assert (result.in_play_s, result.unseen_s) == pytest.approx((22.2, 30), abs=0.1)
    assert result.duration_s == pytest.approx(match.t)


def test_home_attacks_the_same_way_on_the_maps_after_a_change_of_ends():
    match = football("kick_off:home")
    kick_off(match, Team.HOME, 1)
    kick_off(match.say("end_period"), Team.AWAY, -1)
    match.say("has_ball", "home").move(h9=(-420, 110), ball=(-450, 110)).flick("h9", "ball", ball=(-460, 110))
    match.tick(100).flick("h9", "ball", ball=(-620, 20))
    result = statistics(history_of(match))
    assert [(shot.start, shot.end) for shot in result.shots] == [((460, -110), (620, -20))]
    assert figures(match)["territory"][0] > 95
    assert result.ball_heat.seconds[5][21] > 100, "cells are 50 mm square, from (-600, -400)"
    assert result.figure_heat[Team.HOME].seconds[5][20] > 100 > result.figure_heat[Team.AWAY].seconds[5][20]


def test_a_match_with_nothing_in_it_has_figures_of_nothing():
    assert set(figures(football()).values()) == {(0, 0)}


@pytest.mark.parametrize("seed", range(len(RULE_SETS)))
def test_the_figures_of_an_unruly_match_add_up_under_every_rule_set(seed):
    players = simulated(seed, 50)
    history, rows = history_of(players), figures(players)
    result = statistics(history)
    assert 0 < sum(rows["possession_time"]) <= result.in_play_s + 1e-6 < result.duration_s - result.unseen_s
    assert (sum(rows["possession"]), sum(rows["territory"])) == pytest.approx((100, 100))
    assert 0 < sum(map(sum, result.ball_heat.seconds)) <= result.in_play_s + 1e-6
    for side, team in enumerate(Team):
        mine = {name: values[side] for name, values in rows.items()}
        assert mine["passes_completed"] <= mine["passes"] < mine["plays"] == mine["flicks"] - mine["blocks"]
        assert sum(shot.team is team for shot in result.shots) == mine.get("shots", mine.get("kicks_at_goal"))
    assert all(history.call(shot.call).stands for shot in result.shots if shot.call)
