"""The values that every stage shares. Those named here load without NumPy, so the rules can use them.

`table` is what calibration learns, `camera` is how it is seen, `file` stores it, `sighting` is what vision
reports, and `line_up` tests whether the teams are lined up.
"""

from referee.table.blindness import Blindness
from referee.table.geometry import SURE_SIGMAS, Axis, Measured, Point, Side
from referee.table.markings import Area, FootballPitch, Game, Line, Pitch, RugbyPitch
from referee.table.pieces import (
    BALL,
    FIGURE_HEIGHT_MM,
    RIM_HEIGHT_MM,
    TWO_INCHES_MM,
    Layout,
    Outline,
    Piece,
    Position,
    Team,
    keeper_of,
)
