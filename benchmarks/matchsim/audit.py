"""Checks on a take that use neither the oracle nor the engine's list of contacts."""

from collections import Counter

import numpy as np

from benchmarks.matchsim.camera import Camera
from benchmarks.matchsim.gestures import Player, intrusion
from benchmarks.matchsim.hand import Hand
from benchmarks.matchsim.pitch import BALL, TEAMS, team_of
from benchmarks.matchsim.rugby import audit as rugby
from benchmarks.matchsim.rugby.pitch import Pitch as RugbyPitch
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import GONE, RATE, Take


def _seen_touches(take: Take, path: np.ndarray) -> list[int]:
    """Who touched the ball, going only by sudden changes in its velocity next to a figure."""
    velocity = np.diff(path[:, BALL, :2], axis=0) * RATE
    touchers: list[int] = []
    for k in np.flatnonzero(np.linalg.norm(np.diff(velocity, axis=0), axis=1) > 6) + 1:
        offset = path[k, BALL, :3] - path[k, :BALL, :3]
        push = velocity[k] - velocity[k - 1]
        lean = 28 * np.linalg.norm(path[k, :BALL, 4:6], axis=1)  # a tilted figure reaches further
        beside = (
            (np.linalg.norm(offset[:, :2], axis=1) < take.pitch.base + take.pitch.ball + 0.3 + lean)
            & (offset[:, 2] < 48)
            & (offset[:, :2] @ push > 0)
        )
        touchers += np.flatnonzero(beside).tolist()
    return touchers


def labels(take: Take) -> tuple[int, list[str]]:
    """Who should play after each attacking flick, by the paths alone, against the label and what followed."""
    flicks, faults = [f for f in take.log["flicks"] if f["kind"] not in ("block", "positioning")], []
    for flick, following in zip(flicks, [*flicks[1:], None], strict=True):
        path = take.poses[round(flick["t"] * RATE) : round(flick["end"] * RATE)]
        out = np.flatnonzero((np.abs(path[:, BALL, :2]) > take.pitch.half + take.pitch.ball).any(axis=1))
        touchers = _seen_touches(take, path[: out[0] if len(out) else None])
        call = next(
            (c for c in take.log["calls"] if abs(c["t"] - flick["t"]) < 0.002),
            {"call": None, "team": flick["team"]},
        )
        last = team_of(touchers[-1]) if touchers else 1 - TEAMS.index(flick["team"])
        team = flick["team"] if call["call"] == "goal" else TEAMS[1 - last if len(out) else last]
        wrong_kind = bool(len(out)) != (call["call"] in ("goal", "throw_in", "corner", "goal_kick"))
        if call["call"] != "free_kick" and (team != call["team"] or wrong_kind):
            faults.append(f"label at {flick['t']:.1f} s")
        if following and (following["team"] == call["team"]) == (call["call"] == "goal"):
            faults.append(f"wrong side plays after {flick['t']:.1f} s")
    busy = np.zeros(len(take.poses), bool)
    for job in take.log["flicks"] + take.log["carries"]:
        busy[round(job["t"] * RATE) - 1 : round(job["end"] * RATE) + 1] = True
    lulls = np.flatnonzero(np.diff(np.r_[True, busy, True])).reshape(-1, 2)
    faults += [
        f"ball creeps after {a / RATE:.1f} s"
        for a, b in lulls
        if np.ptp(take.poses[a:b, BALL, :2], axis=0).max() > 0.5
    ]
    return len(flicks), faults


def hands(take: Take, look: Look) -> tuple[float, list[float]]:
    """The share of moments, and the seconds, when a hand is 2 mm inside a piece that it is not carrying."""
    hand, times, bad = Hand(), np.arange(0, take.seconds, 0.04), set()
    for team in (0, 1):
        player = Player(take, team, look, hand, Camera.drawn(take.seed, take.pitch, look).eye)
        for t in times:
            if (key := player.right(t))[2] < 210:
                poses = take.at(t)
                depth = intrusion(player.points(key), poses, take.pitch) * (poses[:, 2] != GONE)
                depth[[c["piece"] for c in take.log["carries"] if c["t"] - 0.3 < t < c["end"] + 0.2]] = 0
                bad |= {t} if depth.max() > 2 else set()
    return len(bad) / len(times), sorted({round(float(t), 1) for t in bad})


def report(take: Take, look: Look) -> str:
    count, faults = rugby.labels(take, take.pitch) if isinstance(take.pitch, RugbyPitch) else labels(take)
    (share, when), flicks = hands(take, look), take.log["flicks"]
    gaps, runs = (
        np.percentile(
            [(f["gap_mm"], f["ball_moved_mm"]) for f in flicks if f["touched"]], [25, 50, 75], axis=0
        )
        .round()
        .T
    )
    return (
        f"{take.seconds:.0f} s, {len(flicks)} flicks; "
        f"quartiles of the gap {gaps} mm and of the ball's run {runs} mm\n"
        f"calls {dict(Counter(c['call'] for c in take.log['calls']))}; played again {take.log['rerolls']}\n"
        f"{count} attacking flicks judged again from their paths; disagreements: {faults or 'none'}\n"
        f"a hand is inside a piece {100 * share:.2f}% of the time: {when}"
    )
