"""What the report says, read as a viewer with no script would read it."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

import pytest

from referee.events import Crossing, ViewBack, ViewLost
from referee.output.report import POLICY, ServedAt, entries, report_page, single_page
from referee.output.report.entries import entries_of
from referee.rulebook import all_clauses
from referee.rules import CallKind, Input, InputKind, Score
from referee.rules.engine.shoot_out import Shot
from referee.store.layout import is_report
from referee.store.reel import PictureKey, Reel
from referee.table.blindness import Blindness
from referee.table.geometry import Axis, Measured, Side
from referee.table.pieces import BALL, Team
from tests.output.filmed import played, unmeasured
from tests.output.recorded import football, history_of, rugby, simulated
from tests.rules.line_ups import kick_at_goal

HOSTILE = {Team.HOME: "</script><img src=x>'\"&", Team.AWAY: "<!--</title>{{7*7}}. ?\udcff"}


@dataclass
class Element:
    tag: str
    attributes: dict
    inside: list = field(default_factory=list)

    def all(self, tag=None, having="", **wanted):
        for each in (child for child in self.inside if isinstance(child, Element)):
            has = each.attributes
            if (
                tag in (None, each.tag)
                and set(having.split()) <= set(has.get("class", "").split())
                and wanted.items() <= has.items()
            ):
                yield each
            yield from each.all(tag, having, **wanted)

    def one(self, tag=None, having="", **wanted):
        [found] = self.all(tag, having, **wanted)
        return found

    @property
    def source(self):
        return "".join(each if isinstance(each, str) else each.source for each in self.inside)

    @property
    def text(self):
        return " ".join(self.source.split())


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes))
        self.open[-1].inside.append(element)
        if tag not in ("meta", "link", "img", "input"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].inside.append(data)


def parsed(html):
    parser = _Parser()
    parser.feed(html)
    [page] = parser.open
    return page


def page_of(match, served=None):
    return parsed(report_page(history_of(match), Reel(), served))


def answers(page, number):
    buttons = page.one(id=f"call-{number}").all("button")
    return {each.attributes["data-say"]: each.text for each in buttons if "data-say" in each.attributes}


def out_by(margin_mm, **details):
    """The touchline's paint ends at 400, and the ball is 20 mm across."""
    return football(**details).flick("h9", "ball", ball=(100, 410 + margin_mm))


def goal():
    return football(ball=(400, 0), h9=(370, 0)).flick("h9", "ball", ball=(630, 0))


@pytest.mark.parametrize("seed", [1, 2], ids=["fistf", "rugby"])
def test_every_call_of_an_unruly_match_is_there_with_its_clause_and_every_link_leads_somewhere(seed):
    history = history_of(simulated(seed, 70))
    page = parsed(report_page(history, Reel(), ServedAt("final")))
    everything = list(page.all())
    ids = [each.attributes["id"] for each in everything if "id" in each.attributes]
    by_id = {each.attributes.get("id"): each for each in everything}
    links = {each.attributes.get("href", "") for each in everything}
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links if link.startswith("#")} <= set(ids)
    assert len(history.calls) > 20
    for listed in history.calls:
        shown = by_id[f"call-{listed.number}"]
        assert listed.words in shown.text
        if listed.replaced_by is None and listed.call.rule:
            assert all_clauses()[listed.call.rule].rule.replace("`", "") in shown.text
        if listed.corrections:
            assert shown.one("svg", "cloth")
    assert len(list(page.all("li", "unseen"))) == len(history.unseen)
    assert [int(each.text) for each in page.all(having="points")] == [history.state.score[t] for t in Team]


def test_a_margin_is_given_with_twice_its_sigma_and_a_fine_one_is_an_open_question():
    clear, fine = (page_of(out_by(margin_mm)).one(id="call-1") for margin_mm in (7, 0.4))
    assert "The margin was 7.0 mm, give or take 1.0 mm: wide enough" in clear.text
    assert "The margin was 0.4 mm, give or take 1.0 mm: too fine" in fine.text
    assert "Open question" in fine.text
    assert {"close", "open"} <= set(fine.attributes["class"].split()) - set(clear.attributes["class"].split())


def test_a_knock_on_is_drawn_with_its_ring_and_measured_against_two_inches():
    match = rugby(h10=(-120, 100)).say_passing().flick("h9", "ball", ball=(-90, 100))
    match.flick("h10", "ball", ball=(-25, 100), h10=(-100, 100))
    call = page_of(match).one("li", "offence")
    assert "The gap was 55.0 mm, and the limit is two inches (50.8 mm). The margin was 4.2 mm" in call.text
    assert call.one(having="ring").attributes == {"class": "ring", "cx": "-25", "cy": "-100", "r": "60.8"}
    assert call.one(having="mark").one("path").attributes["d"] == "M-90 -100 -35 -100"


