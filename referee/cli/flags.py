"""The flags that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from referee.store.home import Home
    from referee.store.repository import MatchRepository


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
    Argument(
        metavar="SETUP",
        help="A photo or a video: both teams in their own halves, the ball on the centre spot.",
        show_default=False,
    ),
]
Rules = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="A rule set, or a club's file; by default football or rugby-union."),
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
    Option(
        metavar="STATE:TEAM",
        help="kick_off, play, loose or conversion, for home or away; by default kick_off:home.",
    ),
]
Source = Annotated[
    str | None,
    Option(
        metavar="CAMERA",
        help="pi, a webcam's number or device, a stream's address, or a file to play in real time. "
        "By default, the first camera found.",
    ),
]
HomeFolder = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="Keeps the table, settings and matches; by default ~/.local/share/subbuteo-referee.",
    ),
]
Fps = Annotated[
    float | None, Option(metavar="N", help="Frames a second, for a file with no timestamps or wrong ones.")
]
Slowed = Annotated[
    float | None, Option(metavar="N", help="How many times slower than life a slow-motion file plays.")
]
Speaker = Annotated[str | None, Option(metavar="NAME", help="Part of the sound device's name.")]
Strip = Annotated[int, Option(metavar="LEDS", help="The length of a WS2812 strip, if any.")]
Mains = Annotated[int, Option(metavar="50|60", help="The mains frequency, against flicker.")]
TABLE = Option("--table", metavar="TABLE", help="The file that `calibrate` wrote.", show_default=False)


def home_in(folder: Path | None) -> Home:
    from referee.store.home import Home

    return Home(folder) if folder else Home.usual()


def repository_in(folder: Path | None) -> MatchRepository:
    from referee.cli.terminal import warn
    from referee.store.repository import MatchRepository

    return MatchRepository(home_in(folder).matches, warn)
