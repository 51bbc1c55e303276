"""`referee matches`."""

import io
import json
import sys
import webbrowser
from dataclasses import replace
from datetime import datetime
from unittest.mock import Mock

import pytest

from referee.api import league_tables
from referee.cli import serve
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Choices, InputKind, Level, Score
from referee.store import layout, repository, summary
from referee.store.record import read_record
from referee.store.recordings import SourceRecording, save_sources
from referee.table.markings import Game
from referee.video.timing import ReadOptions
from tests.store.stock import aged, files_in, filmed, held_elsewhere, stored

OLD, NEW = "2025-03-01-1930", "2025-03-08-2000"


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "usual"))
    folder = tmp_path / "home" / "matches"
    stored(folder / OLD, 1, ("Rovers", "United"), (3, 1))
    stored(folder / NEW, 2, ("united", "Rovers"), (2, 2), happenings=160)
    return folder


@pytest.fixture
def matches(referee, kept):
    return lambda *words: referee("matches", *words, "--home", "home")


@pytest.fixture
def browser(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", Mock())
    return webbrowser.open


def test_the_list_is_a_line_a_match_or_json(matches):
    heading, new, old = matches().out.splitlines()
    assert new.startswith(f"{NEW}  united 2, Rovers 2  football")
    assert old.index("football") == heading.index("Rules")
    listed = json.loads(matches("list", "--json").out)
    assert [each["when"] for each in listed] == ["2025-03-08T20:00:00", "2025-03-01T19:30:00"]
    assert listed[1]["result"]["score"] == {"home": 3, "away": 1}


def test_flags_count_before_the_command_too(referee, kept, tmp_path):
    usual = stored(tmp_path / "usual" / "subbuteo-referee" / "matches" / OLD)
    assert len(json.loads(referee("matches", "--home", "home", "--json", "list").out)) == 2
    assert referee("matches", "--home", "home", "delete", "latest", "--yes").out.startswith(
        f"Moved {NEW} to the bin.\n"
    )
    assert usual.exists()


def test_head_to_head(matches):
    [_, row] = matches("head-to-head", "UNITED").out.splitlines()
    assert " ".join(row.split()) == "united Rovers football 2 0 1 1 3 5 0"
    assert "no matches between Rovers and City" in matches("head-to-head", "Rovers", "City").out


def test_the_league_table_is_the_same_in_columns_json_and_python(matches, kept):
    stored(kept / "2025-03-08-2100", 3, ("City", "Rovers"))
    title, _, first, second, rules, left_out = matches("league").out.splitlines()
    assert title == "Football, 2025-03-01 to 2025-03-08"
    assert [" ".join(row.split()) for row in (first, second)] == [
        "1 Rovers 2 1 1 0 5 3 2 4",
        "2 united 2 0 1 1 3 5 -2 1",
    ]
    assert rules.startswith("3 points for a win")
    assert left_out.startswith("Unfinished matches left out: 1.")
    [night] = json.loads(matches("league", "--night", "latest", "--json").out)
    assert [(row["place"], row["points"]) for row in night["rows"]] == [(1, 1), (1, 1)]
    assert league_tables("home", since="2025-03-08") == [night]
    assert "no results for those dates" in matches("league", "--from", "2024-01-01", "--to", "2024-12-31").out


@pytest.mark.parametrize(
    "command", ["list", "list --json", "head-to-head", "league", "show latest", "score latest 4 4"]
)
def test_a_teams_name_sends_no_control_code_to_the_terminal(matches, kept, command):
    stored(kept / "2026-01-01-0000", 3, ("Rovers\x1b]0;title\x07", "\x9b2JCity\r"), (1, 0))
    ran = matches(*command.split())
    assert "City" in ran.out
    assert all(line.isprintable() for line in ran.out.split("\n"))


def test_a_match_is_found_by_name_or_by_path(matches, kept):
    ways = (NEW, "latest", f"home/matches/{NEW}", kept / NEW / "match.db")
    [shown] = {matches("show", way).out for way in ways}
    assert shown.endswith("Score: united 2, Rovers 2\n")


def test_opening_makes_a_live_matchs_film_and_serves_it(matches, kept, monkeypatch):
    monkeypatch.setattr(serve, "run_serve", Mock())
    folder = filmed(kept / OLD)
    assert matches("open", OLD, "--no-film").status == 0
    assert ((folder / "index.html").exists(), list(folder.glob("media/*.mp4"))) == (True, [])
    assert matches("open", OLD) == (0, "", "")
    assert list(folder.glob("media/*.mp4"))
    _, host, _, served = serve.run_serve.call_args.args
    assert (host, served.resolve()) == ("127.0.0.1", folder)


def test_opening_offline_needs_no_server(matches, kept, browser):
    assert matches("open", "latest", "--offline").status == 0
    browser.assert_called_once_with((kept / NEW / "index.html").as_uri())
    assert "united" in (kept / NEW / "index.html").read_text()


def test_a_correction_is_kept_and_shown(matches, kept):
    listed = next(
        each
        for each in read_record(kept / NEW / "match.db", print).calls
        if InputKind.PLAY_ON in each.corrections
    )
    ran = matches("correct", NEW, listed.number, "PLAY_ON")
    assert any(line.startswith("- ") and listed.words in line for line in ran.out.splitlines())
    assert not read_record(kept / NEW / "match.db", print).call(listed.number).stands


def test_the_score_can_be_set(matches, kept):
    assert matches("score", OLD, 0, 2).out == "Score: Rovers 0, United 2  (it was Rovers 3, United 1)\n"
    assert read_record(kept / OLD / "match.db", print).state.score == Score(0, 2)
    assert matches("show", OLD).out.splitlines()[-2].endswith("Score set to Rovers 0, United 2.")


def test_judging_again_makes_a_match_that_does_not_count_twice(matches, kept):
    before, results = files_in(kept / NEW), matches("head-to-head").out
    ran = matches("judge", NEW, "--rules", "fistf", "--level", "strict")
    assert ran.out.startswith("Judged by fistf, strict, and kept as ")
    assert {line[:2] for line in ran.out.splitlines()} >= {"- ", "+ "}
    assert f"{NEW} judged again" in matches().out.splitlines()[1]
    assert matches("head-to-head").out == results
    assert files_in(kept / NEW)["match.db"] == before["match.db"]


def test_a_match_can_be_judged_outside_the_library_and_added(matches, kept, tmp_path):
    assert matches("judge", OLD, "--level", "friendly", "--out", "gentle").status == 0
    assert len(list(kept.iterdir())) == 2
    name = matches("add", "gentle/match.db").out.split()[-1]
    assert read_record(kept / name / "match.db", print).rules.choices.level is Level.FRIENDLY


def test_judging_again_keeps_what_the_flags_do_not_change(tmp_path):
    half = {"half_minutes": 5.0}
    own = Choices("rugby-league", ("beginners", "six-tackles"), Level.STRICT, half | {"retreat_mm": 50.0})
    (club := tmp_path / "club.toml").write_text('rules = "rugby-sevens"\n')

    def again(rules=None, added=(), dropped=(), level=None):
        return chosen_rules(RuleFlags(rules, added, level, without=dropped), Game.RUGBY, own).choices

    assert again(level="Friendly") == replace(own, level=Level.FRIENDLY)
    assert again(added=("H1",), dropped=("h12",)) == replace(
        own, options=("support", "beginners"), settings=half
    )
    assert again("Rugby-Union") == Choices("rugby-union", ("beginners",), Level.STRICT, half)
    assert again(str(club)) == Choices("rugby-sevens")


def test_an_export_is_named_for_its_match(matches, tmp_path):
    assert matches("export", "latest", "calls-csv").out == f"Saved {NEW}-calls.csv\n"
    assert matches("export", "latest", "calls-csv", "--out", "mine.csv").status == 0
    assert (tmp_path / "mine.csv").read_bytes() == (tmp_path / f"{NEW}-calls.csv").read_bytes() != b""
    assert "highlights" in matches("export", "latest").out


@pytest.mark.parametrize(
    "out",
    [
        "match.db",
        "MATCH.DB",
        "match.db-wal",
        "index.html",
        "media/film.mp4",
        "../../../phone.mp4",
        "link",
        f"../{OLD}/match.db",
    ],
)
def test_an_export_never_replaces_the_matchs_own_files(matches, kept, tmp_path, out):
    folder = kept / NEW
    (tmp_path / "phone.mp4").write_bytes(b"video")
    (folder / "link").symlink_to("match.db")
    save_sources([SourceRecording((tmp_path / "phone.mp4",), ReadOptions(), 0.0)], folder, folder)
    before = files_in(tmp_path)
    assert "own files" in matches("export", NEW, "calls-json", "--out", folder / out).err
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(("answer", "left"), [("y", 0), ("n", 2), ("", 2)])
def test_delete_asks_first(matches, kept, monkeypatch, answer, left):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{answer}\n"))
    sys.stdin.isatty = lambda: True
    assert "Rovers 3, United 1" in matches("delete", OLD, "latest", NEW).out
    assert len(list(kept.glob("2025-*"))) == left


@pytest.mark.parametrize("command", [f"delete {OLD} {NEW} --yes", "open latest", "correct latest 1 no"])
def test_a_match_in_play_is_left_alone(matches, kept, command):
    with held_elsewhere(kept / NEW):
        assert f"{NEW} is in play" in matches(*command.split()).err
    assert len(list(kept.iterdir())) == 2


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("show cup", "no match called 'cup'"),
        ("show ./cup", "Cannot find cup"),
        ("show home", "not a match"),
        ("add home", "not a match"),
        (f"delete {OLD}", "Give --yes"),
        (f"delete {OLD} cup --yes", "no match called 'cup'"),
        (f"delete home/matches/{OLD} --yes", "no match called"),
        ("restore latest", "bin is empty"),
        ("end " + OLD, "over already"),
        ("add-score latest City goal 0:05", "team must be one of"),
        ("add-score latest home try 0:05", "a kind: goal"),
        ("add-score latest home goal 59:00", "needs a time from 0"),
        ("add-score latest home goal soon", "must be a time"),
        ("rename latest home ROVERS", "different names"),
        ("rename latest home " + "x" * 25, "24"),
        ("choose cup", "no match called 'cup'"),
        ("export latest pdf", "Choose from page"),
        ("correct latest 999 yes", "no call #999"),
        ("judge latest", "those rules already"),
        ("judge latest --rules rugby-union", "football table"),
        ("judge latest --without strict-offside", "no option 'strict-offside' to drop"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(matches, tmp_path, command, complaint):
    def files():
        return {name: content for name, content in files_in(tmp_path).items() if "summary" not in name}

    before, ran = files(), matches(*command.split())
    assert (ran.status, ran.out) == (2, "")
    assert complaint in ran.err
    assert files() == before


def test_a_deleted_match_can_be_restored_until_the_bin_is_emptied(matches, kept, monkeypatch):
    listed = matches().out
    matches("delete", OLD, NEW, "--yes")
    assert [line.split()[0] for line in matches("bin").out.splitlines()] == ["Name", NEW, OLD]
    assert "nothing called 'cup'" in matches("restore", OLD, "cup").err
    assert "Give --yes" in matches("empty-bin").err
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    sys.stdin.isatty = lambda: True
    assert "Rovers 3, United 1" in matches("empty-bin").out
    assert matches("restore", "latest", OLD, NEW).out == f"Restored {NEW}\nRestored {OLD}\n"
    assert matches().out == listed
    matches("delete", OLD, "--yes")
    assert matches("empty-bin", "--yes").out == "Emptied the bin.\n"
    assert (matches("bin", "--json").out, list(kept.iterdir())) == ("[]\n", [kept / NEW])


def test_the_latest_is_the_last_filed_whatever_the_clock_or_the_folders_names(matches, kept, monkeypatch):
    class Unset(datetime):
        @classmethod
        def now(cls):
            return cls(2001, 1, 1)

    def add(seed):
        return matches("add", stored(kept.parent / f"review-{seed}", seed)).out.split()[-1]

    (kept / add(3)).rename(kept / "2099-01-01-0000")
    for module in (layout, repository, summary):
        monkeypatch.setattr(module, "datetime", Unset)
    (kept / add(4)).rename(kept / "0-friendly")
    aged(kept)
    assert matches("delete", "latest", "--yes").out.startswith("Moved 0-friendly ")
    assert matches("delete", "latest", "--yes").out.startswith("Moved 2099-01-01-0000 ")
    last = add(5)
    matches("restore", "0-friendly")
    assert matches("delete", "latest", "--yes").out.startswith(f"Moved {last} ")
