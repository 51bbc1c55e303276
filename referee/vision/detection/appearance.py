"""The appearance model: what one kind of piece looks like, learnt from its portraits."""

import math
from functools import lru_cache
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.compiled import (
    Bytes2,
    BytesView3,
    Doubles1,
    Floats1,
    Floats2,
    Floats3,
    Floats4,
    Ints2,
    compiled,
    inlined,
    prefetch,
)
from referee.errors import InputError
from referee.table import FIGURE_HEIGHT_MM, RIM_HEIGHT_MM, Outline, Point, Team
from referee.table.camera import Camera
from referee.table.table import Look, Portrait
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.detection.background import Background, from_black
from referee.vision.detection.colours import colour_bins, density_of, other_finishes, streak_density
from referee.vision.detection.edge import Array, EdgeProfile, outline_radii, spokes_to_learn

_RANK = 5
"""Five separable terms give a disc or a ring to within a few per cent."""
_NO_WEIGHT = 1e-6
"""What rounding leaves in a term, beyond the edge of its disc."""

FIGURE_RADIUS_MM = 4.0
"""Half the width of a figure, averaged over the ways it can face."""

_STRAY_DENSITY = 1e-5
"""The chance of any one colour on a pixel that is not the piece's own: a figure, a shadow, a neighbour."""
_HAND_ODDS = 3.0
"""Within the mask of a hand, a pixel is this much likelier to be the hand than a piece beside it."""
_EDGE_MM = 0.7
"""Pixels this near an edge are mixtures, and teach nothing about either side."""
_DISC_SHARES, _USUAL_DISC_SHARE = np.arange(0.6, 0.81, 0.02), 0.7
"""An inner disc's width, as a share of its base's."""
_BLED_RADII = 1.2
_TIPS_MM = (1.0, 1.5)
"""Beyond an oval's waist and beyond its ends, allowing for blur: between them, only its tips show."""
_BESIDE_MM = 35
_SURROUND_MM = (2.0, 5.0)
_SHARP_MM_PER_PX, _BLEED_PX = 1.4, 3.0
"""In a coarser picture than this, colour bleeds into the ring around a piece, so the ring is moved out."""
_PORTRAIT_HALF_MM = 24
_WALL_MM = RIM_HEIGHT_MM / 2
"""A base is a bowl, so only about the upper half of its wall is as wide as its rim."""
_LEAST_CONSPICUOUS = 0.5
"""The share of a base that is its inner disc."""
_SURROUND_WEIGHT = 0.5
"""How much it counts that a piece ends where it should. Without it, a tan ball fits anywhere on a hand."""


class Kernel:
    """A square filter for each plane of a picture, as a few separable terms so that it is quick to slide."""

    def __init__(self, *weights: Floats) -> None:
        parts = map(np.linalg.svd, weights)
        terms = [[(down * strengths).T[:_RANK], across[:_RANK]] for down, strengths, across in parts]
        self._terms = np.array(terms, np.float32)

    def over(self, planes: Floats) -> Floats:
        """The score, summed over the planes, of each place at which the kernel fits inside a picture."""
        return _slide(planes, self._terms)


class Zones:
    """Masks over a square centred on a piece, and the kernels that look for it."""

    def __init__(self, outline: Outline, disc_share: float, camera: Camera, *, ball: bool) -> None:
        """From a tripod a ball looks longer, and a base shows its near wall. Both are taken as mid-pitch."""
        mm_per_px, slope = camera.mm_per_px(Point(0, 0)), complex(*camera.slope(Point(0, 0))).conjugate()
        stretch, wall = (math.hypot(1, abs(slope)), 0j) if ball else (1.0, -slope * _WALL_MM)
        near, far = (
            outline.long_mm / 2 + gap + _BLEED_PX * max(mm_per_px - _SHARP_MM_PER_PX, 0)
            for gap in _SURROUND_MM
        )
        self.half = half = min(math.ceil(far + outline.short_mm / 2 * (stretch - 1)), _PORTRAIT_HALF_MM)
        down, right = np.mgrid[-half : half + 1, -half : half + 1]
        turned = (right + 1j * down) * np.exp(-1j * np.angle(slope))
        rounded = turned.real / stretch + 1j * turned.imag
        radius = np.abs(rounded).astype(np.float32)
        to_wall = np.minimum(radius, np.abs(right + 1j * down - wall)).astype(np.float32) if wall else radius

        def within(limit_mm: float, distance: Floats = radius) -> Floats:
            return cast(Floats, np.clip(limit_mm - distance + 0.5, 0, 1))

        self.body = within(outline.mean_radius_mm)
        self.area_mm2 = float(self.body.sum())
        self.disc = within(outline.mean_radius_mm * disc_share)
        self.rim = self.body - self.disc
        self.inner = within(outline.short_mm / 2 - _EDGE_MM)
        self.within_surround = within(near, to_wall)
        surround = within(far, to_wall) - self.within_surround
        self.surround = cast(Floats, surround / surround.sum())
        self.means = np.stack([zone / zone.sum() for zone in (self.disc, self.rim)])
        """The weights that give the mean of the disc and of the rim."""

        tips = (radius > outline.short_mm / 2 + _TIPS_MM[0]) & (radius <= outline.long_mm / 2 + _TIPS_MM[1])
        harmonic = tips * np.exp(2j * np.angle(rounded)) / tips.sum()
        self.harmonics = np.array([harmonic.real, harmonic.imag], np.float32)
        """The weights that show how much further a shape reaches one way than across."""

        self.sharp_kernel = Kernel(self.rim - _SURROUND_WEIGHT * surround, self.disc)
        # Softened, so that the peak is the middle of a long streak rather than anywhere along it.
        soft = cv2.GaussianBlur(self.body, (0, 0), outline.mean_radius_mm / 2.5)
        self.streak_kernel = Kernel(cast(Floats, soft - _SURROUND_WEIGHT * surround))

    def detail(self, tones: Bytes) -> float:
        """How much the brightness of a square varies over the disc, as a share of that brightness."""
        return _detail(tones, self.means)


