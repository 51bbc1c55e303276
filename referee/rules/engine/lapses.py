"""Lapses: signs that the camera missed something.

A touch, a crossing or a whole flick can be lost without raising a doubt. The pieces usually show it.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace

from referee.events import Crossing, Settled, Struck
from referee.rules.engine.findings import nearest_on_path, on_the_way
from referee.rules.engine.flick import Flick, involves
from referee.rules.engine.judging import off_pitch
from referee.rules.engine.phases import is_waiting
from referee.rules.engine.rulings import holds, surely_holds
from referee.rules.engine.shared_judges import was_flicked
from referee.rules.engine.state import State
from referee.table import BALL, Axis, Layout, Measured, Piece, Pitch, Point, Side

JUMPED_MM = 15.0
"""A piece that is found this far from where it last stood was moved. It is most of a base."""
NUDGED_MM = 3.0
"""A resting figure is measured well within this, so one that has shifted more was touched."""
GRAZED_MM = 2.0
"""A piece whose straight path comes this near a figure may have touched it: each place is a little out."""
SENT_MM = 400.0
"""A ball that meets a figure further off than this has little speed left to be turned far."""


def at_strike(state: State, struck: Struck) -> State:
    """Allow for pieces that are not where they were left: put back under a hand, or flicked unseen."""
    moved = [] if state.flicks else _moved(state.layout, struck.before, JUMPED_MM)
    unexplained = []
    for piece in moved:
        place = state.ledger.to_put_back.get(piece)
        if place and math.dist(struck.before[piece].at, place) <= JUMPED_MM:
            state = state.with_put_back(piece)
        elif piece == BALL or (piece.team is state.phase.team and piece != struck.piece):
            unexplained.append(piece)
    if not unexplained:
        return state
    placed = state.ledger.placed - {BALL} if BALL in unexplained else state.ledger.placed
    return replace(state, is_guessing=True, flicked_last=None, ledger=replace(state.ledger, placed=placed))


def at_rest(state: State, flick: Flick, rest: Settled) -> State:
    """Allow for a play that may have touched something, or a block that was only a hand brushing a figure."""
    if flick.found:
        is_live = flick.moved_ball and not is_waiting(state.phase)
        return replace(state, may_have_lapsed=True) if is_live and _may_have_touched(flick, rest) else state
    is_latest = all(each.t <= flick.t for each in (*state.flicks, *state.settled))
    is_a_block = flick.in_turn and flick.piece.team and not (flick.piece.keeper or flick.touches)
    was_brushed = is_a_block and flick.piece in rest.after and not was_flicked(flick, rest)
    return replace(state, flicked_last=flick.team.opponents) if is_latest and was_brushed else state


def unseen_crossing(pitch: Pitch, play: Flick, rest: Settled) -> Crossing | None:
    """The crossing that a ball must have made to stop off the pitch. It is unsure, so that it is asked."""
    ball, end = play.ball, rest.after.get(BALL)
    if (
        ball is None
        or end is None
        or holds(off_pitch(pitch, ball))
        or not surely_holds(off_pitch(pitch, end))
    ):
        return None
    start = play.ball_touches[-1].at if play.ball_touches else ball.at
    exits = []
    for axis, lines in ((Axis.X, pitch.end_lines), (Axis.Y, pitch.touchlines)):
        side = Side.of(end.at[axis])
        if holds(over := lines[side].cleared_by(end, side)):
            exits.append(
                (over.value / max(abs(end.at[axis] - start[axis]), over.value), axis, side, over.value)
            )
    share_back, axis, side, over_mm = max(exits, key=lambda each: each[0])
    at = on_the_way(end.at, start, share_back * math.dist(start, end.at))
    return Crossing(rest.t, rest.flick, axis, side, replace(end, at=at), Measured(over_mm, over_mm))


def _may_have_touched(play: Flick, rest: Settled) -> bool:
    """Whether the ball or its striker may have met a figure unseen, and so changed the turn or a count."""
    touched = {play.piece, BALL, *(each for touch in play.touches for each in (touch.mover, touch.other))}
    standing = {piece: at for piece, at in play.before.items() if piece not in touched}
    if _moved(standing, rest.after, NUDGED_MM):
        return True
    return any(
        math.dist(nearest_on_path(start, end, figure.at), figure.at)
        < figure.outline.mean_radius_mm + reach_mm
        for mover, start, end, reach_mm in _legs(play, rest)
        for piece, figure in standing.items()
        if piece.team is not mover.team
    )


def _legs(play: Flick, rest: Settled) -> Iterator[tuple[Piece, Point, Point, float]]:
    """The straight paths of the ball and its striker, each with how near it a touch needs a base to be."""
    for piece in {BALL, play.piece} & play.before.keys() & rest.after.keys():
        start, end = play.before[piece], rest.after[piece]
        touches = (each for each in play.touches if involves(each, piece))
        turns = [each.layout.get(piece, start).at for each in touches]
        reach_mm = start.outline.long_mm / 2 + GRAZED_MM
        for leg in zip((start.at, *turns), (*turns, end.at), strict=True):
            yield piece, *leg, reach_mm
        if piece == BALL and turns and _has_turned(turns[-1], end.at, sent := play.ball_touches[-1].sent_rad):
            # It did not go straight, so look along the line on which it was sent.
            far = cmath.rect(SENT_MM, sent.value)
            yield piece, turns[-1], Point(turns[-1].x + far.real, turns[-1].y + far.imag), reach_mm


def _has_turned(start: Point, end: Point, sent_rad: Measured) -> bool:
    turn_rad = math.remainder(math.atan2(end.y - start.y, end.x - start.x) - sent_rad.value, math.tau)
    return math.dist(start, end) > NUDGED_MM and abs(turn_rad) > 2 * sent_rad.sigma


def _moved(before: Layout, after: Layout, least_mm: float) -> list[Piece]:
    """The pieces that have moved so far, but for keepers, which move all the time."""
    both = (piece for piece in before if piece in after and not piece.keeper)
    return [piece for piece in both if math.dist(before[piece].at, after[piece].at) > least_mm]
