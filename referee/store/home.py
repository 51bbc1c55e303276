"""The folder in which a live referee keeps its table, settings and matches."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from referee.errors import InputError
from referee.store.names import names_for_now


@dataclass(frozen=True, slots=True)
class Home:
    path: Path

    @classmethod
    def usual(cls) -> "Home":
        return cls(Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "subbuteo-referee")

    @property
    def settings(self) -> Path:
        return self.path / "settings.json"

    @property
    def table(self) -> Path:
        return self.path / "table.table"

    @property
    def spoken_names(self) -> Path:
        return self.path / "names"

    @property
    def matches(self) -> Path:
        return self.path / "matches"

    def prepare(self) -> None:
        try:
            self.matches.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.path}: {error.strerror}. Choose a folder with --home."
            ) from error

    @contextmanager
    def occupied(self) -> Iterator[None]:
        """Keeps out a second referee, which would write to the same match. The lock dies with its process."""
        self.prepare()
        if sys.platform == "win32":
            yield
            return
        import fcntl

        folder = os.open(self.path, os.O_RDONLY)
        try:
            with suppress(OSError):  # A network share may have no locks.
                try:
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InputError(
                        f"Another referee is using {self.path}. Stop it, or choose a folder with --home."
                    ) from None
            yield
        finally:
            os.close(folder)

    def new_match(self) -> Path:
        folders = (self.matches / name for name in names_for_now())
        return next(folder for folder in folders if not folder.exists())
