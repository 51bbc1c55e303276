"""What players would call a colour."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

_HUES_DEG = (
    (14, "red"),
    (42, "orange"),
    (75, "yellow"),
    (172, "green"),
    (258, "blue"),
    (305, "purple"),
    (328, "pink"),
    (361, "red"),
)
"""Each name runs up to its hue."""
_DARK = {"red": ("claret", 0.68), "pink": ("claret", 0.68), "orange": ("brown", 0.68), "blue": ("navy", 0.45)}
_BLEED = 0.9
"""Video stores colour coarsely, so a rim two millimetres wide holds nearly as much of its neighbours' as
of its own."""
_LUMA = np.array([0.299, 0.587, 0.114])


def name_of(rgb: ArrayLike) -> str:
    pixel = np.clip(np.asarray(rgb, np.float32).reshape(1, 1, 3) / 255, 0, 1)
    hue, saturation, value = cv2.cvtColor(pixel, cv2.COLOR_RGB2HSV).ravel().tolist()
    if value < 0.22 or (saturation < 0.38 and value < 0.46):
        return "black"
    if saturation < 0.27:
        return "white" if value > 0.55 else "grey"
    name = next(name for limit, name in _HUES_DEG if hue < limit)
    if name == "blue" and saturation < 0.58 and value > 0.6 and hue < 224:
        return "sky blue"
    dark_name, below = _DARK.get(name, (name, 0.0))
    return dark_name if value < below else name


def unbled(rgb: ArrayLike, neighbours_rgb: ArrayLike) -> tuple[int, int, int]:
    """The colour of a thin ring, with its neighbours' taken back out."""
    away = np.subtract(rgb, neighbours_rgb, dtype=float)
    red, green, blue = np.clip(np.add(rgb, _BLEED * (away - away @ _LUMA)), 0, 255)
    return int(red), int(green), int(blue)


def team_names(home: Sequence[ArrayLike], away: Sequence[ArrayLike]) -> tuple[str, str]:
    """Two different names, from each kit's rim and disc colours in that order."""
    (home_rim, home_disc), (away_rim, away_disc) = (map(name_of, kit) for kit in (home, away))
    if home_rim != away_rim:
        return home_rim, away_rim
    if home_disc == away_disc:
        return "home", "away"
    return _two_tone(home_rim, home_disc), _two_tone(away_rim, away_disc)


def _two_tone(rim: str, disc: str) -> str:
    return rim if rim == disc else f"{rim} and {disc}"
