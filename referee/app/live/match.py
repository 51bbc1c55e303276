"""One match at the table, from its first frame, or from where a power cut left it."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from referee.app.live.board import Ghosts, MatchBoard
from referee.app.live.filming import Filming
from referee.events import Tick
from referee.files import stamp_of
from referee.match.history import Heading, Worded, replay
from referee.match.pipeline import Pipeline
from referee.match.ports import Decision, Moment
from referee.match.umpire import Umpire
from referee.output.pictures.exhibit import RecentMoments
from referee.output.speech.utterance import TeamName
from referee.rules import Input, Reopened, begin, prompt
from referee.rules.engine.periods import is_over
from referee.store.layout import RECORD
from referee.store.record import Record
from referee.store.transcript import Rows, Transcript
from referee.table.file import parse_table
from referee.table.pieces import Team
from referee.table.table import Table
from referee.video.frame import Frame

CALLS_SHOWN = 12
AFTER_FULL_TIME_S = 60.0
"""How long the table is still watched and filmed, since the players may take the whistle back."""

Warn = Callable[[str], None]


class LiveMatch:
    """Its times are the match's own: they start at 0, and carry on from the record after a power cut."""

    def __init__(
        self, table: Table, record: Record, umpire: Umpire, from_t: float, filming: Filming, warn: Warn
    ) -> None:
        self.folder, self.table, self.umpire = record.path.parent, table, umpire
        self.recent = RecentMoments()
        self.misfit: str | None = None
        """Why the camera's pictures are of no use to this match, if they are not."""
        self._record, self._from_t, self._filming, self._warn = record, from_t, filming, warn
        self._pipeline = None if is_over(umpire.state) else Pipeline(table, umpire, [self])
        self._offset_s: float | None = None
        self._in_play_t = -math.inf
        self._finished, self._told = False, 0
        self._ghosts = Ghosts()
        self._left_as: tuple[int, ...] | None = None
        """The record's stamp, while it has been let go of."""

    @classmethod
    def begin(cls, folder: Path, heading: Heading, filming: Filming, warn: Warn) -> Self:
        table, transcript = parse_table(heading.table_file, folder), Transcript.begin(heading)
        state = begin(transcript.rules, table.pitch, heading.start)
        record = Record.create(folder / RECORD, transcript, warn)
        return cls(table, record, Umpire(state, writer=record), 0.0, filming, warn)

    @classmethod
    def resume(cls, folder: Path, filming: Filming, warn: Warn) -> Self:
        record, entries = Record.reopen(folder / RECORD, warn)
        try:
            replayed = replay(record.transcript, entries, record.path)
            if not is_over(replayed.umpire.state):
                replayed.resume(record)
        except BaseException:
            record.close()
            raise
        replayed.umpire.writer = record
        match = cls(replayed.table, record, replayed.umpire, replayed.last_t, filming, warn)
        match.let_go()
        return match

    @property
    def teams(self) -> dict[Team, TeamName]:
        names = self._record.transcript.heading.names
        return {team: TeamName(kit.colour_name, names[team]) for team, kit in self.table.kits.items()}

    def see(self, frame: Frame) -> list[Decision]:
        t = self.time_at(frame.t)
        if not is_over(self.umpire.state):
            self._in_play_t = t
        elif self._pipeline is None or t - self._in_play_t > AFTER_FULL_TIME_S:
            self.rest()
            return []
        self.misfit = _misfit(frame, self.table)
        if self.misfit:
            self._warn(self.misfit)
            return self.wait(frame.t)
        decisions: list[Decision] = []
        if self._pipeline is None:
            # What was seen before the rest is of no more use than after a power cut.
            self._pipeline = Pipeline(self.table, self.umpire, [self])
            decisions = self.umpire.take(Reopened(t), t)
        frame = replace(frame, t=t)
        self._filming.add(frame, self.folder)
        return decisions + self._pipeline.see(frame)

    def watch(self, moment: Moment) -> None:
        self.recent.add(moment)

    def wait(self, feed_t: float) -> list[Decision]:
        """There are no pictures, but the match clock runs on."""
        if self._offset_s is None:
            return []
        t = self.time_at(feed_t)
        if not is_over(self.umpire.state):
            return self.umpire.hear([Tick(t)], t)
        if t - self._in_play_t > AFTER_FULL_TIME_S:
            self.rest()
        return []

    def finish(self) -> list[Decision]:
        """The pictures have ended for good."""
        finished, self._finished = self._finished, True
        decisions = [] if finished or self._pipeline is None else self._pipeline.finish()
        self._filming.cut()
        self.rest()
        return decisions

    def tell(self, said: Input, feed_t: float) -> list[Decision]:
        return self._take(said, self._from_t if self._offset_s is None else self.time_at(feed_t))

    def correct(self, said: Input, feed_t: float) -> list[Decision]:
        """At rest it keeps its own time, or one made the next day would make the match a day long."""
        return self.tell(said, feed_t) if self._pipeline else self._take(said, said.t)

    def rows(self) -> Rows:
        """A copy of the record as it stands."""
        if self._left_as not in (None, stamp_of(self._record.path)):
            self.take_up()
        return {section: list(bodies) for section, bodies in self._record.transcript.rows.items()}

    def rest(self) -> None:
        """Stop watching and filming, if the match is over. A Pi may be left on all week after the last."""
        if self._pipeline and is_over(self.umpire.state):
            self._filming.cut()
            self._pipeline, self.recent, self.misfit = None, RecentMoments(), None

    def let_go(self) -> None:
        """Unlock the record for other programs, once the match is at rest and its video is whole."""
        is_at_rest = self._left_as is None and self._pipeline is None and is_over(self.umpire.state)
        if is_at_rest and self._record.is_whole and not self._filming.is_writing(self.folder):
            self._record.close()
            self._left_as = stamp_of(self._record.path)

    def take_up(self) -> None:
        """Lock the record again, and take in whatever was added to it meanwhile. Do so before any input."""
        if self._left_as is None:
            return
        record, entries = Record.reopen(self._record.path, self._warn)
        if record.transcript.rows != self._record.transcript.rows:
            try:
                replayed = replay(record.transcript, entries, record.path)
            except BaseException:
                record.close()
                raise
            self.umpire, self._from_t, self._offset_s = replayed.umpire, replayed.last_t, None
            self._told += 1
        self._record = self.umpire.writer = record
        self._left_as = None

    def time_at(self, feed_t: float) -> float:
        if self._offset_s is None:
            self._offset_s = self._from_t - feed_t
        return feed_t + self._offset_s

    def words(self, decision: Decision) -> Worded:
        return Worded(decision, self._record.transcript.words(decision))

    def board(self, feed_t: float) -> MatchBoard:
        state, names, log = self.umpire.state, self._record.transcript.heading.names, self.umpire.log
        seen = self._pipeline.sighting.pieces if self._pipeline and self._pipeline.sighting else {}
        layout = {piece: each.position for piece, each in seen.items()} or state.layout
        as_seen = replace(state, layout=layout)
        next_up = prompt(as_seen, names)
        return MatchBoard(
            name=self.folder.name,
            table=self.table,
            names=names,
            state=state,
            t=self._from_t if self._offset_s is None else feed_t + self._offset_s,
            over=is_over(state),
            prompt=next_up,
            calls=tuple(map(self.words, log.latest(CALLS_SHOWN))),
            question=log.question,
            told=self._told,
            layout=layout,
            ghosts=self._ghosts.follow(as_seen, next_up),
        )

    def close(self) -> None:
        self._filming.cut()
        self._record.close()

    def _take(self, said: Input, t: float) -> list[Decision]:
        self._told += 1
        return self.umpire.take(replace(said, t=t), t)


def _misfit(frame: Frame, table: Table) -> str | None:
    if frame.size_px == table.camera.size_px:
        return None
    return (
        "The picture is {} by {} pixels, but this match's table was calibrated at {} by {}. Put the camera "
        "back as it was, or calibrate again and start a new match."
    ).format(*frame.size_px, *table.camera.size_px)
