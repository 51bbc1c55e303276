"""Telling the ball from the end of a finger."""

import numpy as np
import pytest

from referee.table.geometry import Point
from referee.vision.detection.detection import Detection
from referee.vision.detection.hands import HandColours, Hands
from referee.vision.detection.identify import is_fingertip, is_unmistakable

LEFT_OF_THE_ORIGIN = np.tile(np.arange(-100, 101, 4) <= 0, (51, 1)).astype(np.uint8) * 255
HANDS = Hands(Point(-100, 100), 4, LEFT_OF_THE_ORIGIN, HandColours())


@pytest.mark.parametrize(
    ("clear_mm", "merit", "spill", "fingertip", "unmistakable"),
    [
        pytest.param(12, 0.65, 0.05, True, False, id="smudged, at a hand"),
        pytest.param(40, 0.65, 0.05, False, False, id="smudged, in the open"),
        pytest.param(12, 0.65, 0.0, False, False, id="blurred"),
        pytest.param(12, 0.9, 0.05, False, False, id="beside a base of its colour"),
        pytest.param(12, 0.9, 0.0, False, True, id="whole and clean"),
    ],
)
def test_a_ball_beside_a_hand(clear_mm, merit, spill, fingertip, unmistakable):
    ball = Detection(0.0, None, Point(clear_mm, 0), 0.6, merit, crowding=0.3, spill=spill, apart=True)
    assert (is_fingertip(ball, HANDS), is_unmistakable(ball)) == (fingertip, unmistakable)
