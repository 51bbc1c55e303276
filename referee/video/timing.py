"""When each of a file's frames was taken."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path
from statistics import median_low

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.video.container import open_video
from referee.video.limits import check_duration

RATES_HZ = (1.0, 2000.0)
"""From a time lapse to twice a phone's fastest slow motion."""
SLOWINGS = (0.1, 100.0)
"""A phone's slowest motion is 32 times slower than life."""
USUAL_RATE_HZ = 25.0
"""FFmpeg's own guess for a stream that states no frame rate."""

_NO_TIMESTAMPS = 0x80
"""FFmpeg's AVFMT_NOTIMESTAMPS, the mark of a bare stream."""
_JOINED_JPEGS = "jpeg_pipe"
"""What FFmpeg calls bare MJPEG whose pictures are large. It lacks that mark."""
_CAPTURE_TAG = "com.android.capture.fps"
"""Android stamps slow motion for playing at 30 frames a second, and notes the true rate here."""
_LEAST_SLOWING = 1.9
_FASTEST_PLAIN_HZ = 61.0
"""A phone set to this rate or less may halve it in poor light. That is not slow motion, and has sound."""
_SLOWEST_PLAIN_HZ = 14.0
"""No camera films so slowly unless it is told to."""
_STEPS = 30
_LEAST_STEP_S = 0.001


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user knows of a file's timing, where the file does not say or is wrong."""

    fps: float | None = None
    """Frames a second of real time. It overrides the file's timestamps."""
    slowed: float | None = None
    """How many times slower than life the file plays."""

    def __post_init__(self) -> None:
        if self.fps is not None and self.slowed is not None:
            raise InputError("Give either --fps or --slowed, not both: --fps is the rate in real time.")
        options = ("--fps", self.fps, RATES_HZ), ("--slowed", self.slowed, SLOWINGS)
        for flag, value, (least, most) in options:
            if value is not None and not least <= value <= most:
                raise InputError(f"{flag} must be between {least:g} and {most:g}, not {value:g}.")


AS_STAMPED = ReadOptions()


@dataclass(frozen=True, slots=True)
class Pace:
    """How a file's frames are placed in real time."""

    interval_s: float
    """The usual step from one frame to the next."""
    tick_s: Fraction | None
    """The unit of its stamps. None if they are not to be used, and the frames are counted instead."""
    duration_s: float | None
    """As the file states it."""
    doubt: str | None
    """What had to be assumed, and the flag that settles it."""

    @classmethod
    def of(
        cls,
        path: Path,
        container: InputContainer,
        stream: VideoStream,
        reading: ReadOptions,
        stamps: Iterable[int],
    ) -> Pace:
        """A file's pace. A few of its `stamps` are read if its stated rate is in doubt."""
        if reading.fps:
            # The flag is the cure for a wrong clock, so not even the length is taken from that.
            return cls(1 / reading.fps, None, stream.frames / reading.fps or None, None)
        rate_hz = _rate_hz(stream, stamps)
        slowed, doubt = (reading.slowed, None) if reading.slowed else _slowing(path, container, rate_hz)
        interval_s = 1 / rate_hz / slowed
        if _is_bare(container):
            doubt = (
                f"{path} has no timestamps, so it is read at {1 / interval_s:.4g} frames a second. "
                "If it was filmed at another rate, give that with --fps."
            )
            return cls(interval_s, None, None, doubt)
        stated_s = _stated_duration_s(container, stream)
        duration_s = stated_s / slowed if stated_s else None
        check_duration(path, duration_s or 0.0)
        return cls(interval_s, stream.time_base and stream.time_base / Fraction(slowed), duration_s, doubt)


class FrameClock:
    """Seconds since the first frame, always advancing, even over stamps that are missing or start again."""

    def __init__(self, pace: Pace, origin: int | None = None) -> None:
        """`origin` is the stamp of the file's first frame, for reading that begins later."""
        self.t: float | None = None
        self._interval_s, self._tick_s = pace.interval_s, pace.tick_s
        self._origin = None if origin is None else (origin, 0.0)
        """A stamp, and its time."""

    def read(self, stamp: int | None) -> float:
        due = 0.0 if self.t is None else self.t + self._interval_s
        if stamp is None or self._tick_s is None:
            self.t = due
            return due
        origin, origin_t = self._origin = self._origin or (stamp, due)
        t = origin_t + (stamp - origin) * self._tick_s.numerator / self._tick_s.denominator
        if t == self.t:
            # Two frames that share a stamp must not make all the rest late.
            t += _LEAST_STEP_S
        elif self.t is not None and t < self.t:
            self._origin, t = (stamp, due), due
        self.t = t
        return t


def has_clock(path: Path) -> bool:
    """Whether a video has timestamps, or at least states its rate. FFmpeg makes one up for any other."""
    container, stream = open_video(path)
    with container:
        return bool(stream.codec_context.framerate) or not _is_bare(container)


def _is_bare(container: InputContainer) -> bool:
    return bool(container.format.flags & _NO_TIMESTAMPS) or container.format.name == _JOINED_JPEGS


def _rate_hz(stream: VideoStream, stamps: Iterable[int]) -> float:
    """The frame rate. FFmpeg may guess a multiple of one that varies, on whose beat every frame falls."""
    guessed_hz = float(stream.guessed_rate or stream.average_rate or USUAL_RATE_HZ)
    if guessed_hz > _FASTEST_PLAIN_HZ and stream.time_base:
        steps = [later - earlier for earlier, later in pairwise(sorted(set(islice(stamps, _STEPS))))]
        usual_hz = float(1 / (median_low(steps) * stream.time_base)) if steps else guessed_hz
        if _SLOWEST_PLAIN_HZ < usual_hz < guessed_hz / _LEAST_SLOWING:
            return usual_hz
    return guessed_hz


def _stated_duration_s(container: InputContainer, stream: VideoStream) -> float | None:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration else None


def _slowing(path: Path, container: InputContainer, rate_hz: float) -> tuple[float, str | None]:
    """How many times slower than life the file seems to play, and any doubt about that."""
    tags = {name.lower(): value for name, value in container.metadata.items()}
    try:
        filmed_hz = float(tags.get(_CAPTURE_TAG, 0))
    except ValueError:
        filmed_hz = 0.0
    slowed = filmed_hz / rate_hz
    only_poor_light = filmed_hz <= _FASTEST_PLAIN_HZ and container.streams.audio
    if _LEAST_SLOWING <= slowed <= SLOWINGS[1] and not only_poor_light:
        return slowed, (
            f"{path} is tagged as slow motion, filmed at {filmed_hz:g} frames a second, so it is read "
            f"{slowed:.3g} times faster than it plays. If it plays at the speed of life, give --slowed 1."
        )
    if rate_hz < _SLOWEST_PLAIN_HZ:
        return 1.0, (
            f"{path} plays at only {rate_hz:.3g} frames a second. If it is slow motion, say how many times "
            "slower than life with --slowed."
        )
    return 1.0, None
