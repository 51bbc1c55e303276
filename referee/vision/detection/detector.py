"""The detector: fits one kind of piece, by its colours, to a small square of the plan."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from referee.compiled import (
    BytesView2,
    BytesView3,
    Doubles1,
    Floats2,
    Floats3,
    FloatsView2,
    compiled,
    inlined,
)
from referee.table import Point
from referee.vision.camera.plan import Floats
from referee.vision.detection.appearance import Appearance, lean_mm, paint_figure
from referee.vision.detection.colours import colour_bins
from referee.vision.detection.hands import Hands
from referee.vision.detection.illumination import View

PLAIN = 0.5
"""The merit of a fit that needs no second opinion."""
_SPILL_COST, _DISCORD_COST, _BLANK_COST = 1.2, 0.7, 0.4
"""So that a finger in a base's colours, which spills by a third and has no detail, is far from plain."""
_ROUND_COST = 0.6
"""So that a base in a rugby ball's colours is not plainly that ball."""
_BEST_STREAK = 0.65
"""A streak shows no shape, so it ranks below any good sharp fit."""
_STREAK_SPILL = 0.4
"""A streak fills this much of its own ring."""
_STREAK_SPILL_COST, _STREAK_DISCORD_COST, _CROWDING_COST = 0.4, 0.5, 0.3
_LIGHTING = (0.55, 1.25)
"""From under a hand to directly under the lamp."""
_GLOSS_DISCORD = 0.1
"""What it costs to put a difference of colour down to gloss."""
_LEAST_TELLING = 0.6
"""Two lines that meet cover no more than the rest of a piece. A net, which covers more, is not excused."""
_NEIGHBOUR_MM = 30
"""A figure can lean into the square from this far outside it."""
_LEAST_DETAIL = 0.6
"""Of the usual: a figure facing another way, or in shadow, still shows this much."""
_LEAST_OVALITY = 0.25
"""For each unit of an oval's flattening. A base in a rugby ball's colours seldom has a third of this."""
_NOISY_DETAIL = 0.04
"""What noise and a highlight give a plain ball."""
_VEILED = 0.3
"""More of a ball than any one line could account for."""
_LEAST_SHOWING = 0.4
"""About this much of a ball shows through the net."""


@dataclass(frozen=True, slots=True, eq=False)
class Footprint:
    """A piece whose place is known, and which so cannot be mistaken for another."""

    apparent: Point
    appearance: Appearance


@dataclass(frozen=True, slots=True)
class Fit:
    """The best place in a detector's square for one kind of piece."""

    appearance: Appearance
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
    blankness: float = 0.0
    """From 0 to 1, how much is missing of the detail that a figure gives a base, or of an oval's shape."""
    veiled: bool = False
    """It is a ball, and much of it is behind the net."""

    @property
    def merit(self) -> float:
        """About 1 for a piece in plain view, and 0 or less for anything else."""
        if self.sharp:
            blank = (_ROUND_COST if self.appearance.outline.oval else _BLANK_COST) * self.blankness
            faults = _SPILL_COST * self.spill + _DISCORD_COST * self.discord + blank
            return min(self.quality, 1.0) - faults
        spill = max(self.spill - _STREAK_SPILL, 0)
        faults = (
            _STREAK_SPILL_COST * spill + _STREAK_DISCORD_COST * self.discord + _CROWDING_COST * self.crowding
        )
        return _BEST_STREAK * self.quality - faults


