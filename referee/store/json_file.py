"""The small JSON files that the referee writes for itself, each of which states its kind and format."""

import json
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict

from referee.errors import InputError, check_format
from referee.files import read_start, write_whole
from referee.store.layout import is_signed


class Frozen(BaseModel):
    """A part of a stored file. It never changes, and its numbers are finite."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class JsonFile(Frozen):
    """The whole of such a file. No match depends on one, so damage to it is not an error."""

    KIND: ClassVar[str]
    FORMAT: ClassVar[int] = 1
    LARGEST_BYTES: ClassVar[int] = 1 << 20

    @classmethod
    def is_at(cls, path: Path) -> bool:
        """Whether that file is one of these, and not the user's own under the same name."""
        return is_signed(path, cls.KIND)

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """None if it is missing, damaged or some other file. One from a newer referee is refused."""
        try:
            document = json.loads(read_start(path, cls.LARGEST_BYTES))
        except (InputError, ValueError, RecursionError):
            return None
        if not isinstance(document, dict) or document.get("kind") != cls.KIND:
            return None
        check_format(path, document.get("format"), cls.FORMAT)
        try:
            return cls.model_validate(document) if document.get("format") == cls.FORMAT else None
        except ValueError:
            return None

    def content(self) -> bytes:
        document = {"kind": self.KIND, "format": self.FORMAT, **self.model_dump()}
        return f"{json.dumps(document, separators=(',', ':'))}\n".encode()

    def save(self, path: Path) -> None:
        write_whole(path, self.content())
