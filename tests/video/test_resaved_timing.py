"""One close call, under each way that a recording's clock goes wrong, is judged as the clean file is."""

import random

import pytest

from tests import resaving
from tests.resaving import Clip, assert_same, clean_calls, save
from tests.samples import FOOTAGE

CLIP, RATE_HZ = Clip(FOOTAGE / "rugby-webcam" / "gathered.mp4", 1.1, 2.35), 30
"""A gather that leaves the ball 8 mm inside the two inches."""


def check(*paths, **how):
    assert_same(CLIP.calls(*paths, **how), clean_calls(CLIP))


def test_a_rate_that_varies(tmp_path):
    dice = random.Random(1)
    frames = (frame for n, frame in enumerate(CLIP.frames()) if n % 2 == 0 or 0.3 < frame.t < 1.0)
    check(save(tmp_path / "a.mp4", resaving.retimed(frames, lambda t: t + dice.uniform(0, 0.004)), RATE_HZ))


def test_dropped_frames(tmp_path):
    check(save(tmp_path / "a.mkv", (frame for n, frame in enumerate(CLIP.frames()) if n % 5 != 4), RATE_HZ))


def test_a_clock_that_starts_late_and_wraps_round(tmp_path):
    wraps_at_s = 2**33 / 90_000
    check(save(tmp_path / "a.ts", resaving.retimed(CLIP.frames(), lambda t: t + wraps_at_s - 0.5), RATE_HZ))


def test_slow_motion_with_true_timestamps(tmp_path):
    check(save(tmp_path / "a.mov", resaving.quickened(CLIP.frames(), 120), 120))


def test_slow_motion_stamped_for_playing_and_tagged_as_android_does(tmp_path):
    frames = resaving.retimed(resaving.quickened(CLIP.frames(), 120), lambda t: 4 * t)
    tags, muxing = {"com.android.capture.fps": "120.000000"}, {"movflags": "use_metadata_tags"}
    check(save(tmp_path / "a.mp4", frames, 30, muxing=muxing, tags=tags))


def test_slow_motion_that_only_the_players_know_of(tmp_path):
    check(save(tmp_path / "a.mp4", resaving.retimed(CLIP.frames(), lambda t: 2 * t), 15), slowed=2)


def test_a_file_cut_short(tmp_path):
    longer = Clip(CLIP.path, CLIP.from_t, 3.0).frames()
    path = save(tmp_path / "a.mp4", longer, RATE_HZ, muxing={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    check(path)


@pytest.mark.parametrize(
    "change",
    [lambda frames: frames, lambda frames: resaving.turned(resaving.scaled(frames, 1920, 1080), 1)],
    ids=["chapters", "another size and way up"],
)
def test_two_files_with_the_flick_across_the_cut(tmp_path, change):
    cut_t = clean_calls(CLIP)[0].t + 0.08
    check(
        save(tmp_path / "1.mp4", (frame for frame in CLIP.frames() if frame.t < cut_t), RATE_HZ),
        save(tmp_path / "2.mp4", change(frame for frame in CLIP.frames() if frame.t >= cut_t), RATE_HZ),
    )
