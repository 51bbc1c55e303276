"""Find pieces that are not yet being followed: all of them at the start, and any added later."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from referee.table.geometry import Point
from referee.vision.fix import Fix, fix_of
from referee.vision.likeness import Likeness
from referee.vision.search import merit
from referee.vision.view import View
from referee.vision.window import Footprint, Window

_WITHIN_MM = 9
_CONVINCING = (0.6, 0.35)
"""The plainest pieces are taken first, so that they do not count against those standing beside them."""
_MOST_CROWDING = 0.45
_APART_MM = 12


def census(view: View, places: Iterable[Point], kinds: Sequence[Likeness], known: Sequence[Footprint]) -> list[Fix]:
    """The pieces at or beside those places, plainest first."""
    known, found, half = list(known), [], _WITHIN_MM + max(kind.zones.half for kind in kinds)
    for least in _CONVINCING:
        undecided = []
        for place in places:
            window = Window(view, place, half, known)
            fit = max((window.fit_sharp(kind) for kind in kinds), key=merit)
            if any(math.dist(fit.apparent, other.apparent) < _APART_MM for other in known):
                continue
            if merit(fit) > least and fit.crowding < _MOST_CROWDING:
                found.append(fix_of(window, fit, closely=True))
                known.append(Footprint(fit.apparent, fit.likeness))
            elif fit.quality > _CONVINCING[-1]:
                undecided.append(place)
        places = undecided
    return sorted(found, key=lambda fix: -merit(fix.fit))
