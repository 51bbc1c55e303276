"""A second judgement of a rugby take, from its paths alone.

It uses neither the oracle, the contacts, nor what the bots meant to do.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.meshes import directions
from benchmarks.matchsim.pitch import TEAMS, forward
from benchmarks.matchsim.rugby.pitch import Pitch
from benchmarks.matchsim.take import RATE, Take

SURFACE = directions(np.stack(np.meshgrid(np.linspace(0, 1, 48), np.linspace(0, 1, 33)), axis=-1)).reshape(
    -1, 3
)


Call = tuple[str, int]
"""Its kind, and the team that it is for."""


@dataclass(frozen=True)
class Outcome:
    """What the paths show of one flick."""

    t: float
    figure: int
    path: np.ndarray
    out: int | None  # the tick at which the ball left the pitch
    touched: set[int]  # the figures that met the ball
    bumped: set[int]  # the figures that the flicked one met
    gap: float
    in_goal: bool


class Replay:
    """Follows a take, keeping its own account of who is to play."""

    def __init__(self, take: Take, pitch: Pitch) -> None:
        self.take, self.pitch = take, pitch
        self.mode, self.team, self.ran, self.since = take.log["start"].split(":")[0], 0, False, 0.0
        self.runner: int | None = None
        self.passer: int | None = None
        self.barred: set[int] = set()
        self.faults: list[str] = []

    def skin(self, poses: np.ndarray) -> np.ndarray:
        points = SURFACE * [self.pitch.ball_long, self.pitch.ball, self.pitch.ball]
        return np.asarray(Rotation.from_quat(poses[-1, 3:], scalar_first=True).apply(points) + poses[-1, :3])

    def rims(self, poses: np.ndarray) -> np.ndarray:
        lean = Rotation.from_quat(poses[..., 3:].reshape(-1, 4), scalar_first=True).apply(
            [0, 0, self.pitch.base_height - 1]
        )
        return np.asarray(poses[..., :2] + lean[:, :2].reshape(poses[..., :2].shape))

    def gap(self, poses: np.ndarray, figure: int) -> float:
        return float(
            np.linalg.norm(self.skin(poses)[:, :2] - self.rims(poses[figure]), axis=1).min() - self.pitch.base
        )

    def touchers(self, path: np.ndarray) -> list[int]:
        near = (
            np.linalg.norm(self.rims(path[:, : self.pitch.figures]) - path[:, -1:, :2], axis=2)
            < self.pitch.base + self.pitch.ball_long + 1
        )
        return [int(i) for k, i in np.argwhere(near) if path[k, -1, 2] < 40 and self.gap(path[k], i) < 0.8]

    def bumped(self, path: np.ndarray, figure: int) -> set[int]:
        rims = self.rims(path[:, : self.pitch.figures])
        apart = np.linalg.norm(rims - rims[:, figure, None], axis=2).min(axis=0)
        moved = np.ptp(rims, axis=0).max(axis=1)
        lean = 36 * np.linalg.norm(path[:, figure, 4:6], axis=1).max()  # a falling figure reaches further
        return set(np.flatnonzero((apart < 2 * self.pitch.base + 1 + lean) & (moved > 1)).tolist()) - {figure}

    def check(self, condition: object, what: str, t: float) -> None:
        self.faults += [] if condition else [f"{what} at {t:.1f} s"]

    def restart(self, call: Entry) -> Call:
        pitch, path = self.pitch, self.take.poses[round(call["t"] * RATE) : round(call["known"] * RATE) + 1]
        if self.mode == "kick_off":
            self.check(
                forward(self.team) * path[-1, -1, 0] > 10 * pitch.yard + pitch.ball_long,
                "short kick-off",
                call["t"],
            )
            return "loose_ball", self.team
        if self.mode == "scrum":
            return "possession", int(path[-1, -1, 0] > path[0, pitch.scrummer, 0])
        if self.mode == "line_out":
            return "loose_ball", self.touchers(path)[-1] // pitch.side
        x, y, z = path[-1, -1, :3] - path[-1, pitch.goal(1 - self.team), :3]
        self.check(abs(x) < 5, "posts out of place", call["t"])
        return (
            ("conversion", self.team)
            if abs(y) < pitch.posts[0] / 2 and z > pitch.posts[1]
            else ("kick_missed", self.team ^ (pitch.side != 7))
        )

    def flick(self, job: Entry) -> Call | None:
        """The call that a flick deserves. It leaves `mode` as what follows."""
        flick = self._outcome(job)
        if flick.figure in self.pitch.team(1 - self.team):
            self.check(self.mode == "play" and self.ran, "wrong side plays", flick.t)
            interfered = np.ptp(flick.path[:, -1, :2], axis=0).max() > 1 or self.runner in flick.bumped
            return ("back", self.team) if interfered else None
        if self.mode != "play":
            return self._gather(flick)
        if flick.figure == self.passer:
            self.check(not flick.touched, "passer plays the ball", flick.t)
            return None
        return self._open_play(flick)

    def _outcome(self, job: Entry) -> Outcome:
        pitch, me = self.pitch, job["figure"]
        path = self.take.poses[round(job["t"] * RATE) : round(job["end"] * RATE) + 1]
        edge = np.flatnonzero((np.abs(path[:, -1, :2]) > pitch.half + pitch.ball).any(axis=1)).tolist()
        out = next(
            (k for k in edge if (np.abs(self.skin(path[k])[:, :2]).min(axis=0) > pitch.half).any()), None
        )
        in_goal = np.abs(self.skin(path[-1])[:, 0]).min() > pitch.goal_line + pitch.line / 2
        touched, bumped = set(self.touchers(path[:out])), self.bumped(path[:out], me)
        return Outcome(job["t"], me, path, out, touched, bumped, self.gap(path[-1], me), in_goal)

    def _then(self, flick: Outcome, mode: str, call: str, side: int) -> Call:
        self.mode, self.ran = mode, False
        self.runner = flick.figure if mode == "play" and side == self.team else None
        return call, side

    def _gather(self, flick: Outcome) -> Call:
        pitch = self.pitch
        me = flick.figure
        path = flick.path
        team = self.team
        was = self.mode
        then = partial(self._then, flick)
        self.check(me not in self.barred, "offside gatherer", flick.t)
        if not flick.touched:
            return (
                then("play", "possession", 1 - team)
                if was == "receive"
                else then(was, "loose_ball", 1 - team)
            )
        if was != "in_goal":
            return then("play", "possession", team) if flick.gap <= 50.8 else then("scrum", "scrum", 1 - team)
        attacking = forward(team) * path[0, -1, 0] > 0
        if flick.out:
            return then("over", "drop_out", 1 - team) if attacking else then("scrum", "scrum", 1 - team)
        if (
            flick.in_goal
            and flick.gap <= 50.8
            and abs(path[-1, me, 0]) - pitch.base > pitch.goal_line + pitch.line / 2
        ):
            return then("conversion", "try", team) if attacking else then("over", "drop_out", team)
        return then("in_goal" if flick.in_goal else "loose", "loose_ball", 1 - team)

    def _open_play(self, flick: Outcome) -> Call | None:
        pitch, t, me, path, team = self.pitch, flick.t, flick.figure, flick.path, self.team
        end, rivals, then = forward(team), set(pitch.team(1 - team)), partial(self._then, flick)
        if self.passer is not None and self.runner is not None and self.passer not in rivals:
            self.check(
                end * (path[0, self.runner, 0] - path[0, self.passer, 0]) > 50.8
                or self.lifted(self.runner, t),
                "passer still offside",
                t,
            )
        self.passer = None
        self.barred = {i for i in pitch.team(team) if end * (path[0, i, 0] - path[0, -1, 0]) > 0}
        if flick.out:
            return (
                then("line_out", "line_out", 1 - team)
                if abs(path[flick.out, -1, 0]) < pitch.goal_line
                else then("over", "drop_out", 1 - team)
            )
        if (flick.touched | flick.bumped) & rivals:
            return then("play", "possession", 1 - team)
        if lifted := self.lifted(me, t):
            before = self.take.at(lifted["t"])
            self.check(
                min(pitch.team(team), key=lambda i: self.gap(before, i)) == me, "passer not the nearest", t
            )
            if end * (path[-1, -1, 0] - path[0, -1, 0]) > 0:
                return then("scrum", "scrum", 1 - team)
            self.passer = me
            self.barred = {i for i in pitch.team(team) if end * (path[-1, i, 0] - path[0, me, 0]) >= 0} | {me}
            return then("receive", "loose_ball", team)
        if not flick.touched or (flick.gap > 135 and not flick.in_goal):
            self.barred = self.barred if flick.touched else set()
            return then("loose", "loose_ball", 1 - team)
        self.check(self.runner in (None, me) and me not in self.barred, "illegal run", t)
        self.runner, self.ran = me, True
        return then("in_goal", "loose_ball", team) if flick.in_goal else None

    def lifted(self, figure: int, t: float) -> Entry | None:
        """The carry that set a figure beside the ball since the last flick, if there was one."""
        carry = next(
            (
                c
                for c in reversed(self.take.log["carries"])
                if c["piece"] == figure and self.since < c["t"] < t
            ),
            None,
        )
        said = any(
            self.since < words["t"] < t and words["input"] == "passing" for words in self.take.log["spoken"]
        )
        return carry if said and self.gap(self.take.at(t), figure) < 12 else None


def labels(take: Take, pitch: Pitch) -> tuple[int, list[str]]:
    replay, calls = Replay(take, pitch), take.log["calls"]
    jobs = [f for f in take.log["flicks"] if f["figure"] < take.pitch.figures] + [
        c for c in calls if c["rule"] in ("R5", "R20", "R44", "R60")
    ]
    for job in sorted(jobs, key=lambda j: j["t"]):
        t, label = job["t"], next((c for c in calls if abs(c["t"] - job["t"]) < 0.002), None)
        found: Call | None
        if "call" in job:
            found = replay.restart(job)
            replay.mode = {"loose_ball": "loose", "possession": "play"}.get(found[0], "kick_off")
            replay.barred = set()
            replay.passer = None
        else:
            found = replay.flick(job)
        if found != (label and (label["call"], TEAMS.index(label["team"]))):
            return len(jobs), [
                *replay.faults,
                f"label at {t:.1f} s is not {found}; nothing later was checked",
            ]
        if label and "gap_mm" in label:
            # Through any wobble.
            gaps = [
                replay.gap(take.at(job["end"] + later), job["figure"]) for later in np.linspace(0, 0.3, 30)
            ]
            replay.check(abs(np.mean(gaps) - label["gap_mm"]) < 0.5, "gap", t)
        if found and found[0] != "back":
            replay.passer = replay.passer if found[1] == replay.team else None
            replay.team = found[1] ^ (found[0] == "conversion" and take.pitch.side != 7)
        replay.since = job.get("end", t)
    return len(jobs), replay.faults
