"""Which recordings a match was judged from, so that they can be found again: `recordings.json`."""

import hashlib
import itertools
import math
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from referee.errors import InputError
from referee.files import writing_whole
from referee.store.json_file import Frozen, JsonFile
from referee.store.layout import RECORD, RECORDINGS, SOURCES
from referee.store.reel import read_reel
from referee.video.recorder import SUFFIX, start_t
from referee.video.timing import ReadOptions

LIVE_VIDEOS = f"video-*{SUFFIX}"
SAME_FILM_S = 0.5
"""A film may begin a frame or two after the recording that it was made from."""
_SAMPLES, _SAMPLE_BYTES = 16, 1 << 16
"""No two videos agree in so much, and a Pi would take minutes to read the whole of one."""


@dataclass(frozen=True, slots=True)
class SourceRecording:
    """One recording of a match, in one file or several, and how it was read."""

    paths: tuple[Path, ...]
    reading: ReadOptions
    offset_s: float
    """What is added to the footage's times to give the match's."""


class _File(Frozen):
    path: str
    bytes: int

    def found_from(self, folder: Path) -> Path | None:
        """Where it is now, for the match in `folder`. The match that holds it may have been renamed."""
        if self._is_at(path := folder / self.path):
            return path
        holder = path.parents[1] if path.parent.name == RECORDINGS else path.parent
        if Path(self.path).is_absolute():
            with suppress(OSError, ValueError):
                places = (
                    record.parent / path.relative_to(holder) for record in holder.parent.glob(f"*/{RECORD}")
                )
                return min(filter(self._is_at, places), default=None)
        return None

    def _is_at(self, path: Path) -> bool:
        """Cameras use the same names again, so a file of another size is some other recording."""
        return os.path.isfile(path) and path.stat().st_size == self.bytes  # noqa: PTH113


class _Recording(Frozen):
    files: list[_File]
    fps: float | None
    slowed: float | None
    offset_s: float


class RecordingsFile(JsonFile):
    """Format 1 of `recordings.json`."""

    KIND = "subbuteo-referee recordings"

    recordings: list[_Recording]


def sources_of(folder: Path) -> list[SourceRecording]:
    """The match's recordings that are still there, in the order of play."""
    starts = {path: start_t(path) for path in folder.glob(LIVE_VIDEOS)}
    live = [SourceRecording((path,), ReadOptions(), t) for path, t in starts.items() if t is not None]
    # A live match's video may since have been reviewed into its own folder.
    return sorted(_listed(folder) or live, key=lambda source: source.offset_s)


def save_sources(sources: Iterable[SourceRecording], draft: Path, folder: Path) -> None:
    """Lists them in `draft`, for when it has become `folder`. A file in that folder moves about with it."""

    def described(path: Path) -> _File:
        place, home = path.resolve(), folder.resolve()
        name = place.relative_to(home) if place.is_relative_to(home) else place
        return _File(path=name.as_posix(), bytes=place.stat().st_size)

    recordings = [
        _Recording(
            files=[described(path) for path in source.paths],
            fps=source.reading.fps,
            slowed=source.reading.slowed,
            offset_s=source.offset_s,
        )
        for source in sources
        if all(path.is_file() for path in source.paths)
    ]
    RecordingsFile(recordings=recordings).save(draft / SOURCES)


def digest_of(videos: Iterable[Path]) -> str | None:
    """A hash that tells footage by its content, whatever it is called. None if it cannot all be read."""
    digest = hashlib.sha256()
    try:
        for video in videos:
            if not video.is_file():
                return None
            digest.update(b"%d:" % (size := video.stat().st_size))
            with video.open("rb") as file:
                for sample in range(_SAMPLES):
                    file.seek(max(size - _SAMPLE_BYTES, 0) * sample // (_SAMPLES - 1))
                    digest.update(file.read(_SAMPLE_BYTES))
    except OSError:
        return None
    return digest.hexdigest()


def videos_in(folder: Path, sources: Iterable[SourceRecording]) -> list[Path]:
    """Those of the recordings' files that are really in `folder`, and would go with it."""
    places = (path.resolve() for source in sources for path in source.paths)
    return [place for place in places if place.is_relative_to(folder.resolve())]


def hand_over(folder: Path, heir: Path) -> None:
    """Gives the match in `heir` its own copy of each video that it uses from `folder`.

    Where the disk allows, the copy is a hard link, which takes no room.
    """
    sources = _listed(heir)
    if not (needed := videos_in(folder, sources)):
        return
    (heir / RECORDINGS).mkdir(exist_ok=True)
    copies = {video: _copy_into(heir / RECORDINGS, video) for video in needed}
    own = [
        replace(each, paths=tuple(copies.get(path.resolve(), path) for path in each.paths))
        for each in sources
    ]
    save_sources(own, heir, heir)


def unfilmed(folder: Path) -> list[SourceRecording]:
    """The recordings that have no film yet: none begins between their start and the next recording's."""
    sources, starts = sources_of(folder), [film.from_t for film in read_reel(folder).films]
    ends = [*(source.offset_s for source in sources[1:]), math.inf]
    return [
        source
        for source, end_t in zip(sources, ends, strict=False)
        if not any(source.offset_s - SAME_FILM_S <= t < end_t - SAME_FILM_S for t in starts)
    ]


def _copy_into(folder: Path, video: Path) -> Path:
    names = itertools.chain([video.name], (f"{number}-{video.name}" for number in itertools.count(2)))
    for name in names:
        if not os.path.lexists(copy := folder / name):
            break
        if digest_of([copy]) == digest_of([video]):
            return copy
    try:
        copy.hardlink_to(video)
    except OSError:
        with video.open("rb") as original, writing_whole(copy) as file:
            shutil.copyfileobj(original, file)
    return copy


def _listed(folder: Path) -> list[SourceRecording]:
    listing = RecordingsFile.load(folder / SOURCES)
    try:
        return [
            SourceRecording(tuple(filter(None, paths)), ReadOptions(each.fps, each.slowed), each.offset_s)
            for each in (listing.recordings if listing else ())
            if all(paths := [file.found_from(folder) for file in each.files])
        ]
    except InputError:  # A rate that no video has.
        return []
