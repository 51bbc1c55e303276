"""Changing folders in one step. What is on its way in or out is kept in a hidden folder until then."""

import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from referee.errors import InputError
from referee.store.layout import CALLS, PICTURE, RECORD, REPORT, SOURCES, TRACKS, is_report
from referee.store.locks import locked_if_possible
from referee.store.recordings import RecordingsFile
from referee.store.reel import read_reel

_DRAFT_PREFIX = ".unfinished-review-"
_LOCK = ".review.lock"


class Scratch(StrEnum):
    """The kinds of hidden folder in the library, by how their names begin."""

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
    """Puts any failure to write as one plain message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write to {library}: {error.strerror}.") from error


def remove(folder: Path) -> None:
    """Removes a folder, without following links. Whatever will not go is left for a later sweep."""
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A draft whose files replace the match in `folder`, if the block ends well.

    Files of the user's own that have the names of ours are left alone. A second draft at once is refused.
    """
    ours = {REPORT: is_report, SOURCES: RecordingsFile.is_at}
    theirs = [name for name in ours if os.path.lexists(folder / name) and not ours[name](folder / name)]
    earlier = [*(name for name in ours if ours[name](folder / name)), *read_reel(folder).files]
    is_new = False
    try:
        _check(folder, earlier)
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        busy = InputError(f"Another review is writing to {folder}. Wait for it, or choose another folder.")
        with (
            locked_if_possible(folder / _LOCK, busy),
            tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=folder) as draft,
        ):
            try:
                yield Path(draft)
            except InputError as error:
                # The draft will have gone by the time that this is read.
                error.args = (str(error).replace(f"{Path(draft).name}{os.sep}", ""),)
                raise
            for name in theirs:
                Path(draft, name).unlink(missing_ok=True)
            with _uninterrupted():
                _publish(Path(draft), folder, earlier)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # Succeeds only if the review failed and left it empty.


def share(folder: Path, draft: Path, names: Iterable[str]) -> None:
    """Links files into a draft. They are only ever replaced whole, so two matches can have one copy."""
    for name in names:
        if (folder / name).is_file():
            (draft / name).parent.mkdir(exist_ok=True)
            try:
                (draft / name).hardlink_to(folder / name)
            except OSError:
                shutil.copyfile(folder / name, draft / name)


def _check(folder: Path, earlier: Iterable[str]) -> None:
    """Refuses a folder that cannot take a review: now, rather than after an hour's work."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot write to {folder}: it is a file, and the review needs a folder.")
    for name in (CALLS, TRACKS, RECORD):
        if (folder / name).is_dir():
            raise InputError(f"Cannot write {folder / name}: it is a folder.")
    for inner in {(folder / name).parent for name in earlier}:
        if not os.access(inner, os.W_OK):
            raise InputError(f"Cannot write to {inner}: it is read-only.")


def _publish(draft: Path, folder: Path, earlier: Iterable[str]) -> None:
    stale = {path for path in folder.iterdir() if PICTURE.fullmatch(path.name) and path.is_file()}
    stale |= {folder / name for name in earlier}
    new = [path.relative_to(draft) for path in draft.rglob("*") if path.is_file()]
    for inner in {name.parent for name in new}:
        (folder / inner).mkdir(exist_ok=True)
    # The calls go first: if a spreadsheet has them locked, nothing has been changed yet.
    for name in sorted(new, key=lambda name: (name.name != CALLS, name.name != TRACKS)):
        stale.discard((draft / name).replace(folder / name))
    for path in stale:
        path.unlink(missing_ok=True)
    for inner in {path.parent for path in stale} - {folder}:
        with suppress(OSError):
            inner.rmdir()  # Succeeds only if nothing is left in it.
    for abandoned in folder.glob(f"{_DRAFT_PREFIX}*"):
        remove(abandoned)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignores Ctrl-C. Among the last few renames it would leave two reviews mixed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
