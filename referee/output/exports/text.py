"""Calls and statistics as text: CSV for spreadsheets, JSON for programs, and subtitles for players."""

import csv
import html
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any, NamedTuple

from referee.match.history import History, Listed
from referee.output.logs import rounded_mm
from referee.output.stats import HeatMap, Statistics, Unit, statistics
from referee.rulebook import all_clauses
from referee.rules import CallKind
from referee.store.migration import with_measurement
from referee.table import Team

FORMAT = 1
SHOWN_S = 3.0
"""Long enough to read a call."""
MOST_LINES = 3
"""More subtitles at once would hide the table."""

_CALL_COLUMNS = (
    *("number", "t", "period", "played_s", "call", "team", "team_name", "words", "status", "replaced_by"),
    *("sure", "reason", "margin_mm", "sigma_mm", "gap_mm", "x_mm", "y_mm", "direct", "points"),
    *("home_score", "away_score", "rule", "clause"),
)
_STATISTIC_COLUMNS = ("name", "group", "label", "unit", "home", "away", "match")
_NOT_TEXT = re.compile(r"[\t\r\n]|\s*[=+\-@]|[\d\W]+$")
"""What a spreadsheet would take for a formula, or for a number or a date."""
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SRT_MARKUP = re.compile(r"[<>{}\\]|&(?=#?\w+;)")
_TO_FULL_WIDTH = 0xFEE0


def calls_csv(history: History) -> bytes:
    return _csv(_CALL_COLUMNS, (_call(history, each) for each in history.calls))


def calls_json(history: History) -> bytes:
    unseen = [
        {"from_t": _s(each.from_t), "to_t": _s(each.to_t), "cause": each.cause} for each in history.unseen
    ]
    return _json("calls", history, calls=[_call(history, each) for each in history.calls], unseen=unseen)


def statistics_csv(history: History) -> bytes:
    figures, score = statistics(history), history.state.score
    heading = [
        {"name": "team", "label": "Team", **{team.value: history.names[team] for team in Team}},
        {"name": "score", "label": "Score", "unit": Unit.COUNT, **asdict(score)},
    ]
    whole = [
        {"name": name, "group": "The match", "label": label, "unit": unit, "match": value}
        for name, label, unit, value in _whole_match(figures)
    ]
    return _csv(_STATISTIC_COLUMNS, [*heading, *_rows(figures), *whole])


def statistics_json(history: History) -> bytes:
    figures = statistics(history)
    shots = [
        {
            **asdict(shot),
            "t": _s(shot.t),
            "start": [*map(rounded_mm, shot.start)],
            "end": [*map(rounded_mm, shot.end)],
        }
        for shot in figures.shots
    ]
    heat_maps = {
        "ball": figures.ball_heat,
        **{team.value: heat for team, heat in figures.figure_heat.items()},
    }
    return _json(
        "statistics",
        history,
        match={name: value for name, _, _, value in _whole_match(figures)},
        rows=_rows(figures),
        shots=shots,
        heat_maps={name: _heat_map(heat) for name, heat in heat_maps.items()},
    )


def subtitles_srt(history: History) -> bytes:
    cues = (cue.written(",", _srt_text) for cue in _cues(history))
    return "".join(f"{number}\n{cue}" for number, cue in enumerate(cues, 1)).encode()


def subtitles_vtt(history: History) -> bytes:
    cues = (cue.written(".", lambda line: html.escape(line, quote=False)) for cue in _cues(history))
    return "".join(("WEBVTT\n\n", *cues)).encode()


def _call(history: History, listed: Listed) -> dict[str, Any]:
    call, after = listed.call, listed.after
    measurement, clause = with_measurement(history, call).measurement, all_clauses().get(call.rule or "")
    return {
        "number": listed.number,
        "t": _s(call.t),
        "period": after and after.period,
        "played_s": after and _s(after.played_s),
        "call": call.kind,
        "team": call.team,
        "team_name": call.team and history.names[call.team],
        "words": listed.words,
        "status": _status(listed),
        "replaced_by": listed.replaced_by,
        "sure": bool(call.sure),
        "reason": call.reason,
        "margin_mm": rounded_mm(call.margin_mm),
        "sigma_mm": measurement and rounded_mm(measurement.length_mm.sigma),
        "gap_mm": rounded_mm(call.gap_mm),
        "x_mm": call.at and rounded_mm(call.at.x),
        "y_mm": call.at and rounded_mm(call.at.y),
        "direct": None if call.direct is None else bool(call.direct),
        "points": call.points,
        "home_score": after and after.score.home,
        "away_score": after and after.score.away,
        "rule": call.rule,
        "clause": clause and clause.rule,
    }


