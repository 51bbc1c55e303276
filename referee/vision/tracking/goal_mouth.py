"""Detects a keeper in a goal mouth: first by the roundness of his base, and then by a template of him.

The picture of the empty table is no guide here: it may hold this keeper, a stub of his rod, or a patch with
the other keeper in it. But a mouth is the same from post to post, so each frame is its own background.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.table.geometry import Point, Side
from referee.table.markings import FootballPitch
from referee.vision.camera.plan import Floats
from referee.vision.detection.appearance import lean_mm, paint_figure
from referee.vision.detection.illumination import View
from referee.vision.tracking.track import Track

_IN_FRONT_MM, _BEHIND_MM = 45, 10
"""How far from the goal line a keeper is worked."""
_HALF_MM = 18
"""From the middle of a template to its edge: the widest base, and cloth around it."""
_RADII_MM = (6.5, 8.0, 9.5, 11.0)
"""From the usual base of a keeper to an outfield figure's."""
_BLEED_MM = 2
"""Blur and coarse colour spread a piece this far beyond its edge."""
_SAMPLE_MM = 6
"""The background is the median of rows this far apart, of which a keeper spoils three or four in twenty."""
_PER_NOISE = np.array([0.2, 0.5, 0.5], np.float32)
"""The contrast that the cloth's noise makes in each tone. Shadows change the first, so it counts for less."""
_FAINT_EDGE = 0.08
"""In contrast per millimetre: a gentler slope is the cloth's grain, or the edge of a shadow."""
_ROUND, _RIVAL = 0.35, 0.7
"""A base shows at least this share of a circle, and nothing else in the mouth that share of its score."""
_FINGER_MM = 11
"""No finger is narrower, and no rod or keeper's body as broad."""
_SAME_COLOUR = 0.3
"""Shading changes a finger's contrast by less than this share."""


@dataclass(frozen=True, slots=True, eq=False)
class Template:
    contrast: Floats
    mask: Floats
    """1 on his base and body, so that what passes beside him counts for nothing."""
    radius_mm: float


