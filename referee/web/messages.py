"""What a page may send. Whatever passes here can be judged by the rules and stored in the record."""

from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.errors import InputError
from referee.live.settings import Fixture, Share, Tape
from referee.rules import CallKind, Input, InputKind, needed_fields
from referee.rules.state import USUAL_START
from referee.table.geometry import Point
from referee.table.pieces import Team

FURTHEST_MM = 5000.0
"""From the centre spot: twice the length of the longest pitch."""
MOST_POINTS = 999
"""As many digits as a scoreboard has."""
LONGEST_CLOCK_S = 6 * 3600.0
"""Four times the longest half that can be chosen."""
LARGEST_COUNT = 1_000_000
"""More than a match has of calls or periods."""
_QUOTED_LETTERS = 40

Coordinate = Annotated[float, Field(ge=-FURTHEST_MM, le=FURTHEST_MM)]
Count = Annotated[int, Field(ge=1, le=LARGEST_COUNT)]
Corner = tuple[Share, Share]
M = TypeVar("M", bound=BaseModel)


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Credential(_Message):
    code: str = ""
    key: str = ""


class Said(_Message):
    """A line of the inputs file without its time, and what the phone was showing."""

    input: InputKind
    match: str
    seen: str | None = None
    team: Team | None = None
    call: Count | None = None
    award: CallKind | None = None
    at: tuple[Coordinate, Coordinate] | None = None
    direct: bool | None = None
    points: int | None = Field(None, ge=0, le=MOST_POINTS)
    clock: float | None = Field(None, ge=0, le=LONGEST_CLOCK_S)
    period: Count | None = None
    rule: str | None = Field(None, pattern=r"^[A-Z][0-9]{1,3}$")

    def as_input(self) -> Input:
        for name in needed_keys(self.input):
            if getattr(self, name) is None:
                raise InputError(f'"{name}" is missing, and "{self.input}" needs it.')
        details = self.model_dump(include={"team", "call", "award", "direct", "points", "period", "rule"})
        return Input(0.0, self.input, at=Point(*self.at) if self.at else None, clock_s=self.clock, **details)


class NewMatch(_Message):
    fixture: Fixture | None = None
    start: str = Field(USUAL_START, max_length=_QUOTED_LETTERS)
    replaces: str | None = None
    """If it is given at all, the match that the phone was showing, or null for none."""


class Calibration(_Message):
    tape: Tape
    corners: tuple[Corner, Corner, Corner, Corner] | None = None
    """As shares of the picture's width and height."""


def needed_keys(kind: InputKind) -> list[str]:
    return [name.removesuffix("_s") for name in needed_fields(kind)]


def body(model: type[M]) -> Any:
    """A route's message. An empty body is an empty object."""

    async def read(request: Request) -> M:
        try:
            return model.model_validate_json(await request.body() or b"{}", strict=True)
        except ValidationError as error:
            raise InputError(_in_words(error)) from None

    return Depends(read)


def _in_words(error: ValidationError) -> str:
    """Values are never quoted: one may be a secret."""
    fault = error.errors()[0]
    name = ".".join(map(str, fault["loc"]))[:_QUOTED_LETTERS]
    match fault["type"]:
        case _ if not name:
            return "The request is not a JSON object."
        case "missing":
            return f'"{name}" is missing.'
        case "extra_forbidden":
            return f'There is no field called "{name}".'
        case "enum":
            return f'"{name}" is not a word that the referee knows.'
        case "string_pattern_mismatch":
            return f'"{name}" has letters that it cannot have.'
        case _ if " should " in fault["msg"]:
            return f'"{name}" should {fault["msg"].partition(" should ")[2]}.'
        case _:
            return f'"{name}" cannot be used as it is.'
