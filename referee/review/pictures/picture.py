"""The picture of a call: a close-up from straight above, the call in words, and a plan of the whole pitch."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from referee.match.ports import Moment
from referee.review.clock import clock
from referee.review.pictures.canvas import GREY, INK, WHITE, YELLOW, Canvas, View
from referee.review.pictures.close_up import marked
from referee.review.pictures.exhibit import Exhibit, choose_exhibit
from referee.review.pictures.framing import corners, view_of
from referee.review.pictures.lettering import fitted_font, legible
from referee.review.pictures.marks import is_drawn_beneath, points_of_interest
from referee.review.pictures.pitch_plan import draw_plan
from referee.rules import Call
from referee.table.table import Table

CLOSE_UP_PX = (1280, 620)
CAPTION_PX = 180
PLAN_PX = (236, 148)
BORDER_MM = 80.0
"""Cloth shown round the incident: enough for a two-inch ring and its label."""
MOST_PX_PER_MM = 4.0
"""A camera resolves about a millimetre, so any closer shows only blur."""

_MARGIN_PX = 36
_STRIPE_PX = 12


def draw_close_up(call: Call, moments: Sequence[Moment], table: Table) -> Image.Image:
    """The incident alone, for a page that has its own words and plan."""
    return _close_up(call, choose_exhibit(call, moments), table).finished()


def draw_call(call: Call, words: str, moments: Sequence[Moment], table: Table) -> Image.Image:
    exhibit = choose_exhibit(call, moments)
    close_up = _close_up(call, exhibit, table)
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
