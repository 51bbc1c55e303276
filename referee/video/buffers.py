"""Frames that wait between two threads: for a slower reader, or decoded ahead of need."""

import threading
from collections import deque
from collections.abc import Generator
from contextlib import closing, suppress
from queue import Empty, Queue

from referee.video.frame import Frame

LONGEST_STEP_S = 0.1
"""A frame counts for no more than this, so that the frame after an outage does not push out the rest."""

DEPTH = 6
"""Frames. They ride out a key frame on one side and a flick on the other, and take 19 MB at 1080p."""


class Backlog:
    """A queue whose writer never waits: when it is full, the oldest frames go."""

    def __init__(self, most_s: float, most_bytes: int) -> None:
        self.dropped = 0
        self._most_s, self._most_bytes = most_s, most_bytes
        self._waiting: deque[tuple[Frame, float]] = deque()
        self._held_s, self._held_bytes = 0.0, 0
        self._last_t: float | None = None
        self._finished = False
        self._changed = threading.Condition()

    @property
    def exhausted(self) -> bool:
        """Whether it is finished, and every frame has been taken."""
        with self._changed:
            return self._finished and not self._waiting

    def put(self, frame: Frame) -> None:
        frame = owned(frame)
        with self._changed:
            if self._finished:
                return
            step_s = 0.0 if self._last_t is None else min(max(frame.t - self._last_t, 0.0), LONGEST_STEP_S)
            self._last_t = frame.t
            self._waiting.append((frame, step_s))
            self._held_s += step_s
            self._held_bytes += _bytes(frame)
            while len(self._waiting) > 1 and self._is_overfull():
                self._pop()
                self.dropped += 1
            self._changed.notify_all()

    def take(self, timeout_s: float | None = None) -> Frame | None:
        """The oldest frame. None if none came in time, or none ever will."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._finished, timeout_s)
            return self._pop() if self._waiting else None

    def clear(self) -> None:
        """Forgets frames that are no longer wanted, which is not dropping them."""
        with self._changed:
            self._waiting.clear()
            self._held_s, self._held_bytes = 0.0, 0

    def finish(self) -> None:
        with self._changed:
            self._finished = True
            self._changed.notify_all()

    def _is_overfull(self) -> bool:
        return self._held_s > self._most_s or self._held_bytes > self._most_bytes

    def _pop(self) -> Frame:
        frame, step_s = self._waiting.popleft()
        self._held_s -= step_s
        self._held_bytes -= _bytes(frame)
        return frame


def owned(frame: Frame) -> Frame:
    """The frame, copied if it is a view, since a camera or a decoder will use that memory again."""
    return frame if all(plane.flags.owndata for plane in (frame.y, frame.u, frame.v)) else frame.copy()


def ahead(frames: Generator[Frame, None, None]) -> Generator[Frame, None, None]:
    """The frames, decoded ahead on a thread, then any error. Closing this stops it and closes `frames`."""
    ready: Queue[Frame | None] = Queue(DEPTH)
    unwanted = threading.Event()
    errors: list[BaseException] = []

    def decode() -> None:
        try:
            with closing(frames):
                for frame in frames:
                    ready.put(frame)
                    if unwanted.is_set():
                        return
        except BaseException as error:  # It is raised again on the reader's thread.
            errors.append(error)
        ready.put(None)

    thread = threading.Thread(target=decode, name="decoder", daemon=True)
    thread.start()
    try:
        yield from iter(ready.get, None)
        if errors:
            raise errors[0]
    finally:
        unwanted.set()
        # The thread may be waiting for room.
        with suppress(Empty):
            while True:
                ready.get_nowait()
        thread.join()


def _bytes(frame: Frame) -> int:
    return frame.y.nbytes + frame.u.nbytes + frame.v.nbytes
