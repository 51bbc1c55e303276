"""Finds what is pinker than the table, as a bare hand is over wood or a buff cloth.

There it is so like the table in shadow that no single cell tells them apart. But lamps and daylight differ
along the line from amber to blue, so a shadow keeps the table's balance of green against magenta.
"""

from __future__ import annotations

from typing import cast

import cv2
import numpy as np

from referee.vision.camera.plan import Bytes
from referee.vision.detection.background import NEUTRAL, Background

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


def could_pass_for_skin(background: Background) -> bool:
    """On a green or blue cloth a hand stands out anyway, and the test is not worth its cost."""
    return bool(background.rgb[0] > _WARM_SHARE * background.rgb.max())


class TintTest:
    """Compares a frame's cells with the background's, four at a time for less work and less noise."""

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
    """An odd last row or column is dropped, since an exact half is many times quicker."""
    rows, columns = cells.shape[0] // 2, cells.shape[1] // 2
    return cast(
        Bytes, cv2.resize(cells[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
    )
