"""Measures the bases and the ball: to know their sizes, or to check the scale against those that were typed.

Bases are many and alike, so a blurred disc and rim are fitted to their mean. The ball is told from the cloth
by its hue, which shade does not change, since its spots and its shadow have edges as strong as its own.
"""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.special import ndtr

from referee.calibration import failures
from referee.calibration.measures import Measures
from referee.calibration.pieces import BALL_RADII_MM, pose_of
from referee.table import Measured, Outline, Point
from referee.table.camera import Camera
from referee.table.table import Picture
from referee.video.frame import Encoding
from referee.vision.camera.plan import Floats, Sheet
from referee.vision.detection.appearance import lean_mm
from referee.vision.detection.edge import BEARINGS, Array, outline_radii

_BASE_MM = (16.5, 25.0)
"""What is believed of a base. Any less is likelier to be its inner disc, and any more a neighbour."""
_BALL_MM = (2 * BALL_RADII_MM[0], 2 * BALL_RADII_MM[1])
_FOOTBALLS = [Outline.circle(2 * radius) for radius in np.arange(*BALL_RADII_MM, 0.5).tolist()]
_STEP_MM = 0.25
_RADII_MM = np.arange(5.5, 15.0, _STEP_MM)
"""From clear of the figure to clear of the largest piece."""
_FLANKS = np.outer([1j, -1j], np.exp(1j * np.linspace(-0.5, 0.5, 12))).ravel()
"""Bearings from a figure's lean. It hides the far side of its base, and the near side shows its wall."""
_SURROUNDINGS_MM = 49
"""Most of a square this wide, centred on a piece, is cloth."""
_GAMMA = 2.2
_LEAST_HUE_RAD = math.radians(12)
"""A piece nearer than this to the cloth's hue has no edge by it. White is about 40 degrees from green."""
_EDGE_SHARE = 0.7
"""Of a piece's difference in hue, what is left at its edge. It is over half, since video smears colour."""
_FIRST_RADII_MM = (8.5, 10.5, 12.5)
_BASE_LIMITS = ([7.0, 0.55, 0.3, 0.5], [14.0, 0.88, 3.0, 4.0])
"""Of a base's radius, its inner disc's share of that, and the blur of brightness and of colour."""
_SHADOW_MM = 3.0
"""How far from a base its own shadow fades."""
_SAMPLES_PER_READING = 4
"""Neighbouring radii come from the same pixels."""
_SHARP, _SHARP_TO_REFUSE = 0.02, 0.01
"""A base whose fitted size is less sure than the first share has not been measured. To contradict the player,
it must be surer than the second."""
_DISC_SHARE = 0.85
"""A reading that is less than this share of a base's size is of its inner disc."""
_MOST_BASE_ERROR, _MOST_BALL_ERROR = 0.055, 0.08
"""By what share a piece may look larger or smaller than it was typed. The ruler may be 0.5 mm out."""
_BALL_AGREES = 0.02
"""A ball that errs the bases' way by less than this share bears the length out."""


def measure_base(plan: Picture, camera: Camera, teams: Iterable[Sequence[Point]]) -> Outline:
    """The size of the bases at each team's centres. Raises `InputError` if it cannot be seen."""
    cure = "Measure across a base at its widest, and give that with --base."
    readings = [_fitted_base(plan, camera, centres) for centres in teams]
    return _believed(_surest_mm(readings, _SHARP), _BASE_MM, "bases", cure)


def check_scale(
    plan: Picture, camera: Camera, teams: Iterable[Sequence[Point]], ball_at: Point, measures: Measures
) -> None:
    """Refuses a length by which the pieces are not the size that was typed.

    If the bases and the ball disagree, the fault is in one of them and not in the scale.
    """
    errors: dict[str, tuple[float, float, float]] = {}
    if typed_mm := measures.base_mm:
        readings = [_fitted_base(plan, camera, centres) for centres in teams]
        if (seen_mm := _surest_mm(readings, _SHARP_TO_REFUSE)) > _DISC_SHARE * typed_mm:
            # A dull rim makes a base look small, so it is too small only if both teams' are.
            largest_mm = min(max(each.value for each in readings), typed_mm)
            errors["bases"] = max(seen_mm, largest_mm), typed_mm, _MOST_BASE_ERROR
    if measures.ball and not measures.ball.oval and (seen_mm := _football(plan, camera, ball_at)[1]):
        errors["ball"] = seen_mm, measures.ball.long_mm, _BALL_AGREES if errors else _MOST_BALL_ERROR
    for sign in (1, -1):
        if errors and all(sign * (seen / typed - 1) > most for seen, typed, most in errors.values()):
            what, (seen_mm, typed_mm, _) = next(iter(errors.items()))
            raise failures.wrong_scale(measures, what, seen_mm, typed_mm)


