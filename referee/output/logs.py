"""`calls.jsonl`, with one call a line, and `tracks.csv`, with a row whenever a piece moves."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import TextIO

from referee.match.ports import Decision
from referee.match.scoresheet import Worded
from referee.table import Piece, Position
from referee.table.sighting import Seen, Sighting

HEADER = "t,piece,team,x,y,sigma_mm,heading_deg\n"


def call_lines(calls: Iterable[Worded]) -> bytes:
    return "".join(call_line(*call) for call in calls).encode()


def call_line(decision: Decision, words: str) -> str:
    call = decision.call
    fields = {
        "number": decision.number,
        "t": round(float(call.t), 3),
        "decided_t": round(float(decision.decided_t), 3),
        "call": call.kind,
        "team": call.team,
        "sure": bool(call.sure),
        "rule": call.rule,
        "reason": call.reason,
        "direct": None if call.direct is None else bool(call.direct),
        "at": None if call.at is None else [rounded_mm(call.at.x), rounded_mm(call.at.y)],
        "margin_mm": rounded_mm(call.margin_mm),
        "gap_mm": rounded_mm(call.gap_mm),
        "points": call.points,
        "withdraws": list(decision.withdraws) or None,
        "silent": decision.silent or None,
        "words": words,
    }
    return json.dumps({name: value for name, value in fields.items() if value is not None}) + "\n"


def rounded_mm(length_mm: float | None) -> float | None:
    """A length to a hundredth, or None if it is infinite, which JSON cannot hold.

    That is the margin of a call that nothing could have changed.
    """
    return round(float(length_mm), 2) + 0.0 if length_mm is not None and math.isfinite(length_mm) else None


class TrackLog:
    """Writes `tracks.csv`."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._last: Mapping[Piece, Seen] = {}
        file.write(HEADER)

    def record(self, sighting: Sighting) -> None:
        # Most frames bring no news, and comparing dictionaries of identical objects costs next to nothing.
        if sighting.pieces == self._last:
            return
        for piece, seen in sighting.pieces.items():
            before = self._last.get(piece)
            if before is not seen and (before is None or _moved(before.position, seen.position)):
                self._write(sighting.t, piece, _place(seen.position))
        for piece in self._last:
            if piece not in sighting.pieces:
                self._write(sighting.t, piece, ",,,")
        self._last = dict(sighting.pieces)

    def _write(self, t: float, piece: Piece, place: str) -> None:
        self._file.write(f"{t:.3f},{piece.name},{piece.team or 'ball'},{place}\n")


def _moved(before: Position, now: Position) -> bool:
    return before.at != now.at or before.heading_rad != now.heading_rad


def _place(position: Position) -> str:
    heading = f"{math.degrees(position.heading_rad) % 180:.0f}" if position.outline.oval else ""
    return f"{position.at.x:.2f},{position.at.y:.2f},{position.sigma_mm:.2f},{heading}"
