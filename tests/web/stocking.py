"""Matches to put in a library, and ways to ask after them."""

import json

import pytest

from referee.store.layout import RECORD
from referee.store.record import read_record, save_record
from referee.table.pieces import Team
from tests.output.recorded import football
from tests.staging.studio import FOOTBALL_STUDIO
from tests.web.rig import match_of, rigged, tell, until

NAME = "2024-03-02-1930"
FILMED_S = 0.5
"""Enough for a few frames."""
SHOT = {"ball": (400, 0), "h9": (370, 0), "ak": (590, 40)}
GOAL, QUESTION = 1, 3
"""The numbers of a sure goal, and of a second that was too close to call."""


def stock(folder, names=("Bath", "Sale")):
    """A finished match that the home side won 2-0, with no video."""
    match = football(names=dict(zip(Team, names, strict=True)), **SHOT)
    match.flick("h9", "ball", ball=(630, 0))
    match.move(**SHOT).say("has_ball", "home").flick("h9", "ball", ball=(610.5, 0))
    match.say("clock", clock_s=1.0, period=2).say("end_period")
    save_record(match.umpire.writer, folder / RECORD)
    return folder


def at_the_table(home):
    """A live referee on whose table nothing moves, so that every call is one that a test brought about."""
    return rigged(home, FOOTBALL_STUDIO.table)


def begin_with_a_goal(rig, phone):
    """Gives the match's name, and the goal's number."""
    phone.post(
        "/api/match", json={"fixture": {"names": {"home": "Bath", "away": "Sale"}}, "start": "play:home"}
    )
    until(lambda: rig.session.board.match.t > FILMED_S)
    tell(phone, "award", team="home", award="goal").raise_for_status()
    match = match_of(phone)
    return match["name"], next(call["number"] for call in match["calls"] if call["kind"] == "goal")


def blow_for_full_time(phone):
    tell(phone, "clock", clock=1.0, period=2).raise_for_status()
    tell(phone, "end_period").raise_for_status()


def listed(phone):
    return {match["name"]: match for match in phone.get("/api/matches").json()["matches"]}


def score_of(phone, name):
    return [team["points"] for team in listed(phone)[name]["result"]["teams"].values()]


def score_in(folder):
    score = read_record(folder / "match.db", pytest.fail).state.score
    return [score.home, score.away]


def revision_on(phone, name):
    """As the served report has it."""
    page = phone.get(f"/matches/{name}/").raise_for_status().text
    return json.JSONDecoder().raw_decode(page.partition('"revision":')[2].lstrip())[0]


def correct(phone, name, word, revision=None, **fields):
    revision = revision_on(phone, name) if revision is None else revision
    return phone.post(
        f"/api/matches/{name}/corrections", json={"revision": revision, "input": word, **fields}
    )


def jobs_of(phone):
    return phone.get("/api/jobs").json()["jobs"]


def ended(rig, phone, job):
    rig.library.jobs.wait(job["id"])
    return next(each for each in jobs_of(phone) if each["id"] == job["id"])
