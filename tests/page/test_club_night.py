"""The league table, and the score bar for a stream."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from referee.web.server import serving
from tests.page.rig import PHONE, go_to, points
from tests.web.rig import tell, without_a_camera
from tests.web.stocking import GOAL, NAME, at_the_table, begin_with_a_goal, correct, stock

HOSTILE = "<img src=x onerror=a()>"
WIDEST = "W" * 24
OBS = {"viewport": {"width": 800, "height": 600}, "color_scheme": "dark"}
"""A browser source's size, until it is changed."""
IS_CUT_OFF = "each => each.scrollWidth > each.clientWidth || each.getBoundingClientRect().right > innerWidth"


def cells(page, row):
    return page.get_by_role("table", name="Football").locator("tbody tr").nth(row).locator("th, td")


def test_the_league_table_is_of_every_match_a_night_or_a_season(tmp_path, phones):
    with without_a_camera(tmp_path) as rig:
        page = phones.open(rig.served.invitation().url, PHONE | {"timezone_id": "America/Los_Angeles"})
        go_to(page, "League table")
        expect(page.get_by_text("There are no results yet.")).to_be_visible()
        stock(rig.library.home.matches / NAME, (HOSTILE, "Sale"))
        stock(rig.library.home.matches / "2024-03-09-2000", ("SALE", WIDEST))
        page.reload()
        expect(cells(page, 0)).to_have_text(["1", HOSTILE, "1", "1", "0", "0", "2", "0", "+2", "3"])
        expect(cells(page, 1)).to_have_text(["2", "SALE", "2", "1", "0", "1", "2", "2", "0", "3"])
        expect(page.get_by_text("3 points for a win and 1 for a draw")).to_be_visible()
        assert not page.locator("#league .wide").evaluate(IS_CUT_OFF)

        page.get_by_label("Which matches").select_option("2024-03-02")
        expect(page.locator("#league :checked")).to_contain_text("2 Mar 2024")
        expect(page.get_by_role("rowheader")).to_have_text([HOSTILE, "Sale"])
        go_to(page, "Library")
        correct(rig.phone(), NAME, "other_team", call=GOAL).raise_for_status()
        go_to(page, "League table")
        expect(cells(page, 1)).to_have_text(["1", "Sale", "1", "0", "1", "0", "1", "1", "0", "1"])

        page.get_by_label("Which matches").select_option("season")
        page.get_by_label("First day").fill("2024-03-03")
        expect(page.get_by_role("rowheader")).to_have_text(["SALE", WIDEST])
        page.get_by_label("Last day").fill("2024-03-01")
        expect(page.locator("#league-note")).to_contain_text("is after the last")
        expect(page.get_by_role("table")).to_have_count(0)


def opacity(page):
    return np.array(Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA"))[..., 3]


@pytest.mark.usefixtures("in_the_dark")
def test_the_score_bar_needs_no_code_hides_no_play_and_outlasts_the_referee(tmp_path, phones):
    with at_the_table(tmp_path) as rig:
        bar, phone, port = phones.open(f"{rig.site}/bar", OBS), rig.phone(), rig.served.port
        expect(bar.get_by_text("Waiting for the next match")).to_be_visible()
        name, _ = begin_with_a_goal(rig, phone)
        expect(points(bar)).to_have_text(["1", "0"])
        expect(bar.locator("#call-words")).to_contain_text("Goal to Bath")
        for team, called in (("home", HOSTILE), ("away", WIDEST)):
            phone.post(f"/api/matches/{name}/names", json={"team": team, "name": called}).raise_for_status()
        tell(phone, "pause").raise_for_status()
        tell(phone, "clock", clock=754.0, period=2).raise_for_status()
        expect(bar.locator(".name")).to_have_text([HOSTILE, WIDEST])
        expect(bar.get_by_role("timer")).to_have_text("12:34")

        parts, drawn = bar.locator("html, .scoreboard, .name, .timing").all(), opacity(bar)
        assert not any(part.evaluate(IS_CUT_OFF) for part in parts)
        assert not drawn[120:].any()
        for words in bar.locator(".name, .points, .time").all():
            x, y, width, height = map(round, words.bounding_box().values())
            assert drawn[y + 1 : y + height - 1, x + 1 : x + width - 1].min() == 255
        assert bar.context.cookies() == []
        assert bar.request.post(f"{rig.site}/api/input", data={}).status == 401

    expect(bar.locator("main")).to_be_hidden()
    assert not opacity(bar).any()
    with at_the_table(tmp_path / "again") as rig, serving(rig.library, "127.0.0.1", port):
        begin_with_a_goal(rig, rig.phone())
        expect(bar.locator(".name")).to_have_text(["Bath", "Sale"])
        expect(bar.locator("main")).to_be_visible()
