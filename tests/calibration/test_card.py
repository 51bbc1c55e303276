import math
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from referee.calibration.card import measure_card
from referee.calibration.card_sheet import sheet_svg
from referee.errors import InputError
from referee.table.geometry import Point
from referee.table.pieces import TWO_INCHES_MM
from tests.scenery import Scene, camera_over, knocked, plain_pitch, plain_table, plan_camera

CAMERA = camera_over()
PITCH = plain_pitch()
SHEET = ElementTree.fromstring(sheet_svg())
BLACK = (30, 30, 32)


@cache
def table():
    return replace(
        plain_table(), pitch=PITCH, camera=CAMERA, cloth=Scene(PITCH, plan_camera(PITCH)).picture()
    )


def lay_card(scene: Scene, at: Point, turn_rad: float, scale: float = 1.0) -> None:
    """The dots of the sheet's first card, as printed at `scale`."""
    circles = SHEET.findall("{*}circle")[:4]
    dots = np.array([complex(float(dot.attrib["cx"]), float(dot.attrib["cy"])) for dot in circles])
    scene.disc(at, 110, (235, 235, 230))
    for dot in (dots - dots.mean()) * scale * np.exp(1j * turn_rad):
        scene.disc(Point(at.x + dot.real, at.y + dot.imag), 2 * float(circles[0].attrib["r"]) * scale, BLACK)


def test_the_sheet_in_the_repository_is_the_one_that_is_measured():
    assert (Path(__file__).parents[2] / "calibration" / "check-card.svg").read_text() == sheet_svg()


def test_a_unit_of_the_sheet_is_a_millimetre():
    width, height = (re.fullmatch(r"(\d+)mm", SHEET.attrib[side])[1] for side in ("width", "height"))
    assert SHEET.attrib["viewBox"] == f"0 0 {width} {height}"


def test_several_cards_measure_two_inches_even_after_a_knock():
    scene = Scene(PITCH, knocked(CAMERA, (8, -5, 0), (0.5, 0, 1)))
    places = [Point(-520, 320), Point(20, -10), Point(500, -300)]
    for turn, at in enumerate(places):
        lay_card(scene, at, 0.4 * turn)
    reading = measure_card(scene.picture(np.linspace(0.6, 1, CAMERA.size_px[0])[:, None]), table())
    assert all(math.dist(card.at, at) < 0.3 for card, at in zip(reading.cards, places, strict=True))
    assert abs(reading.error_mm) < 0.15


def test_a_card_printed_too_small_shows_the_error():
    scene = Scene(PITCH, CAMERA)
    lay_card(scene, Point(150, 200), 0.2, scale=0.94)
    assert measure_card(scene.picture(), table()).error_mm == pytest.approx(-0.06 * TWO_INCHES_MM, abs=0.15)


def test_black_bases_in_a_square_are_not_a_card():
    scene = Scene(PITCH, CAMERA)
    for x, y in [(100, 100), (150, 100), (150, 150), (100, 150)]:
        scene.disc(Point(x, y), 19, BLACK, 6)
    with pytest.raises(InputError, match="No check card"):
        measure_card(scene.picture(), table())


def test_a_picture_from_another_camera_is_refused():
    with pytest.raises(InputError, match="from the calibrated camera"):
        measure_card(table().cloth, table())
