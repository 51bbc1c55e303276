"""From a match folder to its summary."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from referee.errors import InputError
from referee.library.cache import CACHE, Cached, Key
from referee.library.names import dated
from referee.library.records import InPlayError, account_of, check_not_in_play
from referee.library.scratch import contents
from referee.library.summary import Result, Summary
from referee.match.account import Account
from referee.match.record import Warn
from referee.review.reel import read_reel
from referee.review.stored import lacks_film


def summary_of(folder: Path, warn: Warn = lambda _: None) -> Summary:
    """Of any match folder but one whose record this process holds."""
    summary = _bare(folder)
    key = Key.of(folder, summary.size_bytes)
    try:
        if key and (cached := Cached.load(folder, key)):
            check_not_in_play(folder)
            return replace(
                summary, result=cached.result, has_film=cached.has_film, lacks_film=cached.lacks_film
            )
        result = Result.of(account_of(folder, warn))
        summary = _with_film(replace(summary, result=result), folder)
    except InPlayError:
        return replace(summary, in_play=True)
    except InputError as error:
        return replace(summary, problem=str(error))
    # Writing makes its folder, so a match that has been deleted meanwhile must not be written to.
    if key and key == Key.of(folder, summary.size_bytes) and not summary.problem:
        Cached(key=key, result=result, has_film=summary.has_film, lacks_film=summary.lacks_film).save(folder)
    return summary


def summary_of_held(folder: Path, account: Account | None) -> Summary:
    """The record is not opened."""
    result = Result.of(account) if account else None
    return _with_film(replace(_bare(folder), result=result, in_play=True), folder)


def began(folder: Path) -> tuple[datetime, int]:
    """As `dated`. A folder that the user has named is as old as its oldest file."""
    if found := dated(folder.name):
        return found
    oldest = min((stat.st_mtime for _, stat in contents(folder)), default=0.0)
    return datetime.fromtimestamp(int(oldest)), 0


def _bare(folder: Path) -> Summary:
    size_bytes = sum(stat.st_size for name, stat in contents(folder) if name != CACHE)
    return Summary(folder.name, began(folder)[0], size_bytes, None)


def _with_film(summary: Summary, folder: Path) -> Summary:
    try:
        return replace(summary, has_film=bool(read_reel(folder).films), lacks_film=lacks_film(folder))
    except InputError as error:
        return replace(summary, problem=str(error))
