"""`media/reel.json`: format 1, field by field. Pictures can be made again, so damage only means fewer."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from referee.errors import InputError
from referee.files import read_start, write_whole
from referee.review.folder import is_of_kind
from referee.review.reel.reel import LISTING, MEDIA, Clip, Film, Key, Reel, Viewpoint
from referee.table.schema import CameraRecord

KIND: Final = "subbuteo-referee reel"
FORMAT: Final = 1
LARGEST_BYTES = 32 << 20
"""The listing of some thirty thousand calls."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class _File(_Record):
    file: Annotated[str, Field(pattern=rf"^{MEDIA}/[a-z0-9_.-]{{1,100}}\.(jpg|mp4)$")]
    size_bytes: PositiveInt

    def is_whole_in(self, folder: Path) -> bool:
        """A link could lead anywhere, and these files are served and sent."""
        path = folder / self.file
        with suppress(OSError):
            is_link = path.is_symlink() or path.parent.is_symlink()
            return not is_link and path.is_file() and path.stat().st_size == self.size_bytes
        return False


class _Viewpoint(_Record):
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
    def of(cls, key: Key, clip: Clip, folder: Path) -> Self:
        return cls(
            file=clip.file,
            size_bytes=_size_bytes(folder, clip.file),
            key=key,
            fps=clip.fps,
            times=clip.times,
            decisive=clip.decisive,
            size_px=clip.size_px,
        )

    def read(self) -> Clip:
        return Clip(self.file, self.fps, self.times, self.decisive, self.size_px)


class _Listing(_Record):
    kind: Literal["subbuteo-referee reel"]
    format: Literal[1]
    films: tuple[_Film, ...]
    close_ups: tuple[_CloseUp, ...]
    clips: tuple[_Clip, ...]


def read_reel(folder: Path) -> Reel:
    """Whatever is listed and still whole. Empty if there is no listing, or it is damaged."""
    listing = _listing(folder / LISTING)
    if listing is None:
        return Reel()
    return Reel(
        tuple(film.read() for film in listing.films if film.is_whole_in(folder)),
        {Key(*each.key): each.file for each in listing.close_ups if each.is_whole_in(folder)},
        {Key(*each.key): each.read() for each in listing.clips if each.is_whole_in(folder)},
    )


def check_room_for_reel(folder: Path) -> None:
    """The folder may be the user's own, with something else where the reel would go."""
    media, listing = folder / MEDIA, folder / LISTING
    if media.is_symlink() or media.is_file():
        trouble = f"{media} is a {'link' if media.is_symlink() else 'file'}, and the film needs a folder"
    elif media.exists() and not os.access(media, os.W_OK | os.X_OK):
        trouble = f"{media} is read-only"
    elif os.path.lexists(listing) and not is_of_kind(listing, KIND):
        trouble = f"{listing} is some other file"
    else:
        return
    raise InputError(f"{trouble}. Move it, and `referee matches open` will make the film.")


def add_to_reel(folder: Path, more: Reel) -> None:
    """List files that have been written. A film of the same name takes the old one's place."""
    reel = read_reel(folder)
    films = {film.file: film for film in (*reel.films, *more.films)}
    listing = _Listing(
        kind=KIND,
        format=FORMAT,
        films=tuple(_Film.of(film, folder) for film in sorted(films.values(), key=lambda film: film.from_t)),
        close_ups=tuple(
            _CloseUp(file=file, size_bytes=_size_bytes(folder, file), key=key)
            for key, file in {**reel.close_ups, **more.close_ups}.items()
        ),
        clips=tuple(_Clip.of(key, clip, folder) for key, clip in {**reel.clips, **more.clips}.items()),
    )
    write_whole(folder / LISTING, f"{listing.model_dump_json()}\n".encode())


def _listing(path: Path) -> _Listing | None:
    try:
        document = json.loads(read_start(path, LARGEST_BYTES))
    except (InputError, ValueError, RecursionError):
        return None
    version = document.get("format") if isinstance(document, dict) and document.get("kind") == KIND else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} was made by a newer referee (reel format {version}; this one reads {FORMAT}). Upgrade."
        )
    try:
        return _Listing.model_validate(document)
    except ValueError:
        return None


def _size_bytes(folder: Path, file: str) -> int:
    return (folder / file).stat().st_size
