"""An inspection's picture: the mask, paths, tracks and detections on the table, a key, and the words."""

import cmath
import math
import textwrap
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from referee.app.debug.inspection import Inspection
from referee.app.debug.words import TextRow, events_told, explanations, summary
from referee.output.pictures.canvas import (
    GREY,
    INK,
    SURROUND_MM,
    WHITE,
    YELLOW,
    Canvas,
    Colour,
    Viewport,
    corners,
    ellipse,
    font,
    on_the_table,
    view_of,
)
from referee.output.pictures.marks import widest_at_mm
from referee.output.pictures.rectify import Rectifier
from referee.table import BALL, Piece, Pitch, Point, Position
from referee.table.camera import Camera
from referee.table.sighting import Motion, Occlusion

MASK: Colour = (255, 90, 220)
DETECTION: Colour = (90, 225, 255)
PATH = YELLOW
STATES: dict[Motion, Colour] = {
    Motion.STILL: WHITE,
    Motion.MOVING: (130, 255, 120),
    Motion.HIDDEN: (255, 160, 60),
    Motion.FALLEN: (255, 90, 90),
}

_MASK_TINT = 0.2
"""Enough to show which side of the outline is masked, and little enough to show the fingers."""
_CLEAR_MM = 2.0
"""Cloth left showing between a piece and its ring."""
_BEARINGS, _LEADERS_PX = 12, (3, 16, 34, 56, 84)
"""Where a label is tried: round its mark, and ever further out."""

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


