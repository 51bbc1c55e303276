import numpy as np
import pytest

from referee.video.recording import Recording
from referee.video.sources import Playback
from tests.scenery import write_video
from tests.video.live import Clock


@pytest.fixture
def video(tmp_path):
    pictures = [(t_ms, np.full((48, 64, 3), t_ms % 251, np.uint8)) for t_ms in (0, 40, 5000, 5040)]
    return write_video(tmp_path / "uneven.mkv", pictures)


def test_each_frame_comes_at_its_own_time_however_long_the_reader_takes(video):
    clock, arrivals = Clock(), []
    playback = Playback(video, clock=clock, sleep=clock.sleep)
    while playback.read(1):
        arrivals.append(clock())
        clock.sleep(0.03)
    assert np.subtract(arrivals, arrivals[0]) == pytest.approx([0, 0.04, 5, 5.04])


def test_a_loop_carries_the_time_on(video):
    clock = Clock()
    playback = Playback(video, loop=True, clock=clock, sleep=clock.sleep)
    frames = [playback.read(1) for _ in range(6)]
    playback.close()
    assert [frame.t for frame in frames[3:]] == pytest.approx([5.04, 5.08, 5.12])
    with Recording(video) as recording:
        assert np.array_equal(frames[4].y, next(iter(recording)).y)
