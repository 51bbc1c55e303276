"""The figures and the ball: who they are, where they stand and the gaps between them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from referee.table.geometry import Axis, Measured, Point, Side

TWO_INCHES_MM = 50.8
RIM_HEIGHT_MM = 6.0
"""A base is widest at its top, 5 to 7 mm above the cloth."""
FIGURE_HEIGHT_MM = 32.0
"""Figures stand 27 to 39 mm tall, base included."""


class Team(StrEnum):
    """One of the two sides."""

    HOME = "home"
    AWAY = "away"

    @property
    def opponents(self) -> Team:
        return Team.AWAY if self is Team.HOME else Team.HOME

    @property
    def starting_end(self) -> Side:
        """The end that it lines up at, and defends first."""
        return Side.MINUS if self is Team.HOME else Side.PLUS


@dataclass(frozen=True, slots=True)
class Piece:
    """A figure, or the ball, which has no team. The name is stable through a recording."""

    name: str
    team: Team | None = None
    keeper: bool = False


BALL = Piece("ball")


@cache
def keeper_of(team: Team) -> Piece:
    return Piece(f"{team}-keeper", team, keeper=True)


@dataclass(frozen=True, slots=True)
class Outline:
    """A piece seen from above, by its diameters: a circle, or the ellipse of a rugby ball."""

    long_mm: float
    short_mm: float

    @classmethod
    def circle(cls, diameter_mm: float) -> Outline:
        return cls(diameter_mm, diameter_mm)

    @property
    def oval(self) -> bool:
        return self.long_mm != self.short_mm

    @property
    def mean_radius_mm(self) -> float:
        return (self.long_mm + self.short_mm) / 4


@dataclass(frozen=True, slots=True)
class Position:
    """Where a piece stands: the point on the cloth under its centre, and which way its long axis lies."""

    at: Point
    outline: Outline
    sigma_mm: float = 0.0
    heading_rad: float = 0.0

    def reach_mm(self, bearing_rad: float) -> float:
        """How far the piece extends from its centre towards a line square to `bearing_rad`."""
        turn = bearing_rad - self.heading_rad
        return math.hypot(self.outline.long_mm * math.cos(turn), self.outline.short_mm * math.sin(turn)) / 2

    def edge(self, axis: Axis, towards: Side) -> Measured:
        """How far along `towards` the leading edge has come: larger is further that way."""
        return Measured(towards * self.at[axis] + self.reach_mm(axis * math.pi / 2), self.sigma_mm)

    def gap(self, other: Position) -> Measured:
        """The shortest distance between two outlines, negative where they overlap."""
        dx, dy = other.at.x - self.at.x, other.at.y - self.at.y

        def clearance(bearing: float) -> float:
            along = dx * math.cos(bearing) + dy * math.sin(bearing)
            return along - self.reach_mm(bearing) - other.reach_mm(bearing)

        # Two convex shapes are as far apart as the widest strip that fits between them.
        bearing = math.atan2(dy, dx)
        widest = clearance(bearing)
        if self.outline.oval or other.outline.oval:
            for halvings in range(2, 10):
                for tried in (bearing - 0.5**halvings, bearing + 0.5**halvings):
                    if (width := clearance(tried)) > widest:
                        bearing, widest = tried, width
                        break
        return Measured(widest, math.hypot(self.sigma_mm, other.sigma_mm))


Layout = Mapping[Piece, Position]
"""Every piece known to be on the table at one moment. A hidden piece keeps its last place."""
