"""Whether a rugby ball that appears to have reached a line did so in the air."""

from __future__ import annotations

from enum import Enum, auto

from referee.events.boundary import short_of_the_fence
from referee.events.flight import CONVINCING, PROBABLE, SUGGESTIVE, Flight, fit_flight
from referee.events.moves import Move
from referee.table.camera import Camera
from referee.table.markings import Pitch

_ARC_SHOWS_S = 0.25
"""A shorter stretch of a flight looks like a roll."""
_AWAIT_LANDING_S = 0.35
"""The fall from 600 mm, which is higher than any kick goes."""


class TooSoon(Enum):
    TO_TELL = auto()


def kick(move: Move, pitch: Pitch, camera: Camera, t: float, reached_t: float) -> Flight | TooSoon | None:
    """A ball sent off by no figure is taken for a place kick. One flicked up the wedge has to show that it
    flew, which it does best by landing."""
    clear = short_of_the_fence(move.path, pitch)
    place_kick = move.unaided and not move.let_go
    flight = fit_flight(move.path, camera, clear[-1].t, proof=0 if place_kick else SUGGESTIVE)
    if flight and (place_kick or flight.evidence >= CONVINCING):
        return flight
    if flight is None and t - move.path.start_t > _ARC_SHOWS_S:
        return None
    rebounded = len(clear) < len(move.path.steps) - 1
    if not (move.ended or rebounded or t - reached_t > _AWAIT_LANDING_S):
        return TooSoon.TO_TELL
    return flight if flight and flight.evidence >= PROBABLE else None
