"""Each match's result, kept beside its record so that a long list need not judge every match again."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from referee import __version__
from referee.errors import InputError
from referee.files import read_start, write_whole
from referee.library.summary import Result
from referee.match.account import Account
from referee.match.database import log_of
from referee.match.record import read_record
from referee.review.folder import RECORD

CACHE = "summary.json"
LARGEST_BYTES = 1 << 16
SETTLED_S = 2.0
"""A memory card's clock ticks this slowly, so a younger record could change again and look the same."""


class InPlayError(InputError):
    """A referee holds the record, and nobody else can use it."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The match {name} is in play. Start another match, or stop the referee, first.")


class _Key(BaseModel):
    referee: str
    """Another release may judge the same record differently."""
    record_bytes: int
    record_changed_ns: int


class _Cache(BaseModel):
    kind: Literal["subbuteo-referee summary"] = "subbuteo-referee summary"
    format: Literal[1] = 1
    key: _Key
    result: Result


def result_of(folder: Path) -> Result:
    """Not for a record that this process holds: reading it would drop the lock."""
    record = folder / RECORD
    key = _key(record)
    if key and (cached := _cached(folder, key)):
        check_not_in_play(folder)
        return cached
    try:
        result = Result.of(Account(*read_record(record, warn=lambda _: None), record))
    except InputError as error:
        if _is_busy(error.__cause__):
            raise InPlayError(folder.name) from error
        raise
    if key and key == _key(record):
        with suppress(InputError):
            write_whole(folder / CACHE, _Cache(key=key, result=result).model_dump_json(indent=1).encode())
    return result


def check_not_in_play(folder: Path) -> None:
    uri = f"{(folder / RECORD).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=0)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        if _is_busy(error):
            raise InPlayError(folder.name) from error


def _is_busy(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def _key(record: Path) -> _Key | None:
    """None while the file's size and time do not vouch for what it holds."""
    with suppress(OSError):
        stat = record.stat()
        if not log_of(record) and abs(time.time() - stat.st_mtime) >= SETTLED_S:
            return _Key(referee=__version__, record_bytes=stat.st_size, record_changed_ns=stat.st_mtime_ns)
    return None


def _cached(folder: Path, key: _Key) -> Result | None:
    try:
        cache = _Cache.model_validate_json(read_start(folder / CACHE, LARGEST_BYTES))
    except (InputError, ValueError):
        return None
    return cache.result if cache.key == key else None
