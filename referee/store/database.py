"""The match record as an SQLite file: its rows, its format number, and refusing what cannot be used."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from referee.errors import InputError
from referee.files import read_start
from referee.store.transcript import SECTIONS, Rows

APPLICATION_ID = int.from_bytes(b"Subb")
FORMAT = 2
"""A later release must put its number in the file itself before it starts a log, for this one to see."""
OLDEST_FORMAT = 1
"""Each format only adds to the one before, so an old record is read as it is."""
LOG_PAGES = 256
"""The log is folded into the file at a megabyte, which is every few minutes of play."""

_WAL_FLAG = slice(18, 19)
"""The byte of SQLite's header that is 2 while a file has a write-ahead log."""
_ANY_WRITE_PERMISSION = 0o222


def image(rows: Rows) -> bytes:
    """A whole record, as the content of one file."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
        for section in SECTIONS:
            columns = "id INTEGER PRIMARY KEY, body TEXT NOT NULL, crc INTEGER NOT NULL"
            connection.execute(f'CREATE TABLE "{section}" ({columns})')
        append(connection, rows, dict.fromkeys(SECTIONS, 0))
        return connection.serialize()


def append(connection: sqlite3.Connection, rows: Rows, written: Mapping[str, int]) -> None:
    """Add the rows beyond those written: all of them, or none."""
    connection.execute("BEGIN")
    with connection:
        for section, count in written.items():
            new = enumerate(rows[section][count:], count + 1)
            # A commit that was reported as failed may have been made, so a row may come twice.
            connection.executemany(
                f'INSERT OR REPLACE INTO "{section}" VALUES (?, CAST(? AS TEXT), ?)',
                ((number, body, zlib.crc32(body)) for number, body in new),
            )


def cut_back(connection: sqlite3.Connection, kept: Mapping[str, int]) -> None:
    connection.execute("BEGIN")
    with connection:
        for section, count in kept.items():
            connection.execute(f'DELETE FROM "{section}" WHERE id > ?', (count,))


def read_rows(connection: sqlite3.Connection, path: Path) -> Rows:
    """SQLite checks its own structure but not what it holds, hence the checksums."""
    rows: Rows = {}
    with _explained(path):
        # The header has been checked, but the log has the last word.
        _refuse_newer(path, format_of(connection))
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path)
        for section in SECTIONS:
            query = f'SELECT id, CAST(body AS BLOB), crc FROM "{section}" ORDER BY id'
            found = connection.execute(query).fetchall()
            if any(row != (n, row[1], zlib.crc32(row[1] or b"")) for n, row in enumerate(found, 1)):
                raise damaged(path)
            rows[section] = [body for _, body, _ in found]
    return rows


def open_to_read(path: Path) -> sqlite3.Connection:
    """A record that was never closed has to be written to, to take in its log."""
    _check(path)
    if not (log_of(path) or has_lost_its_log(path)):
        return _connect(path, "mode=ro")
    if not _is_writable(path):
        raise InputError(
            f"{path} was not closed, and is read-only. Copy it, with any {path.name}-wal, to a folder that "
            "can be written."
        )
    return open_to_write(path)


def open_to_write(path: Path) -> sqlite3.Connection:
    """Nothing else can use the file until `close`."""
    _check(path)
    if not _is_writable(path):
        raise InputError(f"Cannot add to {path}: it, or its folder, is read-only.")
    connection = _connect(path, "mode=rw")
    try:
        with _explained(path):
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # Without it, macOS leaves data in the disk's cache.
            connection.executescript("BEGIN EXCLUSIVE; COMMIT")
    except InputError:
        connection.close()
        raise
    return connection


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def set_format(connection: sqlite3.Connection, version: int = FORMAT) -> None:
    if format_of(connection) != version:
        connection.execute(f"PRAGMA user_version = {version}")


def start_log(connection: sqlite3.Connection, path: Path) -> None:
    """With a write-ahead log, a commit costs one sync rather than three."""
    if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        # SQLite would mark the file before it made the log, and a crash between would look like a lost log.
        _wal(path).touch()
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(f"PRAGMA wal_autocheckpoint = {LOG_PAGES}")


def close(connection: sqlite3.Connection, path: Path) -> None:
    """Fold the log into the file. If there is no room for that, it stays beside it and nothing is lost."""
    with closing(connection), suppress(sqlite3.Error, OSError):
        connection.execute("PRAGMA journal_mode = DELETE")
        if _wal(path).stat().st_size == 0:  # It was made, and never used.
            _wal(path).unlink()


def log_of(path: Path) -> Path | None:
    """The file that SQLite keeps beside a record that is open, or was never closed."""
    logs = (_wal(path), Path(f"{os.path.realpath(path)}-journal"))
    return next(filter(os.path.exists, logs), None)


def has_lost_its_log(path: Path) -> bool:
    return log_of(path) is None and read_start(path, _WAL_FLAG.stop)[_WAL_FLAG] == b"\x02"


def check_replaceable(path: Path) -> None:
    """A finished record may give way to another, unless it is from a newer release."""
    if log := log_of(path):
        raise InputError(
            f"{path} is the record of a match that is still going on, or was cut off ({log.name} is beside "
            "it). Resume it, or choose another name."
        )
    with suppress(sqlite3.Error):
        _refuse_newer(path, _format(path))


def damaged(path: Path) -> InputError:
    return InputError(f"The match record {path} is cut short or damaged.")


def _wal(path: Path) -> Path:
    return Path(f"{os.path.realpath(path)}-wal")


def _check(path: Path) -> None:
    # Closing any file of our own would drop SQLite's locks on it, if this process is the one writing it.
    if not (log_of(path) and path.is_file()) and not read_start(path, 1):
        raise InputError(f"{path} is empty.")
    with _explained(path):
        version = _format(path)
    if version is None:
        raise _not_a_record(path)
    _refuse_newer(path, version)
    if version < OLDEST_FORMAT:
        raise damaged(path)


def _format(path: Path) -> int | None:
    """Read from the header alone, in a way that changes no file and makes none."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
        # This lets the file be shorter than its header says, as it is while the log is being folded in.
        connection.execute("PRAGMA writable_schema = ON")
        if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            return None
        return format_of(connection)


def _refuse_newer(path: Path, version: int | None) -> None:
    if version is not None and version > FORMAT:
        raise InputError(
            f"{path} was made by a newer referee (record format {version}; this one reads {FORMAT}). "
            "Upgrade to open it."
        )


def _not_a_record(path: Path) -> InputError:
    return InputError(f"{path} is not a match record. `referee review` leaves one as match.db.")


def _is_writable(path: Path) -> bool:
    """Root may write anything, but a file marked read-only was marked for a reason."""
    marked = not path.stat().st_mode & _ANY_WRITE_PERMISSION
    return not marked and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    with _explained(path):
        uri = f"{path.absolute().as_uri()}?{mode}"
        return sqlite3.connect(uri, uri=True, timeout=0, isolation_level=None, check_same_thread=False)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damage.
        raise damaged(path) from error
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise InputError(f"{path} is in use by another referee, or another program.") from error
            case sqlite3.SQLITE_NOTADB:
                raise _not_a_record(path) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR:
                raise damaged(path) from error
            case _:
                raise InputError(f"Cannot open {path}: {error}.") from error
