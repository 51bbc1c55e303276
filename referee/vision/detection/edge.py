"""Edge measurement: where a piece ends, along a spoke from its centre."""

import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from referee.table import Outline
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.detection.background import from_black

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


class EdgeProfile:
    """The colours across a kind of piece's edge.

    On each spoke the piece may be lit more or less and the cloth beside it may be in shadow; a ball may also
    darken towards its limb, over a crescent of shade. Only the place of the edge is left to be measured.
    """

    def __init__(self, spokes: Floats, mm_per_px: float, *, ball: bool) -> None:
        self.span_mm = _BALL_SPAN_MM if ball else _BASE_SPAN_MM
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
            moved = np.stack([np.interp(self.span_mm - shift, _LEARNT_MM, part) for part in parts.T], -1)
            columns = moved.reshape(len(moved), -1, 3).transpose(0, 2, 1).reshape(3 * len(moved), -1)
            bases.append(np.linalg.qr(columns)[0])
        self._bases = np.concatenate(bases, 1)

    def measure(self, spokes: Floats) -> tuple[Array, Array]:
        """How far outside its expected place the edge is on each spoke, and one over the variance."""
        flat = spokes.reshape(len(spokes), -1).astype(np.float64)
        explained = np.square(flat @ self._bases).reshape(len(flat), len(_SHIFTS_MM), -1).sum(2)
        best = np.argmax(explained, 1)
        inner, each = np.clip(best, 2, len(_SHIFTS_MM) - 3), np.arange(len(flat))
        before, top, after = (explained[each, inner + step] for step in (-2, 0, 2))
        bend = np.maximum(2 * top - before - after, 1e-6)
        shifts = _SHIFTS_MM[inner] + np.clip((after - before) / bend, -1, 1) * _STEP_MM
        # Neighbouring samples share their errors, so the misfit counts as about five readings.
        noise = (np.square(flat).sum(1) - top + flat.shape[1] * _NOISE_LEVELS**2) / 5
        return shifts, (best == inner) * bend / (2 * (2 * _STEP_MM) ** 2) / noise


def outline_radii(outline: Outline, heading_rad: float, slope: Sequence[float] = (0, 0)) -> Array:
    """The outline along each bearing. A ball seen down a `slope` is stretched that way by its height."""
    long2, short2 = (outline.long_mm / 2) ** 2, (outline.short_mm / 2) ** 2
    (sx, sy), cos, sin = slope, math.cos(heading_rad), math.sin(heading_rad)
    xx = short2 * (1 + sx * sx) + (long2 - short2) * cos * cos
    yy = short2 * (1 + sy * sy) + (long2 - short2) * sin * sin
    xy = short2 * sx * sy + (long2 - short2) * cos * sin
    return np.asarray(np.sqrt((xx * yy - xy * xy) / (yy * COS**2 - 2 * xy * COS * SIN + xx * SIN**2)))


def along_spokes(picture: Bytes | Floats, centre_px: tuple[float, float], reach_mm: Array) -> Floats:
    """A plan-view picture, read at those distances along each bearing."""
    column, row = centre_px
    xs = (column + reach_mm * COS[:, None]).astype(np.float32)
    ys = (row - reach_mm * SIN[:, None]).astype(np.float32)
    return cast(Floats, cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def spokes_to_learn(tones: Bytes, radii: Array) -> Floats:
    middle = len(tones) // 2
    return along_spokes(from_black(tones), (middle, middle), radii[:, None] + _LEARNT_MM)
