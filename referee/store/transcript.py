"""A match as the rows of its record: what it was played by, and all that was heard and decided."""

import json
from collections.abc import Sequence
from typing import Any, Self

from referee.match.history import Entry, Heading, Worded
from referee.match.ports import Decision
from referee.rules import Happening, in_words, rule_set
from referee.store import codec
from referee.table.pieces import Layout, Piece, Position

SECTIONS = ("table_file", "match", "positions", "entries", "calls")
"""The record's SQL tables. Each is a list of bodies, numbered from 1, that only ever grows."""

Rows = dict[str, list[bytes]]


class Transcript:
    """A `Scribe` that keeps the rows in memory, where a full match takes a few megabytes."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        [table_file], [match] = rows["table_file"], map(json.loads, rows["match"])
        choices, names = codec.CHOICES.read(match["choices"]), codec.TEAMS.read(match["teams"])
        self.heading = Heading(table_file, choices, match["start"], names)
        self.rules = rule_set(choices.rules, choices.options, choices.level, choices.settings)
        self._numbers = {body: number for number, body in enumerate(rows["positions"], 1)}
        self._latest: dict[Piece, tuple[Position, int]] = {}
        self._positions: list[tuple[Piece, Position]] = []
        layout = codec.Codec(self._write_layout, self._read_layout)
        self._happening, self._decision = codec.happening_codec(layout), codec.decision_codec(layout)

    @classmethod
    def begin(cls, heading: Heading) -> Self:
        match = {
            "choices": codec.CHOICES.write(heading.choices),
            "start": heading.start,
            "teams": codec.TEAMS.write(heading.names),
        }
        empty: Rows = {section: [] for section in SECTIONS}
        return cls(empty | {"table_file": [heading.table_file], "match": [_body(match)]})

    def write(self, happening: Happening, heard_t: float, decisions: Sequence[Decision]) -> None:
        entry = {**self._happening.write(happening), "heard_t": codec.NUMBER.write(heard_t)}
        number = len(self.rows["entries"]) + 1
        calls = [
            _body({"entry": number, **self._decision.write(decision), "words": self.words(decision)})
            for decision in decisions
        ]
        self.rows["entries"].append(_body(entry))
        self.rows["calls"] += calls

    def entries(self) -> list[Entry]:
        self._positions = [
            (codec.PIECE.read(piece), codec.POSITION.read(position))
            for piece, position in map(json.loads, self.rows["positions"])
        ]
        entries = [
            Entry(self._happening.read(given), codec.NUMBER.read(given["heard_t"]), [])
            for given in map(json.loads, self.rows["entries"])
        ]
        for given in map(json.loads, self.rows["calls"]):
            entries[given["entry"] - 1].calls.append(Worded(self._decision.read(given), given["words"]))
        return entries

    def words(self, decision: Decision) -> str:
        return in_words(decision.call, self.heading.names, self.rules.terms)

    def _write_layout(self, layout: Layout) -> list[int]:
        """A flick moves few pieces, so each position is stored once and a layout lists their numbers."""
        return [self._number(piece, position) for piece, position in layout.items()]

    def _number(self, piece: Piece, position: Position) -> int:
        latest = self._latest.get(piece)
        if latest is None or latest[0] is not position:
            body = _body([codec.PIECE.write(piece), codec.POSITION.write(position)])
            if body not in self._numbers:
                self.rows["positions"].append(body)
                self._numbers[body] = len(self.rows["positions"])
            latest = self._latest[piece] = position, self._numbers[body]
        return latest[1]

    def _read_layout(self, numbers: list[int]) -> Layout:
        return dict(self._positions[number - 1] for number in numbers)


def _body(document: Any) -> bytes:
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
