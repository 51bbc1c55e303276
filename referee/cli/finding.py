"""The match that a command's MATCH means, and the place that its --out does."""

import os
from pathlib import Path

from referee.errors import InputError
from referee.library import Library
from referee.live.home import Home
from referee.review.folder import RECORD

LATEST = "latest"


def find_match(home: Home, match: str) -> Path:
    """A name in the library wins over a folder that happens to share it, which can be given as ./NAME."""
    library = Library(home.matches)
    is_a_path = (
        match != LATEST and match not in library.names() and (os.path.lexists(match) or os.sep in match)
    )
    return folder_at(Path(match)) if is_a_path else library.folder(name_in(library, match))


def name_in(library: Library, match: str) -> str:
    names = library.names()
    if match in names:
        return match
    if match != LATEST:
        raise InputError(
            f"There is no match called '{match}' in {library.path}. `referee matches` lists them."
        )
    if not names:
        raise InputError(f"There are no matches in {library.path} yet.")
    return names[0]


def is_a_folder(out: Path) -> bool:
    try:
        return out.is_dir()
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error


def folder_at(path: Path) -> Path:
    if not os.path.lexists(path):
        raise InputError(f"Cannot find {path}.")
    folder = path.parent if path.name == RECORD else path
    if not os.path.lexists(folder / RECORD):
        raise InputError(f"{path} is not a match. Give a folder that holds a {RECORD}.")
    return folder.resolve()
