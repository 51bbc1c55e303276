"""Live sources of frames: anything that FFmpeg can open, and a file that stands in for a camera."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from referee.video.container import open_input
from referee.video.convert import Orientation, Treatment, to_frame
from referee.video.feed import SILENT, STALL_S, SourceError
from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.timing import USUAL_RATE_HZ

SCHEMES = ("rtsp", "rtsps", "http", "https", "udp", "tcp")
CONNECTING_S = 10.0
"""Allows for a slow network, and for waiting until the first key frame."""

_UNREADABLE = "The camera is sending no pictures that can be read."
_NETWORK_OPTIONS = {
    # Whatever is at the address may not send us on to a local file.
    "protocol_whitelist": "http,https,tcp,tls,udp,rtp,srtp,crypto",
    # Microseconds. What is read while FFmpeg studies the stream arrives late, in a rush.
    "analyzeduration": "500000",
}
_RTSP_OPTIONS = _NETWORK_OPTIONS | {"rtsp_flags": "prefer_tcp"}
"""Over UDP, a lost packet smears the picture until the next key frame. Other streams would warn of this."""
_UNSTAMPED = {"mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc"}
"""Formats with no timestamps, for which FFmpeg makes some up at a rate that it guesses."""


class Stream:
    """A live stream that FFmpeg reads. It has no end: if it stops, it has failed and may come back."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        if not container.streams.video or container.streams.video[0].codec_context is None:
            container.close()
            raise SourceError(_UNREADABLE)
        self._stream = container.streams.video[0]
        # Each further thread would hold a frame back.
        self._stream.codec_context.thread_count = 1
        self._stamped = container.format.name not in _UNSTAMPED
        self._batches = self._decoded()
        self._ready: list[av.VideoFrame] = []
        self._orientation: Orientation | None = None

    @classmethod
    def at(cls, address: str) -> Stream:
        try:
            options = _RTSP_OPTIONS if address.lower().startswith("rtsp") else _NETWORK_OPTIONS
            return cls(open_input(address, container_options=options, timeout=(CONNECTING_S, STALL_S)))
        except av.FFmpegError as error:
            # The whole address may hold a password.
            reason = "no answer" if isinstance(error, av.ExitError) else error.strerror
            host = urlsplit(address).hostname
            raise SourceError(f"Cannot get pictures from the camera at {host}: {reason}.") from error

    @property
    def stated_fps(self) -> float:
        return float(self._stream.average_rate or self._stream.guessed_rate or 0)

    def read(self, timeout_s: float) -> Frame:
        # Nothing can be decoded until a key frame comes.
        deadline_s = time.monotonic() + (timeout_s if self._orientation else max(timeout_s, CONNECTING_S))
        while not self._ready:
            batch = next(self._batches, None)
            if batch is None:
                raise SourceError(SILENT)
            if not batch and time.monotonic() > deadline_s:
                raise SourceError(_UNREADABLE)
            self._ready = batch
        picture = self._ready.pop(0)
        self._orientation = self._orientation or Orientation.of(picture)
        stamp_s = picture.time if self._stamped and picture.pts is not None else time.perf_counter()
        return to_frame(picture, stamp_s, Treatment(self._orientation))

    def close(self) -> None:
        self._container.close()

    def _decoded(self) -> Iterator[list[av.VideoFrame]]:
        """The pictures in each packet. A damaged packet has none."""
        # PyAV raises the second when damage looks like a new stream.
        with suppress(av.FFmpegError, IndexError):
            for packet in self._container.demux(self._stream):
                try:
                    yield self._stream.decode(packet)
                except av.FFmpegError:
                    yield []


class Playback:
    """Gives a recording's own frames, each when its time comes."""

    def __init__(
        self,
        path: Path,
        loop: bool = False,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._frames = _frames(path, loop)
        self._clock, self._sleep = clock, sleep
        self._began_s: float | None = None

    def read(self, timeout_s: float) -> Frame | None:
        """The next frame, when due. Any gap is waited out, since reopening the file would restart it."""
        frame = next(self._frames, None)
        if frame is None:
            return None
        if self._began_s is None:
            self._began_s = self._clock()
        self._sleep(max(0.0, self._began_s + frame.t - self._clock()))
        return frame

    def close(self) -> None:
        self._frames.close()


def _frames(path: Path, loop: bool) -> Generator[Frame, None, None]:
    start_t = 0.0
    while True:
        last_t, step_s = 0.0, 0.0
        with Recording(path) as recording:
            for frame in recording:
                last_t, step_s = frame.t, frame.t - last_t
                yield replace(frame, t=start_t + frame.t)
        if not loop:
            return
        start_t += last_t + (step_s or 1 / USUAL_RATE_HZ)
