"""Notices a figure that has fallen over.

On its side it is nothing like its portrait. But it went missing just now, and something of about its size and
in its colours has come to lie near by.
"""

import math
from collections.abc import Sequence

from referee.table.geometry import Point
from referee.vision.detection.detection import Detection
from referee.vision.detection.foreground import Blob, Foreground, among
from referee.vision.tracking.track import Track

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
        taken = [track.apparent for track in tracks if not track.hidden]
        blobs = [blob for blob in foreground.blobs if _is_loose(blob, taken, fixtures)] if missing else []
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
