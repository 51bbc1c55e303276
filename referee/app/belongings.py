"""The files that make up a match. A review's folder may hold the user's own things too."""

import os
import shutil
from fnmatch import fnmatch
from pathlib import Path

from referee.app.stored import publish
from referee.errors import InputError
from referee.match.history import History
from referee.store.layout import RECORD, REPORT, SOURCES, is_replaced
from referee.store.record import save_record
from referee.store.recordings import SourceRecording, save_sources, sources_of
from referee.store.reel import MEDIA, read_reel
from referee.store.summary import CACHE
from referee.store.uploads import RECORDINGS
from referee.video.recorder import SUFFIX

_NAMES = (REPORT, SOURCES, CACHE, f"{RECORD}-*", f"video-*{SUFFIX}")
"""Of a match folder's files, beyond those that `is_replaced` knows."""


def copy_match(folder: Path, history: History, draft: Path) -> None:
    """Recordings in the folder come too, and those elsewhere stay where they are."""
    home = folder.resolve()

    def copied(path: Path) -> Path:
        # A folder from somebody else could name, or link to, any file on this computer.
        if not (place := path.resolve()).is_relative_to(home) or not place.is_file():
            return path
        copy = draft / place.relative_to(home)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(place, copy)
        return copy

    try:
        written = (path for path in folder.iterdir() if is_replaced(path, folder) and path.name != RECORD)
        for path in (*written, *(folder / name for name in read_reel(folder).files)):
            copied(path)
        sources = [
            SourceRecording(tuple(map(copied, each.paths)), each.reading, each.offset_s)
            for each in sources_of(folder)
        ]
    except OSError as error:
        raise InputError(f"Cannot copy {folder} into the library: {error.strerror}.") from error
    save_record(history.transcript, draft / RECORD)
    save_sources(sources, draft, draft)
    publish(draft, history)


def is_spoken_for(path: Path, folder: Path) -> bool:
    """Whether writing `path` would spoil any match, or a recording of the one in `folder`."""
    place = Path(os.path.realpath(path))
    name = place.name.lower()  # Some disks take no notice of letter case.
    is_ours = is_replaced(place.parent / name, place.parent) or any(fnmatch(name, each) for each in _NAMES)
    if is_ours and os.path.lexists(place.parent / RECORD):
        return True
    if place.parent.name in (MEDIA, RECORDINGS) and os.path.lexists(place.parents[1] / RECORD):
        return True
    return os.path.lexists(place) and any(
        place.samefile(each) for source in sources_of(folder) for each in source.paths
    )
