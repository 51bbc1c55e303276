"""From a picture and a tape measure to a camera and the lines of a pitch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.calibration import failures, lens
from referee.calibration.corners import find_corners
from referee.calibration.line_profile import USUAL_PAINT_MM, as_drawn, measure_widths, strays
from referee.calibration.markings import MarkingSweep, boundary, lay_out, redrawn
from referee.calibration.measures import Measures
from referee.calibration.tracing import Grey, LineTrace, to_grey, trace
from referee.errors import InputError
from referee.table import FootballPitch, Line, Point, RugbyPitch
from referee.table.camera import Camera
from referee.table.table import Picture
from referee.vision.camera.lines import Floats, Paint, Stations, markings

_LEAST_SIDE_PX = 120
_BENDS = (0.0, 0.07, 0.14, 0.21)
"""Lenses to start from, up to a wide webcam's. Each is near enough the next for a line to be followed."""
_FISHEYE_BEND = 0.26
"""Through a lens that bends more, the search cannot straighten the outermost lines and may miss them."""
_REACHES_MM = (28.0, 14.0, 8.0)
"""How far from its expected place a boundary line is sought, as the camera improves."""
_IN_VIEW_STEP_MM = 50.0
_LEAST_COVER = 0.4
_LEAST_READINGS = 3
_MOST_STRAY_MM = 4.0
"""A boundary that wavers more than this, as a root mean square, is not a line at all."""
_TAPE_SIGMA = 0.001
"""The share by which careful measuring misses the proportions: a millimetre or so."""
_ANY_SHAPE = 0.2
_MOST_SHAPE_ERROR = 0.012
"""By how much the picture may contradict the typed proportions: about 10 mm in the width."""
_MOST_DOUBT_SIGMAS = 7.0
_MOST_TILT_DEGREES = 50.0
"""Beyond this a figure hides more cloth than a ball's width."""
_GUESSED_SIGMA_MM = 2.0
"""For a line that showed in the sweep but could not be followed."""


@dataclass(frozen=True, slots=True)
class PitchFit:
    """A camera and the markings, fitted to one picture."""

    camera: Camera
    pitch: FootballPitch | RugbyPitch
    residual_mm: float
    """How far the paint in the picture lies from the fitted lines, as a root mean square."""


def fit_pitch(
    picture: Picture, measures: Measures, corners: Sequence[tuple[float, float]] | None = None
) -> PitchFit:
    """Find the pitch in an RGB picture, or near `corners`: four rough pixels in any order.

    +x is towards the picture's right, or its top if the pitch stands upright in it.
    Raises `InputError`, naming the cause, when the picture and the measures do not give a pitch.
    """
    if min(picture.shape[:2]) < _LEAST_SIDE_PX:
        raise failures.no_pitch()
    grey = to_grey(picture)
    size_px = grey.shape[1], grey.shape[0]
    if corners is not None:
        return _fit(
            grey, _in_order(_checked(corners), size_px, measures), measures, failures.no_lines_at_corners()
        )
    found = find_corners(picture)
    outline = _in_order(found.corners, size_px, measures)
    if_no_lines = failures.fisheye() if found.bend > _FISHEYE_BEND else failures.hidden_line()
    try:
        return _fit(grey, outline, measures, if_no_lines)
    except InputError as error:
        if found.runs_off:  # so an inner line was taken for the boundary
            raise failures.out_of_view() from error
        raise


def _fit(grey: Grey, corners: Floats, measures: Measures, if_no_lines: InputError) -> PitchFit:
    fitted = _fit_boundary(grey, corners, measures)
    if fitted is None:
        raise if_no_lines
    camera, paint, traces = fitted
    shape_sigma = _trust_in_tape(camera, traces, paint, measures)
    camera = lens.fit_camera(camera, traces, measures, np.full(4, paint.width_mm), shape_sigma)
    _check_height(camera, measures)
    half_mm = _half_size(camera, traces, paint)
    # Lens distortion can bow a line out of the picture between two corners that are in it.
    _check_in_view(camera.project(Stations.on(boundary(half_mm, 0.0), _IN_VIEW_STEP_MM).at), camera.size_px)
    contrast = float(np.median([found.contrast for found in traces]))
    rough = lay_out(MarkingSweep(grey, camera, paint, contrast, half_mm, _waver_mm(camera, traces)), measures)
    return _fit_markings(grey, camera, paint, rough, measures, shape_sigma)