def marked(
    inspection: Inspection, view: Viewport, lettering_px: int, inset: Viewport | None = None
) -> Canvas:
    """Everything is drawn where its height makes it appear, so that a ring lies on its piece.

    `inset` is a part that is shown larger elsewhere. It is framed, and its detections go unlabelled.
    """
    moment = inspection.moment
    picture = Rectifier(view, cv2.INTER_CUBIC).rectified(moment.frame, moment.camera).rgb()
    covered = _covered(moment.sighting.occlusion, view)
    picture[covered] = picture[covered] * (1 - _MASK_TINT) + np.multiply(MASK, _MASK_TINT)
    outlines = cv2.findContours(covered.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(picture, outlines, -1, MASK, 2)
    canvas = Canvas(view, Image.fromarray(picture))
    if inset:
        canvas.line(inset.corners(), WHITE, 1, dashed=True, halo=False)
    _draw_paths(canvas, inspection)
    labels = _Labels(canvas, lettering_px)
    for piece, seen in moment.sighting.pieces.items():
        position, colour = seen.position, STATES[seen.motion]
        at, outline = _apparent(piece, position, moment.camera), position.outline
        long_mm, short_mm = outline.long_mm + 2 * _CLEAR_MM, outline.short_mm + 2 * _CLEAR_MM
        ring = ellipse(at, long_mm, short_mm, position.heading_rad)
        canvas.line(ring, colour, 2, dashed=seen.motion is Motion.HIDDEN)
        state = "" if seen.motion is Motion.STILL else f" {seen.motion}"
        labels.add(piece.name + state, at, long_mm / 2, colour)
    for detection in inspection.detections:
        canvas.dot(detection.apparent, 3.5, DETECTION)
        if not (inset and _shows(inset, detection.apparent)):
            words = f"{detection.kind.team or 'ball'}? {detection.log_odds:+.1f}"
            labels.add(words, detection.apparent, 0, DETECTION)
    labels.draw()
    return canvas


def _covered(occlusion: Occlusion, view: Viewport) -> NDArray[np.bool_]:
    """Whether each pixel of the view is under the mask."""
    width, height = view.size_px
    if not occlusion.cells.size:
        return np.zeros((height, width), bool)
    cell_px = occlusion.cell_mm * view.px_per_mm
    left, top = view.pixels(occlusion.corner)
    to_view = np.array([[cell_px, 0, left], [0, cell_px, top]])
    return np.asarray(cv2.warpAffine(occlusion.cells * np.uint8(255), to_view, view.size_px) > 255 // 2)


def _draw_paths(canvas: Canvas, inspection: Inspection) -> None:
    """A dot for each sighting, and a white one for each touch. Other flicks than the first are grey."""
    camera = inspection.moment.camera
    for rank, flick in reversed(list(enumerate(inspection.flicks))):
        story, colour = flick.last.weighing.best, GREY if rank else PATH
        for move in story.moves:
            canvas.line(
                [_apparent(move.piece, step.position, camera) for step in move.path.steps], colour, 2.5
            )
            for step in move.path.sightings:
                canvas.dot(_apparent(move.piece, step.position, camera), 3.5, colour)
        for contact in story.contacts:
            canvas.dot(_apparent(contact.mover, contact.step.position, camera), 5, WHITE)


def _shows(view: Viewport, at: Point) -> bool:
    (x, y), (width, height) = view.pixels(at), view.size_px
    return bool(0 <= x < width and 0 <= y < height)


def _apparent(piece: Piece, position: Position, camera: Camera) -> Point:
    return camera.against_cloth(position.at, widest_at_mm(piece, position))


class _Labels:
    """Sets each label as near to its mark as it can be without hiding another, since pieces huddle."""

    def __init__(self, canvas: Canvas, size_px: int) -> None:
        self._canvas, self._size_px = canvas, size_px
        self._wanted: list[tuple[str, complex, float, Colour]] = []

    def add(self, text: str, at: Point, radius_mm: float, colour: Colour) -> None:
        view = self._canvas.view
        if _shows(view, at):
            self._wanted.append((text, complex(*view.pixels(at)), radius_mm * view.px_per_mm, colour))

    def draw(self) -> None:
        canvas = self._canvas
        taken = [(at, complex(radius_px, radius_px)) for _, at, radius_px, _ in self._wanted]
        tags = []
        for text, at, radius_px, colour in self._wanted:
            half = complex(*canvas.tag_size_px(text, self._size_px)) / 2
            middle = min(_places(at, radius_px, half), key=lambda place: _overlap_px2(place, half, taken))
            taken.append((middle, half))
            rim = at + cmath.rect(radius_px, cmath.phase(middle - at))
            canvas.line(canvas.view.points([(z.real, z.imag) for z in (rim, middle)]), colour, 1, halo=False)
            tags.append((text, middle, colour))
        for text, middle, colour in tags:
            canvas.tag(text, (middle.real, middle.imag), self._size_px, colour, INK)


def _places(at: complex, radius_px: float, half: complex) -> list[complex]:
    """For the middle of a label, the nearest first."""
    ways = [cmath.rect(1, math.tau * (1 / 4 + turn / _BEARINGS)) for turn in range(_BEARINGS)]
    return [
        at + way * (radius_px + leader_px) + complex(way.real * half.real, way.imag * half.imag)
        for leader_px in _LEADERS_PX
        for way in ways
    ]


def _overlap_px2(middle: complex, half: complex, boxes: Sequence[tuple[complex, complex]]) -> float:
    """Each box is its middle and half of its size."""
    return sum(
        max(half.real + reach.real - abs((middle - other).real), 0)
        * max(half.imag + reach.imag - abs((middle - other).imag), 0)
        for other, reach in boxes
    )


def draw_inspection(inspection: Inspection, pitch: Pitch) -> Image.Image:
    close_up = _close_up_view(inspection, pitch)
    table = Viewport.holding(corners(pitch), TABLE_PX, max(SURROUND_MM))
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


def _close_up_view(inspection: Inspection, pitch: Pitch) -> Viewport:
    """The view of the first flick, or else of the ball."""
    places: list[Point] = []
    if inspection.flicks:
        story = inspection.flicks[0].last.weighing.best
        places = [step.position.at for move in story.moves for step in move.path.steps]
    elif ball := inspection.moment.sighting.pieces.get(BALL):
        places = [ball.position.at]
    return on_the_table(view_of(places, pitch, CLOSE_UP_PX, BORDER_MM, MOST_PX_PER_MM), places, pitch)


def _wrapped(rows: Sequence[TextRow], width_px: int) -> list[TextRow]:
    letters = int((width_px - _FIGURE_PX - _MARGIN_PX) / _LETTER_PX)
    return [
        TextRow(line, " " if number and row.figure else row.figure)
        for row in rows
        for number, line in enumerate(textwrap.wrap(row.words, letters))
    ]


def _write_key(pen: ImageDraw.ImageDraw, top_px: int) -> None:
    left_px, lettering = float(_MARGIN_PX), font(_TEXT_PX - 2)
    for words, colour in _KEY:
        pen.text((left_px, top_px), words, colour, lettering)
        left_px += lettering.getlength(words) + 2 * _MARGIN_PX


def _write_rows(pen: ImageDraw.ImageDraw, rows: Sequence[TextRow], left_px: int, top_px: int) -> None:
    for number, row in enumerate(rows):
        y = top_px + number * _ROW_PX
        if row.figure:
            pen.text((left_px + _FIGURE_PX - _MARGIN_PX, y), row.figure, YELLOW, font(_TEXT_PX), anchor="ra")
            pen.text((left_px + _FIGURE_PX, y), row.words, WHITE, font(_TEXT_PX))
        else:
            pen.text((left_px, y), row.words, GREY, font(_TEXT_PX))
