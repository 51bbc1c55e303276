"""Each format holds everything exactly, and goes on opening."""

import dataclasses
import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from referee.events import Doubt, Settled, Touch
from referee.output.report.closeness import closeness_of
from referee.rules import Happening, Mark
from referee.store.record import Record, read_record, read_rows, save_record
from referee.store.reel import PictureKey
from referee.store.transcript import Transcript
from referee.table.file import parse_table
from referee.table.geometry import Measured, Point
from referee.table.pieces import BALL, Outline, Position
from tests.match.script import NAMES, new_transcript, new_umpire, play, stream
from tests.output.recorded import football, history_of
from tests.store.every_kind import (
    CHOICES,
    DECISIONS,
    FILING,
    FORMAT_2_HAPPENINGS,
    FORMAT_3_DECISIONS,
    FORMAT_3_HAPPENINGS,
    HAPPENINGS,
    MEASUREMENT,
    NINE,
)

FORMAT_1, FORMAT_2, FORMAT_3 = (Path(__file__).with_name(f"format-{number}.db") for number in (1, 2, 3))


def every_kind() -> Transcript:
    transcript = new_transcript(CHOICES)
    transcript.amend(replace(transcript.heading, **FILING))
    for happening in FORMAT_3_HAPPENINGS:
        is_last = happening is HAPPENINGS[-1]
        transcript.write(happening, happening.t + 0.25, FORMAT_3_DECISIONS if is_last else (), is_last)
    return transcript


def test_a_record_in_format_1_opens_whole_and_is_not_changed():
    content, warnings = FORMAT_1.read_bytes(), []
    history = read_record(FORMAT_1, warnings.append)
    heading, entries = history.heading, history.entries
    assert (heading.choices, heading.start, heading.names) == (CHOICES, "kick_off:home", NAMES)
    assert parse_table(heading.table_file, FORMAT_1).pitch.length_mm == 1200
    assert [(entry.happening, entry.heard_t) for entry in entries] == [(h, h.t + 0.25) for h in HAPPENINGS]
    assert [call.decision for call in entries[-1].calls] == DECISIONS
    assert entries[-1].calls[0].words == "Corner to red."
    assert list(entries[5].happening.after) == list(HAPPENINGS[5].after), "the order of a layout is kept"
    assert (FORMAT_1.read_bytes(), warnings) == (content, [])


@pytest.mark.parametrize("path", [FORMAT_1, FORMAT_2])
def test_a_copy_of_a_match_holds_the_same(path):
    history = read_record(path, print)
    copy = Transcript.of(history).history()
    assert (copy.heading, copy.entries) == (history.heading, history.entries)


def test_a_record_in_format_2_opens_whole():
    assert [entry.happening for entry in read_record(FORMAT_2, print).entries] == FORMAT_2_HAPPENINGS


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_record_in_format_1_goes_on_in_format_3_unless_it_is_left_as_it_was_found(tmp_path, is_kept):
    path, doubt = shutil.copyfile(FORMAT_1, tmp_path / "match.db"), Doubt(9.0, 1, 0.9, 0, ())
    with Record.reopen(path, print) as record:
        entries = record.found.entries
        record.umpire.reopen(record.found.end_t)
        record.umpire.take(doubt, 9.0)
        if not is_kept:
            record.abandon()
    now = read_record(path, print).entries
    assert now[: len(entries)] == entries
    assert (format_of(path), now[-1].happening) == ((3, doubt) if is_kept else (1, HAPPENINGS[-1]))


def test_what_is_written_today_is_format_3(tmp_path):
    save_record(every_kind(), tmp_path / "match.db")
    assert format_of(tmp_path / "match.db") == 3
    then, now = read_rows(FORMAT_3, print), every_kind().rows
    for section in ("match", "positions", "entries"):
        assert now[section] == then[section]
    for one, other in zip(now["calls"], then["calls"], strict=True):
        assert json.loads(one) | {"words": ""} == json.loads(other) | {"words": ""}


