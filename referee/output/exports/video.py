"""The match as a video to send: its highlights, or the whole of it. Both are cut from its films."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from referee.errors import InputError
from referee.match.history import History
from referee.output.exports.screen import PICTURE_PX, Caption, Screen, Titles, Titling, blank
from referee.output.media.clips import ClipFrames, ClipSpans
from referee.output.media.film import MOST_FPS
from referee.output.media.mp4 import Mp4, Projector, writing_mp4
from referee.output.pictures.canvas import Viewport, corners, legible_names
from referee.output.pictures.marks import draw_marks
from referee.output.pictures.rectify import Overlay, Rectifier
from referee.output.report.closeness import is_close
from referee.progress import Progress, unwatched
from referee.rules import NOTICES, BallAndLine, Call, CallKind, Reason, Trait
from referee.store.migration import with_measurement
from referee.store.reel import Film, Reel, read_reel
from referee.table import BALL, Pitch
from referee.video.frame import Frame

_NEARLY_SCORED = {Reason.OVER_THE_BAR, Reason.TOO_FAR_OUT, Reason.INDIRECT, Reason.NOT_GROUNDED}

LEAD_UP_S, FOLLOW_ON_S = 3.0, 0.8
"""Shown at full speed, either side of a highlight's flick."""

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


def annotated(folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """Write the whole match in real time, from the first film's first frame."""
    films = _reel(folder).films
    from_t, to_t = films[0].from_t, films[-1].to_t
    with Projector(folder) as projector, _editing(history, projector, out) as edit:
        for film in films:
            edit.skip_to(film.from_t - from_t, film.from_t)
            for t in edit.play(film, film.from_t - GAP_S, film.to_t + GAP_S):
                progress((t - from_t) / max(to_t - from_t, GAP_S))
    progress(1.0)


def highlights(folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """Write each call that is worth seeing, at full speed and then as a replay."""
    reel = _reel(folder)
    spans = ClipSpans(each for entry in history.entries for each in entry.possibilities)
    with Projector(folder) as projector:
        replays = [
            replay
            for call in (with_measurement(history, each) for each in worth_seeing(history))
            if (film := reel.film_at(call.evidence.frame_t))
            and (replay := ClipFrames.of(call, spans.of(call), film, projector))
        ]
        if not replays:
            raise InputError(
                "This match has no highlights: its film shows no score, near thing or close call."
            )
        with _editing(history, projector, out) as edit:
            for done, replay in enumerate(replays):
                to_t = replay.span.to_t + FOLLOW_ON_S
                for _ in edit.play(replay.film, replay.span.from_t - LEAD_UP_S, to_t):
                    progress(done / len(replays))
                edit.replay(replay, to_t)
    progress(1.0)


def worth_seeing(history: History) -> list[Call]:
    """Scores, near things, close calls, open questions and overrules: one call for each moment."""
    calls = (each.call for each in history.calls if each.stands and each.call.kind not in NOTICES)
    by_moment: dict[float, Call] = {}
    for call in calls:
        if call.points or is_close(call) or call.amends or _is_near_thing(call, history.table.pitch):
            by_moment.setdefault(call.evidence.frame_t, call)
    return list(by_moment.values())


class _Edit:
    """A video being put together from stretches of film and replays. Make one with `_editing`."""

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

    def replay(self, replay: ClipFrames, standing_t: float) -> None:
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
        call, pitch = with_measurement(self._history, self._marked[index]), self._history.table.pitch
        layout, camera = call.evidence.layout, film.camera_at(call.evidence.frame_t)
        return Overlay(self._view, 1.0, lambda canvas: draw_marks(canvas, call, layout, pitch, camera))


@contextmanager
def _editing(history: History, projector: Projector, out: Path) -> Iterator[_Edit]:
    with writing_mp4(out, MOST_FPS, QUANTISER) as video:
        edit = _Edit(history, projector, video)
        yield edit
        edit.close()


def _is_near_thing(call: Call, pitch: Pitch) -> bool:
    ball = call.evidence.layout.get(BALL)
    is_behind = call.kind in (CallKind.GOAL_KICK, CallKind.CORNER) and isinstance(
        call.evidence.mark, BallAndLine
    )
    # Within half a goal's width of a post.
    is_just_wide = is_behind and ball is not None and abs(ball.at.y) <= pitch.goal_width_mm
    return is_just_wide or call.kind.has(Trait.CHANCE) or call.reason in _NEARLY_SCORED


def _reel(folder: Path) -> Reel:
    reel = read_reel(folder)
    if not reel.films:
        raise InputError(f"The match in {folder} has no film to make a video from.")
    return reel
