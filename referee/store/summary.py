"""What a list of matches says of each."""

import hashlib
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Final, Literal, Self

from pydantic import BaseModel

from referee import __version__
from referee.app.stored import lacks_film
from referee.errors import InputError
from referee.events import Struck
from referee.files import read_start, write_whole
from referee.match.history import History
from referee.progress import Warn
from referee.rules import Choices, Input, Score
from referee.rules.engine import periods, shoot_out
from referee.store.database import log_of
from referee.store.layout import RECORD
from referee.store.names import dated
from referee.store.records import InPlayError, check_not_in_play, history_of
from referee.store.reel import read_reel
from referee.store.scratch import contents
from referee.table.markings import Game
from referee.table.pieces import Team

CACHE = "summary.json"
KIND: Final = "subbuteo-referee summary"
LARGEST_BYTES = 1 << 16
SETTLED_S = 2.0
"""A memory card's clock ticks this slowly, so a younger record could change again and look the same."""


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    colour: str
    rgb: tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Result:
    """The part of a summary that comes from the record."""

    teams: Mapping[Team, Entrant]
    game: Game
    choices: Choices
    score: Score
    shoot_out: Score | None
    finished: bool
    winner: Team | None
    """Who won or, in an unfinished match, who is ahead."""
    length_s: float
    calls: int
    open_questions: int
    fingerprint: str
    """The same for every record of the same play, however it was judged or corrected."""

    @classmethod
    def of(cls, history: History) -> Self:
        state, standing = history.state, [each for each in history.calls if each.stands]
        tally = Score(shoot_out.goals(state.shots, Team.HOME), shoot_out.goals(state.shots, Team.AWAY))
        return cls(
            teams={
                team: Entrant(history.names[team], kit.colour_name, kit.rgb)
                for team, kit in history.table.kits.items()
            },
            game=history.table.game,
            choices=history.rules.choices,
            score=state.score,
            shoot_out=tally if state.shots else None,
            finished=periods.is_over(state),
            winner=periods.winner(state),
            length_s=history.end_t - history.start_t,
            calls=len(standing),
            open_questions=sum(each.is_open for each in standing),
            fingerprint=_fingerprint(history),
        )


@dataclass(frozen=True, slots=True)
class Summary:
    name: str
    when: datetime
    """By the local clock: when a live match began, or when any other was added."""
    size_bytes: int
    result: Result | None
    """None if the record cannot be read: it has a problem, or another referee holds it."""
    problem: str | None = None
    in_play: bool = False
    has_film: bool = False
    lacks_film: bool = False
    """It has no film, but has the video to make one from."""
    repeats: str | None = None
    """The earlier match of which this is another judgement."""


def _fingerprint(history: History) -> str:
    """No two matches have every piece in the same place at their first flick."""
    events = [entry.happening for entry in history.entries if not isinstance(entry.happening, Input)]
    opening = next((event for event in events if isinstance(event, Struck)), events)
    told = repr(([history.names[team] for team in Team], opening))
    return hashlib.sha256(history.transcript.heading.table_file + told.encode()).hexdigest()[:32]


class CacheKey(BaseModel):
    referee: str
    """Another release may judge the same record differently."""
    record_changed_ns: int
    folder_bytes: int
    """It changes when a film is made, or a video is deleted to make room."""

    @classmethod
    def of(cls, folder: Path, folder_bytes: int) -> Self | None:
        """None while the record's time does not vouch for what it holds."""
        with suppress(OSError):
            stat = (folder / RECORD).stat()
            if not log_of(folder / RECORD) and abs(time.time() - stat.st_mtime) >= SETTLED_S:
                return cls(referee=__version__, record_changed_ns=stat.st_mtime_ns, folder_bytes=folder_bytes)
        return None


class Cached(BaseModel):
    kind: Literal["subbuteo-referee summary"] = KIND
    format: Literal[1] = 1
    key: CacheKey
    result: Result
    has_film: bool
    lacks_film: bool

    @classmethod
    def load(cls, folder: Path, key: CacheKey) -> Self | None:
        try:
            cached = cls.model_validate_json(read_start(folder / CACHE, LARGEST_BYTES))
        except (InputError, ValueError):
            return None
        return cached if cached.key == key else None

    def save(self, folder: Path) -> None:
        """A file of the user's own that has the same name is left alone."""
        path = folder / CACHE
        with suppress(InputError, ValueError):
            if not os.path.lexists(path) or KIND.encode() in read_start(path, LARGEST_BYTES):
                write_whole(path, self.model_dump_json().encode())


def summary_of(folder: Path, warn: Warn = lambda _: None) -> Summary:
    """Of any match folder but one whose record this process holds."""
    summary = _bare(folder)
    key = CacheKey.of(folder, summary.size_bytes)
    try:
        if key and (cached := Cached.load(folder, key)):
            check_not_in_play(folder)
            return replace(
                summary, result=cached.result, has_film=cached.has_film, lacks_film=cached.lacks_film
            )
        result = Result.of(history_of(folder, warn))
        summary = _with_film(replace(summary, result=result), folder)
    except InPlayError:
        return replace(summary, in_play=True)
    except InputError as error:
        return replace(summary, problem=str(error))
    # Writing makes its folder, so a match that has been deleted meanwhile must not be written to.
    if key and key == CacheKey.of(folder, summary.size_bytes) and not summary.problem:
        Cached(key=key, result=result, has_film=summary.has_film, lacks_film=summary.lacks_film).save(folder)
    return summary


def summary_of_held(folder: Path, history: History | None) -> Summary:
    """The record is not opened."""
    result = Result.of(history) if history else None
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
