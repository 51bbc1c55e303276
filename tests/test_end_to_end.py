"""The commands, on the sample footage, against the renderer's labels."""

import csv
import json
import math
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import get_args

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.accuracy.clips import Clip, measures_from
from referee.calibration.card_sheet import CARD_MM, DOT_MM
from referee.cli.demo import SCENES
from referee.output.pictures.canvas import ellipse
from referee.rules.calls import Mark
from referee.store.record import read_record
from referee.table.file import load_table
from referee.video.photo import opening_frames
from tests.samples import FOOTAGE, ILLUSTRATED, ROOT, calibration, measure_flags, table_file, truth_of

NOTICES = {"cannot_see", "can_see", "kick_off", "under_way", "loose_ball"}
"""Calls that the labels leave out, or allow either way."""
SPOT_MM = 15.0
"""A restart spot within a base's width of the right one."""
REST_MM = 2.0
"""About one and a half pixels."""

INCIDENTS = sorted(
    f"{path.parent.name}/{path.stem}"
    for path in FOOTAGE.glob("*/*.mp4")
    if path.stem not in ("setup", "passage", "change_of_ends")
)


def calls_in(out):
    calls = map(json.loads, (out / "calls.jsonl").read_text().splitlines())
    return [call for call in calls if call["call"] not in NOTICES]


@pytest.mark.parametrize("rig", sorted(path.parent.name for path in FOOTAGE.glob("*/setup.mp4")))
def test_a_table_is_calibrated(rig):
    path, ran = calibration(rig)
    assert (ran.status, ran.err) == (0, "")
    assert "residual" in ran.out
    assert path.with_suffix(".overlay.jpg").exists()


@pytest.mark.parametrize("incident", INCIDENTS)
def test_an_incident_gets_the_labelled_call(review_of, incident):
    folder, ran = review_of(incident)
    made, truth = calls_in(folder), truth_of(incident)
    wanted = [call for call in truth["calls"] if call["call"] not in NOTICES and not call.get("optional")]
    assert [(call["call"], call["team"]) for call in made] == [
        (call["call"], call["team"]) for call in wanted
    ]
    for call, label in zip(made, wanted, strict=True):
        assert call["sure"]
        assert call["words"] in ran.out
        assert label["t"] < call["decided_t"] < label["known"] + 0.5
        assert "reason" not in label or call["reason"] == label["reason"]
        assert "at" not in label or math.dist(call["at"], label["at"]) < SPOT_MM
        assert "gap_mm" not in label or call["gap_mm"] == pytest.approx(label["gap_mm"], abs=REST_MM)


def test_calls_with_every_kind_of_mark_get_their_pictures(review_of):
    marks = set()
    for incident in sorted(ILLUSTRATED):
        folder, _ = review_of(incident)
        for call in calls_in(folder):
            assert list(folder.glob(f"call-*-{call['call']}.jpg")), incident
        calls = (listed.call for listed in read_record(folder / "match.db", pytest.fail).calls)
        marks |= {type(call.evidence.mark) for call in calls if call.kind not in NOTICES}
    assert marks == {*get_args(Mark), type(None)}


def test_without_a_table_file_a_review_calibrates_and_finds_every_piece(referee, tmp_path):
    setup = FOOTAGE / "rugby-webcam" / "setup.mp4"
    ran = referee("review", setup, *measure_flags("rugby-webcam"), "--no-report", "--out", tmp_path)
    assert ran.status == 0
    assert calls_in(tmp_path) == []
    with (tmp_path / "tracks.csv").open(newline="") as file:
        latest = {row["piece"]: row for row in csv.DictReader(file)}
    [rest] = json.loads(setup.with_suffix(".truth.json").read_text())["rests"]
    for team, places in (("home", rest["home"]), ("away", rest["away"]), ("ball", [rest["ball"]])):
        found = [(float(row["x"]), float(row["y"])) for row in latest.values() if row["team"] == team]
        assert len(found) == len(places)
        assert max(min(math.dist(place, at) for at in found) for place in places) < REST_MM


def test_a_whole_recording_needs_only_the_measurements(referee, tmp_path):
    video = FOOTAGE / "football-webcam" / "change_of_ends.mp4"
    ran = referee("review", video, *measure_flags("football-webcam"), "--no-report", "--out", tmp_path)
    calls = map(json.loads, (tmp_path / "calls.jsonl").read_text().splitlines())
    assert [(call["call"], call["team"]) for call in calls] == [
        ("under_way", "home"),
        ("change_of_ends", "away"),
        ("under_way", "away"),
        ("goal_kick", "home"),
    ]
    assert "then the goal kick" in ran.out


def test_a_single_picture_is_enough_to_find_the_pieces(referee, tmp_path):
    Image.fromarray(opening_frames(FOOTAGE / "rugby-webcam" / "setup.mp4")[0].rgb()).save(
        tmp_path / "still.png"
    )
    ran = referee("review", tmp_path / "still.png", "--table", table_file("rugby-webcam"), "--out", tmp_path)
    assert ran.status == 0
    assert len((tmp_path / "tracks.csv").read_text().splitlines()) == 1 + 2 * 7 + 1


