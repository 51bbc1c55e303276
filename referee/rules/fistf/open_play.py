"""S4-S8, S17: possession, blocks and ticks."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import Flick, involves, partner
from referee.rules.engine.phases import OpenPlay
from referee.rules.engine.rulings import Ruling, award, called_back
from referee.rules.engine.shared_judges import was_flicked
from referee.rules.football import fouls, offside, possession
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input, InputKind
from referee.table import BALL

TICKS = 3
"""S17."""
JUMPED_S = 0.1
"""S7: a flick's start is known to a frame or two, so a smaller lead on the touch proves nothing."""
TIME_TO_BLOCK_S = 3.0
"""S8: a defender who has not moved by then has passed up his block."""


def intercepted(scene: Play, rest: Settled) -> Ruling | None:
    """S4: a defender that was moving wins nothing. Touches of a fallen one are never reported."""
    flick = scene.flick
    counted = tuple(
        touch
        for touch in flick.touches
        if touch is flick.strike or not _with_a_moving_figure(touch) or partner(touch, BALL).keeper
    )
    return possession.won_by(scene, rest, replace(flick, touches=counted).last_touch(), "S4")


def any_figure_first(scene: Play, touch: Touch) -> Ruling | None:
    """S5: the flicked figure hits any stationary figure, and then the ball."""
    return fouls.figure_first(scene, touch, _figures_hit(scene.flick), "S5")


def back_demanded(scene: Football, said: Input) -> Ruling | None:
    """S6: after a miss that hit a figure, the side that has won the ball may have the pieces put back."""
    miss = scene.last_play
    if not (miss and miss.missed and _figures_hit(miss)) or scene.phase != OpenPlay(miss.team.opponents):
        return None
    if said.team is miss.team:
        return None
    call = scene.call(CallKind.BACK, scene.phase.team, "S6", Reason.HIT_A_FIGURE, miss.disturbed[miss.piece])
    return Ruling(call, scene.phase, scene.ledger.expecting(miss.disturbed))


def unearned_block(scene: Play, rest: Settled) -> Ruling | None:
    """S7: each touch or tick earns one block, and a block before it is a free-flick."""
    flick = scene.flick
    plays = (play.strike for play in scene.earlier if play.t < flick.t and play.team is scene.phase.team)
    early = any(strike and strike.t - flick.t > JUMPED_S for strike in plays)
    if (flick.in_turn and not early) or not was_flicked(flick, rest):
        return None
    return award(fouls.indirect(scene, flick.team, flick.before[flick.piece].at, "S7", Reason.EXTRA_BLOCK))


def block_hits_moving_ball(scene: Play, touch: Touch) -> Ruling | None:
    """S7: a block that hits the ball while it is moving is a free-flick."""
    if not involves(touch, BALL) or not (touch.other_was_moving or touch.mover == BALL):
        return None
    call = called_back(scene.phase.team, touch, "S7")
    return award(replace(call, kind=CallKind.FREE_KICK, direct=False))


def played_too_soon(scene: Play, touch: Touch) -> Ruling | None:
    """S8: after a tick, a flick-in or his own figure falling, the attacker waits for the block."""
    flick, last = scene.flick, scene.last_play
    if touch is not flick.strike or flick.in_turn or last is None or last.team is not flick.team:
        return None
    fell = last.piece in last.before and last.piece not in flick.before
    owed = fell or last.was_declared(InputKind.ONSIDE) or last.took(CallKind.THROW_IN)
    return scene.advise("S8", Reason.TOO_SOON) if owed and flick.t - last.t < TIME_TO_BLOCK_S else None


def tick_touches(scene: Play, touch: Touch) -> Ruling | None:
    """S17: a tick that touches the ball is a free-flick."""
    if not _is_tick(scene) or not involves(touch, BALL):
        return None
    return award(fouls.for_touching(scene, touch, "S17", Reason.CLUMSY_TICK))


def tick_hits_a_figure(scene: Play, rest: Settled) -> Ruling | None:
    """S17: a tick that hits a figure is put back, and is spent."""
    ruling = tick(scene, rest)
    if ruling is None or not scene.flick.touches:
        return None
    call = called_back(scene.phase.team, scene.flick.touches[0], "S17")
    return replace(ruling, call=replace(call, reason=Reason.CLUMSY_TICK))


def tick(scene: Play, rest: Settled) -> Ruling | None:
    """S17: a tick, the tournament's onside flick, is no miss."""
    return offside.onside_flick(scene, rest, TICKS) if _is_tick(scene) else None


def _with_a_moving_figure(touch: Touch) -> bool:
    return involves(touch, BALL) and (touch.other_was_moving or touch.mover != BALL)


def _figures_hit(flick: Flick) -> list[Touch]:
    own = (touch for touch in flick.touches if involves(touch, flick.piece) and not involves(touch, BALL))
    return [touch for touch in own if not touch.other_was_moving]


def _is_tick(scene: Play) -> bool:
    """Whether it was announced, with the ball still, and is one of the three. If not, it is a play."""
    flick = scene.flick
    return (
        flick.was_declared(InputKind.ONSIDE) and not flick.shares_ball and scene.ledger.onside_flicks < TICKS
    )
