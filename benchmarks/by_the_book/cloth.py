"""The cloth: moves pieces in straight lines, refuses any move that is in doubt, and writes down the events.

Places are complex numbers of millimetres, with x the real part.
"""

import cmath
import math
from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

from benchmarks.by_the_book.match import Doing, TrueCall
from benchmarks.by_the_book.pitches import BALL_MM, BASE_MM, OVAL_WAIST_MM
from referee.events import AtPosts, Crossing, Placed, Play, Settled, Struck, Touch
from referee.rules import CallKind, Trait
from referee.table import BALL, Axis, Measured, Outline, Piece, Pitch, Point, Position, RugbyPitch, Side, Team

SIGMA_MM = 0.4
"""The camera's error in any position."""
MARGIN_MM = 5.0
"""Nothing is decided by less than this, which is many times that error."""
APART_MM = (BASE_MM + BALL_MM) / 2 + MARGIN_MM
"""Centres that are so far apart are plainly not touching."""
LAST_SECONDS_S = 3.0
"""Nothing is begun so near the whistle, so nobody can doubt whether it was in time."""
_SPEED_MM_S = 800.0
_TRIES = 10
_BASE = Outline.circle(BASE_MM)

T = TypeVar("T")


class NoRoomError(Exception):
    """What the players meant to do cannot be done plainly and lawfully, as the pieces stand."""


class TimeUpError(Exception):
    """The half is as good as over."""


def require(holds: object) -> None:
    if not holds:
        raise NoRoomError


def is_over(value_mm: float, limit_mm: float, margin_mm: float = MARGIN_MM) -> bool:
    """Whether a value is above a limit. Raises `NoRoomError` if it is too near to say."""
    require(abs(value_mm - limit_mm) >= margin_mm)
    return value_mm > limit_mm


def unit(way: complex) -> complex:
    require(way)
    return way / abs(way)


def distance_to_path(at: complex, start: complex, end: complex) -> float:
    way = end - start
    along = ((at - start) / way).real if way else 0.0
    return abs(at - start - way * min(max(along, 0.0), 1.0))


def as_point(at: complex) -> Point:
    return Point(at.real, at.imag)