class Appearance:
    """The appearance model of one kind of piece: the colours of its rim, its disc and its streak at speed."""

    def __init__(self, look: Look, background: Background, camera: Camera, team: Team | None) -> None:
        self.outline, self.team = look.outline, team
        self.ball = ball = team is None
        self.count = len(look.portraits)
        """How many lined up. Any more, beyond the lines, are spares."""
        self.height_mm = look.outline.short_mm / 2 if ball else RIM_HEIGHT_MM
        tones = np.concatenate(
            [from_black(background.tones(p.picture)).reshape(-1, 3) for p in look.portraits]
        )
        radius = np.concatenate([_radii(p, look.outline).ravel() for p in look.portraits])
        clear = np.concatenate([self._clear_of_figure(p, camera).ravel() for p in look.portraits])
        edge = _EDGE_MM / look.outline.mean_radius_mm
        on_piece = clear & (radius < 1 - edge)
        disc_share = _USUAL_DISC_SHARE if ball else _disc_share(tones[on_piece], radius[on_piece])
        self.zones = Zones(look.outline, disc_share, camera, ball=ball)
        if any(len(p.picture) < 2 * self.zones.half + 1 for p in look.portraits):
            raise InputError("The table's portraits of its pieces are too small to learn. Calibrate again.")

        # A ball rolls, so any of its colours may turn up anywhere on it.
        rim = tones[on_piece if ball else on_piece & (radius > disc_share + edge / 2)]
        disc = tones[on_piece if ball else on_piece & (radius < disc_share - edge / 2)]
        if not (len(rim) and len(disc)):
            raise InputError(
                f"A base {look.outline.short_mm:g} mm across shows too little beside its figure to learn its "
                "colours. Check the size of the bases, and calibrate again."
            )
        dice = np.random.default_rng(0)
        *zones, (figure, _) = (
            density_of(zone, background, dice, flat=not ball)
            for zone in (rim, disc, disc if ball else tones[~clear])
        )
        densities, rare = zip(*zones, streak_density(tones[radius < 1], background, dice), strict=True)
        self.densities = np.stack([*densities, figure], -1).astype(np.float32)
        """For each colour, its share of the rim, the disc, the streak and the figure."""
        self.rarest = np.array(rare, np.float32)
        usual = np.array(
            [tones[radius < disc_share].mean(0), tones[(radius > disc_share) & (radius < 1)].mean(0)], float
        )
        self.signatures = np.reshape([usual, *other_finishes(usual, background)], (-1, usual.size))
        """The mean tones of disc and rim: as they were set up, and then with more gloss or less."""
        self.tint = tones[radius < _BLED_RADII, 1:].sum(0, float) / len(look.portraits)
        """The total colour that is not the cloth's. Blur spreads it but does not change it."""
        self.full_evidence = float(np.median([self._evidence(p, background) for p in look.portraits]))
        self.camouflaged = self.full_evidence < _LEAST_CONSPICUOUS * self.zones.area_mm2
        """So much of it is the cloth's colour that a glance over the table may miss it."""
        self.detail = float(
            np.median([self.zones.detail(self._square(p, background)) for p in look.portraits])
        )
        spokes = [
            spokes_to_learn(background.tones(p.picture), self.radii(camera, p.at, p.heading_rad))
            for p in look.portraits
        ]
        self.edge = EdgeProfile(np.concatenate(spokes), camera.mm_per_px(Point(0, 0)), ball=ball)

    def radii(self, camera: Camera, apparent: Point, heading_rad: float) -> Array:
        """Its outline in the plan view, on each spoke."""
        x, y, z = camera.position_mm
        slope = ((apparent.x - x) / z, (apparent.y - y) / z) if self.ball else (0.0, 0.0)
        return outline_radii(self.outline, heading_rad, slope)

    def belonging(self, bins: Ints2, on_hands: Floats | None = None) -> Floats:
        """Three planes, from 0 to 1: could each pixel be the rim, the disc, the streak?

        `on_hands` is how common its colour is on a hand that may be there, which then has a rival claim.
        """
        on_hands = np.zeros(bins.shape, np.float32) if on_hands is None else on_hands
        return _belonging(bins, on_hands, self.densities, self.rarest)

    def surprise(self, bins: Ints2, camera: Camera, apparent: Point, *, shirt: bool) -> float:
        """The mean of minus the log probability of a square of colours, were this piece in its middle.

        With `shirt` the figure counts too, which helps to tell apart two teams whose bases are much alike.
        """
        zones, figure = self.zones, self.figure(camera, apparent)
        return _surprise(bins, self.densities, zones.inner, zones.rim, zones.disc, figure, shirt)

    def figure(self, camera: Camera, apparent: Point) -> Bytes:
        """1 where its figure would hide the square of its zones, were it there. The mask is shared."""
        if self.ball:
            return _figure(self.zones.half, None)
        right, up = lean_mm(camera, apparent)
        return _figure(self.zones.half, (round(right), round(up)))

    def _clear_of_figure(self, portrait: Portrait, camera: Camera) -> NDArray[np.bool_]:
        mask = np.ones(portrait.picture.shape[:2], np.uint8)
        if not self.ball:
            middle = len(mask) // 2
            paint_figure(mask, (middle, middle), lean_mm(camera, portrait.at))
        return mask.astype(bool)

    def _square(self, portrait: Portrait, background: Background) -> Bytes:
        half, middle = self.zones.half, len(portrait.picture) // 2
        inner = slice(middle - half, middle + half + 1)
        return background.tones(portrait.picture)[inner, inner]

    def _evidence(self, portrait: Portrait, background: Background) -> float:
        tones = self._square(portrait, background).copy()
        # Beside the piece, since the ball's own place has the halfway line through it.
        beside = Point(portrait.at.x + self.ball * _BESIDE_MM, portrait.at.y)
        bare = background.showing(tones, background.sheet.square(beside, self.zones.half))
        belongs = self.belonging(colour_bins(tones))
        rim, disc = (belongs[zone] - bare for zone in (0, 1))
        return max(float(np.vdot(rim, self.zones.rim) + np.vdot(disc, self.zones.disc)), 1.0)


