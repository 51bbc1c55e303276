"""Every piece being followed.

A piece moves only on the evidence of being seen somewhere else. Until then it keeps its place, however
long it is hidden.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from referee.table.geometry import Point
from referee.table.pieces import Piece
from referee.table.sighting import Motion, Seen
from referee.vision.camera.plan import Plan
from referee.vision.detection.change_detection import ChangeDetector
from referee.vision.detection.detection import Detection
from referee.vision.detection.detector import Footprint
from referee.vision.detection.foreground import Surveyor
from referee.vision.detection.illumination import View
from referee.vision.tracking.budget import Budget
from referee.vision.tracking.search import Search
from referee.vision.tracking.track import Track

_AGREEING_MM, _PULLED_MM = 1.0, 6.0
"""A fit this far from a piece whose edge has not changed was pulled there by a finger or a shadow."""
_KEEPER_EVERY_S = 0.15
_KEEPER_ALERT_MM = 220
"""A keeper is never still, so it is followed in every frame only while some piece moves this near."""


class Tracks:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._watch, self._budget = ChangeDetector(), Budget()
        self._unchanged: list[bool] = []
        self._seen: dict[Piece, Seen] = {}

    def seen(self, t: float) -> Mapping[Piece, Seen]:
        """The same mapping as last time, if there is no news."""
        present = [track for track in self.tracks if not track.gone(t)]
        same = len(present) == len(self._seen) and all(
            track.seen is seen and track.piece is piece
            for track, (piece, seen) in zip(present, self._seen.items(), strict=True)
        )
        if not same:
            self._seen = {track.piece: track.seen for track in present}
        return self._seen

    def in_view(self) -> list[Footprint]:
        return [track.footprint for track in self.tracks if not track.hidden]

    def glance(self, view: View) -> int:
        """Look at the resting pieces, and count those that have just changed."""
        self._unchanged = self._watch.look(view)
        pairs = zip(self.tracks, self._unchanged, strict=True)
        return sum(not same and track.seen.motion is Motion.STILL for track, same in pairs)

    def follow(self, view: View, surveyor: Surveyor, fixtures: Sequence[Point]) -> None:
        """Account for every piece that the last glance did not."""
        t = view.frame.t
        self._budget.advance(t)
        standing, disturbed = [], []
        for track, same in zip(self.tracks, self._unchanged, strict=True):
            if same:
                track.stay(t)
            if same or self._can_wait(track, t):
                standing.append(track.footprint)
            else:
                disturbed.append(track)
        if disturbed:
            search = Search(view, surveyor, standing, fixtures, self._budget)
            for track, fix in search.find(disturbed).items():
                self.found(view, track, fix)

    def add(self, view: View, piece: Piece, fix: Detection) -> None:
        self.tracks.append(Track(piece, fix, view.plan.camera))
        self._remember(view, self.tracks[-1])

    def found(self, view: View, track: Track, fix: Detection) -> None:
        slot = self.tracks.index(track)
        off_mm = math.dist(fix.apparent, track.fix.apparent)
        if track.resting and _AGREEING_MM < off_mm < _PULLED_MM and self._watch.anchored(slot):
            track.stay(fix.t)
            return
        track.found(fix)
        if track.seen.motion is Motion.STILL and fix.plain:
            self._remember(view, track)
        elif not track.resting:
            self._watch.forget(slot)

    def oust(self, track: Track, t: float) -> None:
        """What stands in its place is some other piece."""
        track.oust(t)
        self._watch.forget(self.tracks.index(track))

    def look_from(self, plan: Plan) -> None:
        """The camera has moved; the pieces have not."""
        for slot, track in enumerate(self.tracks):
            track.look_from(plan.camera)
            self._watch.aim(slot, plan, track.fix.apparent, track.appearance.outline.mean_radius_mm)

    def _remember(self, view: View, track: Track) -> None:
        slot = self.tracks.index(track)
        self._watch.aim(slot, view.plan, track.fix.apparent, track.appearance.outline.mean_radius_mm)
        self._watch.remember(slot, view)

    def _can_wait(self, track: Track, t: float) -> bool:
        if not track.piece.keeper or track.hidden or t - track.seen_t >= _KEEPER_EVERY_S:
            return False
        moving = (other for other in self.tracks if not other.resting and other is not track)
        return not any(
            math.dist(other.fix.apparent, track.fix.apparent) < _KEEPER_ALERT_MM for other in moving
        )
