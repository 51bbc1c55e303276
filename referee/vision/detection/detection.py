"""What the detector reports: where a piece seems to be, how well that is known, and how likely it is."""

import math
from typing import NamedTuple

from referee.table import Point
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.detector import PLAIN, Detector, Fit, Footprint
from referee.vision.detection.subpixel import rough_heading, trace

_EVEN_MERIT, _LOG_ODDS_PER_MERIT = 0.3, 15.0
"""A fit of this merit is a piece about half the time, and a plain one nineteen times in twenty."""
_ROUGH_SIGMA_PX = 0.6
"""The error, on each axis, of a fit by colour alone to a piece in plain view. Its shadow pulls it."""
_TRACED_SIGMA_PX = 0.15
"""What is left of the error after tracing, and is the same on every spoke: the camera's own fit, mostly."""
_TRACE_OPTIMISM = 1.5
"""A trace takes its spokes' errors to be independent, which neighbouring spokes' are not."""
_SPILL_SIGMA_MM = 6.0
"""Something of the piece's own colour against it drags the fit by this much for a whole ring's worth."""
_COVERED_SIGMA_MM = 10.0
"""And anything over a part of it pushes the fit the other way."""
_STREAK_SIGMA_MM = 2.5
_COLOUR_SHARE, _SPOILT_SPILL = 0.35, 0.08
"""A ball's panels and shading mislead a trace, and not the fit by colour, so that has a share in the answer
unless something of the ball's colour lies against it."""
_TRACEABLE = 0.3
_WORSE_TRACE, _STRAYED_TRACE = 1.5, 4.0
"""A trace is dropped if its error, or its distance from the fit, is this many times the fit's error."""


class Detection(NamedTuple):
    """One measurement of one kind of piece, in one frame."""

    t: float
    kind: Appearance
    apparent: Point
    sigma_mm: float
    """On each axis, the camera's pose included."""
    merit: float
    sharp: bool = True
    """It shows its shape, and is no streak."""
    heading_rad: float | None = None
    crowding: float = 0.0
    """The share of the ring around it that is neither table nor a known piece."""
    spill: float = 0.0
    """The share of that ring in its own colours."""
    veiled: bool = False
    """It is a ball, and much of it is behind the net."""
    apart: bool = False
    """It was found clear of any hand."""

    @property
    def log_odds(self) -> float:
        """The log-odds that a piece of this kind is there, from the picture alone."""
        return _LOG_ODDS_PER_MERIT * (self.merit - _EVEN_MERIT)

    @property
    def plain(self) -> bool:
        """Whether it is good enough to need no second opinion."""
        return self.sharp and self.merit > PLAIN

    @property
    def footprint(self) -> Footprint:
        return Footprint(self.apparent, self.kind)


def rough(detector: Detector, fit: Fit, *, apart: bool = False) -> Detection:
    """A detection from a fit by colour alone, which is all that a piece in motion is worth."""
    view = detector.view
    sigma = _rough_sigma_mm(detector, fit) if fit.sharp else _STREAK_SIGMA_MM
    return Detection(
        view.frame.t,
        fit.appearance,
        fit.apparent,
        math.hypot(sigma, view.pose_sigma_mm),
        fit.merit,
        fit.sharp,
        crowding=fit.crowding,
        spill=fit.spill,
        veiled=fit.veiled,
        apart=apart,
    )


def measured(detector: Detector, fit: Fit, *, closely: bool = True, apart: bool = False) -> Detection:
    """A detection with its heading. `closely` traces what shows of its outline, to a fraction of a pixel."""
    detection = rough(detector, fit, apart=apart)
    if not fit.sharp:
        return detection
    if closely and fit.quality > _TRACEABLE:
        traced, rough_mm = trace(detector, fit), _rough_sigma_mm(detector, fit)
        sigma = math.hypot(_TRACED_SIGMA_PX * _pixel_mm(detector, fit), _TRACE_OPTIMISM * traced.sigma_mm)
        off = complex(*fit.apparent) - complex(*traced.apparent)
        if sigma < _WORSE_TRACE * rough_mm and abs(off) < _STRAYED_TRACE * rough_mm:
            pull = off * _COLOUR_SHARE * fit.appearance.ball * max(1 - fit.spill / _SPOILT_SPILL, 0)
            at = Point(traced.apparent.x + pull.real, traced.apparent.y + pull.imag)
            sigma = math.hypot(sigma, abs(pull), detector.view.pose_sigma_mm)
            return detection._replace(apparent=at, sigma_mm=sigma, heading_rad=traced.heading_rad)
    return detection._replace(heading_rad=rough_heading(detector, fit))


def _pixel_mm(detector: Detector, fit: Fit) -> float:
    return max(detector.view.plan.camera.mm_per_px(fit.apparent), 1.0)


def _rough_sigma_mm(detector: Detector, fit: Fit) -> float:
    showing = min(max(fit.quality, 0.2), 1.0)
    dragged_mm = _SPILL_SIGMA_MM * fit.spill, _COVERED_SIGMA_MM * fit.crowding * (1.2 - showing)
    return math.hypot(_ROUGH_SIGMA_PX * _pixel_mm(detector, fit) / showing, *dragged_mm)
