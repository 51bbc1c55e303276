"""Measures the bases and the ball, when their sizes were not typed.

A piece is told from the cloth by its hue, which shade does not change. By brightness alone a white disc
outshines its dark rim, and a ball's spots and shadow have edges as strong as its own.
"""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from referee.calibration.pieces import BALL_RADII_MM, pose_of
from referee.errors import InputError
from referee.table import Outline, Point
from referee.table.table import Picture
from referee.vision.camera.plan import Floats, Sheet
from referee.vision.detection.edge import Array

_BASE_MM = (16.5, 25.0)
"""What is believed of a base. Any less is likelier to be its inner disc, and any more a neighbour."""
_BALL_MM = (2 * BALL_RADII_MM[0], 2 * BALL_RADII_MM[1])
_FOOTBALLS = [Outline.circle(2 * radius) for radius in np.arange(*BALL_RADII_MM, 0.5).tolist()]
_STEP_MM = 0.25
_RADII_MM = np.arange(6.0, 15.0, _STEP_MM)
"""From clear of the figure to clear of the largest piece."""
_RAYS = _RADII_MM[:, None] * np.exp(1j * np.linspace(0, math.tau, 48, endpoint=False))
_SURROUNDINGS_MM = 49
"""Most of a square this wide, centred on a piece, is cloth."""
_GAMMA = 2.2
_LEAST_HUE_RAD = math.radians(12)
"""A piece nearer than this to the cloth's hue has no edge by it. White is about 40 degrees from green."""
_EDGE_SHARE = 0.7
"""Of a piece's difference in hue, what is left at its edge. It is over half, since video smears colour."""
_FAINTEST_STEP = 1 / 6
"""A change in light that is less than this share of the greatest is a shadow, or sharpening's halo."""


def measure_base(plan: Picture, teams: Iterable[Sequence[Point]]) -> Outline:
    """The size of the bases at each team's centres. Raises `InputError` if it cannot be seen.

    A rim may be like the cloth in hue or in brightness, and then only its disc shows. So the largest
    reading is the true one.
    """
    readings_mm = []
    for centres in teams:
        profile = _profile(plan, centres)
        readings_mm += [_by_hue_mm(profile, _cloth(plan, centres)), _by_light_mm(profile)]
    return _believed(max(readings_mm), _BASE_MM, "bases", "a base at its widest")


def measure_football(plan: Picture, near: Point) -> tuple[Point, Outline]:
    """The centre and size of the round ball near a point. Raises `InputError` if its size cannot be seen."""
    cloth = _cloth(plan, [near])
    hues = _from_hue_rad(_linear(_square(plan, near)), cloth)
    shift, _ = pose_of(np.dstack([hues * (255 / math.pi)] * 3).astype(np.uint8), Point(0, 0), _FOOTBALLS)
    at = Point(near.x + shift.x, near.y + shift.y)
    return at, _believed(_by_hue_mm(_profile(plan, [at]), cloth), _BALL_MM, "ball", "the ball")


def _believed(diameter_mm: float, limits_mm: tuple[float, float], what: str, across: str) -> Outline:
    if not limits_mm[0] <= diameter_mm <= limits_mm[1]:
        raise InputError(
            f"The size of the {what} cannot be seen in this picture. "
            f"Measure across {across}, and give that size in millimetres too."
        )
    return Outline.circle(round(diameter_mm, 1))


def _by_hue_mm(profile: Array, cloth: Array) -> float:
    """The diameter at which the hue last gives way to the cloth's, or 0 if it never differs."""
    hues = _from_hue_rad(profile, cloth)
    if hues.max() < _LEAST_HUE_RAD:
        return 0.0
    level = _EDGE_SHARE * hues.max()
    last = np.flatnonzero(hues > level)[-1]
    # Reversed, so that the hues rise.
    crossing = np.s_[last : last + 2]
    return 2 * float(np.interp(level, hues[crossing][::-1], _RADII_MM[crossing][::-1]))


def _by_light_mm(profile: Array) -> float:
    """The diameter at which the light last changes fast, over a millimetre."""
    change = np.linalg.norm(profile[4:] - profile[:-4], axis=1)
    middle = change[1:-1]
    summits = (middle >= change[:-2]) & (middle >= change[2:]) & (middle > _FAINTEST_STEP * change.max())
    diameters_mm = 2 * _RADII_MM[3:-3][summits]
    return float(diameters_mm[diameters_mm <= _BASE_MM[1]].max(initial=0.0))


def _profile(plan: Picture, centres: Sequence[Point]) -> Array:
    """The usual colour at each of `_RADII_MM` from those centres, in linear light."""
    rings = []
    for column, row in map(Sheet(*plan.shape[:2]).pixel, centres):
        xs, ys = (column + _RAYS.real).astype(np.float32), (row + _RAYS.imag).astype(np.float32)
        rings.append(cv2.remap(plan, xs, ys, cv2.INTER_LINEAR))
    return _linear(np.median(np.concatenate(rings, 1), 1))


def _cloth(plan: Picture, centres: Sequence[Point]) -> Array:
    """The colour of the cloth around those centres, in linear light."""
    return _linear(np.median([_square(plan, at) for at in centres], (0, 1, 2)))


def _square(plan: Picture, at: Point) -> Floats:
    square = cv2.getRectSubPix(plan, (_SURROUNDINGS_MM,) * 2, Sheet(*plan.shape[:2]).pixel(at))
    return np.asarray(square, np.float32)


def _linear(rgb: Floats | Array) -> Array:
    """Levels as amounts of light, in which blur leaves an edge where it is."""
    return np.asarray(rgb, np.float64) ** _GAMMA


def _from_hue_rad(colours: Array, cloth: Array) -> Array:
    """The angle between each colour and the cloth's. Shade only scales a colour, so it leaves this at 0."""
    return np.asarray(np.arctan2(np.linalg.norm(np.cross(colours, cloth), axis=-1), colours @ cloth))
