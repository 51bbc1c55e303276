import errno
from pathlib import Path
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from referee.errors import InputError
from referee.hardware import camera as sources
from referee.hardware.camera import source_for, webcam
from referee.hardware.camera.pi import NoPiCameraError
from referee.hardware.camera.webcam import DesktopWebcam, LinuxWebcam
from referee.video.feed import Feed, FeedState, SourceError
from referee.video.recording import Recording
from tests.scenery import write_video
from tests.video.live import PATIENCE_S


@pytest.fixture(autouse=True)
def linux_without_picamera2(monkeypatch):
    monkeypatch.setattr(sources, "_is_linux", lambda: True)
    monkeypatch.setattr(sources, "_has_picamera2", lambda: False)


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("", "is empty"),
        ("pi", "needs picamera2"),
        ("no-such-match.mp4", "Cannot find"),
        (__file__, "not a video"),
        ("gopher://127.0.0.1/1", "Cannot read gopher"),
        ("rtsp:///video", "needs a host"),
        ("tcp://127.0.0.1", "needs a port"),
        ("http://127.0.0.1:door/", "not valid"),
    ],
)
def test_a_source_that_can_never_work_is_refused_at_once(spec, complaint):
    with pytest.raises(InputError, match=complaint):
        source_for(spec)


def test_other_mains_frequencies_are_refused():
    with pytest.raises(InputError, match="50 or 60"):
        source_for("auto", mains_hz=55)


def test_a_file_gives_exactly_what_a_review_would_see(tmp_path):
    rng = np.random.default_rng(1)
    pictures = [(t, rng.integers(0, 256, (48, 64, 3), np.uint8)) for t in (700, 733, 767, 867, 900)]
    path = write_video(tmp_path / "match.mkv", pictures)
    feed = Feed(source_for(str(path)))
    feed.start()
    with Recording(path) as recording:
        for live, reviewed in zip(iter(lambda: feed.next(PATIENCE_S), None), recording, strict=True):
            assert (live.t, live.encoding) == (reviewed.t, reviewed.encoding)
            assert np.array_equal(live.rgb(), reviewed.rgb())
    assert feed.status.state is FeedState.ENDED


@pytest.fixture
def v4l2(monkeypatch, tmp_path):
    """Stands in for the driver. `rates` gives its frame rate for each size and format that it has."""
    driver, real_open = SimpleNamespace(rates={}, opened=[]), av.open

    def open_device(name, format, container_options):
        assert format == "v4l2"
        mode = container_options["video_size"], container_options.get("input_format")
        if mode not in driver.rates:
            raise av.FFmpegError(errno.EINVAL, "Invalid argument")
        driver.opened.append((name, *mode))
        return real_open(f"color=size=64x48:rate={driver.rates[mode]}", format="lavfi")

    monkeypatch.setattr(av, "open", open_device)
    monkeypatch.setattr(webcam, "BY_ID", tmp_path)
    return driver


FULL, SMALL = "1920x1080", "1280x720"


@pytest.mark.parametrize(
    ("rates", "chosen"),
    [
        ({(FULL, "mjpeg"): 30, (FULL, None): 5, (SMALL, "mjpeg"): 60}, (FULL, "mjpeg")),
        ({(FULL, "mjpeg"): 15, (FULL, None): 5, (SMALL, "mjpeg"): 30}, (SMALL, "mjpeg")),
        ({(FULL, None): 5, (SMALL, None): 10}, (SMALL, None)),
    ],
)
def test_a_webcam_is_opened_in_its_largest_mode_that_is_fast_enough(v4l2, rates, chosen):
    v4l2.rates = rates
    camera = source_for("2").open_source()
    assert v4l2.opened[-1] == ("/dev/video2", *chosen)
    assert [camera.read(PATIENCE_S).t for _ in range(2)] == pytest.approx([0, 1 / rates[chosen]])
    camera.close()


def test_auto_falls_back_to_the_first_webcam_and_then_keeps_to_it(v4l2, tmp_path, monkeypatch):
    def no_pi_camera(mains_hz, most_pixels):
        raise NoPiCameraError

    monkeypatch.setattr(sources, "PiCamera", no_pi_camera)
    open_source = source_for("auto").open_source
    with pytest.raises(SourceError, match="No camera was found"):
        open_source()
    v4l2.rates = {(FULL, "mjpeg"): 30}
    for name in ("usb-b-video-index1", "usb-b-video-index0"):
        (tmp_path / name).touch()
    camera = open_source()
    (tmp_path / "usb-a-video-index0").touch()
    camera.reopen()
    assert [Path(name).name for name, *_ in v4l2.opened] == ["usb-b-video-index0"] * 2


@pytest.mark.skipif("video4linux2,v4l2" not in av.formats_available, reason="V4L2 is Linux's")
def test_ffmpeg_tells_a_missing_device_from_one_that_is_no_webcam(tmp_path):
    with pytest.raises(SourceError, match="Plug it in"):
        LinuxWebcam(tmp_path / "video0")
    (tmp_path / "video0").touch()
    with pytest.raises(SourceError, match="not a webcam"):
        LinuxWebcam(tmp_path / "video0")


@pytest.mark.parametrize(("platform", "driver"), [("win32", cv2.CAP_DSHOW), ("darwin", cv2.CAP_ANY)])
def test_away_from_linux_a_webcam_is_read_through_opencv(monkeypatch, platform, driver):
    asked, reads = {}, iter([(True, np.full((48, 64, 3), (200, 40, 40), np.uint8)), (False, None)])
    capture = SimpleNamespace(isOpened=lambda: True, set=asked.__setitem__, read=lambda: next(reads))
    monkeypatch.setattr(cv2, "VideoCapture", lambda *how: {(1, driver): capture}[how])
    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(sources, "_is_linux", lambda: False)
    camera = source_for("1")()
    assert isinstance(camera, DesktopWebcam)
    assert asked[cv2.CAP_PROP_FRAME_HEIGHT] == 1080
    assert asked.popitem() == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert camera.read(1).rgb()[0, 0] == pytest.approx([40, 40, 200], abs=2)
    with pytest.raises(SourceError):
        camera.read(1)


def test_a_bare_stream_with_no_rate_cannot_stand_in_for_a_camera(tmp_path):
    (bare := tmp_path / "a.mjpeg").write_bytes(
        cv2.imencode(".jpg", np.zeros((48, 64), np.uint8))[1].tobytes() * 5
    )
    with pytest.raises(InputError, match="states no frame rate"):
        source_for(str(bare))
