"""A saved match: where every piece was, what the hands had to do, and the true rulings.

It holds nothing about the picture, so one take can be filmed in many ways.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.matchsim.log import Log
from benchmarks.matchsim.pitch import Pitch
from benchmarks.matchsim.rugby import pitch as rugby
from benchmarks.matchsim.switches import Play

RATE = 1000
"""Poses a second."""
GONE = -1000.0
"""The height recorded for a piece that has fallen off the table."""


def has_fallen(poses: np.ndarray) -> np.ndarray:
    """Whether a figure in each pose leans by more than 60 degrees."""
    return np.asarray(1 - 2 * (poses[..., 4] ** 2 + poses[..., 5] ** 2) < 0.5)


@dataclass
class Take:
    seed: int
    play: Play
    pitch: Pitch | rugby.Pitch
    poses: np.ndarray  # [millisecond, piece, position and quaternion]
    log: Log  # flicks, carries, guards, calls, touches, score, rerolls

    @property
    def seconds(self) -> float:
        return (len(self.poses) - 1) / RATE

    def at(self, t: float) -> np.ndarray:
        tick = min(max(t * RATE, 0), len(self.poses) - 1.001)
        old, new = self.poses[int(tick)], self.poses[int(tick) + 1]
        steady = ((old[:, 2] == GONE) == (new[:, 2] == GONE)) & ((old[:, 3:] * new[:, 3:]).sum(axis=1) > 0)
        return np.asarray(old + (new - old) * (tick % 1 * steady[:, None]))

    def set_up(self) -> "Take":
        """The teams lined up for calibration, which need not be how the passage starts."""
        return (
            replace(self, poses=np.array([self.log["set_up"]] * 2, np.float32))
            if "set_up" in self.log
            else self
        )

    def save(self, path: Path) -> None:
        about = {"seed": self.seed, "play": asdict(self.play), "pitch": asdict(self.pitch), "log": self.log}
        with path.open("wb") as file:
            np.savez_compressed(file, poses=self.poses.transpose(1, 2, 0), about=json.dumps(about))

    @classmethod
    def load(cls, path: Path) -> "Take":
        with np.load(path) as file:
            about = json.loads(str(file["about"]))
            poses = np.ascontiguousarray(file["poses"].transpose(2, 0, 1))
        pitch = rugby.Pitch(**about["pitch"]) if "game" in about["pitch"] else Pitch(**about["pitch"])
        return cls(about["seed"], Play(**about["play"]), pitch, poses, about["log"])
