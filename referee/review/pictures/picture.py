"""The picture of a call: a close-up from straight above, the call in words, and a plan of the whole pitch."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image, ImageDraw

from referee.match.ports import Moment
from referee.review.clock import clock
from referee.review.pictures.canvas import GREY, INK, WHITE, YELLOW, Canvas, View, font
from referee.review.pictures.exhibit import Exhibit, choose_exhibit
from referee.review.pictures.marks import draw_marks, is_drawn_beneath, points_of_interest
from referee.review.pictures.pitch_plan import draw_plan
from referee.rules import Call
from referee.table.geometry import Point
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
_MESH_PX = 20
"""The camera is evaluated this far apart and interpolated between, which errs by far less than a pixel."""


def draw_close_up(call: Call, moments: Sequence[Moment], table: Table) -> Image.Image:
    """The incident alone, for a page that has its own words and plan."""
    return _close_up(call, choose_exhibit(call, moments), table).finished()


def draw_call(call: Call, words: str, moments: Sequence[Moment], table: Table) -> Image.Image:
    exhibit = choose_exhibit(call, moments)
    close_up = _close_up(call, exhibit, table)
    plan = draw_plan(View.holding(_corners(table), PLAN_PX, 30.0), table, exhibit.layout)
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


def _corners(table: Table) -> list[Point]:
    return [Point(side * table.pitch.length_mm / 2, side * table.pitch.width_mm / 2) for side in (-1, 1)]


def _close_up(call: Call, exhibit: Exhibit, table: Table) -> Canvas:
    view = View.holding(points_of_interest(call, exhibit.layout) or _corners(table), CLOSE_UP_PX, BORDER_MM)
    view = replace(view, px_per_mm=min(view.px_per_mm, MOST_PX_PER_MM))
    moment = exhibit.moment
    close_up = Canvas(view, _rectified(moment, view)) if moment else draw_plan(view, table, exhibit.layout)
    draw_marks(close_up, call, exhibit, table.pitch)
    return close_up


def _rectified(moment: Moment, view: View) -> Image.Image:
    """The cloth as it would look from straight above. Whatever the camera could not see is left dark."""
    columns, rows = ((np.arange(-1, side // _MESH_PX + 2) + 0.5) * _MESH_PX for side in view.size_px)
    mesh = moment.camera.project(view.points(np.stack(np.meshgrid(columns, rows), -1))).astype(np.float32)
    width, height = view.size_px
    where = cv2.resize(mesh, None, fx=_MESH_PX, fy=_MESH_PX)[_MESH_PX:, _MESH_PX:][:height, :width]
    picture = cv2.remap(moment.frame.rgb(), where[..., 0], where[..., 1], cv2.INTER_CUBIC, borderValue=INK)
    return Image.fromarray(picture)


def _footnote(call: Call, exhibit: Exhibit) -> str:
    notes = [clock(exhibit.t), f"Rule {call.rule}" if call.rule else ""]
    if exhibit.moment is None:
        notes.append("Drawn from the measurements")
    elif is_drawn_beneath(call.evidence.mark):
        notes.append("Dashes show the spot directly beneath a piece")
    return "    |    ".join(filter(None, notes))


def _write_caption(page: Image.Image, words: str, footnote: str, sure: bool) -> None:
    """The first sentence is the headline, and what follows from it goes beneath."""
    headline, _, rest = words.replace("? ", "?\n", 1).replace(". ", ".\n", 1).partition("\n")
    pen, top = ImageDraw.Draw(page), CLOSE_UP_PX[1]
    room_px = page.width - PLAN_PX[0] - 3 * _MARGIN_PX
    rows = (
        (headline, 44, 64, WHITE if sure else YELLOW),
        (rest.replace("\n", " "), 32, 110, YELLOW if sure else WHITE),
        (footnote, 19, 152, GREY),
    )
    for text, size_px, baseline_px, colour in rows:
        fitted = min(size_px, int(size_px * room_px / max(font(size_px).getlength(text), 1)))
        pen.text((_STRIPE_PX + _MARGIN_PX, top + baseline_px), text, colour, font(fitted), anchor="ls")
