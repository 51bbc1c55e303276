"""Edge measurement: where a piece ends, along a spoke from its centre."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from referee.compiled import Bytes3, BytesView2, Doubles1, Floats1, Floats2, Floats3, compiled, inlined
from referee.table import Outline
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.camera.sampling import bilinear
from referee.vision.detection.background import NEUTRAL, from_black

Array = NDArray[np.float64]

BEARINGS = np.linspace(0, math.tau, 32, endpoint=False)
COS, SIN = np.cos(BEARINGS), np.sin(BEARINGS)

_STEP_MM = 0.25
_SHIFTS_MM = np.arange(-10, 11) * _STEP_MM
_LEARNT_MM = np.arange(-8, 6.01, _STEP_MM)
_BASE_SPAN_MM = np.arange(-4.9, 3.0, 0.7)
"""Far enough in to take in the edge of the inner disc, which no shadow on the cloth can disturb."""
_BALL_SPAN_MM = np.arange(-3.5, 3.0, 0.7)
_BLEED_MM = 3.5
_BALL_CORE_MM = (-5, -2)
"""Inside the edge, and clear of its blur."""
_BLUR_PX = 0.9
_TONE_BLURS = np.array([1, 1.5, 1.5])
"""Video keeps colour more coarsely than brightness."""
_NOISE_LEVELS = 3.0
_OUTER_SAMPLES, _EDGE_SAMPLES = 3, 6
"""The last of a span: those on the cloth, and those that the edge blurs into."""
_PAINT_DISTRUST = 0.95
"""A line or crossbar under a spoke has edges of its own."""


class EdgeProfile:
    """The colours across a kind of piece's edge.

    On each spoke the piece may be lit more or less and the cloth beside it may be in shadow; a ball may also
    darken towards its limb, over a crescent of shade. Only the place of the edge is left to be measured.
    """

    def __init__(self, spokes: Floats, mm_per_px: float, *, ball: bool) -> None:
        self._span_mm = _BALL_SPAN_MM if ball else _BASE_SPAN_MM
        profile = np.median(spokes, 0)
        outside = ndtr(_LEARNT_MM / (_BLUR_PX * mm_per_px))[:, None] * [profile[-4:, 0].mean(), 0, 0]
        if ball:
            # Its one portrait shows the print around it on every spoke, so only its colour is taken.
            colour = profile[(_BALL_CORE_MM[0] < _LEARNT_MM) & (_BALL_CORE_MM[1] > _LEARNT_MM)].mean(0)
            inside = ndtr(-_LEARNT_MM[:, None] / (_TONE_BLURS * _BLUR_PX * mm_per_px)) * colour
        else:
            inside = (profile - outside) * (_LEARNT_MM < _BLEED_MM)[:, None]
        slopes = [inside * _LEARNT_MM[:, None], outside * _LEARNT_MM[:, None]] if ball else []
        parts = np.concatenate([inside, outside, *slopes], 1)
        bases = []
        for shift in _SHIFTS_MM:
            moved = np.stack([np.interp(self._span_mm - shift, _LEARNT_MM, part) for part in parts.T], -1)
            columns = moved.reshape(len(moved), -1, 3).transpose(0, 2, 1).reshape(3 * len(moved), -1)
            bases.append(np.linalg.qr(columns)[0])
        self._bases = np.ascontiguousarray(np.transpose(bases, (0, 2, 1)), np.float32)

    def measure(
        self, tones: Bytes, unclaimed: Floats, painted: Bytes, centre_px: tuple[float, float], radii: Array
    ) -> tuple[Array, Array]:
        """How far outside those radii the edge is on each spoke, and one over the variance.

        A spoke that ends on a known piece counts for nothing, and one that crosses paint for little.
        """
        return _measure(tones, unclaimed, painted, *centre_px, radii, self._span_mm, self._bases)


def outline_radii(outline: Outline, heading_rad: float, slope: tuple[float, float] = (0, 0)) -> Array:
    """The outline along each bearing. A ball seen down a `slope` is stretched that way by its height."""
    return _radii(outline.long_mm / 2, outline.short_mm / 2, heading_rad, *slope)


def spokes_to_learn(tones: Bytes, radii: Array) -> Floats:
    """A portrait's colours across those radii, on each bearing."""
    middle, reach_mm = len(tones) // 2, radii[:, None] + _LEARNT_MM
    xs = (middle + reach_mm * COS[:, None]).astype(np.float32)
    ys = (middle - reach_mm * SIN[:, None]).astype(np.float32)
    spokes = cv2.remap(from_black(tones), xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cast(Floats, spokes)


@compiled
def _radii(long_mm: float, short_mm: float, heading_rad: float, sx: float, sy: float) -> Doubles1:
    long2, short2, cos, sin = long_mm**2, short_mm**2, math.cos(heading_rad), math.sin(heading_rad)
    xx = short2 * (1 + sx * sx) + (long2 - short2) * cos * cos
    yy = short2 * (1 + sy * sy) + (long2 - short2) * sin * sin
    xy = short2 * sx * sy + (long2 - short2) * cos * sin
    radii = np.empty(len(BEARINGS))
    for n in range(len(radii)):
        radii[n] = math.sqrt(
            (xx * yy - xy * xy) / (yy * COS[n] ** 2 - 2 * xy * COS[n] * SIN[n] + xx * SIN[n] ** 2)
        )
    return radii


@compiled
def _measure(
    tones: Bytes3,
    unclaimed: Floats2,
    painted: BytesView2,
    column: float,
    row: float,
    radii: Doubles1,
    span_mm: Doubles1,
    bases: Floats3,
) -> tuple[Doubles1, Doubles1]:
    shifts, weights, colours = (
        np.empty(len(radii)),
        np.empty(len(radii)),
        np.empty(bases.shape[2], np.float32),
    )
    planes, explained = (tones[:, :, 0], tones[:, :, 1], tones[:, :, 2]), np.empty(len(bases))
    for spoke in range(len(radii)):
        clear, paint = 1.0, 0.0
        for n in range(len(span_mm)):
            reach_mm, from_end = radii[spoke] + span_mm[n], len(span_mm) - n
            x, y = column + reach_mm * COS[spoke], row - reach_mm * SIN[spoke]
            for channel in range(3):
                colours[3 * n + channel] = bilinear(planes[channel], x, y) - NEUTRAL[channel]
            clear = min(clear, bilinear(unclaimed, x, y)) if from_end <= _OUTER_SAMPLES else clear
            paint = max(paint, bilinear(painted, x, y)) if from_end <= _EDGE_SAMPLES else paint
        shifts[spoke], weight = _edge(colours, bases, explained)
        weights[spoke] = weight * clear * (1 - _PAINT_DISTRUST * (paint >= 0.5))
    return shifts, weights


@inlined
def _edge(colours: Floats1, bases: Floats3, explained: Doubles1) -> tuple[float, float]:
    """The shift whose basis explains most of one spoke's colours, and one over its variance."""
    best, power = 0, 0.0
    for shift in range(len(bases)):
        explained[shift] = 0
        for part in range(bases.shape[1]):
            along = np.float32(0)
            for n in range(len(colours)):
                along += bases[shift, part, n] * colours[n]
            explained[shift] += float(along) ** 2
        best = shift if explained[shift] > explained[best] else best
    for colour in colours:
        power += float(colour) ** 2
    inner = min(max(best, 2), len(bases) - 3)
    before, top, after = explained[inner - 2], explained[inner], explained[inner + 2]
    bend = max(2 * top - before - after, 1e-6)
    # Neighbouring samples share their errors, so the misfit counts as about five readings.
    noise = (power - top + len(colours) * _NOISE_LEVELS**2) / 5
    shift_mm = _SHIFTS_MM[inner] + min(max((after - before) / bend, -1), 1) * _STEP_MM
    return shift_mm, (best == inner) * bend / (2 * (2 * _STEP_MM) ** 2) / noise
