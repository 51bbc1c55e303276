"""One match at the table, from its first frame, or from where a power cut left it."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from referee.hardware.voice import TeamName
from referee.live.board import Ghost, MatchBoard
from referee.match.pipeline import Pipeline
from referee.match.ports import Decision, Moment
from referee.match.record import Record
from referee.match.replay import replay
from referee.match.transcript import Heading, Transcript, Worded
from referee.match.umpire import Umpire
from referee.play.events import Tick
from referee.review.folder import RECORD
from referee.review.recent import RecentMoments
from referee.rules import Input, begin, in_words, prompt
from referee.rules.periods import is_over
from referee.table.file import parse_table
from referee.table.geometry import Point
from referee.table.pieces import Layout, Piece, Team
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.recorder import Recorder, make_room

CALLS_SHOWN = 12
NEAR_MM = 40.0
"""A ghost whose piece has gone further off than this was not needed after all."""

Warn = Callable[[str], None]


class Sitting:
    """Its times are the match's own: they start at 0, and carry on from the record after a power cut."""

    def __init__(
        self, folder: Path, table: Table, record: Record, umpire: Umpire, from_t: float, warn: Warn
    ) -> None:
        self.folder, self.table, self.umpire = folder, table, umpire
        self.recent = RecentMoments()
        self._record, self._from_t, self._warn = record, from_t, warn
        self._pipeline = Pipeline(table, umpire, [self])
        self._offset_s: float | None = None
        self._recorder: Recorder | None = None
        self._finished, self._told = False, 0
        self._ghosts: dict[Piece, Point] = {}
        self._ghosts_since_t = -math.inf

    @classmethod
    def begin(cls, folder: Path, heading: Heading, warn: Warn) -> Self:
        table, transcript = parse_table(heading.table_file, folder), Transcript.begin(heading)
        state = begin(transcript.rules, table.pitch, heading.start)
        make_room(folder.parent, keep=folder)
        record = Record.create(folder / RECORD, transcript, warn)
        return cls(folder, table, record, Umpire(state, scribe=record), 0.0, warn)

    @classmethod
    def resume(cls, folder: Path, warn: Warn) -> Self:
        record, entries = Record.reopen(folder / RECORD, warn)
        try:
            replayed = replay(record.transcript, entries, record.path)
            if not is_over(replayed.umpire.state):
                replayed.resume(record)
        except BaseException:
            record.close()
            raise
        replayed.umpire.scribe = record
        return cls(folder, replayed.table, record, replayed.umpire, replayed.last_t, warn)

    @property
    def teams(self) -> dict[Team, TeamName]:
        names = self._record.transcript.heading.names
        return {team: TeamName(kit.colour_name, names[team]) for team, kit in self.table.kits.items()}

    def see(self, frame: Frame) -> list[Decision]:
        frame = replace(frame, t=self.time_at(frame.t))
        self._film(frame)
        return self._pipeline.see(frame)

    def watch(self, moment: Moment) -> None:
        self.recent.add(moment)

    def wait(self, feed_t: float) -> list[Decision]:
        """There are no pictures, but the match clock runs on."""
        if self._offset_s is None:
            return []
        t = self.time_at(feed_t)
        return self.umpire.hear([Tick(t)], t)

    def finish(self) -> list[Decision]:
        """The pictures have ended for good."""
        finished, self._finished = self._finished, True
        return [] if finished else self._pipeline.finish()

    def tell(self, said: Input, feed_t: float) -> list[Decision]:
        t = self._from_t if self._offset_s is None else self.time_at(feed_t)
        self._told += 1
        return self.umpire.take(replace(said, t=t), t)

    def time_at(self, feed_t: float) -> float:
        if self._offset_s is None:
            self._offset_s = self._from_t - feed_t
        return feed_t + self._offset_s

    def words(self, decision: Decision) -> Worded:
        transcript = self._record.transcript
        return Worded(decision, in_words(decision.call, transcript.heading.names, transcript.rules.terms))

    def board(self, feed_t: float) -> MatchBoard:
        state, names, minutes = self.umpire.state, self._record.transcript.heading.names, self.umpire.minutes
        seen = self._pipeline.sighting.pieces if self._pipeline.sighting else {}
        layout = {piece: each.position for piece, each in seen.items()} or state.layout
        next_up = prompt(replace(state, layout=layout), names)
        return MatchBoard(
            name=self.folder.name,
            table=self.table,
            names=names,
            state=state,
            t=self._from_t if self._offset_s is None else feed_t + self._offset_s,
            over=is_over(state),
            prompt=next_up,
            calls=tuple(map(self.words, minutes.latest(CALLS_SHOWN))),
            question=minutes.question,
            told=self._told,
            layout=layout,
            ghosts=self._haunt({place.piece: place.at for place in next_up.places}, layout),
        )

    def close(self) -> None:
        self._stop_filming()
        self._record.close()

    def _haunt(self, wanted: dict[Piece, Point], layout: Layout) -> tuple[Ghost, ...]:
        """A ghost stays, to show that its piece has arrived, until the ball is next played."""
        ledger = self.umpire.state.ledger
        if ledger.since_t != self._ghosts_since_t:
            self._ghosts, self._ghosts_since_t = {}, ledger.since_t
        self._ghosts |= wanted
        return tuple(
            Ghost(piece, at, there=piece not in wanted)
            for piece, at in self._ghosts.items()
            if piece in wanted or (piece in layout and math.dist(layout[piece].at, at) < NEAR_MM)
        )

    def _film(self, frame: Frame) -> None:
        if is_over(self.umpire.state):
            self._stop_filming()
            return
        if self._recorder is None:
            parts = (self.folder / f"video-{number}" for number in itertools.count(1))
            free = next(part for part in parts if not any(self.folder.glob(f"{part.name}.*")))
            self._recorder = Recorder(free, self._warn)
        self._recorder.add(frame)

    def _stop_filming(self) -> None:
        if self._recorder:
            self._recorder.close()
            self._recorder = None
