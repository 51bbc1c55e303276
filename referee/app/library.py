"""Reading and correcting stored matches, in a process whose session may hold one of their records."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.app.live.inbox import StoppedError, answer
from referee.app.live.session import Session
from referee.app.stored import OutOfDateError, correct, correction, judge_again, lacks_film, publish
from referee.app.tasks import exporting, filming
from referee.errors import InputError
from referee.files import stamp_of
from referee.match.history import History
from referee.progress import Warn
from referee.rules import Choices, Input, InputKind, Score
from referee.store.home import Home
from referee.store.jobs import Job, JobQueue, Task
from referee.store.layout import RECORD
from referee.store.records import check_not_in_play, history_of
from referee.store.repository import MatchRepository
from referee.store.summary import Summary, summary_of

KEPT = 3
"""A match, another judgement of it, and the one being played. Each may take tens of megabytes."""

OUTSIDE = ".opened"
"""What a match from outside the library is called. No match in it begins with a dot."""


class Accounts:
    """For any thread but the one that referees."""

    def __init__(self, session: Session | None, warn: Warn) -> None:
        self.session, self._warn = session, warn
        self.using = threading.RLock()
        """Held for any use of a record: a read that came during a write would drop the writer's lock."""
        self._kept: dict[Path, tuple[Hashable, History]] = {}

    def held(self) -> str | None:
        """The name of the session's match."""
        match = self.session.board.match if self.session else None
        return match.name if match else None

    def of(self, folder: Path) -> History:
        with self.using:
            session = self._holder_of(folder)
            rows = answer(session.rows_of(folder.name)) if session else None
            if rows is None:
                check_not_in_play(folder)
            stamp = len(rows["entries"]) if rows else stamp_of(folder / RECORD)
            kept = self._kept.pop(folder, None)
            if kept is None or kept[0] != stamp:
                kept = stamp, History.of(rows, folder / RECORD) if rows else history_of(folder, self._warn)
            self._kept = dict([*self._kept.items(), (folder, kept)][-KEPT:])
            return kept[1]

    def correct(self, folder: Path, said: Input, revision: int) -> History:
        with self.using:
            history, session = self.of(folder), self._holder_of(folder)
            if _is_overtaken(said, revision, history):
                raise OutOfDateError("This match has changed since you opened it. Look again.")
            said = correction(history, said)
            del self._kept[folder]
            if session and answer(session.correct(folder.name, said)):
                return self.of(folder)
            return correct(folder, said, self._warn, history.revision)

    def _holder_of(self, folder: Path) -> Session | None:
        session, name = self.session, self.held()
        return session if session and name and folder == session.home.matches / name else None


def _is_overtaken(said: Input, revision: int, history: History) -> bool:
    """A live record grows every second, so only another word counts, or a score that `said` would undo."""
    since = history.entries[revision:]
    if revision > history.revision or any(isinstance(entry.happening, Input) for entry in since):
        return True
    unseen = {worded.decision.number for entry in since for worded in entry.calls}
    standing = [(each.number, each.after.score) for each in history.calls if each.after]
    befores = (Score(0, 0), *(score for _, score in standing))
    scorers = {number for (number, score), before in zip(standing, befores, strict=False) if score != before}
    return said.kind is InputKind.SCORE and not unseen.isdisjoint(scorers)


