from pathlib import Path

import pytest

from referee.errors import InputError
from referee.rulebook.club_file import LARGEST_BYTES, read_choices
from referee.rules import Choices, Level

EXAMPLE = Path(__file__).parents[2] / "docs" / "club.toml"
TEXT = EXAMPLE.read_text(encoding="utf-8")
CLUB = Choices("rugby-league", ("no-knock-ons", "six-tackles"), Level.FRIENDLY, {"half_minutes": 12})
FOOTBALL = 'rules = "football"\n'


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content):
        path = tmp_path / "club.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_choices(path)

    return saved_and_read


def test_the_example_in_the_docs_means_what_it_says():
    assert read_choices(EXAMPLE) == CLUB


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        ("# Café “rules”\n" + TEXT).encode("cp1252"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" =", "\xa0="),
        TEXT.upper(),
        TEXT.rstrip(),
        TEXT.replace("format = 1\n", ""),
        TEXT.replace("rugby-league", " Rugby League").replace("six-tackles", "six_tackles"),
        TEXT.replace("half_minutes = 12", 'half-minutes = "12"'),
        TEXT.replace('["six-tackles", "H8"]', '"six-tackles, h8"'),
    ],
    ids=range(13),
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == CLUB


def test_only_the_rules_need_be_named(read):
    assert read(FOOTBALL) == Choices("football", (), Level.STANDARD, {})


def test_a_single_option_needs_no_brackets(read):
    assert read(FOOTBALL + 'with = "extra-time"').options == ("extra-time",)


MISTAKES = [
    ("", "does not say which rules"),
    ('format = 2\nsport = "hockey"', "newer referee (format 2; this one reads 1)"),
    (FOOTBALL + "format = 0", "'format' must be 1, not 0"),
    (FOOTBALL + "half_minute = 5", "Did you mean 'half_minutes'?"),
    (FOOTBALL + 'options = ["extra-time"]', "Did you mean 'with'?"),
    (FOOTBALL + "zebra = 1", "Choose from format, rules, with, level, half_minutes"),
    (FOOTBALL + "extra_time = true", 'with = ["extra-time"]'),
    ("[club]\n" + FOOTBALL, "cannot be grouped under [club]"),
    (FOOTBALL + 'Rules = "fistf"', "'rules' is given twice"),
    (FOOTBALL + 'rules = "fistf"', "line 2, 'rules = \"fistf\"'. That has been given already"),
    ('rules = ["football"]', "'rules' must be one name"),
    ('rules = "hockey"', "Line 1: There are no rules called 'hockey'"),
    (FOOTBALL + "with = [8]", "'with' must be a list of names"),
    (FOOTBALL + 'with = "six-tackles"', "is for rugby-league, not for 'football'"),
    ('rules = "rugby-union"\nwith = ["H1", "H2"]', "'support' and 'optional-support' cannot be played"),
    (FOOTBALL + 'level = "harsh"', 'friendly or standard or strict, not "harsh"'),
    (FOOTBALL + 'half_minutes = "10 min"', "must be a number, with no unit"),
    (FOOTBALL + "half_minutes = true", "must be a number, with no unit, not true"),
    (FOOTBALL + "half_minutes = 00:10:00", "must be a number"),
    (FOOTBALL + "half_minutes = nan", "from 1 to 90"),
    (FOOTBALL + "half_minutes = " + "9" * 400, "must be a number"),
    (FOOTBALL + "half_minutes = 7,5", "line 2, 'half_minutes = 7,5'"),
    ("# Ours\r\nrules = football", "line 2, 'rules = football'"),
    ("rules = “football”", "curly quotation marks"),
    (FOOTBALL + 'with = ["extra-time"', "still open at the end"),
    ("with = " + "[" * 5000, "not a club's file"),
    (b"PK\x03\x04\x14\x00\x06\x00", "not plain text"),
    (FOOTBALL + "#" * LARGEST_BYTES, "too large"),
]


@pytest.mark.parametrize(("content", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_gets_one_line_naming_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError) as refused:
        read(content)
    message = str(refused.value)
    assert "club.toml" in message
    assert cause in message
    assert "\n" not in message


@pytest.mark.parametrize(
    "line",
    [
        "FORMAT = 0",
        "Zebra-Crossing = 1",
        "[club]",
        "club.name = 1",
        'Rules = "fistf"',
        'with = [\n"extra-time",\n"hockey"]',
        '"level" = "harsh"',
        "  Half-Minutes = 900",
        "retreat_mm = 50",
    ],
)
def test_a_choice_that_is_wrong_is_reported_by_its_line(read, line):
    with pytest.raises(InputError, match="Line 4: "):
        read(f"# level = strict\u2028with care\r\n{FOOTBALL}\r\n{line}\r\nfigures = 7".encode("utf-16"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot find .*ours\.toml"):
        read_choices(tmp_path / "ours.toml")


@pytest.mark.parametrize("form", ["{}=1", "[{}]", 'with = [{{b = """\n#""", {} = 1}}]'])
def test_a_key_of_thousands_of_parts_is_refused_before_it_is_parsed(tmp_path, form):
    (path := tmp_path / "club.toml").write_text(form.format(".".join("a" * 2000)))
    with pytest.raises(InputError, match="far too many dots"):
        read_choices(path)
    path.write_text("# A long note. It has stops.\n" * 500 + 'rules = "football"')
    assert read_choices(path)
