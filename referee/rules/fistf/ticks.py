"""S17: ticks, the tournament's onside flicks. One that is only said aloud is known by how it is flicked."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import involves, travel_mm
from referee.rules.engine.phases import Restart
from referee.rules.engine.rulings import Ruling, award, called_back, doubted, holds, show_touch
from referee.rules.engine.shared_judges import BY_EYE_MM, went_back
from referee.rules.fistf.offside import position
from referee.rules.fistf.open_play import for_a_bad_flick
from referee.rules.football import fouls, possession
from referee.rules.football.spots import Football, Play, point
from referee.rules.inputs import InputKind
from referee.table import BALL

TICKS = 3
"""S17."""
RENEWED_BY = (CallKind.THROW_IN, CallKind.CORNER, CallKind.GOAL_KICK)


def tick(scene: Play, rest: Settled) -> Ruling | None:
    """S17: a tick is no miss, until the side has used them up."""
    flick, ledger = scene.flick, scene.ledger
    if not _is_tick(scene, rest) or ledger.onside_flicks >= TICKS:
        return None
    ticks, ticked = ledger.onside_flicks + 1, ledger.ticked | {flick.piece}
    return Ruling(phase=scene.phase, ledger=replace(ledger, onside_flicks=ticks, ticked=ticked))


def not_allowed(scene: Play, rest: Settled) -> Ruling | None:
    """S17: a fourth tick, or one while the ball rolls, is a free-flick. Unannounced, it may be a miss."""
    flick, ledger = scene.flick, scene.ledger
    if not _is_tick(scene, rest):
        return None
    if ledger.onside_flicks >= TICKS:
        reason, sure = Reason.EXTRA_TICK, InputKind.ONSIDE in ledger.heard
    elif _ball_was_rolling(scene, rest):
        reason, sure = Reason.TOO_SOON, flick.was_declared(InputKind.ONSIDE)
    else:
        return None
    return award(replace(for_a_bad_flick(scene, flick, "S17", reason), sure=sure))


def hits_a_figure(scene: Play, rest: Settled) -> Ruling | None:
    """S17: a tick that hits a figure is put back, and is spent."""
    ruling = tick(scene, rest)
    if ruling is None or not scene.flick.touches:
        return None
    call = called_back(scene.phase.team, scene.flick.touches[0], "S17")
    return replace(ruling, call=replace(call, reason=Reason.CLUMSY_TICK))


def touches_the_ball(scene: Play, touch: Touch) -> Ruling | None:
    """S17: a tick that touches the ball is a free-flick, or a penalty in its own area."""
    flick = scene.flick
    if not flick.was_declared(InputKind.ONSIDE) or not involves(touch, BALL):
        return None
    return fouls.for_foul(scene, fouls.for_touching(scene, touch, "S17", Reason.CLUMSY_TICK), point(touch.at))


def ticked_figure_plays(scene: Play, touch: Touch) -> Ruling | None:
    """S17: a figure that has been ticked may not be the next to play the ball."""
    flick, last = scene.flick, scene.last_play
    if touch is not flick.strike or flick.piece not in scene.ledger.ticked:
        return None
    if last is None or last.moved_ball or scene.flick.found != scene.phase:
        # Play has gone on unseen since the tick.
        return None
    call = for_a_bad_flick(scene, flick, "S17", Reason.TICKED_FIGURE)
    return award(replace(call, t=touch.t, sure=touch.sure, evidence=show_touch(touch)))


def perhaps_a_tick(scene: Play, rest: Settled) -> Ruling | None:
    """S17: an onside forward who is flicked back may have been ticked aloud, so the miss is asked."""
    stood, forward = scene.flick.before.get(scene.flick.piece), scene.forward
    if not (stood and went_back(scene, rest) and (miss := possession.missed(scene, rest))):
        return None
    if holds(scene.pitch.shooting_lines[forward].cleared_by(stood, forward.opposite)):
        return None
    return None if InputKind.ONSIDE in scene.ledger.heard else doubted(miss)


def renewed(scene: Football, ruling: Ruling) -> Ruling:
    """S17: winning a flick-in, corner or goal-flick renews the ticks. Any restart frees a ticked figure."""
    restart, ledger = ruling.phase, ruling.ledger or scene.ledger
    if not isinstance(restart, Restart) or not ledger.onside_flicks:
        return ruling
    ticks = 0 if restart.kind in RENEWED_BY else ledger.onside_flicks
    return replace(ruling, ledger=replace(ledger, onside_flicks=ticks, ticked=frozenset()))


def _is_tick(scene: Play, rest: Settled) -> bool:
    """Whether it was announced, or took a figure that looked offside back, well clear of the ball."""
    flick = scene.flick
    if flick.moved_ball or flick.was_declared(InputKind.ONSIDE):
        return not flick.moved_ball
    if not ({BALL, flick.piece} <= flick.before.keys() and went_back(scene, rest)):
        return False
    return position(scene, scene.ruler(flick.t, flick.before), flick.piece).value > -BY_EYE_MM


def _ball_was_rolling(scene: Play, rest: Settled) -> bool:
    flick = scene.flick
    travel = travel_mm(BALL, flick.before, rest.after)
    moved_since = any(each.t > flick.t and each.moved_ball for each in scene.earlier)
    return flick.shares_ball and not moved_since and travel is not None and travel.value > BY_EYE_MM
