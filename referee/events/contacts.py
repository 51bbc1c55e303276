"""The evidence that two pieces touched, which nearly always happens between two frames or under a hand.

Three things can show it, and any may be missing: the path of one reaches the other, the one loses speed
towards the other, and the other moves straight away from the blow. Nearness alone is never a touch.
"""

import cmath
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from referee.events.course import Course
from referee.events.kinematics import Array
from referee.events.moves import PathPoint, as_complex, as_point, unit
from referee.events.parameters import Parameters
from referee.table import BALL, Measured, Piece, Position

_NORMALS = np.exp(1j * np.arange(120) * math.tau / 120)
_UNTURNED = _NORMALS.conj()
"""Multiplying by these is dividing by the normals, and several times quicker."""
_CLOSING_MM_S = np.geomspace(4, 8000, 28)
_CLOSING_FACTOR = 2.0
_RANGES = np.array([0.12, 0.35, 1.0, 2.5, 6.0])
_RANGE_WEIGHTS = np.array([0.15, 0.25, 0.3, 0.2, 0.1])
"""How far a piece goes for a given blow, against the usual: masses, bounce and spin all vary."""
_FIGURE_CORNER, _BALL_CORNER = 0.22, 0.45
"""How far a straight line between two sightings cuts the corner at a contact, as a share of the way to the
nearer. A figure carries on through what it hits, and a ball bounces."""
_GRAZE = 0.12
"""The least cosine of a blow. Sightings cannot tell a finer one from a miss."""
_OFF_TIME_S = 0.04
_NUDGE_MM = 3.0
_STRAY_MM = 12.0
"""How far out a blunder puts a path."""
_CHIP_MM_S, _CHIP_CHANCE = 400.0, 0.1
"""A ball as fast as this may be in the air, and pass over what it seems to hit."""
_NEAR_MM = 5.0


@dataclass(frozen=True, slots=True)
class Target:
    """A piece that was at rest, and what became of it."""

    piece: Piece
    position: Position
    from_t: float
    until_t: float
    """It was there to be hit between those times."""
    shift: complex | None = None
    """The way that it then went, if it has been seen since."""
    shift_sigma_mm: float = 0.0
    travel_mm: float = 0.0
    left: Measured | None = None
    """When it set off, if it was seen to."""
    friction_mm_s2: float = math.inf


@dataclass(frozen=True, slots=True)
class Contact:
    """A possible touch between two pieces, and the evidence for it."""

    mover: Piece
    other: Piece
    step: PathPoint
    """The mover as they touched."""
    covered_mm: Measured
    """How far it had come, which puts its contacts in order even if none was seen."""
    speed_mm_s: float
    log_weight: float
    """The likelihood of all that was seen, against that of the mover's path had there been no touch."""
    other_was_moving: bool = False

    @property
    def t(self) -> float:
        return self.step.t

    @property
    def pair(self) -> frozenset[Piece]:
        return frozenset((self.mover, self.other))

    @property
    def with_ball(self) -> bool:
        return BALL in (self.mover, self.other)

    @property
    def between_sides(self) -> bool:
        """Whether it is between opponents, or with the ball. No call turns on team-mates jostling."""
        return self.mover.team is not self.other.team


def reaches(course: Course, at: complex, touching_mm: float) -> bool:
    """A cheap test that a contact is worth weighing."""
    ends = np.abs(course.z - at)
    return bool((ends[:-1] + ends[1:] < 1.45 * course.strides_mm + 2 * (touching_mm + _NEAR_MM)).any())


def blow(course: Course, target: Target, parameters: Parameters) -> Contact | None:
    """How a moving piece may have hit one at rest, weighed over every point of its outline."""
    approach = Approach.of(course, target, parameters)
    return approach.blow(target, parameters) if approach else None


