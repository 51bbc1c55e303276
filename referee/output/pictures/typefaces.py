"""Finds a typeface that has a text's letters: Pillow's own, or else one of the computer's."""

import unicodedata
from functools import cache, lru_cache

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

OWN = ""
"""Pillow's own typeface. It has little but ASCII, and looks the same on every machine."""
SYSTEM_FILES = (
    # Latin, Greek and Cyrillic, and mostly Arabic and Hebrew: on Linux, macOS and Windows.
    *("LiberationSans-Regular.ttf", "DejaVuSans.ttf", "NotoSans-Regular.ttf", "Arial.ttf", "arial.ttf"),
    # Chinese, Japanese and Korean.
    *("wqy-microhei.ttc", "NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "Arial Unicode.ttf"),
    *("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "msyh.ttc", "YuGothR.ttc", "malgun.ttf"),
)
"""In order of preference. Pillow looks for each in the system's font folders and the user's."""

_NO_LETTER = "\U0010ffff"
"""No typeface has it, so it shows how each draws a letter that it lacks."""
_TRIAL_PX = 24


def typeface_for(text: str) -> str:
    """The first typeface that has all the text's letters, or else the one that lacks the fewest."""
    letters = set(text)
    if all(has_letter(OWN, letter) for letter in letters):
        return OWN
    return max(_installed(), key=lambda face: sum(has_letter(face, letter) for letter in letters))


@lru_cache(maxsize=128)
def sized(typeface: str, size_px: int) -> Font:
    return ImageFont.load_default(size_px) if typeface == OWN else ImageFont.truetype(typeface, size_px)


@lru_cache(maxsize=4096)
def has_letter(typeface: str, letter: str) -> bool:
    """Whether the letter would be drawn as itself: not as an empty box, nor in the wrong order."""
    if " " <= letter <= "~":
        return True
    font = sized(typeface, _TRIAL_PX)
    needs_shaping = unicodedata.bidirectional(letter) in ("R", "AL", "NSM")
    if needs_shaping and getattr(font, "layout_engine", None) != ImageFont.Layout.RAQM:
        return False
    return bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER))


@cache
def _installed() -> list[str]:
    found = [OWN]
    for name in SYSTEM_FILES:
        try:
            found.append(str(ImageFont.truetype(name).path))
        except OSError:
            continue
    return found
