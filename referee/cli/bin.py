"""`referee matches bin`, `restore` and `empty-bin`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict

import typer
from rich.filesize import decimal

from referee.cli.matches import score_in_words
from referee.cli.terminal import say, say_columns, say_json
from referee.errors import InputError
from referee.store.bin import Binned
from referee.store.repository import LATEST, MatchRepository

_EMPTY = "The bin is empty."


def run_bin(repository: MatchRepository, as_json: bool) -> None:
    binned = repository.bin()
    if as_json:
        say_json([asdict(each) for each in binned])
    elif binned:
        _say_bin(binned)
    else:
        say(_EMPTY)


def run_restore(repository: MatchRepository, typed: Sequence[str]) -> None:
    """Nothing is restored unless every name is good."""
    binned = repository.bin()
    for each in {(meant := _meant(name, binned)).id: meant for name in typed}.values():
        name = repository.restore(each.id)
        if each.is_upload:
            say(f"Restored the upload of {each.name}. Review it from the library's page.")
        else:
            say(f"Restored {each.name}" + f" as {name}" * (name != each.name))


def run_empty_bin(repository: MatchRepository, ask: bool) -> None:
    binned = repository.bin()
    if binned and ask:
        if not sys.stdin.isatty():
            raise InputError("There is no terminal to ask on. Give --yes to empty the bin without asking.")
        _say_bin(binned)
        typer.confirm("Destroy all of this, with its videos, for good?", abort=True)
    repository.empty_bin()
    say("Emptied the bin." if binned else _EMPTY)


def _meant(typed: str, binned: Sequence[Binned]) -> Binned:
    """What is meant by an id, a name or `LATEST`. Of two with one name, it is the last to go in."""
    if found := next((each for each in binned if typed in (each.id, each.name, LATEST)), None):
        return found
    raise InputError(
        f"There is nothing called '{typed}' in the bin. `referee matches bin` lists it." if binned else _EMPTY
    )


def _say_bin(binned: Sequence[Binned]) -> None:
    rows = [(each.name, _content(each), decimal(each.size_bytes), each.id) for each in binned]
    say_columns(("Name", "Score", "Size", "Id"), rows)


def _content(binned: Binned) -> str:
    if binned.result:
        return score_in_words(binned.result)
    return "(an upload)" if binned.is_upload else "(cannot be read)"
