import pickle
import sys

import numpy as np
import pytest

from referee.hardware.camera import pi
from referee.hardware.camera.pi import NoPiCameraError, PiCamera, SensorMode, choose_mode
from referee.video.feed import SensorView, SourceError
from referee.video.frame import Encoding
from tests.hardware.camera import fake_picamera2 as fake
from tests.hardware.camera.fake_picamera2 import MODULE_3, mode

HQ = [mode((1332, 990), 120, (2664, 1980)), mode((2028, 1080), 50, (4056, 2160), 12)]
HQ_WHOLE = mode((2028, 1520), 40, (4056, 3040), 12)


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", fake)
    monkeypatch.setitem(sys.modules, "libcamera", fake)
    rig = fake.Rig()
    monkeypatch.setattr(fake.Picamera2, "rig", rig, raising=False)
    yield rig
    assert rig.held == 0


@pytest.mark.parametrize(
    ("modes", "mains_hz", "chosen"),
    [
        (MODULE_3, 50, SensorMode((2304, 1296), 10, (1920, 1080), 20000)),
        (MODULE_3, 60, SensorMode((2304, 1296), 10, (1920, 1080), 20000)),
        ([mode((1456, 1088), 60.38, (1456, 1088))], 60, SensorMode((1456, 1088), 10, (1456, 1088), 16667)),
        ([*HQ, HQ_WHOLE], 50, SensorMode((2028, 1520), 12, (1664, 1246), 25000)),
        (
            [*HQ, HQ_WHOLE, mode((2028, 1520), 53, (4056, 3040))],
            50,
            SensorMode((2028, 1520), 10, (1664, 1246), 20000),
        ),
        (
            [mode((640, 480), 58, (2560, 1920)), mode((1296, 972), 40, (2592, 1944))],
            50,
            SensorMode((1296, 972), 10, (1296, 972), 25000),
        ),
    ],
)
def test_the_mode_has_the_whole_view_and_then_the_speed(modes, mains_hz, chosen):
    assert choose_mode(modes, mains_hz) == chosen


def test_the_pi_camera_is_configured_and_not_a_webcam_beside_it(rig):
    rig.modes = [*rig.modes, mode((100, 50), 120, (200, 100))]
    frame, (camera,) = PiCamera().read(1.0), rig.cameras
    assert camera.number == 1
    assert camera.config["sensor"] == {"output_size": (200, 100), "bit_depth": 10}
    assert (camera.config["colour_space"], frame.encoding) == ("SMPTE170M", Encoding())


def test_it_says_how_much_of_which_sensor_the_picture_spans(rig):
    rig.modes = [mode((200, 100), 50, (400, 200))]
    assert PiCamera().view == SensorView("imx708_wide", 400)


def test_the_planes_are_copied_out_without_their_padding(rig):
    frame = PiCamera().read(1.0)
    assert (frame.y.shape, frame.u.shape, frame.v.shape) == ((100, 200), (50, 100), (50, 100))
    assert [np.unique(plane).tolist() for plane in (frame.y, frame.u, frame.v)] == [
        [fake.Y],
        [fake.U],
        [fake.V],
    ]


def test_lost_frames_show_in_the_sensors_timestamps(rig):
    camera = PiCamera()
    times = [camera.read(1.0).t, camera.read(1.0).t]
    rig.skip = 3
    assert np.diff([*times, camera.read(1.0).t]) == pytest.approx([0.02, 0.08])


@pytest.mark.parametrize(("mains_hz", "exposure_us"), [(50, 10000), (60, 8333)])
def test_everything_is_settled_and_locked_before_the_first_frame(rig, mains_hz, exposure_us):
    PiCamera(mains_hz)
    held = rig.cameras[0].applied
    assert held["ExposureTime"] == held["AeFlickerPeriod"] == exposure_us
    assert held["AnalogueGain"] * exposure_us == pytest.approx(rig.light_us, rel=0.02)
    assert (held["ColourGains"], held["AfMode"], held["LensPosition"]) == ((1.9, 1.6), 0, 0.8)


