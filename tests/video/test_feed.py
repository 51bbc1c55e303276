import subprocess
import sys
import threading
from pathlib import Path

import pytest

from referee.video import feed as feed_module
from referee.video.buffers import Backlog
from referee.video.feed import Feed, FeedState, SourceError, Timeline
from referee.video.frame import Frame
from tests.video.live import PATIENCE_S, Clock, Puppet, flat, wait_until


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def start(clock, monkeypatch):
    """Starts a feed that opens each source in turn, or raises it if it is an error."""
    monkeypatch.setattr(feed_module, "RETRY_S", (0.001,))
    monkeypatch.setattr(feed_module, "CLOSING_S", 0.02)
    feeds = []

    def started(*sources):
        feeds.append(Feed(lambda: opener.read(0), clock))
        opener = Puppet(*sources)
        feeds[-1].start()
        return feeds[-1]

    yield started
    for feed in feeds:
        feed.close()


def drain(feed):
    return list(iter(lambda: feed.next(PATIENCE_S), None))


def test_time_starts_at_zero_and_follows_the_sources_stamps(start):
    source = Puppet(flat(500.0), flat(500.02), flat(500.05), None)
    feed = start(source)
    assert [frame.t for frame in drain(feed)] == pytest.approx([0, 0.02, 0.05])
    assert feed.status.state is FeedState.ENDED
    wait_until(lambda: source.closed)


def test_a_feed_has_not_ended_while_frames_are_waiting(start):
    source = Puppet(flat(0), None)
    feed = start(source)
    wait_until(lambda: source.closed)
    assert feed.status.state is FeedState.LIVE
    assert len(drain(feed)) == 1
    assert feed.status.state is FeedState.ENDED


def test_before_the_first_frame_it_is_opening(start, clock):
    feed = start(Puppet())
    clock.sleep(5)
    assert (feed.status.state, feed.latest, feed.next(0), feed.now()) == (FeedState.OPENING, None, None, 0)


def test_a_slow_reader_loses_the_oldest_frames_and_they_are_counted(start):
    source = Puppet(*(flat(n / 64) for n in range(100)), None)
    feed = start(source)
    wait_until(lambda: source.closed)
    assert (feed.status.fps, feed.status.dropped, feed.latest.t) == (64, 68, 99 / 64)
    assert [frame.t * 64 for frame in drain(feed)] == list(range(68, 100))


def test_the_backlog_is_bounded_in_bytes_too():
    backlog = Backlog(most_s=10, most_bytes=3 * 64 * 72)
    for n in range(10):
        backlog.put(flat(n / 50))
    assert (backlog.dropped, backlog.take(0).t) == (7, 7 / 50)


def test_gaps_in_the_stamps_are_counted_but_jitter_is_not(start):
    feed = start(Puppet(*(flat(ms / 1000) for ms in (0, 20, 40, 60, 86, 100, 120, 200, 220, 260)), None))
    drain(feed)
    assert feed.status.dropped == 4


def test_frames_do_not_share_the_sources_memory(start):
    buffer = flat(0, level=7)
    feed = start(Puppet(Frame(0, buffer.y[:], buffer.u[:], buffer.v[:])))
    frame = feed.next(PATIENCE_S)
    buffer.y[:] = 9
    assert frame.y.max() == feed.latest.y.max() == 7


def test_an_unplugged_camera_is_reopened_and_the_outage_is_a_gap(start, clock):
    first, second = Puppet(flat(70.0), flat(70.02), OSError(19, "No such device")), Puppet()
    feed = start(first, SourceError("Plug it in."), second)
    wait_until(lambda: feed.status.complaint == "Plug it in." and first.closed)
    clock.sleep(30)
    assert (feed.status.state, feed.status.fps) == (FeedState.STALLED, 0)
    assert feed.now() == pytest.approx(30.02)
    second.hand(flat(3.0), flat(3.02), None)
    wait_until(lambda: second.closed)
    assert (feed.status.state, feed.status.complaint, feed.status.dropped) == (FeedState.LIVE, None, 0)
    assert [frame.t for frame in drain(feed)] == pytest.approx([0, 0.02, 30.02, 30.04])


def test_a_drivers_error_is_put_in_words(start):
    feed = start(Puppet(OSError(19, "No such device")))
    wait_until(lambda: feed.status.state is FeedState.STALLED)
    assert feed.status.complaint == "The camera is not working: No such device."


