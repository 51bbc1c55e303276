"""Follows every piece through views of the table."""

from __future__ import annotations

from statistics import fmean

from referee.table.geometry import Side
from referee.table.sighting import Blindness, Sighting
from referee.table.table import Table
from referee.vision.camera.plan import Plan
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.background import Background
from referee.vision.detection.foreground import Surveyor
from referee.vision.detection.illumination import View
from referee.vision.tracking.lifecycle import Lifecycle
from referee.vision.tracking.roster import Roster
from referee.vision.tracking.tracks import Tracks


class PieceTracker:
    def __init__(self, table: Table, background: Background, plan: Plan, home_end: Side) -> None:
        self._pitch, self._background = table.pitch, background
        looks = [*table.kits.items(), (None, table.ball)]
        self._kinds = [Appearance(look, background, table.camera, team) for team, look in looks]
        self._roster = Roster(table.pitch, home_end)
        self.start_afresh(plan)

    @property
    def clarity(self) -> float:
        """The mean merit of the pieces as they were last found, or 0 if there are none."""
        return fmean([track.fix.fit.merit for track in self._tracks.tracks] or [0.0])

    def start_afresh(self, plan: Plan) -> None:
        """Forget the pieces, but not which ends the teams defend."""
        self._tracks = Tracks()
        self._lifecycle = Lifecycle(self._tracks, self._kinds, self._pitch, self._roster)
        self._surveyor = Surveyor(plan, self._background)

    def look_from(self, plan: Plan) -> None:
        """The camera has moved; the pieces have not."""
        self._surveyor.look_from(plan)
        self._tracks.look_from(plan)

    def glance(self, view: View) -> int:
        """Look at the resting pieces, and count those that have just changed."""
        return self._tracks.glance(view)

    def follow(self, view: View) -> None:
        """Account for every piece that the last glance did not."""
        self._tracks.follow(view, self._surveyor, self._lifecycle.fixtures)
        self._lifecycle.take(view, self._surveyor)

    def covered_share(self, view: View) -> float:
        """How much of the table does not show as itself."""
        return float(self._surveyor.survey(view, ()).strange.mean() / 255)

    def sighting(self, t: float, blind: Blindness | None) -> Sighting:
        return Sighting(t, self._tracks.seen(t), blind)
