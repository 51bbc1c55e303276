"""The commands and their flags. Each imports its work when run, so that `--help` answers at once."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from referee import __version__
from referee.cli.flags import (
    CAMERA_HEIGHT,
    GAME,
    LENGTH,
    TABLE,
    WIDTH,
    Ball,
    Base,
    Corners,
    Fps,
    HomeFolder,
    LevelWord,
    Mains,
    Options,
    Posts,
    Rules,
    Setup,
    Slowed,
    Source,
    Speaker,
    Start,
    Strip,
    home_in,
    parse_ball,
    parse_corners,
    parse_posts,
    parse_time,
    repository_in,
)
from referee.cli.subcommands import dispute, matches
from referee.errors import InputError
from referee.table.markings import Game

if TYPE_CHECKING:
    from referee.calibration.measures import Measures

app = typer.Typer(
    help="A referee for Subbuteo table football and table rugby. Try [bold]referee demo[/bold] first.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(matches, name="matches")
app.add_typer(dispute, name="dispute")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"referee {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Holds the flags that belong to no command."""


@app.command()
def demo(
    out: Annotated[Path, Option(metavar="DIR", help="Where to put the results.")] = Path("referee-demo"),
) -> None:
    """Calibrate and referee a bundled football clip and a bundled rugby clip."""
    from referee.cli.demo import run_demo

    run_demo(out)


@app.command()
def calibrate(
    setup: Setup,
    game: Annotated[Game, GAME],
    length: Annotated[float, LENGTH],
    width: Annotated[float, WIDTH],
    camera_height: Annotated[float, CAMERA_HEIGHT],
    out: Annotated[Path, Option(metavar="TABLE", help="The table file to write.", show_default=False)],
    base: Base = None,
    ball: Ball = None,
    posts: Posts = None,
    corners: Corners = None,
) -> None:
    """Learn a table from its set-up picture and a tape measure."""
    from referee.cli.calibrate import run_calibrate

    measures = _measures(game, length, width, camera_height, base, ball, posts)
    run_calibrate(setup, measures, None if corners is None else parse_corners(corners), out)


@app.command()
def kits(
    setup: Setup,
    table: Annotated[Path, TABLE],
    base: Base = None,
    ball: Ball = None,
    out: Annotated[
        Path | None, Option(metavar="TABLE", help="Write a new table file, rather than update the old one.")
    ] = None,
) -> None:
    """Learn other teams or another ball on a table that is already calibrated."""
    from referee.cli.calibrate import run_kits

    run_kits(setup, table, base, None if ball is None else parse_ball(ball), out or table)


@app.command()
def check(
    picture: Annotated[
        Path,
        Argument(metavar="PICTURE", help="A photo or video of the card on the pitch.", show_default=False),
    ],
    table: Annotated[Path, TABLE],
) -> None:
    """Measure the printed two-inch card, to see how true a calibration is."""
    from referee.cli.check import run_check

    run_check(picture, table)


