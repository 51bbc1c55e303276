"""The detector: fits one kind of piece, by its colours, to a small square of the plan."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.compiled import (
    Bytes2,
    Bytes3,
    BytesView2,
    Doubles1,
    Doubles2,
    Floats2,
    Floats3,
    FloatsView2,
    compiled,
    inlined,
    prefetch,
)
from referee.table import Point
from referee.vision.camera.plan import Floats
from referee.vision.camera.sampling import bilinear
from referee.vision.detection.appearance import Appearance, lean_mm, paint_figure, signature_of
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

_Claim = tuple[tuple[float, float], float, Point | None]
"""A known piece's pixel and radius, and the lean of its figure."""


@dataclass(frozen=True, slots=True, eq=False)
class Footprint:
    """A piece whose place is known, and which so cannot be mistaken for another."""

    apparent: Point
    appearance: Appearance


class Fit(NamedTuple):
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
        (x, y), reach = around, half_mm + _NEIGHBOUR_MM
        near = [
            each for each in known if abs(each.apparent.x - x) < reach and abs(each.apparent.y - y) < reach
        ]
        self.unclaimed = _unclaimed(len(self.bare), *map(self._claim, near))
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
        zones, belongs, outline = appearance.zones, self.belonging(appearance), appearance.outline
        planes = _evidence(belongs, self.bare, self.unclaimed)
        at, top, left = self._peak(zones.sharp_kernel.over(planes), zones.half)
        evidence, mute = _testimony(
            planes, belongs, self.bare, self.painted, top, left, zones.rim, zones.disc
        )
        quality = evidence / max(appearance.full_evidence - mute, _LEAST_TELLING * appearance.full_evidence)
        discord, detail = _likeness(self.tones, top, left, zones.means, appearance.signatures)
        if outline.oval:
            least = _LEAST_OVALITY * (1 - outline.short_mm / outline.long_mm)
            character = _ovality(belongs, self.covered, top, left, zones.harmonics) / least
        else:
            character = 1.0 if appearance.ball else detail / (_LEAST_DETAIL * appearance.detail)
        figure = appearance.figure(self.view.plan.camera, at)
        crowding, spill = _surround(belongs, self.covered, top, left, zones.surround, figure)
        return Fit(appearance, at, True, quality, crowding, spill, discord, max(1 - character, 0))

    def fit_streak(self, appearance: Appearance) -> Fit:
        """The best fit of a piece that is blurred by its speed."""
        zones, streak = appearance.zones, _streak(self.belonging(appearance), self.covered)
        at, top, left = self._peak(zones.streak_kernel.over(streak), zones.half)
        evidence, painted_mm2 = _streak_testimony(streak, self.painted, top, left, zones.body)
        painted = painted_mm2 / zones.area_mm2
        showing = max(1 - painted, _LEAST_SHOWING)
        quality = evidence / (appearance.full_evidence * showing)
        discord = _tint_discord(
            self.tones, self.covered, top, left, zones.within_surround, appearance.tint, showing
        )
        figure = appearance.figure(self.view.plan.camera, at)
        crowding, spill = _surround(streak, self.covered, top, left, zones.surround, figure)
        veiled = appearance.ball and painted > _VEILED
        return Fit(appearance, at, False, min(quality, 1.0), crowding - spill, spill, discord, veiled=veiled)

    def streak_middle(self, appearance: Appearance, near: Point, half_blur: complex) -> Point:
        """The centre of a streak that runs through `near`, and at most `half_blur` either way."""
        streak = _streak(self.belonging(appearance), self.covered)[0]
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
        detail = fit.appearance.zones.detail(self.tones[under])
        mismatch = math.log((detail + _NOISY_DETAIL) / (fit.appearance.detail + _NOISY_DETAIL))
        bins, camera = self._bins[under].copy(), self.view.plan.camera
        return fit.appearance.surprise(bins, camera, fit.apparent, shirt=shirt) + mismatch**2

    def vacancy(self, appearance: Appearance, at: Point) -> float:
        """The share of a piece's disc, were it there, through which the table shows."""
        return _centred_overlap(self.bare, *self.pixel(at), appearance.zones.means[0])

    def _claim(self, other: Footprint) -> _Claim:
        lean = None if other.appearance.ball else lean_mm(self.view.plan.camera, other.apparent)
        return self.pixel(other.apparent), other.appearance.outline.mean_radius_mm + 0.5, lean

    def _peak(self, score: Floats, half: int) -> tuple[Point, int, int]:
        """The best place, and the top and left of the zones' square there."""
        left, top, right, down = _summit(score)
        return self.point(half + left + right, half + top + down), top, left


@lru_cache(maxsize=32)
def _unclaimed(side: int, *claims: _Claim) -> Floats:
    """1 where no known piece is. It is shared, since frame after frame looks among the same resting ones."""
    unclaimed = np.ones((side, side), np.float32)
    for (column, row), radius, lean in claims:
        cv2.circle(unclaimed, (round(16 * column), round(16 * row)), round(16 * radius), (0,), -1, shift=4)
        if lean:
            paint_figure(unclaimed, (column, row), lean)
    return unclaimed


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
def _streak(belongs: Floats3, covered: Floats2) -> Floats3:
    """One plane: how much each pixel speaks for a piece's streak."""
    streak, own, free = np.empty(covered.size, np.float32), belongs[2].reshape(-1), covered.reshape(-1)
    for n in range(len(streak)):
        streak[n] = own[n] * free[n]
    return streak.reshape(1, len(covered), -1)


