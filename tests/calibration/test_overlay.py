from dataclasses import replace

import numpy as np
import pytest

from referee.calibration.overlay import GUESSED, SEEN, draw_overlay
from referee.table.geometry import Point, Side
from referee.table.markings import Game
from referee.table.pieces import RIM_HEIGHT_MM, Team
from tests.scenery import Scene, camera_over, plain_pitch, plain_table

CAMERA = camera_over()


def around(picture, at, height_mm=0.0, reach_px=0):
    column, row = np.rint(CAMERA.project(at, height_mm)).astype(int)
    return picture[row - reach_px : row + reach_px + 1, column - reach_px : column + reach_px + 1].astype(int)


def shows(patch, colour) -> bool:
    return bool((np.abs(patch - colour).max(-1) < 70).any())


@pytest.mark.parametrize("game", Game)
def test_lines_are_marked_beside_their_paint(game):
    table = replace(plain_table(game), pitch=plain_pitch(game), camera=CAMERA)
    picture = Scene(table.pitch, CAMERA).picture()
    original = picture.copy()
    overlay = draw_overlay(picture, table)
    assert np.array_equal(picture, original)
    assert np.array_equal(around(overlay, (200, -398.5)), around(picture, (200, -398.5)))
    assert shows(around(overlay, (200, -398.5), reach_px=5), SEEN)
    assert not np.array_equal(overlay[:10, :100], picture[:10, :100])  # the caption


def test_a_guessed_line_has_another_colour_and_a_base_is_ringed_at_its_height():
    table, pitch, at = plain_table(), plain_pitch(), Point(-520, 330)
    guess = {end: replace(pitch.shooting_lines[end], sigma_mm=20) for end in Side}
    kit = table.kits[Team.HOME]
    kit = replace(kit, portraits=(replace(kit.portraits[0], at=CAMERA.against_cloth(at, RIM_HEIGHT_MM)),))
    table = replace(
        table, pitch=replace(pitch, shooting_lines=guess), camera=CAMERA, kits={**table.kits, Team.HOME: kit}
    )
    overlay = draw_overlay(Scene(pitch, CAMERA).picture(), table)
    assert shows(around(overlay, (300, 250), reach_px=5), GUESSED)
    for side in Side:
        assert shows(around(overlay, (at.x + side * 13.5, at.y), RIM_HEIGHT_MM, 1), (255, 255, 255))
    assert not shows(around(overlay, at, RIM_HEIGHT_MM, 5), (255, 255, 255))
