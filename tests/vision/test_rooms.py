"""The faults of real rooms and cameras leave the table steady, or are owned up to by their true cause."""

import math

import cv2
import numpy as np
import pytest

from referee.table.sighting import Blindness, Motion
from referee.video.frame import Frame
from referee.vision.tracker import Tracker
from tests.staging import props
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import noisy, review, shifted

PLACES = {"ball": (100, 340), "h1": (100, 295), "h2": (-150, 100), "a1": (250, 200), "a2": (-50, -100)}


def into_touch():
    return STUDIO.script(**PLACES).flick("h1", to=(100, 356)).rest()


def test_a_swaying_camera_moves_no_piece_and_changes_no_call():
    script = into_touch()
    film = STUDIO.film(script, fps=30)
    seen = review((shifted(f, math.sin(13 * f.t), 2 * math.sin(17 * f.t)) for f in film), STUDIO.table)
    assert seen.said == ["throw_in away"]
    bystander = [each.pieces[seen.who(PLACES["a2"])] for each in seen.sightings if each.pieces]
    assert {each.motion for each in bystander} == {Motion.STILL}
    assert max(math.dist(each.position.at, PLACES["a2"]) for each in bystander) < 0.5


def test_a_head_over_most_of_the_lines_is_neither_darkness_nor_a_knock():
    head = props.head((30, -60), 960)
    film = STUDIO.film(STUDIO.script(**PLACES).wait(0.8), lambda t: [head] * (t > 0.3), fps=15)
    tracker = Tracker(STUDIO.table)
    assert {tracker.see(frame).blind for frame in film} == {None}


@pytest.mark.parametrize("rgb", [(150, 70, 50), (120, 120, 120), (40, 120, 60)], ids=["hand", "cap", "cloth"])
def test_a_covered_lens_is_not_a_moved_camera(rgb):
    tracker, photo = Tracker(STUDIO.table), STUDIO.photo(PLACES)
    tracker.see(photo)
    glow = np.linspace(0.9, 1.1, photo.size_px[0])[:, None] * np.ones((photo.size_px[1], 1, 1))
    (covered,) = noisy([Frame.from_rgb(0.1, (glow * rgb).astype(np.uint8))], 3)
    assert tracker.see(covered).blind is Blindness.COVERED


def test_a_camera_that_has_swung_away_is_not_a_covered_lens():
    tracker, photo = Tracker(STUDIO.table), STUDIO.photo(PLACES)
    tracker.see(photo)
    turn = cv2.getRotationMatrix2D(STUDIO.camera.centre_px, 20, 1.2)
    swung = cv2.warpAffine(photo.rgb(), turn, photo.size_px, borderMode=cv2.BORDER_REPLICATE)
    assert tracker.see(Frame.from_rgb(0.1, swung)).blind is Blindness.CAMERA_MOVED
