import io
import json
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from referee.match.player_input import FURTHEST_MM, LARGEST_ORDINAL, LONGEST_CLOCK_S, MOST_POINTS
from referee.match.ports import Decision
from referee.match.scoresheet import Worded
from referee.rules import BallAndLine, Call, CallKind, Evidence, InputKind, begin, rule_set
from referee.rules.rule_sets import RULE_SETS
from referee.table.markings import Game
from referee.table.pieces import Team
from referee.web.routes import setting_up
from referee.web.routes.setting_up import WIDEST_PX
from referee.web.views.board import OFFENCES, BoardView, appeals_view, offers_view
from referee.web.views.table import pitch_view
from tests import scenery
from tests.output.filmed import listed, played
from tests.rules.notation import football, rugby
from tests.staging.studio import FOOTBALL_STUDIO
from tests.web.rig import PATIENCE_S, hear, is_refusal, match_of, rigged, tell, until

TAPE = {"game": "football", "length_mm": 1200, "width_mm": 800, "camera_height_mm": 1150}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with rigged(tmp_path_factory.mktemp("home"), FOOTBALL_STUDIO.table) as rig:
        rig.session.start_match().result(PATIENCE_S)
        yield rig


@pytest.fixture(scope="module")
def phone(rig):
    return rig.phone()


def kick_off(phone, **fixture):
    phone.post("/api/match", json={"fixture": fixture}).raise_for_status()
    return match_of(phone)


def picture(response):
    assert response.headers["Content-Type"] == "image/jpeg"
    return np.asarray(Image.open(io.BytesIO(response.content)))


def test_phones_and_television_agree_and_names_stay_text(rig, phone):
    name = '<img src=x>"&{0}é'

    def has_scored(board):
        return board["match"]["teams"]["home"]["name"] == name and board["match"]["score"]["home"] == 1

    with rig.socket("/api/board", rig.phone()) as other, rig.socket("/api/scoreboard") as television:
        kick_off(phone, names={"home": name}, numbers={"half_minutes": 5})
        answer = tell(phone, "award", team="home", award="goal").json()
        theirs, shown = (hear(socket, has_scored)["match"] for socket in (other, television))
    assert answer["accepted"]
    assert name in answer["words"][0]
    assert theirs["calls"][-1]["words"] == shown["call"] == answer["words"][0]
    assert theirs["teams"]["home"]["name"] == name
    assert (theirs["phase"], theirs["restart"], theirs["team"]) == ("restart", "kick_off", "away")
    assert shown["clock"]["length_s"] == 300
    assert set(shown) == {
        "teams",
        "score",
        "shots",
        "clock",
        "phase",
        "team",
        "over",
        "winner",
        "paused",
        "call",
        "replay",
    }


def test_two_phones_that_tap_undo_together_take_back_one_call(rig, phone):
    kick_off(phone)
    for _ in range(2):
        tell(phone, "award", team="away", award="goal")
    showing = match_of(phone)
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda each: tell(each, "undo", showing), (phone, rig.phone()))
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    assert match_of(phone)["score"]["away"] == 1


def test_a_phone_that_is_behind_may_pause_but_not_overrule_or_reach_the_next_match(phone):
    behind = kick_off(phone)
    tell(phone, "award", team="home", award="corner")
    assert is_refusal(tell(phone, "other_team", behind), 409)
    assert is_refusal(tell(phone, "other_team", seen=None), 400)
    assert tell(phone, "pause", behind).json()["accepted"]
    assert phone.post("/api/match", json={"replaces": behind["name"]}).status_code == 200
    assert is_refusal(phone.post("/api/match", json={"replaces": behind["name"]}), 409)
    assert is_refusal(tell(phone, "pause", behind), 409)
    assert not match_of(phone)["paused"]


def test_an_appeal_is_a_question_until_it_is_answered(phone):
    kick_off(phone)
    assert not tell(phone, "yes").json()["accepted"]
    tell(phone, "has_ball", team="home")
    tell(phone, "appeal", team="away", rule="F39")
    question = match_of(phone)["question"]
    assert (question["rule"], question["sure"]) == ("F39", False)
    assert tell(phone, "yes").json()["accepted"]
    assert (match_of(phone)["question"], match_of(phone)["restart"]) == (None, "free_kick")


