"""S12-S14: forcing the ball out off an opponent, and scoring straight from a restart."""

from dataclasses import replace

from referee.play.events import Crossing
from referee.rules.calls import CallKind, Reason
from referee.rules.flick import partner
from referee.rules.football import ball_out
from referee.rules.football.spots import Play, corner_spot, goal_kick_spot
from referee.rules.margins import all_of, any_of, holds
from referee.rules.rulings import Ruling, award, if_over
from referee.table.geometry import Axis, Measured, Side
from referee.table.pieces import BALL, Piece, Position


def forced_flick_in(scene: Play, crossing: Crossing) -> Ruling | None:
    """S12: a deflection wins the flick-in only within one quarter, and never off the keeper."""
    deflector, out = _deflector(scene, crossing), ball_out.over_touchline(scene, crossing)
    if deflector is None or out is None or out.call is None or out.phase is None:
        return None
    within = _in_one_quarter(scene, [*_involved(scene, deflector), crossing.ball])
    won = holds(within) and not deflector.keeper
    team = scene.flick.team if won else scene.flick.team.opponents
    return award(
        replace(out.call, team=team, rule="S12", sure=out.call.sure and (within.sure or deflector.keeper))
    )


def forced_behind(scene: Play, crossing: Crossing) -> Ruling | None:
    """S13: a deflection over a goal line helps the side that played the ball only from that shooting area."""
    deflector, out = _deflector(scene, crossing), ball_out.over_goal_line(scene, crossing)
    if deflector is None or out is None or out.call is None or out.phase is None or scene.flick.ball is None:
        return None
    end, attackers = crossing.side, scene.attackers_of(crossing.side)
    attacking = scene.flick.team is attackers
    pieces = [scene.flick.ball] if attacking else _involved(scene, deflector)
    inside = all_of(*(scene.pitch.shooting_lines[end].cleared_by(piece, end) for piece in pieces))
    corner = holds(inside) is attacking
    call = replace(
        out.call,
        kind=CallKind.CORNER if corner else CallKind.GOAL_KICK,
        team=attackers if corner else attackers.opponents,
        sure=out.call.sure and inside.sure,
        rule="S13",
        at=(corner_spot if corner else goal_kick_spot)(scene.pitch, end, crossing.ball.at),
    )
    return award(call)


def straight_in(scene: Play, crossing: Crossing) -> Ruling | None:
    """S14: a flick-in or a goal-flick cannot score."""
    flick = scene.flick
    at_goal = crossing.axis is Axis.X and crossing.side is scene.forward
    if not (at_goal and flick.took(CallKind.THROW_IN, CallKind.GOAL_KICK) and flick.untouched):
        return None
    if not holds(ball_out.on_target(scene, crossing)):
        return None
    return if_over(crossing, award(ball_out.disallowed(scene, crossing, "S14", Reason.INDIRECT)), flick.team)


def _deflector(scene: Play, crossing: Crossing) -> Piece | None:
    """The opponent that the ball went out off, if it did."""
    last = scene.flick.last_touch(crossing.t)
    return partner(last.touch, BALL) if last.touch and last.team is not scene.flick.team else None


def _involved(scene: Play, deflector: Piece) -> list[Position]:
    """The ball and both figures, as they stood for the flick."""
    flick = scene.flick
    places = (flick.ball, flick.before.get(flick.piece), flick.before.get(deflector))
    return [place for place in places if place]


def _in_one_quarter(scene: Play, pieces: list[Position]) -> Measured:
    pitch = scene.pitch
    quarters = []
    for end in Side:
        line = pitch.shooting_lines[end]
        quarters.append(all_of(*(line.cleared_by(piece, end) for piece in pieces)))
        short = (line.cleared_by(piece, end.opposite) for piece in pieces)
        quarters.append(all_of(*short, *(pitch.halfway.cleared_by(piece, end) for piece in pieces)))
    return any_of(*quarters)
