"""Two pitches with round numbers and lines 2 mm wide, so that tests can work margins out by eye."""

from referee.table.geometry import Axis, Point, Side
from referee.table.markings import Area, FootballPitch, Line, RugbyPitch

LINE_MM = 2.0


def _pair(axis: Axis, middle_mm: float) -> dict[Side, Line]:
    return {side: Line(axis, side * middle_mm, (-600, 600), LINE_MM) for side in Side}


def _areas(front_mm: float, side_mm: float) -> dict[Side, Area]:
    return {end: Area(front, _pair(Axis.Y, side_mm)) for end, front in _pair(Axis.X, front_mm).items()}


def football_pitch(length_mm: float = 1200, width_mm: float = 800, shooting_mm: float = 300) -> FootballPitch:
    """The paint ends at x = 600 (goal line), x = 300 (shooting line) and y = 400 (touchline)."""
    return FootballPitch(
        length_mm=length_mm,
        width_mm=width_mm,
        touchlines=_pair(Axis.Y, width_mm / 2 - 1),
        end_lines=_pair(Axis.X, length_mm / 2 - 1),
        halfway=Line(Axis.X, 0, (-400, 400), LINE_MM),
        goal_width_mm=124,
        bar_height_mm=60,
        shooting_lines=_pair(Axis.X, shooting_mm - 1),
        penalty_areas=_areas(length_mm / 2 - 160, 200),
        goal_areas=_areas(length_mm / 2 - 60, 120),
        penalty_spots={end: Point(end * (length_mm / 2 - 110), 0) for end in Side},
        circle_radius_mm=90,
    )


def rugby_pitch(length_mm: float = 1220, width_mm: float = 800, goal_line_mm: float = 496) -> RugbyPitch:
    """The paint ends at x = 496 (goal line), x = 610 (dead-ball line) and y = 400. A yard is 9 mm."""
    return RugbyPitch(
        length_mm=length_mm,
        width_mm=width_mm,
        touchlines=_pair(Axis.Y, width_mm / 2 - 1),
        end_lines=_pair(Axis.X, length_mm / 2 - 1),
        halfway=Line(Axis.X, 0, (-400, 400), LINE_MM),
        goal_width_mm=90,
        bar_height_mm=55,
        goal_lines=_pair(Axis.X, goal_line_mm - 1),
        twenty_fives=_pair(Axis.X, 270),
        ten_yard_lines=_pair(Axis.X, 90),
    )