def test_the_plan_has_pieces_a_ghost_lines_and_measurements(phone):
    kick_off(phone)
    until(lambda: match_of(phone)["pieces"])
    tell(phone, "award", team="home", award="free_kick", at=[200, -100], direct=True)
    match, pitch, measured = match_of(phone), phone.get("/api/pitch").json(), phone.get("/api/measure").json()
    assert {"piece": "ball", "team": None, "x": 200, "y": -100, "there": False} in match["ghosts"]
    assert pitch["table"] == match["table"]
    assert {"from": [0, -400], "to": [0, 400], "dashed": False} in pitch["lines"]
    pieces, nearest = {piece["name"]: piece for piece in match["pieces"]}, measured["gaps"][0]
    centres = ((pieces[name]["x"], pieces[name]["y"]) for name in ("ball", nearest["piece"]))
    assert nearest["gap_mm"] == pytest.approx(math.dist(*centres) - 22, abs=2)
    assert len(measured["gaps"]) == len(pieces) - 1


def test_rugby_has_its_own_plan_and_offers():
    table = scenery.plain_table(Game.RUGBY)
    pitch = pitch_view(table)
    offers = offers_view(begin(rule_set("rugby-league"), table.pitch, "play:home"), 0.0)
    assert [goal["x"] for goal in pitch["goals"]] == [-500, 500]
    assert sum(line["dashed"] for line in pitch["lines"]) == 2
    assert "passing" in offers["declarations"]["home"]
    assert "advantage" not in offers["declarations"]["home"]
    assert {"try", "line_out", "corner"} & {each["award"] for each in offers["awards"]} == {"try"}
    assert {"award": "drop_goal", "name": "drop goal"} in offers["scores"]


@pytest.mark.parametrize(("rules", "ways"), [("football", [True, False]), ("fistf", [False])])
def test_the_rules_say_which_awards_come_direct_or_indirect(rules, ways):
    offers = offers_view(begin(rule_set(rules), scenery.plain_table().pitch, "play:home"), 0.0)
    either = [(each["award"], each["direct"]) for each in offers["awards"] if each["direct"] is not None]
    assert either == [("free_kick", direct) for direct in ways]


def test_play_on_at_half_time_acts_on_the_score_that_is_on_show(phone):
    kick_off(phone)
    tell(phone, "has_ball", team="home")
    tell(phone, "end_period")
    missed = {"team": "away", "award": "goal", "when": phone.get("/api/time").json()["t"]}
    showing = match_of(phone)
    assert tell(phone, "missed_score", showing, **missed).json()["accepted"]
    assert is_refusal(tell(phone, "missed_score", showing, **missed), 409)
    assert tell(phone, "play_on", **match_of(phone)["overrules"]["play_on"]).json()["accepted"]
    assert (match_of(phone)["score"]["away"], match_of(phone)["phase"]) == (0, "interval")


def test_a_call_has_its_picture_and_an_infinite_margin_is_none(rig, phone):
    board, table, moment = rig.session.board, scenery.plain_table(), scenery.moment(1.0, scenery.line_up())
    layout = {piece: each.position for piece, each in scenery.line_up().items()}
    evidence = Evidence(1.0, layout, BallAndLine(table.pitch.halfway))
    call = Call(t=1.0, kind=CallKind.THROW_IN, team=Team.HOME, evidence=evidence, margin_mm=math.inf)
    worded = Worded(Decision(call, 1.0, 900), "Throw-in")
    board.match.pictures.keep(worded.decision, [moment])
    [shown] = BoardView(rig.session)(replace(board, match=replace(board.match, calls=(worded,))))["match"][
        "calls"
    ]
    assert (shown["has_picture"], shown["margin_mm"]) == (True, None)
    assert np.asarray(Image.open(io.BytesIO(board.match.pictures.of_call(worded.decision)))).std() > 0
    assert is_refusal(phone.get("/api/calls/901.jpg"), 404)


def test_every_call_is_listed_and_only_the_replay_on_show_is_served_and_only_to_the_paired(rig, phone):
    kick_off(phone)
    for _ in range(14):
        tell(phone, "award", team="home", award="corner")
    assert [call["number"] for call in phone.get("/api/calls").json()["calls"]] == list(range(1, 15))
    assert is_refusal(phone.post("/api/replay", json={"call": 15}), 400)
    first = phone.post("/api/replay", json={"call": 1}).json()["id"]
    assert phone.post("/api/replay").json()["id"] == first
    second = phone.post("/api/replay", json={"recent": True}).json()["id"]
    assert is_refusal(phone.get(f"/api/replay/{first}/0.jpg"), 409)
    assert is_refusal(phone.get(f"/api/replay/{second}/-1.jpg"), 404)
    assert is_refusal(phone.post(f"/api/replay/{second}", json={"picture": -1}), 400)
    assert is_refusal(rig.stranger().get(f"/api/replay/{second}/0.jpg"), 401)
    assert [phone.delete("/api/replay").status_code for _ in range(2)] == [200, 200]
    assert match_of(phone)["replay"] is None


