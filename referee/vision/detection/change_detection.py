"""Change detection: the cheap test, run on every frame, that resting pieces are where they were."""

import math
from typing import cast

import numpy as np

from referee.table import Point
from referee.vision.camera.plan import Floats, Plan, Taps
from referee.vision.detection.background import from_black
from referee.vision.detection.illumination import View

_SPOKES = 12
_FROM_EDGE_MM = np.array([-4.5, -3.0, -1.5, 0.0, 1.5, 3.0])
_CHANGE_SHARE = 0.35
"""Of a spoke's own contrast: what an edge gives when it moves about three quarters of a pixel."""
_SHADOW = (0.5, 1.8)
"""How much a spoke may darken or lighten, as a whole, without having changed."""
_LEAST_UNCHANGED = 7
"""A nudge of a millimetre changes half the spokes; a finger beside the base, three or four."""
_FACING, _ANCHOR_SPOKES = 0.7, 3
"""A move would change every spoke that is within 45 degrees of its line. So many unchanged rule it out."""
_EDGE_TO_NOISE = 6.0
"""A spoke with less contrast, such as a white ball's along a line, looks the same wherever the piece is."""
_OUTWARDS = np.exp(1j * np.arange(_SPOKES) * math.tau / _SPOKES)


class ChangeDetector:
    """Compares spokes across the edge of each resting piece with how they looked. Each piece has a slot."""

    def __init__(self) -> None:
        samples = _SPOKES * len(_FROM_EDGE_MM)
        self._luma, self._chroma = np.zeros((2, 0, samples, 2), np.float32)
        self._before = np.zeros((0, _SPOKES, 3 * len(_FROM_EDGE_MM)), np.float32)
        self._power, self._allowed = np.zeros((2, 0, _SPOKES), np.float32)
        self._unchanged, self._edged = np.zeros((2, 0, _SPOKES), bool)

    def aim(self, slot: int, plan: Plan, apparent: Point, radius_mm: float) -> None:
        self._make_room(slot + 1)
        spokes = _OUTWARDS[:, None] * (radius_mm + _FROM_EDGE_MM)
        taps = plan.taps(np.stack([spokes.real, spokes.imag], -1).reshape(1, -1, 2) + apparent)
        self._luma[slot], self._chroma[slot] = taps.luma[0], taps.chroma[0]

    def remember(self, slot: int, view: View) -> None:
        taps = Taps(self._luma[slot : slot + 1], self._chroma[slot : slot + 1])
        tones = from_black(view.tones(taps)).reshape(_SPOKES, -1, 3)
        contrast = np.square(tones - tones.mean(1, keepdims=True)).sum((1, 2))
        self._before[slot] = tones.reshape(_SPOKES, -1)
        self._power[slot] = np.square(tones).sum((1, 2)) + 1
        noise = len(_FROM_EDGE_MM) * view.background.noise**2 / 2
        self._allowed[slot] = _CHANGE_SHARE**2 * contrast + noise
        self._edged[slot] = contrast > _EDGE_TO_NOISE * noise

    def forget(self, slot: int) -> None:
        self._allowed[slot] = -np.inf

    def look(self, view: View) -> list[bool]:
        """For each slot, whether enough of its edge looks as it did, in any shade."""
        if not len(self._luma):
            return []
        now = from_black(view.tones(Taps(self._luma, self._chroma))).reshape(self._before.shape)
        shared = np.einsum("psc,psc->ps", now, self._before)
        shade = np.clip(shared / self._power, *_SHADOW)
        change = np.einsum("psc,psc->ps", now, now) - 2 * shade * shared + shade * shade * self._power
        self._unchanged = change < self._allowed * np.minimum(shade, 1)
        return cast(list[bool], (self._unchanged.sum(1) >= _LEAST_UNCHANGED).tolist())

    def rules_out(self, slot: int, shift_mm: complex) -> bool:
        """Whether, at the last look, its edge was unchanged where that shift would have shown most."""
        if slot >= len(self._unchanged):
            return False
        facing = np.abs((_OUTWARDS / shift_mm).real) * abs(shift_mm) > _FACING
        return bool((self._unchanged[slot] & facing & self._edged[slot]).sum() >= _ANCHOR_SPOKES)

    def _make_room(self, slots: int) -> None:
        def padded(array: Floats, value: float) -> Floats:
            return np.concatenate([array, np.full((extra, *array.shape[1:]), value, np.float32)])

        if (extra := slots - len(self._luma)) > 0:
            self._luma, self._chroma = padded(self._luma, 0), padded(self._chroma, 0)
            self._before, self._power = padded(self._before, 0), padded(self._power, 1)
            self._allowed = padded(self._allowed, -np.inf)
            self._edged = np.pad(self._edged, ((0, extra), (0, 0)))
