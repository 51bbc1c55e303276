import signal
from contextlib import closing
from functools import partial

import pytest

from referee.hardware.camera import supervised
from referee.hardware.camera.supervised import Supervised
from referee.video.feed import SourceError
from tests.hardware.camera.moody_camera import MoodyCamera
from tests.video.live import PATIENCE_S


def test_frames_rates_and_relocks_cross_over_and_the_camera_comes_back_as_it_was():
    open_source = Supervised(partial(MoodyCamera, "ends", 10**6))
    with closing(open_source()) as source:
        first = source.read(PATIENCE_S)
        assert source.view == MoodyCamera.view
        source.slow_to(0.5)
        source.relock()
        assert (first.size_px, first.y.max(), first.v.min()) == ((1280, 720), 0, 128)
        assert source.read(PATIENCE_S).y.min() == 1
        assert -source.read(PATIENCE_S).t + source.read(PATIENCE_S).t >= 2
    with closing(open_source()) as source:
        frames = list(iter(partial(source.read, PATIENCE_S), None))
    assert [(frame.t, frame.y.min()) for frame in frames] == [(0.001, 1), (0.002, 1), (0.003, 1)]
    assert all(frame.y.flags.owndata for frame in frames)


def test_a_camera_that_hangs_the_interpreter_times_out_and_is_killed(monkeypatch):
    monkeypatch.setattr(supervised, "EXITING_S", 0.05)
    with closing(Supervised(partial(MoodyCamera, "hangs", 0))()) as source, pytest.raises(SourceError):
        source.read(0.3)
    assert source._child._process.wait(PATIENCE_S) in (-signal.SIGKILL, -signal.SIGALRM)


def test_a_crash_in_the_driver_is_only_a_failure_of_the_source():
    with closing(Supervised(partial(MoodyCamera, "crashes", 0))()) as source, pytest.raises(SourceError):
        source.read(PATIENCE_S)


def test_the_reason_for_not_opening_is_passed_on():
    with pytest.raises(SourceError, match=r"^Plug it in\.$"):
        Supervised(partial(MoodyCamera, "absent", 0))()
