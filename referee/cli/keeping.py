"""`referee matches open`, `export`, `add` and `delete`."""

import sys
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from referee.cli.finding import find_match, folder_at, is_a_folder, name_in
from referee.cli.listing import say_columns, say_matches
from referee.cli.reviewing import Terminal
from referee.cli.terminal import progress, say, warn
from referee.errors import InputError
from referee.files import stamp_of
from referee.library import InPlayError, Library, summary_of
from referee.library.records import account_of
from referee.library.tasks import MAKING_THE_FILM, write_export
from referee.live.home import Home
from referee.match.account import Account
from referee.review.exports import EXPORTS, export_called
from referee.review.folder import RECORD
from referee.review.report import REPORT, is_report
from referee.review.stored import illustrate, lacks_film, publish


def run_open(home: Home, match: str, offline: bool, with_film: bool) -> None:
    folder = find_match(home, match)
    with _working_from(folder) as account:
        try:
            if with_film and lacks_film(folder):
                with progress(MAKING_THE_FILM) as move_bar:
                    illustrate(folder, account, move_bar)
        except InputError as error:
            warn(f"The report will have no film. {error}")
        try:
            with progress("Cutting clips") as move_bar:
                publish(folder, account, move_bar)
        except InputError as error:
            if offline:
                raise
            warn(str(error))  # The served page is made from the record.
    if offline:
        say("The report is ", (str(folder / REPORT), "bold"))
        webbrowser.open((folder / REPORT).absolute().as_uri())
    else:
        from referee.cli.serving import run_serve

        run_serve(home, "127.0.0.1", 0, folder)


def run_export(home: Home, match: str, kind: str | None, out: Path | None) -> None:
    folder = find_match(home, match)
    if kind is None:
        say_columns(("Kind", "What it is"), [(each.name, each.about) for each in EXPORTS.values()])
        return
    export = export_called(kind)
    if out is None or is_a_folder(out):
        out = (out or Path()) / f"{folder.name}-{export.file_name}"
    with _working_from(folder) as account:
        write_export(folder, account, export.name, out, Terminal())
        say(f"Saved {out}")
    if export.name == "page" and lacks_film(folder):
        warn("It lacks close-ups, since the film has not been made. `referee matches open` makes it.")


def run_add(home: Home, path: Path) -> None:
    say(f"Added as {Library(home.matches).add(folder_at(path), warn)}")


def run_delete(home: Home, matches: Sequence[str], ask: bool) -> None:
    """Nothing is deleted unless every name is good."""
    library = Library(home.matches)
    names = list(dict.fromkeys(name_in(library, match) for match in matches))
    summaries = [summary_of(library.folder(name)) for name in names]
    if held := next((summary for summary in summaries if summary.in_play), None):
        raise InPlayError(held.name)
    if ask:
        if not sys.stdin.isatty():
            raise InputError("There is no terminal to ask on. Give --yes to delete without asking.")
        say_matches(summaries)
        which = "this match, and any video in its folder"
        if len(names) > 1:
            which = f"these {len(names)} matches, and any video in their folders"
        typer.confirm(f"Delete {which}, for good?", abort=True)
    for name in names:
        library.delete(name)
        say(f"Deleted {name}")


@contextmanager
def _working_from(folder: Path) -> Iterator[Account]:
    """A film takes minutes, and the report written with it must not undo a correction made meanwhile."""
    account = account_of(folder, warn)
    stamp = stamp_of(folder / RECORD)
    yield account
    if stamp_of(folder / RECORD) != stamp and is_report(folder / REPORT):
        publish(folder, account_of(folder, warn))
