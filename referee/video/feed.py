"""Frames from a live source, on one clock, though the source may stall, vanish and come back."""

import math
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol

from referee.errors import InputError
from referee.video.buffers import Backlog, owned
from referee.video.frame import Frame
from referee.video.thinning import Thinning, shrunk

RECENT_STEPS = 50
"""About a second, over which the frame rate is judged."""
FEWEST_STEPS = 3
"""With fewer, a gap cannot be told from the usual step."""
GAP_STEPS = 1.5
"""A step this many times the usual one has lost a frame. Less is jitter."""
LEAP_S = 10.0
"""Timestamps that gain this much on the clock in one step were reset. No network holds frames so long."""
LEAST_STEP_S = 0.001
"""Keeps frames distinct across a break, in a recording too."""

BACKLOG_S = 0.5
"""Rides out a slow moment in the reader. Any later, and a call would come too late to help."""
BACKLOG_BYTES = 96 << 20
"""Half a second of 1080p at 60 frames a second."""
STALL_S = 2.0
"""No working camera is silent for so long, and Wi-Fi seldom is."""
RETRY_S = (0.25, 0.5, 1.0, 2.0, 4.0)
"""The waits before each reopening. The last is repeated, and is as long as anyone waits after plugging in."""
PROVEN_S = 5.0
"""A source that ran for this long was working, so the waits start again from the shortest."""
CLOSING_S = 3.0
"""A source that has not closed by now is left behind."""

SILENT = "The camera has stopped sending pictures."


class Timeline:
    """Turns a source's timestamps into seconds since the first frame, and counts the frames missing."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.missed = 0
        self.wanted_step_s = 0.0
        """A step no longer than this has lost nothing, even just after the camera was slowed."""
        self._clock = clock
        self._steps_s: deque[float] = deque(maxlen=RECENT_STEPS)
        self._origin_s: float | None = None
        self._t: float | None = None
        self._arrived_s = clock()
        self._now = 0.0

    @property
    def fps(self) -> float:
        return len(self._steps_s) / sum(self._steps_s) if self._steps_s else 0.0

    @property
    def silence_s(self) -> float:
        return self._clock() - self._arrived_s

    def now(self) -> float:
        """The present, reckoned from the last frame so the camera's clock and ours cannot drift apart."""
        if self._t is not None:
            self._now = max(self._now, self._t + self.silence_s)
        return self._now

    def interrupt(self) -> None:
        """Notes that the next timestamp has nothing to do with the last."""
        self._origin_s = None

    def place(self, stamp_s: float) -> float:
        if self._t is None:
            self._origin_s, t = stamp_s, 0.0
        else:
            t = math.nan if self._origin_s is None else stamp_s - self._origin_s
            if 0 < t - self._t < self.silence_s + LEAP_S:
                self._count(t - self._t)
            else:
                t = max(self.now(), self._t + LEAST_STEP_S)
                self._origin_s = stamp_s - t
        self._t, self._arrived_s = t, self._clock()
        return t

    def _count(self, step_s: float) -> None:
        if len(self._steps_s) >= FEWEST_STEPS:
            steps = step_s / max(statistics.median(self._steps_s), self.wanted_step_s)
            if steps > GAP_STEPS:
                self.missed += round(steps) - 1
        self._steps_s.append(step_s)


class SourceError(Exception):
    """A source has failed for now. The message is in words a player can act on."""


@dataclass(frozen=True, slots=True)
class SensorView:
    """A camera's model, and how many of its sensor's pixels the picture spans."""

    model: str
    width_px: int


class Source(Protocol):
    """A camera or stream.

    It may also have `relock()`, which measures the light again and then returns, and `slow_to(most_fps)`.
    One that knows its `SensorView` has it as `view`.
    """

    def read(self, timeout_s: float) -> Frame | None:
        """The next frame, timed from any origin. None at the end for good. Raises on a stall or an unplug."""

    def close(self) -> None: ...


class FeedState(StrEnum):
    """Whether frames are coming."""

    OPENING = "opening"
    LIVE = "live"
    STALLED = "stalled"
    ENDED = "ended"


@dataclass(frozen=True, slots=True)
class FeedStatus:
    """How a feed is doing, for showing to the players."""

    state: FeedState
    fps: float
    dropped: int
    """Frames that the source skipped, or that the reader was too slow for. An outage is not counted."""
    complaint: str | None
    """What is wrong, unless the feed is live."""
    overrun: int = 0
    """Those of the dropped frames that a lower rate might have saved."""


