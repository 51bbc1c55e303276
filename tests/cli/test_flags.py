import pytest

from referee.cli.flags import parse_ball, parse_corners, parse_posts
from referee.errors import InputError
from referee.table.pieces import Outline


@pytest.mark.parametrize("text", ["22x14", "22 X 14", "22.0\N{MULTIPLICATION SIGN}14"])
def test_two_sizes_are_joined_by_any_kind_of_cross(text):
    assert parse_ball(text) == Outline(22, 14)
    assert parse_posts(text) == (22, 14)


@pytest.mark.parametrize("text", ["18.5", "18,5", "1.85cm"])
def test_one_size_is_a_round_ball(text):
    assert parse_ball(text) == Outline.circle(18.5)


def test_corners_may_have_spaces_after_their_commas():
    assert parse_corners("1, 2  3.5,4; 5,6 -7,8") == [(1, 2), (3.5, 4), (5, 6), (-7, 8)]


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        *((parse_ball, text) for text in ("", "big", "22x", "1x2x3", "nan", "22,5,5")),
        (parse_posts, "85"),
        *((parse_corners, text) for text in ("1,2 3,4 5,6", "1 2 3 4", "1,2 3,4 5,6 7,inf")),
    ],
)
def test_anything_else_is_refused_with_an_example(parse, text):
    with pytest.raises(InputError, match=r"such as|as in"):
        parse(text)


@pytest.mark.parametrize("command", [(), ("review",), ("live",), ("matches", "export")], ids=" ".join)
def test_the_help_asks_for_no_value_after_a_switch(referee, command):
    shown = referee(*command, "--help").out
    assert "--help" in shown
    assert "bool" not in shown.lower()