def test_a_record_in_format_3_keeps_each_calls_measurement():
    assert [call.decision for call in read_record(FORMAT_3, print).entries[-1].calls] == FORMAT_3_DECISIONS


def test_a_call_stored_without_its_measurement_keeps_its_figure_and_its_pictures():
    match = football().flick("h9", "ball", ball=(50, 415))
    today, rows = history_of(match), match.umpire.writer.rows
    stored = json.loads(rows["calls"][0])
    del stored["call"]["evidence"]["measurement"]
    old = Transcript(rows | {"calls": [json.dumps(stored).encode()]}).history()
    call = old.calls[0].call
    assert (call.measurement, PictureKey.of(call)) == (None, PictureKey.of(today.calls[0].call))
    assert closeness_of(old, call).words == (
        "The margin was 5.0 mm, give or take 1.0 mm: wide enough for the camera to tell. "
        "It was measured from the touchline to the ball, as far as it was followed."
    )
    by_another_margin = closeness_of(old, replace(call, margin_mm=4.4))
    assert by_another_margin.words == "The margin was 4.4 mm. The record does not give its uncertainty."


def test_no_kind_or_field_is_left_out_of_the_format():
    rows = every_kind().rows
    call, said = (
        json.loads(rows["calls"][-1]),
        [h for h in FORMAT_3_HAPPENINGS if getattr(h, "kind", "") not in ("undo", "award")],
    )
    entries = [json.loads(body) for body in rows["entries"] if not re.search(b'"kind":"(undo|award)"', body)]
    stored = [
        *zip(said, entries, strict=True),
        *((d.call.evidence.mark, json.loads(b)["call"]["evidence"]["mark"]) for d, b in marked(rows)),
        (DECISIONS[-1], call),
        (DECISIONS[-1].call, call["call"]),
        (DECISIONS[-1].call.evidence, call["call"]["evidence"]),
        (MEASUREMENT, call["call"]["evidence"]["measurement"]),
        (CHOICES, json.loads(rows["match"][0])["choices"]),
    ]
    assert {type(thing) for thing, _ in stored} >= {*get_args(Happening), *get_args(Mark)}
    for thing, document in stored:
        assert {field.name for field in dataclasses.fields(thing)} <= set(document)


def marked(rows):
    return [(d, body) for d, body in zip(DECISIONS, rows["calls"], strict=True) if d.call.evidence.mark]


def test_numpy_scalars_come_back_as_the_same_plain_numbers(tmp_path):
    third = np.float32(1 / 3)
    layout = {BALL: Position(Point(third, np.float64(-0.0)), Outline.circle(np.int64(22)), np.float32("inf"))}
    touch = Touch(third, np.int64(4), NINE, BALL, layout[BALL].at, layout, Measured(third), sure=np.False_)
    transcript = new_transcript()
    transcript.write(touch, np.float64(0.5), (), False)
    transcript.write(Settled(1.0, 4, layout, Measured(np.nan)), 1.0, (), False)
    save_record(transcript, tmp_path / "match.db")
    first, second = (entry.happening for entry in read_record(tmp_path / "match.db", print).entries)
    assert first == touch
    assert (type(first.t), type(first.flick), first.sure is False) == (float, int, True)
    assert repr(tuple(first.at)) == "(0.3333333432674408, -0.0)"
    assert np.isnan(second.nearest_mm.value)


def test_an_entry_with_31_pieces_takes_well_under_a_kilobyte(tmp_path):
    transcript = new_transcript()
    save_record(transcript, tmp_path / "empty.db")
    play(new_umpire(transcript), stream(0, a_side=15), 600)
    save_record(transcript, tmp_path / "match.db")
    assert (tmp_path / "match.db").stat().st_size - (tmp_path / "empty.db").stat().st_size < 600 * 700
