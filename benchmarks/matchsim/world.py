"""The pieces as rigid bodies in MuJoCo, with a record of their poses every millisecond."""

import cmath
import copy
from dataclasses import dataclass
from typing import NamedTuple

import mujoco
import numpy as np

from benchmarks.matchsim.pitch import (
    BODY_RADIUS,
    FENCE_HEIGHT,
    FIGURE_HEIGHT,
    GOAL_DEPTH,
    GOAL_HEIGHT,
    GOAL_WIDTH,
    POST,
    Pitch,
    Table,
    forward,
)
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.take import GONE, RATE, has_fallen
from benchmarks.matchsim.vectors import Vector, ease

SUBSTEPS = 5  # of the engine, to each recorded pose
GRAVITY = 9810.0  # mm/s²
SLIDE = {"flat": 0.17, "classic": 0.24}  # friction of a base on the cloth
ROLL = 340.0  # the ball's deceleration, mm/s²
CURL_ENDS = 30.0  # mm/s, below which a figure is rocking more than sliding
FIXTURE = -1  # the owner of posts, nets and fence
HARD = 'contype="2" conaffinity="6" solref="-3800000 -420" friction="0.25"'
FIXED = 'contype="4" conaffinity="0" priority="1" friction="0.3"'
WOOD = f'{FIXED} solref="-2500000 -900"'
FOOT = 'contype="0" conaffinity="1" priority="1"'


@dataclass(frozen=True)
class Contact:
    """Two pieces meet. `a` has the lower number."""

    t: float
    a: int
    b: int

    def other(self, piece: int) -> int | None:
        return self.b if self.a == piece else self.a if self.b == piece else None


def fence(pitch: Table, play: Play, s: int) -> str:
    """One side of it and one end, by their sign."""
    (cx, cy), h = pitch.cloth, FENCE_HEIGHT / 2
    out = [f'<geom type="box" size="{cx + 20} 10 {h}" pos="0 {s * (cy + 10)} {h}" {WOOD}/>']
    out += [
        f'<geom type="box" size="10 {(cy - 90) / 2} {h}" '
        f'pos="{s * (cx + 10)} {k * (cy + 90) / 2} {h}" {WOOD}/>'
        for k in (-1, 1)
    ]
    return "" if play.bare_edge else "".join(out)


def _fixtures(pitch: Pitch, play: Play) -> str:
    net, out, y, z = f'{FIXED} solref="0.004 1"', [], GOAL_WIDTH / 2 + POST, GOAL_HEIGHT + POST
    for s in (-1, 1):
        x = s * (pitch.length / 2 - pitch.line / 2)
        middle = x + s * (GOAL_DEPTH / 2 + 2)
        out += [
            f'<geom type="capsule" size="{POST}" fromto="{x} {-y} {z} {x} {y} {z}" {WOOD}/>',
            f'<geom type="box" size="2 {y} {z / 2}" pos="{x + s * (GOAL_DEPTH + 2)} 0 {z / 2}" {net}/>',
            f'<geom type="box" size="{GOAL_DEPTH / 2} {y} 1" pos="{middle} 0 {z}" {net}/>',
        ]
        for side in (-y, y):
            out += [
                f'<geom type="capsule" size="{POST}" fromto="{x} {side} 0 {x} {side} {z}" {WOOD}/>',
                f'<geom type="box" size="{GOAL_DEPTH / 2} 1.5 {z / 2}" pos="{middle} {side} {z / 2}" {net}/>',
            ]
        out.append(fence(pitch, play, s))
    return "".join(out)


def _figure(pitch: Table, play: Play, piece: int) -> str:
    r, h = pitch.base, pitch.base_height
    if play.bases == "classic":
        centre, low = 4.0, h - 3
        foot = f'type="ellipsoid" size="{r} {r} 4.8" pos="0 0 4.8" condim="6" '
        foot += f'friction="{SLIDE["classic"]} 0.5 0.07"'
    else:
        centre, low = 7.2 if play.toppling else 3.5, 1.5
        foot = f'type="cylinder" size="{r - 1.2} {h / 2}" pos="0 0 {h / 2}" friction="{SLIDE["flat"]}"'
    body = f'type="capsule" size="{BODY_RADIUS}" fromto="0 0 {h + 3} 0 0 {FIGURE_HEIGHT - BODY_RADIUS}"'
    return (
        f'<freejoint/><inertial pos="0 0 {centre}" mass="1.9" diaginertia="120 120 75"/>'
        f'<geom {foot} {FOOT} solref="-600000 -800"/>'
        f'<geom {body} {FOOT} solref="-600000 -800" condim="6" friction="0.5 1 0.6"/>'
        f'<geom name="base{piece}" type="cylinder" size="{r}" '
        f'fromto="0 0 {low} 0 0 {h if play.chips else pitch.ball + 2}" {HARD}/><geom {body} {HARD}/>'
    )


