import json
from pathlib import Path

import pytest

from referee.errors import InputError
from referee.match.player_input import read_inputs
from referee.rules import CallKind, Input, InputKind, needed_fields
from referee.table.geometry import Point
from referee.table.pieces import Team

LINE = '{"t": 2, "input": "passing", "team": "home"}'


@pytest.mark.parametrize(
    "content",
    [
        LINE.encode(),
        f"\r\n{LINE}\r\n  \r\n".encode("utf-8-sig"),
        f"{LINE}\r\n".encode("utf-16"),
        LINE.upper().encode(),
        b'{"team": " Home ", "note": "caf\xe9", "input": "passing", "t": 2.0}',
        LINE.replace(" ", "\xa0").encode(),
        "\r".encode("utf-8-sig") + LINE.encode("utf-8-sig"),
        LINE.replace("{", '{"note": "one\u2028two\x85three", ').encode(),
    ],
    ids=["plain", "Notepad", "PowerShell", "capitals", "with a note", "pasted", "joined", "broken note"],
)
def test_inputs_are_read_however_they_were_saved(tmp_path, content):
    (tmp_path / "inputs").write_bytes(content)
    assert read_inputs(tmp_path / "inputs") == [Input(2.0, InputKind.PASSING, Team.HOME)]


@pytest.mark.parametrize(
    ("fields", "kind", "details"),
    [
        ({"input": "Other team"}, "other_team", {}),
        ({"input": "other-team", "call": 12, "team": None}, "other_team", {"call": 12}),
        (
            {"input": "award", "team": "away", "award": "Free kick", "at": [-10, 2.5], "direct": False},
            "award",
            {"team": Team.AWAY, "award": CallKind.FREE_KICK, "at": Point(-10, 2.5), "direct": False},
        ),
        ({"input": "score", "team": "home", "points": 0}, "score", {"team": Team.HOME, "points": 0}),
        ({"input": "clock", "clock": "7:30", "period": 2}, "clock", {"clock_s": 450, "period": 2}),
        ({"input": "clock", "clock": 0}, "clock", {"clock_s": 0}),
        ({"input": "appeal", "team": "home", "rule": "f39"}, "appeal", {"team": Team.HOME, "rule": "F39"}),
        (
            {"input": "passing", "team": "home", "at": "the 25", "call": "loud"},
            "passing",
            {"team": Team.HOME},
        ),
    ],
)
def test_each_kind_of_input_has_its_own_fields(tmp_path, fields, kind, details):
    (tmp_path / "inputs").write_text(json.dumps({"t": 2, **fields}))
    assert read_inputs(tmp_path / "inputs") == [Input(2.0, InputKind(kind), **details)]


def test_the_manual_has_an_example_of_every_input_and_it_can_be_read(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
    examples = [line.split("`")[1] for line in manual.splitlines() if line.startswith('| `{"t"')]
    (tmp_path / "inputs").write_text("\n".join(examples))
    inputs = read_inputs(tmp_path / "inputs")
    assert {said.kind for said in inputs} == set(InputKind)
    assert all(getattr(said, name) is not None for said in inputs for name in needed_fields(said.kind))


def test_an_empty_file_means_that_nobody_spoke(tmp_path):
    (tmp_path / "inputs").touch()
    assert read_inputs(tmp_path / "inputs") == []


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("passing at 2 s", "this is not a JSON object"),
        ("{“t”: 2, “input”: “undo”}", "this is not a JSON object. It has curly quotation marks"),
        (f"[{LINE}]", "this is not a JSON object"),
        ('{"t": 2, "input": "passing"}', '"team" is missing'),
        (LINE.replace("home", "red"), '"team" must be home or away, not "red"'),
        (LINE.replace("passing", "pasing"), 'there is no input called "pasing". Did you mean "passing"'),
        ('{"t": 2, "input": "award", "team": "home"}', '"award" is missing'),
        ('{"t": 2, "input": "award", "team": "home", "award": "corners"}', '.* Did you mean "corner"'),
        ('{"t": 2, "input": "has_ball", "team": "home", "at": [1, NaN]}', r'"at" must be \[x, y\]'),
        ('{"t": 2, "input": "award", "team": "home", "award": "free kick", "direct": "no"}', '"direct" must'),
        ('{"t": 2, "input": "score", "team": "home", "points": 1.5}', '"points" must be .* not 1.5'),
        ('{"t": 2, "input": "undo", "call": 0}', '"call" must be the number of a call, not 0.$'),
        ('{"t": 2, "input": "clock"}', '"clock" is missing'),
        ('{"t": 2, "input": "clock", "clock": "7:75"}', '"clock" must be'),
        ('{"t": 2, "input": "clock", "clock": "7.30"}', '"clock" must be'),
        ('{"t": 2, "input": "clock", "clock": 0, "period": 0}', '"period" must be'),
        ('{"t": 2, "input": "appeal", "team": "home", "rule": "handball"}', '"rule" must be a clause'),
        (LINE.replace("passing", "xyzzy"), 'there is no input called "xyzzy". The words are in'),
        *((LINE.replace("2", t), '"t" must be a number') for t in ('"0:02"', "-1", "NaN", "1e999", "true")),
    ],
)
def test_a_bad_line_is_reported_by_its_number(tmp_path, line, complaint):
    (tmp_path / "inputs").write_bytes(f"{LINE}\r\n\f\n{line}\n".encode())
    with pytest.raises(InputError, match=f"line 3: {complaint}"):
        read_inputs(tmp_path / "inputs")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"t": 2, "input": "other_team", "call": 3}\n' * 1000, "overrules call 3 1000 times"),
        ('{"t": 2, "input": "score", "team": "home", "points": 1e30}', '"points" must be .* up to 999'),
        ('{"t": 2, "input": "both_scores", "score": [1, 1e30]}', '"score" must be .* up to 999'),
    ],
    ids=["overrules", "one score", "both scores"],
)
def test_absurd_inputs_are_refused_at_once(tmp_path, content, complaint):
    (tmp_path / "inputs").write_text(content)
    with pytest.raises(InputError, match=complaint):
        read_inputs(tmp_path / "inputs")
