"""The manual's links lead somewhere, and it shows the commands and flags that there are."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from typer.main import get_command

from referee.cli.app import app

ROOT = Path(__file__).parents[1]
FOLDERS = ("benchmarks", "calibration", "disputes", "docs", "hardware", "referee", "sample_footage")
PAGES = sorted([*ROOT.glob("*.md"), *(page for name in FOLDERS for page in (ROOT / name).rglob("*.md"))])
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def read(page):
    return page.read_text(encoding="utf-8")


@cache
def anchors(page):
    """As GitHub makes them from the headings. A repeated heading's numbered anchor is too frail to allow."""
    headings = re.findall(r"^#+ (.+)$", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = SPAN.sub("", FENCED.sub("", read(page)))
    broken = []
    for link in re.findall(r"""(?:\]\(|src="|href=")([^)"\s]+)""", prose):
        parts = urlsplit(link)
        target = page.parent / unquote(parts.path) if parts.path else page
        if not parts.scheme and not (
            target.exists() and (not parts.fragment or parts.fragment in anchors(target))
        ):
            broken.append(link)
    return broken


@cache
def real_flags():
    """Each command that does something, as a tuple of words, with its flags."""
    found = {}

    def visit(words, command):
        below = getattr(command, "commands", {})
        if not below or command.invoke_without_command:
            names = (name for each in command.params for name in (*each.opts, *each.secondary_opts))
            found[words] = {name for name in names if name.startswith("--")}
        for name, each in below.items():
            visit((*words, name), each)

    for name, command in get_command(app).commands.items():
        visit((name,), command)
    return found


def commands_in(code):
    """Each `referee` command line, as its command's words and its flags. An indented line carries one on."""
    for line in re.findall(r"^referee ([a-z].*)", re.sub(r"\n +", " ", code), re.MULTILINE):
        first, *rest = line.split("#")[0].split()
        has_second = any(len(words) > 1 and words[0] == first for words in real_flags())
        second = [word for word in rest[:1] if has_second and word[0].islower()]
        yield (first, *second), set(FLAG.findall(line))


def unreal_commands(text):
    pieces = [code for _, code in FENCED.findall(text)] + SPAN.findall(FENCED.sub("", text))
    return [
        (words, flags)
        for piece in pieces
        for words, flags in commands_in(piece)
        if not any(
            real[: len(words)] == words and flags <= {*has, "--help"} for real, has in real_flags().items()
        )
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere_and_every_command_is_real(page):
    assert broken_links(page) == []
    assert unreal_commands(read(page)) == []


def test_the_reference_gives_every_command_with_just_its_flags():
    usage = "".join(
        code for kind, code in FENCED.findall(read(ROOT / "docs" / "commands.md")) if kind == "usage"
    )
    assert dict(commands_in(usage)) == real_flags()


def test_the_reference_explains_no_flag_that_does_not_exist():
    real = {"--help"}.union(*real_flags().values(), *(each.opts for each in get_command(app).params))
    assert set(FLAG.findall(read(ROOT / "docs" / "commands.md"))) == real


def test_the_readme_leads_to_every_page_of_the_manual():
    readme = read(ROOT / "README.md")
    pages = [page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md")]
    assert [page for page in pages if f"]({page})" not in readme and "-clauses" not in page] == []


def test_broken_links_are_found_out(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# It's 1. here\n```sh\n# gone\n```\n[a](page.md#its-1-here) [b](https://example.org) `[c](code)`\n"
        '[d](#gone) ![e](gone.png) <img src="gone.jpg"> [f](gone.md#here)'
    )
    assert broken_links(page) == ["#gone", "gone.png", "gone.jpg", "gone.md#here"]


@pytest.mark.parametrize(
    "text",
    [
        "`referee whistle`",
        "`referee matches burn latest`",
        "`referee serve --demo`",
        "```sh\nreferee review a.mp4 \\\n  --tabel b\n```",
    ],
)
def test_unreal_commands_are_found_out(text):
    assert len(unreal_commands(text)) == 1
