"""The commands and their flags. Each imports its work when run, so that `--help` answers at once."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option
from typer.core import TyperGroup

from referee import __version__
from referee.cli import flags
from referee.cli.flags import argument, option
from referee.cli.subcommands import dispute, matches
from referee.errors import InputError
from referee.table import Game

if TYPE_CHECKING:
    from referee.calibration.measures import Measures


class _Commands(TyperGroup):
    """Shows switches in the help with no value. Newer Typers put <bool> there, as if one had to be typed."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        commands: list[Any] = [self]
        for command in commands:
            commands += getattr(command, "commands", {}).values()
            for parameter in command.get_params(ctx):
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_Commands,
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
    out: Annotated[Path, option("DIR", "Where to put the results.")] = Path("referee-demo"),
    force: flags.Force = False,
) -> None:
    """Calibrate and referee a bundled football clip and a bundled rugby clip."""
    from referee.cli.demo import run_demo

    run_demo(out, force)


@app.command()
def calibrate(
    setup: flags.Setup,
    length: Annotated[float, flags.LENGTH],
    out: Annotated[Path, option("TABLE", "The table file to write.")],
    game: Annotated[Game | None, flags.GAME] = None,
    width: Annotated[float | None, flags.WIDTH] = None,
    camera_height: Annotated[float | None, flags.CAMERA_HEIGHT] = None,
    base: flags.Base = None,
    ball: flags.Ball = None,
    posts: flags.Posts = None,
    corners: flags.Corners = None,
    force: flags.Force = False,
) -> None:
    """Learn a table from its set-up picture and the pitch's length."""
    from referee.cli.calibrate import run_calibrate

    measures = _measures(game, length, width, camera_height, base, ball, posts)
    run_calibrate(setup, measures, None if corners is None else flags.parse_corners(corners), out, force)


@app.command()
def kits(
    setup: flags.Setup,
    table: Annotated[Path, flags.TABLE],
    base: flags.Base = None,
    ball: flags.Ball = None,
    out: Annotated[
        Path | None, option("TABLE", "Write a new table file, rather than update the old one.")
    ] = None,
    force: flags.Force = False,
) -> None:
    """Learn other teams or another ball on a table that is already calibrated."""
    from referee.cli.calibrate import run_kits

    run_kits(setup, table, base, None if ball is None else flags.parse_ball(ball), out or table, force)


@app.command()
def check(
    picture: Annotated[Path, argument("PICTURE", "A photo or video of the card on the pitch.")],
    table: Annotated[Path, flags.TABLE],
) -> None:
    """Measure the printed two-inch card, to see how true a calibration is."""
    from referee.cli.check import run_check

    run_check(picture, table)


@app.command()
def review(
    videos: Annotated[list[Path], argument("VIDEO...", "A recording of play, or its parts in order.")],
    out: Annotated[
        Path | None, option("DIR", "Where to put the results; by default, in the library.")
    ] = None,
    table: Annotated[Path | None, flags.TABLE] = None,
    rules: flags.Rules = None,
    options: flags.Options = None,
    level: flags.LevelWord = None,
    start: flags.Start = None,
    inputs: Annotated[Path | None, option("FILE", "What the players said, a JSON object a line.")] = None,
    record: Annotated[
        Path | None,
        option("FILE", "Also write the match record here as play goes, so that it survives a crash."),
    ] = None,
    resume: Annotated[
        Path | None, option("FILE", "Carry on the match in this record: VIDEO is its next recording.")
    ] = None,
    names: Annotated[
        tuple[str, str] | None,
        option("HOME AWAY", "The teams' names, the one that lines up on the left first."),
    ] = None,
    fps: flags.Fps = None,
    slowed: flags.Slowed = None,
    no_report: Annotated[
        bool, Option("--no-report", help="Skip the report, with its pictures and clips.")
    ] = False,
    listen: Annotated[bool, Option("--listen", help="Hear the players' words on the sound track.")] = False,
    force: flags.Force = False,
    home: flags.HomeFolder = None,
    game: Annotated[Game | None, flags.GAME] = None,
    length: Annotated[float | None, flags.LENGTH] = None,
    width: Annotated[float | None, flags.WIDTH] = None,
    camera_height: Annotated[float | None, flags.CAMERA_HEIGHT] = None,
    base: flags.Base = None,
    ball: flags.Ball = None,
    posts: flags.Posts = None,
    corners: flags.Corners = None,
) -> None:
    """Referee a recording. Give either --table, or --length to calibrate from its line-up."""
    from referee.app.review import Request
    from referee.cli.review import run_review
    from referee.rulebook.choosing import RuleFlags
    from referee.table import Team
    from referee.video.timing import ReadOptions

    measures = _measures_if_given(
        game, length, width, camera_height, base, ball, posts, corners, table, resume
    )
    with nullcontext(out) if out else flags.repository_in(home).reserving() as folder:
        request = Request(
            videos=tuple(videos),
            out=folder,
            table=table or measures,
            flags=RuleFlags(rules, tuple(options or ()), level, start),
            inputs=inputs,
            reading=ReadOptions(fps, slowed),
            names=dict(zip(Team, names or (), strict=False)),
            report=not no_report,
            corners=None if corners is None else flags.parse_corners(corners),
            record=record,
            resume=resume,
            listen=listen,
            force=force,
        )
        run_review(request)


