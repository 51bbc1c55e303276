"""A match folder from its review on: replaced, resumed, corrected, judged again and exported."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from unittest.mock import Mock

import pytest

import referee
from referee.app import matches
from referee.app.review import Request, review
from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.match.pipeline import Pipeline
from referee.match.umpire import Umpire
from referee.output.exports import EXPORTS
from referee.output.publish import publish
from referee.progress import Listener
from referee.rulebook.choosing import RuleFlags
from referee.rules import Input, InputKind, begin, rule_set
from referee.store.record import Record, read_record
from referee.store.recordings import SourceRecording, sources_of, unfilmed
from referee.store.reel import read_reel
from referee.store.repository import MatchRepository
from referee.table.file import load_table
from referee.table.geometry import Side
from referee.table.markings import Game
from referee.table.pieces import Outline, Team
from referee.video.footage import Footage
from referee.video.timing import ReadOptions
from tests.samples import FOOTAGE, ROOT, table_file
from tests.store.stock import corrected, stored

CLIPS = FOOTAGE / "football-pi"
NAMES = {Team.HOME: "Éire", Team.AWAY: "=City"}


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """The request that made a folder with one goal in it, to away."""
    scratch = tmp_path_factory.mktemp("reviewed")
    video = shutil.copyfile(CLIPS / "goal.mp4", scratch / "première mi-temps.mp4")
    request = Request(
        (video,), scratch / "match", table_file(CLIPS.name), RuleFlags(start="play:away"), names=NAMES
    )
    review(request)
    return request


@pytest.fixture
def folder(reviewed, tmp_path):
    return shutil.copytree(reviewed.out, tmp_path / "match")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def still(request, folder, **changes):
    """A review of a second in which nothing happens."""
    return replace(request, videos=(CLIPS / "setup.mp4",), out=folder, **changes)


def test_a_review_remembers_its_recording_until_another_takes_its_name(reviewed, folder):
    assert sources_of(folder) == [SourceRecording(reviewed.videos, ReadOptions(), 0.0)]
    listing = json.loads((folder / "recordings.json").read_text())
    listing["recordings"][0]["files"][0]["bytes"] += 1
    (folder / "recordings.json").write_text(json.dumps(listing))
    assert sources_of(folder) == []


def test_a_list_of_recordings_in_format_1_opens_and_a_newer_one_is_refused(tmp_path):
    (tmp_path / "a.h264").write_bytes(b"12345")
    recording = {"files": [{"path": "a.h264", "bytes": 5}], "fps": 50.0, "slowed": None, "offset_s": 7.5}
    listing = {"kind": "subbuteo-referee recordings", "format": 1, "recordings": [recording]}
    (tmp_path / "recordings.json").write_text(json.dumps(listing))
    assert sources_of(tmp_path) == [SourceRecording((tmp_path / "a.h264",), ReadOptions(fps=50.0), 7.5)]
    (tmp_path / "recordings.json").write_text(json.dumps(listing | {"format": 2}))
    with pytest.raises(InputError, match="newer referee"):
        sources_of(tmp_path)


def test_a_second_review_takes_away_the_first_ones_report_and_nothing_else(reviewed, folder):
    (folder / "media" / "holiday.mp4").write_text("mine")
    review(still(reviewed, folder, report=False, force=True))
    assert set(contents(folder)) == {"calls.jsonl", "tracks.csv", "match.db", "media/holiday.mp4"}


def test_a_page_of_the_users_own_is_never_replaced(reviewed, tmp_path):
    class Heard(Listener):
        def warn(self, words):
            warnings.append(words)

    warnings = []
    for name in ("index.html", "recordings.json"):
        (tmp_path / name).write_text("mine")
    history = review(still(reviewed, tmp_path), Heard())
    with pytest.raises(InputError, match="not a report"):
        publish(tmp_path, history)
    assert [(tmp_path / name).read_text() for name in ("index.html", "recordings.json")] == ["mine", "mine"]
    assert ["No report was written" in words for words in warnings] == [True]


def test_a_reports_own_film_cannot_be_reviewed_over_itself(reviewed, folder):
    with pytest.raises(InputError, match="would replace"):
        review(replace(reviewed, videos=(folder / read_reel(folder).films[0].file,), out=folder))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_review_loses_nothing(reviewed, folder, stop):
    before = contents(folder)
    words = ["review", CLIPS / "passage.mp4", "--table", reviewed.table, "--out", folder, "--force"]
    command = [sys.executable, "-c", "from referee.cli import main; main()", *words]
    # A test runner in the background passes on a deafness to Ctrl-C.
    hearing = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, preexec_fn=hearing) as running:
        while running.poll() is None and not list(folder.glob(".*/media/*")):
            time.sleep(0.05)
        running.send_signal(stop)
        assert b"Traceback" not in running.communicate()[1]
    left = contents(folder)
    if stop == signal.SIGKILL:
        left = {name: content for name, content in left.items() if not name.startswith(".")}
    assert (running.returncode in (130, -signal.SIGKILL), left) == (True, before)


def test_a_resumed_match_keeps_the_film_of_its_first_part(reviewed, folder, tmp_path):
    record = shutil.copyfile(folder / "match.db", tmp_path / "final.db")
    [first] = read_reel(folder).films
    history = review(still(reviewed, folder, resume=record, table=None))
    reel = read_reel(folder)
    assert (reel.films[0], len(reel.films), len(sources_of(folder))) == (first, 2, 2)
    assert reel.clip(history.calls[0].call)
    assert not unfilmed(folder)


def test_a_match_taken_up_in_its_second_half_knows_its_keepers(reviewed):
    table = load_table(reviewed.table)
    changed_ends = replace(table, kits={team: table.kits[team.opponents] for team in Team})
    state = replace(begin(rule_set("football"), table.pitch), home_attacks=Side.MINUS)
    pipeline = Pipeline(changed_ends, Umpire(state))
    with Footage(reviewed.videos) as footage:
        for frame in footage.between(0.0, 0.5):
            pipeline.see(frame)
    seen = pipeline.sighting.pieces
    ends = {piece.team: Side.of(seen[piece].position.at.x) for piece in seen if piece.keeper}
    assert ends == {Team.HOME: Side.PLUS, Team.AWAY: Side.MINUS}


def test_a_review_keeps_a_call_for_an_overrule_that_comes_after_other_inputs(reviewed, tmp_path):
    said = ({"t": 2.5, "input": "clock", "clock": 60}, {"t": 3.0, "input": "play_on", "call": 1})
    (tmp_path / "inputs").write_text("\n".join(map(json.dumps, said)))
    history = review(replace(reviewed, out=tmp_path, inputs=tmp_path / "inputs", report=False))
    assert (history.differs_from, history.state.score.away) == (None, 0)


def test_a_correction_changes_the_score_and_keeps_the_first_call(folder):
    match, page = referee.open_match(folder), (folder / "index.html").read_text()
    assert (match.names, match.score) == (("Éire", "=City"), (0, 1))
    match.correct(1, "Play_On")
    for each in (match, referee.open_match(folder / "match.db")):
        assert each.score == (0, 0)
        assert [(call.kind, call.stands) for call in each.calls] == [("goal", False), ("play_on", True)]
    assert json.loads((folder / "calls.jsonl").read_text().splitlines()[1])["withdraws"] == [1]
    assert (folder / "index.html").read_text() != page
    match.correct(2, "yes")
    assert match.score == (0, 1)
    match.set_score("home", 3)
    assert referee.open_match(folder).score == (3, 1)


@pytest.mark.parametrize(
    ("said", "revision", "complaint"),
    [
        (Input(0, InputKind.PLAY_ON, call=9), None, "no call #9"),
        (Input(0, InputKind.NO, call=1), None, "other_team or play_on"),
        (Input(0, InputKind.PAUSE, call=1), None, "other_team or play_on"),
        (Input(0, InputKind.SCORE, Team.HOME), None, "whole number"),
        (Input(0, InputKind.SCORE, Team.HOME, points=-1), None, "whole number"),
        (Input(0, InputKind.PLAY_ON, call=1), 10**6, "changed since"),
    ],
)
def test_a_correction_that_cannot_be_made_changes_nothing(folder, said, revision, complaint):
    before = contents(folder)
    with pytest.raises(InputError, match=complaint):
        matches.correct(MatchRepository(folder.parent), folder, said, revision)
    assert contents(folder) == before


def test_a_correction_that_cannot_be_stored_is_not_reported_as_made(folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Record, "_store", full)
    with pytest.raises(InputError, match="not kept"):
        referee.open_match(folder).correct(1, "play_on")


def test_a_match_that_todays_rules_judge_otherwise_keeps_its_calls_when_it_is_corrected(tmp_path):
    shutil.copyfile(ROOT / "tests" / "store" / "format-1.db", tmp_path / "match.db")
    match = referee.open_match(tmp_path)
    calls, (_, away) = match.calls, match.score
    match.set_score("home", 9)
    assert referee.open_match(tmp_path).score == (9, away)
    assert match.calls[: len(calls)] == calls


def test_a_video_export_replaces_one_of_its_kind_and_still_plays(folder, tmp_path):
    match, out = referee.open_match(folder), tmp_path / "sent.mp4"
    match.export("highlights", out)
    assert (EXPORTS["highlights"].is_at(out), EXPORTS["annotated"].is_at(out)) == (True, False)
    with Footage([out]) as footage:
        assert (footage.opening() != [], footage.warnings) == (True, [])


def test_judging_again_needs_no_recording_and_leaves_the_first_match_alone(folder, tmp_path):
    (folder / "recordings.json").unlink()
    before, match = contents(folder), referee.open_match(folder)
    again = match.judge_again(tmp_path / "again", rules="fistf", level="strict")
    assert [(call.kind, call.team) for call in again.calls] == [("goal", "away")]
    assert read_record(again.folder / "match.db", print).rules.name == "fistf"
    assert read_reel(again.folder).films == read_reel(folder).films
    assert contents(folder) == before
    for out, rules in ((folder, None), (tmp_path / "rugby", "rugby-union")):
        with pytest.raises(InputError, match=r"another folder|football table"):
            match.judge_again(out, rules=rules)
    assert not (tmp_path / "rugby").exists()


def test_the_zip_is_a_whole_match_that_names_no_recording(folder, tmp_path):
    referee.open_match(folder).export("zip", tmp_path / "sent.zip")
    with zipfile.ZipFile(tmp_path / "sent.zip") as archive:
        archive.extractall(tmp_path / "theirs")
    theirs = tmp_path / "theirs" / "match"
    assert (referee.open_match(theirs).score, read_reel(theirs)) == ((0, 1), read_reel(folder))
    assert not any(b"mi-temps" in content for content in contents(theirs).values())


def test_the_exports_are_those_in_the_manual(folder, tmp_path):
    manual = (ROOT / "docs" / "library.md").read_text()
    assert [name for name in EXPORTS if f"`{name}`" not in manual] == []
    with pytest.raises(InputError, match="Choose from page, zip"):
        referee.open_match(folder).export("pdf", tmp_path / "out")


def test_the_example_runs_as_the_manual_shows_it(tmp_path):
    example = ROOT / "examples" / "settle_an_argument.py"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    corrected(stored(tmp_path / "example-match"), Input(0.0, InputKind.END_MATCH))  # As if it had run before.
    ran = subprocess.run([sys.executable, example, tmp_path], env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    *results, _ = ran.stdout.splitlines()
    assert results[0].endswith("Goal to City. (0, 1)")
    assert results[1] == "After the overrule: (0, 0)"
    assert "City" in (tmp_path / "calls.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("game", "ball_mm", "ball"), [("Football", 22, Outline.circle(22)), ("rugby", (22, 14), Outline(22, 14))]
)
def test_a_table_is_learnt_by_the_sizes_that_a_program_gives(monkeypatch, tmp_path, game, ball_mm, ball):
    learn_table = Mock(return_value=Mock(table=load_table(table_file(CLIPS.name))))
    monkeypatch.setattr("referee.api.learn_table", learn_table)
    sizes = {"length_mm": 1220, "width_mm": 740, "camera_height_mm": 1330, "base_mm": 18, "ball_mm": ball_mm}
    referee.calibrate_table(CLIPS / "setup.mp4", tmp_path / "club.table", game=game, **sizes)
    assert learn_table.call_args.args[1] == Measures(Game(game.lower()), 1220, 740, 1330, 18, ball)


def test_the_manual_names_all_of_the_api():
    manual = (ROOT / "docs" / "python.md").read_text()
    members = [name for kind in (referee.Match, referee.Call) for name in dir(kind) if name[0] != "_"]
    assert [name for name in (*referee.__all__, *members) if f"`{name}" not in manual] == []
