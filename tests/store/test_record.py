"""Replaying, resuming, a full disk, and files that cannot be used."""

import json
import multiprocessing
import os
import random
import resource
import shutil
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from referee.errors import InputError
from referee.events import Tick
from referee.rules import CallKind, Input, InputKind, Reopened
from referee.store.database import check_replaceable, is_in_play
from referee.store.record import SYNC_S, Record, read_record, read_rows, save_record
from referee.table import Team
from tests.match.script import new_heading, new_transcript, new_umpire, play, stream

ROUNDS = int(os.environ.get("REFEREE_ROUNDS", "8"))


def unexpected(warning):
    pytest.fail(warning)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def replayed(path):
    return read_record(path, unexpected)


def stored(path):
    return [call.decision for call in replayed(path).stored]


def as_if_killed(path, folder):
    """The files as they stand, with nothing closed."""
    folder.mkdir()
    for file in path.parent.glob(f"{path.name}*"):
        shutil.copy(file, folder)
    return folder / path.name


@contextmanager
def recording(path, warn=unexpected):
    with Record.create(path, new_heading(), warn) as record:
        yield record, record.umpire


@contextmanager
def room_for(size_bytes):
    """Writes beyond this size fail, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Zoë's match? 100% #1.db"


@pytest.fixture
def finished(path):
    transcript = new_transcript()
    play(new_umpire(transcript), stream(0), 60)
    save_record(transcript, path)
    return path


@pytest.mark.parametrize("seed", range(3))
def test_a_finished_record_is_one_file_that_replays_to_the_same_decisions(path, seed):
    with recording(path) as (_, umpire):
        made = play(umpire, stream(seed), 400)
    assert any(decision.withdraws for decision in made)
    assert list(contents(path.parent)) == [path.name]
    again = replayed(path)
    assert [call.decision for call in again.stored] == made
    assert again.replayed.umpire.log.standing == umpire.log.standing
    assert again.differs_from is None
    assert (again.state.score, again.state.phase) == (umpire.state.score, umpire.state.phase)


def test_a_stored_call_that_todays_rules_would_not_make_is_noticed(path):
    transcript, altered = new_transcript(), []

    class Misquoting:
        def write(self, happening, heard_t, decisions, is_over):
            calls = [replace(d, call=replace(d.call, rule="F1")) if d.number == 5 else d for d in decisions]
            altered.extend(calls)
            transcript.write(happening, heard_t, calls, is_over)

    play(new_umpire(transcript, Misquoting()), stream(0), 100)
    save_record(transcript, path)
    assert replayed(path).differs_from == altered[4]
    assert stored(path) == altered


def test_a_match_resumes_with_its_score_clock_and_phase(path, tmp_path):
    with recording(path) as (_, umpire):
        made = play(umpire, stream(1), 200)
        made += umpire.take(Input(199.0, InputKind.AWARD, Team.HOME, award=CallKind.GOAL), 199.0)
        umpire.take(Input(200.0, InputKind.CLOCK, clock_s=300.0), 200.0)
        for second in range(201, 230):
            umpire.take(Tick(second), second)
        crashed = as_if_killed(path, tmp_path / "crashed")
    assert umpire.state.score.home + umpire.state.score.away > 0

    with Record.reopen(crashed, unexpected) as record:
        again = record.found
        assert record.umpire.reopen(again.end_t) == []
        state = record.umpire.state
        assert (state.score, state.phase.team) == (umpire.state.score, umpire.state.phase.team)
        assert type(state.phase) is type(umpire.state.phase)
        assert 329 - SYNC_S <= state.clock.played_s(again.end_t) <= 329
        later = play(record.umpire, stream(2, again.end_t), 100)
    assert later[0].number == len(made) + 2
    assert stored(crashed)[-len(later) :] == later
    assert replayed(crashed).differs_from is None
    assert read_record(crashed, unexpected).entries[again.revision].happening == Reopened(again.end_t)


def test_a_record_copied_without_its_log_says_that_it_may_stop_short(path, tmp_path):
    with recording(path) as (_, umpire):
        made = play(umpire, stream(0), 400)
        shutil.copy(path, tmp_path / "copy.db")
    warnings = []
    calls = [
        call.decision for e in read_record(tmp_path / "copy.db", warnings.append).entries for call in e.calls
    ]
    assert calls == made[: len(calls)]
    assert ["last minutes may be missing" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("room_comes_back", [True, False])
def test_a_full_disk_gives_one_warning_and_never_a_gap(path, room_comes_back):
    warnings, happenings = [], stream(0)
    with recording(path, warnings.append) as (record, umpire):
        made = play(umpire, happenings, 20)
        before = len(made)
        with room_for(path.stat().st_size + 100_000):
            made += play(umpire, happenings, 400)
            assert not record.is_whole
            if not room_comes_back:
                record.close()
                left = as_if_killed(path, path.parent / "left")
        if room_comes_back:
            made += play(umpire, happenings, 20)
            left = as_if_killed(path, path.parent / "left")
    assert ["Refereeing goes on" in warning for warning in warnings] == [True]
    kept = stored(left)
    assert kept == made[: len(kept)]
    assert kept == made if room_comes_back else before <= len(kept) < len(made)
    assert replayed(left).differs_from is None


def test_a_disk_that_is_full_from_the_start_does_not_stop_the_match(path):
    warnings = []
    with room_for(100):
        record = Record.create(path, new_heading(), warnings.append)
        made = play(record.umpire, stream(0), 30)
    assert contents(path.parent) == {}
    record.close()
    assert (stored(path), len(warnings)) == (made, 1)


def test_an_abandoned_run_leaves_the_match_as_it_was(finished):
    before = read_rows(finished, unexpected)
    with Record.reopen(finished, unexpected) as record:
        again = record.found
        record.umpire.reopen(again.end_t)
        play(record.umpire, stream(1, again.end_t), 30)
        record.abandon()
    assert read_rows(finished, unexpected) == before


def alter(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement)


SPOILT = {
    "newer": (lambda p: alter(p, "PRAGMA user_version = 4"), r"newer referee \(format 4"),
    "newer, with a log": (
        lambda p: alter(p, "PRAGMA user_version = 4", "PRAGMA journal_mode = WAL"),
        "newer referee",
    ),
    "another database": (lambda p: alter(p, "PRAGMA application_id = 0"), "is not a match record"),
    "text": (lambda p: p.write_text("Red kicked off.\n" * 99), "is not a match record"),
    "one byte": (lambda p: p.write_text("x"), "is not a match record"),
    "empty": (lambda p: p.write_text(""), "is empty"),
    "missing": (lambda p: p.unlink(), "Cannot find"),
    "cut at a page": (lambda p: p.write_bytes(p.read_bytes()[:-4096]), "cut short or damaged"),
    "cut in a page": (lambda p: p.write_bytes(p.read_bytes()[:-7]), "cut short or damaged"),
    "a letter changed": (lambda p: p.write_bytes(p.read_bytes().replace(b"home-3", b"home-4")), "damaged"),
    "a gap": (lambda p: alter(p, "DELETE FROM entries WHERE id = 9"), "damaged"),
    "no calls table": (lambda p: alter(p, "DROP TABLE calls"), "damaged"),
}


@pytest.mark.parametrize("fault", SPOILT)
@pytest.mark.parametrize("opening", [read_record, Record.reopen])
def test_a_file_that_cannot_be_used_is_refused_and_left_untouched(finished, fault, opening):
    spoil, complaint = SPOILT[fault]
    spoil(finished)
    before = contents(finished.parent)
    with pytest.raises(InputError, match=complaint):
        opening(finished, unexpected)
    assert contents(finished.parent) == before


def test_damage_anywhere_is_refused_or_makes_no_difference(finished):
    whole, rows, dice = finished.read_bytes(), read_rows(finished, print), random.Random(0)
    refused = 0
    for _ in range(150):
        content = bytearray(whole)
        content[dice.randrange(dice.choice([100, 4096, len(whole)]))] ^= 1 << dice.randrange(8)
        finished.write_bytes(content)
        try:
            assert read_rows(finished, print) == rows
        except InputError:
            refused += 1
    assert refused > 30


def test_a_read_only_record_can_be_replayed_but_not_resumed(finished):
    finished.chmod(0o444)
    assert replayed(finished).stored
    with pytest.raises(InputError, match="read-only"):
        Record.reopen(finished, unexpected)


def test_a_record_in_play_can_be_read_but_not_changed_or_replaced(path, monkeypatch):
    monkeypatch.setattr("referee.store.database.PATIENCE_S", 0.05)
    happenings = stream(0)
    with recording(path) as (_, umpire):
        made = play(umpire, happenings, 20)
        assert (stored(path), is_in_play(path)) == (made, True)
        with pytest.raises(InputError, match="is in play"):
            Record.reopen(path, unexpected)
        with pytest.raises(InputError, match="still going on"):
            check_replaceable(path)
        made += play(umpire, happenings, 20)
    assert (stored(path), is_in_play(path)) == (made, False)


def read_for_ever(path, stopping, faults):
    while not stopping.is_set():
        try:
            rows = read_rows(path, faults.put)
            if rows["calls"] and json.loads(rows["calls"][-1])["entry"] > len(rows["entries"]):
                faults.put("a call was read without its entry")
        except InputError as error:
            faults.put(str(error))
        time.sleep(0.002)


@pytest.mark.parametrize("reader", [threading.Thread, multiprocessing.get_context("fork").Process])
def test_a_reader_never_upsets_a_referee_who_opens_writes_and_closes(finished, reader):
    stopping, faults, made = multiprocessing.Event(), multiprocessing.SimpleQueue(), stored(finished)
    reading = reader(target=read_for_ever, args=(finished, stopping, faults), daemon=True)
    reading.start()
    try:
        for seed in range(ROUNDS):
            with Record.reopen(finished, unexpected) as record:
                made += record.umpire.reopen(record.found.end_t)
                made += play(record.umpire, stream(seed, record.found.end_t), 6)
    finally:
        stopping.set()
        reading.join()
    assert faults.empty(), faults.get()
    assert stored(finished) == made
    assert list(contents(finished.parent)) == [finished.name]
