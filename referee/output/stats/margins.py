"""How uncertain a call's margin is.

A call keeps the size of its margin but not its sigma. So the measurements that a judge may have gone by are
made again from what it saw, and the one of that very size is the one that it used.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import combinations

from referee.events import AtPosts, Crossing, Settled, Struck, Touch
from referee.match.history import History
from referee.rules import BallAndLine, Call, CallKind, Evidence, Gap, Happening, LineAcross, Miss, Reason
from referee.rules.engine.flick import travel_mm
from referee.table import (
    BALL,
    TWO_INCHES_MM,
    Axis,
    FootballPitch,
    Layout,
    Line,
    Measured,
    Piece,
    Pitch,
    RugbyPitch,
    Side,
)

SAME_MM = 1e-6
"""The same sum, done in another order, differs by less."""
AROUND_S = 10.0
"""Takes in the whole of a flick, however late it was told, and most often the flick before."""


def margin_of(history: History, call: Call) -> Measured | None:
    """The size of the margin, with the sigma that the judge had. None if either is not known.

    Advice on setting up a restart goes by eye, with no sigma.
    """
    if call.margin_mm is None or call.kind is CallKind.ADVICE:
        return None
    for each in _measurements(history, call):
        if math.isclose(abs(each.value), call.margin_mm, abs_tol=SAME_MM):
            return Measured(call.margin_mm, each.sigma)
    return None


def _measurements(history: History, call: Call) -> Iterator[Measured]:
    """The likeliest come first."""
    pitch, evidence, mark = history.table.pitch, call.evidence, call.evidence.mark
    happenings = _around(history, call)
    layouts = [evidence.layout, *filter(None, map(_layout_of, happenings))]
    named = [mark.piece] if isinstance(mark, Gap | LineAcross | Miss) else []
    flicked = [each.piece for each in happenings if isinstance(each, Struck)][:1]
    lines = [*([mark.line] if isinstance(mark, BallAndLine) else []), *_lines(pitch)]
    if isinstance(mark, Miss) and call.reason is Reason.TOO_LONG:
        yield from _overrun(call, mark, layouts)
    if isinstance(mark, LineAcross):
        yield from _leads(evidence, mark, layouts, lines)
    for happening in happenings:
        yield from _reported(happening, pitch)
    for layout in layouts:
        for piece in dict.fromkeys((*named, BALL, *flicked)):
            yield from _of_piece(piece, layout, lines)


def _around(history: History, call: Call) -> list[Happening]:
    """Nearest first."""
    moments = call.t, call.evidence.frame_t
    first, last = (
        bisect_left(history.entries, t, key=lambda entry: entry.heard_t)
        for t in (min(moments) - AROUND_S, max(moments) + AROUND_S)
    )
    happenings = (each for entry in history.entries[first:last] for each in entry.possibilities)
    return sorted(happenings, key=lambda each: min(abs(each.t - t) for t in moments))


def _reported(happening: Happening, pitch: Pitch) -> Iterator[Measured]:
    match happening:
        case Crossing(ball=ball):
            yield happening.margin_mm
            yield Measured(ball.at.y, ball.sigma_mm) - Side.of(ball.at.y) * pitch.goal_width_mm / 2
            yield happening.height_mm + ball.outline.mean_radius_mm - pitch.bar_height_mm
        case AtPosts():
            yield from (happening.inside_mm, happening.above_mm)
        case Settled() if happening.nearest_mm:
            yield happening.nearest_mm


def _of_piece(piece: Piece, layout: Layout, lines: Sequence[Line]) -> Iterator[Measured]:
    if (position := layout.get(piece)) is None:
        return
    yield from (line.cleared_by(position, side) for line in lines for side in Side)
    if piece != BALL and (ball := layout.get(BALL)):
        yield position.gap(ball) - TWO_INCHES_MM
        yield from (position.edge(Axis.X, side) - ball.edge(Axis.X, side) for side in Side)


def _leads(
    evidence: Evidence, mark: LineAcross, layouts: Sequence[Layout], lines: Sequence[Line]
) -> Iterator[Measured]:
    """A pass compares the ball's centre before and after. Offside may turn on any two leading edges."""
    balls = dict.fromkeys(layout[BALL] for layout in layouts if BALL in layout)
    if (marked := evidence.layout.get(mark.piece)) is None:
        return
    if mark.piece == BALL:
        centre = Measured(marked.at.x, marked.sigma_mm)
        yield from (centre - Measured(ball.at.x, ball.sigma_mm) for ball in balls if ball.at.x == mark.x_mm)
    for side in Side:
        edges = [each.edge(Axis.X, side) for each in (marked, *evidence.layout.values(), *balls)]
        edges += [line.far_edge(marked.at, side) for line in lines if line.axis is Axis.X]
        yield from (one - other for one, other in combinations(edges, 2))


def _overrun(call: Call, mark: Miss, layouts: Sequence[Layout]) -> Iterator[Measured]:
    """The limit on a flick's length is exact, so the margin is as uncertain as the length."""
    starts = (each for each in layouts if mark.piece in each and each[mark.piece].at == mark.start)
    if call.margin_mm and (travel := travel_mm(mark.piece, next(starts, {}), call.evidence.layout)):
        yield Measured(call.margin_mm, travel.sigma)


def _layout_of(happening: Happening) -> Layout | None:
    match happening:
        case Struck(before=layout) | Touch(layout=layout) | Settled(after=layout):
            return layout
        case _:
            return None


def _lines(pitch: Pitch) -> list[Line]:
    lines = [pitch.halfway, *pitch.touchlines.values(), *pitch.end_lines.values()]
    if isinstance(pitch, FootballPitch):
        lines += pitch.shooting_lines.values()
    if isinstance(pitch, RugbyPitch):
        lines += pitch.goal_lines.values()
    return lines