class Detector:
    """Fits pieces to one square of one frame, leaving out the pixels of the `known` ones."""

    def __init__(
        self,
        view: View,
        around: Point,
        half_mm: int,
        known: Iterable[Footprint] = (),
        hands: Hands | None = None,
    ) -> None:
        self.view = view
        self.part = view.plan.sheet.square(around, half_mm)
        self._corner = view.plan.sheet.point(self.part[1].start, self.part[0].start)
        self.tones = view.tones(view.plan.part(*self.part))
        self.bare = view.background.showing(self.tones, self.part)
        self._bins = colour_bins(self.tones)
        self._on_hands = hands.density(self._corner, self._bins) if hands else None
        self._belonging: dict[Appearance, Floats] = {}
        self.painted = view.background.painted[self.part]
        self.unclaimed = np.ones(self.bare.shape, np.float32)
        (around_x, around_y), reach = around, half_mm + _NEIGHBOUR_MM
        for other in known:
            x, y = other.apparent
            if abs(x - around_x) < reach and abs(y - around_y) < reach:
                self._claim(other)
        self.covered = _covered(self.bare, self.unclaimed)
        """Neither the table nor a known piece."""

    def pixel(self, at: Point) -> tuple[float, float]:
        return at.x - self._corner.x, self._corner.y - at.y

    def point(self, column: float, row: float) -> Point:
        return Point(self._corner.x + column, self._corner.y - row)

    def belonging(self, appearance: Appearance) -> Floats:
        if appearance not in self._belonging:
            self._belonging[appearance] = appearance.belonging(self._bins, self._on_hands)
        return self._belonging[appearance]

    def fit_sharp(self, appearance: Appearance) -> Fit:
        """The best fit of a piece that shows its rim and disc."""
        zones, belongs = appearance.zones, self.belonging(appearance)
        rim, disc = _evidence(belongs, self.bare, self.unclaimed)
        at, under = self._peak(zones.rim_kernel.over(rim) + zones.disc_kernel.over(disc), zones.half)
        evidence = _overlap(rim[under], zones.rim) + _overlap(disc[under], zones.disc)
        (seen, detail), as_rim = zones.read(self.tones[under]), belongs[0][under]
        if appearance.outline.oval:
            least = _LEAST_OVALITY * (1 - appearance.outline.short_mm / appearance.outline.long_mm)
            character = zones.ovality(as_rim * self.covered[under]) / least
        else:
            character = 1.0 if appearance.ball else detail / (_LEAST_DETAIL * appearance.detail)
        crowding, spill = self._surround(appearance, at, under, as_rim)
        discord = _discord(seen, appearance.signature)
        if discord > _GLOSS_DISCORD:
            glossed = min(_discord(seen, other) for other in appearance.other_signatures)
            discord = min(discord, glossed + _GLOSS_DISCORD)
        mute = _mute(as_rim, belongs[1][under], self.bare[under], self.painted[under], zones.rim, zones.disc)
        quality = evidence / max(appearance.full_evidence - mute, _LEAST_TELLING * appearance.full_evidence)
        return Fit(appearance, at, True, quality, crowding, spill, discord, max(1 - character, 0))

    def fit_streak(self, appearance: Appearance) -> Fit:
        """The best fit of a piece that is blurred by its speed."""
        zones = appearance.zones
        streak = self.belonging(appearance)[2] * self.covered
        at, under = self._peak(zones.streak_kernel.over(streak), zones.half)
        painted = _overlap(self.painted[under].astype(np.float32), zones.body) / zones.area_mm2
        showing = max(1 - painted, _LEAST_SHOWING)
        quality = _overlap(streak[under], zones.body) / (appearance.full_evidence * showing)
        tint = _tint(self.tones[under], self.covered[under], zones.within_surround)
        discord = _discord(tint, appearance.tint * showing)
        crowding, spill = self._surround(appearance, at, under, streak[under])
        veiled = appearance.ball and painted > _VEILED
        return Fit(appearance, at, False, min(quality, 1.0), crowding - spill, spill, discord, veiled=veiled)

    def streak_middle(self, appearance: Appearance, near: Point, half_blur: complex) -> Point:
        """The centre of a streak that runs through `near`, and at most `half_blur` either way."""
        streak = self.belonging(appearance)[2] * self.covered
        middle = complex(*self.pixel(near))
        width = round(appearance.outline.long_mm) + 4
        for _ in range(2):
            tail, head = middle - half_blur.conjugate(), middle + half_blur.conjugate()
            lane = np.zeros_like(streak)
            cv2.line(
                lane, (round(tail.real), round(tail.imag)), (round(head.real), round(head.imag)), (1,), width
            )
            moments = cv2.moments(streak * lane)
            if moments["m00"] < 1:
                return near
            middle = complex(moments["m10"], moments["m01"]) / moments["m00"]
        return self.point(middle.real, middle.imag)

    def surprise(self, fit: Fit, *, shirt: bool) -> float:
        """How unlikely a fit's exact colours are.

        Slower than merit, and spoilt by anything in the way, but better at telling look-alikes apart.
        """
        column, row = map(round, self.pixel(fit.apparent))
        half = fit.appearance.zones.half
        under = slice(row - half, row + half + 1), slice(column - half, column + half + 1)
        lean = lean_mm(self.view.plan.camera, fit.apparent)
        _, detail = fit.appearance.zones.read(self.tones[under])
        mismatch = math.log((detail + _NOISY_DETAIL) / (fit.appearance.detail + _NOISY_DETAIL))
        return fit.appearance.surprise(self._bins[under], lean, shirt=shirt) + mismatch**2

    def vacancy(self, appearance: Appearance, at: Point) -> float:
        """The share of a piece's disc, were it there, through which the table shows."""
        zones, (column, row) = appearance.zones, self.pixel(at)
        bare = cv2.getRectSubPix(self.bare, zones.disc.shape, (column, row))
        return _overlap(cast(Floats, bare), zones.means[0])

    def _claim(self, other: Footprint) -> None:
        column, row = self.pixel(other.apparent)
        radius = other.appearance.outline.mean_radius_mm + 0.5
        cv2.circle(
            self.unclaimed, (round(16 * column), round(16 * row)), round(16 * radius), (0,), -1, shift=4
        )
        if not other.appearance.ball:
            paint_figure(self.unclaimed, (column, row), lean_mm(self.view.plan.camera, other.apparent))

    def _peak(self, score: Floats, half: int) -> tuple[Point, tuple[slice, slice]]:
        column, row, right, down = _summit(score)
        at = self.point(half + column + right, half + row + down)
        return at, (slice(row, row + 2 * half + 1), slice(column, column + 2 * half + 1))

    def _surround(
        self, appearance: Appearance, at: Point, under: tuple[slice, slice], own: Floats
    ) -> tuple[float, float]:
        """Shares of a piece's ring that are covered, and in its `own` colours. Its figure is left out."""
        zones = appearance.zones
        around = self.covered[under] * zones.surround
        if not appearance.ball:
            paint_figure(around, (zones.half, zones.half), lean_mm(self.view.plan.camera, at))
        return cv2.sumElems(around)[0], _overlap(around, own)


