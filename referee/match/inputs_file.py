"""The inputs file: what the players said or pressed, a JSON object a line."""

import json
import math
import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from referee.errors import InputError
from referee.files import quotes_advice, read_lines
from referee.rules import NOTICES, CallKind, Input, InputKind, needed_fields
from referee.rules.inputs import OVERRULES
from referee.table.geometry import Point
from referee.table.pieces import Team

LARGEST_BYTES = 8 << 20
"""Over a hundred thousand inputs. Anything longer is some other file."""
LARGEST_NUMBER = 1e6
"""More than any score, call number, millimetre or second of a match."""

_EXAMPLE = '{"t": 0.55, "input": "passing", "team": "home"}'
_QUOTED_LETTERS = 40
_MINUTES_AND_SECONDS = re.compile(r"(\d{1,3}):([0-5]\d(?:\.\d+)?)")
_DETAILS: Mapping[InputKind, tuple[str, ...]] = {
    **dict.fromkeys(OVERRULES, ("call",)),
    InputKind.AWARD: ("award", "at", "direct"),
    InputKind.HAS_BALL: ("at",),
    InputKind.SCORE: ("points",),
    InputKind.CLOCK: ("clock", "period"),
    InputKind.APPEAL: ("rule",),
}
"""What each kind may have besides a team. Any other field is the players' own note, and is passed over."""
_Word = TypeVar("_Word", bound=StrEnum)


def read_inputs(path: Path) -> list[Input]:
    inputs = []
    for number, line in enumerate(read_lines(path, LARGEST_BYTES, "a file of inputs"), 1):
        try:
            if line.strip():
                inputs.append(_input(line))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return inputs


def _input(line: str) -> Input:
    try:
        given = json.loads(line, parse_int=float)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        advice = quotes_advice(line) or f"A line should look like {_EXAMPLE}"
        raise ValueError(f"this is not a JSON object. {advice}")
    fields = {name.strip().lower(): value for name, value in given.items() if value is not None}
    for name in ("t", "input"):
        if name not in fields:
            raise ValueError(f'"{name}" is missing. A line should look like {_EXAMPLE}')
    t = fields["t"]
    if not isinstance(t, float) or not 0 <= t < math.inf:
        raise ValueError(f'"t" must be a number of seconds from the first frame, not {_quoted(t)}.')
    kind = _one_of(list(InputKind), "input", fields["input"])
    details = {}
    for name in ("team", *_DETAILS.get(kind, ())):
        field, form, read = _FIELDS[name]
        if name in fields:
            details[field] = read(fields[name])
            if details[field] is None:
                raise ValueError(f'"{name}" must be {form}, not {_quoted(fields[name])}.')
        elif field in needed_fields(kind):
            raise ValueError(f'"{name}" is missing. For "{kind}" it must be {form}.')
    return Input(t, kind, **details)


def _one_of(words: list[_Word], name: str, value: object) -> _Word:
    by_spelling = {word.replace("_", ""): word for word in words}
    spelling = re.sub(r"[\s_-]", "", str(value)).lower()
    if spelling in by_spelling:
        return by_spelling[spelling]
    nearest = get_close_matches(spelling[:_QUOTED_LETTERS], by_spelling, 1)
    advice = f'Did you mean "{by_spelling[nearest[0]]}"?' if nearest else "The words are in docs/files.md."
    raise ValueError(f"there is no {name} called {_quoted(value)}. {advice}")


def _quoted(value: object) -> str:
    shown = int(value) if isinstance(value, float) and value.is_integer() else value
    text = json.dumps(shown, ensure_ascii=False)
    return text if len(text) <= _QUOTED_LETTERS else f"{text[:_QUOTED_LETTERS]}..."


def _number(value: object, least: float) -> float | None:
    return value if isinstance(value, float) and least <= value <= LARGEST_NUMBER else None


def _whole(value: object, least: int) -> int | None:
    number = _number(value, least)
    return int(number) if number is not None and number.is_integer() else None


def _team(value: object) -> Team | None:
    return next((team for team in Team if team == str(value).strip().lower()), None)


def _award(value: object) -> CallKind:
    return _one_of([kind for kind in CallKind if kind not in NOTICES], "award", value)


def _point(value: object) -> Point | None:
    if not isinstance(value, list) or len(value) != 2:
        return None
    x, y = (_number(each, -LARGEST_NUMBER) for each in value)
    return None if x is None or y is None else Point(x, y)


def _seconds(value: object) -> float | None:
    if isinstance(value, str) and (time := _MINUTES_AND_SECONDS.fullmatch(value.strip())):
        return 60 * int(time[1]) + float(time[2])
    return _number(value, 0)


def _clause(value: object) -> str | None:
    clause = str(value).strip().upper()
    return clause if re.fullmatch(r"[A-Z]\d{1,3}", clause) else None


_FIELDS: Mapping[str, tuple[str, str, Callable[[object], Any]]] = {
    "team": ("team", "home or away", _team),
    "call": ("call", "the number of a call", lambda value: _whole(value, 1)),
    "award": ("award", 'a kind of call, such as "corner"', _award),
    "at": ("at", "[x, y] in millimetres", _point),
    "direct": ("direct", "true or false", lambda value: value if isinstance(value, bool) else None),
    "points": ("points", "the side's score, as a whole number", lambda value: _whole(value, 0)),
    "clock": ("clock_s", 'the time played, as seconds or as "7:30"', _seconds),
    "period": ("period", "a whole number, counted from 1", lambda value: _whole(value, 1)),
    "rule": ("rule", 'a clause, such as "F39"', _clause),
}
"""By its name in the file: the field of `Input`, its form, and a reader that gives None for anything else."""
