"""Which way round a picture shows the table.

A pitch's lines are the same in a mirror and from either end. Its lettering, creases, wear and surroundings
are not, and the table file's picture holds them.
"""

from enum import Enum

import cv2
import numpy as np

from referee.table.camera import Camera
from referee.table.table import Picture
from referee.video.frame import Frame
from referee.vision.camera.plan import Floats, Plan, Sheet

_STEP_MM = 4
_DETAIL_STEPS = (0.8, 4.0)
"""Sigmas. Anything finer is noise or misalignment, and anything coarser may be the light."""
_BOLD = 0.04
"""Detail counts for no more beyond this share of the brightness, so pieces and arms cannot outvote it."""
_LEAST_LEAD = 0.3
"""In correlation. Unrelated pictures of this many cells differ by a few hundredths."""


class Facing(Enum):
    """The steps down the plan's rows and along its columns.

    Not the axes that are reversed: Bookworm's Python, 3.11.2, loses a member's value if it is an empty tuple.
    """

    SAME = (1, 1)
    ENDS_MIRRORED = (1, -1)
    SIDES_MIRRORED = (-1, 1)
    HALF_TURNED = (-1, -1)

    @property
    def mirrored(self) -> bool:
        down, along = self.value
        return down != along


def facing(frame: Frame, camera: Camera, cloth: Picture) -> Facing | None:
    """How the frame, read through a camera that fits its lines, lies to `cloth`. None if nothing tells."""
    sheet = Sheet(*cloth.shape[:2])
    # Laid out from the centre spot, so that a reversed grid falls on the same places.
    rows, columns = (np.arange(side // 2 % _STEP_MM, side, _STEP_MM) for side in cloth.shape[:2])
    taps = Plan(camera, sheet).taps(sheet.points(columns, rows))
    seen = _detail(taps.rgb(frame))
    known = _detail(cloth[np.ix_(rows, columns)])
    inside = ((taps.pixels >= 0) & (taps.pixels < camera.size_px)).all(-1)
    ways = {way: known[:: way.value[0], :: way.value[1]][inside] for way in Facing}
    shown = seen[inside]
    best = max(ways, key=lambda way: float(shown @ ways[way]))

    def lead(rival: Facing) -> float:
        """Only what differs between the two is weighed, which leaves out the lines."""
        difference, rest = ways[best] - ways[rival], shown - (ways[best] + ways[rival]) / 2
        return float(rest @ difference / (np.linalg.norm(rest) * np.linalg.norm(difference) + 1e-6))

    return best if all(lead(rival) > _LEAST_LEAD for rival in Facing if rival is not best) else None


def _detail(rgb: cv2.typing.MatLike) -> Floats:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) + 1 for sigma in _DETAIL_STEPS)
    return np.asarray(np.tanh((fine / coarse - 1) / _BOLD), np.float32)