def _status(listed: Listed) -> str:
    if not listed.stands:
        return "withdrawn"
    return "open" if listed.is_open else "corrected" if listed.call.amends else "stands"


def _rows(figures: Statistics) -> list[dict[str, Any]]:
    return [{**asdict(row), "home": round(row.home, 1), "away": round(row.away, 1)} for row in figures.rows]


def _whole_match(figures: Statistics) -> list[tuple[str, str, Unit, float]]:
    return [
        ("duration_s", "Time recorded", Unit.SECONDS, round(figures.duration_s, 1)),
        ("in_play_s", "Time with the ball in play", Unit.SECONDS, round(figures.in_play_s, 1)),
        ("unseen_s", "Time not seen", Unit.SECONDS, round(figures.unseen_s, 1)),
        ("open_questions", "Open questions", Unit.COUNT, figures.open_questions),
        ("corrected_calls", "Calls corrected", Unit.COUNT, figures.corrected_calls),
    ]


def _heat_map(heat: HeatMap) -> dict[str, Any]:
    seconds = [[_s(cell) for cell in row] for row in heat.seconds]
    return {
        "length_mm": rounded_mm(heat.length_mm),
        "width_mm": rounded_mm(heat.width_mm),
        "seconds": seconds,
    }


def _s(seconds: float) -> float:
    return round(float(seconds), 3)


def _json(kind: str, history: History, **content: object) -> bytes:
    document = {
        "kind": kind,
        "format": FORMAT,
        "rules": history.rules.name,
        "teams": dict(history.names),
        "score": asdict(history.state.score),
        **content,
    }
    return (json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1) + "\n").encode()


def _csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """The rows as CSV. Without the byte-order mark, Excel takes UTF-8 for the computer's own code page."""
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


class _Cue(NamedTuple):
    from_ms: int
    to_ms: int
    lines: list[str]

    def written(self, decimal_mark: str, as_text: Callable[[str], str]) -> str:
        times = " --> ".join(_stamp(ms, decimal_mark) for ms in (self.from_ms, self.to_ms))
        return "\n".join((times, *(as_text(_CONTROLS.sub(" ", line)) for line in self.lines))) + "\n\n"


def _cues(history: History) -> Iterator[_Cue]:
    """The subtitles in order. Few players show overlapping cues, so calls that are up together share one."""
    unseen_until = {stretch.from_t: stretch.to_t for stretch in history.unseen}
    starting: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for each in (each for each in history.calls if each.stands):
        t = each.call.t
        to_t = unseen_until.get(t) if each.call.kind is CallKind.CANNOT_SEE else None
        from_ms, to_ms = (max(round(1000 * at), 0) for at in (t, to_t or t + SHOWN_S))
        starting[from_ms].append((to_ms, each.words))
    changes = {*starting, *(to_ms for calls in starting.values() for to_ms, _ in calls)}
    shown: list[tuple[int, str]] = []
    for from_ms, next_ms in pairwise(sorted(changes)):
        shown = [(to_ms, words) for to_ms, words in (*shown, *starting[from_ms]) if to_ms > from_ms]
        if shown:
            yield _Cue(from_ms, next_ms, [words for _, words in shown[-MOST_LINES:]])


def _stamp(ms: int, decimal_mark: str) -> str:
    seconds = ms // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{ms % 1000:03}"


def _srt_text(line: str) -> str:
    """SRT has no escapes, so what a player would take for markup is written in its full-width form."""
    return _SRT_MARKUP.sub(lambda markup: chr(ord(markup[0]) + _TO_FULL_WIDTH), line)
