"""Lengths, calls' numbers and paths, as people type them."""

from pathlib import Path
from typing import get_args, get_type_hints
from unittest.mock import Mock

import pytest

import referee as api
from referee.calibration.measures import Measures
from referee.cli.app import app, dispute, matches
from referee.table import Game, Outline
from tests.web.stocking import GOAL, score_in, stock


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The user's home, which is not where the command is run."""
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path / "user"


def test_every_measurement_takes_a_unit(referee, monkeypatch, user):
    monkeypatch.setattr("referee.cli.calibrate.run_calibrate", run := Mock())
    sizes = ("--length", "4ft", "--width", "740,5", "--camera-height", "1,330", "--base", "1.8cm")
    pieces = ("--ball", "2,2x1,4cm", "--posts", '3"x2"')
    assert referee("calibrate", "~set-up.jpg", "--game", "rugby", *sizes, *pieces, "--out=~/t").status == 0
    measures = Measures(Game.RUGBY, 1219.2, 740.5, 1330, 18, Outline(22, 14), (76.2, 50.8))
    assert run.call_args.args[:4] == (Path("~set-up.jpg"), measures, None, user / "t")


def test_a_call_is_given_as_it_is_shown_in_a_match_under_the_users_home(referee, user):
    folder = stock(user / "match")
    assert referee("matches", "correct", "~/match", f"#{GOAL}", "play_on").status == 0
    assert score_in(folder) == [1, 0]
    assert referee("matches", "rename", "~/match", "home", "~/Bath").status == 0
    match = api.open_match("~/match")
    assert match.names[0] == "~/Bath"
    match.export("calls-csv", "~/calls.csv")
    assert (user / "calls.csv").exists()


@pytest.mark.parametrize("command", ["matches correct", "dispute save"])
def test_a_number_that_the_shell_took_for_a_comment_is_asked_for(referee, user, command):
    stock(user / "match")
    ran = referee(*command.split(), "~/match")
    assert (ran.status, "type 12 or '#12'" in ran.err) == (2, True)


def test_every_path_of_every_command_may_begin_with_a_tilde(user):
    parsed = {}
    for command in (each.callback for group in (app, matches, dispute) for each in group.registered_commands):
        for name, hint in get_type_hints(command, include_extras=True).items():
            kind, flag = get_args(hint) or (None, None)
            if Path in (kind, *get_args(kind)):
                parsed[command.__name__, name] = flag.parser and flag.parser("~/match")
    assert ("review", "videos") in parsed
    assert parsed == dict.fromkeys(parsed, user / "match")
