"""How uncertain a call's margin is.

A call keeps the size of its margin but not its sigma. So the measurements that a judge may have gone by are
made again from what it saw, and the one of that very size is the one that it used.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator

from referee.match.account import Account
from referee.play.events import AtPosts, Crossing, Settled, Struck
from referee.rules import BallAndLine, Call, Gap, Happening, LineAcross, Miss
from referee.table.geometry import Axis, Measured, Side
from referee.table.markings import FootballPitch, Line, Pitch, RugbyPitch
from referee.table.pieces import BALL, TWO_INCHES_MM, Layout

SAME_MM = 1e-6
"""The same sum, done in another order, differs by less."""
TOLD_WITHIN_S = 10.0
"""No flick takes this long to roll to rest and be told."""


def margin_of(account: Account, call: Call) -> Measured | None:
    """The size of the margin, with the sigma that the judge had. None if either is not known."""
    if call.margin_mm is None or not math.isfinite(call.margin_mm):
        return None
    for each in _measurements(account, call):
        if abs(abs(each.value) - call.margin_mm) <= SAME_MM:
            return Measured(call.margin_mm, each.sigma)
    return None


def _measurements(account: Account, call: Call) -> Iterator[Measured]:
    pitch, evidence = account.table.pitch, call.evidence
    happenings = _around(account, call)
    for happening in happenings:
        yield from _reported(happening, pitch)
    layouts = [evidence.layout, *filter(None, map(_layout_of, happenings))]
    mark = evidence.mark
    pieces = [BALL, mark.piece] if isinstance(mark, Gap | LineAcross | Miss) else [BALL]
    pieces += [each.piece for each in happenings if isinstance(each, Struck)]
    lines = [mark.line, *_lines(pitch)] if isinstance(mark, BallAndLine) else _lines(pitch)
    for layout in layouts:
        for position in (layout[piece] for piece in pieces if piece in layout):
            yield from (line.cleared_by(position, side) for line in lines for side in Side)
            if BALL in layout:
                yield position.gap(layout[BALL]) - TWO_INCHES_MM
            for other in evidence.layout.values():
                yield from (position.edge(Axis.X, side) - other.edge(Axis.X, side) for side in Side)
            if ball := evidence.layout.get(BALL):
                yield Measured(position.at.x, position.sigma_mm) - Measured(ball.at.x, ball.sigma_mm)


def _around(account: Account, call: Call) -> list[Happening]:
    from_t, to_t = sorted((call.t, call.evidence.frame_t))
    first, last = (
        bisect_left(account.entries, t, key=lambda entry: entry.heard_t)
        for t in (from_t - TOLD_WITHIN_S, to_t + TOLD_WITHIN_S)
    )
    happenings = (entry.happening for entry in account.entries[first:last])
    return sorted(happenings, key=lambda each: min(abs(each.t - from_t), abs(each.t - to_t)))


def _reported(happening: Happening, pitch: Pitch) -> Iterator[Measured]:
    match happening:
        case Crossing(ball=ball):
            yield happening.margin_mm
            yield Measured(pitch.goal_width_mm / 2 - abs(ball.at.y), ball.sigma_mm)
            yield happening.height_mm + ball.outline.mean_radius_mm - pitch.bar_height_mm
        case AtPosts():
            yield from (happening.inside_mm, happening.above_mm)
        case Settled() if happening.nearest_mm:
            yield happening.nearest_mm


def _layout_of(happening: Happening) -> Layout | None:
    return (
        getattr(happening, "before", None)
        or getattr(happening, "layout", None)
        or getattr(happening, "after", None)
    )


def _lines(pitch: Pitch) -> list[Line]:
    lines = [pitch.halfway, *pitch.touchlines.values(), *pitch.end_lines.values()]
    if isinstance(pitch, FootballPitch):
        lines += pitch.shooting_lines.values()
    if isinstance(pitch, RugbyPitch):
        lines += [*pitch.goal_lines.values(), *pitch.twenty_fives.values(), *pitch.ten_yard_lines.values()]
    return lines
