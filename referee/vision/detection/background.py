"""The background model: what the empty table looks like, in light or in shadow.

Colours are turned into *tones*: the first channel runs from black through the cloth's own colour, the second
towards white, and the third is square to both. A shadow then only scales the first channel.
"""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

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
        self.darkest = cast(Floats, DEEPEST_SHADE * np.minimum(dimmest, plain))
        self.brightest = cast(Floats, BRIGHTEST * np.maximum(_spread(level)[1], plain))
        self.least_white, self.most_white = _spread(cast(Floats, whiteness / level))
        white = self.from_rgb[1, :3].sum() / self.from_rgb[0, :3].sum()
        pale = (self.most_white > _PAINTED * white) & (self.brightest > _PAINT_BRIGHTER * BRIGHTEST * plain)
        self.painted = pale.view(np.uint8)
        """1 on lines and nets, against which a white piece does not show."""
        self.hue = cast(Floats, cv2.blur(hue / level, (5, 5)))
        self._bounds: dict[int, tuple[Bytes, Bytes]] = {}

    def tones(self, rgb: Picture) -> Bytes:
        return cast(Bytes, cv2.transform(rgb, self.from_rgb))

    def showing(self, tones: Bytes, part: tuple[slice, slice]) -> Floats:
        """For each pixel of that part of the plan, from 0 to 1: could this be the bare table?"""
        level, whiteness, hue = (plane.astype(np.float32) for plane in cv2.split(tones))
        whiteness -= 128
        off_white = whiteness - np.minimum(
            np.maximum(whiteness, level * self.least_white[part]), level * self.most_white[part]
        )
        off_hue = hue - 128 - level * self.hue[part]
        off_level = level - np.minimum(np.maximum(level, self.darkest[part]), self.brightest[part])
        off_level *= self.noise / (_SHADE_TAPER * self.level)
        misfit = (off_white * off_white + off_hue * off_hue + off_level * off_level) / (2 * self.noise**2)
        return cast(Floats, 1 / (1 + misfit * misfit))

    def bounds(self, cell_mm: int) -> tuple[Bytes, Bytes]:
        """The least and the most tones that the bare table can take, at every so many pixels of the plan."""
        if cell_mm not in self._bounds:
            self._bounds[cell_mm] = self._box((slice(None, None, cell_mm),) * 2)
        return self._bounds[cell_mm]

    def _box(self, cells: tuple[slice, ...]) -> tuple[Bytes, Bytes]:
        darkest, brightest, slack = self.darkest[cells], self.brightest[cells], _NOISE_SIGMAS * self.noise

        def extremes(ratio: Floats) -> Floats:
            return np.stack([ratio[cells] * darkest, ratio[cells] * brightest])

        white, hue = (extremes(self.least_white).min(0), extremes(self.most_white).max(0)), extremes(self.hue)
        least = np.stack([darkest * _SHADE_SLACK, white[0] - slack, hue.min(0) - slack], -1)
        most = np.stack([brightest, white[1] + slack, hue.max(0) + slack], -1)
        least, most = (np.clip(side + NEUTRAL, 0, 255).astype(np.uint8) for side in (least, most))
        return least, most


def from_black(tones: Bytes) -> Floats:
    """Tones as vectors that shade only scales. Broadcasting `tones - NEUTRAL` takes three times as long."""
    return cast(Floats, cv2.subtract(tones, _NEUTRAL_SCALAR, dtype=cv2.CV_32F))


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
