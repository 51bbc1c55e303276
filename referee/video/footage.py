"""A match's video: one file, or several that follow one another."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Self
from weakref import WeakSet

from referee.errors import InputError
from referee.video.buffers import ahead
from referee.video.convert import MIRRORED, Colouring
from referee.video.frame import Frame
from referee.video.limits import check_duration
from referee.video.parts import Part, join, opened
from referee.video.photo import OPENING_S, Photo, is_photo, opening_of
from referee.video.recording import Recording
from referee.video.timing import AS_STAMPED, ReadOptions, has_clock

ENOUGH_HZ = 60.0
"""Any faster, and a piece moves less between frames than the error in finding it."""

Frames = Generator[Frame, None, None]


class Footage:
    """Frames of one size, in real seconds from the first file's first: `with Footage(paths) as frames`."""

    def __init__(self, paths: Sequence[Path], reading: ReadOptions = AS_STAMPED) -> None:
        if not paths:
            raise InputError("Name a video.")
        self.paths, self._reading = tuple(paths), reading
        self.colouring = Colouring.AS_TAGGED
        self.mirrored = False
        """Whether to exchange left and right. It and `colouring` may be changed between readings."""
        self._parts = join(paths, reading)
        self.colourings = [Colouring.AS_TAGGED, Colouring.OTHER_RANGE]
        """Those that make a difference to it."""
        if any(part.is_hdr for part in self._parts):
            self.colourings.append(Colouring.NOT_HDR)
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
        return self._minded(ahead(self._between(from_t, to_t)))

    def opening(self) -> list[Frame]:
        """A few frames spread over the first moments."""
        return opening_of(self._between(0.0, OPENING_S))

    def glimpses(self, every_s: float) -> Frames:
        """A skim through it: each file's first and last frames, and key frames at least so far apart."""
        return self._minded(self._glimpses(every_s))

    def times(self) -> Generator[float, None, None]:
        """Of the frames as they are stored, without decoding any."""
        for part in self._parts:
            with self._opened(part) as file:
                yield from (part.start_t + t for t in file.times())

    def _minded(self, reader: Frames) -> Frames:
        self._readers.add(reader)
        return reader

    def _between(self, from_t: float, to_t: float) -> Frames:
        ends_t = [*(part.start_t for part in self._parts[1:]), math.inf]
        for part, end_t in zip(self._parts, ends_t, strict=True):
            if end_t <= from_t:
                continue
            with self._opened(part) as file:
                for stored in _thinned(file.since(from_t - part.start_t), file.interval_s):
                    frame = self._placed(stored, part)
                    if frame.t > to_t:
                        return
                    # Damage to a file's stamps can carry its last frames into the next file's time.
                    if from_t <= frame.t < end_t:
                        yield frame
                self.warnings += [warning for warning in file.warnings if warning not in self.warnings]

    def _glimpses(self, every_s: float) -> Frames:
        for part in self._parts:
            with self._opened(part) as file:
                yield from (self._placed(frame, part) for frame in file.glimpses(every_s))

    def _opened(self, part: Part) -> AbstractContextManager[Recording | Photo]:
        return opened(part.path, self._reading, part.turn.turned(self.size_px), self.colouring)

    def _placed(self, frame: Frame, part: Part) -> Frame:
        t = part.start_t + frame.t
        check_duration("The video", t)
        frame = replace(part.turn.upright(frame), t=t, after_break=part.after_break and frame.t == 0)
        return MIRRORED.upright(frame) if self.mirrored else frame


def check_clocks(paths: Sequence[Path], reading: ReadOptions) -> None:
    """Refuses to judge a video at a guessed rate. Its pictures alone, as for calibrating, need no rate."""
    for path in () if reading.fps else paths:
        if not (is_photo(path) or has_clock(path)):
            raise InputError(
                f"{path} has no timestamps and states no frame rate, so its clock and speeds would be wrong. "
                "Give the rate that it was filmed at with --fps."
            )


def _thinned(frames: Iterator[Frame], interval_s: float) -> Iterator[Frame]:
    """One frame in every few, if it is slow motion. Which it gives does not depend on where reading began."""
    every = round(1 / (ENOUGH_HZ * interval_s))
    if every < 2:
        return frames
    return (next(slot) for _, slot in groupby(frames, lambda frame: round(frame.t / interval_s) // every))
