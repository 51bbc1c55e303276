"""Keyframes for an animated plan of the match, from the layouts in its record."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from referee.events import AtPosts, Crossing, Placed, Settled, Struck, Touch, ViewBack, ViewLost
from referee.match.history import History
from referee.rules import Happening, Reopened
from referee.table import BALL, Layout, Outline, Piece, Point, Position

STILL_MM = 1.5
"""Two sightings of a piece at rest differ by less, and on a plan it would not show."""
PLACING_S = 0.3
"""A hand's path is not recorded, so a placed piece is shown going straight, and quickly."""
LONGEST_SLIDE_S = 3.0
"""Nothing rolls for longer, so a piece found elsewhere after this has been moved since it stopped."""
SLOWING_KEYS = 3
"""With this many straight steps, a piece that slows evenly is drawn within 3% of its run."""


class Keyframe(NamedTuple):
    """Where a piece is at one time."""

    t: float
    x: float
    y: float
    heading_rad: float
    """Of an oval ball's long axis. From one key to the next it turns the short way."""


@dataclass(frozen=True, slots=True)
class KeyframeTrack:
    """A piece for as long as it is in view: from its first key to its last, going straight between them."""

    piece: Piece
    outline: Outline
    keys: tuple[Keyframe, ...]


def keyframes(history: History) -> tuple[KeyframeTrack, ...]:
    """Every piece's tracks, in the table's own frame: a new one each time it appears, none while unseen."""
    plan = _Plan(history.start_t)
    for entry in history.entries:
        plan.follow(entry.happening)
    plan.clear(history.end_t)
    return tuple(sorted(plan.finished, key=lambda track: track.keys[0].t))


class _Trail:
    """A track that is still being drawn."""

    def __init__(self, t: float, position: Position) -> None:
        self.outline = position.outline
        self.keys = [Keyframe(t, *position.at, position.heading_rad if self.outline.oval else 0.0)]
        self.flick: int | None = None
        """The flick that has it moving."""

    def is_at(self, at: Point) -> bool:
        return math.dist(self.keys[-1][1:3], at) < STILL_MM

    def wait(self, until_t: float) -> None:
        if until_t > self.keys[-1].t:
            self.keys.append(self.keys[-1]._replace(t=until_t))

    def go(self, t: float, at: Point, heading_rad: float | None = None, steps: int = 1) -> None:
        """With several steps it slows evenly to a stop."""
        last = self.keys[-1]
        if t <= last.t:
            return
        turn_rad = 0.0
        if self.outline.oval and heading_rad is not None:
            turn_rad = math.remainder(heading_rad - last.heading_rad, math.pi)
        for step in range(1, steps + 1):
            share = 1 - (1 - step / steps) ** 2
            x, y = last.x + share * (at.x - last.x), last.y + share * (at.y - last.y)
            self.keys.append(
                Keyframe(last.t + (t - last.t) * step / steps, x, y, last.heading_rad + share * turn_rad)
            )


class _Plan:
    def __init__(self, start_t: float) -> None:
        self.finished: list[KeyframeTrack] = []
        self._trails: dict[Piece, _Trail] = {}
        self._blind = False
        self._seen_t = start_t
        self._opened_t: float | None = start_t
        """When watching began, until the first layout shows what had been standing there since."""

    def follow(self, happening: Happening) -> None:
        t = happening.t
        match happening:
            case ViewLost() | Reopened():
                self.clear(t)
                self._blind, self._opened_t = isinstance(happening, ViewLost), t
            case ViewBack():
                self._blind, self._opened_t = False, None
                self._see(t, happening.layout)
            case _ if self._blind:
                pass
            case Struck():
                self._see(t, happening.before)
                self._set_going(t, happening.flick, happening.piece)
            case Touch():
                self._see(t, happening.layout)
                self._set_going(t, happening.flick, happening.mover, happening.other)
            case Crossing() if BALL in self._trails:
                self._trails[BALL].go(t, happening.ball.at)
            case AtPosts() if BALL in self._trails:
                self._trails[BALL].go(t, happening.at)
            case Settled():
                self._see(t, happening.after, happening.flick)
            case Placed():
                self._see(t, happening.after)

    def clear(self, t: float) -> None:
        for piece in list(self._trails):
            self._leave(t, piece)

    def _leave(self, t: float, piece: Piece) -> None:
        trail = self._trails.pop(piece)
        trail.wait(t)
        self.finished.append(KeyframeTrack(piece, trail.outline, tuple(trail.keys)))

    def _set_going(self, t: float, flick: int, *pieces: Piece) -> None:
        for trail in (self._trails[piece] for piece in pieces if piece in self._trails):
            trail.wait(t)
            trail.flick = flick

    def _see(self, t: float, layout: Layout, settled: int | None = None) -> None:
        # An event that was told late shows the table as it was, without the pieces that have come since.
        if t >= self._seen_t:
            self._update_pieces(t, layout)
        for piece, trail in self._trails.items():
            stops = settled is not None and trail.flick == settled
            if (position := layout.get(piece)) and not trail.is_at(position.at):
                if trail.flick is None or t - trail.keys[-1].t > LONGEST_SLIDE_S:
                    trail.wait(t - PLACING_S)
                trail.go(t, position.at, position.heading_rad, SLOWING_KEYS if stops else 1)
            if stops:
                trail.flick = None

    def _update_pieces(self, t: float, layout: Layout) -> None:
        for piece in [each for each in self._trails if each not in layout]:
            self._leave(t, piece)
        for piece in (each for each in layout if each not in self._trails):
            self._trails[piece] = _Trail(t if self._opened_t is None else self._opened_t, layout[piece])
        self._seen_t, self._opened_t = t, None
