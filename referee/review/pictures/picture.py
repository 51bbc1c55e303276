"""The picture of a call: a close-up from straight above, the call in words, and a plan of the whole pitch."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
from PIL import Image, ImageDraw

from referee.match.ports import Moment
from referee.review.clock import clock
from referee.review.pictures.canvas import GREY, INK, WHITE, YELLOW, Canvas, View
from referee.review.pictures.exhibit import Exhibit, choose_exhibit
from referee.review.pictures.lettering import fitted_font, legible
from referee.review.pictures.marks import draw_marks, is_drawn_beneath, points_of_interest
from referee.review.pictures.pitch_plan import draw_plan
from referee.review.pictures.rectify import Rectifier
from referee.rules import Call, Gap
from referee.table.geometry import Point
from referee.table.markings import Pitch
from referee.table.table import Table

CLOSE_UP_PX = (1280, 620)
CAPTION_PX = 180
PLAN_PX = (236, 148)
BORDER_MM = 80.0
"""Cloth shown round the incident: enough for a two-inch ring and its label."""
MOST_PX_PER_MM = 4.0
"""A camera resolves about a millimetre, so any closer shows only blur."""

REPORT_PX = (800, 600)
REPORT_BOLDNESS = 1.4
"""On a phone the picture is shown at under half its size."""
REPORT_BORDER_MM = 50.0
REPORT_MOST_PX_PER_MM = 5.5

_MARGIN_PX = 36
_STRIPE_PX = 12


def draw_close_up(call: Call, moments: Sequence[Moment], table: Table) -> Image.Image:
    """The incident alone, for a page that has its own words and plan."""
    return _wide_close_up(call, choose_exhibit(call, moments), table).finished()


def draw_for_report(call: Call, exhibit: Exhibit, table: Table) -> Image.Image:
    """The incident alone, in a shape and with lettering that suit a phone held upright."""
    border_mm = BORDER_MM if isinstance(call.evidence.mark, Gap | None) else REPORT_BORDER_MM
    places = points_of_interest(call, exhibit.layout)
    view = view_of(places, table.pitch, REPORT_PX, border_mm, REPORT_MOST_PX_PER_MM)
    return _close_up(call, exhibit, table, view, REPORT_BOLDNESS).finished()


def draw_call(call: Call, words: str, moments: Sequence[Moment], table: Table) -> Image.Image:
    exhibit = choose_exhibit(call, moments)
    close_up = _wide_close_up(call, exhibit, table)
    plan = draw_plan(View.holding(corners(table.pitch), PLAN_PX, 30.0), table, exhibit.layout)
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


def view_of(
    places: Sequence[Point], pitch: Pitch, size_px: tuple[int, int], border_mm: float, most_px_per_mm: float
) -> View:
    """With no places, the whole pitch."""
    view = View.holding(places or corners(pitch), size_px, border_mm)
    return replace(view, px_per_mm=min(view.px_per_mm, most_px_per_mm))


def corners(pitch: Pitch) -> list[Point]:
    return [Point(side * pitch.length_mm / 2, side * pitch.width_mm / 2) for side in (-1, 1)]


def _wide_close_up(call: Call, exhibit: Exhibit, table: Table) -> Canvas:
    places = points_of_interest(call, exhibit.layout)
    return _close_up(
        call, exhibit, table, view_of(places, table.pitch, CLOSE_UP_PX, BORDER_MM, MOST_PX_PER_MM)
    )


def _close_up(call: Call, exhibit: Exhibit, table: Table, view: View, boldness: float = 1.0) -> Canvas:
    if moment := exhibit.moment:
        rectified = Rectifier(view, cv2.INTER_CUBIC).rectified(moment.frame, moment.camera)
        close_up = Canvas(view, Image.fromarray(rectified.rgb()), boldness)
    else:
        close_up = draw_plan(view, table, exhibit.layout)
    draw_marks(close_up, call, exhibit.layout, table.pitch, moment.camera if moment else None)
    return close_up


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