@dataclass(frozen=True, slots=True, eq=False)
class Approach:
    """Where a course could have met the outline of a piece at rest, whatever became of that piece."""

    course: Course
    segments: NDArray[np.intp]
    points: np.ndarray
    """Where the mover's middle would be, for a touch along each normal."""
    noise_mm: float
    chances: Array
    cosines: Array
    shares: Array
    """Each has a row for each segment and a column for each point, as `_hits` gives them."""

    @classmethod
    def of(cls, course: Course, target: Target, parameters: Parameters) -> Self | None:
        """None if it never came near."""
        mover, segments = course.move.path.origin, _segments_near(course, target)
        if not len(segments):
            return None
        reach = _reach_mm(target.position) + mover.outline.mean_radius_mm
        points = as_complex(target.position.at) - reach * _NORMALS
        unknown_mm = (mover.outline.long_mm - mover.outline.short_mm) / 5  # which way a rolling oval lies
        noise_mm = math.hypot(parameters.outline_mm, target.position.sigma_mm, unknown_mm)
        hits, cosines, shares = _hits(course, segments, points, noise_mm, parameters)
        return cls(
            course, segments, points, noise_mm, hits * (reach * math.tau / len(_NORMALS)), cosines, shares
        )

    def blow(self, target: Target, parameters: Parameters) -> Contact | None:
        """The contact, given what became of the piece."""
        course, segments, noise_mm, mover = (
            self.course,
            self.segments,
            self.noise_mm,
            self.course.move.path.origin,
        )
        weights = self.chances * _in_time(course, segments, target, parameters)[:, None]
        weights *= _leaves_along(target, mover.outline.oval, parameters)
        if (total := float(weights.sum())) < 1e-12:
            return None
        row, column = divmod(int(weights.argmax()), len(_NORMALS))
        segment, normal = int(segments[row]), complex(_NORMALS[column])
        progress = course.covered_mm[segments, None] + self.shares * course.strides_mm[segments, None]
        spread = math.sqrt(float(np.vdot(weights, (progress - progress[row, column]) ** 2)) / total)
        t = _when(course, segment, float(self.shares[row, column]), target)
        speed = course.speed_mm_s(segment)
        bounces = course.move.piece == BALL or target.piece.keeper
        kink = course.kink(t, normal, _swerve(course, parameters)) if bounces else None
        closing = speed * max(float(np.vdot(weights, self.cosines)) / total, _GRAZE)
        total *= _effects(course.move.piece, target, normal, closing, kink, parameters)
        total /= _clear_chance(course, segments, target, noise_mm, speed, parameters)
        touching = replace(mover, at=as_point(complex(self.points[column])), sigma_mm=noise_mm)
        covered_mm = Measured(float(progress[row, column]), math.hypot(spread, parameters.outline_mm))
        step, log_weight = PathPoint(t, touching, seen=False), math.log(total + 1e-300)
        return Contact(course.move.piece, target.piece, step, covered_mm, speed, log_weight)


