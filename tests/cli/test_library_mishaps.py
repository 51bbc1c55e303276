"""`referee matches` among other people's files, odd names and other programs."""

import webbrowser
from unittest.mock import Mock

import pytest

from referee.app import matches
from referee.output.publish import publish
from referee.rules import Input, InputKind
from referee.table.pieces import Team
from tests.store.stock import corrected, files_in, filmed, held_elsewhere, stored

NAME = "2025-03-01-1930"


@pytest.fixture
def kept(tmp_path):
    return stored(tmp_path / "matches" / NAME, 1, ("Rovers", "United"), (3, 1))


@pytest.fixture
def run(referee, kept, tmp_path):
    return lambda *words: referee(*words, "--home", tmp_path)


@pytest.mark.parametrize("command", ["list", "head-to-head", "show other"])
def test_a_teams_name_cannot_start_a_new_line(run, kept, command):
    stored(kept.with_name("other"), 2, ("Bath\nCity", "Sale"), (1, 0))
    lines = [line for line in run("matches", *command.split()).out.splitlines() if "City" in line]
    assert lines
    assert all("Bath City" in line for line in lines)


def test_listing_leaves_a_summary_of_the_users_own(run, kept):
    (kept / "summary.json").write_text('{"weather": "wet"}')
    assert "Rovers 3" in run("matches", "list").out
    assert (kept / "summary.json").read_text() == '{"weather": "wet"}'


def test_judging_again_replaces_only_a_judgement_of_the_same_match(run, tmp_path):
    before = files_in(other := stored(tmp_path / "other", 2))
    ran = run("matches", "judge", NAME, "--level", "strict", "--out", other)
    assert (ran.status, "holds another match" in ran.err, files_in(other)) == (2, True, before)
    for level in ("strict", "friendly"):
        assert run("matches", "judge", NAME, "--level", level, "--out", tmp_path / "again").status == 0


def test_an_export_does_not_replace_another_matchs_upload(run, kept):
    video = stored(kept.with_name("other"), 2) / "recordings" / "01-final.mp4"
    video.parent.mkdir()
    video.write_bytes(b"the only copy")
    assert run("matches", "export", NAME, "calls-csv", "--out", video).status == 2
    assert video.read_bytes() == b"the only copy"


@pytest.mark.parametrize("command", [f"matches export {NAME} calls-csv", f"dispute save {NAME} 1"])
def test_a_place_that_cannot_be_looked_at_is_refused(run, tmp_path, command):
    ran = run(*command.split(), "--out", tmp_path / ("x" * 300))
    assert (ran.status, ran.err.startswith("Cannot write")) == (2, True)


def test_a_dispute_says_that_a_match_is_in_play(run, kept):
    with held_elsewhere(kept):
        assert "is in play" in run("dispute", "save", NAME, 1).err


@pytest.mark.parametrize("flags", [(), ("--fps", "0")])
def test_a_review_that_is_refused_leaves_nothing_in_the_library(run, kept, flags):
    assert run("review", "missing.mp4", *flags).status == 2
    assert list(kept.parent.iterdir()) == [kept]


@pytest.mark.parametrize("command", [f"open {NAME} --offline", f"export {NAME} zip"])
def test_a_correction_made_while_the_film_is_made_reaches_the_report(run, kept, monkeypatch, command):
    def publish_late(folder, history, progress):
        monkeypatch.setattr(matches, "publish", publish)
        corrected(folder, Input(0.0, InputKind.SCORE, Team.AWAY, points=7))
        publish(folder, history, progress)

    monkeypatch.chdir(filmed(kept).parents[1])
    monkeypatch.setattr(webbrowser, "open", Mock())
    monkeypatch.setattr(matches, "reel_from", Mock())
    monkeypatch.setattr(matches, "publish", publish_late)
    assert run("matches", *command.split()).status == 0
    assert "won by United" in (kept / "calls.jsonl").read_text()
