"""A football match on a table where nothing moves, so that every call is one that a test brought about."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from tests.page.rig import PHONE, LiveReferee, Phones, go_to, more, points, press, type_measures

TELEVISION = {"viewport": {"width": 1280, "height": 720}}
HOSTILE = "<img src=x onerror=a()>"
HALF_MINUTES = itertools.count(30)
"""Each match has its own length, by which a test knows that the phone is showing it."""


@pytest.fixture(scope="module")
def live(browser, tmp_path_factory):
    """At the lowest rate, since every frame is the same, and each must be encoded."""
    live = LiveReferee("football-webcam/setup.mp4", tmp_path_factory.mktemp("home"), "--fps=15")
    live.start()
    yield live
    live.kill()


@pytest.fixture(scope="module")
def phone(browser, live):
    phones = Phones(browser)
    page = phones.open(live.link)
    type_measures(page, live.measures)
    press(page, "Calibrate")
    expect(page.locator("#verdict")).to_contain_text("Ready for football")
    yield page
    phones.close()
    assert phones.complaints == []


@pytest.fixture
def page(live, phone):
    """The phone, at the start of a new match."""
    minutes = next(HALF_MINUTES)
    fixture = {"names": {"home": "Bath", "away": "Sale"}, "numbers": {"half_minutes": minutes}}
    phone.request.post(f"{live.url}/api/match", data={"fixture": fixture}, headers={"Origin": live.url})
    expect(phone.locator(".period")).to_contain_text(f"of {minutes}:00")
    expect(phone.locator("#call-words")).to_have_text("No calls yet.")
    expect(phone.locator("#plan .ball")).to_have_count(1)
    return phone


def boxes(page):
    return page.locator("#match > *").evaluate_all("rows => rows.map(row => row.getBoundingClientRect())")


def test_an_appeal_is_asked_answered_and_overruled_and_nothing_moves(page):
    before = boxes(page)
    more(page, "Bath")
    expect(page.locator("#prompt")).to_contain_text("Bath: play")
    more(page, "Appeal…", "Handball")
    expect(page.locator("#call-words")).to_contain_text("Handball?")
    assert boxes(page) == before

    press(page, "Yes")
    expect(page.locator("#answers")).to_be_hidden()
    expect(page.locator("#call-words")).to_contain_text("to Sale")
    expect(page.locator("#call-facts")).to_contain_text("F39 · Handball")
    expect(page.locator("#plan .ghost")).not_to_have_count(0)
    press(page, "Other team")
    expect(page.locator("#call-words")).to_contain_text("to Bath")
    expect(page.locator(".has-ball .name")).to_have_text("Bath")
    assert boxes(page) == before


def cut_off(page):
    """The words on the match screen or the open sheet that do not fit their box."""
    return page.locator("#match *:not(svg *), #sheet-body *").evaluate_all(
        """all => all
        .filter(box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 2)
        .filter(box => getComputedStyle(box).overflow != "visible" || box.matches("button, .row, #prompt"))
        .map(box => box.innerText)"""
    )


def test_on_a_small_phone_no_label_is_cut_off_and_no_notice_covers_the_score(live, page, phones):
    names = {"home": "Wolverhampton Wanderers", "away": "Borussia Mönchengladbach"}
    fixture = {"names": names, "rules": "fistf"}
    page.request.post(f"{live.url}/api/match", data={"fixture": fixture}, headers={"Origin": live.url})
    small = phones.open(live.link, PHONE | {"viewport": {"width": 320, "height": 568}})
    more(small, "Retake")
    expect(small.locator("#toast")).to_have_text("That does not apply now.")
    score = small.locator("#scoreboard").bounding_box()
    assert small.locator("#toast").bounding_box()["y"] > score["y"] + score["height"]
    more(small, names["home"])
    expect(small.locator("#prompt")).to_contain_text("play")
    more(small, "Appeal…")
    expect(small.get_by_role("button", name="Foul by the keeper")).to_be_visible()
    expect(small.get_by_role("button", name="Keeper moved early")).to_have_count(0)
    assert cut_off(small) == []
    press(small, "Foul by the keeper")
    press(small, "Yes")
    expect(small.locator("#call-facts")).to_contain_text("S41 · ")
    assert cut_off(small) == []


def test_a_solo_player_declares_and_appeals_without_saying_for_whom(page):
    more(page, "Assistant, solo play…")
    page.locator("#sheet").get_by_label("Solo play").check()
    press(page, "Close")
    more(page, "Sale")
    expect(page.locator("#prompt")).to_contain_text("Sale: play")
    press(page, "Onside flick")
    expect(page.locator("#prompt")).to_have_text("Sale: flick a figure onside")
    more(page, "Appeal…")
    expect(page.get_by_role("button", name="Handball")).to_be_visible()
    expect(page.get_by_text("Who is appealing?")).to_have_count(0)
    press(page, "Handball")
    press(page, "Yes")
    expect(page.locator("#call-words")).to_contain_text("to Bath")
    more(page, "Assistant, solo play…")
    with page.expect_response("**/api/manner"):
        page.locator("#sheet").get_by_label("Solo play").uncheck()
    press(page, "Close")


def test_two_phones_and_the_television_agree_and_one_that_lost_touch_catches_up(live, page, phones):
    other, television = phones.open(live.link), phones.open(f"{live.url}/tv", TELEVISION)
    more(page, "Award…", "Goal")
    for screen in (page, other, television):
        expect(points(screen)).to_have_text(["1", "0"])
        expect(screen.locator("#call-words")).to_contain_text("Goal to Bath")
    expect(television.get_by_role("button")).to_have_count(0)

    other.context.set_offline(True)
    expect(other.locator("#lost")).to_be_visible()
    press(page, "Undo")
    expect(points(television)).to_have_text(["0", "0"])
    expect(points(other)).to_have_text(["1", "0"])
    other.context.set_offline(False)
    expect(points(other)).to_have_text(["0", "0"])
    expect(other.locator("#lost")).to_be_hidden()


def test_an_earlier_call_is_overruled_and_restored(page):
    more(page, "Award…", "Goal")
    expect(points(page)).to_have_text(["1", "0"])
    more(page, "Sale")
    expect(page.locator("#call-words")).to_contain_text("Sale to play")
    press(page, "Calls")
    page.get_by_role("button", name="Goal to Bath").tap()
    page.locator("#sheet").get_by_role("button", name="Other team").tap()
    expect(points(page)).to_have_text(["0", "1"])
    press(page, "Calls")
    page.get_by_role("button", name="Goal to Sale").tap()
    press(page, "Restore the first call")
    expect(points(page)).to_have_text(["1", "0"])


def test_undo_reverses_exactly_the_last_action(page):
    more(page, "Award…", "Goal")
    expect(points(page)).to_have_text(["1", "0"])
    press(page, "Pause")
    expect(page.locator("#prompt")).to_have_text("Paused")
    expect(page.locator("#call-words")).to_contain_text("Goal to Bath")
    press(page, "Other team")
    expect(points(page)).to_have_text(["0", "1"])
    press(page, "Undo")
    expect(points(page)).to_have_text(["1", "0"])
    press(page, "Undo")
    expect(page.locator("#prompt")).not_to_have_text("Paused")
    expect(points(page)).to_have_text(["1", "0"])

    more(page, "Score…")
    page.get_by_label("Bath", exact=True).fill("2")
    page.get_by_label("Sale", exact=True).fill("3")
    press(page, "Set the score")
    expect(points(page)).to_have_text(["2", "3"])
    expect(page.locator("#call-words")).to_have_text("Corrected.")
    expect(page.locator("#overrules button:enabled")).to_have_text(["Undo"])
    press(page, "Undo")
    expect(points(page)).to_have_text(["1", "0"])


def test_a_match_is_given_a_missed_goal_and_another_name_and_is_ended_at_half_time(live, page, phones):
    television = phones.open(f"{live.url}/tv", TELEVISION)
    press(page, "Pause")
    press(page, "Resume")
    press(page, "More")
    press(page, "Retake")
    expect(page.locator("#toast")).to_have_text("That does not apply now.")
    expect(television.locator("#call-words")).to_have_text("")

    more(page, "Bath")
    expect(page.locator("#prompt")).to_contain_text("Bath: play")
    more(page, "Missed score…")
    page.get_by_role("radio", name="Sale").check()
    page.get_by_label("Minutes", exact=True).fill("50")
    press(page, "Add it")
    expect(page.locator("#toast")).to_contain_text("before the match began")
    page.get_by_label("Minutes", exact=True).fill("0")
    press(page, "Add it")
    expect(points(page)).to_have_text(["0", "1"])
    expect(page.locator("#prompt")).to_contain_text("Bath: play")

    more(page, "Rename a team…", "Sale")
    page.get_by_label("New name").fill("Zoë")
    press(page, "Rename")
    for screen in (page, television):
        expect(screen.locator("#call-words")).to_contain_text("Goal to Zoë")

    more(page, "End the period", "End it")
    expect(television.locator(".period")).to_have_text("Half time")
    expect(page.locator("#overrules button:enabled")).to_have_text(["Undo", "Play on"])
    more(page, "End the match", "End it")
    expect(television.locator("#call-words")).to_have_text("Full time; won by Zoë.")
    expect(page.locator("#overrules button:enabled")).to_have_text(["Undo"])
    press(page, "Undo")
    expect(television.locator("#call-words")).to_contain_text("Half time")
    press(page, "Play on")
    expect(television.locator(".period")).to_contain_text("First half")
    expect(television.locator("#call-words")).not_to_contain_text("time")


def test_the_match_goes_on_after_the_referee_is_killed(live, page):
    more(page, "Score…")
    page.get_by_label("Sale", exact=True).fill("12")
    press(page, "Set the score")
    expect(points(page)).to_have_text(["0", "12"])
    live.kill()
    expect(page.locator("#lost")).to_be_visible()

    live.start()
    expect(page.locator("#lost")).to_be_hidden()
    more(page, "Award…", "Goal")
    expect(points(page)).to_have_text(["1", "12"])


def test_measure_gives_the_gap_of_the_figure_that_is_tapped(live, page):
    press(page, "Measure")
    expect(page.locator("#caption")).to_contain_text("Tap a figure")
    expect(page.locator("#plan .offside")).to_have_count(1)
    furthest = page.request.get(f"{live.url}/api/measure").json()["gaps"][-1]
    pieces = page.request.get(f"{live.url}/api/board").json()["match"]["pieces"]
    piece = next(piece for piece in pieces if piece["name"] == furthest["piece"])
    spot = page.locator("#plan").evaluate(
        "(plan, {x, y}) => new DOMPoint(x, -y).matrixTransform(plan.getScreenCTM()).toJSON()", piece
    )
    page.touchscreen.tap(spot["x"], spot["y"])
    expect(page.locator("#caption")).to_have_text(re.compile(r"mm to the ball$"))
    shown_mm = float(page.locator("#caption").inner_text().split()[0])
    assert shown_mm == pytest.approx(furthest["gap_mm"], abs=2)
    press(page, "Measure")
    expect(page.locator("#plan .offside")).to_have_count(0)


def test_full_time_offers_the_next_match_in_one_tap(page):
    more(page, "Clock…")
    page.get_by_label("Second half").check()
    page.get_by_label("Minutes played").fill("3")
    press(page, "Set the clock")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^[34]:\d\d$"))
    more(page, "End the period", "End it")
    expect(page.locator("#prompt")).to_contain_text("Full time")
    press(page, "Next match")
    expect(page.get_by_role("timer")).to_have_text("0:00")
    expect(page.locator("#prompt")).to_contain_text("Bath")


def test_abandoning_is_confirmed_and_a_hostile_name_stays_text(live, page, phones):
    more(page)
    go_to(page, "Set-up")
    page.get_by_label("Home team").fill(HOSTILE)
    press(page, "Start the match")
    press(page, "Cancel")
    assert page.request.get(f"{live.url}/api/board").json()["match"]["teams"]["home"]["name"] == "Bath"
    press(page, "Start the match")
    press(page, "Abandon it")
    more(page, HOSTILE)
    for screen in (page, phones.open(f"{live.url}/tv", TELEVISION)):
        expect(screen.locator(".side.home .name")).to_have_text(HOSTILE)
        expect(screen.locator("#call-words")).to_contain_text(HOSTILE)
        expect(screen.locator("[onerror]")).to_have_count(0)


def test_more_leads_to_the_table_card_of_this_match(page):
    minutes = re.search(r"of (\d+):00", page.locator(".period").inner_text())[1]
    more(page)
    with page.expect_popup() as opened:
        go_to(page, "Table card")
    expect(opened.value.locator("#match")).to_contain_text(f"2 x {minutes} min")
    opened.value.close()
    press(page, "Close")


def test_the_volume_is_kept(page):
    more(page)
    go_to(page, "Sound and lights")
    with page.expect_response("**/api/manner") as kept:
        page.get_by_label("Volume").fill("35")
    assert kept.value.json()["volume"] == 0.35


def test_dragged_corners_are_where_the_referee_looks(live, page):
    found = page.request.get(f"{live.url}/api/board").json()["table"]["corners"]
    more(page)
    go_to(page, "Set-up")
    go_to(page, "Table")
    with page.expect_response("**/api/picture.jpg?whole=1"):
        press(page, "Mark the corners")
    frame = page.locator("#frame").bounding_box()
    # Each handle goes to the next corner round, by way of the middle so that none lands on another.
    middles = [(0.3 + 0.4 * (index % 2), 0.35 + 0.3 * (index // 2)) for index in range(4)]
    wanted = [*found[1:], found[0]]
    for places in (middles, wanted):
        for handle, (x, y) in zip(page.locator("#corners button").all(), places, strict=True):
            handle.hover()
            page.mouse.down()
            page.mouse.move(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"])
            page.mouse.up()
    with page.expect_response("**/api/calibrate") as calibrated:
        press(page, "Calibrate")
    assert calibrated.value.ok
    sent = calibrated.value.request.post_data_json["corners"]
    assert sent == [pytest.approx(corner, abs=0.01) for corner in wanted]
    expect(page.locator("#verdict")).to_contain_text("Ready for football")
