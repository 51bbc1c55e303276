"""Reading a length as people type it, for the command line and the page alike."""

import re
import unicodedata

from referee.errors import InputError

MM_PER_INCH = 25.4
MM_PER_FOOT = 12 * MM_PER_INCH

_INCHES = r"""in|ins|inch|inches|''|["\u201c\u201d]|\u2032\u2032"""
_FEET = r"ft|foot|feet|['\u2018\u2019\u2032]"
"""A phone's keyboard curls the marks for both."""
_MM_PER_UNIT = {
    r"mm|millimet(re|er)s?|": 1.0,
    r"cm|centimet(re|er)s?": 10.0,
    r"m|met(re|er)s?": 1000.0,
    _INCHES: MM_PER_INCH,
    _FEET: MM_PER_FOOT,
}
_LONGEST_LETTERS = 40
"""More than any length takes to write."""
_NUMBER_AND_UNIT = re.compile(r"(.*\d\.?) ?(\D*?)\.?")
_FEET_AND_INCHES = re.compile(rf"(\d+) ?(?:{_FEET}) ?(.*\d) ?(?:{_INCHES})?")
_THOUSANDS = re.compile(r"([1-9])(?:[, ]|\.(?=\d{3},))(\d{3}(?:[.,]\d+)?)")
_DECIMAL = re.compile(r"\d+\.?|\d*[.,]\d+")
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d{1,2})/([1-9]\d?)")
_TIMES = re.compile(r"[x*\N{MULTIPLICATION SIGN}]")


def parse_length(text: str, name: str) -> float:
    """In millimetres, as is a number with no unit. `name` is the flag or field that it was typed in."""
    if (length_mm := _length_mm(_plain(text))) is None:
        raise InputError(
            f"{name} must be a length such as 1220, 122cm, 48in or 4ft, not '{text[:_LONGEST_LETTERS]}'."
        )
    return length_mm


def parse_sizes(text: str) -> list[float]:
    """Lengths joined by a cross, in millimetres, or none if any is wrong. In 8x6cm, the unit is for both."""
    parts = [part.strip() for part in _TIMES.split(_plain(text))]
    last = _NUMBER_AND_UNIT.fullmatch(parts[-1])
    sizes = [_length_mm(part, last[2] if last else "") for part in parts]
    return [] if None in sizes else [size for size in sizes if size is not None]


def _plain(text: str) -> str:
    """In lower case, with single spaces, and with a fraction of one letter spelt out: 47½ is 47 1/2."""
    spaced = re.sub(r"(?=[¼-¾⅐-⅞])", " ", text)
    spelt = unicodedata.normalize("NFKC", spaced).replace("\N{FRACTION SLASH}", "/")
    return " ".join(spelt.lower().split())


def _length_mm(text: str, usual_unit: str = "") -> float | None:
    if len(text) > _LONGEST_LETTERS:
        return None
    if (both := _FEET_AND_INCHES.fullmatch(text)) and (inches := _number(both[2])) is not None:
        return _rounded(int(both[1]) * MM_PER_FOOT + inches * MM_PER_INCH)
    if (found := _NUMBER_AND_UNIT.fullmatch(text)) is None:
        return None
    digits, unit = found[1], found[2] or usual_unit
    unit_mm = next((mm for names, mm in _MM_PER_UNIT.items() if re.fullmatch(names, unit)), None)
    # Only in millimetres is a length at the table over a thousand. So 1,220 is 1220, and so is 1,220 m.
    if unit_mm == 1 and (grouped := _THOUSANDS.fullmatch(digits)):
        digits = grouped[1] + grouped[2]
    number = _number(digits)
    return None if number is None or unit_mm is None else _rounded(number * unit_mm)


def _number(text: str) -> float | None:
    if fraction := _FRACTION.fullmatch(text):
        whole, above, below = map(int, fraction.groups("0"))
        return whole + above / below if above < below else None  # 471/2 has lost its space.
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None


def _rounded(length_mm: float) -> float:
    """Without the float's error, since the page shows it again: 48 inches is not 1219.1999999999998."""
    return round(length_mm, 6)
