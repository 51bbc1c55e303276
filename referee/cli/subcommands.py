"""The flags of `referee matches` and `referee dispute`. As in `app`, each imports its work when run."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from referee.cli.flags import (
    LOST_HASH,
    Force,
    HomeFolder,
    Options,
    argument,
    home_in,
    option,
    parse_time,
    repository_in,
    typed_path,
)
from referee.errors import InputError

matches = typer.Typer(help="List, open, correct, export, delete and restore the matches that are kept.")

Match = Annotated[
    str, argument("MATCH", "A name in the library, latest, or the path of any match folder or its match.db.")
]
Call = Annotated[int | None, argument("CALL", "The call's number: 12, or '#12' in quotes.")]
TeamWord = Annotated[str, argument("TEAM", "Its name, or home or away.")]
Json = Annotated[bool, Option("--json", help="Print JSON, for a program.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]

dispute = typer.Typer(help="Save a disputed call as a test, and score such tests.", no_args_is_help=True)


class VerdictWord(StrEnum):
    """What may be said of a stored call."""

    YES = "yes"
    NO = "no"
    OTHER_TEAM = "other_team"
    PLAY_ON = "play_on"
    RESTORE = "restore"


@matches.callback(invoke_without_command=True)
def _alone(context: typer.Context, home: HomeFolder = None, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_matches(home, as_json)
    else:
        # A flag before the command must count: `matches --home DIR delete latest` means that library.
        context.default_map = {context.invoked_subcommand: {"home": home, "as_json": as_json}}


@matches.command("list")
def list_matches(home: HomeFolder = None, as_json: Json = False) -> None:
    """List the matches, newest first. So does `referee matches` alone."""
    from referee.cli.matches import run_list

    run_list(repository_in(home), as_json)


@matches.command("open")
def open_match(
    match: Match,
    offline: Annotated[
        bool, Option("--offline", help="Only write and open index.html, where nothing can be corrected.")
    ] = False,
    no_film: Annotated[bool, Option("--no-film", help="Do not wait for a live match's film.")] = False,
    home: HomeFolder = None,
) -> None:
    """Open a match's report in the browser, to read and correct it."""
    from referee.cli.matches import run_open

    run_open(home_in(home), match, offline, with_film=not no_film)


@matches.command()
def show(match: Match, home: HomeFolder = None) -> None:
    """Print the calls that stand, with their numbers, and the score."""
    from referee.cli.matches import run_show

    run_show(repository_in(home), match)


@matches.command()
def correct(
    match: Match,
    call: Call = None,
    verdict: Annotated[
        VerdictWord | None,
        Argument(
            metavar="VERDICT",
            help="yes, no, other_team, play_on or restore.",
            case_sensitive=False,
            show_default=False,
        ),
    ] = None,
    home: HomeFolder = None,
) -> None:
    """Answer an open question, overrule a call, or restore one that was overruled."""
    from referee.cli.matches import run_correct

    if call is None or verdict is None:
        hint = f" {LOST_HASH}" if call is None else ""
        raise InputError(f"Give the call's number, and then one of {', '.join(VerdictWord)}.{hint}")
    run_correct(repository_in(home), match, call, verdict)


@matches.command()
def score(
    match: Match,
    home_points: Annotated[int, Argument(metavar="HOME", min=0, help="The first-named team's score.")],
    away_points: Annotated[int, Argument(metavar="AWAY", min=0, help="The other team's.")],
    home: HomeFolder = None,
) -> None:
    """Set a match's final score."""
    from referee.cli.matches import run_score

    run_score(repository_in(home), match, home_points, away_points)


@matches.command("add-score")
def add_score(
    match: Match,
    team: TeamWord,
    kind: Annotated[str, argument("KIND", "goal, try, conversion, penalty_goal or drop_goal.")],
    time: Annotated[str, argument("TIME", "As the report shows it, such as 12:03.5.")],
    home: HomeFolder = None,
) -> None:
    """Add a goal, try or kick that the referee missed, at its time."""
    from referee.cli.matches import run_add_score

    run_add_score(repository_in(home), match, team, kind, parse_time(time, "TIME"))


@matches.command()
def end(
    match: Match,
    undo: Annotated[bool, Option("--undo", help="Take back an End that was a mistake.")] = False,
    home: HomeFolder = None,
) -> None:
    """End an unfinished match, with the score as it stands."""
    from referee.cli.matches import run_end

    run_end(repository_in(home), match, undo)


@matches.command()
def rename(
    match: Match,
    team: TeamWord,
    name: Annotated[str, argument("NAME", "What it is to be called.")],
    home: HomeFolder = None,
) -> None:
    """Rename one of a match's teams."""
    from referee.cli.matches import run_rename

    run_rename(repository_in(home), match, team, name)


@matches.command()
def choose(match: Match, home: HomeFolder = None) -> None:
    """Of several judgements of one match, make this the one that counts. Otherwise the latest does."""
    from referee.cli.matches import run_choose

    run_choose(repository_in(home), match)


