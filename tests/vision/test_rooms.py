"""The faults of real rooms and cameras leave the table steady, or are owned up to by their true cause."""

import math

import cv2
import numpy as np
import pytest

from referee.calibration.kits import learn_line_up
from referee.table.blindness import Blindness
from referee.table.geometry import Point
from referee.table.sighting import Motion
from referee.video.frame import Frame
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.camera.pose_tracker import PoseTracker
from referee.vision.detection.background import Background
from referee.vision.detection.illumination import LightMeter
from referee.vision.tracker import Tracker
from tests.scenery import Scene
from tests.staging import props
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import RUGBY_STUDIO, first_sighting, noisy, review, shifted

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


def relit(frame: Frame, gain=1.0, veil=0.0) -> Frame:
    picture = frame.rgb() * np.asarray(gain, np.float32) + np.asarray(veil, np.float32)
    return Frame.from_rgb(frame.t, cv2.convertScaleAbs(picture))


def within(at, reach_mm: float) -> np.ndarray:
    """How far each pixel is from that point of the cloth, in those reaches."""
    (x, y), (width, height) = STUDIO.camera.project(at), STUDIO.camera.size_px
    rows, columns = np.ogrid[:height, :width]
    return (np.hypot(columns - x, rows - y) * STUDIO.camera.mm_per_px(Point(*at)) / reach_mm)[..., None]


def sunlit(frame: Frame) -> Frame:
    return relit(frame, 1 + np.array([0.75, 0.65, 0.5]) * np.clip(20 * (1 - within((200, 250), 280)), 0, 1))


def glaring(frame: Frame) -> Frame:
    veil = 80 * np.exp(-(within((60, 60), 220) ** 2))
    return relit(frame, 1 - veil / 255, veil)


def bare_share(frame: Frame, around, half_mm: int) -> float:
    table = STUDIO.table
    cloth, lines = Background(table.cloth), PoseTracker(table.pitch, table.camera, table.cloth)
    lines.check(frame)
    view = LightMeter(Plan(lines.reference, cloth.sheet, (0.0, 0.0)), cloth).view(frame, lines.pose)
    part = cloth.sheet.square(Point(*around), half_mm)
    return float((cloth.showing(view.tones(view.plan.part(*part)), part) > 0.5).mean())


@pytest.mark.parametrize("light", [sunlit, glaring])
def test_sun_or_glare_that_comes_after_calibration_leaves_the_cloth_bare_and_the_pieces_plain(light):
    photo = light(STUDIO.photo(PLACES))
    assert bare_share(photo, (100, 120), 250) > 0.98
    seen = first_sighting(photo, STUDIO.table).pieces.values()
    assert len(seen) == len(PLACES)
    assert all(min(math.dist(each.position.at, at) for each in seen) < 1 for at in PLACES.values())


def test_a_sleeve_of_the_cloths_own_hue_but_paler_is_not_taken_for_sunlight():
    scene = Scene(STUDIO.pitch, STUDIO.camera)
    scene.bar(Point(-150, -480), Point(-150, -100), 130, (70, 205, 105), 60)
    assert bare_share(Frame.from_rgb(0.0, scene.picture()), (-160, -250), 30) < 0.1


def test_a_ball_that_is_set_up_in_glare_is_learnt_in_its_own_colour():
    plan = Plan(RUGBY_STUDIO.camera, Sheet.around(RUGBY_STUDIO.pitch), (0.0, 0.0))
    learnt = learn_line_up(glaring(RUGBY_STUDIO.photo()), plan, RUGBY_STUDIO.pitch, 22.0, RUGBY_STUDIO.ball)
    assert learnt.ball.rgb == pytest.approx(RUGBY_STUDIO.table.ball.rgb, abs=12)
