"""Sent or carried, from a piece's first sightings alone."""

import pytest

from referee.events.kinematics import timing
from referee.events.moves import Move, Path, PathPoint
from referee.events.parameters import Parameters
from referee.events.trajectories import Trajectories
from referee.table.geometry import Point
from referee.table.pieces import BALL, Outline, Position


@pytest.mark.parametrize(("speed_mm_s", "is_sent"), [(1200, True), (400, False)])
def test_a_ball_that_comes_out_beside_a_hand_was_sent_if_no_hand_could_be_so_quick(speed_mm_s, is_sent):
    path = Path(Position(Point(0, 0), Outline.circle(22), 0.3), rested_t=0.0)
    for since_s in (0.0, 0.02, 0.04, 0.06, 0.08):
        at = Point(60 + speed_mm_s * since_s, 0)
        path.steps.append(PathPoint(2 + since_s, Position(at, Outline.circle(22), 1.0), touched=True))
    fitted = timing(Move(BALL, path, left_t=2.0), Trajectories(Parameters()), 450.0, Parameters())
    assert (fitted.sent > fitted.carried) is is_sent
