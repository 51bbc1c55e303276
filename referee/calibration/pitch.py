"""From a picture and a tape measure to a camera and the lines of a pitch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.calibration import failures, lens
from referee.calibration.circle import Circle
from referee.calibration.corners import find_corners
from referee.calibration.line_profile import USUAL_PAINT_MM, as_drawn, measure_widths, strays
from referee.calibration.markings import MarkingSweep, boundary, lay_out, redrawn
from referee.calibration.measures import Measures
from referee.calibration.tracing import Grey, LineTrace, to_grey, trace
from referee.errors import InputError
from referee.table import FootballPitch, Game, Line, Point, RugbyPitch
from referee.table.camera import Camera
from referee.table.table import Picture
from referee.vision.camera.lines import Floats, Paint, Stations, course, markings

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
_MOST_SHAPE_ERROR = 0.012
"""By how much the picture may contradict the typed proportions: about 10 mm in the width."""
_MOST_DOUBT_SIGMAS = 7.0
_MOST_TILT_DEGREES = 50.0
"""Beyond this a figure hides more cloth than a ball's width."""
_GUESSED_SIGMA_MM = 2.0
"""For a line that showed in the sweep but could not be followed."""
_MOST_SIGMAS = 3.0
"""Further than this from what the picture shows, a thing that was typed or tagged is wrong."""
_STRETCH_STEP = 0.04
"""The sweep finds a circle that is out of round by half of this."""
_BALL_CENTRE_MM = 11.0
"""A football's is the highest point that is measured, so a wrong camera misplaces it most."""
_GRID = np.mgrid[-6:7:2, -6:7:2].reshape(2, -1).T / 7
"""Even places over a pitch, in half-lengths and half-widths."""


@dataclass(frozen=True, slots=True)
class PitchFit:
    """A camera and the markings, fitted to one picture."""

    camera: Camera
    pitch: FootballPitch | RugbyPitch
    residual_mm: float
    """How far the paint in the picture lies from the fitted lines, as a root mean square."""
    doubt_mm: float = 0.0
    """The standard deviation that the camera's own adds to a ball's place, over the whole pitch."""


def fit_pitch(
    picture: Picture,
    measures: Measures,
    corners: Sequence[tuple[float, float]] | None = None,
    clues: Sequence[lens.Clue] = (),
) -> PitchFit:
    """Find the pitch in an RGB picture, or near `corners`: four rough pixels in any order.

    +x is towards the picture's right, or its top if the pitch stands upright in it.
    Raises `InputError`, naming the cause, when the picture and the measures do not give a pitch.
    """
    if min(picture.shape[:2]) < _LEAST_SIDE_PX:
        raise failures.no_pitch()
    grey = to_grey(picture)
    if corners is not None:
        return _fit(grey, _checked(corners), measures, clues, failures.no_lines_at_corners())
    found = find_corners(picture)
    if_no_lines = failures.fisheye() if found.bend > _FISHEYE_BEND else failures.hidden_line()
    try:
        return _fit(grey, found.corners, measures, clues, if_no_lines)
    except InputError as error:
        # An inner line may have been taken for the boundary.
        if found.runs_off and not isinstance(error, failures.TooObliqueError):
            raise failures.out_of_view() from error
        raise


def _fit(
    grey: Grey, corners: Floats, measures: Measures, clues: Sequence[lens.Clue], if_no_lines: InputError
) -> PitchFit:
    # A tag may be wrong, as after cropping, so the picture is heard first.
    unaided = replace(measures, lens=None)
    corners, rough_camera = _in_order(corners, (grey.shape[1], grey.shape[0]), measures)
    fitted = _fit_boundary(grey, corners, unaided, clues)
    if fitted is None:
        _check_tilt(lens.tilt_rad(rough_camera))
        raise if_no_lines
    fit, paint, traces = fitted
    _check_tilt(lens.tilt_rad(fit.camera) - float(fit.sigma(lens.tilt_rad)))
    paint_mm = np.full(4, paint.width_mm)
    if not (measures.width_mm and measures.camera_height_mm) and measures.game is not Game.RUGBY:
        fit, clues = _by_the_circle(grey, fit, paint, traces, unaided, clues)
    measures = measures if _bears_out_lens(fit, measures) else unaided
    tape_sigma = _trust_in_tape(fit, traces, paint, measures)
    camera = lens.fit_camera(fit.camera, traces, measures, paint_mm, tape_sigma, clues).camera
    _check_height(camera, measures)
    sweep = _sweep(grey, camera, paint, traces)
    # Lens distortion can bow a line out of the picture between two corners that are in it.
    outline = Stations.on(boundary(sweep.half_mm, 0.0), _IN_VIEW_STEP_MM)
    _check_in_view(camera.project(outline.at), camera.size_px)
    return _fit_markings(grey, camera, paint, lay_out(sweep, measures), measures, tape_sigma, clues)


