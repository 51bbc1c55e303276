"""Sunlight and glare: light that falls on a part of the table only.

A lit patch shows as `gain * cloth + veil`. Sun multiplies the cloth's colour, and the sheen of a lamp adds
white to it. Shade needs no undoing, since the background allows for it everywhere.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.compiled import Bytes3, Doubles2, Floats1, Floats2, Floats3, compiled, inlined
from referee.table import Point
from referee.table.table import Picture
from referee.video.frame import Frame
from referee.vision.camera.equations import dot
from referee.vision.camera.lines import Flags
from referee.vision.camera.plan import Bytes, Floats, Plan, Taps
from referee.vision.camera.sampling import BATCH, aim, fetch, mix_into, mixed, new_spots, terms
from referee.vision.camera.stabiliser import Pose
from referee.vision.detection.background import Background

_CELL_MM = 8
"""About as sharp as the edge of a window's light."""
_PIECE_CELLS = 5
"""A median this wide sees past a piece."""
_GAIN_RANGE = (1.1, 1.25)
_VEIL_RANGE_LEVELS = (8.0, 28.0)
"""Below the first of each, flicker or nap is as likely and nothing is undone. Above the second, all is."""
_LEAST_SUN_MM, _LEAST_GLARE_MM = 110, 170
"""The sides of squares. A smaller patch is more likely the shine on a sleeve, or a hand's blurred edge."""
_THICKEST_VEIL_LEVELS = 150.0
"""Anything paler is something white."""
_UNSHADED = 0.8
"""Cloth with less than this share of its colour is in shadow, and says nothing of the light."""
_HUE_SLACK, _NOISE_LEVELS = 0.1, 5.0
"""How far lit cloth may stray from the model: daylight and lamps differ by this share of its brightness."""
_GREYNESS = 0.02
"""On a grey cloth a veil cannot be told from a gain. This settles it as a gain."""
_FRESH_S = 0.25
"""The sun comes out by less in this time than the background allows for."""
_FADE_S = 1.0
"""Light that has gone is undone a little longer, which passes for shade. An arm may only have blocked it."""
_FEWEST_PROBES, _LINES_SHOWING = 2, 0.3
"""Light leaves the lines showing. A patch over so many probes, of which a smaller share show, is a sleeve."""
_BURNT_RANGE = (0.9, 1.0)
_GAIN_UNITS = 64
"""Gains are filtered as bytes, which is many times quicker."""
_GLARE_LEVELS, _GLARE_SHARE = 30.0, 0.02
"""A set-up picture has glare if so thick a veil lies on this share of it. Mown stripes make a thinner one."""
_GLARE_CELLS = 9
"""A median this wide sees past lettering."""
_MEAN = np.full(3, 1 / 3, np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Lighting:
    """What would turn the expected colours into those seen, at each of some places."""

    gain: Floats
    veil: Floats
    on_cloth: Flags
    """Where the two explain the colour, so that it is neither a piece nor a hand nor a shadow."""

    @classmethod
    def of(cls, seen: Floats, expected: Floats) -> Lighting:
        """The least-squares fit. Both are pictures in RGB, of one size."""
        return cls(*_lighting(seen, expected))

    @property
    def lit(self) -> Flags:
        return self.on_cloth & ((self.gain > _GAIN_RANGE[1]) | (self.veil > _VEIL_RANGE_LEVELS[1]))


@dataclass(frozen=True, slots=True, eq=False)
class LightMap:
    """The gain in each colour and the veil, over a grid laid on the reference camera's picture."""

    cells: Floats
    """The planes of red's, green's and blue's gain, and of the veil."""
    cell_px: int

    def undone(
        self, yuv: Bytes, white: int, taps: Taps, to_rgb: Doubles2, to_tones: Doubles2, *, smooth: bool
    ) -> Bytes:
        """The tones of what was read at those taps, as they would be in even light.

        `white` is the camera's limit. Whatever has burnt out was white or nearly, and stays so.
        """
        return _undone(yuv, white, taps.pixels, self.cells, self.cell_px, to_rgb, to_tones, smooth)


class LightMapper:
    """Keeps a `LightMap` up to date, from wherever the cloth shows."""

    def __init__(self, plan: Plan, background: Background) -> None:
        self._camera = camera = plan.camera
        self._cell_px = max(round(_CELL_MM / camera.mm_per_px(Point(0, 0))), 1)
        pixels = np.stack(np.meshgrid(*(np.arange(0.0, side, self._cell_px) for side in camera.size_px)), -1)
        self._taps = plan.taps_at(pixels.astype(np.float32))
        x, y = np.moveaxis(camera.locate(pixels), -1, 0)
        columns, rows = (np.asarray(side, np.float32) for side in plan.sheet.pixel(Point(x, y)))
        self._expected = cv2.remap(background.picture, columns, rows, cv2.INTER_LINEAR).astype(np.float32)
        # A hand is much the colour of brightly lit wood, so only the cloth is asked.
        self._is_cloth = _same_hue(self._expected, background.rgb.astype(np.float32))
        self._cells = np.full((*pixels.shape[:2], 4), (*[_GAIN_UNITS] * 3, 0), np.float32)
        self._t = -math.inf
        self._last: LightMap | None = None

    def measure(self, frame: Frame, pose: Pose, to_rgb: NDArray[np.float64]) -> LightMap | None:
        """The map, or None if the light is even. `to_rgb` undoes what has changed over the whole table."""
        if abs(frame.t - self._t) < _FRESH_S:
            return self._last
        read = self._taps.read(frame, pose.warp)
        seen = cast(Floats, cv2.transform(read.astype(np.float32), to_rgb))
        lighting = Lighting.of(seen, self._expected)
        known = lighting.on_cloth & self._is_cloth & ~self._sleeves(lighting.lit & self._is_cloth, pose)
        veil = lighting.veil * _ramp(lighting.veil, *_VEIL_RANGE_LEVELS)
        weights = known.astype(np.float32)
        cells = _measured(seen, self._expected, veil, weights)
        near, total = (cast(Floats, cv2.blur(plane, (_PIECE_CELLS,) * 2)) for plane in (weights, cells))
        smooth = cast(Bytes, cv2.medianBlur(_filled(cells, weights, total, near, self._cells), _PIECE_CELLS))
        _fade_into(self._cells, smooth, math.exp(-abs(frame.t - self._t) / _FADE_S))
        self._t = frame.t
        self._last = self._map()
        return self._last

    def _map(self) -> LightMap | None:
        measured = self._cells[..., 3]
        soft = cast(Floats, cv2.blur(measured, (_PIECE_CELLS,) * 2))
        veil = soft * _broad(soft / _VEIL_RANGE_LEVELS[1], _LEAST_GLARE_MM)
        # Spread by a cell, so that the error along a sharp edge is a shadow and not a bright line.
        sun = cast(Floats, cv2.dilate(_sun(self._cells, self._expected, veil), np.ones((3, 3), np.uint8)))
        share = _ramp(sun @ _MEAN, *_GAIN_RANGE)
        share *= _broad(share, _LEAST_SUN_MM)
        return LightMap(_planes(sun, share, veil), self._cell_px) if share.any() or veil.any() else None

    def _sleeves(self, lit: Flags, pose: Pose) -> Flags:
        count, patches = cv2.connectedComponents(cv2.dilate(lit.view(np.uint8), np.ones((3, 3), np.uint8)))
        cells = np.rint(self._camera.project(pose.probes_mm) / self._cell_px).astype(np.intp)
        columns, rows = np.clip(cells, 0, np.subtract(lit.shape[::-1], 1)).T
        under = patches[rows, columns]
        probes, showing = np.bincount(under, None, count), np.bincount(under, pose.in_view, count)
        sleeves = (probes >= _FEWEST_PROBES) & (showing < _LINES_SHOWING * probes)
        return sleeves[np.asarray(patches, np.intp)] & lit


def without_glare(plan: Picture) -> Picture:
    """A set-up picture in plan, less any veil, so that the pieces are learnt in their own colours."""
    coarse = cv2.medianBlur(plan[::_CELL_MM, ::_CELL_MM].copy(), _GLARE_CELLS).astype(np.float32)
    lighting = Lighting.of(coarse, np.full_like(coarse, np.median(coarse, (0, 1))))
    if (lighting.on_cloth & (lighting.veil > _GLARE_LEVELS)).mean() < _GLARE_SHARE:
        return plan
    veil = lighting.veil * _ramp(lighting.veil, *_VEIL_RANGE_LEVELS) * lighting.on_cloth
    smooth = cv2.GaussianBlur(veil, (0, 0), _GLARE_CELLS / 4)
    fine = cv2.resize(smooth, plan.shape[1::-1])[..., None]
    return cast(Picture, np.clip((plan - fine) / (1 - fine / 255) + 0.5, 0, 255).astype(np.uint8))


@compiled
def _lighting(seen: Floats3, expected: Floats3) -> tuple[Floats2, Floats2, Flags]:
    now, before, count = seen.reshape(-1), expected.reshape(-1), seen.size // 3
    gains, veils, on_cloth = (
        np.empty(count, np.float32),
        np.empty(count, np.float32),
        np.empty(count, np.bool_),
    )
    for n in range(count):
        (grey, colour), (usual, usual_colour) = _grey_and_colour(now, n), _grey_and_colour(before, n)
        shared, power = dot(colour, usual_colour), dot(usual_colour, usual_colour)
        gain = (shared + _GREYNESS * grey * usual) / (power + _GREYNESS * usual * usual + 1)
        veil, slack = grey - gain * usual, _HUE_SLACK * grey + _NOISE_LEVELS
        fits = dot(colour, colour) - 2 * gain * shared + gain * gain * power < 3 * slack * slack
        unshaded = gain > _UNSHADED * (1 - veil / 255)
        gains[n], veils[n] = gain, veil
        on_cloth[n] = fits & unshaded & (veil > -2 * slack) & (veil < _THICKEST_VEIL_LEVELS)
    shape = seen.shape[:2]
    return gains.reshape(shape), veils.reshape(shape), on_cloth.reshape(shape)


@inlined
def _grey_and_colour(rgb: Floats1, n: int) -> tuple[float, tuple[float, float, float]]:
    red, green, blue = rgb[3 * n], rgb[3 * n + 1], rgb[3 * n + 2]
    grey = (red + green + blue) / 3
    return grey, (red - grey, green - grey, blue - grey)


@compiled
def _undone(
    yuv: Bytes3,
    white: int,
    pixels: Floats3,
    cells: Floats3,
    cell_px: int,
    to_rgb: Doubles2,
    to_tones: Doubles2,
    smooth: bool,
) -> Bytes3:
    """In floats throughout, since sunlit colours may pass white once the exposure has been undone."""
    count, flat, colours = yuv.size // 3, pixels.reshape(-1), yuv.reshape(-1)
    tones, spots, corners = np.empty(yuv.size, np.uint8), new_spots(), np.empty((4, BATCH), np.float32)
    light, rgb = np.empty((4, BATCH), np.float32), np.empty((3, BATCH), np.float32)
    places = np.empty((2, BATCH), np.float32)
    dims, burns = np.float32(_BURNT_RANGE[0] * white), np.float32(_BURNT_RANGE[1] * white)
    for start in range(0, count, BATCH):
        size, pairs, read = min(count - start, BATCH), flat[2 * start :], colours[3 * start :]
        for n in range(size):
            places[0, n], places[1, n] = pairs[2 * n], pairs[2 * n + 1]
        aim(spots, places, size, (1 / cell_px, 0.0, 0.0), cells.shape[1:], smooth)
        for plane in range(len(cells)):
            fetch(light[plane], cells[plane], spots, size, corners, smooth)
        for channel in range(3):
            by = terms(to_rgb, channel)
            for n in range(size):
                y = np.float32(read[3 * n])
                seen = mixed(by, y, np.float32(read[3 * n + 1]), np.float32(read[3 * n + 2]))
                even, burnt = (seen - light[3, n]) / light[channel, n], y - dims if y > dims else y - y
                rgb[channel, n] = seen if y > burns else even + burnt / (burns - dims) * (seen - even)
        mix_into(tones[3 * start :], rgb, size, to_tones)
    return tones.reshape(yuv.shape)


def _ramp(values: Floats, start: float, end: float) -> Floats:
    return cast(Floats, np.clip((values - start) / (end - start), 0, 1))


def _broad(strength: Floats, side_mm: float) -> Flags:
    """The patches of any strength in which as much as a square of that side has a strength of 1."""
    count, labels = cv2.connectedComponents((strength > 0).view(np.uint8))
    patches = np.asarray(labels, np.intp)
    return (np.bincount(patches[strength >= 1], None, count) >= (side_mm / _CELL_MM) ** 2)[patches]


def _same_hue(colours: Floats, rgb: Floats) -> Flags:
    """Whether each could be that colour in more light or less."""
    gain = (colours @ rgb) / (rgb @ rgb + 1)
    misfit = colours - gain[..., None] * rgb
    return cast(Flags, np.square(misfit) @ _MEAN < (_HUE_SLACK * (colours @ _MEAN)) ** 2)


@compiled
def _measured(seen: Floats3, expected: Floats3, veil: Floats2, known: Floats2) -> Floats3:
    """Each cell's three gains and its veil where `known` is 1, and nothing where it is 0."""
    cells = np.empty((*veil.shape, 4), np.float32)
    for row in range(len(cells)):
        for n in range(cells.shape[1]):
            for channel in range(3):
                unveiled = seen[row, n, channel] - veil[row, n]
                gain = (unveiled + _NOISE_LEVELS) / (expected[row, n, channel] + _NOISE_LEVELS)
                cells[row, n, channel] = gain * _GAIN_UNITS * known[row, n]
            cells[row, n, 3] = veil[row, n] * known[row, n]
    return cells


@compiled
def _filled(cells: Floats3, known: Floats2, total: Floats3, near: Floats2, otherwise: Floats3) -> Bytes3:
    """Each unknown cell takes the mean of the known ones near it, if there are any."""
    filled = np.empty(cells.shape, np.uint8)
    for row in range(len(cells)):
        for n in range(cells.shape[1]):
            for plane in range(4):
                if known[row, n]:
                    value = cells[row, n, plane]
                elif near[row, n] > 0.5 / _PIECE_CELLS**2:
                    value = total[row, n, plane] / near[row, n]
                else:
                    value = otherwise[row, n, plane]
                filled[row, n, plane] = min(max(np.rint(value), 0), 255)
    return filled


@compiled
def _fade_into(cells: Floats3, fresh: Bytes3, fading: float) -> None:
    """The cells take the fresh values, but keep that share of any gain that they lose."""
    for row in range(len(cells)):
        for n in range(cells.shape[1]):
            for channel in range(3):
                gain = fresh[row, n, channel]
                cells[row, n, channel] = gain + fading * max(cells[row, n, channel] - gain, 0)
            cells[row, n, 3] = fresh[row, n, 3]


@compiled
def _sun(cells: Floats3, expected: Floats3, veil: Floats2) -> Floats3:
    """The gains behind that veil. What else was measured as a veil is put down to them."""
    sun = np.empty(expected.shape, np.float32)
    for row in range(len(sun)):
        for n in range(expected.shape[1]):
            for channel in range(3):
                unveiled = (cells[row, n, 3] - veil[row, n]) / (expected[row, n, channel] + _NOISE_LEVELS)
                gain = cells[row, n, channel] / _GAIN_UNITS + unveiled
                sun[row, n, channel] = gain / (1 - veil[row, n] / 255)
    return sun


@compiled
def _planes(sun: Floats3, share: Floats2, veil: Floats2) -> Floats3:
    """A `LightMap`'s cells, which undo the veil and that share of the sun."""
    planes = np.empty((4, *veil.shape), np.float32)
    for row in range(len(sun)):
        for n in range(sun.shape[1]):
            for channel in range(3):
                gain = 1 + share[row, n] * (sun[row, n, channel] - 1)
                planes[channel, row, n] = (1 - veil[row, n] / 255) * gain
            planes[3, row, n] = veil[row, n]
    return planes
