"""Hidden folders in the library, for what is on its way in or out. One rename makes each move whole."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from referee.errors import InputError
from referee.store.names import dated

ABANDONED_S = 2 * 24 * 3600.0
"""Long enough to measure the table again tomorrow evening, and try a failed review once more."""


class Scratch(StrEnum):
    UPLOAD = ".upload-"
    DRAFT = ".draft-"
    DELETED = ".deleted-"

    def path_in(self, library: Path) -> Path:
        return library / f"{self}{secrets.token_hex(8)}"

    def make_in(self, library: Path) -> Path:
        path = self.path_in(library)
        with writing_to(library):
            path.mkdir(parents=True)
        return path


@contextmanager
def writing_to(library: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write to {library}: {error.strerror}.") from error


def remove(folder: Path) -> None:
    """Links are removed, not followed. Whatever will not go is left for a later sweep."""
    shutil.rmtree(folder, ignore_errors=True)


def sweep(library: Path) -> None:
    """Clears away what a power cut, or a user who gave up, left behind."""
    for kind in Scratch:
        for folder in library.glob(f"{kind}*"):
            with suppress(OSError):
                if kind is Scratch.DELETED or _is_abandoned(folder):
                    remove(folder)
    for folder in library.glob("*"):
        with suppress(OSError):
            if dated(folder.name) and _never_became_a_match(folder) and _is_abandoned(folder):
                remove(folder)


def contents(folder: Path | str) -> Iterator[tuple[str, os.stat_result]]:
    """Every file, however deep. Links are not followed, and what goes meanwhile is passed over."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from contents(entry.path)
            else:
                with suppress(OSError):
                    yield entry.name, entry.stat(follow_symlinks=False)


def _never_became_a_match(folder: Path) -> bool:
    """A review that is killed outright leaves its folder empty, or with a hidden draft."""
    return all(entry.name.startswith(".") for entry in folder.iterdir())


def _is_abandoned(folder: Path) -> bool:
    changed = max([folder.stat().st_mtime, *(stat.st_mtime for _, stat in contents(folder))])
    return time.time() - changed > ABANDONED_S