@app.command()
def debug(
    video: Annotated[Path, argument("VIDEO", "A recording of play.")],
    time: Annotated[str, argument("TIME", "The moment, such as 73.0 or 1:13.")],
    out: Annotated[Path, option("PICTURE", "The PNG file to write.")],
    table: Annotated[Path | None, flags.TABLE] = None,
    fps: flags.Fps = None,
    slowed: flags.Slowed = None,
    game: Annotated[Game | None, flags.GAME] = None,
    length: Annotated[float | None, flags.LENGTH] = None,
    width: Annotated[float | None, flags.WIDTH] = None,
    camera_height: Annotated[float | None, flags.CAMERA_HEIGHT] = None,
    base: flags.Base = None,
    ball: flags.Ball = None,
    posts: flags.Posts = None,
    corners: flags.Corners = None,
) -> None:
    """Draw a moment of a video: the hand mask, detections, tracks, and the explanations weighed."""
    from referee.app.review import NO_TABLE
    from referee.cli.debug import run_debug
    from referee.video.timing import ReadOptions

    given = _measures_if_given(game, length, width, camera_height, base, ball, posts, corners, table) or table
    if given is None:
        raise InputError(NO_TABLE)
    pixels = None if corners is None else flags.parse_corners(corners)
    run_debug(video, flags.parse_time(time, "TIME"), given, pixels, ReadOptions(fps, slowed), out)


@app.command()
def replay(
    record: Annotated[Path, argument("RECORD", "A match record, or the folder of a match.db.")],
    out: Annotated[Path | None, option("DIR", "Where to write calls.jsonl.")] = None,
    force: flags.Force = False,
) -> None:
    """Show a stored match's calls, its score and clock, and what happens next."""
    from referee.cli.replay import run_replay

    run_replay(record, out, force)


@app.command("rules")
def explain(
    topic: Annotated[
        list[str] | None,
        argument("[TOPIC]", "A rule set, an option, a clause such as F24, or a club's file."),
    ] = None,
    card: Annotated[
        Path | None,
        option(
            "FILE", "Save a table card for that rule set or club's file: a web page to print on one sheet."
        ),
    ] = None,
    options: flags.Options = None,
    level: flags.LevelWord = None,
    force: Annotated[bool, Option("--force", help="Replace whatever is at --card.")] = False,
) -> None:
    """List the rule sets and options, explain one of them or a clause, or make a table card to print."""
    from referee.cli.rules import run_card, run_rules

    words = " ".join(topic or ()).strip()
    if card:
        run_card(words, options or (), level, card, force)
    elif options or level or force:
        raise InputError("--with, --level and --force are for a table card. Add --card card.html.")
    else:
        run_rules(words)


