"""Fits the camera and its lens, so that the traced lines are straight, square and as far apart as taped."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from scipy.optimize import least_squares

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


def half_diagonal_px(size_px: tuple[int, int]) -> float:
    return math.hypot(*size_px) / 2


def middle_px(size_px: tuple[int, int]) -> tuple[float, float]:
    return (size_px[0] - 1) / 2, (size_px[1] - 1) / 2


def tilt_rad(camera: Camera) -> float:
    """How far from overhead the camera sees the centre spot."""
    x, y, height = camera.position_mm
    return math.atan2(math.hypot(x, y), height)


def shape_doubt(camera: Camera) -> float:
    """The share by which the picture alone may misjudge the pitch's proportions. From overhead it cannot."""
    tilt = tilt_rad(camera)
    aim_rad = CENTRE_SIGMA * half_diagonal_px(camera.size_px) / camera.focal_px
    return math.hypot(math.sin(tilt) ** 2 * HEIGHT_SIGMA, math.tan(tilt) * aim_rad)


def camera_from_corners(
    corners: Floats, size_px: tuple[int, int], measures: Measures, bend: float
) -> tuple[Camera, float]:
    """A first camera and its misfit, from corners in the order (-x, -y), (+x, -y), (+x, +y), (-x, +y).

    `bend` is how far the lens is supposed to pull in the picture's corners, as a share of their distance.
    """
    outline = corners_mm(measures.length_mm, measures.width_mm)
    radius, middle = half_diagonal_px(size_px), middle_px(size_px)
    area_px2 = cv2.contourArea(corners.astype(np.float32))
    px_per_mm = math.sqrt(area_px2 / measures.length_mm / measures.width_mm)
    focal = px_per_mm * measures.camera_height_mm
    matrix = np.array([[focal, 0, middle[0]], [0, focal, middle[1]], [0, 0, 1]])
    _, turn, shift = cv2.solvePnP(np.column_stack([outline, np.zeros(4)]), corners, matrix, np.zeros(4))
    position = -cv2.Rodrigues(turn)[0].T @ shift

    def build(values: Floats) -> Camera:
        return _camera(size_px, np.concatenate([values, [-bend, bend**2, 0, 0]]))

    def misfit(values: Floats) -> Floats:
        errors = (build(values).project(outline) - corners).ravel() / (_CORNER_SIGMA * radius)
        return np.append(errors, (values[5] / measures.camera_height_mm - 1) / HEIGHT_SIGMA)

    start = np.concatenate([turn.ravel(), position.ravel(), [focal]])
    best = least_squares(misfit, start, x_scale="jac", ftol=1e-3, max_nfev=25)
    return build(best.x), float(best.cost)


def fit_camera(
    camera: Camera, traces: Sequence[LineTrace], measures: Measures, paint_mm: Floats, shape_sigma: float
) -> Camera:
    """Refine everything about `camera`.

    `traces` opens with the two touchlines, the two end lines (minus side first) and the halfway line.
    `paint_mm` is the width of each of the four boundary lines, and `shape_sigma` the share by which
    the typed proportions may be wrong.
    """
    pixels = np.concatenate([trace.pixels for trace in traces])
    owner = np.repeat(np.arange(len(traces)), [len(trace.pixels) for trace in traces])
    axes = np.array([trace.line.axis for trace in traces])[owner]
    taped = np.array([measures.length_mm - paint_mm[2:].mean(), measures.width_mm - paint_mm[:2].mean()])

    def strays(candidate: Camera, weights: Floats) -> tuple[Floats, Floats]:
        across = candidate.locate(pixels)[np.arange(len(pixels)), axes]
        middles = np.bincount(owner, across * weights**2) / np.bincount(owner, weights**2)
        return across - middles[owner], middles

    def misfit(values: Floats, weights: Floats) -> Floats:
        errors, (bottom, top, left, right, halfway, *_) = strays(_camera(camera.size_px, values), weights)
        spans = np.array([right - left, top - bottom])
        longer, wider = spans / taped - 1
        priors = [
            [(longer + wider) / _SCALE_SIGMA, (longer - wider) / shape_sigma],
            np.array([halfway, (top + bottom) / 2]) / _ORIGIN_SIGMA_MM,
            [(values[5] / measures.camera_height_mm - 1) / HEIGHT_SIGMA],
            values[7:9] / _BEND_SIGMAS,
            values[9:] / CENTRE_SIGMA,
        ]
        # At the taped scale, or shrinking the pitch would be rewarded for shrinking the errors.
        return np.concatenate([errors * (taped / spans)[axes] * weights, *priors])

    weights = np.ones(len(pixels))
    for _ in range(3):
        weights = _weights(strays(camera, weights)[0], owner)
        best = least_squares(misfit, _values(camera), args=(weights,), x_scale="jac", ftol=1e-4, max_nfev=25)
        camera = _camera(camera.size_px, best.x)
    return camera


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
    rx, ry, rz, x, y, z, focal, bend, bend2, dx, dy = map(float, values)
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
