"""Sending videos. One that is reviewed to the end is in tests/page."""

import http.client
import shutil
from contextlib import closing, contextmanager
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee.video.limits import LARGEST_UPLOAD_BYTES
from referee.web.guard import COOKIE, LARGEST_BODY_BYTES
from referee.web.routes import jobs
from tests.store.work import endless
from tests.web.rig import PATIENCE_S, is_refusal, until, without_a_camera
from tests.web.stocking import ended

TAPE = {"game": "football", "length_mm": 1200, "width_mm": 800, "camera_height_mm": 1200}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with without_a_camera(tmp_path_factory.mktemp("home")) as rig:
        yield rig


@pytest.fixture(scope="module")
def phone(rig):
    return rig.phone()


@pytest.fixture
def path(rig, phone):
    path = f"/api/uploads/{phone.post('/api/uploads').json()['id']}"
    yield path
    phone.delete(path).raise_for_status()
    rig.library.repository.empty_bin()
    assert list(rig.library.home.matches.iterdir()) == []


def files_in(rig):
    """The videos and parts of videos."""
    files = (each for each in rig.library.home.path.rglob("*") if each.is_file())
    return sorted(each for each in files if "pairing" not in each.parts and each.name != ".upload.json")


@contextmanager
def sending(rig, phone, path, size_bytes, query=""):
    """A request whose body is yet to come."""
    with closing(http.client.HTTPConnection("127.0.0.1", rig.served.port, timeout=PATIENCE_S)) as connection:
        connection.putrequest("POST", f"{path}/videos{query}")
        connection.putheader("Cookie", f"{COOKIE}={phone.cookies[COOKIE]}")
        connection.putheader("Content-Length", size_bytes)
        connection.endheaders()
        yield connection


def test_videos_are_kept_in_order_and_their_names_are_only_text(rig, phone, path):
    sent = {"z é.mp4": bytes(range(256)) * 4096, "../../table.table": b"second", "": b"third"}
    for name, content in sent.items():
        phone.post(f"{path}/videos", params={"name": name}, content=content).raise_for_status()
    assert [each.read_bytes() for each in files_in(rig)] == list(sent.values())
    assert len({each.parent for each in files_in(rig)}) == 1
    assert phone.get("/api/jobs").json()["uploads"][0]["videos"][0] == "z é.mp4"


def test_only_the_video_itself_may_be_large_and_only_from_a_paired_phone(rig, phone, path):
    large = b" " * (LARGEST_BODY_BYTES + 1)
    for other in ("/api/uploads", f"{path}/review", f"{path}/videos/"):
        assert is_refusal(phone.post(other, content=large), 413)
    assert is_refusal(rig.stranger().post(f"{path}/videos", content=large), 401)
    assert is_refusal(phone.post(f"{path}/videos", content=large, headers={"Origin": "null"}), 403)
    assert is_refusal(phone.post(f"{path}/videos", content=iter([large])), 411)
    assert files_in(rig) == []


@pytest.mark.parametrize(
    ("size_bytes", "free_bytes", "words"), [(LARGEST_UPLOAD_BYTES + 1, 1e15, "at most"), (10**9, 1e9, "disk")]
)
def test_too_much_is_refused_before_any_is_sent(rig, phone, path, monkeypatch, size_bytes, free_bytes, words):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free_bytes))
    assert is_refusal(phone.post("/api/uploads", json={"size_bytes": size_bytes}), 413)
    with sending(rig, phone, path, size_bytes) as connection:
        answer = connection.getresponse()
        assert (answer.status, words in answer.read().decode()) == (413, True)


def test_a_video_reaches_the_disk_as_it_comes_and_a_dropped_one_is_cleared_away(rig, phone, path):
    with sending(rig, phone, path, 10**7) as connection:
        connection.send(bytes(10**6))
        until(lambda: sum(each.stat().st_size for each in files_in(rig)) > 10**6 / 2)
    until(lambda: files_in(rig) == [])


