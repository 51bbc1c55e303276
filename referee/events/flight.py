"""The ball in the air, from one camera.

A rising ball appears to slide away from the point under the camera. Gravity fixes how that slide can
unfold in time, so for each guess at the kick's lift there is one true track on the cloth; the right
guess is the one that makes it straight and steady.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.events.kinematics import Array
from referee.events.moves import Path, PathPoint, as_complex, as_point, unit, velocity
from referee.table import Measured
from referee.table.camera import Camera

GRAVITY_MM_S2 = 9810.0
REFIT_S = 0.08
"""A fit takes some milliseconds, so one that settles nothing is not repeated sooner than this."""
_LIFTS_MM_S = np.arange(0.0, 3000.0, 30.0)
"""Up to a kick that rises 450 mm."""
_REBOUNDS = np.array([0.2, 0.4, 0.6])
_START_SHARES = np.array([0.15, 0.5, 0.85])
_UNNOTICED_S, _LONGEST_LEAD_S = 0.01, 0.15
"""A kick comes at most this long before the ball was last seen at rest, and before it is next seen."""
_AIR_DRAG_PER_S = 0.12
"""Of a ball of about a gram at a metre or two a second."""
_ROLLING_MM_S2 = 900.0
"""How hard a ball on the cloth typically slows or swerves."""
_BOUNCING_PER_S = 2.0
"""Each further bounce slows it too, by this much for each unit of lift."""
_KEPT_ON_LANDING, _LANDING_SPREAD = 0.7, 0.2
"""The share of its speed that a ball keeps when it lands and starts to spin, and how much that varies."""
_LEAST_SIGHTINGS = 5
_MOST_SIGHTINGS = 30
_LEAST_SIGMA_MM = 1.0
CONVINCING, PROBABLE, SUGGESTIVE = 25.0, 10.0, 2.0
"""How much better, in chi-squared, a flight fits than a roll. Mistaking a shot for a chip can cost a goal,
so a football needs the first. A rugby ball is often kicked high and off the table before it lands, and
needs the second, which is three standard deviations. At the third, more of the flight is worth awaiting."""
_LOWEST_MM = 12.0
"""A lower hop changes no call."""
_HEIGHT_DOUBT = 0.05
"""Spin, drag and the camera's rolling shutter are left out of the model."""


@dataclass(frozen=True, slots=True, eq=False)
class Flight:
    """A ballistic fit: weighted guesses at when the ball took off, how fast it rose and how it bounced."""

    camera: Camera
    starts_t: Array
    lifts_mm_s: Array
    rebounds: Array
    weights: Array
    """The probability of each of those guesses."""
    evidence: float
    """How much better, in chi-squared, it fits than a roll."""

    def height_mm(self, t: float) -> Measured:
        """The height of the ball's underside at that time."""
        heights = _heights(t - self.starts_t, self.lifts_mm_s, self.rebounds)
        mean = float(self.weights @ heights)
        spread = math.sqrt(float(self.weights @ (heights - mean) ** 2))
        return Measured(mean, math.hypot(spread, _HEIGHT_DOUBT * mean))

    def grounded(self, step: PathPoint) -> PathPoint:
        """A sighting, moved to the point of the cloth that the ball was really over."""
        x, y, z = self.camera.position_mm
        height, outwards = self.height_mm(step.t), step.z - complex(x, y)
        per_mm = 1 / (z - step.position.outline.short_mm / 2)
        sigma = math.hypot(step.position.sigma_mm, abs(outwards) * height.sigma * per_mm)
        at = as_point(step.z - outwards * height.value * per_mm)
        return replace(step, position=replace(step.position, at=at, sigma_mm=sigma))


