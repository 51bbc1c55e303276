"""A sweep of the whole pitch for inner markings, once the boundary has fixed the camera."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from referee.calibration.tracing import STATION_MM, Grey
from referee.table.camera import Camera
from referee.table.geometry import Axis, Point
from referee.table.markings import Line
from referee.vision.camera.lines import Floats, Paint, Stations, read_profiles

SOLID = 0.6
DASHED = 0.27
"""The least mean strength of a solid and of a dashed line, where the boundary's paint counts as 1."""
_SLACK_MM = 2.5
"""How far to each side of a straight course the paint of a printed line is sought."""
_TEXTURE = 0.3
_FULL = 0.7
"""Contrast below the first share of the boundary's is nap or a crease; above the second it is paint."""
_NEARER = 0.15
"""The strength that a line at the end of its range gives up to one in the usual place."""
_SPOT_CLEAR_MM = (7.0, 10.0)
"""Radii at which a spot has bare cloth all round it, as the white disc of a base has not."""


@dataclass(slots=True, eq=False)
class Survey:
    grey: Grey
    camera: Camera
    paint: Paint
    contrast: float
    """Of the boundary lines, in grey levels."""
    half_mm: Point
    """Half the length and half the width."""
    waver_mm: float
    """Of the boundary, as a root mean square. The same hand drew the inner lines."""
    _sweeps: dict[Axis, tuple[Floats, Floats, Floats]] = field(default_factory=dict)

    def line(
        self,
        axis: Axis,
        usual_mm: float,
        limits_mm: tuple[float, float],
        span_mm: tuple[float, float],
        least: float,
    ) -> float | None:
        """The middle of the strongest line between the limits, if any is as strong as `least`."""
        along, across, strength = self._sweep(axis)
        rows = (along > min(span_mm) + STATION_MM / 2) & (along < max(span_mm) - STATION_MM / 2)
        return self._peak(across, strength[rows], usual_mm, limits_mm, least)

    def circle(self, usual_mm: float, limits_mm: tuple[float, float]) -> float | None:
        """The radius of the centre circle."""
        angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
        outwards = np.column_stack([np.cos(angles), np.sin(angles)])
        stations = Stations(outwards * usual_mm, outwards, np.zeros(len(angles), np.intp))
        offsets = self.paint.offsets(max(abs(limit - usual_mm) for limit in limits_mm))
        profiles = read_profiles(self.grey, stations.pixels(self.camera, offsets, STATION_MM / 2, samples=5))
        radius = self._peak(offsets + usual_mm, self._strength(profiles), usual_mm, limits_mm, SOLID)
        if radius is None:
            return None
        near = np.abs(offsets + usual_mm - radius) <= 2 * _SLACK_MM
        middles = self.paint.middles(profiles, (self.paint.contrast(profiles) * near).argmax(1))
        return usual_mm + float(np.nanmedian(middles)) if np.isfinite(middles).any() else radius

    def spot(self, limits_mm: tuple[float, float]) -> Point | None:
        """A dot of paint on the long axis of the pitch, between two values of x."""
        step, margin = self.paint.step_mm, _SPOT_CLEAR_MM[1] + 2 * _SLACK_MM
        xs = np.arange(min(limits_mm) - margin, max(limits_mm) + margin, step)
        ys = np.arange(-margin, margin + step, step)
        places = np.stack(np.meshgrid(xs, ys), axis=-1)
        plan = read_profiles(self.grey, self.camera.project(places).astype(np.float32)[:, None])
        plan = np.asarray(
            cv2.GaussianBlur(plan * self.paint.polarity, (0, 0), self.paint.width_mm / 3 / step)
        )
        inner, outer = (round(radius / step) for radius in _SPOT_CLEAR_MM)
        radii = np.hypot(*np.mgrid[-outer : outer + 1, -outer : outer + 1])
        ring = ((radii >= inner) & (radii <= outer)).astype(np.uint8)
        palest, darkest = np.asarray(cv2.dilate(plan, ring)), np.asarray(cv2.erode(plan, ring))
        merit = (plan - palest) - (palest - darkest) / 2
        merit[:outer] = merit[-outer:] = merit[:, :outer] = merit[:, -outer:] = 0
        row, column = np.unravel_index(merit.argmax(), merit.shape)
        if merit[row, column] < _TEXTURE * self.contrast:
            return None
        around = np.s_[row - inner : row + inner + 1, column - inner : column + inner + 1]
        ink = np.maximum(plan[around] - (plan[row, column] + palest[row, column]) / 2, 0)
        x, y = np.average(places[around].reshape(-1, 2), axis=0, weights=ink.ravel())
        return Point(float(x), float(y))

    def _sweep(self, axis: Axis) -> tuple[Floats, Floats, Floats]:
        if axis not in self._sweeps:
            reach = self.half_mm[axis.other]
            stations = Stations.on([Line(axis, 0.0, (-reach, reach))], STATION_MM)
            offsets = self.paint.offsets(self.half_mm[axis])
            profiles = read_profiles(self.grey, stations.pixels(self.camera, offsets, STATION_MM, samples=6))
            self._sweeps[axis] = stations.at[:, axis.other], offsets, self._strength(profiles)
        return self._sweeps[axis]

    def _strength(self, profiles: Floats) -> Floats:
        share = self.paint.contrast(profiles) / self.contrast
        return np.asarray(np.clip((share - _TEXTURE) / (_FULL - _TEXTURE), 0, 1))

    def _peak(
        self, across: Floats, strength: Floats, usual_mm: float, limits_mm: tuple[float, float], least: float
    ) -> float | None:
        allowed = (across >= min(limits_mm)) & (across <= max(limits_mm))
        if not len(strength) or not allowed.any():
            return None
        slack = max(_SLACK_MM, 2 * self.waver_mm) / self.paint.step_mm
        cover = maximum_filter1d(strength, 2 * round(slack) + 1).mean(0)
        centred = gaussian_filter1d(strength.mean(0), slack)
        merit = cover + centred - _NEARER * np.abs(across - usual_mm) / abs(limits_mm[1] - limits_mm[0])
        best = int(np.where(allowed, merit, -np.inf).argmax())
        return float(across[best]) if cover[best] >= least else None
