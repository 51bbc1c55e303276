from dataclasses import astuple
from datetime import datetime

from referee.rules import Choices, Score
from referee.store.head_to_head import head_to_head
from referee.store.summary import Entrant, Result, Summary
from referee.table.markings import Game
from referee.table.pieces import Team


def match(home, away, *goals, day=1, game=Game.FOOTBALL, finished=True, shoot_out=None, counts=True):
    teams = {team: Entrant(name, "red", (255, 0, 0)) for team, name in zip(Team, (home, away), strict=True)}
    score = Score(*goals)
    winner = (shoot_out or score).leader
    result = Result(teams, game, Choices(), score, shoot_out, finished, winner, 60.0, 0, 0, "")
    return Summary("name", datetime(2025, 1, day), 0, result, counts=counts)


def table(*arguments):
    return [astuple(rivalry) for rivalry in head_to_head(*arguments)]


def test_a_pair_is_the_same_whoever_was_home_and_however_it_was_typed():
    matches = [
        match("ATLE\u0301TICO", "real  straße", 3, 1),
        match("Real Strasse", "Atlético", 2, 0, day=3),
        match("atlético", "REAL STRASSE", 1, 1, day=2),
        match("Real Strasse", "Atlético", 0, 4),
    ]
    assert table(matches) == [("Atlético", "Real Strasse", "football", 4, 2, 1, 1, 8, 4, 0)]
    assert table(matches, "real strasse") == [("Real Strasse", "Atlético", "football", 4, 1, 1, 2, 4, 8, 0)]


def test_a_shoot_out_decides_the_match_and_adds_no_goals():
    assert table([match("a", "b", 1, 1, shoot_out=Score(3, 4))]) == [
        ("a", "b", "football", 1, 0, 0, 1, 1, 1, 0)
    ]


def test_unfinished_repeated_and_unreadable_matches_add_nothing():
    matches = [
        match("a", "b", 1, 0),
        match("a", "b", 0, 5, finished=False),
        match("a", "b", 2, 0, counts=False),
        Summary("damaged", datetime(2025, 1, 1), 0, None, "It is damaged."),
    ]
    assert table(matches) == [("a", "b", "football", 1, 1, 0, 0, 1, 0, 1)]


def test_games_and_pairs_are_kept_apart_and_can_be_chosen():
    matches = [match("a", "b", 7, 0, game=Game.RUGBY), match("a", "b", 0, 1), *[match("c", "b", 1, 0)] * 2]
    pairs = [("b", "c", "football"), ("a", "b", "football"), ("a", "b", "rugby")]
    assert [row[:3] for row in table(matches)] == pairs
    assert [row[:3] for row in table(matches, "C", "B")] == [("c", "b", "football")]
    assert table(matches, "a", "c") == []
