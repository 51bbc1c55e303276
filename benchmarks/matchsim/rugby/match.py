"""Two bots play rugby union, obeying the oracle. They speak, and press no buttons."""

from collections.abc import Callable

import numpy as np

from benchmarks.matchsim.finger import Plan
from benchmarks.matchsim.pitch import forward
from benchmarks.matchsim.rugby import oracle, oval
from benchmarks.matchsim.rugby.flick import Flick, Ruling, Turn
from benchmarks.matchsim.rugby.handiwork import Handiwork, StuckError
from benchmarks.matchsim.rugby.pitch import Pitch
from benchmarks.matchsim.rugby.restarts import RESTARTS, line_up
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.take import Take

EVENTS = ("flicks", "carries", "calls", "touches", "spoken")


class Match(Handiwork):
    def __init__(
        self, seed: int, play: Play, passage: int = 0, side: int = 7, start: str = "kick_off"
    ) -> None:
        """The seed fixes the table; each passage is another match on it.

        Home kicks off, has the ball (`play`) or is to gather it (`loose`).
        """
        super().__init__(
            Pitch.drawn(np.random.default_rng([seed, 0]), play, side),
            play,
            np.random.default_rng([seed, 1, passage]),
        )
        self.seed, self.ruling, pitch = seed, Ruling(Turn(0, start)), self.pitch
        for prop in range(pitch.figures, self.ball):
            self.world.put(prop, self.parked(prop))
        self._lay(np.zeros(2), line_up(self, 0))
        self.log |= {
            "rules": "rugby-sevens" if side == 7 else "rugby-union",
            "start": f"{start}:home",
            "set_up": self.world.poses.round(4).tolist(),
        }
        if start != "kick_off":
            spot = self.rng.uniform([0, -200], [pitch.goal_line - 110, 200])
            self._lay(
                spot,
                np.r_[
                    self.bots.formation(0, spot, 45 if start == "play" else 80),
                    self.bots.formation(1, spot, 105),
                ],
            )

    @property
    def turn(self) -> Turn:
        return self.ruling.turn

    def _lay(self, ball: np.ndarray, places: np.ndarray) -> None:
        self.world.put(self.ball, self.pose(self.ball, ball))
        taken = dict.fromkeys(range(len(places)), np.array([0, 5000]))
        for figure, place in enumerate(places):
            taken[figure] = self.free(place, figure, taken)
            self.world.put(figure, self.pose(figure, taken[figure]))

    def played(self, seconds: float) -> Take:
        """Play until time is up, or a drop-out. From a position with no fair way on, go back some turns."""
        self.wait(1.2)
        history, failures, furthest = [], 0, 0
        while self.world.t < seconds - 3 and self.turn.phase != "drop_out":
            history.append((self.world.save(), self.ruling, [len(self.log[key]) for key in EVENTS]))
            try:
                self._step()
                failures, furthest = failures * (len(history) <= furthest), max(furthest, len(history))
            except StuckError as why:
                self.log["rerolls"][f"turn taken back: {why}"] += 1
                if (failures := failures + 1) > 40:
                    raise RuntimeError(
                        f"no fair way on at {self.world.t:.1f} s: use another passage"
                    ) from None
                del history[max(len(history) - failures // 3, 1) :]
                saved, self.ruling, counts = history.pop()
                self.world.restore(saved)
                for key, count in zip(EVENTS, counts, strict=True):
                    del self.log[key][count:]
        self.world.run(2.0)
        return Take(
            self.seed, self.play, self.pitch, self.world.record[: self.world.tick + 1].copy(), self.log
        )

    def _step(self) -> None:
        turn = self.turn
        self.pause((0.3, 0.7), (0.8, 1.8))
        if turn.phase in RESTARTS:
            self.ruling = RESTARTS[turn.phase](self, turn, self.ruling.spot)
        elif turn.phase == "play":
            self._carry_on()
        else:
            self._gather()
        if self.turn.phase not in (*RESTARTS, "drop_out"):
            self.tidy()
        if turn.phase == "play" and self.turn.team != turn.team:
            self.wait(0.8)  # so that the next flick cannot be taken for a late block

    def _play(
        self,
        team: int,
        plan_one: Callable[[], Plan | None],
        judge: Callable[[Flick, Turn], Ruling],
        tries: int = 14,
    ) -> None:
        self.reach(team)
        self.ruling = self.flick(plan_one, lambda flick: judge(flick, self.turn), tries)

    def _gather(self) -> None:
        turn, world = self.turn, self.world
        judge = oracle.in_goal if turn.phase == "in_goal" else oracle.gather
        self._play(
            turn.team, lambda: self.bots.gather(world.poses, turn, self.able(turn.team, turn.barred)), judge
        )
        if turn.phase == "receive" and turn.passer is not None and self.turn.team == turn.team:
            self.tidy()
            self._bring_onside(turn.passer, ran=turn.passer == turn.runner and turn.run > 0)

    def _carry_on(self) -> None:
        """With the ball: run while the way is open, pass when it is not, and now and then kick."""
        turn, rng, world, bots, poses = self.turn, self.rng, self.world, self.bots, self.world.poses
        team, able = turn.team, self.able(turn.team)
        runners = [i for i in bots.runners(poses, turn) if i in able]
        cost, _ = bots.drive(poses, team, runners, "run")
        passer = min(able, key=lambda i: oval.gap(self.pitch, poses[-1], poses[i, :2]))
        aim, to_go = bots.aim_pass(poses, team, passer), self.pitch.goal_line - forward(team) * poses[-1, 0]
        urge = (
            1
            if cost > 4
            else 0.7
            if cost > 2.8
            else 0.05
            if to_go < 110
            else min(0.08 + 0.14 * turn.run, 0.5)
        )
        if turn.run and to_go > 380 and rng.random() < (0.12 if aim else 0.5):
            if (
                to_go < 2 * self.pitch.goal_line - 25 * self.pitch.yard - 20
            ):  # inside his own 25 the word would mean the wedge (R38)
                self.say(team, "kicking")
                self.wait(0.6)
            kickers = [i for i in able if oracle.lead(self.pitch, poses, i, team) > 3]
            self._play(team, lambda: bots.drive(world.poses, team, kickers, "kick")[1], oracle.kick)
        elif aim and rng.random() < urge:
            self.say(team, "passing")
            self.carry([(team, passer, aim[0])])
            self.pause((0.3, 0.6), (0.4, 1.1))
            self._play(team, lambda: bots.pass_(world.poses, passer, *aim[1:]), oracle.pass_)
        else:
            self._play(team, lambda: bots.drive(world.poses, team, runners, "run")[1], oracle.run)
            if self.turn.team == team and self.turn.phase == "play" and rng.random() < 0.7:
                self.tidy()
                self._block()

    def _block(self) -> None:
        world, turn, team = self.world, self.turn, 1 - self.turn.team
        self.pause((0.15, 0.4), (0.6, 1.3))
        before = world.poses
        try:
            self._play(team, lambda: self.bots.block(world.poses, turn, self.able(team)), oracle.block, 5)
        except StuckError:
            return
        if self.ruling.calls:
            self.pause((0.3, 0.6), (0.5, 1.0))
            moved = np.flatnonzero(np.linalg.norm(world.at - before[:, :2], axis=1) > 1.5).tolist()
            self.carry([(team, i, before[i] + np.r_[self.rng.normal(0, 0.4, 2), [0] * 5]) for i in moved])

    def _bring_onside(self, passer: int, ran: bool) -> None:
        """R16 and R17, by a flick or by hand. A passer who had not run is put back too, but only by hand."""
        world, team, receiver = self.world, self.turn.team, self.turn.runner
        assert receiver is not None
        for _ in range(2 * (ran and self.rng.random() < 0.45)):
            if self.bots.to_go(world.at, team, passer, receiver) > 0:
                self.pause((0.3, 0.6), (0.6, 1.2))
                try:
                    self._play(
                        team, lambda: self.bots.retire(world.at, team, passer, receiver), oracle.onside, 4
                    )
                except StuckError:
                    break
        if (to_go := self.bots.to_go(world.at, team, passer, receiver)) > 0:
            others = np.delete(world.at, passer, axis=0)
            places = (
                world.at[passer] + [-forward(team) * (to_go + more), self.rng.normal(0, 2)]
                for more in np.arange(self.rng.uniform(2, 15), 150, 4)
            )
            place = next(
                (p for p in places if np.linalg.norm(others - p, axis=1).min() > 2 * self.pitch.base + 8),
                None,
            )
            if place is None or abs(place[0]) > self.pitch.length / 2 - 25:
                raise StuckError("no room to come onside")
            self.pause((0.1, 0.3), (0.2, 0.7))
            self.carry([(team, passer, place)])
