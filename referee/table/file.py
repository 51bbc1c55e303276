"""The table file, field by field: one JSON document that holds all that calibration learnt."""

from __future__ import annotations

import base64
import io
import json
import warnings
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, Self, TypeVar, cast

import cv2
import numpy as np
from PIL import Image
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from referee.errors import InputError, check_format
from referee.files import json_fault, read_start, write_whole
from referee.table import limits
from referee.table.camera import Camera
from referee.table.geometry import Axis, Point, Side
from referee.table.limits import AngleRad, ErrorMm, GoalMm, ImplausibleError, PieceMm, PlaceMm, RoomMm
from referee.table.markings import Area, FootballPitch, Line, RugbyPitch
from referee.table.pieces import Outline, Team
from referee.table.table import Look, Picture, Portrait, Table

KIND = "subbuteo-referee table"
FORMAT = 1
LARGEST_BYTES = 32 << 20
"""Thirty times the usual size. Anything longer is some other file, such as the video."""

_HEADER_LENGTH = 200
"""A table file names its kind within so many characters."""
_CLOTH_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, 95),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
    *(cv2.IMWRITE_JPEG_OPTIMIZE, 1),
)
"""With colour at full resolution, the error is about one grey level, below a camera's noise."""

_OUT_OF_RANGE = ("greater_than_equal", "less_than_equal", "too_long")
"""Pydantic's names for the faults."""

_Pair = tuple[float, float]
_Place = tuple[PlaceMm, PlaceMm]
_Level = Annotated[int, Field(ge=0, le=255)]
_T = TypeVar("_T")


def save_table(table: Table, path: Path) -> None:
    write_whole(path, table_content(table))


def table_content(table: Table) -> bytes:
    """The bytes of a table's file."""
    document = {"kind": KIND, "format": FORMAT, **_Table.of(table).model_dump(mode="json")}
    return (json.dumps(document, indent=1) + "\n").encode()


def load_table(path: Path) -> Table:
    return parse_table(read_start(path, LARGEST_BYTES), path)


def parse_table(content: bytes, path: Path) -> Table:
    """The table in a file's bytes. `path` is only for naming it in messages."""
    document = _document(content, path)
    check_format(path, document.get("format"), FORMAT)
    if document.get("format") != FORMAT:
        raise _damaged(path, "it has no format number")
    try:
        return _Table.model_validate(document).read()
    except ValidationError as error:
        raise _damaged(path, _fault(error)) from error
    except ImplausibleError as error:
        raise _damaged(path, str(error)) from error
    except (ValueError, OSError) as error:
        raise _damaged(path, "a picture in it cannot be read") from error


