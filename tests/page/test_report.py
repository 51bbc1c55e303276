"""The report in Chromium, at phone size: from a disk, from an e-mail, and with a stand-in for the server."""

import json
import re
import shutil
from dataclasses import replace
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from referee.events import ViewBack, ViewLost
from referee.output.report import POLICY, ServedAt, report_page
from referee.store.layout import REPORT
from referee.store.record import read_record
from referee.store.reel import Reel, read_reel
from referee.table.blindness import Blindness
from referee.table.pieces import Team
from tests.output.recorded import football, history_of
from tests.page.rig import PHONE, press

KNOCK_ON = re.compile(r"Knock-on: the gap was 5[45] mm\. Scrum to claret\.")
"""It is labelled 54.8 mm."""
NAMES = {Team.HOME: "</script><img src=x>", Team.AWAY: "W" * 22 + "\"'"}


@pytest.fixture
def reviewed(review_of):
    """A pass, and then a knock-on."""
    folder, _ = review_of("rugby-pi/knock_on")
    return folder, read_record(folder / "match.db", pytest.fail)


@pytest.fixture
def alone(reviewed, tmp_path):
    """The page without its folder, as a phone opens an attachment."""
    return shutil.copy(reviewed[0] / REPORT, tmp_path / REPORT).as_uri()


def staged():
    """Calls 1 to 5: a miss, a goal to away, ten seconds of dark, and a question whether the ball was out."""
    match = football(names=NAMES, a9=(-370, 0)).flick("h9", nearest_mm=30)
    match.move(ball=(-400, 0)).flick("a9", "ball", ball=(-630, 0))
    match.send(ViewLost(match.wait(3), Blindness.DARK)).send(ViewBack(match.wait(10), match.layout, True))
    return match.move(ball=(0, 0)).flick("h9", "ball", ball=(100, 410.4)).tick(5)


def shown(page):
    return page.locator("#list > li:visible")


def choose(page, **filters):
    for label, option in filters.items():
        page.get_by_label(label.capitalize(), exact=True).select_option(label=option)


def scrub_to(page, t):
    page.get_by_label("Time in the match").evaluate(
        "(range, t) => { range.value = t; range.dispatchEvent(new Event('input')); }", t
    )


def picture_in(call):
    """What the clip shows once it has got to the frame that was asked for."""
    video = call.locator("video")
    expect(video).to_have_js_property("seeking", False)
    expect(video).to_have_js_property("readyState", 4)
    return video.screenshot()


def fits_the_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_a_call_is_found_stepped_through_and_followed_to_the_film(reviewed, phones):
    folder, history = reviewed
    page, asked = phones.open("about:blank"), []
    page.on("request", lambda request: asked.append(request.url))
    page.on(
        "requestfailed", lambda request: "ABORTED" in request.failure or phones.complaints.append(request)
    )
    page.goto((folder / REPORT).as_uri())
    expect(shown(page)).to_have_count(2)
    choose(page, closeness="Close calls")
    expect(shown(page)).to_contain_text([KNOCK_ON])
    expect(shown(page)).to_have_count(1)

    call, clip = shown(page), read_reel(folder).clip(history.call(2).call)
    call.locator("summary").tap()
    expect(call.locator("img")).to_have_js_property("naturalWidth", 800)
    press(page, "Deciding frame")
    expect(call.locator("output")).to_contain_text(f"Frame {clip.decisive + 1} of {len(clip.times)}")
    deciding = picture_in(call)
    press(page, "Back a frame")
    one_before = picture_in(call)
    page.keyboard.press("ArrowLeft")
    expect(call.locator("output")).to_contain_text(f"0:{clip.times[clip.decisive - 2]:05.2f}")
    assert len({deciding, one_before, picture_in(call)}) == 3
    press(page, "Forward a frame")
    assert picture_in(call) == one_before
    press(page, "Play the slow motion")
    expect(call.locator("output")).to_contain_text(f"Frame {len(clip.times)} of")
    press(page, "Close-up")
    expect(call.locator("video")).to_be_hidden()

    press(page, "Watch it")
    film = page.get_by_label("Film of the match")
    expect(film).to_be_in_viewport()
    assert film.evaluate("film => film.played.length ? film.played.start(0) : film.currentTime") > 2
    expect(page.locator("#now-call")).to_have_text(KNOCK_ON)
    expect(call).to_have_attribute("aria-current", "true")
    assert film.evaluate("film => film.currentTime") >= history.call(2).call.t
    assert fits_the_phone(page)
    assert all(url.startswith(folder.as_uri()) for url in asked)


def test_without_its_folder_the_page_draws_what_it_cannot_show(alone, phones):
    page = phones.open(f"{alone}#call-2")
    call = page.locator("#call-2")
    expect(call.get_by_text("The clip cannot be played here")).to_be_in_viewport()
    expect(call.locator(".cloth .ring")).to_be_in_viewport()
    expect(page.get_by_text("The film cannot be played here")).to_be_visible()
    press(page, "Watch it")
    expect(page.get_by_label("Plan of the match")).to_be_in_viewport()
    expect(page.locator("#now-call")).to_have_text(KNOCK_ON)


def test_with_no_script_it_can_still_be_read(alone, phones):
    page = phones.open(alone, {**PHONE, "java_script_enabled": False})
    expect(page.get_by_role("heading", level=1)).to_contain_text("Claret")
    page.locator("#call-2 summary").tap()
    for words in ("the limit is two inches", "give or take", "If your receiver touches the ball"):
        expect(page.locator("#call-2").get_by_text(words)).to_be_visible()
    exhibit = page.locator("#call-2 .exhibit")
    expect(exhibit.locator(".ring")).to_be_visible()
    expect(page.get_by_role("row", name="Knock-ons")).to_have_text("1 Knock-ons 0")
    expect(page.get_by_role("img", name="Heat map")).to_have_count(3)
    expect(page.get_by_role("button")).to_have_count(0)


