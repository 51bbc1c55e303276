"""Writing on the pitch, printed on the cloth or laid over the video, whose letters pass for pieces."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from referee.calibration.pieces import PLAIN_CLOTH_MM, Blot
from referee.table.table import Picture
from referee.vision.camera.plan import Sheet

_INK_SHARE, _INK_LEVELS = 0.2, 15.0
"""Ink differs from the cloth, in some colour, by this share of the cloth's brightest and so much more."""
_LETTER_MM, _INK_DENSITY = 25, 0.25
"""Writing inks more than this share of a square so wide, and a line less."""
_FULL = 0.9
"""Cloth shows between the strokes of a letter, so its blot is less full than this."""
_WORD_MM, _FEWEST_LETTERS = 160, 3
"""A bold line joins things too, but an oval ball or a keeper on it has no others like it so near."""
_RIM_RADII_MM = np.arange(7.5, 12.0)
_OFF_CENTRE_MM, _BEARINGS = 3, 32
_ONE_COLOUR = 0.25
"""Light and shade vary a rim by less than this share of its difference from the cloth."""
_RIM_SHOWING = 0.85
"""A leaning figure hides the rest."""


def without_lettering(blots: Sequence[Blot], plan: Picture) -> list[Blot]:
    """Letters run together into words. So do figures in a close row, but each of those has a rim."""
    plain = cv2.medianBlur(plan, PLAIN_CLOTH_MM)
    limit = _INK_SHARE * float(np.median(plain[::8, ::8].max(2))) + _INK_LEVELS
    ink = np.asarray(cv2.bitwise_not(cv2.inRange(cv2.absdiff(plan, plain), np.zeros(3), np.full(3, limit))))
    words = (cv2.blur(ink, (_LETTER_MM, _LETTER_MM)) > 255 * _INK_DENSITY).astype(np.uint8)
    labels, sheet = cv2.connectedComponents(words)[1], Sheet(*ink.shape)
    word_of: dict[Blot, int] = {}
    letters = []
    for blot in blots:
        column, row = map(round, sheet.pixel(blot.apparent))
        if words[row, column] and blot.fill < _FULL:
            word_of[blot] = int(labels[row, column])
            if blot.solid and not _has_rim(plan, plain[row, column], (column, row)):
                letters.append(blot)

    def is_letter(blot: Blot) -> bool:
        """A bold 0 has a rim too, and is known by its company."""
        fellows = (letter for letter in letters if word_of[letter] == word_of.get(blot))
        return sum(math.dist(blot.apparent, each.apparent) < _WORD_MM for each in fellows) >= _FEWEST_LETTERS

    return [blot for blot in blots if not is_letter(blot)]


def _has_rim(plan: Picture, cloth_rgb: Picture, near: tuple[float, float]) -> bool:
    """Whether some circle about there is of one colour, which is not the cloth's."""
    slips = np.arange(-_OFF_CENTRE_MM, _OFF_CENTRE_MM + 1)
    centres = (complex(*near) + slips[:, None] + 1j * slips).ravel()
    circles = _RIM_RADII_MM[:, None] * np.exp(1j * np.linspace(0, math.tau, _BEARINGS, endpoint=False))
    places = (centres[:, None, None] + circles).reshape(-1, _BEARINGS)
    colours = cv2.remap(
        plan, places.real.astype(np.float32), places.imag.astype(np.float32), cv2.INTER_LINEAR
    )
    typical = np.median(colours, 1, keepdims=True)
    contrast = np.linalg.norm(typical - cloth_rgb, axis=2)
    alike = np.linalg.norm(colours - typical, axis=2) < _ONE_COLOUR * contrast
    return bool(alike.mean(1).max() >= _RIM_SHOWING)
