"""Choosing the frame that shows a call, and the distance in it that decided the call."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from referee.match.ports import Moment
from referee.rules import NOTICES, BallAndLine, Call, ContactPoint, Evidence, Gap, LineAcross, Miss, Trait
from referee.table import BALL, Axis, Layout, Piece, Point, Position
from referee.table.sighting import Motion
from referee.video.buffers import owned

BUDGET_BYTES = 64 << 20
"""Twenty-one frames of 1080p."""
FEWEST_KEPT = 4
"""Even of frames so large that the budget would hold fewer."""
KEPT_S = 20.0
"""A call can turn on an earlier flick, as when a chaser was offside at the kick."""
STILL_WORTH = 0.05
"""How much a frame is missed when the next shows every piece in the same place, against one of movement."""
BORROWED_S = 0.15
"""A frame kept for longer is copied. A decoder's own would hold all its memory after its file has ended."""

SAME_MOMENT_S = 0.05
"""A frame or two: near enough to show the moment, even if a piece has moved a little."""
SAME_PLACE_MM = 2.5
"""An outline this far from its piece still looks as if it belongs to it."""
SAME_LENGTH_MM = 1.0
"""A distance that differs from the call's margin by more is not the one that was measured."""
EXACT_S, EXACT_MM = 0.3, 0.5
"""Another frame is as good as the nearest if no hand can have come, and no piece has visibly moved."""


