"""The ball's outline, traced to a fraction of a pixel."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.table.geometry import Point
from referee.table.pieces import Outline
from referee.vision.plan import Floats
from referee.vision.window import Fit, Window

_BEARINGS = np.linspace(0, math.tau, 32, endpoint=False)
_COS, _SIN = np.cos(_BEARINGS), np.sin(_BEARINGS)
_STEP_MM = 0.5
_ACROSS_MM = np.arange(-3.5, 3.51, _STEP_MM)
_STRAY_MM = 0.7
"""A ray whose edge misses the outline by more than this has met a shadow, a line or a neighbour."""


@dataclass(frozen=True, slots=True)
class Trace:
    apparent: Point
    heading_rad: float
    sigma_mm: float


def trace_ball(window: Window, fit: Fit) -> Trace:
    """Find the edge along rays from the centre, and fit the outline that this camera would see."""
    outline, centre = fit.likeness.outline, np.array(fit.apparent)
    x, y, z = window.view.plan.camera.position_mm
    slope = (centre - (x, y)) / z
    ball = window.belonging(fit.likeness)[..., 0] * (1 - window.bare)
    layers = cast(Floats, cv2.merge([ball, window.bare, window.unclaimed]))
    heading = _rough_heading(window, ball * window.unclaimed, fit.apparent, outline) if outline.oval else 0.0
    sigma = math.inf
    for _ in range(3 if outline.oval else 2):
        radii = _radii(outline, heading, slope)
        misses, weights = _edges(window, layers, Point(*centre), radii)
        # The outline may move, swell with blur, and turn. Each has a weak prior, for when few rays count.
        turning = (_radii(outline, heading + 0.01, slope) - radii) / 0.01 if outline.oval else 0 * radii
        freedom = np.stack([_COS, _SIN, np.ones_like(radii), turning], -1)
        trust = weights
        for _ in range(3):
            normal = (freedom.T * trust) @ freedom + np.diag([0.1, 0.1, 1.0, 0.5])
            change = np.linalg.solve(normal, (freedom.T * trust) @ misses)
            left = misses - freedom @ change
            trust = weights / (1 + (left / _STRAY_MM) ** 2)
        centre, heading = centre + change[:2], heading + float(change[3])
        scatter = (float(trust @ left**2) + _STRAY_MM**2) / (float(trust.sum()) + 1)
        sigma = math.sqrt(scatter * float(np.linalg.inv(normal).diagonal()[:2].max()))
    return Trace(Point(*centre.tolist()), heading % math.pi, sigma)


def _radii(outline: Outline, heading_rad: float, slope: NDArray[np.float64]) -> NDArray[np.float64]:
    """The outline along each ray. Seen aslant, a ball's height stretches it away from the camera."""
    long2, short2 = (outline.long_mm / 2) ** 2, (outline.short_mm / 2) ** 2
    (sx, sy), cos, sin = slope.tolist(), math.cos(heading_rad), math.sin(heading_rad)
    xx = short2 * (1 + sx * sx) + (long2 - short2) * cos * cos
    yy = short2 * (1 + sy * sy) + (long2 - short2) * sin * sin
    xy = short2 * sx * sy + (long2 - short2) * cos * sin
    return np.asarray(np.sqrt((xx * yy - xy * xy) / (yy * _COS**2 - 2 * xy * _COS * _SIN + xx * _SIN**2)))


def _edges(
    window: Window, layers: Floats, centre: Point, radii: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How far outside `radii` the edge lies on each ray, and how clearly it passes from ball to table."""
    column, row = window.pixel(centre)
    reach = radii[:, None] + _ACROSS_MM
    xs, ys = (column + reach * _COS[:, None]).astype(np.float32), (row - reach * _SIN[:, None]).astype(np.float32)
    ball, bare, unclaimed = cv2.remap(layers, xs, ys, cv2.INTER_LINEAR).transpose(2, 0, 1)
    misses = ((ball + 1 - bare) / 2).sum(1) * _STEP_MM + _ACROSS_MM[0] - _STEP_MM / 2
    weights = (1 - bare[:, :3].mean(1)) * bare[:, -2:].mean(1) * unclaimed.min(1)
    return misses.astype(np.float64), weights.astype(np.float64) ** 2


def _rough_heading(window: Window, ball: Floats, centre: Point, outline: Outline) -> float:
    column, row = window.pixel(centre)
    reach = np.linspace(outline.short_mm / 2, outline.long_mm / 2, 5)[:, None]
    xs, ys = (column + reach * _COS).astype(np.float32), (row - reach * _SIN).astype(np.float32)
    extent = cv2.remap(ball, xs, ys, cv2.INTER_LINEAR).sum(0)
    return float(np.angle(extent @ np.exp(2j * _BEARINGS))) / 2
