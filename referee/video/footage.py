"""A match's video: one file, or several that follow one another."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self
from weakref import WeakSet

from referee.errors import InputError
from referee.video.ahead import ahead
from referee.video.frame import Frame
from referee.video.limits import check_duration
from referee.video.recording import Recording
from referee.video.timing import AS_STAMPED, Reading

__all__ = ["Footage", "Reading"]


class Footage:
    """Frames in real seconds from the first file's first: `with Footage(paths) as frames`."""

    def __init__(self, paths: Sequence[Path], reading: Reading = AS_STAMPED) -> None:
        if not paths:
            raise InputError("Name a video.")
        self.paths, self._reading = tuple(paths), reading
        self.warnings: list[str] = []
        """Those known on opening are here at once, and the rest when the frames have run out."""
        self._readers: WeakSet[Generator[Frame, None, None]] = WeakSet()
        durations_s, sizes_px = [], []
        for path in self.paths:
            with Recording(path, reading) as recording:
                durations_s.append(recording.duration_s)
                sizes_px.append(next(iter(recording)).size_px)
                self._heed(recording)
        self.size_px = sizes_px[0]
        stated_s = sum(filter(None, durations_s))
        check_duration("The video", stated_s)
        self.duration_s = stated_s if all(durations_s) else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in list(self._readers):
            reader.close()

    def __iter__(self) -> Iterator[Frame]:
        return self.between(0.0, math.inf)

    def between(self, from_t: float, to_t: float) -> Iterator[Frame]:
        """The frames with `from_t <= t <= to_t`, without decoding all that comes before them."""
        reader = ahead(self._frames(from_t, to_t))
        self._readers.add(reader)
        return reader

    def _frames(self, from_t: float, to_t: float) -> Generator[Frame, None, None]:
        start_t = 0.0
        for path in self.paths:
            with Recording(path, self._reading) as recording:
                for frame in recording:
                    t = start_t + frame.t
                    if t > to_t:
                        return
                    if t >= from_t:
                        yield replace(frame, t=t)
                start_t += recording.end_t
                self._heed(recording)

    def _heed(self, recording: Recording) -> None:
        self.warnings += [warning for warning in recording.warnings if warning not in self.warnings]
