"""Points on the cloth, and measurements that know their uncertainty.

Lengths are millimetres. The origin is the centre spot, x runs along the pitch and y across it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

SURE_SIGMAS = 2.0
"""A margin smaller than this many standard deviations is too close to call."""


class Axis(IntEnum):
    """A coordinate, usable as an index into a `Point`."""

    X = 0
    Y = 1

    @property
    def other(self) -> Axis:
        return Axis(1 - self)


class Side(IntEnum):
    """An end of the pitch, a touchline, or a direction along an axis. Multiplies as its sign."""

    MINUS = -1
    PLUS = 1

    @classmethod
    def of(cls, coordinate: float) -> Side:
        return cls.PLUS if coordinate >= 0 else cls.MINUS

    @property
    def opposite(self) -> Side:
        return Side.PLUS if self < 0 else Side.MINUS


class Point(NamedTuple):
    """A place on the cloth, in millimetres from the centre spot."""

    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Measured:
    """A value and its standard deviation. As a margin, positive means that the thing tested holds."""

    value: float
    sigma: float = 0.0

    def __add__(self, other: Measured | float) -> Measured:
        if isinstance(other, Measured):
            return Measured(self.value + other.value, math.hypot(self.sigma, other.sigma))
        return Measured(self.value + other, self.sigma)

    def __neg__(self) -> Measured:
        return Measured(-self.value, self.sigma)

    def __sub__(self, other: Measured | float) -> Measured:
        return self + -other

    @property
    def sure(self) -> bool:
        """Whether the sign is beyond doubt."""
        return abs(self.value) >= SURE_SIGMAS * self.sigma
