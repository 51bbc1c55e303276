"""Frames in, sightings out.

A piece moves only on the evidence of being seen somewhere else. Until then it keeps its place, however
long it is hidden.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.geometry import Point, Side
from referee.table.markings import FootballPitch
from referee.table.pieces import BALL, Piece, Team
from referee.table.sighting import Blindness, Motion, Sighting
from referee.table.table import Table
from referee.video.frame import Frame
from referee.vision.census import Fixtures, census
from referee.vision.cloth import Cloth
from referee.vision.drift import Alignment, LineWatch
from referee.vision.fix import Fix
from referee.vision.likeness import Likeness
from referee.vision.plan import Plan
from referee.vision.search import Search
from referee.vision.siting import colour_shift_px
from referee.vision.survey import Blob, Survey, Surveyor
from referee.vision.track import Track
from referee.vision.view import LightMeter, View
from referee.vision.watch import RimWatch
from referee.vision.window import Footprint

_DARK = 0.3
"""The share of the set-up picture's brightness below which colours drown in noise."""
_LONGEST_GAP_S = 0.4
"""A whole flick can pass in a longer gap between frames."""
_CENSUS_EVERY_S = 0.25
_GONE_AFTER_S = 2.5
"""How long a piece's place stands empty, and it is nowhere else, before it has left the table."""
_SUDDEN_PIECES = 4
"""When more pieces than this change in one frame, it is more likely the light."""
_OPENING_ROUNDS = 3
"""A huddle gives up its pieces a few at a time."""


