"""The folder in which a live referee keeps its table, settings and matches."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from referee.errors import InputError


@dataclass(frozen=True, slots=True)
class Home:
    """The home folder, and where each thing is in it."""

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
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(self.path / ".lock", timeout=0))
            except Timeout:
                raise InputError(
                    f"Another referee is using {self.path}. Stop it, or choose a folder with --home."
                ) from None
            except OSError:
                pass  # A network share may have no locks.
            yield