def _sweep(grey: Grey, camera: Camera, paint: Paint, traces: Sequence[LineTrace]) -> MarkingSweep:
    contrast = float(np.median([found.contrast for found in traces]))
    half_mm = _half_size(camera, traces, paint)
    return MarkingSweep(grey, camera, paint, contrast, half_mm, _waver_mm(camera, traces))


def _by_the_circle(
    grey: Grey,
    fit: lens.CameraFit,
    paint: Paint,
    traces: Sequence[LineTrace],
    measures: Measures,
    clues: Sequence[lens.Clue],
) -> tuple[lens.CameraFit, Sequence[lens.Clue]]:
    """The fit and the clues with the centre circle among them, or as they were if there is none."""
    steps = round(_MOST_SIGMAS * _shape_doubt(fit, traces, paint) / _STRETCH_STEP)
    stretches = np.exp(_STRETCH_STEP * np.array(sorted(range(-steps, steps + 1), key=abs))).tolist()
    with_circle = clues
    for tries in (stretches, [1.0]):  # It is traced more truly once the camera shows it round.
        found = map(_sweep(grey, fit.camera, paint, traces).circle, tries)
        if (points := next((each for each in found if each is not None), None)) is None:
            break
        with_circle = [*clues, Circle.through(fit.camera.project(points), fit.camera)]
        fit = lens.fit_camera(fit.camera, traces, measures, np.full(4, paint.width_mm), None, with_circle)
    return fit, with_circle


def _bears_out_lens(fit: lens.CameraFit, measures: Measures) -> bool:
    if measures.lens is None:
        return False
    seen = lens.focal_sides(fit.camera)
    sigma = math.hypot(float(fit.sigma(lens.focal_sides)) / seen, measures.lens.sigma)
    return abs(math.log(seen / measures.lens.focal_sides)) < _MOST_SIGMAS * sigma


def _check_tilt(tilt_rad: float) -> None:
    if math.degrees(tilt_rad) > _MOST_TILT_DEGREES:
        raise failures.too_oblique(math.degrees(tilt_rad))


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


def _in_order(corners: Floats, size_px: tuple[int, int], measures: Measures) -> tuple[Floats, Camera]:
    """The corners from (-x, -y) anticlockwise, given them round the pitch either way, and a rough camera."""
    _check_in_view(corners, size_px)
    if cv2.contourArea(corners.astype(np.float32), oriented=True) > 0:
        corners = corners[::-1]

    # Perspective can make the ends look longer than the sides, so a camera is tried for each reading.
    orders = corners, np.roll(corners, 1, 0)
    cameras, misfits = zip(
        *(lens.camera_from_corners(order, size_px, measures, 0.0) for order in orders), strict=True
    )
    best = int(np.argmin(misfits))
    corners = orders[best]
    dx, dy = corners[1] + corners[2] - corners[0] - corners[3]
    forwards = dx > 0 if abs(dx) >= abs(dy) else dy < 0
    return corners if forwards else np.roll(corners, 2, 0), cameras[best]


def _fit_boundary(
    grey: Grey, corners: Floats, measures: Measures, clues: Sequence[lens.Clue]
) -> tuple[lens.CameraFit, Paint, list[LineTrace]] | None:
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
        fit = lens.fit_camera(camera, traces, measures, np.full(4, paint.width_mm), None, clues)
        camera = fit.camera
        lines = boundary(_half_size(camera, traces, paint), paint.width_mm)
        lines = [
            replace(line, middle_mm=float(np.median(found.on_cloth(camera)[1])))
            for line, found in zip(lines, traces, strict=True)
        ]
        traces = [trace(grey, camera, paint, line, reach_mm) for line in lines]
    if min(found.cover for found in traces) < _LEAST_COVER or _waver_mm(camera, traces) > _MOST_STRAY_MM:
        return None
    width = measure_widths(grey, camera, paint, traces[:1])[0]
    return fit, replace(paint, width_mm=width.value), traces


