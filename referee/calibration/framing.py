"""A calibrated camera, for pictures that it took at another size, in another shape or another way up."""

import math
from collections.abc import Iterable, Iterator

from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.shape import same_shape
from referee.vision import realign
from referee.vision.landmarks import Landmarks

_ZOOMS = (1.0, 1.2, 1 / 1.2)
"""A phone trims up to a quarter from its video, to steady it. The lines are found from within a tenth."""
_UNMOVED_MM = 3.0
"""At the worst corner. A camera that was moved does not land so near its own mirror image by chance."""


def camera_for(table: Table, size_px: tuple[int, int], frames: Iterable[Frame]) -> Camera:
    """`frames` are of that size, and are read only until one of them shows the lines."""
    plain = _plainly_scaled(table.camera, size_px)
    for frame in frames:
        if camera := _recognised(table, plain, frame):
            return camera
    if plain is None:
        raise InputError(
            "The picture is {} by {} pixels, which is not the shape that the table was calibrated at, {} by "
            "{}, and its lines were not found in it. Calibrate from the video, or from a picture taken "
            "the same way.".format(*size_px, *table.camera.size_px)
        )
    return plain


def _plainly_scaled(camera: Camera, size_px: tuple[int, int]) -> Camera | None:
    if size_px == camera.size_px:
        return camera
    if not same_shape(size_px, camera.size_px):
        return None
    return camera.resized(size_px, max(size_px) / max(camera.size_px))


def _recognised(table: Table, plain: Camera | None, frame: Frame) -> Camera | None:
    if plain is None:
        found = [match for guess in _guesses(table.camera, frame) if (match := _zoomed(table, guess, frame))]
        # A pitch looks the same from either end, but the camera is never quite over its middle.
        return min(found, key=lambda match: match[1])[0] if found else None
    placing = _placed(table, plain, frame)
    if placing and placing.moved_mm(plain) < _UNMOVED_MM:
        return plain
    upside_down = plain.turned(2)
    if (other := _placed(table, upside_down, frame)) and other.moved_mm(upside_down) < _UNMOVED_MM:
        return upside_down
    return plain if placing else None


def _guesses(camera: Camera, frame: Frame) -> Iterator[Camera]:
    """A camera keeps the whole of its sensor's width, or of its height, and trims the other."""
    for quarters in range(4):
        turned = camera.turned(quarters)
        scales = {new / old for new, old in zip(frame.size_px, turned.size_px, strict=True)}
        for scale in sorted(scales):
            yield from (turned.resized(frame.size_px, scale * zoom) for zoom in _ZOOMS)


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
    marks = Landmarks.of(table.pitch, camera, table.cloth)
    if not len(marks.stations):
        return None
    placing = realign.look_near(frame.y, camera, marks)
    if not placing.trusted:
        placing = realign.look_far(frame.y, camera, marks)
    return placing if placing.trusted else None
