"""What the commands print. Nothing is read as markup, since messages quote the user's file names."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from referee.progress import Listener

_REDRAWS_HZ = 4
"""Enough to look alive, and too few to show in the CPU time."""

_CONTROL_CODE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def say(*parts: str | tuple[str, str]) -> None:
    """One line, whatever a name in it holds. Each part is text, or text and its style."""
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    _out.print(Text.assemble(*((_printable(text.replace("\n", " "), _out), style) for text, style in styled)))


def say_json(document: object) -> None:
    print(json.dumps(document, indent=1, default=lambda when: when.isoformat()))


def warn(message: str) -> None:
    _aside(f"Warning: {message}", "yellow")


class Asides(Listener):
    """Prints what is no part of a command's output, which may be JSON."""

    def note(self, words: str) -> None:
        _aside(words)

    def warn(self, words: str) -> None:
        warn(words)


def complain(message: str) -> None:
    _aside(message, "red")


def _aside(words: str, style: str = "") -> None:
    """To standard error. Where that is the screen of a progress bar, the bar's console makes room for it."""
    console = _out if _out.file.isatty() and _err.file.isatty() else _err
    console.print(_printable(words, console), style=style)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    """A bar that leaves no trace, on a terminal only. Yields what to tell the share that is done."""
    if not _out.is_terminal:
        yield lambda _: None
        return
    columns = TextColumn(doing, markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=_out, transient=True, refresh_per_second=_REDRAWS_HZ) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done: bar.update(task, completed=done, total=1.0)


def _printable(text: str, console: Console) -> str:
    """Text without the letters that the terminal lacks, stray bytes or control codes."""
    return _CONTROL_CODE.sub("?", text).encode(console.encoding, "replace").decode(console.encoding)


def say_columns(headings: Sequence[str], rows: Sequence[Sequence[str | int]]) -> None:
    """Prints a table. A row is never wrapped or cut, so that it can be searched for, and its name copied."""
    widths = [max(cell_len(str(cell)) for cell in column) for column in zip(headings, *rows, strict=True)]
    are_numbers = [any(isinstance(cell, int) for cell in column) for column in zip(*rows, strict=True)]
    for row in (headings, *rows):
        cells = []
        for cell, width, is_number in zip(map(str, row), widths, are_numbers, strict=True):
            gap = " " * (width - cell_len(cell))
            cells.append(gap + cell if is_number else cell + gap)
        say(("  ".join(cells).rstrip(), "bold" if row is headings else ""))
