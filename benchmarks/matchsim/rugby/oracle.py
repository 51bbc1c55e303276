"""The true ruling on one flick in open play, by the R clauses with no house rules."""

from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.matchsim.flick import MARGIN, NUDGE, Touches, require
from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.pitch import forward
from benchmarks.matchsim.rugby import oval
from benchmarks.matchsim.rugby.flick import Flick, Ruling, Turn
from benchmarks.matchsim.rugby.pitch import CLOSE, Pitch
from benchmarks.matchsim.take import GONE
from benchmarks.matchsim.world import FIXTURE

NEAR, WELL_CLEAR = 100.0, 170.0  # between these gaps, R37 does not say whether the runner ran or kicked


def require_playable(flick: Flick) -> None:
    require(
        min(flick.gaps(flick.ball, i)[-1] for i in range(flick.pitch.figures)) > MARGIN,
        "ball rests against a figure",
    )
    require(not any(c.a == FIXTURE and c.b == flick.ball for c in flick.contacts), "ball hits the posts")


def _in_field(flick: Flick) -> None:
    require(not any(flick.over(flick.pitch.goal_line, end) for end in (-1, 1)), "in-goal by an open route")
    require_playable(flick)


def _touches(flick: Flick, until: float) -> Touches:
    """The ball's touches, if the flicked figure clearly made the first, or nothing if he clearly missed."""
    touches = flick.met(flick.ball, until)
    flick.require_clear(
        flick.ball, [flick.figure, *flick.pitch.team(1 - flick.figure // flick.pitch.side)], until
    )
    require(
        not touches or (touches[0][1] == flick.figure and flick.moved(flick.ball) > MARGIN),
        "faint or indirect touch",
    )
    require(touches or flick.moved(flick.figure) > 10, "fluffed flick")
    return touches


def _unopposed(flick: Flick, touches: Touches, team: int) -> None:
    """The book does not say what follows when an opponent is in the way."""
    require(all(who in flick.pitch.team(team) for _, who in touches), "ball meets a bystander")
    require(
        not any(who in flick.pitch.team(1 - team) for i in flick.pitch.team(team) for _, who in flick.met(i)),
        "figure meets an opponent",
    )


def _stopped_by(flick: Flick, touches: Touches, team: int) -> Entry | None:
    """The evidence that the ball met an opponent, if it did."""
    others = [(t, who) for t, who in touches if who not in flick.pitch.team(team)]
    if not others:
        return None
    when, who = others[0]
    require(all(other in (who, flick.figure) for _, other in touches), "ball meets a bystander")
    require(not any(other != flick.ball for _, other in flick.met(who, when)), "defender not stationary")
    require(
        flick.deflection(when) > 3 * MARGIN or (flick.moved(who) > NUDGE and len(flick.met(who)) == 1),
        "faint touch",
    )
    return {
        "why": "intercepted",
        "last_touch": who,
        "deflection_mm": flick.deflection(when),
        "figure_moved_mm": flick.moved(who),
    }


def _scrum(flick: Flick, team: int, rule: str, spot: np.ndarray, **more: Any) -> Ruling:
    require(
        abs(spot[1]) < flick.pitch.width / 2 - 60 and abs(spot[0]) < flick.pitch.goal_line - 40,
        "no room for a scrum",
    )
    return Ruling(Turn(team, "scrum"), [flick.call("scrum", team, rule, at=spot, **more)], spot.astype(float))


def _line_out(flick: Flick, team: int, rule: str, when: float, axis: int, margin: float) -> Ruling:
    pitch, (x, y) = flick.pitch, flick.track[flick.tick(when), :2]
    crossing = flick.track[np.argmax(np.abs(flick.track[:, 1]) > pitch.width / 2), 0]
    require(axis == 1 and abs(crossing - x) < 25 and abs(x) < pitch.goal_line - 45, "no clear line-out spot")
    spot = np.array([x, np.sign(y) * pitch.width / 2])
    return Ruling(
        Turn(team, "line_out"), [flick.call("line_out", team, rule, when, at=spot, margin_mm=margin)], spot
    )


def _dead(flick: Flick, when: float) -> bool:
    """Whether the ball left by the in-goal's boundary, well past the corner."""
    return bool(abs(flick.track[flick.tick(when), 0]) > flick.pitch.goal_line + 30)


def lead(pitch: Pitch, poses: np.ndarray, figure: int, team: int) -> float:
    """How far the ball is ahead of a figure, by leading edges or by centres, whichever is less."""
    ball = poses[pitch.ball_piece]
    return float(
        forward(team) * (ball[0] - poses[figure, 0])
        + min(oval.extent(pitch, ball, np.array([1, 0])) - pitch.base, 0)
    )


def _offside(flick: Flick, team: int) -> frozenset[int]:
    return frozenset(i for i in flick.pitch.team(team) if lead(flick.pitch, flick.path[0], i, team) < 3)


def run(flick: Flick, turn: Turn) -> Ruling:
    pitch, me, team, out = flick.pitch, flick.figure, turn.team, flick.exit()
    dead, rivals = out[0] if out else flick.end, pitch.team(1 - team)
    touches = _touches(flick, dead)
    flick.require_clear(me, rivals, dead)
    bumped = [who for _, who in flick.met(me, dead) if who in rivals]
    stopped = _stopped_by(flick, touches, team)
    if bumped or stopped:
        require(not out and (stopped or flick.moved(bumped[0]) > MARGIN), "unclear tackle")
        _in_field(flick)
        evidence = stopped if stopped and not bumped else {"figure_moved_mm": flick.moved(bumped[0])}
        return Ruling(
            Turn(1 - team, "play"),
            [flick.call("possession", 1 - team, "R25" if bumped else "R24", reason="tackle", **evidence)],
        )
    _unopposed(flick, touches, team)
    if not touches:
        return Ruling(
            Turn(1 - team, "loose"),
            [
                flick.call(
                    "loose_ball", 1 - team, "R22", why="missed", margin_mm=flick.gaps(flick.ball, me).min()
                )
            ],
        )
    require(
        forward(team) * (flick.track[flick.tick(dead), 0] - flick.track[0, 0]) > MARGIN, "run goes backwards"
    )
    if out and _dead(flick, dead):
        return Ruling(
            Turn(1 - team, "drop_out"), [flick.call("drop_out", 1 - team, "R35", dead, margin_mm=out[2])]
        )
    if out:
        return _line_out(flick, 1 - team, "R54", *out)
    require_playable(flick)
    if flick.over(pitch.goal_line, forward(team)):
        require(flick.final_gap(me) < WELL_CLEAR, "run or kick")
        return Ruling(
            Turn(team, "in_goal", barred=_offside(flick, team)),
            [flick.call("loose_ball", team, "R31", optional=True)],
        )
    require(flick.final_gap(me) < NEAR, "run or kick")
    return Ruling(replace(turn, runner=me, run=turn.run + 1))


def kick(flick: Flick, turn: Turn) -> Ruling:
    """A flick for ground. The runner's own is told from a run by what follows (R37), so is optional."""
    team, out = turn.team, flick.exit()
    touches = _touches(flick, out[0] if out else flick.end)
    require(touches, "fluffed flick")
    _unopposed(flick, touches, team)
    flick.require_clear(flick.figure, flick.pitch.team(1 - team), flick.end)
    require(
        forward(team) * (flick.track[flick.tick(out[0]) if out else -1, 0] - flick.track[0, 0]) > 40,
        "kick gains no ground",
    )
    if out:
        return _line_out(flick, 1 - team, "R49", *out)
    _in_field(flick)
    require(flick.final_gap(flick.figure) > WELL_CLEAR, "run or kick")
    open_: Entry = {"optional": True, "until_next_flick": True} if flick.figure == turn.runner else {}
    return Ruling(
        Turn(1 - team, "loose", barred=_offside(flick, team)),
        [flick.call("loose_ball", 1 - team, "R37", why="kicked", **open_)],
    )


def pass_(flick: Flick, turn: Turn) -> Ruling:
    pitch, me, team, out = flick.pitch, flick.figure, turn.team, flick.exit()
    dead = out[0] if out else flick.end
    touches = _touches(flick, dead)
    require(touches and flick.moved(flick.ball) > 15, "fluffed flick")
    _unopposed(flick, [], team)
    flick.require_clear(me, pitch.team(1 - team), dead)
    stopped = _stopped_by(flick, touches, team)
    gain = forward(team) * float(flick.track[-1, 0] - flick.track[0, 0])
    require(abs(gain) > MARGIN, "level pass")
    require((gain > 0) + bool(stopped) + bool(out) < 2, "two offences")
    if out:
        require(
            forward(team) * (flick.track[flick.tick(dead), 0] - flick.track[0, 0]) < -MARGIN, "two offences"
        )
        return _line_out(flick, 1 - team, "R54", *out)
    _in_field(flick)
    if gain > 0:
        return _scrum(flick, 1 - team, "R11", flick.track[0, :2], reason="forward_pass", margin_mm=gain)
    if stopped:
        return Ruling(Turn(1 - team, "play"), [flick.call("possession", 1 - team, "R13", **stopped)])
    # Deeper than the passer both as placed and as he lies.
    depth = min(forward(team) * flick.path[k, me, 0] for k in (0, -1)) - 3
    barred = frozenset(i for i in pitch.team(team) if forward(team) * flick.place(i)[0] > depth)
    require(len(barred) < pitch.side, "nobody to receive")
    return Ruling(
        replace(turn, phase="receive", passer=me, barred=barred),
        [flick.call("loose_ball", team, "R12", optional=True, margin_mm=-gain)],
    )


def gather(flick: Flick, turn: Turn) -> Ruling:
    me, team, touches = flick.figure, turn.team, _touches(flick, flick.end)
    require(not flick.exit(), "two offences")
    _unopposed(flick, touches, team)
    _in_field(flick)
    if not touches:
        margin = flick.gaps(flick.ball, me).min()
        if turn.phase == "receive":
            return Ruling(
                Turn(1 - team, "play"),
                [flick.call("possession", 1 - team, "R13", why="missed", margin_mm=margin)],
            )
        return Ruling(
            replace(turn, team=1 - team),
            [flick.call("loose_ball", 1 - team, "R8", why="missed", margin_mm=margin)],
        )
    measured = {"gap_mm": flick.final_gap(me), "margin_mm": abs(flick.final_gap(me) - CLOSE)}
    if flick.close(me):
        return Ruling(
            Turn(team, "play", runner=me), [flick.call("possession", team, "R7", why="gathered", **measured)]
        )
    return _scrum(
        flick, 1 - team, "R14", flick.track[flick.tick(touches[0][0]), :2], reason="knock_on", **measured
    )


def in_goal(flick: Flick, turn: Turn) -> Ruling:
    """An attempt by either side on a ball that the attack has played into in-goal."""
    pitch, me, team, out = flick.pitch, flick.figure, turn.team, flick.exit()
    end, touches = int(np.sign(flick.track[0, 0])), _touches(flick, out[0] if out else flick.end)
    attacking = forward(team) == end
    _unopposed(flick, touches, team)
    if not touches:
        return Ruling(
            replace(turn, team=1 - team),
            [
                flick.call(
                    "loose_ball", 1 - team, "R34", why="missed", margin_mm=flick.gaps(flick.ball, me).min()
                )
            ],
        )
    if out:
        require(_dead(flick, out[0]), "ball out at the corner")
        if attacking:
            return Ruling(
                Turn(1 - team, "drop_out"),
                [flick.call("drop_out", 1 - team, "R35", out[0], margin_mm=out[2])],
            )
        across = flick.track[[0, flick.tick(out[0])], 1]
        require(np.ptp(across) < 25, "no clear scrum spot")
        return _scrum(
            flick,
            1 - team,
            "R36",
            np.array([end * (pitch.goal_line - 5 * pitch.yard), across.mean()]),
            known=out[0],
        )
    require_playable(flick)
    if not flick.over(pitch.goal_line, end):
        require(attacking or not flick.close(me), "clearance or gather")
        return Ruling(
            Turn(1 - team, "loose"), [flick.call("loose_ball", 1 - team, "R33" if attacking else "R34")]
        )
    inside = end * flick.place(me)[0] - pitch.base - pitch.goal_line - pitch.line / 2
    require(
        abs(inside) > MARGIN and (np.abs(flick.place(me)) < pitch.half - pitch.base).all(),
        "figure on the line",
    )
    require(
        (np.abs(flick.track[-1, :2]) < pitch.half - pitch.ball_long - pitch.line).all(), "ball on the line"
    )
    close, gap = flick.close(me), flick.final_gap(me)
    require(attacking or inside > 0 or not close, "touched down from the field")
    if not close or inside < 0:
        return Ruling(
            replace(turn, team=1 - team),
            [
                flick.call(
                    "loose_ball",
                    1 - team,
                    "R34",
                    why="not close" if not close else "figure outside",
                    gap_mm=gap,
                )
            ],
        )
    if attacking:
        return Ruling(
            Turn(team, "conversion"),
            [flick.call("try", team, "R32", gap_mm=gap, margin_mm=min(inside, CLOSE - gap))],
            flick.track[-1, :2].astype(float),
        )
    return Ruling(Turn(team, "drop_out"), [flick.call("drop_out", team, "R35", gap_mm=gap)])


def block(flick: Flick, turn: Turn) -> Ruling:
    me, attackers = flick.figure, flick.pitch.team(turn.team)
    require(
        all(c.other(me) is not None for c in flick.contacts)
        and (flick.path[-1, :, 2] != GONE).all()
        and not flick.exit(),
        "wild block",
    )
    require_playable(flick)
    hits = [(t, other) for t, other in flick.met(me) if other in (flick.ball, *attackers)]
    if not hits:
        flick.require_clear(me, attackers, flick.end)
        flick.require_clear(flick.ball, [me], flick.end)
        return Ruling(turn)
    (when, hit), moved = hits[0], flick.moved(hits[0][1])
    require(hit in (flick.ball, turn.runner) and not turn.interfered, "interference open to argument")
    require(moved > MARGIN, "faint touch")
    return Ruling(
        replace(turn, interfered=True),
        [
            flick.call(
                "back", turn.team, "R29", when, hit="ball" if hit == flick.ball else "runner", moved_mm=moved
            )
        ],
    )


def onside(flick: Flick, turn: Turn) -> Ruling:
    """R17: the flick that brings a passer back is never a miss."""
    start, end = flick.path[0, flick.figure, :2], flick.place(flick.figure)
    require(
        not flick.contacts and (np.abs(end) < flick.pitch.half).all() and abs(end[1] - start[1]) < 15,
        "wild flick onside",
    )
    flick.require_clear(flick.ball, [flick.figure], flick.end)
    return Ruling(turn)
