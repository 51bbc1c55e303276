"""The referee at the table: frames and the players' words in, calls and boards out.

`run` does all the refereeing, on one thread. Every other public method may be called from any thread.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from typing import TypeVar

from referee.app.live.advice import Stills
from referee.app.live.board import Board, VideoStatus
from referee.app.live.filming import Filming
from referee.app.live.fit.budget import AS_IT_COMES, PictureFit
from referee.app.live.fit.governor import Governor
from referee.app.live.inbox import Inbox
from referee.app.live.match import LiveMatch, at_size
from referee.app.live.requests import Requests, meant_by
from referee.app.live.signals import Signals
from referee.app.live.succession import Succession
from referee.errors import InputError
from referee.hardware.controls import Command, Press
from referee.hardware.microphone.words import Spoken
from referee.match.ports import Decision
from referee.match.scoresheet import Heading, Worded
from referee.rules import Input
from referee.rules.engine.state import USUAL_START
from referee.store.repository import MatchRepository
from referee.store.settings import Calibrated, Fixture, Home, Manner, SettingsStore, Tape
from referee.table.file import table_content
from referee.table.table import Table
from referee.video.feed import Feed, FeedState
from referee.video.frame import Frame

T = TypeVar("T")

POLL_S = 0.02
"""The longest that a button waits to be heard when no frames are coming."""
BOARD_EVERY_S = 0.1
"""Often enough for pieces to glide on the plan. A call is shown at once."""
STALE_S = 0.2
"""A frame that was on its way as a match began may show the table as it was before."""
TURN_S = 0.0005
"""How long another thread may keep the interpreter. Vision gives it up at every array, and with Python's own
5 ms would fall behind the camera whenever a page had a report made."""
WARNINGS_SHOWN = 4


class Session:
    """One evening at the table: a camera's feed, and one match after another."""

    def __init__(
        self,
        home: Home,
        feed: Feed,
        signals: Signals,
        cue: Callable[[], None] = lambda: None,
        resume: bool = True,
        fit: PictureFit = AS_IT_COMES,
    ) -> None:
        """`cue` is called as each match begins. `resume` takes up the last match where it was left."""
        home.prepare()
        self.home, self.feed, self.signals = home, feed, signals
        repository = MatchRepository(home.matches, signals.warn)
        self.filming = Filming(repository, signals.disk_full)
        self._governor = Governor(fit, feed, self.filming, signals.warn)
        self.pairing_code: Callable[[], str] | None = None
        self._cue, self._store, self._inbox = cue, SettingsStore(home, signals.warn), Inbox(self._show)
        self._listeners: list[Callable[[], None]] = []
        self._stopping = threading.Event()
        self._stills = Stills()
        self._size_px: tuple[int, int] | None = None
        self._match_from_t = self._shown_s = 0.0
        self._succession = Succession(repository, self._store, self.filming)
        self.signals.set(self._store.settings.manner)
        if resume and (match := self._succession.resume()):
            self.signals.resumed(match.umpire.state)
        self.board = self._next_board(0)

    def subscribe(self, listener: Callable[[], None]) -> None:
        """`listener` is called on the refereeing thread whenever `board` is new. It must not wait."""
        self._listeners.append(listener)

    def stills(self) -> Sequence[Frame]:
        """A few frames of the last half second."""
        return tuple(self._stills)

    def relock(self) -> Future[None]:
        """Have the camera measure the light again. `stills` is empty until it has."""

        def job() -> None:
            if self.feed.relock():
                self._stills.clear()

        return self._inbox.add(job)

    def tell(self, said: Input, check: Callable[[Board], None] = lambda board: None) -> Future[list[Worded]]:
        """Gives the match an input, timed now. `check` sees the board just before, and may refuse it."""

        def job() -> list[Worded]:
            self._take_up()
            check(self.board)
            return self._requests().tell(said)

        return self._inbox.add(job)

    def correct(self, name: str, said: Input) -> Future[bool]:
        """Corrects the board's match without a sound. The answer is False if `name` is another."""

        def job() -> bool:
            if match := self._succession.named(name):
                match.take_up()
                decisions = match.correct(said, self.feed.now())
                for decision in match.assistant.sift(decisions, match.umpire.state.score, gives_all=True):
                    self.signals.write(match.words(decision))
            return match is not None

        return self._inbox.add(job)

    def amend(self, name: str, heading: Heading) -> Future[bool]:
        """Gives the board's match another heading. The answer is False if `name` is another match."""

        def job() -> bool:
            if match := self._succession.named(name):
                self._succession.amend(match, heading)
            return match is not None

        return self._inbox.add(job)

    def rest(self) -> Future[None]:
        """If the match is over, end its video now rather than wait for the whistle to be taken back."""
        return self._inbox.add(lambda: self._match.rest() if self._match else None)

    def forget(self, name: str) -> Future[None]:
        """Take that match off the board, if it is there, so that it can be deleted."""

        def job() -> None:
            if self._succession.named(name):
                if self.board.is_in_play:
                    raise InputError("That match is still being played. End it, or start another, first.")
                self._succession.forget()

        return self._inbox.add(job)

    def press(self, press: Press) -> Future[None]:
        return self._inbox.add(lambda: self._press(press))

    def ask(self, command: Command) -> Future[None]:
        """Asks for something as a button does. Heard words are `Command.REPLAY` and `Command.ASK_REF`."""
        return self._inbox.add(lambda: self._obey(command))

    def hear(self, spoken: Spoken) -> Future[None]:
        """Takes a word from the microphone. It is dated to when it was said, since its flick may be close."""

        def job() -> None:
            if self._match and self.board.is_in_play:
                self._requests().hear(spoken.word, self.feed.now() - (time.monotonic() - spoken.t))

        return self._inbox.add(job)

    def calls(self) -> Future[list[Decision]]:
        """Every call of the match that stands, in the order of play."""
        return self._inbox.add(lambda: self._under_way().umpire.log.standing)

    def replay(self, number: int | None) -> Future[None]:
        """Replays the call with that number, or with None the last few seconds."""
        return self._inbox.add(
            lambda: self._requests().replay(self._under_way().call(number) if number else None)
        )

    def hold_replay(self, replay_id: str, picture: int | None) -> Future[None]:
        """Stops that replay on one picture, on every screen. None plays it on."""
        return self._inbox.add(lambda: self._under_way().replays.hold(replay_id, picture))

    def end_replay(self) -> Future[bool]:
        return self._inbox.add(self._end_replay)

    def start_match(self, fixture: Fixture | None = None, start: str = USUAL_START) -> Future[None]:
        """Starts a match, by default with the last one's teams and rules. Any other is left as it stands."""
        return self._inbox.add(lambda: self._start_match(fixture or self._store.settings.fixture, start))

    def use_table(self, table: Table, tape: Tape | None = None, file: bytes | None = None) -> Future[None]:
        """Keeps a table for the next match. It is saved on the caller's thread, and raises there."""
        self._store.use_table(Calibrated(table, file or table_content(table)), tape)
        return self._inbox.add(lambda: None)

    def set_manner(self, manner: Manner) -> Future[None]:
        """Sets the sound and lights. It is saved on the caller's thread, so that play need not stop."""
        self._store.change(manner=manner)
        return self._inbox.add(lambda: self.signals.set(self._store.settings.manner))

    def stop(self) -> None:
        self._stopping.set()

    def wait_for(self, job: Future[T]) -> T:
        """Does a job at once. It is for the thread that will call `run`, before it does."""
        self._inbox.do()
        return job.result()

    def run(self, until_feed_ends: bool = False) -> None:
        self.feed.start()
        usual_turn_s = sys.getswitchinterval()
        sys.setswitchinterval(TURN_S)
        try:
            while not self._stopping.is_set():
                frame = self.feed.next(POLL_S)
                self._inbox.do()
                if frame is not None:
                    self._see(frame)
                elif self._go_without_frames() and until_feed_ends:
                    break
                if self._match:
                    self._match.let_go()
                self._succession.catch_up_now_and_then(bool(self.board.match and self.board.match.over))
                self._show_now_and_then()
        finally:
            sys.setswitchinterval(usual_turn_s)
            self._inbox.close()
        self._show()

    def close(self) -> None:
        """Closes the match, the camera and the video. Call it on the thread that called `run`."""
        self._inbox.close()
        self._succession.close()
        self.feed.close()
        self.filming.close()

    @property
    def _match(self) -> LiveMatch | None:
        return self._succession.current

    def _take_up(self) -> None:
        """Takes in any correction that another program made while the match was at rest."""
        if match := self._match:
            umpire = match.umpire
            match.take_up()
            if match.umpire is not umpire:
                self._show()

    def _see(self, frame: Frame) -> None:
        self._stills.offer(frame)
        self._size_px = frame.size_px
        if self._match and frame.t >= self._match_from_t:
            self._match.is_solo = self._store.settings.manner.solo
            self._announce(self._match.see(frame))
            if self.board.is_in_play:
                self._governor.watch(frame.t, self._unfilmed())

    def _unfilmed(self) -> int:
        return self.filming.dropped + (self._match.unfilmed if self._match else 0)

    def _go_without_frames(self) -> bool:
        """Keeps the clock going, and says whether the frames have ended for good."""
        state = self.feed.status.state
        if self._match and state is FeedState.STALLED:
            self._announce(self._match.wait(self.feed.now()))
        if state is FeedState.ENDED:
            if self._match:
                self._announce(self._match.finish())
            self._stopping.wait(POLL_S)
        return state is FeedState.ENDED

    def _announce(self, decisions: Iterable[Decision], was_asked: bool = False) -> None:
        if not (decisions := list(decisions)) or self._match is None:
            return
        match = self._match
        calls = [match.words(decision) for decision in decisions]
        gives_all = was_asked or not self._store.settings.manner.assistant
        given = match.assistant.sift(decisions, match.umpire.state.score, gives_all)
        for worded in calls:
            if worded.decision in given:
                self.signals.call(worded, match.umpire.state, match.teams)
            match.pictures.keep(worded.decision, match.recent)
        self._show()
        for worded in calls:
            self.signals.write(worded)

    def _under_way(self) -> LiveMatch:
        if self._match is None:
            raise InputError("There is no match under way.")
        return self._match

    def _requests(self) -> Requests:
        return Requests(self._under_way(), self.signals, self._announce, self.feed.now)

    def _end_replay(self) -> bool:
        return self._match is not None and self._requests().end_replay()

    def _press(self, press: Press) -> None:
        ended_a_replay = self._end_replay()
        self._show()
        try:
            if isinstance(meant := meant_by(press, self.board, ended_a_replay), Input):
                self._take_up()
                self._requests().tell(meant)
            elif meant:
                self._obey(meant)
        except InputError as error:
            self.signals.warn(str(error))

    def _obey(self, command: Command) -> None:
        if command is Command.NEW_MATCH:
            self._start_match(self._store.settings.fixture, USUAL_START)
        elif command is Command.SAY_PAIRING_CODE and self.pairing_code:
            self.signals.spell_code(self.pairing_code())
        elif self._match:
            self._requests().obey(command)

    def _start_match(self, fixture: Fixture, start: str) -> None:
        self._succession.begin(fixture, start)
        self._cue()
        self._match_from_t = self.feed.now() + STALE_S if self._stills else 0.0
        self.signals.ready()

    def _show_now_and_then(self) -> None:
        # Not by the feed's clock, which stands still until there has been a picture.
        is_due = time.monotonic() - self._shown_s >= BOARD_EVERY_S
        if is_due or self.feed.status.state is not self.board.camera.state:
            self._show()

    def _show(self) -> None:
        self._shown_s = time.monotonic()
        self.board = self._next_board(self.board.version + 1)
        self.signals.show(self.board, self._match.misfit if self._match else None)
        for listener in self._listeners:
            listener()

    def _next_board(self, version: int) -> Board:
        table = calibrated.table if (calibrated := self._store.calibrated) else None
        return Board(
            version=version,
            camera=self.feed.status,
            video=VideoStatus(self.filming.most_fps, self._unfilmed()),
            settings=self._store.settings,
            table=at_size(table, self._size_px) if table and self._size_px else table,
            match=self._match.board(self.feed.now(), self._store.settings.manner.assistant)
            if self._match
            else None,
            warnings=self.signals.warn.latest(WARNINGS_SHOWN),
        )