def collisions(course: Course, other: Course, parameters: Parameters) -> list[Contact]:
    """Each time that two moving pieces came close. Only a sudden turn of the first can show a touch."""
    from_t, until_t = max(course.t[0], other.t[0]), min(course.t[-1], other.t[-1])
    if until_t - from_t < _OFF_TIME_S / 2:
        return []
    times = np.linspace(from_t, until_t, min(round((until_t - from_t) / 0.004) + 2, 400))
    apart = other.at(times) - course.at(times)
    mover = course.move.path.origin
    gaps = np.abs(apart) - mover.outline.mean_radius_mm - other.move.path.origin.outline.mean_radius_mm
    contacts: list[Contact] = []
    nearest = np.flatnonzero((gaps[1:-1] < gaps[:-2]) & (gaps[1:-1] <= gaps[2:])) + 1
    for n in nearest[np.argsort(gaps[nearest])]:
        t, normal = float(times[n]), unit(complex(apart[n]))
        if gaps[n] > _STRAY_MM or any(abs(t - each.t) < 3 * _OFF_TIME_S for each in contacts):
            continue
        earlier = max(n - 15, 0)
        closing = max(float(gaps[earlier] - gaps[n]) / (t - times[earlier]), _CLOSING_MM_S[0])
        corner_mm = closing * min(float(np.diff(course.t)[_segment_at(course, t)]), _OFF_TIME_S) / 3
        sigma_mm = math.hypot(
            parameters.outline_mm, corner_mm, *(_blur_mm(each, t) for each in (course, other))
        )
        target = Target(other.move.piece, other.move.path.origin, t, t)
        kink = course.kink(t, normal, _swerve(course, parameters))
        gap_mm = max(gaps[n], 0)
        blunder = parameters.blunder_chance * math.exp(-3 * gap_mm / _STRAY_MM)
        meets = math.exp(-((gap_mm / sigma_mm) ** 2) / 2) + blunder
        odds = meets / (ndtr(gaps[n] / sigma_mm) + 0.2)
        odds *= _effects(course.move.piece, target, normal, closing, kink, parameters) if kink else 0.3
        step = PathPoint(
            t, replace(mover, at=as_point(complex(course.at(times[n]))), sigma_mm=sigma_mm), seen=False
        )
        covered_mm = Measured(float(np.interp(t, course.t, course.covered_mm)), sigma_mm)
        speed = course.speed_mm_s(_segment_at(course, t))
        contacts.append(
            Contact(course.move.piece, target.piece, step, covered_mm, speed, math.log(odds + 1e-300), True)
        )
    return contacts


def unmoved(shift_mm: float, sigma_mm: float) -> float:
    """The density, for each square millimetre, of a still piece seeming to have shifted so far."""
    widths = ((0.88, sigma_mm), (0.12, 2.5 * sigma_mm))
    return sum(
        share * math.exp(-((shift_mm / width) ** 2) / 2) / (math.tau * width**2) for share, width in widths
    )


def closest_pass(z: list[complex], at: complex) -> complex:
    """The point of a path that comes nearest to `at`."""
    nearest = z[0]
    for earlier, later in pairwise(z):
        chord = later - earlier
        point = earlier + chord * min(max(((at - earlier) / chord).real, 0), 1) if chord else earlier
        nearest = min(nearest, point, key=lambda each: abs(each - at))
    return nearest


def _segments_near(course: Course, target: Target) -> np.ndarray:
    touching_mm = (target.position.outline.long_mm + course.move.path.origin.outline.long_mm) / 2
    ends, strides = np.abs(course.z - as_complex(target.position.at)), course.strides_mm
    incoming = np.concatenate([[0], strides[:-1]])
    near = ends[:-1] + ends[1:] < 1.45 * np.maximum(strides, incoming) + 2 * (touching_mm + _NEAR_MM)
    timely = (course.latest_t[1:] > target.from_t - 1) & (
        course.earliest_t[:-1] < target.until_t + 3 * _OFF_TIME_S
    )
    return np.flatnonzero(near & timely)


def _reach_mm(position: Position) -> Array | float:
    if not position.outline.oval:
        return position.outline.long_mm / 2
    turned = _NORMALS / cmath.rect(1, position.heading_rad)
    return np.asarray(
        np.hypot(position.outline.long_mm * turned.real, position.outline.short_mm * turned.imag) / 2
    )


