"""A player's hands, arms, shoulders and head as meshes, at any moment."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from benchmarks.matchsim.gestures import Player, shape_of, turn_of
from benchmarks.matchsim.meshes import Mesh, ellipsoid, join, linear, tube
from benchmarks.matchsim.vectors import unit

SKINS = [(222, 180, 160), (230, 194, 178), (204, 160, 134), (166, 124, 98), (114, 82, 64)]
SHIRTS = [
    (40, 48, 78),
    (128, 128, 132),
    (170, 36, 42),
    (226, 224, 218),
    (34, 34, 36),
    (48, 84, 60),
    (60, 105, 170),
]
HAIR = [(34, 28, 24), (84, 58, 38), (150, 146, 140), (160, 122, 72)]
FOREARM, UP = 255.0, np.array([0, 0, 1.0])
ALONG = np.array([-12, 4, 28, 29, 46, 47, 62, 66, 90, 115, 140, 165, 190, 215, 240])
"""The forearm's rings, from the wrist."""
UPPER_ARM_RADII = 41, 43, 45, 47, 50, 48
ARM_SIDES = 12
STRAIGHTS = 0, 4, 8, 14, 20
"""The rings between which an arm is straight enough to be taken for convex."""
SLOW_STEP = 0.125
"""Seconds. Only the flicking arm moves too fast for its outline to be blended between such steps."""


class Trunk(NamedTuple):
    hips: np.ndarray
    neck: np.ndarray  # the point between the shoulders
    facing: np.ndarray
    to_left: np.ndarray

    def shoulder(self, left: bool) -> np.ndarray:
        return np.asarray(self.neck + self.to_left * (175 if left else -175))