def _keeper(pitch: Pitch, team: int) -> str:
    axes = ("slide", "0 1 0"), ("hinge", "1 0 0")
    joints = "".join(
        f'<joint name="{kind}{team}" type="{kind}" axis="{axis}" pos="0 0 4"/>' for kind, axis in axes
    )
    return (
        f'<body pos="{-forward(team) * (pitch.length / 2 - 10)} 0 0" gravcomp="1">{joints}'
        f'<inertial pos="0 0 4" mass="30" diaginertia="9000 9000 9000"/>'
        f'<geom type="cylinder" size="{pitch.keeper}" fromto="0 0 0.5 0 0 5" {HARD}/>'
        + "".join(
            f'<geom type="capsule" size="2.6" fromto="0 {y} 7 0 {y * 1.4} 35" {HARD}/>' for y in (-2, 2)
        )
        + "</body>"
    )


def assemble(pitch: Table, play: Play, fixtures: str, others: str, servos: str = "") -> mujoco.MjModel:
    """The cloth and the figures, then a game's other bodies, of which the ball is the last."""
    figures = "".join(
        f'<body pos="{40 * i} 2000 0">{_figure(pitch, play, i)}</body>' for i in range(pitch.figures)
    )
    kicks = "".join(
        f'<pair geom1="base{i}" geom2="ball" solref="-3800000 -420" '
        'solreffriction="-1 -4000" friction="0.3 0.3"/>'
        for i in range(pitch.figures)
    )
    return mujoco.MjModel.from_xml_string(f"""<mujoco><size memory="2M"/>
      <option timestep="{1 / RATE / SUBSTEPS}" gravity="0 0 {-GRAVITY}" cone="elliptic"
        sleep_tolerance="0.6"><flag sleep="enable"/></option>
      <worldbody><geom type="plane" size="0 0 1" contype="1" conaffinity="0"/>
        {fixtures}{figures}{others}</worldbody>
      <contact>{kicks}</contact><actuator>{servos}</actuator></mujoco>""")


def football_model(pitch: Pitch, play: Play) -> mujoco.MjModel:
    r = pitch.ball
    servos = "".join(
        f'<position joint="slide{t}" kp="300000" kv="6000"/><position joint="hinge{t}" kp="9e7" kv="1.8e6"/>'
        for t in (0, 1)
    )
    ball = f"""<body pos="0 0 {r}"><freejoint/>
      <inertial pos="0 0 0" mass="1.5" diaginertia="{f"{0.92 * r * r} " * 3}"/>
      <geom size="{r}" {FOOT} condim="6" friction="0.45 0.5 {ROLL / GRAVITY * 1.61 * r}"
        solref="-600000 -420"/>
      <geom name="ball" size="{r}" {HARD}/></body>"""
    return assemble(pitch, play, _fixtures(pitch, play), _keeper(pitch, 0) + _keeper(pitch, 1) + ball, servos)


class Swing(NamedTuple):
    """A keeper's move from one place and lean to another."""

    begin: float
    duration: float
    old: np.ndarray
    new: np.ndarray


class Saved(NamedTuple):
    """A moment to go back to."""

    data: mujoco.MjData
    tick: int
    gone: frozenset[int]
    swings: dict[int, Swing]
    bends: dict[int, float]


