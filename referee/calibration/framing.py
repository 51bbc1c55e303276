"""A calibrated table, in pictures taken at another size, in another shape or another way up."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.shape import same_shape
from referee.vision.camera import realign
from referee.vision.camera.landmarks import Landmarks
from referee.vision.camera.plan import Plan, Sheet

_ZOOMS = (1.0, 1.2, 1 / 1.2)
"""A phone trims up to a quarter from its video, to steady it. The lines are found from within a tenth."""
_OVERHANG = 0.06
"""A guess that puts the pitch further outside the picture than this share is not worth trying."""
_UNMOVED_MM = 3.0
"""At the worst corner. A camera that was moved does not land so near its own mirror image by chance."""
_SAMPLES = 15
"""Along each side of the pitch."""
_SAME_LEVELS = 3.0
"""Mistaking a picture's range changes some colour of any cloth by twice this."""


def framed(table: Table, size_px: tuple[int, int], frames: Iterable[Frame]) -> tuple[Table, Frame | None]:
    """The table as frames of that size show it, and the first of them in which its lines were found."""

    def seen_by(camera: Camera) -> Table:
        return table if camera is table.camera else replace(table, camera=camera)

    plain = _plainly_scaled(table.camera, size_px)
    for frame in frames:
        if camera := _recognised(table, plain, frame):
            return seen_by(camera), frame
    if plain is None:
        raise InputError(
            "The picture is {} by {} pixels, which is not the shape that the table was calibrated at, {} by "
            "{}, and its lines were not found in it. Calibrate from the video, or from a picture taken "
            "the same way.".format(*size_px, *table.camera.size_px)
        )
    return seen_by(plain), None


def shows_the_cloth(table: Table, frame: Frame) -> bool:
    """Whether the pitch is the very colour that it was at calibration."""
    sheet = Sheet(*table.cloth.shape[:2])
    rows, columns = (
        np.linspace(0.2 * side, 0.8 * side, _SAMPLES).astype(int) for side in table.cloth.shape[:2]
    )
    read = Plan(table.camera, sheet, (0.0, 0.0)).taps(sheet.points(columns, rows)).read(frame)
    errors = cv2.transform(read, frame.encoding.to_rgb()).astype(float) - table.cloth[np.ix_(rows, columns)]
    return bool(np.abs(np.median(errors, (0, 1))).max() <= _SAME_LEVELS)


def _plainly_scaled(camera: Camera, size_px: tuple[int, int]) -> Camera | None:
    if size_px == camera.size_px:
        return camera
    if not same_shape(size_px, camera.size_px):
        return None
    return camera.resized(size_px, max(size_px) / max(camera.size_px))


def _recognised(table: Table, plain: Camera | None, frame: Frame) -> Camera | None:
    if plain is None:
        found = [match for guess in _guesses(table, frame) if (match := _zoomed(table, guess, frame))]
        # A pitch looks the same from either end, but the camera is never quite over its middle.
        return min(found, key=lambda match: match[1])[0] if found else None
    placing = _placed(table, plain, frame)
    if placing and placing.moved_mm(plain) < _UNMOVED_MM:
        return plain
    upside_down = plain.turned(2)
    if (other := _placed(table, upside_down, frame)) and other.moved_mm(upside_down) < _UNMOVED_MM:
        return upside_down
    return plain if placing else None


def _guesses(table: Table, frame: Frame) -> Iterator[Camera]:
    """A camera keeps the whole of its sensor's width, or of its height, and trims the other."""
    corners = (
        np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (table.pitch.length_mm, table.pitch.width_mm) / 2
    )
    for quarters in range(4):
        turned = table.camera.turned(quarters)
        scales = {new / old for new, old in zip(frame.size_px, turned.size_px, strict=True)}
        for scale, zoom in product(sorted(scales), _ZOOMS):
            guess = turned.resized(frame.size_px, scale * zoom)
            if np.abs(guess.project(corners) / frame.size_px - 0.5).max() < 0.5 + _OVERHANG:
                yield guess


def _zoomed(table: Table, guess: Camera, frame: Frame) -> tuple[Camera, float] | None:
    """The guess at the scale that the lines show, and how far it must have moved. Its height is trusted."""
    if not (placing := _placed(table, guess, frame)):
        return None
    camera = guess.resized(guess.size_px, guess.position_mm[2] / placing.camera.position_mm[2])
    placing = _placed(table, camera, frame)
    if not placing:
        return None
    return placing.camera, placing.moved_mm(camera) + math.dist(
        camera.position_mm, placing.camera.position_mm
    )


def _placed(table: Table, camera: Camera, frame: Frame) -> realign.Placing | None:
    return realign.place(frame.y, camera, Landmarks.of(table.pitch, camera, table.cloth))
