"""What the library says of each match, and that its cache is never believed wrongly."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from unittest.mock import Mock

import pytest

from referee.app.matches import judge_again
from referee.rules import Choices, Input, InputKind, Level, Score
from referee.store import repository, summary
from referee.store.record import Record
from referee.store.summary import Entrant
from referee.table.pieces import Team
from tests.match.script import new_heading, play, stream
from tests.store.stock import LONG_AGO, aged, corrected, filmed, held_elsewhere, stored

NAME = "2025-03-01-1930"
RELEASED = Path(__file__).parents[1] / "store" / "format-1.db"


@pytest.fixture
def reads(monkeypatch):
    spy = Mock(wraps=repository.read_rows)
    monkeypatch.setattr(repository, "read_rows", spy)
    return spy


def test_a_live_match_is_listed_as_it_is(library):
    folder = filmed(stored(library.path / NAME, names=("Rovers", "United"), score=(3, 1)))
    size_bytes = sum(path.stat().st_size for path in folder.iterdir())
    [match] = library.summaries()
    assert (match.name, match.when, match.size_bytes) == (NAME, datetime(2025, 3, 1, 19, 30), size_bytes)
    assert (match.has_film, match.lacks_film, match.in_play, match.problem) == (False, True, False, None)
    result = match.result
    assert result.teams[Team.AWAY] == Entrant("United", "blue", (30, 60, 200))
    assert (result.score, result.finished, result.winner) == (Score(3, 1), True, Team.HOME)
    assert result.length_s == pytest.approx(11, abs=0.3)

    (folder / "video-1.mkv").unlink()  # As when room is made for another match.
    assert not library.summaries()[0].lacks_film


def test_a_released_record_is_listed(library):
    (library.path / NAME).mkdir(parents=True)
    shutil.copyfile(RELEASED, library.path / NAME / "match.db")
    [match] = library.summaries()
    assert match.problem is None
    assert match.result.calls > 0


def test_the_newest_comes_first_and_only_matches_are_listed(library, tmp_path):
    names = [f"{NAME}-10", f"{NAME}-2", NAME, "2024-12-31-2359", "cup final", "2019-01-01-0000"]
    for name in (*names, ".hidden"):
        stored(library.path / name)
    (library.path / "notes.txt").touch()
    (library.path / "linked").symlink_to(stored(tmp_path / "elsewhere"))
    library._new_folder()
    assert library.names() == names


def test_looking_makes_no_library(library):
    assert library.summaries() == []
    assert not library.path.exists()


def test_a_record_is_read_once_and_again_when_corrected(library, reads):
    folder = stored(library.path / NAME, score=(1, 0))
    assert library.summaries() == library.summaries()
    assert reads.call_count == 1

    corrected(folder, Input(0.0, InputKind.SCORE, Team.AWAY, points=2))
    aged(folder, LONG_AGO + 60)
    assert library.summaries()[0].result.winner is Team.AWAY


def test_a_record_that_has_only_just_changed_is_not_cached(library):
    folder = stored(library.path / NAME)
    (folder / "match.db").touch()
    library.summaries()
    assert not (folder / "summary.json").exists()


def test_another_release_does_not_use_the_cache(library, reads, monkeypatch):
    stored(library.path / NAME)
    library.summaries()
    monkeypatch.setattr(summary, "__version__", "99.0")
    library.summaries()
    assert reads.call_count == 2


@pytest.mark.parametrize("spoilt", [b"", b"[]", b"\xff{", b"[" * 9000, "newer", "folder"])
def test_a_cache_that_is_of_no_use_costs_only_time(library, reads, spoilt):
    path = stored(library.path / NAME) / "summary.json"
    expected = library.summaries()
    if spoilt == "folder":
        path.unlink()
        path.mkdir()
    elif spoilt == "newer":
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    else:
        path.write_bytes(spoilt)
    assert library.summaries() == expected
    assert reads.call_count == 2


def test_the_first_format_of_the_cache_is_read(tmp_path):
    shutil.copyfile(Path(__file__).with_name("summary-format-1.json"), tmp_path / "summary.json")
    key = summary._CacheKey(referee="0.1.0", record_changed_ns=LONG_AGO * 10**9, folder_bytes=49152)
    cached = summary._Cache.load(tmp_path / "summary.json")
    assert (cached.key, cached.result.score) == (key, Score(3, 1))


def test_a_record_that_cannot_be_read_is_listed_with_its_problem_and_can_be_deleted(library):
    cut, newer, empty = (stored(library.path / name) / "match.db" for name in ("cut", "newer", "empty"))
    library.summaries()
    cut.write_bytes(cut.read_bytes()[:9000])
    empty.write_bytes(b"")
    with closing(sqlite3.connect(newer)) as connection:
        connection.execute("PRAGMA user_version = 4")
    problems = {match.name: match.problem for match in library.summaries() if match.result is None}
    for name, words in {"cut": "damaged", "newer": "newer referee", "empty": "is empty"}.items():
        assert words in problems[name]
        library.delete(name)
    library.empty_bin()
    assert list(library.path.iterdir()) == []


@pytest.mark.parametrize("cached", [False, True])
def test_a_match_that_another_referee_holds_is_in_play(library, cached):
    folder = stored(library.path / NAME)
    if cached:
        library.summaries()
    with held_elsewhere(folder):
        [match] = library.summaries()
    assert (match.in_play, match.result.finished, match.problem) == (True, False, None)
    assert not library.summaries()[0].in_play


def test_listing_keeps_the_lock_of_this_processs_own_match(library):
    folder = stored(library.path / NAME, score=(2, 2))
    with library.resume(folder):
        [match] = library.summaries()
        with held_elsewhere(folder) as taken:
            assert not taken
    assert (match.in_play, match.result.score) == (True, Score(2, 2))


def test_a_match_that_was_cut_off_is_listed_with_all_its_calls(library, tmp_path):
    with Record.create(tmp_path / "playing" / "match.db", new_heading(), pytest.fail) as record:
        umpire = record.umpire
        play(umpire, stream(1), 30)
        shutil.copytree(tmp_path / "playing", library.path / NAME)
    assert (aged(library.path / NAME) / "match.db-wal").stat().st_size > 0
    [match] = library.summaries()
    assert (match.in_play, match.result.calls) == (False, len(umpire.log.standing))


def test_a_match_that_is_judged_again_is_known_by_its_play(library):
    first = stored(library.path / NAME, happenings=40)
    stored(library.path / f"{NAME}-2", seed=2, happenings=40)
    again = library.path / f"{NAME}-3"
    judge_again(library, first, Choices("fistf", level=Level.STRICT), again)
    corrected(again, Input(0.0, InputKind.SCORE, Team.HOME, points=9))
    assert [match.repeats for match in library.summaries()] == [NAME, None, None]
    library.delete(NAME)
    assert [match.repeats for match in library.summaries()] == [None, None]
