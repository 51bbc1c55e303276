"""Greying out the room round the table, so that no face is in a picture that is kept or sent."""

from dataclasses import replace
from functools import lru_cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.table.camera import Camera
from referee.video.frame import Frame, Plane

GREY = 128
_POINTS_A_SIDE = 16
"""Enough to follow an edge that the lens has bent."""


def without_the_room(frame: Frame, reach_mm: ArrayLike, camera: Camera) -> Frame:
    """Greys out all that is further from the centre spot than `reach_mm`, along the pitch or across it."""
    luma, colour = _masks(camera, *np.asarray(reach_mm).tolist(), frame.u.shape)
    return replace(frame, y=_within(frame.y, luma), u=_within(frame.u, colour), v=_within(frame.v, colour))


def all_grey(frame: Frame) -> Frame:
    """For a frame in which the table cannot be found, since any part of it may be the room."""
    y, u, v = (np.full_like(plane, GREY) for plane in (frame.y, frame.u, frame.v))
    return replace(frame, y=y, u=u, v=v)


def outline_px(reach_mm: ArrayLike, camera: Camera) -> NDArray[np.float64]:
    """Points round the table."""
    corners = np.multiply([(-1, -1), (1, -1), (1, 1), (-1, 1)], reach_mm)
    edge = np.linspace(corners, np.roll(corners, -1, axis=0), _POINTS_A_SIDE, endpoint=False)
    return camera.project(edge.reshape(-1, 2))


@lru_cache(maxsize=2)  # A live match greys both its film and the camera's own frames.
def _masks(camera: Camera, x_mm: float, y_mm: float, colour_shape: tuple[int, ...]) -> tuple[Plane, Plane]:
    colour = np.zeros(colour_shape, np.uint8)
    outline = np.rint(outline_px((x_mm, y_mm), camera) / 2).astype(np.int32)
    cv2.fillConvexPoly(colour, cv2.convexHull(outline), (1,))
    return colour.repeat(2, axis=0).repeat(2, axis=1), colour


def _within(plane: Plane, mask: Plane) -> Plane:
    return cast(Plane, cv2.copyTo(plane, mask, np.full_like(plane, GREY)))
