"""A traced line as it was drawn: its middle, its waver and the width of its paint."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import correlate1d, gaussian_filter1d
from scipy.optimize import least_squares
from scipy.special import ndtr

from referee.calibration.tracing import STATION_MM, Grey, LineTrace, scatter
from referee.table import Line, Measured, Point
from referee.table.camera import Camera
from referee.vision.camera.lines import Floats, Paint, Stations, course, read_profiles

_SMOOTHING = np.array([-2, 3, 6, 7, 6, 3, -2]) / 21
"""A running parabola (Savitzky-Golay). It nearly halves the noise and keeps the quickest wobble of a hand."""
_LEAST_WAVER_MM = 0.2
"""As a root mean square. A smaller waver changes no call, and is counted in the line's sigma."""
_CAMERA_DOUBT_PX = 0.06
"""What the camera model leaves unexplained, even where a line is read perfectly."""

USUAL_PAINT_MM = 2.7
_GAMMA = 2.2
_STEP_MM = 0.25
_USUAL = np.array([USUAL_PAINT_MM, 0.75, 0.3, 1.3])
"""The width, then the optics: the blur in pixels, the strength of the sharpening, and its radius."""
_BETWEEN_TABLES = np.array([0.6, 0.2, 0.5, 0.4])
_WITHIN_A_TABLE = np.array([0.15, 0.06, 0.05, 0.05])
"""How much each varies. One pen drew all the lines, but a lens is softer in some places than others."""
_LIMITS = ([0.5, 0.3, 0.0, 0.6, -1.0, 0.1, 0.1, 0.1], [9.0, 5.0, 3.0, 5.0, 1.0, 600.0, 300.0, 300.0])
"""Of those four, a small shift, and the grey levels of the paint and of the cloth on each side."""
_ENOUGH_READINGS = 50
"""A line with fewer has less to say against the others."""
_PROFILE_SIGMA = 0.015
"""How closely the model can follow a profile, as a share of the line's contrast."""
_DOUBT_PER_PX = 0.2
"""Blur and width trade against each other, which leaves this much of a pixel in doubt."""


def as_drawn(trace: LineTrace, camera: Camera, width: Measured) -> Line:
    """The line that a trace shows, with its waver and its uncertainty."""
    along, across = trace.on_cloth(camera)
    start, end = trace.line.span_mm
    middle, noise = float(np.median(across)), scatter(across)
    knots = np.linspace(start, end, max(round((end - start) / STATION_MM), 1) + 1)
    waver = correlate1d(np.interp(knots, along, across - middle), _SMOOTHING, mode="nearest")
    # A high percentile, so that one real bulge counts although a stray reading or two do not.
    size = float(np.percentile(np.abs(waver), 90)) / 1.645
    wavers = size > max(_LEAST_WAVER_MM, noise)
    if wavers:
        unseen = np.abs(knots[:, None] - along).min(1) > 2 * STATION_MM
        course_doubt = math.hypot(noise, size * math.sqrt(unseen.mean()))
    else:
        course_doubt = math.hypot(noise / math.sqrt(len(along)), math.sqrt(max(size**2 - noise**2 / 3, 0)))
    camera_doubt = _CAMERA_DOUBT_PX * camera.mm_per_px(Point(0, 0))
    return replace(
        trace.line,
        middle_mm=middle,
        width_mm=width.value,
        sigma_mm=math.hypot(course_doubt, camera_doubt, width.sigma / 2),
        waver_mm=tuple(np.round(waver, 2).tolist()) if wavers else (),
    )


def strays(trace: LineTrace, camera: Camera, line: Line) -> Floats:
    """How far each reading lies from the line as drawn."""
    along, across = trace.on_cloth(camera)
    return np.asarray(across - course(line, along)[:, line.axis])


def measure_widths(grey: Grey, camera: Camera, paint: Paint, traces: Sequence[LineTrace]) -> list[Measured]:
    """The width of each line. The first five, being long and solid, show what is usual on this table."""
    profiles = [_mean_profile(grey, camera, paint, trace) for trace in traces]
    usual = np.median([profile.fit(_USUAL, _BETWEEN_TABLES) for profile in profiles[:5]], axis=0)
    widths = []
    for profile in profiles:
        say = math.sqrt(min(profile.readings / _ENOUGH_READINGS, 1.0))
        width = profile.fit(usual, _WITHIN_A_TABLE * say)[0]
        widths.append(Measured(float(width), _DOUBT_PER_PX * profile.mm_per_px))
    return widths


@dataclass(frozen=True, slots=True, eq=False)
class _Profile:
    offsets_mm: Floats
    levels: Floats
    mm_per_px: float
    readings: int

    def misfit(self, values: Floats) -> Floats:
        width, blur, sharpening, radius, shift, ink, left, right = values
        from_middle, softness = self.offsets_mm - shift, blur * self.mm_per_px
        begun, ended = ndtr((from_middle + width / 2) / softness), ndtr((from_middle - width / 2) / softness)
        light = left**_GAMMA * (1 - begun) + ink**_GAMMA * (begun - ended) + right**_GAMMA * ended
        coded = light ** (1 / _GAMMA)
        halo = gaussian_filter1d(coded, radius * self.mm_per_px / _STEP_MM, mode="nearest")
        errors = coded + sharpening * (coded - halo) - self.levels
        independent = (_STEP_MM / self.mm_per_px) ** 0.5
        return np.asarray(errors * independent / (_PROFILE_SIGMA * max(np.ptp(self.levels), 1.0)))

    def fit(self, expected: Floats, sigmas: Floats) -> Floats:
        """The width and the three numbers of the optics, given what is expected of each."""

        def misfit(values: Floats) -> Floats:
            return np.append(self.misfit(values), (values[:4] - expected) / sigmas)

        start = np.clip([*expected, 0, *self.levels[[len(self.levels) // 2, 0, -1]]], *_LIMITS)
        best = least_squares(misfit, start, bounds=_LIMITS, x_scale="jac", ftol=1e-2, xtol=1e-4)
        return np.asarray(best.x[:4])


def _mean_profile(grey: Grey, camera: Camera, paint: Paint, trace: LineTrace) -> _Profile:
    at = camera.locate(trace.pixels)
    stations = Stations(at, np.tile(np.eye(2)[trace.line.axis], (len(at), 1)), np.zeros(len(at), np.intp))
    steps = round((paint.flank_mm + 2.5 * paint.blur_mm) / _STEP_MM)
    offsets = np.arange(-steps, steps + 1, dtype=np.float64) * _STEP_MM
    # Bilinear sampling would add a blur of its own.
    pixels = stations.pixels(camera, offsets, STATION_MM / 2, samples=5)
    profiles = read_profiles(grey, pixels, cv2.INTER_LANCZOS4)
    cloth = (profiles[:, :1] + profiles[:, -1:]) / 2
    ranked = np.sort(profiles / np.maximum(cloth, 1), axis=0)
    trim = len(ranked) // 10  # what lies beside the line
    levels = ranked[trim : len(ranked) - trim].mean(0) * np.median(cloth)
    px_per_mm = np.linalg.norm(camera.project(at + stations.across) - trace.pixels, axis=1).mean()
    return _Profile(offsets, levels, float(1 / px_per_mm), len(at))
