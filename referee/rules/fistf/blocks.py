"""S7, S8, S25, S26: earning a block, waiting for it, and what it may not touch."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import Flick, Role, involves, partner
from referee.rules.engine.phases import OpenPlay
from referee.rules.engine.rulings import Ruling, ask, award, called_back, show_touch
from referee.rules.engine.shared_judges import put_back, was_flicked
from referee.rules.fistf.open_play import for_a_bad_flick, last_counted_touch
from referee.rules.football import fouls
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input, InputKind
from referee.table import BALL

JUMPED_S = 0.1
"""S7: a flick's start is known to a frame or two, so a smaller lead on the touch proves nothing."""
TIME_TO_BLOCK_S = 5.0
"""S8."""


def first_touch(scene: Play, touch: Touch) -> Ruling | None:
    """S25: a block that reaches the ball after it has changed sides is the new attacker's first touch."""
    flick, play = scene.flick, scene.last_play
    if touch is not flick.strike or play is None or play.team is flick.team:
        return None
    last = last_counted_touch(play)
    if play.role is Role.PLAY and last.touch and last.team is flick.team and last.touch.t < touch.t:
        call = scene.call(CallKind.POSSESSION, flick.team, "S25", Reason.INTERCEPTED, last.touch.at)
        return Ruling(replace(call, sure=last.sure, evidence=show_touch(last.touch)), OpenPlay(flick.team))
    if play.moved_ball or play.piece not in scene.ledger.ticked or play.was_declared(InputKind.ONSIDE):
        return None
    # Nobody told the referee that it was a tick, and the defender plays as if it was a miss.
    call = scene.call(CallKind.POSSESSION, flick.team, "S4", Reason.MISSED, touch.at)
    return Ruling(replace(call, sure=False), OpenPlay(flick.team))


def unearned_and_hits(scene: Play, touch: Touch) -> Ruling | None:
    """S7: an early or extra block that hits anything is a free-flick."""
    flick = scene.flick
    if touch is not flick.touches[0] or _was_earned(scene):
        return None
    call = for_a_bad_flick(scene, flick, "S7", Reason.EXTRA_BLOCK)
    return award(replace(call, t=touch.t, sure=touch.sure, evidence=show_touch(touch)))


def unearned(scene: Play, rest: Settled) -> Ruling | None:
    """S7: each attacking touch or tick earns one block. An early or extra one is put back."""
    if scene.flick.touches or not (was_flicked(scene.flick, rest) and rest.seen) or _was_earned(scene):
        return None
    return put_back(scene, rest, "S7", Reason.EXTRA_BLOCK)


def hits_the_attack(scene: Play, touch: Touch) -> Ruling | None:
    """S26: a block that hits the rolling ball, or a moving attacker as it rolls, is a free-flick.

    Any other touch of the ball or an attacker is put back.
    """
    if touch is not next((each for each in scene.flick.touches if _is_on_the_attack(scene, each)), None):
        return None
    back = called_back(scene.phase.team, touch, "S26")
    if involves(touch, BALL):
        spoils_play = touch.other_was_moving or touch.mover == BALL
    else:
        rolls = any(each.role is Role.PLAY and each.moved_ball for each in scene.earlier)
        spoils_play = rolls and touch.other_was_moving and not partner(touch, scene.flick.piece).keeper
    if not spoils_play:
        return Ruling(back, scene.phase)
    call = fouls.indirect(scene, scene.flick.team, touch.at, "S26", Reason.INTERFERENCE)
    return award(replace(back, kind=call.kind, at=call.at))


def hits_its_own_side(scene: Play, touch: Touch) -> Ruling | None:
    """S26: a block that hits a team-mate is put back too."""
    is_first = touch is scene.flick.touches[0] and not _is_on_the_attack(scene, touch)
    return Ruling(called_back(scene.phase.team, touch, "S26"), scene.phase) if is_first else None


def appeal_hindrance(scene: Football, said: Input) -> Ruling | None:
    """S26: the last block hindered play. It is a free-flick if the ball was rolling, and else put back."""
    block = scene.last_flick_by(scene.flick.team.opponents)
    if block is None or block.found is not None:
        return None
    at = block.touches[0].at if block.touches else scene.ball_at
    if block.shares_ball:
        return award(fouls.indirect(scene, block.team, at, "S26", Reason.INTERFERENCE))
    call = scene.call(CallKind.BACK, scene.flick.team, "S26", Reason.INTERFERENCE, at)
    return Ruling(call, scene.phase, scene.ledger.expecting(block.disturbed))


def not_waited_for(scene: Play, touch: Touch) -> Ruling | None:
    """S8: after a tick or a fall the attacker waits. The defender may have waived his block, so it asks."""
    flick, last = scene.flick, scene.last_play
    if touch is not flick.strike or flick.in_turn or last is None or last.team is not flick.team:
        return None
    fell = last.piece in last.before and last.piece not in flick.before
    if not (fell or scene.ledger.ticked) or flick.t - last.t >= TIME_TO_BLOCK_S:
        return None
    return ask(award(for_a_bad_flick(scene, flick, "S8", Reason.TOO_SOON)), flick.team)


def _is_on_the_attack(scene: Play, touch: Touch) -> bool:
    return involves(touch, BALL) or scene.phase.team in (touch.mover.team, touch.other.team)


def _was_earned(scene: Play) -> bool:
    """Whether the attackers have earned a block since the defenders last flicked, or may have unseen."""
    flick = scene.flick
    own = (each for each in scene.earlier if each.team is flick.team and each.t < flick.t)
    used_t = next((each.t for each in own if not each.piece.keeper and each.role is not Role.VOID), -math.inf)
    earned_ts = [t for each in scene.earlier for t in _earns_a_block_at(scene, each)]
    if any(used_t < t <= flick.t + JUMPED_S for t in earned_ts):
        return True
    # The turn is all there is to go by, unless the flick before is known to have touched later.
    return flick.in_turn and not any(t > flick.t for t in earned_ts[:1])


def _earns_a_block_at(scene: Play, flick: Flick) -> Iterator[float]:
    """When the attackers touched the ball in that flick or, if it is theirs and did not, when it began."""
    attackers = scene.phase.team
    if flick.t > scene.flick.t:
        return
    if flick.team is attackers and flick.strike is None:
        yield flick.t
    yield from (touch.t for touch in flick.ball_touches if partner(touch, BALL).team is attackers)
