"""The flags that several commands share, and reading sizes and times as people type them."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from referee.errors import InputError
from referee.table import Outline

_TIMES = re.compile(r"[x*\N{MULTIPLICATION SIGN}]", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,4}):)?(\d{1,6}(?:\.\d*)?)")


if TYPE_CHECKING:
    from referee.store.repository import MatchRepository
    from referee.store.settings import Home


def argument(form: str, about: str) -> Any:
    return Argument(metavar=form, help=about, show_default=False)


def option(form: str, about: str) -> Any:
    return Option(metavar=form, help=about)


def _measure(about: str, form: str = "MM") -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(
        help=about, metavar=form, show_default=False, rich_help_panel="Measurements", case_sensitive=False
    )
    return option


GAME = _measure("The game that the pitch is marked for.", "football|rugby")
LENGTH = _measure("Between the outer edges of the end lines; in rugby, the dead-ball lines.")
WIDTH = _measure("Between the outer edges of the touchlines.")
CAMERA_HEIGHT = _measure("From the lens straight down to the cloth.")
Base = Annotated[float | None, _measure("A figure's base, across its widest part.")]
Ball = Annotated[str | None, _measure("The ball's diameter, or a rugby ball's two.", "MM|LONGxSHORT")]
Posts = Annotated[
    str | None, _measure("The gap between the posts, and the height under the bar.", "WIDTHxBAR")
]
Corners = Annotated[
    str | None,
    _measure("The pitch's four corners in pixels, if its lines are not found.", '"X,Y X,Y X,Y X,Y"'),
]
Setup = Annotated[
    Path,
    argument("SETUP", "A photo or a video: both teams in their own halves, the ball on the centre spot."),
]
Rules = Annotated[
    str | None, option("NAME|FILE", "A rule set, or a club's file; by default football or rugby-union.")
]
Options = Annotated[
    list[str] | None,
    Option("--with", metavar="OPTION", help="A rule option, such as strict-offside. May be repeated."),
]
LevelWord = Annotated[
    str | None, Option("--level", metavar="LEVEL", help="friendly, standard or strict; by default standard.")
]
Start = Annotated[
    str | None,
    option("STATE:TEAM", "kick_off, play, loose or conversion, for home or away; by default kick_off:home."),
]
Source = Annotated[
    str | None,
    option(
        "CAMERA",
        "pi, a webcam's number or device, a stream's address, or a file to play in real time. "
        "By default, the first camera found.",
    ),
]
HomeFolder = Annotated[
    Path | None,
    option("DIR", "Keeps the table, settings and matches; by default ~/.local/share/subbuteo-referee."),
]
Fps = Annotated[float | None, option("N", "Frames a second, for a file with no timestamps or wrong ones.")]
Slowed = Annotated[float | None, option("N", "How many times slower than life a slow-motion file plays.")]
Speaker = Annotated[str | None, option("NAME", "Part of the sound device's name.")]
Strip = Annotated[int, option("LEDS", "The length of a WS2812 strip, if any.")]
Mains = Annotated[int, option("50|60", "The mains frequency, against flicker.")]
Force = Annotated[bool, Option("--force", help="Replace whatever is at --out, even if it would be lost.")]
TABLE = Option("--table", metavar="TABLE", help="The file that `calibrate` wrote.", show_default=False)


def home_in(folder: Path | None) -> Home:
    from referee.store.settings import Home

    return Home(folder) if folder else Home.usual()


def repository_in(folder: Path | None) -> MatchRepository:
    from referee.cli.terminal import warn
    from referee.store.repository import MatchRepository

    return MatchRepository(home_in(folder).matches, warn)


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