def fit_flight(path: Path, camera: Camera, until_t: float, proof: float = CONVINCING) -> Flight | None:
    """The flight that explains the sightings up to then, if it does so better than rolling by `proof`.

    Sightings after the first thing that the ball hit are left out.
    """
    until_t = min([until_t, *(step.t for step in path.steps[1:] if not step.seen)])
    steps = [step for step in path.sightings if step.t <= until_t][:_MOST_SIGHTINGS]
    if len(steps) < _LEAST_SIGHTINGS:
        return None
    earliest = max(path.rested_t - _UNNOTICED_S, steps[0].t - _LONGEST_LEAD_S)
    starts, lifts, rebounds = (
        grid.ravel()
        for grid in np.meshgrid(earliest + (steps[0].t - earliest) * _START_SHARES, _LIFTS_MM_S, _REBOUNDS)
    )
    misfits = _misfits(steps, as_complex(path.origin.at), camera, starts, lifts, rebounds)
    misfits /= max(misfits.min() / (2 * len(steps) - 6), 1)  # worse than its noise: trust it that much less
    airborne = lifts**2 / (2 * GRAVITY_MM_S2) > _LOWEST_MM
    evidence = float(misfits[~airborne].min() - misfits.min())
    if evidence < proof:
        return None
    weights = np.exp((misfits.min() - misfits) / 2)
    kept = weights > 1e-4
    weights = weights[kept] / weights[kept].sum()
    return Flight(camera, starts[kept], lifts[kept], rebounds[kept], weights, evidence)


def _heights(since_s: Array, lifts: Array, rebounds: Array) -> Array:
    bounced_s = since_s - 2 * lifts / GRAVITY_MM_S2
    first = since_s * (lifts - GRAVITY_MM_S2 / 2 * since_s)
    second = bounced_s * (rebounds * lifts - GRAVITY_MM_S2 / 2 * bounced_s)
    return np.maximum(np.maximum(first, second), 0)


def _misfits(
    steps: Sequence[PathPoint], origin: complex, camera: Camera, starts: Array, lifts: Array, rebounds: Array
) -> Array:
    """Chi-squared for each guess: steady until it lands, then slowing on a gentle curve."""
    under = complex(*camera.position_mm[:2])
    above = camera.position_mm[2] - steps[0].position.outline.short_mm / 2
    seen = np.array([step.z for step in steps])
    trust = 1 / np.array([max(step.position.sigma_mm, _LEAST_SIGMA_MM) for step in steps])
    since_s = np.array([step.t for step in steps]) - starts[:, None]
    heights = _heights(since_s, lifts[:, None], rebounds[:, None])
    tracks = (under + (seen - under) * (1 - heights / above) - origin) * trust
    flown_s = np.minimum(since_s, 2 * lifts[:, None] / GRAVITY_MM_S2)
    rolled_s = since_s - flown_s
    steady = flown_s * (1 - _AIR_DRAG_PER_S / 2 * flown_s) + _KEPT_ON_LANDING * rolled_s
    terms = np.stack([steady, rolled_s, rolled_s**2, np.ones_like(steady)], -1) * trust[:, None]

    outset = velocity(steps[0], steps[2])
    tracks /= unit(outset) or 1
    spreads = np.empty((len(lifts), 4))
    spreads[:] = 1e5, _LANDING_SPREAD * abs(outset) + 1, 0, 0
    spreads[:, 2] = (_ROLLING_MM_S2 + _BOUNCING_PER_S * lifts) / 2
    # The guesses at the start are far apart, which leaves the ball's place along its track a little free.
    spreads[:, 3] = abs(outset) * float(np.ptp(starts)) / len(_START_SHARES) + _LEAST_SIGMA_MM
    along = _regress(terms, tracks.real, spreads)
    spreads[:, 3] = _LEAST_SIGMA_MM / 2
    return along + _regress(terms, tracks.imag, spreads)


def _regress(terms: Array, wanted: Array, spreads: Array) -> Array:
    """The chi-squared of each least-squares fit, with coefficients expected to lie within `spreads` of 0."""
    crossed = terms.transpose(0, 2, 1)
    pulls = crossed @ wanted[..., None]
    coefficients = np.linalg.solve(crossed @ terms + np.eye(4) / spreads[:, None] ** 2, pulls)
    return np.asarray(np.square(wanted).sum(1) - (coefficients * pulls).sum((1, 2)))
