"""The table in play: waiting, flicking until the ruling is fair, and moving things by hand."""

from collections import Counter
from collections.abc import Callable, Collection

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from benchmarks.matchsim.finger import Plan
from benchmarks.matchsim.flick import UnfairError, require
from benchmarks.matchsim.log import Log
from benchmarks.matchsim.pitch import TEAMS
from benchmarks.matchsim.rugby import oval
from benchmarks.matchsim.rugby.bots import Bots
from benchmarks.matchsim.rugby.flick import Flick, Ruling
from benchmarks.matchsim.rugby.pitch import SCRUMMER, Pitch
from benchmarks.matchsim.rugby.world import World
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.take import GONE, RATE
from benchmarks.matchsim.vectors import Vector, ease, heading, unit
from benchmarks.matchsim.world import FIXTURE

Move = tuple[int, int, np.ndarray]  # who carries it, the piece, and its new place or whole pose
Places = dict[int, np.ndarray]  # where some pieces are to go


class StuckError(Exception):
    """No fair way on was found from here."""


class Handiwork:
    """Does what the players do to the pieces, and writes it in the log."""

    def __init__(self, pitch: Pitch, play: Play, rng: np.random.Generator) -> None:
        self.pitch = pitch
        self.play = play
        self.rng = rng
        self.ball = pitch.ball_piece
        self.brisk = play.pace == "club"
        self.world, self.bots = World(pitch, play), Bots(pitch, play, rng)
        self.log: Log = {
            "flicks": [],
            "carries": [],
            "guards": [],
            "calls": [],
            "touches": [],
            "spoken": [],
            "rerolls": Counter(),
        }

    def pose(self, piece: int, place: Vector, yaw: float | None = None) -> np.ndarray:
        yaw = self.rng.uniform(-np.pi, np.pi) if yaw is None else yaw
        turn = Rotation.from_euler("ZX", [yaw, self.rng.uniform(-np.pi, np.pi) * (piece == self.ball)])
        return np.array([*place, self.pitch.ball * (piece == self.ball), *turn.as_quat(scalar_first=True)])

    def parked(self, prop: int) -> np.ndarray:
        return self.pose(
            prop,
            self.pitch.parking(prop),
            np.pi / 2 if prop == self.pitch.scrummer else np.pi * ((prop - self.pitch.figures) % 2),
        )

    def wait(self, seconds: float) -> None:
        if any(c.b == self.ball and c.a != FIXTURE for c in self.world.run(seconds)):
            raise StuckError("the ball was touched between flicks")

    def pause(self, club: tuple[float, float], kitchen: tuple[float, float]) -> None:
        self.wait(self.rng.uniform(*(club if self.brisk else kitchen)))

    def reach(self, team: int) -> None:
        """Leave the hand time to get there."""
        since = self.world.t - max(
            (job["end"] for job in self.log["flicks"] + self.log["carries"] if job["team"] == TEAMS[team]),
            default=0,
        )
        self.wait(max(0, 0.55 - since))

    def say(self, team: int, word: str) -> None:
        self.log["spoken"].append({"t": round(self.world.t, 3), "input": word, "team": TEAMS[team]})

    def able(self, team: int, barred: Collection[int] = ()) -> list[int]:
        return [
            i for i in self.pitch.team(team) if i not in (*self.world.gone, *self.world.fallen(), *barred)
        ]

    def attempt(
        self, start: Callable[[], Plan | None], judge: Callable[[Flick], Ruling], tries: int
    ) -> Ruling:
        """Set something going, again and again from the same position until its ruling is a fair one."""
        world = self.world
        saved, t, tick = world.save(), world.t, world.tick
        for _ in range(tries):
            if not (plan := start()):
                continue
            contacts = world.settle()
            flick = Flick(self.pitch, plan.figure, t, world.record[tick : world.tick + 1], contacts)
            try:
                require(self.play.toppling or not world.fallen(), "toppled")
                require(flick.end - t < 4.5, "never settles")
                ruling = judge(flick)
            except UnfairError as why:
                self.log["rerolls"][str(why)] += 1
                world.restore(saved)
                continue
            self._note(plan, flick, ruling)
            return ruling
        raise StuckError("no fair flick")

    def flick(
        self, plan_one: Callable[[], Plan | None], judge: Callable[[Flick], Ruling], tries: int = 14
    ) -> Ruling:
        def start() -> Plan | None:
            if plan := plan_one():
                self.world.flick(plan.figure, heading(plan.angle) * plan.speed, self.bots.spin(plan))
            return plan

        return self.attempt(start, judge, tries)

    def _note(self, plan: Plan, flick: Flick, ruling: Ruling) -> None:
        pitch, ball, me = self.pitch, self.ball, plan.figure

        def name(piece: int) -> str:
            return (
                "ball"
                if piece == ball
                else TEAMS[piece // pitch.side if piece < pitch.figures else piece - pitch.figures]
            )

        for call in self.log["calls"][-1:]:
            if call.get("until_next_flick") and call["t"] == round(self.log["flicks"][-1]["t"], 3):
                call["known"] = round(flick.t, 3)
        if me != ball:
            self.log["flicks"].append(
                {
                    "t": flick.t,
                    "end": flick.end,
                    "team": name(me),
                    "figure": me,
                    "kind": plan.kind,
                    "from": flick.path[0, me, :2].astype(float).round(1).tolist(),
                    "angle": round(plan.angle, 3),
                    "speed": round(plan.speed),
                    "touched": me >= pitch.figures or any(who == me for _, who in flick.met(ball)),
                    "gap_mm": round(float(oval.gap(pitch, flick.track[0], flick.path[0, me, :2])), 1),
                    "figure_moved_mm": round(flick.moved(me), 1),
                    "ball_moved_mm": round(flick.moved(ball), 1),
                    "ball_rose_mm": round(float(flick.track[:, 2].max()) - pitch.ball, 1),
                    "fallen": self.world.fallen(),
                }
            )
        self.log["touches"] += [
            {"t": c.t, "between": [name(c.b), name(c.a)], "pieces": [c.b, c.a]}
            for c in flick.contacts
            if c.a != FIXTURE
        ]
        self.log["calls"] += ruling.calls

    def radius(self, piece: int) -> float:
        """Of the room that a piece takes up."""
        pitch = self.pitch
        if piece in (pitch.goal(0), pitch.goal(1)):
            return pitch.posts[0] / 2 + 8
        return SCRUMMER[1] if piece == pitch.scrummer else pitch.base + 1.5 * (piece >= pitch.figures)

    def free(
        self,
        place: np.ndarray,
        piece: int,
        taken: Places | None = None,
        keep_off: Callable[[np.ndarray], object] | None = None,
    ) -> np.ndarray:
        """The nearest place to the one wanted that leaves a finger's room."""
        others = [i for i in range(self.ball + 1) if i != piece]
        at = np.array([(taken or {}).get(i, self.world.at[i])[:2] for i in others])
        radii = np.array([self.radius(i) for i in others])
        for spread in np.arange(0, 200, 0.5):
            trial = np.clip(
                place + self.rng.normal(0, spread + 0.01, 2), 15 - self.pitch.cloth, self.pitch.cloth - 15
            )
            if (np.linalg.norm(at - trial, axis=1) - radii).min() > self.pitch.base + 13 and not (
                keep_off and keep_off(trial)
            ):
                break
        return np.asarray(trial)

    def tidy(self) -> None:
        """Stand up fallen figures, and return those that left the pitch to the line."""
        world, half = self.world, self.pitch.half
        taken: Places = {}
        for i, at in enumerate(world.at[: self.pitch.figures]):
            if (
                i in world.gone
                or i in world.fallen()
                or (self.play.tidying and (np.abs(at) > half + 35).any())
            ):
                taken[i] = self.free(np.clip(at, -half - self.pitch.base, half + self.pitch.base), i, taken)
        self.carry([(i // self.pitch.side, i, place) for i, place in taken.items()])

    def _route(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        start = np.array([*(old[:2] + unit(old[:2]) * 60), 60]) if old[2] == GONE else old[:3]
        distance = np.linalg.norm(new[:2] - start[:2])
        u = np.linspace(0, 1, round(RATE * (0.42 + distance / 1100) * (0.8 if self.brisk else 1)))
        path = start + (new[:3] - start) * ease(u * 1.3 - 0.15)[:, None]
        path[:, 2] += min(12 + distance, 55) * ease(np.minimum(u, 1 - u) * 3.5)
        return np.asarray(
            np.c_[
                path,
                Slerp([0, 1], Rotation.from_quat([old[3:], new[3:]], scalar_first=True))(ease(u)).as_quat(
                    scalar_first=True
                ),
            ]
        )

    def carry(self, moves: list[Move]) -> None:
        """Each player moves his pieces in turn, and puts nothing on a piece that has yet to be lifted."""
        if not moves:
            return
        world, moves = self.world, list(moves)
        routes: dict[int, tuple[int, np.ndarray]] = {}
        world.run(0.3)
        free, poses = [world.tick] * 2, world.poses
        hand: Places = {}

        def under(move: Move, pieces: Collection[int]) -> list[int]:
            return [
                i
                for i in pieces
                if i != move[1]
                and np.linalg.norm(poses[i, :2] - move[2][:2]) < self.radius(i) + self.radius(move[1])
            ]

        while moves:
            k = min(
                range(len(moves)),
                key=lambda k: (bool(under(moves[k], [m[1] for m in moves])), free[moves[k][0]]),
            )
            team, piece, new = move = moves.pop(k)
            if len(new) == 2:
                upright = piece != self.ball and piece not in (*world.fallen(), *world.gone)
                new = self.pose(
                    piece, new, 2 * np.arctan2(poses[piece, 6], poses[piece, 3]) if upright else None
                )
            route = self._route(poses[piece], new)
            travel = 0.3 if team not in hand else 0.42 + np.linalg.norm(route[0, :2] - hand[team]) / 1400
            start = max(
                [free[team] + round(RATE * (travel + 2.0 * (piece in world.gone)))]
                + [routes[i][0] + 300 for i in under(move, routes)]
            )
            free[team], hand[team], routes[piece] = start + len(route), new[:2], (start, route)
            self.log["carries"].append(
                {"t": start / RATE, "end": free[team] / RATE, "team": TEAMS[team], "piece": piece}
            )
        world.run((max(free) - world.tick) / RATE)
        for piece, (start, route) in routes.items():
            world.overwrite(piece, start, route)
        for piece, (_, route) in routes.items():
            world.put(piece, route[-1])
        self.wait(0.25)

    def handle_ball(self, team: int, above: np.ndarray, held: np.ndarray, let_go: np.ndarray) -> None:
        """Lift the ball to a point and steady it.

        It then follows the offsets `held` in the hand and `let_go` by itself, one each tick.
        """
        world, old = self.world, self.world.poses[self.ball]
        route = self._route(
            old, np.r_[above, self.pose(self.ball, (0, 0), np.pi / 2 + self.rng.normal(0, 0.4))[3:]]
        )
        offsets = np.r_[np.zeros((350, 3)), held, let_go]
        start = world.tick + 500 + 2 * RATE * (old[2] == GONE)
        route = np.r_[route, route[-1] + np.c_[offsets, np.zeros((len(offsets), 4))]]
        self.log["carries"].append(
            {
                "t": start / RATE,
                "end": (start + len(route) - len(let_go)) / RATE,
                "team": TEAMS[team],
                "piece": self.ball,
                "let_go": True,
            }
        )
        world.run((start + len(route) - 1 - world.tick) / RATE)
        world.overwrite(self.ball, start, route)
        world.put(self.ball, route[-1])