def test_a_recording_of_another_table_is_refused(referee, tmp_path):
    video = FOOTAGE / "rugby-pi" / "setup.mp4"
    ran = referee("review", video, "--table", table_file("football-pi"), "--out", tmp_path / "out")
    assert ran.status == 2
    assert "another table" in ran.err
    assert not (tmp_path / "out").exists()


def test_a_recording_cut_short_gives_the_calls_before_the_cut(referee, tmp_path):
    cut = tmp_path / "cut.mkv"
    with av.open(str(FOOTAGE / "football-pi" / "foul.mp4")) as whole, av.open(str(cut), "w") as copy:
        # Encoded again, because the oldest PyAV cannot copy a stream into Matroska.
        stream = copy.add_stream("libx264", rate=50, options={"preset": "ultrafast", "crf": "16"})
        encoder, decoder = stream.codec_context, whole.streams.video[0].codec_context
        encoder.width, encoder.height = decoder.width, decoder.height
        for frame in whole.decode(video=0):
            copy.mux(stream.encode(frame))
        copy.mux(stream.encode())
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 8 // 10])
    flags = "--table", table_file("football-pi"), "--start", "PLAY:Away"
    ran = referee("review", cut, *flags, "--out", tmp_path)
    assert ran.status == 0
    assert "cut short" in ran.err
    assert [call["call"] for call in calls_in(tmp_path)] == ["free_kick"]


def test_kits_are_learnt_again_from_a_photo_and_the_pitch_is_kept(referee, tmp_path):
    Image.fromarray(opening_frames(FOOTAGE / "football-pi" / "setup.mp4")[0].rgb()).save(tmp_path / "é.png")
    ran = referee(
        "kits", tmp_path / "é.png", "--table", table_file("football-pi"), "--out", tmp_path / "new.table"
    )
    assert ran.status == 0
    old, new = load_table(table_file("football-pi")), load_table(tmp_path / "new.table")
    assert new.pitch == old.pitch
    for team, kit in new.kits.items():
        assert kit.rgb == pytest.approx(old.kits[team].rgb, abs=20)


@pytest.mark.parametrize(("span_mm", "advice"), [(50.8, "is good"), (48.8, "printed at full size")])
def test_the_check_card_is_measured(referee, tmp_path, span_mm, advice):
    camera = load_table(table_file("football-pi")).camera
    picture = opening_frames(FOOTAGE / "football-pi" / "setup.mp4")[0].rgb()
    corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    middle = np.array([-370, 100])
    dots = [ellipse(middle + corner * span_mm / 2, DOT_MM, DOT_MM) for corner in corners]
    for outline, level in [(middle + corners * CARD_MM / 2, 230), *((dot, 30) for dot in dots)]:
        sixteenths = (16 * camera.project(outline)).round().astype(np.int32)
        cv2.fillPoly(picture, [sixteenths], (level,) * 3, cv2.LINE_AA, shift=4)
    Image.fromarray(picture).save(tmp_path / "card.png")
    ran = referee("check", tmp_path / "card.png", "--table", table_file("football-pi"))
    assert ran.status == 0
    assert advice in ran.out


def test_the_demo_referees_from_an_empty_folder(referee, tmp_path, monkeypatch):
    """Its long passage is marked by the baseline, in tests/benchmarks, and `.ci/newest` runs the whole."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("referee.cli.demo.SCENES", SCENES[1:])
    assert referee("demo").status == 0
    assert Path("referee-demo/rugby/index.html").exists()
    assert [call["call"] for call in calls_in(Path("referee-demo/rugby"))] == ["scrum"]


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.folder)
def test_the_demo_types_what_the_labels_say(scene):
    clip = Clip(FOOTAGE / scene.folder / scene.video, cache=Path())
    assert (scene.measures, scene.start) == (measures_from(clip.measures()), clip.truth()["start"])


def test_the_wheel_holds_exactly_the_demos_clips():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    played = {
        f"sample_footage/{scene.folder}/{name}"
        for scene in SCENES
        for name in filter(None, ("setup.mp4", scene.video, scene.inputs))
    }
    assert set(wheel["only-include"]) == {"referee", *played}


@pytest.mark.parametrize(
    ("flags", "word", "count"), [([], "times cheaper", 1), (["--minutes=0.05"], "peak", 10)]
)
def test_the_benchmark_runs(flags, word, count):
    words = [
        ROOT / "benchmarks" / "speed.py",
        FOOTAGE / "rugby-webcam" / "setup.mp4",
        table_file("rugby-webcam"),
    ]
    ran = subprocess.run([sys.executable, *words, *flags], capture_output=True, text=True, check=True)
    assert ran.stdout.count(word) == count
