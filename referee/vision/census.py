"""Find pieces that are not yet being followed: all of them at the start, and any added later."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from referee.table.geometry import Point
from referee.vision.fix import Fix, fix_of
from referee.vision.likeness import Likeness
from referee.vision.survey import Survey
from referee.vision.view import View
from referee.vision.window import Footprint, Window

_WITHIN_MM = 9
_CONVINCING = (0.6, 0.35)
"""The plainest pieces are taken first, so that they do not count against those standing beside them."""
_MOST_CROWDING = 0.45
_APART_MM = 12
_FIXTURE_MM = 5.0


def census(
    view: View, places: Iterable[Point], kinds: Sequence[Likeness], known: Sequence[Footprint]
) -> list[Fix]:
    """The pieces at or beside those places, plainest first."""
    known, found, half = list(known), [], _WITHIN_MM + max(kind.zones.half for kind in kinds)
    for least in _CONVINCING:
        undecided = []
        for place in places:
            window = Window(view, place, half, known)
            fit = max((window.fit_sharp(kind) for kind in kinds), key=lambda fit: fit.merit)
            if any(math.dist(fit.apparent, other.apparent) < _APART_MM for other in known):
                continue
            if fit.merit > least and fit.crowding < _MOST_CROWDING:
                found.append(fix_of(window, fit, closely=True))
                known.append(Footprint(fit.apparent, fit.likeness))
            elif fit.quality > _CONVINCING[-1]:
                undecided.append(place)
        places = undecided
    return sorted(found, key=lambda fix: -fix.fit.merit)


class Fixtures:
    """Small things that stay put and are no piece: a post that has been moved, a spare ball, a kicker."""

    def __init__(self) -> None:
        self.places: list[Point] = []
        self._newcomers: list[Point] = []

    def at(self, place: Point) -> bool:
        return _among(place, self.places)

    def newcomers(self, survey: Survey) -> list[Point]:
        """What has stood unexplained since the last such call, and is not already a fixture."""
        self.places = [place for place in self.places if survey.holds(place)]
        blobs = [blob.apparent for blob in survey.blobs() if not self.at(blob.apparent)]
        staying, self._newcomers = [place for place in blobs if _among(place, self._newcomers)], blobs
        return staying


def _among(place: Point, others: Iterable[Point]) -> bool:
    return any(math.dist(place, other) < _FIXTURE_MM for other in others)
