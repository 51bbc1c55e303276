"""The one test of whether the teams are lined up, and the ends that a line-up shows them to defend.

It needs no NumPy, since the rules load without it.
"""

from collections.abc import Iterable

from referee.table.geometry import Point, Side
from referee.table.pieces import Team

FEWEST_FIGURES = 3
"""Of each team. Fewer may stand in one half by chance."""
STRAGGLERS = 0.15
"""The share of a team that may be in the wrong half: a kicker leaning over the line, or a forgotten back."""


def is_lined_up(in_half: int, stragglers: int = 0, team_size: int = 0) -> bool:
    """Whether a team is lined up that has so many figures in one half, and so many in the other.

    With a `team_size`, most of the team must be there. Give it where no kick-off bears the line-up out:
    in open play, the few figures that the arms leave in view can stand anywhere.
    """
    enough = in_half >= FEWEST_FIGURES and in_half > team_size / 2
    return enough and stragglers <= STRAGGLERS * (in_half + stragglers)


def home_end_of(figures: Iterable[tuple[Team, Point]], team_size: int = 0) -> Side | None:
    """The end that home defends, if those figures on the pitch are lined up in opposite halves."""
    halves = [(team, Side.of(at.x)) for team, at in figures]
    for home_end in Side:
        if all(
            is_lined_up(halves.count((team, end)), halves.count((team, end.opposite)), team_size)
            for team, end in ((Team.HOME, home_end), (Team.AWAY, home_end.opposite))
        ):
            return home_end
    return None
