"""`referee matches league`."""

from dataclasses import asdict, astuple

from referee.cli.matches import read_summaries
from referee.cli.terminal import say, say_columns, say_json
from referee.store.league import LeagueTable, Season, league_tables
from referee.store.repository import MatchRepository

HEADINGS = ("", "Team", "Played", "Won", "Drawn", "Lost", "For", "Against", "Difference", "Points")


def run_league(repository: MatchRepository, season: Season, as_json: bool) -> None:
    tables = league_tables(read_summaries(repository), season)
    if as_json:
        say_json([asdict(table) for table in tables])
        return
    if not tables:
        say(f"There are no results{'' if season == Season() else ' for those dates'} in {repository.path}.")
    for table in tables:
        if table is not tables[0]:
            say()
        _say_table(table)


def _say_table(table: LeagueTable) -> None:
    days = " to ".join(map(str, sorted({table.first_day, table.last_day})))
    say((f"{table.game.capitalize()}, {days}", "bold"))
    if table.rows:
        say_columns(HEADINGS, [astuple(row) for row in table.rows])
        say((table.rules, "dim"))
    if table.unfinished:
        remedy = "`referee matches end NAME` makes one count."
        say((f"Unfinished matches left out: {table.unfinished}. {remedy}", "yellow"))
