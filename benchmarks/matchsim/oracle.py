"""The true ruling on a football flick, by the F clauses at the standard level."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from benchmarks.matchsim import flick as flicks
from benchmarks.matchsim.flick import APART, MARGIN, NUDGE, Touches, require
from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.pitch import (
    BALL,
    BODY_RADIUS,
    FIGURE_HEIGHT,
    GOAL_HEIGHT,
    GOAL_WIDTH,
    KEEPERS,
    TEAMS,
    Pitch,
    forward,
    outfield,
    team_of,
)
from benchmarks.matchsim.take import GONE, RATE
from benchmarks.matchsim.vectors import Vector


@dataclass(frozen=True)
class Turn:
    """Who plays next, and under what limits."""

    team: int
    runner: int | None = None  # the figure that last played the ball
    run: int = 0  # and how many times running
    barred: int | None = None  # a restart's taker, until another figure plays the ball
    restart: str | None = None  # the kind of restart about to be taken
    indirect: bool = False


Ruling = flicks.Ruling[Turn]


class Flick(flicks.Motion[Pitch]):
    """A flick at a round ball."""

    def gaps(self, mover: int, figure: int) -> np.ndarray:
        pitch, offset = self.pitch, self.path[:, mover, :3] - self.path[:, figure, :3]
        flat = np.linalg.norm(offset[:, :2], axis=1)
        radius = pitch.keeper if figure in KEEPERS else pitch.base
        if mover != BALL:
            return np.asarray(flat - radius - pitch.base)
        shapes = (radius, pitch.base_height), (BODY_RADIUS, FIGURE_HEIGHT)
        return np.asarray(
            np.min(
                [np.hypot(np.maximum(flat - r, 0), np.maximum(offset[:, 2] - h, 0)) for r, h in shapes],
                axis=0,
            )
            - pitch.ball
        )


def side(team: int) -> list[int]:
    return [*outfield(team), KEEPERS[team]]


def _call(flick: Flick, kind: str, team: int, known: float, rule: str, **more: Any) -> Entry:
    more = {
        key: np.round(np.float64(value), 2).tolist() if isinstance(value, np.ndarray | float) else value
        for key, value in more.items()
    }
    return {
        "call": kind,
        "team": TEAMS[team],
        "t": round(flick.t, 3),
        "known": round(float(known), 3),
        "rule": rule,
        **more,
    }


def require_playable(flick: Flick) -> None:
    """Play can go on from here, with offside ruled out by F43 and no touch pending."""
    pitch, last = flick.pitch, flick.path[-1]
    for team in (0, 1):
        deep = [
            pitch.inside_area(last[i, 0], pitch.base, -forward(team)) > MARGIN
            and (np.abs(last[i, :2]) < pitch.half).all()
            for i in outfield(team)
        ]
        require(sum(deep) >= 2, "offside possible")
    require(
        not any(
            0 < abs(x) - pitch.length / 2 + 22 < 90 and abs(y) < GOAL_WIDTH / 2 + 12 for x, y in last[:20, :2]
        ),
        "figure in the goalmouth",
    )
    if (np.abs(last[BALL, :2]) < pitch.half + pitch.ball).all():
        require(min(flick.gaps(BALL, i)[-1] for i in range(BALL)) > MARGIN, "ball rests against a figure")
        require(
            abs(last[BALL, 0]) < pitch.length / 2 - 40 or abs(last[BALL, 1]) > GOAL_WIDTH / 2 + 25,
            "ball left for the keeper",
        )


def _exit(flick: Flick) -> tuple[float, int, float] | None:
    """When the ball was first wholly over a line, across which axis, and how far it went."""
    over = np.abs(flick.path[:, BALL, :2]) - flick.pitch.half - flick.pitch.ball
    out = np.flatnonzero(over.max(axis=1) > 0)
    if not len(out):
        require(over.max() < -MARGIN, "ball on the line")
        return None
    axis = int(over[out[0]].argmax())
    back = np.flatnonzero(over[out[0] :, axis] <= 0)
    margin = float(over[out[0] : out[0] + back[0] if len(back) else None, axis].max())
    require(margin > MARGIN and over[out[0], 1 - axis] < -15, "ball on the line")
    return flick.t + out[0] / RATE, axis, margin


def _ball_out(flick: Flick, turn: Turn, touches: Touches, when: float, axis: int, margin: float) -> Ruling:
    pitch, (x, y, z), last = flick.pitch, flick.path[flick.tick(when), BALL, :3], team_of(touches[-1][1])

    def restart(kind: str, team: int, rule: str, spot: Vector, **more: Any) -> Ruling:
        call = _call(flick, kind, team, when, rule, margin_mm=margin, **more)
        return Ruling(
            Turn(team, restart="kick_off" if kind == "goal" else kind), [call], np.array(spot, float)
        )

    if axis == 1:
        spot = np.array([x, np.sign(y) * pitch.width / 2])
        crossing = flick.path[np.argmax(np.abs(flick.path[:, BALL, 1]) > pitch.width / 2), BALL, 0]
        require(abs(crossing - x) < 30 and abs(x) < pitch.length / 2 - 30, "no clear throw-in spot")
        return restart("throw_in", 1 - last, "F24", spot, at=spot)
    keeper = int(x > 0)
    goal_area = [np.sign(x) * (pitch.length / 2 - pitch.six[0]), np.sign(y) * pitch.six[1] / 2]
    if abs(y) < GOAL_WIDTH / 2 and z < GOAL_HEIGHT:
        require(
            keeper != turn.team and not turn.restart and not turn.indirect, "own goal, or goal from a restart"
        )
        start, end = flick.path[0], forward(turn.team)
        legal = min(
            pitch.inside_area(start[BALL, 0], pitch.ball, end),
            end * start[flick.figure, 0] - pitch.base - pitch.line / 2,
        )
        require(abs(legal) > MARGIN, "shot from the line")
        if legal < 0:
            return restart("goal_kick", keeper, "F22", goal_area)
        ruling = restart("goal", turn.team, "F21", [0, 0])
        ruling.turn = Turn(keeper, restart="kick_off")
        return ruling
    if last == keeper:
        return restart(
            "corner",
            1 - keeper,
            "F31",
            np.sign([x, y]) * (pitch.half - 12),
            over_bar=bool(abs(y) < GOAL_WIDTH / 2),
        )
    return restart("goal_kick", keeper, "F27", goal_area, over_bar=bool(abs(y) < GOAL_WIDTH / 2))


def _foul(flick: Flick, turn: Turn, when: float, victim: int, kick: float) -> Ruling:
    pitch, poses = flick.pitch, flick.path[flick.tick(when)]
    spot = (poses[flick.figure, :2] + poses[victim, :2]) / 2
    depth = pitch.inside_area(spot[0], 0, -forward(turn.team))
    require(
        kick - when > APART and flick.moved(victim) > MARGIN and abs(depth) > 15 and not turn.restart,
        "unclear foul",
    )
    require((np.abs(spot) < pitch.half - 15).all(), "foul off the pitch")
    require(
        abs(spot[0]) < pitch.length / 2 - pitch.box[0] - 15 or abs(spot[1]) > pitch.box[1] / 2 + 15,
        "foul in a penalty area",
    )
    call = _call(
        flick, "free_kick", 1 - turn.team, kick, "F35", reason="foul", direct=bool(depth > 0), at=spot
    )
    return Ruling(Turn(1 - turn.team, restart="free_kick", indirect=depth < 0), [call], spot)


def _require_clean_touches(flick: Flick, turn: Turn, touches: Touches, dead: float, out: bool) -> None:
    """Each touch could be seen, and a restart was properly taken."""
    me, team, kick = flick.figure, turn.team, touches[0][0]
    flick.require_clear(BALL, range(BALL), dead)
    for (before, earlier), (t, who) in pairwise(touches):
        if who != earlier:
            require(
                flick.deflection(t) > MARGIN
                or (who < 20 and flick.moved(who) > NUDGE and len(flick.met(who)) == 1),
                "faint touch",
            )
            require(team_of(who) == team_of(earlier) or t - before > APART / 2, "simultaneous touches")
        require(
            who != turn.barred and not (turn.restart and who == me and t > kick + 0.01), "taker touches twice"
        )
    if turn.restart == "kick_off":
        require(forward(team) * flick.path[-1, BALL, 0] > flick.pitch.ball + 5, "kick-off falls short")
    if turn.restart == "throw_in":
        require(
            np.abs(flick.path[:, me, 1]).min()
            > flick.pitch.width / 2 - flick.pitch.line - flick.pitch.base + 3
            and not out,
            "foul throw",
        )


def attack(flick: Flick, turn: Turn) -> Ruling:
    me, team, out = flick.figure, turn.team, _exit(flick)
    dead, rivals = out[0] if out else flick.end, side(1 - team)
    touches = flick.met(BALL, dead)
    require_playable(flick)
    if not touches:
        require(not turn.restart and flick.moved(me) > 5, "fluffed restart or flick")
        flick.require_clear(BALL, [me], dead)
        gap = float(flick.gaps(BALL, me).min())
        return Ruling(
            Turn(1 - team),
            [_call(flick, "possession", 1 - team, flick.rest(me), "F13", why="missed", margin_mm=gap)],
        )
    kick = touches[0][0]
    require(touches[0][1] == me and flick.moved(BALL) > MARGIN, "faint or indirect touch")
    flick.require_clear(me, rivals, kick)
    bumps = flick.met(me, kick + APART)
    if fouled := next(((t, other) for t, other in bumps if other in rivals), None):
        require(
            fouled[0] < kick or (flick.deflection(kick) > 5 and fouled[0] > kick + APART / 2), "unclear foul"
        )
        if fouled[0] < kick:
            return _foul(flick, turn, *fouled, kick)
    if me == turn.runner and turn.run == 3:
        spot = flick.path[0, BALL, :2].astype(float)
        require(
            not out and (np.abs(spot) < flick.pitch.half - 15).all() and all(who == me for _, who in touches),
            "two offences",
        )
        call = _call(flick, "free_kick", 1 - team, kick, "F38", reason="flick_limit", direct=False, at=spot)
        return Ruling(Turn(1 - team, restart="free_kick", indirect=True), [call], spot)
    _require_clean_touches(flick, turn, touches, dead, bool(out))
    when, last = touches[-1]
    if out:
        ruling = _ball_out(flick, turn, touches, *out)
        ruling.calls[0]["last_touch"] = last
        return ruling
    if last in rivals:
        call = _call(
            flick,
            "possession",
            1 - team,
            flick.rest(BALL),
            "F14",
            why="intercepted",
            last_touch=last,
            deflection_mm=flick.deflection(when),
            figure_moved_mm=flick.moved(last),
        )
        return Ruling(Turn(1 - team), [call])
    alone = all(who == me for _, who in touches)
    require(alone or last != me, "count unclear")
    if turn.restart:
        return Ruling(Turn(team, barred=me, indirect=turn.indirect))
    return Ruling(Turn(team, me, turn.run + 1 if me == turn.runner else 1) if alone else Turn(team))


def block(flick: Flick, turn: Turn) -> Ruling:
    me, targets = flick.figure, side(turn.team)
    require_playable(flick)
    require(
        all(c.other(me) is not None for c in flick.contacts) and (flick.path[-1, :, 2] != GONE).all(),
        "wild block",
    )
    hits = [(t, other) for t, other in flick.met(me) if other in (BALL, *targets)]
    if not hits:
        flick.require_clear(me, targets, flick.end)
        flick.require_clear(BALL, [me], flick.end)
        return Ruling(turn)
    require(flick.moved(hits[0][1]) > MARGIN and not _exit(flick), "faint touch")
    return Ruling(
        turn,
        [
            _call(
                flick,
                "back",
                turn.team,
                hits[0][0],
                "F19",
                hit="ball" if hits[0][1] == BALL else "figure",
                moved_mm=flick.moved(hits[0][1]),
            )
        ],
    )


def positioning(flick: Flick, turn: Turn) -> Ruling:
    require_playable(flick)
    require(
        not flick.contacts and (np.abs(flick.path[-1, flick.figure, :2]) < flick.pitch.half).all(),
        "positioning flick hits something",
    )
    flick.require_clear(BALL, [flick.figure], flick.end)
    if turn.restart == "free_kick" and team_of(flick.figure) != turn.team:
        require(flick.gaps(BALL, flick.figure)[-1] > 95, "too near the free kick")
    return Ruling(turn)
