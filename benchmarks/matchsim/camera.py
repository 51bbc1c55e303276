"""Where the camera and the light are, and what a sensor and its processing do to the picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from benchmarks.matchsim.pitch import Table
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.vectors import heading, unit

WIDTH, HEIGHT = 1920, 1080
HEADROOM, GAMMA = 2.0, 2.2  # pictures are composed as 255 * (light / HEADROOM) ** (1 / GAMMA)
# BT.709.
TO_YUV = np.array(
    [[0.1826, 0.6142, 0.0620, 16], [-0.1006, -0.3386, 0.4392, 128], [0.4392, -0.3989, -0.0403, 128]],
    np.float32,
)


@dataclass(frozen=True)
class Camera:
    """A pinhole with barrel distortion and a rolling shutter."""

    eye: np.ndarray
    axes: np.ndarray  # rows: the picture's right, its down, and the line of sight
    focal: float
    barrel: float
    fps: int
    exposure: float
    readout: float  # from the top row to the bottom

    @classmethod
    def drawn(cls, seed: int, pitch: Table, look: Look) -> "Camera":
        rng, phone = np.random.default_rng([seed, 4]), look.camera == "phone"
        height = rng.uniform(1150, 1400)
        tilt = np.radians(rng.uniform(10, 25) if phone else rng.uniform(0.5, 3))
        eye = np.array([rng.normal(0, 30), -height * np.tan(tilt), height])
        sight = unit(np.array([rng.normal(0, 8), -60 * np.sin(tilt), 0]) * [1, 2.2, 1] - eye)
        right = unit(np.cross(sight, [*heading(np.pi / 2 + rng.normal(0, 0.012)), 0]))
        axes = np.array([right, np.cross(sight, right), sight])
        corners = (
            np.array([[x, y, 0] for x in (-1, 1) for y in (-1, 1)])
            * [*np.add(pitch.half, [75, rng.uniform(55, 85)]), 0]
            - eye
        ) @ axes.T
        focal = float(([WIDTH / 2, HEIGHT / 2] / np.abs(corners[:, :2] / corners[:, 2:])).min())
        if phone:
            return cls(
                eye,
                axes,
                focal,
                rng.uniform(-0.01, 0.015),
                30,
                1 / 100 if look.light == "window" else 1 / 50,
                0.012,
            )
        return cls(eye, axes, focal, rng.uniform(-0.05, -0.02), 50, 1 / 200, 0.015)

    def project(self, points: np.ndarray | list[np.ndarray]) -> np.ndarray:
        """Pixels, counted from the picture's top left corner (not from the first pixel's centre)."""
        seen = (np.asarray(points) - self.eye) @ self.axes.T
        flat = seen[..., :2] / seen[..., 2:]
        return np.asarray(
            flat * (1 + self.barrel * np.minimum((flat**2).sum(axis=-1, keepdims=True), 1.5)) * self.focal
            + [WIDTH / 2, HEIGHT / 2]
        )


@dataclass(frozen=True)
class Light:
    """One source, and the room."""

    position: np.ndarray
    direct: float  # its share of the light on the centre spot; the rest comes from the room
    size: float  # its radius over its distance
    tint: np.ndarray
    drift: float

    @classmethod
    def drawn(cls, seed: int, look: Look) -> "Light":
        rng = np.random.default_rng([seed, 5])
        towards = heading(rng.uniform(0, 2 * np.pi))
        if look.light == "lamp":
            return cls(
                np.array([*towards * rng.uniform(350, 750), 1550]), 0.66, 0.035, np.array([1.06, 1, 0.86]), 0
            )
        if look.light == "window":
            return cls(np.array([*towards * 2100, 1500]), 0.55, 0.2, np.array([0.94, 1, 1.08]), 0.22)
        return cls(np.array([*towards * 600, 3000]), 0.25, 0.2, np.ones(3), 0)

    def shadow_of(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(
            self.position + (points - self.position) * self.position[2] / (self.position[2] - points[..., 2:])
        )

    def colour(self, t: float) -> np.ndarray:
        cloud = self.drift * (0.7 * np.sin(t / 6.1) + 0.3 * np.sin(t / 2.3))
        return np.asarray(self.tint * np.exp(cloud * np.array([1.15, 1, 0.8])))


class Sensor:
    """Turns composed pictures into the planes of a video frame."""

    def __init__(self, seed: int, camera: Camera, look: Look) -> None:
        self.rng, self.camera, self.look = np.random.default_rng([seed, 6]), camera, look
        self.gain: np.ndarray | None = None
        self.phone = look.camera == "phone"
        luma, chroma = (1.3, 0.7) if self.phone else (2.2, 1.3)
        self.grain = [
            self._grain(HEIGHT, WIDTH, luma, 0.8 if self.phone else 0.5),
            self._grain(HEIGHT // 2, WIDTH // 2, chroma, 1.0),
        ]

    def _grain(self, rows: int, columns: int, strength: float, size: float) -> np.ndarray:
        grain = cv2.GaussianBlur(
            self.rng.standard_normal((rows + 256, columns + 256), np.float32), (0, 0), size
        )
        return np.asarray(np.round(grain * strength / grain.std()).astype(np.int8))

    def sway(self, t: float) -> np.ndarray:
        """The picture's shift in pixels: a slow creep, and a quiver when somebody steps near the stand."""
        quiver = np.sin(t * 0.83) ** 8 * np.sin(t * 2 * np.pi * np.array([3.7, 4.4])) * [0.25, 0.5]
        return np.asarray((quiver + 0.35 * np.sin(t / np.array([9.0, 14.0]))) * self.look.sway)

    def _curve(self, picture: np.ndarray, light: np.ndarray) -> np.ndarray:
        levels = (np.arange(256) / 255) ** GAMMA * HEADROOM
        mean = levels[picture[20::40, 20::40]].mean(axis=(0, 1)) * light
        wanted = np.ones(3) * 1.05
        if self.look.auto_exposure:
            grey = mean @ [0.3, 0.59, 0.11]
            wanted = np.clip(0.17 / grey, 0.7, 1.9) * (grey / mean) ** 0.2
        self.gain = (
            wanted if self.gain is None else self.gain + (wanted - self.gain) / (0.8 * self.camera.fps)
        )
        lit = levels[:, None] * light * self.gain
        lit = np.where(lit > 0.7, 0.7 + 0.3 * np.tanh((lit - 0.7) / 0.3), lit)
        return np.asarray(
            np.round(255 * np.where(lit > 0.0031, 1.055 * lit ** (1 / 2.4) - 0.055, 12.92 * lit)).astype(
                np.uint8
            )[None]
        )

    def develop(self, picture: np.ndarray, t: float, light: np.ndarray) -> np.ndarray:
        picture = cv2.LUT(picture, self._curve(picture, light))
        small = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        planes = [
            cv2.extractChannel(cv2.transform(picture, TO_YUV), 0),
            *cv2.split(cv2.transform(small, TO_YUV))[1:],
        ]
        for k, plane in enumerate(planes):
            if self.look.sway:
                shift = np.c_[np.eye(2), self.sway(t) / (2 if k else 1)]
                plane = cv2.warpAffine(plane, shift, plane.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
            # The lens, demosaicing and colour denoising.
            plane = cv2.GaussianBlur(plane, (3, 3), 0.75 if k and self.phone else 0.55)
            if self.phone and not k:
                plane = cv2.addWeighted(plane, 1.9, cv2.GaussianBlur(plane, (7, 7), 1.4), -0.9, 0)
            y, x = self.rng.integers(256, size=2)
            planes[k] = cv2.add(
                plane, self.grain[k > 0][y : y + plane.shape[0], x : x + plane.shape[1]], dtype=cv2.CV_8U
            )
        return np.concatenate([plane.ravel() for plane in planes]).reshape(-1, WIDTH)
