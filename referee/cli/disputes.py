"""`referee dispute`: its commands and their flags. As in `app`, each imports its work when run."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from referee.cli.flags import HomeFolder, home_in
from referee.cli.matches import Json, Match

dispute = typer.Typer(help="Save a disputed call as a test, and score such tests.", no_args_is_help=True)


@dispute.command()
def save(
    match: Match,
    call: Annotated[
        int | None, Argument(metavar="CALL", help="The call's number.", show_default=False)
    ] = None,
    at: Annotated[
        str | None,
        Option(metavar="TIME", help="In place of CALL, when the referee missed something, such as 12:03.5."),
    ] = None,
    verdict: Annotated[
        str | None,
        Option(
            metavar="KIND:TEAM",
            help="What it should have been: such as corner:home or corner; nothing; or right, if the referee "
            "was. By default, what the players corrected it to.",
        ),
    ] = None,
    note: Annotated[
        str, Option(metavar="TEXT", help="What happened, in your words.", show_default=False)
    ] = "",
    out: Annotated[
        Path, Option(metavar="FILE", help="The zip to write, or a folder for it.", show_default=False)
    ] = Path(),
    home: HomeFolder = None,
) -> None:
    """Save a call's clip, the table and your verdict as one small zip, with no sound, names or location."""
    from referee.cli.disputing import run_save
    from referee.cli.finding import find_match

    run_save(find_match(home_in(home), match), call, at, verdict, note, out)


@dispute.command()
def score(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="A folder of bundles, or one bundle.", show_default=False)
    ],
    as_json: Json = False,
) -> None:
    """Referee each bundle's clip afresh, and mark it against the players' verdict. Exit 1 if any is wrong."""
    from referee.cli.disputing import run_score

    if not run_score(folder, as_json):
        raise typer.Exit(1)
