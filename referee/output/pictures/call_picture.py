"""The picture of a call: a close-up from straight above, the call in words, and a plan of the whole pitch."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
from PIL import Image, ImageDraw

from referee.match.ports import Moment
from referee.output.pictures.canvas import (
    GREY,
    INK,
    WHITE,
    YELLOW,
    Canvas,
    Viewport,
    corners,
    fitted_font,
    legible,
    on_the_table,
    view_of,
)
from referee.output.pictures.exhibit import Exhibit, choose_exhibit, subjects
from referee.output.pictures.marks import draw_marks, draw_plan, is_drawn_beneath, points_of_interest
from referee.output.pictures.rectify import Rectifier
from referee.output.wording import clock
from referee.rules import BallAndLine, Call, ContactPoint, LineAcross
from referee.table import Point
from referee.table.table import Table

REPORT_PX = (800, 600)
BOLDNESS = 1.4
"""On a phone the picture is shown at under half its size."""
REPORT_BORDER_MM = 85.0
"""Enough for a two-inch ring, or for a ball in the air, which appears beyond its place."""
TIGHT_BORDER_MM = 50.0
"""Where a millimetre or two is the whole question."""
REPORT_PX_PER_MM = 5.5
APART_MM = 100.0
"""A piece this far along a line from the piece that sets it gets half the picture to itself."""

_HALF_BORDER_MM = 34.0
_DIVIDER_PX = 8

CLOSE_UP_PX = (1280, 620)
CAPTION_PX = 180
PLAN_PX = (236, 148)
BORDER_MM = 80.0
"""Cloth shown round the incident: enough for a two-inch ring and its label."""
MOST_PX_PER_MM = 4.0
"""A camera resolves about a millimetre, so any closer shows only blur."""

_MARGIN_PX = 36
_STRIPE_PX = 12


def draw_call(call: Call, words: str, moments: Sequence[Moment], table: Table) -> Image.Image:
    exhibit = choose_exhibit(call, moments)
    close_up = _close_up(call, exhibit, table)
    plan = draw_plan(Viewport.holding(corners(table.pitch), PLAN_PX, 30.0), table, exhibit.layout)
    if points_of_interest(call, exhibit.layout):
        plan.line(close_up.view.corners(), YELLOW, 1.5, halo=False)

    width, height = CLOSE_UP_PX
    page = Image.new("RGB", (width, height + CAPTION_PX), INK)
    page.paste(close_up.finished())
    inset_px = (CAPTION_PX - PLAN_PX[1]) // 2
    page.paste(plan.finished(), (width - PLAN_PX[0] - inset_px, height + inset_px))
    if call.team:
        ImageDraw.Draw(page).rectangle((0, height, _STRIPE_PX, page.height), table.kits[call.team].rgb)
    _write_caption(page, words, _footnote(call, exhibit), call.sure)
    return page


def draw_close_up(call: Call, moments: Sequence[Moment], table: Table) -> Image.Image:
    """The incident alone, for a page that has its own words and plan."""
    return _close_up(call, choose_exhibit(call, moments), table).finished()


def draw_for_report(call: Call, exhibit: Exhibit, table: Table) -> Image.Image:
    """The incident alone, in a shape and with lettering that suit a phone held upright."""
    mark, layout = call.evidence.mark, exhibit.layout
    if isinstance(mark, LineAcross) and mark.piece in layout:
        measured, *level = (layout[piece].at for piece in subjects(call.evidence))
        if level and abs(level[0].y - measured.y) > APART_MM:
            return _in_halves(call, exhibit, table, measured, level[0])
    border_mm = (
        TIGHT_BORDER_MM if isinstance(mark, BallAndLine | LineAcross | ContactPoint) else REPORT_BORDER_MM
    )
    places = points_of_interest(call, layout)
    view = on_the_table(
        view_of(places, table.pitch, REPORT_PX, border_mm, REPORT_PX_PER_MM), places, table.pitch
    )
    return marked(call, exhibit, table, view, BOLDNESS).finished()


def marked(call: Call, exhibit: Exhibit, table: Table, view: Viewport, boldness: float = 1.0) -> Canvas:
    """The exhibit from straight above, or else its plan, with the call's marks."""
    if moment := exhibit.moment:
        rectified = Rectifier(view, cv2.INTER_CUBIC).rectified(moment.frame, moment.camera)
        canvas = Canvas(view, Image.fromarray(rectified.rgb()), boldness)
    else:
        canvas = draw_plan(view, table, exhibit.layout)
    draw_marks(canvas, call, exhibit.layout, table.pitch, moment.camera if moment else None)
    return canvas


def _in_halves(call: Call, exhibit: Exhibit, table: Table, measured: Point, setter: Point) -> Image.Image:
    """A picture of two pieces far apart, without the cloth between. The line runs through both halves."""
    half_px = REPORT_PX[0], (REPORT_PX[1] - _DIVIDER_PX) // 2
    across = Viewport.holding([measured, Point(setter.x, measured.y)], half_px, _HALF_BORDER_MM)
    picture = Image.new("RGB", REPORT_PX, INK)
    for row, at in enumerate(sorted((measured, setter), key=lambda at: -at.y)):
        canvas = marked(call, exhibit, table, replace(across, centre=Point(across.centre.x, at.y)), BOLDNESS)
        if at == setter:
            canvas.tag("sets the line", (canvas.view.pixels(at)[0], half_px[1]), 20, WHITE, INK)
        picture.paste(canvas.finished(), (0, row * (half_px[1] + _DIVIDER_PX)))
    return picture


def _close_up(call: Call, exhibit: Exhibit, table: Table) -> Canvas:
    places = points_of_interest(call, exhibit.layout)
    return marked(call, exhibit, table, view_of(places, table.pitch, CLOSE_UP_PX, BORDER_MM, MOST_PX_PER_MM))


def _footnote(call: Call, exhibit: Exhibit) -> str:
    notes = [clock(exhibit.t), f"Rule {call.rule}" if call.rule else ""]
    if exhibit.moment is None:
        notes.append("Drawn from the measurements")
    elif is_drawn_beneath(call.evidence.mark):
        notes.append("Dashes show the spot directly beneath a piece")
    return "    |    ".join(filter(None, notes))


def _write_caption(page: Image.Image, words: str, footnote: str, sure: bool) -> None:
    """The first sentence is the headline, and what follows from it goes beneath."""
    headline, _, rest = legible(words).replace("? ", "?\n", 1).replace(". ", ".\n", 1).partition("\n")
    pen, top = ImageDraw.Draw(page), CLOSE_UP_PX[1]
    room_px = page.width - PLAN_PX[0] - 3 * _MARGIN_PX
    rows = (
        (headline, 44, 64, WHITE if sure else YELLOW),
        (rest.replace("\n", " "), 32, 110, YELLOW if sure else WHITE),
        (footnote, 19, 152, GREY),
    )
    for text, size_px, baseline_px, colour in rows:
        lettering = fitted_font(text, size_px, room_px)
        pen.text((_STRIPE_PX + _MARGIN_PX, top + baseline_px), text, colour, lettering, anchor="ls")
