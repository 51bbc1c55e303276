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
from referee.vision.census import census
from referee.vision.cloth import Cloth
from referee.vision.drift import Alignment, LineWatch
from referee.vision.fix import Fix
from referee.vision.likeness import Likeness
from referee.vision.plan import Plan, colour_shift_px
from referee.vision.search import PLAIN, Search, merit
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
_FIXTURE_MM = 5.0


class Tracker:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._cloth = Cloth(table.cloth)
        self._lines = LineWatch(table.pitch, table.camera, table.cloth)
        self._kinds = {
            team: Likeness(look, self._cloth, table.camera, team) for team, look in (*table.kits.items(), (None, table.ball))
        }
        self._tracks: list[Track] = []
        self._watch = RimWatch()
        self._meter: LightMeter | None = None
        self._last_t: float | None = None
        self._census_t = -math.inf
        self._fixtures: list[Point] = []
        """Small things that stay put and are no piece: a post that has been moved, a spare ball."""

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
        if view.light < _DARK:
            return Blindness.DARK
        self._update(view)
        late = self._last_t is not None and frame.t - self._last_t > _LONGEST_GAP_S
        return Blindness.FRAMES_LOST if late else None

    def _why_lost(self, frame: Frame) -> Blindness:
        if self._meter is None:
            return Blindness.CAMERA_MOVED
        view = self._meter.view(frame)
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

    def _update(self, view: View) -> None:
        t, unchanged = view.frame.t, self._watch.unchanged(view).tolist()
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
        t, search = view.frame.t, Search(view, standing)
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
            if track in found:
                self._found(view, track, found[track])
            else:
                track.missed(t, vacant=search.vacant(track))

    def _explained(self, blob: Blob, found: Sequence[Footprint]) -> bool:
        if any(math.dist(blob.apparent, fixture) < _FIXTURE_MM for fixture in self._fixtures):
            return True
        return any(
            math.dist(blob.apparent, piece.apparent) + blob.half_mm < piece.likeness.outline.long_mm + 2
            for piece in found
        )

    def _found(self, view: View, track: Track, fix: Fix) -> None:
        track.found(fix)
        slot = self._tracks.index(track)
        if track.resting and fix.fit.sharp and merit(fix.fit) > PLAIN * 0.7:
            self._watch.remember(slot, view, track.fix.apparent, track.likeness.outline.mean_radius_mm)
        elif not track.resting:
            self._watch.forget(slot)

    def _take_census(self, view: View) -> None:
        first, self._census_t = not self._tracks, view.frame.t
        kinds = list(self._kinds.values())
        for _ in range(3 if first else 1):  # a huddle gives up its pieces a few at a time
            known = [track.footprint for track in self._tracks if track.seen.motion is not Motion.HIDDEN]
            survey = self._surveyor.survey(view, known)
            blobs = [blob.apparent for blob in survey.blobs()]
            if first:
                places = survey.bulges()
            else:
                places = [at for at in blobs if any(math.dist(at, old) < _FIXTURE_MM for old in self._fixtures)]
            for fix in census(view, places, kinds, known):
                self._admit(view, fix, first=first)
        self._fixtures = blobs

    def _admit(self, view: View, fix: Fix, *, first: bool) -> None:
        """A piece that turns up is one that went missing, if any did."""
        likeness = fix.fit.likeness
        kin = [track for track in self._tracks if track.likeness is likeness]
        unseen = [track for track in kin if track.seen.motion is Motion.HIDDEN]
        if lost := [track for track in unseen if track.vacant_since_t is not None or not track.resting]:
            self._found(view, min(lost, key=lambda track: math.dist(track.fix.apparent, fix.apparent)), fix)
        elif not unseen and not (likeness.ball and kin) and (first or merit(fix.fit) > PLAIN):
            track = Track(self._name(fix, kin), likeness, fix, self.camera)
            self._tracks.append(track)
            self._watch.remember(len(self._tracks) - 1, view, fix.apparent, likeness.outline.mean_radius_mm)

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