class RecentMoments:
    """A bounded store of recent frames: nearly all of the latest movement, and fewer further back."""

    def __init__(self) -> None:
        self._moments: list[Moment] = []
        self._worths: list[float] = []
        self._copied_t = -math.inf

    def __iter__(self) -> Iterator[Moment]:
        return iter(self._moments)

    def add(self, moment: Moment) -> None:
        moments, frame = self._moments, moment.frame
        if moments and moments[-1].sighting.pieces == moment.sighting.pieces:
            self._worths[-1] = STILL_WORTH
        moments.append(moment)
        self._worths.append(1.0)
        if len(moments) > max(FEWEST_KEPT, BUDGET_BYTES // (frame.y.size + 2 * frame.u.size)):
            least = self._least_missed(frame.t)
            del moments[least], self._worths[least]
        self._copy_up_to(frame.t - BORROWED_S)

    def _copy_up_to(self, t: float) -> None:
        for n, moment in enumerate(self._moments):
            if self._copied_t < moment.frame.t <= t:
                self._moments[n] = replace(moment, frame=owned(moment.frame))
        self._copied_t = t

    def _least_missed(self, now_t: float) -> int:
        """The frame that is too old, or else the one that leaves the smallest hole for its age."""
        ages = [now_t - moment.frame.t for moment in self._moments]
        if ages[1] > KEPT_S:
            return 0
        return min(
            range(1, len(ages) - 1), key=lambda n: self._worths[n] * (ages[n - 1] - ages[n + 1]) / ages[n]
        )


@dataclass(frozen=True, slots=True)
class Exhibit:
    """The frame that shows a call, and where the pieces stand in it."""

    moment: Moment | None
    """None if no frame that shows the call has been kept, so that it must be drawn from the measurements."""
    layout: Layout
    t: float


def shows_something(call: Call) -> bool:
    """Whether a call has a picture. A whistle, or an input, happens nowhere in particular."""
    placed = call.evidence.mark is not None or call.at is not None
    return placed or call.kind not in NOTICES or call.kind.has(Trait.WHOLE_TABLE)


def subjects(evidence: Evidence) -> list[Piece]:
    """The pieces that a call is about."""
    named: tuple[Piece, ...]
    match mark := evidence.mark:
        case Gap() | Miss():
            named = (mark.piece, BALL)
        case LineAcross():
            named = (mark.piece, *_level_with(mark, evidence.layout))
        case ContactPoint():
            named = (*mark.pieces, BALL)
        case _:
            named = (BALL,)
    return [piece for piece in dict.fromkeys(named) if piece in evidence.layout]


def choose_exhibit(call: Call, moments: Sequence[Moment]) -> Exhibit:
    """The best exhibit that these frames allow."""
    evidence = call.evidence
    if later := _as_far_over_as_called(call, moments):
        return later
    for moment in _nearest_first(moments, evidence.frame_t):
        if abs(moment.frame.t - evidence.frame_t) <= SAME_MOMENT_S or _shows(moment, evidence, SAME_PLACE_MM):
            return Exhibit(moment, evidence.layout, moment.frame.t)
    return Exhibit(None, evidence.layout, evidence.frame_t)


def exact_exhibit(call: Call, moments: Sequence[Moment]) -> Exhibit | None:
    """The exhibit for a call, or None if a frame that has not been kept would show it better."""
    evidence = call.evidence
    if later := _as_far_over_as_called(call, moments):
        return later
    step_s = min((later.frame.t - moment.frame.t for moment, later in pairwise(moments)), default=0.0)
    t = best_t(call, step_s)
    for moment in _nearest_first(moments, t):
        error_s = abs(moment.frame.t - t)
        if error_s <= step_s / 2 or (error_s <= EXACT_S and _shows(moment, evidence, EXACT_MM)):
            return Exhibit(moment, evidence.layout, moment.frame.t)
    return None


def best_t(call: Call, step_s: float) -> float:
    """The frame nearest this shows the call best, if frames are `step_s` apart.

    What is measured against a line as the ball is played is best seen just before: after, it is a streak.
    """
    evidence = call.evidence
    return evidence.frame_t - (step_s / 2 if margin_span(call, evidence.layout) else 0.0)


def margin_span(call: Call, layout: Layout) -> tuple[Point, Point] | None:
    """The call's margin as two points: on the edges of the line and the piece that lie that far apart."""
    mark, margin_mm = call.evidence.mark, call.margin_mm
    if isinstance(mark, BallAndLine) and BALL in layout:
        position, axis = layout[BALL], mark.line.axis
        middle, half_mm = mark.line.middle_at(position.at), mark.line.width_mm / 2
        on_line, on_piece = [middle - half_mm, middle + half_mm], _edges(position, axis)
    elif isinstance(mark, LineAcross) and mark.piece in layout:
        position, axis = layout[mark.piece], Axis.X
        on_line, on_piece = [mark.x_mm], [*_edges(position, axis), position.at.x]
    else:
        return None
    if margin_mm is None:
        return None
    error_mm, *ends = min((abs(abs(a - b) - abs(margin_mm)), a, b) for a in on_line for b in on_piece)
    start, end = (Point(v, position.at.y) if axis is Axis.X else Point(position.at.x, v) for v in ends)
    return (start, end) if error_mm <= SAME_LENGTH_MM else None


def _level_with(mark: LineAcross, layout: Layout) -> list[Piece]:
    """The piece whose edge the line was drawn through, if any was."""
    return [
        piece
        for piece, position in layout.items()
        if any(math.isclose(edge, mark.x_mm, abs_tol=0.01) for edge in _edges(position, Axis.X))
    ]


def _edges(position: Position, axis: Axis) -> list[float]:
    reach_mm = position.reach_mm(axis * math.pi / 2)
    return [position.at[axis] - reach_mm, position.at[axis] + reach_mm]


def _as_far_over_as_called(call: Call, moments: Sequence[Moment]) -> Exhibit | None:
    """A later frame for a ball out, which is timed as it leaves the paint but measured after."""
    if not isinstance(call.evidence.mark, BallAndLine) or margin_span(call, call.evidence.layout):
        return None
    for moment in reversed(moments):
        ball = moment.sighting.pieces.get(BALL)
        if moment.frame.t >= call.evidence.frame_t and ball and ball.motion is not Motion.HIDDEN:
            layout = {piece: seen.position for piece, seen in moment.sighting.pieces.items()}
            if margin_span(call, layout):
                return Exhibit(moment, layout, moment.frame.t)
    return None


def _nearest_first(moments: Sequence[Moment], t: float) -> list[Moment]:
    return sorted(moments, key=lambda moment: abs(moment.frame.t - t))


def _shows(moment: Moment, evidence: Evidence, within_mm: float) -> bool:
    seen = moment.sighting.pieces
    return all(
        piece in seen and math.dist(seen[piece].position.at, evidence.layout[piece].at) <= within_mm
        for piece in subjects(evidence)
    )
