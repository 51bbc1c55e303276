"""The appearance model: what one kind of piece looks like, learnt from its portraits."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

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
_SURROUND_WEIGHT = 0.5
"""How much it counts that a piece ends where it should. Without it, a tan ball fits anywhere on a hand."""


class Kernel:
    """A square filter, approximated by a few separable terms so that it is quick to slide over a picture."""

    def __init__(self, weights: Floats) -> None:
        down, strengths, across = np.linalg.svd(weights)
        self._down, self._across = (down * strengths).T[:_RANK], across[:_RANK]
        self._matrices: dict[int, tuple[Floats, Floats]] = {}

    def over(self, picture: Floats) -> Floats:
        """The score of each place at which the kernel fits inside a square picture."""
        side = len(picture)
        if side not in self._matrices:
            down, across = (_sliding(terms, side) for terms in (self._down, self._across))
            stacked = down.transpose(1, 0, 2).reshape(-1, side)
            self._matrices[side] = stacked, np.concatenate(across, 1).T.copy()
        down, across = self._matrices[side]
        return (down @ picture).reshape(-1, _RANK * side) @ across


class Zones:
    """Masks over a square centred on a piece, and the kernels that look for it."""

    def __init__(self, outline: Outline, disc_share: float, mm_per_px: float) -> None:
        near, far = (
            outline.long_mm / 2 + gap + _BLEED_PX * max(mm_per_px - _SHARP_MM_PER_PX, 0)
            for gap in _SURROUND_MM
        )
        self.half = half = min(math.ceil(far), _PORTRAIT_HALF_MM)
        down, right = np.mgrid[-half : half + 1, -half : half + 1]
        radius = np.hypot(down, right).astype(np.float32)

        def within(limit_mm: float) -> Floats:
            return cast(Floats, np.clip(limit_mm - radius + 0.5, 0, 1))

        self.body = within(outline.mean_radius_mm)
        self.disc = within(outline.mean_radius_mm * disc_share)
        self.rim = self.body - self.disc
        self.inner = within(outline.short_mm / 2 - _EDGE_MM)
        self.within_surround = within(near)
        surround = within(far) - self.within_surround
        self.surround = cast(Floats, surround / surround.sum())
        self.means = np.stack([zone.ravel() / zone.sum() for zone in (self.disc, self.rim)])
        """Times a list of pixels, the mean of the disc and of the rim."""

        tips = (radius > outline.short_mm / 2 + _TIPS_MM[0]) & (radius <= outline.long_mm / 2 + _TIPS_MM[1])
        harmonic = tips * np.exp(2j * np.arctan2(down, right)) / tips.sum()
        self._second_harmonic = harmonic.astype(np.complex64)

        self.disc_kernel = Kernel(self.disc)
        self.rim_kernel = Kernel(self.rim - _SURROUND_WEIGHT * surround)
        # Softened, so that the peak is the middle of a long streak rather than anywhere along it.
        soft = cv2.GaussianBlur(self.body, (0, 0), outline.mean_radius_mm / 2.5)
        self.streak_kernel = Kernel(cast(Floats, soft - _SURROUND_WEIGHT * surround))

    def ovality(self, shape: Floats) -> float:
        """How much further a shape reaches one way than across. Anything round has none."""
        return float(abs(np.vdot(self._second_harmonic, shape)))

    def detail(self, tones: Floats) -> float:
        """How much the brightness varies over the disc, as a share of that brightness."""
        level = tones[:, 0]
        mean, mean_square = float(self.means[0] @ level), float(self.means[0] @ (level * level))
        return math.sqrt(max(mean_square - mean * mean, 1.0)) / max(mean, 1.0)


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
        self.zones = Zones(look.outline, disc_share, camera.mm_per_px(Point(0, 0)))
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
        density = np.stack(densities, -1)
        self._belonging: Floats = density / (density + np.array(rare, np.float32) / 2)
        self._rivalry: Floats = _HAND_ODDS / (density + np.array(rare, np.float32) / 2)
        self._surprise: Floats = -np.log(np.column_stack([density[:, :2], figure]) + _STRAY_DENSITY)
        self.signature = np.concatenate(
            [tones[radius < disc_share].mean(0), tones[(radius > disc_share) & (radius < 1)].mean(0)]
        )
        """The mean tones of disc and rim."""
        self.other_signatures = [
            each.ravel() for each in other_finishes(self.signature.reshape(2, 3), background)
        ]
        self.tint = tones[radius < _BLED_RADII, 1:].sum(0) / len(look.portraits)
        """The total colour that is not the cloth's. Blur spreads it but does not change it."""
        self.full_evidence = float(np.median([self._evidence(p, background) for p in look.portraits]))
        squares = (from_black(self._square(p, background)).reshape(-1, 3) for p in look.portraits)
        self.detail = float(np.median([self.zones.detail(square) for square in squares]))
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

    def belonging(self, bins: NDArray[np.intp], on_hands: Floats | None = None) -> Floats:
        """For each pixel, from 0 to 1: could it be the rim, the disc, the streak?

        `on_hands` is how common its colour is on a hand that may be there, which then has a rival claim.
        """
        belonging = self._belonging.take(bins, axis=0)
        if on_hands is not None:
            belonging /= 1 + self._rivalry.take(bins, axis=0) * cv2.merge([on_hands] * belonging.shape[-1])
        return belonging

    def surprise(self, bins: NDArray[np.intp], lean: Point, *, shirt: bool) -> float:
        """The mean of minus the log probability of a square of colours, were this piece in its middle.

        With `shirt` the figure counts too, which helps to tell apart two teams whose bases are much alike.
        """
        zones, clear = self.zones, np.ones_like(self.zones.inner)
        if not self.ball:
            paint_figure(clear, (zones.half, zones.half), lean)
        base = zones.inner * clear
        weights = np.stack([base * zones.rim, base * zones.disc, shirt * (1 - clear)], -1)
        return float(np.vdot(self._surprise.take(bins, axis=0), weights) / weights.sum())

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
        tones = self._square(portrait, background)
        # Beside the piece, since the ball's own place has the halfway line through it.
        beside = Point(portrait.at.x + self.ball * _BESIDE_MM, portrait.at.y)
        bare = background.showing(tones, background.sheet.square(beside, self.zones.half))
        belongs = self.belonging(colour_bins(tones))
        rim, disc = (belongs[..., zone] - bare for zone in (0, 1))
        return max(float(np.vdot(rim, self.zones.rim) + np.vdot(disc, self.zones.disc)), 1.0)


def lean_mm(camera: Camera, apparent: Point) -> Point:
    """From the middle of a base to its figure's head, as they appear in the plan view."""
    head = camera.against_cloth(camera.beneath(apparent, RIM_HEIGHT_MM), FIGURE_HEIGHT_MM)
    return Point(head.x - apparent.x, head.y - apparent.y)


def paint_figure(mask: Bytes | Floats, base_px: tuple[float, float], lean: Point) -> None:
    """Zero the part of a plan-view mask that the figure on that base hides."""
    column, row = base_px
    feet, head = (round(column), round(row)), (round(column + lean.x), round(row - lean.y))
    cv2.line(mask, feet, head, (0,), round(2 * FIGURE_RADIUS_MM) - 1)


def _sliding(terms: Floats, side: int) -> Floats:
    width = terms.shape[1]
    matrices = np.zeros((len(terms), side - width + 1, side), np.float32)
    for place in range(side - width + 1):
        matrices[:, place, place : place + width] = terms
    return matrices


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
