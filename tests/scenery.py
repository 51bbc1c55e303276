"""Hand-made tables, sightings and recordings, and pictures of a pitch drawn through a camera."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation
from scipy.special import ndtr

from referee.calibration.markings import redrawn
from referee.match.ports import Moment
from referee.table.camera import Camera
from referee.table.geometry import Axis, Point, Side
from referee.table.markings import Area, FootballPitch, Game, Line, RugbyPitch
from referee.table.pieces import BALL, Outline, Piece, Position, Team
from referee.table.sighting import Motion, Seen, Sighting
from referee.table.table import Look, Picture, Portrait, Table
from referee.video.frame import Frame
from referee.vision.camera.lines import markings

CLOTH_RGB = (40, 120, 60)
BASE = Outline.circle(22.0)
RED_NINE = Piece("h9", Team.HOME)
BLUE_TWO = Piece("a2", Team.AWAY)
CAMERA = Camera((640, 480), 500.0, (319.5, 239.5), (0.0, 0.0), (math.pi, 0.0, 0.0), (0.0, 0.0, 1200.0))


def _across(x_mm: float, reach_mm: float = 400.0) -> dict[Side, Line]:
    return {side: Line(Axis.X, side * x_mm, (-reach_mm, reach_mm), 3.0, 0.2) for side in Side}


def _area(end: Side, front_mm: float, reach_mm: float) -> Area:
    low, high = sorted((end * front_mm, end * 600.0))
    sides = {side: Line(Axis.Y, side * reach_mm, (low, high)) for side in Side}
    return Area(_across(front_mm, reach_mm)[end], sides)


def _look(name: str, rgb: tuple[int, int, int], outline: Outline) -> Look:
    picture = np.random.default_rng(sum(rgb)).integers(0, 256, (9, 9, 3), np.uint8)
    return Look(name, rgb, outline, (Portrait(Point(-10.5, 20.25), picture, 0.5),))


def plain_table(game: Game = Game.FOOTBALL) -> Table:
    """1200 by 800 mm, straight under a small camera."""
    shared = {
        "length_mm": 1200.0,
        "width_mm": 800.0,
        "touchlines": {side: Line(Axis.Y, side * 398.5, (-600.0, 600.0)) for side in Side},
        "end_lines": _across(598.5),
        "halfway": Line(Axis.X, 0.0, (-400.0, 400.0), waver_mm=(0.0, 0.75, -0.5)),
        "goal_width_mm": 125.0,
        "bar_height_mm": 60.0,
    }
    pitch: FootballPitch | RugbyPitch
    if game is Game.FOOTBALL:
        pitch = FootballPitch(
            **shared,
            shooting_lines=_across(300.0),
            penalty_areas={end: _area(end, 440.0, 200.0) for end in Side},
            goal_areas={end: _area(end, 545.0, 110.0) for end in Side},
            penalty_spots={end: Point(end * 490.0, 0.0) for end in Side},
            circle_radius_mm=90.0,
        )
    else:
        lines = {
            "goal_lines": _across(500.0),
            "twenty_fives": _across(273.0),
            "ten_yard_lines": _across(91.0),
        }
        pitch = RugbyPitch(**shared, **lines)
    kits = {Team.HOME: _look("red", (200, 30, 30), BASE), Team.AWAY: _look("blue", (30, 60, 200), BASE)}
    ball = _look("white", (240, 240, 240), BASE if game is Game.FOOTBALL else Outline(26.0, 16.0))
    return Table(pitch, CAMERA, 0.25, np.full((901, 1301, 3), CLOTH_RGB, np.uint8), kits, ball)


def still(x: float, y: float) -> Seen:
    return Seen(Position(Point(x, y), BASE, 0.3), Motion.STILL, 0.0)


def line_up() -> dict[Piece, Seen]:
    return {BALL: still(0.0, 0.0), RED_NINE: still(-40.0, 0.0), BLUE_TWO: still(150.0, 60.0)}


def write_video(
    path: Path,
    pictures: Iterable[tuple[int, Picture]],
    codec: str = "libx264",
    pixel_format: str = "yuv420p",
    options: Mapping[str, str] | None = None,
) -> Path:
    """Each picture comes with its time in milliseconds."""
    with av.open(f"file:{path}", "w", options=dict(options or {})) as container:
        stream = container.add_stream(codec, rate=25)
        stream.codec_context.pix_fmt = pixel_format
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.codec_context.thread_count = 1
        for t_ms, picture in pictures:
            if not stream.codec_context.is_open:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = t_ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def moment(t: float, pieces: Mapping[Piece, Seen], camera: Camera = CAMERA) -> Moment:
    """Bare cloth with a white disc wherever the ball appears."""
    picture = np.full((*camera.size_px[::-1], 3), CLOTH_RGB, np.uint8)
    if BALL in pieces:
        x, y = camera.project(pieces[BALL].position.at, BASE.mean_radius_mm)
        rows, columns = np.ogrid[: picture.shape[0], : picture.shape[1]]
        picture[np.hypot(columns - x, rows - y) < BASE.mean_radius_mm / camera.mm_per_px(Point(0, 0))] = 255
    return Moment(Frame.from_rgb(t, picture), Sighting(t, pieces), camera)


def camera_over(
    size_px: tuple[int, int] = (1120, 800),
    mm_per_px: float = 1.3,
    position_mm: tuple[float, float, float] = (30.0, -120.0, 1150.0),
    roll_degrees: float = 1.5,
    barrel: float = 0.05,
) -> Camera:
    """Aimed at the centre spot. As it stands, it sees `plain_table` with 100 mm to spare."""
    distance = math.hypot(*position_mm)
    forward = -np.array(position_mm) / distance
    right = np.array([1.0, 0.0, 0.0]) - forward * forward[0]
    right /= np.linalg.norm(right)
    aim = Rotation.from_matrix(np.array([right, np.cross(forward, right), forward]))
    rotation = (Rotation.from_euler("z", roll_degrees, degrees=True) * aim).as_rotvec()
    centre = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
    return Camera(
        size_px, distance / mm_per_px, centre, (-barrel, 0.0), tuple(rotation.tolist()), position_mm
    )


def knocked(camera: Camera, shift_mm: ArrayLike = (0, 0, 0), turn_degrees: ArrayLike = (0, 0, 0)) -> Camera:
    """Shifted along the pitch's axes, and turned about the camera's own: tip, pan and roll."""
    turned = Rotation.from_rotvec(np.radians(turn_degrees)) * Rotation.from_rotvec(camera.rotation_rad)
    position = np.add(camera.position_mm, shift_mm)
    return replace(
        camera, rotation_rad=tuple(turned.as_rotvec().tolist()), position_mm=tuple(position.tolist())
    )


def worst_error_mm(fitted: Camera, true: Camera) -> float:
    """How far `fitted` misplaces any point of the pitch."""
    points = np.stack(np.meshgrid(np.linspace(-600, 600, 7), np.linspace(-400, 400, 5)), -1)
    return float(np.linalg.norm(fitted.locate(true.project(points)) - points, axis=-1).max())


def plain_pitch(game: Game = Game.FOOTBALL, waver_mm: float = 0.0) -> FootballPitch | RugbyPitch:
    """The pitch of `plain_table`, with every line straying up to `waver_mm` as chalk would."""
    dice = np.random.default_rng(1)

    def draw(line: Line) -> Line:
        along = np.arange(*line.span_mm, 10.0)
        waves = [
            np.sin(along * math.tau / dice.uniform(130, 420) + dice.uniform(0, math.tau)) for _ in range(2)
        ]
        waver = waver_mm * np.mean(waves, axis=0)
        return replace(line, waver_mm=tuple((waver - waver.mean()).tolist()) if waver_mm else ())

    return redrawn(plain_table(game).pitch, draw)


class Scene:
    """A table as a camera sees it. Things are painted on in linear light, the nearest to the camera last."""

    def __init__(
        self,
        pitch: FootballPitch | RugbyPitch,
        camera: Camera,
        cloth_rgb: tuple[int, int, int] = CLOTH_RGB,
        paint_rgb: tuple[int, int, int] = (215, 220, 205),
        chequer: float = 0.0,
        without: Iterable[Line] = (),
    ) -> None:
        self.camera = camera
        self._x, self._y = _cloth_behind_pixels(camera)
        self._blur_mm = 0.75 * camera.mm_per_px(Point(0, 0))
        self._light = np.full((*self._x.shape, 3), _linear((150, 108, 70)), np.float32)
        beyond = np.maximum(np.abs(self._x) - pitch.length_mm / 2, np.abs(self._y) - pitch.width_mm / 2)
        self._light[beyond < 85] = _linear(cloth_rgb)
        self._cover(np.abs(beyond - 85) - 7, (196, 170, 124))  # the fence
        missing = set(without)
        dashed = set(pitch.ten_yard_lines.values()) if isinstance(pitch, RugbyPitch) else set()
        for line in (line for group in markings(pitch) for line in group if line not in missing):
            self._rule(line, paint_rgb, line in dashed)
        if isinstance(pitch, FootballPitch):
            self._cover(np.abs(np.hypot(self._x, self._y) - pitch.circle_radius_mm) - 1.5, paint_rgb)
            for spot in pitch.penalty_spots.values():
                self.disc(spot, 5.0, paint_rgb)
        if chequer:
            self._light *= 1 + chequer * np.sign(np.sin(self._x / 32) * np.sin(self._y / 32))[..., None]

    def disc(self, at: Point, diameter_mm: float, rgb: tuple[int, int, int], height_mm: float = 0.0) -> None:
        self.bar(at, at, diameter_mm, rgb, height_mm)

    def bar(
        self, start: Point, end: Point, width_mm: float, rgb: tuple[int, int, int], height_mm: float = 0.0
    ) -> None:
        """Flat, with round ends: an arm, a rod or a stroke of lettering."""
        (x0, y0), (x1, y1) = (self.camera.against_cloth(at, height_mm) for at in (start, end))
        x, y, dx, dy = self._x - x0, self._y - y0, x1 - x0, y1 - y0
        share = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-9), 0, 1)
        nearer = self.camera.position_mm[2] / (self.camera.position_mm[2] - height_mm)
        self._cover(np.hypot(x - share * dx, y - share * dy) - nearer * width_mm / 2, rgb)

    def picture(self, light: ArrayLike = 1.0, noise: float = 1.5, seed: int = 0) -> Picture:
        """`light` multiplies the scene, by rows or pixels if it is shaped so. `noise` is in grey levels."""
        coded = 255 * (self._light * np.asarray(light, np.float32)) ** np.float32(1 / 2.2)
        grain = np.random.default_rng(seed).standard_normal((*self._x.shape, 1), np.float32)
        return np.clip(coded + noise * grain + 0.5, 0, 255).astype(np.uint8)

    def _rule(self, line: Line, rgb: tuple[int, int, int], dashed: bool) -> None:
        across, along = (self._x, self._y) if line.axis is Axis.X else (self._y, self._x)
        start, end = line.span_mm
        near = np.nonzero((np.abs(across - line.middle_mm) < 12) & (along > start) & (along < end))
        waver = line.waver_mm or (0.0,)
        aside = (
            across[near] - line.middle_mm - np.interp(along[near], np.linspace(start, end, len(waver)), waver)
        )
        alpha = ndtr((aside + line.width_mm / 2) / self._blur_mm) - ndtr(
            (aside - line.width_mm / 2) / self._blur_mm
        )
        if dashed:
            alpha *= along[near] % 50 < 25
        self._light[near] += alpha[:, None] * (_linear(rgb) - self._light[near])

    def _cover(self, outside_mm: NDArray[np.float32], rgb: tuple[int, int, int]) -> None:
        near = np.nonzero(outside_mm < 4 * self._blur_mm)
        self._light[near] += ndtr(-outside_mm[near] / self._blur_mm)[:, None] * (
            _linear(rgb) - self._light[near]
        )


def plan_camera(pitch: FootballPitch | RugbyPitch) -> Camera:
    """Its pictures are laid out as `Table.cloth` is."""
    columns, rows = (2 * (math.ceil(side / 2) + 110) + 1 for side in (pitch.length_mm, pitch.width_mm))
    return camera_over((columns, rows), 1.0, (0.0, 0.0, 1e5), roll_degrees=0.0, barrel=0.0)


def _linear(rgb: tuple[int, int, int]) -> NDArray[np.float32]:
    return (np.array(rgb, np.float32) / 255) ** np.float32(2.2)


def _cloth_behind_pixels(camera: Camera) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Worked out for every eighth pixel, which is quick and errs by 0.01 mm."""
    columns, rows = ((np.arange(-1, side // 8 + 2) + 0.5) * 8 - 0.5 for side in camera.size_px)
    mesh = camera.locate(np.stack(np.meshgrid(columns, rows), -1)).astype(np.float32)
    width, height = camera.size_px
    fine = cv2.resize(mesh, None, fx=8, fy=8)[8 : 8 + height, 8 : 8 + width]
    return fine[..., 0].copy(), fine[..., 1].copy()
