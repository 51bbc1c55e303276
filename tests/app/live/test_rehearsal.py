from itertools import groupby

import numpy as np
import pytest

from referee.app.live.rehearsal import MOST_LATE_S, Rehearsal
from referee.video.feed import Timeline
from tests.scenery import write_video


@pytest.fixture
def rehearsal(tmp_path):
    """A second of video, at 50 frames a second, that is dark, then grey, then light."""
    levels = [0] + [128] * 48 + [255]
    pictures = ((20 * n, np.full((48, 64, 3), level, np.uint8)) for n, level in enumerate(levels))
    return Rehearsal(write_video(tmp_path / "clip.mkv", pictures), sleep=lambda wait_s: None)


def read(rehearsal, count):
    return [rehearsal.read(1.0) for _ in range(count)]


def runs(frames):
    shades = (("dark", "grey", "light")[int(frame.y.mean()) // 86] for frame in frames)
    return [(shade, len(list(run))) for shade, run in groupby(shades)]


def test_it_holds_until_it_is_cued_and_each_cue_plays_it_from_the_start(rehearsal):
    assert runs(read(rehearsal, 100)) == [("dark", 100)]
    rehearsal.cue()
    assert runs(read(rehearsal, 100)) == [("dark", 11), ("grey", 48), ("light", 41)]
    rehearsal.cue()
    assert runs(read(rehearsal, 60)) == [("dark", 51), ("grey", 9)]
    rehearsal.cue()
    assert runs(read(rehearsal, 60)) == [("dark", 51), ("grey", 9)]


def test_a_computer_that_has_fallen_behind_is_not_rushed(tmp_path):
    passed_s = []
    video = write_video(tmp_path / "clip.mkv", [(0, np.zeros((48, 64, 3), np.uint8))])
    rehearsal = Rehearsal(video, sleep=passed_s.append, clock=lambda: sum(passed_s))
    read(rehearsal, 1)
    passed_s.append(30.0)
    [first] = read(rehearsal, 1)
    *_, last = read(rehearsal, 50)
    assert sum(passed_s) - 30.0 == pytest.approx(last.t - first.t - MOST_LATE_S)


def test_holding_the_last_picture_does_not_pass_for_lost_frames(rehearsal):
    timeline = Timeline(lambda: 0.0)
    for _ in range(2):
        rehearsal.cue()
        for frame in read(rehearsal, 150):
            timeline.place(frame.t)
    assert (timeline.missed, timeline.fps) == (0, pytest.approx(50))
