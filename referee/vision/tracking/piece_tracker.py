"""Follows every piece through views of the table, and notices a figure that has fallen over."""

import math
from collections.abc import Sequence
from functools import partial

from referee.table import Blindness, Point, Side
from referee.table.sighting import CLEAR, Sighting
from referee.table.table import Table
from referee.vision.camera.plan import Plan
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.background import Background
from referee.vision.detection.detection import Detection
from referee.vision.detection.foreground import Blob, Foreground, LazyForeground, among
from referee.vision.detection.illumination import View
from referee.vision.detection.subtraction import ForegroundExtractor
from referee.vision.tracking.keepers import Keepers
from referee.vision.tracking.lifecycle import Lifecycle
from referee.vision.tracking.roster import Roster
from referee.vision.tracking.track import Track
from referee.vision.tracking.tracks import Tracks

_UNHURRIED_S, _WATCHFUL_S = 0.055, 0.03
"""How often the table is surveyed for hands and hidden pieces: while the ball plainly rests, and else.
A resting ball shows at once that it has been hit, and until then no call hangs on a frame more or less."""

_LIES_FOR_S = 0.15
"""Until then it may be a streak, or a piece that is about to be found."""
_ROLLS_MM = 150.0
"""How far from where it was last seen a figure may come to lie."""
_HALF_MM = (10, 28)
"""From a base on its edge, to a whole figure lying across the cells."""
_IN_ITS_COLOURS = 0.3
"""Its legs and its shadow make up the rest."""
_SIGMA_MM = 6.0


class Toppling:
    """Matches missing figures to blobs in their colours that have come to lie near by."""

    def __init__(self) -> None:
        self._lying: dict[Track, tuple[Point, float]] = {}
        """For each missing figure, what it may be, and since when that has lain there."""

    def find(
        self, t: float, tracks: Sequence[Track], foreground: Foreground, fixtures: Sequence[Point]
    ) -> dict[Track, Detection]:
        missing = [
            track
            for track in tracks
            if track.hidden and track.vacant and track.piece.team and not track.gone(t)
        ]
        earlier, self._lying, fallen = self._lying, {}, {}
        if not missing:
            return {}
        taken = [track.apparent for track in tracks if not track.hidden]
        blobs = [blob for blob in foreground.blobs if _is_loose(blob, taken, fixtures)]
        for track in missing:
            near = [blob for blob in blobs if math.dist(blob.apparent, track.apparent) < _ROLLS_MM]
            near = [blob for blob in near if foreground.share_in_colours(track.kind, blob) > _IN_ITS_COLOURS]
            if blob := min(near, key=lambda blob: math.dist(blob.apparent, track.apparent), default=None):
                blobs.remove(blob)
                place, since_t = earlier.get(track, (blob.apparent, t))
                self._lying[track] = (place, since_t) if among(blob.apparent, [place]) else (blob.apparent, t)
                if t - self._lying[track][1] >= _LIES_FOR_S:
                    fallen[track] = Detection(t, track.kind, blob.apparent, _SIGMA_MM, merit=0.0, sharp=False)
        return fallen


def _is_loose(blob: Blob, taken: Sequence[Point], fixtures: Sequence[Point]) -> bool:
    least, most = _HALF_MM
    free = all(math.dist(blob.apparent, place) > least for place in taken)
    return least <= blob.half_mm <= most and free and not among(blob.apparent, fixtures)


class PieceTracker:
    """Runs the steps of tracking on each view: foreground, search, falls, lifecycle and keepers."""

    def __init__(self, table: Table, background: Background, plan: Plan, home_end: Side) -> None:
        self._pitch, self._background = table.pitch, background
        looks = [*table.kits.items(), (None, table.ball)]
        self._kinds = [Appearance(look, background, table.camera, team) for team, look in looks]
        self._roster = Roster(table.pitch, home_end)
        self.start_afresh(plan)

    def start_afresh(self, plan: Plan) -> None:
        """Forget the pieces, but not which ends the teams defend."""
        self.tracks, self._toppling = Tracks(), Toppling()
        self._extractor = ForegroundExtractor(plan, self._background)
        self._foreground: Foreground | None = None
        self._surveyed_t = -math.inf
        self._lifecycle = Lifecycle(self.tracks, self._kinds, self._pitch, self._roster)
        self._keepers = Keepers(self._pitch, self._roster)
        self._occlusion = CLEAR

    def look_from(self, plan: Plan) -> None:
        """Changes to the plan of a camera that has moved. The pieces have not."""
        self._extractor.look_from(plan)
        self._surveyed_t = -math.inf
        self.tracks.look_from(plan)

    def follow(self, view: View) -> None:
        """Finds every piece that the last check for changes did not account for."""
        self._follow_tracks(view)
        if self.tracks.all:
            self._keepers.follow(view, self.tracks.all, self._occlusion)

    def covered_share(self, view: View) -> float:
        """How much of the table does not show as itself."""
        return float(self._extractor.extract(view, ()).cells.mean() / 255)

    def sighting(self, t: float, blind: Blindness | None) -> Sighting:
        pieces = self._keepers.added_to(self.tracks.seen(t))
        return Sighting(t, pieces, blind, self._occlusion, self._roster.home_end)

    def _follow_tracks(self, view: View) -> None:
        """Updates the tracks. Between surveys of the whole table, only what cannot wait is looked for."""
        t, tracks = view.frame.t, self.tracks
        tracks.detections = []
        if not tracks.all:
            self._lifecycle.open(view, self._extractor)
            return
        unsettled = tracks.unsettled(t)
        watchful = any(track.kind.ball and not track.gone(t) for track in unsettled)
        surveying = abs(t - self._surveyed_t) >= (_WATCHFUL_S if watchful else _UNHURRIED_S)
        reviewing = surveying and self._lifecycle.is_due(t)
        if not (unsettled or reviewing) or (not surveying and tracks.in_a_lull(t, unsettled)):
            return
        # A piece may have been put down on paint of its own colour, where a glance would miss it.
        thorough = reviewing and any(track.vacant or track.kind.camouflaged for track in tracks.all)
        settled = [track.footprint for track in tracks.all if track not in unsettled]
        extract = partial(self._extractor.extract, view, settled, thorough=thorough)
        foreground = LazyForeground(extract, None if surveying else self._foreground)
        tracks.follow(view, unsettled, foreground, self._lifecycle.fixtures)
        if surveying:
            self._surveyed_t = t
        if foreground.fresh:
            self._account_for(view, foreground.latest, unsettled, reviewing=reviewing)

    def _account_for(
        self, view: View, foreground: Foreground, sought: Sequence[Track], *, reviewing: bool
    ) -> None:
        """Takes what the search left of the foreground for fallen figures, newcomers and hands."""
        tracks, fixtures = self.tracks, self._lifecycle.fixtures
        for track, lying in self._toppling.find(view.frame.t, tracks.all, foreground, fixtures).items():
            tracks.fell(track, lying)
        if reviewing:
            self._lifecycle.review(view, self._extractor.less(foreground, tracks.in_view()))
        found = [track.footprint for track in sought if not track.hidden]
        self._foreground, self._occlusion = foreground, self._extractor.occlusion(foreground, found)
