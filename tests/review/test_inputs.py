import pytest

from referee.errors import InputError
from referee.review.inputs import read_inputs
from referee.rules import Input, InputKind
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
    ],
    ids=["plain", "Notepad", "PowerShell", "capitals", "with a note"],
)
def test_inputs_are_read_however_they_were_saved(tmp_path, content):
    (tmp_path / "inputs").write_bytes(content)
    assert read_inputs(tmp_path / "inputs") == [Input(2.0, InputKind.PASSING, Team.HOME)]


def test_an_empty_file_means_that_nobody_spoke(tmp_path):
    (tmp_path / "inputs").touch()
    assert read_inputs(tmp_path / "inputs") == []


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("passing at 2 s", "this is not a JSON object"),
        (f"[{LINE}]", "this is not a JSON object"),
        ('{"t": 2, "input": "passing"}', '"team" is missing'),
        (LINE.replace("home", "red"), '"team" must be home or away, not "red"'),
        (LINE.replace("passing", "dancing"), '"input" must be .*passing'),
        *((LINE.replace("2", t), '"t" must be a number') for t in ('"0:02"', "-1", "NaN", "1e999", "true")),
    ],
)
def test_a_bad_line_is_reported_by_its_number(tmp_path, line, complaint):
    (tmp_path / "inputs").write_text(f"{LINE}\n\n{line}\n")
    with pytest.raises(InputError, match=f"line 3: {complaint}"):
        read_inputs(tmp_path / "inputs")
