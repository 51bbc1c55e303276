"""Finishing and mending a match, by the commands and by their twins in Python."""

import json
from contextlib import suppress

import pytest

from referee import InputError, open_match
from tests.store.stock import stored


@pytest.fixture
def folder(tmp_path):
    return stored(tmp_path / "matches" / "2025-03-01-1930", names=("Rovers", "United"))


@pytest.fixture
def matches(referee, tmp_path):
    return lambda *words: referee("matches", *words, "--home", tmp_path)


@pytest.fixture(params=["command", "python"])
def mend(request, matches):
    """Says whether the change was taken."""

    def by_command(folder, verb, *words):
        return matches(verb, folder, *words).status == 0

    def by_python(folder, verb, *words):
        with suppress(InputError):
            getattr(open_match(folder), verb.replace("-", "_"))(*words)
            return True
        return False

    return by_command if request.param == "command" else by_python


def test_a_match_is_ended_given_a_missed_goal_and_renamed(folder, mend, matches):
    home, away = open_match(folder).score
    assert [mend(folder, "end") for _ in range(2)] == [True, False]
    assert [mend(folder, "add-score", "united", "Goal", 2.5) for _ in range(2)] == [True, False]
    assert mend(folder, "rename", "United", "Zoë")
    match = open_match(folder)
    assert (match.finished, match.names, match.score) == (True, ("Rovers", "Zoë"), (home, away + 1))
    [goal] = [call for call in match.calls if (call.kind, call.t) == ("goal", 2.5)]
    assert goal.words in matches("show", "latest").out
    assert "Zoë" in goal.words
    assert mend(folder, "correct", goal.number, "play_on")
    assert open_match(folder).score == (home, away)
    assert mend(folder, "correct", goal.number, "restore")
    [rivalry] = json.loads(matches("head-to-head", "Zoë", "--json").out)
    assert list(rivalry.values())[-3:] == [away + 1, home, 0]


def test_the_judgement_that_is_chosen_counts(folder, mend, matches):
    def counting():
        return [each["counts"] for each in json.loads(matches("--json").out)]

    matches("judge", "latest", "--level", "strict")
    assert counting() == [True, False]
    assert mend(folder, "choose")
    assert counting() == [False, True]


def test_an_end_is_taken_back_only_while_it_is_the_last_change(folder, matches):
    def taken(*words):
        return matches(*words).status == 0, open_match(folder).finished

    undo, calls = ("end", "latest", "--undo"), open_match(folder).calls
    assert [taken(*undo), taken("end", "latest"), taken(*undo), taken(*undo)] == [
        (False, False),
        (True, True),
        (True, False),
        (False, False),
    ]
    open_match(folder).end()
    open_match(folder).end(undo=True)
    assert tuple(call for call in open_match(folder).calls if call.stands) == calls
    assert [taken("end", "latest"), taken("score", "latest", 3, 2), taken(*undo)] == [(True, True)] * 2 + [
        (False, True)
    ]
