import random
from dataclasses import astuple, replace
from datetime import date, datetime

import pytest

from referee.errors import InputError
from referee.rules import Score
from referee.store.head_to_head import Tally, head_to_head
from referee.store.league import Season, league_tables, nights
from referee.store.summary import Summary
from referee.table import Game
from tests.store.test_head_to_head import match


def rows(matches, **season):
    return [astuple(row) for table in league_tables(matches, Season(**season)) for row in table.rows]


def order(*results):
    return [row[:2] for row in rows([match(*result) for result in results])]


def test_each_game_has_its_own_table_and_points():
    results = [("Zoe\u0308", "Al", 7, 3), ("al", "ZOË", 5, 5)]
    matches = [match(*each, day=day, game=game) for game in Game for day, each in enumerate(results, 1)]
    assert rows(matches) == [
        (1, "ZOË", 2, 1, 1, 0, 12, 8, 4, 4),
        (2, "al", 2, 0, 1, 1, 8, 12, -4, 1),
        (1, "ZOË", 2, 1, 1, 0, 12, 8, 4, 6),
        (2, "al", 2, 0, 1, 1, 8, 12, -4, 2),
    ]
    football, rugby = league_tables(matches, Season())
    assert football.rules.startswith("3 points for a win and 1 for a draw.")
    assert rugby.rules.startswith("4 points for a win and 2 for a draw, with no bonus points.")


def test_ties_are_broken_in_the_stated_order():
    assert order(("a", "x", 5, 4), ("b", "x", 2, 0))[:2] == [(1, "b"), (2, "a")]
    assert order(("a", "x", 1, 0), ("b", "x", 2, 1))[:2] == [(1, "b"), (2, "a")]
    assert order(("b", "a", 1, 0), ("a", "x", 1, 0), ("y", "b", 1, 0))[1:3] == [(2, "b"), (3, "a")]
    assert order(("B", "x", 1, 0), ("a", "x", 1, 0)) == [(1, "a"), (1, "B"), (3, "x")]


def test_it_adds_up_to_head_to_head_whatever_the_library_holds():
    chance = random.Random(1)
    spellings = [("Zoë", "ZOE\u0308"), ("Real Straße", "real  strasse"), ("red",), ("Al", "al")]
    matches = [Summary("damaged", datetime(2025, 1, 1), 0, None, "It is damaged.")]
    for _ in range(200):
        goals = chance.choices(range(3), k=2)
        matches.append(
            match(
                *map(chance.choice, chance.sample(spellings, 2)),
                *goals,
                game=chance.choice(list(Game)),
                finished=chance.random() < 0.8,
                counts=chance.random() < 0.8,
                shoot_out=Score(3, 4) if goals == [1, 1] else None,
            )
        )
    tables = league_tables(matches, Season())
    assert [len(table.rows) for table in tables] == [4, 4]
    for table in tables:
        assert table.unfinished == sum(
            each.unfinished for each in head_to_head(matches) if each.game is table.game
        )
        for row in table.rows:
            own = [each for each in head_to_head(matches, row.name) if each.game is table.game]
            assert [getattr(row, name) for name in Tally._fields] == [
                sum(getattr(each, name) for each in own) for name in Tally._fields
            ]


def at(when, home, **fields):
    return replace(match(home, "x", 1, 0, **fields), name=home, when=datetime.fromisoformat(when))


def winners(matches, since=None, until=None, night=None):
    return [
        row.name
        for table in league_tables(matches, Season.typed(since, until, night))
        for row in table.rows
        if row.won
    ]


def test_a_season_has_both_its_days_and_a_night_runs_past_midnight():
    matches = [
        at("2025-03-01 19:30", "a"),
        at("2025-03-08 23:59", "b"),
        at("2025-03-09 00:20", "c"),
        at("2025-03-15 20:00", "d", finished=False),
    ]
    assert winners(matches, "2025-03-01", date(2025, 3, 8)) == ["a", "b"]
    assert winners(matches, since=" 2025/3/9") == ["c"]
    assert winners(matches, night="2025-03-08") == winners(matches, night="Latest") == ["b", "c"]
    assert winners(matches, night="2025-03-09") == winners([], night="latest") == []
    assert nights(matches) == [date(2025, 3, 8), date(2025, 3, 1)]


def test_a_match_that_is_judged_again_next_week_stays_in_its_own_night():
    matches = [
        replace(at("2025-03-08 12:00", "again"), repeats="first"),
        at("2025-03-01 19:30", "first", counts=False),
    ]
    assert winners(matches, night="2025-03-01") == ["again"]
    assert nights(matches) == [date(2025, 3, 1)]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (("01/02/2025", None, None), "year, month and day"),
        (("01-02-25", None, None), "year, month and day"),
        ((None, "2025-02-30", None), "not a date"),
        (("2025-03-02", "2025-03-01", None), "is after"),
        (("2025-03-01", None, "latest"), "not both"),
    ],
)
def test_dates_that_make_no_season_are_refused(typed, words):
    with pytest.raises(InputError, match=words):
        Season.typed(*typed)
