import shutil
import threading
from types import SimpleNamespace

import pytest

from referee.app.live import filming
from referee.app.live.match import AFTER_FULL_TIME_S
from referee.output.speech.phrases import Notice
from referee.rules import CallKind, InputKind
from referee.store.repository import MatchRepository
from referee.table import Game
from referee.video import recorder
from referee.video.recorder import Recorder, start_t
from referee.video.recording import Recording
from tests.app.live.rig import Evening, blank, calls_in, plain
from tests.store.stock import files_in, filmed, stored
from tests.video.live import PATIENCE_S, wait_until

pytestmark = pytest.mark.usefixtures("in_the_dark")


def levels_by_match_time(folder):
    """One for each video."""
    videos = []
    for path in sorted(folder.glob("*.mkv")):
        with Recording(path) as recording:
            videos.append({round(start_t(path) + each.t, 3): round(each.y.mean(), -1) for each in recording})
    return videos


def test_the_video_lines_up_with_the_calls_across_lost_frames_and_a_restart(tmp_path):
    def script(evening, frames):
        for t, level in frames:
            yield blank(t, level)
            if level >= 200:
                evening.tell(InputKind.AWARD, award=CallKind.GOAL)

    first = Evening(tmp_path).start()
    first.play(script(first, [(40.0, 50), (40.02, 60), (43.5, 200)]))
    again = Evening(tmp_path)
    again.play(script(again, [(0.0, 70), (0.3, 220), (0.32, 80)]))
    assert levels_by_match_time(again.folder) == [{0: 50, 0.02: 60, 3.5: 200}, {3.5: 70, 3.8: 220, 3.82: 80}]
    assert [worded.decision.call.t for worded in calls_in(again.folder)] == pytest.approx([3.5, 3.8])


def test_taking_the_whistle_back_goes_on_in_the_same_video(tmp_path):
    evening = Evening(tmp_path).start()

    def script():
        for t in (0.0, 2.0):
            yield blank(t)
            evening.end_the_match()
            yield blank(t + 1)
            evening.tell(InputKind.PLAY_ON)
        evening.end_the_match()
        yield blank(AFTER_FULL_TIME_S + 10)

    assert [list(video) for video in levels_by_match_time(evening.play(script()).folder)] == [[0, 1, 2, 3]]


def test_refereeing_waits_neither_for_the_disk_nor_for_a_video_to_close(tmp_path, monkeypatch):
    freed, waits, close = threading.Event(), [], Recorder.close
    monkeypatch.setattr(filming, "free_bytes", lambda _: waits.append(freed.wait(PATIENCE_S)) or 1e12)
    monkeypatch.setattr(Recorder, "close", lambda self: (waits.append(freed.wait(PATIENCE_S)), close(self)))
    evening = Evening(tmp_path).start()
    first = evening.folder

    def script():
        yield blank(0.0, 50)
        evening.start()
        yield blank(1.0, 90)
        freed.set()

    evening.play(script())
    assert waits == [True] * 4
    assert [levels_by_match_time(each) for each in (first, evening.folder)] == [[{0: 50}], [{0: 90}]]


def test_a_full_disk_is_said_aloud_once(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    evening = Evening(tmp_path).start().play([blank(0.0), blank(0.1)])
    assert evening.notices == [Notice.READY, Notice.DISK_FULL]
    assert evening.warnings == ["The disk is short (0.0 GB free), so this match is not being filmed."]


@pytest.mark.parametrize(
    ("game", "free_gb", "is_filmed"),
    [(Game.FOOTBALL, 1, False), (Game.FOOTBALL, 2, True), (Game.RUGBY, 2, False)],
)
def test_a_short_disk_costs_no_video_and_a_match_is_filmed_if_it_fits(
    tmp_path, monkeypatch, game, free_gb, is_filmed
):
    old = filmed(stored(tmp_path / "matches" / "cup"))
    stored(tmp_path / "matches" / "unfilmed")
    before = files_in(old)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free_gb * 1e9))
    evening = Evening(tmp_path, calibrated=plain(game)).start()
    evening.tell(InputKind.SCORE, points=3)
    evening.play([blank(0.0), blank(0.1)])
    [warning] = evening.warnings
    assert warning.endswith("delete old matches (cup), then empty the bin.")
    assert (any(evening.folder.glob("*.mkv")), "not being filmed" not in warning) == (is_filmed, is_filmed)
    assert (files_in(old), evening.match.state.score.home) == (before, 3)


def test_a_short_disk_offers_the_bin_first(tmp_path, monkeypatch):
    filmed(stored(tmp_path / "matches" / "cup"))
    MatchRepository(tmp_path / "matches").delete("cup")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1e9))
    assert Evening(tmp_path).start().play([blank(0.0)]).warnings[0].endswith("To make room, empty the bin.")


def test_another_fault_is_not_blamed_on_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MatchVideo", None)
    evening = Evening(tmp_path).start().play([blank(0.0)])
    assert (evening.notices, len(evening.warnings)) == ([Notice.READY], 1)


def test_a_thinned_video_has_lost_nothing_and_one_that_loses_frames_shows_it_at_once(tmp_path, monkeypatch):
    freed, add = threading.Event(), recorder.MatchVideo.add
    monkeypatch.setattr(recorder.MatchVideo, "add", lambda *given: freed.wait(PATIENCE_S) and add(*given))
    monkeypatch.setattr(recorder, "BACKLOG_S", 0.45)
    evening = Evening(tmp_path).start()

    def script():
        yield blank(0.0)
        evening.session.filming.most_fps = 10
        yield from (blank(n / 50) for n in range(1, 46))
        wait_until(lambda: evening.session.filming.dropped)
        evening.session.wait_for(evening.session.rest())
        assert evening.session.board.video.dropped
        freed.set()

    [video] = levels_by_match_time(evening.play(script()).folder)
    assert len(video) + evening.session.filming.dropped == 11
