"""The labels of a take as one camera sees it: what goes into `NAME.truth.json`."""

from dataclasses import asdict

import numpy as np

from benchmarks.matchsim.flick import MARGIN
from benchmarks.matchsim.log import Entry, Log
from benchmarks.matchsim.pitch import TEAMS, Table
from benchmarks.matchsim.rugby.pitch import Pitch as RugbyPitch
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import GONE, Take

SETTLED = 0.85  # seconds; the referee is allowed 0.8 to write a settled position
POINTS = {"goal": 1, "try": 5, "conversion": 2}


def _rests(pitch: Table, poses: np.ndarray, hidden: np.ndarray, fps: int) -> list[Entry]:
    """One moment in each lull when every piece is upright, and has been seen where it stands for a while.

    Rugby's kickers and scrummer have no rows in the referee's tracks, so they must be off the pitch.
    """
    rests, anchor, seen = [], poses[0, :, :3].copy(), np.full(poses.shape[1], -SETTLED + 0.33)
    fresh, listed = True, [*range(pitch.figures), -1]
    props = [pitch.kicker(0), pitch.kicker(1), pitch.scrummer] if isinstance(pitch, RugbyPitch) else []
    for n, (now, shares) in enumerate(zip(poses, hidden, strict=True)):
        moved = np.linalg.norm(now[:, :3] - anchor, axis=1) > 0.3
        anchor[moved], seen[moved], fresh = now[moved, :3], np.inf, fresh or moved[listed].any()
        seen[np.isinf(seen) & (shares < 0.1)] = n / fps
        tidy = (
            ((now[: pitch.figures, 4:6] ** 2).sum(axis=1) < 0.01).all()
            and (now[:, 2] != GONE).all()
            and (np.abs(now[props, :2]) > pitch.half).any(axis=1).all()
        )
        if fresh and n / fps - seen[listed].max() >= SETTLED and tidy:
            at, fresh = now[:, :2].astype(float).round(2), False
            rests.append(
                {
                    "t": round(n / fps, 3),
                    "ball": at[-1].tolist(),
                    **{name: at[pitch.team(k)].tolist() for k, name in enumerate(TEAMS)},
                }
            )
    return rests


def _excused(call: Entry, touches: list[Entry], ball_hidden: np.ndarray, fps: int, ball: int) -> Entry:
    """An interception is optional if the players hid the touch and it left the figure where it stood."""
    if call.get("why") != "intercepted":
        return call
    touch = max(
        t["t"]
        for t in touches
        if t["pieces"] == [ball, call["last_touch"]] and call["t"] <= t["t"] <= call["known"] + 0.1
    )
    frame = int(touch * fps)
    share = round(float(min(ball_hidden[frame : frame + 3], default=1)), 2)
    return (
        call
        | {"ball_hidden": share}
        | ({"optional": True} if share > 0.8 and call["figure_moved_mm"] < MARGIN else {})
    )


def truth_of(take: Take, look: Look, fps: int, times: np.ndarray, hidden: np.ndarray) -> Log:
    """`hidden` is the share of each piece that the players hide at each of the frames' `times`."""
    poses = np.array([take.at(t) for t in times])
    log: Log = {
        key: [e for e in take.log[key] if e["t"] <= times[-1]]
        for key in ("calls", "touches", "flicks", "carries", "spoken")
        if key in take.log
    }

    def seen(flick: Entry) -> Entry:
        before = hidden[int((flick["t"] - 0.02) * fps)]
        return flick | {
            "figure_hidden": round(before[flick["figure"]], 2),
            "ball_hidden": round(before[-1], 2),
        }

    log["calls"] = [
        _excused(call, take.log["touches"], hidden[:, -1], fps, take.pitch.ball_piece)
        for call in log["calls"]
    ]
    score = {
        name: sum(POINTS.get(call["call"], 0) for call in log["calls"] if call["team"] == name)
        for name in TEAMS
    }
    return {
        "rules": take.log.get("rules", "football"),
        "start": take.log.get("start", "kick_off:home"),
        "with": [],
        "frames": len(times),
        **log,
        "flicks": [seen(f) for f in log["flicks"]],
        "score": score,
        "rests": _rests(take.pitch, poses, hidden, fps),
        "ball_by_frame": [
            None if z == GONE else [round(x, 2), round(y, 2), round(z - take.pitch.ball, 2)]
            for x, y, z in poses[:, -1, :3].tolist()
        ],
        "ball_hidden_by_frame": hidden[:, -1].round(2).tolist(),
        "seed": take.seed,
        "switches": asdict(take.play) | asdict(look),
        "rerolls": take.log["rerolls"],
    }
