"""Making the film and the close-ups as a match is judged, so that its recording is decoded only once."""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from referee.files import write_whole
from referee.match.ports import Moment
from referee.output.media.film import MOST_FPS, Pacing, TableShot
from referee.output.media.mp4 import writing_mp4
from referee.output.pictures.call_picture import draw_for_report
from referee.output.pictures.exhibit import Exhibit, exact_exhibit
from referee.rules import Call
from referee.store.reel import MEDIA, Film, PictureKey, Reel, Viewpoint, add_to_reel, check_room_for_reel
from referee.table import Pitch
from referee.table.table import Table

MOST_WAITING = 4
"""Each job holds a frame, which at 1080p is 3 MB."""

QUALITY = 78
"""JPEG quality. About 25 kB a picture, so that a whole match's fit in one page that can be sent."""

QUANTISER = 25
"""Coarser leaves a trail behind the ball. Each step finer adds an eighth to the size."""


class Worker:
    """A thread for jobs, used in a `with`. It drops none, and their errors reach the caller's thread."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "reel")
        self._waiting: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            while kind is None and self._waiting:
                self._waiting.popleft().result()
        finally:
            self._thread.shutdown(cancel_futures=True)

    def do(self, job: Callable[[], None]) -> None:
        """Queue a job, and wait if the thread has fallen behind."""
        self._waiting.append(self._thread.submit(job))
        if len(self._waiting) > MOST_WAITING:
            self._waiting.popleft().result()


def save_close_up(folder: Path, call: Call, exhibit: Exhibit, table: Table) -> str:
    file, jpeg = PictureKey.of(call).file(".jpg"), io.BytesIO()
    draw_for_report(call, exhibit, table).save(jpeg, "JPEG", quality=QUALITY, optimize=True)
    write_whole(folder / file, jpeg.getvalue())
    return file


class _Filming:
    """One film, from its first frame on."""

    def __init__(self, folder: Path, pitch: Pitch, first: Moment, videos: ExitStack) -> None:
        self._shot = TableShot(pitch)
        self._from_t = self._to_t = float(first.frame.t)
        self._file = f"{MEDIA}/film-{self._from_t:.3f}.mp4"
        self._viewpoints: list[Viewpoint] = []
        self._video = videos.enter_context(
            writing_mp4(folder / self._file, MOST_FPS, QUANTISER, hurried=True)
        )

    @property
    def film(self) -> Film:
        return Film(self._file, self._from_t, self._to_t, tuple(self._viewpoints))

    def add(self, moment: Moment) -> None:
        t, frame = float(moment.frame.t), self._shot.frame(moment)
        if not self._viewpoints or self._viewpoints[-1].camera is not self._shot.camera:
            # Half way from the frame before, since the film's own times are rounded.
            self._viewpoints.append(Viewpoint((self._to_t + t) / 2, self._shot.camera))
        self._to_t = t
        self._video.add(frame, t - self._from_t)


class ReelMaker:
    """A `Watcher` that films the match, mostly on another thread. Make one with `making_reel`."""

    def __init__(self, folder: Path, table: Table, worker: Worker, videos: ExitStack) -> None:
        self._folder, self._table, self._worker, self._videos = folder, table, worker, videos
        self._pacing = Pacing()
        self._filming: _Filming | None = None
        self._close_ups: dict[PictureKey, str] = {}

    def watch(self, moment: Moment) -> None:
        self._film(self._pacing.take(moment))

    def show(self, call: Call, recent_moments: Iterable[Moment]) -> None:
        """Save a call's close-up. If the right frame has gone, it is left to be taken from the film."""
        if exhibit := exact_exhibit(call, list(recent_moments)):
            self._worker.do(partial(self._draw, call, exhibit))

    def _film(self, moments: Iterable[Moment]) -> None:
        for moment in moments:
            if self._filming is None:
                self._filming = _Filming(self._folder, self._table.pitch, moment, self._videos)
            self._worker.do(partial(self._filming.add, moment))

    def _draw(self, call: Call, exhibit: Exhibit) -> None:
        self._close_ups[PictureKey.of(call)] = save_close_up(self._folder, call, exhibit, self._table)

    def finish(self) -> None:
        """The frames have run out."""
        self._film(self._pacing.finish())

    @property
    def made(self) -> Reel:
        return Reel((self._filming.film,) if self._filming else (), self._close_ups)


@contextmanager
def making_reel(folder: Path, table: Table) -> Iterator[ReelMaker]:
    """Adds a film, and close-ups, to whatever reel `folder` holds, if the block ends well."""
    check_room_for_reel(folder)
    # The worker stops before the video that it writes to is closed.
    with ExitStack() as videos, Worker() as worker:
        maker = ReelMaker(folder, table, worker, videos)
        yield maker
        maker.finish()
    add_to_reel(folder, maker.made)
