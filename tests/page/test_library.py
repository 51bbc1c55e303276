"""The library's page, and the reports that it serves."""

import json
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.errors import InputError
from referee.rules import default_rules
from referee.table import Game
from tests.app.live.rig import plain
from tests.page.rig import fill_in_sizes, go_to, points, press, show_more_measurements
from tests.samples import FOOTAGE
from tests.web.rig import until, without_a_camera
from tests.web.stocking import (
    GOAL,
    NAME,
    QUESTION,
    at_the_table,
    begin_with_a_goal,
    blow_for_full_time,
    correct,
    score_in,
    stock,
)

HOSTILE = "<img src=x onerror=a()>"
CLIPS = FOOTAGE / "football-phone"


@pytest.fixture
def rig(tmp_path):
    with without_a_camera(tmp_path) as rig:
        yield rig
    assert rig.warnings == []


def score(page):
    return page.locator(".result .points")


def figures(page, label):
    return (
        page.locator("#statistics tr")
        .filter(has=page.get_by_role("rowheader", name=label, exact=True))
        .locator("td")
    )


def open_call(page, number):
    page.locator(f"#call-{number} summary").tap()


def test_a_visitor_pairs_corrects_a_report_and_has_it_judged_again(rig, phones):
    stock(rig.library.home.matches / NAME)
    page = phones.open(f"{rig.site}/matches/{NAME}/")
    press(page, "Ask for the code")
    expect(page.locator("#pair-note")).to_contain_text(f"pairing/link-{rig.served.port}.txt")
    page.get_by_label("The six-digit code").fill(rig.noticeboard.code.call_args.args[0])
    press(page, "Pair")
    expect(score(page)).to_have_text(["2", "0"])
    expect(figures(page, "Goals")).to_have_text(["2", "0"])

    open_call(page, QUESTION)
    press(page, "No")
    expect(score(page)).to_have_text(["1", "0"])
    open_call(page, GOAL)
    page.locator(f"#call-{GOAL}").get_by_role("button", name="Give it to Sale").tap()
    expect(score(page)).to_have_text(["0", "1"])
    expect(figures(page, "Goals")).to_have_text(["0", "1"])
    expect(page.locator(f"del#call-{GOAL}")).to_contain_text("Goal to Bath")
    expect(page.locator(f"del#call-{GOAL}")).to_be_visible()

    press(page, "Judge again")
    page.locator('#judge [value="strict"]').check()
    press(page, "Make the new match")
    page.wait_for_url(lambda url: NAME not in url)
    go_to(page, "All matches")
    expect(page.locator("#matches > li")).to_have_count(2)
    expect(page.locator("#matches > li").first).to_contain_text("Strict · Judged again")
    expect(page.locator("#rivalries")).to_contain_text("1 played")


def test_a_match_is_exported_opened_and_deleted_and_its_names_stay_text(rig, phones, tmp_path):
    folder = stock(rig.library.home.matches / NAME, (HOSTILE, "Sale"))
    page = phones.open(rig.served.invitation().url)
    page.get_by_role("link", name=f"More: {HOSTILE}").tap()
    with page.expect_download() as quick:
        page.get_by_role("link", name="calls.csv").tap()
    assert quick.value.suggested_filename == "img-src-x-onerror-a-v-Sale-calls.csv"
    assert HOSTILE in quick.value.path().read_text()
    with page.expect_download() as slow:
        page.get_by_role("button", name="report.zip").tap()
    assert slow.value.path().read_bytes().startswith(b"PK")

    correct(other := rig.phone(), NAME, "play_on", call=GOAL).raise_for_status()
    assert other.get(slow.value.url).status_code == 409
    page.locator("#sheet").get_by_role("link", name="Download").tap()
    again = page.locator("#sheet").get_by_role("button", name="Make it again")
    expect(again).to_be_visible()
    expect(page.get_by_role("link", name="Download")).to_have_count(0)
    with page.expect_download(lambda download: download.url != slow.value.url) as remade:
        again.tap()
    with zipfile.ZipFile(remade.value.path()) as archive:
        assert score_in(Path(archive.extract("match/match.db", tmp_path)).parent) == [1, 0]

    go_to(page, "See the report")
    expect(score(page)).to_have_text(["1", "0"])
    page.go_back()
    press(page, "Delete…")
    press(page, "Cancel")
    page.get_by_role("link", name="More").tap()
    assert folder.exists()
    press(page, "Delete…")
    press(page, "Delete it")
    expect(page.locator("#empty")).to_be_visible()
    assert not folder.exists()


