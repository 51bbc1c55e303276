"""Triangle meshes from a few primitives.

A vertex is position, normal, linear colour, gloss and texture coordinate.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.matchsim.vectors import Vector


def linear(srgb: ArrayLike) -> np.ndarray:
    return np.asarray((np.asarray(srgb, float) / 255) ** 2.2)


@dataclass
class Mesh:
    vertices: np.ndarray
    faces: np.ndarray
    texture: np.ndarray | None = None  # sRGB, multiplied into the colour; its first texel should be white

    @classmethod
    def of(
        cls,
        points: np.ndarray,
        normals: np.ndarray,
        faces: np.ndarray,
        colour: ArrayLike,
        gloss: float = 0.0,
        uv: ArrayLike = 0.0,
    ) -> "Mesh":
        vertices = np.empty((len(points), 12), np.float32)
        vertices[:, :3] = points
        vertices[:, 3:6] = normals
        vertices[:, 6:9] = colour
        vertices[:, 9] = gloss
        vertices[:, 10:] = uv
        return cls(vertices, faces)

    @property
    def points(self) -> np.ndarray:
        return self.vertices[:, :3]


def join(meshes: list[Mesh], texture: np.ndarray | None = None) -> Mesh:
    starts = np.cumsum([0] + [len(m.vertices) for m in meshes])
    return Mesh(
        np.concatenate([m.vertices for m in meshes]),
        np.concatenate([m.faces + s for m, s in zip(meshes, starts, strict=False)]),
        texture,
    )


@cache
def grid_faces(rows: int, columns: int) -> np.ndarray:
    a = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    return np.asarray(
        np.r_[np.c_[a, a + 1, a + columns], np.c_[a + 1, a + columns + 1, a + columns]].astype(np.int32)
    )


def _units(v: np.ndarray) -> np.ndarray:
    return np.asarray(v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-9))


def sheet(
    corner: Vector, u: Vector, v: Vector, colour: ArrayLike, gloss: float = 0.0, cell: float = 20.0
) -> Mesh:
    """A rectangle in cells small enough for the lens to bend it."""
    rows, columns = (int(np.linalg.norm(edge) / cell) + 2 for edge in (v, u))
    uv = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1).reshape(-1, 2)
    return Mesh.of(
        np.asarray(corner) + uv @ np.array([u, v]),
        _units(np.cross(u, v)),
        grid_faces(rows, columns),
        colour,
        gloss,
        uv,
    )


def tube(
    path: ArrayLike,
    radii: ArrayLike,
    colour: ArrayLike,
    gloss: float = 0.0,
    sides: int = 8,
    across: Vector = (1, 0.01, 0.02),
    flat: ArrayLike = 1.0,
) -> Mesh:
    """Rings along a path: `radii` towards `across`, and `flat` times that the other way.

    The colour may vary by ring.
    """
    path = np.asarray(path, float)
    radii = np.broadcast_to(np.asarray(radii, float), len(path))
    step = np.gradient(path, axis=0)
    along = _units(step)
    first = _units(np.asarray(across) - along * (along @ np.asarray(across))[:, None])
    second, angle = np.cross(along, first), np.linspace(0, 2 * np.pi, sides + 1)[None, :, None]
    flat = np.broadcast_to(flat, len(path))[:, None, None]
    points = path[:, None] + radii[:, None, None] * (
        first[:, None] * np.cos(angle) + second[:, None] * np.sin(angle) * flat
    )
    slope = np.gradient(radii) / np.maximum(np.linalg.norm(step, axis=1), 1e-6)
    normals = _units(
        first[:, None] * np.cos(angle) * flat
        + second[:, None] * np.sin(angle)
        - (along * slope[:, None])[:, None]
    )
    colours = np.repeat(colour, sides + 1, axis=0) if np.ndim(colour) == 2 else colour
    return Mesh.of(
        points.reshape(-1, 3), normals.reshape(-1, 3), grid_faces(len(path), sides + 1), colours, gloss
    )


def rod(
    a: Vector,
    b: Vector,
    radius: float,
    colour: ArrayLike,
    gloss: float = 0.0,
    sides: int = 6,
    cell: float = 20.0,
) -> Mesh:
    """A cylinder with blunt ends."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    tip, n = _units(b - a) * radius * 0.6, int(np.linalg.norm(b - a) / cell) + 2
    return tube(
        [a - tip, *np.linspace(a, b, n), b + tip],
        [0.01, *[radius] * n, 0.01],
        colour,
        gloss,
        sides,
        across=(0.61, 0.53, 0.59),
    )


def ellipsoid(
    centre: Vector,
    radii: Vector,
    colour: ArrayLike,
    gloss: float = 0.0,
    rings: int = 7,
    textured: bool = False,
) -> Mesh:
    uv, ball = _sphere(rings)
    return Mesh.of(
        centre + ball * radii,
        _units(ball / radii),
        grid_faces(rings, 2 * rings),
        colour,
        gloss,
        uv * textured,
    )


@cache
def _sphere(rings: int) -> tuple[np.ndarray, np.ndarray]:
    uv = np.stack(np.meshgrid(np.linspace(0, 1, 2 * rings), np.linspace(0, 1, rings)), axis=-1).reshape(-1, 2)
    return uv, directions(uv)


def directions(uv: np.ndarray) -> np.ndarray:
    round_, down = 2 * np.pi * uv[..., 0], np.pi * uv[..., 1]
    return np.stack([np.cos(round_) * np.sin(down), np.sin(round_) * np.sin(down), np.cos(down)], axis=-1)


def lathe(profile: ArrayLike, colour: ArrayLike, gloss: float = 0.0, sides: int = 28) -> Mesh:
    """A surface of revolution about z, from (radius, height) pairs that run upwards and over."""
    (r, z), angle = np.asarray(profile, float).T, np.linspace(0, 2 * np.pi, sides + 1)

    def swept(radial: np.ndarray, height: np.ndarray) -> np.ndarray:
        return np.stack(
            [
                np.outer(radial, np.cos(angle)),
                np.outer(radial, np.sin(angle)),
                np.outer(height, angle * 0 + 1),
            ],
            axis=-1,
        ).reshape(-1, 3)

    slope = _units(np.c_[np.diff(z), -np.diff(r)])
    normal = np.r_[slope[:1], slope[1:] + slope[:-1], slope[-1:]]
    return Mesh.of(swept(r, z), _units(swept(*normal.T)), grid_faces(len(r), sides + 1), colour, gloss)
