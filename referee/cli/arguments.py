"""Arguments as people type them: sizes, times, pixel positions and places to write."""

import math
import re
from pathlib import Path

from referee.errors import InputError
from referee.table.pieces import Outline

_TIMES = re.compile(r"[x*\N{MULTIPLICATION SIGN}]", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,4}):)?(\d{1,6}(?:\.\d*)?)")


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


def is_a_folder(out: Path) -> bool:
    try:
        return out.is_dir()
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
