"""Tell a flick from a piece moved by hand.

A flicked piece has all its speed at once, leaves the finger behind and slows. A carried one gathers
speed, and the hand stays with it.
"""

import math

import numpy as np

from referee.play.path import Path, Step, velocity
from referee.play.run import Cause

_PROMPT_S = 0.11
"""A piece first seen moving this soon after it was last seen at rest has been watched from the start."""
_FASTEST_LIFT_MM_S = 650.0
"""No hand has a piece going this fast so soon."""
_OUTSET_S = 0.3
"""Only the start of a run tells: a hand slows too, as it sets a piece down."""
_FEWEST_SIGHTINGS = 4
_JITTER_MM = 0.4
"""How much a moving piece's error changes from one frame to the next."""
_SIGMAS = 2.0
_LEAST_FRICTION_MM_S2 = 250.0
_SLOWEST_FLICK_MM_S = 150.0
_FLYING_MM_S = 350.0
_BRIEFEST_CARRY_S = 0.3
_LEAST_FLICK_MM = 5.0
_STRIDE_S, _LONGEST_STEP_S = 0.03, 0.1
_LAUNCH_MM_S = (70.0, 220.0)
"""From under the first speed to over the second in one step is a blow: no hand gathers speed so fast."""


def cause_of(path: Path, *, ended: bool) -> Cause:
    """For a run that nothing knocked. `UNKNOWN` until it is clear."""
    sightings = path.sightings
    outset = [step for step in sightings if step.t - sightings[0].t <= _OUTSET_S]
    watched = outset[0].t - path.rested_t <= _PROMPT_S
    if watched and _first_speed_mm_s(path.steps[0], outset) > _FASTEST_LIFT_MM_S:
        return Cause.FLICK
    if len(outset) >= _FEWEST_SIGHTINGS:
        speed, gain, doubt = _speeding(outset)
        free = sum(step.touched for step in outset) < len(outset) / 2
        if (watched or free) and speed > _SLOWEST_FLICK_MM_S and gain + doubt < -_LEAST_FRICTION_MM_S2:
            return Cause.FLICK
        if watched and free and speed > _FLYING_MM_S and gain - doubt < 0:
            return Cause.FLICK  # a ball in the air does not slow
        if gain - doubt > 0 and len(outset) < len(sightings):
            return Cause.HAND
    if not ended:
        return Cause.UNKNOWN
    brisk = path.last.t - path.rested_t < _BRIEFEST_CARRY_S
    return Cause.FLICK if brisk and path.displacement_mm > _LEAST_FLICK_MM else Cause.HAND


def relaunched(path: Path, step: Step) -> bool:
    """Whether a piece that had all but stopped is off again."""
    *earlier, last = path.steps
    before = next((other for other in reversed(earlier) if last.t - other.t >= _STRIDE_S), None)
    if before is None:
        return False
    slow, fast = _LAUNCH_MM_S
    noise = 2 * (last.position.sigma_mm + step.position.sigma_mm)
    return abs(velocity(before, last)) < slow and abs(step.z - last.z) - noise > fast * min(
        step.t - last.t, _LONGEST_STEP_S
    )


def _first_speed_mm_s(origin: Step, steps: list[Step]) -> float:
    """The piece may have set off late in its first interval, so the second counts too."""
    first = steps[0]
    return max(abs(velocity(*pair)) for pair in [(origin, first), *((first, step) for step in steps[1:2])])


def _speeding(steps: list[Step]) -> tuple[float, float, float]:
    """The speed at the first step, the steady gain in it, and how far out that gain could be."""
    since_s = np.array([step.t - steps[0].t for step in steps])
    covered_mm = np.cumsum([0, *np.abs(np.diff([step.z for step in steps]))])
    terms = np.stack([np.ones_like(since_s), since_s, since_s**2 / 2], -1)
    covariance = np.linalg.pinv(terms.T @ terms)
    fit = covariance @ terms.T @ covered_mm
    scatter = math.sqrt(float(np.square(terms @ fit - covered_mm).sum()) / (len(steps) - 3))
    return float(fit[1]), float(fit[2]), _SIGMAS * max(scatter, _JITTER_MM) * math.sqrt(covariance[2, 2])