def test_a_ball_recorded_as_it_left_the_paint_is_drawn_as_far_out_as_it_was_called():
    match = football().strike("h9").touch("ball").move(ball=(100, -410))
    match.send(Crossing(match.wait(0.1), 0, Axis.Y, Side.MINUS, match.layout[BALL], Measured(7.0, 0.5)))
    diagram = page_of(match.settle()).one(having="exhibit")
    assert diagram.one(having="ball").attributes["cy"] == "417"
    assert diagram.one("text").text == "7.0 mm"


def test_a_corrected_call_keeps_the_first_beside_it_with_its_measurement():
    page = page_of(out_by(7).say("other_team", call=1), ServedAt("final"))
    call = page.one("li", id="call-2")
    assert call.one("del", id="call-1").text.endswith("Out by 7 mm. Throw-in to blue.")
    assert call.one(having="words").text == "Overruled. Throw-in to red."
    assert "The margin was 7.0 mm" in call.text
    assert answers(page, 2)["restore"] == "Restore the first call"


def test_an_answered_question_can_be_restored_and_a_restored_call_cannot():
    served, answered = ServedAt("final"), out_by(0.4).say("no", call=1)
    assert "restore" in answers(page_of(answered, served), 2)
    restored = history_of(answered.say("restore", call=2))
    [entry] = entries_of(restored, Reel())
    assert entry.call.kind is CallKind.THROW_IN
    assert InputKind.RESTORE not in dict(entry.answers.labels)


def test_a_call_that_falls_with_another_stays_struck_through():
    match = rugby().say("award", "home", award="try").tick(5)
    kick_at_goal(match, Team.HOME, True)
    page = page_of(match.tick(30).say("play_on", call=1))
    fallen = page.one("li", "withdrawn")
    assert "Conversion to red" in fallen.one("del", "words").text
    assert "After a correction, this call no longer arises." in fallen.text


def test_the_buttons_say_what_each_correction_would_do():
    served = ServedAt("final")
    overrules = {"other_team": "Give it to red", "play_on": "Play on"}
    assert answers(page_of(out_by(7), served), 1) == overrules
    assert answers(page_of(out_by(0.4), served), 1) == {"yes": "Yes", "no": "No", **overrules}
    assert "Change your answer: Out?" in page_of(out_by(0.4).say("no", call=1), served).text
    offline = page_of(out_by(7))
    assert answers(offline, 1) == {}
    assert "referee matches open FOLDER" in offline.one("footer").text


def test_a_clause_says_how_this_match_changed_it():
    match = simulated(0, 1, disobedience=0, loss=0, meddling=0)
    assert "In this match. Minutes a half: 2." in page_of(match).one(id="rule-F2").text
    assert "half_minutes" in [each.text for each in page_of(match).one(id="rule-F2").all("code")]


def test_the_clauses_that_a_cited_one_names_are_there_too():
    match = football(options=["strict-offside"], h7=(450, 100), ak=(590, 0)).flick("h9", "ball", ball=(90, 0))
    page = page_of(match)
    assert [each.attributes["id"] for each in page.all("article")] == [f"rule-F{n}" for n in range(40, 46)]
    assert "In this match. Strict offside: Two defenders" in page.one(id="rule-F43").text


def test_a_stretch_that_was_not_seen_has_its_cause_everywhere():
    match = out_by(7).send(ViewLost(10.0, Blindness.DARK))
    match.t = 25.0
    page = page_of(match.send(ViewBack(25.0, match.layout, False)).tick(5))
    assert "Nothing was judged from 0:10 to 0:25, because it was too dark." in page.one("li", "unseen").text
    assert page.one(having="bar").one("title").text == "Not seen: it was too dark"
    assert "15 s when it was too dark" in page.one(id="statistics").text


def test_the_head_says_how_far_the_match_got():
    def outcome(match):
        return page_of(match).one(having="outcome").text

    match = goal()
    assert outcome(football()) == "No play was seen"
    assert re.fullmatch(r"Not finished: 0:0\d into the first half", outcome(match))
    assert outcome(match.say("end_period")) == "Not finished: the first half has ended"
    match.say("clock", clock_s=10, period=2).say("end_period")
    assert outcome(match) == "Full time: Red won"
    assert outcome(match.say("score", "away", points=1)) == "Full time: a draw"
    assert "The players have changed the score." in page_of(match).one(having="result").text


