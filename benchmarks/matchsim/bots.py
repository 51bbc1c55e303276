"""Where a football player stands his figures, and what he tries next."""

from dataclasses import replace

import numpy as np

from benchmarks.matchsim.finger import Finger, Plan, clearance
from benchmarks.matchsim.oracle import Turn
from benchmarks.matchsim.pitch import BALL, Pitch, forward, outfield, team_of
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.vectors import bearing, heading, unit, wrap

CURL_FROM = 50.0  # mm: a shorter flick has no room to swerve
CURL_CHANCE = 0.35
CURL_ASIDE = 0.15, 0.5  # the least and most radians by which a curled flick sets off wide of its target


class Bots(Finger[Pitch]):
    def __init__(self, pitch: Pitch, play: Play, rng: np.random.Generator) -> None:
        super().__init__(pitch, play, rng)
        self.reach = pitch.base + pitch.ball - (0.75 if play.chips else 0)
        self.lane = 0.0  # the y down which the attack is going

    def line_up(self, kicking: int) -> np.ndarray:
        at = np.zeros((20, 2))
        for team in (0, 1):
            rows = [(0.72, [-0.55, -0.2, 0.2, 0.55]), (0.3, [-0.3, 0, 0.3]), (0.1, [-0.36, 0, 0.36])]
            places = np.array([(-x, y) for x, ys in rows for y in ys]) * self.pitch.half + self.rng.normal(
                0, 13, (10, 2)
            )
            places[8], places[5] = (-self.pitch.circle - 25, self.rng.normal(0, 20)), places[5] - [50, 0]
            if team == kicking:
                k = self.rng.choice([-1, 1])
                places[8] = (-27, -k * self.rng.uniform(8, 14))
                places[8 + k] = (-self.rng.uniform(18, 26), k * self.rng.uniform(45, 65))
            at[outfield(team)] = places * [forward(team), 1]
        return at

    def _deep(self, at: np.ndarray, team: int) -> list[int]:
        return sorted(outfield(team), key=lambda i: forward(team) * at[i, 0])[:2]

    def _run(self, turn: Turn, passing: bool) -> float:
        """How far to send the ball."""
        nudge = (10, 80) if self.play.close_control else (70, 170)
        spans = {
            "throw_in": (40, 200),
            "kick_off": (35, 80),
            "free_kick": (40, 220),
            None: (60, 340) if passing else nudge,
        }
        span = spans.get(turn.restart, (150, 380))
        return float(np.exp(self.rng.uniform(*np.log(span))))

    def attack(self, at: np.ndarray, turn: Turn, able: list[int]) -> Plan | None:
        """The cheapest of many imagined flicks: near, straight, goalwards, and with somebody to follow."""
        rng, pitch, ball, end = self.rng, self.pitch, at[BALL], forward(turn.team)
        goal = np.array([end * pitch.length / 2, rng.uniform(-48, 48)])
        depth = pitch.inside_area(ball[0], pitch.ball, end)
        self.lane = rng.uniform(-1, 1) * pitch.width / 2 if rng.random() < 0.2 else self.lane
        goal = goal if depth > -60 else np.array([ball[0] + end * 300, self.lane])
        towards = bearing(goal - ball)
        forgets = rng.random() < 0.2
        care = float(rng.random() > 0.25)
        options = []
        keen = (
            not turn.restart
            and abs(wrap(towards - bearing([end, 0]))) < 1.15
            and rng.random() < (0.8 if depth > 0 else 0.1 * (depth > -40))
        )
        rivals, deep = at[[*outfield(1 - turn.team), 21 - turn.team]], self._deep(at, turn.team)
        for figure in sorted(able, key=lambda i: np.linalg.norm(at[i] - ball))[:4]:
            used = turn.run if figure == turn.runner and not forgets else 0
            if figure == turn.barred or used == 3:
                continue
            mates, last = at[[i for i in outfield(turn.team) if i != figure]], used == 2 or bool(turn.restart)
            for k, sent in enumerate([towards, *(bearing(ball - at[figure]) + rng.uniform(-1, 1, 24))]):
                shot, passing = keen and k == 0, rng.random() < (0.7 if last else 0.2)
                ghost, run = ball - heading(sent) * self.reach, 60 if shot else self._run(turn, passing)
                angle = bearing(ghost - at[figure])
                gap = float(np.linalg.norm(ghost - at[figure]))
                stop = ball + heading(sent) * run
                cut = abs(wrap(sent - angle))
                if cut > 1.05 or not self.finger_fits(at, figure, angle):
                    continue
                support = (
                    np.linalg.norm(stop - mates, axis=1) + 0.5 * np.maximum(end * (mates[:, 0] - stop[0]), 0)
                ).min()
                gain = np.linalg.norm(goal - ball) - np.linalg.norm(goal - stop)
                cost = gap / 45 + cut * (0.3 + gap / 90) + rng.normal(0, 0.15) + (figure in deep)
                next_gap = support if last else min(support, run) + support / 4
                patience = 130 if last or not self.play.close_control else 170
                cost += -3 if shot else next_gap / 90 - gain / patience + 0.5 * abs(wrap(sent - towards))
                cost += (
                    2.2
                    * care
                    * (clearance(np.delete(at[:BALL], figure, axis=0), at[figure], ghost) < 2 * pitch.base)
                )
                cost += (
                    care * (clearance(rivals, ball, stop) < self.reach + 1)
                    + 2 * (np.abs(stop) > pitch.half).any()
                )
                options.append(
                    (
                        cost,
                        figure,
                        angle,
                        gap,
                        cut,
                        run,
                        "shot" if shot else "restart" if turn.restart else "pass" if run > 100 else "nudge",
                    )
                )
        if not options:
            return None
        _, figure, angle, gap, cut, run, kind = min(options)
        if kind == "shot":
            return Plan(
                figure, angle + rng.normal(0, self.error), rng.triangular(2300, 3000, 6500), kind, goal[1]
            )
        arriving = np.sqrt(run / (0.0004 if self.play.chips else 0.0006)) / np.cos(cut)
        plan = self._struck(figure, angle, np.sqrt(arriving**2 + 2.15 * self.drag * gap), kind)
        return self._curled(at, plan, gap)

    def move(self, at: np.ndarray, turn: Turn, able: list[int], kind: str) -> Plan | None:
        """A block between the ball and the goal, or a positioning flick to somewhere useful."""
        rng, ball, team = self.rng, at[BALL], team_of(able[0])
        towards, options = bearing([forward(turn.team) * self.pitch.length / 2, 0] - ball), []
        for _ in range(30):
            figure = int(rng.choice(able))
            target = ball + heading(towards + rng.normal(0, 0.55)) * (
                rng.uniform(35, 110) if kind == "block" else rng.uniform(70, 190)
            )
            angle, run = bearing(target - at[figure]), float(np.linalg.norm(target - at[figure]))
            if (
                15 < run < 380
                and self.finger_fits(at, figure, angle)
                and figure not in self._deep(at, team)
                and (np.abs(target) < self.pitch.half).all()
            ):
                risk = (
                    clearance(
                        np.delete(at, figure, axis=0), at[figure], target + unit(target - at[figure]) * 6
                    )
                    < self.reach + 2
                )
                options.append((run / 100 + 3 * risk + rng.normal(0, 0.4), figure, angle, run))
        if not options:
            return None
        _, figure, angle, run = min(options)
        return self._curled(at, self._struck(figure, angle, np.sqrt(2 * self.drag * run), kind), run)

    def _curled(self, at: np.ndarray, plan: Plan, distance: float) -> Plan:
        """Now and then, the same flick sent round an arc that comes to the same place, so far ahead."""
        if not self.play.curl or distance < CURL_FROM or self.rng.random() > CURL_CHANCE:
            return plan
        aside = self.rng.uniform(*CURL_ASIDE) * self.rng.choice([-1, 1])
        if not self.finger_fits(at, plan.figure, plan.angle - aside):
            return plan
        speed = plan.speed * np.sqrt(aside / np.sin(aside))
        return replace(plan, angle=plan.angle - aside, speed=speed, bend=2 * np.sin(aside) / distance)
