"""The pictures of calls and replays. Each is drawn when a page asks, and never on the refereeing thread."""

import io
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from PIL import Image

from referee.app.live.film import LiveFilm
from referee.app.live.replay import InstantReplay
from referee.match.ports import Decision, Moment
from referee.output.media.room import without_the_room
from referee.output.pictures.call_picture import BOLDNESS, REPORT_PX, draw_close_up, draw_for_report
from referee.output.pictures.canvas import table_reach_mm
from referee.output.pictures.exhibit import choose_exhibit
from referee.rules import Call
from referee.table.table import Table
from referee.video.frame import Frame

QUALITY = 80
"""JPEG quality. About 50 kB a picture, which a phone has before the call has been spoken."""
RECENT_S = 4.0
"""The last few seconds: a flick and the block that answers it."""
RECENT_FPS = 15
"""Slow motion while a piece moves. Fewer frames are filmed at rest, so the waiting goes by quickly."""
REST_S = 0.035
"""Between drawing pictures. They still come faster than they play, and refereeing keeps its core."""


@dataclass(frozen=True, slots=True)
class Cut:
    """A replay's pictures: the frames of play and then, for a call, its close-up."""

    count: int
    fps: int
    decisive: int | None = None
    """The frame of the call."""
    close_up: int | None = None


@dataclass(slots=True)
class _LatestCall:
    decision: Decision
    moments: list[Moment]
    jpeg: bytes | None = None


@dataclass(slots=True)
class _Showing:
    id: str
    cut: Cut
    frames: Iterator[Frame]
    jpegs: list[bytes]
    close_up: bytes | None = None


class MatchPictures:
    """Draws one match's calls and replays.

    The latest call is drawn from the camera's own frames, an earlier one from the film, and one from before
    a restart as a diagram. Only the latest call's picture and the latest replay are kept in memory.
    """

    def __init__(self, table: Table, film: LiveFilm) -> None:
        self._table, self._film = table, film
        self._latest: _LatestCall | None = None
        self._showing: _Showing | None = None
        self._drawing, self._cutting = threading.Lock(), threading.Lock()

    def keep(self, decision: Decision, moments: Iterable[Moment]) -> None:
        if has_picture(decision.call) and not decision.silent:
            self._latest = _LatestCall(decision, list(moments))

    def of_call(self, decision: Decision) -> bytes:
        with self._drawing:
            latest = self._latest
            if latest and latest.decision.number == decision.number and latest.jpeg is None:
                moment = choose_exhibit(decision.call, latest.moments).moment
                latest.moments = [self._table_alone(moment)] if moment else []
                if moment:
                    latest.jpeg = _jpeg(draw_close_up(decision.call, latest.moments, self._table))
            if latest and latest.decision.number == decision.number and latest.jpeg:
                return latest.jpeg
            return self._close_up(decision)

    def cut(self, replay: InstantReplay) -> Cut:
        with self._cutting:
            return self._show(replay).cut

    def of_replay(self, replay: InstantReplay, index: int) -> bytes | None:
        """One picture. They are drawn only as far as they have been asked for, so the first comes at once."""
        with self._cutting:
            showing = self._show(replay)
            if replay.decision and index == showing.cut.close_up:
                showing.close_up = showing.close_up or self._close_up(replay.decision)
                return showing.close_up
            if not 0 <= index < showing.cut.count:
                return None
            if 0 < index == len(showing.jpegs):
                time.sleep(REST_S)
            while len(showing.jpegs) <= index and (frame := next(showing.frames, None)):
                showing.jpegs.append(_jpeg(Image.fromarray(frame.rgb())))
            return showing.jpegs[index] if index < len(showing.jpegs) else None

    def _show(self, replay: InstantReplay) -> _Showing:
        if self._showing is None or self._showing.id != replay.id:
            cut, frames = self._of_a_call(replay.decision.call) if replay.decision else self._recent(replay)
            self._showing = _Showing(replay.id, cut, frames, [])
        return self._showing

    def _of_a_call(self, call: Call) -> tuple[Cut, Iterator[Frame]]:
        if (clip := self._film.clip_of(call)) is None:
            return Cut(1, RECENT_FPS, close_up=0), iter(())
        pitch, count = self._table.pitch, len(clip.times)
        frames = clip.frames(self._film, pitch, clip.view(pitch, REPORT_PX), BOLDNESS)
        if has_picture(call):
            return Cut(count + 1, clip.fps, clip.decisive, count), frames
        return Cut(count, clip.fps), frames

    def _recent(self, replay: InstantReplay) -> tuple[Cut, Iterator[Frame]]:
        if (film := self._film.so_far()) is None:
            return Cut(0, RECENT_FPS), iter(())
        span = replay.until_t - RECENT_S, replay.until_t
        return Cut(len(self._film.times(film, *span)), RECENT_FPS), self._film.frames(film, *span)

    def _close_up(self, decision: Decision) -> bytes:
        call, latest = decision.call, self._latest
        exhibit = choose_exhibit(call, latest.moments if latest and latest.decision == decision else [])
        if exhibit.moment:
            exhibit = replace(exhibit, moment=self._table_alone(exhibit.moment))
        elif clip := self._film.clip_of(call):
            exhibit = clip.exhibit(self._film)
        return _jpeg(draw_for_report(call, exhibit, self._table))

    def _table_alone(self, moment: Moment) -> Moment:
        reach_mm = table_reach_mm(self._table.pitch)
        return replace(moment, frame=without_the_room(moment.frame, reach_mm, moment.camera))


def has_picture(call: Call) -> bool:
    """Whether the call has a line, ring or touch to show."""
    return call.evidence.mark is not None


def _jpeg(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=QUALITY)
    return file.getvalue()