@compiled
def _covered(bare: Floats2, unclaimed: Floats2) -> Floats2:
    covered, table, free = np.empty(bare.size, np.float32), bare.reshape(-1), unclaimed.reshape(-1)
    for n in range(len(covered)):
        covered[n] = free[n] - table[n] * free[n]
    return covered.reshape(bare.shape)


@compiled
def _evidence(belongs: Floats3, bare: Floats2, unclaimed: Floats2) -> Floats3:
    """How much each pixel speaks for a piece's rim and for its disc, and against the bare table."""
    own, table, free = belongs.reshape(len(belongs), -1), bare.reshape(-1), unclaimed.reshape(-1)
    evidence = np.empty((2, bare.size), np.float32)
    for zone in range(2):
        for n in range(len(table)):
            evidence[zone, n] = (own[zone, n] - table[n]) * free[n]
    return evidence.reshape(2, len(bare), -1)


@compiled
def _overlap(one: FloatsView2, other: FloatsView2) -> float:
    total = 0.0
    for row in range(len(one)):
        for n in range(one.shape[1]):
            total += one[row, n] * other[row, n]
    return total


@compiled
def _mute(
    as_rim: FloatsView2,
    as_disc: FloatsView2,
    bare: FloatsView2,
    painted: BytesView2,
    rim: Floats2,
    disc: Floats2,
) -> float:
    """The evidence that a piece cannot give, because it is the colour of the paint under it."""
    mute = 0.0
    for row in range(len(bare)):
        for n in range(bare.shape[1]):
            if painted[row, n]:
                mute += bare[row, n] * (as_rim[row, n] * rim[row, n] + as_disc[row, n] * disc[row, n])
    return mute


@compiled
def _tint(tones: BytesView3, covered: FloatsView2, zone: Floats2) -> Doubles1:
    """The total whiteness and hue of what covers a zone."""
    whiteness = hue = 0.0
    for row in range(len(zone)):
        for n in range(zone.shape[1]):
            whiteness += covered[row, n] * zone[row, n] * (tones[row, n, 1] - 128.0)
            hue += covered[row, n] * zone[row, n] * (tones[row, n, 2] - 128.0)
    return np.array([whiteness, hue])


@compiled
def _summit(scores: FloatsView2) -> tuple[int, int, float, float]:
    """The column and row of the best score, and how far from there the top of the hill is."""
    column = row = 0
    for down in range(len(scores)):
        for across in range(scores.shape[1]):
            if scores[down, across] > scores[row, column]:
                column, row = across, down
    return column, row, _off_peak(scores[row], column), _off_peak(scores[:, column], row)


@inlined
def _off_peak(scores: Floats, best: int) -> float:
    """By the parabola through the best score and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return 0.0
    before, top, after = float(scores[best - 1]), float(scores[best]), float(scores[best + 1])
    bend = before - 2 * top + after
    return (before - after) / (2 * bend) if bend < 0 else 0.0


@compiled
def _discord(seen: Doubles1, expected: Doubles1) -> float:
    """The distance between two colours, once any ordinary difference in lighting is taken out."""
    size, shared, miss = 1e-6, 0.0, 0.0
    for n in range(len(seen)):
        size, shared = size + expected[n] ** 2, shared + seen[n] * expected[n]
    light = min(max(shared / size, _LIGHTING[0]), _LIGHTING[1])
    for n in range(len(seen)):
        miss += (seen[n] - light * expected[n]) ** 2
    return math.sqrt(miss / size) / light
