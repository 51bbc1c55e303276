"""Finds the hands, arms and heads in the foreground, and learns their colours.

No colour is assumed for skin or sleeves. An arm is known by its size, and by coming in from the edge.
"""

from __future__ import annotations

from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.compiled import Bytes2, Bytes3, Floats1, Floats2, Ints2, compiled, inlined, prefetch
from referee.table import Point
from referee.table.sighting import Occlusion
from referee.vision.camera.plan import Bytes, Floats
from referee.vision.camera.sampling import bilinear
from referee.vision.detection.background import NEUTRAL, Background
from referee.vision.detection.colours import COLOURS, bin_of
from referee.vision.detection.regions import regions_of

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
_FINGER_MM, _MOST_OF_NINE = 12, 5
"""A finger fills most of a square of nine cells. Anything thinner is a rod, or paint out of register."""
_UNMASKED = 50
"""Of 255: how far a hand's colours count against a piece where no hand was found, but one may well be."""
_SAMPLES_PER_LESSON = 600
_LESSON_EVERY_S = 0.06
_REMEMBERED_SAMPLES = 200_000
"""About twenty seconds of hands, so that the colours follow a change of players or of light."""
_COLOUR_JITTER = np.array([5.0, 2.5, 2.5], np.float32)
"""In levels of tone. It spreads each sample over its neighbours, as smoothing the histogram would."""
_SHADES = np.array([1, 0.85, 1, 0.7, 1, 0.55])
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


class Hands(NamedTuple):
    """The mask of hands, arms and heads in one frame, in the foreground's cells."""

    corner: Point
    cell_mm: int
    mask: Bytes
    """255 on a hand, and on any piece that appears to touch one and has not been found yet."""
    colours: HandColours

    def anywhere(self) -> Hands:
        """A faint mask all over, for the table's edge, where fingers are too few or too like wood."""
        return self._replace(mask=np.maximum(self.mask, _UNMASKED))

    def buries(self, apparent: Point) -> bool:
        """Whether that is on a palm: so deep in the mask that nothing there could show."""
        return _is_palm(self.mask, *self.cell(apparent), self.cell_mm)

    def touches(self, apparent: Point) -> bool:
        return any_near(self.mask, *self.cell(apparent), 0)

    def near(self, apparent: Point, within_mm: float) -> bool:
        return any_near(self.mask, *self.cell(apparent), round(within_mm / self.cell_mm))

    def density(self, corner: Point, bins: Ints2) -> Floats:
        """For each pixel of a square of the plan, how common its colour is on hands, if it may be on one."""
        left, top = (corner.x - self.corner.x) / self.cell_mm, (self.corner.y - corner.y) / self.cell_mm
        return _density(self.mask, left, top, self.cell_mm, bins, self.colours.counts, self.colours.per_count)

    def occlusion(self) -> Occlusion:
        """The mask, in cells of twice the size."""
        corner = Point(self.corner.x + self.cell_mm / 2, self.corner.y - self.cell_mm / 2)
        return Occlusion(_mostly(self.mask), corner, 2 * self.cell_mm)

    def cell(self, at: Point) -> tuple[int, int]:
        """The column and row, in the mask and in the foreground that it was found in."""
        return round((at.x - self.corner.x) / self.cell_mm), round((self.corner.y - at.y) / self.cell_mm)


class HandColours:
    """A histogram of the tones seen lately on palms, sleeves and hair."""

    def __init__(self) -> None:
        self.counts, self._total = np.zeros(COLOURS, np.float32), 0.0
        self._jitter = np.random.default_rng(0).standard_normal((_SAMPLES_PER_LESSON, 3), np.float32)
        self._learnt_t, self._lessons = -np.inf, 0

    @property
    def per_count(self) -> float:
        """What turns a count into a share."""
        return 1 / (self._total + _SAMPLES_PER_LESSON)

    def learn(self, t: float, tones: Bytes, mask: Bytes, cell_mm: int) -> None:
        if abs(t - self._learnt_t) < _LESSON_EVERY_S or not len(palms := _on_palms(tones, mask, cell_mm)):
            return
        self._learnt_t, self._lessons = t, self._lessons + 1
        _count(self.counts, palms, self._jitter, self._lessons)
        self._total += _SAMPLES_PER_LESSON
        if self._total > _REMEMBERED_SAMPLES:
            self.counts /= 2
            self._total /= 2


def hand_mask(foreground: Bytes, inset_mm: Floats, cell_mm: int) -> Bytes:
    """255 on the hands. `inset_mm` is how far each cell is inside what the camera sees."""
    return _hands_among(*regions_of(foreground, _MOST_OF_NINE), inset_mm, cell_mm)


@compiled
def _hands_among(runs: Ints2, boxes: Ints2, inset_mm: Floats2, cell_mm: int) -> Bytes2:
    outermost_mm, innermost_mm = np.full(len(boxes), np.inf), np.full(len(boxes), -np.inf)
    for run in range(len(runs)):
        prefetch(inset_mm, runs[run, 0], runs[run, 1])
        prefetch(inset_mm, runs[run, 0], runs[run, 2])
    for run in range(len(runs)):
        row, first, last, region = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        outermost_mm[region] = min(outermost_mm[region], inset_mm[row, first], inset_mm[row, last])
        innermost_mm[region] = max(innermost_mm[region], inset_mm[row, first], inset_mm[row, last])
    mask = np.zeros(inset_mm.shape, np.uint8)
    for run in range(len(runs)):
        row, first, last, region = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        if _is_hand(boxes[region, 4] * cell_mm**2, outermost_mm[region], innermost_mm[region]):
            mask[row, first : last + 1] = 255
    return mask


