"""Writes a story out as events."""

import cmath
import math
from dataclasses import replace

from referee.events import AtPosts, Crossing, Placed, Play, Settled, Struck, Touch
from referee.events.contacts import Contact, closest_pass
from referee.events.flight import CONVINCING, PROBABLE, fit_flight
from referee.events.linesman import short_of_the_fence
from referee.events.moves import Move, as_complex, as_point, unit
from referee.events.segmentation import THEREABOUTS_MM
from referee.events.stories import Story
from referee.events.trajectories import Trajectories
from referee.table import BALL, Layout, Measured, Piece, Position, RugbyPitch
from referee.table.table import Table

_LEAST_PLACING_MM = 4.0
"""A smaller move is a piece being steadied."""
_ANYWHERE_MM = 60.0
"""The error in the place of a figure that has left it and not been found: a usual flick or carry."""
_BEARING_OVER_MM = 20.0
_WATCHED_S = 0.2
"""A ball that was out of sight for longer, as it set off, was not seen to start."""
_LEAST_FLIGHT_MM = 80.0
"""A lofted ball lands and bounces on. One that stops within a few lengths only reared up on its end."""


class Narrator:
    """Makes the events of a story. Each is made only as it is told, when most is known of the layout."""

    def __init__(self, history: Trajectories, table: Table) -> None:
        self._history, self._table = history, table

    def placed(self, carry: Move, lifted_from: complex) -> list[Play]:
        last = carry.path.last
        if abs(last.z - lifted_from) < _LEAST_PLACING_MM:
            return []
        return [Placed(last.t, carry.piece, self._history.layout(last.t))]

    def struck(self, story: Story, flick: int) -> Struck:
        origins = {
            move.piece: move.path.origin for move in reversed(story.moves) if move.left_t > story.start_t
        }
        layout = self._history.layout(story.start_t)
        lifted = {
            piece: replace(at, sigma_mm=_ANYWHERE_MM)
            for piece, at in layout.items()
            if piece not in (BALL, story.piece) and self._history.was_astray(piece, story.start_t)
        }
        return Struck(story.start_t, flick, story.piece, {**layout, **lifted, **origins})

    def incident(self, story: Story, incident: Contact | Crossing | AtPosts, flick: int) -> Play:
        if isinstance(incident, Contact):
            return self._touch(story, incident, flick)
        return replace(incident, flick=flick)

    def _touch(self, story: Story, contact: Contact, flick: int) -> Touch:
        t, mover, other = contact.t, contact.mover, contact.other
        origins = {
            move.piece: move.path.origin
            for move in story.moves[1:]
            if move.piece == other and move.left_t >= t
        }
        layout: Layout = {**self._history.layout(t), **origins, mover: contact.step.position}
        a, b = layout[mover], layout.get(other, contact.step.position)
        at = as_complex(b.at) + unit(as_complex(a.at) - as_complex(b.at)) * b.outline.mean_radius_mm
        sent = self._bearing(BALL if contact.with_ball else other, t)
        if contact.other_was_moving and other == story.piece:
            mover, other = other, mover
        sigma_s = contact.covered_mm.sigma / contact.speed_mm_s / 2
        return Touch(t, flick, mover, other, as_point(at), layout, sent, sigma_s, contact.other_was_moving)

    def settled(self, story: Story, flick: int, t: float, *, seen: bool) -> Settled:
        ends = {move.piece: _end_of(move) for move in story.moves if move.ended}
        if story.cut_t < math.inf:
            ends.pop(BALL, None)
        after = {**self._history.layout(t), **ends}
        return Settled(t, flick, after, self._nearest_to_ball(story), seen, self._flew(story, t))

    def _bearing(self, piece: Piece, t: float) -> Measured:
        move = next((move for move in self._history.moves_of(piece) if move.path.last.t > t), None)
        if move is None:
            return Measured(0.0, math.pi)
        place = max(sum(step.t <= t for step in move.path.steps) - 1, 0)
        way = move.path.leaving(place, _BEARING_OVER_MM)
        sigma = max(step.position.sigma_mm for step in move.path.steps[place : place + 3])
        return Measured(cmath.phase(way), math.atan2(sigma, abs(way)))

    def _nearest_to_ball(self, story: Story) -> Measured | None:
        """How near the flicked figure came, if it missed and was seen to go by."""
        met_ball = any(each.with_ball for each in story.contacts)
        adrift = self._history.hidden(BALL) and any(
            move.lost or not move.ended for move in self._history.moves_of(BALL)
        )
        if BALL not in self._history.seen or adrift or met_ball or story.root.piece == BALL:
            return None
        path, ball = story.root.path, self._history.position(BALL, story.start_t)
        nearest = closest_pass([step.z for step in path.steps], as_complex(ball.at))
        if story.root.lost and nearest == path.last.z:
            return None
        sigma_mm = min(path.steps, key=lambda step: abs(step.z - nearest)).position.sigma_mm
        return replace(path.origin, at=as_point(nearest), sigma_mm=sigma_mm).gap(ball)

    def _flew(self, story: Story, until_t: float) -> bool:
        """Whether a rugby ball that this flick set going surely left the cloth."""
        ball = next(
            (move for move in story.moves if move.piece == BALL and move.left_t > story.start_t), None
        )
        if ball is None or not isinstance(self._table.pitch, RugbyPitch):
            return False
        if ball.left_t - ball.path.rested_t > _WATCHED_S:
            return False  # A flight is known by its timing, from a start that was seen.
        if ball.ended and not ball.lost and ball.path.displacement_mm < _LEAST_FLIGHT_MM:
            return False
        clear_t = short_of_the_fence(ball.path, self._table.pitch)[-1].t
        # The kicker nearly always lofts the ball. A figure seldom does, and an oval's wobble looks alike.
        proof = PROBABLE if story.piece == BALL else CONVINCING
        return fit_flight(ball.path, self._table.camera, min(until_t, clear_t), proof) is not None


def _end_of(move: Move) -> Position:
    """Where it stopped. The last sighting of a ball that was lost on its way says that only roughly."""
    last = move.path.last.position
    is_rough = move.lost and move.piece == BALL
    return replace(last, sigma_mm=max(last.sigma_mm, THEREABOUTS_MM)) if is_rough else last
