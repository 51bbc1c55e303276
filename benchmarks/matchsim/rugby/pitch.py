"""The rugby table's dimensions and the numbering of its pieces.

They are home's figures, away's, two kickers, two sets of posts, the scrummer and the ball.
"""

from dataclasses import dataclass

import numpy as np

from benchmarks.matchsim.pitch import Table, forward
from benchmarks.matchsim.switches import Play

CLOSE = 50.8  # two inches
UPRIGHT, POST_HEIGHT, KICKER_BASE, KICKER_HEIGHT = 2.0, 150.0, 12.0, 58.0
SCRUMMER = np.array([25.0, 37.5, 28.0])  # its radii along and across the pitch, and its height
EXITS = np.radians([63, -63, 117, -117, 90, -90])  # two on each team's side, and the neutral ends


@dataclass(frozen=True)
class Pitch(Table):
    length: float  # between the dead-ball lines
    width: float
    line: float
    run_off: float
    in_goal: float
    posts: tuple[float, float]  # the clear width, and the height of the bar's underside
    posts_back: bool  # they stand on the dead-ball line until they are needed (R3)
    side: int
    base: float  # radius
    base_height: float = 7.0
    ball: float = 7.0  # the short radius
    ball_long: float = 11.0
    game: str = "rugby"

    @classmethod
    def drawn(cls, rng: np.random.Generator, play: Play, side: int) -> "Pitch":
        length, width = [(1220, 700), (1180, 740), (1140, 690)][rng.integers(3)]
        return cls(
            length,
            width,
            line=float(rng.choice([2.0, 2.5, 3.0])),
            run_off=int(rng.integers(80, 96)),
            in_goal=int(rng.integers(95, 116)),
            posts=(int(rng.integers(62, 86)), int(rng.integers(42, 52))),
            posts_back=bool(rng.random() < 0.75),
            side=side,
            base=9.5 if play.bases == "classic" else 10.5,
        )

    @property
    def scrummer(self) -> int:
        return self.figures + 4

    @property
    def ball_piece(self) -> int:
        return self.figures + 5

    @property
    def goal_line(self) -> float:
        """The x of the middle of its paint."""
        return self.length / 2 - self.in_goal

    @property
    def yard(self) -> float:
        return self.goal_line / 55

    @property
    def measures(self) -> dict[str, str | float]:
        return {
            "game": self.game,
            "length": self.length,
            "width": self.width,
            "base": 2 * self.base,
            "ball": f"{2 * self.ball_long:g}x{2 * self.ball:g}",
            "posts": "{}x{}".format(*self.posts),
        }

    @property
    def grips(self) -> np.ndarray:
        return np.asarray(np.r_[[24] * self.figures, 48, 48, [self.posts[1]] * 2, SCRUMMER[2], 0])

    @property
    def tops(self) -> np.ndarray:
        return np.asarray(np.r_[[5] * self.figures, 15, 15, [self.posts[1]] * 2, SCRUMMER[2], 0])

    def kicker(self, team: int) -> int:
        return self.figures + team

    def goal(self, team: int) -> int:
        """The posts that a team defends."""
        return self.figures + 2 + team

    def forwards(self, team: int) -> range:
        return self.team(team)[: 3 if self.side == 7 else 8]

    def backs(self, team: int) -> range:
        return self.team(team)[len(self.forwards(team)) :]

    def parking(self, piece: int) -> np.ndarray:
        """Where a kicker, a set of posts or the scrummer waits."""
        if piece == self.scrummer:
            return np.array([-0.2 * self.length, self.width / 2 + self.run_off - 30])
        team = (piece - self.figures) % 2
        x = (
            self.length / 2 + 52
            if piece == self.kicker(team)
            else self.length / 2 - self.line / 2
            if self.posts_back
            else self.goal_line
        )
        return np.array([-forward(team) * x, 0.0])