@app.command()
def live(
    source: flags.Source = None,
    demo: Annotated[bool, Option("--demo", help="Referee a bundled clip, with no camera.")] = False,
    table: Annotated[
        Path | None, option("TABLE", "Start a match at once on this table, rather than from the page.")
    ] = None,
    rules: flags.Rules = None,
    options: flags.Options = None,
    level: flags.LevelWord = None,
    start: flags.Start = None,
    hold: Annotated[bool, Option("--hold", help="Hold a file's first picture until a match begins.")] = False,
    home: flags.HomeFolder = None,
    host: Annotated[str, option("ADDRESS", "Where the page listens.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, metavar="NUMBER", help="The page's port.")] = 8300,
    no_page: Annotated[bool, Option("--no-page", help="Serve no page, and stop when a file ends.")] = False,
    speaker: flags.Speaker = None,
    strip: flags.Strip = 0,
    mains: flags.Mains = 50,
    usb_keyboard: Annotated[
        bool, Option("--usb-keyboard", help="Take every key of a USB keyboard as a button, with no terminal.")
    ] = False,
    microphone: Annotated[str | None, option("NAME", "Hear the players' words through this device.")] = None,
    size: flags.Size = None,
    fps: flags.MostFps = None,
    assistant: Annotated[
        bool | None,
        Option(
            "--assistant/--no-assistant", help="Give calls only when asked. It is kept.", show_default=False
        ),
    ] = None,
    solo: Annotated[
        bool | None,
        Option("--solo/--no-solo", help="One person plays both sides. It is kept.", show_default=False),
    ] = None,
) -> None:
    """Referee at the table, with voice, lights, buttons and a page for phones."""
    from referee.cli.ceiling import Ceiling
    from referee.cli.live import Rig, run_live
    from referee.rulebook.choosing import RuleFlags

    page = None if no_page else (host, port)
    ceiling = Ceiling.typed(size, fps)
    manner = {name: value for name, value in (("assistant", assistant), ("solo", solo)) if value is not None}
    rig = Rig(
        source, demo, hold, home, page, speaker, strip, mains, usb_keyboard, microphone, ceiling, manner
    )
    run_live(rig, table, RuleFlags(rules, tuple(options or ()), level, start))


@app.command()
def serve(
    home: flags.HomeFolder = None,
    host: Annotated[str, option("ADDRESS", "Where the page listens.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, metavar="NUMBER", help="The page's port.")] = 8301,
) -> None:
    """Serve the library with no camera: send a video from a phone, then read and correct its report."""
    from referee.cli.serve import run_serve

    run_serve(flags.home_in(home), host, port)


@app.command()
def doctor(
    source: flags.Source = None,
    home: flags.HomeFolder = None,
    speaker: flags.Speaker = None,
    strip: flags.Strip = 0,
    mains: flags.Mains = 50,
    buttons: Annotated[bool, Option("--buttons", help="Wait for each button to be pressed.")] = False,
    microphone: Annotated[str | None, option("NAME", "Try the microphone with this in its name.")] = None,
    size: flags.Size = None,
    fps: flags.MostFps = None,
) -> None:
    """Check the speed, camera, light, sound, LEDs, buttons, heat and disk, and say how to mend each."""
    from referee.cli.ceiling import Ceiling
    from referee.cli.doctor import Examination, run_doctor

    ceiling = Ceiling.typed(size, fps)
    if not run_doctor(
        Examination(flags.home_in(home), source, speaker, strip, mains, buttons, microphone, ceiling)
    ):
        raise typer.Exit(1)


@app.command("say-name")
def say_name(
    name: Annotated[str, argument("NAME", "A team's name, as it is typed on the page.")],
    voice: Annotated[Path, option("MODEL", "A Piper voice's .onnx file, with its .json beside it.")],
    home: flags.HomeFolder = None,
) -> None:
    """Record a team's name for the referee to say, with your own copy of Piper."""
    from referee.cli.say_name import run_say_name

    run_say_name(name, voice, flags.home_in(home))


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
    """None without the length. A table file or a record leaves no room for any."""
    sizes = {"--game": game, "--length": length, "--width": width, "--camera-height": camera_height}
    pieces = {"--base": base, "--ball": ball, "--posts": posts, "--corners": corners}
    measured = [flag for flag, value in (sizes | pieces).items() if value is not None]
    if measured and resume:
        raise InputError(f"Leave out {', '.join(measured)}: with --resume, the record holds the table.")
    if measured and table:
        raise InputError("Give either --table or the measurements, not both: the table file holds them.")
    if length is None:
        return None
    return _measures(game, length, width, camera_height, base, ball, posts)


def _measures(
    game: Game | None,
    length_mm: float,
    width_mm: float | None,
    camera_height_mm: float | None,
    base_mm: float | None,
    ball: str | None,
    posts: str | None,
) -> Measures:
    from referee.calibration.measures import Measures

    outline = None if ball is None else flags.parse_ball(ball)
    posts_mm = None if posts is None else flags.parse_posts(posts)
    return Measures(game, length_mm, width_mm, camera_height_mm, base_mm, outline, posts_mm)