def test_silence_is_a_stall_even_before_the_source_says_so(start, clock):
    feed = start(Puppet(flat(0)))
    feed.next(PATIENCE_S)
    clock.sleep(3)
    assert feed.status.state is FeedState.STALLED


def test_the_waits_grow_and_start_again_after_a_good_run(clock):
    class Proven(Puppet):
        def read(self, timeout_s):
            clock.sleep(10)
            return super().read(timeout_s)

    waits, last = [], Puppet(None)
    opener = Puppet(*[OSError()] * 6, Proven(flat(0), OSError()), OSError(), last)
    feed = Feed(lambda: opener.read(0), clock)
    feed._closed.wait = waits.append
    feed.start()
    wait_until(lambda: last.closed)
    assert waits == [0.25, 0.5, 1, 2, 4, 4, 0.25, 0.5]


@pytest.mark.parametrize("stamp_s", [0.0, 100.0, 90_000.0])
def test_time_goes_on_when_the_stamps_go_back_stick_or_leap(clock, stamp_s):
    timeline = Timeline(clock)
    timeline.place(100.0)
    clock.sleep(0.02)
    assert [timeline.place(stamp_s), timeline.place(stamp_s + 0.02)] == pytest.approx([0.02, 0.04])


def test_the_present_does_not_go_back_for_a_late_frame(clock):
    timeline = Timeline(clock)
    timeline.place(0)
    clock.sleep(1)
    before = timeline.now()
    timeline.place(0.02)
    assert timeline.now() == before == 1


def test_a_close_that_hangs_does_not_hold_up_reopening(start):
    stuck, freed = Puppet(TimeoutError()), threading.Event()
    stuck.close = freed.wait
    feed = start(stuck, Puppet(flat(0, level=5)))
    assert feed.next(PATIENCE_S).y.max() == 5
    freed.set()


def test_a_close_that_hangs_does_not_hold_up_the_programs_exit():
    program = """
import threading
from referee.video import feed
from tests.video.live import Puppet, flat
feed.CLOSING_S = 0.05
source = Puppet(flat(0), None)
source.close = threading.Event().wait
live = feed.Feed(lambda: source)
live.start()
assert live.next(60)
live.close()
"""
    ran = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], timeout=PATIENCE_S)
    assert ran.returncode == 0


def test_after_a_relock_only_frames_in_the_new_light_are_given(start):
    source = Puppet(flat(0, level=1))
    source.relock = lambda: source.hand(flat(2, level=2), None)
    feed = start(source)
    wait_until(lambda: source.reads == 2)
    feed.relock()
    source.hand(flat(0.02, level=1))
    assert [frame.y.max() for frame in drain(feed)] == [2]
    assert feed.status.dropped == 0


def test_a_relock_does_nothing_to_a_source_that_has_none(start):
    feed = start(Puppet(flat(0), None))
    wait_until(lambda: feed.latest)
    feed.relock()
    assert len(drain(feed)) == 1


def test_a_camera_that_cannot_be_turned_down_is_thinned_and_shrunk_and_its_own_losses_are_no_overrun(clock):
    source = Puppet(*(flat(n / 50) for n in (*range(14), 20)), None)
    feed = Feed(lambda: source, clock, most_pixels=32 * 24)
    feed.most_fps = 25
    feed.start()
    frames = drain(feed)
    assert [round(frame.t * 50) for frame in frames] == [0, 1, 2, 4, 6, 8, 10, 12, 20]
    assert {frame.size_px for frame in (*frames, feed.latest)} == {(32, 24)}
    assert (feed.status.dropped, feed.status.overrun) == (3, 0)


def test_a_camera_that_can_be_slowed_is_slowed_again_when_it_comes_back_and_has_lost_nothing(start):
    first, second, asked = Puppet(*(flat(n / 50) for n in range(5))), Puppet(None), []
    first.slow_to = second.slow_to = asked.append
    feed = start(first, second)
    wait_until(lambda: first.reads == 6)
    feed.most_fps = 25
    first.hand(*(flat(n / 50) for n in (5, 7, 9, 11, 15)), OSError())
    drain(feed)
    assert (asked, feed.status.overrun) == ([25, 25], 1)
