"""Marks the referee's calls and positions against a truth file.

A call is right when it is made, sure and correct; asked when the referee put a question about that moment;
and wrong when it is missing or mistaken. A call that nothing warranted is wrong too, or asked if unsure.
"""

import csv
import io
import math
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import StrEnum

from benchmarks.matchsim.log import Entry, Log

_TURNS = {"possession", "loose_ball"}
_SCORES = {"goal", "try", "conversion"}
_WHISTLES = _SCORES | {"kick_missed", "throw_in", "corner", "goal_kick", "line_out", "drop_out"}
_WHISTLES |= {"free_kick", "penalty", "scrum", "back"}
"""The calls that stop play. With the turns, they are those that are marked."""
_EARLY_S, _LATE_S = 0.4, 0.6
"""A call is about a flick if it is dated from this long before the strike to this long after the outcome."""
_CLOCK_SLACK_S = 0.05
"""A call may be dated up to about a frame after the frame that decided it."""
_RESTART_MM = 40.0
"""How far a restart's spot may be out: players put the ball down by eye."""
_FOUND_MM = 10.0
"""A piece with nothing reported within a base's radius of it is lost."""
_BEHIND_THE_NET_MM = 22.0
"""A ball further than its own width past the end line is dead, and may be out of sight."""


class Verdict(StrEnum):
    """The mark for one call, from best to worst."""

    RIGHT = "right"
    ASKED = "asked"
    WRONG = "wrong"


@dataclass
class Marks:
    """The marks of one subject, or of several added together."""

    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0
    false_whistles: int = 0
    """Sure calls that stopped play and were wrong."""
    questions: int = 0
    """Unsure calls of any kind, marked or not."""
    scores: int = 0
    scores_missed: int = 0
    scores_invented: int = 0
    ghosts: int = 0
    """Pieces reported on the pitch, at moments of rest, beyond those that were there."""
    ball_errors_mm: list[float] = field(default_factory=list)
    base_errors_mm: list[float] = field(default_factory=list)
    gap_errors_mm: list[float] = field(default_factory=list)
    delays_s: list[float] = field(default_factory=list)

    def __add__(self, other: "Marks") -> "Marks":
        return Marks(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    @property
    def lost_share(self) -> float:
        errors = self.ball_errors_mm + self.base_errors_mm
        return sum(error > _FOUND_MM for error in errors) / max(len(errors), 1)

    def give(self, verdict: Verdict, note: str = "") -> None:
        self.verdicts.append(verdict)
        self.notes += [note] if note else []


def mark_calls(truth: Log, calls: list[Entry]) -> Marks:
    """Marks the lines of `calls.jsonl`. A call that was later withdrawn was still made."""
    marks = _mark_scores(truth, calls)
    marks.questions = sum(not call["sure"] for call in calls)
    left = [call for call in calls if call["call"] in _TURNS | _WHISTLES]
    for wanted in sorted(truth["calls"], key=lambda call: call.get("optional", False)):
        call = next((each for each in left if _agrees(each, wanted)), None)
        if not call and wanted.get("optional"):
            continue
        call = call or next((each for each in left if not each["sure"] and _during(each, wanted)), None)
        if not call:
            marks.give(Verdict.WRONG, f"no {_named(wanted)}")
            continue
        left.remove(call)
        if not call["sure"]:
            marks.give(Verdict.ASKED, f"asked about {call['call']} at {call['t']:.1f} s")
        elif not wanted.get("optional"):
            marks.give(Verdict.RIGHT)
            marks.delays_s.append(call["decided_t"] - wanted["known"])
            if "gap_mm" in wanted:
                marks.gap_errors_mm.append(abs((call.get("gap_mm") or math.inf) - wanted["gap_mm"]))
    for call in left:
        marks.give(Verdict.WRONG if call["sure"] else Verdict.ASKED, f"extra {_named(call)}")
        marks.false_whistles += call["sure"] and call["call"] in _WHISTLES
    return marks


def mark_failure(truth: Log, why: str) -> Marks:
    """The marks for footage that the referee refused: every call is wrong."""
    marks = _mark_scores(truth, [])
    marks.verdicts, marks.notes = [Verdict.WRONG] * max(len(truth["calls"]), 1), [f"failed: {why}"]
    return marks


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The one verdict on a staged incident."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.RIGHT)


def mark_positions(truth: Log, tracks_csv: str, measures: Log) -> Marks:
    """Marks `tracks.csv`. At each moment of rest, every true place takes the nearest piece of its team."""
    marks, latest = Marks(), {}
    rows = deque(sorted(csv.DictReader(io.StringIO(tracks_csv)), key=lambda row: float(row["t"])))
    half_length, half_width = measures["length"] / 2, measures["width"] / 2
    for rest in sorted(truth["rests"], key=lambda rest: rest["t"]):
        while rows and float(rows[0]["t"]) <= rest["t"]:
            row = rows.popleft()
            latest[row["piece"]] = row
        seen = defaultdict(list)
        for row in latest.values():
            if row["x"]:
                seen[row["team"]].append((float(row["x"]), float(row["y"])))
        real = {"home": rest["home"], "away": rest["away"], "ball": [rest["ball"]] if rest["ball"] else []}
        live = [at for at in real["ball"] if abs(at[0]) <= half_length + _BEHIND_THE_NET_MM]
        marks.ball_errors_mm += _errors_mm(live, seen["ball"])
        marks.base_errors_mm += _errors_mm(real["home"], seen["home"]) + _errors_mm(
            real["away"], seen["away"]
        )
        for team, places in real.items():
            on_pitch = sum(abs(x) < half_length and abs(y) < half_width for x, y in seen[team])
            # The labels leave out a keeper, and a kicker who stands ready.
            unlisted = team != "ball" and (
                measures["game"] == "football" or truth["start"] == f"conversion:{team}"
            )
            marks.ghosts += max(0, on_pitch - len(places) - unlisted)
    return marks


def _errors_mm(real: list[list[float]], seen: list[tuple[float, float]]) -> list[float]:
    return [min((math.dist(at, each) for each in seen), default=math.inf) for at in real]


def _mark_scores(truth: Log, calls: list[Entry]) -> Marks:
    """The scoreboard goes by the calls that stand at the end, questions' best guesses included."""
    withdrawn = {number for call in calls for number in call.get("withdraws", ())}
    given = [call for call in calls if call.get("points") or call["call"] in _SCORES]
    given = [call for call in given if call["number"] not in withdrawn]
    marks = Marks()
    for wanted in (call for call in truth["calls"] if call["call"] in _SCORES):
        call = next((each for each in given if _agrees(each, wanted)), None)
        marks.scores += 1
        marks.scores_missed += call is None
        given = [each for each in given if each is not call]
    marks.scores_invented = len(given)
    return marks


def _during(call: Entry, wanted: Entry) -> bool:
    dated = wanted["t"] - _EARLY_S <= call["t"] <= wanted["known"] + _LATE_S
    return bool(dated and call["decided_t"] > max(wanted["t"], call["t"] - _CLOCK_SLACK_S))


def _agrees(call: Entry, wanted: Entry) -> bool:
    same = all(call.get(key) == wanted[key] for key in ("call", "team", "reason", "direct") if key in wanted)
    placed = "at" not in wanted or ("at" in call and math.dist(call["at"], wanted["at"]) < _RESTART_MM)
    return same and placed and _during(call, wanted)


def _named(call: Entry) -> str:
    return f"{call['call']} for {call['team']} at {call['t']:.1f} s"