class Library:
    """For any thread but the one that referees. Close it after the session, whose record is then free."""

    def __init__(
        self, home: Home, warn: Warn, session: Session | None = None, outside: Path | None = None
    ) -> None:
        self.home, self.warn, self.session, self._outside = home, warn, session, outside
        self._histories = Accounts(session, warn)
        self.library, self.jobs = MatchRepository(home.matches, self._histories.held), JobQueue()
        self._chores = ThreadPoolExecutor(1, thread_name_prefix="shelf")
        self._unpublished: set[tuple[str, int | None]] = set()
        self._offered_film: set[str] = set()
        self._finished: tuple[str, int] | None = None
        if session:
            session.subscribe(self._notice_full_time)

    def folder(self, name: str) -> Path:
        return self._outside if self._outside and name == OUTSIDE else self.library.folder(name)

    def history(self, name: str) -> History:
        return self._histories.of(self.folder(name))

    def summaries(self) -> list[Summary]:
        """Newest first, after any match from outside."""
        with self._histories.using:
            held, history = self._histories.held(), None
            with suppress(InputError):  # Another program may have deleted it.
                history = self.history(held) if held else None
            summaries = [
                replace(each, in_play=self._is_being_played(held)) if each.name == held else each
                for each in self.library.matches(history, self.warn)
            ]
            outside = [replace(summary_of(self._outside), name=OUTSIDE)] if self._outside else []
            return outside + summaries

    def correct(self, name: str, said: Input, revision: int) -> History:
        return self._histories.correct(self.folder(name), said, revision)

    def judge_again(self, name: str, choices: Choices) -> str:
        """Gives the new match's name."""
        self.finish_video(name)
        with self.library.draft() as draft:
            judge_again(self.folder(name), self.history(name), choices, draft, self.warn)
            return self.library.admit(draft)

    def delete(self, name: str) -> None:
        folder = self.library.folder(name)
        with self._histories.using:
            if self.session:
                answer(self.session.forget(name))
                self.session.filming.wait_for(folder)
            self.jobs.cancel_all(name)
            self.library.delete(name)

    def finish_video(self, name: str) -> None:
        """A match is filmed for a while after full time, which nobody should have to wait for."""
        if self.session and not self._is_being_played(name):
            if name == self._histories.held():
                answer(self.session.rest())
            self.session.filming.wait_for(self.folder(name))

    def make_film(self, name: str) -> Job:
        return self._start(name, filming)

    def export_slowly(self, name: str, kind: str) -> Job:
        return self._start(name, lambda folder, history: exporting(self.library, folder, history, kind))

    def offer_film(self, name: str) -> None:
        """Has the film made if it is lacking and no match is in play. Only once, so that a cancel holds."""

        def chore() -> None:
            if lacks_film(self.folder(name)):
                self.make_film(name)

        if name not in self._offered_film and not (self.session and self.session.board.is_in_play):
            self._offered_film.add(name)
            self._later(chore)

    def close(self) -> None:
        self._chores.shutdown(cancel_futures=True)
        self.jobs.close()
        self._histories.session = None
        for name, unless_revision in list(self._unpublished):
            self._attempt(partial(self._publish, name, unless_revision))

    def _is_being_played(self, name: str) -> bool:
        return self.session is not None and name == self._histories.held() and self.session.board.is_in_play

    def _start(self, name: str, make: Callable[[Path, History], Task]) -> Job:
        """For work that reads the match's video, and may write its report."""
        if self._is_being_played(name):
            raise InputError("That match is still being filmed. Ask again when it is over.")
        self.finish_video(name)
        with self._histories.using:
            history = self.history(name)
            task = make(self.folder(name), history)

            def conclude() -> tuple[str, Path | None]:
                return name, task.conclude()[1]

            # The job knows nothing of a correction made meanwhile, and may write its report over that one's.
            ended = partial(self._publish_later, name, history.revision)
            return self.jobs.start(replace(task, subject=name, conclude=conclude, ended=ended))

    def _notice_full_time(self) -> None:
        """On the refereeing thread."""
        match = self.session.board.match if self.session else None
        finished = (match.name, match.told) if match and match.over else None
        if finished and finished != self._finished:
            self._publish_later(finished[0])
        self._finished = finished

    def _publish_later(self, name: str, unless_revision: int | None = None) -> None:
        self._unpublished.add((name, unless_revision))
        self._later(partial(self._publish, name, unless_revision))

    def _publish(self, name: str, unless_revision: int | None) -> None:
        with self._histories.using:
            is_there = name == OUTSIDE or name in self.library.names()
            if is_there and (history := self.history(name)).revision != unless_revision:
                publish(self.folder(name), history)
            self._unpublished.discard((name, unless_revision))

    def _later(self, chore: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The shelf is closing.
            # Asking for the result has any fault logged, where the executor would keep it to itself.
            self._chores.submit(self._attempt, chore).add_done_callback(
                lambda it: it.cancelled() or it.result()
            )

    def _attempt(self, chore: Callable[[], None]) -> None:
        """Nobody is waiting for it."""
        try:
            chore()
        except (StoppedError, TimeoutError):
            pass  # The session is not answering. A report that is owed is written on closing.
        except InputError as error:
            self.warn(str(error))