def _checked(corners: Sequence[tuple[float, float]]) -> Floats:
    points = np.array(corners, np.float32)
    if points.shape != (4, 2) or not np.isfinite(points).all():
        raise failures.bad_corners()
    hull = np.asarray(cv2.convexHull(points), np.float64).reshape(-1, 2)
    if len(hull) != 4 or np.linalg.norm(hull - np.roll(hull, 1, 0), axis=1).min() < _LEAST_SIDE_PX / 2:
        raise failures.bad_corners()
    return hull


def _check_in_view(pixels: Floats, size_px: tuple[int, int]) -> None:
    if (pixels < 0).any() or (pixels > np.subtract(size_px, 1)).any():
        raise failures.out_of_view()


def _in_order(corners: Floats, size_px: tuple[int, int], measures: Measures) -> Floats:
    """The corners from (-x, -y) anticlockwise, given them in any order round the pitch."""
    _check_in_view(corners, size_px)
    if cv2.contourArea(corners.astype(np.float32), oriented=True) > 0:
        corners = corners[::-1]

    # Perspective can make the ends look longer than the sides, so a camera is tried for each reading.
    orders = corners, np.roll(corners, 1, 0)
    cameras, misfits = zip(
        *(lens.camera_from_corners(order, size_px, measures, 0.0) for order in orders), strict=True
    )
    best = int(np.argmin(misfits))
    corners, tilt = orders[best], math.degrees(lens.tilt_rad(cameras[best]))
    if tilt > _MOST_TILT_DEGREES:
        raise failures.too_oblique(tilt)
    dx, dy = corners[1] + corners[2] - corners[0] - corners[3]
    forwards = dx > 0 if abs(dx) >= abs(dy) else dy < 0
    return corners if forwards else np.roll(corners, 2, 0)


def _fit_boundary(
    grey: Grey, corners: Floats, measures: Measures
) -> tuple[Camera, Paint, list[LineTrace]] | None:
    """The camera from the boundary and the halfway line, or None if they cannot be followed."""
    size_px = grey.shape[1], grey.shape[0]
    starts = []
    for bend in _BENDS:
        camera, _ = lens.camera_from_corners(corners, size_px, measures, bend)
        # Sought between the corners, wherever the tape says that they should be.
        x, y = np.abs(camera.locate(corners)).mean(0)
        lines = boundary(Point(x, y), USUAL_PAINT_MM)
        for polarity in (1, -1):
            paint = Paint.seen_by(camera, USUAL_PAINT_MM, polarity)
            coarse = replace(paint, step_mm=2 * paint.step_mm)
            starts.append(
                (camera, paint, [trace(grey, camera, coarse, line, _REACHES_MM[0]) for line in lines])
            )
    camera, paint, traces = max(starts, key=lambda start: _evidence(start[2]))
    for reach_mm in _REACHES_MM[1:]:
        if min(len(found.pixels) for found in traces) < _LEAST_READINGS:
            return None
        camera = lens.fit_camera(camera, traces, measures, np.full(4, paint.width_mm), _ANY_SHAPE)
        lines = boundary(_half_size(camera, traces, paint), paint.width_mm)
        lines = [
            replace(line, middle_mm=float(np.median(found.on_cloth(camera)[1])))
            for line, found in zip(lines, traces, strict=True)
        ]
        traces = [trace(grey, camera, paint, line, reach_mm) for line in lines]
    if min(found.cover for found in traces) < _LEAST_COVER or _waver_mm(camera, traces) > _MOST_STRAY_MM:
        return None
    width = measure_widths(grey, camera, paint, traces[:1])[0]
    return camera, replace(paint, width_mm=width.value), traces


