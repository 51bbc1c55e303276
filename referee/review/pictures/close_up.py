"""A call's marks on the cloth, seen from straight above."""

from dataclasses import replace

import cv2
from PIL import Image

from referee.review.pictures.canvas import INK, WHITE, Canvas, View
from referee.review.pictures.exhibit import Exhibit, subjects
from referee.review.pictures.framing import on_the_table, view_of
from referee.review.pictures.marks import draw_marks, points_of_interest
from referee.review.pictures.pitch_plan import draw_plan
from referee.review.pictures.rectify import Rectifier
from referee.rules import BallAndLine, Call, Contact, LineAcross
from referee.table.geometry import Point
from referee.table.table import Table

REPORT_PX = (800, 600)
BOLDNESS = 1.4
"""On a phone the picture is shown at under half its size."""
BORDER_MM = 85.0
"""Enough for a two-inch ring, or for a ball in the air, which appears beyond its place."""
TIGHT_BORDER_MM = 50.0
"""Where a millimetre or two is the whole question."""
MOST_PX_PER_MM = 5.5
APART_MM = 100.0
"""A piece this far along a line from the piece that sets it gets half the picture to itself."""

_HALF_BORDER_MM = 34.0
_DIVIDER_PX = 8


def marked(call: Call, exhibit: Exhibit, table: Table, view: View, boldness: float = 1.0) -> Canvas:
    if moment := exhibit.moment:
        rectified = Rectifier(view, cv2.INTER_CUBIC).rectified(moment.frame, moment.camera)
        canvas = Canvas(view, Image.fromarray(rectified.rgb()), boldness)
    else:
        canvas = draw_plan(view, table, exhibit.layout)
    draw_marks(canvas, call, exhibit.layout, table.pitch, moment.camera if moment else None)
    return canvas


def draw_for_report(call: Call, exhibit: Exhibit, table: Table) -> Image.Image:
    """The incident alone, in a shape and with lettering that suit a phone held upright."""
    mark, layout = call.evidence.mark, exhibit.layout
    if isinstance(mark, LineAcross) and mark.piece in layout:
        measured, *level = (layout[piece].at for piece in subjects(call.evidence))
        if level and abs(level[0].y - measured.y) > APART_MM:
            return _in_halves(call, exhibit, table, measured, level[0])
    border_mm = TIGHT_BORDER_MM if isinstance(mark, BallAndLine | LineAcross | Contact) else BORDER_MM
    places = points_of_interest(call, layout)
    view = on_the_table(
        view_of(places, table.pitch, REPORT_PX, border_mm, MOST_PX_PER_MM), places, table.pitch
    )
    return marked(call, exhibit, table, view, BOLDNESS).finished()


def _in_halves(call: Call, exhibit: Exhibit, table: Table, measured: Point, setter: Point) -> Image.Image:
    """The cloth between the two is left out, and the line runs straight through both halves."""
    half_px = REPORT_PX[0], (REPORT_PX[1] - _DIVIDER_PX) // 2
    across = View.holding([measured, Point(setter.x, measured.y)], half_px, _HALF_BORDER_MM)
    picture = Image.new("RGB", REPORT_PX, INK)
    for row, at in enumerate(sorted((measured, setter), key=lambda at: -at.y)):
        canvas = marked(call, exhibit, table, replace(across, centre=Point(across.centre.x, at.y)), BOLDNESS)
        if at == setter:
            canvas.tag("sets the line", (canvas.view.pixels(at)[0], half_px[1]), 20, WHITE, INK)
        picture.paste(canvas.finished(), (0, row * (half_px[1] + _DIVIDER_PX)))
    return picture
