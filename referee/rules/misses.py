"""Flicks that do not touch the ball, which both games judge alike."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import Evidence, Miss
from referee.rules.flick import Flick, travel_mm
from referee.rules.judging import Scene
from referee.rules.margins import holds
from referee.rules.phases import Phase
from referee.rules.rulings import Ruling, ball_spot, called_back, size_mm
from referee.table.geometry import Measured
from referee.table.markings import Pitch
from referee.table.pieces import BALL

STIR_MM = 2.0
"""Two sightings of a still ball can differ by this much when a figure or its shadow has come near."""
WELL_WIDE_MM = 20.0
"""A figure that passed a base's width from the ball missed it, whatever a hand hid."""
BLOCK_TRAVEL_MM = 10.0
"""A figure that moved less than this was brushed by a hand, not flicked to block."""
AIMED_MM = 25.0
"""A figure that passes within an inch of a still ball was going for it: a blocker keeps clear (F19)."""


def was_flicked(flick: Flick, rest: Settled) -> bool:
    """Whether an outfield figure went far enough for its move to have been meant."""
    travel = travel_mm(flick.piece, flick.before, rest.after)
    return not flick.piece.keeper and travel is not None and travel.value >= BLOCK_TRAVEL_MM


def was_aimed(rest: Settled) -> bool:
    return rest.nearest_mm is not None and rest.nearest_mm.value < AIMED_MM


def ball_stirred(flick: Flick, rest: Settled) -> Measured | None:
    """Whether the ball moved, where only this flick can have moved it."""
    travel = None if flick.shares_ball else travel_mm(BALL, flick.before, rest.after)
    return None if travel is None else travel - STIR_MM


def miss_call(flick: Flick, rest: Settled, kind: CallKind, rule: str) -> Call:
    """The call that hands the turn to the opponents after a miss."""
    return Call(
        t=flick.t,
        kind=kind,
        team=flick.team.opponents,
        sure=_surely_missed(flick, rest),
        rule=rule,
        reason=Reason.MISSED,
        at=ball_spot(rest.after),
        margin_mm=size_mm(rest.nearest_mm),
        evidence=_show_path(flick, rest),
    )


def extra_block(scene: Scene[Pitch, Phase], rest: Settled, rule: str) -> Ruling | None:
    """Each attacking flick earns one block, and an unused one lapses: a second in a row is put back."""
    if scene.flick.in_turn or not was_flicked(scene.flick, rest) or (scene.is_wary and not rest.seen):
        return None
    return put_back(scene, rest, rule, Reason.EXTRA_BLOCK)


def put_back(scene: Scene[Pitch, Phase], rest: Settled, rule: str, reason: Reason) -> Ruling:
    """The flick does not count, and the match is where it was."""
    flick = scene.flick
    phase, start = flick.found or scene.phase, flick.before.get(flick.piece)
    call = scene.call(CallKind.BACK, phase.team, rule, reason, start.at if start else None)
    return Ruling(replace(call, evidence=_show_path(flick, rest)), phase)


def played_again(scene: Scene[Pitch, Phase], touch: Touch, rule: str, reason: Reason, phase: Phase) -> Ruling:
    """The side should not have played the ball so. It is put back, and they go on from `phase`."""
    return Ruling(replace(called_back(phase.team, touch, rule), reason=reason), phase)


def _surely_missed(flick: Flick, rest: Settled) -> bool:
    nearest, stirred = rest.nearest_mm, ball_stirred(flick, rest)
    if nearest and holds(room := nearest - WELL_WIDE_MM) and room.sure:
        return True
    if not rest.seen or (nearest is None and flick.piece not in rest.after):
        return False
    if stirred and not holds(stirred):
        return True
    if nearest:
        return holds(nearest) and nearest.sure
    return flick.moved_ball


def _show_path(flick: Flick, rest: Settled) -> Evidence:
    start = flick.before.get(flick.piece)
    return Evidence(rest.t, rest.after, Miss(flick.piece, start.at) if start else None)
