"""The set-up picture with what calibration found drawn on it, for the player to check."""

import io
import math
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image

from referee.calibration import pieces
from referee.calibration.corners import find_corners, shrunk
from referee.calibration.failures import CalibrationError, Findings
from referee.calibration.ridges import cloth_tints, find_ridges
from referee.errors import InputError
from referee.table import RIM_HEIGHT_MM, FootballPitch, Line, Outline, Point, RugbyPitch, Team
from referee.table.camera import Camera
from referee.table.table import Look, Picture, Portrait, Table
from referee.vision.camera.lines import Floats, course, markings
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.detection.local_light import without_glare

Colour = tuple[int, int, int]

SEEN: Colour = (255, 60, 220)
GUESSED: Colour = (255, 170, 0)
_WHITE: Colour = (255, 255, 255)
_YELLOW: Colour = (255, 255, 0)
_BLACK: Colour = (0, 0, 0)
_GUESSED_SIGMA_MM = 1.5
"""A line that was followed is known far better than this."""
_CLEAR_MM = 2.5
"""The cloth left showing between a mark and the thing that it marks."""
_SPOT_MM = 6.0
_GREY: Colour = (128, 128, 128)
_RIM = np.mgrid[-1:2, -1:2].reshape(2, -1).T
"""A rectangle's corners, and the middles of its sides, which a lens bows."""
_BLOB = Outline.circle(27.0)
_FRACTION_BITS = 4
_QUALITY = 92
"""JPEG quality at which lines a pixel wide stay clean."""
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_overlay(picture: Picture, table: Table) -> Picture:
    """A copy of `picture`, the same size. Each line runs between two rails, so that its paint still shows."""
    canvas, camera, pitch = picture.copy(), table.camera, table.pitch
    _markings(canvas, camera, pitch)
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
    if any(line.sigma_mm > _GUESSED_SIGMA_MM for group in markings(pitch) for line in group):
        caption += " Orange lines were not seen: they are guesses."
    _caption(canvas, caption)
    return canvas


def draw_findings(findings: Findings) -> Picture:
    """A refused picture, with as much as calibration made out in it."""
    if findings.pitch is None:
        return _with_thin_lines(findings.frame.rgb())
    canvas, (pitch, camera) = findings.frame.rgb(), findings.pitch
    plan = without_glare(Plan(camera, Sheet.around(pitch)).rgb(findings.frame))
    blobs = pieces.without_lettering(pieces.find_round_blobs(pieces.cover(plan), pitch), plan)
    # The room is no help once the pitch is found, and the picture may be shown to anybody.
    table_px = cv2.convexHull(np.rint(camera.project(_RIM * plan.shape[1::-1] / 2)).astype(np.int32))
    canvas[cv2.fillConvexPoly(np.zeros(canvas.shape[:2], np.uint8), table_px, (1,)) == 0] = _GREY
    _markings(canvas, camera, pitch)
    for blob in (blob for blob in blobs if blob.solid):
        _stroke(canvas, camera.project(_ring(blob.apparent, _BLOB, 0.0)), _WHITE)
    near_spot = Outline.circle(2 * pieces.BALL_NEAR_SPOT_MM)
    _stroke(canvas, camera.project(_ring(Point(0, 0), near_spot, 0.0)), _YELLOW)
    _caption(canvas, "Pink: the lines found. White: the pieces found. The ball must be in the yellow ring.")
    return canvas


def refusal_jpeg(error: InputError) -> bytes | None:
    """The picture that goes with a refusal, if it was calibration's."""
    findings = error.findings if isinstance(error, CalibrationError) else None
    return as_jpeg(draw_findings(findings)) if findings else None


def as_jpeg(picture: Picture) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=_QUALITY, subsampling="4:4:4")
    return file.getvalue()


def _with_thin_lines(picture: Picture) -> Picture:
    """At the size at which it was searched."""
    canvas, scale = shrunk(picture)
    points = find_ridges(canvas, 1, cloth_tints(canvas)[0]).points + np.subtract(canvas.shape[1::-1], 1) / 2
    for column, row in np.rint(points).astype(int).tolist():
        cv2.circle(canvas, (column, row), 1, SEEN, -1)
    caption = "Pink: the thin lines seen on the cloth."
    with suppress(InputError):
        corners = find_corners(picture).corners * scale
        _stroke(canvas, np.vstack([corners, corners[:1]]), _YELLOW)
        caption += " Yellow: what was taken for the pitch."
    _caption(canvas, caption)
    return canvas


def _markings(canvas: Picture, camera: Camera, pitch: FootballPitch | RugbyPitch) -> None:
    for line in (line for group in markings(pitch) for line in group):
        _rails(canvas, camera, line)
    if isinstance(pitch, FootballPitch):
        clear = pitch.halfway.width_mm / 2 + _CLEAR_MM
        rings = [(Point(0, 0), pitch.circle_radius_mm + side * clear) for side in (-1, 1)]
        for at, radius in rings + [(spot, _SPOT_MM) for spot in pitch.penalty_spots.values()]:
            _stroke(canvas, camera.project(_ring(at, Outline.circle(2 * radius), 0.0)), SEEN)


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
