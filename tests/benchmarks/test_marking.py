import math

import pytest

from benchmarks.accuracy.figures import figures_of, parse_limits, shortfalls, table_of
from benchmarks.accuracy.marking import Marks, mark_calls, mark_failure, mark_positions, worst

MISS = {"call": "possession", "team": "away", "t": 10.0, "known": 10.5}
THROW_IN = {"call": "throw_in", "team": "home", "t": 20.0, "known": 20.5, "at": [100, 400]}
GOAL = {"call": "goal", "team": "home", "t": 30.0, "known": 30.2}


def made(label, **changes):
    return {"number": 1, "sure": True, "decided_t": label["known"] + 0.25, **label, **changes}


def marked(labels, *calls):
    return mark_calls({"calls": labels}, list(calls))


@pytest.mark.parametrize(
    ("label", "changes", "verdicts"),
    [
        (MISS, {}, ["right"]),
        (MISS, {"sure": False}, ["asked"]),
        (MISS, {"sure": False, "team": "home"}, ["asked"]),
        (MISS, {"team": "home"}, ["wrong", "wrong"]),
        (MISS, {"t": 9.5}, ["wrong", "wrong"]),
        (MISS, {"t": 11.2, "decided_t": 11.3}, ["wrong", "wrong"]),
        (MISS, {"t": 9.8, "decided_t": 9.9}, ["wrong", "wrong"]),
        (MISS, {"call": "advice"}, ["wrong"]),
        (MISS | {"optional": True}, {}, []),
        (MISS | {"optional": True}, {"call": "advice"}, []),
        (THROW_IN, {"at": [135, 400]}, ["right"]),
        (THROW_IN, {"at": [145, 400]}, ["wrong", "wrong"]),
    ],
)
def test_the_verdict_on_a_call(label, changes, verdicts):
    assert marked([label], made(label, **changes)).verdicts == verdicts


def test_a_false_whistle_is_a_sure_call_that_wrongly_stops_play():
    marks = marked([], made(MISS), made(THROW_IN), made(THROW_IN, sure=False))
    assert (marks.false_whistles, marks.questions) == (1, 1)
    figures = figures_of(marks + Marks(seconds=120))
    assert (figures["whistles"], figures["questions"]) == (5, 1)


@pytest.mark.parametrize(
    ("calls", "missed", "invented"),
    [
        ([made(GOAL)], 0, 0),
        ([made(GOAL, sure=False)], 0, 0),
        ([], 1, 0),
        ([made(GOAL, team="away")], 1, 1),
        ([made(GOAL), made(MISS, number=2, withdraws=[1])], 1, 0),
        ([made(GOAL), made(MISS, number=2, call="drop_goal", points=3)], 0, 1),
    ],
)
def test_scores_go_by_the_calls_that_stand(calls, missed, invented):
    marks = marked([GOAL], *calls)
    assert (marks.scores, marks.scores_missed, marks.scores_invented) == (1, missed, invented)


def test_footage_that_is_refused_has_every_call_wrong():
    marks = mark_failure({"calls": [MISS, GOAL]}, "too dark")
    assert (marks.verdicts, marks.scores_missed) == (["wrong", "wrong"], 1)


def test_an_incident_gets_its_worst_verdict():
    assert worst(marked([MISS, GOAL], made(MISS), made(GOAL, sure=False)).verdicts) == "asked"
    assert worst([]) == "right"


def test_positions_are_marked_by_each_pieces_latest_row():
    rest = {"t": 2.0, "ball": [0, 0], "home": [[100, 0]], "away": [[-100, 0]]}
    tracks = """t,piece,team,x,y
0,ball,ball,50,50
0,h1,home,100,1
0,h2,home,200,0
0,a1,away,-100,0
1,ball,ball,0.3,0.4
1.5,a1,away,,
2.5,ball,ball,90,90
"""
    measures = {"game": "rugby", "length": 1200, "width": 800}
    marks = mark_positions({"start": "play:home", "rests": [rest]}, tracks, measures)
    assert (marks.ball_errors_mm, marks.base_errors_mm, marks.ghosts) == ([0.5], [1, math.inf], 1)
    assert marks.lost_share == pytest.approx(1 / 3)


def test_limits_are_floors_or_ceilings_and_are_not_met_by_silence():
    figures = figures_of(marked([MISS, GOAL], made(MISS)))
    assert shortfalls(figures, parse_limits("right=50,wrong=50")) == []
    assert len(shortfalls(figures, parse_limits("right=51,wrong=49,ball=1"))) == 3
    assert table_of({"club": figures}).splitlines()[1].split()[:6] == [
        "club",
        "0.0",
        "2",
        "50.0",
        "0.0",
        "50.0",
    ]
    with pytest.raises(ValueError, match="rihgt"):
        parse_limits("rihgt=90")
