"""The match record as an SQLite file: its rows, its format number, and refusing what cannot be used.

One referee at a time may write, and holds a lock file beside the record. Anybody may read meanwhile.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from urllib.parse import quote

from referee.errors import InputError, check_format
from referee.files import read_start
from referee.store.layout import RECORD
from referee.store.locks import locked
from referee.store.transcript import SECTIONS, Rows

APPLICATION_ID = int.from_bytes(b"Subb")
FORMAT = 3
"""A later release must put its number in the file itself before it starts a log, for this one to see."""
OLDEST_FORMAT = 1
"""Each format only adds to the one before, so an old record is read as it is. See `migration`."""
LOG_PAGES = 256
"""The log is folded into the file at a megabyte, which is every few minutes of play."""

PATIENCE_S = 1.0
"""How long to wait for a lock. A reader, or a correction, holds one for far less."""

_WAL_FLAG = slice(18, 19)
"""The byte of SQLite's header that is 2 while a file has a write-ahead log."""
_ANY_WRITE_PERMISSION = 0o222


class InPlayError(InputError):
    """A referee is writing to the record, so nobody else may change or remove it."""

    def __init__(self, match: Path) -> None:
        name = match.absolute().parent.name if match.name == RECORD else match.name
        super().__init__(f"The match {name} is in play. Finish it, or stop the referee, first.")


def image(rows: Rows, footage_digest: str | None = None) -> bytes:
    """A whole record, as the content of one file. A review notes in it which footage it judged."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
        for section in SECTIONS:
            columns = "id INTEGER PRIMARY KEY, body TEXT NOT NULL, crc INTEGER NOT NULL"
            connection.execute(f'CREATE TABLE "{section}" ({columns})')
        append(connection, rows, dict.fromkeys(SECTIONS, 0))
        if footage_digest:
            connection.execute("CREATE TABLE footage AS SELECT ? AS digest", (footage_digest,))
        return connection.serialize()


def read_footage_digest(path: Path) -> str | None:
    """What `image` noted, if anything."""
    with reading(path) as connection, suppress(sqlite3.Error):
        return next((str(digest) for (digest,) in connection.execute("SELECT digest FROM footage")), None)
    return None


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


def read_rows(connection: sqlite3.Connection, path: Path, sections: Sequence[str] = SECTIONS) -> Rows:
    """Every row, checked against its checksum: SQLite checks its own structure but not what it holds."""
    rows: Rows = {}
    with _explained(path):
        connection.execute("BEGIN")  # All the tables as they were at one moment, though play goes on.
        # The header has been checked, but the log has the last word.
        check_format(path, format_of(connection), FORMAT)
        if sections is SECTIONS and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path)
        for section in sections:
            query = f'SELECT id, CAST(body AS BLOB), crc FROM "{section}" ORDER BY id'
            found = connection.execute(query).fetchall()
            if any(row != (n, row[1], zlib.crc32(row[1] or b"")) for n, row in enumerate(found, 1)):
                raise damaged(path)
            rows[section] = [body for _, body, _ in found]
        connection.execute("COMMIT")
    return rows


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A record that a crash left open has to be written to, to take in its log."""
    _check(path)
    if (log_of(path) or has_lost_its_log(path)) and not is_in_play(path):
        if not _is_writable(path):
            raise InputError(
                f"{path} was not closed, and is read-only. Copy it, with any {path.name}-wal, to a folder "
                "that can be written."
            )
        with suppress(InPlayError), writing(path):
            pass
    with closing(_connect(path, "mode=ro")) as connection:
        yield connection


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Nobody else may write meanwhile. The log is folded into the file at the end."""
    _check(path)
    if not _is_writable(path):
        raise InputError(f"Cannot add to {path}: it, or its folder, is read-only.")
    with _locked(path, PATIENCE_S), closing(_connect(path, "mode=rw")) as connection:
        with _explained(path):
            check_format(path, format_of(connection), FORMAT)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # Without it, macOS leaves data in the disk's cache.
        try:
            yield connection
        finally:
            _fold_log(connection, path)


def is_in_play(path: Path) -> bool:
    """Whether a referee is writing to the record. It serves for one that is damaged, or newer, too."""
    try:
        with _locked(path, 0) if os.path.lexists(_beside(path, "lock")) else nullcontext():
            return False
    except InputError:
        return True


@contextmanager
def _locked(path: Path, patience_s: float) -> Iterator[None]:
    """The lock dies with its process. Its file is removed, so that a closed record is one file."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(_beside(path, "lock"), InPlayError(path), patience_s))
        except OSError as error:
            raise InputError(f"Cannot add to {path}: {error.strerror}.") from error
        yield


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def set_format(connection: sqlite3.Connection, version: int = FORMAT) -> None:
    if format_of(connection) != version:
        connection.execute(f"PRAGMA user_version = {version}")


