"""One piece, followed from frame to frame."""

from __future__ import annotations

import math
import statistics
from collections import deque
from dataclasses import replace

from referee.table.camera import Camera
from referee.table.geometry import Point
from referee.table.pieces import Piece, Position
from referee.table.sighting import Motion, Seen
from referee.vision.detection.detection import Detection
from referee.vision.detection.detector import Footprint

_LEAST_MOVE_MM = 1.0
_MOVE_SIGMAS = 3.0
_SHARPER = 0.85
_STILLNESS = ((0.075, 0.6), (0.24, 2.5))
"""A piece has stopped when it stays for that many seconds within that many millimetres. Even a ball has
under 0.1 mm left to roll by then. The second is for a piece whose fixes wobble, as they do under the net."""
_GLIMPSE_LASTS_S = 0.25
_DETOUR = 1.45
"""A path with one square corner is this much longer than the straight one."""
_COURSE_MM, _COURSE_SHARE = 3.0, 0.25
"""How far off its course a piece may be: a fixed amount, and a share of the way that it has come."""
_LIKELY = 0.3
_FLYING_MM_S = 250
_BLUR_S = 0.0008
"""Blur and the rolling shutter misplace a moving piece by about this much of its travel."""
_GONE_AFTER_S = 2.5
"""How long a piece's place stands empty, and it is nowhere else, before it has left the table."""
_COAST_S = 0.2
"""How long an unseen piece is expected to carry on as it was going."""
_SWAPPABLE_S = 0.4
"""A hand needs this long to put one figure down in place of another."""
_TOUCHED_CROWDING = 0.13
"""A fingertip against a base fills about a fifth of the ring around it."""


