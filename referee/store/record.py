"""The match record, written in place as play goes so that a crash or a power cut loses no call."""

import errno
import math
import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from referee.errors import InputError
from referee.events import Event
from referee.files import write_whole
from referee.match.history import Entry
from referee.match.ports import Decision
from referee.progress import Warn
from referee.rules import Happening
from referee.store import database
from referee.store.transcript import Transcript

SYNC_S = 3.0
"""Events that draw no call wait this long, to spare an SD card. The clock can lose about as much."""

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_record(path: Path, warn: Warn) -> tuple[Transcript, list[Entry]]:
    connection, transcript, entries = _opened(path, database.open_to_read, warn)
    database.close(connection, path)
    return transcript, entries


def save_record(transcript: Transcript, path: Path) -> None:
    write_whole(path, database.image(transcript.rows))


class Record:
    """A `Scribe`. Make one with `create` or `reopen`, use it from one thread at a time, and close it."""

    def __init__(
        self, path: Path, transcript: Transcript, warn: Warn, connection: sqlite3.Connection | None = None
    ) -> None:
        self.path, self.transcript = path, transcript
        self._warn, self._connection = warn, connection
        self._found = None if connection is None else self._counts()
        """How many rows there were in a record that was reopened."""
        self._found_format = database.FORMAT if connection is None else database.format_of(connection)
        self._written = self._found
        self._tried_t = -math.inf
        self._has_warned = False

    @classmethod
    def create(cls, path: Path, transcript: Transcript, warn: Warn) -> Self:
        if os.path.lexists(path):
            raise InputError(f"{path} exists already. Carry on with it by --resume, or choose another name.")
        database.check_replaceable(path)
        record = cls(path, transcript, warn)
        try:
            record._store()
        except (InputError, OSError, sqlite3.Error) as error:
            if isinstance(error, InputError) and getattr(error.__cause__, "errno", None) not in _NO_ROOM:
                raise
            record._warn_once(error)
        return record

    @classmethod
    def reopen(cls, path: Path, warn: Warn) -> tuple[Self, list[Entry]]:
        """With it comes what it holds. Nothing is added until there is something to write."""
        connection, transcript, entries = _opened(path, database.open_to_write, warn)
        return cls(path, transcript, warn, connection), entries

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_whole(self) -> bool:
        """Whether all that has been heard is on the disk."""
        return self._written == self._counts()

    def write(self, happening: Happening, heard_t: float, decisions: Sequence[Decision]) -> None:
        self.transcript.write(happening, heard_t, decisions)
        if decisions or not isinstance(happening, Event) or heard_t - self._tried_t >= SYNC_S:
            self._tried_t = heard_t
            self._try_to_store()

    def close(self) -> None:
        if not self.is_whole:
            self._try_to_store()
        if self._connection:
            database.close(self._connection, self.path)
            self._connection = None

    def abandon(self) -> None:
        """Close, leaving things as they were found: the recording was not of this match after all."""
        if self._connection:
            if self._found:
                with suppress(sqlite3.Error):
                    database.cut_back(self._connection, self._found)
                    database.set_format(self._connection, self._found_format)
            database.close(self._connection, self.path)
            if not self._found:
                self.path.unlink(missing_ok=True)
        self._connection, self._written = None, self._counts()

    def _counts(self) -> dict[str, int]:
        return {section: len(rows) for section, rows in self.transcript.rows.items()}

    def _try_to_store(self) -> None:
        try:
            self._store()
        except (InputError, OSError, sqlite3.Error) as error:
            self._warn_once(error)

    def _store(self) -> None:
        """The whole backlog goes in one transaction, so the record may stop short but never has a gap."""
        counts = self._counts()
        if self._written is None:
            # Made whole and then named, so that there is never half a record.
            save_record(self.transcript, self.path)
            self._written = counts
        if self._connection is None:
            self._connection = database.open_to_write(self.path)
        database.set_format(self._connection)
        database.start_log(self._connection, self.path)
        database.append(self._connection, self.transcript.rows, self._written)
        self._written = counts

    def _warn_once(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            cause = getattr(error.__cause__ or error, "strerror", None) or str(error).rstrip(".")
            self._warn(
                f"Cannot write to {self.path}: {cause}. Refereeing goes on, and the record will catch up "
                "if that is put right."
            )


def _opened(
    path: Path, connect: Callable[[Path], sqlite3.Connection], warn: Warn
) -> tuple[sqlite3.Connection, Transcript, list[Entry]]:
    lost_its_log = database.has_lost_its_log(path)
    connection = connect(path)
    try:
        transcript = Transcript(database.read_rows(connection, path))
        entries = transcript.entries()
    except BaseException as error:
        connection.close()
        if isinstance(error, ValueError | LookupError | TypeError):
            raise database.damaged(path) from error
        raise
    if lost_its_log:
        warn(f"{path} was not closed, and {path.name}-wal is not beside it: its last minutes may be missing.")
    return connection, transcript, entries
