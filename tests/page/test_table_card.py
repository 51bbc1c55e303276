"""The table card, on paper and from a phone."""

import json
import re

from playwright.sync_api import expect

from referee.app.crib.contents import crib_for
from referee.cli.rules import run_card
from referee.rulebook.facts import options_of
from referee.rules.rule_sets import RULE_SETS
from tests.page.rig import go_to, show_more_measurements
from tests.web.rig import without_a_camera

HOSTILE = "<img src=x onerror=a()>{{7 + 7}}" + " and a long name" * 10 + ".toml"
RIVALS = ("1978-points", "support", "optional-support", "contact-loses-ball", "standing-tackles")
"""Without these, all of league's other options can be played together."""
PT_PER_PX = 0.75
ON_PAPER = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const [sheet, list] = [box(all("main")[0]), box(all("#readings")[0])];
  const isIn = (area) => (each) => box(each).right <= area.right + 1 && box(each).bottom <= area.bottom + 1;
  const readings = all("#readings li");
  return {
    lost: all("main > *, tr, #options li").filter((each) => !isIn(sheet)(each)).length,
    cut: readings.filter((each) => box(each).left < list.right - 1 && !isIn(list)(each)).length,
    shown: readings.filter(isIn(list)).length,
    readings: readings.length,
    smallest_px: Math.min(...all("main *").map((each) => parseFloat(getComputedStyle(each).fontSize))),
  };
}"""


def test_every_card_prints_on_one_sheet_of_either_paper(phones, tmp_path):
    options = [each.name for each in options_of("rugby-league") if each.name not in RIVALS]
    club = tmp_path / HOSTILE
    club.write_text(
        f'rules = "rugby-league"\nlevel = "strict"\nwith = {json.dumps(options)}\nretreat_mm = 80'
    )
    page, out = (
        phones.open("about:blank", {"viewport": {"width": 1000, "height": 1000}}),
        tmp_path / "card.html",
    )
    page.emulate_media(media="print")
    for topic, least_readings in {**dict.fromkeys(RULE_SETS, 12), str(club): 4}.items():
        run_card(topic, (), None, out, force=False)
        page.goto(out.as_uri())
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1, (topic, paper)
        seen = page.evaluate(ON_PAPER)
        assert (seen["lost"], seen["cut"]) == (0, 0), topic
        assert seen["shown"] >= min(least_readings, seen["readings"]), topic
        assert seen["smallest_px"] * PT_PER_PX >= 9
    expect(page.locator("#club")).to_have_text(HOSTILE)


def test_a_phone_opens_the_card_for_the_rules_that_it_has_chosen(phones, tmp_path):
    with without_a_camera(tmp_path) as rig:
        page = phones.open(rig.served.invitation().url)
        go_to(page, "Review a video")
        show_more_measurements(page)
        page.get_by_label("Rugby", exact=True).check()
        page.get_by_label("Rugby league").check()
        page.get_by_label("Friendly").check()
        page.get_by_text("Options: none").tap()
        page.get_by_label("Six tackles").check()
        page.get_by_label("Minutes a half").fill("500")
        go_to(page, "Table card to print")
        expect(page.get_by_label("Minutes a half")).to_be_focused()
        page.get_by_label("Minutes a half").fill("12")
        with page.expect_popup() as opened:
            go_to(page, "Table card to print")
        card = opened.value
        for words in ("Rugby league", "Friendly level", "2 x 12 min", "sixth time"):
            expect(card.locator("main")).to_contain_text(words)
        assert len(page.context.pages) == 2
        # The policy lets its own style and script through, and nothing sticks out sideways.
        expect(card.locator("#principle")).to_have_css("border-top-style", "solid")
        card.evaluate("() => { window.print = () => { document.title = 'Printed' } }")
        card.get_by_role("button", name="Print").tap()
        expect(card).to_have_title("Printed")
        assert card.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]

        labels = {
            each.kind.value: each.label
            for rules in RULE_SETS.values()
            for each in crib_for(rules).declarations
        }
        on_phone = "async (kinds) => kinds.map((await import('/static/widgets/words.js')).titled)"
        assert page.evaluate(on_phone, list(labels)) == list(labels.values())
