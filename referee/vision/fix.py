"""A fit becomes a fix: where the piece stands, and how well that is known."""

from __future__ import annotations

import math
from dataclasses import dataclass

from referee.table.geometry import Point
from referee.vision.ball import trace_ball
from referee.vision.window import Fit, Window

_CLEAR_SIGMA_PX = 0.25
"""The error of a fit to a piece in plain view, on each axis."""
_SPILL_SIGMA_MM = 6.0
"""Something of the piece's own colour against it drags the fit by this much for a whole ring's worth."""
_STREAK_SIGMA_MM = 2.5
_TRACEABLE = 0.45


@dataclass(frozen=True, slots=True)
class Fix:
    t: float
    apparent: Point
    sigma_mm: float
    heading_rad: float | None
    fit: Fit


def fix_of(window: Window, fit: Fit, *, closely: bool) -> Fix:
    """`closely` traces the ball's outline, which is wasted on a round ball in motion."""
    t = window.view.frame.t
    if not fit.sharp:
        return Fix(t, fit.apparent, _STREAK_SIGMA_MM, None, fit)
    clear = _CLEAR_SIGMA_PX * max(window.view.plan.camera.mm_per_px(fit.apparent), 1.0)
    drag = _SPILL_SIGMA_MM * fit.spill
    if fit.likeness.ball and fit.quality > _TRACEABLE and (closely or fit.likeness.outline.oval):
        trace = trace_ball(window, fit)
        return Fix(t, trace.apparent, math.hypot(clear, trace.sigma_mm, drag / 2), trace.heading_rad, fit)
    sigma = math.hypot(clear / min(max(fit.quality, 0.2), 1.0) ** 1.5, drag)
    return Fix(t, fit.apparent, math.hypot(sigma, 0.5) if fit.likeness.ball else sigma, None, fit)
