"""`referee rules`: pages of the rule book, fitted to the terminal, and the table card."""

import os
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from referee.cli.terminal import say
from referee.errors import InputError
from referee.files import write_whole
from referee.rulebook import pages
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rulebook.club_file import read_choices
from referee.rulebook.pages import look_up
from referee.rules import Choices
from referee.rules.rule_sets import RULE_SETS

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


def run_card(topic: str, options: Sequence[str], level: str | None, out: Path, force: bool) -> None:
    """Saves the table card for the rule set or club's file that `topic` names."""
    from referee.app.crib.page import check_crib_may_go, crib_page

    club = Path(topic) if _is_club_file(topic) else None
    choices = read_choices(club) if club else Choices(_rule_set_named(topic))
    rules = chosen_rules(RuleFlags(None, options, level), RULE_SETS[choices.rules].game, choices)
    if out.suffix.lower() == ".pdf":
        raise InputError(
            "The card is a web page, so end its name with .html. A browser can save it as a PDF."
        )
    if club and os.path.realpath(out) == os.path.realpath(club):
        raise InputError(f"Writing {out} would replace the club's file. Choose another name for --card.")
    if not force:
        check_crib_may_go(out)
    write_whole(out, crib_page(rules, club.name if club else "").encode(errors="replace"))
    say(f"Saved the table card as {out}. Open it in a browser, and print it.")


def _is_club_file(topic: str) -> bool:
    # Notepad may have saved it as club.toml.txt.
    return ".toml" in topic.lower() or (os.sep in topic and os.path.lexists(topic))


def _rule_set_named(topic: str) -> str:
    """The rule set whose page the topic leads to, so that "league" and "Rugby League" do here too."""
    with suppress(InputError):
        if (name := look_up(topic)[0].heading) in RULE_SETS:
            return name
    raise InputError(
        f"A table card is for a club's .toml file, or one of {', '.join(RULE_SETS)}. "
        "For example: referee rules football --card card.html"
    )


def _page(topic: str) -> pages.Page:
    if not topic:
        return pages.overview()
    if _is_club_file(topic):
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
