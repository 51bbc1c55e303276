"""A move's path as arrays, with its times put right for the stretches that were hidden."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from referee.events.kinematics import Array, MoveTiming
from referee.events.moves import Move
from referee.table import Measured

_KINK_WINDOW_S = 0.25
_AT_REST_S = 0.08
"""A piece that is reported at rest has been watched there for this long."""
_SKID_S, _SKID_SHARE = 0.1, 0.2
"""A struck ball skids before it rolls, and loses about that share of its speed in doing so."""
_LEAST_KINK_MM_S, _KINK_SHARE = 12.0, 0.07
"""The error in a change of speed that no number of sightings removes."""


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    """The points of one move, with the time and the errors of each."""

    move: Move
    timing: MoveTiming
    z: NDArray[np.complex128]
    t: Array
    sigma_mm: Array
    sigma_s: Array
    earliest_t: Array
    latest_t: Array
    """The bounds on when it was at each point."""
    friction_mm_s2: float
    strides_mm: Array
    """From each point to the next."""
    covered_mm: Array
    """How far it had come at each point."""

    @classmethod
    def of(cls, move: Move, timing: MoveTiming, friction_mm_s2: float) -> Course:
        steps = [move.path.steps[0], *(move.path.sightings or [move.path.last])]
        latest_t = np.array([step.t for step in steps])
        latest_t[0], ticks = move.left_t, 1e-3 * np.arange(len(steps) - 1)
        t, earliest_t, sigma_s = latest_t.copy(), latest_t.copy(), np.zeros(len(steps))
        t[1:] = np.maximum.accumulate(t[1:] - ticks) + ticks
        t[0], earliest_t[0] = min(timing.start.value, t[1] - 1e-3), move.path.rested_t
        sigma_s[0] = timing.start.sigma
        if move.ended and timing.stop.value < t[-1]:
            t[-1], sigma_s[-1] = max(timing.stop.value, t[-2] + 1e-3), timing.stop.sigma
        z = np.array([step.z for step in steps])
        sigma_mm = np.array([step.position.sigma_mm for step in steps])
        strides_mm = np.abs(z[1:] - z[:-1])
        covered_mm = np.concatenate([[0.0], strides_mm.cumsum()])
        return cls(
            move,
            timing,
            z,
            t,
            sigma_mm,
            sigma_s,
            earliest_t,
            latest_t,
            friction_mm_s2,
            strides_mm,
            covered_mm,
        )

    def at(self, times: Array) -> NDArray[np.complex128]:
        return np.asarray(np.interp(times, self.t, self.z))

    def speed_mm_s(self, segment: int) -> float:
        """Its speed on entering that stretch. One with a collision in it may be much slower on the whole."""
        first = max(segment - 1, 0)
        strides, times = self.strides_mm[first : segment + 1].tolist(), self.t[first : segment + 2].tolist()
        speeds = (mm / (later - t) for mm, (t, later) in zip(strides, pairwise(times), strict=True))
        return float(max(*speeds, math.sqrt(self.friction_mm_s2 * strides[-1]), _LEAST_KINK_MM_S))

    def kink(self, t: float, normal: complex, swerve_mm_s2: float) -> Measured | None:
        """How much speed towards `normal` it lost at once, at about that time. None if that was not seen."""
        seen = (np.abs(self.t - t) < _KINK_WINDOW_S) & (self.sigma_s < _AT_REST_S / 2)
        seen[0] = False
        after_s, z, sigma = self.t[seen] - t, self.z[seen], self.sigma_mm[seen]
        stop_s = float(after_s[-1]) if seen[-1] and self.move.ended and not self.move.lost else math.inf
        if stop_s < math.inf:
            after_s = np.append(after_s, stop_s + _AT_REST_S)
            z, sigma = np.append(z, z[-1]), np.append(sigma, sigma[-1])
        if (before := int((after_s < 0).sum())) < 2 or before == len(after_s):
            return None
        onward = (z[before - 1] - z[0]) / (after_s[before - 1] - after_s[0])
        curve = (after_s**2 - np.maximum(after_s - stop_s, 0) ** 2) / 2
        slowing = self.friction_mm_s2 * (onward / normal).real / max(abs(onward), 1.0)
        terms = (
            np.stack([np.ones_like(after_s), after_s, curve, -np.maximum(after_s, 0)], -1) / sigma[:, None]
        )
        covariance = np.linalg.inv(terms.T @ terms + np.diag([1e-9, 1e-9, swerve_mm_s2**-2, 1e-9]))
        lost = float((covariance @ terms.T @ (((z / normal).real + slowing * curve) / sigma))[3])
        share = _KINK_SHARE + _SKID_SHARE * math.exp((self.t[0] - t) / _SKID_S)
        creep = _LEAST_KINK_MM_S * (1 + (stop_s < _AT_REST_S))  # It is said to stop while it still creeps.
        sigma_mm_s = math.hypot(math.sqrt(covariance[3, 3]), creep, share * abs(onward))
        return Measured(lost, sigma_mm_s * max(swerve_mm_s2 / 1000, 1))
