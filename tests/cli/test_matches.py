"""Recording, resuming and replaying a match, by the commands."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from referee.cli.review import say_call, say_score
from referee.match.ports import Decision
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Call, CallKind, Choices, Evidence, Input, InputKind, Level
from referee.rules.engine.shoot_out import Shot
from referee.store.record import Record, read_record, read_rows, save_record
from referee.store.recordings import sources_of
from referee.table.markings import Game
from referee.table.pieces import Team
from tests.match.script import NAMES, new_heading, new_transcript, new_umpire
from tests.samples import FOOTAGE, table_file

CLIPS = FOOTAGE / "rugby-webcam"
TACKLE = CLIPS / "tackle.mp4"
START = f"--start={json.loads(TACKLE.with_suffix('.truth.json').read_text())['start']}"


@pytest.fixture
def table():
    return table_file(CLIPS.name)


def calls_in(folder):
    return [json.loads(line) for line in (folder / "calls.jsonl").read_text().splitlines()]


def inputs(path, *lines):
    path.write_text("\n".join(map(json.dumps, lines)))
    return f"--inputs={path}"


def test_two_reviews_and_a_replay_give_the_same_calls(referee, table, tmp_path):
    review = ("review", TACKLE, "--table", table, START, "--level=Strict", "--no-report")
    first = referee(*review, "--out", tmp_path / "a")
    referee(*review, "--out", tmp_path / "b", "--record", tmp_path / "kept.db")
    again = referee("replay", tmp_path / "kept.db", "--out", tmp_path / "c")

    assert (first.status, first.err, again.status, again.err) == (0, "", 0, "")
    assert len({(tmp_path / folder / "calls.jsonl").read_bytes() for folder in "abc"}) == 1
    assert calls_in(tmp_path / "c")[0]["reason"] == "tackle"
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == [
        "calls.jsonl",
        "match.db",
        "tracks.csv",
    ]
    kept, left = (read_record(tmp_path / name, print) for name in ("kept.db", "a/match.db"))
    assert (kept.heading, kept.entries) == (left.heading, left.entries)
    assert (left.heading.table_file, left.heading.choices.level) == (table.read_bytes(), Level.STRICT)
    assert first.out.splitlines()[0].startswith("  #1 ")
    assert again.out.splitlines()[0] == first.out.splitlines()[0]
    assert again.out.splitlines()[-2:] == first.out.splitlines()[-2:]


def test_a_match_carries_on_in_its_next_recording(referee, table, tmp_path):
    out, record = tmp_path / "out", tmp_path / "out" / "match.db"
    said = inputs(tmp_path / "first", {"t": 0, "input": "score", "team": "away", "points": 7})
    referee("review", TACKLE, "--table", table, START, said, "--out", out)
    before, pictures = calls_in(out), set(out.glob("*.jpg"))
    last_t = read_record(record, print).entries[-1].heard_t

    said = inputs(tmp_path / "second", {"t": 0.25, "input": "award", "award": "try", "team": "home"})
    flags = ("--rules=Rugby-Union", "--table", table, START, said)
    ran = referee("review", CLIPS / "setup.mp4", "--resume", record, *flags, "--out", out)

    assert (ran.status, ran.err) == (0, "")
    *earlier, scored = calls_in(out)
    assert earlier == before
    assert (scored["number"], scored["call"]) == (len(before) + 1, "try")
    assert scored["t"] == pytest.approx(last_t + 0.25, abs=0.001)
    assert pictures
    assert pictures < set(out.glob("*.jpg"))
    names = read_record(record, print).heading.names
    assert f"Score: {names[Team.HOME]} {scored['points']}, {names[Team.AWAY]} 7\nNext: " in ran.out
    assert "conversion" in ran.out.splitlines()[-1]
    assert referee("replay", out, "--out", tmp_path / "again").err == ""
    assert calls_in(tmp_path / "again") == calls_in(out)


def test_a_video_that_the_match_has_had_already_counts_once(referee, table, tmp_path):
    video, copy = CLIPS / "setup.mp4", tmp_path / "copy.mp4"
    copy.write_bytes(video.read_bytes())
    once, twice = tmp_path / "once", tmp_path / "twice"
    referee("review", video, "--table", table, "--out", once, "--no-report")
    ran = referee("review", video, copy, "--table", table, "--out", twice)
    assert (ran.status, ran.err.count("counted only once")) == (0, 1)
    end_t = read_record(once / "match.db", print).end_t
    assert (twice / "tracks.csv").read_bytes() == (once / "tracks.csv").read_bytes()
    assert [source.paths for source in sources_of(twice)] == [(video,)]

    again = referee("review", copy, "--resume", twice / "match.db", "--out", twice)
    assert (again.status, again.err.count("already")) == (2, 1)
    assert read_record(twice / "match.db", print).end_t == end_t


def test_a_video_of_another_table_neither_starts_a_record_nor_adds_to_one(referee, table, tmp_path):
    wrong, record = CLIPS.parent / "football-webcam" / "setup.mp4", tmp_path / "kept.db"
    out = ("--out", tmp_path / "out")
    assert referee("review", wrong, "--table", table, "--record", record, *out).status == 2
    assert list(tmp_path.iterdir()) == []
    referee("review", CLIPS / "setup.mp4", "--table", table, "--record", record, *out)
    before = read_rows(record, print)
    assert referee("review", wrong, "--resume", record, *out).status == 2
    assert read_rows(record, print) == before


def test_the_rules_command_explains_a_clause(referee):
    ran = referee("rules", "f24")
    assert (ran.status, "throw-in" in ran.out.lower()) == (0, True)


def test_a_review_does_not_replace_a_record_that_is_still_open(referee, table, tmp_path):
    with Record.create(tmp_path / "match.db", new_heading(), print):
        ran = referee("review", TACKLE, "--table", table, "--out", tmp_path)
    assert (ran.status, "still going on" in ran.err) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["match.db"]


def test_a_replay_shows_the_clock_and_uses_the_rule_sets_own_terms(referee, tmp_path):
    transcript = new_transcript(Choices("fistf"))
    umpire = new_umpire(transcript)
    umpire.take(Input(1.0, InputKind.AWARD, Team.AWAY, award=CallKind.FREE_KICK), 1.0)
    umpire.take(Input(2.0, InputKind.CLOCK, clock_s=450.0, period=2), 7.0)
    save_record(transcript, tmp_path / "match.db")
    ran = referee("replay", tmp_path / "match.db")
    assert "Free-flick to blue" in ran.out
    assert "Clock: second half, 7:35\nScore: red 0, blue 0\n" in ran.out


def test_a_replay_says_when_todays_rules_would_judge_otherwise(referee, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "store" / "format-1.db", tmp_path)
    ran = referee("replay", tmp_path / "format-1.db", "--out", tmp_path)
    assert ran.status == 0
    assert "judge this match differently, from call #1 on" in ran.err
    assert [call["call"] for call in calls_in(tmp_path)] == ["corner"] * 7 + ["free_kick"]


def test_a_silent_call_is_not_printed_but_what_it_withdraws_is(capsys):
    call = Call(t=1.0, kind=CallKind.GOAL, team=Team.HOME, evidence=Evidence(1.0, {}))
    say_call(Decision(call, 9.0, 5, withdraws=(3, 4), silent=True), "Goal to red.")
    assert capsys.readouterr().out.strip() == "Withdrawn: #3, #4"


def test_the_score_includes_a_shoot_out(capsys):
    state = new_umpire(new_transcript()).state
    say_score(replace(state, shots=(Shot(Team.HOME, True), Shot(Team.AWAY, False))), NAMES)
    assert capsys.readouterr().out.startswith("Score: red 0, blue 0 (shoot-out: red 1, blue 0)\n")


def test_flags_add_to_a_clubs_file_or_override_it(tmp_path):
    club = tmp_path / "club.toml"
    club.write_text('rules = "football"\nlevel = "friendly"\nhalf_minutes = 5\n')
    laws = RuleFlags(str(club), ("Strict-Offside",))
    wanted = Choices("football", ("strict-offside",), Level.FRIENDLY, {"half_minutes": 5})
    assert chosen_rules(laws, Game.FOOTBALL).choices == wanted
    assert chosen_rules(replace(laws, level="strict"), Game.FOOTBALL).choices.level is Level.STRICT
