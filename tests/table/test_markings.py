import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.table.geometry import Axis, Point, Side
from referee.table.markings import Line
from referee.table.pieces import Outline, Position
from tests.rules.pitches import rugby_pitch

seeded = settings(derandomize=True, database=None, deadline=None)
points = st.builds(Point, st.floats(-700, 700), st.floats(-700, 700))
balls = st.builds(Position, points, st.just(Outline(22, 14)), st.floats(0, 2), st.floats(0, math.tau))
wavers = st.just(()) | st.lists(st.floats(-4, 4), min_size=2, max_size=9).map(tuple)
lines = st.builds(
    Line,
    st.sampled_from(Axis),
    st.floats(-600, 600),
    st.just((-400, 500)),
    st.floats(1, 5),
    st.floats(0, 1),
    wavers,
)


@seeded
@given(lines, points)
def test_a_wavering_line_runs_straight_between_its_samples_and_level_beyond_its_ends(line, point):
    waver = line.waver_mm or (0, 0)
    stray = np.interp(point[line.axis.other], np.linspace(*line.span_mm, len(waver)), waver)
    assert line.middle_at(point) == pytest.approx(line.middle_mm + stray, abs=1e-6)


@seeded
@given(lines, balls)
def test_a_ball_is_on_a_line_for_the_width_of_both(line, ball):
    across_mm = 2 * ball.reach_mm(line.axis * math.pi / 2)
    both_ways = sum(line.cleared_by(ball, side).value for side in Side)
    assert both_ways == pytest.approx(-line.width_mm - across_mm)


@seeded
@given(lines, balls, st.sampled_from(Side), st.floats(0, 100))
def test_moving_on_clears_a_line_by_as_much_again(line, ball, towards, step_mm):
    at = list(ball.at)
    at[line.axis] += towards * step_mm
    gained = (
        line.cleared_by(replace(ball, at=Point(*at)), towards).value - line.cleared_by(ball, towards).value
    )
    assert gained == pytest.approx(step_mm, abs=1e-6)


@seeded
@given(lines, balls, st.sampled_from(Side))
def test_clearance_carries_the_errors_of_line_and_ball(line, ball, towards):
    assert line.cleared_by(ball, towards).sigma == pytest.approx(math.hypot(line.sigma_mm, ball.sigma_mm))


def test_an_oval_ball_can_be_out_lying_along_the_line_and_in_lying_across_it():
    touchline, at = Line(Axis.Y, 399, (-600, 600), width_mm=2), Point(0, 409)
    along, across = (Position(at, Outline(22, 14), heading_rad=turn) for turn in (0, math.pi / 2))
    assert touchline.cleared_by(along, Side.PLUS).value == pytest.approx(2)
    assert touchline.cleared_by(across, Side.PLUS).value == pytest.approx(-2)


def test_a_scale_yard_is_a_hundred_and_tenth_of_the_field():
    assert rugby_pitch(goal_line_mm=551).yard_mm == pytest.approx(10)