def measure_football(plan: Picture, camera: Camera, near: Point) -> tuple[Point, Outline]:
    """The centre and size of the round ball near a point. Raises `InputError` if its size cannot be seen."""
    at, diameter_mm = _football(plan, camera, near)
    return at, _believed(diameter_mm, _BALL_MM, "ball", "Measure across the ball, and give that with --ball.")


def _football(plan: Picture, camera: Camera, near: Point) -> tuple[Point, float]:
    square, slope = _square(plan, near), camera.slope(near)
    cloth = _linear(np.median(square, (0, 1)))
    hues = _from_hue_rad(_linear(square), cloth)
    shift, _ = pose_of(
        np.dstack([hues * (255 / math.pi)] * 3).astype(np.uint8), Point(0, 0), _FOOTBALLS, slope
    )
    at = Point(near.x + shift.x, near.y + shift.y)
    stretched = outline_radii(Outline.circle(2.0), 0.0, slope) * np.exp(1j * BEARINGS)
    return at, _by_hue_mm(_linear(np.median(_rings(plan, at, stretched), 1)), cloth)


def _believed(diameter_mm: float, limits_mm: tuple[float, float], what: str, cure: str) -> Outline:
    if not limits_mm[0] <= diameter_mm <= limits_mm[1]:
        raise failures.unseen_size(what, cure)
    return Outline.circle(round(diameter_mm, 1))


def _surest_mm(readings: Sequence[Measured], most_sigma: float) -> float:
    """The surer team's diameter, or 0. A rim may be like the cloth, and then only its disc is measured."""
    sharp = [each for each in readings if each.sigma < most_sigma * each.value]
    rims = [each for each in sharp if each.value > _DISC_SHARE * max(other.value for other in sharp)]
    return min(rims, key=lambda each: each.sigma).value if rims else 0.0


def _fitted_base(plan: Picture, camera: Camera, centres: Sequence[Point]) -> Measured:
    ways = [np.exp(1j * np.angle(complex(*lean_mm(camera, at)))) for at in centres]
    rings = np.sort(
        np.hstack([_rings(plan, at, way * _FLANKS) for at, way in zip(centres, ways, strict=True)]), 1
    )
    quarter = rings.shape[1] // 4
    profile = rings[:, quarter:-quarter].mean(1) @ np.linalg.inv(Encoding(full_range=True).to_rgb()[:, :3]).T

    def misfit(values: Array) -> Array:
        radius_mm, disc_share, light_blur_mm, colour_blur_mm = values
        errors = []
        for channel, blur_mm in enumerate((light_blur_mm, colour_blur_mm, colour_blur_mm)):
            disc, base = (ndtr((share * radius_mm - _RADII_MM) / blur_mm) for share in (disc_share, 1))
            shadow = (1 - base) * np.exp(np.minimum(radius_mm - _RADII_MM, 0) / _SHADOW_MM)
            zones = np.column_stack([disc, base - disc, 1 - base] + [shadow] * (channel == 0))
            levels = profile[:, channel]
            errors.append(zones @ np.linalg.lstsq(zones, levels, rcond=None)[0] - levels)
        return np.concatenate(errors)

    fits = (least_squares(misfit, [first, 0.75, 0.9, 1.6], bounds=_BASE_LIMITS) for first in _FIRST_RADII_MM)
    best = min(fits, key=lambda fit: fit.cost)
    slopes = np.asarray(best.jac)
    variance = np.linalg.pinv(slopes.T @ slopes)[0, 0] * _SAMPLES_PER_READING * np.mean(best.fun**2)
    return Measured(2 * float(best.x[0]), 2 * math.sqrt(variance))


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


def _rings(plan: Picture, at: Point, bearings: NDArray[np.complex128]) -> Array:
    """The colours at each of `_RADII_MM` from a point, on those bearings."""
    column, row = Sheet(*plan.shape[:2]).pixel(at)
    rays = (complex(column, row) + np.outer(_RADII_MM, bearings.conj())).astype(np.complex64)
    return np.asarray(cv2.remap(plan, rays.real, rays.imag, cv2.INTER_LINEAR), np.float64)


def _square(plan: Picture, at: Point) -> Floats:
    square = cv2.getRectSubPix(plan, (_SURROUNDINGS_MM,) * 2, Sheet(*plan.shape[:2]).pixel(at))
    return np.asarray(square, np.float32)


def _linear(rgb: Floats | Array) -> Array:
    """Levels as amounts of light, in which blur leaves an edge where it is."""
    return np.asarray(rgb, np.float64) ** _GAMMA


def _from_hue_rad(colours: Array, cloth: Array) -> Array:
    """The angle between each colour and the cloth's. Shade only scales a colour, so it leaves this at 0."""
    return np.asarray(np.arctan2(np.linalg.norm(np.cross(colours, cloth), axis=-1), colours @ cloth))
