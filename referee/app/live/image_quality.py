"""Measures the live picture before anything is known of the table: its lines, sharpness and light."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.calibration.ridges import Ridges, cloth_tints, find_ridges
from referee.table.table import Picture
from referee.video.frame import Frame, Plane
from referee.vision.camera.lines import Flags, Floats

SMALL_PX = 640
"""The longer side of the copy that is searched. Lines still show in it."""
USUAL_LENGTH_MM = 1200.0
"""Pitches are within about a tenth of this, which is near enough to judge blur and margins by."""
_JOIN_PX = 7
"""Bridges the gaps that junctions and figures leave in a line."""
_LEAST_REACH_PX = 160
"""Joined lines that reach less far are lettering, goals or figures."""
_LEAST_SQUARENESS = 0.3
"""1 if every line lay one way or square to it. Texture and noise give about 0."""
_LEAST_CROSSING = 0.1
"""The share of the lines that run the less common way. Floorboards and wood grain have none."""
_PROFILES, _ACROSS_PX = 400, 5.0
"""How many places a line's sharpness is read at, and how far to each side, in the small copy's pixels."""
_ALONG_PX = (-4.5, -3.0, -1.5, 0.0, 1.5, 3.0, 4.5)
"""Readings along the line are averaged, in the frame's own pixels, or noise would pass for sharpness."""
_FLANK_PX, _FAINTEST = 3, 0.4
"""Ridges with less than this share of the usual contrast, against the cloth so far off, are its pattern."""
_CELL_PX = 16
"""In the small copy. About 45 mm of cloth, so that a figure or a line is a small part of it."""


@dataclass(frozen=True, slots=True, eq=False)
class ImageQuality:
    """A small copy of a frame, and the lines found in it."""

    small: Picture
    lines: Ridges | None
    """The markings, counted from the small copy's top left. None if nothing like a pitch shows."""

    @classmethod
    def of(cls, frame: Frame) -> ImageQuality:
        small = _shrunk(frame).rgb()
        tint = cloth_tints(small)[0]
        found = (_markings(find_ridges(small, polarity, tint), small) for polarity in (1, -1))
        return cls(small, next((lines for lines in found if lines is not None), None))

    def cloth(self) -> Flags:
        """Which cells lie on the pitch, or if none shows, in the middle of the picture."""
        rows, columns = (max(side // _CELL_PX, 1) for side in self.small.shape[:2])
        inside = np.zeros((rows, columns), np.uint8)
        if self.lines is None:
            inside[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4] = 1
        else:
            cells = self.lines.points * [columns, rows] / self.small.shape[1::-1]
            cv2.fillConvexPoly(inside, cv2.convexHull(cells.astype(np.int32)), 1)
        return inside > 0


def length_px(lines: Ridges) -> float:
    """The pitch's length from goal to goal, in the small copy."""
    return float(max(cv2.minAreaRect(lines.points.astype(np.float32))[1]))


def across_lines(frame: Frame, quality: ImageQuality, lines: Ridges) -> Floats:
    """Brightness across the paint, a row for each place and a column for each of the frame's pixels."""
    scale = frame.size_px[0] / quality.small.shape[1]
    every = max(len(lines.points) // _PROFILES, 1)
    reach = round(_ACROSS_PX * scale)
    middles, normals = (lines.points[::every] + 0.5) * scale - 0.5, lines.normals[::every]
    places = middles[:, None] + np.arange(-reach, reach + 1)[:, None] * normals[:, None]
    along = normals[:, None, ::-1] * [-1, 1]
    readings = [
        cv2.remap(frame.y, (places + step * along).astype(np.float32), None, cv2.INTER_LINEAR)
        for step in _ALONG_PX
    ]
    return _from_black(np.mean(readings, axis=0), frame)


def cell_levels(frames: Sequence[Frame], quality: ImageQuality) -> Floats:
    """The brightness of each cell in each frame."""
    size = quality.cloth().shape[::-1]
    coarse = [_resized(frame.y[::3, ::3], size) for frame in frames]
    return _from_black(np.array(coarse, np.float64), frames[-1])


def _from_black(luma: Floats, frame: Frame) -> Floats:
    """Brightness as a share of white."""
    slope, *_ = frame.encoding.to_rgb()[0]
    return np.asarray((luma - (0.0 if frame.encoding.full_range else 16.0)) * slope / 255)


def _shrunk(frame: Frame) -> Frame:
    scale = min(SMALL_PX / max(frame.size_px), 1.0)
    width, height = (max(round(side * scale), 1) for side in frame.size_px)
    y, u, v = (_resized(plane, (width, height)) for plane in (frame.y, frame.u, frame.v))
    return replace(frame, y=y, u=u, v=v)


def _resized(plane: Plane, size: tuple[int, ...]) -> Plane:
    return np.asarray(cv2.resize(plane, size, interpolation=cv2.INTER_AREA), np.uint8)


def _bold(ridges: Ridges, small: Picture) -> Ridges:
    places = ridges.points + np.multiply.outer([-_FLANK_PX, 0, _FLANK_PX], ridges.normals)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
    one, crest, other = cv2.remap(
        grey, places.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    contrast = np.minimum(np.abs(crest - one), np.abs(crest - other))
    kept = contrast >= _FAINTEST * np.median(contrast)
    return Ridges(ridges.points[kept], ridges.normals[kept])


def _markings(ridges: Ridges, small: Picture) -> Ridges | None:
    if not len(ridges.points):
        return None
    ridges = _bold(Ridges(ridges.points + (np.array(small.shape[1::-1]) - 1) / 2, ridges.normals), small)
    points = ridges.points
    columns, rows = np.rint(points).astype(np.intp).T
    drawn = np.zeros(small.shape[:2], np.uint8)
    drawn[rows, columns] = 1
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(drawn, np.ones((_JOIN_PX,) * 2, np.uint8))
    )
    sides = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    # A lone straight line is a fence, a fold or the table's edge.
    wide = (sides.max(1) >= _LEAST_REACH_PX) & (sides.min(1) >= _LEAST_REACH_PX / 3)
    kept = wide[labels[rows, columns]]
    if not kept.any():
        return None
    ways = ridges.normals[kept] @ [1, 1j]
    square = (ways**4).mean()
    one_way = ((ways**2 * np.exp(-0.5j * np.angle(square))).real > 0).mean()
    if abs(square) < _LEAST_SQUARENESS or min(one_way, 1 - one_way) < _LEAST_CROSSING:
        return None
    return Ridges(points[kept], ridges.normals[kept])
