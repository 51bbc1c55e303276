"""Finds the pieces in a set-up picture before anything is known of their colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from referee.table import Outline, Pitch, Point
from referee.table.camera import Camera
from referee.table.table import Picture
from referee.vision.camera.plan import Floats, Sheet
from referee.vision.detection.background import Background
from referee.vision.detection.edge import BEARINGS, Array, outline_radii

BALL_OFF_SPOT_MM = 15
"""How far from the centre spot a ball that is on it may appear."""
BALL_NEAR_SPOT_MM = 60
"""How far from the spot the ball of a line-up may be. It is then still inside any centre circle."""
BALL_RADII_MM = (8.0, 13.5)
"""From the smallest football to the largest."""

PLAIN_CLOTH_MM = 61
"""A median this wide sees past any piece."""
_SMALLEST_DISC_MM = 6.5
"""The radius of the least that may show of a base: its inner disc, when the rim is the cloth's colour."""
_STRIP_MM = 64
_SECTORS = 8
_LEAST_FILL = 0.3
"""Of the emptier half of a disc's sectors. A painted arc or dash leaves them empty."""
_SPOT_FILL = 0.4
"""A penalty spot, blurred, fills a third."""
_HOLLOW_WEIGHT = 0.8
_NEAREST_MM = 15
_CENTRING_MM = np.arange(-6, 6.01, 0.25)
"""Print pulls a blob aside by up to half a ball's radius."""
_HEADINGS_RAD = [math.radians(degrees) for degrees in range(0, 180, 5)]
_EDGE_HALF_MM = 1.0
"""An edge is blurred over about a pixel each way."""

_INK_SHARE, _INK_LEVELS = 0.2, 15.0
"""Ink differs from the cloth, in some colour, by this share of the cloth's brightest and so much more."""
_LETTER_MM, _INK_DENSITY = 25, 0.25
"""Writing inks more than this share of a square so wide, and a line less."""
_FULL = 0.9
"""Cloth shows between the strokes of a letter, so its blob is less full than this."""
_WORD_MM, _FEWEST_LETTERS = 160, 3
"""A bold line joins things too, but an oval ball or a keeper on it has no others like it so near."""
_RIM_RADII_MM = np.arange(7.5, 12.0)
_OFF_CENTRE_MM = 3
_ONE_COLOUR = 0.25
"""Light and shade vary a rim by less than this share of its difference from the cloth."""
_RIM_SHOWING = 0.85
"""A leaning figure hides the rest."""


@dataclass(frozen=True, slots=True)
class RoundBlob:
    """Something round that is not cloth."""

    apparent: Point
    fill: float

    @property
    def solid(self) -> bool:
        """Too full to be a painted spot."""
        return self.fill > _SPOT_FILL


def cover(plan: Picture) -> Floats:
    """For each pixel, from 0 to 1: is it something other than cloth or a straight line?"""
    plain = cast(Picture, cv2.medianBlur(plan, PLAIN_CLOTH_MM))
    bare = np.zeros(plan.shape[:2], np.float32)
    for guess in (plain, _along_rows(plan), _along_rows(plan.transpose(1, 0, 2)).transpose(1, 0, 2)):
        # Paint is paler than its cloth. A dark streak, such as a keeper's rod, would excuse a black base.
        paler = guess.sum(2, dtype=np.int16) >= plain.sum(2, dtype=np.int16)
        _raise_where_bare(bare, plan, Background(np.where(paler[..., None], guess, plain)))
    return 1 - bare


