"""Reading frames back from a reel's films."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.review.reel.mp4 import TICKS_A_SECOND
from referee.review.reel.reel import Film
from referee.video.convert import Treatment, to_frame
from referee.video.frame import Frame


class DamagedFilmError(InputError):
    pass


class Projector:
    """`with Projector(folder) as projector`, on one thread and for one stretch at a time.

    Films are kept open, since opening one reads the index of the whole match.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._closing = folder, ExitStack()
        self._open: dict[str, InputContainer] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def times(self, film: Film, from_t: float, to_t: float) -> list[float]:
        """Of the frames that `frames` would give, without decoding any."""
        with self._reading(film):
            times = [t for t, _ in self._packets(film, from_t, to_t)]
        return [t for t in times if t >= from_t]

    def frames(self, film: Film, from_t: float, to_t: float) -> Iterator[Frame]:
        """In match time, with both ends included."""
        with self._reading(film):
            for t, packet in self._packets(film, from_t, to_t):
                # The film has no frames out of order, so each packet gives its own picture at once.
                (picture,) = packet.decode()
                if not isinstance(picture, av.VideoFrame) or (picture.width, picture.height) != film.size_px:
                    raise ValueError("it is not the film that was listed")
                if t >= from_t:
                    yield to_frame(picture, t, Treatment())

    def _packets(
        self, film: Film, from_t: float, to_t: float
    ) -> Iterator[tuple[float, av.Packet[VideoStream]]]:
        """From the key frame before. Times are to a tenth of a millisecond, which keeps listings short."""
        if film.file not in self._open:
            path = (self._folder / film.file).absolute()
            self._open[film.file] = self._closing.enter_context(av.open(f"file:{path}", "r", "mp4"))
            self._open[film.file].streams.video[0].codec_context.thread_count = 1
        container = self._open[film.file]
        stream = container.streams.video[0]
        container.seek(int(max(from_t - film.from_t, 0.0) * TICKS_A_SECOND), stream=stream)
        for packet in container.demux(stream):
            if packet.pts is None or (t := round(film.from_t + packet.pts / TICKS_A_SECOND, 4)) > to_t:
                return
            yield t, packet

    @contextmanager
    def _reading(self, film: Film) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, IndexError, ValueError) as error:
            raise DamagedFilmError(
                f"The film {self._folder / film.file} is damaged. Delete it, and make the report again."
            ) from error
