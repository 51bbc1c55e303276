"""`referee rules`: pages of the rule book, fitted to the terminal."""

import os
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from referee.cli.terminal import say
from referee.rulebook import pages
from referee.rulebook.club_file import read_choices
from referee.rulebook.pages import look_up

WIDEST = 100
"""Longer lines are hard to read, however wide the terminal."""
NARROWEST = 24
"""With less room than this beside the other columns, a row's last column goes beneath them."""
_GAP = "  "


def run_rules(topic: str | None) -> None:
    page = _page((topic or "").strip())
    width = max(min(shutil.get_terminal_size().columns - 1, WIDEST), NARROWEST)
    for number, block in enumerate(page):
        if number:
            say()
        for line in _wrapped(block.heading, width):
            say((line, "bold"))
        for line in (*_wrapped(_quoted(block.text), width), *_rows(block.rows, width)):
            say(line)


def _page(topic: str) -> pages.Page:
    if not topic:
        return pages.overview()
    # Notepad may have saved it as club.toml.txt.
    if ".toml" in topic.lower() or (os.sep in topic and os.path.lexists(topic)):
        return pages.of_choices(f"{topic} is in order", read_choices(Path(topic)))
    return look_up(topic)


def _rows(rows: Sequence[Sequence[str]], width: int) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *labels, text in rows:
        lead = _GAP + "".join(label.ljust(room) + _GAP for label, room in zip(labels, widths, strict=False))
        if labels and width - len(lead) < NARROWEST:
            yield lead.rstrip()
            lead = 2 * _GAP
        yield from _wrapped(_quoted(text), width, lead)


def _wrapped(text: str, width: int, lead: str = "") -> list[str]:
    """Wraps text without splitting names, so that they can be copied and searched for."""
    return textwrap.wrap(
        text,
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _quoted(text: str) -> str:
    return text.replace("`", "'")
