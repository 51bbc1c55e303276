"""What the statistics are made of. Every place is turned so that home attacks +x."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from referee.table import Point, Side, Team


class Unit(StrEnum):
    """What a row's numbers measure."""

    COUNT = "count"
    PERCENT = "percent"
    SECONDS = "seconds"


@dataclass(frozen=True, slots=True)
class Row:
    """One figure, for both sides."""

    name: str
    """For programs, such as "free_kicks". It is the same whatever the rules call it."""
    group: str
    label: str
    unit: Unit
    home: float
    away: float


class ShotOutcome(StrEnum):
    """What became of a shot."""

    SCORED = "scored"
    SAVED = "saved"
    MISSED = "missed"
    NOT_GIVEN = "not_given"
    """It reached the goal mouth, but was no goal."""


@dataclass(frozen=True, slots=True)
class ShotAtGoal:
    """A shot in football, or a kick at goal in rugby."""

    t: float
    team: Team
    start: Point
    end: Point
    outcome: ShotOutcome
    call: int | None
    """The number of the call on it."""


@dataclass(frozen=True, slots=True)
class HeatMap:
    """Even cells that cover the pitch."""

    length_mm: float
    width_mm: float
    seconds: tuple[tuple[float, ...], ...]
    """The time spent in each, as `seconds[row][column]`. Rows run from -y, and columns from -x."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Statistics:
    """All of a match's statistics."""

    rows: tuple[Row, ...]
    """In the order to show them."""
    shots: tuple[ShotAtGoal, ...]
    ball_heat: HeatMap
    figure_heat: Mapping[Team, HeatMap]
    duration_s: float
    in_play_s: float
    unseen_s: float
    open_questions: int
    corrected_calls: int


def turned(at: Point, home_attacks: Side) -> Point:
    """The place as if home attacked +x. The sides change ends by walking round, so the wings swap too."""
    return Point(home_attacks * at.x, home_attacks * at.y)
