"""An inspection's picture: the whole table, a close-up of the flick, a key, and the words."""

import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw

from referee.review.debug.drawing import DETECTION, MASK, PATH, STATES, marked
from referee.review.debug.inspection import Inspection
from referee.review.debug.words import Row, events_told, explanations, summary
from referee.review.pictures.canvas import GREY, INK, WHITE, YELLOW, View
from referee.review.pictures.framing import SURROUND_MM, corners, on_the_table, view_of
from referee.review.pictures.lettering import font
from referee.table.geometry import Point
from referee.table.markings import Pitch
from referee.table.pieces import BALL

TABLE_PX, CLOSE_UP_PX = (1200, 820), (720, 820)
BORDER_MM = 70.0
"""Cloth shown round the flick: enough for the fingers that played it."""
MOST_PX_PER_MM = 3.5
"""A camera resolves about a millimetre, so any closer shows only blur."""

_TABLE_LETTERING_PX, _CLOSE_UP_LETTERING_PX, _TEXT_PX = 12, 15, 20
_MARGIN_PX, _ROW_PX, _FIGURE_PX = 20, 28, 90
_LETTER_PX = 0.52 * _TEXT_PX
"""A little over the typeface's mean width, for wrapping."""
_KEY = (
    ("hand mask", MASK),
    ("detection, with its log-odds", DETECTION),
    *((f"{motion} track", colour) for motion, colour in STATES.items()),
    ("the flick's paths, a dot for each sighting", PATH),
    ("other paths", GREY),
    ("white dot: a touch", WHITE),
)


def draw_inspection(inspection: Inspection, pitch: Pitch) -> Image.Image:
    close_up = _close_up_view(inspection, pitch)
    table = View.holding(corners(pitch), TABLE_PX, max(SURROUND_MM))
    columns = (
        _wrapped(explanations(inspection), TABLE_PX[0]),
        _wrapped(events_told(inspection), CLOSE_UP_PX[0]),
    )
    top_px = _ROW_PX + _MARGIN_PX
    key_px = top_px + TABLE_PX[1] + _MARGIN_PX // 2
    text_px = key_px + top_px
    height_px = text_px + _ROW_PX * max(map(len, columns)) + _MARGIN_PX

    page = Image.new("RGB", (TABLE_PX[0] + _MARGIN_PX // 2 + CLOSE_UP_PX[0], height_px), INK)
    page.paste(marked(inspection, table, _TABLE_LETTERING_PX, close_up).finished(), (0, top_px))
    page.paste(
        marked(inspection, close_up, _CLOSE_UP_LETTERING_PX).finished(), (page.width - CLOSE_UP_PX[0], top_px)
    )
    pen = ImageDraw.Draw(page)
    pen.text((_MARGIN_PX, _MARGIN_PX // 2), summary(inspection), WHITE, font(_TEXT_PX + 4))
    _write_key(pen, key_px)
    for left_px, rows in zip((_MARGIN_PX, page.width - CLOSE_UP_PX[0]), columns, strict=True):
        _write_rows(pen, rows, left_px, text_px)
    return page


def _close_up_view(inspection: Inspection, pitch: Pitch) -> View:
    """Of the first flick, or else of the ball."""
    places: list[Point] = []
    if inspection.deliberations:
        story = inspection.deliberations[0].last.weighing.best
        places = [step.position.at for move in story.moves for step in move.path.steps]
    elif ball := inspection.moment.sighting.pieces.get(BALL):
        places = [ball.position.at]
    return on_the_table(view_of(places, pitch, CLOSE_UP_PX, BORDER_MM, MOST_PX_PER_MM), places, pitch)


def _wrapped(rows: Sequence[Row], width_px: int) -> list[Row]:
    letters = int((width_px - _FIGURE_PX - _MARGIN_PX) / _LETTER_PX)
    return [
        Row(line, " " if number and row.figure else row.figure)
        for row in rows
        for number, line in enumerate(textwrap.wrap(row.words, letters))
    ]


def _write_key(pen: ImageDraw.ImageDraw, top_px: int) -> None:
    left_px, lettering = float(_MARGIN_PX), font(_TEXT_PX - 2)
    for words, colour in _KEY:
        pen.text((left_px, top_px), words, colour, lettering)
        left_px += lettering.getlength(words) + 2 * _MARGIN_PX


def _write_rows(pen: ImageDraw.ImageDraw, rows: Sequence[Row], left_px: int, top_px: int) -> None:
    for number, row in enumerate(rows):
        y = top_px + number * _ROW_PX
        if row.figure:
            pen.text((left_px + _FIGURE_PX - _MARGIN_PX, y), row.figure, YELLOW, font(_TEXT_PX), anchor="ra")
            pen.text((left_px + _FIGURE_PX, y), row.words, WHITE, font(_TEXT_PX))
        else:
            pen.text((left_px, y), row.words, GREY, font(_TEXT_PX))
