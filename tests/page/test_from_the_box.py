"""A new referee, from pairing to the first declaration of a rugby match."""

import re

import pytest
from playwright.sync_api import expect

from referee.web.routes.setting_up import WIDEST_PX
from tests.page.rig import LiveReferee, go_to, more, press, show_more_measurements


@pytest.fixture(scope="module")
def live(browser, tmp_path_factory):
    live = LiveReferee("rugby-webcam/setup.mp4", tmp_path_factory.mktemp("home"))
    live.start()
    yield live
    live.kill()


def test_a_phone_pairs_by_the_link_and_invites_another_by_the_code(live, phones):
    first = phones.open(live.link)
    press(first, "Invite")
    assert "key=" not in first.url
    first.get_by_alt_text("QR code").evaluate("picture => picture.decode()")
    code = first.locator(".code").inner_text()

    second = phones.open(live.url)
    second.get_by_label("The six-digit code").fill(f"{(int(code) + 1) % 1_000_000:06}")
    press(second, "Pair")
    expect(second.locator("#pair-note")).to_contain_text("code")
    expect(second.locator("#setup")).to_be_hidden()
    second.get_by_label("The six-digit code").fill(f"{code[:3]} {code[3:]}")
    with second.expect_response("**/api/jobs"):
        press(second, "Pair")
    expect(second.locator("#pairing")).to_be_hidden()
    expect(second.locator("#setup, #match").locator("visible=true")).to_have_count(1)
    expect(second.locator("#setup-invite")).to_be_hidden()


def options_explain_their_conflicts(page):
    page.get_by_text("Options: none").tap()

    def option(name):
        return page.get_by_role("checkbox", name=re.compile(f"^{name}"))

    expect(option("Moving tackles")).to_have_accessible_name(re.compile("Needs “Carrying”"))
    option("Carrying").check()
    option("Standing tackles").check()
    expect(option("Moving tackles")).to_be_disabled()
    expect(option("Moving tackles")).to_have_accessible_name(re.compile("Not with “Standing tackles”"))
    option("Carrying").uncheck()
    expect(option("Standing tackles")).not_to_be_checked()


def test_calibrating_and_kicking_off(live, phones):
    page = phones.open(live.link)
    expect(page.locator("#advice li").first).to_be_visible()
    go_to(page, "Table")
    expect(page.locator("#tape input:visible")).to_have_count(1)
    page.get_by_label("Length").fill("121")
    press(page, "Calibrate")
    expect(page.locator("#verdict")).to_contain_text("not centimetres or inches")

    page.get_by_label("Length").fill(f"{live.measures['length'] / 10}cm".replace(".", ","))
    show_more_measurements(page)
    page.get_by_label("Football", exact=True).check()
    page.get_by_text("More measurements").tap()
    press(page, "Calibrate")
    expect(page.locator("#verdict")).to_contain_text("Choose “Rugby”")
    expect(page.get_by_alt_text("What the referee found")).to_have_js_property("naturalWidth", WIDEST_PX)

    page.get_by_label("Recognise the game").check()
    with page.expect_response(re.compile("overlay=1")) as overlay:
        press(page, "Calibrate")
    assert overlay.value.ok
    expect(page.locator("#verdict")).to_contain_text("Ready for rugby")
    expect(page.locator("#verdict")).to_contain_text(f"by {live.measures['width']} mm")
    expect(page.get_by_alt_text("What the referee found")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Length")).to_have_value(str(live.measures["length"]))

    go_to(page, "Next: teams")
    page.get_by_label("Home team").fill("Rovers")
    page.get_by_label("Minutes a half").fill("7")
    options_explain_their_conflicts(page)
    press(page, "Start the match")
    expect(page.locator(".side.home .name")).to_have_text("Rovers")
    expect(page.locator(".period")).to_contain_text("of 7:00")
    expect(page.locator("#plan .ball")).to_have_count(1)
    expect(page.locator("#plan .markings .goal")).to_have_count(2)

    more(page, "Invite")
    expect(page.locator(".code")).to_be_visible()
    guest = phones.open(page.request.get(f"{live.url}/api/invite").json()["url"])
    more(guest)
    expect(guest.get_by_role("button", name="Turn the plan")).to_be_visible()
    expect(guest.get_by_role("button", name="Invite")).to_have_count(0)
    press(page, "Close")

    more(page, "Rovers")
    press(page, "Rovers: Passing")
    expect(page.locator("#prompt")).to_have_text("Rovers: pass")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
