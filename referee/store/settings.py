"""The home folder, and what it keeps from one evening to the next: the settings and the table."""

import json
import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, StringConstraints, ValidationError

from referee.calibration.measures import Measures
from referee.errors import InputError, check_format
from referee.files import json_fault, read_lines, read_start, write_whole
from referee.match.scoresheet import LONGEST_NAME
from referee.progress import Warn
from referee.rulebook.choosing import RuleFlags
from referee.rules import Choices, Level, rule_set
from referee.store.json_file import Frozen
from referee.store.locks import locked_if_possible
from referee.table import Game, Outline, Team
from referee.table.file import LARGEST_BYTES, parse_table, table_content
from referee.table.table import Table

KIND = "subbuteo-referee settings"
FORMAT = 1
LARGEST_SETTINGS_BYTES = 1 << 16
_AS_WRITTEN = (*Team, "match")
"""The keys whose values are names, and keep their capitals."""

Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME, pattern=r"^\P{Cc}*$")]


@dataclass(frozen=True, slots=True)
class Home:
    """The home folder, and where each thing is in it."""

    path: Path

    @classmethod
    def usual(cls) -> "Home":
        return cls(Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "subbuteo-referee")

    @property
    def settings(self) -> Path:
        return self.path / "settings.json"

    @property
    def table(self) -> Path:
        return self.path / "table.table"

    @property
    def spoken_names(self) -> Path:
        return self.path / "names"

    @property
    def matches(self) -> Path:
        return self.path / "matches"

    def prepare(self) -> None:
        try:
            self.matches.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.path}: {error.strerror}. Choose a folder with --home."
            ) from error

    @contextmanager
    def occupied(self) -> Iterator[None]:
        """Keeps out a second referee, which would write to the same match. The lock dies with its process."""
        self.prepare()
        busy = InputError(f"Another referee is using {self.path}. Stop it, or choose a folder with --home.")
        with locked_if_possible(self.path / ".lock", busy):
            yield


class Talk(StrEnum):
    """How much the referee says."""

    QUIET = "quiet"
    """Whistle and tones, and words only for scores and questions."""
    NORMAL = "normal"
    CHATTY = "chatty"
    """Also margins, and what happens next."""


class Tape(Frozen):
    """The measurements as they were last typed, so that they need not be typed again."""

    game: Game | None = None
    length_mm: float
    width_mm: float | None = None
    camera_height_mm: float | None = None
    base_mm: float | None = None
    ball_mm: tuple[float, float] | None = None
    posts_mm: tuple[float, float] | None = None

    @classmethod
    def of(cls, measures: Measures) -> "Tape":
        ball = measures.ball
        sizes = {field.name: getattr(measures, field.name) for field in fields(measures)}
        del sizes["lens"]
        return cls(**sizes, ball_mm=(ball.long_mm, ball.short_mm) if ball else None)

    def measures(self) -> Measures:
        ball = Outline(*self.ball_mm) if self.ball_mm else None
        return Measures(**self.model_dump(exclude={"ball_mm"}), ball=ball)


class Fixture(Frozen):
    """Who plays, and by which rules. An empty name is the team's colour, and no rules are the game's own."""

    names: dict[Team, Name] = Field(default_factory=dict)
    rules: str = ""
    options: tuple[str, ...] = ()
    level: Level = Level.STANDARD
    numbers: dict[str, float] = Field(default_factory=dict)

    def flags(self, start: str | None = None) -> RuleFlags:
        return RuleFlags.named(
            self.rules, options=self.options, level=self.level, start=start, settings=self.numbers
        )

    def by(self, choices: Choices) -> "Fixture":
        """The same teams, playing by other rules."""
        return Fixture(
            names=self.names,
            rules=choices.rules,
            options=choices.options,
            level=choices.level,
            numbers=dict(choices.settings),
        )


class Manner(Frozen):
    """How the referee sounds, looks and behaves."""

    volume: Share = 0.8
    talk: Talk = Talk.NORMAL
    brightness: Share = 0.5
    assistant: bool = False
    """It keeps the score and the clock, and gives its other calls only when asked."""
    solo: bool = False
    """One person plays both sides, so a press speaks for whichever side it fits."""


class Settings(Frozen):
    """Format 1 of `settings.json`."""

    manner: Manner = Manner()
    tape: Tape | None = None
    fixture: Fixture = Fixture()
    match: str | None = Field(default=None, pattern=r"^[\w-]+$")
    """The folder of the match to take up again after a power cut."""


def load_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        document = _in_lower_case(json.loads(read_start(path, LARGEST_SETTINGS_BYTES)))
        check_format(path, document["format"], FORMAT)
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
    """Lowers keys and words. The file may have been edited, and a key in capitals would be passed over."""
    if isinstance(value, dict):
        return {
            name.strip().lower(): _in_lower_case(each, name.strip().lower()) for name, each in value.items()
        }
    if isinstance(value, list):
        return [_in_lower_case(each) for each in value]
    return value.strip().lower() if isinstance(value, str) and key not in _AS_WRITTEN else value


def _line_of(keys: list[str], path: Path) -> int:
    """Where the innermost of these nested keys is or, if it is missing, the one round it."""
    lines, found = read_lines(path, LARGEST_SETTINGS_BYTES, "the referee's settings"), 0
    for key in keys:
        found = next((n for n in range(found, len(lines)) if f'"{key}"' in lines[n].lower()), found)
    return found + 1


def save_settings(settings: Settings, path: Path) -> None:
    document = {"kind": KIND, "format": FORMAT, **settings.model_dump(mode="json")}
    write_whole(path, (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode())


class Calibrated(NamedTuple):
    """A table, and its file as it goes into a match's record."""

    table: Table
    file: bytes

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table, table_content(table))

    @classmethod
    def read(cls, path: Path) -> Self:
        file = read_start(path, LARGEST_BYTES)
        return cls(parse_table(file, path), file)


class SettingsStore:
    """The settings and table of the next match. Any thread may change them, and waits for the disk."""

    def __init__(self, home: Home, warn: Warn) -> None:
        self._home, self._warn, self._changing = home, warn, threading.RLock()
        self.settings = load_settings(home.settings)
        self.calibrated: Calibrated | None = None
        try:
            if home.table.exists():
                self.calibrated = Calibrated.read(home.table)
        except InputError as error:
            # A referee at boot has nobody to ask, and the page can calibrate again.
            warn(str(error))

    def use_table(self, calibrated: Calibrated, tape: Tape | None) -> None:
        with self._changing:
            write_whole(self._home.table, calibrated.file)
            fixture = self.settings.fixture
            if fixture.rules and rule_set(fixture.rules).game is not calibrated.table.game:
                fixture = Fixture(names=fixture.names, level=fixture.level)
            if self.calibrated and _have_changed_ends(self.calibrated.table, calibrated.table):
                names = {team.opponents: name for team, name in fixture.names.items()}
                fixture = fixture.model_copy(update={"names": names})
            self.calibrated = calibrated
            self.change(tape=tape or self.settings.tape, fixture=fixture)

    def change(self, **changes: object) -> None:
        with self._changing:
            self.settings = self.settings.model_copy(update=changes)
            try:
                save_settings(self.settings, self._home.settings)
            except InputError as error:
                self._warn(str(error))


def _have_changed_ends(old: Table, new: Table) -> bool:
    """Whether each kit is now far more like the other side's was, as in a line-up after half time."""

    def unlike(team: Team, was: Team) -> float:
        return math.dist(new.kits[team].rgb, old.kits[was].rgb)

    return all(2 * unlike(team, team.opponents) < unlike(team, team) for team in Team)