def lean_mm(camera: Camera, apparent: Point) -> Point:
    """From the middle of a base to its figure's head, as they appear in the plan view."""
    x, y, z = camera.position_mm
    share = (FIGURE_HEIGHT_MM - RIM_HEIGHT_MM) / (z - FIGURE_HEIGHT_MM)
    return Point((apparent.x - x) * share, (apparent.y - y) * share)


def paint_figure(mask: Bytes | Floats, base_px: tuple[float, float], lean: Point) -> None:
    """Zero the part of a plan-view mask that the figure on that base hides."""
    column, row = base_px
    feet, head = (round(column), round(row)), (round(column + lean.x), round(row - lean.y))
    cv2.line(mask, feet, head, (0,), round(2 * FIGURE_RADIUS_MM) - 1)


@lru_cache(maxsize=1024)
def _figure(half: int, lean: tuple[int, int] | None) -> Bytes:
    clear = np.ones((2 * half + 1,) * 2, np.uint8)
    if lean:
        paint_figure(clear, (half, half), Point(*lean))
    return 1 - clear


@inlined
def belongs(density: Any, rarest: Any, on_hands: Any) -> Any:
    """From 0 to 1: could a colour that is so common on a part of a piece, and on hands, be that part?"""
    return density / (density + np.float32(0.5) * rarest + np.float32(_HAND_ODDS) * on_hands)


@compiled
def _belonging(bins: Ints2, on_hands: Floats2, densities: Floats2, rarest: Floats1) -> Floats3:
    colours, rivals, planes = bins.reshape(-1), on_hands.reshape(-1), np.empty((3, bins.size), np.float32)
    for colour in colours:
        prefetch(densities, colour, 0)
    for n in range(len(colours)):
        own = np.uint32(colours[n])
        planes[0, n], planes[1, n], planes[2, n] = densities[own, 0], densities[own, 1], densities[own, 2]
    for zone in range(3):
        plane, rare = planes[zone], rarest[zone]
        for n in range(len(plane)):
            plane[n] = belongs(plane[n], rare, rivals[n])
    return planes.reshape(3, len(bins), -1)


