"""A close look at a small square of the plan, to find one piece in it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from referee.table.geometry import Point
from referee.vision.cloth import NEUTRAL
from referee.vision.likeness import Likeness, colour_bins, lean_mm, paint_figure
from referee.vision.plan import Floats
from referee.vision.view import View

_SURROUND_WEIGHT = 0.5
"""How much it counts that a piece ends where it should. Without it, a tan ball fits anywhere on a hand."""


@dataclass(frozen=True, slots=True)
class Footprint:
    """A piece whose place is known, and which so cannot be mistaken for another."""

    apparent: Point
    likeness: Likeness


@dataclass(frozen=True, slots=True)
class Fit:
    """The best place in a window for one kind of piece."""

    likeness: Likeness
    apparent: Point
    sharp: bool
    """Fitted by its rim and disc, not as a streak."""
    quality: float
    """1 when as plain as in the set-up picture, 0 when covered, negative when the bare table shows."""
    crowding: float
    """The share of the ring around it that is neither table nor a known piece."""
    spill: float
    """The share of that ring in the piece's own colours: a hand or sleeve that could pass for it."""
    discord: float
    """How far its overall colour is from this kind's, as a share of that colour."""


class Window:
    def __init__(self, view: View, around: Point, half_mm: int, known: Iterable[Footprint] = ()) -> None:
        self.view = view
        self.part = view.plan.sheet.square(around, half_mm)
        self._corner = view.plan.sheet.point(self.part[1].start, self.part[0].start)
        self.tones = view.tones(view.plan.whole[self.part])
        self.bare = view.cloth.showing(self.tones, self.part)
        self._bins = colour_bins(self.tones)
        self.unclaimed = np.ones_like(self.bare)
        reach = half_mm + 30
        for other in known:
            if abs(other.apparent.x - around.x) < reach and abs(other.apparent.y - around.y) < reach:
                self._claim(other)

    def pixel(self, at: Point) -> tuple[float, float]:
        return at.x - self._corner.x, self._corner.y - at.y

    def point(self, column: float, row: float) -> Point:
        return Point(self._corner.x + column, self._corner.y - row)

    def belonging(self, likeness: Likeness) -> Floats:
        return likeness.belonging(self._bins)

    def fit_sharp(self, likeness: Likeness) -> Fit:
        zones, belongs = likeness.zones, self.belonging(likeness)
        rim, disc = ((belongs[..., zone] - self.bare) * self.unclaimed for zone in (0, 1))
        score = cv2.matchTemplate(rim, zones.rim - _SURROUND_WEIGHT * zones.surround, cv2.TM_CCORR)
        score += cv2.matchTemplate(disc, zones.disc, cv2.TM_CCORR)
        at, under = self._peak(cast(Floats, score), zones.half)
        evidence = float((rim[under] * zones.rim).sum() + (disc[under] * zones.disc).sum())
        tones = self.tones[under].reshape(-1, 3)
        seen = np.concatenate([zone.ravel() @ tones / zone.sum() - NEUTRAL for zone in (zones.disc, zones.rim)])
        discord = _discord(seen, likeness.signature)
        around = self._surround(likeness, at, under)
        crowding, spill = float(around.sum()), float((around * belongs[under][..., 0]).sum())
        return Fit(likeness, at, True, evidence / likeness.full_evidence, crowding, spill, discord)

    def fit_streak(self, likeness: Likeness) -> Fit:
        zones = likeness.zones
        covered = (1 - self.bare) * self.unclaimed
        streak = self.belonging(likeness)[..., 2] * covered
        body = zones.disc + zones.rim
        # Softened, so that the peak is the middle of a long streak rather than anywhere along it.
        kernel = cv2.GaussianBlur(body, (0, 0), likeness.outline.mean_radius_mm / 2.5)
        score = cv2.matchTemplate(streak, kernel - _SURROUND_WEIGHT * zones.surround, cv2.TM_CCORR)
        at, under = self._peak(cast(Floats, score), zones.half)
        quality = float((streak[under] * body).sum()) / likeness.full_evidence
        tint = (covered[under] * (1 - zones.surround)).ravel() @ (self.tones[under].reshape(-1, 3) - NEUTRAL)[:, 1:]
        around = self._surround(likeness, at, under)
        crowding, spill = float(around.sum()), float((around * streak[under]).sum())
        discord = _discord(tint, likeness.tint)
        return Fit(likeness, at, False, min(quality, 1.0), crowding - spill, spill, discord)

    def vacancy(self, likeness: Likeness, at: Point) -> float:
        """The share of a piece's disc, were it there, through which the table shows."""
        zones, (column, row) = likeness.zones, self.pixel(at)
        bare = cv2.getRectSubPix(self.bare, zones.disc.shape, (column, row))
        return float((bare * zones.disc).sum() / zones.disc.sum())

    def _claim(self, other: Footprint) -> None:
        column, row = self.pixel(other.apparent)
        radius = other.likeness.outline.mean_radius_mm + 0.5
        cv2.circle(self.unclaimed, (round(16 * column), round(16 * row)), round(16 * radius), (0,), -1, shift=4)
        if not other.likeness.ball:
            paint_figure(self.unclaimed, (column, row), lean_mm(self.view.plan.camera, other.apparent))

    def _peak(self, score: Floats, half: int) -> tuple[Point, tuple[slice, slice]]:
        column, row = cv2.minMaxLoc(score)[3]
        at = self.point(half + _summit(score[row], column), half + _summit(score[:, column], row))
        return at, (slice(row, row + 2 * half + 1), slice(column, column + 2 * half + 1))

    def _surround(self, likeness: Likeness, at: Point, under: tuple[slice, slice]) -> Floats:
        """What lies in the ring around a piece, other than its own figure, as shares of the ring."""
        zones = likeness.zones
        around = (1 - self.bare[under]) * self.unclaimed[under] * zones.surround / zones.surround.sum()
        if not likeness.ball:
            paint_figure(around, (zones.half, zones.half), lean_mm(self.view.plan.camera, at))
        return cast(Floats, around)


def _summit(scores: Floats, best: int) -> float:
    """The top of the parabola through the best score and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return best
    before, top, after = scores[best - 1 : best + 2].tolist()
    bend = before - 2 * top + after
    return float(best + (before - after) / (2 * bend)) if bend < 0 else best


def _discord(seen: Floats, expected: Floats) -> float:
    """The distance between two colours, once any ordinary difference in lighting is taken out."""
    size = float(expected @ expected) + 1e-6
    light = min(max(float(seen @ expected) / size, 0.55), 1.25)
    miss = seen - light * expected
    return math.sqrt(float(miss @ miss) / size) / light
