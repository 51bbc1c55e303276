"""Finds the hands, arms and heads in the foreground, and learns their colours.

No colour is assumed for skin or sleeves. An arm is known by its size, and by coming in from the edge.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.table import Point
from referee.table.sighting import Occlusion
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.detection.background import NEUTRAL, Background
from referee.vision.detection.colours import COLOURS, colour_bins

_HAND_MM2 = 5000
"""A fist covers more, and the tightest scrum less. So much is a hand even if its sleeve matches the cloth."""
_FINGERS_MM2 = 700
"""So much is a hand if it comes in from the edge. A piece that stands there covers much less."""
_EDGE_MM = 44
"""Fingers that come over a fence, or wood of their own colour, first show this far in from the edge."""
_FINGERS_REACH_MM = 32
"""What reaches further in from the very edge is longer than any piece, so is a finger of an unseen hand."""
_PALM_MM = 36
"""A piece in the middle of a covered square this wide shows none of its edge. No finger is as broad."""
_FINGER_MM = 12
"""Anything thinner is a rod, or paint that is out of register."""
_UNMASKED = 50
"""Of 255: how far a hand's colours count against a piece where no hand was found, but one may well be."""
_SAMPLES_PER_LESSON = 600
_LESSON_EVERY_S = 0.06
_REMEMBERED_SAMPLES = 200_000
"""About twenty seconds of hands, so that the colours follow a change of players or of light."""
_COLOUR_JITTER = np.array([5.0, 2.5, 2.5], np.float32)
"""In levels of tone. It spreads each sample over its neighbours, as smoothing the histogram would."""
_SHADES = np.resize([1, 0.85, 1, 0.7, 1, 0.55], _SAMPLES_PER_LESSON)
"""A palm is lit from above. The sides of fingers, which are what lie against a piece, are darker."""

_MAGENTA = np.array([1, -2, 1], np.float32)
"""In the logarithms of red, green and blue, neither the strength of a light nor its warmth changes this."""
_PINKER_LEVELS = 2.0
"""Over a finger's width, a webcam's noise stays under this."""
_DRIFT_LEVELS, _AS_BRIGHT_SHARE = 3.5, 0.15
"""White balance takes the bare table this much further, but leaves it as bright as ever, to that share."""
_VIVID_LEVELS = 20.0
"""Wood and cream are less green or pink than this. A stronger tint wavers too much to be tested."""
_WARM_SHARE = 0.9
"""A buff or grey cloth has at least this much red, against its strongest channel."""
_BLACK_LEVELS = 2
"""Keeps a channel that reads zero from counting for everything."""