@inlined
def _is_hand(area_mm2: float, outermost_mm: float, innermost_mm: float) -> bool:
    from_the_edge = area_mm2 > _FINGERS_MM2 and outermost_mm < _EDGE_MM
    one_finger = outermost_mm < _FINGER_MM and innermost_mm - outermost_mm > _FINGERS_REACH_MM
    return area_mm2 > _HAND_MM2 or from_the_edge or one_finger


@compiled
def _is_palm(mask: Bytes2, column: int, row: int, cell_mm: int) -> bool:
    return is_palm(mask, column, row, cell_mm)


@inlined
def is_palm(mask: Bytes2, column: int, row: int, cell_mm: int) -> bool:
    """Whether the mask fills a palm's square about that cell, as far as the square lies on the table."""
    (rows, columns), reach = mask.shape, round(_PALM_MM / cell_mm) // 2
    if not (0 <= row < rows and 0 <= column < columns):
        return False
    for down in range(max(row - reach, 0), min(row + reach + 1, rows)):
        for across in range(max(column - reach, 0), min(column + reach + 1, columns)):
            if not mask[down, across]:
                return False
    return True


@compiled
def any_near(cells: Bytes2, column: int, row: int, reach: int) -> bool:
    """Whether any cell is set within `reach` of that one, which may lie outside."""
    return _any_near(cells, column, row, reach)


@inlined
def _any_near(cells: Bytes2, column: int, row: int, reach: int) -> bool:
    for down in range(max(row - reach, 0), min(row + reach + 1, len(cells))):
        for across in range(max(column - reach, 0), min(column + reach + 1, cells.shape[1])):
            if cells[down, across]:
                return True
    return False


@compiled
def _mostly(mask: Bytes2) -> NDArray[np.bool_]:
    """Which squares of four cells are at least half set."""
    squares = np.empty((len(mask) // 2, mask.shape[1] // 2), np.bool_)
    for row in range(len(squares)):
        upper, lower = mask[2 * row], mask[2 * row + 1]
        for n in range(squares.shape[1]):
            count = (upper[2 * n] & 1) + (upper[2 * n + 1] & 1) + (lower[2 * n] & 1) + (lower[2 * n + 1] & 1)
            squares[row, n] = np.uint8(count) >= np.uint8(2)
    return squares


@compiled
def _density(
    mask: Bytes2, left: float, top: float, cell_mm: int, bins: Ints2, counts: Floats1, per_count: float
) -> Floats2:
    density, half = np.zeros(bins.shape, np.float32), len(bins) / 2 / cell_mm
    if not _any_near(mask, round(left + half), round(top + half), int(half) + 2):
        return density
    # The mask is stretched across first, in the few rows of cells that the square spans.
    first, scale = int(np.floor(top)), np.float32(per_count)
    stretched = np.empty((len(bins) // cell_mm + 3, bins.shape[1]), np.float32)
    for row in range(len(stretched)):
        for n in range(bins.shape[1]):
            stretched[row, n] = bilinear(mask, left + n / cell_mm, first + row) / (255 / 2)
    for row in range(len(bins)):
        place = top - first + row / cell_mm
        above, below, down = stretched[int(place)], stretched[int(place) + 1], np.float32(place % 1)
        for n in range(bins.shape[1]):
            masked = above[n] + down * (below[n] - above[n])
            density[row, n] = (
                counts[np.uint32(bins[row, n])] * scale * (masked if masked < 1 else np.float32(1))
            )
    return density


@compiled
def _on_palms(tones: Bytes3, mask: Bytes2, cell_mm: int) -> Bytes2:
    """The tones of the palms, at cells half a palm apart."""
    (rows, columns), reach = mask.shape, round(_PALM_MM / cell_mm) // 2
    found, count = np.empty(((rows // reach + 1) * (columns // reach + 1), 3), np.uint8), 0
    for row in range(0, rows, reach):
        for n in range(0, columns, reach):
            if mask[row, n] and is_palm(mask, n, row, cell_mm):
                for channel in range(3):
                    found[count, channel] = tones[row, n, channel]
                count += 1
    return found[:count]


@compiled
def _count(counts: Floats1, tones: Bytes2, jitter: Floats2, lesson: int) -> None:
    """Adds samples from evenly among those tones, each in a shade and with a jitter of its own."""
    tone = np.empty(3, np.uint8)
    for sample in range(_SAMPLES_PER_LESSON):
        seen, shade = sample * len(tones) // _SAMPLES_PER_LESSON, _SHADES[sample % len(_SHADES)]
        turn = (sample - lesson) % _SAMPLES_PER_LESSON
        for n in range(3):
            shaded = (tones[seen, n] - NEUTRAL[n]) * shade + NEUTRAL[n]
            tone[n] = min(max(shaded + jitter[turn, n] * _COLOUR_JITTER[n], 0), 255)
        counts[bin_of(tone[0], tone[1], tone[2])] += 1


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
