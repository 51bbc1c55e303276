"""Statistics and moves from the rendered footage, against values worked out from the renderer's labels."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from referee.output.stats import statistics
from referee.output.stats.keyframes import keyframes
from referee.store.record import read_record
from referee.table.pieces import BALL
from tests.samples import truth_of

FPS = 50
TEAMS = ("home", "away")


@pytest.fixture
def reviewed(review_of):
    def review(clip):
        folder, _ = review_of(clip)
        record = folder / "match.db"
        return read_record(record, pytest.fail), truth_of(clip)

    return review


def by_team(teams):
    counted = Counter(teams)
    return tuple(counted[team] for team in TEAMS)


def touches(truth):
    """Of the ball, each as its time and team."""
    return [(each["t"], each["between"][1]) for each in truth["touches"] if each["between"][0] == "ball"]


def awarded(truth, kind):
    return by_team(call["team"] for call in truth["calls"] if call["call"] == kind)


def misses(truth):
    """The flicks that lost the ball without touching it."""
    lost = (call for call in truth["calls"] if call["call"] == "possession")
    missed = (call for call in lost if not any(call["t"] <= t <= call["known"] for t, _ in touches(truth)))
    return by_team(call["team"] for call in missed)[::-1]


def spells(truth):
    """Each runs from a touch of a dead ball, or a change of possession, to the next call."""
    start = {"call": "kick_off", "team": truth["start"].split(":")[1], "known": 0.0}
    for call, following in pairwise([start, *truth["calls"], {"known": truth["frames"] / FPS}]):
        restarts = (t for t, _ in touches(truth) if t > call["known"])
        from_t = call["known"] if call["call"] == "possession" else next(restarts, following["known"])
        yield call["team"], from_t, following["known"]


def ball_errors_mm(history, truth):
    """In every frame in which the ball is moving, and in every other, while the record runs."""
    labelled = np.array(truth["ball_by_frame"])[:, :2]
    [keys] = (np.array(track.keys) for track in keyframes(history) if track.piece == BALL)
    t = np.arange(len(labelled)) / FPS
    drawn = np.column_stack([np.interp(t, keys[:, 0], keys[:, axis]) for axis in (1, 2)])
    errors = np.linalg.norm(drawn - labelled, axis=1)
    moving = np.linalg.norm(np.gradient(labelled, axis=0), axis=1) > 0.1
    return errors[moving], errors[~moving]


def test_a_passage_of_football_has_its_labelled_figures_and_moves(reviewed):
    history, truth = reviewed("football-pi/passage")
    result = statistics(history)
    rows = {row.name: (row.home, row.away) for row in result.rows}

    assert rows["touches"] == by_team(team for _, team in touches(truth))
    assert rows["misses"] == misses(truth) != (0, 0)
    assert rows["goals"] == rows["shots"] == rows["shots_on_target"] == awarded(truth, "goal")
    assert rows["throw_ins"] == awarded(truth, "throw_in")
    assert (rows["corners"], rows["goal_kicks"]) == (awarded(truth, "corner"), awarded(truth, "goal_kick"))
    assert rows["free_kicks"] == rows["fouls"][::-1] == awarded(truth, "free_kick")

    held_s = [sum(to_t - from_t for side, from_t, to_t in spells(truth) if side == team) for team in TEAMS]
    assert rows["possession_time"] == pytest.approx(held_s, abs=0.5)
    ball = np.array(truth["ball_by_frame"])[:, :2]
    in_play = np.concatenate([ball[round(a * FPS) : round(b * FPS)] for _, a, b in spells(truth)])
    assert rows["territory"][0] == pytest.approx(100 * np.mean(in_play[:, 0] > 0), abs=2)

    [shot], struck_t = result.shots, truth["calls"][-1]["t"]
    assert shot.t == pytest.approx(struck_t, abs=0.1)
    assert shot.start == pytest.approx(ball[round(struck_t * FPS)], abs=2)

    moving_mm, still_mm = ball_errors_mm(history, truth)
    assert np.median(moving_mm) < 3
    assert np.percentile(moving_mm, 95) < 12
    assert np.percentile(still_mm, 99) < 4


@pytest.mark.parametrize(
    ("clip", "shown"),
    [
        ("rugby-pi/knock_on", {"passes": (1, 0), "knock_ons": (1, 0), "scrums": (0, 1)}),
        (
            "rugby-webcam/penalty_kick",
            {
                **{"kicks_for_ground": (1, 0), "misses": (0, 1), "offsides": (1, 0), "penalties": (0, 1)},
                **{"kicks_at_goal": (0, 1), "kicks_scored": (0, 1), "penalty_goals": (0, 1)},
            },
        ),
    ],
)
def test_a_rugby_clip_has_its_labelled_touches_and_incidents(reviewed, clip, shown):
    history, truth = reviewed(clip)
    rows = (row for row in statistics(history).rows if row.unit == "count" and (row.home or row.away))
    counts = {row.name: (row.home, row.away) for row in rows if row.name not in ("flicks", "plays", "blocks")}
    assert counts == {**shown, "touches": by_team(team for _, team in touches(truth))}
