"""The table file, field by field: one JSON document that holds all that calibration learnt."""

from __future__ import annotations

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, cast

import cv2
import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from referee.errors import InputError
from referee.files import json_fault, read_start, write_whole
from referee.table.camera import Camera
from referee.table.geometry import Axis, Point, Side
from referee.table.markings import Area, FootballPitch, Line, RugbyPitch
from referee.table.pieces import Outline, Team
from referee.table.table import Look, Picture, Portrait, Table

CLOTH_QUALITY = 95
"""JPEG quality, with colour at full resolution: the error is about one grey level, below a camera's noise."""

_CLOTH_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, CLOTH_QUALITY),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
    *(cv2.IMWRITE_JPEG_OPTIMIZE, 1),
)

Pair = tuple[float, float]
Triple = tuple[float, float, float]
Level = Annotated[int, Field(ge=0, le=255)]

KIND = "subbuteo-referee table"
FORMAT = 1
LARGEST_BYTES = 32 << 20
"""Thirty times the usual size. Anything longer is some other file, such as the video."""

_HEADER_BYTES = 200


def _packed(picture: Picture, suffix: str, settings: tuple[int, ...] = ()) -> str:
    _, content = cv2.imencode(suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), settings)
    return base64.b64encode(content.tobytes()).decode()


