import cv2
import numpy as np

from referee.video.frame import Frame
from referee.video.stillness import RepeatDetector


def repeats(places_px: list[int]) -> list[int]:
    """Of a ball at each of those places in turn, 30 times a second, with a little noise in every frame."""
    detector, dice, found = RepeatDetector(), np.random.default_rng(0), []
    for number, x in enumerate(places_px):
        picture = dice.integers(90, 96, (360, 640, 3), np.uint8)
        cv2.circle(picture, (x, 180), 5, (220, 220, 220), -1)
        if detector.is_repeat(Frame.from_rgb(number / 30, picture)):
            found.append(number)
    return found


def test_copies_of_a_rolling_ball_are_repeats():
    assert repeats([10, 30, 30, 50, 70, 70, 70, 130]) == [2, 5, 6]


def test_a_slow_ball_and_a_still_table_are_not():
    assert repeats([10, 50, 80, 82, 84, 86]) == repeats([10] * 6) == []


def test_a_ball_that_stops_dead_is_soon_seen_to_have_stopped():
    assert repeats([10, 50, *[90] * 10]) == [3, 4, 5]
