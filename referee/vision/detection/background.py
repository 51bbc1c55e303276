"""The background model: what the empty table looks like, in light or in shadow.

Colours are turned into *tones*: the first channel runs from black through the cloth's own colour, the second
towards white, and the third is square to both. A shadow then only scales the first channel.
"""

from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.compiled import Bytes3, Floats2, Shorts3, compiled, inlined, prefetch
from referee.table.table import Picture
from referee.vision.camera.plan import Bytes, Floats, Sheet

NEUTRAL = np.array([0, 128, 128], np.float32)
"""The tone of black."""
_NEUTRAL_SCALAR = np.array([*NEUTRAL.tolist(), 0.0])

DEEPEST_SHADE = 0.36
"""Cloth that only the room lights, with about a ninth of the full light, after gamma."""
BRIGHTEST = 1.3
"""Allows for flicker, and for lamps that have moved since calibration."""
_SHADE_TAPER = 0.1
_HUE_NOISE_LEVELS = 3.0
_HUE_NOISE_SHARE = 0.04
"""Colour is stored more coarsely than brightness, so the edge of a shadow strays from the cloth's hue by
this share of its brightness."""
_EDGE_SLACK = 0.6
"""The share of the step to a neighbouring pixel that an edge of paint may be out by."""
_NOISE_SIGMAS = 2.3
_SHADE_SLACK = 0.8
"""One pixel stands for a cell, with all its noise, so it may be this much darker than any shadow."""

_PAINTED = 0.55
"""The share of the way to white at which the table could pass for a white piece."""
_PAINT_BRIGHTER = 1.15
"""A grey cloth is white's own hue already, so paint must be this much brighter too."""
_BLACK_LEVELS = 8
"""Anything darker has no hue to speak of."""
_UNITS = np.array([2**-6, 2**-6, 2**-10, 2**-10, 2**-10], np.float32)
"""Of what is kept of each pixel: its least and most level, then as shares of the level its least and most
whiteness and its hue. Whole numbers of these take half the memory of floats."""
_RANGES_PER_LINE = 6
"""So many pixels' worth fit in a line of the processor's cache."""

_RGB_TO_YUV = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])


