"""Calibrating from the length alone: where the rest comes from, and when the height is asked for."""

import math
from dataclasses import replace
from functools import cache

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from referee.calibration.accuracy import cautions
from referee.calibration.failures import HeightNeededError
from referee.calibration.known_lenses import Lens, pi_lens, tagged_lens
from referee.calibration.lean import find_heads
from referee.calibration.lens import focal_sides
from referee.calibration.measures import Measures
from referee.calibration.pitch import fit_pitch
from referee.calibration.setup import calibrate
from referee.calibration.sizes import check_scale
from referee.errors import InputError
from referee.table import FootballPitch, Outline, Side
from referee.video.feed import SensorView
from referee.vision.camera.lines import corners_mm
from tests.scenery import Scene, camera_over, plain_pitch, plain_table, worst_error_mm
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import RUGBY_STUDIO

LENGTH = Measures(None, 1200)
TRIPOD = camera_over((1120, 640), 1.4, (0.0, -1050.0, 1250.0), barrel=0.0)
"""40 degrees aside, square to a touchline, through a longer lens than most. The lines cannot show that."""


@cache
def line_up():
    return STUDIO.learn(STUDIO.base_mm, STUDIO.ball)


def fit_overhead(measures, clues=()):
    corners = [tuple(corner) for corner in STUDIO.camera.project(corners_mm(1200, 800))]
    return fit_pitch(STUDIO.photo().rgb(), measures, corners, clues)


def test_from_a_tripod_the_centre_circle_gives_the_width_and_the_height():
    fit = fit_pitch(Scene(plain_pitch(), TRIPOD).picture(), LENGTH)
    assert isinstance(fit.pitch, FootballPitch)
    assert fit.pitch.width_mm == pytest.approx(800, abs=1)
    assert fit.camera.position_mm[2] == pytest.approx(1250, rel=0.01)
    assert worst_error_mm(fit.camera, TRIPOD) < 2 * fit.doubt_mm < 1.4


def test_rugby_has_no_circle_so_from_a_tripod_the_height_is_asked_for():
    with pytest.raises(HeightNeededError, match=r"give that with --camera-height.*--width") as refusal:
        calibrate([replace(RUGBY_STUDIO, camera=TRIPOD).photo()], replace(LENGTH, base_mm=22))
    assert refusal.value.findings.pitch is not None


def test_from_overhead_the_figures_lean_gives_the_height_and_overrules_a_wrong_tag():
    heads = find_heads(line_up().plan, line_up().cloth, STUDIO.camera, line_up().kits.values())
    fit = fit_overhead(replace(LENGTH, lens=Lens(focal_sides(STUDIO.camera) * 1.8, 0.04)), [heads])
    assert fit.camera.position_mm[2] == pytest.approx(1150, rel=0.15)  # as figures differ in height
    assert fit.pitch.width_mm == pytest.approx(800, abs=1)
    assert fit.doubt_mm < 0.65
    # A ball leans furthest at the ends, so calls there are the least sure.
    assert fit.pitch.end_lines[Side.PLUS].sigma_mm > 2 * fit.pitch.halfway.sigma_mm


def test_a_known_lens_gives_the_height():
    fit = fit_overhead(replace(LENGTH, lens=Lens(focal_sides(STUDIO.camera), 0.04)))
    assert fit.camera.position_mm[2] == pytest.approx(1150, rel=0.02)
    assert fit.doubt_mm < 0.25


@pytest.mark.parametrize(("model", "view_degrees"), [("imx708", 66), ("imx708_wide_noir", 102)])
def test_a_pi_camera_s_lens_gives_the_angle_of_view_that_its_makers_state(model, view_degrees):
    lens = pi_lens(SensorView(model, 4608))
    assert 2 * math.degrees(math.atan(0.5 / lens.focal_sides)) == pytest.approx(view_degrees, abs=3)
    assert pi_lens(SensorView(model, 3072)).focal_sides == pytest.approx(1.5 * lens.focal_sides)
    assert pi_lens(SensorView("imx477", 4056)) is None


@pytest.mark.parametrize(("stated", "focal"), [(28, 0.8), (0, None), (None, None)])
def test_a_photo_s_tag_gives_its_lens(tmp_path, stated, focal):
    tags = Image.Exif()
    if stated is not None:
        tags[ExifTags.IFD.Exif] = {ExifTags.Base.FocalLengthIn35mmFilm: stated}
    Image.new("RGB", (64, 48)).save(tmp_path / "set-up.jpg", exif=tags)
    lens = tagged_lens(tmp_path / "set-up.jpg")
    assert (lens and lens.focal_sides) == focal


def test_a_video_s_tag_gives_its_lens(tmp_path):
    with av.open(str(tmp_path / "set-up.mov"), "w", options={"movflags": "use_metadata_tags"}) as video:
        video.metadata["com.apple.quicktime.camera.focal_length.35mm_equivalent"] = "28"
        stream = video.add_stream("mpeg4", rate=25)
        video.mux(stream.encode(av.VideoFrame(640, 480, "yuv420p")) + stream.encode())
    assert tagged_lens(tmp_path / "set-up.mov").focal_sides == 0.8


def check(scale, base_mm, ball_mm):
    """With the plan as a length so many times too great would give it."""
    plan = line_up().plan
    matrix = cv2.getRotationMatrix2D(tuple(np.subtract(plan.shape[1::-1], 1) / 2), 0, scale)
    *teams, (ball,) = (
        [portrait.at._make(np.multiply(portrait.at, scale)) for portrait in look.portraits]
        for look in (*line_up().kits.values(), line_up().ball)
    )
    measures = Measures(None, 1200 * scale, base_mm=base_mm, ball=ball_mm and Outline.circle(ball_mm))
    check_scale(cv2.warpAffine(plan, matrix, plan.shape[1::-1]), STUDIO.camera, teams, ball, measures)


@pytest.mark.parametrize(("scale", "base_mm", "ball_mm"), [(1.1, 22, 22), (0.9, 22, None), (1.12, None, 22)])
def test_a_length_that_the_pieces_contradict_is_refused_with_the_likely_one(scale, base_mm, ball_mm):
    with pytest.raises(InputError, match=r"do not fit one another.* about 1(1[6-9]|2[0-4])0 mm long"):
        check(scale, base_mm, ball_mm)


@pytest.mark.parametrize(("base_mm", "ball_mm"), [(22, 22), (21.5, None), (25, 22)])
def test_a_length_that_either_piece_bears_out_is_accepted(base_mm, ball_mm):
    assert check(1.0, base_mm, ball_mm) is None


def test_the_player_is_told_what_the_angle_costs():
    assert cautions(plain_table()) == []
    angle, width = cautions(replace(plain_table(), camera=TRIPOD, doubt_mm=1.2))
    assert "40 degrees from overhead. Mid-pitch, a figure hides 27 mm" in angle
    assert width.startswith("Positions could be 2.5 mm out")


def test_a_refusal_leaves_a_picture_of_what_was_found_and_no_table(referee, tmp_path):
    setup = tmp_path / "set-up.png"
    Image.fromarray(Scene(plain_pitch(), TRIPOD).picture()).save(setup)
    ran = referee("calibrate", setup, "--length=120cm", "--out", tmp_path / "club.table")
    assert ran.status == 2
    assert f"See what was found in {tmp_path / 'club.refused.jpg'}" in ran.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["club.refused.jpg", "set-up.png"]
    red, green, blue = np.asarray(Image.open(tmp_path / "club.refused.jpg")).T
    assert ((red > 200) & (green < 130) & (blue > 170)).sum() > 2000, "the lines are drawn in pink"
