"""Without `--force`, output replaces nothing of another kind, and none of the players' work."""

import shutil
from unittest.mock import Mock

import pytest

import referee as api
from referee.app import review
from referee.output import exports
from referee.store.drafts import replacing
from referee.store.recordings import SourceRecording, save_sources
from referee.table.file import load_table, save_table
from referee.video.timing import ReadOptions
from tests.store.stock import files_in, record_video, stored

SIZES = "--game football --length 1200 --width 800 --camera-height 1200"
REVIEW = "review still.mp4 --table club.table --no-report --out"
PRECIOUS = b"the only copy"

pytestmark = pytest.mark.filterwarnings("ignore:.*plays at only 10 frames")


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    save_table(record_video(folder / "still.mp4"), folder / "club.table")
    api.review_video(folder / "still.mp4", folder / "reviewed", table=folder / "club.table", report=False)
    for seed, name in enumerate(("cup", "other", "demo/rugby"), 1):
        stored(folder / name, seed)
    for name in ("holiday.mp4", "photos.zip", "work/tracks.csv", "phone/calls.jsonl", "odd/match.db"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(PRECIOUS)
    return folder


@pytest.fixture
def desk(stock, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stock, tmp_path / "desk"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return tmp_path / "desk"


@pytest.fixture
def run(referee, desk):
    return lambda command: referee(*command.split())


@pytest.mark.parametrize(
    "command",
    [
        *(f"{REVIEW} {folder}" for folder in ("other", "work", "phone", "odd")),
        "review holiday.mp4 --table club.table --out reviewed",
        "review still.mp4 --resume cup/match.db --out other",
        f"calibrate still.mp4 {SIZES} --out holiday.mp4",
        "kits still.mp4 --table club.table --out cup/match.db",
        *(f"matches export cup {kind} --out holiday.mp4" for kind in exports.EXPORTS),
        "matches judge cup --level strict --out other",
        "matches judge cup --level strict --out work",
        "replay cup/match.db --out other",
        "replay cup/match.db --out phone",
        "dispute save cup 1 --verdict nothing --out photos.zip",
        "demo --out demo",
    ],
)
def test_output_that_would_destroy_something_is_refused_at_once(run, desk, command):
    before, ran = files_in(desk), run(command)
    assert (ran.status, ran.out, "give --force" in ran.err) == (2, "", True)
    assert files_in(desk) == before


@pytest.mark.parametrize(
    ("command", "replaced"),
    [
        (f"{REVIEW} other", "other/match.db"),
        ("matches export cup calls-csv --out holiday.mp4", "holiday.mp4"),
        ("matches judge cup --level strict --out other", "other/match.db"),
        ("replay cup/match.db --out phone", "phone/calls.jsonl"),
    ],
)
def test_force_replaces_it(run, desk, command, replaced):
    before = (desk / replaced).read_bytes()
    assert run(f"{command} --force").status == 0
    assert (desk / replaced).read_bytes() != before


def test_python_refuses_too_unless_it_is_forced(desk, monkeypatch):
    monkeypatch.setattr(
        "referee.api.learn_table", Mock(return_value=Mock(table=load_table(desk / "club.table")))
    )
    sizes = {"game": "football", "length_mm": 1200, "width_mm": 800, "camera_height_mm": 1200}
    for write in (
        lambda **force: api.calibrate_table("still.mp4", "holiday.mp4", **sizes, **force),
        lambda **force: api.review_video("still.mp4", "other", table="club.table", report=False, **force),
        lambda **force: api.open_match("cup").judge_again("other", **force),
        lambda **force: api.open_match("cup").export("calls-csv", "photos.zip", **force),
    ):
        before = files_in(desk)
        with pytest.raises(api.InputError, match="would be lost"):
            write()
        assert files_in(desk) == before
        write(force=True)
        assert files_in(desk) != before
    api.calibrate_table("still.mp4", "club.table", **sizes)


def test_an_export_replaces_only_one_of_its_own_kind(run):
    kinds = [kind for kind, each in exports.EXPORTS.items() if each.media_type != "video/mp4"]
    for kind, other in zip(kinds, kinds[-1:] + kinds[:-1], strict=True):
        assert [run(f"matches export {match} {kind} --out {kind}").status for match in ("cup", "other")] == [
            0,
            0,
        ]
        assert run(f"matches export cup {other} --out {kind}").status == 2


def test_a_review_replaces_an_uncorrected_one_of_the_same_video_under_any_name(run, desk):
    (desk / "said").write_text('{"t": 0.25, "input": "score", "team": "home", "points": 2}')
    assert run(f"{REVIEW} reviewed --inputs said").status == 0
    (desk / "still.mp4").rename("final.mp4")
    assert run(f"{REVIEW} reviewed".replace("still", "final")).status == 0
    assert api.open_match("reviewed").score == (0, 0)


def test_a_review_by_an_earlier_release_is_known_by_its_list_of_recordings(run, desk):
    save_sources([SourceRecording((desk / "still.mp4",), ReadOptions(), 0.0)], desk / "cup", desk / "cup")
    assert run(f"{REVIEW} cup").status == 0


@pytest.mark.parametrize("work", ["score {} 7 0", "end {}", "rename {} home Rovers"])
def test_a_match_that_the_players_have_worked_on_is_kept(run, work):
    judge = "matches judge cup --level strict --out again"
    assert run(judge).status == 0
    for folder, command in (("again", judge), ("reviewed", f"{REVIEW} reviewed")):
        assert 0 == run(f"matches {work.format(folder)}").status == 0
        assert "players have corrected" in run(command).err


def test_a_correction_that_is_made_during_a_review_is_kept(run, monkeypatch):
    monkeypatch.setattr(review, "run_match", lambda *_: api.open_match("reviewed").set_score("home", 7))
    assert run(f"{REVIEW} reviewed").status == 2
    assert api.open_match("reviewed").score == (7, 0)


def test_a_second_review_into_one_folder_leaves_the_first_to_finish(run, desk):
    with replacing(desk / "new") as draft:
        (draft / "calls.jsonl").write_text("first")
        assert "Another review is writing" in run(f"{REVIEW} new --force").err
    assert files_in(desk / "new") == {"calls.jsonl": b"first"}
