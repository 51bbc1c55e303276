"""A call in slow motion, from straight above, and when and where to look for it."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from referee.events import AtPosts, Crossing, Settled, Struck, Touch
from referee.match.ports import Moment
from referee.output.media.film import MOST_FPS, RESTING_FPS
from referee.output.media.mp4 import Projector, writing_mp4
from referee.output.pictures.canvas import Viewport, on_the_table, view_of
from referee.output.pictures.exhibit import Exhibit, best_t, lies_as_called
from referee.output.pictures.marks import draw_fixed_marks, draw_marks, points_of_interest
from referee.output.pictures.rectify import Overlay, Rectifier
from referee.rules import Call, Gap, Happening
from referee.store.reel import Clip, Film, PictureKey
from referee.table import BALL, Layout, Pitch, Point
from referee.table.sighting import Sighting
from referee.video.frame import Frame

BEFORE_S, AFTER_S = 0.2, 0.25
"""Shown before the flick and after its end. Slowed down, each is about a second."""
LONGEST_LEAD_S = 2.0
"""Nothing that is flicked runs for longer."""
LONGEST_SEQUEL_S = 0.7
"""Enough to see where the ball went after the moment of the call."""
SEQUEL_MM = 150.0
"""The ball is followed no further from the call, lest the call itself be too small to see."""

_SAME_S = 1e-3
_FlickEvent = Struck | Touch | Crossing | AtPosts | Settled

SIZE_PX = (640, 480)
BOLDNESS = 1.1
"""For the width of a phone."""
QUANTISER = 22
"""Any coarser, and a moving piece leaves a trail."""
SPEED = 0.25
SLOWEST_FPS = 6
"""Any slower is a slide show, however few frames the camera gave."""
BORDER_MM, RING_BORDER_MM = 70.0, 105.0
"""A two-inch ring and its label need the more."""
LEAST_WIDTH_MM = 280.0
"""The film resolves less than the camera did, so any closer shows only blur."""
FURTHEST_S = 0.25
"""With no frame this near the moment of a call, the film does not show it."""


@dataclass(frozen=True, slots=True)
class ClipSpan:
    """The stretch of time, and the places, that a call's clip shows."""

    from_t: float
    to_t: float
    places: tuple[Point, ...]
    """What a picture has to take in. With none, it is the whole pitch."""
    rest: Settled | None = None
    """For a ball that crossed a line and stopped where it was measured, the rest that shows it."""


class ClipSpans:
    """Finds each call's `ClipSpan` from a match's events."""

    def __init__(self, happenings: Iterable[Happening]) -> None:
        # Numbers start again when a match is resumed, so each belongs to the latest flick that bore it.
        flicks: defaultdict[int, list[_FlickEvent]] = defaultdict(list)
        timed: list[tuple[float, list[_FlickEvent]]] = []
        for event in happenings:
            if isinstance(event, Struck):
                flicks[event.flick] = []
            if isinstance(event, _FlickEvent):
                flicks[event.flick].append(event)
                timed.append((event.t, flicks[event.flick]))
        self._timed = sorted(timed, key=lambda each: each[0])

    def of(self, call: Call) -> ClipSpan:
        t, places = call.evidence.frame_t, points_of_interest(call, call.evidence.layout)
        flick = self._flick_at(t)
        times = [t, *(event.t for event in flick)]
        rests = (event for event in flick if isinstance(event, Settled) and event.t - t <= LONGEST_LEAD_S)
        if rest := next((each for each in rests if lies_as_called(call, each.after)), None):
            places += points_of_interest(call, rest.after)
        # A shot from too far out is measured where it was struck, but is called when the ball goes in.
        ruled_t = min(max(t, call.t), t + LONGEST_LEAD_S) + _SAME_S
        from_t, to_t = max(min(times), t - LONGEST_LEAD_S), min(max(times), ruled_t + LONGEST_SEQUEL_S)
        places += [at for event in flick if event.t <= ruled_t for at in _places(event, flick)]
        sequel = [at for event in flick if event.t > ruled_t for at in _places(event, flick)]
        places += [_towards(at, places) for at in sequel]
        return ClipSpan(from_t - BEFORE_S, max(to_t, rest.t if rest else t) + AFTER_S, tuple(places), rest)

    def _flick_at(self, t: float) -> Sequence[_FlickEvent]:
        """The events of the flick that the evidence was taken from, which need not be the one ruled on."""
        after = bisect_right(self._timed, t + _SAME_S, key=lambda each: each[0])
        event_t, flick = self._timed[after - 1] if after else (-math.inf, [])
        return flick if t - event_t <= LONGEST_LEAD_S else ()