def _unpacked(text: str) -> Picture:
    content = np.frombuffer(base64.b64decode(text, validate=True), np.uint8)
    picture = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    if picture is None:
        raise ValueError("an embedded picture cannot be decoded")
    return cast(Picture, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class _Line(_Record):
    axis: Literal["x", "y"]
    middle_mm: float
    span_mm: Pair
    width_mm: NonNegativeFloat
    sigma_mm: NonNegativeFloat
    waver_mm: tuple[float, ...]

    @classmethod
    def of(cls, line: Line) -> Self:
        return cls(
            axis="x" if line.axis is Axis.X else "y",
            middle_mm=line.middle_mm,
            span_mm=line.span_mm,
            width_mm=line.width_mm,
            sigma_mm=line.sigma_mm,
            waver_mm=line.waver_mm,
        )

    def read(self) -> Line:
        axis = Axis.X if self.axis == "x" else Axis.Y
        return Line(axis, self.middle_mm, self.span_mm, self.width_mm, self.sigma_mm, self.waver_mm)


class _Lines(_Record):
    minus: _Line
    plus: _Line

    @classmethod
    def of(cls, lines: Mapping[Side, Line]) -> Self:
        return cls(minus=_Line.of(lines[Side.MINUS]), plus=_Line.of(lines[Side.PLUS]))

    def read(self) -> dict[Side, Line]:
        return {Side.MINUS: self.minus.read(), Side.PLUS: self.plus.read()}


class _Area(_Record):
    front: _Line
    sides: _Lines

    @classmethod
    def of(cls, area: Area) -> Self:
        return cls(front=_Line.of(area.front), sides=_Lines.of(area.sides))

    def read(self) -> Area:
        return Area(self.front.read(), self.sides.read())


class _Areas(_Record):
    minus: _Area
    plus: _Area

    @classmethod
    def of(cls, areas: Mapping[Side, Area]) -> Self:
        return cls(minus=_Area.of(areas[Side.MINUS]), plus=_Area.of(areas[Side.PLUS]))

    def read(self) -> dict[Side, Area]:
        return {Side.MINUS: self.minus.read(), Side.PLUS: self.plus.read()}


class _Spots(_Record):
    minus: Pair
    plus: Pair


class _Pitch(_Record):
    length_mm: PositiveFloat
    width_mm: PositiveFloat
    touchlines: _Lines
    end_lines: _Lines
    halfway: _Line
    goal_width_mm: PositiveFloat
    bar_height_mm: PositiveFloat

    @staticmethod
    def shared_of(pitch: FootballPitch | RugbyPitch) -> dict[str, Any]:
        return {
            "length_mm": pitch.length_mm,
            "width_mm": pitch.width_mm,
            "touchlines": _Lines.of(pitch.touchlines),
            "end_lines": _Lines.of(pitch.end_lines),
            "halfway": _Line.of(pitch.halfway),
            "goal_width_mm": pitch.goal_width_mm,
            "bar_height_mm": pitch.bar_height_mm,
        }

    def read_shared(self) -> dict[str, Any]:
        return {
            "length_mm": self.length_mm,
            "width_mm": self.width_mm,
            "touchlines": self.touchlines.read(),
            "end_lines": self.end_lines.read(),
            "halfway": self.halfway.read(),
            "goal_width_mm": self.goal_width_mm,
            "bar_height_mm": self.bar_height_mm,
        }


class _FootballPitch(_Pitch):
    game: Literal["football"]
    shooting_lines: _Lines
    penalty_areas: _Areas
    goal_areas: _Areas
    penalty_spots: _Spots
    circle_radius_mm: NonNegativeFloat

    @classmethod
    def of(cls, pitch: FootballPitch) -> Self:
        return cls(
            **cls.shared_of(pitch),
            game="football",
            shooting_lines=_Lines.of(pitch.shooting_lines),
            penalty_areas=_Areas.of(pitch.penalty_areas),
            goal_areas=_Areas.of(pitch.goal_areas),
            penalty_spots=_Spots(minus=pitch.penalty_spots[Side.MINUS], plus=pitch.penalty_spots[Side.PLUS]),
            circle_radius_mm=pitch.circle_radius_mm,
        )

    def read(self) -> FootballPitch:
        spots = self.penalty_spots
        return FootballPitch(
            **self.read_shared(),
            shooting_lines=self.shooting_lines.read(),
            penalty_areas=self.penalty_areas.read(),
            goal_areas=self.goal_areas.read(),
            penalty_spots={Side.MINUS: Point(*spots.minus), Side.PLUS: Point(*spots.plus)},
            circle_radius_mm=self.circle_radius_mm,
        )


class _RugbyPitch(_Pitch):
    game: Literal["rugby"]
    goal_lines: _Lines
    twenty_fives: _Lines
    ten_yard_lines: _Lines

    @classmethod
    def of(cls, pitch: RugbyPitch) -> Self:
        return cls(
            **cls.shared_of(pitch),
            game="rugby",
            goal_lines=_Lines.of(pitch.goal_lines),
            twenty_fives=_Lines.of(pitch.twenty_fives),
            ten_yard_lines=_Lines.of(pitch.ten_yard_lines),
        )

    def read(self) -> RugbyPitch:
        return RugbyPitch(
            **self.read_shared(),
            goal_lines=self.goal_lines.read(),
            twenty_fives=self.twenty_fives.read(),
            ten_yard_lines=self.ten_yard_lines.read(),
        )


class CameraRecord(_Record):
    size_px: tuple[PositiveInt, PositiveInt]
    focal_px: PositiveFloat
    centre_px: Pair
    distortion: Pair
    rotation_rad: Triple
    position_mm: tuple[float, float, PositiveFloat]

    @classmethod
    def of(cls, camera: Camera) -> Self:
        return cls(
            size_px=camera.size_px,
            focal_px=camera.focal_px,
            centre_px=camera.centre_px,
            distortion=camera.distortion,
            rotation_rad=camera.rotation_rad,
            position_mm=camera.position_mm,
        )

    def read(self) -> Camera:
        return Camera(
            self.size_px, self.focal_px, self.centre_px, self.distortion, self.rotation_rad, self.position_mm
        )


class _Portrait(_Record):
    at_mm: Pair
    heading_rad: float
    png: str

    @classmethod
    def of(cls, portrait: Portrait) -> Self:
        return cls(at_mm=portrait.at, heading_rad=portrait.heading_rad, png=_packed(portrait.picture, ".png"))

    def read(self) -> Portrait:
        return Portrait(Point(*self.at_mm), _unpacked(self.png), self.heading_rad)


class _Look(_Record):
    colour_name: str
    rgb: tuple[Level, Level, Level]
    long_mm: PositiveFloat
    short_mm: PositiveFloat
    portraits: Annotated[tuple[_Portrait, ...], Field(min_length=1)]

    @classmethod
    def of(cls, look: Look) -> Self:
        return cls(
            colour_name=look.colour_name,
            rgb=look.rgb,
            long_mm=look.outline.long_mm,
            short_mm=look.outline.short_mm,
            portraits=tuple(map(_Portrait.of, look.portraits)),
        )

    def read(self) -> Look:
        portraits = tuple(portrait.read() for portrait in self.portraits)
        return Look(self.colour_name, self.rgb, Outline(self.long_mm, self.short_mm), portraits)


class TableRecord(_Record):
    pitch: Annotated[_FootballPitch | _RugbyPitch, Field(discriminator="game")]
    camera: CameraRecord
    residual_mm: NonNegativeFloat
    home: _Look
    away: _Look
    ball: _Look
    cloth_jpeg: str

    @classmethod
    def of(cls, table: Table) -> Self:
        pitch = table.pitch
        return cls(
            pitch=_FootballPitch.of(pitch) if isinstance(pitch, FootballPitch) else _RugbyPitch.of(pitch),
            camera=CameraRecord.of(table.camera),
            residual_mm=table.residual_mm,
            home=_Look.of(table.kits[Team.HOME]),
            away=_Look.of(table.kits[Team.AWAY]),
            ball=_Look.of(table.ball),
            cloth_jpeg=_packed(table.cloth, ".jpg", _CLOTH_JPEG),
        )

    def read(self) -> Table:
        """Raises `ValueError` if a picture is damaged."""
        return Table(
            pitch=self.pitch.read(),
            camera=self.camera.read(),
            residual_mm=self.residual_mm,
            cloth=_unpacked(self.cloth_jpeg),
            kits={Team.HOME: self.home.read(), Team.AWAY: self.away.read()},
            ball=self.ball.read(),
        )


def save_table(table: Table, path: Path) -> None:
    write_whole(path, table_content(table))


def table_content(table: Table) -> bytes:
    document = {"kind": KIND, "format": FORMAT, **TableRecord.of(table).model_dump(mode="json")}
    return (json.dumps(document, indent=1) + "\n").encode()


def load_table(path: Path) -> Table:
    return parse_table(read_start(path, LARGEST_BYTES), path)


def parse_table(content: bytes, path: Path) -> Table:
    """`path` is only for naming in messages."""
    document = _document(content, path)
    version = document.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} was made by a newer referee (table format {version}; this one reads {FORMAT}). "
            "Upgrade, or calibrate again."
        )
    if version != FORMAT:
        raise _damaged(path, "it has no format number")
    try:
        return TableRecord.model_validate(document).read()
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise _damaged(path, f"{field} is missing or wrong") from error
    except ValueError as error:
        raise _damaged(path, "a picture in it cannot be read") from error


def _document(content: bytes, path: Path) -> dict[str, Any]:
    if not content:
        raise InputError(f"{path} is empty. Make a table file with `referee calibrate`.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if KIND in content[:_HEADER_BYTES].decode(json.detect_encoding(content), "replace"):
            raise _damaged(path, "it is cut short or is no longer JSON", json_fault(error)) from error
        document = None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f"{path} is not a table file. Make one with `referee calibrate`.")
    return document


def _damaged(path: Path, fault: str, where: str = "") -> InputError:
    return InputError(f"The table file {path} is damaged: {fault}.{where} Calibrate again.")
