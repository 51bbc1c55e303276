"""Incidents played out with simple physics: pieces slide, slow and bounce, and a kicked ball flies.

Pieces go by short names: `ball`, `h9` and `a4` for home and away figures, `hk` and `ak` for the keepers.
"""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from referee.table.geometry import Point
from referee.table.pieces import BALL, Outline, Piece, Team

Place = tuple[float, float]

BASE = Outline.circle(22.0)
FOOTBALL = Outline.circle(22.0)
RUGBY_BALL = Outline(24.0, 15.0)
GRAVITY_MM_S2 = 9810.0
_TICK_S = 0.0005
_SLIDING_MM_S2, _ROLLING_MM_S2 = 2200.0, 700.0
_BALL_MASS = 0.6
"""As a share of a figure's."""
_BOUNCE, _REBOUND = 0.6, 0.4
_FIGURE_MM = 32.0


def piece(name: str) -> Piece:
    if name == "ball":
        return BALL
    return Piece(name, Team.HOME if name[0] == "h" else Team.AWAY, keeper=name[1] == "k")


@dataclass(frozen=True, slots=True)
class Pose:
    z: complex
    velocity: complex = 0j
    height_mm: float = 0.0
    """Of the underside."""
    lift_mm_s: float = 0.0
    held: bool = False

    @property
    def at(self) -> Point:
        return Point(self.z.real, self.z.imag)

    @property
    def moving(self) -> bool:
        return bool(self.velocity or self.lift_mm_s or self.height_mm)


class Contact(NamedTuple):
    t: float
    names: frozenset[str]


class Reach(NamedTuple):
    """A hand's visit to a piece. It points along `way`."""

    name: str
    start_t: float
    end_t: float
    way: complex


class Script:
    """Each instruction happens now; only `wait`, `rest` and `carry` let time pass."""

    def __init__(self, places: Mapping[str, Place], ball: Outline = FOOTBALL, opening_s: float = 0.4) -> None:
        self.ball = ball
        self.contacts: list[Contact] = []
        self.reaches: list[Reach] = []
        self._poses = [{name: Pose(complex(*at)) for name, at in places.items()}]
        self.wait(opening_s)

    @property
    def t(self) -> float:
        return (len(self._poses) - 1) * _TICK_S

    @property
    def now(self) -> dict[str, Pose]:
        return self._poses[-1]

    def poses(self, t: float) -> Mapping[str, Pose]:
        return self._poses[min(max(round(t / _TICK_S), 0), len(self._poses) - 1)]

    def outline(self, name: str) -> Outline:
        return self.ball if name == "ball" else BASE

    def times(self, fps: float) -> list[float]:
        """Of a camera's frames, none of which falls exactly on a flick."""
        return [(n + 0.37) / fps for n in range(int(self.t * fps))]

    def flick(self, name: str, to: Place) -> Self:
        """Just hard enough to stop at `to`, if nothing is in the way."""
        way = complex(*to) - self.now[name].z
        self.reaches.append(Reach(name, self.t, self.t, way / abs(way)))
        return self._set(name, velocity=way / abs(way) * math.sqrt(2 * _friction(name) * abs(way)))

    def roll(self, to: Place) -> Self:
        """The ball sets off with no figure or finger behind it."""
        self.flick("ball", to).reaches.pop()
        return self

    def kick(self, landing: Place, peak_mm: float) -> Self:
        lift = math.sqrt(2 * GRAVITY_MM_S2 * peak_mm)
        way = complex(*landing) - self.now["ball"].z
        return self._set("ball", velocity=way / (2 * lift / GRAVITY_MM_S2), lift_mm_s=lift)

    def stop(self, name: str) -> Self:
        """Dead, as in the back of the net."""
        return self._set(name, velocity=0j, height_mm=0.0, lift_mm_s=0.0)

    def carry(self, name: str, to: Place, over_s: float = 0.7) -> Self:
        start, ticks = self.now[name].z, round(over_s / _TICK_S)
        way = complex(*to) - start
        self.reaches.append(Reach(name, self.t, self.t + over_s, -1j if start.imag > 0 else 1j))
        for tick in range(1, ticks + 1):
            turn = math.pi * tick / ticks
            velocity = way * math.pi / 2 / over_s * math.sin(turn)
            self._tick()
            self._set(name, z=start + way * (1 - math.cos(turn)) / 2, velocity=velocity, held=True)
        return self._set(name, velocity=0j, held=False)

    def wait(self, seconds: float) -> Self:
        for _ in range(round(seconds / _TICK_S)):
            self._tick()
        return self

    def until_ball_passes(self, x_mm: float) -> Self:
        while self.now["ball"].z.real < x_mm:
            assert any(pose.moving for pose in self.now.values()), "the ball stopped short"
            self._tick()
        return self

    def rest(self, then_s: float = 0.6) -> Self:
        while any(pose.moving for pose in self.now.values()):
            self._tick()
        return self.wait(then_s)

    def _set(self, name: str, **changes: complex) -> Self:
        self._poses[-1] = {**self.now, name: replace(self.now[name], **changes)}
        return self

    def _tick(self) -> None:
        moved = {name: _onward(name, p) for name, p in self.now.items() if p.moving and not p.held}
        self._poses.append({**self.now, **moved} if moved else self.now)
        for name, other in itertools.product(moved, self.now):
            if name != other:
                self._collide(name, other)

    def _collide(self, name: str, other: str) -> None:
        one, two = self.now[name], self.now[other]
        apart = two.z - one.z
        reach = self.outline(name).mean_radius_mm + self.outline(other).mean_radius_mm
        if abs(apart) > reach or max(one.height_mm, two.height_mm) > _FIGURE_MM:
            return
        normal = apart / abs(apart)
        closing = ((one.velocity - two.velocity) / normal).real
        if closing > 0:
            blow = normal * (1 + _BOUNCE) * closing / (_give(name) + _give(other))
            self._set(name, velocity=one.velocity - blow * _give(name))
            self._set(other, velocity=two.velocity + blow * _give(other))
            self.contacts.append(Contact(self.t, frozenset((name, other))))


def _friction(name: str) -> float:
    return _ROLLING_MM_S2 if name == "ball" else _SLIDING_MM_S2


def _give(name: str) -> float:
    """One over its mass. A keeper is held by its rod."""
    return 1 / _BALL_MASS if name == "ball" else float(name[1] != "k")


def _onward(name: str, pose: Pose) -> Pose:
    if pose.height_mm or pose.lift_mm_s:
        lift = pose.lift_mm_s - GRAVITY_MM_S2 * _TICK_S
        height = pose.height_mm + (lift + pose.lift_mm_s) / 2 * _TICK_S
        if height > 0:
            return Pose(pose.z + pose.velocity * _TICK_S, pose.velocity, height, lift)
        # The cloth grips a landing ball.
        return Pose(pose.z, pose.velocity * 0.6, 0.0, -lift * _REBOUND if lift < -300 else 0.0)
    speed = max(abs(pose.velocity) - _friction(name) * _TICK_S, 0.0)
    velocity = pose.velocity / abs(pose.velocity) * speed
    return Pose(pose.z + (pose.velocity + velocity) / 2 * _TICK_S, velocity)