def _hits(
    course: Course, segments: np.ndarray, points: np.ndarray, noise_mm: float, parameters: Parameters
) -> tuple[Array, Array, Array]:
    """For each stretch and each point of contact: the density of the path meeting it, the cosine of the blow,
    and the share of the stretch that came before it."""
    start, earlier = course.z[segments, None], np.maximum(segments - 2, 0)
    chord, way = course.z[segments + 1, None] - start + 1e-6, points - start
    come, onward, chord_mm = np.abs(way), np.abs(chord - way), np.abs(chord)
    noise = np.hypot(noise_mm, np.maximum(course.sigma_mm[segments], course.sigma_mm[segments + 1]))[:, None]
    off = way - chord * (way * (1 / chord)).real.clip(0, 1)
    off_mm = np.abs(off)
    # A touch turns the mover away, so the corner can only be on the side of what was hit.
    turning = (off * _UNTURNED).real > 0
    cut = _BALL_CORNER if course.move.piece == BALL else _FIGURE_CORNER
    corner = cut * turning + parameters.curve_share
    density = _bell(off_mm, _combined(noise, corner * np.minimum(come, onward)))

    lead = start - course.z[earlier, None]
    lead_mm = np.abs(lead)
    has_lead = lead_mm > 3 * noise
    heading = (
        lead if has_lead.all() else np.where(has_lead, lead, np.where(come > 3 * noise, way, chord))
    ) + 1e-9
    heading *= 1 / np.abs(heading)
    if has_lead.any():
        ahead, t = way * heading.conj(), course.t[segments]
        stride_share = (course.t[segments + 1] - t) / (t - course.t[earlier] + 1e-6)
        reach_mm = np.maximum(1.2 * lead_mm * stride_share[:, None], chord_mm)
        astray = np.abs(ahead - ahead.real.clip(0, reach_mm))
        sigma = _combined(noise * (1 + come / (lead_mm + 1e-6)), 2 * parameters.curve_share * come)
        density += 0.75 * has_lead * (_bell(astray, sigma) - density)
    density += parameters.blunder_chance / _STRAY_MM * np.exp(off_mm * (-3 / _STRAY_MM))
    cosines = (heading * _UNTURNED).real
    # Stretches overlap at their ends, where a contact must not be counted twice.
    counted = np.minimum(chord_mm / (2.5 * noise), 1) if len(segments) > 1 else 1
    return density * (cosines + _GRAZE).clip(0, 1) * counted, cosines, come / (come + onward + 1e-6)


def _in_time(course: Course, segments: np.ndarray, target: Target, parameters: Parameters) -> Array:
    lag_s = parameters.unnoticed_s * (1 + 10 * math.exp(-target.travel_mm / _NUDGE_MM)) if target.left else 0
    early = target.from_t - lag_s - course.latest_t[segments + 1]
    late = course.earliest_t[segments] - parameters.unnoticed_s - target.until_t
    return np.asarray(np.exp(-((np.maximum(np.maximum(early, late), 0) / _OFF_TIME_S) ** 2) / 2))


def _leaves_along(target: Target, oval: bool, parameters: Parameters) -> Array | float:
    """The density of the target's sideways travel, for a blow along each normal."""
    if target.shift is None or target.piece.keeper:
        return 1.0
    throw = parameters.oval_throw_rad if oval or target.position.outline.oval else parameters.throw_rad
    shift_mm = abs(target.shift) + 1e-6
    scale = max(target.travel_mm, shift_mm) / shift_mm
    turn = np.abs(np.angle(target.shift * _UNTURNED))
    sigma_mm = math.hypot(target.shift_sigma_mm, throw * shift_mm)
    askew = 2 * parameters.blunder_chance * (turn < 2) / (4 * shift_mm + 2.5 * sigma_mm)
    return np.asarray((_bell(shift_mm * np.minimum(turn, 1 + turn / 2), sigma_mm) + askew) / scale)


