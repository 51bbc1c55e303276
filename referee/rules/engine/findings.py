"""Findings: margins that carry their own evidence, and the ways to measure one.

A call takes its figure and its picture from one finding, so they cannot be about different things.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass, field, replace

from referee.events import Crossing
from referee.rules.calls import BallAndLine, Evidence, Gap, LineAcross, Mark, Miss
from referee.rules.measurement import Landmark, Measurement
from referee.table import (
    BALL,
    Axis,
    FootballPitch,
    Layout,
    Line,
    Measured,
    Outline,
    Piece,
    Pitch,
    Point,
    Position,
    RugbyPitch,
    Side,
)

RIM_POINTS = 72
"""Enough to find the nearest point of an oval ball to a tenth of a millimetre."""
NOWHERE = Position(Point(0.0, 0.0), Outline.circle(0))
"""Stands in for a ball that was never found. A miss or a kick at the posts still has its margin."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding(Measured):
    """A margin, with the evidence that shows it."""

    evidence: Evidence = field(compare=False)

    def __neg__(self) -> Finding:
        return Finding(-self.value, self.sigma, evidence=self.evidence)


@dataclass(frozen=True, slots=True, kw_only=True)
class Edge(Measured):
    """How far towards one end of the pitch a piece or a line reaches."""

    towards: Side
    landmark: Landmark
    piece: Piece
    """The piece, or the one that the line is taken level with."""
    y_mm: float


@dataclass(frozen=True, slots=True)
class Ruler:
    """Measures the pieces as they stood at one moment."""

    pitch: Pitch
    t: float
    layout: Layout

    def cleared(self, line: Line, piece: Piece, towards: Side) -> Finding:
        """How far all of a piece is beyond a painted line."""
        position = self.layout[piece]
        margin, between = line.cleared_by(position, towards), (self._name(line), _landmark(piece))
        ends = _beyond(line, position.at, towards, margin.value)
        across = LineAcross(ends[0].x, piece) if line.axis is Axis.X else None
        return self.finding(margin, piece, between, ends, BallAndLine(line) if piece == BALL else across)

    def crossed(self, line: Line, crossing: Crossing) -> Finding:
        """How far the ball went over a boundary. It is pictured leaving the paint, and measured after."""
        ends = _beyond(line, crossing.ball.at, crossing.side, crossing.margin_mm.value)
        between = self._name(line), Landmark.BALL_FURTHEST
        return self.finding(crossing.margin_mm, BALL, between, ends, BallAndLine(line))

    def inside_post(self, inside_mm: Measured, mark: Mark | None) -> Finding:
        """How far the ball's centre is inside the nearer post."""
        at = self.layout[BALL].at
        post = Point(at.x, at.y + Side.of(at.y) * inside_mm.value)
        return self.finding(inside_mm, BALL, (Landmark.POST, Landmark.BALL_CENTRE), (post, at), mark)

    def above_bar(self, above_mm: Measured, mark: Mark | None) -> Finding:
        """How far the ball's centre is above the bar."""
        at = self.layout[BALL].at
        return self.finding(above_mm, BALL, (Landmark.BAR, Landmark.BALL_CENTRE), (at, at), mark)

    def edge(self, piece: Piece, towards: Side, landmark: Landmark | None = None) -> Edge:
        """A piece's leading edge."""
        position = self.layout[piece]
        reach = position.edge(Axis.X, towards)
        named = landmark or _landmark(piece)
        return Edge(
            reach.value, reach.sigma, towards=towards, landmark=named, piece=piece, y_mm=position.at.y
        )

    def far_edge(self, line: Line, piece: Piece, at: Point, towards: Side) -> Edge:
        """Where a line's paint ends, level with a piece that stands `at`."""
        reach, named = line.far_edge(at, towards), self._name(line)
        return Edge(reach.value, reach.sigma, towards=towards, landmark=named, piece=piece, y_mm=at.y)

    def lead(self, edge: Edge, over: Edge) -> Finding:
        """How far a piece's edge is beyond a line drawn across the pitch through another."""
        start, end = (Point(edge.towards * each.value, edge.y_mm) for each in (over, edge))
        between, mark = (over.landmark, edge.landmark), LineAcross(start.x, edge.piece)
        return self.finding(edge - over, edge.piece, between, (start, end), mark)

    def within(self, piece: Piece, limit_mm: float) -> Finding:
        """How much nearer the ball a figure is than `limit_mm`. What is shown is the gap itself."""
        base, ball = self.layout[piece], self.layout[BALL]
        gap, way = base.gap(ball), _nearest_on_rim(ball, base.at)
        radius_mm = base.outline.mean_radius_mm
        ends = on_the_way(base.at, way, radius_mm), on_the_way(base.at, way, radius_mm + gap.value)
        measurement = Measurement(gap, piece, (Landmark.FIGURE, Landmark.BALL), ends)
        evidence = Evidence(self.t, self.layout, Gap(piece, limit_mm), measurement)
        return Finding(limit_mm - gap.value, gap.sigma, evidence=evidence)

    def missed_by(self, piece: Piece, before: Layout, nearest_mm: Measured) -> Finding:
        """How wide of the ball a flicked figure went, placed where its straight path comes nearest."""
        ball = self.layout.get(BALL) or before.get(BALL) or NOWHERE
        stood, stands = before.get(piece), self.layout.get(piece)
        nearest = nearest_on_path((stood or stands or ball).at, (stands or stood or ball).at, ball.at)
        reach_mm = ball.reach_mm(math.atan2(nearest.y - ball.at.y, nearest.x - ball.at.x))
        start, end = (on_the_way(ball.at, nearest, reach_mm + mm) for mm in (0.0, nearest_mm.value))
        between, path = (Landmark.BALL, Landmark.FIGURE_PASSING), Miss(piece, stood.at) if stood else None
        return self.finding(nearest_mm, piece, between, (start, end), path)

    def past(self, limit: Point, piece: Piece, sigma_mm: float, mark: Mark | None = None) -> Finding:
        """How far a piece's centre is from the furthest place at which it might be."""
        at = self.layout[piece].at
        margin = Measured(math.dist(limit, at), sigma_mm)
        return self.finding(margin, piece, (Landmark.LIMIT, _landmark(piece)), (limit, at), mark)

    def finding(
        self,
        margin: Measured,
        piece: Piece,
        between: tuple[Landmark, Landmark],
        ends: tuple[Point, Point],
        mark: Mark | None,
    ) -> Finding:
        """A margin that is the distance between these two ends."""
        measurement = Measurement(Measured(abs(margin.value), margin.sigma), piece, between, ends)
        return Finding(margin.value, margin.sigma, evidence=Evidence(self.t, self.layout, mark, measurement))

    def with_ball(self, ball: Position) -> Ruler:
        """The same moment, with the ball here."""
        return replace(self, layout={**self.layout, BALL: ball})

    def _name(self, line: Line) -> Landmark:
        """A line that is not painted, such as one through a mark, is only "the limit"."""
        pitch = self.pitch
        names = [(Landmark.TOUCHLINE, pitch.touchlines), (Landmark.HALFWAY, {Side.PLUS: pitch.halfway})]
        if isinstance(pitch, FootballPitch):
            names += [(Landmark.GOAL_LINE, pitch.end_lines), (Landmark.SHOOTING_LINE, pitch.shooting_lines)]
        if isinstance(pitch, RugbyPitch):
            names += [(Landmark.GOAL_LINE, pitch.goal_lines), (Landmark.DEAD_BALL_LINE, pitch.end_lines)]
            names += [
                (Landmark.TWENTY_FIVE, pitch.twenty_fives),
                (Landmark.TEN_YARD_LINE, pitch.ten_yard_lines),
            ]
        return next((name for name, lines in names if line in lines.values()), Landmark.LIMIT)


