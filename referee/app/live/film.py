"""The film that replays are cut from: the table alone, in H.264 that can be read while it is being made."""

import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.codeccontext import VideoCodecContext

from referee.events import Play
from referee.match.ports import Moment
from referee.output.media.clips import ClipFrames, ClipSpans
from referee.output.media.film import MOST_FPS, Crop, Pacing, without_the_room
from referee.output.media.maker import QUANTISER
from referee.output.media.mp4 import Projector
from referee.rules import Call, Happening
from referee.store.reel import Film, Viewpoint
from referee.table import Pitch
from referee.table.camera import Camera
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

_OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "qp": str(QUANTISER), "g": str(KEY_EVERY)}


class LiveFilm(Projector):
    """Films one match on a thread of its own, and reads it back on any other.

    The frames are in a temporary SQLite database. So memory stays flat, and a crash leaves nothing behind.
    """

    def __init__(self, folder: Path, pitch: Pitch) -> None:
        super().__init__(folder)
        self._pitch, self._pacing = pitch, Pacing()
        self._events: list[Play] = []
        self._viewpoints: list[Viewpoint] = []
        self._crop: Crop | None = None
        self._camera: Camera | None = None
        self._encoder: VideoCodecContext | None = None
        self._encoding, self._count, self._bytes, self._to_t = Encoding(), 0, 0, 0.0
        self._room, self._using = threading.Semaphore(MOST_WAITING), threading.Lock()
        self._frames = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._frames.execute("CREATE TABLE frames (t REAL, is_key INTEGER, packet BLOB)")
        self._frames.execute("CREATE INDEX by_time ON frames (t, is_key)")
        self.callback(self._close_frames)
        self._thread = ThreadPoolExecutor(1, "replay film")
        self.callback(self._thread.shutdown, cancel_futures=True)

    def watch(self, moment: Moment) -> None:
        # While the table cannot be found, there is no knowing which part of the picture is the room.
        if moment.sighting.blind is None:
            for wanted in self._pacing.take(moment):
                if self._room.acquire(blocking=False):
                    self._thread.submit(self._add, wanted).add_done_callback(lambda _: self._room.release())

    def note(self, happening: Happening) -> None:
        """Takes in what happened, to know where each flick begins and ends."""
        if isinstance(happening, Play):
            self._events.append(happening)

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
        near = [event for event in self._events if abs(event.t - call.evidence.frame_t) < NEAR_S]
        film = self.so_far()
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
        with self._using, suppress(sqlite3.Error):
            return self._frames.execute(query, (float(from_t), float(to_t))).fetchall()
        return []

    def _add(self, moment: Moment) -> None:
        t, crop = float(moment.frame.t), self._crop or Crop.round(self._pitch, moment.camera)
        if moment.camera != self._camera:
            self._camera, self._crop = moment.camera, (crop := crop.following(self._pitch, moment.camera))
            self._viewpoints.append(Viewpoint(t, crop.camera(moment.camera)))
        frame = without_the_room(crop.frame(moment.frame), self._pitch, self._viewpoints[-1].camera)
        picture, encoder = to_picture(frame), self._encoder or _encoder_for(frame)
        picture.pts, self._count, self._encoding = self._count, self._count + 1, frame.encoding
        # If a frame cannot be stored, those after it would not decode, so the next begins afresh.
        self._encoder = None
        for packet in encoder.encode(picture):
            self._store(t, packet.is_keyframe, bytes(packet))
        self._encoder, self._to_t = encoder, t

    def _store(self, t: float, is_key: bool, packet: bytes) -> None:
        is_short = is_key and self._bytes > FEWEST_BYTES and free_bytes(self._folder) < 2 * RESERVE_BYTES
        with self._using:
            if is_short or (is_key and self._bytes > MOST_BYTES):
                oldest = "t < (SELECT t FROM frames WHERE is_key ORDER BY t LIMIT 1 OFFSET 1)"
                [(size,)] = self._frames.execute(f"SELECT total(length(packet)) FROM frames WHERE {oldest}")
                self._frames.execute(f"DELETE FROM frames WHERE {oldest}")
                self._bytes -= int(size)
            self._frames.execute("INSERT INTO frames VALUES (?, ?, ?)", (t, is_key, packet))
            self._bytes += len(packet)

    def _close_frames(self) -> None:
        with self._using:
            self._frames.close()


def _encoder_for(frame: Frame) -> VideoCodecContext:
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height = frame.size_px
    encoder.pix_fmt, encoder.thread_count, encoder.time_base = "yuv420p", 1, Fraction(1, MOST_FPS)
    encoder.options = dict(_OPTIONS)
    return encoder