class Tracker:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._cloth = Cloth(table.cloth)
        self._lines = LineWatch(table.pitch, table.camera, table.cloth)
        self._kinds = {
            team: Likeness(look, self._cloth, table.camera, team)
            for team, look in (*table.kits.items(), (None, table.ball))
        }
        self._tracks: list[Track] = []
        self._watch = RimWatch()
        self._meter: LightMeter | None = None
        self._last_t: float | None = None
        self._census_t = -math.inf
        self._fixtures = Fixtures()

    @property
    def camera(self) -> Camera:
        return self._lines.camera

    def see(self, frame: Frame) -> Sighting:
        blind = self._follow(frame)
        self._last_t = frame.t
        pieces = {track.piece: track.seen for track in self._tracks if not self._gone(track, frame.t)}
        return Sighting(frame.t, pieces, blind)

    def _follow(self, frame: Frame) -> Blindness | None:
        if frame.size_px != self.camera.size_px:
            raise InputError(
                "The picture is {} by {} pixels, but the table was calibrated at {} by {}. Calibrate from "
                "a picture taken the same way as the recording.".format(*frame.size_px, *self.camera.size_px)
            )
        alignment = self._lines.check(frame)
        if alignment is Alignment.LOST:
            return self._why_lost(frame)
        if self._meter is None or alignment is Alignment.CORRECTED:
            self._meter = self._aim(frame)
        view = self._meter.view(frame)
        unchanged = self._watch.unchanged(view).tolist()
        changed = (
            not same and t.seen.motion is Motion.STILL
            for t, same in zip(self._tracks, unchanged, strict=True)
        )
        if sum(changed) > _SUDDEN_PIECES:
            view = self._meter.meter(frame)
            unchanged = self._watch.unchanged(view).tolist()
        if view.light < _DARK:
            return Blindness.DARK
        self._update(view, unchanged)
        late = self._last_t is not None and frame.t - self._last_t > _LONGEST_GAP_S
        return Blindness.FRAMES_LOST if late else None

    def _why_lost(self, frame: Frame) -> Blindness:
        if self._meter is None:
            return Blindness.CAMERA_MOVED
        view = self._meter.meter(frame)
        if view.light < _DARK:
            return Blindness.DARK
        strange = self._surveyor.survey(view, ()).strange
        return Blindness.COVERED if strange.mean() > 255 / 3 else Blindness.CAMERA_MOVED

    def _aim(self, frame: Frame) -> LightMeter:
        """Point everything that samples frames through the camera as it now stands."""
        plan = Plan(self.camera, self._cloth.sheet, colour_shift_px(frame, self.camera, self._table.pitch))
        self._surveyor = Surveyor(plan, self._cloth)
        for slot, track in enumerate(self._tracks):
            track.look_from(self.camera)
            self._watch.forget(slot)
        return LightMeter(plan, self._cloth)

    def _update(self, view: View, unchanged: Sequence[bool]) -> None:
        t = view.frame.t
        standing, disturbed = [], []
        for track, same in zip(self._tracks, unchanged, strict=True):
            if same:
                track.stay(t)
                standing.append(track.footprint)
            else:
                disturbed.append(track)
        if disturbed:
            self._seek(view, disturbed, standing)
        if t - self._census_t >= _CENSUS_EVERY_S:
            self._take_census(view)

    def _seek(self, view: View, tracks: Sequence[Track], standing: Sequence[Footprint]) -> None:
        t, search = view.frame.t, Search(view, standing, self._fixtures.places)
        survey: Survey | None = None
        if any(track.seen.motion is Motion.HIDDEN for track in tracks):
            survey = self._surveyor.survey(view, standing)
        missing = []
        for track in sorted(tracks, key=lambda track: track.seen.motion is Motion.HIDDEN):
            if self._gone(track, t) and t - self._census_t < _CENSUS_EVERY_S:
                continue
            buried = survey and track.seen.motion is Motion.HIDDEN and survey.covered(track.expected(t))
            if not buried and (fix := search.where_expected(track)):
                self._found(view, track, fix)
            else:
                missing.append(track)
        if not missing:
            return
        survey = survey or self._surveyor.survey(view, standing)
        blobs = [blob for blob in survey.blobs() if not self._explained(blob, search.known[len(standing) :])]
        found = search.further_afield(missing, survey, blobs)
        for track in missing:
            if track not in found or search.vacant(track):
                track.missed(t, vacant=search.vacant(track))
            if track in found:
                self._found(view, track, found[track])

    def _explained(self, blob: Blob, found: Sequence[Footprint]) -> bool:
        if self._fixtures.at(blob.apparent):
            return True
        return any(
            math.dist(blob.apparent, piece.apparent) + blob.half_mm < piece.likeness.outline.long_mm + 2
            for piece in found
        )

    def _found(self, view: View, track: Track, fix: Fix) -> None:
        track.found(fix)
        slot = self._tracks.index(track)
        if track.seen.motion is Motion.STILL and fix.plain:
            self._watch.remember(slot, view, track.fix.apparent, track.likeness.outline.mean_radius_mm)
        elif not track.resting:
            self._watch.forget(slot)

    def _take_census(self, view: View) -> None:
        self._census_t, kinds = view.frame.t, list(self._kinds.values())
        if not self._tracks:
            for _ in range(_OPENING_ROUNDS):
                known = self._known()
                found = census(view, self._surveyor.survey(view, known).bulges(), kinds, known)
                if not [fix for fix in found if self._admit(view, fix)]:
                    break
            return
        known = self._known()
        for place in self._fixtures.newcomers(self._surveyor.survey(view, known)):
            fixes = [fix for fix in census(view, [place], kinds, self._known()) if fix.plain]
            if fixes and self._kin_hidden(fixes[0]):
                self._reclaim(view, fixes[0])
            elif not (fixes and self._admit(view, fixes[0])):
                self._fixtures.places.append(place)

    def _known(self) -> list[Footprint]:
        return [track.footprint for track in self._tracks if track.seen.motion is not Motion.HIDDEN]

    def _kin(self, fix: Fix) -> list[Track]:
        return [track for track in self._tracks if track.likeness is fix.fit.likeness]

    def _kin_hidden(self, fix: Fix) -> bool:
        return any(track.seen.motion is Motion.HIDDEN for track in self._kin(fix))

    def _reclaim(self, view: View, fix: Fix) -> None:
        """A piece that turns up is one that went missing. One that is only covered may yet prove to be."""
        hidden = [track for track in self._kin(fix) if track.seen.motion is Motion.HIDDEN]
        if lost := [track for track in hidden if track.vacant_since_t is not None or not track.resting]:
            self._found(view, min(lost, key=lambda track: math.dist(track.fix.apparent, fix.apparent)), fix)

    def _admit(self, view: View, fix: Fix) -> bool:
        likeness, kin = fix.fit.likeness, self._kin(fix)
        if likeness.ball and kin:
            return False
        self._tracks.append(Track(self._name(fix, kin), likeness, fix, self.camera))
        self._watch.remember(len(self._tracks) - 1, view, fix.apparent, likeness.outline.mean_radius_mm)
        return True

    def _name(self, fix: Fix, kin: Sequence[Track]) -> Piece:
        team = fix.fit.likeness.team
        if team is None:
            return BALL
        if self._keeps_goal(team, fix.apparent) and not any(track.piece.keeper for track in kin):
            return Piece(f"{team}-keeper", team, keeper=True)
        return Piece(f"{team}-{sum(not track.piece.keeper for track in kin) + 1}", team)

    def _keeps_goal(self, team: Team, at: Point) -> bool:
        pitch = self._table.pitch
        if not isinstance(pitch, FootballPitch):
            return False
        front = pitch.goal_areas[Side.of(at.x)].front.middle_mm
        return abs(at.x) > (abs(front) + pitch.length_mm / 2) / 2 and abs(at.y) < pitch.goal_width_mm / 2

    @staticmethod
    def _gone(track: Track, t: float) -> bool:
        return track.vacant_since_t is not None and t - track.vacant_since_t > _GONE_AFTER_S