class Cloth:
    """Where every piece is, the time, and all that has been done so far.

    A flick is `strike`, then any of `slide`, `meet` and `roll`, and then `settle`.
    """

    def __init__(self, pitch: Pitch, rng: Random) -> None:
        self.pitch, self.rng = pitch, rng
        self.t = 0.0
        self.whistle_t = math.inf
        self.to_play: Team | None = None
        self.at: dict[Piece, complex] = {}
        self.layout: dict[Piece, Position] = {}
        self.doings: list[Doing] = []
        self._events: list[Play] = []
        self._ball = Outline(BALL_MM, OVAL_WAIST_MM if isinstance(pitch, RugbyPitch) else BALL_MM)

    @property
    def ball(self) -> complex:
        return self.at[BALL]

    def attempt(self, deed: Callable[[], T], tries: int = _TRIES) -> T:
        """Does a random deed, unmaking it and trying afresh whenever it finds no room."""
        go_back = self.remember()
        for _ in range(tries):
            try:
                return deed()
            except NoRoomError:
                go_back()
        raise NoRoomError

    def remember(self) -> Callable[[], None]:
        """Gives a function that unmakes all that is done from now on."""
        before, done = (self.t, self.to_play, self.at, self.layout), len(self.doings)

        def go_back() -> None:
            self.t, self.to_play, self.at, self.layout = before
            del self.doings[done:]

        return go_back

    def pause(self, least_s: float, most_s: float) -> None:
        self.t += self.rng.uniform(least_s, most_s)

    def call(self, kind: CallKind, team: Team | None, points: int = 0, *, optional: bool = False) -> None:
        """Notes what the book says of the latest doing."""
        self.doings[-1].calls.append(TrueCall(kind, team, points, optional))
        self.to_play = self.doings[-1].to_play = None if kind.has(Trait.SCORE) else team

    def is_free(self, at: complex, but: Piece, apart_mm: float = APART_MM) -> bool:
        return all(abs(at - there) >= apart_mm or piece is but for piece, there in self.at.items())

    def is_inside(self, at: complex, by_mm: float = BALL_MM) -> bool:
        return self.pitch.beyond_mm(as_point(at)) < -by_mm

    def gap_mm(self, figure: Piece) -> float:
        """The gap between a base and the ball. It may be 2 mm out for an oval, which the margin covers."""
        return abs(self.at[figure] - self.ball) - BASE_MM / 2 - self._ball.mean_radius_mm

    def nearest(self, pieces: Iterable[Piece], to: complex | None = None) -> list[Piece]:
        """The pieces in order of their distance from a place, or else from the ball."""
        spot = self.ball if to is None else to
        return sorted(pieces, key=lambda piece: abs(self.at[piece] - spot))

    def put(self, piece: Piece, at: complex) -> None:
        """Moves a piece with no event."""
        heading_rad = self.rng.uniform(0, math.pi) if piece is BALL and self._ball.oval else 0.0
        position = Position(as_point(at), self._ball if piece is BALL else _BASE, SIGMA_MM, heading_rad)
        self.at, self.layout = {**self.at, piece: at}, {**self.layout, piece: position}

    def place(self, piece: Piece, at: complex, incident: str) -> None:
        """Sets a piece down by hand. Two people with two hands each set down two or three a second."""
        require(self.is_free(at, piece, APART_MM - MARGIN_MM + 1))
        if abs(at - self.at[piece]) < MARGIN_MM - 1:
            return
        self._begin(0.25, 0.55)
        self.put(piece, at)
        self.doings.append(
            Doing(incident, self.t, self.t, (Placed(self.t, piece, self.layout),), self.to_play)
        )

    def strike(self, piece: Piece, pause_s: tuple[float, float] = (0.8, 1.8)) -> None:
        self._begin(*pause_s)
        self._events = [Struck(self.t, len(self.doings), piece, self.layout)]

    def slide(self, piece: Piece, to: complex, *past: Piece) -> None:
        """Moves a piece in a straight line, well clear of all but those that it meets or has just met."""
        start = self.at[piece]
        middle, reach_mm = (start + to) / 2, abs(to - start) / 2 + APART_MM
        for other, there in self.at.items():
            if abs(there - middle) < reach_mm and other is not piece and other not in past:
                gap_mm = distance_to_path(there, start, to)
                require(gap_mm >= APART_MM or gap_mm >= abs(there - start) - 1e-6)
        self.t += abs(to - start) / _SPEED_MM_S
        self.put(piece, to)

    def meet(self, mover: Piece, other: Piece, push: complex, *past: Piece) -> None:
        """Slides one piece into another, which it pushes along the unit vector `push`."""
        bearing_rad = cmath.phase(push)
        own_mm, others_mm = (self.layout[piece].reach_mm(bearing_rad) for piece in (mover, other))
        contact = self.at[other] - push * (own_mm + others_mm)
        way = unit(contact - self.at[mover])
        require((way / push).real > 0.25)
        self.slide(mover, contact, other, *past)
        self.t += 0.01
        sent = glance(way, push) if mover is BALL else push
        at, sent_rad = as_point(contact + push * own_mm), Measured(cmath.phase(sent), 0.03)
        self._events.append(Touch(self.t, len(self.doings), mover, other, at, self.layout, sent_rad, 0.003))

    def roll(self, to: complex, *past: Piece, height_mm: float = 0.0) -> Crossing | None:
        """Sends the ball to where it stops, plainly in or plainly out. In the air it clears every figure."""
        start, start_t = self.ball, self.t
        self.slide(BALL, to, *(self.at if height_mm else past))
        require(self.is_free(to, BALL))
        if self.is_inside(to):
            return None
        over = [
            (axis, half_mm)
            for axis, half_mm in ((Axis.X, self.pitch.length_mm / 2), (Axis.Y, self.pitch.width_mm / 2))
            if is_over(abs(as_point(to)[axis]), half_mm, BALL_MM)
        ]
        require(len(over) == 1)
        (axis, half_mm), ball = over[0], self.layout[BALL]
        side, first_mm, last_mm = Side.of(ball.at[axis]), as_point(start)[axis], ball.at[axis]
        clear_mm = half_mm + ball.reach_mm(axis * math.pi / 2)
        share = (side * clear_mm - first_mm) / (last_mm - first_mm)
        there = Position(as_point(start + (to - start) * share), ball.outline, SIGMA_MM, ball.heading_rad)
        margin, height = Measured(abs(last_mm) - clear_mm, SIGMA_MM), Measured(height_mm, height_mm / 20)
        t = start_t + (self.t - start_t) * share
        crossing = Crossing(t, len(self.doings), axis, side, there, margin, height)
        self._events.append(crossing)
        return crossing

    def pass_posts(self, at: complex, inside_mm: float, above_mm: float) -> None:
        """Notes that the ball, which is about to fly, will reach the goal line there."""
        t = self.t + abs(at - self.ball) / _SPEED_MM_S
        margins = Measured(inside_mm, 1.0), Measured(above_mm, 4.0)
        self._events.append(AtPosts(t, len(self.doings), Side.of(at.real), as_point(at), *margins))

    def settle(self, incident: str, player: Team | None = None, *, flew: bool = False) -> None:
        """Ends the flick. `player` is the side that was playing the live ball, if either was."""
        struck, nearest = self._events[0], None
        assert isinstance(struck, Struck)
        require(all(self.is_free(self.at[each], each, BASE_MM + 3) for each in (struck.piece, BALL)))
        if struck.piece is not BALL and struck.before[BALL] is self.layout[BALL]:
            start = complex(*struck.before[struck.piece].at)
            apart_mm = distance_to_path(self.ball, start, self.at[struck.piece])
            nearest = Measured(apart_mm - BASE_MM / 2 - self._ball.mean_radius_mm, SIGMA_MM)
        self.t += 0.15
        events = (*self._events, Settled(self.t, struck.flick, self.layout, nearest, flew=flew))
        self.to_play = player or self.to_play
        self.doings.append(Doing(incident, struck.t, self.t, events, self.to_play, player is not None))

    def _begin(self, least_s: float, most_s: float) -> None:
        self.pause(least_s, most_s)
        if self.t > self.whistle_t - LAST_SECONDS_S:
            raise TimeUpError


def glance(way: complex, push: complex) -> complex:
    """The way that the ball goes on, having come along `way` and met a heavy base along `push`."""
    return unit(way - 1.6 * (way / push).real * push)
