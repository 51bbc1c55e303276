"""Composes one picture: a still plate, a sprite for each piece, shadows, and the players.

A sprite is drawn again only when its piece moves.
"""

from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.matchsim import kits, scenery
from benchmarks.matchsim.bodies import Body
from benchmarks.matchsim.camera import GAMMA, HEADROOM, HEIGHT, WIDTH, Camera, Light
from benchmarks.matchsim.gestures import Player
from benchmarks.matchsim.gl import STILL, Model, Painter, Window
from benchmarks.matchsim.hand import Hand
from benchmarks.matchsim.meshes import Mesh
from benchmarks.matchsim.rugby import scenery as rugby
from benchmarks.matchsim.rugby.pitch import Pitch as RugbyPitch
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import GONE, Take

DECODE = ((np.arange(256) / 255) ** GAMMA * HEADROOM).astype(np.float32)
COARSE = 6  # pixels to a cell of the players' shadows


def encode(light: np.ndarray) -> np.ndarray:
    return np.asarray(cv2.convertScaleAbs(cv2.pow(np.maximum(light, 1e-6) / HEADROOM, 1 / GAMMA), alpha=255))


def matrices(poses: np.ndarray) -> np.ndarray:
    out = np.tile(STILL, (len(poses), 1, 1))
    out[:, :3, :3] = Rotation.from_quat(poses[:, 3:], scalar_first=True).as_matrix()
    out[:, :3, 3] = poses[:, :3]
    return out


def around(pixels: np.ndarray, margin: float) -> Window | None:
    low = np.maximum(pixels.min(axis=0) - margin, 0).astype(int)
    high = np.minimum(pixels.max(axis=0) + margin, [WIDTH, HEIGHT]).astype(int)
    return (*low.tolist(), *(high - low).tolist()) if (high - low > 1).all() else None


def region(window: Window) -> tuple[slice, slice]:
    return slice(window[1], window[1] + window[3]), slice(window[0], window[0] + window[2])


def shrink(image: np.ndarray, by: int) -> np.ndarray:
    return cv2.resize(image, None, fx=1 / by, fy=1 / by, interpolation=cv2.INTER_AREA)


def smear(image: np.ndarray, travel: np.ndarray) -> np.ndarray:
    """Blur along a straight travel in pixels, by repeated averaging of two shifted copies."""
    while np.abs(step := np.round(travel / 4).astype(int)).max() >= 1:
        (x, y), (w, h) = step, image.shape[1::-1]
        wide = cv2.copyMakeBorder(image, abs(y), abs(y), abs(x), abs(x), cv2.BORDER_REPLICATE)
        a, b = (
            wide[abs(y) + s * y : abs(y) + s * y + h, abs(x) + s * x : abs(x) + s * x + w] for s in (1, -1)
        )
        image, travel = cv2.addWeighted(a, 0.5, b, 0.5, 0), travel / 2
    return image


@dataclass
class Sprite:
    window: Window
    light: np.ndarray  # linear, already multiplied by `cover`
    cover: np.ndarray
    shade_window: Window
    shade: np.ndarray  # a factor on the encoded picture, in 255ths
    poses: np.ndarray | None = None

    def darken(self, picture: np.ndarray) -> None:
        patch = picture[region(self.shade_window)]
        patch[:] = cv2.multiply(patch, self.shade, scale=1 / 255)

    def paste(self, picture: np.ndarray) -> None:
        patch = picture[region(self.window)]
        patch[:] = encode(cv2.LUT(patch, DECODE) * (1 - self.cover[..., None]) + self.light)


