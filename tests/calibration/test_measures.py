import math

import pytest

from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.table.markings import Game
from referee.table.pieces import Outline

USUAL = {"game": Game.RUGBY, "length_mm": 1220, "width_mm": 810, "camera_height_mm": 1200}


def test_a_boxed_set_is_accepted():
    assert Measures(**USUAL, base_mm=19, ball=Outline(22, 14), posts_mm=(65, 45)).length_mm == 1220


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"length_mm": 122, "width_mm": 81}, "length .* not centimetres or inches"),
        ({"camera_height_mm": 47}, "camera height .* not centimetres or inches"),
        ({"length_mm": 810, "width_mm": 1220}, "swapped"),
        ({"width_mm": 300}, "too narrow"),
        ({"width_mm": math.nan}, "width cannot be nan"),
        ({"camera_height_mm": math.inf}, "height cannot be inf"),
        ({"length_mm": -1220}, "length cannot be -1220"),
        ({"base_mm": 0}, "base"),
        ({"ball": Outline.circle(2.2)}, "ball"),
        ({"ball": Outline(14, 22)}, "swapped"),
        ({"posts_mm": (6.5, 45)}, "posts"),
        ({"posts_mm": (65, 450)}, "bar"),
    ],
)
def test_an_absurd_measure_is_named(slip, words):
    with pytest.raises(InputError, match=words):
        Measures(**USUAL | slip)
