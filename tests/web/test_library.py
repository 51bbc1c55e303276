"""The library, served with no camera."""

import io
import os
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import unquote

import pytest

from referee.api import open_match
from referee.app.library import OUTSIDE
from referee.output.exports import EXPORTS
from referee.output.report import POLICY
from referee.progress import Listener
from referee.rules import Choices, Input, InputKind, Level
from referee.store import repository
from referee.store.layout import BIN
from referee.store.record import read_record, save_record
from referee.table.pieces import Team
from referee.web.guard import COOKIE
from tests.match.script import new_transcript
from tests.store.stock import aged, corrected
from tests.store.work import endless
from tests.web.rig import is_refusal, without_a_camera
from tests.web.stocking import (
    GOAL,
    NAME,
    QUESTION,
    correct,
    ended,
    listed,
    revision_on,
    score_in,
    score_of,
    stock,
)

AS_A_BROWSER = {"Accept": "text/html"}
API = f"/api/matches/{NAME}"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with without_a_camera(tmp_path_factory.mktemp("home")) as rig:
        yield rig
    assert rig.warnings == []


@pytest.fixture(scope="module")
def phone(rig):
    return rig.phone()


@pytest.fixture(autouse=True)
def folder(rig):
    rig.library._chores.submit(int).result()  # The last test's chores must not find their matches gone.
    shutil.rmtree(rig.library.home.matches, ignore_errors=True)
    return stock(rig.library.home.matches / NAME)


def test_the_list_has_results_head_to_head_and_what_cannot_be_read(rig, phone):
    stock(rig.library.home.matches / "2024-03-09-1930", ("Sale", "Bath"))
    (stock(rig.library.home.matches / "2024-03-01-1200") / "match.db").write_bytes(b"spoilt")
    library = phone.get("/api/matches").json()
    _, first, spoilt = library["matches"]
    assert (first["name"], first["result"]["open_questions"], score_of(phone, NAME)) == (NAME, 1, [2, 0])
    assert (spoilt["result"], "not a match record" in spoilt["problem"]) == (None, True)
    [rivalry] = library["head_to_head"]
    assert (rivalry["played"], rivalry["won"], rivalry["lost"]) == (2, 1, 1)
    assert phone.delete(f"/api/matches/{spoilt['name']}").status_code == 200


@pytest.mark.parametrize("path", ["/matches", f"/matches/{NAME}/", f"/matches/{NAME}/media/film-1.mp4"])
def test_an_unpaired_visitor_is_led_to_pair(rig, path):
    led = rig.stranger().get(path, headers=AS_A_BROWSER)
    assert (led.status_code, unquote(led.headers["Location"])) == (303, f"/pair?to={path}")


def test_without_a_camera_the_code_is_shown_on_the_terminal_and_nothing_live_is_served(rig, phone):
    guest = rig.stranger()
    phone.post("/api/say-code").raise_for_status()
    guest.post("/api/pair", json={"code": rig.noticeboard.code.call_args.args[0]}).raise_for_status()
    assert NAME in listed(guest)
    assert [phone.get(path).status_code for path in ("/", "/tv", "/api/board")] == [200, 404, 404]
    assert phone.get("/api/invite").json()["tv"] is None


def test_two_servers_of_one_home_pair_and_unpair_together(tmp_path):
    with without_a_camera(tmp_path) as one, without_a_camera(tmp_path) as other:
        first, second, key = one.phone(), other.phone(), other.served.invitation().key
        crossed = [(other.stranger(), first), (one.stranger(), second)]
        for client, phone in crossed:
            client.cookies[COOKIE] = phone.cookies[COOKIE]
            assert client.get("/api/matches").status_code == 200
        assert len(list(tmp_path.glob("pairing/link*.txt"))) == 2
        first.post("/api/unpair-all").raise_for_status()
        assert is_refusal(other.stranger().post("/api/pair", json={"key": key}), 403)
        assert is_refusal(second.get("/api/matches"), 401)


def test_a_report_has_its_own_policy_and_a_missing_one_says_so_in_a_page(phone):
    report = phone.get(f"/matches/{NAME}", follow_redirects=True)
    assert (report.url.path, report.headers["Content-Security-Policy"]) == (f"/matches/{NAME}/", POLICY)
    missing = phone.get("/matches/<b>/", headers=AS_A_BROWSER)
    assert (missing.status_code, "&lt;b&gt;" in missing.text, "<b>" in missing.text) == (404, True, False)


