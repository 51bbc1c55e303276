"""A fit becomes a fix: where the piece stands, and how well that is known."""

from __future__ import annotations

import math
from dataclasses import dataclass

from referee.table.geometry import Point
from referee.vision.detection.detector import PLAIN, Fit, Window
from referee.vision.detection.subpixel import rough_heading, trace

_ROUGH_SIGMA_PX = 0.6
"""The error, on each axis, of a fit by colour alone to a piece in plain view. Its shadow pulls it."""
_TRACED_SIGMA_PX = 0.15
"""What is left of the error after tracing, and is the same on every spoke: the camera's own fit, mostly."""
_TRACE_OPTIMISM = 1.5
"""A trace takes its spokes' errors to be independent, which neighbouring spokes' are not."""
_SPILL_SIGMA_MM = 6.0
"""Something of the piece's own colour against it drags the fit by this much for a whole ring's worth."""
_STREAK_SIGMA_MM = 2.5
_COLOUR_SHARE, _SPOILT_SPILL = 0.35, 0.08
"""A ball's panels and shading mislead a trace, and not the fit by colour, so that has a share in the answer
unless something of the ball's colour lies against it."""
_TRACEABLE = 0.3
_WORSE_TRACE, _STRAYED_TRACE = 1.5, 4.0
"""A trace is dropped if its error, or its distance from the fit, is this many times the fit's error."""


@dataclass(frozen=True, slots=True)
class Detection:
    t: float
    apparent: Point
    sigma_mm: float
    heading_rad: float | None
    fit: Fit
    apart: bool = False
    """It was found clear of any hand."""

    @property
    def plain(self) -> bool:
        return self.fit.sharp and self.fit.merit > PLAIN


def fix_of(window: Window, fit: Fit, *, closely: bool) -> Detection:
    """`closely` traces the outline, which is wasted on a piece in motion."""
    t = window.view.frame.t
    if not fit.sharp:
        return Detection(t, fit.apparent, _STREAK_SIGMA_MM, None, fit)
    pixel_mm = max(window.view.plan.camera.mm_per_px(fit.apparent), 1.0)
    rough = math.hypot(
        _ROUGH_SIGMA_PX * pixel_mm / min(max(fit.quality, 0.2), 1.0), _SPILL_SIGMA_MM * fit.spill
    )
    if closely and fit.quality > _TRACEABLE:
        traced = trace(window, fit)
        sigma = math.hypot(_TRACED_SIGMA_PX * pixel_mm, _TRACE_OPTIMISM * traced.sigma_mm)
        apart = complex(*fit.apparent) - complex(*traced.apparent)
        if sigma < _WORSE_TRACE * rough and abs(apart) < _STRAYED_TRACE * rough:
            pull = apart * _COLOUR_SHARE * fit.appearance.ball * max(1 - fit.spill / _SPOILT_SPILL, 0)
            at = Point(traced.apparent.x + pull.real, traced.apparent.y + pull.imag)
            return Detection(t, at, math.hypot(sigma, abs(pull)), traced.heading_rad, fit)
    return Detection(t, fit.apparent, rough, rough_heading(window, fit), fit)