def on_the_way(start: Point, target: Point, length_mm: float) -> Point:
    """The point this far from `start`, towards `target`."""
    step = cmath.rect(length_mm, math.atan2(target.y - start.y, target.x - start.x))
    return Point(start.x + step.real, start.y + step.imag)


def nearest_on_path(start: Point, end: Point, to: Point) -> Point:
    bearing = math.atan2(end.y - start.y, end.x - start.x)
    along_mm = (to.x - start.x) * math.cos(bearing) + (to.y - start.y) * math.sin(bearing)
    return on_the_way(start, end, min(max(along_mm, 0.0), math.dist(start, end)))


def _landmark(piece: Piece) -> Landmark:
    return Landmark.BALL if piece == BALL else Landmark.FIGURE


def _beyond(line: Line, level_with: Point, side: Side, by_mm: float) -> tuple[Point, Point]:
    """The far edge of a line's paint, and the point that far beyond it."""
    edge_mm = line.far_edge(level_with, side).value
    start, end = (
        Point(side * mm, level_with.y) if line.axis is Axis.X else Point(level_with.x, side * mm)
        for mm in (edge_mm, edge_mm + by_mm)
    )
    return start, end


def _nearest_on_rim(ball: Position, to: Point) -> Point:
    """The point of the ball's outline that is nearest. For a round ball, its centre lies the same way."""
    if not ball.outline.oval:
        return ball.at
    turn, outline = cmath.rect(0.5, ball.heading_rad), ball.outline
    angles = (math.tau * n / RIM_POINTS for n in range(RIM_POINTS))
    rim = (turn * complex(outline.long_mm * math.cos(a), outline.short_mm * math.sin(a)) for a in angles)
    return min((Point(ball.at.x + z.real, ball.at.y + z.imag) for z in rim), key=lambda at: math.dist(at, to))
