"""The compiled loops, against what NumPy, OpenCV and SciPy make of the same numbers."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from referee.vision.camera.equations import invert
from referee.vision.camera.sampling import read_colours, read_levels
from referee.vision.detection.regions import regions_of

WARP = np.array([[1.01, 0.02, 3.5], [-0.01, 0.99, -2.25], [1e-5, -2e-5, 1]])
HALVING = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])


def blotches(seed, shape):
    return cv2.GaussianBlur(np.random.default_rng(seed).integers(0, 256, shape, np.uint8), (0, 0), 1)


def remapped(plane, pixels, warp):
    places = cv2.perspectiveTransform(pixels, warp)
    return ndimage.map_coordinates(plane.astype(float), places.T[::-1], order=1, mode="nearest").T


def test_a_frame_is_read_between_its_pixels_and_beyond_its_edges():
    y, u, v = blotches(0, (60, 96))[:, :80], blotches(1, (30, 40)), blotches(2, (30, 40))
    pixels = np.random.default_rng(3).uniform(-20, 100, (7, 130, 2)).astype(np.float32)
    mix = np.array([[1.2, 0, 1.6, -223], [1.2, -0.4, -0.8, 136], [4.0, 2.0, 0, -600]])
    planes = [remapped(y, pixels, WARP), *(remapped(plane, pixels, HALVING @ WARP) for plane in (u, v))]
    expected = np.clip(np.dstack(planes) @ mix[:, :3].T + mix[:, 3], 0, 255)
    assert read_levels(y, pixels, WARP) == pytest.approx(planes[0], abs=0.01)
    assert read_colours(y, u, v, pixels, WARP, HALVING, mix, True) == pytest.approx(expected, abs=0.51)


@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 1e30])
def test_a_place_that_is_nowhere_reads_some_corner_and_no_other_memory(wild):
    plane = np.pad(np.full((4, 4), 7, np.uint8), 8, constant_values=255)[8:-8, 8:-8]
    assert read_levels(plane, np.full((1, 40, 2), wild, np.float32), np.eye(3)).tolist() == [[7] * 40]


@pytest.mark.parametrize("least", [3, 5])
@pytest.mark.parametrize("level", [-1, 125, 135, 255], ids=["full", "tangled", "sparse", "empty"])
def test_regions_are_the_connected_parts_of_the_smoothed_mask(level, least):
    mask = (blotches(4, (61, 83)) > level) * np.uint8(255)
    solid = ndimage.correlate(mask // 255, np.ones((3, 3)), mode="nearest") >= least
    labels, count = ndimage.label(solid, np.ones((3, 3)))
    runs, boxes = regions_of(mask, least)
    painted = np.zeros_like(labels)
    for row, first, last, region in runs:
        painted[row, first : last + 1] = region + 1
    assert (painted == labels).all()
    assert len(boxes) == count
    for n, (rows, columns) in enumerate(ndimage.find_objects(labels)):
        own = labels == n + 1
        squares = (own[1:, 1:] & own[:-1, 1:] & own[1:, :-1] & own[:-1, :-1]).sum()
        assert boxes[n].tolist() == [rows.start, rows.stop - 1, columns.start, columns.stop - 1, squares]


def test_elimination_gives_the_inverse_and_the_determinant():
    terms = np.random.default_rng(5).standard_normal((8, 30)) * np.logspace(-2, 2, 8)[:, None]
    normal = terms @ terms.T
    inverse, log_determinant = np.linalg.inv(normal), np.linalg.slogdet(normal)[1]
    assert invert(normal) == pytest.approx(log_determinant)
    assert normal == pytest.approx(inverse)
