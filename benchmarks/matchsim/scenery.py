"""Everything that stays still: floor, table, printed cloth, fence and goals."""

from collections.abc import Callable

import cv2
import numpy as np

from benchmarks.matchsim.meshes import Mesh, join, linear, rod, sheet
from benchmarks.matchsim.pitch import (
    FENCE_HEIGHT,
    GOAL_DEPTH,
    GOAL_HEIGHT,
    GOAL_WIDTH,
    POST,
    AnyPitch,
    Pitch,
    Table,
)
from benchmarks.matchsim.switches import Look, Play
from benchmarks.matchsim.vectors import Vector

TEXELS = 2  # to the millimetre
CLOTHS = [(52, 128, 78), (40, 104, 62), (62, 136, 72), (34, 120, 88)]
BOARDS = [
    ((25, 60, 160), (240, 240, 240)),
    ((240, 215, 50), (200, 30, 30)),
    ((200, 35, 40), (245, 245, 245)),
    ((25, 25, 28), (240, 240, 240)),
    ((238, 238, 235), (30, 60, 150)),
]
SLOGANS = ["FALCON", "KICK COLA", "HOBBY 47", "TOP SPIN", "BAIZE & CO", "FLICK FM"]


def mottle(rng: np.random.Generator, shape: tuple[int, int], size: float, stretch: float = 1.0) -> np.ndarray:
    coarse = rng.standard_normal((int(shape[0] / size) + 2, int(shape[1] / size / stretch) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def markings(pitch: Pitch, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The share of each texel that is under a line. Length and width run to the lines' outer edges."""
    x, y, (hx, hy), w = np.abs(x), np.abs(y), pitch.half, pitch.line / 2

    def outline(left: float, top: float) -> np.ndarray:
        return np.asarray(np.abs(np.maximum(left + w - x, y - top + w)))

    spot = np.hypot(x - (hx - pitch.spot), y)
    distances = [
        np.abs(np.maximum(x - hx, y - hy) + w),
        x + 0 * y,
        np.abs(x - hx / 2) + 0 * y,
        np.abs(np.hypot(x, y) - pitch.circle),
        outline(hx - pitch.box[0], pitch.box[1] / 2),
        outline(hx - pitch.six[0], pitch.six[1] / 2),
        np.abs(np.hypot(x - hx, y - hy) - 25),
        np.where(x < hx - pitch.box[0], np.abs(spot - pitch.circle), 9),
        spot - 1.5,
        np.hypot(x, y) - 1.5,
    ]
    inside = np.minimum(w - np.minimum.reduce(distances), np.minimum(hx - x, hy - y))
    return np.asarray(np.clip(inside * TEXELS + 0.5, 0, 1).astype(np.float32))


def _branding(pitch: Table, shape: tuple[int, int]) -> np.ndarray:
    ink, (cy, cx) = np.zeros(shape, np.uint8), np.array(shape) // 2
    for x in (-0.47, 0.3):
        corner = int(cx + x * pitch.length * TEXELS), int(cy + (pitch.width / 2 + 42) * TEXELS)
        cv2.putText(ink, "FALCON ASTRO", corner, cv2.FONT_HERSHEY_DUPLEX, 1.9, 150, 5, cv2.LINE_AA)
    ink = np.maximum(ink, ink[::-1, ::-1])
    cv2.circle(ink, (int(cx), int(cy)), 52 * TEXELS, 60, 5 * TEXELS, cv2.LINE_AA)
    cv2.putText(ink, "TFC", (int(cx) - 68, int(cy) + 24), cv2.FONT_HERSHEY_TRIPLEX, 2.3, 60, 7, cv2.LINE_AA)
    return ink.astype(np.float32) / 255


def _cloth(
    rng: np.random.Generator,
    pitch: AnyPitch,
    look: Look,
    lines: Callable[[AnyPitch, np.ndarray, np.ndarray], np.ndarray],
) -> Mesh:
    (cx, cy), green = pitch.cloth, linear(CLOTHS[rng.integers(len(CLOTHS))]).astype(np.float32)
    shape = int(2 * cy * TEXELS), int(2 * cx * TEXELS)
    y, x = (((np.arange(n, dtype=np.float32) + 0.5) / TEXELS - n / TEXELS / 2) for n in shape)
    x, y = x[None], -y[:, None]
    shade = (
        1
        + 0.07 * mottle(rng, shape, 1.5)
        + 0.035 * mottle(rng, shape, 5, 2)
        + 0.022 * mottle(rng, shape, 40, 2)
        + 0.025 * mottle(rng, shape, 400)
    )
    paint = (
        lines(pitch, x, y)
        * np.clip(1 + 0.1 * mottle(rng, shape, 3), 0, 1.1)
        * (0.22 if look.faint_lines else 0.8)
    )
    if look.printed_cloth:
        shade *= (
            1
            + 0.09 * np.tanh(20 * np.sin(x * np.pi * 16 / pitch.length))
            + 0.05 * np.tanh(20 * np.sin(y * np.pi * 10 / pitch.width))
        )
        fold = (y - rng.uniform(-150, 150) - 0.01 * x) / 3
        shade *= 1 + 0.3 * fold * np.exp(-(fold**2))
        paint = np.maximum(paint, _branding(pitch, shape) * (0.4 if look.faint_lines else 0.8))
        for _ in range(40):
            cv2.circle(
                paint,
                (int(rng.integers(shape[1])), int(rng.integers(shape[0]))),
                1,
                rng.uniform(0.1, 0.4),
                -1,
            )
    colour = green * shade[..., None] * (1 - paint[..., None]) + paint[..., None] * np.array(
        [0.78, 0.82, 0.76], np.float32
    )
    mesh = sheet((-cx, cy, 0), (2 * cx, 0, 0), (0, -2 * cy, 0), 1.0)
    mesh.texture = (255 * colour.clip(0, 1) ** (1 / 2.2) + 0.5).astype(np.uint8)
    return mesh


def _wood(rng: np.random.Generator, half: Vector, z: float, colour: Vector, plank: int) -> Mesh:
    shape = 1000, 1400
    shade = (
        1
        + 0.05 * mottle(rng, shape, 2, 40)
        + 0.04 * mottle(rng, shape, 14, 20)
        + 0.06 * rng.standard_normal(1000 // plank + 1).repeat(plank)[:1000, None]
    )
    mesh = sheet((-half[0], -half[1], z), (2 * half[0], 0, 0), (0, 2 * half[1], 0), 1.0, 0.05)
    mesh.texture = np.clip(shade[..., None] * colour, 0, 255).astype(np.uint8)
    return mesh


def _fence(rng: np.random.Generator, pitch: Table, look: Look) -> list[Mesh]:
    (cx, cy), meshes, up = pitch.cloth, [], np.array([0, 0, FENCE_HEIGHT])
    runs = [((-cx, cy), (cx, cy)), ((cx, cy), (cx, 90)), ((cx, -90), (cx, -cy))]
    for a, b in [(np.array([*a, 0]) * s, np.array([*b, 0]) * s) for a, b in runs for s in (1, -1)]:
        count = round(np.linalg.norm(b - a) / 170)
        outwards, span = np.cross([0, 0, 1], (b - a) / np.linalg.norm(b - a)), (b - a) / count
        meshes.append(sheet(a + up, b - a, outwards * 9, linear((30, 62, 44)), 0.2))
        for k in range(count):
            ground, ink = BOARDS[rng.integers(len(BOARDS))] if look.adverts else ((30, 62, 44),) * 2
            board = sheet(a + span * k + up, span, -up, 1.0, 0.1)
            board.texture = np.full((56, 340, 3), ground, np.uint8)
            cv2.putText(
                board.texture,
                rng.choice(SLOGANS),
                (40, 42),
                cv2.FONT_HERSHEY_DUPLEX,
                1.3,
                ink,
                3,
                cv2.LINE_AA,
            )
            meshes.append(board)
    return meshes


def goal(pitch: Pitch, end: int) -> tuple[Mesh, Mesh]:
    """The parts of a goal that a ball in the net hides from above, and the parts that hide it."""
    white = linear((238, 238, 234))
    x = end * (pitch.length / 2 - pitch.line / 2)
    y = GOAL_WIDTH / 2 + POST
    z = GOAL_HEIGHT + POST
    back = x + end * GOAL_DEPTH

    def net(corner: Vector, u: Vector, v: Vector) -> list[Mesh]:
        start, one, other = np.array([corner, u, v], float)
        return [
            rod(start + a * k, start + a * k + b, 0.36, white, sides=4, cell=70)
            for a, b in ((one, other), (other, one))
            for k in np.linspace(0, 1, round(np.linalg.norm(a) / 3.8))
        ]

    low = [rod((back, -y, 7), (back, y, 7), 1.4, white), *net((back, -y, 7), (0, 2 * y, 0), (0, 0, z - 7))]
    high = [
        rod((x, -y, z), (x, y, z), POST, white, 0.3, 10),
        *net((x, -y, z), (0, 2 * y, 0), (back - x, 0, 0)),
    ]
    for s in (-y, y):
        low += [
            rod((x, s, 0.5), (back, s, 0.5), 2.6, white),
            rod((back, s, 0), (back, s, z), 1.4, white),
            *net((x, s, 0), (back - x, 0, 0), (0, 0, z)),
        ]
        high += [rod((x, s, 0), (x, s, z), POST, white, 0.3, 10), rod((x, s, z), (back, s, z), 1.4, white)]
    return join(low), join(high)


def still_life(
    seed: int,
    pitch: AnyPitch,
    play: Play,
    look: Look,
    lines: Callable[[AnyPitch, np.ndarray, np.ndarray], np.ndarray],
) -> list[Mesh]:
    rng = np.random.default_rng([seed, 3])
    top = [(176, 132, 86), (205, 200, 190), (112, 74, 48)][rng.integers(3)]
    floor = [(128, 98, 62), (92, 92, 98), (140, 128, 110)][rng.integers(3)]
    meshes = [
        _wood(rng, (2600, 2000), -750, np.array(floor) * 0.8, 24),
        _wood(rng, pitch.table, -1.5, top, 250),
        _cloth(rng, pitch, look, lines),
    ]
    return meshes + ([] if play.bare_edge else _fence(rng, pitch, look))
