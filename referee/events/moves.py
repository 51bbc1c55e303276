"""A piece's history: its rests, and the path of each move between them."""

from __future__ import annotations

import bisect
import math
from dataclasses import dataclass, field, replace

from referee.table import Piece, Point, Position

PLAYED_MM = 7.0
"""A ball that has gone further has been played, and has not just been refitted or jogged."""


@dataclass(frozen=True, slots=True)
class PathPoint:
    """A piece's position at one time."""

    t: float
    position: Position
    touched: bool = False
    seen: bool = True
    """False for a point that was worked out: the start, or a contact between two frames."""
    z: complex = field(init=False, repr=False, compare=False)
    """Its place. It is kept, since it is read far more often than a point is made."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "z", as_complex(self.position.at))


def as_complex(at: Point) -> complex:
    """A point as x + iy. Plane geometry reads best so: `abs` is distance, and division turns."""
    return complex(at.x, at.y)


def as_point(z: complex) -> Point:
    return Point(z.real, z.imag)


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def unit(z: complex) -> complex:
    return z / abs(z) if z else 0j


def velocity(earlier: PathPoint, later: PathPoint) -> complex:
    return (later.z - earlier.z) / max(later.t - earlier.t, 1e-4)


def between(earlier: PathPoint, later: PathPoint, share: float) -> PathPoint:
    """The point that share of the way from one to the other."""
    nearer = earlier if share < 0.5 else later
    at = as_point(earlier.z + share * (later.z - earlier.z))
    sigma = (1 - share) * earlier.position.sigma_mm + share * later.position.sigma_mm
    return PathPoint(
        earlier.t + share * (later.t - earlier.t), replace(nearer.position, at=at, sigma_mm=sigma), seen=False
    )


@dataclass(slots=True)
class Path:
    """The steps of one move, in order of time, from its origin."""

    origin: Position
    rested_t: float
    """The last time that the piece was seen at its origin."""
    steps: list[PathPoint] = field(init=False)

    def __post_init__(self) -> None:
        self.steps = [PathPoint(self.rested_t, self.origin, seen=False)]

    @property
    def start_t(self) -> float:
        return self.steps[0].t

    @property
    def last(self) -> PathPoint:
        return self.steps[-1]

    @property
    def sightings(self) -> list[PathPoint]:
        return [step for step in self.steps if step.seen]

    @property
    def displacement_mm(self) -> float:
        return abs(self.last.z - self.steps[0].z)

    @property
    def outline_shift_mm(self) -> float:
        """How far its outline has moved. An oval's does so when it only turns."""
        outline, turn_rad = self.origin.outline, self.last.position.heading_rad - self.origin.heading_rad
        return math.hypot(self.displacement_mm, (outline.long_mm - outline.short_mm) / 2 * math.sin(turn_rad))

    def begin_at(self, t: float) -> None:
        self.steps[0] = replace(self.steps[0], t=min(t, self.steps[1].t - 1e-3))

    def bend(self, step: PathPoint) -> None:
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


@dataclass(slots=True, eq=False)
class Move:
    """One piece's way from one resting place to the next."""

    piece: Piece
    path: Path
    left_t: float
    """By when it had gone: it was seen elsewhere, or its place was seen bare."""
    lay_fallen: bool = False
    ended: bool = False
    lost: bool = False
    """It was last seen on its way, so where it stopped is not known."""
    found_t: float = math.inf
    """When it was first seen at rest, at the end."""
    guessed: bool = False
    """It begins where the piece was only supposed to have stopped, so it may be the rest of that move."""
    set_down: bool = False
    """It ends where the piece must have been put, out of sight, to play the ball from."""
    let_go: bool = False
    """It is a ball that ran free from a hand, without first coming to rest."""
    unaided: bool = False
    """It seems to have set off with nothing to hit it, as a ball does from the rugby kicker."""

    @property
    def version(self) -> tuple[int, float, bool, bool]:
        """A cache key, which changes whenever there is more to go on."""
        return len(self.path.sightings), self.path.last.t, self.ended, self.lost

    def parted_at(self, place: int) -> Move:
        """End it at that step, and give the rest as a move of its own."""
        steps = self.path.steps
        path = Path(steps[place].position, steps[place].t)
        path.steps += steps[place + 1 :]
        after = Move(
            self.piece, path, path.steps[1].t, ended=self.ended, lost=self.lost, found_t=self.found_t
        )
        del steps[place + 1 :]
        self.ended, self.lost, self.found_t = True, False, steps[-1].t
        return after


@dataclass(slots=True, eq=False)
class Rest:
    """A spell in one place, with each measurement that was made of it."""

    from_t: float
    readings: list[tuple[float, Position]] = field(default_factory=list)
    until_t: float = math.inf
    """The last time that it was seen there, once it has left."""

    def before(self, t: float) -> Position:
        return next((at for when, at in reversed(self.readings) if when < t), self.readings[0][1])
