"""The referee at the table: frames and the players' words in, calls and boards out.

`run` does all the refereeing, on one thread. Every other public method may be called from any thread.
"""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from typing import TypeVar

from referee.errors import InputError
from referee.files import read_start, write_whole
from referee.hardware.controls import Command, Press, meaning
from referee.live.board import Board
from referee.live.home import Home
from referee.live.pictures import CallPictures
from referee.live.settings import Fixture, Manner, Tape, load_settings, save_settings
from referee.live.signals import Signals
from referee.live.sitting import Sitting
from referee.match.ports import Decision
from referee.match.transcript import Heading, Worded
from referee.rules import Input, default_rules, rule_set
from referee.table.file import LARGEST_BYTES, parse_table, table_content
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
WARNINGS_SHOWN = 4
STILLS, STILL_EVERY_S = 5, 0.1
"""The frames kept for calibration and advice: enough, and far enough apart, to see through flicker."""


class Session:
    def __init__(
        self, home: Home, feed: Feed, signals: Signals, cue: Callable[[], None] = lambda: None
    ) -> None:
        """`cue` is called as each match begins."""
        home.prepare()
        self.home, self.feed, self.signals, self.pictures = home, feed, signals, CallPictures()
        self.pairing_code: Callable[[], str] | None = None
        self._cue, self._settings = cue, load_settings(home.settings)
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._listeners: list[Callable[[], None]] = []
        self._stopping = threading.Event()
        self._stills: deque[Frame] = deque(maxlen=STILLS)
        self._sitting: Sitting | None = None
        self._sitting_from_t = 0.0
        self._table: Table | None = None
        self._table_file = b""
        self._shown_t = 0.0
        self.signals.set(self._settings.manner)
        self._open_home()
        self.board = self._next_board(0)

    def subscribe(self, listener: Callable[[], None]) -> None:
        """`listener` is called on the refereeing thread whenever `board` is new. It must not wait."""
        self._listeners.append(listener)

    def stills(self) -> Sequence[Frame]:
        """A few frames of the last half second."""
        return tuple(self._stills.copy())

    def relock(self) -> Future[None]:
        """Have the camera measure the light again. `stills` is empty until it has."""

        def job() -> None:
            if self.feed.relock():
                self._stills.clear()

        return self._soon(job)

    def tell(self, said: Input, check: Callable[[Board], None] = lambda board: None) -> Future[list[Worded]]:
        """Its time is taken to be now. `check` sees how things stand just before, and may refuse it."""

        def job() -> list[Worded]:
            check(self.board)
            return self._tell(said)

        return self._soon(job)

    def press(self, press: Press) -> Future[None]:
        return self._soon(lambda: self._press(press))

    def start_match(self, fixture: Fixture | None = None, start: str = "kick_off:home") -> Future[None]:
        """By default, with the last match's teams and rules. Any match under way is left as it stands."""
        return self._soon(lambda: self._start_match(fixture or self._settings.fixture, start))

    def use_table(self, table: Table, tape: Tape | None = None, file: bytes | None = None) -> Future[None]:
        """For the next match."""
        return self._soon(lambda: self._use_table(table, tape, file or table_content(table)))

    def set_manner(self, manner: Manner) -> Future[None]:
        return self._soon(lambda: self._set_manner(manner))

    def stop(self) -> None:
        self._stopping.set()

    def wait_for(self, job: Future[T]) -> T:
        """For the thread that will call `run`, before it does."""
        self._do_jobs()
        return job.result()

    def run(self, until_feed_ends: bool = False) -> None:
        self.feed.start()
        while not self._stopping.is_set():
            frame = self.feed.next(POLL_S)
            self._do_jobs()
            if frame is not None:
                self._see(frame)
            elif self._go_without_frames() and until_feed_ends:
                break
        self._show()

    def close(self) -> None:
        """On the thread that called `run`."""
        self.feed.close()
        if self._sitting:
            self._sitting.close()

    def _soon(self, job: Callable[[], T]) -> Future[T]:
        done: Future[T] = Future()

        def attempt() -> None:
            try:
                result = job()
            except InputError as error:
                done.set_exception(error)
            else:
                self._show()
                done.set_result(result)

        self._jobs.put(attempt)
        return done

    def _do_jobs(self) -> None:
        while not self._jobs.empty():
            self._jobs.get()()

    def _see(self, frame: Frame) -> None:
        if not self._stills or frame.t - self._stills[-1].t >= STILL_EVERY_S:
            self._stills.append(frame)
        if self._sitting and frame.t >= self._sitting_from_t:
            try:
                self._announce(self._sitting.see(frame))
            except InputError as error:
                self.signals.warn(str(error))
        self._show_now_and_then()

    def _go_without_frames(self) -> bool:
        """Whether they have ended for good."""
        state = self.feed.status.state
        if self._sitting and state is FeedState.STALLED:
            self._announce(self._sitting.wait(self.feed.now()))
        if state is FeedState.ENDED:
            if self._sitting:
                self._announce(self._sitting.finish())
            self._stopping.wait(POLL_S)
        self._show_now_and_then()
        return state is FeedState.ENDED

    def _announce(self, decisions: Iterable[Decision]) -> None:
        if not (decisions := list(decisions)) or self._sitting is None:
            return
        sitting = self._sitting
        for decision in decisions:
            self.signals.call(sitting.words(decision), sitting.umpire.state, sitting.teams)
        for decision in decisions:
            self.pictures.keep(sitting.folder.name, sitting.words(decision), sitting.recent, sitting.table)
        self._show()

    def _tell(self, said: Input) -> list[Worded]:
        if self._sitting is None:
            raise InputError("There is no match under way.")
        decisions = self._sitting.tell(said, self.feed.now())
        self._announce(decisions)
        return [self._sitting.words(decision) for decision in decisions]

    def _press(self, press: Press) -> None:
        umpire = self._sitting.umpire if self._sitting else None
        meant = meaning(press, umpire.state if umpire else None, bool(umpire and umpire.minutes.question))
        try:
            if isinstance(meant, Input):
                self._tell(meant)
            elif meant is Command.NEW_MATCH:
                self._start_match(self._settings.fixture, "kick_off:home")
            elif meant is Command.SAY_PAIRING_CODE and self.pairing_code:
                self.signals.spell_code(self.pairing_code())
        except InputError as error:
            self.signals.warn(str(error))

    def _start_match(self, fixture: Fixture, start: str) -> None:
        if (table := self._table) is None:
            raise InputError("The table has not been calibrated yet.")
        rules = rule_set(
            fixture.rules or default_rules(table.game), fixture.options, fixture.level, fixture.numbers
        )
        names = {team: fixture.names.get(team) or kit.colour_name for team, kit in table.kits.items()}
        if len({name.casefold() for name in names.values()}) < len(names):
            raise InputError("The two teams need different names.")
        heading = Heading(self._table_file, rules.choices, start, names)
        sitting = Sitting.begin(self.home.new_match(), heading, self.signals.warn)
        if self._sitting:
            self._sitting.close()
        self._cue()
        self._sitting, self._sitting_from_t = sitting, self.feed.now() + STALE_S if self._stills else 0.0
        self._change(fixture=fixture, match=sitting.folder.name)
        self.signals.ready()

    def _use_table(self, table: Table, tape: Tape | None, file: bytes) -> None:
        write_whole(self.home.table, file)
        fixture = self._settings.fixture
        if fixture.rules and rule_set(fixture.rules).game is not table.game:
            fixture = Fixture(names=fixture.names, level=fixture.level)
        self._table, self._table_file = table, file
        self._change(tape=tape or self._settings.tape, fixture=fixture)

    def _set_manner(self, manner: Manner) -> None:
        self.signals.set(manner)
        self._change(manner=manner)

    def _change(self, **changes: object) -> None:
        self._settings = self._settings.model_copy(update=changes)
        try:
            save_settings(self._settings, self.home.settings)
        except InputError as error:
            self.signals.warn(str(error))

    def _open_home(self) -> None:
        """What cannot be opened is said once and left alone, since a referee at boot has nobody to ask."""
        try:
            if self.home.table.exists():
                self._table_file = read_start(self.home.table, LARGEST_BYTES)
                self._table = parse_table(self._table_file, self.home.table)
        except InputError as error:
            self.signals.warn(str(error))
        try:
            if self._settings.match and (self.home.matches / self._settings.match).exists():
                self._sitting = Sitting.resume(self.home.matches / self._settings.match, self.signals.warn)
                self.signals.resumed(self._sitting.umpire.state)
        except InputError as error:
            self.signals.warn(str(error))

    def _show_now_and_then(self) -> None:
        if (
            self.feed.now() - self._shown_t >= BOARD_EVERY_S
            or self.feed.status.state is not self.board.camera.state
        ):
            self._show()

    def _show(self) -> None:
        self._shown_t = self.feed.now()
        self.board = self._next_board(self.board.version + 1)
        self.signals.show(self.board)
        for listener in self._listeners:
            listener()

    def _next_board(self, version: int) -> Board:
        return Board(
            version=version,
            camera=self.feed.status,
            settings=self._settings,
            table=self._table,
            match=self._sitting.board(self.feed.now()) if self._sitting else None,
            warnings=self.signals.warn.latest(WARNINGS_SHOWN),
        )
