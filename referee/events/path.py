"""Where one piece went between two rests."""

from __future__ import annotations

import bisect
from dataclasses import dataclass, field, replace

from referee.table.geometry import Point
from referee.table.pieces import Position


@dataclass(frozen=True, slots=True)
class Step:
    t: float
    position: Position
    touched: bool = False
    seen: bool = True
    """False for a point that was worked out: the start, or a contact between two frames."""

    @property
    def z(self) -> complex:
        return as_complex(self.position.at)


def as_complex(at: Point) -> complex:
    """Plane geometry reads best in complex numbers: `abs` is distance, and division turns."""
    return complex(at.x, at.y)


def as_point(z: complex) -> Point:
    return Point(z.real, z.imag)


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def unit(z: complex) -> complex:
    return z / abs(z) if z else 0j


def velocity(earlier: Step, later: Step) -> complex:
    return (later.z - earlier.z) / max(later.t - earlier.t, 1e-4)


def between(earlier: Step, later: Step, share: float) -> Step:
    nearer = earlier if share < 0.5 else later
    at = as_point(earlier.z + share * (later.z - earlier.z))
    sigma = (1 - share) * earlier.position.sigma_mm + share * later.position.sigma_mm
    return Step(
        earlier.t + share * (later.t - earlier.t), replace(nearer.position, at=at, sigma_mm=sigma), seen=False
    )


@dataclass(slots=True)
class Path:
    origin: Position
    rested_t: float
    """The last time that the piece was seen at its origin."""
    steps: list[Step] = field(init=False)

    def __post_init__(self) -> None:
        self.steps = [Step(self.rested_t, self.origin, seen=False)]

    @property
    def start_t(self) -> float:
        return self.steps[0].t

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def sightings(self) -> list[Step]:
        return [step for step in self.steps if step.seen]

    @property
    def displacement_mm(self) -> float:
        return abs(self.last.z - self.steps[0].z)

    def begin_at(self, t: float) -> None:
        self.steps[0] = replace(self.steps[0], t=min(t, self.steps[1].t - 1e-3))

    def bend(self, step: Step) -> None:
        """Add a corner that fell between two frames."""
        place = bisect.bisect(self.steps, step.t, key=lambda other: other.t)
        if (
            0 < place < len(self.steps)
            and min(step.t - self.steps[place - 1].t, self.steps[place].t - step.t) > 1e-3
        ):
            self.steps.insert(place, step)

    def at(self, t: float) -> Position:
        place = bisect.bisect_left(self.steps, t, key=lambda step: step.t)
        if place == 0:
            return self.origin
        if place == len(self.steps):
            return self.last.position
        earlier, later = self.steps[place - 1 : place + 1]
        return between(earlier, later, (t - earlier.t) / (later.t - earlier.t)).position

    def leaving(self, place: int = 0, far_mm: float = 8.0) -> complex:
        """The way from one step to the first that is clearly elsewhere, or to the last."""
        start = self.steps[place].z
        return next((s.z for s in self.steps[place + 1 :] if abs(s.z - start) > far_mm), self.last.z) - start
