"""A model of the tracker: what it would report of a piece, given where that truly is and what hides it.

It has the tracker's noise, delays and blind spots. It never takes one piece for another, or a finger for a
piece, so a figure measured with it is a ceiling for the same play on film.
"""

import math
import random
from dataclasses import replace
from typing import NamedTuple

from referee.table.geometry import Point
from referee.table.pieces import Outline, Position
from referee.table.sighting import Motion, Occlusion, Seen

_STILL_SIGMA_MM, _MOVING_SIGMA_MM, _FALLEN_SIGMA_MM = 0.25, 0.6, 6.0
"""Along each axis."""
_BLUR_S = 0.0008
"""A moving piece's error grows by as far as it travels in this time."""
_HEADING_SIGMA_RAD = 0.05
_LEAST_MOVE_MM = 0.7
"""A piece at rest is not seen to have moved until it has gone this far."""
_STOPPED_WITHIN_MM, _STOPPED_FOR_S = 0.3, 0.079
"""A moving piece is at rest once it has stayed this near for four frames at 50 a second."""
_MOST_HIDDEN = 0.5
"""The share of a piece that can be covered before it is lost."""


class Glimpse(NamedTuple):
    """The truth about one piece in one frame."""

    t: float
    at: Point
    """Where it appears, if it is taken to be on the cloth."""
    heading_rad: float
    speed_mm_s: float
    fallen: bool
    hidden_share: float
    touched: bool
    occlusion: Occlusion


class ModelTrack:
    """Follows one piece. It reports nothing until the piece has been in view."""

    def __init__(self, outline: Outline, dice: random.Random) -> None:
        self._outline, self._dice = outline, dice
        self._seen: Seen | None = None
        self._in_view: Seen | None = None
        """The latest report in which it was not hidden."""
        self._in_view_t = 0.0
        self._anchor: Glimpse | None = None
        """When it came to where it now is."""

    def follow(self, now: Glimpse) -> Seen | None:
        if now.hidden_share <= _MOST_HIDDEN:
            self._seen = self._in_view = self._see(now)
            self._in_view_t = now.t
        elif self._seen:
            if self._seen.motion is not Motion.HIDDEN:
                self._seen = Seen(self._seen.position, Motion.HIDDEN, self._in_view_t)
            if not self._seen.vacated and self._shows_bare(self._seen.position.at, now):
                self._seen = replace(self._seen, vacated=True)
        return self._seen

    def _see(self, now: Glimpse) -> Seen:
        last, anchor = self._in_view, self._anchor
        if last is None or anchor is None:
            self._anchor = now
            return self._measured(now, Motion.STILL, now.t)
        moved_mm = self._moved_mm(anchor, now)
        if now.fallen:
            if last.motion is Motion.FALLEN and moved_mm < _FALLEN_SIGMA_MM:
                return _with_touch(last, now)
            self._anchor = now
            return self._measured(now, Motion.FALLEN, now.t)
        if last.motion is Motion.STILL and moved_mm < _LEAST_MOVE_MM:
            return _with_touch(last, now)
        if last.motion is not Motion.MOVING or moved_mm > _STOPPED_WITHIN_MM:
            self._anchor = now
        elif now.t - anchor.t >= _STOPPED_FOR_S:
            self._anchor = now
            return self._measured(now, Motion.STILL, anchor.t)
        return self._measured(now, Motion.MOVING, now.t)

    def _moved_mm(self, then: Glimpse, now: Glimpse) -> float:
        """An oval that turns where it lies moves its outline too."""
        bulge_mm = (self._outline.long_mm - self._outline.short_mm) / 2
        return math.dist(then.at, now.at) + bulge_mm * abs(math.sin(now.heading_rad - then.heading_rad))

    def _measured(self, now: Glimpse, motion: Motion, since_t: float) -> Seen:
        moving_mm = _MOVING_SIGMA_MM + _BLUR_S * now.speed_mm_s
        sigma_mm = {Motion.STILL: _STILL_SIGMA_MM, Motion.FALLEN: _FALLEN_SIGMA_MM}.get(motion, moving_mm)
        at = Point(*(self._dice.gauss(each, sigma_mm) for each in now.at))
        heading_rad = self._dice.gauss(now.heading_rad, _HEADING_SIGMA_RAD) if self._outline.oval else 0.0
        return Seen(Position(at, self._outline, sigma_mm, heading_rad), motion, since_t, now.touched)

    def _shows_bare(self, place: Point, now: Glimpse) -> bool:
        radius_mm = self._outline.mean_radius_mm
        has_left = math.dist(place, now.at) > radius_mm
        return has_left and now.occlusion.visible_share(place, radius_mm) > _MOST_HIDDEN


def _with_touch(seen: Seen, now: Glimpse) -> Seen:
    return seen if seen.touched == now.touched else replace(seen, touched=now.touched)
