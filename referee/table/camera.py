"""Where the camera is, and how its lens maps the table to pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation

from referee.table.geometry import Point

_UNDISTORT_ROUNDS = 12


@dataclass(frozen=True, slots=True)
class Camera:
    """A pinhole with radial distortion, in OpenCV's conventions: pixel centres are whole numbers."""

    size_px: tuple[int, int]
    """Width and height."""
    focal_px: float
    centre_px: tuple[float, float]
    distortion: tuple[float, float]
    """k1 and k2."""
    rotation_rad: tuple[float, float, float]
    """The rotation vector that turns pitch axes (z up) into camera axes."""
    position_mm: tuple[float, float, float]

    @property
    def axes(self) -> NDArray[np.float64]:
        """The matrix of `rotation_rad`."""
        return _axes(self.rotation_rad)

    def project(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> NDArray[np.float64]:
        """The pixels, shaped (..., 2), of points that are `height_mm` above the cloth."""
        flat = np.asarray(points_mm, np.float64)
        heights = np.broadcast_to(np.asarray(height_mm, np.float64), flat.shape[:-1])[..., None]
        seen = (np.concatenate([flat, heights], -1) - self.position_mm) @ self.axes.T
        ideal = seen[..., :2] / seen[..., 2:]
        return np.asarray(ideal * self._stretch(ideal) * self.focal_px + self.centre_px)

    def locate(self, pixels: ArrayLike, height_mm: float = 0.0) -> NDArray[np.float64]:
        """The inverse of `project`: the points on the cloth under things seen at `pixels`."""
        bent = (np.asarray(pixels, np.float64) - self.centre_px) / self.focal_px
        ideal = bent
        for _ in range(_UNDISTORT_ROUNDS):
            ideal = bent / self._stretch(ideal)
        rays = np.concatenate([ideal, np.ones_like(ideal[..., :1])], -1) @ self.axes
        drop = height_mm - self.position_mm[2]
        return np.asarray(rays[..., :2] * (drop / rays[..., 2:]) + self.position_mm[:2])

    def against_cloth(self, at: Point, height_mm: float) -> Point:
        """The point of the cloth hidden by something `height_mm` above `at`."""
        x, y, z = self.position_mm
        scale = z / (z - height_mm)
        return Point(x + (at.x - x) * scale, y + (at.y - y) * scale)

    def beneath(self, apparent: Point, height_mm: float) -> Point:
        """The inverse of `against_cloth`."""
        x, y, z = self.position_mm
        scale = (z - height_mm) / z
        return Point(x + (apparent.x - x) * scale, y + (apparent.y - y) * scale)

    def slope(self, apparent: Point) -> Point:
        """How far a point that is seen there shifts against the cloth, for each millimetre of its height."""
        x, y, z = self.position_mm
        return Point((apparent.x - x) / z, (apparent.y - y) / z)

    def mm_per_px(self, at: Point) -> float:
        """Roughly how much cloth one pixel spans there."""
        return math.dist((*at, 0.0), self.position_mm) / self.focal_px

    def resized(self, size_px: tuple[int, int], scale: float) -> Camera:
        """This camera, its picture scaled by `scale`, then cut or padded to `size_px` about the middle."""
        x, y = (
            (centre - (old - 1) / 2) * scale + (new - 1) / 2
            for centre, old, new in zip(self.centre_px, self.size_px, size_px, strict=True)
        )
        return replace(self, size_px=size_px, focal_px=self.focal_px * scale, centre_px=(x, y))

    def turned(self, quarters: int) -> Camera:
        """This camera with its picture turned clockwise by so many quarter turns."""
        (width, height), (x, y) = self.size_px, self.centre_px
        for _ in range(quarters % 4):
            (width, height), (x, y) = (height, width), (height - 1 - y, x)
        roll = Rotation.from_rotvec([0, 0, quarters * math.pi / 2])
        rx, ry, rz = map(float, (roll * Rotation.from_rotvec(self.rotation_rad)).as_rotvec())
        return replace(self, size_px=(width, height), centre_px=(x, y), rotation_rad=(rx, ry, rz))

    def _stretch(self, ideal: NDArray[np.float64]) -> NDArray[np.float64]:
        r2 = ideal[..., :1] ** 2 + ideal[..., 1:] ** 2
        k1, k2 = self.distortion
        return np.asarray(1 + r2 * (k1 + k2 * r2))


@lru_cache(maxsize=4)
def _axes(rotation_rad: tuple[float, float, float]) -> NDArray[np.float64]:
    return np.ascontiguousarray(Rotation.from_rotvec(rotation_rad).as_matrix())
