"""Two bots play from a kick-off, obeying the oracle, and do the handiwork that goes with it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from benchmarks.matchsim import oracle
from benchmarks.matchsim.bots import Bots
from benchmarks.matchsim.early_block import Stroke, block_early
from benchmarks.matchsim.finger import Plan
from benchmarks.matchsim.flick import UnfairError, require
from benchmarks.matchsim.log import Log
from benchmarks.matchsim.oracle import Flick, Ruling, Turn
from benchmarks.matchsim.pitch import BALL, GOAL_DEPTH, GOAL_WIDTH, TEAMS, Pitch, forward, outfield, team_of
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.take import GONE, RATE, Take
from benchmarks.matchsim.vectors import Vector, bearing, ease, heading, unit
from benchmarks.matchsim.world import FIXTURE, World, football_model

Places = dict[int, np.ndarray]
"""Where some pieces are to go."""


class Match:
    """A passage of football, played out into a take."""

    latest: tuple[Stroke, Flick]
    """The last flick that was kept."""

    def __init__(self, seed: int, play: Play, passage: int = 0) -> None:
        """The seed fixes the table; each passage is another match on it."""
        self.seed, self.play, self.pitch = seed, play, Pitch.drawn(np.random.default_rng([seed, 0]), play)
        self.rng = np.random.default_rng([seed, 1, passage])
        self.world = World(self.pitch, play, football_model(self.pitch, play))
        self.bots = Bots(self.pitch, play, self.rng)
        self.turn, self.brisk = Turn(0, restart="kick_off"), play.pace == "club"
        self.log: Log = {
            "flicks": [],
            "carries": [],
            "guards": [],
            "calls": [],
            "touches": [],
            "score": dict.fromkeys(TEAMS, 0),
            "rerolls": Counter(),
        }
        for figure, place in enumerate(self.bots.line_up(0)):
            self.world.put(figure, self._standing(figure, place))
        self.world.put(BALL, self._standing(BALL, (0, 0)))

    def played(self, seconds: float) -> Take:
        self._wait(1.8)
        self.taker = 8
        while self.world.t < seconds - 2:
            self._attack(last_from=seconds - 2)
        self._wait(2.0)
        return Take(
            self.seed, self.play, self.pitch, self.world.record[: self.world.tick + 1].copy(), self.log
        )

    def _standing(self, piece: int, place: Vector) -> np.ndarray:
        turn = (
            Rotation.random(rng=self.rng)
            if piece == BALL
            else Rotation.from_euler("z", self.rng.uniform(-np.pi, np.pi))
        )
        return np.array([*place, self.pitch.ball * (piece == BALL), *turn.as_quat(scalar_first=True)])

    def _wait(self, seconds: float) -> None:
        if any(c.b == BALL and c.a != FIXTURE for c in self.world.run(seconds)) and not self.turn.restart:
            raise RuntimeError(
                f"the ball was touched between flicks at {self.world.t:.1f} s: use another passage"
            )

    def _able(self, team: int) -> list[int]:
        return [i for i in outfield(team) if i not in self.world.gone and i not in self.world.fallen()]

    def _flick(
        self, plan_one: Callable[[], Plan | None], judge: Callable[[Flick, Turn], Ruling], tries: int
    ) -> Ruling | None:
        """Play a flick, again and again from the same position until its ruling is a fair one."""
        world = self.world
        saved, t, start = world.save(), world.t, world.tick
        for _ in range(tries):
            if not (plan := plan_one()):
                continue
            stroke = Stroke(saved, plan, self.bots.spin(plan))
            stroke.strike(world)
            if plan.kind == "shot" and self.play.keeper_moves:
                y = np.clip(plan.aim_y + self.rng.normal(0, 28), -42, 42)
                world.swing(
                    1 - self.turn.team,
                    y,
                    -np.sign(y) * self.rng.uniform(0, 0.5),
                    self.rng.uniform(0.0, 0.1),
                    0.14,
                )
            contacts = world.run(5, until_rest=True)
            flick = Flick(self.pitch, plan.figure, t, world.record[start : world.tick + 1], contacts)
            try:
                require(self.play.toppling or not world.fallen(), "toppled")
                require(flick.end - t < 4.5, "never settles")
                ruling = judge(flick, self.turn)
            except UnfairError as why:
                self.log["rerolls"][str(why)] += 1
                world.restore(saved)
                continue
            self._note(plan, flick, ruling)
            self.latest = stroke, flick
            return ruling
        return None

    def _note(self, plan: Plan, flick: Flick, ruling: Ruling) -> None:
        def name(piece: int) -> str:
            return "ball" if piece == BALL else TEAMS[team_of(piece)]

        self.log["flicks"].append(
            {
                "t": flick.t,
                "end": flick.end,
                "team": name(plan.figure),
                "figure": plan.figure,
                "kind": plan.kind,
                "from": flick.path[0, plan.figure, :2].astype(float).round(1).tolist(),
                "angle": round(plan.angle, 3),
                "speed": round(plan.speed),
                "touched": any(who == plan.figure for _, who in flick.met(BALL)),
                "gap_mm": round(float(flick.gaps(BALL, plan.figure)[0]), 1),
                "figure_moved_mm": round(flick.moved(plan.figure), 1),
                "ball_moved_mm": round(flick.moved(BALL), 1),
                "ball_rose_mm": round(float(flick.path[:, BALL, 2].max()) - self.pitch.ball, 1),
                "fallen": self.world.fallen(),
            }
        )
        self.log["touches"] += [
            {"t": c.t, "between": [name(c.b), name(c.a)], "pieces": [c.b, c.a]}
            for c in flick.contacts
            if c.a != FIXTURE
        ]
        self.log["calls"] += ruling.calls

    def _pause(self, club: tuple[float, float], kitchen: tuple[float, float]) -> None:
        self._wait(self.rng.uniform(*(club if self.brisk else kitchen)))

    def _attack(self, last_from: float) -> None:
        world, turn = self.world, self.turn
        self._mind_goals()
        self._pause((0.3, 0.7), (1.0, 2.2))
        since = world.t - max(
            (f["end"] for f in self.log["flicks"] if f["team"] == TEAMS[turn.team]), default=0
        )
        self._wait(max(0, 0.55 - since))  # the hand has to get there
        able = [self.taker] if turn.restart else self._able(turn.team)
        ruling = self._flick(lambda: self.bots.attack(world.at, turn, able), oracle.attack, 200)
        if not ruling:
            raise RuntimeError(f"no fair flick at {world.t:.1f} s: use another passage")
        self.turn, spot = ruling.turn, world.record[round(self.log["flicks"][-1]["t"] * RATE), BALL, :2]
        if ruling.calls and ruling.calls[-1]["call"] == "goal":
            self.log["score"][ruling.calls[-1]["team"]] += 1
        if world.t > last_from:
            return
        if self.turn.restart:
            self._restart(ruling.spot)
            return
        if turn.restart == "throw_in":
            self._carry([(turn.team, self.taker, self._free(spot, self.taker, along_line=True))])
        self._tidy()
        if self.turn.team != turn.team:
            self._wait(1.0)  # so that the next flick cannot be taken for a late block (F17)
        elif self.rng.random() < (0.7 if self.brisk else 0.55):
            self._block()

    def _block(self) -> None:
        world, team = self.world, 1 - self.turn.team
        stroke, attack = self.latest
        nothing_tidied = world.tick == stroke.before.tick + len(attack.path) - 1
        if self.play.early_blocks and nothing_tidied:
            early = block_early(world, self.bots, self.turn, self._able(team), stroke, attack)
            if early:
                self._note(*early, Ruling(self.turn))
                self._tidy()
                return
        self._pause((0.12, 0.35), (0.7, 1.5))
        before = world.poses
        ruling = self._flick(
            lambda: self.bots.move(world.at, self.turn, self._able(team), "block"), oracle.block, 8
        )
        if ruling and ruling.calls:
            moved = np.flatnonzero(np.linalg.norm(world.at - before[:, :2], axis=1) > 1.5)
            self._carry(
                [
                    (team, int(i), before[i, :2] + self.rng.normal(0, 0.5, 2))
                    for i in sorted(moved, key=lambda i: i not in outfield(team))
                ]
            )
        self._tidy()

    def _mind_goals(self) -> None:
        """The defender takes hold of his rod when the ball comes near, and narrows the angle."""
        world, at = self.world, self.world.at
        for team in (0, 1):
            end = -forward(team)
            wanted = bool(
                team != self.turn.team
                and end * at[BALL, 0] > self.pitch.length / 4 - 70
                and self.play.keeper_moves
            )
            held = next((g["held"] for g in reversed(self.log["guards"]) if g["team"] == team), False)
            if wanted != held:
                self.log["guards"].append({"t": world.t, "team": team, "held": wanted})
                self._wait(0.7 * wanted)
            crowded = any(
                end * x > self.pitch.length / 2 - 35 and abs(y) < 85
                for x, y in np.delete(at, [20, 21], axis=0)
            )
            if (wanted or held) and not crowded:
                world.swing(
                    team, np.clip(at[BALL, 1] * 0.12 + self.rng.normal(0, 5), -35, 35) * wanted, 0, 0, 0.28
                )

    def _free(
        self, place: np.ndarray, piece: int, taken: Places | None = None, along_line: bool = False
    ) -> np.ndarray:
        """The nearest place to the one wanted that leaves a finger's room."""
        others = np.array([(taken or {}).get(i, at) for i, at in enumerate(self.world.at) if i != piece])
        for spread in np.arange(0, 200, 0.5):
            trial = place + self.rng.normal(0, spread + 0.01, 2) * [1, not along_line]
            mouth = abs(trial[0]) > self.pitch.length / 2 - 40 and abs(trial[1]) < GOAL_WIDTH / 2 + 25
            if np.linalg.norm(others - trial, axis=1).min() > 2 * self.pitch.base + 13 and not mouth:
                break
        return np.asarray(trial)

    def _tidy(self) -> None:
        """Stand up fallen figures, and return those that left the pitch to the line."""
        world, half, moves = self.world, self.pitch.half, []
        taken: Places = {}
        for i, at in enumerate(world.at[:20]):
            if (
                i in world.gone
                or i in world.fallen()
                or (self.play.tidying and (np.abs(at) > half + 35).any())
            ):
                taken[i] = self._free(np.clip(at, -half - self.pitch.base, half + self.pitch.base), i, taken)
                moves.append((team_of(i), i, taken[i]))
        self._carry(moves)

    def _restart(self, spot: np.ndarray) -> None:
        world, rng, (team, kind) = self.world, self.rng, (self.turn.team, self.turn.restart)
        self._pause((0.3, 0.7), (0.8, 1.5))
        self._mind_goals()
        at, places = world.at, {BALL: spot}
        if kind == "kick_off":
            self.taker, wanted = 10 * team + 8, self.bots.line_up(team)
            for i in range(20):
                at_home = (
                    -forward(team_of(i)) * at[i, 0] > 20 and np.linalg.norm(at[i]) > self.pitch.circle + 20
                )
                if (
                    i in (self.taker, *world.gone, *world.fallen())
                    or not at_home
                    or np.linalg.norm(at[i] - wanted[i]) > 70
                ):
                    places[i] = wanted[i] if i == self.taker else self._free(wanted[i], i, places)
        else:
            self._set_piece(spot, places)
        others = sorted(
            (i for i in places if i not in (BALL, self.taker)), key=lambda i: np.linalg.norm(at[i] - spot)
        )
        in_the_way = [i for i in others if np.linalg.norm(at[i] - spot) < 60]
        order = [self.taker, BALL] if np.linalg.norm(at[self.taker] - spot) < 30 else [BALL, self.taker]
        self._carry(
            [
                (team if i in (BALL, *in_the_way) else team_of(i), i, places[i])
                for i in in_the_way + order + others[len(in_the_way) :]
            ]
        )
        self._tidy()
        for _ in range(rng.integers({"throw_in": 2, "corner": 3, "free_kick": 2}.get(kind or "", 1))):
            for mover in (team, 1 - team):
                self._pause((0.6, 0.9), (0.9, 1.6))
                able = [i for i in self._able(mover) if i != self.taker]
                self._flick(
                    partial(self.bots.move, world.at, self.turn, able, "positioning"), oracle.positioning, 20
                )
        self._tidy()
        self._wait(0.4)

    def _set_piece(self, spot: np.ndarray, places: Places) -> None:
        """Choose the taker, and add to `places` everyone who has to be moved by hand."""
        rng, at, team, kind = self.rng, self.world.at, self.turn.team, self.turn.restart
        guards = sorted(outfield(team), key=lambda i: forward(team) * at[i, 0])[:2]
        self.taker = min(
            (i for i in outfield(team) if i not in guards), key=lambda i: np.linalg.norm(at[i] - spot)
        )
        goal = forward(team) * np.array([self.pitch.length / 2 - 110, 0])
        aim = unit([forward(team) * 0.35, -np.sign(spot[1])] if kind == "throw_in" else goal - spot)
        places[self.taker] = spot - heading(bearing(aim) + rng.normal(0, 0.08)) * (
            self.bots.reach + rng.uniform(7, 14)
        )
        for i in set(range(20)) - {self.taker}:
            distance = np.linalg.norm(at[i] - spot)
            least = 120 if kind == "free_kick" and team_of(i) != team else 0
            if distance < least or min(distance, np.linalg.norm(at[i] - places[self.taker] + aim * 20)) < 42:
                sideways = np.array([-aim[1], aim[0]]) * np.sign((at[i] - spot) @ [-aim[1], aim[0]])
                wanted = spot + (unit(at[i] - spot) * 135 if least else sideways * 70)
                places[i] = self._free(np.clip(wanted, -self.pitch.half, self.pitch.half), i, places)
            elif kind == "goal_kick" and rng.random() < (
                0.6 if forward(team_of(i)) * at[i, 0] > 200 else 0.12
            ):
                back = rng.uniform(60, 250) if forward(team_of(i)) * at[i, 0] > 0 else 0
                wanted = at[i] + [-forward(team_of(i)) * back, -np.sign(at[i, 1]) * rng.uniform(30, 110)]
                places[i] = self._free(np.clip(wanted, 20 - self.pitch.half, self.pitch.half - 20), i, places)

    def _route(self, piece: int, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """The poses of a piece that is lifted and put down. A ball in the net is first rolled out."""
        pitch, start, lead = self.pitch, old[:3].copy(), np.zeros((0, 3))
        if old[2] == GONE:
            start = np.array([*(old[:2] + unit(old[:2]) * 60), 60])
        elif (
            piece == BALL and 0 < abs(old[0]) - pitch.length / 2 < GOAL_DEPTH and abs(old[1]) < GOAL_WIDTH / 2
        ):
            keeper = self.world.at[20 + int(old[0] > 0), 1]
            start = np.array(
                [
                    np.sign(old[0]) * (pitch.length / 2 - 35),
                    44 * (np.sign(old[1] - keeper) if abs(keeper) < 20 else -np.sign(keeper)),
                    old[2],
                ]
            )
            lead = old[:3] + (start - old[:3]) * ease(np.linspace(0, 1, 450))[:, None]
        distance = np.linalg.norm(new[:2] - start[:2])
        u = np.linspace(0, 1, round(RATE * (0.42 + distance / 1100) * (0.8 if self.brisk else 1)))
        path = start + (new[:3] - start) * ease(u * 1.3 - 0.15)[:, None]
        path[:, 2] += min(12 + distance, 55) * ease(np.minimum(u, 1 - u) * 3.5)
        turns = Slerp([0, 1], Rotation.from_quat([old[3:], new[3:]], scalar_first=True))(
            np.r_[np.zeros(len(lead)), ease(u)]
        )
        return np.asarray(np.c_[np.r_[lead, path], turns.as_quat(scalar_first=True)])

    def _carry(self, moves: list[tuple[int, int, np.ndarray]]) -> None:
        """Each player moves his pieces one after another, both at once."""
        if not moves:
            return
        world, routes = self.world, []
        self._wait(0.45)
        free, poses = [world.tick] * 2, world.poses
        hand: dict[int, np.ndarray] = {}
        for team, piece, place in moves:
            new = self._standing(piece, place)
            if piece != BALL and piece not in world.fallen() and piece not in world.gone:
                new[3:] = poses[piece, 3], 0, 0, poses[piece, 6]
                new[3:] = unit(new[3:])
            route = self._route(piece, poses[piece], new)
            travel = 0.3 if team not in hand else 0.42 + np.linalg.norm(route[0, :2] - hand[team]) / 1400
            start = free[team] + round(RATE * (travel + (2.0 if piece in world.gone else 0)))
            free[team], hand[team] = start + len(route), place
            routes.append((piece, start, route))
            self.log["carries"].append(
                {"t": start / RATE, "end": free[team] / RATE, "team": TEAMS[team], "piece": piece}
            )
        world.run((max(free) - world.tick) / RATE)
        for piece, start, route in routes:
            world.overwrite(piece, start, route)
        for piece, _, route in routes:
            world.put(piece, route[-1])
        self._wait(0.4)
