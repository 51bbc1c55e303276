"""The match record: a transcript on disk, written as play goes so that a power cut loses no call."""

import errno
import math
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from referee.errors import InputError
from referee.events import Event
from referee.files import check_writable, write_whole
from referee.match.history import History
from referee.match.ports import Decision
from referee.match.scoresheet import Heading
from referee.progress import Warn
from referee.rules import Happening
from referee.store import database
from referee.store.transcript import Rows, Transcript, heading_in, opening_rows

SYNC_S = 3.0
"""Events that draw no call wait this long, to spare an SD card. The clock can lose about as much."""

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_rows(path: Path, warn: Warn) -> Rows:
    """All that a record holds at this moment, even while a referee is adding to it."""
    with _opening(path, warn), database.reading(path) as connection:
        return database.read_rows(connection, path)


def history_in(rows: Rows, path: Path) -> History:
    """The match in rows that were read from `path`."""
    with _decoding(path):
        transcript = Transcript(rows, path)
        entries = transcript.entries()
    return History(transcript.heading, entries, path)


def read_record(path: Path, warn: Warn) -> History:
    return history_in(read_rows(path, warn), path)


def read_heading(path: Path) -> Heading | None:
    """A record's heading without its table, which is quick to read. None if it cannot be read."""
    with suppress(InputError), _decoding(path), database.reading(path) as connection:
        return heading_in(database.read_rows(connection, path, ["match"])["match"])
    return None


def save_record(transcript: Transcript, path: Path, footage_digest: str | None = None) -> None:
    write_whole(path, database.image(transcript.rows, footage_digest))


def check_new_record(path: Path) -> None:
    """Refuses a path at which no match can be begun. Nothing is written."""
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Carry on with it by --resume, or choose another name.")
    database.check_replaceable(path)
    check_writable(path)


class Record(Transcript):
    """A transcript that keeps its file up to date. Every match is begun by `create` or resumed by `reopen`.

    Play it through its `umpire`, from one thread at a time, and close it.
    """

    def __init__(self, rows: Rows, path: Path, warn: Warn) -> None:
        super().__init__(rows, path)
        self._warn, self._held = warn, ExitStack()
        self._connection: sqlite3.Connection | None = None
        self._written: dict[str, int] | None = None
        self._as_found: tuple[dict[str, int], int] | None = None
        """The numbers of rows, and the format, of a record that was reopened."""
        self._tried_t = -math.inf
        self._has_warned = False

    @classmethod
    def create(cls, path: Path, heading: Heading, warn: Warn) -> Self:
        """A new match. It goes ahead on a full disk, and is stored when there is room."""
        check_new_record(path)
        record = cls(opening_rows(heading), path, warn)
        _ = record.umpire  # A match that cannot be played leaves no file.
        try:
            record._store()
        except (InputError, OSError, sqlite3.Error) as error:
            if isinstance(error, InputError) and getattr(error.__cause__, "errno", None) not in _NO_ROOM:
                raise
            record._warn_once(error)
        return record

    @classmethod
    def reopen(cls, path: Path, warn: Warn) -> Self:
        """A stored match, as it was left. Nothing is added until there is something to write."""
        with _opening(path, warn), ExitStack() as held:
            connection = held.enter_context(database.writing(path))
            rows = database.read_rows(connection, path)
            with _decoding(path):
                record = cls(rows, path, warn)
            record.found = history_in(rows, path)
            record._held, record._connection, record._written = held.pop_all(), connection, record._counts()
            record._as_found = record._written, database.format_of(connection)
            return record

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_whole(self) -> bool:
        """Whether all that has been heard is on the disk."""
        return self._written == self._counts()

    def write(
        self, happening: Happening, heard_t: float, decisions: Sequence[Decision], is_over: bool
    ) -> None:
        super().write(happening, heard_t, decisions, is_over)
        if decisions or not isinstance(happening, Event) or heard_t - self._tried_t >= SYNC_S:
            self._tried_t = heard_t
            self._try_to_store()

    def amend(self, heading: Heading) -> None:
        super().amend(heading)
        self._try_to_store()

    def catch_up(self) -> bool:
        """Tries to store any backlog, and says whether the record is now whole."""
        if not self.is_whole:
            self._try_to_store()
        return self.is_whole

    def close(self) -> None:
        """Any backlog that still cannot be stored is lost: `catch_up` tells beforehand."""
        self.catch_up()
        self._held.close()
        self._connection = None

    def abandon(self) -> None:
        """Close, leaving things as they were found: the recording was not of this match after all."""
        connection, self._written = self._connection, self._counts()
        if connection and self._as_found:
            with suppress(sqlite3.Error):
                database.cut_back(connection, self._as_found[0])
                database.set_format(connection, self._as_found[1])
        self.close()
        if connection and not self._as_found:
            self.path.unlink(missing_ok=True)

    def _counts(self) -> dict[str, int]:
        return {section: len(rows) for section, rows in self.rows.items()}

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
            save_record(self, self.path)
            self._written = counts
        if self._connection is None:
            self._connection = self._held.enter_context(database.writing(self.path))
        database.set_format(self._connection)
        database.start_log(self._connection, self.path)
        database.append(self._connection, self.rows, self._written)
        self._written = counts

    def _warn_once(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            cause = getattr(error.__cause__ or error, "strerror", None) or str(error).rstrip(".")
            self._warn(
                f"Cannot write to {self.path}: {cause}. Refereeing goes on, and the record will catch up "
                "if that is put right."
            )


@contextmanager
def _opening(path: Path, warn: Warn) -> Iterator[None]:
    lost_its_log = database.has_lost_its_log(path) and not database.is_in_play(path)
    # A referee may have opened and closed it between those looks. A log that is lost stays lost.
    lost_its_log = lost_its_log and database.has_lost_its_log(path)
    yield
    if lost_its_log:
        warn(f"{path} was not closed, and {path.name}-wal is not beside it: its last minutes may be missing.")


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        raise database.damaged(path) from error
