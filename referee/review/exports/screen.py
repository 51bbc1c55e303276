"""The picture of an exported video: the score and clock, the table from straight above, and the calls."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from referee.review.pictures.canvas import GREY, INK, WHITE, YELLOW
from referee.review.pictures.colours import recoded
from referee.review.pictures.lettering import fitted_font, legible
from referee.rules import Score
from referee.rules.words import capitalised
from referee.table.pieces import Team
from referee.table.table import Table
from referee.video.frame import Encoding, Frame

PICTURE_PX = (1080, 736)
HEADING_PX, CAPTION_PX = 72, 112

_MARGIN_PX = 20
_NAME_PX, _SCORE_PX, _SWATCH_PX = 230, 130, 14
_SCORE_MIDDLE_PX = _MARGIN_PX + 2 * _SWATCH_PX + _NAME_PX + _SCORE_PX // 2


@dataclass(frozen=True, slots=True)
class Line:
    words: str
    is_doubt: bool = False


@dataclass(frozen=True, slots=True)
class Titles:
    score: Score
    time: str
    lines: tuple[Line, ...]
    """At most two."""


class Screen:
    def __init__(self, names: Mapping[Team, str], table: Table) -> None:
        self._names, self._table = names, table
        # Titles stay the same for many frames together.
        self._heading, self._caption = lru_cache(1)(self._draw_heading), lru_cache(1)(_draw_caption)

    def showing(self, picture: Frame, titles: Titles) -> Frame:
        encoding = picture.encoding
        parts = (
            self._heading(titles.score, titles.time, encoding),
            picture,
            self._caption(titles.lines, encoding),
        )
        y, u, v = map(np.vstack, zip(*((part.y, part.u, part.v) for part in parts), strict=True))
        return Frame(picture.t, y, u, v, encoding)

    def _draw_heading(self, score: Score, time: str, encoding: Encoding) -> Frame:
        bar = Image.new("RGB", (PICTURE_PX[0], HEADING_PX), INK)
        pen, y = ImageDraw.Draw(bar), HEADING_PX // 2
        figures = f"{score.home} - {score.away}"
        pen.text((_SCORE_MIDDLE_PX, y), figures, WHITE, fitted_font(figures, 44, _SCORE_PX - 10), anchor="mm")
        for team, side, anchor in ((Team.HOME, -1, "rm"), (Team.AWAY, 1, "lm")):
            name, x = capitalised(self._names[team]), _SCORE_MIDDLE_PX + side * (_SCORE_PX + _SWATCH_PX) // 2
            swatch = x - _SWATCH_PX // 2, y - 18, x + _SWATCH_PX // 2, y + 18
            pen.rectangle(swatch, self._table.kits[team].rgb, GREY)
            pen.text((x + side * 20, y), name, WHITE, fitted_font(name, 34, _NAME_PX), anchor=anchor)
        room_px = bar.width - 2 * _SCORE_MIDDLE_PX - _MARGIN_PX
        pen.text((bar.width - _MARGIN_PX, y), time, GREY, fitted_font(time, 32, room_px), anchor="rm")
        return _as_frame(bar, encoding)


def blank(t: float) -> Frame:
    """In place of the table."""
    return Frame.from_rgb(t, np.full((*PICTURE_PX[::-1], 3), INK, np.uint8))


def _draw_caption(lines: tuple[Line, ...], encoding: Encoding) -> Frame:
    bar = Image.new("RGB", (PICTURE_PX[0], CAPTION_PX), INK)
    for row, line in enumerate(lines):
        words, y = legible(line.words), CAPTION_PX / 2 + 48 * (row - (len(lines) - 1) / 2)
        lettering = fitted_font(words, 38, bar.width - 2 * _MARGIN_PX)
        ImageDraw.Draw(bar).text(
            (bar.width / 2, y), words, YELLOW if line.is_doubt else WHITE, lettering, "mm"
        )
    return _as_frame(bar, encoding)


def _as_frame(bar: Image.Image, encoding: Encoding) -> Frame:
    return recoded(Frame.from_rgb(0.0, np.asarray(bar)), encoding)