@app.command()
def review(
    videos: Annotated[
        list[Path],
        Argument(metavar="VIDEO...", help="A recording of play, or its parts in order.", show_default=False),
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to put the results; by default, in the library.")
    ] = None,
    table: Annotated[Path | None, TABLE] = None,
    rules: Rules = None,
    options: Options = None,
    level: LevelWord = None,
    start: Start = None,
    inputs: Annotated[
        Path | None, Option(metavar="FILE", help="What the players said, a JSON object a line.")
    ] = None,
    record: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Also write the match record here as play goes, so that it survives a crash."
        ),
    ] = None,
    resume: Annotated[
        Path | None,
        Option(metavar="FILE", help="Carry on the match in this record: VIDEO is its next recording."),
    ] = None,
    names: Annotated[
        tuple[str, str] | None,
        Option(metavar="HOME AWAY", help="The teams' names, the one that lines up on the left first."),
    ] = None,
    fps: Fps = None,
    slowed: Slowed = None,
    no_report: Annotated[
        bool, Option("--no-report", help="Skip the report, with its pictures and clips.")
    ] = False,
    home: HomeFolder = None,
    game: Annotated[Game | None, GAME] = None,
    length: Annotated[float | None, LENGTH] = None,
    width: Annotated[float | None, WIDTH] = None,
    camera_height: Annotated[float | None, CAMERA_HEIGHT] = None,
    base: Base = None,
    ball: Ball = None,
    posts: Posts = None,
    corners: Corners = None,
) -> None:
    """Referee a recording. Give either --table, or the measurements to calibrate from its line-up."""
    from referee.app.review import Request
    from referee.cli.review import run_review
    from referee.rulebook.choosing import RuleFlags
    from referee.table.pieces import Team
    from referee.video.timing import ReadOptions

    measures = _measures_if_given(
        game, length, width, camera_height, base, ball, posts, corners, table, resume
    )
    with nullcontext(out) if out else repository_in(home).reserving() as folder:
        request = Request(
            videos=tuple(videos),
            out=folder,
            table=table or measures,
            flags=RuleFlags(rules, tuple(options or ()), level, start),
            inputs=inputs,
            reading=ReadOptions(fps, slowed),
            names=dict(zip(Team, names or (), strict=False)),
            report=not no_report,
            corners=None if corners is None else parse_corners(corners),
            record=record,
            resume=resume,
        )
        run_review(request)


@app.command()
def debug(
    video: Annotated[Path, Argument(metavar="VIDEO", help="A recording of play.", show_default=False)],
    time: Annotated[
        str, Argument(metavar="TIME", help="The moment, such as 73.0 or 1:13.", show_default=False)
    ],
    out: Annotated[Path, Option(metavar="PICTURE", help="The PNG file to write.", show_default=False)],
    table: Annotated[Path | None, TABLE] = None,
    fps: Fps = None,
    slowed: Slowed = None,
    game: Annotated[Game | None, GAME] = None,
    length: Annotated[float | None, LENGTH] = None,
    width: Annotated[float | None, WIDTH] = None,
    camera_height: Annotated[float | None, CAMERA_HEIGHT] = None,
    base: Base = None,
    ball: Ball = None,
    posts: Posts = None,
    corners: Corners = None,
) -> None:
    """Draw a moment of a video: the hand mask, detections, tracks, and the explanations weighed."""
    from referee.app.review import NO_TABLE
    from referee.cli.debug import run_debug
    from referee.video.timing import ReadOptions

    given = _measures_if_given(game, length, width, camera_height, base, ball, posts, corners, table) or table
    if given is None:
        raise InputError(NO_TABLE)
    pixels = None if corners is None else parse_corners(corners)
    run_debug(video, parse_time(time, "TIME"), given, pixels, ReadOptions(fps, slowed), out)


@app.command()
def replay(
    record: Annotated[
        Path, Argument(metavar="RECORD", help="A match record, such as match.db.", show_default=False)
    ],
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write calls.jsonl.")] = None,
) -> None:
    """Show a stored match's calls, its score and clock, and what happens next."""
    from referee.cli.replay import run_replay

    run_replay(record, out)


@app.command("rules")
def explain(
    topic: Annotated[
        list[str] | None,
        Argument(metavar="[TOPIC]", help="A rule set, an option, a clause such as F24, or a club's file."),
    ] = None,
) -> None:
    """List the rule sets and options, or explain one of them or a clause."""
    from referee.cli.rules import run_rules

    run_rules(" ".join(topic) if topic else None)