def _effects(
    mover: Piece,
    target: Target,
    normal: complex,
    closing_mm_s: float,
    kink: Measured | None,
    parameters: Parameters,
) -> float:
    """How well some one force of blow accounts for both the target's travel and the mover's loss of speed."""
    spread = np.log(_CLOSING_MM_S / closing_mm_s) / math.log(_CLOSING_FACTOR)
    chances = np.exp(-(spread**2) / 2) + parameters.blunder_chance * np.exp(-(spread**2) / 18)
    chances /= chances.sum()
    if kink:
        still = 0.9 * _bell(kink.value, kink.sigma) + 0.1 * _bell(kink.value, 3 * kink.sigma) + 1e-8
        chances *= (
            _bell(kink.value - _CLOSING_MM_S, np.hypot(kink.sigma, 0.45 * _CLOSING_MM_S)) / still
            + parameters.blunder_chance / 4
        )
    if target.shift is not None and not target.piece.keeper:
        share = parameters.figure_to_ball if target.piece == BALL else parameters.figure_to_figure
        share = parameters.ball_to_figure if mover == BALL else share
        ranges = (share * _CLOSING_MM_S[:, None]) ** 2 / (2 * target.friction_mm_s2) * _RANGES
        travel_mm = target.travel_mm if target.travel_mm > _NUDGE_MM else (target.shift / normal).real
        chances *= _bell(travel_mm - ranges, np.hypot(target.shift_sigma_mm, ranges / 2)) @ _RANGE_WEIGHTS
    return float(chances.sum())


def _clear_chance(
    course: Course,
    segments: np.ndarray,
    target: Target,
    noise_mm: float,
    speed_mm_s: float,
    parameters: Parameters,
) -> float:
    """The chance that the path, as it was seen, passes the target without touching it."""
    centre = as_complex(target.position.at)
    z = course.z[segments[0] : segments[-1] + 2].tolist()
    nearest = closest_pass(z, centre)
    reach = target.position.reach_mm(cmath.phase(nearest - centre))
    reach += course.move.path.origin.outline.mean_radius_mm
    unseen_mm = parameters.curve_share * min(abs(nearest - each) for each in z)
    sigma_mm = math.hypot(noise_mm, float(course.sigma_mm[segments + 1].mean()), unseen_mm)
    chip = course.move.piece == BALL and speed_mm_s > _CHIP_MM_S
    passes_anyway = _CHIP_CHANCE if chip else parameters.blunder_chance
    return float(ndtr((abs(nearest - centre) - reach) / sigma_mm)) + passes_anyway


def _when(course: Course, segment: int, share: float, target: Target) -> float:
    """The time of a contact, from the mover's timetable and from when the target set off."""
    start_t, end_t = course.t[segment : segment + 2].tolist()
    t = start_t + share * (end_t - start_t)
    sigma_s = math.hypot(*course.sigma_s[segment : segment + 2], (end_t - start_t) / 5)
    if left := target.left:
        t += (left.value - t) * sigma_s**2 / (sigma_s**2 + (2 * left.sigma) ** 2)
        t = min(t, target.until_t)
    return min(max(t, float(course.earliest_t[segment])), float(course.latest_t[segment + 1]))


def _blur_mm(course: Course, t: float) -> float:
    """How far out the course may be at a moment between two of its points."""
    n = _segment_at(course, t)
    speed = abs(course.z[n + 1] - course.z[n]) / (course.t[n + 1] - course.t[n])
    unseen_s = math.hypot(min(t - course.t[n], course.t[n + 1] - t) / 2, *course.sigma_s[n : n + 2])
    outline = course.move.path.origin.outline
    return math.hypot(course.sigma_mm[n + 1], speed * unseen_s, (outline.long_mm - outline.short_mm) / 5)


def _segment_at(course: Course, t: float) -> int:
    return min(max(int(np.searchsorted(course.t, t)) - 1, 0), len(course.t) - 2)


def _swerve(course: Course, parameters: Parameters) -> float:
    smooth = course.move.piece == BALL and not course.move.path.origin.outline.oval
    return parameters.swerve_mm_s2 if smooth else parameters.oval_swerve_mm_s2


def _combined(sigma: Array, other: Array) -> Array:
    """The error from two independent ones. `np.hypot` takes ten times as long."""
    return np.asarray(np.sqrt(sigma * sigma + other * other))


def _bell(value: Array | float, sigma: Array | float) -> Array:
    """The normal density."""
    return np.asarray(np.exp(-0.5 * (value / sigma) ** 2) / (sigma * math.tau**0.5))
