"""Which team defends which end, as far as the table shows it."""

from __future__ import annotations

from referee.table.geometry import Side
from referee.table.pieces import Layout, Team

_LINED_UP = 0.9
"""The share of each team that stands in its own half at a kick-off, allowing for a figure mistaken."""
_FEWEST_FIGURES = 5
"""Fewer are no line-up."""


def home_end(layout: Layout) -> Side | None:
    """The end that home defends, if the teams are lined up in opposite halves."""
    return next(
        (
            end
            for end in Side
            if _lined_up(layout, Team.HOME, end) and _lined_up(layout, Team.AWAY, Side(-end))
        ),
        None,
    )


def _lined_up(layout: Layout, team: Team, end: Side) -> bool:
    halves = [Side.of(position.at.x) for piece, position in layout.items() if piece.team is team]
    return len(halves) >= _FEWEST_FIGURES and halves.count(end) >= _LINED_UP * len(halves)
