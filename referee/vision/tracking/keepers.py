"""Follows the keepers that stand on bases of their own, in colours that calibration never learnt.

A wrong place is worse than none, since the event stage can infer a save from the ball's turn alone. So a
keeper is hidden whenever there is doubt.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from referee.table.geometry import Point, Side
from referee.table.markings import FootballPitch, Pitch
from referee.table.occlusion import Occlusion
from referee.table.pieces import RIM_HEIGHT_MM, Outline, Piece, Position, Team
from referee.table.sighting import Motion, Seen
from referee.vision.detection.appearance import lean_mm
from referee.vision.detection.illumination import View
from referee.vision.tracking.goal_mouth import GoalMouth, Template
from referee.vision.tracking.roster import Roster, keeper_of
from referee.vision.tracking.track import Track

_EVERY_S, _ALERT_MM = 0.25, 220
"""He is looked for this often, and followed in every frame while some piece moves this near."""
_NEARBY_MM = 4
"""He is mostly nearer than this to where he was, which saves a search of the whole mouth."""
_ALIKE = 0.8
"""The least correlation with his template. A ball or a fingertip half over him gives less."""
_PROBATION_S = 0.6
"""What stays so long with no hand at it is no passing thing, and would have a track if it were a figure."""
_GONE_AFTER_S = 2.5
"""Unseen for so long, he may be anywhere, or have been exchanged for another."""
_CLEAR_MM = 14.0
"""A hand any nearer to the middle of his base may be touching it."""
_AROUND_MM, _LEAST_VISIBLE = 45.0, 0.5
"""With less than that share of the cloth so near him in view, a median is an arm's and no background."""
_MOVED_MM, _STILL_S = 1.5, 0.12
"""He is at rest once he has kept within that distance, a pixel or so, for that long."""
_SIGMA_MM, _UNLIKE_SIGMA_MM = 1.0, 10.0
"""The error of his template's middle, and what is added as the correlation falls from 1 to 0."""
_OUTLINE_HEIGHT_MM = RIM_HEIGHT_MM / 2
"""Seen aslant, his base's outline runs from the foot of its near side to the top of its far side."""


class Keepers:
    """One for each football team that has no keeper among its tracks. They never alter a track."""

    def __init__(self, pitch: Pitch, roster: Roster) -> None:
        self._pitch, self._roster = pitch, roster
        self._keepers: dict[tuple[Team, Side], _Keeper] = {}
        self._tracked: Mapping[Piece, Seen] = {}
        self._own: Mapping[Piece, Seen] = {}
        self._all: Mapping[Piece, Seen] = {}

    def follow(self, view: View, tracks: Sequence[Track], hands: Occlusion) -> None:
        if not isinstance(self._pitch, FootballPitch):
            return
        kept = {track.piece.team for track in tracks if track.piece.keeper}
        self._keepers = {
            (team, end): self._keepers.get((team, end)) or _Keeper(self._pitch, end)
            for team, end in self._roster.ends.items()
            if team not in kept
        }
        for keeper in self._keepers.values():
            keeper.follow(view, tracks, hands)
        self._roster.on_own_base = {
            team: keeper.apparent for (team, _), keeper in self._keepers.items() if keeper.proven
        }

    def added_to(self, tracked: Mapping[Piece, Seen]) -> Mapping[Piece, Seen]:
        """The same mapping as last time, if there is no news."""
        own = {keeper_of(team): keeper.seen for (team, _), keeper in self._keepers.items() if keeper.seen}
        if tracked is not self._tracked or own != self._own:
            self._tracked, self._own, self._all = tracked, own, {**tracked, **own}
        return self._all


class _Keeper:
    def __init__(self, pitch: FootballPitch, end: Side) -> None:
        self._mouth = GoalMouth(pitch, end)
        self.seen: Seen | None = None
        self.proven = False
        """He has been seen, though he may not be now."""
        self.apparent = Point(pitch.end_lines[end].middle_mm, 0)
        self._template: Template | None = None
        self._looked_t = self._learnt_t = self._seen_t = self._moved_t = -math.inf
        self._matched_since_t = math.inf

    @property
    def _in_view(self) -> bool:
        return self.seen is not None and self.seen.motion is not Motion.HIDDEN

    def follow(self, view: View, tracks: Sequence[Track], hands: Occlusion) -> None:
        t = view.frame.t
        near = [track for track in tracks if math.dist(track.apparent, self.apparent) < _ALERT_MM]
        alert = self._in_view and any(track.seen.motion is Motion.MOVING for track in near)
        if t - self._looked_t < _EVERY_S and not alert:
            return
        self._looked_t, showing = t, [track for track in near if not track.hidden]
        if not self._in_view and hands.visible_share(self.apparent, _AROUND_MM) < _LEAST_VISIBLE:
            self._missed(t)
            return
        if self._template:
            at, likeness = self._search(view, showing, self._template)
            taken = any(math.dist(at, track.apparent) < track.kind.outline.mean_radius_mm for track in near)
            if likeness > _ALIKE and not taken and hands.distance_mm(at) > _CLEAR_MM:
                self._found(view, at, likeness, Outline.circle(2 * self._template.radius_mm))
                return
        self._missed(t)
        # A piece that has gone astray may be the very thing that stands in the mouth.
        astray = any(track.hidden and track.missing_since_t <= t for track in near)
        if not (self.seen or astray) and t - self._learnt_t > _PROBATION_S:
            self._learnt_t, mouth = t, self._mouth.whole(view, showing)
            self._template = mouth.template(lean_mm(view.plan.camera, self.apparent)) or self._template

    def _search(self, view: View, showing: Sequence[Track], template: Template) -> tuple[Point, float]:
        if self._in_view:
            at, likeness = self._mouth.around(view, showing, self.apparent, _NEARBY_MM).match(template)
            if likeness > _ALIKE and math.dist(at, self.apparent) < _NEARBY_MM:
                return at, likeness
        return self._mouth.whole(view, showing).match(template)

    def _found(self, view: View, at: Point, likeness: float, outline: Outline) -> None:
        t, moved = view.frame.t, math.dist(at, self.apparent) > _MOVED_MM
        self._matched_since_t = min(self._matched_since_t, t)
        if self.seen is None and t - self._matched_since_t < _PROBATION_S:
            return
        if moved and not self._in_view and t == self._matched_since_t:
            return  # One match in a new place may be a gap between fingers.
        if moved or not self.seen:
            self.apparent, self._moved_t = at, t
        self._seen_t, self.proven, still = t, True, t - self._moved_t >= _STILL_S
        if still and self.seen and self.seen.motion is Motion.STILL:
            return
        sigma_mm = math.hypot(_SIGMA_MM, _UNLIKE_SIGMA_MM * (1 - likeness), view.pose_sigma_mm)
        position = Position(view.plan.camera.beneath(at, _OUTLINE_HEIGHT_MM), outline, sigma_mm)
        moving = self.seen is not None and not still
        self.seen = (
            Seen(position, Motion.MOVING, t) if moving else Seen(position, Motion.STILL, self._moved_t)
        )

    def _missed(self, t: float) -> None:
        self._matched_since_t = math.inf
        if t - self._seen_t > _GONE_AFTER_S:
            self.seen = None
        elif self.seen and self._in_view:
            self.seen = Seen(self.seen.position, Motion.HIDDEN, self._seen_t)
