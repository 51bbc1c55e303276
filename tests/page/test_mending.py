"""Finishing and mending a stored match, choosing among its judgements, and the bin."""

import pytest
from playwright.sync_api import expect

from referee.rulebook.choosing import RuleFlags
from referee.store.layout import RECORD
from referee.store.record import save_record
from referee.store.repository import MatchRepository
from referee.table import Team
from tests.output.recorded import football, rugby
from tests.page.rig import PHONE, follow, go_to, press
from tests.web.rig import without_a_camera
from tests.web.stocking import NAME, stock


@pytest.fixture
def rig(tmp_path):
    with without_a_camera(tmp_path) as rig:
        yield rig
    assert rig.warnings == []


def as_owner(rig, phones):
    return phones.open(rig.served.invitation().url)


def as_guest(rig, phones):
    return phones.open(rig.served.pairing.guests_invitation().url)


def test_a_report_is_given_a_missed_try_and_another_name_and_is_ended(rig, phones):
    match = rugby().tick(1).say("award", "home", award="drop_goal").tick(100)
    save_record(match.umpire.writer, rig.library.home.matches / NAME / RECORD)
    page = as_owner(rig, phones)
    follow(page.locator(".match .team").first)
    page.get_by_label("Time in the match").fill("72.5")
    press(page, "Add a missed score at this moment")
    expect(page.get_by_label("Seconds", exact=True)).to_have_value("12.5")
    page.get_by_role("radio", name="Blue").check()
    page.get_by_label("Minutes", exact=True).fill("9")
    press(page, "Add it")
    expect(page.get_by_role("alert")).to_contain_text("The replay ends at 1:4")
    page.get_by_label("Minutes", exact=True).fill("1")
    press(page, "Add it")
    expect(page.locator("#notice")).to_contain_text("Added.")
    expect(page.locator("#now-call")).to_contain_text("Try to blue")
    expect(page.locator(".ticks .score")).to_have_count(2)
    expect(page.locator("#call-2 .exhibit")).to_have_count(0)
    expect(page.get_by_role("row", name="Tries")).to_have_text("0 Tries 1")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    subtitles = page.request.get(f"{rig.site}/api/matches/{NAME}/exports/subtitles").text()
    assert "Try to blue" in subtitles.partition("00:01:12,500 -->")[2]

    press(page, "Rename a team")
    page.get_by_role("radio", name="Blue").check()
    page.get_by_label("New name").fill("Red")
    press(page, "Rename")
    expect(page.get_by_role("alert")).to_contain_text("different names")
    page.get_by_label("New name").fill("<b>Zoë")
    press(page, "Rename")
    expect(page.locator("#notice")).to_contain_text("Renamed.")
    press(page, "End the match")
    press(page, "End it")
    expect(page.locator(".outcome")).to_contain_text("Full time")
    expect(page.locator("h1 bdi")).to_have_text(["Red", "<b>Zoë"])
    expect(page.get_by_role("button", name="End the match")).to_have_count(0)


def test_the_list_ends_a_match_and_chooses_the_judgement_that_counts(rig, phones):
    match = football(names={Team.HOME: "Bath", Team.AWAY: "Sale"}).say("award", "home", award="goal").tick(5)
    save_record(match.umpire.writer, rig.library.home.matches / NAME / RECORD)
    rig.library.judge_again(NAME, RuleFlags.named("football", level="strict"))
    page = as_owner(rig, phones)
    rows = page.locator("#matches > li")
    expect(rows).to_contain_text(["This judgement counts", "Another judgement counts"])
    rows.last.get_by_role("link", name="More").tap()
    page.get_by_role("button", name="Make this one count").tap()
    expect(rows).to_contain_text(["Another judgement counts", "This judgement counts"])
    expect(page.locator("#rivalries")).to_be_hidden()
    page.get_by_role("button", name="End the match").tap()
    press(page, "End it")
    expect(page.locator("#rivalries")).to_contain_text("1 played")
    rows.last.get_by_role("link", name="More").tap()
    page.get_by_role("button", name="Take back the End").tap()
    expect(page.locator("#rivalries")).to_be_hidden()


def test_the_owner_makes_room_by_way_of_the_bin_and_a_guest_can_only_restore(rig, phones, monkeypatch):
    monkeypatch.setattr(MatchRepository, "is_short_of_room", lambda self: True)
    monkeypatch.setattr(MatchRepository, "names_with_video", MatchRepository.names)
    folder, title = stock(rig.library.home.matches / NAME), "Bath 2\N{EN DASH}0 Sale"
    page = as_owner(rig, phones)
    expect(page.locator("#shortage")).to_contain_text("short of room")
    press(page, f"Delete {title}")
    expect(page.locator("#sheet")).to_contain_text("goes to the bin")
    press(page, "Delete it")
    expect(page.locator("#bin")).to_contain_text(title)

    guest = as_guest(rig, phones)
    expect(guest.locator("#bin")).to_contain_text(title)
    expect(guest.get_by_role("button", name="Empty")).to_have_count(0)
    expect(guest.locator("#invite")).to_be_hidden()
    assert guest.request.delete(f"{rig.site}/api/bin").status == 403
    press(guest, f"Restore {title}")
    go_to(guest, f"More: {title}")
    expect(guest.locator("#sheet")).to_contain_text("See the report")
    expect(guest.get_by_role("button", name="Delete", include_hidden=True)).to_have_count(0)
    assert guest.request.delete(f"{rig.site}/api/matches/{NAME}").status == 403
    assert folder.exists()

    press(page, f"Restore {title}")
    expect(page.locator("#toast")).to_have_text("That is no longer in the bin.")
    press(page, f"Delete {title}")
    press(page, "Delete it")
    page.locator("#bin").get_by_role("button", name="Empty the bin").tap()
    assert len(rig.library.repository.bin()) == 1
    press(page, "Empty it")
    expect(page.locator("#bin")).to_be_hidden()
    assert rig.library.repository.bin() == []
