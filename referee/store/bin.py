"""The library's bin, where deleted matches and uploads wait until they are restored or it is emptied.

Each lies, under the name that it had, in a numbered folder of `.bin`.
"""

import os
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.errors import InputError
from referee.store.drafts import Scratch, remove, writing_to
from referee.store.layout import BIN, contents, dated
from referee.store.summary import Result
from referee.store.uploads import Upload

ABANDONED_S = 2 * 24 * 3600.0
"""Far longer than any review, export or pause in an upload."""

_ID = re.compile(r"(\d+)-[0-9a-f]+", re.ASCII)
"""The number gives the order, whatever the clock says. The rest keeps an id from being used twice."""


@dataclass(frozen=True, slots=True)
class Binned:
    """A match or an upload in the bin."""

    id: str
    name: str
    """The match's, or that of the upload's first video."""
    is_upload: bool
    size_bytes: int
    result: Result | None
    """None for an upload, or a record that cannot be read."""


def binned_folders(library: Path) -> dict[str, Path]:
    """The folders in the bin, by id, from the last to be deleted to the first."""
    found = [
        (int(numbered[1]), folder)
        for folder in (library / BIN).glob("*/*")
        if (numbered := _ID.fullmatch(folder.parent.name)) and folder.is_dir() and not folder.is_symlink()
    ]
    return {folder.parent.name: folder for _, folder in sorted(found, reverse=True)}


def put_in_bin(folder: Path) -> None:
    """Moves one of a library's folders to its bin, in one step."""
    library = folder.parent
    last = int(next(iter(binned_folders(library)), "0").partition("-")[0])
    place = library / BIN / f"{last + 1}-{secrets.token_hex(3)}"
    try:
        place.mkdir(parents=True)
        folder.rename(place / folder.name)
    except OSError as error:
        with suppress(OSError):
            place.rmdir()
        raise InputError(f"Cannot move {folder.name} to the bin: {error.strerror}.") from error


def take_from_bin(folder: Path, to: Path) -> None:
    """Moves one of `binned_folders` back into the library."""
    with writing_to(to.parent):
        folder.rename(to)
    with suppress(OSError):
        os.utime(to)  # It is not abandoned.
        folder.parent.rmdir()


def destroy_bin(library: Path) -> None:
    """Destroys all that is in the bin. If that is cut short, no half match is left to be restored."""
    if not os.path.lexists(library / BIN):
        return
    try:
        (library / BIN).rename(doomed := Scratch.DELETED.path_in(library))
    except OSError:  # Even a new name takes room, which a full disk may not have.
        doomed = library / BIN
    remove(doomed)
    if os.path.lexists(doomed):
        raise InputError(f"Cannot remove all of {doomed}. Is some of it read-only, or in use?")


def discard_upload(upload: Upload) -> None:
    """Moves an upload to the bin, unless nothing of it ever arrived."""
    if upload.arrived_bytes:
        put_in_bin(upload.folder)
    else:
        remove(upload.folder)


def sweep(library: Path) -> None:
    """Clears away what a power cut, or a user who gave up, left behind. No video of theirs is destroyed."""
    for folder in library.glob("*"):
        with suppress(OSError, InputError):
            if folder.name.startswith(Scratch.UPLOAD):
                if not Upload(folder).videos and _is_abandoned(folder):
                    discard_upload(Upload(folder))
            elif folder.name.startswith(Scratch.DELETED) or (_is_draft(folder) and _is_abandoned(folder)):
                remove(folder)


def _is_draft(folder: Path) -> bool:
    """A review that is killed outright leaves its folder empty, or with a hidden draft."""
    if dated(folder.name):
        return all(entry.name.startswith(".") for entry in folder.iterdir())
    return folder.name.startswith(Scratch.DRAFT)


def _is_abandoned(folder: Path) -> bool:
    changed = max([folder.stat().st_mtime, *(stat.st_mtime for _, stat in contents(folder))])
    return time.time() - changed > ABANDONED_S
