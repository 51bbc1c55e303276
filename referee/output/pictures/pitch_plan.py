"""The pitch and its pieces as a diagram, drawn from measurements alone."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from referee.output.pictures.canvas import WHITE, Canvas, Colour, Viewport, ellipse
from referee.table.geometry import Axis, Point
from referee.table.markings import FootballPitch, Line
from referee.table.pieces import Layout
from referee.table.table import Table
from referee.vision.camera.lines import markings

CLOTH: Colour = (38, 84, 58)
PAINT: Colour = (176, 204, 186)
SMALLEST_DOT_PX = 4.5


def draw_plan(view: Viewport, table: Table, layout: Layout) -> Canvas:
    canvas = Canvas(view, Image.new("RGB", view.size_px, CLOTH))
    pitch = table.pitch
    paths = [path_of(line) for group in markings(pitch) for line in group]
    if isinstance(pitch, FootballPitch):
        paths.append(ellipse(Point(0, 0), 2 * pitch.circle_radius_mm, 2 * pitch.circle_radius_mm))
    for path in paths:
        canvas.line(path, PAINT, max(1.0, pitch.halfway.width_mm * view.px_per_mm), halo=False)
    for piece, position in layout.items():
        radius_px = max(SMALLEST_DOT_PX, position.outline.short_mm / 2 * view.px_per_mm)
        if piece.team:
            canvas.dot(position.at, radius_px, table.kits[piece.team].rgb, PAINT)
        else:
            canvas.dot(position.at, radius_px, WHITE)
    return canvas


def path_of(line: Line, offset_mm: float = 0.0) -> NDArray[np.float64]:
    """The middle of the paint, or a path beside it, following its waver."""
    waver = line.waver_mm if len(line.waver_mm) > 1 else (0.0, 0.0)
    across, along = np.add(waver, line.middle_mm + offset_mm), np.linspace(*line.span_mm, len(waver))
    return np.column_stack([across, along] if line.axis is Axis.X else [along, across])
