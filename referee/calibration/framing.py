"""A calibrated table, in pictures taken at another size, in another shape, another way up or in a mirror."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.table import Table
from referee.video.convert import MIRRORED
from referee.video.frame import Frame
from referee.video.limits import same_shape
from referee.vision.camera import realign
from referee.vision.camera.lines import Landmarks, corners_mm
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.camera.symmetry import Facing, facing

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


@dataclass(frozen=True, slots=True)
class Framing:
    """How a recording's pictures lie to a calibrated table."""

    table: Table
    """With a camera that gives the pictures, once they are `righted`."""
    frame: Frame | None = None
    """The first picture in which the lines were found, righted."""
    mirrored: bool = False

    def righted(self, frame: Frame) -> Frame:
        return MIRRORED.upright(frame) if self.mirrored else frame


def framed(table: Table, size_px: tuple[int, int], frames: Iterable[Frame]) -> Framing:
    """The table as frames of that size show it."""
    plain = _plainly_scaled(table.camera, size_px)
    for frame in frames:
        if framing := _right_way_round(table, plain, frame):
            return framing
    if plain is None:
        raise InputError(
            "The picture is {} by {} pixels, which is not the shape that the table was calibrated at, {} by "
            "{}, and its lines were not found in it. Calibrate from the video, or from a picture taken "
            "the same way.".format(*size_px, *table.camera.size_px)
        )
    return Framing(_seen_by(table, plain))


def shows_the_cloth(table: Table, frame: Frame) -> bool:
    """Whether the pitch is the very colour that it was at calibration."""
    sheet = Sheet(*table.cloth.shape[:2])
    rows, columns = (
        np.linspace(0.2 * side, 0.8 * side, _SAMPLES).astype(int) for side in table.cloth.shape[:2]
    )
    seen = Plan(table.camera, sheet).taps(sheet.points(columns, rows)).rgb(frame)
    errors = seen.astype(float) - table.cloth[np.ix_(rows, columns)]
    return bool(np.abs(np.median(errors, (0, 1))).max() <= _SAME_LEVELS)


@dataclass(frozen=True, slots=True)
class _Match:
    """One way in which the lines fit a picture."""

    camera: Camera
    """For the table to keep: if it can be, the calibrated one at the picture's size and way up."""
    placed: Camera
    """As it now stands."""
    moved_mm: float


def _plainly_scaled(camera: Camera, size_px: tuple[int, int]) -> Camera | None:
    if size_px == camera.size_px:
        return camera
    if not same_shape(size_px, camera.size_px):
        return None
    return camera.resized(size_px, max(size_px) / max(camera.size_px))


def _seen_by(table: Table, camera: Camera) -> Table:
    return table if camera is table.camera else replace(table, camera=camera)


def _right_way_round(table: Table, plain: Camera | None, frame: Frame) -> Framing | None:
    """The framing that one frame shows, if its lines are found.

    The lines fit a mirrored or half-turned picture too, so the rest of the cloth decides. Where that is
    symmetrical, it is the way in which the camera has not moved, or else the way it came.
    """
    as_it_came = None
    for mirrored in (False, True):
        shown = MIRRORED.upright(frame) if mirrored else frame
        if (match := _recognised(table, plain, shown)) is None:
            continue
        way = facing(shown, match.placed, table.cloth)
        if way is Facing.HALF_TURNED:
            return Framing(_seen_by(table, _from_the_other_end(match.placed)), shown, mirrored)
        framing = Framing(_seen_by(table, match.camera), shown, mirrored)
        if way is Facing.SAME or (way is None and match.moved_mm < _UNMOVED_MM):
            return framing
        if not mirrored:
            as_it_came = framing
    return as_it_came


def _recognised(table: Table, plain: Camera | None, frame: Frame) -> _Match | None:
    if plain is None:
        found = [match for guess in _guesses(table, frame) if (match := _zoomed(table, guess, frame))]
        # A pitch looks the same from either end, but the camera is never quite over its middle.
        return min(found, key=lambda match: match.moved_mm, default=None)
    found = []
    for camera in (plain, plain.turned(2)):
        if placing := _placed(table, camera, frame):
            found.append(_Match(camera, placing.camera, placing.moved_mm(camera)))
            if found[-1].moved_mm < _UNMOVED_MM:
                return found[-1]
    return found[0] if found else None


def _from_the_other_end(camera: Camera) -> Camera:
    """The same picture, with the pitch's x and y both reversed."""
    x, y, z = camera.position_mm
    turned = Rotation.from_rotvec(camera.rotation_rad) * Rotation.from_rotvec([0, 0, math.pi])
    rx, ry, rz = map(float, turned.as_rotvec())
    return replace(camera, rotation_rad=(rx, ry, rz), position_mm=(-x, -y, z))


def _guesses(table: Table, frame: Frame) -> Iterator[Camera]:
    """Cameras that may give the frame. Each keeps all its sensor's width, or height, and trims the other."""
    corners = corners_mm(table.pitch.length_mm, table.pitch.width_mm)
    for quarters in range(4):
        turned = table.camera.turned(quarters)
        scales = {new / old for new, old in zip(frame.size_px, turned.size_px, strict=True)}
        for scale, zoom in product(sorted(scales), _ZOOMS):
            guess = turned.resized(frame.size_px, scale * zoom)
            if np.abs(guess.project(corners) / frame.size_px - 0.5).max() < 0.5 + _OVERHANG:
                yield guess


def _zoomed(table: Table, guess: Camera, frame: Frame) -> _Match | None:
    """The guess at the scale that the lines show. Its height is trusted."""
    if not (placing := _placed(table, guess, frame)):
        return None
    camera = guess.resized(guess.size_px, guess.position_mm[2] / placing.camera.position_mm[2])
    placing = _placed(table, camera, frame)
    if not placing:
        return None
    moved_mm = placing.moved_mm(camera) + math.dist(camera.position_mm, placing.camera.position_mm)
    return _Match(placing.camera, placing.camera, moved_mm)


def _placed(table: Table, camera: Camera, frame: Frame) -> realign.Placing | None:
    return realign.place(frame.y, camera, Landmarks.of(table.pitch, camera, table.cloth))