@pytest.mark.parametrize("name", ["nothing", "%2e%2e", OUTSIDE, "x" * 300])
def test_only_the_librarys_matches_have_addresses(phone, name):
    assert is_refusal(phone.get(f"/matches/{name}/"), 404)
    assert is_refusal(phone.delete(f"/api/matches/{name}"), 404)
    assert is_refusal(phone.post(f"/api/matches/{name}/film"), 404)


def test_corrections_change_the_score_and_are_kept(phone, folder):
    revision = correct(phone, NAME, "no", call=QUESTION).json()["revision"]
    assert score_of(phone, NAME) == [1, 0]
    correct(phone, NAME, "score", revision, team="away", points=4).raise_for_status()
    assert score_in(folder) == score_of(phone, NAME) == [1, 4]


def test_of_several_corrections_at_once_one_is_taken(rig, phone, folder):
    revision, phones = revision_on(phone, NAME), [rig.phone() for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda each: correct(each, NAME, "other_team", revision, call=GOAL), phones)
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    assert read_record(folder / "match.db", pytest.fail).revision == revision + 1


@pytest.mark.parametrize(
    ("word", "fields"),
    [("no", {}), ("no", {"call": 99}), ("pause", {"call": GOAL}), ("score", {"team": "home"})],
)
def test_a_correction_that_cannot_be_made_changes_nothing(phone, folder, word, fields):
    before = (folder / "match.db").read_bytes()
    assert is_refusal(correct(phone, NAME, word, **fields), 400)
    assert (folder / "match.db").read_bytes() == before


def test_a_match_is_replayed_only_when_its_record_has_changed(phone, folder, monkeypatch):
    corrected(folder, Input(0.0, InputKind.SCORE, Team.HOME, points=17))
    reads, read = [], repository.history_in
    monkeypatch.setattr(repository, "history_in", lambda *given: reads.append(given) or read(*given))
    before = revision_on(phone, NAME)
    phone.get(f"{API}/exports/calls-csv").raise_for_status()
    assert len(reads) == 1
    corrected(folder, Input(0.0, InputKind.NO, call=QUESTION))
    assert revision_on(phone, NAME) == before + 1


def test_judging_again_makes_a_new_match_and_a_refusal_makes_none(phone, folder):
    for rules in ("rugby-union", str(folder / "match.db")):
        assert is_refusal(phone.post(f"{API}/judge", json={"rules": rules}), 400)
    name = phone.post(f"{API}/judge", json={"rules": "fistf", "level": "strict"}).json()["name"]
    matches = listed(phone)
    assert sorted(each.name for each in folder.parent.iterdir()) == [NAME, name]
    assert [matches[each]["result"]["rules"] for each in (NAME, name)] == ["football", "fistf"]
    assert matches[name]["repeats"] == NAME


@pytest.mark.parametrize(
    "kind", [each for each in EXPORTS.values() if not each.is_slow], ids=lambda e: e.name
)
def test_a_quick_export_downloads_at_once(phone, kind):
    file = phone.get(f"{API}/exports/{kind.name}")
    assert file.headers["Content-Type"].startswith(kind.media_type)
    assert file.headers["Content-Disposition"].startswith(
        f'attachment; filename="Bath-v-Sale-{kind.file_name}"'
    )
    assert "Bath" in file.text


def test_a_download_is_safely_named_whatever_the_teams_are_called(phone, folder):
    stock(folder, ('Zoë";\r\nX: ../y', "東京"))
    assert phone.get(f"{API}/exports/calls-csv").headers["Content-Disposition"] == (
        'attachment; filename="Zoe-X-y-v--calls.csv"; '
        "filename*=UTF-8''Zo%C3%AB-X-y-v-%E6%9D%B1%E4%BA%AC-calls.csv"
    )


