"""The folder that a review is written to. Earlier output stays whole until the new is complete."""

import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.errors import InputError
from referee.files import read_start

CALLS = "calls.jsonl"
TRACKS = "tracks.csv"
RECORD = "match.db"
SOURCES = "recordings.json"

_DRAFT_PREFIX = ".unfinished-review-"
_KIND_WITHIN_BYTES = 200
_PICTURE = re.compile(r"call-\d{3,}-[a-z_]+\.jpg")

REPORT = "index.html"

_SIGNATURE = '<meta name="generator" content="Subbuteo referee">'
_SIGNED_WITHIN_BYTES = 512


def picture_name(number: int, kind: str) -> str:
    return f"call-{number:03d}-{kind}.jpg"


def is_replaced(path: Path, folder: Path) -> bool:
    """Whether publishing a review in `folder` would write over `path`, or remove it."""
    named = path.name in (CALLS, TRACKS, RECORD) or bool(_PICTURE.fullmatch(path.name))
    return named and path.resolve().parent == folder.resolve()


def is_of_kind(path: Path, kind: str) -> bool:
    """Whether it begins as our JSON files of that kind do, and so is ours to replace even if damaged."""
    return path.is_file() and kind.encode() in read_start(path, _KIND_WITHIN_BYTES)


@contextmanager
def drafting(folder: Path, earlier: Collection[str] = ()) -> Iterator[Path]:
    """A scratch folder whose files replace the review in `folder`, if the block ends well.

    `earlier` names that review's files, beyond those that can be told by their names.
    """
    is_new = False
    try:
        _check(folder, earlier)
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=folder) as draft:
            try:
                yield Path(draft)
            except InputError as error:
                # The draft will have gone by the time that this is read.
                error.args = (str(error).replace(f"{Path(draft).name}{os.sep}", ""),)
                raise
            with _uninterrupted():
                _publish(Path(draft), folder, earlier)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # Succeeds only if the review failed and left it empty.


def _check(folder: Path, earlier: Iterable[str]) -> None:
    """Find out now, rather than after an hour's work."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot write to {folder}: it is a file, and the review needs a folder.")
    for name in (CALLS, TRACKS, RECORD):
        if (folder / name).is_dir():
            raise InputError(f"Cannot write {folder / name}: it is a folder.")
    for inner in {(folder / name).parent for name in earlier}:
        if not os.access(inner, os.W_OK):
            raise InputError(f"Cannot write to {inner}: it is read-only.")


def _publish(draft: Path, folder: Path, earlier: Iterable[str]) -> None:
    stale = {path for path in folder.iterdir() if _PICTURE.fullmatch(path.name) and path.is_file()}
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
        shutil.rmtree(abandoned, ignore_errors=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C among the last few renames would leave two reviews mixed, and the work is done anyway."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def is_report(path: Path) -> bool:
    """Whether the file is a page that we wrote, and so ours to replace."""
    try:
        with path.open("rb") as file:
            return _SIGNATURE.encode() in file.read(_SIGNED_WITHIN_BYTES)
    except OSError:
        return False
