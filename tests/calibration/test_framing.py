"""The lines fit a picture that is the wrong way round. The rest of the cloth does not."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from referee.calibration.framing import framed
from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.geometry import Point
from referee.table.table import Table
from referee.video.convert import MIRRORED, Orientation
from referee.video.frame import Frame
from referee.vision.camera import realign
from referee.vision.camera.lines import Landmarks
from referee.vision.tracker import Tracker
from tests.scenery import Scene, knocked, plan_camera, worst_error_mm
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO

MOVED = knocked(STUDIO.camera, (15, -10, 0))


@cache
def picture(camera: Camera, stained: bool = True) -> np.ndarray:
    scene = Scene(STUDIO.pitch, camera)
    for start, end in [((150, 150), (260, 300)), ((-500, 450), (-250, 455))] * stained:
        scene.bar(Point(*start), Point(*end), 10, (70, 140, 90), 0)
    return scene.picture()


def table(stained: bool = True) -> Table:
    return replace(STUDIO.table, cloth=picture(plan_camera(STUDIO.pitch), stained))


@pytest.mark.parametrize("reversed_x", [False, True])
@pytest.mark.parametrize("reversed_y", [False, True])
def test_a_mirrored_or_half_turned_picture_is_righted_though_the_camera_has_moved(reversed_x, reversed_y):
    frame = Orientation(False, reversed_x, reversed_y).upright(Frame.from_rgb(0.0, picture(MOVED)))
    framing = framed(table(), frame.size_px, [frame])
    assert framing.mirrored == (reversed_x != reversed_y)
    seen = framing.table
    placing = realign.place(framing.frame.y, seen.camera, Landmarks.of(seen.pitch, seen.camera, seen.cloth))
    assert worst_error_mm(placing.camera, MOVED.turned(2 * reversed_y)) < 1


@pytest.mark.parametrize(("camera", "mirrored"), [(STUDIO.camera, True), (MOVED, False)])
def test_on_a_symmetrical_cloth_only_an_unmoved_camera_shows_a_mirror(camera, mirrored):
    frame = Frame.from_rgb(0.0, picture(camera, stained=False))
    frame = MIRRORED.upright(frame) if mirrored else frame
    assert framed(table(stained=False), frame.size_px, [frame]).mirrored == mirrored


def test_a_live_camera_that_mirrors_is_refused():
    with pytest.raises(InputError, match="mirror image"):
        Tracker(table()).see(Frame.from_rgb(0.0, cv2.flip(picture(STUDIO.camera), 1)))
