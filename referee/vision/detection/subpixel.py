"""Sub-pixel refinement: a piece's outline, traced to a fraction of a pixel."""

import math
from dataclasses import dataclass

import numpy as np

from referee.table import Point
from referee.vision.detection.background import from_black
from referee.vision.detection.detector import Detector, Fit
from referee.vision.detection.edge import BEARINGS, COS, SIN, along_spokes

_BEST_SPOKE_MM = 0.2
"""No spoke is trusted more than this, however clean it looks."""
_STRAY_MM = 0.5
"""A spoke whose edge misses the outline by more than this has met a figure, a line or a neighbour."""
_PRIORS = np.diag([0.3, 0.3, 8.0, 2.0])
"""On the outline's move in x and y, its swelling and its turn, for when few spokes count."""
_PAINT_DISTRUST = 0.95
"""A line or crossbar under a spoke has edges of its own."""
_SETTLED_MM = 0.7
"""After a smaller correction than this, reading the spokes again changes nothing."""
_TURN_RAD = 0.01


@dataclass(frozen=True, slots=True)
class OutlineTrace:
    """The centre and heading of a traced outline, and the centre's error."""

    apparent: Point
    heading_rad: float
    sigma_mm: float


def trace(detector: Detector, fit: Fit) -> OutlineTrace:
    """Find the edge along spokes from the centre, and fit the outline that this camera would see."""
    appearance, camera, centre = fit.appearance, detector.view.plan.camera, fit.apparent
    heading, sigma, tones = rough_heading(detector, fit), math.inf, from_black(detector.tones)
    painted = detector.view.background.painted[detector.part]
    for _ in range(3):
        radii = appearance.radii(camera, centre, heading)
        reach = radii[:, None] + appearance.edge.span_mm
        misses, weights = appearance.edge.measure(along_spokes(tones, detector.pixel(centre), reach))
        weights *= along_spokes(detector.unclaimed, detector.pixel(centre), reach[:, -3:]).min(1)
        weights *= 1 - _PAINT_DISTRUST * along_spokes(painted, detector.pixel(centre), reach[:, -6:]).max(1)
        weights = trust = weights / (1 + weights * _BEST_SPOKE_MM**2)
        turning = 0 * radii
        if appearance.outline.oval:
            turning = (appearance.radii(camera, centre, heading + _TURN_RAD) - radii) / _TURN_RAD
        freedom = np.stack([COS, SIN, np.ones_like(radii), turning], -1)
        for _ in range(3):
            weighted = freedom.T * trust
            covariance = np.linalg.inv(weighted @ freedom + _PRIORS)
            change = covariance @ (weighted @ misses)
            trust = weights / (1 + ((misses - freedom @ change) / _STRAY_MM) ** 2)
        dx, dy, _, turn = change.tolist()
        centre, heading = Point(centre.x + dx, centre.y + dy), heading + turn
        sigma = math.sqrt(max(covariance[0, 0], covariance[1, 1]))
        if math.hypot(dx, dy) + abs(turn) * appearance.outline.mean_radius_mm < _SETTLED_MM:
            break
    return OutlineTrace(centre, heading % math.pi, sigma)


def rough_heading(detector: Detector, fit: Fit) -> float:
    """Which way an oval lies, by the bearings on which it reaches furthest."""
    outline = fit.appearance.outline
    if not outline.oval:
        return 0.0
    ball = detector.belonging(fit.appearance)[..., 0] * (1 - detector.bare) * detector.unclaimed
    reach = np.linspace(outline.short_mm / 2, outline.long_mm / 2, 5)[None]
    extent = along_spokes(ball, detector.pixel(fit.apparent), reach).sum(1)
    return float(np.angle(extent @ np.exp(2j * BEARINGS))) / 2
