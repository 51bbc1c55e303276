"""A picture of part of the table: choosing the part, and drawing lines and lettering in pitch millimetres."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from referee.output.pictures.typefaces import Font, has_letter, sized, typeface_for
from referee.progress import Warn
from referee.table import Pitch, Point, Team
from referee.table.table import Table

_UNACCENTED = str.maketrans(
    dict(zip("øØłŁđĐðÐı–—", "oOlLdDdDi--", strict=True))  # noqa: RUF001
    | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)
"""Letters and dashes that Unicode does not take apart."""

Colour = tuple[int, int, int]

INK: Colour = (16, 22, 26)
WHITE: Colour = (245, 247, 248)
GREY: Colour = (158, 170, 178)
YELLOW: Colour = (255, 214, 64)

_FINENESS = 2
"""Pillow does not smooth shapes, so they are drawn this many times too large and then shrunk."""
_HALO = (*INK, 110)
"""A dark edge keeps marks legible on any cloth."""
_DASH_PX = 9

SURROUND_MM = (100.0, 80.0)
"""What is worth seeing beyond the end lines and the touchlines: the goals, and room to take a throw-in."""

_CLEAR_MM = 30.0
"""A piece this far from a picture's edge is seen whole."""


@dataclass(frozen=True, slots=True)
class Viewport:
    """A rectangle of the table, and the picture that it fills."""

    centre: Point
    px_per_mm: float
    size_px: tuple[int, int]

    @classmethod
    def holding(cls, points: Sequence[Point], size_px: tuple[int, int], border_mm: float) -> Viewport:
        low, high = np.min(points, 0) - border_mm, np.max(points, 0) + border_mm
        return cls(Point(*((low + high) / 2).tolist()), float(min(size_px / (high - low))), size_px)

    def pixels(self, points_mm: ArrayLike) -> NDArray[np.float64]:
        offsets = (np.asarray(points_mm, float) - self.centre) * (self.px_per_mm, -self.px_per_mm)
        return np.asarray(offsets + np.divide(self.size_px, 2))

    def points(self, pixels: ArrayLike) -> NDArray[np.float64]:
        offsets = np.asarray(pixels, float) - np.divide(self.size_px, 2)
        return np.asarray(offsets / (self.px_per_mm, -self.px_per_mm) + self.centre)

    def corners(self) -> NDArray[np.float64]:
        """Once round, back to the first."""
        return self.points(np.multiply([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], self.size_px))


class Canvas:
    """A picture of a `Viewport`, drawn on in pitch millimetres."""

    def __init__(self, view: Viewport, background: Image.Image | None, boldness: float = 1.0) -> None:
        """With no background it is clear. `boldness` enlarges every stroke and letter, for a small screen."""
        self.view, self.boldness = view, boldness
        size_px = view.size_px[0] * _FINENESS, view.size_px[1] * _FINENESS
        self._image = (
            background.resize(size_px, Image.Resampling.NEAREST) if background else Image.new("RGBA", size_px)
        )
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def finished(self) -> Image.Image:
        return self._image.reduce(_FINENESS)

    def line(
        self, points_mm: ArrayLike, colour: Colour, width_px: float, dashed: bool = False, halo: bool = True
    ) -> None:
        path = self.view.pixels(points_mm)
        parts = _dashes(path, _DASH_PX * self.boldness) if dashed else [path]
        strokes = [(part * _FINENESS).ravel().tolist() for part in parts]
        for fill, width in [(_HALO, width_px + 2)] * halo + [((*colour, 255), width_px)]:
            for stroke in strokes:
                self._pen.line(stroke, fill, round(width * self.boldness * _FINENESS), joint="curve")

    def dot(self, at: Point, radius_px: float, colour: Colour, edge: Colour = INK) -> None:
        x, y = self.view.pixels(at) * _FINENESS
        reach = radius_px * self.boldness * _FINENESS
        self._pen.ellipse((x - reach, y - reach, x + reach, y + reach), colour, edge, _FINENESS)

    def tag(self, text: str, at_px: ArrayLike, size_px: int, colour: Colour, ground: Colour) -> None:
        """Lettering on a rounded plate, slid inwards if it would leave the picture."""
        half = self.tag_size_px(text, size_px) / 2
        x, y = np.clip(np.asarray(at_px), half + 8, self.view.size_px - half - 8) * _FINENESS
        dx, dy = half * _FINENESS
        self._pen.rounded_rectangle((x - dx, y - dy, x + dx, y + dy), round(dy / 2), (*ground, 235))
        lettering = font(round(size_px * self.boldness * _FINENESS), text)
        self._pen.text((x, y), text, colour, lettering, anchor="mm")

    def tag_size_px(self, text: str, size_px: int) -> NDArray[np.float64]:
        return np.multiply([font(size_px, text).getlength(text) + size_px, 1.55 * size_px], self.boldness)


