"""`--size` and `--fps`, which `live` and `doctor` take in place of what timing the computer would choose."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from referee.app.live.fit.budget import RATES_FPS, sizes_for
from referee.errors import InputError
from referee.hardware.camera.pi import MOST_PIXELS
from referee.table.table import Table

FEWEST_ROWS = 480
"""In a smaller picture, a base is under ten pixels wide."""

_SIZE = re.compile(r"(?:(\d{1,5}) *(?:[x*,\u00d7]|by) *)?(\d{1,5})p?")


@dataclass(frozen=True, slots=True)
class Ceiling:
    """The most that the user wants taken from the camera."""

    size_px: tuple[int, int] | None = None
    fps: float | None = None

    @classmethod
    def typed(cls, size: str | None, fps: float | None) -> Self:
        if fps is not None and not RATES_FPS[-1] <= fps <= RATES_FPS[0]:
            raise InputError(f"--fps must be from {RATES_FPS[-1]} to {RATES_FPS[0]}, not {fps:g}.")
        return cls(None if size is None else _size_px(size), fps)

    def sizes_px(self, table: Table | None) -> Sequence[tuple[int, int]]:
        return [self.size_px] if self.size_px else sizes_for(table)


def _size_px(text: str) -> tuple[int, int]:
    """Rows alone, as in 720p, are those of a picture that is 16 by 9."""
    if found := _SIZE.fullmatch(text.strip().lower()):
        size_px = int(found[1] or 2 * round(int(found[2]) * 8 / 9)), int(found[2])
        if min(size_px) >= FEWEST_ROWS and math.prod(size_px) <= MOST_PIXELS:
            return size_px
    raise InputError(f"--size must be from 640x480 to 1920x1080, such as 1280x720 or 720p, not {text!r}.")
