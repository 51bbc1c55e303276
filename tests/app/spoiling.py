"""The bundled set-up clips as a live session keeps them, and the ways in which a set-up spoils them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from referee.video.frame import Frame
from referee.video.recording import Recording

FOOTAGE = Path(__file__).parents[2] / "sample_footage"
RIGS = sorted(path.parent.name for path in FOOTAGE.glob("*/setup.mp4"))


@cache
def stills(rig: str) -> tuple[Frame, ...]:
    frames: list[Frame] = []
    with Recording(FOOTAGE / rig / "setup.mp4") as recording:
        for frame in recording:
            if not frames or frame.t - frames[-1].t >= 0.1:
                frames.append(frame.copy())
            if len(frames) == 5:
                break
    return tuple(frames)


def _each_plane(frame, change):
    """`change` is given a plane, its pixels per pixel of the picture, and its level for black."""
    black = 0 if frame.encoding.full_range else 16
    return replace(
        frame, y=change(frame.y, 1, black), u=change(frame.u, 0.5, 128), v=change(frame.v, 0.5, 128)
    )


def blurred(frame, sigma_px):
    return _each_plane(frame, lambda plane, scale, _: cv2.GaussianBlur(plane, (0, 0), sigma_px * scale))


def lit(frame, gain):
    """`gain` is a number, or a function of x and y, which run from -1 to 1 over the picture."""

    def change(plane, _, black):
        y, x = np.ogrid[-1 : 1 : plane.shape[0] * 1j, -1 : 1 : plane.shape[1] * 1j]
        gains = np.float32(gain(x, y) if callable(gain) else gain)
        return ((plane - np.float32(black)) * gains + black + 0.5).clip(0, 255).astype(np.uint8)

    return _each_plane(frame, change)


def glaring(frame, radius):
    """A lamp's reflection in the left half. `radius` is a share of the picture's height."""
    rows, columns = frame.y.shape
    y, x = np.ogrid[:rows, :columns]
    shine = np.exp(-((np.hypot(x - 0.3 * columns, y - 0.4 * rows) / (radius * rows)) ** 4))
    return replace(frame, y=(frame.y + 200 * shine).clip(0, 255).astype(np.uint8))


def moved(frame, right=0.0, down=0.0, zoom=1.0):
    """The table shifts in the picture by those shares of its width and height."""

    def change(plane, *_):
        rows, columns = plane.shape
        warp = cv2.getRotationMatrix2D((columns / 2, rows / 2), 0, zoom)
        warp[:, 2] += right * columns, down * rows
        return cv2.warpAffine(plane, warp, (columns, rows), borderValue=int(plane[0, 0]))

    return _each_plane(frame, change)