def view_of(
    places: Sequence[Point], pitch: Pitch, size_px: tuple[int, int], border_mm: float, most_px_per_mm: float
) -> Viewport:
    """The view that holds these places or, with none, the whole pitch."""
    view = Viewport.holding(places or corners(pitch), size_px, border_mm)
    return replace(view, px_per_mm=min(view.px_per_mm, most_px_per_mm))


def on_the_table(view: Viewport, places: Sequence[Point], pitch: Pitch) -> Viewport:
    """The view slid so as to waste no room on what lies beyond the table."""
    reach_mm = np.max([table_reach_mm(pitch), *(np.abs(at) + _CLEAR_MM for at in places)], axis=0)
    slack_mm = np.maximum(reach_mm - np.divide(view.size_px, 2 * view.px_per_mm), 0)
    return replace(view, centre=Point(*np.clip(view.centre, -slack_mm, slack_mm).tolist()))


def corners(pitch: Pitch) -> list[Point]:
    return [Point(side * pitch.length_mm / 2, side * pitch.width_mm / 2) for side in (-1, 1)]


def table_reach_mm(pitch: Pitch) -> NDArray[np.float64]:
    """How far the table reaches from the centre spot, along the pitch and across it."""
    return np.asarray(np.array([pitch.length_mm, pitch.width_mm]) / 2 + SURROUND_MM)


def ellipse(centre: Point, long_mm: float, short_mm: float, heading_rad: float = 0.0) -> NDArray[np.float64]:
    """The outline with those diameters, as a closed path."""
    turns = np.linspace(0, math.tau, 97)
    path = (long_mm * np.cos(turns) + 1j * short_mm * np.sin(turns)) / 2 * np.exp(1j * heading_rad)
    return np.asarray(np.column_stack([path.real, path.imag]) + centre)


def font(size_px: int, text: str = "") -> Font:
    """A typeface that has the text's letters, at that size."""
    return sized(typeface_for(text), size_px)


def fitted_font(text: str, size_px: int, room_px: float) -> Font:
    """A typeface for the text at that size, or as much smaller as lets it fit."""
    fitting_px = int(size_px * room_px / max(font(size_px, text).getlength(text), 1))
    return font(max(min(size_px, fitting_px), 1), text)


def legible(text: str) -> str:
    """The text on one line, without whatever would be drawn as an empty box."""
    text = _one_line(text)
    return _spelt_in(typeface_for(text), text)


def legible_names(names: Mapping[Team, str], table: Table) -> dict[Team, str]:
    """The teams' names as they can be drawn: as typed, if a typeface has their letters.

    Otherwise a name loses its accents and symbols, or goes by its colour. Both may be in one line of words,
    so they share a typeface.
    """
    typed = {team: _one_line(names[team]) for team in Team}
    typeface = typeface_for("".join(typed.values()))

    def lettered(name: str) -> str:
        is_spelt = all(_spelt_in(typeface, each) for each in name if each.isalpha())
        return _spelt_in(typeface, name) if is_spelt else ""

    return {team: lettered(typed[team]) or table.kits[team].colour_name for team in Team}


def warn_of_missing_letters(names: Mapping[Team, str], table: Table, warn: Warn) -> None:
    """Gives one warning if either name cannot be drawn as it was typed."""
    drawn = legible_names(names, table)
    changes = [
        f"'{names[team]}' as '{drawn[team]}'" for team in Team if drawn[team] != _one_line(names[team])
    ]
    if changes:
        warn(
            f"Pictures and videos show {' and '.join(changes)}, since no font here has all the letters. "
            "On Linux, the packages fonts-dejavu-core and fonts-wqy-microhei have most scripts."
        )


def _one_line(text: str) -> str:
    """The text with single spaces, its accents joined to their letters, and nothing that is invisible."""
    words = ("".join(filter(str.isprintable, word)) for word in unicodedata.normalize("NFC", text).split())
    return " ".join(filter(None, words))


def _spelt_in(typeface: str, text: str) -> str:
    """The text with each letter that the typeface lacks made plain, or else left out."""

    def spelt(letter: str) -> str:
        if has_letter(typeface, letter):
            return letter
        plain = unicodedata.normalize("NFKD", letter).translate(_UNACCENTED)
        return "".join(each for each in plain if has_letter(typeface, each))

    return " ".join("".join(map(spelt, text)).split())


def _dashes(path: NDArray[np.float64], dash_px: float) -> list[NDArray[np.float64]]:
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    cuts = np.linspace(0, along[-1], 2 * max(1, round(along[-1] / dash_px / 2)) + 1)
    ends = np.column_stack([np.interp(cuts, along, path[:, axis]) for axis in range(2)])
    return [np.array(dash) for dash in pairwise(ends)][::2]
