"""The lines of a pitch, as they were measured on the cloth."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.pieces import Position


class Game(StrEnum):
    """Which game a pitch is marked for."""

    FOOTBALL = "football"
    RUGBY = "rugby"


@dataclass(frozen=True, slots=True)
class Line:
    """A painted line on which the coordinate `axis` is constant, give or take its waver."""

    axis: Axis
    middle_mm: float
    span_mm: tuple[float, float]
    """Where it starts and ends on the other axis, lower first."""
    width_mm: float = 3.0
    sigma_mm: float = 0.0
    waver_mm: tuple[float, ...] = ()
    """How far the paint strays from `middle_mm`, at even steps over the span. Empty if it is straight."""

    def middle_at(self, point: Point) -> float:
        """The middle of the paint level with `point`."""
        if len(self.waver_mm) < 2:
            return self.middle_mm
        start, end = self.span_mm
        steps = len(self.waver_mm) - 1
        place = min(max((point[self.axis.other] - start) / (end - start), 0.0), 1.0) * steps
        step = min(int(place), steps - 1)
        before, after = self.waver_mm[step : step + 2]
        return self.middle_mm + before + (after - before) * (place - step)

    def far_edge(self, point: Point, towards: Side) -> Measured:
        """How far along `towards` the paint ends, level with `point`. Compares with `Position.edge`."""
        return Measured(towards * self.middle_at(point) + self.width_mm / 2, self.sigma_mm)

    def cleared_by(self, piece: Position, towards: Side) -> Measured:
        """The clear cloth between the paint and a piece beyond it; negative until all of it is over."""
        return -piece.edge(self.axis, towards.opposite) - self.far_edge(piece.at, towards)


@dataclass(frozen=True, slots=True)
class Area:
    """A penalty area or goal area: the line parallel to the goal line, and the two that join them."""

    front: Line
    sides: Mapping[Side, Line]


@dataclass(frozen=True, slots=True, kw_only=True)
class Pitch:
    """What both games mark. Length and width run between the outer edges of the outermost lines."""

    length_mm: float
    width_mm: float
    touchlines: Mapping[Side, Line]
    end_lines: Mapping[Side, Line]
    """Football's goal lines; rugby's dead-ball lines."""
    halfway: Line
    goal_width_mm: float
    """The clear width between the posts."""
    bar_height_mm: float
    """The underside of the crossbar."""

    def beyond_mm(self, at: Point) -> float:
        """How far a point lies outside the outermost lines, taken as straight. Negative on the pitch."""
        return max(abs(at.x) - self.length_mm / 2, abs(at.y) - self.width_mm / 2)


@dataclass(frozen=True, slots=True, kw_only=True)
class FootballPitch(Pitch):
    """The markings of a football pitch."""

    shooting_lines: Mapping[Side, Line]
    penalty_areas: Mapping[Side, Area]
    goal_areas: Mapping[Side, Area]
    penalty_spots: Mapping[Side, Point]
    circle_radius_mm: float


@dataclass(frozen=True, slots=True, kw_only=True)
class RugbyPitch(Pitch):
    """The markings of a rugby pitch."""

    goal_lines: Mapping[Side, Line]
    twenty_fives: Mapping[Side, Line]
    ten_yard_lines: Mapping[Side, Line]

    @property
    def yard_mm(self) -> float:
        """A scale yard: the goal lines are 110 apart."""
        return (self.goal_lines[Side.PLUS].middle_mm - self.goal_lines[Side.MINUS].middle_mm) / 110
