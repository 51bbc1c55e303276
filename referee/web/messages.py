"""What a page may send. Whatever passes here can be judged by the rules and stored in the record."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.app.review import Request as Review
from referee.disputes import PlayersVerdict
from referee.errors import InputError
from referee.rulebook.choosing import RuleFlags
from referee.rules import CallKind, Choices, Input, InputKind, Level, needed_fields, rule_set
from referee.rules.engine.state import USUAL_START
from referee.rules.options import SETTINGS
from referee.store.settings import Fixture, Share, Tape
from referee.table.geometry import Point
from referee.table.pieces import Team
from referee.video.timing import ReadOptions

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
        _check_given(self, self.input, needed_keys(self.input))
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


class Correction(_Message):
    revision: int = Field(ge=0)
    """Of the report that the phone was showing."""
    input: InputKind
    call: Count | None = None
    team: Team | None = None
    points: int | None = Field(None, ge=0, le=MOST_POINTS)

    def as_input(self) -> Input:
        needed = ("team", "points") if self.input is InputKind.SCORE else ("call",)
        _check_given(self, self.input, needed)
        return Input(0.0, self.input, **self.model_dump(include=set(needed)))


class Judging(_Message):
    rules: str
    options: tuple[str, ...] = ()
    level: Level = Level.STANDARD

    def choices(self, stored: Choices) -> Choices:
        """The length of a half and the other numbers are kept, if they still apply."""
        options = rule_set(self.rules, self.options).choices.options
        numbers = {name: n for name, n in stored.settings.items() if SETTINGS[name].needs in (None, *options)}
        return Choices(self.rules, options, self.level, numbers)


class NewDispute(_Message):
    number: Count
    verdict: PlayersVerdict


class NewUpload(_Message):
    size_bytes: int = Field(0, ge=0, lt=1 << 63)
    """Of all its videos, so that it can be refused before any is sent."""


class Reviewing(_Message):
    tape: Tape | None = None
    """Without it, the referee's own table is used."""
    fixture: Fixture = Fixture()
    start: str = Field(USUAL_START, max_length=_QUOTED_LETTERS)
    fps: float | None = None
    slowed: float | None = None

    def request(self, videos: tuple[Path, ...], out: Path, kept_table: Path) -> Review:
        fixture = self.fixture
        if fixture.rules:
            # Only a rule set's name gets past this. A review would take any other for a file to read.
            rule_set(fixture.rules, fixture.options, fixture.level, fixture.numbers)
        laws = RuleFlags(fixture.rules or None, fixture.options, fixture.level, self.start, fixture.numbers)
        table = self.tape.measures() if self.tape else kept_table
        return Review(
            videos, out, table, laws, reading=ReadOptions(self.fps, self.slowed), names=fixture.names
        )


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


def _check_given(message: _Message, kind: InputKind, names: Iterable[str]) -> None:
    for name in names:
        if getattr(message, name) is None:
            raise InputError(f'"{name}" is missing, and "{kind}" needs it.')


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
