import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.table.geometry import SURE_SIGMAS, Axis, Measured, Point, Side

seeded = settings(derandomize=True, database=None, deadline=None)
lengths = st.floats(-1000, 1000)
measurements = st.builds(Measured, lengths, st.floats(0, 10))


@seeded
@given(measurements, measurements)
def test_independent_errors_add_in_quadrature_for_sums_and_differences(a, b):
    sigma = math.sqrt(a.sigma**2 + b.sigma**2)
    assert ((a + b).value, (a + b).sigma) == pytest.approx((a.value + b.value, sigma))
    assert ((a - b).value, (a - b).sigma) == pytest.approx((a.value - b.value, sigma))


@seeded
@given(measurements, lengths)
def test_an_exact_length_adds_no_doubt(a, length):
    assert a + length == Measured(a.value + length, a.sigma)
    assert a - length == Measured(a.value - length, a.sigma)


@seeded
@given(measurements)
def test_a_margin_is_as_sure_from_either_side(a):
    assert (-a).sure is a.sure


@seeded
@given(st.floats(0.01, 10))
def test_doubt_ends_at_two_sigma(sigma):
    assert Measured(SURE_SIGMAS * sigma, sigma).sure
    assert not Measured(0.99 * SURE_SIGMAS * sigma, sigma).sure


@seeded
@given(lengths)
def test_a_side_multiplies_as_the_sign_of_its_coordinates(coordinate):
    side = Side.of(coordinate)
    assert (side * coordinate, side.opposite * coordinate) == (abs(coordinate), -abs(coordinate))


def test_an_axis_indexes_a_point():
    assert [Point(3, 4)[axis] for axis in (Axis.X, Axis.Y, Axis.X.other, Axis.Y.other)] == [3, 4, 4, 3]
