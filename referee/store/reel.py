"""What a match folder's `media` holds, and `media/reel.json`, which lists it."""

import hashlib
import os
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple, Self, TypeVar

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from referee.errors import InputError
from referee.rules import BallAndLine, Call, ContactPoint, FlightPath, Gap, LineAcross, Miss
from referee.store.json_file import Frozen, JsonFile
from referee.table.camera import Camera
from referee.table.file import CameraRecord

MEDIA = "media"
LISTING = f"{MEDIA}/reel.json"

_Shown = TypeVar("_Shown")

_MARK_NAMES: Mapping[type, str] = {
    Gap: "Gap",
    BallAndLine: "BallAndLine",
    LineAcross: "LineAcross",
    ContactPoint: "Contact",
    Miss: "Miss",
    FlightPath: "Flight",
    type(None): "NoneType",
}
"""Part of the format: they go into the names of stored pictures."""


class Viewpoint(NamedTuple):
    """Where the camera stood, from some moment of a film on."""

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


class PictureKey(NamedTuple):
    """What a call's pictures are kept under. Its number would not do, since that changes on judging again."""

    ruling_id: str
    measurement: str
    """Other options can give the same ruling by another line or margin, which needs another picture."""

    @classmethod
    def of(cls, call: Call) -> Self:
        t, rule, kind = call.ruling_id
        evidence = call.evidence
        numbers = (evidence.frame_t, call.margin_mm or 0.0, call.gap_mm or 0.0)
        measured = " ".join(
            [rule or "", _MARK_NAMES[type(evidence.mark)], *(f"{each:.2f}" for each in numbers)]
        )
        return cls(f"{t:.3f}-{kind}", hashlib.sha256(measured.encode()).hexdigest()[:6])

    def file(self, suffix: str) -> str:
        return f"{MEDIA}/{self.ruling_id}-{self.measurement}{suffix}"


@dataclass(frozen=True, slots=True)
class Reel:
    """A match's small films, and its calls' close-ups and clips. Files are named from the match folder."""

    films: tuple[Film, ...] = ()
    """In the order of play."""
    close_ups: Mapping[PictureKey, str] = field(default_factory=dict)
    clips: Mapping[PictureKey, Clip] = field(default_factory=dict)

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


def _find(shown: Mapping[PictureKey, _Shown], call: Call) -> _Shown | None:
    """A call's picture. One that the players have changed keeps the picture by which they changed it."""
    key = PictureKey.of(call)
    if key in shown or call.amends is None:
        return shown.get(key)
    return next((each for other, each in shown.items() if other.ruling_id == key.ruling_id), None)


class _File(Frozen):
    file: Annotated[str, Field(pattern=rf"^{MEDIA}/[a-z0-9_.-]{{1,100}}\.(jpg|mp4)$")]
    size_bytes: PositiveInt

    def is_whole_in(self, folder: Path) -> bool:
        """Whether it is there, and no link: a link could lead anywhere, and these files are served."""
        path = folder / self.file
        with suppress(OSError):
            is_link = path.is_symlink() or path.parent.is_symlink()
            return not is_link and path.is_file() and path.stat().st_size == self.size_bytes
        return False


class _Viewpoint(Frozen):
    from_t: float
    camera: CameraRecord


class _Film(_File):
    from_t: float
    to_t: float
    viewpoints: Annotated[tuple[_Viewpoint, ...], Field(min_length=1)]

    @classmethod
    def of(cls, film: Film, folder: Path) -> Self:
        return cls(
            file=film.file,
            size_bytes=_size_bytes(folder, film.file),
            from_t=film.from_t,
            to_t=film.to_t,
            viewpoints=tuple(
                _Viewpoint(from_t=t, camera=CameraRecord.of(seen)) for t, seen in film.viewpoints
            ),
        )

    def read(self) -> Film:
        viewpoints = tuple(Viewpoint(each.from_t, each.camera.read()) for each in self.viewpoints)
        return Film(self.file, self.from_t, self.to_t, viewpoints)


class _CloseUp(_File):
    key: tuple[str, str]


class _Clip(_File):
    key: tuple[str, str]
    fps: PositiveFloat
    times: tuple[float, ...]
    decisive: NonNegativeInt
    size_px: tuple[PositiveInt, PositiveInt]

    @model_validator(mode="after")
    def _has_its_decisive_frame(self) -> Self:
        if self.decisive >= len(self.times):
            raise ValueError("the decisive frame is beyond the end")
        return self

    @classmethod
    def of(cls, key: PictureKey, clip: Clip, folder: Path) -> Self:
        return cls(**asdict(clip), key=key, size_bytes=_size_bytes(folder, clip.file))

    def read(self) -> Clip:
        return Clip(self.file, self.fps, self.times, self.decisive, self.size_px)


class _Listing(JsonFile):
    """Format 1 of `reel.json`. Pictures can be made again, so damage only means fewer."""

    KIND = "subbuteo-referee reel"
    LARGEST_BYTES = 32 << 20
    """The listing of some thirty thousand calls."""

    films: tuple[_Film, ...]
    close_ups: tuple[_CloseUp, ...]
    clips: tuple[_Clip, ...]


def read_reel(folder: Path) -> Reel:
    """Whatever is listed and still whole. Empty if there is no listing, or it is damaged."""
    listing = _Listing.load(folder / LISTING)
    if listing is None:
        return Reel()
    return Reel(
        tuple(film.read() for film in listing.films if film.is_whole_in(folder)),
        {PictureKey(*each.key): each.file for each in listing.close_ups if each.is_whole_in(folder)},
        {PictureKey(*each.key): each.read() for each in listing.clips if each.is_whole_in(folder)},
    )


def check_room_for_reel(folder: Path) -> None:
    """Refuses a folder of the user's own that has something else where the reel would go."""
    media, listing = folder / MEDIA, folder / LISTING
    if media.is_symlink() or media.is_file():
        trouble = f"{media} is a {'link' if media.is_symlink() else 'file'}, and the film needs a folder"
    elif media.exists() and not os.access(media, os.W_OK | os.X_OK):
        trouble = f"{media} is read-only"
    elif os.path.lexists(listing) and not _Listing.is_at(listing):
        trouble = f"{listing} is some other file"
    else:
        return
    raise InputError(f"{trouble}. Move it, and `referee matches open` will make the film.")


def add_to_reel(folder: Path, more: Reel) -> None:
    """List files that have been written. A film of the same name takes the old one's place."""
    reel = read_reel(folder)
    films = {film.file: film for film in (*reel.films, *more.films)}
    listing = _Listing(
        films=tuple(_Film.of(film, folder) for film in sorted(films.values(), key=lambda film: film.from_t)),
        close_ups=tuple(
            _CloseUp(file=file, size_bytes=_size_bytes(folder, file), key=key)
            for key, file in {**reel.close_ups, **more.close_ups}.items()
        ),
        clips=tuple(_Clip.of(key, clip, folder) for key, clip in {**reel.clips, **more.clips}.items()),
    )
    listing.save(folder / LISTING)


def _size_bytes(folder: Path, file: str) -> int:
    return (folder / file).stat().st_size
