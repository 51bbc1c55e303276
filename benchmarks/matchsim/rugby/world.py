"""The rugby pieces in MuJoCo.

The ball is a hollow ellipsoid. Kickers, posts and scrummer stay where a hand puts them.
"""

import mujoco
import numpy as np

from benchmarks.matchsim import world
from benchmarks.matchsim.rugby.pitch import KICKER_BASE, POST_HEIGHT, SCRUMMER, UPRIGHT, Pitch
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.world import FIXTURE, FOOT, GRAVITY, HARD, ROLL, WOOD, Contact


def _props(pitch: Pitch) -> str:
    y, z = pitch.posts[0] / 2 + UPRIGHT, pitch.posts[1] + UPRIGHT
    kicker = f'<geom type="cylinder" size="{KICKER_BASE} 4" pos="0 0 4" {WOOD}/>'
    posts = f'<geom type="capsule" size="{UPRIGHT}" fromto="0 {-y} {z} 0 {y} {z}" {WOOD}/>' + "".join(
        f'<geom type="capsule" size="{UPRIGHT}" fromto="0 {s} 0 0 {s} {POST_HEIGHT}" {WOOD}/>'
        f'<geom type="box" size="14 5 3" pos="-9 {s} 3" {WOOD}/>'
        for s in (-y, y)
    )
    scrummer = f'<geom type="ellipsoid" size="{" ".join(map(str, SCRUMMER))}" {WOOD}/>'
    return "".join(
        f'<body mocap="true" pos="{200 * k} 3000 0">{geoms}</body>'
        for k, geoms in enumerate([kicker, kicker, posts, posts, scrummer])
    )


def _model(pitch: Pitch, play: Play) -> mujoco.MjModel:
    a, b = pitch.ball_long, pitch.ball
    shape, across = f'type="ellipsoid" size="{a} {b} {b}"', 0.3 * (a * a + b * b)
    ball = (
        f'<body pos="0 0 {b}"><freejoint/>'
        f'<inertial pos="0 0 0" mass="1" diaginertia="{0.63 * b * b} {across} {across}"/>'
        f'<geom {shape} {FOOT} condim="6" friction="0.45 0.7 {ROLL / GRAVITY * 1.63 * b}" '
        f'solref="-600000 -420"/><geom name="ball" {shape} {HARD}/></body>'
    )
    return world.assemble(
        pitch, play, world.fence(pitch, play, -1) + world.fence(pitch, play, 1), _props(pitch) + ball
    )


class World(world.World):
    def __init__(self, pitch: Pitch, play: Play) -> None:
        super().__init__(pitch, play, _model(pitch, play))
        self.owner[(self.owner >= pitch.figures) & (self.owner < pitch.ball_piece)] = FIXTURE

    def put(self, piece: int, pose: np.ndarray) -> None:
        if not self.pitch.figures <= piece < self.pitch.ball_piece:
            super().put(piece, pose)
            return
        self.data.mocap_pos[piece - self.pitch.figures] = pose[:3]
        self.data.mocap_quat[piece - self.pitch.figures] = pose[3:]
        mujoco.mj_forward(self.model, self.data)
        self._note()

    def launch(self, velocity: np.ndarray, spin: np.ndarray) -> None:
        """Set the ball going, from a kicker's boot, a hand or the scrummer."""
        self.flick(self.pitch.ball_piece, velocity[:2], spin)
        self._state(self.pitch.ball_piece)[1][2] = velocity[2]

    def settle(self) -> list[Contact]:
        """Run until rest. An oval ball may go on rocking or spinning where it lies."""
        contacts, limit = self.run(5, until_rest=True), self.t + 2
        while (
            self.t < limit
            and np.ptp(self.record[self.tick - 100 : self.tick + 1, self.pitch.ball_piece, 3:], axis=0).max()
            > 0.003
        ):
            contacts += self.run(0.05)
        return contacts
