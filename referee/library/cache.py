"""What is slow to find out about a match, kept beside its record. Losing it costs only time."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Final, Literal, Self

from pydantic import BaseModel

from referee import __version__
from referee.errors import InputError
from referee.files import read_start, write_whole
from referee.library.summary import Result
from referee.match.database import log_of
from referee.review.folder import RECORD

CACHE = "summary.json"
KIND: Final = "subbuteo-referee summary"
LARGEST_BYTES = 1 << 16
SETTLED_S = 2.0
"""A memory card's clock ticks this slowly, so a younger record could change again and look the same."""


class Key(BaseModel):
    referee: str
    """Another release may judge the same record differently."""
    record_changed_ns: int
    folder_bytes: int
    """It changes when a film is made, or a video is deleted to make room."""

    @classmethod
    def of(cls, folder: Path, folder_bytes: int) -> Self | None:
        """None while the record's time does not vouch for what it holds."""
        with suppress(OSError):
            stat = (folder / RECORD).stat()
            if not log_of(folder / RECORD) and abs(time.time() - stat.st_mtime) >= SETTLED_S:
                return cls(referee=__version__, record_changed_ns=stat.st_mtime_ns, folder_bytes=folder_bytes)
        return None


class Cached(BaseModel):
    kind: Literal["subbuteo-referee summary"] = KIND
    format: Literal[1] = 1
    key: Key
    result: Result
    has_film: bool
    lacks_film: bool

    @classmethod
    def load(cls, folder: Path, key: Key) -> Self | None:
        try:
            cached = cls.model_validate_json(read_start(folder / CACHE, LARGEST_BYTES))
        except (InputError, ValueError):
            return None
        return cached if cached.key == key else None

    def save(self, folder: Path) -> None:
        """A file of the user's own that has the same name is left alone."""
        path = folder / CACHE
        with suppress(InputError, ValueError):
            if not os.path.lexists(path) or KIND.encode() in read_start(path, LARGEST_BYTES):
                write_whole(path, self.model_dump_json().encode())
