import re
import shutil
from pathlib import Path

from docs.generate import up_to_date
from referee.rulebook import all_clauses
from referee.rulebook.clauses import input_meanings

DOCS = Path(__file__).parents[2] / "docs"


def stale(docs):
    return [path.name for path, text in up_to_date(docs).items() if path.read_text(encoding="utf-8") != text]


def test_the_docs_say_what_the_book_says():
    assert stale(DOCS) == [], "Run `make docs`."


def test_a_page_that_has_fallen_behind_is_found_out(tmp_path):
    docs = shutil.copytree(DOCS, tmp_path / "docs")
    page = docs / "rugby-clauses.md"
    page.write_bytes(page.read_bytes().replace(b"### R14 Knock-on", b"### R14 Fumble"))
    assert stale(docs) == ["rugby-clauses.md"]


def test_the_docs_have_every_clause_and_every_input():
    text = "".join(up_to_date(DOCS).values())
    assert tuple(re.findall(r"^### (\w+) ", text, re.MULTILINE)) == tuple(all_clauses())
    assert [name for name in input_meanings() if f"| `{name}` |" not in text] == []
