import numpy as np
import pytest

from referee.video.thinning import Thinning, shrunk
from tests.video.live import flat


def steps_ms(camera_fps, most_fps, jitter_s=0.0):
    """Between the frames that are kept, once it has settled."""
    times = np.arange(600) / camera_fps + np.random.default_rng(0).uniform(-jitter_s, jitter_s, 600)
    return 1000 * np.diff(list(filter(Thinning(most_fps).keeps, times)))[10:]


@pytest.mark.parametrize(("camera_fps", "most_fps"), [(50, 40), (30, 25), (60, 25), (30, 50), (50, np.inf)])
def test_the_rate_is_kept_to_and_no_gap_is_longer_than_it_need_be(camera_fps, most_fps):
    steps, fps = steps_ms(camera_fps, most_fps), min(camera_fps, most_fps)
    assert 1000 / steps.mean() == pytest.approx(fps, rel=0.01)
    assert steps.max() == pytest.approx(np.ceil(camera_fps / fps) * 1000 / camera_fps)


def test_jitter_neither_costs_frames_nor_makes_the_steps_uneven():
    assert len(steps_ms(30, 30, jitter_s=0.012)) == 589
    assert steps_ms(50, 25, jitter_s=0.002) == pytest.approx(40, abs=4)


@pytest.mark.parametrize(
    ("most_pixels", "size_px"),
    [(np.inf, (96, 54)), (96 * 54, (96, 54)), (64 * 36, (64, 36)), (576, (32, 18))],
)
def test_a_frame_is_shrunk_in_its_own_shape(most_pixels, size_px):
    frame = shrunk(flat(0.0, 77, (96, 54)), most_pixels)
    assert (frame.size_px, frame.u.shape, frame.y.mean()) == (size_px, (size_px[1] // 2, size_px[0] // 2), 77)
