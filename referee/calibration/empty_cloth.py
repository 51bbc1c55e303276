"""The background picture: the empty table, made from the set-up picture by patching over the pieces."""

import itertools
import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from referee.table import Point
from referee.table.camera import Camera
from referee.table.table import Picture
from referee.vision.camera.plan import Sheet
from referee.vision.detection.appearance import lean_mm

_HOLE_RADIUS_MM = 17
"""The largest piece, and the colour that bleeds from it."""
_HEAD_RADIUS_MM = 8
_BORDER_MM = 5
_MIRROR_SLIPS_MM = range(-2, 3)
"""No pitch is printed quite symmetrically."""
_SHIFTS_MM = range(30, 130, 5)


def without_pieces(plan: Picture, pieces: Sequence[Point], camera: Camera) -> Picture:
    """The plan with those pieces patched over.

    Each hole takes the patch whose border matches best, from along a line or from the far side of the pitch,
    so that the markings under the piece come back too.
    """
    sheet = Sheet(*plan.shape[:2])
    holes = [_hole(sheet, at, camera) for at in pieces]
    spoilt = np.zeros(plan.shape[:2], bool)
    for part, hole in holes:
        spoilt[part] |= hole
    cloth = plan.copy()
    for part, hole in holes:
        border = cv2.dilate(hole.astype(np.uint8), np.ones((2 * _BORDER_MM + 1,) * 2, np.uint8)) > 0
        border &= ~spoilt[part]
        wanted = plan[part][border].astype(np.float32)
        patches = []
        for source, unusable in _sources(plan, spoilt, part):
            if border.any() and not unusable[hole].any():
                matched = source * (wanted.mean(0) / np.maximum(source[border].mean(0), 1))
                patches.append((float(np.square(matched[border] - wanted).mean()), matched))
        best = min(patches, key=lambda patch: patch[0])[1] if patches else np.median(plan[part], (0, 1))
        cloth[part][hole] = np.broadcast_to(np.clip(best + 0.5, 0, 255), plan[part].shape)[hole]
    return cloth


def _hole(sheet: Sheet, at: Point, camera: Camera) -> tuple[tuple[slice, slice], np.ndarray]:
    lean = lean_mm(camera, at)
    half = math.ceil(max(_HOLE_RADIUS_MM, math.hypot(*lean) + _HEAD_RADIUS_MM)) + _BORDER_MM
    hole = np.zeros((2 * half + 1,) * 2, np.uint8)
    cv2.circle(hole, (half, half), _HOLE_RADIUS_MM, (1,), -1)
    cv2.line(hole, (half, half), (half + round(lean.x), half - round(lean.y)), (1,), 2 * _HEAD_RADIUS_MM)
    return sheet.square(at, half), hole > 0


def _sources(
    plan: Picture, spoilt: np.ndarray, part: tuple[slice, slice]
) -> Iterator[tuple[Picture, np.ndarray]]:
    for flips in ((0,), (1,), (0, 1)):
        for down, right in itertools.product(_MIRROR_SLIPS_MM, repeat=2):
            slipped = _moved(part[0], down), _moved(part[1], right)
            yield np.flip(plan, flips)[slipped], np.flip(spoilt, flips)[slipped]
    for axis in (0, 1):
        for shift in (sign * mm for mm in _SHIFTS_MM for sign in (-1, 1)):
            moved = list(part)
            moved[axis] = _moved(part[axis], shift)
            if moved[axis].start >= 0 and moved[axis].stop <= plan.shape[axis]:
                yield plan[moved[0], moved[1]], spoilt[moved[0], moved[1]]


def _moved(span: slice, by: int) -> slice:
    return slice(span.start + by, span.stop + by)
