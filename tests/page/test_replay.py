"""A filmed corner and free kick, which an assistant is asked about and then shows again."""

import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from referee.app.library import Library
from referee.store.settings import Manner
from referee.table.file import load_table
from referee.video.recording import Recording
from referee.web.server import serving
from tests.app.live.rig import Evening
from tests.page.rig import go_to, more, press
from tests.samples import FOOTAGE, table_file
from tests.web.rig import PATIENCE_S

TELEVISION = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    """A referee that has been shown every frame, however slow the machine, and now sees a still table."""
    evening = Evening(tmp_path_factory.mktemp("home"), calibrated=[load_table(table_file("football-webcam"))])
    session, played = evening.start().session, threading.Event()
    session.wait_for(session.set_manner(Manner(assistant=True)))

    def script():
        with Recording(FOOTAGE / "football-webcam/corner.mp4") as recording:
            for frame in recording:
                yield (last := frame.copy())
        for _ in range(30):
            yield (last := replace(last, t=last.t + 0.1))
        played.set()
        while True:
            time.sleep(0.05)
            yield None

    evening.feed.script = script()
    with ExitStack() as held:
        library = held.enter_context(closing(Library(session.home, session.signals.warn, session)))
        held.callback(session.close)
        (thread := threading.Thread(target=session.run, daemon=True)).start()
        held.callback(thread.join, PATIENCE_S)
        held.callback(session.stop)
        assert played.wait(5 * PATIENCE_S)
        yield held.enter_context(serving(library, "127.0.0.1", 0))


def test_an_assistant_shows_a_call_only_when_asked_and_can_be_made_a_referee(served, phones):
    page = phones.open(served.invitation().url)
    television = phones.open(f"http://127.0.0.1:{served.port}/tv", TELEVISION)
    expect(page.locator("#call-words")).to_have_text("Ask, and I will say what I saw.")
    expect(television.locator(".side .name")).to_have_count(2)
    for hidden in (page.locator("#prompt"), television.locator("#call-words")):
        expect(hidden).to_have_text("")
    for hidden in (page.locator("#plan .ghost"), television.locator(".has-ball")):
        expect(hidden).to_have_count(0)
    press(page, "Ref?")
    for screen in (page, television):
        expect(screen.locator("#call-words")).to_contain_text("free kick to red. I am sure.")
    expect(page.locator("#prompt")).to_contain_text("free kick")

    more(page, "Assistant, solo play…")
    page.locator("#sheet").get_by_role("radio", name="Referee").check()
    expect(page.locator("#ask-ref")).to_be_hidden()
    press(page, "Close")
    more(page)
    go_to(page, "Set-up")
    expect(page.get_by_role("radio", name="Referee Gives")).to_be_checked()


def test_a_call_is_replayed_on_every_screen_stepped_through_and_changed(served, phones):
    site = f"http://127.0.0.1:{served.port}"
    page, television = phones.open(served.invitation().url), phones.open(f"{site}/tv", TELEVISION)
    press(page, "Replay")
    expect(page.locator("#replay-words")).to_contain_text("ree kick to")
    expect(page.locator(".period")).to_contain_text("Paused")
    expect(television.get_by_alt_text("The replay")).to_be_hidden()
    television.get_by_role("link", name="Pair this one").click()
    television.get_by_label("The six-digit code").fill(served.pairing.guests_invitation().code)
    television.get_by_role("button", name="Pair", exact=True).click()
    television.wait_for_url(f"{site}/tv")

    press(page, "Last few seconds")
    for screen in (page, television):
        expect(screen.get_by_text("The last few seconds", exact=True)).to_be_visible()
        screen.get_by_alt_text("The replay").wait_for()
    press(page, "Back to the match")
    expect(television.locator("#replay-screen")).to_be_hidden()
    expect(page.locator(".period")).not_to_contain_text("Paused")

    press(page, "Calls")
    pictures = page.locator(".earlier img")
    expect(pictures.nth(1)).to_be_attached()
    for picture in pictures.all():
        picture.scroll_into_view_if_needed()
        picture.evaluate("picture => picture.decode()")
    page.get_by_role("button", name="Corner to").tap()
    press(page, "Replay this call")
    expect(page.locator("#replay-words")).to_contain_text("mm margin")
    press(page, "Close-up")
    expect(television.locator(".replay-label")).to_have_text("Close-up")
    page.get_by_role("slider", name="Frame").fill("4")
    press(page, "On a frame")
    for screen in (page, television):
        expect(screen.locator(".replay-label")).to_have_text("Frame 6")
    press(page, "Play")
    expect(television.locator(".replay-label")).to_have_text("Replay")

    first = page.locator("#replay-words .said").inner_text()
    page.locator("#replay").get_by_role("button", name="Other team").tap()
    expect(page.locator("#replay")).to_be_hidden()
    expect(page.locator(".period")).not_to_contain_text("Paused")
    press(page, "Calls")
    expect(page.locator(".earlier")).to_contain_text("Overruled")
    expect(page.locator(".earlier")).not_to_contain_text(first)
