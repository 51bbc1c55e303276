"""A flick as a player means it, and how well his finger carries it out."""

from dataclasses import dataclass
from typing import Generic

import numpy as np

from benchmarks.matchsim.pitch import GOAL_WIDTH, AnyPitch
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.vectors import heading
from benchmarks.matchsim.world import GRAVITY, SLIDE


@dataclass
class Plan:
    figure: int
    angle: float
    speed: float
    kind: str
    aim_y: float = 0.0  # of a shot, on the goal line
    bend: float = 0.0  # of its path, in radians a millimetre, to the left


def clearance(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> float:
    """The least distance from any of the points to a segment."""
    span = end - start
    along = np.clip((points - start) @ span / max(span @ span, 1e-9), 0, 1)
    return float(np.linalg.norm(points - start - along[:, None] * span, axis=1).min())


class Finger(Generic[AnyPitch]):
    """What the bots of both games share."""

    def __init__(self, pitch: AnyPitch, play: Play, rng: np.random.Generator) -> None:
        self.pitch, self.play, self.rng = pitch, play, rng
        self.drag = SLIDE[play.bases] * GRAVITY
        self.error = np.radians(2.0 if play.pace == "club" else 3.0)

    def finger_fits(self, at: np.ndarray, figure: int, angle: float) -> bool:
        near, far = (at[figure] - heading(angle) * (self.pitch.base + d) for d in (9, 30))
        in_goal = abs(far[0]) > self.pitch.length / 2 - 25 and abs(far[1]) < GOAL_WIDTH / 2 + 20
        return (
            clearance(np.delete(at, figure, axis=0), near, far) > self.pitch.base + 11
            and not in_goal
            and (np.abs(near) < self.pitch.cloth - 12).all()
        )

    def _struck(self, figure: int, angle: float, speed: float, kind: str) -> Plan:
        fluff = 2.5 if self.rng.random() < 0.2 else 1.0
        return Plan(
            figure,
            angle + self.rng.normal(0, self.error * fluff),
            speed * np.exp(self.rng.normal(0.03 * fluff, 0.08 * fluff)),
            kind,
        )

    def spin(self, plan: Plan) -> np.ndarray:
        """The nail never strikes dead centre; now and then it catches the figure high and tips it."""
        rng, (x, y) = self.rng, heading(plan.angle)
        tip = rng.uniform(45, 70) if self.play.toppling and rng.random() < 0.06 else rng.normal(0, 5)
        return np.asarray(
            np.array([-y, x, 0]) * tip
            + np.array([x, y, 0]) * rng.normal(0, 6)
            + [0, 0, rng.normal(0, 10 + plan.speed / 60)]
        )
