"""Fitting the size and the rates to the computer."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

from referee.app.live.fit import trial
from referee.app.live.fit.budget import PictureFit, best_of, sizes_for
from referee.app.live.fit.governor import Governor
from referee.app.live.fit.trial import time_trial
from referee.app.live.match import at_size
from referee.match.pipeline import Pipeline
from referee.video.feed import FeedState, FeedStatus
from tests.app.live.rig import FULL, SMALL, Evening, blank, budget, plain
from tests.video.live import flat


@pytest.mark.parametrize(
    ("judging_ms", "video_ms", "cores", "rates"),
    [
        (5, 5, 4, (60, 60)),
        (11, 25, 4, (50, 25)),
        (19, 40, 4, (30, 15)),
        (13, 10, 1, (40, 5)),
        (120, 200, 4, (15, 5)),
    ],
    ids=["a laptop", "one thread cannot film it all", "slower", "the video gives way", "too slow"],
)
def test_the_rates_leave_time_to_spare_on_each_thread_and_on_all(judging_ms, video_ms, cores, rates):
    found = budget(FULL, judging_ms, video_ms, cores)
    assert (found.fps, found.video_fps(found.fps)) == rates


def test_work_that_a_lower_rate_does_not_save_is_allowed_for():
    assert [budget(FULL, 23, 10, halved_ms=halved_ms).fps for halved_ms in (23, 34, 50)] == [25, 20, 15]


@pytest.mark.parametrize(
    ("full_ms", "small_ms", "chosen"),
    [
        ((10, 20), None, FULL),
        ((20, 20), (10, 10), SMALL),
        ((15.5, 20), (14.5, 10), FULL),
        ((11, 40), (11, 20), SMALL),
        ((39, 40), (39, 20), FULL),
    ],
    ids=["enough", "quicker to judge", "a chance difference", "a jerky video", "nothing to gain"],
)
def test_a_smaller_picture_is_chosen_only_if_it_is_well_worth_it(full_ms, small_ms, chosen):
    costs_ms = {FULL: full_ms, SMALL: small_ms}
    assert best_of(sizes_for(None), lambda size_px: budget(size_px, *costs_ms[size_px])).size_px == chosen


@pytest.mark.parametrize(
    ("calibrated_px", "size_px"), [((1664, 1246), (1664, 1246)), ((3840, 2160), FULL), ((640, 480), SMALL)]
)
def test_a_table_keeps_to_its_own_size_within_reason(calibrated_px, size_px):
    table = plain()[0]
    assert sizes_for(replace(table, camera=table.camera.resized(calibrated_px, 1))) == [size_px]


def test_the_trial_times_the_real_pipeline_following_the_pieces(monkeypatch):
    sightings, see = [], Pipeline.see
    monkeypatch.setattr(
        Pipeline, "see", lambda self, frame: (see(self, frame), sightings.append(self.sighting))
    )
    monkeypatch.setattr(trial, "TIMED", 10)
    costs = time_trial(math.prod(SMALL))
    assert all(each.blind is None and len(each.pieces) > 11 for each in sightings[trial.WARMING_UP :])
    assert min(costs.capture_s, costs.judging_s, costs.halved_s, costs.video_s) > 0


class Governed:
    def __init__(self, fit, camera_fps=50):
        self.feed, self.filming = SimpleNamespace(), SimpleNamespace(most_fps=math.inf)
        self.warnings, self._camera_fps = [], camera_fps
        self.governor = Governor(fit, self.feed, self.filming, self.warnings.append)
        self._t = self._overrun = self._unfilmed = 0

    def play(self, seconds, overrun=0, unfilmed=0):
        """So many frames are lost in each second. Gives the two rates."""
        for _ in range(seconds):
            self._t, self._overrun, self._unfilmed = (
                self._t + 1,
                self._overrun + overrun,
                self._unfilmed + unfilmed,
            )
            fps = min(self._camera_fps, self.feed.most_fps)
            self.feed.status = FeedStatus(FeedState.LIVE, fps, self._overrun, None, self._overrun)
            self.governor.watch(self._t, self._unfilmed)
        return self.feed.most_fps, self.filming.most_fps


def test_hiccups_change_nothing():
    rig = Governed(PictureFit(most_fps=50))
    for _ in range(5):
        rig.play(2, overrun=20, unfilmed=20)
        assert rig.play(30, overrun=1) == (50, math.inf)
    assert rig.warnings == []


def test_a_lasting_loss_steps_down_from_the_cameras_own_rate_and_quiet_steps_up_again():
    rig = Governed(PictureFit(most_fps=30), camera_fps=29.97)
    assert [rig.play(seconds, overrun=5)[0] for seconds in (3, 4, 1, 60)] == [25, 25, 20, 15]
    assert "fewer frames a second" in rig.warnings[0]
    assert "even at its slowest" in rig.warnings[-1]
    assert [rig.play(seconds)[0] for seconds in (50, 10, 60, 60, 600)] == [15, 20, 25, 30, 30]


def test_each_step_up_that_fails_doubles_the_wait_for_the_next():
    rig = Governed(PictureFit(most_fps=50))
    for quiet_s in (60, 120, 240):
        assert [rig.play(3, overrun=5)[0], rig.play(quiet_s - 1)[0], rig.play(1)[0]] == [40, 40, 50]


def test_a_video_that_loses_frames_is_slowed_by_itself():
    rig = Governed(PictureFit(most_fps=50, budget=budget(FULL, 11, 25)))
    assert rig.play(1) == (50, 25)
    assert rig.play(3, unfilmed=5) == (50, 20)
    assert rig.warnings == ["The video lost frames, so it keeps fewer a second until it can keep up."]


def test_the_video_has_the_time_that_a_slow_camera_leaves():
    fit = PictureFit(most_fps=40, budget=budget(FULL, 13, 10, cores=1))
    assert [Governed(fit, camera_fps).play(1)[1] for camera_fps in (50, 25)] == [5, 30]


@pytest.mark.usefixtures("in_the_dark")
def test_a_stored_table_is_used_at_a_smaller_size_which_may_not_change_in_mid_match(tmp_path):
    evening, full_px = Evening(tmp_path).start(), plain()[0].camera.size_px
    half_px = full_px[0] // 2, full_px[1] // 2

    def script():
        yield from (flat(t, size_px=half_px) for t in (0.0, 0.1))
        evening.session.wait_for(evening.session.rest())
        assert evening.warnings == []
        assert evening.match.table.camera.size_px == evening.session.board.table.camera.size_px == half_px
        yield blank(0.2)

    assert "Put the camera back" in evening.play(script()).warnings[0]


def test_a_table_at_another_size_has_the_same_view():
    table = plain()[0]
    width, height = table.camera.size_px
    small = at_size(table, (width // 2, height // 2)).camera
    assert (small.project((300, 200)) + 0.5) * 2 == pytest.approx(table.camera.project((300, 200)) + 0.5)
    assert at_size(table, (width, width)) is table
