"""What the mask says of a place: whether it is covered, how near a hand is, and where the arm comes from."""

import cmath

import numpy as np
import pytest

from referee.table.geometry import Point
from referee.table.sighting import CLEAR, FAR_MM, Occlusion

CELL_MM = 4
XS, YS = np.meshgrid(np.arange(-398, 400, CELL_MM), np.arange(300, -300, -CELL_MM))


def mask_of(covered):
    return Occlusion(covered, Point(-398, 300), CELL_MM)


def arm(way):
    """80 mm wide, from a tip at (100, 50) out to the edge."""
    along = (XS + 1j * YS - (100 + 50j)) / way
    return mask_of((along.real > 0) & (abs(along.imag) < 40))


def test_places_are_covered_only_under_the_arm_and_beyond_the_edge_where_it_comes_in():
    under, beside = [100 + 60j, 135 + 200j, 100 + 900j], [100 + 40j, 145 + 200j, 100 - 60j, -100 + 60j, -900j]
    assert arm(1j).covers(np.array(under + beside)).tolist() == [True] * len(under) + [False] * len(beside)


@pytest.mark.parametrize(
    ("at", "distance_mm"),
    [((100, 100), 0), ((100, 20), 30), ((30, 10), 50), ((100, -50), FAR_MM), ((-2000, 2000), FAR_MM)],
)
def test_distance_is_to_the_nearest_covered_cell_and_stops_at_far(at, distance_mm):
    assert arm(1j).distance_mm(Point(*at)) == pytest.approx(distance_mm, abs=0.75 * CELL_MM)


@pytest.mark.parametrize(
    ("at", "share"), [((100, 100), 0), ((100, 50), 0.5), ((140, 50), 0.75), ((100, 30), 1), ((2000, 0), 1)]
)
def test_the_visible_share_of_a_base(at, share):
    assert arm(1j).visible_share(Point(*at), 12) == pytest.approx(share, abs=0.1)


@pytest.mark.parametrize("way", [1, -1, 1j, -1j, cmath.rect(1, 2.4)])
def test_the_arm_side_points_up_the_arm(way):
    assert arm(way).arm_side(Point(100, 50)) == pytest.approx(way, abs=0.2)


def test_there_is_no_arm_side_under_the_middle_of_a_head():
    assert abs(mask_of(np.hypot(XS, YS) < 120).arm_side(Point(0, 0))) < 0.05


def test_a_clear_table_hides_nothing():
    at = Point(10, 20)
    assert (CLEAR.distance_mm(at), CLEAR.visible_share(at, 12), CLEAR.arm_side(at)) == (FAR_MM, 1, 0)
