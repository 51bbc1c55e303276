"""S9, S12-S14, S30, S32, S40: goals, and forcing the ball out off an opponent."""

from dataclasses import replace

from referee.events import Crossing
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.findings import Finding, Ruler
from referee.rules.engine.flick import partner
from referee.rules.engine.judging import off_pitch
from referee.rules.engine.phases import kick_off
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    any_of,
    award,
    by_margin,
    decided_by,
    holds,
    surely_fails,
    surely_holds,
    whether,
)
from referee.rules.football import ball_out
from referee.rules.football.offside import forward_of_square
from referee.rules.football.spots import Play, corner_spot
from referee.table import BALL, Axis, Line, Piece, Side, Team

FORCING_MM = 21.0
"""S40."""

_Placed = list[tuple[Ruler, Piece]]


def over_touchline(scene: Play, crossing: Crossing) -> Ruling | None:
    """S12: the ball has crossed a touchline."""
    return ball_out.over_touchline(scene, crossing, _flick_in)


def over_goal_line(scene: Play, crossing: Crossing) -> Ruling | None:
    """S13, S30, S32: the ball has crossed a goal line, in the goal or not."""
    if crossing.axis is not Axis.X:
        return None
    if _came_back_off_the_woodwork(scene, crossing):
        rebound = ball_out.behind(scene, crossing, scene.flick.team.opponents, "S32")
        return ball_out.if_out(scene, crossing, rebound)
    last, attackers = scene.flick.last_touch(crossing.t), scene.phase.team
    deflected, direct = (_behind(scene, crossing, team) for team in (attackers.opponents, attackers))
    wide = whether(Reason.DEFLECTED, last.team is not attackers, last.sure, deflected, direct)
    in_net = _shot(scene, crossing) if crossing.side is scene.forward else _own_goal(scene, crossing)
    aim = ball_out.on_target(scene, crossing)
    ruling = by_margin(Reason.IN_THE_NET, "S30", aim, in_net, wide)
    return ball_out.if_out(scene, crossing, ruling, Reason.IN_THE_NET if holds(aim) else Reason.BALL_OUT)


def _shot(scene: Play, crossing: Crossing) -> Ruling:
    """S9, S14, S30: only where the ball lay matters, unless the flick took a restart."""
    flick, end = scene.flick, crossing.side
    if flick.took(CallKind.FREE_KICK):
        return ball_out.disallowed(scene, crossing, "S9", Reason.INDIRECT)
    if flick.took(CallKind.THROW_IN, CallKind.GOAL_KICK) and flick.untouched:
        return ball_out.disallowed(scene, crossing, "S14", Reason.STRAIGHT_IN)
    goal = _goal(scene, crossing, "S30", Reason.IN_THE_NET)
    too_far = ball_out.disallowed(scene, crossing, "S30", Reason.TOO_FAR_OUT)
    if flick.ball is None:
        return whether(Reason.TOO_FAR_OUT, False, False, too_far, goal)
    inside = scene.ruler(*flick.as_played).cleared(scene.pitch.shooting_lines[end], BALL, end)
    too_far = replace(too_far, call=decided_by(too_far.called, inside))
    return by_margin(Reason.TOO_FAR_OUT, "S30", -inside, too_far, goal)


def _own_goal(scene: Play, crossing: Crossing) -> Ruling:
    """S32: it counts from anywhere, but not straight from the side's own restart."""
    flick, goal = scene.flick, _goal(scene, crossing, "S32", Reason.OWN_GOAL)
    if flick.takes is None or not flick.untouched:
        return goal
    spot = corner_spot(scene.pitch, crossing.side, crossing.ball.at)
    return award(replace(goal.called, kind=CallKind.CORNER, at=spot))


def _goal(scene: Play, crossing: Crossing, rule: str, reason: Reason) -> Ruling:
    scorers = scene.attackers_of(crossing.side)
    call = replace(scene.call(CallKind.GOAL, scorers, rule, reason, crossing.ball.at), t=crossing.t)
    margin = all_of(scene.crossed(crossing), ball_out.on_target(scene, crossing))
    return Ruling(decided_by(call, margin), kick_off(scorers.opponents))


