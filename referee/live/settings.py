"""What the players have set, kept from one evening to the next."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.files import json_fault, read_lines, read_start, write_whole
from referee.hardware.voice import Talk
from referee.review.request import LONGEST_NAME
from referee.rules import Choices, Level
from referee.table.markings import Game
from referee.table.pieces import Outline, Team

KIND = "subbuteo-referee settings"
FORMAT = 1
LARGEST_BYTES = 1 << 16
_AS_WRITTEN = (*Team, "match")
"""The keys whose values are names, and keep their capitals."""

Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME, pattern=r"^\P{Cc}*$")]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Tape(_Frozen):
    """The measurements as they were last typed, so that they need not be typed again."""

    game: Game
    length_mm: float
    width_mm: float
    camera_height_mm: float
    base_mm: float | None = None
    ball_mm: tuple[float, float] | None = None
    posts_mm: tuple[float, float] | None = None

    @classmethod
    def of(cls, measures: Measures) -> "Tape":
        ball = measures.ball
        sizes = {field.name: getattr(measures, field.name) for field in fields(measures)}
        return cls(**sizes, ball_mm=(ball.long_mm, ball.short_mm) if ball else None)

    def measures(self) -> Measures:
        ball = Outline(*self.ball_mm) if self.ball_mm else None
        return Measures(**self.model_dump(exclude={"ball_mm"}), ball=ball)


class Fixture(_Frozen):
    """Who plays, and by which rules. An empty name is the team's colour, and no rules are the game's own."""

    names: dict[Team, Name] = {}
    rules: str = ""
    options: tuple[str, ...] = ()
    level: Level = Level.STANDARD
    numbers: dict[str, float] = {}

    def by(self, choices: Choices) -> "Fixture":
        return Fixture(
            names=self.names,
            rules=choices.rules,
            options=choices.options,
            level=choices.level,
            numbers=dict(choices.settings),
        )


class Manner(_Frozen):
    volume: Share = 0.8
    talk: Talk = Talk.NORMAL
    brightness: Share = 0.5


class Settings(_Frozen):
    manner: Manner = Manner()
    tape: Tape | None = None
    fixture: Fixture = Fixture()
    match: str | None = Field(default=None, pattern=r"^[\w-]+$")
    """The folder of the match to take up again after a power cut."""


def load_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        document = _in_lower_case(json.loads(read_start(path, LARGEST_BYTES)))
        version = document["format"]
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{path} was made by a newer referee (settings format {version}; this one reads {FORMAT}). "
                "Upgrade, or choose another folder with --home."
            )
        return Settings.model_validate(document)
    except ValidationError as error:
        keys = [str(key) for key in error.errors()[0]["loc"]]
        fault = f"{'.'.join(keys)} is wrong, on line {_line_of(keys, path)}"
        raise InputError(f"The settings in {path} are damaged: {fault}. Mend or delete the file.") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(
            f"{path} is not the referee's settings file.{json_fault(error)} Mend or delete it."
        ) from error


def _in_lower_case(value: Any, key: str = "") -> Any:
    """The file may have been edited by hand, and a key in capitals would be passed over in silence."""
    if isinstance(value, dict):
        return {
            name.strip().lower(): _in_lower_case(each, name.strip().lower()) for name, each in value.items()
        }
    if isinstance(value, list):
        return [_in_lower_case(each) for each in value]
    return value.strip().lower() if isinstance(value, str) and key not in _AS_WRITTEN else value


def _line_of(keys: list[str], path: Path) -> int:
    """Where the innermost of these nested keys is or, if it is missing, the one round it."""
    lines, found = read_lines(path, LARGEST_BYTES, "the referee's settings"), 0
    for key in keys:
        found = next((n for n in range(found, len(lines)) if f'"{key}"' in lines[n].lower()), found)
    return found + 1


def save_settings(settings: Settings, path: Path) -> None:
    document = {"kind": KIND, "format": FORMAT, **settings.model_dump(mode="json")}
    write_whole(path, (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode())
