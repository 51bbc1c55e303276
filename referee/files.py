"""Reading that says plainly what is wrong, and writing that never leaves output half overwritten."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from referee.errors import InputError

_CURLY_QUOTES = re.compile("[\u2018-\u201f]")


class WouldReplaceError(InputError):
    """Output would destroy something of the user's, who has not asked for that."""

    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding}, and would be lost. Choose another name, or give --force to replace it.")


def sample_footage() -> Path:
    """Inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).parent
    bundled = package / "sample_footage"
    return bundled if bundled.is_dir() else package.parent / "sample_footage"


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


def read_lines(path: Path, largest_bytes: int, what: str) -> list[str]:
    """A file that somebody typed, in the lines that an editor numbers. `what` it should be, for a message."""
    content = read_start(path, largest_bytes + 1)
    if len(content) > largest_bytes:
        raise InputError(f"{path} is too large to be {what}.")
    # This knows the byte-order marks and the UTF-16 that Windows writes.
    text = content.decode(json.detect_encoding(content), "replace")
    # Pasted text may have no-break spaces, and files that were joined have a byte-order mark each.
    return re.split(r"\r\n?|\n", text.replace("\xa0", " ").replace("\ufeff", ""))


def quotes_advice(line: str) -> str | None:
    """For a line that could not be read, if its quotation marks may be why."""
    advice = 'It has curly quotation marks, as word processors type them. Use straight ones: "like this".'
    return advice if _CURLY_QUOTES.search(line) else None


def json_fault(error: Exception) -> str:
    """Where `json.loads` gave up on a file, as sentences to follow another. Empty if it does not say."""
    if isinstance(error, UnicodeDecodeError):
        number = error.object.count(b"\n", 0, error.start) + 1
        return f" Line {number} is not saved as UTF-8."
    if isinstance(error, json.JSONDecodeError) and error.doc:
        line = error.doc.split("\n")[error.lineno - 1]
        return f" Line {error.lineno} cannot be read. {quotes_advice(line) or ''}".rstrip()
    return ""


def stamp_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does, and is empty if there is none. The file is not opened."""
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns


def check_may_replace(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuses to write over a file that is neither empty nor of the `kind` that is to be written."""
    if os.path.isfile(path) and path.stat().st_size and not is_of_kind(path):  # noqa: PTH113
        raise WouldReplaceError(f"{path} is not {kind}")


def check_writable(path: Path) -> None:
    """Refuses, before slow work, a file whose folder cannot be made or written to."""
    folder = next(filter(os.path.exists, path.absolute().parents), path)
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: {folder} is not a folder.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is read-only.")


def write_whole(path: Path, content: bytes) -> None:
    with writing_whole(path) as file:
        file.write(content)


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """What is written replaces `path` in one step if the block ends well, or else leaves it as it was."""
    try:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        draft = path.with_name(f".{path.name}.{os.getpid()}.part")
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
