"""Fits the camera and its lens, so that the traced lines are straight, square and as far apart as taped."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from referee.calibration.known_lenses import ANY_LENS
from referee.calibration.measures import Measures
from referee.calibration.tracing import LineTrace, scatter
from referee.table.camera import Camera
from referee.vision.camera.lines import Floats, Indices, corners_mm, spread

HEIGHT_SIGMA = 0.02
"""The share by which a tape held from lens to cloth may be out."""
CENTRE_SIGMA = 0.01
"""How far the lens's axis may miss the middle of the picture, as a share of its half-diagonal."""
_SCALE_SIGMA = 1e-4
"""Only the tape can give the scale, so it is simply believed."""
_ORIGIN_SIGMA_MM = 0.01
_BEND_SIGMAS = (0.3, 0.05)
"""How far each distortion term may move the picture's corners, as a share of the half-diagonal."""
_CORNER_SIGMA = 0.005
"""How roughly a corner is clicked, as a share of the half-diagonal."""
_LEAST_NOISE_MM = 0.05
_STATIONS_PER_WAVE = 25
"""A waver shifts about this many neighbouring readings together, so they count as one."""
_STRAY_SIGMAS = 3.0
_USUAL_SHAPE, _ANY_SHAPE = 1.55, 0.2
"""Lengths to a width, and the share by which a pitch may differ from that."""
_SKEW_SIGMA_RAD = 0.002
"""How far from square a cloth may be printed or laid. From near overhead, a wrong height would explain that
away, so it is fitted too unless the height was taped."""
_NUDGE = 0.01
"""Of a standard deviation: small enough for whatever depends on the camera to change in proportion."""


class Clue(Protocol):
    """Something besides the straight lines that tells cameras apart."""

    def misfit(self, camera: Camera) -> Floats:
        """Its errors under that camera, in standard deviations."""


@dataclass(frozen=True, slots=True)
class CameraFit:
    """The best camera, and how far from it the true one may be."""

    camera: Camera
    _nudged: Sequence[Camera]
    """One along each of the fit's independent errors."""

    def sigma(self, of: Callable[[Camera], ArrayLike]) -> Floats:
        """The standard deviation of anything that is worked out from the camera."""
        changes = np.array([of(camera) for camera in self._nudged]) - of(self.camera)
        return np.asarray(np.linalg.norm(changes, axis=0) / _NUDGE)

    def place_sigmas_mm(self, points_mm: Floats, height_mm: float) -> Floats:
        """In x and y, for things that high above those points."""
        pixels = self.camera.project(points_mm, height_mm)
        return self.sigma(lambda camera: camera.locate(pixels, height_mm))


def half_diagonal_px(size_px: tuple[int, int]) -> float:
    return math.hypot(*size_px) / 2


def middle_px(size_px: tuple[int, int]) -> tuple[float, float]:
    return (size_px[0] - 1) / 2, (size_px[1] - 1) / 2


def tilt_rad(camera: Camera) -> float:
    """How far from overhead the camera sees the centre spot."""
    x, y, height = camera.position_mm
    return math.atan2(math.hypot(x, y), height)


def focal_sides(camera: Camera) -> float:
    return camera.focal_px / max(camera.size_px)


def camera_from_corners(
    corners: Floats, size_px: tuple[int, int], measures: Measures, bend: float
) -> tuple[Camera, float]:
    """A first camera and its misfit, from corners in the order (-x, -y), (+x, -y), (+x, +y), (-x, +y).

    `bend` is how far the lens is supposed to pull in the picture's corners, as a share of their distance.
    """
    length_mm, width_mm = measures.length_mm, measures.width_mm or measures.length_mm / _USUAL_SHAPE
    outline = corners_mm(length_mm, width_mm)
    radius, middle = half_diagonal_px(size_px), middle_px(size_px)
    focal = (measures.lens or ANY_LENS).focal_sides * max(size_px)
    if measures.camera_height_mm:
        px_per_mm = math.sqrt(cv2.contourArea(corners.astype(np.float32)) / length_mm / width_mm)
        focal = px_per_mm * measures.camera_height_mm
    matrix = np.array([[focal, 0, middle[0]], [0, focal, middle[1]], [0, 0, 1]])
    _, turn, shift = cv2.solvePnP(np.column_stack([outline, np.zeros(4)]), corners, matrix, np.zeros(4))
    position = -cv2.Rodrigues(turn)[0].T @ shift

    def build(values: Floats) -> Camera:
        return _camera(size_px, np.concatenate([values[:7], [-bend, bend**2, 0, 0]]))

    def misfit(values: Floats) -> Floats:
        camera, wider = build(values), values[7:].sum()
        errors = (camera.project(outline * [1, 1 + wider]) - corners).ravel() / (_CORNER_SIGMA * radius)
        return np.append(errors, [_height_misfit(camera, measures), wider / _ANY_SHAPE])

    start = np.concatenate([turn.ravel(), position.ravel(), [focal], [] if measures.width_mm else [0.0]])
    best = least_squares(misfit, start, x_scale="jac", ftol=1e-3, max_nfev=25)
    return build(best.x), float(best.cost)


