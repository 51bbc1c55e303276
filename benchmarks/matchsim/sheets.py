"""Looking at finished clips: contact sheets, and a measure of whether things are where the truth says."""

import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

import av
import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from benchmarks.matchsim.camera import Camera, Sensor
from benchmarks.matchsim.log import Log
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import Take


def _filmed(take: Take, clip: Path) -> tuple[Log, Camera, Sensor]:
    truth = json.loads(clip.with_suffix(".truth.json").read_text())
    look = Look(**{f.name: truth["switches"][f.name] for f in fields(Look)})
    camera = Camera.drawn(take.seed, take.pitch, look)
    return truth, camera, Sensor(take.seed, camera, look)


def _frames(clip: Path, times: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    with av.open(str(clip)) as video:
        for t in times:
            video.seek(int(t * av.time_base))
            if frame := next((f for f in video.decode(video=0) if f.time >= t - 0.001), None):
                yield frame.time, frame.to_ndarray(format="bgr24")


def sheet(take: Take, clip: Path, image: Path, start: float, end: float) -> None:
    _, camera, _ = _filmed(take, clip)
    movers = [f["figure"] for f in take.log["flicks"] if start <= f["t"] <= end][:1]
    pixels = camera.project(
        np.concatenate(
            [take.at(t)[[-1, *movers], :3].clip([-750, -500, 0], [750, 500, 99]) for t in (start, end)]
        )
    )
    half = int(np.clip(np.ptp(pixels, axis=0).max() / 2 + 60, 130, 400))
    (x, y) = (
        ((pixels.min(axis=0) + pixels.max(axis=0)) / 2).clip(half, [1920 - half, 1080 - half]).astype(int)
    )
    tiles = []
    for k, (t, frame) in enumerate(_frames(clip, np.linspace(start, end, 12))):
        for at in (
            camera.project(take.at(t)[:, :3] + np.outer(take.pitch.tops > 0, [0, 0, 4]))
            if k in (0, 11)
            else []
        ):
            cv2.circle(
                frame,
                tuple(((at - 0.5) * 16).astype(int).tolist()),
                17 * 16,
                (255, 0, 255),
                1,
                cv2.LINE_AA,
                4,
            )
        tiles.append(
            cv2.resize(
                frame[y - half : y + half, x - half : x + half], (400, 400), interpolation=cv2.INTER_CUBIC
            )
        )
        cv2.putText(tiles[-1], f"{t:.2f}", (6, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 255, 255), 2)
    tiles += [tiles[0] * 0] * (12 - len(tiles))
    cv2.imwrite(str(image), np.vstack([np.hstack(tiles[k : k + 4]) for k in (0, 4, 8)]))


def geometry(take: Take, clip: Path) -> str:
    """How far, in mm, the ball and the outer lines lie in the picture from their true places."""
    (truth, camera, sensor), pitch, balls, lines = _filmed(take, clip), take.pitch, [], []
    grid = np.stack(np.meshgrid(*[np.linspace(-15, 15, 61)] * 2), axis=-1).reshape(-1, 2)
    grid, across = grid[np.linalg.norm(grid, axis=1) < 15], np.linspace(-5, 5, 41)
    for t, frame in _frames(clip, np.arange(0.2, truth["frames"] / camera.fps, 1.0)):

        def sample(points: np.ndarray, frame: np.ndarray = frame, t: float = t) -> np.ndarray:
            at = (camera.project(points) + sensor.sway(t) - 0.5).T[::-1]
            return np.stack(
                [map_coordinates(frame[..., c], at, np.float32, order=1) for c in range(3)], axis=1
            )

        poses = take.at(t)
        alone = (
            np.linalg.norm(poses[:-1, :2] - poses[-1, :2], axis=1).min() > 40
            and (np.abs(poses[-1, :2]) < pitch.half).all()
        )
        if (
            alone
            and not truth["ball_hidden_by_frame"][round(t * camera.fps)]
            and np.allclose(poses[-1], take.at(t - 0.05)[-1], atol=0.05)
        ):
            colours = sample(poses[-1, :3] + np.c_[grid, 0 * grid[:, 0]])
            ball = cv2.morphologyEx(
                _raster(grid, colours[:, 2] > 0.72 * colours[:, 1]), cv2.MORPH_OPEN, np.ones((9, 9))
            )
            if ball.any():
                (x, y), radius = cv2.minEnclosingCircle(cv2.findNonZero(ball))
                balls += [np.hypot(x - 30, y - 30) / 2] if radius < 2 * pitch.ball_long + 3 else []
        for axis, sign, along in (
            [(a, s, k) for a in (0, 1) for s in (-1, 1) for k in (-0.85, -0.4, 0.4, 0.85)] if t < 0.5 else []
        ):
            points = np.zeros((len(across), 3))
            points[:, axis] = sign * (pitch.half[axis] - pitch.line / 2) + across
            points[:, 1 - axis] = along * pitch.half[1 - axis]
            red = sample(points)[:, 2]
            paint = np.maximum(red - (red.max() + np.median(red)) / 2, 0)
            lines.append(abs(paint @ across / paint.sum()))
    return "; ".join(
        f"{name}: n={len(e)}, median {np.median(e):.2f}, worst {max(e):.2f} mm"
        for name, e in (("ball", balls), ("lines", lines))
        if e
    )


def _raster(grid: np.ndarray, values: np.ndarray) -> np.ndarray:
    image = np.zeros((61, 61), np.uint8)
    image[tuple((grid[:, ::-1] * 2 + 30).round().astype(int).T)] = values
    return image