def test_a_shoot_out_is_shown_shot_by_shot():
    history = history_of(football().say("clock", clock_s=10, period=2).say("end_period"))
    shots = (*[Shot(Team.HOME, n == 0) for n in range(5)], *[Shot(Team.AWAY, True)] * 2)
    history.state = replace(history.state, shots=shots, score=Score())
    page = parsed(report_page(history, Reel()))
    assert page.one(having="outcome").text == "Full time: Blue won the shoot-out 2\N{EN DASH}1"
    assert [each.text for each in page.all(having="shots")] == ["●○○○○", "●●"]


def test_names_stay_text_and_only_our_own_scripts_and_styles_are_allowed():
    html = report_page(history_of(out_by(0.4, names=HOSTILE)), Reel(), ServedAt("</script>"))
    page = parsed(html.encode().decode())
    plain = page_of(out_by(0.4), ServedAt("final"))
    assert [(each.tag, *each.attributes) for each in page.all()] == [
        (each.tag, *each.attributes) for each in plain.all()
    ]
    assert page.one("head").one("title").text.startswith(HOSTILE[Team.HOME])
    assert json.loads(page.one(id="data").source)["served"]["name"] == "</script>"
    code = [each.source for each in (*page.all("script"), *page.all("style")) if "id" not in each.attributes]
    hashes = {base64.b64encode(hashlib.sha256(each.encode()).digest()).decode() for each in code}
    assert hashes == set(re.findall("'sha256-(.+?)'", POLICY))
    assert "unsafe" not in POLICY


def test_the_same_match_gives_the_same_small_page():
    pages = [report_page(history_of(simulated(0, 25)), Reel()) for _ in range(2)]
    empty = report_page(history_of(football()), Reel())
    assert pages[0] == pages[1]
    assert "match.db" not in pages[0]
    calls = re.findall("<li id.+?</li>", pages[0], re.DOTALL)
    assert sum(map(len, calls)) < 1600 * len(calls)
    assert len(empty) < 70_000


def test_one_file_holds_the_pictures_that_matter_most_and_no_video(tmp_path, monkeypatch):
    match = out_by(7).place(ball=(400, 0)).say("award", "home", award="goal")
    history = history_of(match)
    files = {PictureKey.of(each.call): f"{each.call.kind}.jpg" for each in history.calls}
    for name in files.values():
        (tmp_path / name).write_text(name)

    def pictures():
        page = parsed(single_page(tmp_path, history, Reel(close_ups=files)))
        assert len(list(page.all(having="exhibit"))) == 2
        return [base64.b64decode(each.attributes["src"].partition(",")[2]) for each in page.all("img")]

    assert pictures() == [b"throw_in.jpg", b"goal.jpg"]
    monkeypatch.setattr(entries, "PICTURES_BYTES", 1)
    assert pictures() == [b"goal.jpg"]
    (tmp_path / "goal.jpg").unlink()
    assert pictures() == [b"throw_in.jpg"]


def test_only_our_own_page_is_known_for_a_report(tmp_path):
    (tmp_path / "ours").write_text(report_page(history_of(football(names=HOSTILE)), Reel()), "utf-8")
    (tmp_path / "theirs").write_text("<!doctype html><title>Subbuteo referee</title>")
    assert [is_report(tmp_path / name) for name in ("ours", "theirs", "none", ".")] == [True] + [False] * 3


def test_a_conversion_that_the_players_gave_is_offered_to_the_other_side_as_such():
    match = rugby("conversion:home")
    match.send(Input(1.0, InputKind.AWARD, Team.HOME, award=CallKind.CONVERSION))
    [given] = (each for each in entries_of(history_of(match), Reel()) if each.call.points)
    match.send(Input(2.0, InputKind.OTHER_TEAM, call=given.listed.number))
    assert (match.state.score.home, match.state.score.away) == (0, 2)
    assert dict(given.answers.labels)[InputKind.OTHER_TEAM] == "Give it to blue"


def test_an_old_match_s_diagrams_show_the_distance():
    history = played()
    today, old = (
        [each.diagram for each in entries_of(one, Reel())] for one in (history, unmeasured(history))
    )
    assert old == today
    assert "mm</text>" in old[0]


def test_a_goal_is_disallowed_by_that_name_and_the_whistle_is_listed_once():
    ended = played(end := Input(22.0, InputKind.END_MATCH))
    [goal] = (each for each in entries_of(ended, Reel()) if each.call.points)
    assert dict(goal.answers.labels)[InputKind.PLAY_ON] == "Disallow it"
    disallowed = played(end, Input(22.0, InputKind.PLAY_ON, call=goal.listed.number))
    assert [each.call.kind for each in disallowed.calls].count(CallKind.FULL_TIME) == 2
    [whistle] = (each for each in entries_of(disallowed, Reel()) if each.call.kind is CallKind.FULL_TIME)
    assert (whistle.listed.words, whistle.replaced, whistle.fate) == ("Full time; a draw.", (), None)
