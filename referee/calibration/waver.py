"""A traced line as it was drawn: its middle, its waver, and how well both are known."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from scipy.ndimage import correlate1d

from referee.calibration.tracing import STATION_MM, Trace, scatter
from referee.table.camera import Camera
from referee.table.geometry import Measured, Point
from referee.table.markings import Line
from referee.vision.camera.lines import Floats, course

_SMOOTHING = np.array([-2, 3, 6, 7, 6, 3, -2]) / 21
"""A running parabola (Savitzky-Golay). It nearly halves the noise and keeps the quickest wobble of a hand."""
_LEAST_WAVER_MM = 0.2
"""As a root mean square. A smaller waver changes no call, and is counted in the line's sigma."""
_CAMERA_DOUBT_PX = 0.06
"""What the camera model leaves unexplained, even where a line is read perfectly."""


def as_drawn(trace: Trace, camera: Camera, width: Measured) -> Line:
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


def strays(trace: Trace, camera: Camera, line: Line) -> Floats:
    """How far each reading lies from the line as drawn."""
    along, across = trace.on_cloth(camera)
    return np.asarray(across - course(line, along)[:, line.axis])
