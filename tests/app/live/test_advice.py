from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from referee.app.live.advice import Topic, advise
from referee.video.frame import Frame
from tests.app.spoiling import RIGS, blurred, glaring, lit, moved, stills
from tests.scenery import Scene, camera_over, knocked, plain_pitch, plain_table, plan_camera

RIG = "rugby-webcam"
CAMERA = camera_over((960, 720), 1.6)


def faults(frames, table=None):
    advice = advise(frames, table)
    assert [each.topic for each in advice] == list(Topic)
    return {each.topic: each.words for each in advice if not each.ok}


def first(rig=RIG):
    return stills(rig)[0]


@pytest.mark.parametrize("rig", RIGS)
def test_every_bundled_set_up_passes(rig):
    assert faults(stills(rig)) == {}


@pytest.mark.parametrize("rig", ["football-phone", "football-webcam"])
def test_blur_is_called_soft_and_nothing_else(rig):
    frame = first(rig)
    found = faults([blurred(frame, frame.size_px[1] / 450)])
    assert list(found) == [Topic.FOCUS]
    assert "soft" in found[Topic.FOCUS]


def test_noise_does_not_pass_for_sharpness():
    frame = blurred(first("rugby-pi"), 3)
    noise = np.random.default_rng(0).normal(0, 3, frame.y.shape)
    assert "soft" in faults([replace(frame, y=(frame.y + noise).clip(0, 255).astype(np.uint8))])[Topic.FOCUS]


@pytest.mark.parametrize(
    ("shift", "words"),
    [
        ({"right": -0.2}, "towards the left of"),
        ({"right": 0.2}, "towards the right of"),
        ({"down": -0.18}, "towards the top of"),
        ({"down": 0.15}, "towards the bottom of"),
        ({"right": -0.2, "down": 0.15}, "towards the bottom left of"),
        ({"zoom": 1.25}, "Raise"),
        ({"zoom": 0.45}, "Lower"),
    ],
)
def test_a_bad_aim_says_which_way_to_move(shift, words):
    assert words in faults([moved(first(), **shift)])[Topic.AIM]


def test_too_few_pixels_are_blamed_on_the_picture():
    frame = first()
    small = replace(frame, y=frame.y[::2, ::2], u=frame.u[::2, ::2], v=frame.v[::2, ::2])
    assert "640 by 360" in faults([small])[Topic.AIM]


@pytest.mark.parametrize(
    ("gain", "words"),
    [
        (0.2, "too dark"),
        (3.2, "too bright"),
        (lambda x, y: 0.8 + 0.6 * x, "left of the picture is darker"),
        (lambda x, y: 0.8 - 0.6 * y, "bottom of the picture is darker"),
    ],
)
def test_bad_light_is_named(gain, words):
    assert words in faults([lit(first(), gain)])[Topic.LIGHT]


def test_glare_is_named():
    assert "glare" in faults([glaring(first(), 0.12)])[Topic.LIGHT]


@pytest.mark.parametrize("bands", [0, 7], ids=["whole picture", "rolling bands"])
def test_flicker_is_named(bands):
    frames = [
        lit(frame, lambda x, y, n=n: 1 + 0.15 * np.sin(bands * y + 2.1 * n))
        for n, frame in enumerate(stills(RIG))
    ]
    assert "flickers" in faults(frames)[Topic.LIGHT]


def test_an_exposure_that_is_settling_is_not_flicker():
    assert faults([lit(frame, 0.7 + 0.08 * n) for n, frame in enumerate(stills(RIG))]) == {}


@pytest.mark.parametrize(
    "picture",
    [
        np.zeros((720, 1280, 3), np.uint8),
        np.random.default_rng(0).integers(60, 200, (360, 640, 3), np.uint8),
        np.broadcast_to((90 + 60 * (np.arange(360) % 30 == 0))[:, None, None], (360, 640, 3)).astype(
            np.uint8
        ),
        np.full((2, 2, 3), 99, np.uint8),
    ],
    ids=["lens cap", "noise", "floorboards", "speck"],
)
def test_without_a_pitch_neither_aim_nor_focus_is_passed(picture):
    found = faults([Frame.from_rgb(0.0, picture)])
    assert "No pitch" in found[Topic.AIM]
    assert Topic.FOCUS in found


def test_there_is_no_advice_without_a_picture():
    assert advise([], None) == []


def test_frames_from_before_a_change_of_camera_are_left_out():
    assert faults([lit(first("rugby-pi"), 0.3), first(), first()]) == {}


@pytest.mark.parametrize(
    ("cloth", "paint"),
    [((24, 124, 128), (42, 138, 141)), ((225, 230, 235), (150, 60, 60)), ((22, 22, 28), (200, 200, 200))],
    ids=["faint on teal", "red on snow", "white on black"],
)
def test_the_cloth_may_be_any_colour(cloth, paint):
    picture = Scene(plain_pitch(), CAMERA, cloth, paint, chequer=0.05).picture()
    assert faults([Frame.from_rgb(0.0, picture)]) == {}


@cache
def calibrated():
    pitch = plain_pitch()
    return replace(plain_table(), camera=CAMERA, cloth=Scene(pitch, plan_camera(pitch)).picture())


@cache
def seen_from(camera):
    return Frame.from_rgb(0.0, Scene(plain_pitch(), camera).picture())


def test_a_knock_that_the_referee_corrects_is_no_fault():
    assert faults([seen_from(knocked(CAMERA, (15, -10, 0)))], calibrated()) == {}


def test_a_table_that_has_moved_is_to_be_calibrated_again():
    turned = replace(calibrated(), camera=knocked(CAMERA, turn_degrees=(0, 0, 25)))
    assert "has moved" in faults([seen_from(CAMERA)], turned)[Topic.AIM]
    assert "size has changed" in faults([first()], calibrated())[Topic.AIM]


def test_light_that_would_do_is_too_dim_for_a_table_calibrated_in_more():
    dim = [lit(seen_from(CAMERA), 0.38)]
    assert faults(dim) == {}
    assert "darker than when" in faults(dim, calibrated())[Topic.LIGHT]
