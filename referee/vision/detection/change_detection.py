"""Change detection: the cheap test, run on every frame, that resting pieces are where they were."""

import math
from functools import cache
from typing import cast

import numpy as np

from referee.compiled import Bytes3, Doubles2, Flags1, Floats1, Floats2, Floats3, compiled
from referee.table import Point
from referee.vision.camera.lines import Flags
from referee.vision.camera.plan import Floats, Plan
from referee.vision.detection.background import NEUTRAL
from referee.vision.detection.illumination import View

_SPOKES = 12
_FROM_EDGE_MM = np.array([-4.5, -3.0, -1.5, 0.0, 1.5, 3.0])
_BLACK_SPOKE = np.tile(NEUTRAL, len(_FROM_EDGE_MM))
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
        self._pixels = np.zeros((0, samples, 2), np.float32)
        self._before = np.zeros((0, _SPOKES, 3 * len(_FROM_EDGE_MM)), np.float32)
        self._allowed = np.zeros((0, _SPOKES), np.float32)
        self._unchanged, self._edged = np.zeros((2, 0, _SPOKES), bool)
        self._aimed: dict[int, tuple[Plan, Point]] = {}

    def aim(self, slot: int, plan: Plan, apparent: Point, radius_mm: float) -> None:
        if self._aimed.get(slot) == (plan, apparent):
            return
        self._make_room(slot + 1)
        self._aimed[slot] = plan, apparent
        self._pixels[slot] = plan.pixels_around(apparent, _spokes(radius_mm))

    def remember(self, slot: int, view: View) -> None:
        tones = view.tones(view.plan.taps_at(self._pixels[slot : slot + 1])).reshape(_SPOKES, -1, 3)
        noise = len(_FROM_EDGE_MM) * view.background.noise**2 / 2
        _learn(tones, noise, self._before[slot], self._allowed[slot], self._edged[slot])

    def forget(self, slot: int) -> None:
        self._allowed[slot] = -np.inf

    def look(self, view: View) -> list[bool]:
        """For each slot, whether enough of its edge looks as it did, in any shade."""
        now = view.tones(view.plan.taps_at(self._pixels)).reshape(self._before.shape)
        self._unchanged, same = _compare(now, self._before, self._allowed)
        return cast(list[bool], same.tolist())

    def rules_out(self, slot: int, shift_mm: complex) -> bool:
        """Whether, at the last look, its edge was unchanged where that shift would have shown most."""
        if slot >= len(self._unchanged):
            return False
        facing = np.abs((_OUTWARDS / shift_mm).real) * abs(shift_mm) > _FACING
        return bool((self._unchanged[slot] & facing & self._edged[slot]).sum() >= _ANCHOR_SPOKES)

    def _make_room(self, slots: int) -> None:
        def padded(array: Floats, value: float) -> Floats:
            return np.concatenate([array, np.full((extra, *array.shape[1:]), value, np.float32)])

        if (extra := slots - len(self._pixels)) > 0:
            self._pixels, self._before = padded(self._pixels, 0), padded(self._before, 0)
            self._allowed = padded(self._allowed, -np.inf)
            self._edged = np.pad(self._edged, ((0, extra), (0, 0)))


@cache
def _spokes(radius_mm: float) -> Doubles2:
    """The x and y of each sample, from the middle of a piece."""
    spokes = (_OUTWARDS[:, None] * (radius_mm + _FROM_EDGE_MM)).ravel()
    return np.column_stack([spokes.real, spokes.imag])


@compiled
def _learn(tones: Bytes3, noise: float, before: Floats2, allowed: Floats1, edged: Flags1) -> None:
    """Keeps one piece's spokes as vectors from black, how much each may change, and which show an edge."""
    samples = tones.shape[1]
    for spoke in range(len(tones)):
        contrast = 0.0
        for channel in range(3):
            total = 0.0
            for n in range(samples):
                before[spoke, 3 * n + channel] = tone = tones[spoke, n, channel] - NEUTRAL[channel]
                total += tone
                contrast += tone * tone
            contrast -= total * total / samples
        allowed[spoke], edged[spoke] = _CHANGE_SHARE**2 * contrast + noise, contrast > _EDGE_TO_NOISE * noise


@compiled
def _compare(now: Bytes3, before: Floats3, allowed: Floats2) -> tuple[Flags, Flags]:
    """Which spokes are unchanged but for shade, and which pieces have enough of those."""
    unchanged, same = np.empty(allowed.shape, np.bool_), np.empty(len(now), np.bool_)
    for piece in range(len(now)):
        count = 0
        for spoke in range(_SPOKES):
            # Single precision holds these whole numbers exactly.
            seen, shared, power = np.float32(0), np.float32(0), np.float32(1)
            for n in range(len(_BLACK_SPOKE)):
                tone, was = now[piece, spoke, n] - _BLACK_SPOKE[n], before[piece, spoke, n]
                seen, shared, power = seen + tone * tone, shared + tone * was, power + was * was
            shade = min(max(np.float64(shared) / power, _SHADOW[0]), _SHADOW[1])
            change = seen - 2 * shade * shared + shade * shade * power
            unchanged[piece, spoke] = change < allowed[piece, spoke] * min(shade, 1)
            count += unchanged[piece, spoke]
        same[piece] = count >= _LEAST_UNCHANGED
    return unchanged, same
