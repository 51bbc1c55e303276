"""Choosing the frame that shows a call, and placing the call's measurement in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from referee.match.ports import Moment
from referee.rules import (
    NOTICES,
    BallAndLine,
    Call,
    ContactPoint,
    Evidence,
    Gap,
    Landmark,
    LineAcross,
    Measurement,
    Miss,
    Trait,
)
from referee.rules.engine.findings import on_the_way
from referee.table import BALL, Axis, Layout, Piece, Point, Position, Side
from referee.table.sighting import Motion
from referee.video.buffers import owned

BUDGET_BYTES = 48 << 20
"""Sixteen frames of 1080p."""
FEWEST_KEPT = 4
"""Even of frames so large that the budget would hold fewer."""
KEPT_S = 20.0
"""A call can turn on an earlier flick, as when a chaser was offside at the kick."""
STILL_WORTH = 0.05
"""How much a frame is missed when the next shows every piece in the same place, against one of movement."""
BORROWED_S = 0.1
"""A frame kept for longer is copied. A decoder's own would hold all its memory after its file has ended."""

SAME_MOMENT_S = 0.05
"""A frame or two: near enough to show the moment, even if a piece has moved a little."""
SAME_PLACE_MM = 2.5
"""An outline this far from its piece still looks as if it belongs to it."""
SAME_LENGTH_MM = 1.0
"""A ball that is over a line by this much more or less than was called is not where it was measured."""
EXACT_S, EXACT_MM = 0.3, 0.5
"""Another frame is as good as the nearest if no hand can have come, and no piece has visibly moved."""

_IN_FLIGHT = (Landmark.BALL_FURTHEST, Landmark.POST, Landmark.BAR)


class RecentMoments:
    """A bounded store of recent frames: nearly all of the latest movement, and fewer further back."""

    def __init__(self) -> None:
        self._moments: list[Moment] = []
        self._worths: list[float] = []
        self._copied_t = -math.inf

    def __iter__(self) -> Iterator[Moment]:
        return iter(self._moments)

    def add(self, moment: Moment) -> None:
        """One in which the table cannot be found is left out, since it may show the room."""
        if moment.sighting.blind:
            return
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
            named = (evidence.measurement.piece if evidence.measurement else BALL,)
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
    evidence, measurement = call.evidence, call.measurement
    on_a_line = isinstance(evidence.mark, BallAndLine | LineAcross)
    is_struck = on_a_line and measurement and set(measurement.between).isdisjoint(_IN_FLIGHT)
    return evidence.frame_t - (step_s / 2 if is_struck else 0.0)


def measurement_in(call: Call, layout: Layout) -> Measurement | None:
    """The call's measurement. For a ball that ran on along a line, it is slid level with the ball."""
    measurement, mark = call.measurement, call.evidence.mark
    if measurement is None or not isinstance(mark, BallAndLine) or not lies_as_called(call, layout):
        return measurement
    shift = np.subtract(layout[BALL].at, _furthest(measurement, mark, layout[BALL]).at)
    shift[mark.line.axis] = mark.line.middle_at(layout[BALL].at) - mark.line.middle_at(measurement.ends[0])
    start, end = (Point(*(at + shift).tolist()) for at in measurement.ends)
    return replace(measurement, ends=(start, end))


def where_measured(call: Call, layout: Layout) -> Position | None:
    """Where a moving piece was when it was measured, if it stands somewhere else in this layout."""
    measurement, mark = call.measurement, call.evidence.mark
    if measurement is None or (position := layout.get(measurement.piece)) is None:
        return None
    if Landmark.FIGURE_PASSING in measurement.between and BALL in layout:
        ball, end = layout[BALL].at, measurement.ends[1]
        return replace(
            position, at=on_the_way(ball, end, math.dist(ball, end) + position.outline.mean_radius_mm)
        )
    if Landmark.BALL_FURTHEST in measurement.between and isinstance(mark, BallAndLine):
        return None if lies_as_called(call, layout) else _furthest(measurement, mark, position)
    return None


def lies_as_called(call: Call, layout: Layout) -> bool:
    """Whether the call is on a ball that crossed a line, and the ball is here as far over as it got."""
    measurement, mark = call.measurement, call.evidence.mark
    if not (measurement and Landmark.BALL_FURTHEST in measurement.between and isinstance(mark, BallAndLine)):
        return False
    line, outwards, (start, end) = mark.line, Side.of(mark.line.middle_mm), measurement.ends
    called_mm = outwards * (end[line.axis] - start[line.axis])
    return BALL in layout and abs(line.cleared_by(layout[BALL], outwards).value - called_mm) <= SAME_LENGTH_MM


def _furthest(measurement: Measurement, mark: BallAndLine, ball: Position) -> Position:
    """The ball with its trailing edge at the far end of the measurement."""
    (x, y), axis = measurement.ends[1], mark.line.axis
    out_mm = Side.of(mark.line.middle_mm) * ball.reach_mm(axis * math.pi / 2)
    return replace(ball, at=Point(x + out_mm, y) if axis is Axis.X else Point(x, y + out_mm))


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
    if not isinstance(call.evidence.mark, BallAndLine) or where_measured(call, call.evidence.layout) is None:
        return None
    for moment in reversed(moments):
        ball = moment.sighting.pieces.get(BALL)
        if moment.frame.t >= call.evidence.frame_t and ball and ball.motion is not Motion.HIDDEN:
            layout = {piece: seen.position for piece, seen in moment.sighting.pieces.items()}
            if lies_as_called(call, layout):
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
