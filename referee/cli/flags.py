"""The flags that several commands share, and reading sizes and times as people type them."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from referee.errors import InputError
from referee.table import Outline

LOST_HASH = "A shell drops a bare # and all after it, so type 12 or '#12'."
_PATHS = ("DIR", "FILE", "FOLDER", "MODEL", "PICTURE", "RECORD", "SETUP", "TABLE", "VIDEO", "VIDEO...")
_NAMES_OR_PATHS = ("CAMERA", "MATCH", "NAME|FILE", "[TOPIC]")
"""The forms, as the help shows them, in which ~ is the user's home. A shell leaves it be in --out=~/match."""
_CLOCK = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,4}):)?(\d{1,6}(?:\.\d*)?)")


if TYPE_CHECKING:
    from referee.store.repository import MatchRepository
    from referee.store.settings import Home


def argument(form: str, about: str) -> Any:
    return Argument(metavar=form, help=about, show_default=False, parser=_parser_of(form))


def option(form: str, about: str) -> Any:
    return Option(metavar=form, help=about, parser=_parser_of(form))


def typed_path(text: str) -> Path:
    """Unlike `Path.expanduser`, this leaves alone a file that is called ~final.mp4."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def _parser_of(form: str) -> Callable[[str], object] | None:
    if form in _PATHS:
        return typed_path
    if form in _NAMES_OR_PATHS:
        return os.path.expanduser
    return _parse_call if form == "CALL" else None


def _parse_call(text: str) -> int:
    if (number := re.fullmatch(r"#? ?(\d{1,18})", text.strip())) is None:
        raise InputError(f"CALL must be a call's number, such as 12 or '#12', not '{text}'.")
    return int(number[1])


def _measure(about: str, form: str, parser: Callable[[str], object] | None = None) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(
        help=about,
        metavar=form,
        parser=parser,
        show_default=False,
        rich_help_panel="Measurements, in millimetres or with a unit: 1220, 122cm, 48in, 4ft",
        case_sensitive=False,
    )
    return option


def _length(flag: str, about: str) -> typer.models.OptionInfo:
    # Not a `partial`: older releases of Typer need a parser to have a name.
    def length(text: str) -> float:
        from referee.calibration.lengths import parse_length

        return parse_length(text, flag)

    return _measure(about, "MM", length)


GAME = _measure("The game that the pitch is marked for; by default, recognised.", "football|rugby")
LENGTH = _length("--length", "Between the outer edges of the end lines; in rugby, the dead-ball lines.")
WIDTH = _length("--width", "Between the outer edges of the touchlines; by default, from the picture.")
CAMERA_HEIGHT = _length(
    "--camera-height", "From the lens straight down to the cloth. Needed only if asked for."
)
Base = Annotated[float | None, _length("--base", "A figure's base, across its widest part.")]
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
    argument("SETUP", "A photo or a video: both teams in their own halves, the ball by the centre spot."),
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
    option(
        "STATE:TEAM", "kick_off, play, loose, conversion or any, for home or away; by default kick_off:home."
    ),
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
Size = Annotated[str | None, option("WxH", "The largest picture, such as 1280x720; by default what fits.")]
MostFps = Annotated[float | None, option("N", "The most frames a second; by default what fits.")]
Speaker = Annotated[str | None, option("NAME", "Part of the sound device's name.")]
Strip = Annotated[int, option("LEDS", "The length of a WS2812 strip, if any.")]
Mains = Annotated[int, option("50|60", "The mains frequency, against flicker.")]
Force = Annotated[bool, Option("--force", help="Replace whatever is at --out, even if it would be lost.")]
TABLE = Option(
    "--table", metavar="TABLE", parser=typed_path, help="The file that `calibrate` wrote.", show_default=False
)


def home_in(folder: Path | None) -> Home:
    from referee.store.settings import Home

    return Home(folder) if folder else Home.usual()


def repository_in(folder: Path | None) -> MatchRepository:
    from referee.cli.terminal import warn
    from referee.store.repository import MatchRepository

    return MatchRepository(home_in(folder).matches, warn)


def parse_ball(text: str) -> Outline:
    from referee.calibration.lengths import parse_sizes

    sizes = parse_sizes(text)
    if len(sizes) not in (1, 2):
        raise InputError(
            f"--ball takes a size, such as 22 or 2.2cm, or 22x14 for a rugby ball, not {text!r}."
        )
    return Outline(sizes[0], sizes[-1])


def parse_posts(text: str) -> tuple[float, float]:
    from referee.calibration.lengths import parse_sizes

    sizes = parse_sizes(text)
    if len(sizes) != 2:
        raise InputError(f"--posts takes the width and the bar's height, such as 85x60, not {text!r}.")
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
