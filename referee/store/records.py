"""Reading a match that a live referee may be holding."""

import sqlite3
from contextlib import closing
from pathlib import Path

from referee.app.stored import read_history
from referee.errors import InputError
from referee.match.history import History
from referee.progress import Warn
from referee.store.layout import RECORD


class InPlayError(InputError):
    """A referee holds the record, and nobody else can use it."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The match {name} is in play. Finish it, or stop the referee, first.")


def history_of(folder: Path, warn: Warn) -> History:
    """Not for a record that this process holds: reading it would drop the lock."""
    try:
        return read_history(folder, warn)
    except InputError as error:
        if _is_busy(error.__cause__):
            raise InPlayError(folder.name) from error
        raise


def check_not_in_play(folder: Path) -> None:
    """It asks only for the lock, so it serves for a record that is damaged, or newer, too."""
    uri = f"{(folder / RECORD).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=0)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        if _is_busy(error):
            raise InPlayError(folder.name) from error


def _is_busy(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