def _evidence(traces: Sequence[LineTrace]) -> float:
    """A score for traces: mostly how much line they follow. Contrast tells paint from sharpening's halo."""
    return sum(found.cover**2 * max(found.contrast, 0) ** 0.5 for found in traces)


def _waver_mm(camera: Camera, traces: Sequence[LineTrace]) -> float:
    return max(float(found.on_cloth(camera)[1].std()) for found in traces)


def _half_size(camera: Camera, traces: Sequence[LineTrace], paint: Paint) -> Point:
    bottom, top, left, right = (float(np.median(found.on_cloth(camera)[1])) for found in traces[:4])
    return Point((right - left + paint.width_mm) / 2, (top - bottom + paint.width_mm) / 2)


def _shape_doubt(fit: lens.CameraFit, traces: Sequence[LineTrace], paint: Paint) -> float:
    """The share by which a fit may misjudge the pitch's proportions. From overhead it cannot."""
    return float(fit.sigma(lambda camera: math.log(np.divide(*_half_size(camera, traces, paint)))))


def _trust_in_tape(
    fit: lens.CameraFit, traces: Sequence[LineTrace], paint: Paint, measures: Measures
) -> float | None:
    """How far the typed proportions may be wrong, given a fit that was made without them. None if any way.

    A tape that is a little out must not bend the lens to suit it. One that is far out is refused.
    """
    if measures.width_mm is None:
        return None
    half_mm = _half_size(fit.camera, traces, paint)
    width_mm = measures.length_mm * half_mm.y / half_mm.x
    error = abs(width_mm / measures.width_mm - 1)
    waver = _waver_mm(fit.camera, traces) / measures.width_mm
    doubt = _MOST_SIGMAS * math.hypot(_shape_doubt(fit, traces, paint), waver)
    if error > _MOST_SHAPE_ERROR + doubt:
        raise failures.wrong_size(measures, width_mm)
    return _TAPE_SIGMA if error < _TAPE_SIGMA + doubt else None


def _check_height(camera: Camera, measures: Measures) -> None:
    if measures.camera_height_mm is None:
        return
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
    tape_sigma: float | None,
    clues: Sequence[lens.Clue],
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
    paint_mm = np.array([width.value for width in widths[:4]])
    fit = lens.fit_camera(camera, traces, measures, paint_mm, tape_sigma, clues)
    camera = fit.camera
    drawn = {found.line: as_drawn(found, camera, width) for found, width in zip(traces, widths, strict=True)}
    errors = np.concatenate([strays(found, camera, drawn[found.line]) for found in traces])

    def draw(line: Line) -> Line:
        line = drawn.get(line) or replace(line, sigma_mm=line.sigma_mm or _GUESSED_SIGMA_MM)
        return line if measures.camera_height_mm else _with_parallax(line, fit)

    sigmas_mm = fit.place_sigmas_mm(_GRID * [rough.length_mm / 2, rough.width_mm / 2], _BALL_CENTRE_MM)
    doubt_mm = float(np.sqrt((sigmas_mm**2).sum(1).mean()))
    return PitchFit(camera, redrawn(rough, draw), float(np.sqrt(np.mean(errors**2))), doubt_mm)


def _with_parallax(line: Line, fit: lens.CameraFit) -> Line:
    """The line, less sure by as much as the camera's doubt may shift a ball against it."""
    on_line = course(line, np.array([np.mean(line.span_mm)]))[0]
    paint_px, ball_px = (fit.camera.project(on_line, height_mm) for height_mm in (0.0, _BALL_CENTRE_MM))
    sigmas_mm = fit.sigma(lambda camera: camera.locate(ball_px, _BALL_CENTRE_MM) - camera.locate(paint_px))
    return replace(line, sigma_mm=math.hypot(line.sigma_mm, sigmas_mm[line.axis]))
