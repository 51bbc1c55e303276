"""What a camera could see of a take, worked out without drawing it.

The players are flattened onto the cloth from the camera's place. That costs about a twentieth of
filming, and needs no OpenGL. It knows no depth, so a finger behind a base may seem to be over it.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.matchsim.bodies import Body
from benchmarks.matchsim.camera import HEIGHT, WIDTH, Camera
from benchmarks.matchsim.gestures import Player
from benchmarks.matchsim.hand import Hand
from benchmarks.matchsim.rugby.pitch import SCRUMMER
from benchmarks.matchsim.rugby.pitch import Pitch as RugbyPitch
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import GONE, Take
from benchmarks.matchsim.vectors import heading

CELL = 8
"""Millimetres to a cell of the mask."""
_DOT = 2
"""Millimetres to a dot of the finer drawing, in which the pieces' shares are counted."""
_SHIFT = 4
"""OpenCV draws to a sixteenth of a dot with this many fractional bits."""
_AGAINST = 2.0
"""Millimetres. Whatever comes this near a piece's outline seems to lie against it."""
_RING = heading(np.linspace(0, 2 * np.pi, 16, endpoint=False)).T
_DISC = np.concatenate([_RING * np.sqrt(area) for area in (1 / 6, 1 / 2, 5 / 6)])
"""Points of the unit disc that stand for equal areas."""


@dataclass(frozen=True)
class View:
    """Every array has a row for each frame, and all but the first and last a column for each piece."""

    times: np.ndarray
    apparent: np.ndarray  # the point of the cloth behind the middle of a rim, or of the ball
    hidden: np.ndarray  # the share that cannot be seen
    touched: np.ndarray  # whether part of a player seems to lie against it
    cells: np.ndarray  # where the players cover the cloth. It is centred on the spot, and rows run against y


def view_of(take: Take, look: Look) -> View:
    pitch, hand = take.pitch, Hand()
    camera = Camera.drawn(take.seed, pitch, look)
    bodies = [Body(Player(take, team, look, hand, camera.eye)) for team in (0, 1)]
    times = np.arange(int(take.seconds * camera.fps)) / camera.fps
    poses = np.array([take.at(t) for t in times])
    middles = _middles(poses, pitch.base_height - 1)
    apparent = _flattened(middles, camera)
    radii = np.array([pitch.base] * pitch.ball_piece + [(pitch.ball + pitch.ball_long) / 2])[:, None, None]
    samples = np.concatenate([_DISC * radii, _RING * (radii + _AGAINST)], axis=1)
    columns, rows = np.ceil(2 * pitch.table / CELL).astype(int)
    cells = np.zeros((len(times), rows, columns), bool)
    covered = np.zeros((len(times), *samples.shape[:2]), bool)
    size = np.array([columns, rows]) * CELL // _DOT
    for n, t in enumerate(times):
        drawing = _drawn([solid for body in bodies for solid in body.solids(t)], camera, size)
        cells[n] = cv2.resize(drawing, (columns, rows), interpolation=cv2.INTER_AREA) > 127
        dots = _dots(apparent[n, :, None] + samples, size).round().astype(int).clip(0, size - 1)
        covered[n] = drawing[dots[..., 1], dots[..., 0]]
    hidden = covered[..., : len(_DISC)].mean(axis=2)
    pixels = camera.project(middles)
    hidden[(poses[..., 2] == GONE) | ((pixels < 0) | (pixels > [WIDTH, HEIGHT])).any(axis=2)] = 1
    if isinstance(pitch, RugbyPitch):
        hidden[
            np.linalg.norm((poses[:, -1, :3] - poses[:, pitch.scrummer, :3]) / SCRUMMER, axis=1) < 1, -1
        ] = 1
    return View(times, apparent, hidden, covered.max(axis=2), cells)


def _middles(poses: np.ndarray, rim_height: float) -> np.ndarray:
    """Of each base's rim, which moves when the figure leans, and of the ball."""
    turns = Rotation.from_quat(poses[..., 3:].reshape(-1, 4), scalar_first=True)
    lifts = turns.apply([0, 0, rim_height]).reshape(*poses.shape[:2], 3)
    lifts[:, -1] = 0
    return np.asarray(poses[..., :3] + lifts)


def _flattened(points: np.ndarray, camera: Camera) -> np.ndarray:
    eye = camera.eye
    return np.asarray(eye[:2] + (points[..., :2] - eye[:2]) * (eye[2] / (eye[2] - points[..., 2:])))


def _dots(on_cloth: np.ndarray, size: np.ndarray) -> np.ndarray:
    return np.asarray(on_cloth * [1 / _DOT, -1 / _DOT] + (size - 1) / 2)


def _drawn(solids: list[np.ndarray], camera: Camera, size: np.ndarray) -> np.ndarray:
    drawing = np.zeros(size[::-1], np.uint8)
    dots = (_dots(_flattened(np.concatenate(solids), camera), size) * 2**_SHIFT).astype(np.int32)
    for first, last in pairwise(accumulate(map(len, solids), initial=0)):
        cv2.fillConvexPoly(drawing, cv2.convexHull(dots[first:last]), 255, shift=_SHIFT)
    return drawing