def start_log(connection: sqlite3.Connection, path: Path) -> None:
    """Turns on the write-ahead log, with which a commit costs one sync rather than three."""
    if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        # SQLite would mark the file before it made the log, and a crash between would look like a lost log.
        _beside(path, "wal").touch()
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(f"PRAGMA wal_autocheckpoint = {LOG_PAGES}")


def _fold_log(connection: sqlite3.Connection, path: Path) -> None:
    """If there is no room for that, the log stays beside the file and nothing is lost."""
    deadline_s = time.monotonic() + PATIENCE_S
    with suppress(sqlite3.Error, OSError):
        connection.rollback()
        while True:
            try:
                connection.execute("PRAGMA journal_mode = DELETE")
                break
            except sqlite3.OperationalError as error:
                # Here SQLite does not wait for a reader to finish.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline_s:
                    raise
                time.sleep(PATIENCE_S / 100)
        if _beside(path, "wal").stat().st_size == 0:  # It was made, and never used.
            _beside(path, "wal").unlink()


def log_of(path: Path) -> Path | None:
    """The file that SQLite keeps beside a record that is open, or was never closed."""
    return next(filter(os.path.exists, (_beside(path, "wal"), _beside(path, "journal"))), None)


def has_lost_its_log(path: Path) -> bool:
    return log_of(path) is None and read_start(path, _WAL_FLAG.stop)[_WAL_FLAG] == b"\x02"


def check_replaceable(path: Path) -> None:
    """Refuses to let a record be replaced if it is open, was cut off, or is from a newer release."""
    if log := log_of(path):
        raise InputError(
            f"{path} is the record of a match that is still going on, or was cut off ({log.name} is beside "
            "it). Resume it, or choose another name."
        )
    with suppress(sqlite3.Error):
        check_format(path, _format(path), FORMAT)


def damaged(path: Path) -> InputError:
    return InputError(f"The match record {path} is cut short or damaged.")


def _beside(path: Path, ending: str) -> Path:
    return Path(f"{os.path.realpath(path)}-{ending}")


def _check(path: Path) -> None:
    # Closing any file of our own would drop SQLite's locks on it, if this process is the one writing it.
    if not (log_of(path) and path.is_file()) and not read_start(path, 1):
        raise InputError(f"{path} is empty.")
    with _explained(path):
        version = _format(path)
    if version is None:
        raise _not_a_record(path)
    check_format(path, version, FORMAT)
    if version < OLDEST_FORMAT:
        raise damaged(path)


def _format(path: Path) -> int | None:
    """The format in the header, or None for some other database. No file is changed or made."""
    with closing(sqlite3.connect(_uri(path, "mode=ro&immutable=1"), uri=True)) as connection:
        # This lets the file be shorter than its header says, as it is while the log is being folded in.
        connection.execute("PRAGMA writable_schema = ON")
        if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            return None
        return format_of(connection)


def _not_a_record(path: Path) -> InputError:
    return InputError(f"{path} is not a match record. `referee review` leaves one as match.db.")


def _is_writable(path: Path) -> bool:
    """Whether it may be written. Root may write anything, but a read-only mark was made for a reason."""
    marked = not path.stat().st_mode & _ANY_WRITE_PERMISSION
    return not marked and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _uri(path: Path, query: str) -> str:
    """Not `Path.as_uri`, which gives a Windows network share a host name that SQLite refuses."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?{query}"


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    with _explained(path):
        return sqlite3.connect(
            _uri(path, mode), uri=True, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False
        )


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
