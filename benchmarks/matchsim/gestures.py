"""How one player's hands and feet move, so as to do what the take says was done."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from benchmarks.matchsim.hand import FANNED, INDEX_TIP, OPEN, POINTING, RESTING, THUMB_TIP, TUCKED, Hand
from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.pitch import (
    BODY_RADIUS,
    FIGURE_HEIGHT,
    GOAL_DEPTH,
    GOAL_HEIGHT,
    GOAL_WIDTH,
    KEEPERS,
    ROD,
    TEAMS,
    Table,
    forward,
)
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import Take
from benchmarks.matchsim.vectors import Vector, bearing, ease, heading, unit, wrap

SAFE = 52.0  # hands travel this far above where they work, clear of the figures


def pose(wrist: Vector, yaw: float, pitch: float, roll: float, shape: np.ndarray) -> np.ndarray:
    """A hand's place, turn and shape as one row, called a key, so that two can be blended."""
    return np.asarray(np.r_[wrist, yaw, pitch, roll, shape.ravel()])


def turn_of(key: np.ndarray, left: bool = False) -> np.ndarray:
    return Rotation.from_euler("ZYX", key[3:6]).as_matrix() * [1, -1 if left else 1, 1]


def shape_of(key: np.ndarray) -> np.ndarray:
    return key[6:].reshape(5, 4)


def shifted(key: np.ndarray, by: Vector) -> np.ndarray:
    return np.asarray(np.r_[key[:3] + by, key[3:]])


def intrusion(points: np.ndarray, poses: np.ndarray, pitch: Table) -> np.ndarray:
    """How deep the deepest of these points lies inside each piece."""
    points = points[points[:, 2] < poses[:, 2].max() + FIGURE_HEIGHT + 2]
    offset = points[:, None] - poses[:, :3]
    up = Rotation.from_quat(poses[:, 3:], scalar_first=True).apply([0, 0, 1])
    height = (offset * up).sum(axis=2)
    out = np.linalg.norm(offset - height[..., None] * up, axis=2)
    depth = np.maximum(
        *(
            np.minimum(np.minimum(r - out, h - height), height)
            for r, h in ((pitch.base, pitch.base_height), (BODY_RADIUS, FIGURE_HEIGHT))
        )
    )
    depth[:, -1] = pitch.ball - np.linalg.norm(offset[:, -1], axis=1)
    return np.asarray(depth.max(axis=0, initial=0))


