"""What it takes to believe that a piece has moved."""

from types import SimpleNamespace

import pytest

from referee.table.geometry import Point
from referee.table.pieces import Outline
from referee.table.sighting import Motion
from referee.vision.detection.detection import Detection
from referee.vision.tracking.track import Track
from tests.scenery import CAMERA
from tests.staging.script import piece


@pytest.mark.parametrize(
    ("name", "vacant", "motion"),
    [("h9", False, Motion.HIDDEN), ("h9", True, Motion.MOVING), ("ball", False, Motion.MOVING)],
)
def test_streaks_alone_do_not_move_a_figure_whose_place_is_still_covered(name, vacant, motion):
    appearance = SimpleNamespace(ball=name == "ball", height_mm=6.0, outline=Outline.circle(20))

    def fix(t: float, x: float, sharp: bool = False) -> Detection:
        sigma_mm, merit = (0.3, 0.9) if sharp else (2.5, 0.3)
        return Detection(t, appearance, Point(x, 0), sigma_mm, merit, sharp, crowding=0.2, apart=True)

    track = Track(piece(name), fix(0, 0, sharp=True), CAMERA)
    track.missed(0.02, vacant=vacant)
    for t, x in ((0.04, 25), (0.06, 45)):
        track.found(fix(t, x))
    assert track.seen.motion is motion
