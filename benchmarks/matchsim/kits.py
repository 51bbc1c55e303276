"""Figures, keepers and the ball, drawn from a seed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from benchmarks.matchsim.meshes import Mesh, directions, ellipsoid, join, lathe, linear, rod, tube
from benchmarks.matchsim.pitch import ROD, Pitch
from benchmarks.matchsim.switches import Look, Play

PAINT = {
    "red": (195, 32, 38),
    "blue": (28, 62, 170),
    "sky": (112, 175, 225),
    "white": (236, 234, 226),
    "yellow": (240, 205, 45),
    "black": (32, 32, 35),
    "orange": (240, 120, 30),
    "claret": (125, 28, 55),
    "navy": (26, 34, 88),
    "green": (30, 135, 70),
}
SKINS = [(228, 165, 130), (228, 165, 130), (205, 140, 100), (125, 80, 55)]
HAIR = [(30, 25, 22), (75, 48, 28), (30, 25, 22), (190, 150, 70)]


@dataclass(frozen=True)
class Kit:
    rim: str
    disc: str
    shirt: str
    stripe: str
    shorts: str


WARM = [
    Kit("red", "white", "red", "red", "white"),
    Kit("claret", "sky", "claret", "sky", "white"),
    Kit("orange", "black", "orange", "orange", "black"),
    Kit("yellow", "blue", "yellow", "yellow", "blue"),
    Kit("red", "black", "red", "black", "white"),
]
COOL = [
    Kit("blue", "white", "blue", "blue", "white"),
    Kit("sky", "white", "white", "sky", "black"),
    Kit("white", "navy", "white", "white", "navy"),
    Kit("black", "white", "black", "white", "black"),
    Kit("navy", "yellow", "navy", "navy", "white"),
]


def draw_kits(rng: np.random.Generator, look: Look) -> list[Kit]:
    """Two kits that people would agree to play in."""
    pairs = [
        (a, b)
        for a in WARM
        for b in COOL
        if a.rim != b.disc and a.disc != b.rim and (look.kits != "shared_rim" or a.disc != b.disc)
    ]
    kits = list(pairs[int(rng.random() * len(pairs))])
    if look.kits == "plain":
        kits = [Kit(c, c, c, c, "white") for c in ("red", "blue")]
    elif look.kits == "shared_rim":
        kits = [replace(kit, rim="white", disc=kit.shirt if kit.shirt != "white" else "navy") for kit in kits]
    return kits[:: rng.choice([-1, 1])]


def base_mesh(
    kit: Kit, radius: float, height: float, classic: bool, gloss: float, number: str
) -> tuple[list[Mesh], np.ndarray]:
    inner = radius * (0.83 if classic else 0.74)
    side = (
        [(0.4, 0), (0.7, 0.2), (0.9, 0.52), (0.99, 0.85)]
        if classic
        else [(0.86, 0), (0.93, 0.15), (0.98, 0.5), (1, 0.85)]
    )
    profile = [(r * radius, z * height) for r, z in side] + [
        (radius, height - 0.3),
        (radius - 0.35, height),
        (inner, height),
        (inner, height - 0.4),
    ]
    disc = lathe([(inner, height - 0.3), (0, height - 0.3)], 1.0, gloss * 0.6)
    disc.vertices[:, 10:] = 0.5 + disc.points[:, :2] / inner * [0.45, -0.45]
    face = np.full((64, 64, 3), PAINT[kit.disc], np.uint8)
    ink = PAINT["black" if sum(PAINT[kit.disc]) > 380 else "white"]
    cv2.putText(face, number, (32 - 7 * len(number), 56), cv2.FONT_HERSHEY_SIMPLEX, 0.7, ink, 2, cv2.LINE_AA)
    face[:2, :2] = 255
    return [lathe(profile, linear(PAINT[kit.rim]), gloss), disc], face


def man_mesh(rng: np.random.Generator, kit: Kit, z: float, gloss: float, keeper: bool = False) -> list[Mesh]:
    """A 25 mm footballer facing +x, in mid stride, or with his arms raised."""
    skin, hair = linear(SKINS[rng.integers(4)]), linear(HAIR[rng.integers(4)])
    shirt, stripe, shorts = (linear(PAINT[c]) for c in (kit.shirt, kit.stripe, kit.shorts))
    trunk = tube(
        [(0, 0, z + h) for h in (12.5, 15, 18, 20, 20.9)],
        [2.5, 2.4, 3.0, 3.2, 0.8],
        shirt,
        gloss,
        12,
        across=(0, 1, 0),
        flat=0.62,
    )
    trunk.vertices[np.arange(len(trunk.vertices)) % 13 % 2 == 1, 6:9] = stripe
    parts = [
        trunk,
        ellipsoid((0, 0, z + 11.6), (1.9, 3.0, 2.3), shorts, gloss, 5),
        ellipsoid((0.3, 0, z + 22.7), (1.7, 1.55, 2.1), skin, gloss, 5),
        ellipsoid((-0.1, 0, z + 23.5), (1.8, 1.7, 1.6), hair, gloss, 5),
    ]
    for s in (-1, 1):
        step = 0 if keeper else s * 1.5
        knee, shoulder = (0.6 + step * 0.6, s * 1.7, z + 6.3), (0, s * 3.0, z + 19.3)
        elbow, fist = (
            ((0, s * 4, z + 24), (0, s * 2.6, z + 30))
            if keeper
            else ((-step * 0.7, s * 4.9, z + 15.8), (1 - step, s * 5.6, z + 11.8))
        )
        parts += [
            rod((0, s * 1.4, z + 10), knee, 1.3, skin, gloss),
            rod(knee, (step, s * 2, z + 1), 1.05, shirt, gloss),
            rod(
                (step - 0.5, s * 2, z + 0.5),
                (step + 1.9, s * 2.3, z + 0.4),
                0.85,
                linear(PAINT["black"]),
                gloss,
            ),
            rod(shoulder, elbow, 1.15, stripe, gloss),
            rod(elbow, fist, 0.9, shirt if keeper else skin, gloss),
        ]
    return parts


def _ball(rng: np.random.Generator, pitch: Pitch, look: Look, gloss: float) -> Mesh:
    g = (1 + 5**0.5) / 2
    corners = np.array(
        [np.roll([0, a, b * g], k) for a in (-1, 1) for b in (-1, 1) for k in range(3)]
    ) / np.hypot(1, g)
    where = directions(np.stack(np.meshgrid(np.linspace(0, 1, 256), np.linspace(0, 1, 128)), axis=-1))
    first, second, third = np.moveaxis(
        np.arccos(np.sort(where @ corners.T, axis=-1)[..., :-4:-1].clip(-1, 1)), -1, 0
    )
    style = rng.integers(2)
    ground = PAINT[
        ["white", "white", "white", "yellow", "orange"][rng.integers(5)] if look.patterned_ball else "white"
    ]
    # Pentagons, or triads between circles.
    marked = second - first > 0.48 if style else (third - first < 0.3) & (first > 0.5)
    mesh = ellipsoid((0, 0, 0), [pitch.ball] * 3, 1.0, gloss, 18, textured=True)
    mesh.texture = np.where((marked & look.patterned_ball)[..., None], PAINT["black"], ground).astype(
        np.uint8
    )
    return mesh


def pieces(seed: int, pitch: Pitch, play: Play, look: Look) -> tuple[list[Mesh], list[Kit]]:
    rng = np.random.default_rng([seed, 2])
    gloss = 0.5 * look.gloss
    classic = play.bases == "classic"
    meshes = []
    kits = draw_kits(rng, look)
    for i in range(20):
        number = str(i % 10 + 2) if look.kits != "plain" and not classic else ""
        base, face = base_mesh(kits[i // 10], pitch.base, pitch.base_height, classic, gloss, number)
        meshes.append(join(base + man_mesh(rng, kits[i // 10], pitch.base_height - 0.3, gloss * 0.6), face))
    for team, kit in enumerate(kits):
        jersey = rng.choice(["green", "yellow", "black", "orange"])
        handle = rng.choice(["green", "black", "white"])
        kit = Kit(handle, handle, jersey, jersey, "black") if look.odd_keeper else kit
        base, face = base_mesh(kit, pitch.keeper, 5, False, gloss, "")
        back = 2 * team - 1
        stick = rod(
            (back * 5, 0, 3),
            (back * ROD, 0, 5),
            1.7,
            linear(PAINT[handle if look.odd_keeper else "green"]),
            gloss,
        )
        meshes.append(join([*base, *man_mesh(rng, kit, 5, gloss * 0.6, keeper=True), stick], face))
    return [*meshes, _ball(rng, pitch, look, gloss)], kits