def test_the_plan_plays_with_the_score_and_says_what_was_not_seen(phones, tmp_path):
    (tmp_path / REPORT).write_text(report_page(history_of(staged()), Reel()), "utf-8")
    page = phones.open((tmp_path / REPORT).as_uri())
    expect(page.locator("h1 bdi")).to_have_text(list(NAMES.values()))
    assert fits_the_phone(page)
    ball = page.locator("#pieces [href='#plan-ball']")
    expect(ball).to_have_attribute("transform", "translate(0.0 0.0) rotate(0)")

    scrub_to(page, 6)
    expect(ball).to_have_attribute("transform", "translate(-630.0 0.0) rotate(0)")
    expect(page.locator("#now-score")).to_have_text("0\N{EN DASH}1")
    scrub_to(page, 12)
    expect(page.locator("#veil")).to_have_text("The referee could not see: it was too dark.")
    expect(ball).to_have_count(0)

    page.get_by_label("Speed").select_option("16")
    page.locator("#shots a").tap()
    expect(ball).to_have_attribute("transform", "translate(100.0 -410.0) rotate(0)")
    expect(page.get_by_role("button", name="Play the match")).to_be_in_viewport()

    choose(page, team=NAMES[Team.AWAY], kind="Scores")
    expect(shown(page)).to_have_count(1)
    press(page, "Previous call")
    expect(page.locator("#now-call")).to_contain_text("Goal to")
    page.get_by_role("link", name="1 open question").tap()
    expect(shown(page)).to_contain_text(["Out?"])


def test_one_film_follows_another_and_the_plan_fills_the_gap(reviewed, phones):
    folder, _ = reviewed
    [film] = read_reel(folder).films
    films = (replace(film, from_t=2.0, to_t=6.0), replace(film, from_t=18.0, to_t=24.0))
    (folder / "two.html").write_text(report_page(history_of(staged()), Reel(films)), "utf-8")
    page = phones.open((folder / "two.html").as_uri())
    video = page.get_by_label("Film of the match")
    scrub_to(page, 21)
    expect(video).to_have_js_property("currentTime", 3)
    scrub_to(page, 5.9)
    page.get_by_label("Speed").select_option("0.25")
    press(page, "Play the match")
    expect(page.get_by_text("This part of the match was not filmed")).to_be_visible()
    expect(video).to_be_hidden()
    scrub_to(page, 17.9)
    expect(video).to_be_visible()
    expect(video).to_have_js_property("paused", False)


class StandIn:
    """Answers every request of the page's, so that none leaves the browser."""

    def __init__(self, page):
        self.match, self.posted, self.refusal = staged(), [], None
        page.route("**/*", self._answer)
        page.goto("http://referee.test/matches/final/")

    def _answer(self, route):
        *_, name, action = urlparse(route.request.url).path.split("/")
        if route.request.method == "GET":
            page = report_page(history_of(self.match), Reel(), ServedAt(name))
            return route.fulfill(
                body=page, content_type="text/html", headers={"Content-Security-Policy": POLICY}
            )
        self.posted.append(said := json.loads(route.request.post_data))
        if self.refusal:
            return route.fulfill(status=409, json={"error": self.refusal})
        if action == "corrections":
            assert said["revision"] == history_of(self.match).revision
            score = tuple(said["score"]) if "score" in said else None
            self.match.say(said["input"], call=said.get("call"), score=score)
        return route.fulfill(json={"name": "again", "revision": history_of(self.match).revision})


def test_a_served_match_is_corrected_in_place_disputed_and_judged_again(phones):
    page = phones.open("about:blank")
    server = StandIn(page)
    choose(page, kind="Scores")
    shown(page).locator("summary").tap()
    server.refusal = "This match has been corrected since you opened it."
    press(page, "Disallow it")
    expect(page.get_by_role("alert")).to_have_text(server.refusal)

    server.refusal = None
    press(page, "Disallow it")
    expect(page.locator("#notice")).to_contain_text("Corrected.")
    expect(page.locator(".points")).to_have_text(["0", "0"])
    expect(page.get_by_label("Kind", exact=True)).to_have_value("score")
    expect(page.locator("del#call-2")).to_be_in_viewport()
    expect(shown(page).locator("summary")).to_be_focused()

    press(page, "Save as a dispute")
    page.get_by_label("What you saw").fill("It hit the post.")
    with page.expect_download() as download:
        press(page, "Save the dispute")
    assert download.value.suggested_filename == "dispute-call-6.zip"
    verdict = {"call": "nothing", "team": None, "note": "It hit the post."}
    assert server.posted[-1] == {"number": 6, "verdict": verdict}

    press(page, "Restore the first call")
    expect(page.locator(".points")).to_have_text(["0", "1"])
    page.wait_for_load_state()
    expect(page.locator("del#call-6")).to_be_in_viewport()

    press(page, "Set the score")
    for name, points in zip(NAMES.values(), "32", strict=True):
        page.get_by_role("spinbutton", name=name).fill(points)
    press(page, "Save the score")
    expect(page.locator(".points")).to_have_text(["3", "2"])
    assert server.posted[-1]["score"] == [3, 2]

    press(page, "Judge again")
    page.get_by_role("radio", name="Strict").check()
    page.get_by_label("Golden goal").check()
    press(page, "Make the new match")
    expect(page).to_have_url("http://referee.test/matches/again/")
    assert server.posted[-1] == {"rules": "football", "options": ["golden-goal"], "level": "strict"}
