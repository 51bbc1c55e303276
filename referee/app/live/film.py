"""The film that replays are cut from: the table alone, in H.264 that can be read while it is being made."""

import pickle
import sqlite3
import threading
from bisect import bisect_right
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from referee.events import Play
from referee.match.ports import Moment
from referee.output.media.clips import ClipFrames, ClipSpans
from referee.output.media.film import MOST_FPS, Pacing, TableShot
from referee.output.media.maker import QUANTISER
from referee.output.media.mp4 import Projector
from referee.rules import Call, Happening
from referee.store.reel import Film, Viewpoint
from referee.table import Pitch
from referee.video.convert import Treatment, to_frame, to_picture
from referee.video.frame import Encoding, Frame
from referee.video.recorder import RESERVE_BYTES, free_bytes

MOST_WAITING = 12
"""Frames, of 3 MB each at 1080p. Any more are left out of the film, since refereeing must not wait."""
KEY_EVERY = 30
"""Frames. It is the most that are decoded before a replay's first picture."""
MOST_BYTES = 400 << 20
"""Well over a match's worth. Beyond it, the oldest play goes."""
FEWEST_BYTES = 8 << 20
"""The latest play is kept even on a disk that is nearly full."""
NEAR_S = 30.0
"""No flick further than this from a call's moment has any part in its replay."""

_TABLES = """
    CREATE TABLE frames (t REAL, is_key INTEGER, packet BLOB);
    CREATE INDEX frames_by_time ON frames (t, is_key);
    CREATE TABLE events (t REAL, event BLOB);
    CREATE INDEX events_by_time ON events (t);
"""
_OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "qp": str(QUANTISER), "g": str(KEY_EVERY)}