@compiled
def _surprise(
    bins: Ints2, densities: Floats2, inner: Floats2, rim: Floats2, disc: Floats2, figure: Bytes2, shirt: bool
) -> float:
    total = weight = 0.0
    for row in range(len(bins)):
        for n in range(bins.shape[1]):
            base = 0.0 if figure[row, n] else inner[row, n]
            shares = base * rim[row, n], base * disc[row, n], 0.0, float(shirt * figure[row, n])
            for zone in range(len(shares)):
                if shares[zone]:
                    total -= shares[zone] * math.log(densities[bins[row, n], zone] + _STRAY_DENSITY)
                    weight += shares[zone]
    return total / weight


@compiled
def _detail(tones: BytesView3, means: Floats3) -> float:
    return signature_of(tones, means)[1]


@inlined
def signature_of(tones: BytesView3, means: Floats3) -> tuple[Doubles1, float]:
    """The mean tones of a square's disc and rim, and its `Zones.detail`."""
    signature, mean_square = np.zeros(6), 0.0
    for zone in range(2):
        level = whiteness = hue = 0.0
        for row in range(len(tones)):
            for n in range(tones.shape[1]):
                weight = means[zone, row, n]
                if weight:
                    level += weight * tones[row, n, 0]
                    whiteness += weight * (tones[row, n, 1] - 128.0)
                    hue += weight * (tones[row, n, 2] - 128.0)
                    mean_square += (zone == 0) * weight * float(tones[row, n, 0]) ** 2
        signature[3 * zone], signature[3 * zone + 1], signature[3 * zone + 2] = level, whiteness, hue
    return signature, math.sqrt(max(mean_square - signature[0] ** 2, 1.0)) / max(signature[0], 1.0)


@compiled
def _slide(planes: Floats3, terms: Floats4) -> Floats2:
    """The rows are run together, which makes long loops. What straddles two of them is cut off at the end."""
    (_, rows, columns), spare = planes.shape, terms.shape[3] - 1
    size = (rows - spare) * columns
    scores, down = np.zeros(size, np.float32), np.empty(size + spare, np.float32)
    for plane in range(len(planes)):
        for term in range(terms.shape[2]):
            down.fill(0)
            _add_filtered(down[:size], planes[plane].reshape(-1), terms[plane, 0, term], columns)
            _add_filtered(scores, down, terms[plane, 1, term], 1)
    return scores.reshape(-1, columns)[:, : columns - spare]


@inlined
def _add_filtered(total: Floats1, values: Floats1, weights: Floats1, stride: int) -> None:
    """The weights are applied four at a time, which quarters the passes over the total."""
    step, count = np.uint64(stride), np.uint64(len(total))
    for tap in range(0, len(weights) - 3, 4):
        a, b, c, d = weights[tap], weights[tap + 1], weights[tap + 2], weights[tap + 3]
        first = np.uint64(tap * stride)
        second, third, fourth = first + step, first + step + step, first + step + step + step
        for n in range(count * np.uint64(abs(a) + abs(b) + abs(c) + abs(d) > _NO_WEIGHT)):
            total[n] += (
                a * values[first + n]
                + b * values[second + n]
                + c * values[third + n]
                + d * values[fourth + n]
            )
    for tap in range(len(weights) // 4 * 4, len(weights)):
        a, first = weights[tap], np.uint64(tap * stride)
        for n in range(count * np.uint64(abs(a) > _NO_WEIGHT)):
            total[n] += a * values[first + n]


def _radii(portrait: Portrait, outline: Outline) -> NDArray[np.float64]:
    """Each pixel's distance from the centre, where the outline is at 1."""
    half = len(portrait.picture) // 2
    down, right = np.mgrid[-half : half + 1, -half : half + 1]
    turned = (right - 1j * down) * np.exp(-1j * portrait.heading_rad)
    return np.asarray(2 * np.hypot(turned.real / outline.long_mm, turned.imag / outline.short_mm))


def _disc_share(tones: Floats, radius: NDArray[np.float64]) -> float:
    """Where a base's inner disc ends: the radius that best parts its colours in two."""

    def scatter(share: float) -> float:
        inner = radius < share
        return sum(
            float(part.var(0).sum()) * len(part) for part in (tones[inner], tones[~inner]) if len(part)
        )

    return float(min(_DISC_SHARES, key=scatter))
