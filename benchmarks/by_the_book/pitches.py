"""The two pitches and the pieces, in round numbers. Lines are placed by their distance from the centre."""

from referee.table import Area, Axis, FootballPitch, Line, Point, RugbyPitch, Side

LINE_MM = 2.0
BASE_MM = 20.0
BALL_MM = 22.0
OVAL_WAIST_MM = 14.0
TOUCHLINE_MM = 400.0

END_MM = 600.0
SHOOTING_LINE_MM = 300.0
PENALTY_AREA_MM = complex(440, 200)
GOAL_AREA_MM = complex(540, 120)
PENALTY_SPOT_MM = 490.0
GOALPOST_MM = 62.0
CIRCLE_MM = 90.0

DEAD_BALL_MM = 610.0
TRY_LINE_MM = 496.0
TWENTY_FIVE_MM = 271.0
TEN_YARDS_MM = 91.0
UPRIGHT_MM = 33.0


def _pair(axis: Axis, edge_mm: float) -> dict[Side, Line]:
    return {side: Line(axis, side * (edge_mm - LINE_MM / 2), (-600, 600), LINE_MM) for side in Side}


def _areas(corner: complex) -> dict[Side, Area]:
    fronts = _pair(Axis.X, corner.real + LINE_MM)
    return {end: Area(front, _pair(Axis.Y, corner.imag)) for end, front in fronts.items()}


_HALFWAY = Line(Axis.X, 0, (-TOUCHLINE_MM, TOUCHLINE_MM), LINE_MM)
FOOTBALL_PITCH = FootballPitch(
    length_mm=2 * END_MM,
    width_mm=2 * TOUCHLINE_MM,
    touchlines=_pair(Axis.Y, TOUCHLINE_MM),
    end_lines=_pair(Axis.X, END_MM),
    halfway=_HALFWAY,
    goal_width_mm=2 * GOALPOST_MM,
    bar_height_mm=60,
    shooting_lines=_pair(Axis.X, SHOOTING_LINE_MM),
    penalty_areas=_areas(PENALTY_AREA_MM),
    goal_areas=_areas(GOAL_AREA_MM),
    penalty_spots={end: Point(end * PENALTY_SPOT_MM, 0) for end in Side},
    circle_radius_mm=CIRCLE_MM,
)
RUGBY_PITCH = RugbyPitch(
    length_mm=2 * DEAD_BALL_MM,
    width_mm=2 * TOUCHLINE_MM,
    touchlines=_pair(Axis.Y, TOUCHLINE_MM),
    end_lines=_pair(Axis.X, DEAD_BALL_MM),
    halfway=_HALFWAY,
    goal_width_mm=2 * UPRIGHT_MM,
    bar_height_mm=45,
    goal_lines=_pair(Axis.X, TRY_LINE_MM),
    twenty_fives=_pair(Axis.X, TWENTY_FIVE_MM),
    ten_yard_lines=_pair(Axis.X, TEN_YARDS_MM),
)
