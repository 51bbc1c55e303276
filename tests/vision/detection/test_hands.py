"""The mask takes in hands, sleeves and heads, and leaves out their shadows and the pieces."""

from functools import cache

import numpy as np
import pytest

from referee.table.geometry import Point
from referee.table.sighting import FAR_MM
from referee.video.frame import Frame
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.detection.background import Background
from referee.vision.detection.illumination import LightMeter
from referee.vision.detection.subtraction import ForegroundExtractor
from tests.scenery import camera_over
from tests.staging import props
from tests.staging.painter import Painter, Stroke, Thing, disc
from tests.staging.studio import noisy

CAMERA = camera_over((640, 480), position_mm=(0.0, 0.0, 1150.0), barrel=0.0)
PLAN = Plan(CAMERA, Sheet(561, 761), (0.0, 0.0))
GREEN, BLUE, PINE = (40, 135, 95), (40, 80, 150), (190, 145, 95)


def bare(cloth):
    return np.full((*CAMERA.size_px[::-1], 3), cloth, np.uint8)


@cache
def background(cloth):
    return Background(PLAN.rgb(Frame.from_rgb(0.0, bare(cloth))))


def painted(things, cloth=GREEN):
    return Painter(CAMERA, bare(cloth)).frame(0.0, things)


def mask_of(frame, cloth=GREEN):
    (frame,) = noisy([frame], 2.0)
    extractor = ForegroundExtractor(PLAN, background(cloth))
    foreground = extractor.extract(LightMeter(PLAN, background(cloth)).view(frame), ())
    return extractor.occlusion(foreground, ())


def shows(mask, x, y, height_mm=0.0):
    return mask.visible_share(CAMERA.against_cloth(Point(x, y), height_mm), 12)


@pytest.mark.parametrize("cloth", [GREEN, BLUE, PINE], ids=["green", "blue", "pine"])
def test_a_hand_and_its_sleeve_are_masked_and_their_shadow_is_not(cloth):
    frame = painted(props.arm(-50 + 0j, -1), cloth)
    mask = mask_of(frame, cloth)
    assert (shows(mask, 40, 0, 50), shows(mask, 180, 0, 90)) == (0, 0)
    shadow = Point(270, -48)
    column, row = CAMERA.project(shadow).round().astype(int)
    assert frame.y[row, column] < 0.9 * frame.y[0, 0]
    assert not mask.covers(np.array([complex(*shadow)])).any()
    assert mask.distance_mm(Point(-200, 100)) == FAR_MM
    assert mask.arm_side(Point(-50, 0)) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("cloth", [GREEN, PINE], ids=["green", "pine"])
@pytest.mark.parametrize("light", [(0.66, 0.6, 0.54), (0.54, 0.6, 0.66)], ids=["warm", "cool"])
def test_a_shadow_that_another_light_fills_is_not_masked(cloth, light):
    picture = bare(cloth)
    picture[200:300, 300:] = np.multiply(cloth, light)
    assert not mask_of(Frame.from_rgb(0.0, picture), cloth).cells.any()


def test_a_head_is_masked_with_its_shoulders():
    mask = mask_of(painted([props.head((0, -60), 300)]))
    assert (shows(mask, 0, -40, 300), shows(mask, 130, -190, 240), shows(mask, 0, 150)) == (0, 0, 1)


def test_a_palm_is_masked_though_it_joins_no_edge():
    assert shows(mask_of(painted([props.palm((0, 0))])), 0, -20) == 0


@pytest.mark.parametrize("cloth", [GREEN, PINE], ids=["green", "pine"])
def test_a_huddle_of_figures_is_no_hand(cloth):
    rows = ((0, props.REDS), (26, props.BLUES))
    huddle = [props.figure(complex(x, y), kit) for x, kit in rows for y in (-26, 0, 26)]
    assert not mask_of(painted([*huddle, props.ball(50 + 0j)], cloth), cloth).cells.any()


def test_one_finger_that_comes_in_from_the_edge_is_masked_and_a_figure_there_is_not():
    finger = Thing((Stroke(100 - 300j, 100 - 238j, 13.0, props.SKIN, (5.0, 5.0)),))
    mask = mask_of(painted([finger, props.figure(-100 - 268j, props.REDS)]))
    assert mask.covers(np.array([100 - 255j, -100 - 268j])).tolist() == [True, False]


def test_a_glance_misses_no_piece_wherever_it_stands_among_the_cells():
    places = [complex(-300 + 61 * column, -200 + 49 * row) for column in range(11) for row in range(9)]
    frame = painted([Thing((disc(z, 14, (200, 30, 30), 0),)) for z in places])
    view = LightMeter(PLAN, background(GREEN)).view(frame)
    blobs = ForegroundExtractor(PLAN, background(GREEN)).extract(view, (), thorough=False).blobs
    assert len(blobs) == len(places)
    assert all(min(abs(complex(*blob.apparent) - z) for blob in blobs) < 4 for z in places)
