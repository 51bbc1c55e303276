"""Small pieces of geometry. Angles are radians."""

from collections.abc import Sequence
from typing import TypeVar, cast

import numpy as np

Vector = np.ndarray | Sequence[float]
Number = TypeVar("Number", float, np.ndarray)


def unit(v: Vector) -> np.ndarray:
    return np.asarray(np.asarray(v, float) / max(float(np.linalg.norm(v)), 1e-9))


def heading(angle: float | np.ndarray) -> np.ndarray:
    return np.array([np.cos(angle), np.sin(angle)])


def bearing(v: Vector) -> float:
    return float(np.arctan2(v[1], v[0]))


def wrap(angle: Number) -> Number:
    wrapped: Number = (angle + np.pi) % (2 * np.pi) - np.pi
    return wrapped


def ease(share: Number) -> Number:
    """From 0 to 1 with the least jerk, as a hand moves."""
    u = np.clip(share, 0, 1)
    return cast(Number, u**3 * (10 - 15 * u + 6 * u * u))
