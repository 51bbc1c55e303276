"""S4-S6, S24, S27, S34: keeping the ball, losing it, and who may play it next."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.flick import Flick, LastTouch, involves, partner, travel_mm
from referee.rules.engine.phases import Dribble, OpenPlay, Taker
from referee.rules.engine.rulings import Ruling, ask, award, holds, show_touch
from referee.rules.engine.shared_judges import STIR_MM, was_aimed
from referee.rules.football import fouls, possession
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input
from referee.table import BALL

SMASHED = 2
"""S27: the defenders that may not be displaced by one flick."""


def any_figure_first(scene: Play, touch: Touch) -> Ruling | None:
    """S5: the flicked figure hits a keeper or any stationary figure, and then the ball."""
    return fouls.figure_first(scene, touch, _figures_hit(scene.flick), "S5")


def played_out_of_turn(scene: Play, touch: Touch) -> Ruling | None:
    """S24, S34, S41: a figure plays the ball a fourth time running, or again after taking a restart."""
    flick = scene.flick
    # Only as the flick's first touch of the ball: a team-mate knocked into it beforehand frees him.
    if touch is not flick.strike or touch is not flick.ball_touches[0] or not (call := _barred(scene)):
        return None
    return award(replace(call, t=touch.t, sure=call.sure and touch.sure, evidence=show_touch(touch)))


def tried_out_of_turn(scene: Play, rest: Settled) -> Ruling | None:
    """S24, S34: such a figure offends by going for the ball, even if he misses."""
    flick = scene.flick
    call = None if flick.moved_ball or flick.piece.keeper or not was_aimed(rest) else _barred(scene)
    return award(call) if call else None


def smashing(scene: Play, rest: Settled) -> Ruling | None:
    """S27: two defenders are knocked about in their own half. Intent is not seen, so it asks."""
    flick, pitch, forward = scene.flick, scene.pitch, scene.forward
    if not (flick.strike and flick.ball) or flick.strike.other_was_moving:
        return None
    if holds(pitch.shooting_lines[forward].cleared_by(flick.ball, forward)):
        return None
    hits = {touch.other: touch for touch in flick.touches if _displaces_a_defender(scene, touch, rest)}
    if len(hits) < SMASHED:
        return None
    piece, touch = list(hits.items())[SMASHED - 1]
    call = fouls.indirect(scene, flick.team, flick.before[piece].at, "S27", Reason.SMASHING)
    return ask(award(replace(call, evidence=show_touch(touch))), flick.team)


def intercepted(scene: Play, rest: Settled) -> Ruling | None:
    """S4, S41: the keeper or a stationary defender wins the ball. A save is the first of three touches."""
    last = last_counted_touch(scene.flick)
    ruling = None if _was_spoiled(scene) else possession.won_by(scene, rest, last, "S4")
    if ruling is None or last.touch is None or not (keeper := partner(last.touch, BALL)).keeper:
        return ruling
    return replace(ruling, phase=OpenPlay(last.team, Dribble(keeper, 1, ruling.called.sure)))


def kept(scene: Play, rest: Settled) -> Ruling:
    """S17, S24, S34: count the figure's touches. A team-mate's or a keeper's starts the count afresh."""
    flick, phase, ledger = scene.flick, scene.phase, scene.ledger
    if flick.team is not phase.team or not flick.moved_ball:
        return Ruling(phase=phase)
    others = {partner(touch, BALL) for touch in flick.ball_touches} - {flick.piece}
    off_the_keeper = any(piece.keeper and piece.team is not flick.team for piece in others)
    dribble = None
    if flick.strike and not off_the_keeper and all(piece.team is not flick.team for piece in others):
        earlier = phase.dribble
        if earlier is None or earlier.figure != flick.piece:
            earlier = Dribble(flick.piece, 0, sure=True)
        touches = earlier.touches + (not _was_spoiled(scene))
        dribble = Dribble(flick.piece, touches, earlier.sure and flick.strike.sure and rest.seen)
    taker = None
    if flick.takes and flick.strike and not others and not _was_spoiled(scene):
        taker = Taker(flick.piece, flick.takes.kind)
    ticks = 0 if off_the_keeper else ledger.onside_flicks
    ledger = replace(ledger, onside_flicks=ticks, ticked=frozenset(), plays=ledger.plays + 1)
    return Ruling(phase=OpenPlay(phase.team, dribble, taker), ledger=ledger)


def back_demanded(scene: Football, said: Input) -> Ruling | None:
    """S6: after a miss that hit a figure, the side that has won the ball may have the pieces put back."""
    miss = scene.last_play
    if not (miss and miss.missed and _figures_hit(miss)) or scene.phase != OpenPlay(miss.team.opponents):
        return None
    if said.team is miss.team:
        return None
    call = scene.call(CallKind.BACK, scene.phase.team, "S6", Reason.HIT_A_FIGURE, miss.disturbed[miss.piece])
    return Ruling(call, scene.phase, scene.ledger.expecting(miss.disturbed))


def last_counted_touch(flick: Flick) -> LastTouch:
    """S4: the last touch that settles who has the ball. Those of a fallen figure are never reported."""
    counted = tuple(
        touch
        for touch in flick.ball_touches
        if touch is flick.strike
        or partner(touch, BALL).keeper
        or (touch.mover == BALL and not touch.other_was_moving)
    )
    return replace(flick, touches=counted).last_touch()


def for_a_bad_flick(scene: Football, flick: Flick, rule: str, reason: Reason) -> Call:
    """A free-flick against that flick, where its figure stood."""
    stood = flick.before.get(flick.piece)
    return fouls.indirect(scene, flick.team, stood.at if stood else scene.ball_at, rule, reason)


def _barred(scene: Play) -> Call | None:
    """The free-flick that is due if this figure may not go for the ball."""
    flick, taker, dribble = scene.flick, scene.phase.taker, scene.phase.dribble
    if taker and taker.figure == flick.piece:
        return for_a_bad_flick(scene, flick, "S34", Reason.PLAYED_TWICE)
    if dribble is None or dribble.figure != flick.piece or dribble.touches < fouls.TOUCHES_RUNNING:
        return None
    call = for_a_bad_flick(scene, flick, "S41" if flick.piece.keeper else "S24", Reason.FLICK_LIMIT)
    return replace(call, sure=dribble.sure)


def _was_spoiled(scene: Play) -> bool:
    """S26: whether a block got in the way of this flick, and the attacker played on."""
    flick = scene.flick
    blocks = (each for each in scene.earlier if each.team is not flick.team and each.found is None)
    touches = (touch for block in blocks for touch in block.touches if touch.t > flick.t)
    return any(involves(touch, BALL) or involves(touch, flick.piece) for touch in touches)


def _displaces_a_defender(scene: Play, touch: Touch, rest: Settled) -> bool:
    flick, piece = scene.flick, touch.other
    travel = travel_mm(piece, flick.before, rest.after)
    if touch.mover == BALL or piece.team is not flick.team.opponents or piece.keeper or travel is None:
        return False
    in_own_half = holds(scene.pitch.halfway.cleared_by(flick.before[piece], scene.forward))
    return in_own_half and travel.value > STIR_MM


def _figures_hit(flick: Flick) -> list[Touch]:
    own = (touch for touch in flick.touches if involves(touch, flick.piece) and not involves(touch, BALL))
    return [touch for touch in own if not touch.other_was_moving or partner(touch, flick.piece).keeper]
