"""Where a rugby player stands his figures, and what he tries next."""

import numpy as np

from benchmarks.matchsim.finger import Finger, Plan, clearance
from benchmarks.matchsim.pitch import forward
from benchmarks.matchsim.rugby import oval
from benchmarks.matchsim.rugby.flick import Turn
from benchmarks.matchsim.rugby.oracle import lead
from benchmarks.matchsim.rugby.pitch import CLOSE, Pitch
from benchmarks.matchsim.vectors import bearing, heading, unit, wrap

CARRY = 0.00075, 0.0005, 0.00042
"""The ball's run over the square of the figure's speed: struck on the side, aslant and on the point."""


class Bots(Finger[Pitch]):
    def formation(self, team: int, spot: np.ndarray, depth: float) -> np.ndarray:
        """Forwards bunched `depth` behind a spot, backs slanting away to the wings, and a full-back."""
        pitch, wide = self.pitch, -np.sign(spot[1] or 1)
        if pitch.side == 7:
            offsets = [(0, -70), (8, -15), (0, 50), (55, 20), (75, 125), (105, 215), (185, -40)]
        else:
            offsets = [
                (0, -150),
                (0, -95),
                (8, -40),
                (0, 45),
                (42, -125),
                (45, -65),
                (40, 85),
                (60, -5),
                (95, 35),
                (85, 120),
                (105, 180),
                (130, 240),
                (150, 295),
                (120, -215),
                (225, 10),
            ]
        places = np.add(offsets, [depth, 0]) + self.rng.normal(0, 7, (pitch.side, 2))
        return np.asarray(np.clip(spot + places * [-forward(team), wide], 25 - pitch.half, pitch.half - 25))

    def _risk(self, at: np.ndarray, figure: int, end: np.ndarray) -> bool:
        return clearance(np.delete(at[:-1], figure, axis=0), at[figure], end) < 2 * self.pitch.base + 1

    def _at_ball(
        self, poses: np.ndarray, figure: int, angle: float, gap: float, run: float, kind: str
    ) -> Plan:
        carry = np.interp(abs(oval.long_axis(poses[-1]) @ heading(angle)), [0, 0.5, 1], CARRY)
        return self._struck(figure, angle, np.sqrt(run / carry + 2.1 * self.drag * gap), kind)

    def runners(self, poses: np.ndarray, turn: Turn) -> list[int]:
        """Who may run with the ball: it has to be ahead of him (R27)."""
        figures = self.pitch.team(turn.team) if turn.runner is None else [turn.runner]
        return [i for i in figures if lead(self.pitch, poses, i, turn.team) > 3]

    def drive(self, poses: np.ndarray, team: int, able: list[int], kind: str) -> tuple[float, Plan | None]:
        """The cheapest of many imagined runs or kicks, and its cost."""
        rng, pitch, at, end, options = self.rng, self.pitch, poses[:, :2], forward(team), []
        ball, rivals, care = at[-1], at[pitch.team(1 - team)], float(rng.random() > 0.2)
        to_try = pitch.goal_line + 45 - end * ball[0]
        for figure in sorted(able, key=lambda i: np.linalg.norm(at[i] - ball))[:3]:
            for sent in bearing(ball - at[figure]) + rng.uniform(-0.9, 0.9, 20):
                ghost = oval.ghost(pitch, poses[-1], heading(sent))
                astray = abs(wrap(sent - bearing([end, 0])))
                run = (
                    rng.uniform(220, 380)
                    if kind == "kick"
                    else to_try
                    if to_try < 95
                    else rng.uniform(*(25, 90) if self.play.close_control else (50, 90))
                )
                angle = bearing(ghost - at[figure])
                gap = float(np.linalg.norm(ghost - at[figure]))
                stop = ball + heading(sent) * run
                cut = abs(wrap(sent - angle))
                if cut < 0.9 and astray < 1.25 and self.finger_fits(at, figure, angle):
                    cost = (
                        gap / 60
                        + cut * (0.4 + gap / 90)
                        + astray
                        + rng.normal(0, 0.15)
                        + 1.5 * (kind == "run" and abs(stop[1]) > pitch.width / 2 - 25)
                    )
                    cost += care * (
                        2.2 * self._risk(at, figure, ghost)
                        + 2 * (clearance(rivals, ball, stop + heading(sent) * 15) < pitch.base + 14)
                    )
                    options.append((cost, figure, angle, gap, run / np.cos(cut) ** 2))
        return (min(options)[0], self._at_ball(poses, *min(options)[1:], kind)) if options else (np.inf, None)

    def aim_pass(self, poses: np.ndarray, team: int, passer: int) -> tuple[np.ndarray, float, float] | None:
        """Where to set the passer, and the bearing and length of a pass to just in front of a team-mate."""
        rng, pitch, end, at, options = self.rng, self.pitch, forward(team), poses[:, :2].copy(), []
        ball = at[-1]
        mates = [i for i in pitch.team(team) if i != passer and end * (at[i, 0] - at[-1, 0]) < -15]
        for mate in rng.choice(mates, 60) if mates else []:
            wanted = at[mate] + heading(bearing([end, 0]) + rng.normal(0, 0.6)) * rng.uniform(45, 130) - ball
            sent, run = unit(wanted), min(float(np.linalg.norm(wanted)), 230)
            stop = ball + sent * run
            at[passer] = oval.ghost(pitch, poses[-1], sent) - sent * rng.uniform(4, 9)
            others = np.delete(at[:-1], passer, axis=0)
            room = np.linalg.norm(
                others - at[passer], axis=1
            ).min() > 2 * pitch.base + 5 and self.finger_fits(at, passer, bearing(sent))
            if (
                room
                and run > 45
                and end * sent[0] < -0.2
                and (np.abs(stop) < [pitch.goal_line - 15, pitch.width / 2 - 25]).all()
            ):
                cost = (
                    np.linalg.norm(stop - at[mate]) / 90
                    + end * (ball[0] - stop[0]) / 90
                    + run / 300
                    + rng.normal(0, 0.2)
                )
                cost += 3 * (clearance(others, ball, stop) < pitch.base + 16) + self._risk(at, mate, stop)
                options.append((cost, tuple(at[passer]), bearing(sent), run))
        return (np.array(min(options)[1]), *min(options)[2:]) if options else None

    def pass_(self, poses: np.ndarray, passer: int, angle: float, run: float) -> Plan:
        return self._at_ball(
            poses,
            passer,
            angle + self.rng.normal(0, 0.05),
            float(oval.gap(self.pitch, poses[-1], poses[passer, :2])),
            run,
            "pass",
        )

    def gather(self, poses: np.ndarray, turn: Turn, able: list[int]) -> Plan | None:
        """Just hard enough to reach the ball; for a try, hard enough to follow it over the line."""
        pitch, at, end, options = self.pitch, poses[:, :2], forward(turn.team), []
        for figure in able:
            angle, gap = bearing(at[-1] - at[figure]), float(oval.gap(pitch, poses[-1], at[figure]))
            if self.finger_fits(at, figure, angle):
                behind = end * np.cos(angle)
                options.append(
                    (
                        gap / 60
                        + 4 * self._risk(at, figure, at[figure] + heading(angle) * gap)
                        - 0.5 * behind
                        + self.rng.normal(0, 0.3),
                        figure,
                        angle,
                        gap,
                    )
                )
        if not options:
            return None
        _, figure, angle, gap = min(options)
        short = (
            max(pitch.goal_line + 3 * pitch.base + 8 - end * at[-1, 0], 0)
            if turn.phase == "in_goal" and end * at[-1, 0] > 0
            else 0
        )
        reach = gap + self.rng.uniform(5, 10 if turn.phase == "in_goal" else 19) + 0.03 * gap + min(short, 20)
        return Plan(
            figure,
            angle + self.rng.normal(0, self.error),
            np.sqrt(2 * self.drag * reach) * np.exp(self.rng.normal(0, 0.05)),
            "gather",
        )

    def block(self, poses: np.ndarray, turn: Turn, able: list[int]) -> Plan | None:
        """A figure between the ball and the goal line."""
        rng, at, options = self.rng, poses[:, :2], []
        for figure in rng.choice(able, 30).tolist():
            target = at[-1] + heading(bearing([forward(turn.team), 0]) + rng.normal(0, 0.5)) * rng.uniform(
                40, 120
            )
            angle, run = bearing(target - at[figure]), float(np.linalg.norm(target - at[figure]))
            if (
                20 < run < 380
                and self.finger_fits(at, figure, angle)
                and (np.abs(target) < self.pitch.half).all()
            ):
                risk = (
                    clearance(np.delete(at, figure, axis=0), at[figure], target + heading(angle) * 6)
                    < 2 * self.pitch.base + 3
                )
                options.append((run / 100 + 3 * risk + rng.normal(0, 0.4), figure, angle, run))
        if not options:
            return None
        _, figure, angle, run = min(options)
        return self._struck(figure, angle, np.sqrt(2 * self.drag * run), "block")

    def to_go(self, at: np.ndarray, team: int, passer: int, receiver: int) -> float:
        """How much further back the passer must be to leave two clear inches behind the receiver (R17)."""
        return float(forward(team) * (at[passer, 0] - at[receiver, 0]) + CLOSE + 2 * self.pitch.base + 2)

    def retire(self, at: np.ndarray, team: int, passer: int, receiver: int) -> Plan | None:
        angle, run = bearing([-forward(team), 0]), self.to_go(at, team, passer, receiver) + 22
        return (
            self._struck(passer, angle, np.sqrt(2 * self.drag * run), "onside")
            if self.finger_fits(at, passer, angle)
            else None
        )
