"""A story: one flick or carry, as one explanation has it, and the events that tell it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from referee.events import AtPosts, Crossing, Placed, Play, Settled, Struck, Touch
from referee.events.boundary import short_of_the_fence
from referee.events.causes import Cause, Kind
from referee.events.contacts import Contact, closest_pass
from referee.events.flight import PROBABLE, fit_flight
from referee.events.path import as_complex, as_point, unit
from referee.events.trajectories import Move, Trajectories
from referee.table.geometry import Measured
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL, Layout, Piece
from referee.table.table import Table

INSTANT_S = 1e-3
"""Keeps a cause strictly before its effect."""
_LEAST_PLACING_MM = 4.0
"""A smaller move is a piece being steadied."""
_BEARING_OVER_MM = 20.0
_WATCHED_S = 0.2


@dataclass(slots=True, eq=False)
class Story:
    root: Move
    kind: Kind
    piece: Piece
    """What was flicked or carried. It is not the root's own piece if a hidden figure played the ball."""
    start_t: float
    moves: list[Move]
    contacts: list[Contact] = field(default_factory=list)
    """In order of time."""
    lines: list[Crossing | AtPosts] = field(default_factory=list)
    cut_t: float = math.inf
    """When a later flick took the ball over."""
    taken_by: tuple[Move, Contact] | None = None
    """The move that began that flick, and its touch."""
    stopped_t: float = 0.0

    @property
    def under_way(self) -> bool:
        return any(
            not move.ended and not (move.piece == BALL and self.cut_t < math.inf) for move in self.moves
        )

    @property
    def upshot(self) -> tuple[object, ...]:
        """What nearly every call turns on: who was flicked, what it met first, and who touched the ball last."""
        if self.kind is not Kind.FLICKED:
            return (self.kind,)
        ball = [
            each.other if each.mover == BALL else each.mover
            for each in self.contacts
            if BALL in (each.mover, each.other)
        ]
        met = (
            each.other
            for each in self.contacts
            if each.mover == self.piece and each.other.team is not self.piece.team
        )
        first = next(met, None)
        return self.piece.team, first and (first == BALL), self.piece in ball, ball[-1].team if ball else None

    @property
    def gist(self) -> tuple[object, ...]:
        """All that could matter to a call: not which of a team's figures jostled one another."""
        pairs = (
            frozenset((each.mover, each.other))
            for each in self.contacts
            if each.mover.team is not each.other.team
        )
        return self.upshot, self.piece, frozenset(pairs)

    def put_in_order(self, causes: Mapping[Move, Cause]) -> None:
        """Make the times agree with the order of contacts along each path, which is far better known."""
        ordered: list[Contact] = []
        pending = [(self.piece, self.start_t, True)]
        sent = {cause.contact: move.piece for move in self.moves if (cause := causes[move]).contact}
        contacts = list(self.contacts)
        while pending:
            mover, after_t, first = pending.pop(0)
            own = sorted(
                (each for each in contacts if each.mover == mover), key=lambda each: each.covered_mm.value
            )
            contacts, covered_mm = [each for each in contacts if each.mover != mover], 0.0
            for contact in own:
                least_s = max((contact.covered_mm.value - covered_mm) / contact.speed_mm_s / 2, INSTANT_S)
                if first and contact is own[0]:
                    self.start_t = after_t = min(after_t, contact.t - least_s)
                after_t, covered_mm = max(contact.t, after_t + least_s), contact.covered_mm.value
                ordered.append(replace(contact, step=replace(contact.step, t=after_t)))
                if contact in sent:
                    pending.append((sent[contact], after_t, False))
        self.contacts = list(_without_repeats(sorted([*ordered, *contacts], key=lambda each: each.t)))


class Narrator:
    """Writes events out. That is put off until they are told, when more is known of where everything was."""

    def __init__(self, history: Trajectories, table: Table) -> None:
        self._history, self._table = history, table

    def placed(self, story: Story, lifted_from: complex) -> list[Play]:
        last = story.root.path.last
        if abs(last.z - lifted_from) < _LEAST_PLACING_MM:
            return []
        return [Placed(last.t, story.piece, self._history.layout(last.t))]

    def struck(self, story: Story, flick: int) -> Struck:
        origins = {
            move.piece: move.path.origin for move in reversed(story.moves) if move.left_t > story.start_t
        }
        return Struck(story.start_t, flick, story.piece, {**self._history.layout(story.start_t), **origins})

    def touch(self, story: Story, contact: Contact, flick: int) -> Touch:
        t, mover, other = contact.t, contact.mover, contact.other
        origins = {
            move.piece: move.path.origin
            for move in story.moves[1:]
            if move.piece == other and move.left_t >= t
        }
        layout: Layout = {**self._history.layout(t), **origins, mover: contact.step.position}
        a, b = layout[mover], layout.get(other, contact.step.position)
        at = as_complex(b.at) + unit(as_complex(a.at) - as_complex(b.at)) * b.outline.mean_radius_mm
        sent = self._bearing(BALL if BALL in (mover, other) else other, t)
        if contact.other_was_moving and other == story.piece:
            mover, other = other, mover
        sigma_s = contact.covered_mm.sigma / contact.speed_mm_s / 2
        return Touch(t, flick, mover, other, as_point(at), layout, sent, sigma_s, contact.other_was_moving)

    def settled(self, story: Story, flick: int, t: float, *, seen: bool) -> Settled:
        ends = {move.piece: move.path.last.position for move in story.moves if move.ended}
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
        met_ball = any(BALL in (each.mover, each.other) for each in story.contacts)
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
        clear_t = short_of_the_fence(ball.path, self._table.pitch)[-1].t
        return fit_flight(ball.path, self._table.camera, min(until_t, clear_t), PROBABLE) is not None


def _without_repeats(contacts: Iterable[Contact]) -> Iterable[Contact]:
    """Two pieces that touch again, with neither meeting anything else between, have changed nothing."""
    partners: dict[Piece, Piece] = {}
    for contact in contacts:
        mover, other = contact.mover, contact.other
        leading = BALL if BALL in (mover, other) else mover
        if partners.get(leading) != (other if leading == mover else mover):
            yield contact
        if leading == BALL:
            partners[BALL] = other if mover == BALL else mover
        else:
            partners |= {mover: other, other: mover}
