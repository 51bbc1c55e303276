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
from referee.rules.engine.rulings import holds, surely_holds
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


def jumped(state: State, struck: Struck) -> set[Piece]:
    """The pieces that have been moved since they were last seen, though no flick was under way."""
    if state.flicks:
        return set()
    return _moved(state.layout, struck.before, JUMPED_MM) - {each for each in struck.before if each.keeper}


def may_have_touched(play: Flick, rest: Settled) -> bool:
    """Whether the ball or its striker may have met a figure unseen, and so changed the turn or a count."""
    touched = {play.piece, BALL, *(each for touch in play.touches for each in (touch.mover, touch.other))}
    standing = {piece: at for piece, at in play.before.items() if piece not in touched}
    if any(not piece.keeper for piece in _moved(standing, rest.after, NUDGED_MM)):
        return True
    return any(
        math.dist(nearest_on_path(start, end, figure.at), figure.at)
        < figure.outline.mean_radius_mm + reach_mm
        for mover, start, end, reach_mm in _legs(play, rest)
        for piece, figure in standing.items()
        if piece.team is not mover.team
    )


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


def _moved(before: Layout, after: Layout, least_mm: float) -> set[Piece]:
    return {
        piece
        for piece, at in before.items()
        if piece in after and math.dist(at.at, after[piece].at) > least_mm
    }
