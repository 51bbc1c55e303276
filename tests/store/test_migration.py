"""A stored result is a fact, in every format, whatever becomes of the rules.

Each fixture was written by the code of its format, and is never remade. Red scored, and that was overruled;
each side scored; blue's score was set to 3; and the match was ended.
"""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

import referee
from referee.rules import CallKind, Reason
from referee.rules.engine.judging import swapping
from referee.rules.engine.rulings import Ruling
from referee.rules.football import ball_out, fouls
from referee.rules.options import OPTIONS
from referee.rules.rule_sets import RULE_SETS
from referee.store.record import read_record
from referee.store.repository import MatchRepository

STANDING = [(1, "under_way"), (5, "play_on"), (3, "goal"), (4, "goal"), (7, "noted"), (8, "half_time")]
BLUES_GOAL, REDS_GOAL = 3, 4


def nags(scene, touch):
    return Ruling(scene.call(CallKind.ADVICE, scene.phase.team, "F1", Reason.TOO_CLOSE))


CHANGES = {
    "the same rules": {},
    "no goals": {ball_out.over_goal_line: ()},
    "one more notice": {fouls.defender_first: (nags, fouls.defender_first)},
}


@pytest.fixture(params=CHANGES)
def rules(request, monkeypatch):
    monkeypatch.setitem(RULE_SETS, "football", swapping(CHANGES[request.param])(RULE_SETS["football"]))
    return request.param


@pytest.fixture(params=[1, 2, 3], ids="format {}".format)
def folder(request, tmp_path):
    (folder := tmp_path / "match").mkdir()
    shutil.copyfile(Path(__file__).with_name(f"corrected-{request.param}.db"), folder / "match.db")
    return folder


def standing(match):
    return [(call.number, call.kind) for call in match.calls if call.stands]


def results(match):
    """As the library lists it, and by the one final whistle that stands."""
    [listed] = MatchRepository(match.folder.parent).summaries()
    [whistle] = [call for call in match.calls if call.stands and call.kind == "full_time"]
    assert (listed.result.score.home, listed.result.score.away) == match.score
    assert (listed.result.finished, listed.result.winner) == (True, whistle.team)
    return match.score, whistle.team


def test_it_opens_as_it_stood(folder, rules):
    match = referee.open_match(folder)
    assert (standing(match)[:6], results(match)) == (STANDING, ((1, 3), "away"))
    assert match.statistics()["score"] == {"home": 1, "away": 3}
    differs = read_record(folder / "match.db", pytest.fail).differs_from
    assert differs or rules == "the same rules"


def test_it_can_be_mended_whatever_todays_rules_say(folder, rules):
    match = referee.open_match(folder)
    match.correct(BLUES_GOAL, "other_team")
    assert results(match) == ((2, 2), None)
    match.add_score("home", "goal", 1.0)
    assert results(match) == ((3, 2), "home")
    match.correct(BLUES_GOAL, "restore")
    match.correct(REDS_GOAL, "play_on")
    match.set_score("away", 0)
    assert results(match) == results(referee.open_match(folder)) == ((1, 0), "home")


@pytest.mark.parametrize("rules", ["one more notice"], indirect=True)
def test_judging_again_gives_a_correction_to_its_own_incident(folder, rules, tmp_path):
    again = referee.open_match(folder).judge_again(tmp_path / "again")
    kinds = [kind for _, kind in standing(again)]
    assert "advice" in kinds
    assert [kind for kind in kinds if kind in ("goal", "play_on")] == ["play_on", "goal", "goal"]
    assert again.score == (1, 3)


@pytest.fixture
def without_strict_offside():
    """The options are put back in their order, which is the order in which they are applied and listed."""
    with patch.dict(OPTIONS):
        del OPTIONS["strict-offside"]
        yield


def test_it_opens_though_one_of_its_options_has_gone(folder, without_strict_offside, tmp_path):
    match = referee.open_match(folder)
    match.export("page", tmp_path / "report.html")
    match.export("calls-json", tmp_path / "calls.json")
    assert results(match) == ((1, 3), "away")
    assert json.loads((tmp_path / "calls.json").read_text())["score"] == {"home": 1, "away": 3}
    assert match.judge_again(tmp_path / "again").score == (1, 3)
