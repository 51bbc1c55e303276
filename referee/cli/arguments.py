"""Arguments as people type them: sizes, times, pixel positions, and the name of a match."""

import math
import os
import re
from pathlib import Path

from referee.errors import InputError
from referee.store.home import Home
from referee.store.layout import RECORD
from referee.store.repository import MatchRepository
from referee.table.pieces import Outline

_TIMES = re.compile(r"[x*\N{MULTIPLICATION SIGN}]", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,4}):)?(\d{1,6}(?:\.\d*)?)")

LATEST = "latest"


def parse_ball(text: str) -> Outline:
    sizes = _numbers(_TIMES.split(text))
    if len(sizes) not in (1, 2):
        raise InputError(f"--ball takes millimetres, such as 22, or 22x14 for a rugby ball, not {text!r}.")
    return Outline(sizes[0], sizes[-1])


def parse_posts(text: str) -> tuple[float, float]:
    sizes = _numbers(_TIMES.split(text))
    if len(sizes) != 2:
        raise InputError(f"--posts takes the width and the bar's height in mm, such as 85x60, not {text!r}.")
    return sizes[0], sizes[1]


def parse_corners(text: str) -> list[tuple[float, float]]:
    pairs = [_numbers(pair.split(",")) for pair in re.sub(r"\s*,\s*", ",", text).replace(";", " ").split()]
    if [len(pair) for pair in pairs] != [2] * 4:
        raise InputError(f'--corners takes four pixel positions, as in "X,Y X,Y X,Y X,Y", not {text!r}.')
    return [(x, y) for x, y in pairs]


def parse_time(text: str, name: str) -> float:
    """In seconds. `name` is the flag or argument that it was given as."""
    if (time := _CLOCK.fullmatch(text.strip())) is None:
        raise InputError(f"{name} must be a time as the report shows it, such as 12:03.5, not '{text}'.")
    hours, minutes, seconds = map(float, time.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def _numbers(words: list[str]) -> list[float]:
    """Empty unless every word is a number."""
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def find_match(home: Home, match: str) -> Path:
    """A name in the library wins over a folder that happens to share it, which can be given as ./NAME."""
    library = MatchRepository(home.matches)
    is_a_path = (
        match != LATEST and match not in library.names() and (os.path.lexists(match) or os.sep in match)
    )
    return folder_at(Path(match)) if is_a_path else library.folder(name_in(library, match))


def name_in(library: MatchRepository, match: str) -> str:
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
