"""The inputs file: what the players said or pressed, a JSON object a line."""

import json
import math
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from referee.errors import InputError
from referee.files import read_start
from referee.rules import Input, InputKind
from referee.table.pieces import Team

LARGEST_BYTES = 8 << 20
"""Over a hundred thousand inputs. Anything longer is some other file."""

_EXAMPLE = '{"t": 0.55, "input": "passing", "team": "home"}'
_Word = TypeVar("_Word", bound=StrEnum)


def read_inputs(path: Path) -> list[Input]:
    inputs = []
    for number, line in enumerate(_text(path).splitlines(), 1):
        try:
            if line.strip():
                inputs.append(_input(line))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}. A line should look like {_EXAMPLE}") from error
    return inputs


def _text(path: Path) -> str:
    content = read_start(path, LARGEST_BYTES + 1)
    if len(content) > LARGEST_BYTES:
        raise InputError(f"{path} is too large to be a file of inputs.")
    # This knows the byte-order marks and the UTF-16 that Windows writes.
    return content.decode(json.detect_encoding(content), "replace")


def _input(line: str) -> Input:
    try:
        given = json.loads(line, parse_int=float)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise ValueError("this is not a JSON object")
    fields = {name.strip().lower(): value for name, value in given.items()}
    for name in ("t", "input", "team"):
        if name not in fields:
            raise ValueError(f'"{name}" is missing')
    t = fields["t"]
    if not isinstance(t, float) or not 0 <= t < math.inf:
        raise ValueError(f'"t" must be a number of seconds from the first frame, not {json.dumps(t)}')
    return Input(t, _one_of(InputKind, "input", fields["input"]), _one_of(Team, "team", fields["team"]))


def _one_of(words: type[_Word], name: str, value: object) -> _Word:
    try:
        return words(str(value).strip().lower())
    except ValueError:
        raise ValueError(f'"{name}" must be {" or ".join(words)}, not {json.dumps(value)}') from None
