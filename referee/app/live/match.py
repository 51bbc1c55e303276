"""One match at the table, from its first frame, or from where a power cut left it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from referee.app.live.assistant import Assistant
from referee.app.live.board import Ghosts, MatchBoard
from referee.app.live.film import LiveFilm
from referee.app.live.filming import Filming
from referee.app.live.pictures import MatchPictures, has_picture
from referee.app.live.replay import Replays
from referee.calibration.framing import framed
from referee.errors import InputError
from referee.events import Struck, Tick
from referee.hardware.microphone.meanings import input_for
from referee.hardware.microphone.words import Spoken, Word
from referee.match.pipeline import Pipeline
from referee.match.ports import Decision, Moment
from referee.match.scoresheet import Heading, Worded
from referee.output.pictures.exhibit import RecentMoments
from referee.output.speech.utterance import TeamName
from referee.rules import Happening, Input, InputKind, Prompt, State, is_ruling, prompt
from referee.rules.engine.periods import is_over
from referee.rules.engine.phases import Interval
from referee.store.record import Record
from referee.store.repository import MatchRepository
from referee.table import Team
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.limits import same_shape

CALLS_SHOWN = 12
"""On each board. A page asks for the whole list when it needs it."""
AFTER_FULL_TIME_S = 60.0
"""How long the table is still watched and filmed, since the players may take the whistle back."""


class LiveMatch:
    """A match that is being played. Its times start at 0, and carry on from the record after a power cut."""

    def __init__(self, record: Record, repository: MatchRepository, filming: Filming) -> None:
        self.folder, self.table, self.umpire = record.path.parent, record.found.table, record.umpire
        self.recent, self._film = RecentMoments(), LiveFilm(self.folder, self.table.pitch)
        self.pictures, self.replays = MatchPictures(self.table, self._film), Replays()
        self.assistant = Assistant(self.umpire.state.score)
        self.misfit: str | None = None
        """Why the camera's pictures are of no use to this match, if they are not."""
        self.is_solo = record.heading.solo
        """The manner as it is now. The record keeps that of the latest flick."""
        self._record, self._repository, self._filming = record, repository, filming
        self._pipeline = None if is_over(self.umpire.state) else Pipeline(self.table, self.umpire, [self])
        self._from_t = record.found.end_t
        self._offset_s: float | None = None
        self._in_play_t = -math.inf
        self._finished, self._told, self._has_let_go = False, 0, False
        self._has_seen = False
        self._ghosts = Ghosts()
        self._after_replay: tuple[int, Decision | None] | None = None
        """The count of inputs, and the call on show, as a replay last restarted the clock."""
        self.umpire.writer = self

    @classmethod
    def resume(cls, folder: Path, repository: MatchRepository, filming: Filming) -> Self:
        record = repository.resume(folder)
        if not is_over(record.umpire.state):
            record.umpire.reopen(record.found.end_t)
        match = cls(record, repository, filming)
        match.let_go()
        return match

    @property
    def names(self) -> Mapping[Team, str]:
        return self._record.heading.names

    @property
    def teams(self) -> dict[Team, TeamName]:
        return {team: TeamName(kit.colour_name, self.names[team]) for team, kit in self.table.kits.items()}

    @property
    def unfilmed(self) -> int:
        """How many frames its replays have lost."""
        return self._film.dropped

    def see(self, frame: Frame) -> list[Decision]:
        t = self.time_at(frame.t)
        if not is_over(self.umpire.state):
            self._in_play_t = t
        elif self._pipeline is None or t - self._in_play_t > AFTER_FULL_TIME_S:
            self.rest()
            return []
        if not self._has_seen and (table := at_size(self.table, frame.size_px)) is not self.table:
            self.table, self._pipeline = table, self._pipeline and Pipeline(table, self.umpire, [self])
        self.misfit = _misfit(frame, self.table)
        if self.misfit:
            self._repository.warn(self.misfit)
            return self.wait(frame.t)
        decisions: list[Decision] = []
        if self._pipeline is None:
            # What was seen before the rest is of no more use than after a power cut.
            self._pipeline = Pipeline(self.table, self.umpire, [self])
            decisions = self.umpire.reopen(t)
        frame, self._has_seen = replace(frame, t=t), True
        self._filming.add(frame, self.folder, _left_s(self.umpire.state, t))
        return decisions + self._pipeline.see(frame) + self._follow_replay(t)

    def watch(self, moment: Moment) -> None:
        self.recent.add(moment)
        self._film.watch(moment)
        self.replays.watch(moment.sighting)

    def write(
        self, happening: Happening, heard_t: float, decisions: Sequence[Decision], is_over: bool
    ) -> None:
        """Passes what the umpire heard to the record, the film and the assistant."""
        self._record.write(happening, heard_t, decisions, is_over)
        if isinstance(happening, Struck) and not is_over and self.is_solo != self._record.heading.solo:
            self._record.amend(replace(self._record.heading, solo=self.is_solo))
        self._film.note(happening)
        self.assistant.note(happening)

    def wait(self, feed_t: float) -> list[Decision]:
        """Runs the match clock on while there are no pictures."""
        if self._offset_s is None:
            return []
        t = self.time_at(feed_t)
        if not is_over(self.umpire.state):
            return self.umpire.hear([Tick(t)], t) + self._follow_replay(t)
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
        shown = self.umpire.log.on_show
        is_first_undo = said.kind is InputKind.UNDO and self._after_replay == (self._told, shown)
        if is_first_undo and said.call is None and shown and is_ruling(shown.call) and not shown.call.amends:
            # It is the call that the players mean, and not the replay's own restart of the clock.
            said = replace(said, call=shown.number)
        return self._take(said, self._now(feed_t))

    def meant_by(self, word: Word, feed_t: float) -> Input | None:
        """The input that a word comes to, if it made sense when it was said."""
        t = self._now(feed_t)
        return input_for(Spoken(t, word), self.umpire.log) if t > self._from_t else None

    @property
    def fresh_call(self) -> Decision | None:
        """The call on show, if it has a picture and the ball has not been played since."""
        log, play = self.umpire.log, self.umpire.state.scene_at(0.0).last_play
        shown = log.question or log.on_show
        is_fresh = shown and has_picture(shown.call) and (play is None or play.t <= shown.decided_t)
        return shown if is_fresh else None

    def call(self, number: int) -> Decision:
        if found := next((each for each in self.umpire.log.standing if each.number == number), None):
            return found
        raise InputError("That call no longer stands.")

    def begin_replay(self, decision: Decision | None, feed_t: float) -> list[Decision]:
        """Shows a call again, or with None the last few seconds, and stops the clock."""
        self.replays.begin(decision, t := self._now(feed_t))
        return self._follow_replay(t)

    def end_replay(self, feed_t: float) -> list[Decision]:
        """Takes any replay off the screens, and restarts the clock if the replay stopped it."""
        return self._end_replay(self._now(feed_t))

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
            self._record, self.umpire.writer = record, self
            self._has_let_go = False

    def time_at(self, feed_t: float) -> float:
        if self._offset_s is None:
            self._offset_s = self._from_t - feed_t
        return feed_t + self._offset_s

    def words(self, decision: Decision) -> Worded:
        return self._record.worded(decision)

    def board(self, feed_t: float, is_assistant: bool) -> MatchBoard:
        state, names, log = self.umpire.state, self.names, self.umpire.log
        seen = self._pipeline.sighting.pieces if self._pipeline and self._pipeline.sighting else {}
        layout = {piece: each.position for piece, each in seen.items()} or state.layout
        as_seen = replace(state, layout=layout)
        next_up = prompt(as_seen, names)
        ghosts, opinion = self._ghosts.follow(as_seen, next_up), self.assistant.opinion
        shown, question = (
            each if not is_assistant or self.assistant.has_given(each) else None
            for each in (log.on_show, log.question)
        )
        is_stopped = state.paused or state.blind or isinstance(state.phase, Interval)
        is_holding_back = shown is not log.on_show and not (opinion or is_stopped)
        return MatchBoard(
            name=self.folder.name,
            table=self.table,
            names=names,
            state=state,
            t=self._now(feed_t),
            over=is_over(state),
            prompt=Prompt("") if is_holding_back else next_up,
            calls=tuple(map(self.words, log.latest(CALLS_SHOWN))),
            on_show=self.words(shown) if shown else None,
            question=question,
            told=self._told,
            layout=layout,
            ghosts=() if is_holding_back else ghosts,
            is_holding_back=is_holding_back,
            opinion=opinion.words if opinion else None,
            replay=self.replays.shown,
            pictures=self.pictures,
        )

    def catch_up(self) -> bool:
        """Stores any play that a full disk has held back, and says whether all of it is now stored."""
        return self._record.catch_up()

    def close(self) -> None:
        """Closes the record. The video is the session's to cut, since it may be the next match's by now."""
        self._record.close()
        self._film.close()

    def _now(self, feed_t: float) -> float:
        return self._from_t if self._offset_s is None else feed_t + self._offset_s

    def _follow_replay(self, t: float) -> list[Decision]:
        if self.replays.has_play_gone_on:
            return self._end_replay(t)
        if not self.replays.is_due_a_pause(self.umpire.state, t):
            return []
        self.replays.has_paused = True
        return self._take(Input(t, InputKind.PAUSE), t)

    def _end_replay(self, t: float) -> list[Decision]:
        resumes = self.replays.has_paused and self.umpire.state.paused
        self.replays.end()
        if not resumes:
            return []
        decisions = self._take(Input(t, InputKind.RESUME), t)
        self._after_replay = self._told, self.umpire.log.on_show
        return decisions

    def _take(self, said: Input, t: float) -> list[Decision]:
        self._told += 1
        return self.umpire.take(replace(said, t=t), t)


@lru_cache(maxsize=2)  # The match's, and the next match's.
def at_size(table: Table, size_px: tuple[int, int]) -> Table:
    """The table as the same camera shows it in pictures of that size. Another shape leaves it as it is."""
    return framed(table, size_px, ()).table if same_shape(size_px, table.camera.size_px) else table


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
