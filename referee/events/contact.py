"""Work out contacts, which nearly always fall between two frames.

Nearness alone is never a touch. The evidence is a resting piece that moves, or a moving one that turns.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from referee.events.path import Path, Step, as_complex, as_point, between, dot, unit, velocity
from referee.table.pieces import Position

NUDGE_MM = 6.0
"""A shorter move says little about its direction, and may be noticed late."""
_NUDGE_LAG_S, _LAG_S = 0.7, 0.07
"""How long a piece may go on seeming still after it is hit: when nudged, and when sent on its way."""
_CLEARANCE_MM = 2.0
"""Pieces that touch can seem this far apart, since paths curve and figures rock."""
_CORNER_SHARE = 0.35
"""How far a straight line between two sightings can cut a corner, as a share of the nearer one's distance."""
_CURVE_SHARE = 0.05
"""And how far a piece can stray from the line of its last two sightings."""
_ASKEW_MISFIT = 0.5
"""For a piece that leaves square to the blow."""
_LEAST_SWERVE_MM = 3.0
_SWERVE_SIGMAS = 1.2
_SWERVE_MM_S2 = 2000.0
"""Friction and spin together bend a path by about this much at most."""
_SUBSTEPS = 12


@dataclass(frozen=True, slots=True)
class Contact:
    step: Step
    """The moving piece as it touched."""
    misfit: float
    """0 when the geometry is exact, and 1 at the limit of belief."""
    sigma_s: float
    sure: bool = True


def knock(mover: Path, knocked: Path) -> Contact | None:
    """How `mover` set `knocked` going, if it did."""
    target, away = knocked.origin, knocked.leaving()
    nudged = knocked.displacement_mm < NUDGE_MM
    earliest, latest = knocked.rested_t - (_NUDGE_LAG_S if nudged else _LAG_S), knocked.steps[1].t
    contacts = [
        contact
        for place in range(len(mover.steps) - 1)
        if mover.steps[place + 1].t >= earliest and mover.steps[place].t < latest
        for contact in _meetings(mover, place, target, away, nudged)
    ]
    best = min(contacts, key=lambda contact: contact.misfit, default=None)
    return best if best and best.misfit < 1 else None


def _meetings(mover: Path, place: int, target: Position, away: complex, nudged: bool) -> Iterator[Contact]:
    earlier, later = mover.steps[place : place + 2]
    centre, chord = as_complex(target.at), later.z - earlier.z
    noise = 2 * math.hypot(target.sigma_mm, max(earlier.position.sigma_mm, later.position.sigma_mm))
    courses = [(chord, _CORNER_SHARE / (4 if nudged else 1))]
    if place:
        courses.append((velocity(mover.steps[place - 1], earlier) * (later.t - earlier.t), _CURVE_SHARE))
    for course, corner in courses:
        if dot(course, centre - earlier.z) <= 0:
            continue
        touching = _first_touch(earlier, course, target)
        gap = max(replace(earlier.position, at=as_point(touching)).gap(target).value, 0)
        # A blow sends a piece straight away from what hit it.
        agreement = dot(unit(away), unit(centre - touching))
        if agreement < 0:
            continue
        slack = _CLEARANCE_MM + noise + corner * min(abs(touching - earlier.z), abs(touching - later.z))
        if not nudged:
            touching = _struck_from(earlier.position, target, away)
        travelled, onward = abs(touching - earlier.z), abs(later.z - touching)
        step = between(earlier, later, travelled / max(travelled + onward, 1e-6))
        step = replace(step, position=replace(step.position, at=as_point(touching)))
        speed = max(abs(velocity(earlier, later)), 50.0)
        yield Contact(step, gap / slack + _ASKEW_MISFIT * (1 - agreement), noise / 2 / speed)


def _first_touch(start: Step, course: complex, target: Position) -> complex:
    """Where a piece on that course first touches `target`, or comes nearest."""
    reach = start.position.outline.mean_radius_mm + target.outline.mean_radius_mm
    ahead = (as_complex(target.at) - start.z) / unit(course)
    along = ahead.real - math.sqrt(max(reach**2 - ahead.imag**2, 0))
    return start.z + unit(course) * min(max(along, 0), abs(course))


def _struck_from(mover: Position, target: Position, away: complex) -> complex:
    bearing = math.atan2(away.imag, away.real)
    return as_complex(target.at) - unit(away) * (mover.reach_mm(bearing) + target.reach_mm(bearing))


def swerve(path: Path, place: int) -> complex:
    """How far the piece strays from its course just after that step; zero if friction could explain it."""
    before, start = path.steps[place - 1 : place + 1]
    course = velocity(before, start)
    lead_s = max(start.t - before.t, 1e-3)
    for step in path.steps[place + 1 : place + 3]:
        ahead_s = step.t - start.t
        stray = step.z - start.z - course * ahead_s
        if not (before.seen and start.seen):  # a worked-out step has a good place but a poor time
            sideways = 1j * unit(course)
            stray = sideways * dot(stray, sideways) if dot(step.z - start.z, course) > 0 else stray
        sigma = max(other.position.sigma_mm for other in (before, start, step))
        bend = _SWERVE_MM_S2 / 2 * ahead_s * (ahead_s + lead_s)
        if abs(stray) > _LEAST_SWERVE_MM + bend + _SWERVE_SIGMAS * sigma * (1 + ahead_s / lead_s):
            return stray
    return 0j


def deflection(
    path: Path, place: int, stray: complex, other_at: Callable[[float], Position]
) -> Contact | None:
    """How the piece at `other_at(t)` caused that swerve, if it did."""
    before, start, end = path.steps[place - 1 : place + 2]
    course = velocity(before, start)
    nearest: tuple[float, Step, Position] | None = None
    for n in range(_SUBSTEPS + 1):
        t = start.t + (end.t - start.t) * n / _SUBSTEPS
        step = Step(t, replace(start.position, at=as_point(start.z + course * (t - start.t))), seen=False)
        other = other_at(t)
        gap = (
            abs(step.z - as_complex(other.at))
            - other.outline.mean_radius_mm
            - step.position.outline.mean_radius_mm
        )
        if nearest is None or gap < nearest[0]:
            nearest = gap, step, other
        if gap <= 0:
            break
    assert nearest is not None
    _, step, other = nearest
    apart, agreement = step.position.gap(other), dot(unit(stray), unit(step.z - as_complex(other.at)))
    misfit = max(apart.value, 0) / (_CLEARANCE_MM + 2 * apart.sigma) + (1 - agreement)
    return Contact(step, misfit, (end.t - start.t) / _SUBSTEPS) if misfit < 1 else None


def closest_pass(path: Path, target: Position) -> tuple[float, Step] | None:
    """The least gap between a path and a resting piece that it was approaching, and when."""
    centre, passes = as_complex(target.at), []
    for earlier, later in zip(path.steps, path.steps[1:], strict=False):
        chord = later.z - earlier.z
        if (along := dot(chord, centre - earlier.z)) > 0:
            share = min(along / abs(chord) ** 2, 1)
            passes.append((abs(earlier.z + share * chord - centre), share, earlier, later))
    if not passes:
        return None
    _, share, earlier, later = min(passes, key=lambda nearest: nearest[0])
    step = between(earlier, later, share)
    return step.position.gap(target).value, step
