import pytest

from referee.calibration.lengths import parse_length, parse_sizes
from referee.errors import InputError

WAYS = {
    1220: (
        "1220",
        " 1220. ",
        "1220mm",
        "1220 MM",
        "122cm",
        "1.22m",
        "1,22 metres",
        "1,220",
        "1 220",
        "1\u202f220 mm",
        "1,220m",
    ),
    1220.5: ("1220.5", "1220,5", "1,220.5", "1.220,5", "1 220,5", "122,05 cm"),
    1219.2: (
        "48in",
        "48 in.",
        '48"',
        "48\u201d",
        "48\u2033",
        "48''",
        "48 inches",
        "4ft",
        "4'",
        "4\u2019",
        "4 feet",
    ),
    1206.5: ("47.5in", "47,5in", "47 1/2in", '47-1/2"', '47½"', "3ft 11.5in", "3'11½\"", "3 ft 11 1/2"),
    22.225: ('7/8"', "⅞in", "0,875in", ".875 in"),
}


@pytest.mark.parametrize("length_mm", WAYS)
def test_a_length_is_the_same_however_it_is_typed(length_mm):
    ways = WAYS[length_mm]
    assert {text: parse_length(text, "--length") for text in ways} == dict.fromkeys(ways, length_mm)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "cm",
        "nan",
        "inf",
        "-1220",
        "12 20",
        "1,2,3",
        "4 yards",
        "1m 22",
        "471/2in",
        "1/0",
        "1220x740",
        "9" * 5000,
    ],
    ids=lambda text: text[:10],
)
def test_nothing_else_is_guessed_at(text):
    with pytest.raises(InputError, match=r"^--length must be a length such as .{,80}$"):
        parse_length(text, "--length")


@pytest.mark.parametrize("text", ["85x60", "8.5x6cm", "8,5 cm X 6 cm", "85mm*6cm", "8.5cm x 60mm"])
def test_the_last_unit_is_for_any_size_that_has_none(text):
    assert parse_sizes(text) == [85, 60]
