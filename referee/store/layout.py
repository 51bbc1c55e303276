"""The layout of the library and of a match folder: what each file is called, and which are ours."""

import itertools
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from referee.errors import InputError
from referee.files import read_start

RECORD = "match.db"
CALLS = "calls.jsonl"
TRACKS = "tracks.csv"
REPORT = "index.html"
SOURCES = "recordings.json"
CACHE = "summary.json"
RECORDINGS = "recordings"
"""The folder of the videos that were uploaded."""
BIN = ".bin"
"""The library's folder of what has been deleted."""
PICTURE = re.compile(r"call-\d{3,}-[a-z_]+\.jpg")

REPORT_SIGNATURE = '<meta name="generator" content="Subbuteo referee">'
_SIGNED_WITHIN_BYTES = 512
"""A file of ours says so this near its start."""
_STAMP = "%Y-%m-%d-%H%M"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{4})(?:-(\d+))?", re.ASCII)


def picture_name(number: int, kind: str) -> str:
    return f"call-{number:03d}-{kind}.jpg"


def is_replaced(path: Path, folder: Path) -> bool:
    """Whether publishing a review in `folder` would write over `path`, or remove it."""
    named = path.name in (CALLS, TRACKS, RECORD) or bool(PICTURE.fullmatch(path.name))
    return named and path.resolve().parent == folder.resolve()


def is_signed(path: Path, signature: str) -> bool:
    """Whether the file begins as ours of some kind do, and so is ours to replace even if it is damaged."""
    with suppress(InputError, OSError):
        return path.is_file() and signature.encode() in read_start(path, _SIGNED_WITHIN_BYTES)
    return False


def is_report(path: Path) -> bool:
    return is_signed(path, REPORT_SIGNATURE)


def names_for_now() -> Iterator[str]:
    """Names for a match that begins this minute. A Pi has no clock of its own, so some may be taken."""
    stamp = datetime.now().strftime(_STAMP)
    return (stamp if n == 1 else f"{stamp}-{n}" for n in itertools.count(1))


def fits_an_address(name: str) -> bool:
    """Whether a folder's name can go in a URL. The user's own may hold control codes, or stray bytes."""
    return not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)


def dated(name: str) -> tuple[datetime, int] | None:
    """The minute in a folder's name, and its place among that minute's. None for a name of the user's own."""
    found = _NAME.fullmatch(name)
    try:
        return (datetime.strptime(found[1], _STAMP), int(found[2] or 1)) if found else None
    except ValueError:
        return None


def contents(folder: Path | str) -> Iterator[tuple[str, os.stat_result]]:
    """Every file, however deep. Links are not followed, and what goes meanwhile is passed over."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from contents(entry.path)
            else:
                with suppress(OSError):
                    yield entry.name, entry.stat(follow_symlinks=False)