class Track:
    def __init__(self, piece: Piece, fix: Detection, camera: Camera) -> None:
        self.piece, self.appearance, self.camera = piece, fix.fit.appearance, camera
        self.fix = fix
        self.footprint = Footprint(fix.apparent, self.appearance)
        self.resting = True
        self.seen_t = self.sought_t = fix.t
        self._vacant_since_t: float | None = None
        """Since when the bare table has shown where the piece should be."""
        self._ousted = False
        """Another piece has been seen where this one should be, so that place is as good as bare."""
        self.unproven = False
        """It was picked up again after going missing, and so may be a look-alike."""
        self._heading_rad = fix.heading_rad or 0.0
        self._recent: deque[Detection] = deque(maxlen=40)
        self._velocity = (0.0, 0.0)
        self._glimpses: list[Detection] = []
        """Faint fixes where the piece was not expected. A sleeve or a fingertip can give those too."""
        self.seen = Seen(self._position(), Motion.STILL, fix.t)
        self._stopped_t = fix.t

    @property
    def speed_mm_s(self) -> float:
        return math.hypot(*self._velocity)

    @property
    def hidden(self) -> bool:
        return self.seen.motion is Motion.HIDDEN

    @property
    def standing(self) -> bool:
        """At rest and in view."""
        return self.seen.motion is Motion.STILL

    @property
    def vacant(self) -> bool:
        return self._vacant_since_t is not None

    def gone(self, t: float) -> bool:
        return self._vacant_since_t is not None and t - self._vacant_since_t > _GONE_AFTER_S

    def coasting(self, t: float) -> bool:
        return not self.resting and t - self.seen_t <= _COAST_S

    def may_dart(self) -> bool:
        """Its speed so far is no guide if it is slow, or if one glimpse of a blow is all there has been."""
        return self.vacant and (self.speed_mm_s < _FLYING_MM_S or len(self._recent) < 2)

    def expected(self, t: float) -> Point:
        ahead_s = t - self.seen_t if self.coasting(t) else 0.0
        (x, y), (vx, vy) = self.fix.apparent, self._velocity
        return Point(x + vx * ahead_s, y + vy * ahead_s)

    def is_unmoved(self, fix: Detection) -> bool:
        doubt = _MOVE_SIGMAS * math.hypot(fix.sigma_mm, self.fix.sigma_mm)
        return self.resting and math.dist(fix.apparent, self.fix.apparent) < max(_LEAST_MOVE_MM, doubt)

    def stay(self, t: float) -> None:
        """It has been seen, unmoved."""
        self._sighted(t)
        self._glimpses.clear()
        if self.seen.motion is not Motion.STILL:
            self.seen = Seen(self.seen.position, Motion.STILL, self._stopped_t)

    def found(self, fix: Detection) -> None:
        if self.is_unmoved(fix):
            self.stay(fix.t)
            astray = fix.plain and math.dist(fix.apparent, self.fix.apparent) > _LEAST_MOVE_MM
            if astray or fix.sigma_mm < _SHARPER * self.fix.sigma_mm:
                self._take(fix)
                self.seen = Seen(self._position(), Motion.STILL, self._stopped_t)
            return
        glimpses = [glimpse for glimpse in self._glimpses if self._on_the_way(glimpse, fix)]
        if not (fix.plain or self._follows_on(fix) or self._bears_out(glimpses, fix)):
            self._glimpses = [*glimpses, fix]
            self.missed(fix.t, vacant=self.vacant)
            return
        self._glimpses.clear()
        if self.resting:
            self._recent.clear()
        earlier = tuple(self._move(glimpse) for glimpse in glimpses)
        self.seen = replace(self._move(fix), glimpses=earlier)
        if still := self._still_fixes():
            self._rest(still)

    def missed(self, t: float, *, vacant: bool) -> None:
        if self._glimpses and t - self._glimpses[-1].t > _GLIMPSE_LASTS_S:
            self._glimpses.clear()
        if not (vacant or self._ousted):
            self._vacant_since_t = None
        elif self._vacant_since_t is None:
            self._vacant_since_t = t
        if not self.hidden:
            self.seen = Seen(self.seen.position, Motion.HIDDEN, self.seen_t)

    def oust(self, t: float) -> None:
        """What stands in its place is some other piece."""
        self._ousted = True
        self.missed(t, vacant=True)

    def look_from(self, camera: Camera) -> None:
        """The camera has moved; the piece has not."""
        self.camera = camera
        apparent = camera.against_cloth(self.seen.position.at, self.appearance.height_mm)
        self._take(replace(self.fix, apparent=apparent))

    def _sighted(self, t: float) -> None:
        self.unproven |= self.vacant or t - self.seen_t > _SWAPPABLE_S
        self.seen_t, self._vacant_since_t, self._ousted = t, None, False

    def _follows_on(self, fix: Detection) -> bool:
        """Whether a faint fix is what the piece's motion foretold. Only a fast piece leaves a streak."""
        if self.resting:
            return False
        stride_mm = self.speed_mm_s * (fix.t - self.seen_t) * self.coasting(fix.t)
        on_course = math.dist(fix.apparent, self.expected(fix.t)) < _COURSE_MM + _COURSE_SHARE * stride_mm
        if fix.fit.sharp:
            return on_course
        fast = self.coasting(fix.t) and self.speed_mm_s > _FLYING_MM_S
        return (fast and (on_course or fix.apart)) or (fix.fit.veiled and on_course)

    def _on_the_way(self, glimpse: Detection, fix: Detection) -> bool:
        start, middle, end = self.fix.apparent, glimpse.apparent, fix.apparent
        direct = math.dist(start, end)
        roundabout = math.dist(start, middle) + math.dist(middle, end)
        return fix.t - glimpse.t < _GLIMPSE_LASTS_S and roundabout < _DETOUR * direct + 2 * glimpse.sigma_mm

    def _bears_out(self, glimpses: list[Detection], fix: Detection) -> bool:
        """Faint fixes are believed if they keep a piece's shape, end in the net or fly clear of hands."""
        if not glimpses:
            return False
        if fix.fit.sharp and sum(glimpse.fit.sharp for glimpse in glimpses) >= 2:
            return fix.fit.merit > _LIKELY
        if fix.fit.veiled and not self.resting and sum(glimpse.fit.veiled for glimpse in glimpses) >= 2:
            return True
        if self.resting and not (self.vacant or self.appearance.ball):
            # A sleeve's edge gives streaks too, and the figure may well be under that sleeve.
            return False
        gained = math.dist(self.fix.apparent, fix.apparent) - math.dist(
            self.fix.apparent, glimpses[-1].apparent
        )
        return fix.apart and gained > _FLYING_MM_S * (fix.t - glimpses[-1].t)

    def _move(self, fix: Detection) -> Seen:
        since_s = max(fix.t - self.seen_t, 1e-3)
        (x, y), (last_x, last_y) = fix.apparent, self.fix.apparent
        self._velocity = ((x - last_x) / since_s, (y - last_y) / since_s)
        self._recent.append(fix)
        self._take(replace(fix, sigma_mm=math.hypot(fix.sigma_mm, _BLUR_S * self.speed_mm_s)))
        self.resting = False
        self._sighted(fix.t)
        # At speed the ring holds the ball's own blur.
        own = (
            fix.fit.spill
            if fix.fit.sharp and self.appearance.ball and self.speed_mm_s > _FLYING_MM_S
            else 0.0
        )
        return Seen(
            self._position(),
            Motion.MOVING,
            fix.t,
            not fix.apart and fix.fit.crowding - own > _TOUCHED_CROWDING,
        )

    def _still_fixes(self) -> list[Detection]:
        """The latest fixes, newest first, if they have agreed for long enough."""
        latest = self._recent[-1]
        for for_s, within_mm in _STILLNESS:
            still = []
            for fix in reversed(self._recent):
                if math.dist(fix.apparent, latest.apparent) > within_mm + min(fix.sigma_mm, latest.sigma_mm):
                    break
                still.append(fix)
                if latest.t - fix.t >= for_s and len(still) >= 3:
                    return still
        return []

    def _rest(self, still: list[Detection]) -> None:
        newest = still[: (len(still) + 1) // 2]
        weights = [fix.sigma_mm**-2 for fix in newest]
        middle = Point(
            *(statistics.fmean([fix.apparent[axis] for fix in newest], weights) for axis in (0, 1))
        )
        scatter = math.sqrt(
            statistics.fmean([math.dist(fix.apparent, middle) ** 2 for fix in newest], weights)
        )
        best = min(newest, key=lambda fix: fix.sigma_mm)
        self._take(replace(best, apparent=middle, sigma_mm=math.hypot(best.sigma_mm, scatter)))
        self.resting, self._velocity, self._stopped_t = True, (0.0, 0.0), still[-1].t
        self.seen = Seen(self._position(), Motion.STILL, self._stopped_t, self.seen.touched)

    def _take(self, fix: Detection) -> None:
        self.fix, self.footprint = fix, Footprint(fix.apparent, self.appearance)
        if fix.heading_rad is not None:
            self._heading_rad = fix.heading_rad

    def _position(self) -> Position:
        at = self.camera.beneath(self.fix.apparent, self.appearance.height_mm)
        return Position(at, self.appearance.outline, self.fix.sigma_mm, self._heading_rad)