class Body:
    """Dresses a `Player`, and fills in the arms and trunk between his hands and his feet."""

    def __init__(self, player: Player) -> None:
        self.player, self.look = player, player.look
        rng = np.random.default_rng([player.take.seed, 8, player.team])
        skin, self.shirt, self.hair = (
            linear(choices[rng.integers(len(choices))]) for choices in (SKINS, SHIRTS, HAIR)
        )
        self.skin = 0.85 * (skin if self.look.sleeves else linear(SKINS[0]))
        self.long_sleeves, self.watch = (self.look.sleeves and rng.random() < chance for chance in (0.5, 0.7))
        self.tint, self.folds = player.hand.tint(rng), rng.normal(0, 1, (len(ALONG) + 6, ARM_SIDES + 1))
        self._slow_solids = lru_cache(maxsize=2)(self._all_but_the_right_arm)

    def parts(self, t: float) -> list[tuple[Mesh, np.ndarray]]:
        """Each mesh, with the velocity that blurs it."""
        trunk, parts = self._trunk(t), []
        for left, path in ((False, self.player.right), (True, self.player.left)):
            key = path(t)
            velocity = (path(t + 0.005)[:3] - key[:3]) / 0.005
            parts.append((join(self._limb(key, trunk.shoulder(left), left)), velocity))
        if self.look.heads:
            parts.append((join(self._bust(trunk)), np.zeros(3)))
        return parts

    def solids(self, t: float) -> list[np.ndarray]:
        """The same body as clouds of points, each of which is convex, for outlining it without OpenGL."""
        step, share = divmod(t / SLOW_STEP, 1)
        pairs = zip(self._slow_solids(step), self._slow_solids(step + 1), strict=True)
        shoulder, *slow = (old + (new - old) * share for old, new in pairs)
        return slow + self._limb_solids(self.player.right(t), shoulder, left=False)

    def _all_but_the_right_arm(self, step: float) -> list[np.ndarray]:
        """First comes the place of the right shoulder, from which that arm hangs."""
        t = step * SLOW_STEP
        trunk = self._trunk(t)
        bust = [mesh.points for mesh in self._bust(trunk)] if self.look.heads else []
        left_arm = self._limb_solids(self.player.left(t), trunk.shoulder(left=True), left=True)
        return [trunk.shoulder(left=False), *left_arm, *bust]

    def _limb_solids(self, key: np.ndarray, shoulder: np.ndarray, left: bool) -> list[np.ndarray]:
        hand, arm, joint, *_ = self._limb(key, shoulder, left)
        rings = arm.points.reshape(-1, ARM_SIDES + 1, 3)
        straights = [rings[first : last + 1].reshape(-1, 3) for first, last in pairwise(STRAIGHTS)]
        return [*(hand.points[segment] for segment in self.player.hand.segments), *straights, joint.points]

    def _trunk(self, t: float) -> Trunk:
        player = self.player
        hips = np.r_[player.hips(t), 120]
        work = player.right(np.maximum(t + np.linspace(-0.4, 0.4, 5), 0))[:, :3].mean(axis=0)
        reach = (work - hips) * [1, 1, 0]
        facing = unit(reach + unit(-hips * [1, 1, 0]) * 300)
        wanted = max(reach @ facing - 470, 0) + player.stance(max(t, 0))[1]
        lean = min(wanted, 380) if self.look.heads else -120
        neck = hips + facing * lean + UP * np.sqrt(510**2 - lean**2)
        return Trunk(hips, neck, facing, np.cross(UP, facing))

    def _limb(self, key: np.ndarray, shoulder: np.ndarray, left: bool) -> list[Mesh]:
        """The hand, the arm, the shoulder and any watch."""
        hand, size, turn = self.player.hand, self.player.size, turn_of(key, left)
        points, normals = hand.skin(shape_of(key))
        wrist, back = key[:3] + turn @ np.r_[0, hand.wrist_centre] * size, -turn[:, 0]
        along = unit(back * [1, 1, 0.5] + 0.9 * unit(shoulder - wrist) * [1, 1, 0.3] + 0.08 * UP)
        bend = np.clip(ALONG / 45, 0, 1)[:, None]
        elbow = wrist + along * FOREARM
        path = np.r_[
            wrist + ALONG[:, None] * (back * (1 - bend) + along * bend),
            elbow + (shoulder - elbow) * np.array([[0.06, 0.2, 0.45, 0.47, 0.8, 1]]).T,
        ]
        wrist_radii = hand.wrist_radii[0] * np.array([0.8, 0.98, 1])
        radii = (
            np.r_[np.interp(ALONG, [-12, 4, 30, 180, 240], [*wrist_radii, 41, 40]), UPPER_ARM_RADII] * size
        )
        flat = np.interp(np.arange(len(path)), [2, 12], [hand.wrist_radii[1] / hand.wrist_radii[0], 0.95])
        colours = np.tile(self.skin * [0.98, 0.95, 0.95], (len(path), 1))
        clothed = np.arange(len(path)) >= (7 if self.long_sleeves else len(ALONG) + 3)
        colours[clothed], radii[clothed] = self.shirt, radii[clothed] + 6
        if left and self.watch:
            colours[3:5], radii[3:5] = (0.02, 0.02, 0.02), radii[3:5] + 3
        arm = tube(path, radii, colours, 0, ARM_SIDES, across=turn[:, 1], flat=flat)
        arm.vertices[:, 6:9] *= 1 + (self.folds * np.where(clothed, 0.2, 0.04)[:, None]).reshape(-1, 1)
        placed = points * size @ turn.T + key[:3]
        parts = [
            Mesh.of(placed, normals @ turn.T, hand.faces, self.skin * self.tint, 0.02),
            arm,
            ellipsoid(shoulder, [58] * 3, self.shirt, rings=6),
        ]
        if left and self.watch:
            dial = path[3:5].mean(axis=0) + turn[:, 2] * 23
            parts.append(ellipsoid(dial, (18, 18, 8), (0.45, 0.45, 0.48), 0.8, 6))
        return parts

    def _bust(self, trunk: Trunk) -> list[Mesh]:
        """The chest, the hair and the face."""
        hips, neck, facing, to_left = trunk
        spine = unit(neck - hips)
        head = neck + facing * 65 + spine * 140
        path = [hips, neck - spine * 150, neck - spine * 20, neck + spine * 35, neck + spine * 60]
        chest = tube(path, [160, 180, 200, 140, 1], self.shirt, sides=16, across=to_left, flat=0.5)
        hair = ellipsoid(head + UP * 18 - facing * 8, (82, 82, 90), self.hair, 0.02, 18)
        hair.vertices[:, 6:9] *= 1 + 0.25 * np.resize(self.folds, (len(hair.vertices), 1))
        return [chest, hair, ellipsoid(head + facing * 14 - UP * 18, (68, 68, 96), self.skin, 0.04, 8)]
