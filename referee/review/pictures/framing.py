"""Choosing the part of the table that a picture shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from referee.review.pictures.canvas import View
from referee.table.geometry import Point
from referee.table.markings import Pitch

SURROUND_MM = (100.0, 80.0)
"""What is worth seeing beyond the end lines and the touchlines: the goals, and room to take a throw-in."""

_CLEAR_MM = 30.0
"""A piece this far from a picture's edge is seen whole."""


def view_of(
    places: Sequence[Point], pitch: Pitch, size_px: tuple[int, int], border_mm: float, most_px_per_mm: float
) -> View:
    """With no places, the whole pitch."""
    view = View.holding(places or corners(pitch), size_px, border_mm)
    return replace(view, px_per_mm=min(view.px_per_mm, most_px_per_mm))


def on_the_table(view: View, places: Sequence[Point], pitch: Pitch) -> View:
    """Slid so as to waste no room on what lies beyond the table."""
    reach_mm = np.max([table_reach_mm(pitch), *(np.abs(at) + _CLEAR_MM for at in places)], axis=0)
    slack_mm = np.maximum(reach_mm - np.divide(view.size_px, 2 * view.px_per_mm), 0)
    return replace(view, centre=Point(*np.clip(view.centre, -slack_mm, slack_mm).tolist()))


def corners(pitch: Pitch) -> list[Point]:
    return [Point(side * pitch.length_mm / 2, side * pitch.width_mm / 2) for side in (-1, 1)]


def table_reach_mm(pitch: Pitch) -> NDArray[np.float64]:
    """From the centre spot, along the pitch and across it."""
    return np.asarray(np.array([pitch.length_mm, pitch.width_mm]) / 2 + SURROUND_MM)