def fit_camera(
    camera: Camera,
    traces: Sequence[LineTrace],
    measures: Measures,
    paint_mm: Floats,
    tape_sigma: float | None = None,
    clues: Sequence[Clue] = (),
) -> CameraFit:
    """Refine everything about `camera`.

    `traces` opens with the two touchlines, the two end lines (minus side first) and the halfway line.
    `paint_mm` is the width of each of the four boundary lines. `tape_sigma` is the share by which
    the typed proportions may be wrong, if they are to be trusted at all.
    """
    pixels = np.concatenate([trace.pixels for trace in traces])
    owner = np.repeat(np.arange(len(traces)), [len(trace.pixels) for trace in traces])
    axes = np.array([trace.line.axis for trace in traces])[owner]
    width_mm = measures.width_mm or float(np.ptp([trace.line.middle_mm for trace in traces[:2]]))
    taped = np.array([measures.length_mm - paint_mm[2:].mean(), width_mm - paint_mm[:2].mean()])

    def strays(candidate: Camera, skew_rad: float, weights: Floats) -> tuple[Floats, Floats]:
        x, y = candidate.locate(pixels).T
        across = np.where(axes, y, x - skew_rad * y)
        middles = np.bincount(owner, across * weights**2) / np.bincount(owner, weights**2)
        return across - middles[owner], middles

    def size_misfit(spans: Floats) -> list[float]:
        longer, wider = spans / taped - 1
        if measures.width_mm:
            return [(longer + wider) / _SCALE_SIGMA, (longer - wider) / (tape_sigma or _ANY_SHAPE)]
        return [longer / _SCALE_SIGMA, (spans[0] / spans[1] / _USUAL_SHAPE - 1) / _ANY_SHAPE]

    def misfit(values: Floats, weights: Floats) -> Floats:
        candidate, skew_rad = _camera(camera.size_px, values), values[11:].sum()
        errors, (bottom, top, left, right, halfway, *_) = strays(candidate, skew_rad, weights)
        spans = np.array([right - left, top - bottom])
        priors = [
            size_misfit(spans),
            np.array([halfway, (top + bottom) / 2]) / _ORIGIN_SIGMA_MM,
            [_height_misfit(candidate, measures), skew_rad / _SKEW_SIGMA_RAD],
            values[7:9] / _BEND_SIGMAS,
            values[9:11] / CENTRE_SIGMA,
            *(clue.misfit(candidate) for clue in clues),
        ]
        # At the taped scale, or shrinking the pitch would be rewarded for shrinking the errors.
        return np.concatenate([errors * (taped / spans)[axes] * weights, *priors])

    weights, values = (
        np.ones(len(pixels)),
        np.append(_values(camera), [] if measures.camera_height_mm else [0.0]),
    )
    for _ in range(3):
        weights = _weights(strays(camera, values[11:].sum(), weights)[0], owner)
        best = least_squares(misfit, values, args=(weights,), x_scale="jac", ftol=1e-4, max_nfev=25)
        camera, values = _camera(camera.size_px, best.x), best.x
    _, strengths, ways = np.linalg.svd(np.asarray(best.jac), full_matrices=False)
    return CameraFit(
        camera, [_camera(camera.size_px, values + step) for step in _NUDGE * ways / strengths[:, None]]
    )


def _height_misfit(camera: Camera, measures: Measures) -> float:
    """The lines hardly tell a high camera from a wide lens. The tape settles it, or else the lens."""
    if measures.camera_height_mm:
        return (camera.position_mm[2] / measures.camera_height_mm - 1) / HEIGHT_SIGMA
    lens = measures.lens or ANY_LENS
    return math.log(abs(focal_sides(camera)) / lens.focal_sides) / lens.sigma


def _weights(errors: Floats, owner: Indices) -> Floats:
    """One over each reading's uncertainty, so that a wavering line cannot bend the lens to suit itself."""
    lines = [errors[owner == line] for line in range(owner[-1] + 1)]
    noise = np.array([max(scatter(line), _LEAST_NOISE_MM) for line in lines])
    total = np.array([spread(line) for line in lines])
    total = np.maximum(np.maximum(total, np.median(total)), noise)
    sigma = np.sqrt(noise**2 + _STATIONS_PER_WAVE * (total**2 - noise**2))
    return np.asarray(1 / sigma[owner] / np.hypot(1, (errors / (_STRAY_SIGMAS * total[owner])) ** 2))


def _camera(size_px: tuple[int, int], values: Floats) -> Camera:
    """A fit's camera. Lens terms are in half-diagonals, to keep their meaning as the focal length changes."""
    rx, ry, rz, x, y, z, focal, bend, bend2, dx, dy = map(float, values[:11])
    radius, (cx, cy) = half_diagonal_px(size_px), middle_px(size_px)
    zoom = (focal / radius) ** 2
    centre = (cx + dx * radius, cy + dy * radius)
    return Camera(size_px, focal, centre, (bend * zoom, bend2 * zoom**2), (rx, ry, rz), (x, y, z))


def _values(camera: Camera) -> Floats:
    radius = half_diagonal_px(camera.size_px)
    zoom = (camera.focal_px / radius) ** 2
    bends = np.divide(camera.distortion, [zoom, zoom**2])
    centre = np.subtract(camera.centre_px, middle_px(camera.size_px)) / radius
    return np.concatenate([camera.rotation_rad, camera.position_mm, [camera.focal_px], bends, centre])
