"""Which recordings a match was judged from, so that they can be found again."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.files import read_start, write_whole
from referee.store.layout import SOURCES, is_of_kind
from referee.video.recorder import SUFFIX, start_t
from referee.video.timing import ReadOptions

KIND = "subbuteo-referee recordings"
FORMAT = 1
LARGEST_BYTES = 1 << 20
"""Thousands of files."""


@dataclass(frozen=True, slots=True)
class SourceRecording:
    paths: tuple[Path, ...]
    reading: ReadOptions
    offset_s: float
    """What is added to the footage's times to give the match's."""


def sources_of(folder: Path) -> list[SourceRecording]:
    """Those that are still there, in the order of play."""
    starts = {path: start_t(path) for path in folder.glob(f"video-*{SUFFIX}")}
    live = [SourceRecording((path,), ReadOptions(), t) for path, t in starts.items() if t is not None]
    listed = _listed(folder)
    # A live match's video may since have been reviewed into its own folder.
    return sorted(listed or live, key=lambda source: source.offset_s)


def save_sources(sources: Iterable[SourceRecording], draft: Path, folder: Path) -> None:
    """Written in `draft`, for when it has become `folder`. A file in that folder moves about with it."""

    def described(path: Path) -> dict[str, object]:
        place, home = path.resolve(), folder.resolve()
        name = place.relative_to(home) if place.is_relative_to(home) else place
        return {"path": name.as_posix(), "bytes": place.stat().st_size}

    recordings = [
        {
            "files": [described(path) for path in source.paths],
            "fps": source.reading.fps,
            "slowed": source.reading.slowed,
            "offset_s": source.offset_s,
        }
        for source in sources
        if all(path.is_file() for path in source.paths)
    ]
    document = {"kind": KIND, "format": FORMAT, "recordings": recordings}
    write_whole(draft / SOURCES, json.dumps(document, indent=1).encode())


def is_list_of_sources(path: Path) -> bool:
    return is_of_kind(path, KIND)


def _listed(folder: Path) -> list[SourceRecording]:
    """A damaged list names nothing: the match itself does not depend on it."""
    path = folder / SOURCES
    try:
        if not is_list_of_sources(path):
            return []
        document = json.loads(read_start(path, LARGEST_BYTES))
        if document["format"] <= FORMAT:
            return [source for given in document["recordings"] if (source := _source(given, folder))]
    except (InputError, ValueError, LookupError, TypeError, OSError, RecursionError):
        return []
    raise InputError(
        f"{path} was made by a newer referee (format {document['format']}; this one reads {FORMAT}). "
        "Upgrade to open it."
    )


def _source(given: dict[str, Any], folder: Path) -> SourceRecording | None:
    """Cameras use the same names again, so a file of another size is some other recording."""
    sizes = [(folder / file["path"], file["bytes"]) for file in given["files"]]
    if not all(path.is_file() and path.stat().st_size == size for path, size in sizes):
        return None
    reading = ReadOptions(given["fps"], given["slowed"])
    return SourceRecording(tuple(path for path, _ in sizes), reading, float(given["offset_s"]))
