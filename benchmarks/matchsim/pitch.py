"""The table's dimensions and the numbering of its pieces. The origin is the centre spot."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from benchmarks.matchsim.switches import Play

TEAMS = ("home", "away")
KEEPERS, BALL, PIECES = (20, 21), 22, 23  # 0-9 are home's outfield figures and 10-19 away's
GOAL_WIDTH, GOAL_HEIGHT, GOAL_DEPTH, POST = 125.0, 60.0, 52.0, 2.0
FIGURE_HEIGHT, BODY_RADIUS, ROD, FENCE_HEIGHT = 32.0, 3.0, 170.0, 28.0


def outfield(team: int) -> range:
    return range(10 * team, 10 * team + 10)


def team_of(piece: int) -> int:
    return piece - 20 if piece in KEEPERS else piece // 10


def forward(team: int) -> int:
    """The sign of x in which a team attacks."""
    return 1 - 2 * team


class Table(ABC):
    """What the games' pitches share. The figures are numbered first, and the ball last."""

    length: float
    width: float
    line: float
    run_off: float
    base: float  # radius
    base_height: float
    ball: float  # radius; a rugby ball's shorter one
    side: int  # figures a side, keepers apart

    @property
    def figures(self) -> int:
        return 2 * self.side

    @property
    @abstractmethod
    def ball_piece(self) -> int: ...

    @property
    @abstractmethod
    def grips(self) -> np.ndarray:
        """The height at which each piece is pinched."""

    @property
    @abstractmethod
    def tops(self) -> np.ndarray:
        """The height by which each piece is drawn over or under the others."""

    @property
    def half(self) -> np.ndarray:
        return np.array([self.length / 2, self.width / 2])

    @property
    def cloth(self) -> np.ndarray:
        return np.asarray(self.half + self.run_off)

    @property
    def table(self) -> np.ndarray:
        return np.asarray(self.cloth + 45)

    def team(self, team: int) -> range:
        return range(self.side * team, self.side * (team + 1))


AnyPitch = TypeVar("AnyPitch", bound=Table)


@dataclass(frozen=True)
class Pitch(Table):
    """A football pitch. Length and width run between the outer edges of the lines."""

    length: float
    width: float
    line: float
    run_off: float
    circle: float
    box: tuple[float, float]  # the penalty area's depth and width
    six: tuple[float, float]  # the goal area's
    spot: float
    base: float  # radius
    base_height: float
    keeper: float = 6.5  # the radius of his base
    ball: float = 11.0  # radius

    @classmethod
    def drawn(cls, rng: np.random.Generator, play: Play) -> "Pitch":
        classic = play.bases == "classic"
        base = 9.5 if classic else 10.5
        length, width = [(1220, 810), (1200, 780), (1140, 740)][rng.integers(3)]
        return cls(
            length,
            width,
            line=float(rng.choice([2.0, 2.5, 3.0])),
            run_off=int(rng.integers(80, 96)),
            circle=int(rng.integers(85, 100)),
            box=(int(rng.integers(160, 181)), int(rng.integers(400, 480))),
            six=(int(rng.integers(55, 68)), int(rng.integers(225, 256))),
            spot=int(rng.integers(112, 128)),
            base=base,
            base_height=7.0,
            keeper=6.5 if play.small_keeper else base,
        )

    game = "football"
    side = 10
    ball_piece = BALL
    grips = np.array([24] * BALL + [0])
    tops = np.array([5] * BALL + [0])

    @property
    def ball_long(self) -> float:
        return self.ball

    @property
    def measures(self) -> dict[str, str | float]:
        return {
            "game": self.game,
            "length": self.length,
            "width": self.width,
            "base": 2 * self.base,
            "ball": f"{2 * self.ball:g}",
        }

    def inside_area(self, x: float, radius: float, end: int) -> float:
        """How far something is inside the shooting area at the end whose sign is `end`."""
        return end * x - radius - self.length / 4 - self.line / 2
