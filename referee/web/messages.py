"""What a page may send. Whatever passes here can be judged by the rules and stored in the record."""

from pathlib import Path
from typing import Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.app.review import Request as Review
from referee.app.review import check_rules
from referee.disputes.schema import PlayersVerdict
from referee.errors import InputError
from referee.match.player_input import Ordinal, PlayerInput
from referee.match.scoresheet import check_names_differ, team_names
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Input, Level
from referee.rules.engine.state import USUAL_START
from referee.rules.inputs import OVERRULES
from referee.store.settings import Calibrated, Fixture, Name, Share, Tape
from referee.store.uploads import Upload
from referee.table import Team
from referee.video.timing import ReadOptions

_QUOTED_LETTERS = 40
_LONGEST_MARK = 128
"""Room for any usual hash."""
_MOST_PICTURES = 10_000
"""Far more than any replay has."""

Corner = tuple[Share, Share]
M = TypeVar("M", bound=BaseModel)


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Credential(_Message):
    """The spoken code, or the key from a link."""

    code: str = ""
    key: str = ""


class Said(PlayerInput, _Message):
    """An input to the live match, and what the phone was showing."""

    match: str
    seen: str | None = None


class NewMatch(_Message):
    """A live match to start."""

    fixture: Fixture | None = None
    start: str = Field(USUAL_START, max_length=_QUOTED_LETTERS)
    replaces: str | None = None
    """If it is given at all, the match that the phone was showing, or null for none."""


class NewReplay(_Message):
    """What to replay. With neither field, it is whatever the Replay button would show."""

    call: Ordinal | None = None
    recent: bool = False
    """The last few seconds, whatever has been called."""


class Hold(_Message):
    """The picture to stop a replay on, or null to play it."""

    picture: int | None = Field(ge=0, lt=_MOST_PICTURES)


class Calibration(_Message):
    """What to calibrate the live picture with."""

    tape: Tape
    corners: tuple[Corner, Corner, Corner, Corner] | None = None
    """As shares of the picture's width and height."""


class Correction(PlayerInput, _Message):
    """A change to a stored match: an overrule, its right score, a missed one, or its end."""

    revision: int = Field(ge=0)
    """Of the report that the phone was showing."""

    def as_input(self, t: float = 0.0) -> Input:
        if self.input in OVERRULES and self.call is None:
            raise InputError(f'"call" is missing, and "{self.input}" needs it.')
        return super().as_input(t)


class Renaming(_Message):
    """Another name for one of a match's teams."""

    team: Team
    name: Name


class Judging(_Message):
    """The rules to judge a match again by. What is left out is kept."""

    rules: str
    options: tuple[str, ...] | None = None
    level: Level | None = None

    def flags(self) -> RuleFlags:
        are_all = self.options is not None
        return RuleFlags.named(
            self.rules, options=self.options or (), level=self.level, are_all_options=are_all
        )


class NewDispute(_Message):
    """A call to save as a dispute."""

    number: Ordinal
    verdict: PlayersVerdict


class Reviewing(_Message):
    """How to review an upload."""

    tape: Tape | None = None
    """Without it, the referee's own table is used."""
    fixture: Fixture = Fixture()
    start: str = Field(USUAL_START, max_length=_QUOTED_LETTERS)
    fps: float | None = None
    slowed: float | None = None

    def check(self, kept_table: Path) -> None:
        """Refuses whatever can be seen to be wrong without the video."""
        flags, names = self.fixture.flags(self.start), self.fixture.names
        ReadOptions(self.fps, self.slowed)
        if self.tape:
            check_rules(flags, self.tape.measures().game)
            check_names_differ(names)
        elif kept_table.exists():
            table = Calibrated.read(kept_table).table
            chosen_rules(flags, table.game)
            team_names(names, table)
        else:
            raise InputError("The referee has no table of its own yet, so give the measurements.")

    def request(self, upload: Upload, kept_table: Path) -> Review:
        # The form always sends a start, so the usual one is no word that the video holds a kick-off.
        flags = self.fixture.flags(None if self.start == USUAL_START else self.start)
        table = self.tape.measures() if self.tape else kept_table
        reading = ReadOptions(self.fps, self.slowed)
        return Review(upload.videos, upload.folder, table, flags, reading=reading, names=self.fixture.names)


class NewUpload(_Message):
    """The start of an upload, or of another try at sending it."""

    size_bytes: int = Field(0, ge=0, lt=1 << 63)
    """Of all its videos, so that it can be refused before any is sent."""
    mark: str | None = Field(None, min_length=1, max_length=_LONGEST_MARK)
    """Stands for the videos and their order. An upload that has it already is carried on with."""
    details: Reviewing | None = None
    """How it is to be reviewed, so that a slip is refused before any is sent."""


def body(model: type[M]) -> Any:
    """A route's message. An empty body is an empty object."""

    async def read(request: Request) -> M:
        try:
            return model.model_validate_json(await request.body() or b"{}", strict=True)
        except ValidationError as error:
            raise InputError(_in_words(error)) from None

    return Depends(read)


def _in_words(error: ValidationError) -> str:
    """The first fault, as a sentence. Values are never quoted: one may be a secret."""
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
