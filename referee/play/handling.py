"""Tell a flick from a piece moved by hand.

A flicked piece has all its speed at once, leaves the finger behind and slows. A carried one gathers
speed, and the hand stays with it.
"""

from itertools import pairwise

from referee.play.path import Path, Step, velocity
from referee.play.run import Cause

_STRIDE_S = 0.03
"""Speeds are taken over at least this long, so that a millimetre of error hardly shows."""
_SLOWEST_FLICK_MM_S = 90.0
_STEADY = 1.08
_FASTEST_LIFT_MM_S = 600.0
"""No hand has a piece going this fast within a tenth of a second."""
_LEAST_FRICTION_MM_S2 = 600.0
_PROMPT_S = 0.11
"""A piece first seen moving this soon after it was last seen at rest has been watched from the start."""
_BRIEFEST_CARRY_S = 0.3
_LEAST_FLICK_MM = 5.0
_LAUNCH_MM_S = (70.0, 220.0)
"""From under the first speed to over the second in one step is a blow: no hand gathers speed so fast."""


def cause_of(path: Path, *, ended: bool) -> Cause:
    """For a run that nothing knocked. `UNKNOWN` until it is clear."""
    steps = _strides(path.sightings)
    speeds = [abs(velocity(earlier, later)) for earlier, later in pairwise(steps)]
    watched = bool(steps) and steps[0].t - path.rested_t <= _PROMPT_S
    if watched and abs(velocity(path.steps[0], steps[0])) > _FASTEST_LIFT_MM_S:
        return Cause.FLICK
    for n in range(len(speeds) - 1):
        if _gathering(speeds[: n + 2]):
            return Cause.HAND
        free = not any(step.touched for step in steps[n + 1 : n + 3])
        if free and _SLOWEST_FLICK_MM_S < speeds[n] > speeds[n + 1] / _STEADY:
            return Cause.FLICK
    if watched and _sliding(steps[:4], speeds[:3]):
        return Cause.FLICK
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
        step.t - last.t, 0.1
    )


def _sliding(steps: list[Step], speeds: list[float]) -> bool:
    if len(speeds) < 3 or not _SLOWEST_FLICK_MM_S < speeds[0] > speeds[1] > speeds[2]:
        return False
    return (speeds[0] - speeds[2]) / (steps[2].t - steps[0].t) > _LEAST_FRICTION_MM_S2


def _gathering(speeds: list[float]) -> bool:
    return len(speeds) >= 3 and speeds[-1] > speeds[-2] > speeds[-3] < speeds[-1] / _STEADY**2


def _strides(steps: list[Step]) -> list[Step]:
    kept = steps[:1]
    for step in steps[1:]:
        if step.t - kept[-1].t >= _STRIDE_S:
            kept.append(step)
    return kept
