"""A match's video: one file, or several that follow one another."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self
from weakref import WeakSet

from referee.errors import InputError
from referee.video.ahead import ahead
from referee.video.frame import Frame
from referee.video.limits import check_duration
from referee.video.parts import Part, join
from referee.video.recording import Recording
from referee.video.timing import AS_STAMPED, Reading

__all__ = ["Footage", "Reading"]

Frames = Generator[Frame, None, None]


class Footage:
    """Frames of one size, in real seconds from the first file's first: `with Footage(paths) as frames`."""

    def __init__(self, paths: Sequence[Path], reading: Reading = AS_STAMPED) -> None:
        if not paths:
            raise InputError("Name a video.")
        self.paths, self._reading = tuple(paths), reading
        self._parts = join(paths, reading)
        self._readers: WeakSet[Frames] = WeakSet()
        last = self._parts[-1]
        self.duration_s = None if last.duration_s is None else last.start_t + last.duration_s
        self.filmed_px = self._parts[0].filmed_px
        """The size at which a player shows the first file."""
        self.size_px = min(part.turn.turned(part.size_px) for part in self._parts)
        """Of the frames. It is the coarsest part's, so that no part is trusted beyond its detail."""
        self.warnings = list(dict.fromkeys(warning for part in self._parts for warning in part.warnings))
        """Those known on opening are here at once, and the rest when the frames have run out."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in list(self._readers):
            reader.close()

    def __iter__(self) -> Iterator[Frame]:
        return self.between(0.0, math.inf)

    def between(self, from_t: float, to_t: float) -> Frames:
        """The frames with `from_t <= t <= to_t`, without decoding all that comes before them."""
        return self._started(self._between(from_t, to_t))

    def glimpses(self, every_s: float) -> Frames:
        """A quick look through it all: key frames at least so far apart, and each file's last frame."""

        def read(recording: Recording) -> Iterator[Frame]:
            seen_t = -math.inf
            for frame in recording.glimpses(every_s):
                seen_t = frame.t
                yield frame
            yield from (last for last in deque(recording.since(math.inf), 1) if last.t > seen_t)

        return self._started(frame for part in self._parts for frame in self._frames(part, read))

    def _started(self, frames: Frames) -> Frames:
        reader = ahead(frames)
        self._readers.add(reader)
        return reader

    def _between(self, from_t: float, to_t: float) -> Frames:
        ends_t = [*(part.start_t for part in self._parts[1:]), math.inf]
        for part, end_t in zip(self._parts, ends_t, strict=True):
            if end_t <= from_t:
                continue
            for frame in self._frames(part, partial(Recording.since, from_t=from_t - part.start_t)):
                if frame.t > to_t:
                    return
                if frame.t >= from_t:
                    yield frame

    def _frames(self, part: Part, read: Callable[[Recording], Iterator[Frame]]) -> Frames:
        with Recording(part.path, self._reading, part.turn.turned(self.size_px)) as recording:
            for frame in read(recording):
                t = part.start_t + frame.t
                check_duration("The video", t)
                yield replace(part.turn.upright(frame), t=t, after_break=part.after_break and frame.t == 0)
            self.warnings += [warning for warning in recording.warnings if warning not in self.warnings]
