"""No message that can reach a page names a flag or a command."""

import ast
import re
from pathlib import Path

import pytest

import referee
from referee.calibration import failures
from referee.web.wording import for_a_page

SOURCE = Path(referee.__file__).parent
NEVER_ON_A_PAGE = (
    "api.py",
    "cli/",
    "app/doctor/",
    "app/review.py",  # Its flags are for records, folders and notes, which a page neither gives nor is given.
    "calibration/card_sheet.py",
    "disputes/scoring.py",
    "files.py",  # A page never chooses where anything is written.
    "hardware/camera/",  # A missing driver can be mended only from a shell.
    "rulebook/choosing.py",  # Only a resumed record can be contradicted.
    "rulebook/pages.py",
    "store/record.py",
    "store/settings.py",  # Without a home, nothing is served.
    "web/server.py",
    "web/wording.py",
)
A_TERMINALS = re.compile(r"(?<![\w-])--[a-z]|`referee ")


def strings_in(node):
    """Every string but the docstrings, with a word in place of whatever is filled in."""
    match node:
        case ast.Expr(ast.Constant()):
            pass
        case ast.Constant(str() as words):
            yield words
        case ast.JoinedStr(parts):
            yield "".join(
                getattr(part, "value", "") if isinstance(part, ast.Constant) else "x" for part in parts
            )
        case _:
            for child in ast.iter_child_nodes(node):
                yield from strings_in(child)


def test_every_message_in_the_source_has_words_for_a_page():
    paths = (
        path
        for path in SOURCE.rglob("*.py")
        if not path.relative_to(SOURCE).as_posix().startswith(NEVER_ON_A_PAGE)
    )
    sources = (source for path in paths if A_TERMINALS.search(source := path.read_text("utf-8")))
    messages = [words for source in sources for words in strings_in(ast.parse(source)) if " " in words]
    assert any("--corners" in words for words in messages)
    assert [words for words in map(for_a_page, messages) if A_TERMINALS.search(words)] == []


def test_no_page_names_a_flag():
    pages = (SOURCE / "static").glob("*.html")
    assert [page.name for page in pages if A_TERMINALS.search(page.read_text("utf-8"))] == []


@pytest.mark.parametrize(("is_live", "ending"), [(True, "lit, or tap “Mark the corners”."), (False, "lit.")])
def test_corners_are_offered_only_where_they_can_be_marked(is_live, ending):
    assert for_a_page(str(failures.no_pitch()), is_live).endswith(ending)