def test_a_slow_export_is_a_job_and_then_a_file(rig, phone):
    assert is_refusal(phone.get(f"{API}/exports/zip"), 405)
    assert is_refusal(phone.get(f"{API}/exports/gif"), 404)
    job = ended(rig, phone, phone.post(f"{API}/exports/zip").json())
    file = phone.get(f"/api/jobs/{job['id']}/file")
    assert "Bath-v-Sale-report.zip" in file.headers["Content-Disposition"]
    assert "match/index.html" in zipfile.ZipFile(io.BytesIO(file.content)).namelist()
    assert is_refusal(phone.get("/api/jobs/nothing/file"), 404)


def test_deleting_stops_the_matchs_jobs_and_leaves_it_in_the_bin_alone(rig, phone, folder, monkeypatch):
    monkeypatch.setattr("referee.app.library._export", endless)
    job = phone.post(f"{API}/exports/annotated").json()
    phone.delete(API).raise_for_status()
    assert ended(rig, phone, job)["state"] == "cancelled"
    [binned] = phone.get("/api/bin").json()["binned"]
    assert (binned["name"], [each.name for each in folder.parent.iterdir()]) == (NAME, [BIN])
    phone.delete("/api/bin").raise_for_status()
    assert list(folder.parent.iterdir()) == []


def test_a_match_from_outside_is_corrected_where_it_is_and_cannot_be_deleted(tmp_path):
    outside = stock(tmp_path / "Cup final #2")
    with without_a_camera(tmp_path / "home", outside) as rig:
        phone = rig.phone()
        correct(phone, OUTSIDE, "no", call=QUESTION).raise_for_status()
        assert is_refusal(phone.delete(f"/api/matches/{OUTSIDE}"), 400)
        name = phone.post(f"/api/matches/{OUTSIDE}/judge", json={"rules": "football"}).json()["name"]
        assert list(listed(phone)) == [OUTSIDE, name]
    assert score_in(outside) == [1, 0]


@pytest.mark.parametrize("ends_well", [True, False])
def test_a_correction_made_during_a_job_is_in_the_report_however_the_job_ends(
    tmp_path, monkeypatch, ends_well
):
    def in_child(_, work):
        correct(phone, NAME, "other_team", call=GOAL).raise_for_status()
        work(Listener())
        return ends_well

    folder = stock(tmp_path / "matches" / NAME)
    with without_a_camera(tmp_path) as rig:
        monkeypatch.setattr(rig.library.jobs, "_in_child", in_child)
        phone = rig.phone()
        assert ended(rig, phone, phone.post(f"{API}/film").json())["failure"] is None
    assert all("Goal to Sale" in (folder / name).read_text() for name in ("index.html", "calls.jsonl"))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse a name that is not text.")
def test_a_renamed_match_is_listed_if_its_name_is_text_and_spoils_no_other_if_not(phone, folder):
    name = "Cup\N{NO-BREAK SPACE}final"
    stock(folder.with_name(name))
    aged(stock(folder.with_name(os.fsdecode(b"caf\xe9"))))
    assert set(listed(phone)) == {NAME, name}
    assert "Goal to Bath" in phone.get(f"/matches/{name}/").text


def test_the_page_python_and_the_command_keep_the_same_rules_on_judging_again(rig, phone, referee, tmp_path):
    own = Choices("football", ("strict-offside", "extra-time"), Level.FRIENDLY, {"half_minutes": 5.0})
    save_record(new_transcript(own), (folder := rig.library.home.matches / "own") / "match.db")

    def kept_in(folder):
        return read_record(folder / "match.db", pytest.fail).heading.choices

    def by_page(**wanted):
        return kept_in(rig.library.folder(phone.post("/api/matches/own/judge", json=wanted).json()["name"]))

    def by_python(**wanted):
        return kept_in(open_match(folder).judge_again(tmp_path / "python", **wanted).folder)

    assert referee("matches", "judge", folder, "--rules", "fistf", "--out", tmp_path / "command").status == 0
    kept = kept_in(tmp_path / "command")
    assert (kept.rules, kept.level, kept.settings) == ("fistf", own.level, own.settings)
    assert by_page(rules="fistf") == by_python(rules="fistf") == kept
    assert (
        by_page(rules="football", level="strict")
        == by_python(level="strict")
        == replace(own, level=Level.STRICT)
    )
    assert by_page(rules="football", options=[]) == by_python(options=[]) == replace(own, options=())