@inlined
def _overlap(picture: NDArray[Any], top: int, left: int, zone: Floats2) -> float:
    """The sum of a picture, weighted by a zone whose corner is at that pixel."""
    total = 0.0
    for row in range(len(zone)):
        for n in range(len(zone)):
            total += picture[np.uint64(top + row), np.uint64(left + n)] * zone[row, n]
    return total


@compiled
def _centred_overlap(picture: Floats2, column: float, row: float, zone: Floats2) -> float:
    """Likewise, with the zone's middle at a place between pixels."""
    total, half = 0.0, len(zone) // 2
    for down in range(len(zone)):
        for n in range(len(zone)):
            if zone[down, n]:
                total += zone[down, n] * bilinear(picture, column - half + n, row - half + down)
    return total


@compiled
def _testimony(
    evidence: Floats3,
    belongs: Floats3,
    bare: Floats2,
    painted: BytesView2,
    top: int,
    left: int,
    rim: Floats2,
    disc: Floats2,
) -> tuple[float, float]:
    """The evidence for a piece there, and what it cannot give for being the colour of the paint under it."""
    for row in range(len(rim)):
        prefetch(painted, top + row, left)
    given, mute = _overlap(evidence[0], top, left, rim) + _overlap(evidence[1], top, left, disc), 0.0
    for row in range(len(rim)):
        for n in range(len(rim)):
            y, x = np.uint64(top + row), np.uint64(left + n)
            if painted[y, x]:
                mute += bare[y, x] * (belongs[0, y, x] * rim[row, n] + belongs[1, y, x] * disc[row, n])
    return given, mute


@compiled
def _streak_testimony(
    streak: Floats3, painted: BytesView2, top: int, left: int, body: Floats2
) -> tuple[float, float]:
    """The evidence for a streak there, and the area of paint under it."""
    return _overlap(streak[0], top, left, body), _overlap(painted, top, left, body)


@compiled
def _likeness(
    tones: Bytes3, top: int, left: int, means: Floats3, signatures: Doubles2
) -> tuple[float, float]:
    """The discord of a piece there, with the finish that suits it best, and its detail."""
    side = means.shape[1]
    seen, detail = signature_of(tones[top : top + side, left : left + side], means)
    discord = _discord(seen, signatures[0], 1.0)
    for finish in range(1, len(signatures)):
        discord = min(discord, _discord(seen, signatures[finish], 1.0) + _GLOSS_DISCORD)
    return discord, detail


@compiled
def _ovality(belongs: Floats3, covered: Floats2, top: int, left: int, harmonics: Floats3) -> float:
    """How much further what is in a rim's colours reaches one way than across. Anything round has none."""
    straight = slanting = 0.0
    for row in range(harmonics.shape[1]):
        for n in range(harmonics.shape[2]):
            y, x = np.uint64(top + row), np.uint64(left + n)
            straight += belongs[0, y, x] * covered[y, x] * harmonics[0, row, n]
            slanting += belongs[0, y, x] * covered[y, x] * harmonics[1, row, n]
    return math.hypot(straight, slanting)


@compiled
def _surround(
    own: Floats3, covered: Floats2, top: int, left: int, ring: Floats2, figure: Bytes2
) -> tuple[float, float]:
    """The shares of a ring that are covered, and so in the first of `own`. The piece's figure is left out."""
    crowding = spill = 0.0
    for row in range(len(ring)):
        for n in range(len(ring)):
            y, x = np.uint64(top + row), np.uint64(left + n)
            around = covered[y, x] * ring[row, n] * np.float32(figure[row, n] == 0)
            crowding, spill = crowding + around, spill + around * own[0, y, x]
    return crowding, spill


@compiled
def _tint_discord(
    tones: Bytes3, covered: Floats2, top: int, left: int, zone: Floats2, tint: Doubles1, showing: float
) -> float:
    """How far the total whiteness and hue of what covers a zone are from that share of a piece's."""
    whiteness = hue = 0.0
    for row in range(len(zone)):
        for n in range(len(zone)):
            y, x = np.uint64(top + row), np.uint64(left + n)
            whiteness += covered[y, x] * zone[row, n] * (tones[y, x, 1] - 128.0)
            hue += covered[y, x] * zone[row, n] * (tones[y, x, 2] - 128.0)
    return _discord((whiteness, hue), tint, showing)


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


@inlined
def _discord(seen: Any, colour: Doubles1, share: float) -> float:
    """How far a colour is from a share of another, once any ordinary difference in lighting is taken out."""
    size, shared, miss = 1e-6, 0.0, 0.0
    for n in range(len(seen)):
        size, shared = size + (share * colour[n]) ** 2, shared + seen[n] * share * colour[n]
    light = min(max(shared / size, _LIGHTING[0]), _LIGHTING[1])
    for n in range(len(seen)):
        miss += (seen[n] - light * share * colour[n]) ** 2
    return math.sqrt(miss / size) / light
