"""Whole recordings as people make them: setting up, stopping the camera, and holding the phone upright."""

import json
import math
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest
from PIL import Image

from referee import review_video
from referee.calibration.framing import framed
from referee.errors import InputError
from referee.rules import CallKind
from referee.table.file import load_table, save_table
from referee.table.pieces import Team
from tests import resaving
from tests.resaving import Clip, assert_same, clean_calls, frames_of, save
from tests.samples import FOOTAGE, measure_flags, table_file
from tests.staging.studio import first_sighting

FOLDER, RATE_HZ = FOOTAGE / "football-webcam", 30
KICK_OFF = Clip(FOLDER / "change_of_ends.mp4", 0.4, 2.4)
CORNER = Clip(FOLDER / "corner.mp4", 0.6, 2.6)
MEASURES = measure_flags(FOLDER.name)
UNLIT_S = 150


def unlit():
    """Longer than a review waits for the pitch, in few frames."""
    first = next(KICK_OFF.frames())
    return (replace(first, t=t, y=first.y // 16) for t in range(0, UNLIT_S, 15))


def later(frames, by_s):
    return resaving.retimed(frames, lambda t: t + by_s)


def calls_in(folder):
    return [json.loads(line) for line in (folder / "calls.jsonl").read_text().splitlines()]


@pytest.fixture
def table():
    return table_file(FOLDER.name)


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """Minutes with the lamp off, a practice shot that goes for a corner, and then the kick-off."""
    frames = chain(unlit(), later(CORNER.frames(), UNLIT_S), later(KICK_OFF.frames(), UNLIT_S + 2.1))
    return save(tmp_path_factory.mktemp("evening") / "evening.mp4", frames, RATE_HZ, options={"g": "15"})


@pytest.mark.parametrize("calibrated", [True, False], ids=["with a table", "from the video"])
def test_setting_up_draws_no_calls(referee, evening, table, tmp_path, calibrated):
    flags = ["--table", table] if calibrated else MEASURES
    ran = referee("review", evening, *flags, "--no-report", "--out", tmp_path)
    assert ran.status == 0
    assert "2:32" in ran.out
    [call], [clean] = calls_in(tmp_path), clean_calls(KICK_OFF)
    assert (call["call"], call["team"]) == (clean.kind, clean.team)
    assert call["t"] == pytest.approx(UNLIT_S + 2.1 + clean.t, abs=resaving.TIME_S)


def test_open_play_is_judged_from_when_the_pieces_can_be_seen(tmp_path):
    path = save(
        tmp_path / "a.mp4", chain(unlit(), later(CORNER.frames(), UNLIT_S)), RATE_HZ, options={"g": "5"}
    )
    assert_same(CORNER.calls(path), clean_calls(CORNER), later_s=UNLIT_S)


def test_a_recording_with_no_line_up_is_judged_from_its_beginning(tmp_path):
    video = save(tmp_path / "a.mp4", CORNER.frames(), RATE_HZ)
    save_table(CORNER.table, tmp_path / "a.table")
    match = review_video(video, tmp_path / "match", table=tmp_path / "a.table", report=False)
    assert [call.kind for call in match.calls] == [CallKind.CORNER]


def test_pieces_and_camera_that_moved_while_it_was_stopped_draw_no_calls(tmp_path):
    def nudged(plane, by):
        return cv2.warpAffine(plane, np.float32([[1, 0, 8 / by], [0, 1, -6 / by]]), plane.shape[::-1])

    first = save(tmp_path / "1.mp4", frames_of(FOLDER / "setup.mp4"), RATE_HZ)
    second = save(tmp_path / "2.mp4", resaving.each_plane(CORNER.frames(), nudged), RATE_HZ)
    lost, back, *calls = CORNER.calls(first, second)
    assert (lost.kind, back.kind) == (CallKind.CANNOT_SEE, CallKind.CAN_SEE)
    assert [call.kind for call in calls] == [CallKind.CORNER]
    assert calls[0].t == pytest.approx(28 / RATE_HZ + clean_calls(CORNER)[0].t, abs=resaving.TIME_S)


def test_a_portrait_recording_is_calibrated_with_home_at_the_bottom(referee, tmp_path):
    upright = resaving.tag_rotation(save(tmp_path / "setup.mp4", frames_of(FOLDER / "setup.mp4"), RATE_HZ), 3)
    assert referee("calibrate", upright, *MEASURES, "--out", tmp_path / "a.table").status == 0
    portrait = load_table(tmp_path / "a.table")
    assert portrait.camera.size_px == (720, 1280)
    video = resaving.tag_rotation(save(tmp_path / "a.mp4", CORNER.frames(), RATE_HZ), 3)
    assert_same(CORNER.calls(video, table=portrait), clean_calls(CORNER))


def test_kits_are_learnt_from_a_photo_of_another_size_and_the_table_keeps_its_own(referee, table, tmp_path):
    Image.fromarray(next(resaving.scaled(frames_of(FOLDER / "setup.mp4"), 1920, 1080)).rgb()).save(
        tmp_path / "a.bmp"
    )
    assert referee("kits", tmp_path / "a.bmp", "--table", table, "--out", tmp_path / "new.table").status == 0
    old, new = load_table(table), load_table(tmp_path / "new.table")
    assert new.camera == old.camera
    assert new.kits[Team.HOME].rgb == pytest.approx(old.kits[Team.HOME].rgb, abs=20)


@pytest.mark.parametrize("video_px", [(960, 540), (1920, 1080)])
def test_uncertainties_stay_honest_at_another_resolution(video_px):
    [frame] = resaving.scaled(frames_of(FOLDER / "setup.mp4", 0, 0), *video_px)
    [rest] = json.loads((FOLDER / "setup.truth.json").read_text())["rests"]
    seen = first_sighting(frame, framed(KICK_OFF.table, video_px, [frame]).table).pieces
    sigmas = [
        min(math.dist(each.position.at, true) for true in rest[piece.team]) / each.position.sigma_mm
        for piece, each in seen.items()
        if piece.team and not piece.keeper
    ]
    assert len(sigmas) == len(rest["home"] + rest["away"])
    assert np.sqrt(np.mean(np.square(sigmas)) / 2) < 1.3, "on each axis"


def test_another_table_in_another_shape_is_refused_with_the_cure(tmp_path):
    frames = resaving.padded(frames_of(FOOTAGE / "rugby-webcam" / "setup.mp4", 0, 0), 0, 120)
    with pytest.raises(InputError, match=r"1280 by 960 pixels.*1280 by 720.*Calibrate from the video"):
        CORNER.calls(save(tmp_path / "a.mp4", frames, RATE_HZ))
