"""A player's input as JSON: the one model for the page, the inputs file, corrections and disputes."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self, SupportsFloat

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.errors import InputError
from referee.files import quotes_advice, read_lines
from referee.match.event_log import MOST_OVERRULES
from referee.rules import NOTICES, CallKind, Input, InputKind, needed_fields
from referee.rules.inputs import OVERRULES
from referee.table import Point, Team

LARGEST_BYTES = 8 << 20
"""Over a hundred thousand inputs. Anything longer is some other file."""
FURTHEST_MM = 5000.0
"""From the centre spot: twice the length of the longest pitch."""
MOST_POINTS = 999
"""As many digits as a scoreboard has."""
LONGEST_CLOCK_S = 6 * 3600.0
"""Four times the longest half that can be chosen."""
LARGEST_ORDINAL = 1_000_000
"""More than a match has of calls or periods."""

Coordinate = Annotated[float, Field(ge=-FURTHEST_MM, le=FURTHEST_MM)]
Points = Annotated[int, Field(ge=0, le=MOST_POINTS)]
Ordinal = Annotated[int, Field(ge=1, le=LARGEST_ORDINAL)]

_EXAMPLE = 'A line should look like {"t": 0.55, "input": "passing", "team": "home"}'
_QUOTED_LETTERS = 40
_MINUTES_AND_SECONDS = re.compile(r"(\d{1,3}):([0-5]\d(?:\.\d+)?)")
_SAME_FIELDS = ("team", "award", "at", "direct", "points", "period", "rule", "score")
"""The model and `Input` both have these."""
_DETAILS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(OVERRULES, ("call",)),
    InputKind.AWARD: ("award", "at", "direct"),
    InputKind.HAS_BALL: ("at",),
    InputKind.SCORE: ("points",),
    InputKind.BOTH_SCORES: ("score",),
    InputKind.MISSED_SCORE: ("award", "when"),
    InputKind.CLOCK: ("clock", "period"),
    InputKind.APPEAL: ("rule",),
}
"""What each kind may have besides a team. Any other field is the players' own note, and is passed over."""


class PlayerInput(BaseModel):
    """What a player says or presses, without its time. Whatever passes here can be judged and stored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    input: InputKind
    team: Team | None = Field(None, description="home or away")
    call: Ordinal | None = Field(None, description="the number of a call")
    award: CallKind | None = Field(None, description='a kind of call, such as "corner"')
    at: tuple[Coordinate, Coordinate] | None = Field(None, description="[x, y] in millimetres")
    direct: bool | None = Field(None, description="true or false")
    points: Points | None = Field(None, description=f"a whole number, up to {MOST_POINTS}")
    clock: float | None = Field(
        None, ge=0, le=LONGEST_CLOCK_S, description='the time played, as seconds or as "7:30"'
    )
    period: Ordinal | None = Field(None, description="a whole number, counted from 1")
    rule: str | None = Field(None, pattern=r"^[A-Z][0-9]{1,3}$", description='a clause, such as "F39"')
    score: tuple[Points, Points] | None = Field(None, description=f"[home, away], each up to {MOST_POINTS}")
    when: float | None = Field(None, ge=0, description='a time in the recording, as seconds or as "7:30"')

    @classmethod
    def of(cls, said: Input, **more: object) -> Self:
        """The way back from `as_input`. A call's number is left out, since it holds only in one match."""
        same = {name: getattr(said, name) for name in _SAME_FIELDS}
        return cls.model_validate(
            {"input": said.kind, "clock": said.clock_s, "when": said.when_s, **same, **more}
        )

    def as_input(self, t: float = 0.0) -> Input:
        for name in needed_keys(self.input):
            if getattr(self, name) is None:
                raise InputError(f'"{name}" is missing. For "{self.input}" it must be {_form(name)}.')
        same = self.model_dump(include={"call", *_SAME_FIELDS})
        same["at"] = Point(*self.at) if self.at else None
        return Input(t, self.input, clock_s=self.clock, when_s=self.when, **same)


