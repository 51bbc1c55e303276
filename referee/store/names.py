"""What a review is asked to do, and whom it tells as it goes."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime

LONGEST_NAME = 24
"""Letters. It fits beside a score on a phone."""

_STAMP = "%Y-%m-%d-%H%M"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{4})(?:-(\d+))?", re.ASCII)


def names_for_now() -> Iterator[str]:
    """A Pi has no clock of its own, so two matches may well begin at the same minute."""
    stamp = datetime.now().strftime(_STAMP)
    return (stamp if n == 1 else f"{stamp}-{n}" for n in itertools.count(1))


def fits_an_address(name: str) -> bool:
    """A folder that the user has named may have control codes in its name, or bytes that are no letters."""
    return not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)


def dated(name: str) -> tuple[datetime, int] | None:
    """The minute, and the match's place among those of that minute. None for a name of the user's own."""
    found = _NAME.fullmatch(name)
    try:
        return (datetime.strptime(found[1], _STAMP), int(found[2] or 1)) if found else None
    except ValueError:
        return None