def test_appeals_name_the_offence_and_are_offered_only_when_they_apply():
    def offered(match):
        return {each["name"]: each["teams"] for each in appeals_view(match.state, match.t)["appeals"]}

    assert set(OFFENCES) == {rule for rules in RULE_SETS.values() for rule in rules.appeals}
    assert offered(rugby()) == {}
    assert offered(rugby().flick("h9", "ball")) == {"Illegal flick": ["away"]}
    assert "Keeper moved early" not in offered(football().flick("h9", "ball"))


def test_a_gather_that_a_line_decided_shows_the_margin_and_not_the_gap(rig):
    board, call = rig.session.board, replace(listed(played(), CallKind.THROW_IN).call, gap_mm=30.0)
    calls = (Worded(Decision(call, 1.0, 900), ""),)
    [shown] = BoardView(rig.session)(replace(board, match=replace(board.match, calls=calls)))["match"][
        "calls"
    ]
    assert (shown["gap_mm"], shown["margin_mm"]) == (None, pytest.approx(call.margin_mm, abs=0.1))


def test_a_part_of_the_manner_leaves_the_rest(rig, phone):
    phone.post("/api/manner", json={"talk": "chatty"})
    manner = phone.post("/api/manner", json={"volume": 1}).json()
    assert manner == {"volume": 1, "talk": "chatty", "brightness": 0.5, "assistant": False, "solo": False}
    rig.voice.set.assert_called_with(1, "chatty")


def test_the_rules_come_in_the_books_words(phone):
    rules = phone.get("/api/rules").json()
    sets = {each["name"]: each for each in rules["rule_sets"]}
    assert set(sets) == set(RULE_SETS)
    assert [name for name, each in sets.items() if "mark" in each["inputs"]] == [
        "rugby-union",
        "rugby-sevens",
    ]
    assert {each["name"] for each in rules["inputs"]} == set(InputKind)
    assert {"rule": "F39", "title": phone.get("/api/clause/f39").json()["title"]} in sets["football"][
        "appeals"
    ]


@pytest.mark.parametrize(
    "query",
    [
        "",
        "rules=club.toml",
        *(
            f"rules=football&{more}"
            for more in ("level=x", "with=H8", "half_minutes=nan", "figures=x", "x=1")
        ),
    ],
)
def test_a_table_card_for_rules_that_cannot_be_played_is_refused(phone, query):
    assert is_refusal(phone.get(f"/api/card?{query}"), 400)


