"""A home's library as a running referee uses it, with or without a session at the table."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.errors import InputError
from referee.library import Library, Summary, summary_of
from referee.library.jobs import Job, Jobs, Task
from referee.library.tasks import exporting, filming
from referee.live.accounts import Accounts
from referee.live.home import Home
from referee.live.jobs import StoppedError, answer
from referee.live.session import Session
from referee.match.account import Account
from referee.match.record import Warn
from referee.review.stored import judge_again, lacks_film, publish
from referee.rules import Choices, Input

OUTSIDE = ".opened"
"""What a match from outside the library is called. No match in it begins with a dot."""


class Shelf:
    """For any thread but the one that referees. Close it after the session, whose record is then free."""

    def __init__(
        self, home: Home, warn: Warn, session: Session | None = None, outside: Path | None = None
    ) -> None:
        self.home, self.warn, self.session, self._outside = home, warn, session, outside
        self._accounts = Accounts(session, warn)
        self.library, self.jobs = Library(home.matches, self._accounts.held), Jobs()
        self._chores = ThreadPoolExecutor(1, thread_name_prefix="shelf")
        self._unpublished: set[tuple[str, int | None]] = set()
        self._offered_film: set[str] = set()
        self._finished: tuple[str, int] | None = None
        if session:
            session.subscribe(self._notice_full_time)

    def folder(self, name: str) -> Path:
        return self._outside if self._outside and name == OUTSIDE else self.library.folder(name)

    def account(self, name: str) -> Account:
        return self._accounts.of(self.folder(name))

    def summaries(self) -> list[Summary]:
        """Newest first, after any match from outside."""
        with self._accounts.using:
            held, account = self._accounts.held(), None
            with suppress(InputError):  # Another program may have deleted it.
                account = self.account(held) if held else None
            summaries = [
                replace(each, in_play=self._is_being_played(held)) if each.name == held else each
                for each in self.library.matches(account, self.warn)
            ]
            outside = [replace(summary_of(self._outside), name=OUTSIDE)] if self._outside else []
            return outside + summaries

    def correct(self, name: str, said: Input, revision: int) -> Account:
        return self._accounts.correct(self.folder(name), said, revision)

    def judge_again(self, name: str, choices: Choices) -> str:
        """Gives the new match's name."""
        self.finish_video(name)
        with self.library.draft() as draft:
            judge_again(self.folder(name), self.account(name), choices, draft, self.warn)
            return self.library.admit(draft)

    def delete(self, name: str) -> None:
        folder = self.library.folder(name)
        with self._accounts.using:
            if self.session:
                answer(self.session.forget(name))
                self.session.filming.wait_for(folder)
            self.jobs.cancel_all(name)
            self.library.delete(name)

    def finish_video(self, name: str) -> None:
        """A match is filmed for a while after full time, which nobody should have to wait for."""
        if self.session and not self._is_being_played(name):
            if name == self._accounts.held():
                answer(self.session.rest())
            self.session.filming.wait_for(self.folder(name))

    def make_film(self, name: str) -> Job:
        return self._start(name, filming)

    def export_slowly(self, name: str, kind: str) -> Job:
        return self._start(name, lambda folder, account: exporting(self.library, folder, account, kind))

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
        self._accounts.session = None
        for name, unless_revision in list(self._unpublished):
            self._attempt(partial(self._publish, name, unless_revision))

    def _is_being_played(self, name: str) -> bool:
        return self.session is not None and name == self._accounts.held() and self.session.board.is_in_play

    def _start(self, name: str, make: Callable[[Path, Account], Task]) -> Job:
        """For work that reads the match's video, and may write its report."""
        if self._is_being_played(name):
            raise InputError("That match is still being filmed. Ask again when it is over.")
        self.finish_video(name)
        with self._accounts.using:
            account = self.account(name)
            task = make(self.folder(name), account)

            def conclude() -> tuple[str, Path | None]:
                return name, task.conclude()[1]

            # The job knows nothing of a correction made meanwhile, and may write its report over that one's.
            ended = partial(self._publish_later, name, account.revision)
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
        with self._accounts.using:
            is_there = name == OUTSIDE or name in self.library.names()
            if is_there and (account := self.account(name)).revision != unless_revision:
                publish(self.folder(name), account)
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
