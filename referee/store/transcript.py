"""A match as the rows of its record: what it was played by, and all that was heard and decided."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import NaiveDatetime

from referee.match.history import History
from referee.match.ports import Decision
from referee.match.scoresheet import Entry, Heading, Worded
from referee.match.umpire import Umpire
from referee.rules import Happening, in_words
from referee.store import codec
from referee.store.json_file import Frozen
from referee.store.layout import RECORD
from referee.store.migration import migrated
from referee.table import Layout, Piece, Position

SECTIONS = ("table_file", "match", "positions", "entries", "calls")
"""The record's SQL tables. Each is a list of bodies, numbered from 1, that only ever grows."""

Rows = dict[str, list[bytes]]


class _Filing(Frozen):
    """The fields of `Heading` that format 3 added."""

    began: NaiveDatetime | None = None
    filed_s: float | None = None
    chosen_s: float | None = None
    identity: str | None = None
    solo: bool = False


class Transcript:
    """A match's record in memory, where a full one takes a few megabytes. It is a `RecordWriter`."""

    def __init__(self, rows: Rows, path: Path = Path(RECORD)) -> None:
        self.rows, self.path = rows, path
        [table_file] = rows["table_file"]
        self.heading = heading_in(rows["match"], table_file)
        self.rules = self.heading.rules()
        self._numbers = {body: number for number, body in enumerate(rows["positions"], 1)}
        self._latest: dict[Piece, tuple[Position, int]] = {}
        self._positions: list[tuple[Piece, Position]] = []
        layout = codec.Codec(self._write_layout, self._read_layout)
        self._happening, self._decision = codec.happening_codec(layout), codec.decision_codec(layout)

    @classmethod
    def begin(cls, heading: Heading) -> Self:
        """A new match, in memory only."""
        return cls(opening_rows(heading))

    @classmethod
    def of(cls, history: History) -> Self:
        """A copy of a match, with its calls as they were stored."""
        transcript = cls.begin(history.heading)
        for entry in history.entries:
            transcript._add(entry)
        return transcript

    @cached_property
    def found(self) -> History:
        """The match as it stood when it was taken up."""
        return self.history()

    @cached_property
    def umpire(self) -> Umpire:
        """Judges the match from where it was `found`, and writes here. Every match is played through one."""
        found = self.found
        umpire = found.replayed.umpire
        if found.differs_from:
            umpire.log.adopt(found.state, len(found.stored), found.scoresheet.standing)
        umpire.writer = self
        return umpire

    def history(self) -> History:
        """The match as it stands now."""
        return History(self.heading, self.entries(), self.path)

    def write(
        self, happening: Happening, heard_t: float, decisions: Sequence[Decision], is_over: bool
    ) -> None:
        self._add(Entry(happening, heard_t, list(map(self.worded, decisions)), is_over))

    def amend(self, heading: Heading) -> None:
        """Changes the names, or the place in the library. A record's last heading is the one that holds."""
        self.heading = heading
        self.rows["match"].append(_heading_row(heading))

    def entries(self) -> list[Entry]:
        self._positions = [
            (codec.PIECE.read(piece), codec.POSITION.read(position))
            for piece, position in map(json.loads, self.rows["positions"])
        ]
        heard = list(map(json.loads, self.rows["entries"]))
        entries = [
            Entry(
                self._happening.read(given),
                codec.NUMBER.read(given["heard_t"]),
                [],
                given.get("over") is True,
            )
            for given in heard
        ]
        for given in map(json.loads, self.rows["calls"]):
            entries[given["entry"] - 1].calls.append(Worded(self._decision.read(given), given["words"]))
        old = sum("over" not in given for given in heard)
        return migrated(entries[:old]) + entries[old:]

    def worded(self, decision: Decision) -> Worded:
        return Worded(decision, in_words(decision.call, self.heading.names, self.rules.terms))

    def _add(self, entry: Entry) -> None:
        heard = {
            **self._happening.write(entry.happening),
            "heard_t": codec.NUMBER.write(entry.heard_t),
            "over": entry.is_over,
        }
        number = len(self.rows["entries"]) + 1
        calls = [
            _body({"entry": number, **self._decision.write(decision), "words": words})
            for decision, words in entry.calls
        ]
        self.rows["entries"].append(_body(heard))
        self.rows["calls"] += calls

    def _write_layout(self, layout: Layout) -> list[int]:
        """A layout as the numbers of its positions. A flick moves few pieces, so each is stored once."""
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


def opening_rows(heading: Heading) -> Rows:
    """The rows of a match in which nothing has happened yet."""
    empty: Rows = {section: [] for section in SECTIONS}
    return empty | {"table_file": [heading.table_file], "match": [_heading_row(heading)]}


def heading_in(bodies: Sequence[bytes], table_file: bytes = b"") -> Heading:
    """The heading that a record's `match` rows come to."""
    match = json.loads(bodies[-1])
    choices, names = codec.CHOICES.read(match["choices"]), codec.TEAMS.read(match["teams"])
    return Heading(table_file, choices, match["start"], names, **dict(_Filing.model_validate(match)))


def _heading_row(heading: Heading) -> bytes:
    teams, choices = codec.TEAMS.write(heading.names), codec.CHOICES.write(heading.choices)
    filing = _Filing.model_validate(heading, from_attributes=True).model_dump(
        mode="json", exclude_defaults=True
    )
    return _body({"choices": choices, "start": heading.start, "teams": teams, **filing})


def _body(document: Any) -> bytes:
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
