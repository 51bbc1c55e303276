"""Frames from a video file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.files import read_start
from referee.video.convert import Orientation, to_frame
from referee.video.frame import Frame
from referee.video.limits import check_duration, check_size
from referee.video.timing import AS_STAMPED, Clock, Reading

USUAL_RATE_HZ = 25.0
"""FFmpeg's own guess for a stream that states no frame rate."""
SHORTFALL_S = 0.5
"""A file whose frames end this long before its stated end was cut short. Less is rounding, or sound."""

_TEXT_AS_VIDEO = {"tty", "bin", "xbin", "adf", "idf"}
"""FFmpeg will draw any text file as a film of a terminal."""
_NO_TIMESTAMPS = 0x80
"""FFmpeg's AVFMT_NOTIMESTAMPS, the mark of a bare stream."""


class Recording:
    """A local video file, read once from start to end: `with Recording(path) as frames`."""

    def __init__(self, path: Path, reading: Reading = AS_STAMPED) -> None:
        self.path, self._reading, self.end_t = path, reading, 0.0
        self.warnings: list[str] = []
        """What was wrong with the file. Complete once the frames have run out."""
        self._container = _open(path)
        try:
            self._stream = _video_stream(self._container, path)
            check_size(path, (self._stream.width, self._stream.height))
        except InputError:
            self._container.close()
            raise
        # More threads finish sooner but spend more, and the cores have other work to do.
        self._stream.codec_context.thread_count = 1
        self._interval_s = 1 / float(self._stream.guessed_rate or self._stream.average_rate or USUAL_RATE_HZ)
        self._damaged = False
        self._slowed = reading.fps * self._interval_s if reading.fps else reading.slowed or 1.0
        self._interval_s /= self._slowed
        stated_s = self._stated_duration_s()
        self.duration_s = stated_s and stated_s / self._slowed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        clock, orientation = Clock(self._interval_s), None
        for picture in self._pictures():
            orientation = orientation or Orientation.of(picture)
            t = clock.read(None if picture.pts is None or self._reading.fps else picture.time / self._slowed)
            check_duration(self.path, t)
            yield to_frame(picture, t, orientation)
        if clock.t is None:
            raise InputError(f"{self.path} has no pictures that can be read.")
        self.end_t = clock.t + self._interval_s
        self._note_faults(self.end_t)

    def _pictures(self) -> Iterator[av.VideoFrame]:
        """Every picture that can be decoded, stepping over damage."""
        try:
            for packet in self._container.demux(self._stream):
                self._damaged |= packet.is_corrupt
                yield from self._decode(packet)
        except (av.FFmpegError, IndexError):  # PyAV raises the second when damage looks like a new stream.
            self._damaged = True
            yield from self._decode(None)

    def _decode(self, packet: av.Packet[VideoStream] | None) -> list[av.VideoFrame]:
        try:
            return self._stream.decode(packet)
        except av.FFmpegError:
            self._damaged = True
            return []

    def _stated_duration_s(self) -> float | None:
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    def _note_faults(self, end_s: float) -> None:
        if self._container.format.flags & _NO_TIMESTAMPS and not self._reading.fps:
            rate = f"{1 / self._interval_s:.3g} frames a second"
            self.warnings.append(f"{self.path} has no timestamps, so it was read at {rate}.")
        elif self.duration_s and end_s < self.duration_s - SHORTFALL_S:
            read = f"{end_s:.1f} s of {self.duration_s:.1f} s"
            self.warnings.append(f"{self.path} is cut short or damaged: only {read} could be read.")
        elif self._damaged:
            self.warnings.append(f"{self.path} is cut short or damaged: some frames could not be read.")


def _open(path: Path) -> InputContainer:
    if not read_start(path, 1):
        raise InputError(f"{path} is empty.")
    try:
        # The prefix and the list keep a name with a colon, or a playlist, from being taken for an address.
        options = {"protocol_whitelist": "file"}
        return av.open(f"file:{path.absolute()}", container_options=options, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise InputError(f"{path} is not a video, or is too damaged to read.") from error


def _video_stream(container: InputContainer, path: Path) -> VideoStream:
    if container.format.name in _TEXT_AS_VIDEO:
        raise InputError(f"{path} is not a video.")
    if any(stream.codec_context is None for stream in container.streams.video):
        raise InputError(f"{path} is in a video format that cannot be read. Save it as H.264.")
    streams = [stream for stream in container.streams.video if not _is_cover_art(stream)]
    if not streams:
        raise InputError(f"{path} has {'sound but ' if container.streams.audio else ''}no pictures.")
    return streams[0]


def _is_cover_art(stream: VideoStream) -> bool:
    """PyAV 14.0 does not show FFmpeg's own flag for this."""
    still = stream.codec_context.name in ("mjpeg", "png") and not stream.average_rate
    return still and bool(stream.container.streams.audio)