class Feed:
    """Captures on a thread of its own, and opens the source again whenever it fails."""

    def __init__(
        self,
        open_source: Callable[[], Source],
        clock: Callable[[], float] = time.monotonic,
        most_pixels: float = math.inf,
    ) -> None:
        """Larger frames than `most_pixels` are shrunk."""
        self.most_fps = math.inf
        """Any thread may set it. A camera that can be slowed is, and any other's frames are thinned."""
        self._open_source, self._most_pixels = open_source, most_pixels
        self._backlog = Backlog(BACKLOG_S, BACKLOG_BYTES)
        self._timeline = Timeline(clock)
        self._latest: Frame | None = None
        self.view: SensorView | None = None
        self._state = FeedState.OPENING
        self._complaint = "The camera is starting."
        self._can_relock = self._can_slow = self._relocking = False
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._backlog.finish()
        self._backlog.clear()
        if self._thread.is_alive():
            self._thread.join(CLOSING_S)

    def next(self, timeout_s: float) -> Frame | None:
        """The oldest frame not yet taken. None if none came in time, or at once if the feed has ended."""
        return self._backlog.take(timeout_s)

    @property
    def latest(self) -> Frame | None:
        return self._latest

    @property
    def status(self) -> FeedStatus:
        """How it is doing. It has ended only once its last frame has been taken."""
        with self._lock:
            state, complaint = self._state, self._complaint
            dropped = self._backlog.dropped + self._timeline.missed
            # Thinning saves none of the frames that a network or a webcam loses.
            overrun = dropped if self._can_slow else self._backlog.dropped
            if self._backlog.exhausted:
                state, complaint = FeedState.ENDED, "The video has ended."
            elif state is FeedState.LIVE:
                if self._relocking or self._timeline.silence_s <= STALL_S:
                    return FeedStatus(state, min(self._timeline.fps, self.most_fps), dropped, None, overrun)
                state, complaint = FeedState.STALLED, SILENT
            return FeedStatus(state, 0.0, dropped, complaint, overrun)

    def now(self) -> float:
        """The present on the frames' timeline: 0 until the first frame, and never going back."""
        with self._lock:
            return self._timeline.now()

    def relock(self) -> bool:
        """Has the source measure the light again, and says if it can. `next` gives nothing until it has."""
        with self._lock:
            if self._can_relock:
                self._relocking = True
                self._backlog.clear()
            return self._can_relock

    def _run(self) -> None:
        failures = 0
        while not self._closed.is_set():
            source, first_t = None, None
            try:
                source = self._open_source()
                first_t = self.now()
                self._capture(source)
                self._backlog.finish()
                return
            except Exception as error:  # Drivers raise all sorts, and none of it may end the match.
                self._note(error)
                if first_t is not None and self.now() - first_t > PROVEN_S:
                    failures = 0
            finally:
                if source is not None:
                    _discard(source)
            self._closed.wait(RETRY_S[min(failures, len(RETRY_S) - 1)])
            failures += 1

    def _capture(self, source: Source) -> None:
        self.view = getattr(source, "view", None)
        relock, slow_to = getattr(source, "relock", None), getattr(source, "slow_to", None)
        self._can_relock, self._can_slow = relock is not None, slow_to is not None
        thinning = Thinning()
        while not self._closed.is_set():
            if (most_fps := self.most_fps) != thinning.most_fps:
                thinning.most_fps, self._timeline.wanted_step_s = most_fps, 1 / most_fps
                if slow_to:
                    slow_to(most_fps)
            relocked = self._relocking
            if relocked and relock:
                relock()
            frame = source.read(STALL_S)
            if frame is None:
                return
            if thinning.keeps(t := self._place(frame.t, relocked)):
                self._deliver(replace(owned(shrunk(frame, self._most_pixels)), t=t))

    def _place(self, stamp_s: float, relocked: bool) -> float:
        with self._lock:
            if relocked:
                self._relocking = False
                self._timeline.interrupt()
            return self._timeline.place(stamp_s)

    def _deliver(self, frame: Frame) -> None:
        with self._lock:
            self._latest, self._state = frame, FeedState.LIVE
            if not self._relocking:
                self._backlog.put(frame)

    def _note(self, error: Exception) -> None:
        with self._lock:
            self._state, self._complaint = FeedState.STALLED, complaint_about(error)
            self._timeline.interrupt()


def complaint_about(error: Exception) -> str:
    """A source's error, in words for a player."""
    if isinstance(error, SourceError | InputError):
        return str(error)
    if isinstance(error, TimeoutError):
        return SILENT
    reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return f"The camera is not working: {reason.rstrip('.')}."


def _discard(source: Source) -> None:
    """Closes on a thread that nothing waits long for, since a driver in trouble may never return."""

    def close() -> None:
        with suppress(Exception):
            source.close()

    closing = threading.Thread(target=close, name="feed-closing", daemon=True)
    closing.start()
    closing.join(CLOSING_S)
