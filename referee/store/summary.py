"""What a list of matches says of each."""

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from referee import __version__
from referee.errors import InputError, NewerFormatError
from referee.events import Struck
from referee.match.corrections import can_undo_end
from referee.match.history import History
from referee.rules import Choices, Input, Score
from referee.rules.engine.shoot_out import goals
from referee.store.database import is_in_play, log_of
from referee.store.json_file import Frozen, JsonFile
from referee.store.layout import CACHE, RECORD, contents, dated
from referee.store.record import read_heading
from referee.store.recordings import unfilmed
from referee.store.reel import read_reel
from referee.table import Game, Team

_EPOCH = datetime(1970, 1, 1)
SETTLED_S = 2.0
"""A memory card's clock ticks this slowly, so a younger record could change again and look the same."""


@dataclass(frozen=True, slots=True)
class Entrant:
    """A team, by its name and its kit."""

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
    solo: bool = False
    can_undo_end: bool = False

    @classmethod
    def of(cls, history: History) -> Self:
        sheet = history.scoresheet
        return cls(
            teams={
                team: Entrant(history.names[team], kit.colour_name, kit.rgb)
                for team, kit in history.table.kits.items()
            },
            game=history.table.game,
            choices=history.heading.choices,
            score=sheet.score,
            shoot_out=Score(*(goals(sheet.shots, team) for team in Team)) if sheet.shots else None,
            finished=sheet.is_over,
            winner=sheet.winner,
            length_s=history.end_t - history.start_t,
            calls=len(sheet.standing),
            open_questions=sum(not each.call.sure for each in sheet.standing),
            fingerprint=fingerprint(history),
            solo=history.heading.solo,
            can_undo_end=can_undo_end(history),
        )


@dataclass(frozen=True, slots=True)
class Summary:
    """One row of a list of matches."""

    name: str
    when: datetime
    """By the local clock: when a live match began, or when any other was added."""
    size_bytes: int
    result: Result | None
    """None if the record cannot be read: `problem` says why."""
    problem: str | None = None
    in_play: bool = False
    has_film: bool = False
    lacks_film: bool = False
    """It has no film, but has the video to make one from."""
    repeats: str | None = None
    """The earlier match of which this is another judgement."""
    counts: bool = True
    """False if another judgement of the same match is the one that counts."""

    @property
    def counted(self) -> Result | None:
        """Its result, if that goes into the league table and head to head."""
        return self.result if self.result and self.counts and not self.result.solo else None


class Filing(NamedTuple):
    """Where a match stands in its library. They sort from the oldest to the newest."""

    filed_s: float
    nth: int
    """Among the matches of that minute, for an older record."""
    when: datetime
    claim_s: float
    """Of the judgements of one match, the one in which this is greatest counts."""

    @classmethod
    def of(cls, folder: Path) -> "Filing":
        """From the record. One that does not say goes by its folder's name, or else its oldest file."""
        heading = read_heading(folder / RECORD)
        if heading and heading.began and heading.filed_s is not None:
            return cls(heading.filed_s, 0, heading.began, heading.chosen_s or heading.filed_s)
        oldest_s = (
            0 if dated(folder.name) else min((stat.st_mtime for _, stat in contents(folder)), default=0)
        )
        when, nth = dated(folder.name) or (datetime.fromtimestamp(int(oldest_s)), 0)
        filed_s = (when - _EPOCH).total_seconds()
        return cls(filed_s, nth, when, (heading and heading.chosen_s) or filed_s)

    @classmethod
    def next_s(cls, folders: Iterable[Path]) -> float:
        """A place after all of these: now, unless the clock is behind, as a Pi's is with no network."""
        taken = (max(filing.filed_s, filing.claim_s) + 1 for filing in map(cls.of, folders))
        return max([(datetime.now() - _EPOCH).total_seconds(), *taken])


class _CacheKey(Frozen):
    """What must not have changed, for a cached summary to hold."""

    referee: str
    """Another release may judge the same record differently."""
    record_changed_ns: int
    folder_bytes: int
    """It changes when a film is made, or a video comes or goes."""

    @classmethod
    def of(cls, folder: Path, folder_bytes: int) -> Self | None:
        """None while the record's time does not vouch for what it holds."""
        with suppress(OSError):
            stat = (folder / RECORD).stat()
            if not log_of(folder / RECORD) and abs(time.time() - stat.st_mtime) >= SETTLED_S:
                return cls(referee=__version__, record_changed_ns=stat.st_mtime_ns, folder_bytes=folder_bytes)
        return None


class _Cache(JsonFile):
    """`summary.json`: what is slow to find out about a match. Losing it costs only time."""

    KIND = "subbuteo-referee summary"

    key: _CacheKey
    result: Result
    has_film: bool
    lacks_film: bool


def summarise(folder: Path, read: Callable[[Path], History]) -> Summary:
    """The summary of any match folder. Its history is `read` only if the cache will not do."""
    size_bytes = sum(stat.st_size for name, stat in contents(folder) if name != CACHE)
    summary = Summary(
        folder.name, Filing.of(folder).when, size_bytes, None, in_play=is_in_play(folder / RECORD)
    )
    key, path, cached = _CacheKey.of(folder, size_bytes), folder / CACHE, None
    with suppress(NewerFormatError):
        cached = _Cache.load(path)
    if cached and cached.key == key:
        return replace(summary, result=cached.result, has_film=cached.has_film, lacks_film=cached.lacks_film)
    try:
        summary = replace(summary, result=(result := Result.of(read(folder))))
        has_film, lacks_film = bool(read_reel(folder).films), bool(unfilmed(folder))
    except InputError as error:
        return replace(summary, problem=str(error))
    # Writing makes its folder, so a match that has been deleted meanwhile must not be written to.
    if key and key == _CacheKey.of(folder, size_bytes) and (_Cache.is_at(path) or not os.path.lexists(path)):
        with suppress(InputError):
            _Cache(key=key, result=result, has_film=has_film, lacks_film=lacks_film).save(path)
    return replace(summary, has_film=has_film, lacks_film=lacks_film)


def fingerprint(history: History) -> str:
    """A hash of the table, the first names and the first flick, at which no two matches stand alike."""
    if history.heading.identity:
        return history.heading.identity
    events = [entry.happening for entry in history.entries if not isinstance(entry.happening, Input)]
    opening = next((event for event in events if isinstance(event, Struck)), events)
    told = repr(([history.names[team] for team in Team], opening))
    return hashlib.sha256(history.heading.table_file + told.encode()).hexdigest()[:32]
