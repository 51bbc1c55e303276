"""The library's page, and the reports that it serves."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.app.live.rig import plain
from tests.page.rig import go_to, points, press
from tests.samples import FOOTAGE
from tests.web.rig import until, without_a_camera
from tests.web.stocking import (
    GOAL,
    NAME,
    QUESTION,
    at_the_table,
    begin_with_a_goal,
    blow_for_full_time,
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
    expect(page.locator("#pair-note")).to_contain_text("terminal")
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


def test_a_match_is_exported_opened_and_deleted_and_its_names_stay_text(rig, phones):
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

    go_to(page, "See the report")
    expect(score(page)).to_have_text(["2", "0"])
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
    page.get_by_label("Minutes a half").fill("7")
    press(page, "Review it")
    expect(page.locator("#work .failed")).to_contain_text("640")

    page.reload()
    go_to(page, "Try again")
    expect(page.locator("#failure")).to_contain_text("640")
    page.get_by_label("Learn it from the video").check()
    for label in ("Length", "Width", "Camera height"):
        page.get_by_label(label, exact=True).fill(str(measures[label.lower().replace(" ", "-")]))
    press(page, "Review it")
    expect(page.locator("#work progress")).to_be_visible()
    page.goto("about:blank")
    [name] = until(rig.library.repository.names)
    assert rig.library.history(name).rules.choices.settings == {"half_minutes": 7}

    page.goto(f"{rig.site}/matches")
    expect(page.locator("#matches .badge")).to_have_text(["Bath", "Sale"])
    go_to(page, "Review a video")
    expect(page.get_by_label("Length")).to_have_value(str(measures["length"]))
    go_to(page, "Library")
    go_to(page, "See the report")
    expect(page.locator("video").first).not_to_have_js_property("readyState", 0)

    number = next(each.number for each in rig.library.history(name).calls if each.corrections)
    said = {"number": number, "verdict": {"call": "nothing", "team": None, "note": ""}}
    bundle = page.request.post(f"{rig.site}/api/matches/{name}/disputes", data=said)
    assert bundle.body().startswith(b"PK"), bundle.text()
    assert f"Bath-v-Sale-dispute-{number}.zip" in bundle.headers["content-disposition"]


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
