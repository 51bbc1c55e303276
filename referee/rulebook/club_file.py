"""A club's file: the rule set, options, level and numbers that it plays by, in TOML."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from referee.errors import InputError, check_format
from referee.files import quotes_advice, read_lines
from referee.rules import Choices, Level, rule_set
from referee.rules.options import OPTIONS, SETTINGS

FORMAT = 1
LARGEST_BYTES = 64 << 10
"""Every choice, with a page of comments on each, would fit."""

_KEYS = ("format", "rules", "with", "level", *SETTINGS)
_OTHER_WORDS = {"options": "with", "house_rules": "with", "game": "rules", "version": "format"}
"""What people might write for a key, where no spelling check would lead them to it."""
_LONGEST_QUOTE = 60
_MOST_DOTS = 300
"""Dots join the parts of a key, and `tomllib`'s memory grows as the square of their number."""
_COMMENT_LINE = re.compile(r"""\s*#(?!.*("{3}|'{3}))""")
"""With three quotation marks it may be the end of a long string, and keys may follow."""


def read_choices(path: Path) -> Choices:
    """The choices come back checked, as `rule_set` names them."""
    lines = read_lines(path, LARGEST_BYTES, "a club's file of rules")
    try:
        return _choices(_parse(lines), lines)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _parse(lines: list[str]) -> dict[str, object]:
    if sum(len(re.findall(r"\.+", line)) for line in lines if not _COMMENT_LINE.match(line)) > _MOST_DOTS:
        raise InputError("This is not a club's file of rules: it has far too many dots.")
    try:
        table = tomllib.loads("\n".join(lines) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_error(str(error), lines)) from error
    except (ValueError, RecursionError) as error:
        raise InputError("This is not a club's file of rules.") from error
    given: dict[str, object] = {}
    for written, value in table.items():
        if (key := _spelt(written, "_")) in given:
            with _on_the_line_of(key, lines):
                raise InputError(f"'{key}' is given twice. Keep one.")
        given[key] = value
    return given


def _syntax_error(message: str, lines: list[str]) -> str:
    found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", message)
    if found is None:
        return "A bracket or a quotation mark is still open at the end of the file."
    cause, line = found[1], lines[int(found[2]) - 1].strip()
    if not line.replace("\t", " ").isprintable():
        return 'This is not plain text. Save it as plain text, with lines such as rules = "football".'
    if curly := quotes_advice(line.partition("#")[0]):
        advice = curly
    elif cause.startswith("Cannot overwrite"):
        advice = "That has been given already. Keep one."
    else:
        advice = f'{cause}. Lines look like rules = "football", with = ["extra-time"] or half_minutes = 7.5.'
    return f"Cannot read line {found[2]}, '{_short(line)}'. {advice}"


def _choices(given: dict[str, object], lines: list[str]) -> Choices:
    """Each key is added in turn, so that a fault is put down to the line that brings it."""
    with _on_the_line_of("format", lines):
        check_format("It", number := _number("format", given.get("format", FORMAT)), FORMAT)
        if number != FORMAT:
            raise InputError(f"'format' must be {FORMAT}, not {_shown(given['format'])}.")
    for key, value in given.items():
        with _on_the_line_of(key, lines):
            if key not in _KEYS or isinstance(value, dict):
                raise InputError(_unknown(key, value))
    if "rules" not in given:
        raise InputError('It does not say which rules to play. Add a line such as rules = "football".')
    with _on_the_line_of("rules", lines):
        name = rule_set(_name("rules", given["rules"])).name
    with _on_the_line_of("level", lines):
        level = _level(given.get("level", Level.STANDARD))
    with _on_the_line_of("with", lines):
        choices = rule_set(name, _options(given.get("with", [])), level).choices
    for key in (key for key in given if key in SETTINGS):
        with _on_the_line_of(key, lines):
            settings = {**choices.settings, key: _number(key, given[key])}
            choices = rule_set(name, choices.options, level, settings).choices
    return choices


@contextmanager
def _on_the_line_of(key: str, lines: list[str]) -> Iterator[None]:
    """`tomllib` does not say where a key was. Of two that are spelt alike, the later is at fault."""
    try:
        yield
    except InputError as error:
        written = (re.split(r"[=.\]]", line)[0].strip(" \t['\"") for line in lines)
        numbers = [number for number, each in enumerate(written, 1) if _spelt(each, "_") == key]
        raise InputError(f"Line {numbers[-1]}: {error}" if numbers else str(error)) from error


def _unknown(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"The choices cannot be grouped under [{_short(key)}]. Take that heading out."
    if (option := _spelt(key, "-")) in OPTIONS:
        return f"'{option}' is an option. Turn it on like this: with = [\"{option}\"]."
    if nearest := get_close_matches(key, (*_KEYS, *_OTHER_WORDS), n=1):
        meant = _OTHER_WORDS.get(nearest[0], nearest[0])
        return f"There is no key called '{_short(key)}'. Did you mean '{meant}'?"
    return f"There is no key called '{_short(key)}'. Choose from {', '.join(_KEYS)}."


def _options(value: object) -> list[str]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f"'with' must be a list of names, such as [\"extra-time\"], not {_shown(value)}.")
    return [_name("with", name) for name in names if name.strip()]


def _level(value: object) -> Level:
    try:
        return Level(_name("level", value))
    except ValueError:
        raise InputError(f"'level' must be {' or '.join(Level)}, not {_shown(value)}.") from None


def _name(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"'{key}' must be one name in quotation marks, not {_shown(value)}.")
    return _short(_spelt(value, "-"))


def _number(key: str, value: object) -> float:
    try:
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            return float(value)
    except (ValueError, OverflowError):
        pass
    raise InputError(f"'{key}' must be a number, with no unit, not {_shown(value)}.")


def _spelt(words: str, joint: str) -> str:
    """As the referee spells it, whatever the letter case and whatever is between the words."""
    return re.sub(r"[\s_\-\u2010-\u2014]+", joint, words.strip().lower())


def _shown(value: object) -> str:
    return _short(json.dumps(value, default=str, ensure_ascii=False))


def _short(text: str) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text[: _LONGEST_QUOTE + 1])
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
