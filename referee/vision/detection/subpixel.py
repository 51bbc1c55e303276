"""Sub-pixel refinement: a piece's outline, traced to a fraction of a pixel."""

import math
from typing import NamedTuple

import numpy as np

from referee.compiled import Doubles1, Floats2, Floats3, compiled
from referee.table import Point
from referee.vision.camera.equations import eliminate
from referee.vision.camera.sampling import bilinear
from referee.vision.detection.detector import Detector, Fit
from referee.vision.detection.edge import COS, SIN

_BEST_SPOKE_MM = 0.2
"""No spoke is trusted more than this, however clean it looks."""
_STRAY_MM = 0.5
"""A spoke whose edge misses the outline by more than this has met a figure, a line or a neighbour."""
_PRIORS = np.array([0.3, 0.3, 8.0, 2.0])
"""On the outline's move in x and y, its swelling and its turn, for when few spokes count."""
_SETTLED_MM = 0.7
"""After a smaller correction than this, reading the spokes again changes nothing."""
_TURN_RAD = 0.01
_TIP_STEPS = 4
"""From an oval's waist to its ends, which makes each about a millimetre."""


class OutlineTrace(NamedTuple):
    """The centre and heading of a traced outline, and the centre's error."""

    apparent: Point
    heading_rad: float
    sigma_mm: float


def trace(detector: Detector, fit: Fit) -> OutlineTrace:
    """Find the edge along spokes from the centre, and fit the outline that this camera would see."""
    appearance, camera, centre = fit.appearance, detector.view.plan.camera, fit.apparent
    heading, sigma = rough_heading(detector, fit), math.inf
    for _ in range(3):
        radii = turned = appearance.radii(camera, centre, heading)
        if appearance.outline.oval:
            turned = appearance.radii(camera, centre, heading + _TURN_RAD)
        misses, weights = appearance.edge.measure(
            detector.tones, detector.unclaimed, detector.painted, detector.pixel(centre), radii
        )
        dx, dy, turn, sigma = _fit_outline(misses, weights, radii, turned)
        centre, heading = Point(centre.x + dx, centre.y + dy), heading + turn
        if math.hypot(dx, dy) + abs(turn) * appearance.outline.mean_radius_mm < _SETTLED_MM:
            break
    return OutlineTrace(centre, heading % math.pi, sigma)


def rough_heading(detector: Detector, fit: Fit) -> float:
    """Which way an oval lies, by the bearings on which it reaches furthest."""
    outline = fit.appearance.outline
    if not outline.oval:
        return 0.0
    belongs, centre_px = detector.belonging(fit.appearance), detector.pixel(fit.apparent)
    return _heading(belongs, detector.covered, *centre_px, outline.short_mm / 2, outline.long_mm / 2)


@compiled
def _heading(
    belongs: Floats3, covered: Floats2, column: float, row: float, near_mm: float, far_mm: float
) -> float:
    ball, straight, slanting = np.empty(covered.shape, np.float32), 0.0, 0.0
    for down in range(len(ball)):
        for n in range(covered.shape[1]):
            ball[down, n] = belongs[0, down, n] * covered[down, n]
    for spoke in range(len(COS)):
        for step in range(_TIP_STEPS + 1):
            reach_mm = near_mm + (far_mm - near_mm) * step / _TIP_STEPS
            there = bilinear(ball, column + reach_mm * COS[spoke], row - reach_mm * SIN[spoke])
            straight += there * (COS[spoke] ** 2 - SIN[spoke] ** 2)
            slanting += there * 2 * COS[spoke] * SIN[spoke]
    return math.atan2(slanting, straight) / 2


@compiled
def _fit_outline(
    misses: Doubles1, weights: Doubles1, radii: Doubles1, turned: Doubles1
) -> tuple[float, float, float, float]:
    """The outline's move in x and y, its turn and its centre's error, by reweighted least squares."""
    terms = len(_PRIORS)
    change, freedom, system = np.zeros(terms), np.ones(terms), np.zeros((terms, 2 * terms + 1))
    for round_ in range(3):
        # The normal equations, beside an identity that solving turns into the covariance.
        system.fill(0)
        for term in range(terms):
            system[term, term], system[term, terms + term] = _PRIORS[term], 1
        for spoke in range(len(misses)):
            freedom[0], freedom[1], freedom[3] = (
                COS[spoke],
                SIN[spoke],
                (turned[spoke] - radii[spoke]) / _TURN_RAD,
            )
            trust, left = weights[spoke] / (1 + weights[spoke] * _BEST_SPOKE_MM**2), misses[spoke]
            for term in range(terms):
                left -= freedom[term] * change[term]
            trust /= 1 + (round_ > 0) * (left / _STRAY_MM) ** 2
            for term in range(terms):
                system[term, -1] += trust * freedom[term] * misses[spoke]
                for other in range(terms):
                    system[term, other] += trust * freedom[term] * freedom[other]
        eliminate(system)
        change = system[:, -1].copy()
    return change[0], change[1], change[3], math.sqrt(max(system[0, terms], system[1, terms + 1]))
