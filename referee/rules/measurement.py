"""A call's measurement: what was measured, between which points, and how well."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from referee.table import Measured, Piece, Point


class Landmark(StrEnum):
    """What lies at one end of a measurement. Each row is the stored value and its words."""

    words: str

    def __new__(cls, value: str, words: str = "") -> Self:
        landmark = str.__new__(cls, value)
        landmark._value_, landmark.words = value, words
        return landmark

    BALL = "ball", "the ball"
    BALL_CENTRE = "ball_centre", "the ball's centre"
    BALL_FURTHEST = "ball_furthest", "the ball, as far as it was followed"
    BALL_START = "ball_start", "where the ball was played"
    FIGURE = "figure", "the figure"
    FIGURE_PASSING = "figure_passing", "the figure, as it went by"
    DEFENDER = "defender", "the defender"
    PASSER = "passer", "the passer"
    TOUCHLINE = "touchline", "the touchline"
    GOAL_LINE = "goal_line", "the goal line"
    DEAD_BALL_LINE = "dead_ball_line", "the dead-ball line"
    HALFWAY = "halfway", "the halfway line"
    SHOOTING_LINE = "shooting_line", "the shooting line"
    TWENTY_FIVE = "twenty_five", "the 25"
    TEN_YARD_LINE = "ten_yard_line", "the ten-yard line"
    POST = "post", "the post"
    BAR = "bar", "the bar"
    LIMIT = "limit", "the limit"


@dataclass(frozen=True, slots=True)
class Measurement:
    """The length that decided a call: its gap if its mark is a `Gap`, and otherwise its margin."""

    length_mm: Measured
    piece: Piece
    """The piece that was measured."""
    between: tuple[Landmark, Landmark]
    """What it was measured from, and to."""
    ends: tuple[Point, Point]
    """Where those two are on the cloth. For a height, both are the point beneath the ball."""

    @property
    def is_height(self) -> bool:
        return Landmark.BAR in self.between
