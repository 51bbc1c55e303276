"""What can be measured about one flick at an oval ball, and the state of play that the rulings pass on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.matchsim import flick as flicks
from benchmarks.matchsim.flick import MARGIN, require
from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.pitch import BODY_RADIUS, FIGURE_HEIGHT, TEAMS
from benchmarks.matchsim.rugby import oval
from benchmarks.matchsim.rugby.pitch import CLOSE, Pitch
from benchmarks.matchsim.take import RATE


@dataclass(frozen=True)
class Turn:
    """Who plays next, and under what limits."""

    team: int
    phase: str  # play, receive, loose or in_goal; or the restart about to be taken
    runner: int | None = None
    run: int = 0  # his flicks so far
    interfered: bool = False  # with this run (R30)
    passer: int | None = None
    barred: frozenset[int] = frozenset()  # figures that may not gather (R12, R31, R39)


Ruling = flicks.Ruling[Turn]


class Flick(flicks.Motion[Pitch]):
    """A flick at an oval ball."""

    @property
    def ball(self) -> int:
        return self.pitch.ball_piece

    @property
    def track(self) -> np.ndarray:
        return self.path[:, self.ball]

    def rim(self, figure: int) -> np.ndarray:
        """The middle of a base's rim at each tick: it moves when the figure leans."""
        w, x, y, z = self.path[:, figure, 3:].T
        return np.asarray(
            self.path[:, figure, :2] + 2 * np.c_[x * z + w * y, y * z - w * x] * (self.pitch.base_height - 1)
        )

    def place(self, figure: int) -> np.ndarray:
        """Where a figure ends, in the middle of any wobble."""
        return np.asarray(self.rim(figure)[-150:].mean(axis=0))

    def rest(self, piece: int) -> float:
        if piece != self.ball:
            return super().rest(piece)
        axes = oval.long_axis(self.track) * self.pitch.ball_long
        turning = np.flatnonzero(np.linalg.norm(axes - axes[-1], axis=1) > 0.2)
        return max(super().rest(piece), self.t + (turning[-1] if len(turning) else 0) / RATE)

    def gaps(self, mover: int, figure: int) -> np.ndarray:
        pitch, at = self.pitch, self.rim(figure)
        if mover != self.ball:
            return np.asarray(np.linalg.norm(self.rim(mover) - at, axis=1) - 2 * pitch.base)
        gaps = np.linalg.norm(self.track[:, :2] - at, axis=1) - pitch.base - pitch.ball_long
        near, under = gaps < 10, self.track[:, 2] - pitch.ball_long
        gaps[near] = oval.gap(pitch, self.track[near], at[near])
        return np.asarray(
            gaps + (under > pitch.base_height) * (pitch.base - BODY_RADIUS) + (under > FIGURE_HEIGHT) * 99
        )

    def final_gap(self, figure: int) -> float:
        return float(oval.gap(self.pitch, self.track[-1], self.place(figure)))

    def close(self, figure: int) -> bool:
        require((self.path[-1, figure, 4:6] ** 2).sum() < 0.25, "gap to a fallen figure")
        require(abs(self.final_gap(figure) - CLOSE) > MARGIN, "two inches exactly")
        return self.final_gap(figure) < CLOSE

    def over(self, x: float, end: int) -> bool:
        """Whether the ball ends wholly beyond the line at `x` from halfway, towards the sign `end`."""
        beyond = (
            end * self.track[-1, 0]
            - oval.extent(self.pitch, self.track[-1], np.array([1, 0]))
            - x
            - self.pitch.line / 2
        )
        require(abs(beyond) > MARGIN, "ball on the line")
        return bool(beyond > 0)

    def exit(self) -> tuple[float, int, float] | None:
        """When the ball was first wholly over a boundary, across which axis, and how far it went."""
        over = np.abs(self.track[:, :2]) - self.pitch.half - oval.extent(self.pitch, self.track, np.eye(2))
        out = np.flatnonzero(over.max(axis=1) > 0)
        if not len(out):
            require(over.max() < -MARGIN, "ball on the line")
            return None
        axis = int(over[out[0]].argmax())
        back = np.flatnonzero(over[out[0] :, axis] <= 0)
        margin = float(over[out[0] : out[0] + back[0] if len(back) else None, axis].max())
        require(margin > MARGIN, "ball on the line")
        return self.t + out[0] / RATE, axis, margin

    def call(self, kind: str, team: int, rule: str, known: float | None = None, **more: Any) -> Entry:
        """Unless `known` is given, the call is judged at rest."""
        known = known or max(self.rest(piece) for piece in (self.ball, self.figure))
        more = {
            key: np.round(np.float64(value), 2).tolist()
            if isinstance(value, np.ndarray | np.floating | float)
            else value
            for key, value in more.items()
        }
        return {
            "call": kind,
            "team": TEAMS[team],
            "t": round(self.t, 3),
            "known": round(float(known), 3),
            "rule": rule,
            **more,
        }
