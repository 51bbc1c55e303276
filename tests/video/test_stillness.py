from dataclasses import replace

import numpy as np
import pytest

from referee.video.frame import Frame
from referee.video.stillness import MOST_SAMPLES, Stillness, sampled
from tests.scenery import CLOTH_RGB
from tests.staging.studio import FOOTBALL_STUDIO, dimmed, noisy, shifted


def picture(t, x=300, y=180):
    """With one base, of much the cloth's brightness."""
    rgb = np.full((360, 640, 3), CLOTH_RGB, np.uint8)
    rgb[y : y + 8, x : x + 8] = (200, 36, 36)
    return Frame.from_rgb(t, rgb)


def stills(frames, outline=None):
    stillness = Stillness()
    found = [stillness.add(frame, outline) for frame in sampled(frames)] + [stillness.finish()]
    return [still for still in found if still]


def test_a_still_begins_when_one_piece_stops():
    [still] = stills(picture(n / 25, 200 + 4 * min(n, 24)) for n in range(45))
    assert still.t == pytest.approx(0.96)


def test_a_short_pause_is_no_still():
    assert stills(picture(n / 25, 200 + 20 * (n // 10)) for n in range(50)) == []


def test_noise_and_exposure_are_not_motion():
    frames = noisy((dimmed(picture(n / 25), 1 - 0.01 * n) for n in range(20)), 5)
    assert [still.t for still in stills(frames)] == [0]


def test_a_swaying_camera_is_not_motion():
    photo = FOOTBALL_STUDIO.photo()
    frames = (replace(shifted(photo, n % 2, 2 * (n % 3 > 0)), t=n / 6) for n in range(5))
    assert [still.t for still in stills(frames)] == [0]


def test_only_what_is_within_the_outline_need_keep_still():
    frames = [picture(n / 25, 200 + 4 * n, y=20) for n in range(20)]
    assert len(stills(frames)) == 1
    assert stills(frames, np.array([(0, 0), (1, 0), (1, 0.5), (0, 0.5)])) == []


def test_a_long_pause_holds_few_frames_at_a_time():
    frame = picture(0)
    found = stills(replace(frame, t=n / 25) for n in range(100))
    assert max(len(still.frames) for still in found) == MOST_SAMPLES < 100 / 4
