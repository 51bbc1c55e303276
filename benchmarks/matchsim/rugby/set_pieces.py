"""The true ruling when the ball is put in play by a kicker, the scrummer or a toss."""

import numpy as np

from benchmarks.matchsim.flick import APART, MARGIN, NUDGE, require
from benchmarks.matchsim.log import Entry
from benchmarks.matchsim.pitch import forward
from benchmarks.matchsim.rugby.flick import Flick, Ruling, Turn
from benchmarks.matchsim.rugby.oracle import require_playable
from benchmarks.matchsim.rugby.pitch import SCRUMMER, UPRIGHT
from benchmarks.matchsim.take import RATE
from benchmarks.matchsim.world import FIXTURE


def _stays_in_field(flick: Flick) -> None:
    require(
        not flick.exit() and abs(flick.track[-1, 0]) < flick.pitch.goal_line - 15, "restart leaves the field"
    )
    require_playable(flick)


def kick_off(flick: Flick, turn: Turn) -> Ruling:
    _stays_in_field(flick)
    require(flick.over(10 * flick.pitch.yard + 10, forward(turn.team)), "kick-off falls short")
    require(not any(flick.close(who) for _, who in flick.met(flick.ball)), "a mark could be claimed")
    return Ruling(Turn(turn.team, "loose"), [flick.call("loose_ball", turn.team, "R5")])


def conversion(flick: Flick, turn: Turn) -> Ruling:
    pitch, team = flick.pitch, turn.team
    past = np.flatnonzero(forward(team) * flick.track[:, 0] > pitch.goal_line)
    require(len(past), "conversion falls short")
    when, (_, y, z) = flick.t + past[0] / RATE, flick.track[past[0], :3]
    require(
        not any(c.b == flick.ball and c.t < when + 0.03 for c in flick.contacts), "conversion hits something"
    )
    require(flick.track[20 : past[0], 2].min() > pitch.ball_long + 1, "conversion bounces")
    margin = float(min(pitch.posts[0] / 2 + UPRIGHT - abs(y), z - pitch.posts[1] - UPRIGHT))
    require(abs(margin) > pitch.ball_long, "ball over an upright")
    restarts = team if pitch.side == 7 else 1 - team  # R5
    call = flick.call(
        "conversion" if margin > 0 else "kick_missed",
        team if margin > 0 else restarts,
        "R44",
        when,
        margin_mm=abs(margin),
        height_mm=z,
    )
    return Ruling(Turn(restarts, "kick_off"), [call])


def scrum(flick: Flick, centre: np.ndarray) -> Ruling:
    """The interface does not list this among the calls, so it is optional."""
    _stays_in_field(flick)
    offset = flick.track[:, 0] - centre[0]
    require(
        abs(offset[-1]) > SCRUMMER[0] + 15 and (offset * offset[-1] > 0).all(), "neither side of the scrum"
    )
    team = int(offset[-1] > 0)
    require(all(who in flick.pitch.team(team) for _, who in flick.met(flick.ball)), "ball meets a bystander")
    return Ruling(Turn(team, "play"), [flick.call("possession", team, "R20", why="scrum", optional=True)])


def line_out(flick: Flick, centre: np.ndarray) -> Ruling:
    pitch = flick.pitch
    inside = np.argmax(np.abs(flick.track[:, 1]) < pitch.width / 2 - pitch.ball_long)
    require(
        inside and (np.abs(flick.track[inside:, :2]) < [pitch.goal_line - 15, pitch.width / 2]).all(),
        "restart leaves the field",
    )
    touches, bounce = flick.met(flick.ball), np.argmax(flick.track[:, 2] < pitch.ball_long)
    require(
        touches and touches[0][0] > flick.t + bounce / RATE and abs(flick.track[bounce, 0] - centre[0]) < 12,
        "failed throw",
    )
    require(not any(c.a == FIXTURE for c in flick.contacts), "ball hits the posts")
    require_playable(flick)
    flick.require_clear(flick.ball, range(pitch.figures), flick.end)
    when, last = touches[-1]
    team = last // pitch.side
    require(flick.deflection(when) > 3 * MARGIN or flick.moved(last) > NUDGE, "faint touch")
    require(all(who // pitch.side == team or when - t > APART for t, who in touches), "simultaneous touches")
    evidence: Entry = {"why": "intercepted", "last_touch": last, "figure_moved_mm": flick.moved(last)}
    return Ruling(Turn(team, "loose"), [flick.call("loose_ball", team, "R60", **evidence)])
