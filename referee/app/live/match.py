"""One match at the table, from its first frame, or from where a power cut left it."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Self

from referee.app.live.board import Ghosts, MatchBoard
from referee.app.live.filming import Filming
from referee.events import Tick
from referee.match.pipeline import Pipeline
from referee.match.ports import Decision, Moment
from referee.match.scoresheet import Heading, Worded
from referee.output.pictures.exhibit import RecentMoments
from referee.output.speech.utterance import TeamName
from referee.rules import Input, State, prompt
from referee.rules.engine.periods import is_over
from referee.store.record import Record
from referee.store.repository import MatchRepository
from referee.table import Team
from referee.table.table import Table
from referee.video.frame import Frame

CALLS_SHOWN = 12
AFTER_FULL_TIME_S = 60.0
"""How long the table is still watched and filmed, since the players may take the whistle back."""


class LiveMatch:
    """A match that is being played. Its times start at 0, and carry on from the record after a power cut."""

    def __init__(self, record: Record, repository: MatchRepository, filming: Filming) -> None:
        self.folder, self.table, self.umpire = record.path.parent, record.found.table, record.umpire
        self.recent = RecentMoments()
        self.misfit: str | None = None
        """Why the camera's pictures are of no use to this match, if they are not."""
        self._record, self._repository, self._filming = record, repository, filming
        self._pipeline = None if is_over(self.umpire.state) else Pipeline(self.table, self.umpire, [self])
        self._from_t = record.found.end_t
        self._offset_s: float | None = None
        self._in_play_t = -math.inf
        self._finished, self._told, self._has_let_go = False, 0, False
        self._ghosts = Ghosts()

    @classmethod
    def resume(cls, folder: Path, repository: MatchRepository, filming: Filming) -> Self:
        record = repository.resume(folder)
        if not is_over(record.umpire.state):
            record.umpire.reopen(record.found.end_t)
        match = cls(record, repository, filming)
        match.let_go()
        return match

    @property
    def teams(self) -> dict[Team, TeamName]:
        names = self._record.heading.names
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
            self._repository.warn(self.misfit)
            return self.wait(frame.t)
        decisions: list[Decision] = []
        if self._pipeline is None:
            # What was seen before the rest is of no more use than after a power cut.
            self._pipeline = Pipeline(self.table, self.umpire, [self])
            decisions = self.umpire.reopen(t)
        frame = replace(frame, t=t)
        self._filming.add(frame, self.folder, _left_s(self.umpire.state, t))
        return decisions + self._pipeline.see(frame)

    def watch(self, moment: Moment) -> None:
        self.recent.add(moment)

    def wait(self, feed_t: float) -> list[Decision]:
        """Runs the match clock on while there are no pictures."""
        if self._offset_s is None:
            return []
        t = self.time_at(feed_t)
        if not is_over(self.umpire.state):
            return self.umpire.hear([Tick(t)], t)
        if t - self._in_play_t > AFTER_FULL_TIME_S:
            self.rest()
        return []

    def finish(self) -> list[Decision]:
        """Judges what is left, when the pictures have ended for good."""
        finished, self._finished = self._finished, True
        decisions = [] if finished or self._pipeline is None else self._pipeline.finish()
        self._filming.cut()
        self.rest()
        return decisions

    def tell(self, said: Input, feed_t: float) -> list[Decision]:
        return self._take(said, self._from_t if self._offset_s is None else self.time_at(feed_t))

    def correct(self, said: Input, feed_t: float) -> list[Decision]:
        """Takes a correction. At rest it keeps its own time, or a late one would lengthen the match."""
        return self.tell(said, feed_t) if self._pipeline else self._take(said, said.t)

    def amend(self, heading: Heading) -> None:
        self._told += 1
        self._record.amend(heading)

    def rest(self) -> None:
        """Stop watching and filming, if the match is over. A Pi may be left on all week after the last."""
        if self._pipeline and is_over(self.umpire.state):
            self._filming.cut()
            self._pipeline, self.recent, self.misfit = None, RecentMoments(), None

    def let_go(self) -> None:
        """Lets other programs change the record, once the match is at rest and its video is whole."""
        is_at_rest = not self._has_let_go and self._pipeline is None and is_over(self.umpire.state)
        if is_at_rest and self._record.is_whole and not self._filming.is_writing(self.folder):
            self._record.close()
            self._has_let_go = True

    def take_up(self) -> None:
        """Holds the record again, and takes in whatever was added to it meanwhile. Do so before any input."""
        if self._has_let_go:
            record = self._repository.resume(self.folder)
            if record.rows != self._record.rows:
                self.umpire, self._from_t, self._offset_s = record.umpire, record.found.end_t, None
                self._told += 1
            self._record = self.umpire.writer = record
            self._has_let_go = False

    def time_at(self, feed_t: float) -> float:
        if self._offset_s is None:
            self._offset_s = self._from_t - feed_t
        return feed_t + self._offset_s

    def words(self, decision: Decision) -> Worded:
        return self._record.worded(decision)

    def board(self, feed_t: float) -> MatchBoard:
        state, names, log = self.umpire.state, self._record.heading.names, self.umpire.log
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
            on_show=self.words(shown) if (shown := log.on_show) else None,
            question=log.question,
            told=self._told,
            layout=layout,
            ghosts=self._ghosts.follow(as_seen, next_up),
        )

    def catch_up(self) -> bool:
        """Stores any play that a full disk has held back, and says whether all of it is now stored."""
        return self._record.catch_up()

    def close(self) -> None:
        """Closes the record. The video is the session's to cut, since it may be the next match's by now."""
        self._record.close()

    def _take(self, said: Input, t: float) -> list[Decision]:
        self._told += 1
        return self.umpire.take(replace(said, t=t), t)


def _left_s(state: State, t: float) -> float:
    """The playing time to come, without any extra time that has not begun."""
    halves = state.rules.timing.halves[state.clock.period + 1 :]
    return max(state.period.length_s - state.clock.played_s(t), 0.0) + sum(each.length_s for each in halves)


def _misfit(frame: Frame, table: Table) -> str | None:
    if frame.size_px == table.camera.size_px:
        return None
    return (
        "The picture is {} by {} pixels, but this match's table was calibrated at {} by {}. Put the camera "
        "back as it was, or calibrate again and start a new match."
    ).format(*frame.size_px, *table.camera.size_px)
