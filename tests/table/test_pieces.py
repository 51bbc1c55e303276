import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from referee.table.geometry import Axis, Point, Side
from referee.table.pieces import Outline, Position, Team

seeded = settings(derandomize=True, database=None, deadline=None)
angles = st.floats(-math.tau, math.tau)
points = st.builds(Point, st.floats(-600, 600), st.floats(-400, 400))
bases = st.builds(Position, points, st.builds(Outline.circle, st.floats(16, 25)), st.floats(0, 2))
ovals = st.builds(
    Position, points, st.builds(Outline, st.floats(20, 30), st.floats(12, 20)), st.floats(0, 2), angles
)


def rim(piece: Position) -> np.ndarray:
    turn = np.linspace(0, math.tau, 720)
    unturned = (piece.outline.long_mm * np.cos(turn) + 1j * piece.outline.short_mm * np.sin(turn)) / 2
    outline = complex(*piece.at) + unturned * np.exp(1j * piece.heading_rad)
    return np.column_stack([outline.real, outline.imag])


def set_off(piece: Position, origin: Position, distance_mm: float, bearing_rad: float) -> Position:
    x, y = origin.at
    return replace(
        piece, at=Point(x + distance_mm * math.cos(bearing_rad), y + distance_mm * math.sin(bearing_rad))
    )


@seeded
@given(ovals, bases | ovals, st.floats(31, 150), angles)
def test_a_gap_is_the_shortest_distance_between_the_rims(ball, other, distance_mm, bearing_rad):
    other = set_off(other, ball, distance_mm, bearing_rad)
    assert ball.gap(other).value == pytest.approx(cdist(rim(ball), rim(other)).min(), abs=0.02)


@seeded
@given(bases, bases)
def test_between_circles_it_is_the_distance_less_the_radii(a, b):
    radii = a.outline.mean_radius_mm + b.outline.mean_radius_mm
    assert a.gap(b).value == pytest.approx(math.dist(a.at, b.at) - radii, abs=1e-9)


@seeded
@given(ovals, bases, st.floats(1, 150), angles)
def test_a_gap_is_the_same_from_either_piece_and_carries_both_errors(ball, base, distance_mm, bearing_rad):
    base = set_off(base, ball, distance_mm, bearing_rad)
    assert ball.gap(base).value == pytest.approx(base.gap(ball).value, abs=0.01)
    assert ball.gap(base).sigma == pytest.approx(math.hypot(ball.sigma_mm, base.sigma_mm))


@seeded
@given(ovals, bases, st.floats(0, 13), angles)
def test_overlapping_pieces_have_a_negative_gap(ball, base, distance_mm, bearing_rad):
    assert ball.gap(set_off(base, ball, distance_mm, bearing_rad)).value < 0


@seeded
@given(ovals | bases, st.sampled_from(Axis), st.sampled_from(Side))
def test_an_edge_is_the_furthest_point_of_the_rim(piece, axis, towards):
    assert piece.edge(axis, towards).value == pytest.approx((towards * rim(piece)[:, axis]).max(), abs=0.01)


def test_each_team_is_the_others_opponents():
    assert (Team.HOME.opponents, Team.AWAY.opponents) == (Team.AWAY, Team.HOME)
