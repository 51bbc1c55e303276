"""How true a table's positions should be, and what its camera's angle costs, in the player's words."""

import math

from referee.calibration.lens import tilt_rad
from referee.table import FIGURE_HEIGHT_MM
from referee.table.camera import Camera
from referee.table.geometry import SURE_SIGMAS
from referee.table.table import Table

MOST_ERROR_MM = 1.5
"""Any more, and calls that the players can see for themselves would be missed."""
TRIPOD_DEGREES = 25
"""Further from overhead than this, the angle begins to cost calls."""

_PIECE_ERROR_MM = 0.6
"""Under a perfect camera, 95% of pieces at rest are placed within this."""
_HAND_HEIGHT_MM = 70.0
"""The knuckles of a hand that is about to flick."""


def error_mm(doubt_mm: float) -> float:
    """Within what 95% of resting positions should be, given calibration's own standard deviation."""
    return math.hypot(SURE_SIGMAS * doubt_mm, _PIECE_ERROR_MM)


def tilt_degrees(camera: Camera) -> int:
    return round(math.degrees(tilt_rad(camera)))


def cautions(table: Table) -> list[str]:
    """What this set-up costs, and what would mend it. Empty for a good one."""
    words = []
    if (degrees := tilt_degrees(table.camera)) > TRIPOD_DEGREES:
        figure_mm, hand_mm = (
            height_mm * math.tan(tilt_rad(table.camera)) for height_mm in (FIGURE_HEIGHT_MM, _HAND_HEIGHT_MM)
        )
        words.append(
            f"The camera is {degrees} degrees from overhead. Mid-pitch, a figure hides {figure_mm:.0f} mm of "
            f"cloth behind it and a hand {round(hand_mm, -1):.0f} mm. A player on the camera's side can "
            "hide all the play. Expect later calls, more questions and some missed flicks. "
            "Higher and nearer is better, on a side where nobody stands."
        )
    if (most_mm := error_mm(table.doubt_mm)) > MOST_ERROR_MM:
        words.append(
            f"Positions could be {most_mm:.1f} mm out. Measure the pitch's width, and give that with --width."
        )
    return words