class World:
    """The engine, and everything that has happened in it so far."""

    def __init__(self, pitch: Table, play: Play, model: mujoco.MjModel) -> None:
        self.pitch, self.play, self.model, self.ball = pitch, play, model, pitch.ball_piece
        self.data = mujoco.MjData(self.model)
        self.owner = self.model.geom_bodyid - 1
        self.record = np.zeros((60 * RATE, self.ball + 1, 7), np.float32)  # position and quaternion (w first)
        self.tick = 0
        self.gone: frozenset[int] = frozenset()
        self.swings: dict[int, Swing] = {}
        self.bends: dict[int, float] = {}  # of the figures that are curling

    @property
    def t(self) -> float:
        return self.tick / RATE

    @property
    def poses(self) -> np.ndarray:
        return np.asarray(self.record[self.tick].astype(float))

    @property
    def at(self) -> np.ndarray:
        return self.poses[:, :2]

    def fallen(self) -> list[int]:
        lying = np.flatnonzero(has_fallen(self.poses[: self.pitch.figures]))
        return [i for i in lying.tolist() if i not in self.gone]

    def save(self) -> Saved:
        return Saved(copy.copy(self.data), self.tick, self.gone, dict(self.swings), dict(self.bends))

    def restore(self, saved: Saved) -> None:
        self.data = copy.copy(saved.data)
        self.tick = saved.tick
        self.gone = saved.gone
        self.swings = dict(saved.swings)
        self.bends = dict(saved.bends)

    def _state(self, piece: int) -> tuple[np.ndarray, np.ndarray]:
        joint = self.model.body_jntadr[piece + 1]
        q, v = self.model.jnt_qposadr[joint], self.model.jnt_dofadr[joint]
        return self.data.qpos[q : q + 7], self.data.qvel[v : v + 6]

    def put(self, piece: int, pose: np.ndarray) -> None:
        position, velocity = self._state(piece)
        position[:], velocity[:] = pose, 0
        self.gone -= {piece}
        mujoco.mj_forward(self.model, self.data)
        self._note()

    def flick(self, piece: int, velocity: Vector, spin: np.ndarray, bend: float = 0.0) -> None:
        """Give a figure the velocity with which it leaves the nail, and a spin about the table's axes.

        A `bend`, in radians a millimetre, steers it round an arc until it meets something. That is scripted:
        the engine's bases have no polish, and swerve only by accident.
        """
        if bend:
            self.bends[piece] = bend
        position, speeds = self._state(piece)
        turn = np.zeros(9)
        mujoco.mju_quat2Mat(turn, position[3:])
        speeds[:] = [*velocity, 0, *(turn.reshape(3, 3).T @ spin)]

    def swing(self, team: int, y: float, lean: float, delay: float, duration: float) -> None:
        """Steer a keeper along his line, and twist his rod."""
        self.swings[team] = Swing(
            self.t + delay, duration, self.data.ctrl[2 * team : 2 * team + 2].copy(), np.array([y, lean])
        )

    def _note(self) -> None:
        if self.tick >= len(self.record):
            self.record = np.concatenate([self.record, np.zeros_like(self.record[: 30 * RATE])])
        row = self.record[self.tick]
        row[:, :3], row[:, 3:] = self.data.xpos[1:], self.data.xquat[1:]
        for piece in self.gone:
            row[piece] = self.record[self.tick - 1, piece]
            row[piece, 2] = GONE

    def _drop_strays(self) -> None:
        for piece in np.flatnonzero(
            (np.abs(self.record[self.tick, :, :2]) > self.pitch.table + 10).any(axis=1)
        ).tolist():
            if piece not in self.gone:
                position, velocity = self._state(piece)
                position[:] = [40 * piece, 2000, self.pitch.ball * (piece == self.ball), 1, 0, 0, 0]
                velocity[:] = 0
                self.gone |= {piece}

    def run(self, seconds: float, until_rest: bool = False) -> list[Contact]:
        """Advance, and return each fresh contact. At rest, the ball is still and figures at most wobble."""
        contacts: list[Contact] = []
        seen: dict[tuple[int, ...], int] = {}
        start = self.tick
        for _ in range(round(seconds * RATE)):
            self._steer_keepers()
            self._curl(contacts)
            for _ in range(SUBSTEPS):
                mujoco.mj_step(self.model, self.data)
                if self.data.ncon:
                    contacts += self._fresh_contacts(seen)
            self.tick += 1
            self._note()
            if self.tick % 5 == 0:
                self._drop_strays()
            if until_rest and self.tick % 20 == 0 and self.tick - start > 200 and self._at_rest():
                break
        return contacts

    def _steer_keepers(self) -> None:
        for team, (begin, duration, old, new) in list(self.swings.items()):
            self.data.ctrl[2 * team : 2 * team + 2] = old + (new - old) * ease((self.t - begin) / duration)
            if self.t > begin + duration + 0.06:
                del self.swings[team]

    def _curl(self, contacts: list[Contact]) -> None:
        for piece, bend in list(self.bends.items()):
            speeds = self._state(piece)[1]
            velocity = complex(*speeds[:2])
            if abs(velocity) < CURL_ENDS or any(c.other(piece) is not None for c in contacts):
                del self.bends[piece]
            else:
                velocity *= cmath.exp(1j * bend * abs(velocity) / RATE)
                speeds[:2] = velocity.real, velocity.imag

    def _fresh_contacts(self, seen: dict[tuple[int, ...], int]) -> list[Contact]:
        """`seen` holds the tick at which each pair last touched, and is brought up to date."""
        contacts = []
        for g, h in self.data.contact.geom.tolist():
            if g and h:  # geom 0 is the cloth
                pair = tuple(sorted((int(self.owner[g]), int(self.owner[h]))))
                if self.tick - seen.get(pair, -99) > 15:
                    contacts.append(Contact(self.t, *pair))
                seen[pair] = self.tick
        return contacts

    def _at_rest(self) -> bool:
        recent = self.record[self.tick - 180 : self.tick + 1 : 10, :, :3]
        ball = np.ptp(recent[-8:, self.ball], axis=0).max()
        figures = np.ptp(recent, axis=0)[: self.ball].max()
        return not self.swings and ball < 0.05 and figures < (3.0 if self.play.bases == "classic" else 0.5)

    def overwrite(self, piece: int, tick: int, poses: np.ndarray) -> None:
        """Replace a piece's record from `tick` on, because a hand moved it. It stays in the last pose."""
        self.record[tick : tick + len(poses), piece] = poses
        self.record[tick + len(poses) : self.tick + 1, piece] = poses[-1]
