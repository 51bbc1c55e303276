"""F13-F19: keeping the ball, losing it, and blocking."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import Flick, LastTouch, involves
from referee.rules.engine.phases import Dribble, OpenPlay, Taker
from referee.rules.engine.rulings import Ruling, called_back, show_touch
from referee.rules.engine.shared_judges import extra_block, miss_call
from referee.rules.football.spots import Play
from referee.table import BALL

TAKER_RULES = {
    CallKind.KICK_OFF: "F10",
    CallKind.THROW_IN: "F26",
    CallKind.GOAL_KICK: "F28",
    CallKind.CORNER: "F32",
}
"""The restarts whose taker must leave the next touch to another figure."""


def missed(scene: Play, rest: Settled) -> Ruling | None:
    """F13, F36: a flick that misses the ball loses it, and is no foul even if it hits a defender."""
    flick = scene.flick
    if not flick.missed or flick.piece.keeper:
        return None
    rule = "F36" if flick.opponents_hit_by(flick.piece) else "F13"
    return Ruling(miss_call(scene, rest, CallKind.POSSESSION, rule), OpenPlay(flick.team.opponents))


def intercepted(scene: Play, rest: Settled) -> Ruling | None:
    """F14: the ball belongs to the side that touched it last."""
    return won_by(scene, rest, scene.flick.last_touch(), "F14")


def won_by(scene: Play, rest: Settled, last: LastTouch, rule: str) -> Ruling | None:
    """F14, S4: the ball goes to the defenders if they touched it last."""
    if last.team is scene.phase.team or last.touch is None:
        return None
    call = scene.call(CallKind.POSSESSION, last.team, rule, Reason.INTERCEPTED, last.touch.at)
    sure = last.sure and rest.seen and (scene.flick.piece != BALL or scene.flick.takes is not None)
    return Ruling(replace(call, sure=sure, evidence=show_touch(last.touch)), OpenPlay(last.team))


def kept(scene: Play, rest: Settled) -> Ruling:
    """F15, F16: count the figure's touches. Any other figure's touch starts the count afresh."""
    flick, phase = scene.flick, scene.phase
    dribble = None
    if flick.untouched and flick.strike:
        earlier = phase.dribble
        if earlier is None or earlier.figure != flick.piece:
            earlier = Dribble(flick.piece, 0, sure=True)
        dribble = Dribble(flick.piece, earlier.touches + 1, earlier.sure and flick.strike.sure and rest.seen)
    return Ruling(phase=OpenPlay(phase.team, dribble, _taker(flick, phase.taker)))


def illegal_block(scene: Play, touch: Touch) -> Ruling | None:
    """F19: a block may touch neither the ball nor an attacker."""
    if not involves(touch, BALL) and scene.phase.team not in (touch.mover.team, touch.other.team):
        return None
    call = called_back(scene.phase.team, touch, "F19")
    return Ruling(call, scene.phase)


def second_block(scene: Play, rest: Settled) -> Ruling | None:
    """F17, F18: a second block in a row is put back."""
    return extra_block(scene, rest, "F18")


def _taker(flick: Flick, earlier: Taker | None) -> Taker | None:
    """Who took the restart, while the ball has still to touch another figure."""
    # After a kick-off a deflection is not enough: a team-mate has to kick the ball.
    if flick.piece == BALL or not (flick.untouched or flick.took(CallKind.KICK_OFF)):
        return None
    if flick.takes and (flick.takes.kind in TAKER_RULES or flick.takes.direct is False):
        return Taker(flick.piece, flick.takes.kind)
    # F51: the taker of an indirect kick may play again, but still cannot score.
    return earlier if earlier == Taker(flick.piece, CallKind.FREE_KICK) else None
