"""How much searching the last few frames have cost, so that what can wait does.

Work is counted and never timed, so that a recording gives the same sightings on any machine. The unit is
one fit of one kind of piece in a small window: about half a millisecond on a desktop core, all told.
"""

from __future__ import annotations

TRACE_FITS = 2.0
WINDOW_PIXELS_PER_FIT = 3_000
UNHURRIED_S = 0.03
"""In a lull, or over budget, a piece that is lying low is looked for only as often as a slow camera would."""

_FITS_PER_S = 250.0
"""About half of one core of a computer four times slower than a desktop."""
_BURST_FITS = 25.0
"""What may be saved up, or owed. One flick's collisions fit within it."""


class Budget:
    def __init__(self) -> None:
        self._fits = _BURST_FITS
        self._t = 0.0

    @property
    def overdrawn(self) -> bool:
        return self._fits < 0

    def advance(self, t: float) -> None:
        self._fits = min(self._fits + _FITS_PER_S * max(t - self._t, 0.0), _BURST_FITS)
        self._t = t

    def spend(self, fits: float) -> None:
        self._fits = max(self._fits - fits, -_BURST_FITS)
