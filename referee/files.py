"""Reading that says plainly what is wrong, and writing that never leaves output half overwritten."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from referee.errors import InputError


def read_start(path: Path, limit_bytes: int) -> bytes:
    """Up to `limit_bytes` of a file, so that the wrong file cannot fill the memory."""
    try:
        if path.is_dir():
            raise InputError(f"Cannot read {path}: it is a folder.")
        with path.open("rb") as file:
            return file.read(limit_bytes)
    except FileNotFoundError as error:
        raise InputError(f"Cannot find {path}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def write_whole(path: Path, content: bytes) -> None:
    with writing_whole(path) as file:
        file.write(content)


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """What is written replaces `path` in one step if the block ends well, or else leaves it as it was."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
