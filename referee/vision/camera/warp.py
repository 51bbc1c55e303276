"""A small movement of the whole picture, as a homography."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.vision.camera.lines import Floats

TERMS = 8
"""Two of shift, four of turn and stretch, and two of perspective, in that order."""

_CELLS = ((0, 2), (1, 2), (0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1))
TO_CHROMA = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
_FROM_CHROMA = np.linalg.inv(TO_CHROMA)
_IDENTITY = np.eye(3)

_Real = TypeVar("_Real", np.float32, np.float64)


@dataclass(frozen=True, slots=True, eq=False)
class Warp:
    """Takes the pixel at which the reference camera sees a point to where one frame shows it."""

    matrix: Floats
    corner_moves_px: tuple[float, ...]
    """How far it moves each corner of the pitch: x and y in turn."""

    @property
    def largest_px(self) -> float:
        return max(map(abs, self.corner_moves_px))

    def distance_px(self, other: Warp) -> float:
        """The most by which the two differ at a corner, along either axis."""
        return max(abs(a - b) for a, b in zip(self.corner_moves_px, other.corner_moves_px, strict=True))

    def luma(self, pixels: NDArray[_Real]) -> NDArray[_Real]:
        """The warped places of `pixels`, which is shaped (rows, columns, 2)."""
        return cast(NDArray[_Real], cv2.perspectiveTransform(pixels, self.matrix))


NO_WARP = Warp(_IDENTITY, (0.0,) * 8)


def in_chroma(matrix: Floats) -> Floats:
    """A homography of the picture, as one of its half-size colour planes."""
    return np.asarray(TO_CHROMA @ matrix @ _FROM_CHROMA)


class WarpModel:
    """Describes a warp by eight terms, each of which moves a corner of the pitch by about that many pixels.

    A camera that turns, a table that slides and a phone's own stabiliser all move a flat cloth's picture
    by a homography, though only the first two are a change of pose.
    """

    def __init__(self, corners_px: Floats) -> None:
        x, y = corners_px.mean(0)
        radius = float(np.linalg.norm(corners_px - (x, y), axis=1).mean())
        to_pixels = np.array([[radius, 0, x], [0, radius, y], [0, 0, 1]])
        units = np.zeros((TERMS, 3, 3))
        for term, cell in enumerate(_CELLS):
            units[term][cell] = 1 / radius
        self._basis = to_pixels @ units @ np.linalg.inv(to_pixels)
        self._flat_basis = self._basis.reshape(TERMS, -1)
        self.at_corners = self.jacobian(corners_px).reshape(-1, TERMS)
        """The x and y of each corner in turn."""

    def jacobian(self, pixels: Floats) -> Floats:
        """How far each pixel moves for one unit of each term: (n, 2, 8)."""
        moves = np.einsum("tij,nj->nit", self._basis, np.column_stack([pixels, np.ones(len(pixels))]))
        return np.asarray(moves[:, :2] - pixels[..., None] * moves[:, 2:])

    def warp(self, terms: Floats) -> Warp:
        matrix = _IDENTITY + (terms @ self._flat_basis).reshape(3, 3)
        return Warp(matrix, tuple((self.at_corners @ terms).tolist()))