class LiveFilm(Projector):
    """Films one match on a thread of its own, and reads it back on any other.

    Frames and events go in a temporary SQLite database, so memory stays flat and a crash leaves nothing.
    """

    def __init__(self, folder: Path, pitch: Pitch) -> None:
        super().__init__(folder)
        self.dropped = 0
        """Frames left out because the thread was too slow."""
        self._pacing, self._encoder = Pacing(), FilmEncoder(pitch)
        self._viewpoints: list[Viewpoint] = []
        self._encoding, self._bytes, self._to_t = Encoding(), 0, 0.0
        self._room, self._using = threading.Semaphore(MOST_WAITING), threading.Lock()
        self._database = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._database.executescript(_TABLES)
        self.callback(self._close_database)
        self._thread = ThreadPoolExecutor(1, "replay film")
        self.callback(self._thread.shutdown, cancel_futures=True)

    def watch(self, moment: Moment) -> None:
        # A replay has no use for the grey frames in which the table cannot be found.
        if moment.sighting.blind is None:
            for wanted in self._pacing.take(moment):
                if self._room.acquire(blocking=False):
                    self._thread.submit(self._add, wanted).add_done_callback(lambda _: self._room.release())
                else:
                    self.dropped += 1

    def note(self, happening: Happening) -> None:
        """Takes in what happened, to know where each flick begins and ends."""
        if isinstance(happening, Play):
            self._thread.submit(self._store_event, happening)

    def so_far(self) -> Film | None:
        """The film up to now, once the frames that were waiting are in it. Not for the refereeing thread."""
        with suppress(RuntimeError):  # The match has been closed.
            caught_up = threading.Event()
            self._thread.submit(lambda: None).add_done_callback(lambda _: caught_up.set())
            caught_up.wait()
        viewpoints = tuple(self._viewpoints)
        return Film("", viewpoints[0].from_t, self._to_t, viewpoints) if viewpoints else None

    def clip_of(self, call: Call) -> ClipFrames | None:
        """The frames that show a call, if it was filmed."""
        film, t = self.so_far(), call.evidence.frame_t
        query = "SELECT event FROM events WHERE t BETWEEN ? AND ? ORDER BY rowid"
        near = [pickle.loads(event) for (event,) in self._select(query, t - NEAR_S, t + NEAR_S)]
        return ClipFrames.of(call, ClipSpans(near).of(call), film, self) if film else None

    def times(self, film: Film, from_t: float, to_t: float) -> list[float]:
        return [t for t, _ in self._from_key_frame(from_t, to_t) if t >= from_t]

    def frames(self, film: Film, from_t: float, to_t: float) -> Iterator[Frame]:
        decoder = av.CodecContext.create("h264", "r")
        decoder.thread_count = 1
        for t, packet in self._from_key_frame(from_t, to_t):
            for picture in decoder.decode(av.Packet(packet)):
                if t >= from_t:
                    frame = to_frame(picture, t, Treatment())
                    yield Frame(t, frame.y, frame.u, frame.v, self._encoding)

    def _from_key_frame(self, from_t: float, to_t: float) -> list[tuple[float, bytes]]:
        key_t = "SELECT coalesce(max(t), 0) FROM frames WHERE is_key AND t <= ?"
        query = f"SELECT t, packet FROM frames WHERE t BETWEEN ({key_t}) AND ? ORDER BY t"
        return self._select(query, from_t, to_t)

    def _add(self, moment: Moment) -> None:
        t = float(moment.frame.t)
        try:
            packets = self._encoder.encode(moment)
            if not self._viewpoints or self._viewpoints[-1].camera is not self._encoder.shot.camera:
                self._viewpoints.append(Viewpoint(t, self._encoder.shot.camera))
            for packet in packets:
                self._store(t, packet.is_keyframe, bytes(packet))
        except (sqlite3.Error, av.FFmpegError):
            # The frames after it would not decode.
            self._encoder.begin_afresh()
        else:
            self._encoding, self._to_t = moment.frame.encoding, t

    def _store(self, t: float, is_key: bool, packet: bytes) -> None:
        is_short = is_key and self._bytes > FEWEST_BYTES and free_bytes(self._folder) < 2 * RESERVE_BYTES
        with self._using:
            if is_short or (is_key and self._bytes > MOST_BYTES):
                self._forget_the_oldest()
            self._database.execute("INSERT INTO frames VALUES (?, ?, ?)", (t, is_key, packet))
            self._bytes += len(packet)

    def _forget_the_oldest(self) -> None:
        """Deletes the frames before the second key frame, and what was kept only for their sake."""
        execute = self._database.execute
        for (t,) in execute("SELECT t FROM frames WHERE is_key ORDER BY t LIMIT 1 OFFSET 1").fetchall():
            [(size,)] = execute("SELECT total(length(packet)) FROM frames WHERE t < ?", (t,))
            execute("DELETE FROM frames WHERE t < ?", (t,))
            self._bytes -= int(size)
            execute("DELETE FROM events WHERE t < ?", (t - NEAR_S,))
            del self._viewpoints[: bisect_right(self._viewpoints, t, key=lambda each: each.from_t) - 1]

    def _store_event(self, event: Play) -> None:
        with self._using:
            self._database.execute("INSERT INTO events VALUES (?, ?)", (float(event.t), pickle.dumps(event)))

    def _select(self, query: str, from_t: float, to_t: float) -> list[Any]:
        with self._using, suppress(sqlite3.Error):
            return self._database.execute(query, (float(from_t), float(to_t))).fetchall()
        return []

    def _close_database(self) -> None:
        with self._using:
            self._database.close()


class FilmEncoder:
    """Turns moments into the film's packets."""

    def __init__(self, pitch: Pitch) -> None:
        self.shot, self._count = TableShot(pitch), 0
        self._picture: av.VideoFrame | None = None
        self._codec: VideoCodecContext | None = None

    def encode(self, moment: Moment) -> "list[av.Packet[VideoStream]]":
        frame = self.shot.frame(moment)
        self._picture, self._codec = to_picture(frame, self._picture), self._codec or _codec_for(frame)
        self._picture.pts, self._count = self._count, self._count + 1
        return self._codec.encode(self._picture)

    def begin_afresh(self) -> None:
        self._codec = None


def _codec_for(frame: Frame) -> VideoCodecContext:
    codec = av.CodecContext.create("libx264", "w")
    codec.width, codec.height = frame.size_px
    codec.pix_fmt, codec.thread_count, codec.time_base = "yuv420p", 1, Fraction(1, MOST_FPS)
    codec.options = dict(_OPTIONS)
    return codec
