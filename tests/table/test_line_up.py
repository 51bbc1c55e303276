import pytest

from referee.table.geometry import Point, Side
from referee.table.line_up import home_end_of
from referee.table.pieces import Team


def figures(team, left, right):
    return [(team, Point(x, 30 * n)) for x, count in ((-200, left), (200, right)) for n in range(count)]


@pytest.mark.parametrize(
    ("home", "away", "team_size", "home_end"),
    [
        ((11, 0), (0, 11), 11, Side.MINUS),
        ((0, 11), (11, 0), 11, Side.PLUS),
        ((10, 1), (1, 10), 11, Side.MINUS),
        ((9, 2), (0, 11), 11, None),
        ((13, 2), (0, 15), 15, Side.MINUS),
        ((11, 0), (11, 0), 11, None),
        ((3, 0), (0, 3), 0, Side.MINUS),
        ((3, 0), (0, 2), 0, None),
        ((6, 0), (0, 11), 11, Side.MINUS),
        ((5, 0), (0, 11), 11, None),
    ],
)
def test_a_line_up_is_enough_of_each_team_in_opposite_halves(home, away, team_size, home_end):
    assert home_end_of(figures(Team.HOME, *home) + figures(Team.AWAY, *away), team_size) is home_end
