"""F34-F38: fouls, and what is given for them."""

from referee.play.events import Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.flick import interval_s
from referee.rules.football.possession import Play
from referee.rules.judging import Ruling, ask, award, show_touch
from referee.rules.margins import all_of, holds, surely_fails
from referee.table.geometry import Side
from referee.table.pieces import Outline, Position

TOUCHES_RUNNING = 3
"""F15."""


def defender_first(scene: Play, touch: Touch) -> Ruling | None:
    """F34: the flicked figure hits a defender and then the ball."""
    flick = scene.flick
    strike, hits = flick.strike, flick.opponents_hit_by(flick.piece)
    if strike is None or not hits or flick.piece.keeper or not (touch is strike or touch is hits[0]):
        return None
    order = interval_s(hits[0], strike)
    if surely_fails(order):
        return None
    call = _award_for_foul(scene, hits[0], strike.t, sure=order.sure and hits[0].sure and strike.sure)
    return award(call) if holds(order) else ask(call, flick.team)


def _award_for_foul(scene: Play, hit: Touch, t: float, sure: bool) -> Call:
    """F35: the nearer the offender's own goal, the harsher the award. Lines belong to their areas."""
    pitch, own_end = scene.pitch, scene.forward.opposite
    fouled = hit.layout.get(hit.other)
    contact = Position(hit.at, Outline.circle(0), fouled.sigma_mm if fouled else 0.0)
    box = pitch.penalty_areas[own_end]
    in_box = all_of(
        -box.front.cleared_by(contact, scene.forward),
        *(-box.sides[side].cleared_by(contact, side) for side in Side),
    )
    in_shooting_area = -pitch.shooting_lines[own_end].cleared_by(contact, scene.forward)
    penalty = in_box.value >= 0
    return Call(
        t=t,
        kind=CallKind.PENALTY if penalty else CallKind.FREE_KICK,
        team=scene.flick.team.opponents,
        sure=sure and in_box.sure and in_shooting_area.sure,
        rule="F34",
        reason=Reason.FOUL,
        at=pitch.penalty_spots[own_end] if penalty else hit.at,
        direct=None if penalty else in_shooting_area.value >= 0,
        evidence=show_touch(hit),
    )


def fourth_touch(scene: Play, touch: Touch) -> Ruling | None:
    """F38: one figure plays the ball a fourth time running."""
    flick, dribble = scene.flick, scene.phase.dribble
    if dribble is None or dribble.figure != flick.piece or dribble.touches < TOUCHES_RUNNING:
        return None
    # Only as the flick's first touch of the ball: a figure knocked into it beforehand resets the count.
    if touch is not flick.strike or touch is not flick.ball_touches[0]:
        return None
    call = Call(
        t=touch.t,
        kind=CallKind.FREE_KICK,
        team=flick.team.opponents,
        sure=touch.sure and dribble.sure,
        rule="F38",
        reason=Reason.FLICK_LIMIT,
        at=flick.ball.at if flick.ball else touch.at,
        direct=False,
        evidence=show_touch(touch),
    )
    return award(call)
