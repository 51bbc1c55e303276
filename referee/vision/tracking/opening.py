"""Every piece in the first picture of the table.

A full table costs as much as thirty ordinary frames, so the picture is kept and worked through while the
next few arrive.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from referee.table.geometry import Point
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.foreground import ForegroundExtractor, among
from referee.vision.detection.identify import Identity, look_at_each
from referee.vision.detection.illumination import View

OPENING_S = 0.25
"""By then, every piece that will be found has been."""

_ROUNDS = 3
"""A huddle gives up its pieces a few at a time."""
_LOOKS_PER_S = 150
"""A look costs about a millisecond on a desktop core, which a computer four times slower keeps up with."""
_LONGEST_S = 0.2
"""However cluttered the table, play cannot wait longer."""


class Opening:
    def __init__(self, view: View, extractor: ForegroundExtractor, kinds: Sequence[Appearance]) -> None:
        self.view = view
        self.found: list[Identity] = []
        self._looks, self._taken = self._look(extractor, kinds), 0

    def advance(self, t: float) -> bool:
        """Take the looks that are due by then, and say whether that was the last of them."""
        elapsed_s = t - self.view.frame.t
        due = _LOOKS_PER_S * elapsed_s if elapsed_s < _LONGEST_S else math.inf
        while self._taken < due:
            if not next(self._looks, False):
                return True
            self._taken += 1
        return False

    def _look(self, extractor: ForegroundExtractor, kinds: Sequence[Appearance]) -> Iterator[bool]:
        foreground = extractor.extract(self.view, ())
        tried: list[Point] = []
        for _ in range(_ROUNDS):
            known = [piece.detection.footprint for piece in self.found]
            places = [at for at in extractor.less(foreground, known).bulges() if not among(at, tried)]
            tried += places
            for piece in look_at_each(self.view, places, kinds, known):
                if piece:
                    self.found.append(piece)
                yield True
            if len(self.found) == len(known):
                return
