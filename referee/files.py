"""Writing that never leaves earlier output half overwritten."""

import os
from pathlib import Path

from referee.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` with `content` in one step, or leave it as it was."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
