"""The league table: how every team stands, over a season or a club night."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from referee.errors import InputError
from referee.store.head_to_head import Meeting, Tally, folded
from referee.store.summary import Result, Summary
from referee.table import Game, Team

LATEST = "latest"
"""Stands for the last night that has a result."""
NIGHT_ENDS = timedelta(hours=5)
"""After midnight. A club night's last match may begin late, but none begins this early."""
TIES = (
    "Teams level on points are parted by difference, then by the most scored, then by their points against "
    "each other. Any still level share a place."
)


class Points(NamedTuple):
    """What a win and a draw are worth."""

    win: int
    draw: int


POINTS = {Game.FOOTBALL: Points(3, 1), Game.RUGBY: Points(4, 2)}
"""Rugby's are union's. League's 2 and 1 would give the same order."""


@dataclass(frozen=True, slots=True)
class LeagueRow:
    """One row of a league table."""

    place: int
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    scored: int
    conceded: int
    difference: int
    points: int


@dataclass(frozen=True, slots=True)
class LeagueTable:
    """One game's table, with the first and last days on which its matches began."""

    game: Game
    first_day: date
    last_day: date
    win_points: int
    draw_points: int
    rules: str
    """The points and the order, in words."""
    unfinished: int
    """How many matches are left out because they have not ended."""
    rows: tuple[LeagueRow, ...]


@dataclass(frozen=True, slots=True)
class Season:
    """Which matches a table is of: those from `since` to `until`, both included, or those of one `night`."""

    since: date | None = None
    until: date | None = None
    night: date | str | None = None
    """A date, or `LATEST`."""

    def __post_init__(self) -> None:
        if self.night and (self.since or self.until):
            raise InputError("Choose either one night, or a first and last day, not both.")
        if self.since and self.until and self.since > self.until:
            raise InputError(f"The first day, {self.since}, is after the last, {self.until}.")

    @classmethod
    def typed(cls, since: date | str | None, until: date | str | None, night: date | str | None) -> "Season":
        is_latest = str(night).strip().lower() == LATEST
        return cls(_day(since), _day(until), LATEST if is_latest else _day(night))


class _Played(NamedTuple):
    when: datetime
    result: Result

    @property
    def night(self) -> date:
        return (max(self.when, datetime.min + NIGHT_ENDS) - NIGHT_ENDS).date()


def league_tables(summaries: Sequence[Summary], season: Season) -> list[LeagueTable]:
    """A table for each game that has a match in the season. `summaries` are those of the whole library."""
    night = max(nights(summaries), default=date.min) if season.night == LATEST else season.night
    since, until = season.since or date.min, season.until or date.max
    chosen = [
        each
        for each in _played(summaries)
        if (each.night == night if night else since <= each.when.date() <= until)
    ]
    by_game = {game: [each for each in chosen if each.result.game is game] for game in Game}
    return [_table(game, played) for game, played in by_game.items() if played]


def nights(summaries: Sequence[Summary]) -> list[date]:
    """Those that have a finished match, latest first."""
    return sorted({each.night for each in _played(summaries) if each.result.finished}, reverse=True)


def _played(summaries: Sequence[Summary]) -> list[_Played]:
    """The judgements that count, latest first. A match that was judged again keeps the date of the first."""
    dates = {summary.name: summary.when for summary in summaries}
    return [
        _Played(dates.get(summary.repeats or "", summary.when), result)
        for summary in sorted(summaries, key=lambda each: each.when, reverse=True)
        if (result := summary.counted)
    ]


def _table(game: Game, played: Sequence[_Played]) -> LeagueTable:
    finished = [each.result for each in played if each.result.finished]
    days, (win, draw) = [each.when.date() for each in played], POINTS[game]
    bonus = ", with no bonus points" if game is Game.RUGBY else ""
    rules = f"{win} points for a win and {draw} for a draw{bonus}. {TIES}"
    rows = _rows(finished, POINTS[game])
    return LeagueTable(game, min(days), max(days), win, draw, rules, len(played) - len(finished), rows)


def _rows(results: Iterable[Result], worth: Points) -> tuple[LeagueRow, ...]:
    meetings = defaultdict[str, list[Meeting]](list)
    for result in results:
        for team in Team:
            meetings[folded(result.teams[team].name)].append((result, team))
    tallies = {key: Tally.of(own) for key, own in meetings.items()}
    merits = {
        key: (_points(each, worth), each.scored - each.conceded, each.scored) for key, each in tallies.items()
    }

    def among_equals(key: str) -> int:
        equals = [
            (result, team)
            for result, team in meetings[key]
            if merits[folded(result.teams[team.opponents].name)] == merits[key]
        ]
        return _points(Tally.of(equals), worth)

    ranks = {key: (*merits[key], among_equals(key)) for key in meetings}
    rows = []
    for key in sorted(sorted(ranks), key=ranks.__getitem__, reverse=True):
        (latest, side), (points, difference, _) = meetings[key][0], merits[key]
        place = 1 + sum(rank > ranks[key] for rank in ranks.values())
        rows.append(LeagueRow(place, latest.teams[side].name, *tallies[key], difference, points))
    return tuple(rows)


def _points(tally: Tally, worth: Points) -> int:
    return worth.win * tally.won + worth.draw * tally.drawn


def _day(typed: date | str | None) -> date | None:
    """The year must come first, since 01/02/2025 is one day in Britain and another in America."""
    if isinstance(typed, datetime):
        return typed.date()
    if typed is None or isinstance(typed, date):
        return typed
    try:
        return datetime.strptime(typed.strip().replace("/", "-"), "%Y-%m-%d").date()
    except ValueError:
        raise InputError(
            f"'{typed}' is not a date. Give the year, month and day, as in 2025-03-08."
        ) from None
