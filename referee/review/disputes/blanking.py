"""Greying out all but the table, so that faces and the room are not sent with a clip."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from referee.table.camera import Camera
from referee.table.table import Table
from referee.video.frame import Frame, Plane
from referee.vision.camera.plan import Sheet
from referee.vision.camera.pose_tracker import PoseTracker

_MARGIN_MM = 10
"""Beyond the plan view, which is all that vision reads. It keeps the encoder's ringing out of it."""
_POINTS_A_SIDE = 16
"""Enough to follow an edge that the lens has bent."""
_GREY = 128


def blanked(frames: Iterable[Frame], table: Table) -> Iterator[Frame]:
    """The part that is kept follows the table, if the camera is knocked."""
    lines, sheet = PoseTracker(table.pitch, table.camera, table.cloth), Sheet.around(table.pitch)
    for frame in frames:
        lines.check(frame)
        luma, colour = _masks(lines.camera, sheet)
        yield replace(frame, y=_within(frame.y, luma), u=_within(frame.u, colour), v=_within(frame.v, colour))


@lru_cache(maxsize=1)
def _masks(camera: Camera, sheet: Sheet) -> tuple[Plane, Plane]:
    x, y = sheet.columns / 2 + _MARGIN_MM, sheet.rows / 2 + _MARGIN_MM
    corners = np.array([(-x, -y), (x, -y), (x, y), (-x, y)])
    edge = np.linspace(corners, np.roll(corners, -1, axis=0), _POINTS_A_SIDE, endpoint=False, axis=1)
    colour = np.zeros((camera.size_px[1] // 2, camera.size_px[0] // 2), np.uint8)
    outline = np.rint(camera.project(edge.reshape(-1, 2)) / 2).astype(np.int32)
    cv2.fillConvexPoly(colour, cv2.convexHull(outline), (1,))
    return colour.repeat(2, axis=0).repeat(2, axis=1), colour


def _within(plane: Plane, mask: Plane) -> Plane:
    kept = np.full_like(plane, _GREY)
    cv2.copyTo(plane, mask, kept)
    return kept
