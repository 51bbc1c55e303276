"""Frames from a video file."""

from __future__ import annotations

import heapq
import math
from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Self, TypeAlias

import av
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.video.container import open_video
from referee.video.convert import Colouring, Orientation, Treatment, deinterlaced, to_frame
from referee.video.frame import Frame
from referee.video.hdr import Transfer
from referee.video.limits import check_duration, check_size, same_shape
from referee.video.timing import AS_STAMPED, FrameClock, Pace, ReadOptions

SHORTFALL_S = 0.5
"""A file whose frames end this long before its stated end was cut short. Less is rounding, or sound."""

_Packet: TypeAlias = "av.Packet[VideoStream]"

_MOST_HELD_BACK = 4
"""Frames that a decoder keeps while it puts them in order. Any more have been lost."""
_SHOWN_LATE_S = 0.5
"""Key frames are listed by when they are decoded, which is less than this before they are shown."""
_INDEXED = {"mov", "matroska"}
"""Formats whose stamps only rise, and that list where their key frames are."""


class Recording:
    """A local video file: `with Recording(path) as frames`. Each reading of it ends the one before."""

    def __init__(
        self,
        path: Path,
        reading: ReadOptions = AS_STAMPED,
        size_px: tuple[int, int] | None = None,
        colouring: Colouring = Colouring.AS_TAGGED,
    ) -> None:
        """Frames are scaled to `size_px`, if it is given."""
        self.path, self._size_px, self._colouring = path, size_px, colouring
        self._container, self._stream = open_video(path)
        self._untouched, self._damaged = True, False
        try:
            first_stamps = (packet.pts for packet in self._packets() if packet.pts is not None)
            self._pace = Pace.of(path, self._container, self._stream, reading, first_stamps)
        except InputError:
            self._container.close()
            raise
        self.duration_s, self.interval_s = self._pace.duration_s, self._pace.interval_s
        self.pixel_shape = float(self._stream.sample_aspect_ratio or 1)
        """How many times wider than high an upright pixel is. Known once a frame has been read."""
        self.warnings = [self._pace.doubt] if self._pace.doubt else []
        """What is wrong with the file. Complete once the frames have run out."""
        self._treatment: Treatment | None = None
        self._stored_px = 0, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        return self.since(0.0)

    @property
    def is_hdr(self) -> bool:
        """Whether it is tagged as HDR, which is known once a frame has been read."""
        return bool(self._treatment and self._treatment.transfer)

    def since(self, from_t: float) -> Iterator[Frame]:
        """The frames from the last key frame before that time, timed as if all had been read."""
        for packets, clock in self._ways_in(from_t):
            t = None
            timed = ((picture, clock.read(stamp)) for picture, stamp in self._pictures(packets))
            for picture, t in deinterlaced(timed, self.interval_s):
                yield self._frame(picture, t)
            if t is not None:
                self._note_faults(t + self.interval_s)
                return
        raise InputError(f"{self.path} has no pictures that can be read.")

    def glimpses(self, every_s: float) -> Iterator[Frame]:
        """The first frame, key frames at least so far apart, and the last. Little else is decoded."""
        yield next(iter(self))
        seen_t = 0.0
        for key in self._keys():
            if key.t >= seen_t + every_s:
                seen_t = key.t
                pictures = [*self._decode(key.packet), *self._decode(None)]
                self._stream.codec_context.flush_buffers()
                yield from (self._frame(picture, key.t) for picture in pictures[:1])
        yield from (last for last in deque(self.since(math.inf), 1) if last.t > seen_t)

    def times(self) -> Iterator[float]:
        """Of the stored frames, without decoding any."""
        return (t for key in self._keys() for t in key.times)

    def _frame(self, picture: av.VideoFrame, t: float) -> Frame:
        check_duration(self.path, t)
        if (picture.width, picture.height) != self._stored_px:
            self._check_new_size((picture.width, picture.height))
        if self._treatment is None:
            orientation = Orientation.of(picture)
            self.pixel_shape **= -1 if orientation.transposed else 1
            transfer = Transfer.tagged(self._stream.codec_context.color_trc)
            self._treatment = Treatment(orientation, self._size_px, transfer, self._colouring)
        return to_frame(picture, t, self._treatment)

    def _check_new_size(self, size_px: tuple[int, int]) -> None:
        """Checks a decoded picture's size, since a header may not know it, or may be wrong."""
        check_size(self.path, size_px)
        if min(size_px) < 2:
            raise InputError(f"{self.path} has no pictures that can be read.")
        if self._size_px and self._treatment and not same_shape(size_px, self._stored_px):
            raise InputError(f"The picture in {self.path} changes shape. Cut the file in two where it does.")
        self._stored_px = size_px

    def _from_the_start(self) -> Iterator[_Packet]:
        if not self._untouched:
            # A bare stream cannot be wound back.
            self._container.close()
            self._container, self._stream = open_video(self.path)
        return self._packets()

    def _ways_in(self, t: float) -> Iterator[tuple[Iterator[_Packet], FrameClock]]:
        """Ways to start reading before `t`, quickest first. In a file cut short, one may lead to nothing."""
        if t > _SHOWN_LATE_S:
            if clock := self._seek(t):
                yield self._packets(), clock
            # Bare HEVC has no stamps to say how many frames are lost by starting at a later key frame.
            if self._pace.tick_s or self._stream.codec_context.name != "hevc":
                earlier = takewhile(lambda key: key.t <= t - _SHOWN_LATE_S, self._keys())
                for key in reversed(deque(earlier, 2)):
                    yield islice(self._from_the_start(), key.number, None), key.clock
        yield self._from_the_start(), FrameClock(self._pace)

    def _seek(self, t: float) -> FrameClock | None:
        tick_s = self._pace.tick_s
        if not (tick_s and self.duration_s and self._container.format.name.split(",")[0] in _INDEXED):
            return None
        first, origin = next(self._pictures(self._from_the_start()), (None, None))
        if first is None or origin is None:
            return None
        self._frame(first, 0.0)  # It alone may say which way is up.
        early_s = max(min(t, self.duration_s) - _SHOWN_LATE_S, 0.0)
        try:
            self._container.seek(origin + math.floor(early_s / tick_s), stream=self._stream)
        except av.FFmpegError:
            return None
        return FrameClock(self._pace, origin)

    def _keys(self) -> Iterator[_Key]:
        """The key frames, timed by running the clock over the stamps in the order of showing."""
        clock = FrameClock(self._pace)
        for number, key, stamps in _groups(self._from_the_start()):
            stamps.sort(key=lambda stamp: math.inf if stamp is None else stamp)
            earlier = stamps.index(key.pts) if key.pts in stamps else 0
            times = [clock.read(stamp) for stamp in stamps[: earlier if clock.t is not None else 0]]
            at_the_key = copy(clock)
            yield _Key(number, key, at_the_key, times + [clock.read(stamp) for stamp in stamps[earlier:]])

    def _packets(self) -> Iterator[_Packet]:
        self._untouched = False
        try:
            for packet in self._container.demux(self._stream):
                self._damaged |= packet.is_corrupt
                if packet.size:
                    yield packet
        except (av.FFmpegError, IndexError):  # PyAV raises the second when damage looks like a new stream.
            self._damaged = True

    def _pictures(self, packets: Iterable[_Packet]) -> Iterator[tuple[av.VideoFrame, int | None]]:
        """Every picture that can be decoded, stepping over damage, and its stamp."""
        # AVI stamps frames in the order that they are stored, which is not the order that they are shown in.
        shuffled, waiting = self._container.format.name == "avi", list[int]()
        for packet in chain(packets, [None]):
            if shuffled and packet is not None and packet.pts is not None:
                heapq.heappush(waiting, packet.pts)
            for picture in self._decode(packet):
                yield picture, heapq.heappop(waiting) if waiting else picture.pts
            while len(waiting) > _MOST_HELD_BACK:
                heapq.heappop(waiting)

    def _decode(self, packet: _Packet | None) -> list[av.VideoFrame]:
        try:
            return self._stream.decode(packet)
        except av.FFmpegError:
            self._damaged = True
            return []

    def _note_faults(self, end_s: float) -> None:
        stated_s = self.duration_s if self._pace.tick_s else None
        if stated_s and end_s < stated_s - SHORTFALL_S:
            lost = f"only {end_s:.1f} s of {stated_s:.1f} s could be read"
        elif self._damaged:
            lost = "some frames could not be read"
        else:
            return
        if (warning := f"{self.path} is cut short or damaged: {lost}.") not in self.warnings:
            self.warnings.append(warning)


@dataclass(frozen=True, slots=True)
class _Key:
    """A frame at which decoding can begin."""

    number: int
    """How many packets come before it."""
    packet: _Packet
    clock: FrameClock
    """As it stands just before this frame."""
    times: list[float]
    """Of the frames that are stored from this one to the next key frame."""

    @property
    def t(self) -> float:
        return copy(self.clock).read(self.packet.pts)


def _groups(packets: Iterable[_Packet]) -> Iterator[tuple[int, _Packet, list[int | None]]]:
    """Each key frame's number and packet, and the stamps from there to the next."""
    group = None
    for number, packet in enumerate(packets):
        if packet.is_keyframe:
            if group:
                yield group
            group = number, packet, list[int | None]()
        # A phone trims a video by marking what is not to be shown.
        if group and not packet.is_discard:
            group[2].append(packet.pts)
    if group:
        yield group