class GoalMouth:
    """Reads the mouth as its contrast with the bare table, with paint and tracked pieces left blank."""

    def __init__(self, pitch: FootballPitch, end: Side) -> None:
        line_mm = pitch.end_lines[end].middle_mm
        left, right = sorted(round(line_mm + end * mm) for mm in (-_IN_FRONT_MM, _BEHIND_MM))
        self._corner = Point(left - _HALF_MM, round(pitch.goal_width_mm / 2) + _HALF_MM)
        self._rows, self._columns = 2 * round(self._corner.y) + 1, right - left + 2 * _HALF_MM + 1
        self._bare, self._gains = np.zeros((2, self._columns, 3), np.float32)

    def whole(self, view: View, tracks: Sequence[Track]) -> Patch:
        part = self._on_sheet(view, slice(0, self._rows), slice(0, self._columns))
        tones, rows = view.tones(view.plan.part(*part)), slice(_HALF_MM, -_HALF_MM, _SAMPLE_MM)
        samples, unpainted = np.sort(tones[rows], axis=0), view.cloth.painted[part][rows].mean(0) < 0.5
        self._bare[:] = samples[len(samples) // 2]
        self._gains[:] = _PER_NOISE / view.cloth.noise * unpainted[:, None]
        return _patch(view, (tones - self._bare) * self._gains, self._corner, tracks)

    def around(self, view: View, tracks: Sequence[Track], at: Point, reach_mm: int) -> Patch:
        """Enough to match a template that far from a place, against the background of the last whole."""
        half = _HALF_MM + reach_mm
        rows, columns = (
            slice(max(round(middle) - half, 0), min(round(middle) + half + 1, size))
            for middle, size in ((self._corner.y - at.y, self._rows), (at.x - self._corner.x, self._columns))
        )
        tones = view.tones(view.plan.part(*self._on_sheet(view, rows, columns)))
        corner = Point(self._corner.x + columns.start, self._corner.y - rows.start)
        return _patch(view, (tones - self._bare[columns]) * self._gains[columns], corner, tracks)

    def _on_sheet(self, view: View, rows: slice, columns: slice) -> tuple[slice, slice]:
        left, top = map(round, view.plan.sheet.pixel(self._corner))
        return slice(top + rows.start, top + rows.stop), slice(left + columns.start, left + columns.stop)


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    contrast: Floats
    """It saturates, so that a green base on green counts nearly as much as a white one."""
    corner: Point

    def match(self, template: Template) -> tuple[Point, float]:
        """Where it is most like the template, and their normalised correlation there."""
        power = (_correlate(_power(self.contrast), template.mask) + 1) * _power(template.contrast).sum()
        _, best, _, (left, top) = cv2.minMaxLoc(_correlate(self.contrast, template.contrast) / np.sqrt(power))
        return Point(self.corner.x + left + _HALF_MM, self.corner.y - top - _HALF_MM), best

    def template(self, lean: Point) -> Template | None:
        """Of the round thing that stands by itself here, if there is just one. `lean` is to its head."""
        steps = np.arange(-_HALF_MM, _HALF_MM + 1)
        offsets = steps + 1j * steps[:, None]
        distances, clear = np.abs(offsets), np.ones(offsets.shape, np.float32)
        paint_figure(clear, (_HALF_MM, _HALF_MM), lean)
        # A Hough transform. Doubling each angle lets a rim be darker than the cloth, or lighter.
        slopes = (cv2.Sobel(self.contrast, -1, 1, 0) + 1j * cv2.Sobel(self.contrast, -1, 0, 1)) / 8
        edges = np.square(slopes).sum(-1) / (np.square(np.abs(slopes)).sum(-1) + _FAINT_EDGE**2)
        features = np.dstack([edges.real, edges.imag, np.sqrt(_power(self.contrast))])
        scores = []
        for radius in _RADII_MM:
            rim = np.exp(-np.square(distances - radius) / 2) * clear
            across = np.exp(2j * np.angle(offsets)) * rim / rim.sum()
            # Curves in the midst of clutter, such as a hand's, count for less.
            ring = (distances > radius + _BLEED_MM) * (distances < radius + 3 * _BLEED_MM) * clear
            scores.append(_correlate(features, np.dstack([across.real, across.imag, -ring / ring.sum() / 2])))
        best = np.max(scores, 0)
        _, score, _, (left, top) = cv2.minMaxLoc(best)
        if score < _ROUND or cv2.circle(best, (left, top), _HALF_MM, (0,), -1).max() > _RIVAL * score:
            return None
        radius = _RADII_MM[np.argmax([each[top, left] for each in scores])]
        shape = ((distances < radius) | (clear == 0)).astype(np.float32)
        mask = cast(Floats, cv2.dilate(shape, np.ones((2 * _BLEED_MM + 1,) * 2)))
        square = self.contrast[top : top + len(steps), left : left + len(steps)]
        if _runs_on(square, distances < radius - _BLEED_MM, distances > radius + _BLEED_MM):
            return None
        return Template(square * mask[..., None], mask, radius)


def _patch(view: View, difference: Floats, corner: Point, tracks: Sequence[Track]) -> Patch:
    contrast = cast(Floats, difference / cv2.merge([cv2.sqrt(1 + _power(difference))] * 3))
    for track in tracks:
        base = round(track.apparent.x - corner.x), round(corner.y - track.apparent.y)
        cv2.circle(contrast, base, round(track.kind.outline.long_mm / 2) + _BLEED_MM, (0,), -1)
        if track.piece.team:
            paint_figure(contrast, base, lean_mm(view.plan.camera, track.apparent))
    return Patch(contrast, corner)


def _runs_on(square: Floats, inside: NDArray[np.bool_], outside: NDArray[np.bool_]) -> bool:
    """Whether a round thing's colour goes on beyond it in a broad band, as a fingertip's does."""
    power = _power(square)
    colour = np.median(square[inside & (power >= np.median(power[inside]))], axis=0)
    alike = _power(square - colour) < _SAME_COLOUR**2 * np.square(colour).sum()
    broad = cv2.erode(alike.view(np.uint8), np.ones((_FINGER_MM, 1)), borderValue=(0,))
    return bool(broad[outside].any())


def _power(contrast: Floats) -> Floats:
    return cast(Floats, cv2.transform(contrast * contrast, np.ones((1, 3))))


def _correlate(picture: ArrayLike, kernel: ArrayLike) -> Floats:
    picture, kernel = np.asarray(picture, np.float32), np.asarray(kernel, np.float32)
    return cast(Floats, cv2.matchTemplate(picture, kernel, cv2.TM_CCORR))