@dataclass(frozen=True, slots=True)
class ClipFrames:
    """The frames of a film that show a call."""

    call: Call
    span: ClipSpan
    film: Film
    times: tuple[float, ...]
    decisive: int

    @classmethod
    def of(cls, call: Call, span: ClipSpan, film: Film, projector: Projector) -> Self | None:
        times = tuple(projector.times(film, span.from_t, span.to_t))
        wanted_t = span.rest.t if span.rest else best_t(call, _step_s(times))
        errors_s = [abs(t - wanted_t) for t in times]
        if not times or min(errors_s) > FURTHEST_S:
            return None
        return cls(call, span, film, times, errors_s.index(min(errors_s)))

    @property
    def layout(self) -> Layout:
        """Where the pieces stand in the decisive frame."""
        return self.span.rest.after if self.span.rest else self.call.evidence.layout

    @property
    def fps(self) -> int:
        return max(round(SPEED / _step_s(self.times)), SLOWEST_FPS)

    def view(self, pitch: Pitch, size_px: tuple[int, int]) -> Viewport:
        places = self.span.places
        border_mm = RING_BORDER_MM if isinstance(self.call.evidence.mark, Gap) else BORDER_MM
        return on_the_table(
            view_of(places, pitch, size_px, border_mm, size_px[0] / LEAST_WIDTH_MM), places, pitch
        )

    def frames(self, projector: Projector, pitch: Pitch, view: Viewport, boldness: float) -> Iterator[Frame]:
        """A picture for each of `times`: the line or ring on all, and the measurement on the decisive."""
        call, t = self.call, self.times[self.decisive]
        camera, layout, rectifier = self.film.camera_at(t), self.layout, Rectifier(view)
        fixed = Overlay(view, boldness, lambda canvas: draw_fixed_marks(canvas, call, layout, pitch, camera))
        full = Overlay(view, boldness, lambda canvas: draw_marks(canvas, call, layout, pitch, camera))
        for frame in projector.frames(self.film, self.span.from_t, self.span.to_t):
            picture = rectifier.rectified(frame, self.film.camera_at(frame.t))
            (full if frame.t == t else fixed).paint(picture)
            yield picture

    def exhibit(self, projector: Projector) -> Exhibit:
        """The decisive frame, for a close-up when no full-size frame was kept."""
        t = self.times[self.decisive]
        frame = next(projector.frames(self.film, t, t))
        return Exhibit(Moment(frame, Sighting(t, {}), self.film.camera_at(t)), self.layout, t)


def save_clip(folder: Path, replay: ClipFrames, projector: Projector, pitch: Pitch) -> Clip:
    file, fps = PictureKey.of(replay.call).file(".mp4"), replay.fps
    with writing_mp4(folder / file, fps, QUANTISER) as video:
        for n, frame in enumerate(replay.frames(projector, pitch, replay.view(pitch, SIZE_PX), BOLDNESS)):
            video.add(frame, n / fps)
    return Clip(file, fps, replay.times, replay.decisive, SIZE_PX)


def _places(event: _FlickEvent, flick: Sequence[_FlickEvent]) -> list[Point]:
    match event:
        case Struck():
            return [event.before[event.piece].at] if event.piece in event.before else []
        case Touch() | AtPosts():
            return [event.at]
        case Crossing():
            return [event.ball.at]
        case Settled():
            moved = {each.piece for each in flick if isinstance(each, Struck)}
            moved |= {BALL for each in flick if isinstance(each, Touch) and each.other == BALL}
            return [position.at for piece, position in event.after.items() if piece in moved]


def _towards(at: Point, places: Sequence[Point]) -> Point:
    near = min(places, key=lambda place: math.dist(place, at), default=at)
    share = SEQUEL_MM / max(math.dist(near, at), SEQUEL_MM)
    return Point(near.x + share * (at.x - near.x), near.y + share * (at.y - near.y))


def _step_s(times: Sequence[float]) -> float:
    """The time between the frames of movement, which are the closest together."""
    steps_s = sorted(later - t for t, later in pairwise(times))
    return max(steps_s[len(steps_s) // 4], 1 / MOST_FPS) if steps_s else 1 / RESTING_FPS
