import json
import math
import signal
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from referee.errors import InputError
from referee.match.ports import Decision
from referee.output.publish import writing_review
from referee.rules import NOTICES, Call, CallKind, Evidence, Reason
from referee.store.drafts import replacing
from referee.table.geometry import Point
from referee.table.pieces import Team
from tests.match.script import NAMES
from tests.scenery import line_up, moment, plain_table

FOUL = Call(
    t=np.float32(1.23456),
    kind=CallKind.FREE_KICK,
    evidence=Evidence(1.2, {}),
    team=Team.AWAY,
    sure=np.True_,
    rule="F34",
    reason=Reason.FOUL,
    at=Point(10.004, -20.0),
    margin_mm=math.inf,
    direct=False,
)


def review(folder, calls, pictures=True, failure=None):
    with replacing(folder) as draft, writing_review(draft, plain_table(), NAMES, {}, pictures) as writer:
        writer.watch(moment(1.2, line_up()))
        for number, call in enumerate(calls, 1):
            writer.announce(Decision(call, 1.3, number))
        if failure:
            raise failure


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "media"}


def test_a_call_is_one_line_without_the_fields_that_do_not_apply(tmp_path):
    review(tmp_path, [FOUL])
    assert json.loads((tmp_path / "calls.jsonl").read_text()) == {
        "number": 1,
        "t": 1.235,
        "decided_t": 1.3,
        "call": "free_kick",
        "team": "away",
        "sure": True,
        "rule": "F34",
        "reason": "foul",
        "direct": False,
        "at": [10.0, -20.0],
        "words": "Foul. Indirect free kick to blue.",
    }


def test_a_second_review_replaces_the_first_and_spares_the_users_files(tmp_path):
    review(tmp_path, [FOUL, FOUL])
    theirs = {"notes.txt", "call-001-free_kick copy.jpg"}
    for name in theirs:
        (tmp_path / name).write_text("mine")
    review(tmp_path, [replace(FOUL, kind=CallKind.PENALTY)])
    assert set(contents(tmp_path)) == {"calls.jsonl", "tracks.csv", "call-001-penalty.jpg", *theirs}
    review(tmp_path, [FOUL], pictures=False)
    assert set(contents(tmp_path)) == {"calls.jsonl", "tracks.csv", *theirs}


def test_every_notice_is_written_but_only_those_that_show_something_are_drawn(tmp_path):
    notices = [Call(t=1.2, kind=kind, team=Team.HOME, evidence=Evidence(1.2, {})) for kind in sorted(NOTICES)]
    review(tmp_path, [*notices, replace(FOUL, kind=CallKind.ADVICE)])
    assert len((tmp_path / "calls.jsonl").read_text().splitlines()) == len(NOTICES) + 1
    drawn = sorted(path.stem.split("-")[2] for path in tmp_path.glob("*.jpg"))
    assert drawn == ["advice", "cannot_see", "change_of_ends"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left on device"), InputError)],
)
def test_a_review_that_fails_changes_nothing(tmp_path, failure, raised):
    review(tmp_path, [FOUL])
    before = contents(tmp_path)
    for folder in (tmp_path, tmp_path / "new"):
        with pytest.raises(raised):
            review(folder, [FOUL, FOUL], failure=failure)
    assert contents(tmp_path) == before


def test_ctrl_c_among_the_last_renames_does_not_mix_two_reviews(tmp_path, monkeypatch):
    def interrupted(path, target, rename=Path.replace):
        if target.parent == tmp_path:
            signal.raise_signal(signal.SIGINT)
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    review(tmp_path, [FOUL])
    assert set(contents(tmp_path)) == {"calls.jsonl", "tracks.csv", "call-001-free_kick.jpg"}


def test_a_file_in_the_way_is_not_overwritten(tmp_path):
    (tmp_path / "match.mp4").write_text("mine")
    for folder in (tmp_path / "match.mp4", tmp_path / "match.mp4" / "review"):
        with pytest.raises(InputError, match="Cannot write"):
            review(folder, [])
    assert contents(tmp_path) == {"match.mp4": b"mine"}