def test_a_video_is_sent_fails_is_tried_again_and_arrives_with_the_page_closed(rig, phones, tmp_path):
    measures = json.loads((CLIPS / "measures.json").read_text())
    rig.library.home.prepare()
    rig.library.home.table.write_bytes(plain()[2])
    page = phones.open(rig.served.invitation().url)
    go_to(page, "Review a video")
    # Playwright would fill a hidden input, before the script that listens to it has loaded.
    expect(page.get_by_label("The referee")).to_be_visible()
    parts = {"part 10 é.mp4": "goal.mp4", "part 9.mp4": "setup.mp4"}
    page.get_by_label("Choose the video").set_input_files(
        [shutil.copy(CLIPS / clip, tmp_path / name) for name, clip in parts.items()]
    )
    expect(page.locator("#chosen bdi")).to_have_text(["part 9.mp4", "part 10 é.mp4"])
    page.get_by_label("The referee").check()
    page.get_by_label("Home team").fill("Bath")
    page.get_by_label("Away team").fill("Sale")
    page.get_by_label("Minutes a half").fill("7,5")
    press(page, "Review it")
    expect(page.locator("#work .failed")).to_contain_text("640")

    page.reload()
    go_to(page, "Try again")
    expect(page.locator("#failure")).to_contain_text("640")
    page.get_by_label("Learn it from the video").check()
    fill_in_sizes(page, measures)
    press(page, "Review it")
    expect(page.locator("#work progress")).to_be_visible()
    page.goto("about:blank")
    [name] = until(rig.library.repository.names)
    assert rig.library.history(name).rules.choices.settings == {"half_minutes": 7.5}

    page.goto(f"{rig.site}/matches")
    expect(page.locator("#matches .badge")).to_have_text(["Bath", "Sale"])
    go_to(page, "Review a video")
    expect(page.get_by_label("Length")).to_have_value(str(measures["length"]))
    go_to(page, "Library")
    expect(page.locator("#work").get_by_text("0\N{EN DASH}1", exact=True)).to_have_css(
        "white-space", "nowrap"
    )
    go_to(page, "See the report")
    expect(page.locator("video").first).not_to_have_js_property("readyState", 0)

    number = next(each.number for each in rig.library.history(name).calls if each.corrections)
    said = {"number": number, "verdict": {"call": "nothing", "team": None, "note": ""}}
    bundle = page.request.post(f"{rig.site}/api/matches/{name}/disputes", data=said)
    assert bundle.body().startswith(b"PK"), bundle.text()
    assert f"Bath-v-Sale-dispute-{number}.zip" in bundle.headers["content-disposition"]


def test_a_rugby_video_is_checked_resumed_and_keeps_its_own_details_and_failure(tmp_path, phones):
    home, video = tmp_path / "home", tmp_path / "final.mp4"
    video.write_bytes(content := b"no video" * 20_000)
    sizes = {"length": "1220,5", "width": "72 cm", "camera-height": "4ft"}
    with without_a_camera(home) as rig:
        page = phones.open(rig.served.invitation().url)
        go_to(page, "Review a video")
        show_more_measurements(page)
        page.get_by_label("Rugby", exact=True).check()
        expect(page.get_by_label("Between the posts")).to_be_visible()
        expect(page.get_by_text("On an iPhone")).to_be_visible()
        page.get_by_label("Choose the video").set_input_files(video)
        page.get_by_label("Home team").fill("Bath")
        fill_in_sizes(page, sizes | {"length": 122})
        press(page, "Review it")
        expect(page.locator("#failure")).to_contain_text("not centimetres")
        fill_in_sizes(page, sizes | {"width": "<b>wide"})
        press(page, "Review it")
        expect(page.locator("#failure")).to_contain_text(re.compile("“Width” must be a length .* '<b>wide'"))
        assert rig.library.repository.uploads() == []

        page.route("**/videos?*", lambda route: route.abort())
        fill_in_sizes(page, sizes)
        page.get_by_text("If the video plays too fast").tap()
        page.get_by_label("Times slower").fill("2,5")
        page.locator("#details").evaluate("form => { form.requestSubmit(); form.requestSubmit(); }")
        expect(page.locator("#sending-words")).to_contain_text("The connection broke")
        [upload] = rig.library.repository.uploads()
        with (
            page.expect_request(lambda request: "offset_bytes=100000" in request.url),
            suppress(InputError),
            upload.receiving("", len(content), 0) as write,
        ):
            write(content[:100_000])
        press(page, "Cancel")
        go_to(page, "Library")
        page.reload()
        page.unroute("**/videos?*")
        go_to(page, "Carry on")
        expect(page.locator("#failure")).to_contain_text("Choose the same video again")
        page.get_by_label("Choose the video").set_input_files(video)
        with page.expect_request(lambda request: "offset_bytes=100000" in request.url):
            press(page, "Review it")
        expect(page.locator("#work .failed")).to_contain_text("final.mp4")
        failure = page.locator("#work .failed").inner_text()
        assert [each.read_bytes() for each in upload.videos] == [content]
        assert upload.notes.details["fixture"]["rules"] == default_rules(Game.RUGBY)
        assert upload.notes.details["slowed"] == 2.5

    with without_a_camera(home) as rig:
        page = phones.open(rig.served.invitation().url)
        expect(page.locator("#work .failed")).to_have_text(failure)
        go_to(page, "Review a video")
        page.get_by_label("Home team").fill("Another")
        page.get_by_label("Length").fill("999")
        go_to(page, "Library")
        go_to(page, "Try again")
        expect(page.get_by_label("Home team")).to_have_value("Bath")
        expect(page.get_by_label("Length")).to_have_value("1220.5")
        expect(page.get_by_label("Camera height")).to_have_value("1219.2")
        expect(page.get_by_label("Rugby", exact=True)).to_be_checked()
        go_to(page, "Library")
        press(page, "Discard…")
        assert rig.library.repository.uploads() == [upload]
        press(page, "Discard it")
        expect(page.locator("#work li")).to_have_count(0)
        assert [each.name for each in rig.library.repository.bin()] == ["final.mp4"]


@pytest.mark.usefixtures("in_the_dark")
def test_the_live_page_leads_to_the_report_and_follows_its_corrections(tmp_path, phones):
    with at_the_table(tmp_path) as rig:
        phone = rig.phone()
        _, goal = begin_with_a_goal(rig, phone)
        page, television = phones.open(rig.served.invitation().url), phones.open(f"{rig.site}/tv")
        blow_for_full_time(phone)
        go_to(page, "See the report")
        open_call(page, goal)
        press(page, "Give it to Sale")
        expect(score(page)).to_have_text(["0", "1"])
        expect(points(television)).to_have_text(["0", "1"])
        go_to(page, "All matches")
        go_to(page, "Referee")
        expect(points(page)).to_have_text(["0", "1"])
