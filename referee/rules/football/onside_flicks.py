"""F46-F47: flicking a figure back onside."""

from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input, InputKind
from referee.rules.phases import OpenPlay
from referee.rules.rulings import Ruling

EACH_POSSESSION = 2
"""F46."""


def declared(scene: Football, said: Input, allowed: int = EACH_POSSESSION) -> Ruling | None:
    """Refusing one too many warns the side before the flick loses it the ball."""
    if not isinstance(scene.phase, OpenPlay):
        return None
    # The defenders may know that they have won the ball before that flick has been judged.
    may = scene.ledger.onside_flicks < allowed if scene.phase.team is said.team else scene.busy
    return Ruling(ledger=scene.declare(said)) if may else None


def onside_flick(scene: Play, rest: Settled, allowed: int = EACH_POSSESSION) -> Ruling | None:
    """F46: a declared flick that leaves the ball alone is no miss, until the side has used them up."""
    flick, ledger = scene.flick, scene.ledger
    if not flick.was_declared(InputKind.ONSIDE) or flick.moved_ball or ledger.onside_flicks >= allowed:
        return None
    return Ruling(phase=scene.phase, ledger=replace(ledger, onside_flicks=ledger.onside_flicks + 1))


def appeal_not_marking(scene: Football, said: Input) -> Ruling | None:
    """F47: the block that answered an onside flick is put back."""
    block, onside = scene.last_flick_by(scene.flick.team.opponents), scene.last_flick_by(scene.flick.team)
    if not (block and onside and onside.was_declared(InputKind.ONSIDE) and onside.t < block.t):
        return None
    call = scene.call(CallKind.BACK, onside.team, "F47", Reason.NOT_MARKING, block.disturbed[block.piece])
    return Ruling(call, scene.phase, scene.ledger.expecting(block.disturbed))
