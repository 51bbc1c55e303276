"""Frames in, sightings out."""

from __future__ import annotations

from statistics import fmean

from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.geometry import Side
from referee.table.pieces import Team
from referee.table.sighting import Blindness, Sighting
from referee.table.table import Table
from referee.video.frame import Frame
from referee.vision.census import Census
from referee.vision.cloth import Cloth
from referee.vision.drift import Alignment, LineWatch
from referee.vision.likeness import Likeness
from referee.vision.plan import Plan
from referee.vision.roster import Roster
from referee.vision.siting import colour_shift_px
from referee.vision.squad import Squad
from referee.vision.survey import Surveyor
from referee.vision.view import LightMeter

_DARK = 0.3
"""The share of the set-up picture's brightness below which colours drown in noise."""
_COVERED = 1 / 3
"""The share of the table that, hidden, explains why its lines cannot be found."""
_LONGEST_GAP_S = 0.4
"""A whole flick can pass in a longer gap between frames."""
_SUDDEN_PIECES = 4
"""When more pieces than this change in one frame, it is more likely the light."""


class Tracker:
    def __init__(self, table: Table, home_end: Side = Team.HOME.starting_end) -> None:
        """`home_end` is the one that home defends, until a line-up shows otherwise."""
        self._pitch = table.pitch
        self._cloth = Cloth(table.cloth)
        self._lines = LineWatch(table.pitch, table.camera, table.cloth)
        looks = [*table.kits.items(), (None, table.ball)]
        self._kinds = [Likeness(look, self._cloth, table.camera, team) for team, look in looks]
        self._roster = Roster(table.pitch, home_end)
        self._last_t: float | None = None
        self._start_afresh()

    @property
    def camera(self) -> Camera:
        """As it stands now, which after a knock is not as it was calibrated."""
        return self._lines.camera

    @property
    def clarity(self) -> float:
        """The mean merit of the pieces as they were last found, or 0 if there are none."""
        return fmean([track.fix.fit.merit for track in self._squad.tracks] or [0.0])

    def see(self, frame: Frame) -> Sighting:
        if frame.size_px != self.camera.size_px:
            raise InputError(
                "The picture is {} by {} pixels, but the table was calibrated at {} by {}. Calibrate from "
                "a picture taken the same way as the recording.".format(*frame.size_px, *self.camera.size_px)
            )
        if frame.after_break:
            self._start_afresh()
        blind = self._follow(frame)
        late = self._last_t is not None and frame.t - self._last_t > _LONGEST_GAP_S
        if frame.after_break or (late and not blind):
            blind = Blindness.FRAMES_LOST
        self._last_t = frame.t
        return Sighting(frame.t, self._squad.seen(frame.t), blind)

    def _start_afresh(self) -> None:
        """Forget the pieces, but not where the camera was, nor which ends the teams defend."""
        self._lines.forget()
        self._squad = Squad()
        self._census = Census(self._squad, self._kinds, self._pitch, self._roster)
        self._colour_shift_px: tuple[float, float] | None = None
        # Enough to say why the lines are lost, should they be from the first frame.
        plan = Plan(self.camera, self._cloth.sheet, (0.0, 0.0))
        self._surveyor, self._meter = Surveyor(plan, self._cloth), LightMeter(plan, self._cloth)

    def _follow(self, frame: Frame) -> Blindness | None:
        alignment = self._lines.check(frame)
        if alignment is Alignment.LOST:
            return self._why_lost(frame)
        if self._colour_shift_px is None:
            self._colour_shift_px = colour_shift_px(frame, self.camera, self._pitch)
            self._aim(self._colour_shift_px)
        elif alignment is Alignment.CORRECTED:
            self._aim(self._colour_shift_px)
        view = self._meter.view(frame)
        if self._squad.glance(view) > _SUDDEN_PIECES:
            view = self._meter.meter(frame)
            self._squad.glance(view)
        if view.light < _DARK:
            return Blindness.DARK
        self._squad.follow(view, self._surveyor, self._census.fixtures)
        self._census.take(view, self._surveyor)
        return None

    def _why_lost(self, frame: Frame) -> Blindness:
        view = self._meter.meter(frame)
        if view.light < _DARK:
            return Blindness.DARK
        covered = self._surveyor.survey(view, ()).strange.mean() / 255 > _COVERED
        return Blindness.COVERED if covered else Blindness.CAMERA_MOVED

    def _aim(self, shift_px: tuple[float, float]) -> None:
        """Point everything that samples frames through the camera as it now stands."""
        plan = Plan(self.camera, self._cloth.sheet, shift_px)
        self._meter = LightMeter(plan, self._cloth)
        self._surveyor.look_from(plan)
        self._squad.look_from(plan)