def _came_back_off_the_woodwork(scene: Play, crossing: Crossing) -> bool:
    """S32: a shot that reaches its own goal line with no figure to turn it has hit the frame."""
    flick, forward = scene.flick, scene.forward
    if crossing.side is forward or not (flick.strike and flick.ball and flick.untouched):
        return False
    in_range = holds(scene.pitch.shooting_lines[forward].cleared_by(flick.ball, forward))
    return in_range and surely_holds(forward_of_square(flick.strike.sent_rad, forward))


def _flick_in(scene: Play, crossing: Crossing, last: Team) -> Ruling:
    """S12: a deflection wins the flick-in only within one quarter, and never off the keeper."""
    if not (deflectors := _deflectors(scene, crossing, last)):
        return ball_out.throw_in(scene, crossing, last, "S12")
    if _is_out_of_reach(scene, deflectors[-1]):
        return ball_out.throw_in(scene, crossing, last.opponents, "S40")
    won, lost = (ball_out.throw_in(scene, crossing, team, "S12") for team in (last, last.opponents))
    if any(piece.keeper for piece in deflectors):
        return lost
    pieces = [*_ball_and(scene, scene.flick.piece, *deflectors), (scene.at_crossing(crossing), BALL)]
    return by_margin(Reason.ONE_QUARTER, "S12", _in_one_quarter(scene, pieces), won, lost)


def _behind(scene: Play, crossing: Crossing, last: Team) -> Ruling:
    """S13: a deflection helps the side that played the ball only if both were in that shooting area."""
    deflectors, end = _deflectors(scene, crossing, last), crossing.side
    if not deflectors or scene.flick.ball is None:
        return ball_out.behind(scene, crossing, last, "S13")
    if _is_out_of_reach(scene, deflectors[-1]):
        return ball_out.behind(scene, crossing, last.opponents, "S40")
    won, lost = (ball_out.behind(scene, crossing, team, "S13") for team in (last, last.opponents))
    inside = _all_beyond(scene.pitch.shooting_lines[end], _ball_and(scene, deflectors[-1]), end)
    return by_margin(Reason.ONE_QUARTER, "S13", inside, won, lost)


def _deflectors(scene: Play, crossing: Crossing, last: Team) -> list[Piece]:
    """The opponents that the ball met on its way out, in order, if `last` are the opponents."""
    met = (partner(touch, BALL) for touch in scene.flick.ball_touches if touch.t <= crossing.t)
    return [] if last is scene.flick.team else [piece for piece in met if piece.team is last]


def _is_out_of_reach(scene: Play, deflector: Piece) -> bool:
    """S40: whether it stood too far outside the line. Doubt goes against the attacker."""
    stood = scene.flick.before.get(deflector)
    if stood is None or deflector.keeper:
        return False
    return not surely_fails(off_pitch(scene.pitch, stood) - FORCING_MM)


def _ball_and(scene: Play, *figures: Piece) -> _Placed:
    """The ball and these figures, each with a ruler for where it stood for the flick."""
    flick = scene.flick
    played, before = scene.ruler(*flick.as_played), scene.ruler(flick.t, flick.before)
    seen = [(before, piece) for piece in figures if piece in flick.before]
    return [(played, BALL), *seen] if flick.ball else seen


def _in_one_quarter(scene: Play, pieces: _Placed) -> Finding:
    pitch = scene.pitch
    quarters = []
    for end in Side:
        line = pitch.shooting_lines[end]
        quarters.append(_all_beyond(line, pieces, end))
        quarters.append(
            all_of(_all_beyond(line, pieces, end.opposite), _all_beyond(pitch.halfway, pieces, end))
        )
    return any_of(*quarters)


def _all_beyond(line: Line, pieces: _Placed, towards: Side) -> Finding:
    return all_of(*(ruler.cleared(line, piece, towards) for ruler, piece in pieces))
