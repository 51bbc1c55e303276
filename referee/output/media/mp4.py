"""Writing H.264 in MP4, as browsers and phones play it, and reading a match's films back."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.files import writing_whole
from referee.output.pictures.rectify import recoded
from referee.store.reel import Film
from referee.video.convert import Treatment, to_frame, to_picture
from referee.video.frame import Encoding, Frame

BT601, BT709 = Encoding(), Encoding(0.2126, 0.0722)
"""Every player knows these two."""
TICKS_A_SECOND = 90_000

_TICK_S = Fraction(1, TICKS_A_SECOND)
_BT709_PRIMARIES = _BT709_TRANSFER = 1
_CONTAINER_OPTIONS = {
    # The index goes first, so that playing begins before the whole file has arrived.
    "movflags": "+faststart",
    # Leaves out even the name of the library.
    "fflags": "+bitexact",
}
_ENCODER_OPTIONS = {
    "preset": "ultrafast",
    # Frames between key frames, which is the most that a seek has to decode.
    "g": "100",
}


class Mp4:
    """An H.264 video being written. `writing_mp4` makes one in a file, for a browser."""

    def __init__(
        self, container: OutputContainer, fps: int, options: dict[str, str], keeps_colours: bool = False
    ) -> None:
        """`options` are x264's. Unless it `keeps_colours`, frames are recoded to what every player knows."""
        self._container, self._last_ticks = container, TICKS_A_SECOND // fps
        self._stream, self._keeps_colours = container.add_stream("libx264", fps, options), keeps_colours
        self._picture: av.VideoFrame | None = None
        self._encoding, self._tick = BT709, -1

    def add(self, frame: Frame, shown_s: float) -> None:
        """Add a frame at `shown_s` in this video. Every frame must be the size of the first."""
        picture = self._picture or self._begin(frame)
        self._picture = to_picture(recoded(frame, self._encoding), picture)
        self._tick = max(self._tick + 1, round(shown_s * TICKS_A_SECOND))
        picture.pts, picture.time_base = self._tick, _TICK_S
        self._encode(picture)

    def finish(self) -> None:
        self._encode(None)
        self._container.close()

    def _begin(self, first: Frame) -> av.VideoFrame:
        codec = self._stream.codec_context
        if self._keeps_colours:
            self._encoding = first.encoding
        else:
            self._encoding = BT601 if first.encoding.red_weight == BT601.red_weight else BT709
            codec.color_primaries, codec.color_trc = _BT709_PRIMARIES, _BT709_TRANSFER
        picture = to_picture(recoded(first, self._encoding))
        self._stream.time_base = codec.time_base = _TICK_S
        codec.width, codec.height = first.size_px
        codec.pix_fmt, codec.thread_count = "yuv420p", 1
        codec.colorspace, codec.color_range = picture.colorspace, picture.color_range
        return picture

    def _encode(self, picture: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(picture):
            # It counts only for the last frame, which players leave out if it has none.
            packet.duration = self._last_ticks
            self._container.mux(packet)


@contextmanager
def writing_mp4(path: Path, fps: int, quantiser: int, *, hurried: bool = False) -> Iterator[Mp4]:
    """Write a video, which appears whole if the block ends well, and otherwise not at all.

    `fps` is the fastest that frames will come. A higher quantiser is coarser; it is fixed, since letting the
    encoder choose takes half as long again. If `hurried`, the same pictures take a quarter less time, and
    a tenth more room.
    """
    with writing_whole(path) as file:
        # By name, because FFmpeg opens the file a second time to move the index.
        draft = Path(file.name).absolute()
        container = av.open(f"file:{draft}", "w", "mp4", container_options=_CONTAINER_OPTIONS)
        try:
            # The preset alone would leave the edges of its blocks showing.
            tools = f"cabac={int(not hurried)}:deblock=0,0"
            video = Mp4(container, fps, {**_ENCODER_OPTIONS, "qp": str(quantiser), "x264-params": tools})
            yield video
            video.finish()
        finally:
            with suppress(OSError, av.FFmpegError):
                container.close()


class DamagedFilmError(InputError):
    """A film cannot be decoded, or is not the one that was listed."""


class Projector(ExitStack):
    """Reads a match's films back. Use it in a `with`, on one thread and for one stretch at a time.

    Films are kept open, since opening one reads the index of the whole match.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._open: dict[str, InputContainer] = {}

    def times(self, film: Film, from_t: float, to_t: float) -> list[float]:
        """The times of the frames that `frames` would give, without decoding any."""
        with self._reading(film):
            times = [t for t, _ in self._packets(film, from_t, to_t)]
        return [t for t in times if t >= from_t]

    def frames(self, film: Film, from_t: float, to_t: float) -> Iterator[Frame]:
        """The frames between two match times, with both ends included."""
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
            self._open[film.file] = self.enter_context(av.open(f"file:{path}", "r", "mp4"))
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