class _Record(BaseModel):
    """A part of the file. `of` makes it from the value that it stores, and `read` gives that value back."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def of(cls, value: Any) -> Self:
        return cls.model_validate(value, from_attributes=True)

    def read(self) -> object:
        raise NotImplementedError

    def _values(self, *left_out: str) -> dict[str, Any]:
        """Each field by name, read if it is a record itself."""
        fields = {name: value for name, value in self if name not in left_out}
        return {name: value.read() if isinstance(value, _Record) else value for name, value in fields.items()}


def _spelt(value: object) -> object:
    """An axis or a side as the file spells it. Anything else is left for validation."""
    return value.name.lower() if isinstance(value, Axis | Side) else value


class _BySide(_Record, Generic[_T]):
    minus: _T
    plus: _T

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, given: object) -> object:
        return {_spelt(key): value for key, value in given.items()} if isinstance(given, Mapping) else given

    def read(self) -> dict[Side, Any]:
        return {Side[name.upper()]: value for name, value in self._values().items()}


class _Line(_Record):
    axis: Annotated[Literal["x", "y"], BeforeValidator(_spelt)]
    middle_mm: PlaceMm
    span_mm: _Place
    width_mm: limits.PaintMm
    sigma_mm: ErrorMm
    waver_mm: Annotated[tuple[limits.WaverMm, ...], Field(max_length=limits.MOST_WAVER_STEPS)]

    def read(self) -> Line:
        return Line(Axis[self.axis.upper()], **self._values("axis"))


class _Area(_Record):
    front: _Line
    sides: _BySide[_Line]

    def read(self) -> Area:
        return Area(**self._values())


class _Pitch(_Record):
    length_mm: limits.LengthMm
    width_mm: limits.WidthMm
    touchlines: _BySide[_Line]
    end_lines: _BySide[_Line]
    halfway: _Line
    goal_width_mm: GoalMm
    bar_height_mm: GoalMm


class _FootballPitch(_Pitch):
    game: Literal["football"] = "football"
    shooting_lines: _BySide[_Line]
    penalty_areas: _BySide[_Area]
    goal_areas: _BySide[_Area]
    penalty_spots: _BySide[_Place]
    circle_radius_mm: limits.RadiusMm

    def read(self) -> FootballPitch:
        spots = {end: Point(*at) for end, at in self.penalty_spots.read().items()}
        return FootballPitch(**self._values("game", "penalty_spots"), penalty_spots=spots)


class _RugbyPitch(_Pitch):
    game: Literal["rugby"] = "rugby"
    goal_lines: _BySide[_Line]
    twenty_fives: _BySide[_Line]
    ten_yard_lines: _BySide[_Line]

    def read(self) -> RugbyPitch:
        return RugbyPitch(**self._values("game"))


class CameraRecord(_Record):
    """A `Camera` as files store it."""

    size_px: tuple[limits.SidePx, limits.SidePx]
    focal_px: float
    centre_px: _Pair
    distortion: _Pair
    rotation_rad: tuple[AngleRad, AngleRad, AngleRad]
    position_mm: tuple[RoomMm, RoomMm, limits.HeightMm]

    @model_validator(mode="after")
    def _has_a_real_lens(self) -> Self:
        limits.check_lens(self.read())
        return self

    def read(self) -> Camera:
        return Camera(**self._values())


class _Portrait(_Record):
    at_mm: _Place
    heading_rad: AngleRad
    png: str

    @classmethod
    def of(cls, portrait: Portrait) -> Self:
        return cls(at_mm=portrait.at, heading_rad=portrait.heading_rad, png=_packed(portrait.picture, ".png"))

    def read(self) -> Portrait:
        limits.check_portrait(_size_px(self.png))
        return Portrait(Point(*self.at_mm), _unpacked(self.png), self.heading_rad)


class _Look(_Record):
    colour_name: Annotated[str, Field(min_length=1, max_length=limits.LONGEST_COLOUR_NAME)]
    rgb: tuple[_Level, _Level, _Level]
    long_mm: PieceMm
    short_mm: PieceMm
    portraits: Annotated[tuple[_Portrait, ...], Field(min_length=1, max_length=limits.MOST_PORTRAITS)]

    @classmethod
    def of(cls, look: Look) -> Self:
        portraits = tuple(map(_Portrait.of, look.portraits))
        return cls(colour_name=look.colour_name, rgb=look.rgb, **asdict(look.outline), portraits=portraits)

    @property
    def outline(self) -> Outline:
        return Outline(self.long_mm, self.short_mm)

    def read(self) -> Look:
        portraits = tuple(portrait.read() for portrait in self.portraits)
        return Look(self.colour_name, self.rgb, self.outline, portraits)


class _Table(_Record):
    pitch: Annotated[_FootballPitch | _RugbyPitch, Field(discriminator="game")]
    camera: CameraRecord
    residual_mm: ErrorMm
    doubt_mm: ErrorMm = 0.0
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
            doubt_mm=table.doubt_mm,
            home=_Look.of(table.kits[Team.HOME]),
            away=_Look.of(table.kits[Team.AWAY]),
            ball=_Look.of(table.ball),
            cloth_jpeg=_packed(table.cloth, ".jpg", _CLOTH_JPEG),
        )

    def read(self) -> Table:
        """The table. Each picture's size is checked before it is unpacked: a small one can hold gigabytes."""
        pitch, camera = self.pitch.read(), self.camera.read()
        limits.check_markings(pitch)
        limits.check_view(camera, pitch)
        limits.check_outlines([self.home.outline, self.away.outline], self.ball.outline)
        limits.check_cloth(_size_px(self.cloth_jpeg), pitch)
        kits = {Team.HOME: self.home.read(), Team.AWAY: self.away.read()}
        limits.check_lit(cloth := _unpacked(self.cloth_jpeg))
        return Table(pitch, camera, self.residual_mm, cloth, kits, self.ball.read(), self.doubt_mm)


def _packed(picture: Picture, suffix: str, settings: tuple[int, ...] = ()) -> str:
    _, content = cv2.imencode(suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), settings)
    return base64.b64encode(content.tobytes()).decode()


def _size_px(text: str) -> tuple[int, int]:
    """The width and height of a packed picture, from its header alone."""
    content = io.BytesIO(base64.b64decode(text, validate=True))
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            return Image.open(content, formats=("PNG", "JPEG")).size
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise ImplausibleError("a picture in it is far larger than any table") from error


def _unpacked(text: str) -> Picture:
    content = np.frombuffer(base64.b64decode(text, validate=True), np.uint8)
    picture = cv2.imdecode(content, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise ValueError("an embedded picture cannot be decoded")
    return cast(Picture, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))


def _document(content: bytes, path: Path) -> dict[str, Any]:
    if not content:
        raise InputError(f"{path} is empty. Make a table file with `referee calibrate`.")
    is_too_full = sum(map(content.count, b",[{")) > limits.MOST_VALUES
    if is_too_full and KIND.encode() in content[:_HEADER_LENGTH]:
        raise _damaged(path, "it holds far more than any table")
    try:
        document = None if is_too_full else json.loads(content)
    except (ValueError, RecursionError) as error:
        parsed = error.doc if isinstance(error, json.JSONDecodeError) else ""
        if KIND in parsed[:_HEADER_LENGTH] or KIND.encode() in content[:_HEADER_LENGTH]:
            raise _damaged(path, "it is cut short or is no longer JSON", json_fault(error)) from error
        document = None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f"{path} is not a table file. Make one with `referee calibrate`.")
    return document


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), ImplausibleError):
        return str(cause)
    field = ".".join(map(str, first["loc"]))
    if first["type"] in _OUT_OF_RANGE:
        return f"{field} is outside the range of real tables"
    return f"{field} is missing or wrong"


def _damaged(path: Path, fault: str, where: str = "") -> InputError:
    return InputError(f"The table file {path} is damaged: {fault}.{where} Calibrate again.")