def _evidence(traces: Sequence[LineTrace]) -> float:
    """A score for traces: mostly how much line they follow. Contrast tells paint from sharpening's halo."""
    return sum(found.cover**2 * max(found.contrast, 0) ** 0.5 for found in traces)


def _waver_mm(camera: Camera, traces: Sequence[LineTrace]) -> float:
    return max(float(found.on_cloth(camera)[1].std()) for found in traces)


def _half_size(camera: Camera, traces: Sequence[LineTrace], paint: Paint) -> Point:
    bottom, top, left, right = (float(np.median(found.on_cloth(camera)[1])) for found in traces[:4])
    return Point((right - left + paint.width_mm) / 2, (top - bottom + paint.width_mm) / 2)


def _trust_in_tape(camera: Camera, traces: Sequence[LineTrace], paint: Paint, measures: Measures) -> float:
    """How far the typed proportions may be wrong, given a camera that was fitted without them.

    A tape that is a little out must not bend the lens to suit it. One that is far out is refused.
    """
    half_mm = _half_size(camera, traces, paint)
    width_mm = measures.length_mm * half_mm.y / half_mm.x
    error = abs(width_mm / measures.width_mm - 1)
    waver = _waver_mm(camera, traces) / measures.width_mm
    doubt = 3 * math.hypot(lens.shape_doubt(camera), waver)
    if error > _MOST_SHAPE_ERROR + doubt:
        raise failures.wrong_size(measures, width_mm)
    return _TAPE_SIGMA if error < _TAPE_SIGMA + doubt else _ANY_SHAPE


def _check_height(camera: Camera, measures: Measures) -> None:
    # From one side, wrong proportions can be explained away by a wrong height or a lopsided lens.
    size_px = camera.size_px
    lopsided = math.dist(camera.centre_px, lens.middle_px(size_px)) / lens.half_diagonal_px(size_px)
    too_high = camera.position_mm[2] / measures.camera_height_mm - 1
    if math.hypot(lopsided / lens.CENTRE_SIGMA, too_high / lens.HEIGHT_SIGMA) > _MOST_DOUBT_SIGMAS:
        raise failures.wrong_height(measures)


def _fit_markings(
    grey: Grey,
    camera: Camera,
    paint: Paint,
    rough: FootballPitch | RugbyPitch,
    measures: Measures,
    shape_sigma: float,
) -> PitchFit:
    """Refit the camera to every line that can be seen, then describe each as it was drawn."""
    touchlines, end_lines, *others = markings(rough)
    inner = [line for group in others for line in group if line is not rough.halfway and not line.sigma_mm]
    traces = [
        trace(grey, camera, paint, line, _REACHES_MM[1] if index < 5 else _REACHES_MM[-1])
        for index, line in enumerate([*touchlines, *end_lines, rough.halfway, *inner])
    ]
    if min(len(found.pixels) for found in traces[:5]) < _LEAST_READINGS:
        raise failures.no_pitch()
    traces = [found for found in traces if len(found.pixels) >= _LEAST_READINGS]
    widths = measure_widths(grey, camera, paint, traces)
    camera = lens.fit_camera(
        camera, traces, measures, np.array([width.value for width in widths[:4]]), shape_sigma
    )
    drawn = {found.line: as_drawn(found, camera, width) for found, width in zip(traces, widths, strict=True)}
    errors = np.concatenate([strays(found, camera, drawn[found.line]) for found in traces])

    def draw(line: Line) -> Line:
        return drawn.get(line) or replace(line, sigma_mm=line.sigma_mm or _GUESSED_SIGMA_MM)

    return PitchFit(camera, redrawn(rough, draw), float(np.sqrt(np.mean(errors**2))))
