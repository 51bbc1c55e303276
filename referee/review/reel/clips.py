"""A call in slow motion, from straight above."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from referee.match.ports import Moment
from referee.review.pictures.canvas import View
from referee.review.pictures.exhibit import Exhibit, best_t
from referee.review.pictures.framing import on_the_table, view_of
from referee.review.pictures.marks import draw_fixed_marks, draw_marks
from referee.review.pictures.overlay import Overlay
from referee.review.pictures.rectify import Rectifier
from referee.review.reel.incident import Incident
from referee.review.reel.mp4 import writing_mp4
from referee.review.reel.pacing import MOST_FPS, RESTING_FPS
from referee.review.reel.projector import Projector
from referee.review.reel.reel import Clip, Film, Key
from referee.rules import Call, Gap
from referee.table.markings import Pitch
from referee.table.sighting import Sighting
from referee.video.frame import Frame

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
class Replay:
    """The frames of a film that show a call."""

    call: Call
    incident: Incident
    film: Film
    times: tuple[float, ...]
    decisive: int

    @classmethod
    def of(cls, call: Call, incident: Incident, film: Film, projector: Projector) -> Self | None:
        times = tuple(projector.times(film, incident.from_t, incident.to_t))
        wanted_t = best_t(call, _step_s(times))
        errors_s = [abs(t - wanted_t) for t in times]
        if not times or min(errors_s) > FURTHEST_S:
            return None
        return cls(call, incident, film, times, errors_s.index(min(errors_s)))

    @property
    def fps(self) -> int:
        return max(round(SPEED / _step_s(self.times)), SLOWEST_FPS)

    def view(self, pitch: Pitch, size_px: tuple[int, int]) -> View:
        places = self.incident.places
        border_mm = RING_BORDER_MM if isinstance(self.call.evidence.mark, Gap) else BORDER_MM
        return on_the_table(
            view_of(places, pitch, size_px, border_mm, size_px[0] / LEAST_WIDTH_MM), places, pitch
        )

    def frames(self, projector: Projector, pitch: Pitch, view: View, boldness: float) -> Iterator[Frame]:
        """One for each of `times`, with the line or ring on all, and the measurement on the decisive."""
        call, t = self.call, self.times[self.decisive]
        camera, layout, rectifier = self.film.camera_at(t), call.evidence.layout, Rectifier(view)
        fixed = Overlay.on(
            view, boldness, lambda canvas: draw_fixed_marks(canvas, call, layout, pitch, camera)
        )
        full = Overlay.on(view, boldness, lambda canvas: draw_marks(canvas, call, layout, pitch, camera))
        for frame in projector.frames(self.film, self.incident.from_t, self.incident.to_t):
            picture = rectifier.rectified(frame, self.film.camera_at(frame.t))
            (full if frame.t == t else fixed).paint(picture)
            yield picture

    def exhibit(self, projector: Projector) -> Exhibit:
        """For a close-up, when no full-size frame was kept."""
        t = self.times[self.decisive]
        frame = next(projector.frames(self.film, t, t))
        return Exhibit(Moment(frame, Sighting(t, {}), self.film.camera_at(t)), self.call.evidence.layout, t)


def save_clip(folder: Path, replay: Replay, projector: Projector, pitch: Pitch) -> Clip:
    file, fps = Key.of(replay.call).file(".mp4"), replay.fps
    with writing_mp4(folder / file, fps, QUANTISER) as video:
        for n, frame in enumerate(replay.frames(projector, pitch, replay.view(pitch, SIZE_PX), BOLDNESS)):
            video.add(frame, n / fps)
    return Clip(file, fps, replay.times, replay.decisive, SIZE_PX)


def _step_s(times: Sequence[float]) -> float:
    """Between the frames of movement, which are the closest together."""
    steps_s = sorted(later - t for t, later in pairwise(times))
    return max(steps_s[len(steps_s) // 4], 1 / MOST_FPS) if steps_s else 1 / RESTING_FPS