class Player:
    """Plans his whole passage at once. `right` and `left` then give each hand's pose at any time."""

    def __init__(self, take: Take, team: int, look: Look, hand: Hand, camera_at: np.ndarray) -> None:
        self.take = take
        self.team = team
        self.look = look
        self.hand = hand
        self.pitch = take.pitch
        self.camera_at = camera_at
        self.rng, self.brisk = np.random.default_rng([take.seed, 7, team]), take.play.pace == "club"
        self.size, self.habit = self.rng.uniform(0.9, 1.03), self.rng.uniform(0.25, 0.75)
        self.pinches = {False: hand.pinch(19), True: hand.pinch(14 + 2 * self.pitch.ball)}
        self.guards = [(g["t"], g["held"]) for g in take.log["guards"] if g["team"] == team]
        jobs = sorted(
            (j for j in take.log["flicks"] + take.log["carries"] if j["team"] == TEAMS[team]),
            key=lambda j: j["t"],
        )
        self.stance = self._walk(jobs)
        self.keys = [(0.0, self._waiting(0, None)), (0.5, self._waiting(0, None))]
        for job in jobs:
            if "figure" in job:
                self._flick(job)
            else:
                self._carry(job)
        self._add(self.keys[-1][0] + 0.6, self._waiting(take.seconds, None))
        self._add(take.seconds + 5, self.keys[-1][1])
        self.right = PchipInterpolator([t for t, _ in self.keys], np.array([key for _, key in self.keys]))

    def _round_table(self, angle: float | np.ndarray, beyond: float) -> np.ndarray:
        ray = np.stack([np.cos(angle), np.sin(angle)], axis=-1)
        return np.asarray(
            ray / (((ray / (self.pitch.table + beyond)) ** 8).sum(axis=-1, keepdims=True)) ** (1 / 8)
        )

    def hips(self, t: float) -> np.ndarray:
        return self._round_table(self.stance(max(t, 0))[0], 130)

    def guarding(self, t: float) -> float:
        return float(sum(ease((t - since) / 0.65) * (1 if held else -1) for since, held in self.guards))

    def _walk(self, jobs: list[Entry]) -> PchipInterpolator:
        """Where he stands and how far he peers: behind his flicks, on his side, and off the camera stand."""
        end = np.array([-forward(self.team) * self.pitch.table[0], 0])
        home = bearing(np.add(end, [0, -forward(self.team) * 1000]))
        angles = home + np.linspace(-2.2, 2.2, 89)
        places, keys = self._round_table(angles, 130), [(0.0, home, 0.0)]
        for job in sorted(
            jobs + [{"t": since + 0.7} for since, held in self.guards if held], key=lambda j: j["t"]
        ):
            piece, t, (before, old, _) = job.get("figure", job.get("piece")), job["t"], keys[-1]
            reach = (end if piece is None else self.take.at(t)[piece, :2]) - places
            cost = (
                (np.linalg.norm(reach, axis=1) / 650) ** 4
                + 0.25 * (angles - home) ** 2
                + 0.15 * (np.abs(angles - old) > 0.03)
            )
            cost += (np.abs(angles - old) / max(t - before - 0.3, 0.1)) ** 2 * 1.2 + self.guarding(t) * (
                np.linalg.norm(places - end, axis=1) / 330
            ) ** 2
            cost += 3 * np.exp(-((np.linalg.norm(places - self.camera_at[:2], axis=1) / 400) ** 4))
            if "angle" in job:
                cost += 0.55 * wrap(np.arctan2(reach[:, 1], reach[:, 0]) - job["angle"]) ** 2
            here, peer = angles[cost.argmin()], self.rng.uniform(40, 200) if "angle" in job else 40
            keys += [(time, here, peer) for time in (t - 0.25, t + 0.1) if time > before + 0.3]
        keys += [(keys[-1][0] + 1.5, keys[-1][1], 0.0), (self.take.seconds + 9, keys[-1][1], 0.0)]
        return PchipInterpolator(np.array(keys)[:, 0], np.array(keys)[:, 1:])

    def points(self, key: np.ndarray, left: bool = False) -> np.ndarray:
        return np.asarray(self.hand.skin(shape_of(key))[0] * self.size @ turn_of(key, left).T + key[:3])

    def _add(self, t: float, key: np.ndarray) -> None:
        before, old = self.keys[-1]
        if t > before + 0.004:
            self.keys.append((t, np.r_[key[:3], old[3] + wrap(key[3] - old[3]), key[4:]]))

    def _waiting(self, t: float, near: np.ndarray | None) -> np.ndarray:
        hips = self.hips(t)
        inwards = unit(-hips if near is None else near - hips)
        wrist = hips + np.array([inwards[1], -inwards[0]]) * 150 - inwards * 90
        if near is not None and self.look.hovering:
            reach = np.clip(
                np.linalg.norm(near - hips) - self.rng.uniform(280, 420),
                0,
                np.inf if self.look.crowding else 220,
            )
            wrist = hips + inwards * reach + self.rng.normal(0, 25, 2)
        return pose([*wrist, self.rng.uniform(150, 200)], bearing(inwards), 0.25, 0.25, OPEN)

    def _approach(self, arrive: float, key: np.ndarray, near: np.ndarray) -> None:
        """Come down on `key` from above, having waited at a distance if there was time."""
        left = self.keys[-1][0]
        if arrive - left > 1.25:
            self._add(left + 0.45, self._waiting(left + 0.45, near))
            self._add(arrive - 0.7, self._waiting(arrive - 0.7, near))
        elif (
            not self.look.crowding
            and arrive - left > 0.7
            and any(left < f["t"] < arrive for f in self.take.log["flicks"])
        ):
            last = self.keys[-1][1]
            # Making way for the other player's flick.
            aside = shifted(last, np.r_[unit(self.hips(left) - last[:2]) * 170, 40])
            self._add(left + 0.25, aside)
            self._add(arrive - 0.42, aside)
        self._add(arrive - min(0.2, (arrive - left) * 0.4), shifted(key, [0, 0, SAFE]))
        self._add(arrive, key)

    def _trouble(self, key: np.ndarray, poses: np.ndarray, held: int | None = None) -> float:
        points = self.points(key)
        depth = np.maximum(
            intrusion(points, poses, self.pitch), intrusion(np.add(points, [0, 0, 12]), poses, self.pitch)
        )
        x, y, z = np.abs(points[:, 0]) - self.pitch.length / 2, np.abs(points[:, 1]), points[:, 2]
        in_goal = (x > -3) & (x < GOAL_DEPTH) & (y < GOAL_WIDTH / 2 + 4) & (z < GOAL_HEIGHT + 4)
        return float(
            np.delete(depth, [] if held is None else held).max() + max(0, -z.min() - 1) + in_goal.sum() / 30
        )

    def _cocked(self, t: float, figure: int, angle: float) -> np.ndarray:
        """The nail on the cloth just behind the base, and the rest of the hand clear of every piece."""
        rng, poses, tried = self.rng, self.take.at(t - 0.002), []
        twist = np.clip(wrap(bearing(poses[figure, :2] - self.hips(t)) - angle) * 0.4, -0.55, 0.55)
        for attempt in range(30):
            if self.look.hands_above:
                shape = (FANNED if rng.random() < self.habit + attempt * 0.03 else TUCKED) + rng.normal(
                    0, 3, (5, 4)
                )
                tilt = np.radians(rng.uniform(32, 56) - attempt * 0.5)
            else:
                shape = POINTING + rng.normal(0, 2, (5, 4))
                tilt = np.radians(rng.uniform(14, 22) + attempt * 0.7)
            key = pose(
                [0, 0, 0],
                angle + twist + rng.normal(0, 0.08 + attempt * 0.012),
                tilt,
                rng.normal(-0.12, 0.1),
                shape,
            )
            tip = self.points(key)[self.hand.fingertip]
            tip, ahead = tip[tip[:, 2] < tip[:, 2].min() + 9], heading(angle)
            middle = tip[:, :2].mean(axis=0)
            nail = middle + ahead * ((tip[:, :2] - middle) @ ahead).max()
            key[:3] = *(poses[figure, :2] - ahead * (self.pitch.base + 1.0) - nail), 0.3 - tip[:, 2].min()
            tried.append((self._trouble(key, poses), key))
            if tried[-1][0] < 0.05:
                break
        return min(tried, key=lambda pair: pair[0])[1]

    def _flick(self, job: Entry) -> None:
        rng, t, figure, ahead = self.rng, job["t"], job["figure"], np.r_[heading(job["angle"]), 0]
        at, key = self.take.at(t)[figure, :2], self._cocked(t, figure, job["angle"])
        still = max(
            [0] + [j["end"] for j in self.take.log["flicks"] + self.take.log["carries"] if j["t"] < t]
        )
        spare = t - max(self.keys[-1][0] + 0.3, still + (-0.1 if self.look.crowding else 0.35))
        hold = np.clip(
            rng.uniform(*((0.15, 0.6) if self.brisk else (0.35, 1.5))) if self.look.hovering else 0.35,
            0.06,
            max(spare, 0.06),
        )
        if self.look.hovering and spare > 1.3 and rng.random() < 0.3:
            feint, hold = shifted(self._cocked(t, figure, job["angle"] + rng.normal(0, 0.3)), -3 * ahead), 0.3
            self._approach(t - spare + 0.1, feint, at)
            self._add(t - 0.9, feint)
            self._add(t - 0.7, shifted(feint, [0, 0, SAFE]))
        self._approach(t - hold, shifted(key, -2.5 * ahead), at)
        self._add(t - 0.02, shifted(key, -ahead))
        self._add(t, key)
        follow = min(0.45 * np.linalg.norm(self.take.at(t + 0.05)[figure, :2] - at), 28)
        snapped = key.copy()
        shape_of(snapped)[1, 2:] -= np.degrees(follow / 45) * np.array([0.85, 0.4])
        linger = (
            rng.uniform(0.02, 0.1 if self.brisk else 0.3)
            if self.look.hovering and job["speed"] < 900
            else 0.02
        )
        if not self.look.crowding and any(t < f["t"] < t + 1.0 for f in self.take.log["flicks"]):
            linger = 0.02
        self._add(t + 0.05, snapped)
        self._add(t + 0.05 + linger, snapped)
        self._add(t + 0.2 + linger, shifted(snapped, [0, 0, SAFE] - 22 * ahead))

    def _pinching(
        self, place: np.ndarray, yaw: float, ball: bool, left: bool = False, tucked: bool = False
    ) -> np.ndarray:
        """To drop or toss the ball, he keeps his hand level and his spare fingers `tucked` out of the way."""
        key = pose(
            [0, 0, 0],
            yaw,
            *(
                (0.05, 0.3, np.r_[self.pinches[ball][:2], TUCKED[2:]])
                if tucked
                else (0.65, 0, self.pinches[ball])
            ),
        )
        between = sum(self.hand.joint(shape_of(key), tip) for tip in (THUMB_TIP, INDEX_TIP)) / 2 * self.size
        return shifted(key, place - turn_of(key, left) @ between)

    def _carry(self, job: Entry) -> None:
        piece = job["piece"]
        times = np.linspace(job["t"] + 0.001, job["end"], int((job["end"] - job["t"]) / 0.04))
        poses = np.array([self.take.at(t)[piece] for t in times])
        grips = poses[:, :3] + Rotation.from_quat(poses[:, 3:], scalar_first=True).apply(
            [0, 0, self.pitch.grips[piece]]
        )
        grips[:, 2] = np.maximum(grips[:, 2] + 2, 11)

        def best_yaw(k: int) -> float:
            yaws = bearing(grips[k, :2] - self.hips(times[k])) + np.array(
                [0.2, 0.6, -0.3, 1.0, -0.8, 1.5, -1.3]
            )
            ball, poses = piece == self.pitch.ball_piece, self.take.at(times[k])
            troubles = [
                round(self._trouble(self._pinching(grips[k], yaw, ball), poses, piece)) for yaw in yaws
            ]
            return float(yaws[np.argmin(troubles)])

        first = best_yaw(0)
        yaws = first + wrap(best_yaw(-1) - first) * ease(np.linspace(-0.3, 1.3, len(times)))
        keys = [
            self._pinching(grip, yaw, piece == self.pitch.ball_piece, tucked="let_go" in job)
            for grip, yaw in zip(grips, yaws, strict=True)
        ]
        self._approach(times[0] - 0.05, keys[0], grips[0, :2])
        for t, key in zip(times, keys, strict=True):
            self._add(t, key)
        self._add(times[-1] + 0.04, keys[-1])
        self._add(times[-1] + 0.17, shifted(keys[-1], [0, 0, SAFE]))

    def left(self, t: float) -> np.ndarray:
        """The other hand: on the table's edge or by his side, or on the keeper's rod."""
        edge = self._round_table(self.stance(max(t, 0))[0] - 0.27, 0)
        yaw, out = bearing(-edge) - 0.75, unit(edge)
        wrist = np.r_[edge + out * 80, 42] if self.look.resting_hands else np.r_[edge + out * 420, 60]
        resting, grip = pose(wrist, yaw, 0.08, 0, RESTING), self.guarding(t)
        if grip < 1e-6:
            return resting
        handle = self.take.at(t)[KEEPERS[self.team], :3] + [-forward(self.team) * (ROD - 25), 0, 11]
        holding = self._pinching(handle, np.pi * self.team - 0.4, False, left=True)
        holding[3] = yaw + wrap(holding[3] - yaw)
        return shifted(resting + (holding - resting) * grip, [0, 0, 400 * grip * (1 - grip)])
