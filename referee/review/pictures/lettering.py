"""Words in the one typeface that every machine has, which knows little more than ASCII."""

import unicodedata
from collections.abc import Mapping
from functools import cache

from PIL import ImageFont

from referee.table.pieces import Team
from referee.table.table import Table

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_UNACCENTED = str.maketrans(
    dict(zip("øØłŁđĐðÐı–—", "oOlLdDdDi--", strict=True))  # noqa: RUF001
    | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)
"""Letters and dashes that Unicode does not take apart."""


@cache
def font(size_px: int) -> Font:
    """Pillow's own typeface, so that pictures look the same on every machine."""
    return ImageFont.load_default(size_px)


def fitted_font(text: str, size_px: int, room_px: float) -> Font:
    """No larger than lets the text fit."""
    return font(max(min(size_px, int(size_px * room_px / max(font(size_px).getlength(text), 1))), 1))


def legible(text: str) -> str:
    """Without its accents, and without whatever else would be drawn as an empty box."""
    plain = unicodedata.normalize("NFKD", " ".join(text.split())).translate(_UNACCENTED)
    return " ".join("".join(each for each in plain if " " <= each <= "~" or each in "‘’“”").split())  # noqa: RUF001


def legible_names(names: Mapping[Team, str], table: Table) -> dict[Team, str]:
    """A team whose name is in another script goes by its colour."""

    def is_spelt(name: str) -> bool:
        return bool(legible(name)) and all(legible(each) for each in name if each.isalpha())

    return {
        team: legible(names[team]) if is_spelt(names[team]) else table.kits[team].colour_name for team in Team
    }
