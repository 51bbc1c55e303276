"""Tell a flick from a piece moved by hand.

A flicked piece has all its speed at once, leaves the finger behind and slows. A carried one gathers
speed, and the hand stays with it.
"""

import math
from itertools import pairwise, takewhile

import numpy as np

from referee.events.path import Path, Step, velocity
from referee.events.run import Cause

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
_UNDER_A_HAND_MM = 60.0
"""A flicked figure is out from under the finger within this distance."""
_LONGEST_CURVE = 1.2
"""The length of a roll, with its swerve and the jitter of its sightings, against the straight line."""
_FREE_ROLL_S, _FREE_FLIGHT_S = 0.13, 0.25
"""Fingers go unnoticed for a few frames of a carry. A ball must be clear of them for longer than that,
and longer still if it is not slowing."""
_LEAST_ROLL_MM = 12.0
"""A ball that is set down may topple or drift by half its length."""
_STRIDE_S, _LONGEST_STEP_S = 0.03, 0.1
_LAUNCH_MM_S = (70.0, 220.0)
"""From under the first speed to over the second in one step is a blow: no hand gathers speed so fast."""


def cause_of(path: Path, *, ended: bool) -> Cause:
    """For a run that nothing knocked. `UNKNOWN` until it is clear."""
    sightings = path.sightings
    outset = [step for step in sightings if step.t - sightings[0].t <= _OUTSET_S]
    watched = outset[0].t - path.rested_t <= _PROMPT_S and not path.crept
    # An arm that hides a piece can pass for it, and seem to leap. A flicked piece comes clear of the hand.
    if watched and ever_free(path) and _first_speed_mm_s(path.steps[0], outset) > _FASTEST_LIFT_MM_S:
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


def ever_free(path: Path) -> bool:
    return not all(step.touched for step in path.sightings)


def turned_up(path: Path) -> bool:
    """Whether it was first seen again long after, and far from, where it last stood."""
    first = path.steps[1]
    return first.t - path.rested_t > _BRIEFEST_CARRY_S and abs(first.z - path.steps[0].z) > _UNDER_A_HAND_MM


def wanders(path: Path) -> bool:
    """Whether it strays further from the straight than a ball left to itself does."""
    covered_mm = sum(abs(later.z - earlier.z) for earlier, later in pairwise(path.steps))
    return covered_mm > _LONGEST_CURVE * path.displacement_mm


def since_the_hand(path: Path) -> Path | None:
    """The latest stretch of a carry, if no finger has been seen against it for some way."""
    free = list(takewhile(lambda step: step.seen and not step.touched, reversed(path.steps)))[::-1]
    if not free or abs(free[-1].z - free[0].z) < _LEAST_ROLL_MM:
        return None
    stretch = Path(free[0].position, free[0].t)
    stretch.steps += free[1:]
    return stretch


def runs_free(stretch: Path) -> bool:
    """Whether it moves as a ball left to itself does."""
    free = stretch.steps
    if len(free) < _FEWEST_SIGHTINGS:
        return False
    _, gain, doubt = _speeding(free)
    free_s = free[-1].t - free[0].t
    rolls = free_s > _FREE_ROLL_S and gain + doubt < -_LEAST_FRICTION_MM_S2
    flies = free_s > _FREE_FLIGHT_S and gain - doubt < 0
    return rolls or flies


def relaunched(path: Path, step: Step) -> bool:
    """Whether a piece that had all but stopped is off again."""
    *earlier, last = path.steps
    before = next((other for other in reversed(earlier) if last.t - other.t >= _STRIDE_S), None)
    if before is None or (before is path.steps[0] and last.t - before.t > _PROMPT_S):
        return False  # out of sight, it may have set off only just before it was seen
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