@app.command()
def live(
    source: Source = None,
    demo: Annotated[bool, Option("--demo", help="Referee a bundled clip, with no camera.")] = False,
    table: Annotated[
        Path | None,
        Option(metavar="TABLE", help="Start a match at once on this table, rather than from the page."),
    ] = None,
    rules: Rules = None,
    options: Options = None,
    level: LevelWord = None,
    start: Start = None,
    hold: Annotated[bool, Option("--hold", help="Hold a file's first picture until a match begins.")] = False,
    home: HomeFolder = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where the page listens.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, metavar="NUMBER", help="The page's port.")] = 8300,
    no_page: Annotated[bool, Option("--no-page", help="Serve no page, and stop when a file ends.")] = False,
    speaker: Speaker = None,
    strip: Strip = 0,
    mains: Mains = 50,
    usb_keyboard: Annotated[
        bool, Option("--usb-keyboard", help="Take every key of a USB keyboard as a button, with no terminal.")
    ] = False,
) -> None:
    """Referee at the table, with voice, lights, buttons and a page for phones."""
    from referee.cli.live import Rig, run_live
    from referee.rulebook.choosing import RuleFlags

    rig = Rig(
        source, demo, hold, home, None if no_page else (host, port), speaker, strip, mains, usb_keyboard
    )
    run_live(rig, table, RuleFlags(rules, tuple(options or ()), level, start))


@app.command()
def serve(
    home: HomeFolder = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where the page listens.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, metavar="NUMBER", help="The page's port.")] = 8301,
) -> None:
    """Serve the library with no camera: send a video from a phone, then read and correct its report."""
    from referee.cli.serve import run_serve

    run_serve(home_in(home), host, port)


@app.command()
def doctor(
    source: Source = None,
    home: HomeFolder = None,
    speaker: Speaker = None,
    strip: Strip = 0,
    mains: Mains = 50,
    buttons: Annotated[bool, Option("--buttons", help="Wait for each button to be pressed.")] = False,
) -> None:
    """Check the camera, light, sound, LEDs, buttons, temperature and disk, and say how to mend each."""
    from referee.cli.doctor import Examination, run_doctor

    if not run_doctor(Examination(home_in(home), source, speaker, strip, mains, buttons)):
        raise typer.Exit(1)


@app.command("say-name")
def say_name(
    name: Annotated[
        str, Argument(metavar="NAME", help="A team's name, as it is typed on the page.", show_default=False)
    ],
    voice: Annotated[
        Path,
        Option(
            metavar="MODEL", help="A Piper voice's .onnx file, with its .json beside it.", show_default=False
        ),
    ],
    home: HomeFolder = None,
) -> None:
    """Record a team's name for the referee to say, with your own copy of Piper."""
    from referee.cli.say_name import run_say_name

    run_say_name(name, voice, home_in(home))


def _measures_if_given(
    game: Game | None,
    length: float | None,
    width: float | None,
    camera_height: float | None,
    base: float | None,
    ball: str | None,
    posts: str | None,
    corners: str | None,
    table: Path | None,
    resume: Path | None = None,
) -> Measures | None:
    """None unless there are enough to calibrate with. A table file or a record leaves no room for any."""
    sizes = {"--game": game, "--length": length, "--width": width, "--camera-height": camera_height}
    pieces = {"--base": base, "--ball": ball, "--posts": posts, "--corners": corners}
    measured = [flag for flag, value in (sizes | pieces).items() if value is not None]
    if measured and resume:
        raise InputError(f"Leave out {', '.join(measured)}: with --resume, the record holds the table.")
    if measured and table:
        raise InputError("Give either --table or the measurements, not both: the table file holds them.")
    if game is None or length is None or width is None or camera_height is None:
        return None
    return _measures(game, length, width, camera_height, base, ball, posts)


def _measures(
    game: Game,
    length_mm: float,
    width_mm: float,
    camera_height_mm: float,
    base_mm: float | None,
    ball: str | None,
    posts: str | None,
) -> Measures:
    from referee.calibration.measures import Measures

    outline = None if ball is None else parse_ball(ball)
    posts_mm = None if posts is None else parse_posts(posts)
    return Measures(game, length_mm, width_mm, camera_height_mm, base_mm, outline, posts_mm)
