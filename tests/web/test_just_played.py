"""The match whose record the live session holds."""

import json
import threading

import pytest

from referee.app import library, matches
from referee.app.live import match as live_match
from referee.output import publish
from referee.progress import Listener
from referee.rules import Input, InputKind
from referee.store.database import is_in_play
from referee.store.layout import REPORT
from referee.store.record import save_record
from referee.store.reel import read_reel
from referee.store.settings import load_settings
from referee.table.pieces import Team
from tests.output.recorded import football
from tests.store.stock import corrected
from tests.web.rig import is_refusal, match_of, tell, until, without_a_camera
from tests.web.stocking import (
    SHOT,
    at_the_table,
    begin_with_a_goal,
    blow_for_full_time,
    correct,
    ended,
    jobs_of,
    listed,
    revision_on,
    score_in,
    score_of,
    stock,
)

pytestmark = pytest.mark.usefixtures("in_the_dark")


@pytest.fixture
def rig(tmp_path):
    with at_the_table(tmp_path) as rig:
        yield rig
    assert rig.warnings == []


def is_locked(folder):
    return is_in_play(folder / "match.db")


def on_the_board(phone):
    return list(match_of(phone)["score"].values())


def test_in_play_it_is_read_corrected_in_silence_and_judged_again_and_stays_locked(rig):
    phone = rig.phone()
    name, goal = begin_with_a_goal(rig, phone)
    revision, api = revision_on(phone, name), f"/api/matches/{name}"
    until(lambda: rig.library.history(name).revision > revision)
    rig.voice.reset_mock()
    correct(phone, name, "other_team", revision, call=goal).raise_for_status()
    assert on_the_board(phone) == score_of(phone, name) == [0, 1]
    assert rig.voice.method_calls == []
    assert is_refusal(correct(phone, name, "score", revision, team="home", points=3), 409)

    assert "Goal to Sale" in phone.get(f"{api}/exports/calls-csv").text
    again = phone.post(f"{api}/judge", json={"rules": "football", "level": "strict"}).json()["name"]
    assert score_of(phone, again) == [0, 1]
    assert [match["in_play"] for match in listed(phone).values()] == [False, True]
    for refused in (phone.post(f"{api}/film"), phone.post(f"{api}/exports/zip"), phone.delete(api)):
        assert is_refusal(refused, 400)
    assert jobs_of(phone) == []
    assert is_locked(rig.library.folder(name))


def test_a_score_set_from_an_old_report_cannot_undo_one_that_play_has_brought(tmp_path):
    with without_a_camera(tmp_path) as rig:
        match = football(**SHOT)
        save_record(match.say("has_ball", "home").umpire.writer, path := tmp_path / "matches/m/match.db")
        revision = revision_on(phone := rig.phone(), "m")
        save_record(match.flick("h9", "ball", ball=(630, 0)).umpire.writer, path)
        assert is_refusal(correct(phone, "m", "score", revision, team="home", points=0), 409)


def test_after_full_time_it_has_a_report_unasked_and_a_film_once_that_is_opened(rig):
    phone = rig.phone()
    name, goal = begin_with_a_goal(rig, phone)
    blow_for_full_time(phone)
    folder = rig.library.folder(name)
    until((folder / "index.html").exists)
    assert jobs_of(phone) == []

    correct(phone, name, "other_team", call=goal).raise_for_status()
    [job] = until(lambda: jobs_of(phone))
    assert (ended(rig, phone, job)["state"], on_the_board(phone)) == ("done", [0, 1])
    [film] = read_reel(folder).films
    until(lambda: all(each in (folder / "index.html").read_text() for each in (film.file, "Goal to Sale")))

    part = phone.get(f"/matches/{name}/{film.file}", headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.content, part.headers["Content-Type"]) == (206, b"ftyp", "video/mp4")
    (folder / "media/other.mp4").write_bytes(b"not the reel's")
    for file in ("match.db", "video-1.mkv", "media/reel.json", "media/other.mp4", "media/%2e%2e%2fmatch.db"):
        assert is_refusal(phone.get(f"/matches/{name}/{file}"), 404)
    assert is_refusal(rig.stranger().get(f"/matches/{name}/{film.file}"), 401)


