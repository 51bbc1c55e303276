"""A match in a folder that holds the user's own things, or that cannot all be written."""

import json
import os
from dataclasses import asdict

import pytest

import referee
from referee.app import matches
from referee.errors import InputError
from referee.files import write_whole
from referee.output.publish import publish
from referee.store.drafts import replacing
from referee.store.record import save_record
from referee.store.recordings import SourceRecording, save_sources, sources_of
from referee.store.reel import read_reel
from referee.store.transcript import Transcript
from referee.video.recorder import MatchVideo
from referee.video.timing import ReadOptions
from tests.output.filmed import film, moments, played


@pytest.fixture
def match(tmp_path):
    """It has a moment of film, from before its first call."""
    folder, history = tmp_path / "match", played()
    film(folder, to_t=10.1)
    save_record(Transcript.of(history), folder / "match.db")
    publish(folder, history)
    return referee.open_match(folder)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def a_file(folder):
    (folder / "media").write_text("mine")


def a_link(folder):
    write_whole(folder / "films" / "film-10.000.mp4", b"mine")
    (folder / "media").symlink_to("films")


def a_listing(folder):
    write_whole(folder / "media" / "reel.json", b'{"mine": true}')


def a_page(folder):
    (folder / "index.html").write_text("mine")


@pytest.mark.parametrize(
    ("in_the_way", "said"),
    [
        (a_file, "media is a file"),
        (a_link, "media is a link"),
        (a_listing, "reel.json is some other file"),
        (a_page, "index.html is some other page"),
    ],
)
def test_a_report_gives_way_to_the_users_own_things_and_says_so(match, tmp_path, in_the_way, said):
    (out := tmp_path / "own").mkdir()
    in_the_way(out)
    before = contents(out)
    with pytest.warns(UserWarning, match=said) as heard:
        match.judge_again(out)
    assert (len(heard), referee.open_match(out).score) == (1, match.score)
    assert before.items() <= contents(out).items()


@pytest.mark.parametrize("in_the_way", [a_file, a_link, a_listing])
def test_a_film_is_not_made_later_over_the_users_own_things(tmp_path, in_the_way):
    in_the_way(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="Move it"):
        film(tmp_path, to_t=10.1)
    assert contents(tmp_path) == before


def test_a_match_whose_media_is_read_only_is_not_half_replaced(match, monkeypatch):
    # Root may write anything, whatever the folder's mode.
    monkeypatch.setattr(os, "access", lambda path, _: path != match.folder / "media")
    with pytest.raises(InputError, match="media: it is read-only"), replacing(match.folder):
        pytest.fail("The work was begun.")


def test_a_failure_names_the_folder_and_not_its_draft(tmp_path):
    def write():
        with replacing(tmp_path) as draft:
            (draft / "match.db").mkdir()
            write_whole(draft / "match.db", b"")

    with pytest.raises(InputError) as refusal:
        write()
    assert str(refusal.value) == f"Cannot write {tmp_path / 'match.db'}: it is a folder."


def test_a_correction_that_is_kept_is_not_reported_as_refused(match):
    (match.folder / "calls.jsonl").unlink()
    (match.folder / "calls.jsonl").mkdir()
    with pytest.warns(UserWarning, match="correction is kept"):
        match.set_score("home", 4)
    assert match.score == referee.open_match(match.folder).score == (4, 1)


def test_half_a_point_is_refused(match):
    with pytest.raises(InputError, match="whole number"):
        match.set_score("home", 2.5)


def test_a_list_of_recordings_with_an_impossible_rate_names_nothing(tmp_path):
    (video := tmp_path / "a.h264").write_text("video")
    save_sources([SourceRecording((video,), ReadOptions(fps=50.0), 0.0)], tmp_path, tmp_path)
    listing = tmp_path / "recordings.json"
    listing.write_text(listing.read_text().replace("50.0", "-1"))
    assert sources_of(tmp_path) == []


def test_the_api_never_exports_over_a_record_or_a_recording(match, tmp_path):
    (video := tmp_path / "final.mp4").write_text("video")
    save_sources([SourceRecording((video,), ReadOptions(), 10.0)], match.folder, match.folder)
    before = contents(tmp_path)
    for out in (match.folder / "match.db", video):
        with pytest.raises(InputError, match="own files"):
            match.export("annotated", out)
    assert contents(tmp_path) == before


def test_the_api_makes_a_live_matchs_film_for_an_export_that_needs_it(tmp_path, monkeypatch):
    # The plain table's pieces have no looks for a tracker to follow.
    monkeypatch.setattr(matches, "reel_from", lambda _, from_t, folder, *__: film(folder, None, from_t, 10.1))
    frames = [moment.frame for moment in moments(10.0, 10.1)]
    with MatchVideo(tmp_path / "video-1.mkv", frames[0]) as video:
        for frame in frames:
            video.add(frame)
    save_record(Transcript.of(played()), tmp_path / "match.db")
    referee.open_match(tmp_path).export("zip", tmp_path / "sent.zip")
    assert [each.from_t for each in read_reel(tmp_path).films] == [10.0]


def test_the_apis_calls_have_the_figures_of_calls_jsonl(match):
    lines = [json.loads(line) for line in (match.folder / "calls.jsonl").read_text().splitlines()]
    calls = json.loads(json.dumps([asdict(call) for call in match.calls]))
    for name in ("t", "at", "margin_mm", "gap_mm"):
        assert [call[name] for call in calls] == [line.get(name) for line in lines]