@dataclass(frozen=True, slots=True, eq=False)
class Hands:
    """The mask of hands, arms and heads in one frame, in the foreground's cells."""

    corner: Point
    cell_mm: int
    mask: Bytes
    """255 on a hand, and on any piece that appears to touch one and has not been found yet."""
    palms: Bytes
    """255 so deep in the mask that nothing there could show."""
    colours: HandColours

    def anywhere(self) -> Hands:
        """A faint mask all over, for the table's edge, where fingers are too few or too like wood."""
        return replace(self, mask=np.maximum(self.mask, _UNMASKED))

    def buries(self, apparent: Point) -> bool:
        return self._holds(self.palms, apparent)

    def touches(self, apparent: Point) -> bool:
        return self._holds(self.mask, apparent)

    def near(self, apparent: Point, within_mm: float) -> bool:
        return self._holds(self.mask, apparent, round(within_mm / self.cell_mm))

    def density(self, corner: Point, bins: NDArray[np.intp]) -> Floats | None:
        """For each pixel of a square of the plan, how common its colour is on hands, if it may be on one."""
        left, top = (corner.x - self.corner.x) / self.cell_mm, (self.corner.y - corner.y) / self.cell_mm
        to_cells = np.array([[1 / self.cell_mm, 0, left], [0, 1 / self.cell_mm, top]])
        mask = cv2.warpAffine(self.mask, to_cells, bins.shape, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
        if not cv2.countNonZero(mask):
            return None
        return cast(Floats, self.colours.density(bins) * np.minimum(mask / np.float32(255 / 2), 1))

    def occlusion(self, unclaimed: Bytes) -> Occlusion:
        """The mask without the pieces that were found against a hand, and in cells of twice the size."""
        halved = cv2.resize(self.mask & unclaimed, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        corner = Point(self.corner.x + self.cell_mm / 2, self.corner.y - self.cell_mm / 2)
        return Occlusion(np.asarray(halved > 255 // 2), corner, 2 * self.cell_mm)

    def _holds(self, cells: Bytes, at: Point, reach: int = 0) -> bool:
        """Whether any is set within `reach` cells of that point."""
        middle = round((self.corner.y - at.y) / self.cell_mm), round((at.x - self.corner.x) / self.cell_mm)
        rows, columns = (slice(max(each - reach, 0), max(each + reach + 1, 0)) for each in middle)
        return bool(cells[rows, columns].any())


class HandColours:
    """A histogram of the tones seen lately on palms, sleeves and hair."""

    def __init__(self) -> None:
        self._counts, self._total = np.zeros(COLOURS, np.float32), 0.0
        self._jitter = np.random.default_rng(0).standard_normal((_SAMPLES_PER_LESSON, 3), np.float32)
        self._learnt_t = -np.inf

    def density(self, bins: NDArray[np.intp]) -> Floats:
        return self._counts.take(bins) / np.float32(self._total + _SAMPLES_PER_LESSON)

    def learn(self, t: float, tones: Bytes, palms: Bytes) -> None:
        if abs(t - self._learnt_t) < _LESSON_EVERY_S or not len(cells := np.flatnonzero(palms > 0)):
            return
        self._learnt_t = t
        evenly = np.arange(_SAMPLES_PER_LESSON) * len(cells) // _SAMPLES_PER_LESSON
        picked = tones.reshape(-1, 3)[cells[evenly]]
        self._jitter = np.roll(self._jitter, 1, axis=0)
        shaded = (picked - NEUTRAL) * _SHADES[:, None] + NEUTRAL
        spread = np.clip(shaded + self._jitter * _COLOUR_JITTER, 0, 255).astype(np.uint8)
        np.add.at(self._counts, colour_bins(spread[None]).ravel(), np.float32(1))
        self._total += _SAMPLES_PER_LESSON
        if self._total > _REMEMBERED_SAMPLES:
            self._counts /= 2
            self._total /= 2


def hand_mask(foreground: Bytes, inset_mm: Floats, cell_mm: int) -> tuple[Bytes, Bytes]:
    """The hands, and their palms. `inset_mm` is how far each cell is inside what the camera sees."""
    finger, palm = (
        np.ones((round(width_mm / cell_mm),) * 2, np.uint8) for width_mm in (_FINGER_MM, _PALM_MM)
    )
    solid = cv2.threshold(cv2.blur(foreground, finger.shape), 255 // 2, 255, cv2.THRESH_BINARY)[1]
    mask = np.zeros_like(foreground)
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if len(outline) * cell_mm < _FINGERS_REACH_MM:
            continue  # A speck, of which there are dozens.
        columns, rows = outline.reshape(-1, 2).astype(np.intp).T
        area_mm2 = cv2.contourArea(outline) * cell_mm**2
        insets_mm = inset_mm[rows, columns]
        from_the_edge = area_mm2 > _FINGERS_MM2 and insets_mm.min() < _EDGE_MM
        one_finger = insets_mm.min() < _FINGER_MM and np.ptp(insets_mm) > _FINGERS_REACH_MM
        if area_mm2 > _HAND_MM2 or from_the_edge or one_finger:
            cv2.drawContours(mask, [outline], 0, (255,), cv2.FILLED)
    mask &= cast(Bytes, solid)
    return mask, cast(Bytes, cv2.erode(mask, palm))


def could_pass_for_skin(background: Background) -> bool:
    """Whether the cloth needs the `TintTest`. On a green or blue one a hand stands out anyway."""
    return bool(background.rgb[0] > _WARM_SHARE * background.rgb.max())


class TintTest:
    """Finds skin on a buff or grey cloth by its pinker tint, four cells at a time for less work and noise."""

    def __init__(self, background: Background, cell_mm: int) -> None:
        picture = _halved(background.picture[::cell_mm, ::cell_mm])
        rgb, level = picture.astype(np.float32), background.tones(picture)[..., 0]
        # The direction in which neither a shadow nor a change of lamp moves each cell's colour.
        across = _MAGENTA / (rgb + _BLACK_LEVELS)
        across /= np.linalg.norm(across, axis=-1, keepdims=True)
        self._weights = (across @ np.linalg.inv(background.from_rgb[:, :3])).astype(np.float32)
        bare = (across * rgb).sum(-1) + self._weights @ NEUTRAL
        tint = np.abs(rgb @ _MAGENTA) / np.linalg.norm(_MAGENTA)
        self._limit = np.where(tint < _VIVID_LEVELS, bare + _PINKER_LEVELS, np.inf).astype(np.float32)
        self._dimmest, self._brightest = (
            cv2.convertScaleAbs(level, alpha=1 + side * _AS_BRIGHT_SHARE) for side in (-1, 1)
        )

    def pinker(self, tones: Bytes) -> Bytes:
        """255 in each cell that is pinker, as most of its neighbours are."""
        halved = _halved(tones)
        excess = cv2.transform(halved * self._weights, np.ones((1, 3))) - self._limit
        as_bright = (halved[..., 0] > self._dimmest) & (halved[..., 0] < self._brightest)
        over = cv2.medianBlur((excess > as_bright * np.float32(_DRIFT_LEVELS)) * np.uint8(255), 3)
        doubled = cv2.resize(over, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        odd_row, odd_column = (side % 2 for side in tones.shape[:2])
        return cast(Bytes, cv2.copyMakeBorder(doubled, 0, odd_row, 0, odd_column, cv2.BORDER_REPLICATE))


def _halved(cells: Bytes) -> Bytes:
    """The cells at half size. An odd last row or column is dropped, since an exact half is far quicker."""
    rows, columns = cells.shape[0] // 2, cells.shape[1] // 2
    return cast(
        Bytes, cv2.resize(cells[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
    )
