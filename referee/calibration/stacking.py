"""One clean picture from several frames of a table on which nothing moves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from referee.video.frame import Frame, Plane
from referee.vision.camera.warp import in_chroma

_MOST_CORNERS, _FEWEST_CORNERS = 200, 12
_CORNER_QUALITY, _CORNER_GAP_PX = 0.01, 20
_STRAY_PX = 0.5
"""A corner that misses the picture's common motion by more is on a player, or on a caption."""
_STILL_PX = 0.15
"""Resampling a frame that has moved less would blur it more than the movement does."""


def stacked(frames: Sequence[Frame]) -> Frame:
    """The median, which has less noise and flicker than any one frame.

    They are first aligned with the earliest, or a swaying camera would blur the lines and the pieces.
    """
    first, *others = frames
    corners = (
        cv2.goodFeaturesToTrack(first.y, _MOST_CORNERS, _CORNER_QUALITY, _CORNER_GAP_PX) if others else None
    )
    if corners is not None:
        others = [_aligned(frame, first, corners) for frame in others]
    y, u, v = (
        np.sort([getattr(frame, plane) for frame in (first, *others)], axis=0)[len(frames) // 2]
        for plane in "yuv"
    )
    return replace(first, y=y, u=u, v=v)


def _aligned(frame: Frame, first: Frame, corners: cv2.typing.MatLike) -> Frame:
    moved, found, _ = cv2.calcOpticalFlowPyrLK(first.y, frame.y, corners, corners.copy())
    before, after = corners[found > 0], moved[found > 0]
    if len(before) < _FEWEST_CORNERS:
        return frame
    matrix, agreeing = cv2.findHomography(before, after, cv2.RANSAC, _STRAY_PX)
    if matrix is None or np.median(np.linalg.norm(after - before, axis=1)[agreeing[:, 0] > 0]) < _STILL_PX:
        return frame
    colour = in_chroma(np.asarray(matrix, np.float64))
    return replace(frame, y=_undone(frame.y, matrix), u=_undone(frame.u, colour), v=_undone(frame.v, colour))


def _undone(plane: Plane, matrix: cv2.typing.MatLike) -> Plane:
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cast(
        Plane, cv2.warpPerspective(plane, matrix, plane.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    )