@matches.command()
def judge(
    match: Match,
    rules: Annotated[
        str | None, option("NAME|FILE", "A rule set, or a club's file; by default the match's.")
    ] = None,
    options: Options = None,
    without: Annotated[list[str] | None, option("OPTION", "A rule option to drop. May be repeated.")] = None,
    level: Annotated[
        str | None,
        Option("--level", metavar="LEVEL", help="friendly, standard or strict; by default the match's."),
    ] = None,
    out: Annotated[
        Path | None, option("DIR", "Where to put the new match; by default, in the library.")
    ] = None,
    force: Force = False,
    home: HomeFolder = None,
) -> None:
    """Judge a match again by other rules, as a new match. It needs no video."""
    from referee.cli.matches import run_judge
    from referee.rulebook.choosing import RuleFlags

    flags = RuleFlags(rules, options or (), level, without=without or ())
    run_judge(repository_in(home), match, flags, out, force)


@matches.command()
def export(
    match: Match,
    kind: Annotated[
        str | None, argument("[KIND]", "Such as page, highlights or calls-csv. Leave it out to see them all.")
    ] = None,
    out: Annotated[
        Path | None, option("FILE", "The file to write; by default, one here named for the match.")
    ] = None,
    force: Force = False,
    home: HomeFolder = None,
) -> None:
    """Save a match's report, video, calls or statistics as one file."""
    from referee.cli.matches import run_export

    run_export(repository_in(home), match, kind, out, force)


@matches.command("head-to-head")
def head_to_head(
    name: Annotated[str | None, argument("[NAME]", "Only this team's results.")] = None,
    opponent: Annotated[str | None, argument("[OPPONENT]", "Only against this team.")] = None,
    home: HomeFolder = None,
    as_json: Json = False,
) -> None:
    """Show how each pair of teams has fared against one another."""
    from referee.cli.matches import run_head_to_head

    run_head_to_head(repository_in(home), name, opponent, as_json)


@matches.command()
def league(
    since: Annotated[
        str | None, Option("--from", metavar="DATE", help="The season's first day, such as 2025-09-01.")
    ] = None,
    until: Annotated[str | None, Option("--to", metavar="DATE", help="Its last day.")] = None,
    night: Annotated[
        str | None, option("DATE|latest", "Only that night's matches, up to 5 the next morning.")
    ] = None,
    home: HomeFolder = None,
    as_json: Json = False,
) -> None:
    """Show the league table of each game: for every match, a season or one night."""
    from referee.cli.league import run_league
    from referee.store.league import Season

    run_league(repository_in(home), Season.typed(since, until, night), as_json)


@matches.command()
def add(
    folder: Annotated[Path, argument("FOLDER", "A review's folder, or its match.db.")],
    home: HomeFolder = None,
) -> None:
    """Copy a match into the library."""
    from referee.cli.matches import run_add

    run_add(repository_in(home), folder)


@matches.command()
def delete(
    names: Annotated[list[str], argument("NAME...", "Names in the library, or latest.")],
    yes: Yes = False,
    home: HomeFolder = None,
) -> None:
    """Move matches to the bin, with the videos in their folders."""
    from referee.cli.matches import run_delete

    run_delete(repository_in(home), names, ask=not yes)


@matches.command("bin")
def list_bin(home: HomeFolder = None, as_json: Json = False) -> None:
    """List what has been deleted, and can still be restored."""
    from referee.cli.bin import run_bin

    run_bin(repository_in(home), as_json)


@matches.command()
def restore(
    names: Annotated[
        list[str], argument("NAME...", "Names or ids in the bin, or latest: the last to go in.")
    ],
    home: HomeFolder = None,
) -> None:
    """Put matches or uploads back from the bin."""
    from referee.cli.bin import run_restore

    run_restore(repository_in(home), names)


@matches.command("empty-bin")
def empty_bin(yes: Yes = False, home: HomeFolder = None) -> None:
    """Destroy all that is in the bin, for good, to make room."""
    from referee.cli.bin import run_empty_bin

    run_empty_bin(repository_in(home), ask=not yes)


@dispute.command()
def save(
    match: Match,
    call: Call = None,
    at: Annotated[
        str | None, option("TIME", "In place of CALL, when the referee missed something, such as 12:03.5.")
    ] = None,
    verdict: Annotated[
        str | None,
        option(
            "KIND:TEAM",
            "What it should have been: such as corner:home or corner; nothing; or right, if the referee "
            "was. By default, what the players corrected it to.",
        ),
    ] = None,
    note: Annotated[str, option("TEXT", "What happened, in your words.")] = "",
    out: Annotated[
        Path,
        Option(
            metavar="FILE",
            parser=typed_path,
            help="The zip to write, or a folder for it.",
            show_default=False,
        ),
    ] = Path(),
    force: Force = False,
    home: HomeFolder = None,
) -> None:
    """Save a call's clip, the table and your verdict as one small zip, with no sound, names or location."""
    from referee.cli.dispute import run_save

    run_save(repository_in(home), match, call, at, verdict, note, out, force)


@dispute.command("score")
def score_disputes(
    folder: Annotated[Path, argument("FOLDER", "A folder of bundles, or one bundle.")],
    as_json: Json = False,
) -> None:
    """Referee each bundle's clip afresh, and mark it against the players' verdict. Exit 1 if any is wrong."""
    from referee.cli.dispute import run_score

    if not run_score(folder, as_json):
        raise typer.Exit(1)