class Background:
    """The background model: the range of tones that the bare table can show at each pixel of the plan."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.sheet = Sheet(*picture.shape[:2])
        rows, columns = picture.shape[:2]
        self.rgb = np.median(picture[rows // 5 : -rows // 5 : 5, columns // 5 : -columns // 5 : 5], (0, 1))
        self.from_rgb = _tone_matrix(self.rgb)
        tones = self.tones(picture)
        level, whiteness, hue = (tones[..., n].astype(np.float32) - NEUTRAL[n] for n in range(3))
        dimmest, level = _spread(level)[0], np.maximum(level, _BLACK_LEVELS)
        plain = cv2.resize(cv2.medianBlur(tones[::8, ::8, 0].copy(), 7), (columns, rows)).astype(np.float32)
        self.level = float(np.median(plain))
        self.noise = _HUE_NOISE_LEVELS + _HUE_NOISE_SHARE * self.level
        darkest = DEEPEST_SHADE * np.minimum(dimmest, plain)
        brightest = BRIGHTEST * np.maximum(_spread(level)[1], plain)
        least_white, most_white = _spread(cast(Floats, whiteness / level))
        white = self.from_rgb[1, :3].sum() / self.from_rgb[0, :3].sum()
        pale = (most_white > _PAINTED * white) & (brightest > _PAINT_BRIGHTER * BRIGHTEST * plain)
        self.painted = pale.view(np.uint8)
        """1 on lines and nets, against which a white piece does not show."""
        self._ranges = np.empty((rows, columns, len(_UNITS)), np.int16)
        for n, plane in enumerate(
            (darkest, brightest, least_white, most_white, cv2.blur(hue / level, (5, 5)))
        ):
            self._ranges[..., n] = np.rint(plane / _UNITS[n])

    def tones(self, rgb: Picture) -> Bytes:
        return cast(Bytes, cv2.transform(rgb, self.from_rgb))

    def showing(self, tones: Bytes, part: tuple[slice, slice]) -> Floats:
        """For each pixel of that part of the plan, from 0 to 1: could this be the bare table?"""
        top, left = part[0].start or 0, part[1].start or 0
        return _showing(
            np.ascontiguousarray(tones),
            self._ranges,
            top,
            left,
            self.noise,
            self.noise / (_SHADE_TAPER * self.level),
        )

    def bounds(self, cell_mm: int) -> tuple[Bytes, Bytes]:
        """The least and the most tones that the bare table can take, at every so many pixels of the plan."""
        darkest, brightest, least_white, most_white, usual_hue = np.moveaxis(
            self._ranges[::cell_mm, ::cell_mm] * _UNITS, -1, 0
        )
        slack = _NOISE_SIGMAS * self.noise

        def extremes(ratio: Floats) -> Floats:
            return np.stack([ratio * darkest, ratio * brightest])

        white, hue = (extremes(least_white).min(0), extremes(most_white).max(0)), extremes(usual_hue)
        least = np.stack([darkest * _SHADE_SLACK, white[0] - slack, hue.min(0) - slack], -1)
        most = np.stack([brightest, white[1] + slack, hue.max(0) + slack], -1)
        least, most = (np.clip(side + NEUTRAL, 0, 255).astype(np.uint8, "C") for side in (least, most))
        return least, most


def from_black(tones: Bytes) -> Floats:
    """Tones as vectors that shade only scales. Broadcasting `tones - NEUTRAL` takes three times as long."""
    return cast(Floats, cv2.subtract(tones, _NEUTRAL_SCALAR, dtype=cv2.CV_32F))


@compiled
def _showing(tones: Bytes3, ranges: Shorts3, top: int, left: int, noise: float, taper: float) -> Floats2:
    (rows, columns), terms = tones.shape[:2], len(_UNITS)
    seen, all_ranges, bare = tones.reshape(-1), ranges.reshape(-1), np.empty((rows, columns), np.float32)
    per_noise, per_level = np.float32(1 / (2 * noise * noise)), np.float32(taper)
    for row in range(top, top + rows):
        for n in range(left, left + columns, _RANGES_PER_LINE):
            prefetch(ranges[row], n, 0)
    for row in range(rows):
        own, limits = seen[3 * row * columns :], all_ranges[terms * ((top + row) * ranges.shape[1] + left) :]
        for n in range(columns):
            level = np.float32(own[3 * n])
            whiteness, hue = np.float32(own[3 * n + 1]) - NEUTRAL[1], np.float32(own[3 * n + 2]) - NEUTRAL[2]
            darkest, brightest = limits[5 * n] * _UNITS[0], limits[5 * n + 1] * _UNITS[1]
            least_white, most_white = limits[5 * n + 2] * _UNITS[2], limits[5 * n + 3] * _UNITS[3]
            off_level = per_level * _beyond(level, darkest, brightest)
            off_white = _beyond(whiteness, level * least_white, level * most_white)
            off_hue = hue - level * (limits[5 * n + 4] * _UNITS[4])
            misfit = (off_white * off_white + off_hue * off_hue + off_level * off_level) * per_noise
            bare[row, n] = np.float32(1) / (np.float32(1) + misfit * misfit)
    return bare


@inlined
def _beyond(value: Any, least: Any, most: Any) -> Any:
    within = value if value > least else least
    return value - (within if within < most else most)


def _tone_matrix(cloth_rgb: NDArray[np.float64]) -> NDArray[np.float64]:
    along = _RGB_TO_YUV @ np.maximum(cloth_rgb, 1)
    along /= np.linalg.norm(along)
    # A grey cloth has no direction "towards white"; the nudge picks one.
    square = np.cross(along, [1, 1e-3, 0])
    square /= np.linalg.norm(square)
    return np.column_stack([np.array([along, np.cross(square, along), square]) @ _RGB_TO_YUV, NEUTRAL])


def _spread(plane: Floats) -> tuple[Floats, Floats]:
    """The least and the most that each pixel could read if the picture were slightly out of register."""
    around = np.ones((3, 3), np.uint8)
    least, most = (
        cast(Floats, cv2.addWeighted(plane, 1 - _EDGE_SLACK, extreme(plane, around), _EDGE_SLACK, 0))
        for extreme in (cv2.erode, cv2.dilate)
    )
    return least, most
