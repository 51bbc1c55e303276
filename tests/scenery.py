"""Hand-made tables, sightings and recordings for the tests of the outer layers."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from referee.match.ports import Moment
from referee.table.camera import Camera
from referee.table.geometry import Axis, Point, Side
from referee.table.markings import Area, FootballPitch, Game, Line, RugbyPitch
from referee.table.pieces import BALL, Outline, Piece, Position, Team
from referee.table.sighting import Motion, Seen, Sighting
from referee.table.table import Look, Picture, Portrait, Table
from referee.video.frame import Frame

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
        stream.pix_fmt = pixel_format
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.codec_context.thread_count = 1
        for t_ms, picture in pictures:
            if not stream.codec_context.is_open:
                stream.height, stream.width = picture.shape[:2]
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
