"""The set-up picture with what calibration found drawn on it, for the player to check."""

import math

import cv2
import numpy as np

from referee.table import RIM_HEIGHT_MM, FootballPitch, Line, Outline, Point, Team
from referee.table.camera import Camera
from referee.table.table import Look, Picture, Portrait, Table
from referee.vision.camera.lines import Floats, course, markings

Colour = tuple[int, int, int]

SEEN: Colour = (255, 60, 220)
GUESSED: Colour = (255, 170, 0)
_WHITE: Colour = (255, 255, 255)
_BLACK: Colour = (0, 0, 0)
_GUESSED_SIGMA_MM = 1.5
"""A line that was followed is known far better than this."""
_CLEAR_MM = 2.5
"""The cloth left showing between a mark and the thing that it marks."""
_SPOT_MM = 6.0
_FRACTION_BITS = 4
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_overlay(picture: Picture, table: Table) -> Picture:
    """A copy of `picture`, the same size. Each line runs between two rails, so that its paint still shows."""
    canvas, camera, pitch = picture.copy(), table.camera, table.pitch
    lines = [line for group in markings(pitch) for line in group]
    for line in lines:
        _rails(canvas, camera, line)
    if isinstance(pitch, FootballPitch):
        clear = pitch.halfway.width_mm / 2 + _CLEAR_MM
        rings = [(Point(0, 0), pitch.circle_radius_mm + side * clear) for side in (-1, 1)]
        for at, radius in rings + [(spot, _SPOT_MM) for spot in pitch.penalty_spots.values()]:
            _stroke(canvas, camera.project(_ring(at, Outline.circle(2 * radius), 0.0)), SEEN)
    for kit in table.kits.values():
        for portrait in kit.portraits:
            _piece(canvas, camera, kit, portrait, RIM_HEIGHT_MM, kit.colour_name)
    for portrait in table.ball.portraits:
        _piece(canvas, camera, table.ball, portrait, table.ball.outline.short_mm / 2, "ball")
    teams = ", ".join(
        f"{team} {table.kits[team].colour_name} ({len(table.kits[team].portraits)})" for team in Team
    )
    caption = (
        f"Residual {table.residual_mm:.2f} mm. {pitch.length_mm:.0f} x {pitch.width_mm:.0f} mm; {teams}."
    )
    if any(line.sigma_mm > _GUESSED_SIGMA_MM for line in lines):
        caption += " Orange lines were not seen: they are guesses."
    _caption(canvas, caption)
    return canvas


def _rails(canvas: Picture, camera: Camera, line: Line) -> None:
    middle = course(line, np.linspace(*line.span_mm, 120))
    aside = np.eye(2)[line.axis] * (line.width_mm / 2 + _CLEAR_MM)
    for rail in (middle - aside, middle + aside):
        _stroke(canvas, camera.project(rail), GUESSED if line.sigma_mm > _GUESSED_SIGMA_MM else SEEN)


def _piece(
    canvas: Picture, camera: Camera, look: Look, portrait: Portrait, height_mm: float, name: str
) -> None:
    at = camera.beneath(portrait.at, height_mm)
    outline = Outline(look.outline.long_mm + 2 * _CLEAR_MM, look.outline.short_mm + 2 * _CLEAR_MM)
    ring = camera.project(_ring(at, outline, portrait.heading_rad), height_mm)
    _stroke(canvas, ring, _WHITE)
    scale = max(canvas.shape) / 4000 + 0.05
    (width, height), _ = cv2.getTextSize(name, _FONT, scale, _pen(canvas))
    left, base = round(ring[:, 0].mean() - width / 2), round(ring[:, 1].max()) + height + 3
    cv2.rectangle(canvas, (left - 2, base - height - 1), (left + width + 1, base + height // 3), _BLACK, -1)
    cv2.putText(canvas, name, (left, base), _FONT, scale, _WHITE, _pen(canvas), cv2.LINE_AA)


def _caption(canvas: Picture, text: str) -> None:
    (natural_width, _), _ = cv2.getTextSize(text, _FONT, 1.0, _pen(canvas))
    scale = min(max(canvas.shape) / 2600, 0.95 * canvas.shape[1] / natural_width)
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, _pen(canvas))
    canvas[: 2 * height, : width + height] //= 4
    cv2.putText(canvas, text, (height // 2, 3 * height // 2), _FONT, scale, _WHITE, _pen(canvas), cv2.LINE_AA)


def _ring(at: Point, outline: Outline, heading_rad: float) -> Floats:
    turns = np.linspace(0, math.tau, 73)
    ring = (outline.long_mm * np.cos(turns) + 1j * outline.short_mm * np.sin(turns)) / 2
    ring *= np.exp(1j * heading_rad)
    return np.column_stack([at.x + ring.real, at.y + ring.imag])


def _stroke(canvas: Picture, pixels: Floats, colour: Colour) -> None:
    points = np.rint(pixels * 2**_FRACTION_BITS).astype(np.int32)
    cv2.polylines(canvas, [points], False, colour, _pen(canvas), cv2.LINE_AA, _FRACTION_BITS)


def _pen(canvas: Picture) -> int:
    return max(round(max(canvas.shape) / 1920), 1)
