"""The width of the paint.

A line two or three pixels wide looks wider than it is: the lens blurs it, gamma lifts the blurred skirts,
and sharpening then reshapes them. So the whole chain is modelled, and fitted to each line's mean profile.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import least_squares
from scipy.special import ndtr

from referee.calibration.tracing import STATION_MM, Grey, Trace
from referee.table.camera import Camera
from referee.table.geometry import Measured
from referee.vision.lines import Floats, Paint, Stations, read_profiles

USUAL_PAINT_MM = 2.7
_ANY_PEN_MM = 0.6
"""How much cloths differ in the width of their lines. It decides only when a pixel is as wide as they."""
_GAMMA = 2.2
_STEP_MM = 0.25
_OPTICS = np.array([0.75, 0.3, 1.3])
"""A usual camera: the blur in pixels, the strength of its sharpening, and that sharpening's radius."""
_OPTICS_SIGMAS = np.array([0.2, 0.5, 0.4])
_OPTICS_LIMITS = ([0.3, 0.0, 0.6], [5.0, 3.0, 5.0])
_WIDTH_LIMITS_MM = (0.5, 9.0)
_PROFILE_SIGMA = 0.015
"""How closely the model can follow a profile, as a share of the line's contrast."""
_ONE_PEN_MM = 0.25
"""How much the lines of one pitch usually differ in width."""
_DOUBT_PER_PX = 0.2
"""Blur and width trade against each other, which leaves this much of a pixel in doubt."""


@dataclass(frozen=True, slots=True, eq=False)
class _Profile:
    offsets_mm: Floats
    levels: Floats
    mm_per_px: float
    readings: int

    def misfit(self, line: Floats, optics: Floats) -> Floats:
        width, shift, ink, left, right = line
        blur, sharpening, radius = optics
        from_middle, softness = self.offsets_mm - shift, blur * self.mm_per_px
        begun, ended = ndtr((from_middle + width / 2) / softness), ndtr((from_middle - width / 2) / softness)
        light = left**_GAMMA * (1 - begun) + ink**_GAMMA * (begun - ended) + right**_GAMMA * ended
        coded = light ** (1 / _GAMMA)
        halo = gaussian_filter1d(coded, radius * self.mm_per_px / _STEP_MM, mode="nearest")
        errors = coded + sharpening * (coded - halo) - self.levels
        independent = (_STEP_MM / self.mm_per_px) ** 0.5
        return np.asarray(errors * independent / (_PROFILE_SIGMA * max(np.ptp(self.levels), 1.0)))

    def fit(self, width_mm: float, optics: Floats, optics_free: bool) -> Floats:
        """The width, four more numbers for the line, and then the optics if they are free."""

        def misfit(values: Floats) -> Floats:
            if not optics_free:
                return np.append(self.misfit(values, optics), (values[0] - width_mm) / self._pen_doubt_mm())
            priors = (values[5:] - optics) / _OPTICS_SIGMAS, [(values[0] - USUAL_PAINT_MM) / _ANY_PEN_MM]
            return np.concatenate([self.misfit(values[:5], values[5:]), *priors])

        start = np.array([width_mm, 0, *self.levels[[len(self.levels) // 2, 0, -1]], *optics])
        least = np.array([_WIDTH_LIMITS_MM[0], -1, 0.1, 0.1, 0.1, *_OPTICS_LIMITS[0]])
        most = np.array([_WIDTH_LIMITS_MM[1], 1, 600, 300, 300, *_OPTICS_LIMITS[1]])
        free = slice(None if optics_free else 5)
        start, bounds = np.clip(start, least, most)[free], (least[free], most[free])
        return np.asarray(least_squares(misfit, start, bounds=bounds, x_scale="jac", ftol=1e-3, xtol=1e-4).x)

    def _pen_doubt_mm(self) -> float:
        """A short line has little to say against the width of the others."""
        return float(_ONE_PEN_MM * min(self.readings / 50, 1.0) ** 0.5)


def measure_widths(grey: Grey, camera: Camera, paint: Paint, traces: Sequence[Trace]) -> list[Measured]:
    """The width of each line. The first five, being long and solid, reveal the optics."""
    profiles = [_mean_profile(grey, camera, paint, trace) for trace in traces]
    fits = np.array([profile.fit(paint.width_mm, _OPTICS, optics_free=True) for profile in profiles[:5]])
    usual = np.median(fits, axis=0)
    return [
        Measured(
            float(profile.fit(usual[0], usual[5:], optics_free=False)[0]), _DOUBT_PER_PX * profile.mm_per_px
        )
        for profile in profiles
    ]


def _mean_profile(grey: Grey, camera: Camera, paint: Paint, trace: Trace) -> _Profile:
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