@pytest.mark.parametrize(
    ("light_us", "mains_hz", "exposure_us", "gain"),
    [(4000, 50, 4000, 1), (100_000, 60, 16666, 6), (120_000, 50, 10000, 12), (900_000, 50, 10000, 16)],
)
def test_exposure_is_whole_flickers_that_fit_a_frame_unless_that_is_too_bright(
    light_us, mains_hz, exposure_us, gain
):
    settled = {"ExposureTime": 1000, "AnalogueGain": light_us / 2000, "DigitalGain": 2}
    lock = pi.locked(settled, mains_hz, 20000, (1.0, 16.0))
    assert lock == {"ExposureTime": exposure_us, "AnalogueGain": pytest.approx(gain, rel=0.001)}


def test_a_lens_that_finds_nothing_is_set_to_a_metre():
    settled = {
        "ExposureTime": 1000,
        "AnalogueGain": 1,
        "LensPosition": 12.0,
        "AfState": pi.AF_FAILED,
    }
    assert pi.locked(settled, 50, 20000, (1.0, 16.0))["LensPosition"] == 1


def test_a_camera_with_no_focus_motor_or_colour_is_not_asked_for_them(rig):
    for name in ("AfMode", "LensPosition", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"):
        del rig.controls[name]
    PiCamera()
    assert rig.cameras[0].applied == {"ExposureTime": 10000, "AnalogueGain": pytest.approx(3, rel=0.02)}


def test_light_that_never_settles_is_locked_all_the_same(rig):
    rig.hunting, rig.frames_left = True, 5 * 50
    PiCamera()
    assert rig.cameras[0].applied["ExposureTime"] == 10000


def test_a_relock_measures_the_light_again_but_a_reopening_does_not(rig):
    camera = PiCamera()
    rig.light_us = 60_000
    camera.relock()
    camera.close()
    rig.light_us = 20_000
    pickle.loads(pickle.dumps(camera.reopen))()
    assert [each.applied["AnalogueGain"] for each in rig.cameras] == pytest.approx([6, 6], rel=0.02)


def test_a_time_out_is_a_failure_that_leaves_no_capture_waiting(rig):
    camera = PiCamera()
    rig.frames_left = 0
    with pytest.raises(SourceError, match="has stopped"):
        camera.read(1.0)
    assert not rig.cameras[0].abandoned
    camera.close()
    assert not rig.cameras[0].is_open


def test_a_camera_that_dies_while_starting_is_let_go(rig):
    rig.frames_left = 3
    with pytest.raises(SourceError, match="has stopped"):
        PiCamera()
    assert not rig.cameras[0].is_open


def test_a_request_is_released_even_if_it_cannot_be_read(rig, monkeypatch):
    camera = PiCamera()
    monkeypatch.setattr(fake.CompletedRequest, "get_metadata", lambda _: {})
    with pytest.raises(KeyError):
        camera.read(1.0)
    assert rig.held == 0


def test_a_busy_camera_is_told_from_an_absent_one(rig):
    PiCamera()
    with pytest.raises(SourceError, match="Another program"):
        PiCamera()
    del rig.ids[1]
    with pytest.raises(NoPiCameraError, match="ribbon"):
        PiCamera()


def test_a_smaller_picture_is_of_the_same_mode_and_is_kept_on_reopening(rig):
    assert choose_mode(MODULE_3, 50, 1280 * 720) == SensorMode((2304, 1296), 10, (1280, 720), 20000)
    camera = PiCamera(most_pixels=100 * 50)
    camera.close()
    assert camera.reopen().read(1.0).size_px == (100, 50)


@pytest.mark.parametrize(("most_fps", "step_s"), [(15, 1 / 15), (60, 0.02), (np.inf, 0.02)])
def test_it_is_slowed_as_it_runs_and_its_exposure_still_fits_the_fastest_rate(rig, most_fps, step_s):
    rig.light_us = 120_000
    camera = PiCamera()
    camera.slow_to(most_fps)
    camera.relock()
    assert -camera.read(1.0).t + camera.read(1.0).t == pytest.approx(step_s, abs=1e-5)
    assert rig.cameras[0].applied["ExposureTime"] == 10000
