"""The short cuts that vision takes, against exact answers."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.signal import correlate2d

from referee.table.geometry import Point
from referee.video.frame import Frame
from referee.vision.camera.chroma_offset import colour_shift_px
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.camera.warp import Warp
from referee.vision.detection.appearance import Kernel
from referee.vision.tracking.search import Budget
from tests.scenery import Scene, camera_over, plain_pitch

CAMERA, PITCH = camera_over(), plain_pitch()
SHEET = Sheet.around(PITCH)
PLAN = Plan(CAMERA, SHEET, (0.0, 0.0))


@pytest.fixture(scope="module")
def picture():
    scene = Scene(PITCH, CAMERA)
    scene.disc(Point(-420.5, 300.25), 20, (200, 30, 30))
    return scene.picture()


@pytest.mark.parametrize("around", [(0, 0), (-333, 127), (591.4, -7.6), (5000, -5000)])
def test_a_part_of_the_plan_is_read_where_the_camera_sees_it(around):
    rows, columns = SHEET.square(Point(*around), 20)
    exact = CAMERA.project(SHEET.points(range(SHEET.columns)[columns], range(SHEET.rows)[rows]))
    assert exact.shape == (41, 41, 2)
    assert np.abs(PLAN.part(rows, columns).pixels - exact).max() < 0.05


def test_so_are_a_few_points_about_a_place():
    camera, offsets = replace(CAMERA, distortion=(-0.05, 0.02)), np.array([[0, 0], [12.5, -3], [-7, 9]])
    pixels = Plan(camera, SHEET).pixels_around(Point(-533, 327.5), offsets)
    assert pixels == pytest.approx(camera.project(np.add(offsets, (-533, 327.5))), abs=1e-3)


@pytest.mark.parametrize("step_mm", [4, 8])
def test_so_is_a_coarse_plan_of_the_whole_table(step_mm):
    exact = CAMERA.project(SHEET.points(range(0, SHEET.columns, step_mm), range(0, SHEET.rows, step_mm)))
    assert np.abs(PLAN.every(step_mm).pixels - exact).max() < 0.05


def test_coarse_taps_follow_a_picture_that_creeps_to_within_a_pixel():
    ramp = np.tile(np.arange(256, dtype=np.uint8), (16, 1))
    frame = replace(Frame.from_rgb(0.0, np.zeros((16, 256, 3), np.uint8)), y=ramp)
    grid = PLAN.taps_at(np.array([[[100, 8]]], np.float32))
    for crept_px in np.arange(0, 6, 0.2):
        warp = Warp(np.array([[1, 0, crept_px], [0, 1, 0], [0, 0, 1]]), (crept_px, 0.0) * 4)
        assert grid.read(frame, warp, smooth=False)[0, 0, 0] == pytest.approx(100 + crept_px, abs=1)


def test_a_mark_on_the_cloth_keeps_its_place_and_size_in_the_plan(picture):
    red, green, _ = cv2.split(PLAN.rgb(Frame.from_rgb(0.0, picture)).astype(np.int16))
    rows, columns = SHEET.square(Point(-420, 300), 30)
    down, right = np.nonzero((red - green)[rows, columns] > 45)
    centre = SHEET.point(columns.start + right.mean(), rows.start + down.mean())
    assert centre == pytest.approx((-420.5, 300.25), abs=0.25)
    assert 2 * np.sqrt(len(down) / np.pi) == pytest.approx(20, abs=1)


def test_a_kernel_of_a_few_terms_is_exact_on_pictures_of_any_size():
    dice = np.random.default_rng(0)
    weights = (dice.standard_normal((2, 11, 3)) @ dice.standard_normal((2, 3, 11))).astype(np.float32)
    kernel = Kernel(*weights)
    for side in (11, 30, 17, 30):
        planes = dice.random((2, side, side), np.float32)
        exact = sum(correlate2d(*pair, "valid") for pair in zip(planes, weights, strict=True))
        assert kernel.over(planes) == pytest.approx(exact, abs=1e-3)


def test_a_ring_scores_within_a_few_per_cent():
    ring = np.clip(2 - np.abs(np.hypot(*np.mgrid[-14:15, -14:15]) - 10), 0, 1).astype(np.float32)
    patch = np.pad(ring, ((3, 9), (8, 4)))
    exact = correlate2d(patch, ring, "valid")
    assert np.abs(Kernel(ring).over(patch[None]) - exact).max() < 0.05 * exact.max()


@pytest.mark.parametrize("shift_px", [(0.0, 0.0), (0.5, 0.0), (0.5, 0.5)])
def test_colour_planes_are_found_to_lie_where_the_encoder_put_them(picture, shift_px):
    slide = np.column_stack([np.eye(2), shift_px])
    colour = Frame.from_rgb(0.0, cv2.warpAffine(picture, slide, CAMERA.size_px))
    frame = replace(Frame.from_rgb(0.0, picture), u=colour.u, v=colour.v)
    assert colour_shift_px(frame, CAMERA, PITCH) == pytest.approx(shift_px, abs=0.12)


def test_the_budget_is_overdrawn_by_a_burst_of_work_and_recovers_as_the_video_goes_on():
    budget, overdrawn = Budget(), []
    for t, fits in [(100.0, 20), (100.02, 20), (100.04, 1000), (100.1, 0), (100.2, 0)]:
        budget.advance(t)
        budget.spend(fits)
        overdrawn.append(budget.overdrawn)
    assert overdrawn == [False, True, True, True, False]
