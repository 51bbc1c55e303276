"""What to show the players so that they can check a call."""

from dataclasses import dataclass

from referee.table.geometry import Point
from referee.table.markings import Line
from referee.table.pieces import Layout, Piece


@dataclass(frozen=True, slots=True)
class Gap:
    """The gap between a base and the ball, and the most that it may be."""

    piece: Piece
    limit_mm: float


@dataclass(frozen=True, slots=True)
class BallAndLine:
    """The ball against a painted line."""

    line: Line


@dataclass(frozen=True, slots=True)
class LineAcross:
    """An offside or pass line across the pitch, and the piece that was measured against it."""

    x_mm: float
    piece: Piece


@dataclass(frozen=True, slots=True)
class Contact:
    at: Point
    pieces: tuple[Piece, Piece]


@dataclass(frozen=True, slots=True)
class Miss:
    """A figure that was flicked from `start` and did not touch the ball."""

    piece: Piece
    start: Point


@dataclass(frozen=True, slots=True)
class Flight:
    """A kick, from where it was taken to where it reached the posts or gave out."""

    start: Point
    end: Point


Mark = Gap | BallAndLine | LineAcross | Contact | Miss | Flight


@dataclass(frozen=True, slots=True)
class Evidence:
    frame_t: float
    """The moment of the video that shows the call best. It can be an earlier flick's."""
    layout: Layout
    """The pieces at that moment. Any that were not found are absent, even the ball."""
    mark: Mark | None = None
