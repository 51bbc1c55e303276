"""How the rugby things look: the lines, the figures, kickers, posts and scrummer, and the ball."""

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.matchsim.kits import PAINT, Kit, base_mesh, draw_kits, man_mesh
from benchmarks.matchsim.meshes import Mesh, directions, ellipsoid, join, lathe, linear, rod
from benchmarks.matchsim.rugby.pitch import (
    EXITS,
    KICKER_BASE,
    KICKER_HEIGHT,
    POST_HEIGHT,
    SCRUMMER,
    UPRIGHT,
    Pitch,
)
from benchmarks.matchsim.scenery import TEXELS
from benchmarks.matchsim.switches import Look, Play

LEATHER = [(150, 88, 48), (196, 128, 66), PAINT["white"]]


def markings(pitch: Pitch, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The share of each texel that is under a line. Length and width run to the lines' outer edges."""
    x, y, (hx, hy), w = np.abs(x) + 0 * y, np.abs(y) + 0 * x, pitch.half, pitch.line / 2
    distances = [
        np.abs(np.maximum(x - hx, y - hy) + w),
        x,
        np.abs(x - pitch.goal_line),
        np.abs(x - pitch.goal_line + 25 * pitch.yard),
        np.maximum(np.abs(x - 10 * pitch.yard), np.abs((y + 12) % 24 - 12) - 6 + w),
        np.hypot(x, y) - 1.5,
    ]
    inside = np.minimum(w - np.minimum.reduce(distances), np.minimum(hx - x, hy - y))
    return np.asarray(np.clip(inside * TEXELS + 0.5, 0, 1).astype(np.float32))


def _ball(rng: np.random.Generator, pitch: Pitch, look: Look, gloss: float) -> Mesh:
    """Plain white, or leather-coloured with four seams and a lace."""
    mesh = ellipsoid(
        (0, 0, 0), np.array([pitch.ball, pitch.ball, pitch.ball_long]), 1.0, gloss, 18, textured=True
    )
    ground = LEATHER[rng.integers(3)]
    x, y, z = np.moveaxis(
        directions(np.stack(np.meshgrid(np.linspace(0, 1, 256), np.linspace(0, 1, 128)), axis=-1)), -1, 0
    )
    marked = (np.minimum(np.abs(x), np.abs(y)) < 0.04) | (x > 0) & (np.abs(y) < 0.2) & (np.abs(z) < 0.35) & (
        z % 0.14 < 0.06
    )
    mesh.texture = np.where(
        (marked & look.patterned_ball)[..., None],
        (50, 34, 26),
        ground if look.patterned_ball else PAINT["white"],
    ).astype(np.uint8)
    for columns in (slice(0, 3), slice(3, 6)):
        mesh.vertices[:, columns] = Rotation.from_euler("y", np.pi / 2).apply(mesh.vertices[:, columns])
    return mesh


def _kicker(rng: np.random.Generator, kit: Kit, gloss: float) -> Mesh:
    man = join(man_mesh(rng, kit, 0, gloss))
    man.vertices[:, :3] = man.points * (KICKER_HEIGHT - 4) / 25 + [0, 0, 4]
    return join(
        [
            lathe(
                [(KICKER_BASE, 0), (KICKER_BASE, 3.6), (KICKER_BASE - 0.5, 4), (0, 4)],
                linear(PAINT["green"]),
                gloss,
            ),
            man,
        ]
    )


def _posts(pitch: Pitch) -> Mesh:
    """On green feet whose flanges point backwards, along -x."""
    white, y, z = linear((238, 238, 234)), pitch.posts[0] / 2 + UPRIGHT, pitch.posts[1] + UPRIGHT
    parts = [rod((0, -y, z), (0, y, z), UPRIGHT, white, 0.3, 10)]
    for s in (-y, y):
        parts += [
            rod((0, s, 0), (0, s, POST_HEIGHT), UPRIGHT, white, 0.3, 10),
            ellipsoid((-9, s, 1), np.array([15, 6, 5]), linear(PAINT["green"]), 0.2),
        ]
    return join(parts)


def _scrummer(rng: np.random.Generator, gloss: float) -> Mesh:
    """An oval dome with a hole in the top and six round the foot."""
    colour, dark = linear([(140, 84, 48), PAINT["green"]][rng.integers(2)]), linear((16, 14, 12))
    dome = lathe([(np.cos(a), np.sin(a) / np.sin(1.1)) for a in np.linspace(0, 1.1, 8)], colour, gloss)
    dome.vertices[:, :3] *= SCRUMMER
    top = lathe([(0.46, 1), (0, 1)], dark)
    top.vertices[:, :3] *= SCRUMMER
    ways = [np.array([np.cos(a), np.sin(a), 0]) for a in EXITS]
    return join(
        [
            dome,
            top,
            *(
                ellipsoid(
                    way * (1 / np.linalg.norm(way / SCRUMMER) - 7.5) + [0, 0, 6], np.array([8, 8, 9]), dark
                )
                for way in ways
            ),
        ]
    )


def pieces(seed: int, pitch: Pitch, play: Play, look: Look) -> tuple[list[Mesh], list[Kit]]:
    rng = np.random.default_rng([seed, 2])
    gloss = 0.5 * look.gloss
    classic = play.bases == "classic"
    meshes = []
    kits = draw_kits(rng, look)
    ball, props = _ball(rng, pitch, look, gloss), [_posts(pitch), _posts(pitch), _scrummer(rng, gloss)]
    for i in range(pitch.figures):
        kit = kits[i // pitch.side]
        number = str(i % pitch.side + 1) if look.kits != "plain" and not classic else ""
        base, face = base_mesh(kit, pitch.base, pitch.base_height, classic, gloss, number)
        meshes.append(join(base + man_mesh(rng, kit, pitch.base_height - 0.3, gloss * 0.6), face))
    return [*meshes, *(_kicker(rng, kit, gloss * 0.6) for kit in kits), *props, ball], kits