def find_round_blobs(covered: Floats, pitch: Pitch) -> list[RoundBlob]:
    """The round things on the pitch, fullest first."""
    sheet = Sheet(*covered.shape)
    half = math.ceil(_SMALLEST_DISC_MM)
    down, right = np.mgrid[-half : half + 1, -half : half + 1]
    ring = (np.hypot(down, right) <= _SMALLEST_DISC_MM + 0.5) & (np.hypot(down, right) > 2.5)
    sector = np.floor(np.arctan2(down, right) / math.tau * _SECTORS) % _SECTORS
    wedges = [(ring & (sector == n)).astype(np.float32) for n in range(_SECTORS)]

    # A dark disc can pass for cloth in shadow, which would leave its base hollow.
    hollow = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * half + 1,) * 2)
    filled = cv2.morphologyEx(covered, cv2.MORPH_CLOSE, hollow)
    covered = cast(Floats, np.maximum(covered, _HOLLOW_WEIGHT * filled))
    weight = cv2.GaussianBlur(covered, (0, 0), 5)
    peaks = (weight == cv2.dilate(weight, np.ones((_NEAREST_MM,) * 2, np.uint8))) & (weight > _LEAST_FILL)
    blobs = []
    for row, column in np.argwhere(peaks).tolist():
        at = sheet.point(column, row)
        if abs(at.x) < pitch.length_mm / 2 and abs(at.y) < pitch.width_mm / 2:
            patch = covered[sheet.square(at, half)]
            fills = sorted(float((patch * wedge).sum() / wedge.sum()) for wedge in wedges)
            blobs.append(RoundBlob(at, float(np.mean(fills[: _SECTORS // 2]))))
    return sorted((blob for blob in blobs if blob.fill > _LEAST_FILL), key=lambda blob: -blob.fill)


def off_spot_mm(apparent: Point, camera: Camera) -> float:
    """How far something appears from where a ball on the centre spot would."""
    return math.dist(apparent, camera.against_cloth(Point(0, 0), BALL_RADII_MM[0]))


def on_the_spot(blobs: Sequence[RoundBlob], camera: Camera) -> RoundBlob | None:
    nearest = min(blobs, key=lambda blob: off_spot_mm(blob.apparent, camera), default=None)
    return nearest if nearest and off_spot_mm(nearest.apparent, camera) < BALL_OFF_SPOT_MM else None


def pose_of(plan: Picture, near: Point, outlines: Sequence[Outline], slope: Point) -> tuple[Point, float]:
    """The place and heading at which a ball, seen down that slope, runs along an edge on the most bearings.

    Print beside a piece pulls its blob aside, and colours learnt there would confirm the wrong place.
    """
    column, row = Sheet(*plan.shape[:2]).pixel(near)
    shifts = (_CENTRING_MM + 1j * _CENTRING_MM[:, None]).ravel()

    def colours(radii_mm: Array) -> Floats:
        points = (shifts[:, None] + radii_mm * np.exp(1j * BEARINGS)).astype(np.complex64)
        return cv2.remap(plan, column + points.real, row - points.imag, cv2.INTER_LINEAR).astype(np.float32)

    def edginess(outline: Outline, heading_rad: float) -> Floats:
        radii_mm = outline_radii(outline, heading_rad, slope)
        steps = np.linalg.norm(colours(radii_mm + _EDGE_HALF_MM) - colours(radii_mm - _EDGE_HALF_MM), axis=-1)
        return cast(Floats, np.sqrt(steps).sum(1))  # The root keeps one bright line from outvoting the rest.

    shapes = [(outline, turn) for outline in outlines for turn in (_HEADINGS_RAD if outline.oval else [0.0])]
    shape, shift = divmod(int(np.argmax([edginess(*each) for each in shapes])), len(shifts))
    return Point(near.x + float(shifts[shift].real), near.y + float(shifts[shift].imag)), shapes[shape][1]


def without_lettering(blobs: Sequence[RoundBlob], plan: Picture) -> list[RoundBlob]:
    """The blobs that are not printed letters.

    Letters run together into words. So do figures in a close row, but each of those has a rim.
    """
    plain = cv2.medianBlur(plan, PLAIN_CLOTH_MM)
    limit = _INK_SHARE * float(np.median(plain[::8, ::8].max(2))) + _INK_LEVELS
    ink = np.asarray(cv2.bitwise_not(cv2.inRange(cv2.absdiff(plan, plain), np.zeros(3), np.full(3, limit))))
    words = (cv2.blur(ink, (_LETTER_MM, _LETTER_MM)) > 255 * _INK_DENSITY).astype(np.uint8)
    labels, sheet = cv2.connectedComponents(words)[1], Sheet(*ink.shape)
    word_of: dict[RoundBlob, int] = {}
    letters = []
    for blob in blobs:
        column, row = map(round, sheet.pixel(blob.apparent))
        if words[row, column] and blob.fill < _FULL:
            word_of[blob] = int(labels[row, column])
            if blob.solid and not _has_rim(plan, plain[row, column], (column, row)):
                letters.append(blob)

    def is_letter(blob: RoundBlob) -> bool:
        """Whether it stands among letters. A bold 0 has a rim too, and is known only so."""
        fellows = (letter for letter in letters if word_of[letter] == word_of.get(blob))
        return sum(math.dist(blob.apparent, each.apparent) < _WORD_MM for each in fellows) >= _FEWEST_LETTERS

    return [blob for blob in blobs if not is_letter(blob)]


def _raise_where_bare(bare: Floats, plan: Picture, cloth: Background) -> None:
    for rows in _strips(plan):
        np.maximum(bare[rows], cloth.showing(cloth.tones(plan[rows]), (rows, slice(None))), out=bare[rows])


def _strips(plan: Picture) -> list[slice]:
    """The plan's rows in strips. Working one at a time keeps memory small."""
    return [slice(top, top + _STRIP_MM) for top in range(0, len(plan), _STRIP_MM)]


def _along_rows(plan: Picture) -> Picture:
    """The median along each row, which keeps the lines that run that way and loses the pieces."""
    step = 6
    offsets = range(-(PLAIN_CLOTH_MM // 2), PLAIN_CLOTH_MM // 2 + 1, step)
    return np.concatenate([_median([np.roll(plan[rows], by, 1) for by in offsets]) for rows in _strips(plan)])


def _median(pictures: list[Picture]) -> Picture:
    """Of each pixel, by half a bubble sort of whole pictures. `np.sort` takes twenty times as long."""
    middle = len(pictures) // 2
    for end in range(len(pictures) - 1, middle - 1, -1):
        for n in range(end):
            pictures[n : n + 2] = np.minimum(*pictures[n : n + 2]), np.maximum(*pictures[n : n + 2])
    return pictures[middle]


def _has_rim(plan: Picture, cloth_rgb: Picture, near: tuple[float, float]) -> bool:
    """Whether some circle about there is of one colour, which is not the cloth's."""
    slips = np.arange(-_OFF_CENTRE_MM, _OFF_CENTRE_MM + 1)
    centres = (complex(*near) + slips[:, None] + 1j * slips).ravel()
    circles = _RIM_RADII_MM[:, None] * np.exp(1j * BEARINGS)
    places = (centres[:, None, None] + circles).reshape(-1, len(BEARINGS))
    colours = cv2.remap(
        plan, places.real.astype(np.float32), places.imag.astype(np.float32), cv2.INTER_LINEAR
    )
    typical = np.median(colours, 1, keepdims=True)
    contrast = np.linalg.norm(typical - cloth_rgb, axis=2)
    alike = np.linalg.norm(colours - typical, axis=2) < _ONE_COLOUR * contrast
    return bool(alike.mean(1).max() >= _RIM_SHOWING)