def test_a_broken_upload_carries_on_from_its_last_byte_even_after_a_restart(tmp_path):
    first, second = b"first", bytes(range(256)) * 100
    wanted = {"size_bytes": len(first + second), "mark": "these"}
    with without_a_camera(tmp_path) as rig:
        phone = rig.guest()
        path = f"/api/uploads/{phone.post('/api/uploads', json=wanted).json()['id']}"
        phone.post(f"{path}/videos?offset_bytes=0", content=first).raise_for_status()
        assert "Not all" in phone.post(f"{path}/review", json={"tape": TAPE}).text
        [upload] = rig.library.repository.uploads()
        with sending(rig, phone, path, len(second), "?offset_bytes=5") as connection:
            connection.send(second[:20_000])
            until(lambda: upload.arrived_bytes > 5)
        until(lambda: not upload.is_arriving)
    with without_a_camera(tmp_path) as rig:
        phone = rig.guest()
        assert phone.post("/api/uploads", json=wanted | {"mark": "others"}).json()["arrived_bytes"] == 0
        begun = phone.post("/api/uploads", json=wanted).json()
        assert (begun["id"], begun["arrived_bytes"], begun["is_whole"]) == (upload.id, 20_005, False)
        assert is_refusal(phone.post(f"{path}/videos?offset_bytes=5", content=b"again"), 409)
        assert phone.post(f"{path}/videos?offset_bytes=20005", content=second[20_000:]).json()["is_whole"]
    assert [video.read_bytes() for video in upload.videos] == [first, second]


def test_a_review_does_not_begin_while_a_part_is_arriving(rig, phone, path):
    with sending(rig, phone, path, 10**7):
        until(lambda: files_in(rig))
        refused = phone.post(f"{path}/review", json={"tape": TAPE})
    until(lambda: files_in(rig) == [])
    assert (refused.status_code, "still arriving" in refused.text) == (409, True)


def test_a_stalled_video_is_given_up_on(rig, phone, path, monkeypatch):
    monkeypatch.setattr(jobs, "STALLED_S", 0.05)
    with sending(rig, phone, path, 1000) as connection:
        connection.send(bytes(10))
        assert connection.getresponse().status == 408
    assert files_in(rig) == []


@pytest.mark.parametrize(
    ("details", "words"),
    [
        ({}, "give the measurements"),
        ({"tape": TAPE | {"length_mm": 120}}, "not centimetres"),
        ({"tape": TAPE, "fps": 30, "slowed": 4}, "not both"),
        ({"tape": TAPE, "fixture": {"rules": "club.toml"}}, "no rules called"),
        ({"tape": TAPE, "fixture": {"rules": "union"}}, "rugby"),
        ({"tape": TAPE, "fixture": {"names": {"home": "Bath", "away": "bath"}}}, "Both teams"),
        ({"tape": TAPE, "fps": 0}, "“Frames a second” must"),
    ],
)
def test_details_that_cannot_work_are_refused_at_once(phone, path, details, words):
    before = phone.post("/api/uploads", json={"details": details})
    phone.post(f"{path}/videos", content=b"video")
    for refused in (before, phone.post(f"{path}/review", json=details)):
        assert is_refusal(refused, 400)
        assert words in refused.text


def test_a_bare_stream_is_kept_until_its_rate_is_given(rig, phone, path):
    phone.post(f"{path}/videos", content=cv2.imencode(".jpg", np.zeros((48, 64), np.uint8))[1].tobytes() * 5)
    job = ended(rig, phone, phone.post(f"{path}/review", json={"tape": TAPE}).json())
    assert job["failure"].endswith("filmed at under “Frames a second”.")
    assert files_in(rig)


def test_a_review_can_be_cancelled_and_its_video_stays(rig, phone, path, monkeypatch):
    monkeypatch.setattr("referee.app.library._review", endless)
    phone.post(f"{path}/videos", content=b"video")
    job = phone.post(f"{path}/review", json={"tape": TAPE}).json()
    assert is_refusal(phone.post(f"{path}/videos", content=b"more"), 409)
    phone.delete(f"/api/jobs/{job['id']}").raise_for_status()
    assert ended(rig, phone, job)["state"] == "cancelled"
    assert [each.read_bytes() for each in files_in(rig)] == [b"video"]


def test_a_video_with_no_pitch_leaves_a_picture_of_what_was_found(rig, phone, path):
    assert is_refusal(phone.get(f"{path}/refused.jpg"), 404)
    phone.post(f"{path}/videos", content=cv2.imencode(".png", np.zeros((240, 320), np.uint8))[1].tobytes())
    job = ended(rig, phone, phone.post(f"{path}/review", json={"tape": {"length_mm": 1200}}).json())
    assert job["failure"].startswith("No pitch was found")
    assert [upload["has_picture"] for upload in phone.get("/api/jobs").json()["uploads"]] == [True]
    picture = cv2.imdecode(
        np.frombuffer(phone.get(f"{path}/refused.jpg").content, np.uint8), cv2.IMREAD_COLOR
    )
    assert picture.shape == (240, 320, 3)