SAID = '{"match": "x", "seen": "0.0", "team": "home", "input": %s}'


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        *(("input", content, "not a JSON object") for content in ("{", "[]", "[" * 5000, b"\xff\xfe")),
        ("input", "", '"input" is missing'),
        ("input", SAID % '"juggle"', "not a word"),
        ("input", SAID % '"score"', '"points" is missing'),
        ("input", SAID % '"score", "points": true', '"points" should'),
        ("input", SAID % f'"score", "points": {10**400}', '"points" should'),
        ("input", SAID % '"clock", "clock": NaN', '"clock" should'),
        ("input", SAID % '"has_ball", "at": [1e999, 0]', '"at.0" should'),
        ("input", SAID % '"appeal", "rule": "F39\\n"', '"rule" has letters'),
        ("input", SAID % '"pause", "t": 3', 'no field called "t"'),
        ("input", SAID % '"pause", "overheard": true', 'no field called "overheard"'),
        ("match", '{"fixture": {"names": {"home": "\\ud800"}}}', "not a JSON object"),
        ("match", '{"fixture": {"names": {"home": "\\u001b[2J"}}}', "has letters"),
        ("match", json.dumps({"fixture": {"names": {"home": "x" * 25}}}), "at most 24"),
        ("match", '{"fixture": {"names": {"home": "Us", "away": "us"}}}', "different names"),
        ("match", '{"fixture": {"rules": "cricket"}}', "no rules called"),
        ("match", '{"fixture": {"rules": "rugby-union"}}', "football table"),
        ("match", '{"fixture": {"numbers": {"figures": 1e300}}}', "from 1 to 15"),
        ("match", '{"start": "half_way"}', "Cannot start"),
        ("manner", '{"volume": -Infinity}', '"volume" should'),
        ("calibrate", json.dumps({"tape": {**TAPE, "length_mm": 1e300}}), "pitch length"),
        ("calibrate", json.dumps({"tape": TAPE, "corners": [[0, 0]] * 3}), "is missing"),
        ("calibrate", json.dumps({"tape": TAPE, "corners": [[0, 0]] * 4}), "each corner of the pitch"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_message_gets_one_sentence_and_changes_nothing(rig, phone, path, content, words):
    before = rig.session.board
    answer = phone.post(f"/api/{path}", content=content)
    assert is_refusal(answer, 400)
    assert words in answer.json()["error"]
    assert (rig.session.board.settings, rig.session.board.match.told) == (before.settings, before.match.told)


@pytest.mark.parametrize(
    ("path", "status"),
    [("calls/x.jpg", 400), ("picture.jpg?overlay=x", 400), ("clause/F999", 404), ("input", 405), ("x", 404)],
)
def test_a_bad_address_gets_one_sentence(phone, path, status):
    assert is_refusal(phone.get(f"/api/{path}"), status)


def test_every_input_at_its_limits_is_judged_stored_and_there_after_a_restart(tmp_path):
    extremes = {"at": [FURTHEST_MM, -FURTHEST_MM], "points": MOST_POINTS, "clock": LONGEST_CLOCK_S}
    extremes |= {"team": "away", "award": "free_kick", "call": LARGEST_ORDINAL, "rule": "Z999"}
    extremes |= {"score": [MOST_POINTS, MOST_POINTS], "when": 1e300}
    with rigged(tmp_path, FOOTBALL_STUDIO.table) as rig:
        phone = rig.phone()
        kick_off(phone, rules="fistf")
        assert [tell(phone, kind, **extremes).status_code for kind in InputKind] == [200] * len(InputKind)
        before = match_of(phone)
    with rigged(tmp_path, refereeing=False) as again:
        after = match_of(again.phone())
    assert after["over"]  # By the red card.
    assert all(after[key] == before[key] for key in ("name", "score", "calls"))
    assert rig.warnings == again.warnings == []


def test_the_picture_is_small_in_colour_and_can_show_the_calibration(phone):
    plain, overlaid = (picture(phone.get(f"/api/picture.jpg{query}")) for query in ("", "?overlay=1"))
    assert plain.shape == overlaid.shape == (686, WIDEST_PX, 3)
    assert np.median(plain, axis=(0, 1)) == pytest.approx(scenery.CLOTH_RGB, abs=12)
    assert (np.abs(overlaid.astype(int) - plain).max(axis=2) > 60).mean() > 0.01
    assert [each["topic"] for each in phone.get("/api/advice").json()] == ["aim", "focus", "light"]


def test_a_refused_calibration_links_to_a_picture_that_only_the_owner_sees_whole(rig, phone):
    refused = phone.post("/api/calibrate", json={"tape": {"length_mm": 1200}, "corners": [[0, 0]] * 4})
    address = refused.links["describedby"]["url"]
    assert picture(phone.get(address)).shape[1] == setting_up.WIDEST_PX
    assert is_refusal(rig.guest().get(address), 403)


def test_a_table_is_calibrated_from_dragged_corners_one_at_a_time(rig, phone, monkeypatch):
    old, begun, go_on = phone.get("/api/board").json()["table"], threading.Event(), threading.Event()
    calibrate_now = setting_up.calibrate_now

    def slowly(*arguments):
        begun.set()
        go_on.wait(PATIENCE_S)
        return calibrate_now(*arguments)

    monkeypatch.setattr(setting_up, "calibrate_now", slowly)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(
            rig.phone().post, "/api/calibrate", json={"tape": TAPE, "corners": old["corners"]}
        )
        assert begun.wait(PATIENCE_S)
        second = phone.post("/api/kits")
        go_on.set()
    found, board = first.result().json(), phone.get("/api/board").json()
    assert is_refusal(second, 409)
    assert np.array(found["corners"]) == pytest.approx(np.array(old["corners"]), abs=0.003)
    assert board["table"] == found
    assert board["match"]["table"] == old["id"] != found["id"]
    assert phone.post("/api/kits").json()["kits"]["home"]["colour"] == "red"