def test_at_rest_other_programs_can_correct_it_and_the_table_takes_that_in(rig, monkeypatch):
    monkeypatch.setattr(live_match, "AFTER_FULL_TIME_S", 0.0)
    phone = rig.phone()
    name, _ = begin_with_a_goal(rig, phone)
    blow_for_full_time(phone)
    folder = rig.library.folder(name)
    until(lambda: (folder / "index.html").exists() and not is_locked(folder))
    corrected(folder, Input(0.0, InputKind.SCORE, Team.AWAY, points=5))
    tell(phone, "score", team="home", points=2).raise_for_status()
    assert on_the_board(phone) == [2, 5]
    until(lambda: not is_locked(folder))
    assert score_in(folder) == [2, 5]


def test_its_report_is_written_even_if_the_referee_is_stopped_at_the_whistle(tmp_path):
    with at_the_table(tmp_path) as rig:
        phone = rig.phone()
        name, _ = begin_with_a_goal(rig, phone)
        rig.session.subscribe(lambda: rig.session.board.match.over and rig.session.stop())
        blow_for_full_time(phone)
    assert "Full time" in (tmp_path / "matches" / name / "index.html").read_text()
    assert rig.warnings == []


def test_deleting_it_clears_the_board(rig):
    phone = rig.phone()
    name, _ = begin_with_a_goal(rig, phone)
    blow_for_full_time(phone)
    phone.delete(f"/api/matches/{name}").raise_for_status()
    assert (match_of(phone), load_settings(rig.library.home.settings).match) == (None, None)
    phone.delete("/api/bin").raise_for_status()
    assert list(rig.library.home.matches.iterdir()) == []
    assert begin_with_a_goal(rig, phone)


def test_deleting_the_match_that_would_be_resumed_does_not_spoil_the_next_start(tmp_path):
    with at_the_table(tmp_path) as rig:
        name, _ = begin_with_a_goal(rig, rig.phone())
    with without_a_camera(tmp_path) as rig:
        rig.phone().delete(f"/api/matches/{name}").raise_for_status()
    assert json.loads((tmp_path / "settings.json").read_text())["match"] == name
    with at_the_table(tmp_path) as rig:
        assert (match_of(rig.phone()), rig.warnings) == (None, [])


def test_deleting_a_match_just_after_opening_its_report_gives_no_warning(tmp_path):
    with without_a_camera(tmp_path) as rig:
        library, deleted = rig.library, threading.Event()
        stock(library.home.matches / "cup")
        library._later(deleted.wait)  # The offer waits behind this.
        library.offer_film("cup")
        library.delete("cup")
        deleted.set()
    assert rig.warnings == []


def test_its_clips_are_cut_and_its_disputes_saved_in_another_process(rig, monkeypatch):
    def not_here(*_):
        raise AssertionError("It was done in the live referee's process.")

    phone = rig.phone()
    name, goal = begin_with_a_goal(rig, phone)
    blow_for_full_time(phone)
    rig.library.finish_video(name)
    until(lambda: (rig.library.folder(name) / REPORT).exists())
    matches.make_film(rig.library.repository, rig.library.folder(name), Listener())
    monkeypatch.setattr(publish, "complete_reel", not_here)
    monkeypatch.setattr(library, "save_dispute", not_here)
    phone.post(f"/api/matches/{name}/names", json={"team": "home", "name": "Zoë"}).raise_for_status()
    until(lambda: "Zoë" in (rig.library.folder(name) / REPORT).read_text("utf-8"))
    refused = phone.post(
        f"/api/matches/{name}/disputes", json={"number": goal, "verdict": {"call": "corner", "team": "home"}}
    )
    assert (refused.status_code, "not a ruling of the referee's" in refused.text) == (400, True)
