"""Editing an exported video: laying one stretch of titled film after another."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from referee.match.history import History
from referee.output.exports.screen import PICTURE_PX, Caption, Screen, Titles, Titling, blank
from referee.output.media.clips import Replay
from referee.output.media.film import MOST_FPS
from referee.output.media.mp4 import Mp4, Projector, writing_mp4
from referee.output.pictures.canvas import Viewport, corners, legible_names
from referee.output.pictures.marks import draw_marks
from referee.output.pictures.overlay import Overlay
from referee.output.pictures.rectify import Rectifier
from referee.store.reel import Film
from referee.video.frame import Frame

QUANTISER = 24
"""A little finer than the film's, so that the second encoding loses little more."""
BORDER_MM = 65.0
"""Room for the goals."""
MARKED_S = 1.2
"""How long a call's marks stay on the table."""
GAP_S = 0.5
"""A longer break between films is said to be one."""
HELD_S = 1.6
"""A replay stops on the frame of the call."""
REPLAY_BOLDNESS = 1.5
CLOSING_S = 2.0
"""The last picture is held, under the final score."""

_STILL_STEP_S = 0.1
"""A picture that is held is repeated, so that the video's rate never falls below the film's."""


class Edit:
    """A video being put together from stretches of film and replays. Make one with `editing`."""

    def __init__(self, history: History, projector: Projector, video: Mp4) -> None:
        names = legible_names(history.names, history.table)
        self._history, self._projector, self._video = history, projector, video
        self._titling, self._screen = Titling(history, names), Screen(names, history.table)
        self._view = Viewport.holding(corners(history.table.pitch), PICTURE_PX, BORDER_MM)
        self._rectifier = Rectifier(self._view)
        marked = (each.call for each in history.calls if each.stands and each.call.evidence.mark)
        self._marked = sorted(marked, key=lambda call: call.evidence.frame_t)
        self._marks = lru_cache(1)(self._draw_marks)
        self._length_s = 0.0
        self._last: tuple[Frame, Titles] | None = None

    def play(self, film: Film, from_t: float, to_t: float) -> Iterator[float]:
        """Add the whole table at full speed. Gives each frame's match time as it is laid."""
        shift_s = None
        for frame in self._projector.frames(film, from_t, to_t):
            t, picture = frame.t, self._rectifier.rectified(frame, film.camera_at(frame.t))
            shift_s = self._length_s - t if shift_s is None else shift_s
            latest = bisect_right(self._marked, t, key=lambda call: call.evidence.frame_t) - 1
            if latest >= 0 and t - self._marked[latest].evidence.frame_t <= MARKED_S:
                self._marks(latest, film).paint(picture)
            self._length_s = t + shift_s
            self._lay(picture, self._titling.at(t), 1 / MOST_FPS)
            yield t

    def replay(self, replay: Replay, standing_t: float) -> None:
        pitch, step_s = self._history.table.pitch, 1 / replay.fps
        titles = Titles(self._titling.at(standing_t).score, "Replay", (self._titling.caption(replay.call),))
        frames = replay.frames(self._projector, pitch, replay.view(pitch, PICTURE_PX), REPLAY_BOLDNESS)
        for n, picture in enumerate(frames):
            self._lay(picture, titles, step_s)
            if n == replay.decisive:
                self._hold(picture, titles, HELD_S)

    def skip_to(self, length_s: float, t: float) -> None:
        """Fill a stretch that was not filmed, so that the video keeps the match's time."""
        while length_s - self._length_s > GAP_S:
            titles = self._titling.at(t - (length_s - self._length_s))
            self._lay(
                blank(t), replace(titles, lines=(*titles.lines[-1:], Caption("Not filmed.", True))), GAP_S
            )
        self._length_s = length_s

    def close(self) -> None:
        """Hold the last picture under the final score, which may have been set after the last frame."""
        if self._last:
            picture, titles = self._last
            self._hold(picture, replace(titles, score=self._history.state.score), CLOSING_S)

    def _hold(self, picture: Frame, titles: Titles, held_s: float) -> None:
        for _ in range(round(held_s / _STILL_STEP_S)):
            self._lay(picture, titles, _STILL_STEP_S)

    def _lay(self, picture: Frame, titles: Titles, lasts_s: float) -> None:
        self._video.add(self._screen.showing(picture, titles), self._length_s)
        self._length_s += lasts_s
        self._last = picture, titles

    def _draw_marks(self, index: int, film: Film) -> Overlay:
        call, pitch = self._marked[index], self._history.table.pitch
        layout, camera = call.evidence.layout, film.camera_at(call.evidence.frame_t)
        return Overlay(self._view, 1.0, lambda canvas: draw_marks(canvas, call, layout, pitch, camera))


@contextmanager
def editing(history: History, projector: Projector, out: Path) -> Iterator[Edit]:
    with writing_mp4(out, MOST_FPS, QUANTISER) as video:
        edit = Edit(history, projector, video)
        yield edit
        edit.close()
