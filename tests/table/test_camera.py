import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.table.camera import Camera
from referee.table.geometry import Point
from tests.scenery import camera_over

cameras = st.builds(
    camera_over,
    mm_per_px=st.floats(0.4, 2.0),
    position_mm=st.tuples(st.floats(-300, 300), st.floats(-400, 400), st.floats(900, 2000)),
    roll_degrees=st.floats(-180, 180),
    barrel=st.floats(-0.05, 0.12),
)
points = st.builds(Point, st.floats(-650, 650), st.floats(-450, 450))
heights = st.floats(0, 60)
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@seeded
@given(cameras, points, heights)
def test_locating_undoes_projecting(camera: Camera, at: Point, height: float):
    assert math.dist(camera.locate(camera.project(at, height), height), at) < 0.01


@seeded
@given(cameras, points, heights)
def test_it_projects_as_opencv_does(camera: Camera, at: Point, height: float):
    (cx, cy), focal = camera.centre_px, camera.focal_px
    pixels, _ = cv2.projectPoints(
        np.subtract([[*at, height]], camera.position_mm),
        np.array(camera.rotation_rad),
        np.zeros(3),
        np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1]]),
        np.array([*camera.distortion, 0, 0]),
    )
    assert camera.project(at, height) == pytest.approx(pixels.ravel(), abs=1e-3)


@seeded
@given(cameras, points, heights)
def test_a_raised_point_hides_the_cloth_behind_it(camera: Camera, at: Point, height: float):
    hidden = camera.against_cloth(at, height)
    assert camera.project(hidden) == pytest.approx(camera.project(at, height), abs=1e-6)
    assert camera.beneath(hidden, height) == pytest.approx(at, abs=1e-6)


@seeded
@given(cameras)
def test_the_pitch_is_never_mirrored(camera: Camera):
    origin, along, across = camera.project([(0, 0), (10, 0), (0, 10)])
    assert np.linalg.det([along - origin, across - origin]) < 0  # rows count downwards


def test_a_ball_far_from_the_axis_seems_further_out():
    camera = camera_over(position_mm=(0, 0, 1200))
    assert camera.locate(camera.project((600, 0), 11.0)) == pytest.approx((605.55, 0), abs=0.01)


def test_a_pixel_spans_the_stated_length_of_cloth():
    camera = camera_over(mm_per_px=1.25, position_mm=(0, 0, 1200))
    step = math.dist(*camera.locate([camera.centre_px, np.add(camera.centre_px, (1, 0))]))
    assert camera.mm_per_px(Point(0, 0)) == pytest.approx(step, rel=1e-4)


def test_arrays_keep_their_shape_and_may_each_have_a_height():
    camera, grid = camera_over(), np.full((3, 4, 2), 200.0)
    pixels = camera.project(grid, np.arange(12.0).reshape(3, 4))
    assert pixels.shape == camera.locate(pixels).shape == grid.shape
    assert pixels[2, 3] == pytest.approx(camera.project((200, 200), 11.0))