class Studio:
    """A take, with the camera, light and looks that it is filmed with."""

    def __init__(self, take: Take, look: Look) -> None:
        self.take, self.look, pitch = take, look, take.pitch
        self.camera, self.light = Camera.drawn(take.seed, pitch, look), Light.drawn(take.seed, look)
        self.painter, hand = Painter(self.camera, self.light), Hand()
        if isinstance(pitch, RugbyPitch):
            meshes, self.kits = rugby.pieces(take.seed, pitch, take.play, look)
            still, goals = scenery.still_life(take.seed, pitch, take.play, look, rugby.markings), []
        else:
            meshes, self.kits = kits.pieces(take.seed, pitch, take.play, look)
            still = scenery.still_life(take.seed, pitch, take.play, look, scenery.markings)
            goals = [scenery.goal(pitch, end) for end in (-1, 1)]
        self.models = [Model(self.painter, mesh) for mesh in meshes]
        self.boxes = [self._box(mesh) for mesh in meshes]
        self.bodies = [Body(Player(take, team, look, hand, self.camera.eye)) for team in (0, 1)]
        self.sprites: dict[int, Sprite | None] = {}
        self.limbs: dict[int, Model] = {}
        self.plate, self.roofs = self._plate(still), []
        for goal in goals:
            low, high = (
                self._sprite(Model(self.painter, mesh), self._box(mesh), STILL[None], 4) for mesh in goal
            )
            assert low is not None
            assert high is not None
            low.darken(self.plate)
            high.darken(self.plate)
            low.paste(self.plate)
            self.roofs.append(high)
        y, x = np.mgrid[COARSE / 2 : HEIGHT : COARSE, COARSE / 2 : WIDTH : COARSE]
        self.vignette = (1 - 0.16 * ((x - WIDTH / 2) ** 2 + (y - HEIGHT / 2) ** 2) / 1100**2).astype(
            np.float32
        )

    @staticmethod
    def _box(mesh: Mesh) -> np.ndarray:
        low, high = mesh.points.min(axis=0), mesh.points.max(axis=0)
        return np.array(
            [[x, y, z, 1] for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
        )

    def _plate(self, meshes: list[Mesh]) -> np.ndarray:
        placed = [(Model(self.painter, mesh), STILL) for mesh in meshes]
        return encode(
            np.vstack(
                [
                    shrink(self.painter.solid(placed, (0, y, WIDTH, 270), 2), 2)[..., :3]
                    for y in range(0, HEIGHT, 270)
                ]
            )
        )

    def _darkness(self, shadow: np.ndarray, nearness: np.ndarray) -> np.ndarray:
        return np.asarray(1 - self.light.direct * shadow - (1 - self.light.direct) * 0.7 * nearness)

    def _sprite(self, model: Model, box: np.ndarray, moments: np.ndarray, fine: int) -> Sprite | None:
        """A piece and its shadow, averaged over the moments of one exposure."""
        corners = (moments @ box.T).transpose(0, 2, 1)[..., :3].reshape(-1, 3)
        if not (window := around(self.camera.project(corners), 2)):
            return None
        seen = shrink(
            reduce(np.add, (self.painter.solid([(model, m)], window, fine) for m in moments)), fine
        ) / len(moments)
        dark = (
            around(self.camera.project(np.r_[self.light.shadow_of(corners), corners * [1, 1, 0]]), 10)
            or window
        )
        few = moments[len(moments) // 6 :: 3]
        masks = shrink(
            reduce(np.add, (self.painter.shadow([(model, m)], dark, 2, 25).astype(np.float32) for m in few)),
            2,
        ) / (255 * len(few))
        shade = self._darkness(
            cv2.GaussianBlur(masks[..., 2], (0, 0), 0.6 + 9 * self.light.size),
            cv2.GaussianBlur(masks[..., 3], (0, 0), 3),
        )
        return Sprite(
            window,
            seen[..., :3],
            seen[..., 3],
            dark,
            cv2.cvtColor(cv2.convertScaleAbs(shade ** (1 / GAMMA), alpha=255), cv2.COLOR_GRAY2RGB),
        )

    def _refresh(self, t: float, now: np.ndarray) -> None:
        camera, rows = self.camera, self.camera.project(now[:, :3])[:, 1].clip(0, HEIGHT)
        for piece in range(len(now)):
            middle, old = t + camera.readout * (rows[piece] / HEIGHT - 0.5), self.sprites.get(piece)
            ends = np.array([self.take.at(middle + s * camera.exposure / 2)[piece] for s in (-1, 0, 1)])
            if (ends[:, 2] == GONE).any():
                self.sprites[piece] = None
            elif not old or (np.abs(ends - old.poses) * [1, 1, 1, 50, 50, 50, 50]).max() > 0.03:
                travel = np.linalg.norm(np.diff(ends, axis=0) * [1, 1, 1, 25, 25, 25, 25], axis=1).sum()
                n = int(np.clip(travel / 1.3 + 1, 1, 28))
                moments = matrices(
                    np.array(
                        [
                            self.take.at(middle + camera.exposure * ((k + 0.5) / n - 0.5))[piece]
                            for k in range(n)
                        ]
                    )
                )
                sprite = self._sprite(
                    self.models[piece], self.boxes[piece], moments, 3 if n < 3 else 2 if n < 8 else 1
                )
                self.sprites[piece] = sprite and replace(sprite, poses=ends)

    def _shade(self, picture: np.ndarray, models: list[Model]) -> None:
        """The players' shadows, softer the higher up they are cast from, and the lens's vignetting."""
        masks = (
            self.painter.shadow([(m, STILL) for m in models], (0, 0, WIDTH, HEIGHT), 1 / COARSE, 130).astype(
                np.float32
            )
            / 255
        )
        *shadows, nearness = cv2.split(masks)
        blurs = [0.5 + self.light.size * height * 0.7 / COARSE for height in (40, 150, 400)]
        shadow = np.maximum.reduce(
            [cv2.GaussianBlur(mask, (0, 0), blur) for mask, blur in zip(shadows, blurs, strict=True)]
        )
        shade = cv2.convertScaleAbs(
            cv2.pow(self._darkness(shadow, cv2.GaussianBlur(nearness, (0, 0), 5)) * self.vignette, 1 / GAMMA),
            alpha=255,
        )
        cv2.multiply(
            picture, cv2.cvtColor(cv2.resize(shade, (WIDTH, HEIGHT)), cv2.COLOR_GRAY2RGB), picture, 1 / 255
        )

    def _person(
        self,
        picture: np.ndarray,
        clear: np.ndarray,
        mesh: Mesh,
        model: Model,
        velocity: np.ndarray,
        now: np.ndarray,
    ) -> None:
        points = mesh.points[::3]
        pixels, tip = self.camera.project(points), points[points[:, 2].argmin()]
        travel = np.diff(self.camera.project([tip, tip + velocity * self.camera.exposure]), axis=0)[0]
        near = (np.abs(pixels - [WIDTH / 2, HEIGHT / 2]) < [WIDTH / 2 + 250, HEIGHT / 2 + 250]).all(axis=1)
        if not near.any() or not (window := around(pixels[near], 25 + np.abs(travel).max() / 2)):
            return
        close = np.linalg.norm(now[:, :3] - tip, axis=1) < 60
        layer = self.painter.quick(
            [(model, STILL)], [(self.models[i], m) for i, m in enumerate(matrices(now)) if close[i]], window
        )
        layer = smear(cv2.GaussianBlur(layer, (3, 3), 0.7), travel)
        through, patch = 255 - cv2.extractChannel(layer, 3), picture[region(window)]
        patch[:] = cv2.add(
            cv2.multiply(patch, cv2.cvtColor(through, cv2.COLOR_GRAY2RGB), scale=1 / 255),
            cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB),
        )
        clear[region(window)] = cv2.min(clear[region(window)], through)

    def compose(self, t: float, players: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The encoded picture at time `t`, and the share of each piece that the players hide."""
        picture, clear, now = self.plate.copy(), np.full((HEIGHT, WIDTH), 255, np.uint8), self.take.at(t)
        self._refresh(t, now)
        centres = now[:, :3] + np.outer(self.take.pitch.tops, [0, 0, 1])
        order = np.argsort(centres[:, 2].round(-1) * 1e3 - np.linalg.norm(centres - self.camera.eye, axis=1))
        sprites = {i: sprite for i in order.tolist() if (sprite := self.sprites[i])}
        for sprite in sprites.values():
            sprite.darken(picture)
        for sprite in (
            [sprites[i] for i in sprites if now[i, 2] < 62]
            + self.roofs
            + [sprites[i] for i in sprites if now[i, 2] >= 62]
        ):
            sprite.paste(picture)
        parts = [part for body in self.bodies for part in body.parts(t)] if players else []
        for k, (mesh, _) in enumerate(parts):
            self.limbs[k] = self.limbs.get(k) or Model(self.painter, mesh)
            self.limbs[k].buffer.write(mesh.vertices)
        self._shade(picture, [self.limbs[k] for k in range(len(parts))])
        for k in sorted(range(len(parts)), key=lambda k: parts[k][0].points[:, 2].mean()):
            self._person(picture, clear, parts[k][0], self.limbs[k], parts[k][1], now)
        hidden = np.ones(len(now))
        for piece, sprite in sprites.items():
            hidden[piece] = 1 - (sprite.cover * clear[region(sprite.window)]).sum() / max(
                255 * sprite.cover.sum(), 1e-6
            )
        return picture, hidden.clip(0, 1)