def needed_keys(kind: InputKind) -> list[str]:
    """The fields without which this kind of input means nothing."""
    return [name.removesuffix("_s") for name in needed_fields(kind)]


def typed_input(typed: Mapping[str, Any], t: float = 0.0) -> Input:
    """An input from fields that somebody typed, in any letter case and with any spacing."""
    kind = _one_of(InputKind, "input", typed["input"])
    names = [name for name in ("team", *_DETAILS.get(kind, ())) if name in typed]
    fields = {"input": kind} | {name: _tidied(name, typed[name]) for name in names}
    try:
        return PlayerInput.model_validate_json(json.dumps(fields, default=str), strict=True).as_input(t)
    except ValidationError as error:
        name = str((error.errors()[0]["loc"] or names)[0])
        raise InputError(f'"{name}" must be {_form(name)}, not {_quoted(typed[name])}.') from None


def read_inputs(path: Path) -> list[Input]:
    """The inputs file: a JSON object a line, each with its time."""
    inputs = []
    for number, line in enumerate(read_lines(path, LARGEST_BYTES, "a file of inputs"), 1):
        try:
            if line.strip():
                inputs.append(_line(line))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    overruled = Counter(said.call for said in inputs if said.call)
    for call, count in overruled.most_common(1):
        if count > MOST_OVERRULES:
            raise InputError(
                f"{path} overrules call {call} {count} times, and the limit is {MOST_OVERRULES}."
            )
    return inputs


def _line(line: str) -> Input:
    try:
        given = json.loads(line, parse_int=float)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError(f"this is not a JSON object. {quotes_advice(line) or _EXAMPLE}")
    typed = {name.strip().lower(): value for name, value in given.items() if value is not None}
    for name in ("t", "input"):
        if name not in typed:
            raise InputError(f'"{name}" is missing. {_EXAMPLE}')
    if not isinstance(t := typed["t"], float) or not 0 <= t < math.inf:
        raise InputError(f'"t" must be a number of seconds from the first frame, not {_quoted(t)}.')
    return typed_input(typed, t)


def _tidied(name: str, value: object) -> object:
    """A field as the model spells it. What cannot be understood is left for the model to refuse."""
    match name, value:
        case "award", _:
            return _one_of((kind for kind in CallKind if kind not in NOTICES), name, value)
        case "team", str():
            return value.strip().lower()
        case "rule", str():
            return value.strip().upper()
        case "score", list() | tuple():
            return list(map(_plain, value))
        case "clock" | "when", str() if time := _MINUTES_AND_SECONDS.fullmatch(value.strip()):
            return 60 * int(time[1]) + float(time[2])
        case _:
            return _plain(value)


def _one_of(words: Iterable[str], name: str, value: object) -> str:
    by_spelling = {word.replace("_", ""): word for word in words}
    spelling = re.sub(r"[\s_-]", "", str(value)).lower()
    if spelling in by_spelling:
        return by_spelling[spelling]
    nearest = get_close_matches(spelling[:_QUOTED_LETTERS], by_spelling, 1)
    advice = f'Did you mean "{by_spelling[nearest[0]]}"?' if nearest else "The words are in docs/files.md."
    raise InputError(f"there is no {name} called {_quoted(value)}. {advice}")


def _form(name: str) -> str | None:
    return PlayerInput.model_fields[name].description


def _plain(value: object) -> object:
    """A whole number as an int, though it came as 2.0 or from NumPy."""
    if isinstance(value, SupportsFloat) and not isinstance(value, bool | int) and float(value).is_integer():
        return int(float(value))
    return value


def _quoted(value: object) -> str:
    text = json.dumps(_plain(value), ensure_ascii=False, default=str)
    return text if len(text) <= _QUOTED_LETTERS else f"{text[:_QUOTED_LETTERS]}..."
