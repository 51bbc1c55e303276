"""What a match folder's `media` holds. Files are named from the match folder, as a page links to them."""

import hashlib
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar

from referee.rules import Call
from referee.table.camera import Camera

MEDIA = "media"
LISTING = f"{MEDIA}/reel.json"

_Shown = TypeVar("_Shown")


class Viewpoint(NamedTuple):
    from_t: float
    camera: Camera
    """It gives the film's own pixels."""


@dataclass(frozen=True, slots=True)
class Film:
    """A stretch of the match, in H.264 that phones play. Its own time is `t - from_t`."""

    file: str
    from_t: float
    to_t: float
    viewpoints: tuple[Viewpoint, ...]
    """One more for each time that the camera was knocked."""

    @property
    def size_px(self) -> tuple[int, int]:
        return self.viewpoints[0].camera.size_px

    def camera_at(self, t: float) -> Camera:
        return self.viewpoints[
            max(bisect_right(self.viewpoints, t, key=lambda each: each.from_t) - 1, 0)
        ].camera


@dataclass(frozen=True, slots=True)
class Clip:
    """Slow motion at a constant rate: frame n is shown from `n / fps`, and was taken at `times[n]`."""

    file: str
    fps: float
    times: tuple[float, ...]
    decisive: int
    """The frame of the call."""
    size_px: tuple[int, int]


class Key(NamedTuple):
    """What a call's pictures are kept under. Its number would not do, since that changes on judging again."""

    docket: str
    measurement: str
    """Other options can give the same ruling by another line or margin, which needs another picture."""

    @classmethod
    def of(cls, call: Call) -> Self:
        t, rule, kind = call.docket
        evidence = call.evidence
        numbers = (evidence.frame_t, call.margin_mm or 0.0, call.gap_mm or 0.0)
        measured = " ".join([rule or "", type(evidence.mark).__name__, *(f"{each:.2f}" for each in numbers)])
        return cls(f"{t:.3f}-{kind}", hashlib.sha256(measured.encode()).hexdigest()[:6])

    def file(self, suffix: str) -> str:
        return f"{MEDIA}/{self.docket}-{self.measurement}{suffix}"


@dataclass(frozen=True, slots=True)
class Reel:
    films: tuple[Film, ...] = ()
    """In the order of play."""
    close_ups: Mapping[Key, str] = field(default_factory=dict)
    clips: Mapping[Key, Clip] = field(default_factory=dict)

    @property
    def files(self) -> tuple[str, ...]:
        """Every film, close-up and clip, and their listing. Each is only ever replaced whole."""
        clips = (clip.file for clip in self.clips.values())
        media = (*(film.file for film in self.films), *self.close_ups.values(), *clips)
        return (*media, LISTING) if media else ()

    def film_at(self, t: float) -> Film | None:
        """Where one film ends as the next begins, the next."""
        return next((film for film in reversed(self.films) if film.from_t <= t <= film.to_t), None)

    def close_up(self, call: Call) -> str | None:
        return _find(self.close_ups, call)

    def clip(self, call: Call) -> Clip | None:
        return _find(self.clips, call)


def _find(shown: Mapping[Key, _Shown], call: Call) -> _Shown | None:
    """A call that the players have changed keeps the pictures by which they changed it."""
    key = Key.of(call)
    if key in shown or call.amends is None:
        return shown.get(key)
    return next((each for other, each in shown.items() if other.docket == key.docket), None)
