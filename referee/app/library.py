"""The library as a server offers it: the repository, its slow jobs, and any live session beside them."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.app import matches
from referee.app.live.inbox import StoppedError, answer
from referee.app.live.session import Session
from referee.app.review import Request, review
from referee.calibration.overlay import refusal_jpeg
from referee.disputes.saving import save_dispute
from referee.disputes.schema import PlayersVerdict
from referee.errors import InputError
from referee.files import stamp_of, write_whole
from referee.match.corrections import correction
from referee.match.history import History
from referee.match.scoresheet import Heading
from referee.output.exports import EXPORTS
from referee.progress import Listener, Warn
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Input
from referee.rules.inputs import OVERRULES
from referee.store.database import InPlayError
from referee.store.drafts import Scratch, remove, writing_to
from referee.store.jobs import Job, JobQueue, JobState, Task
from referee.store.layout import RECORD
from referee.store.recordings import unfilmed
from referee.store.reel import read_reel
from referee.store.repository import MatchRepository, check_not_in_play, renamed
from referee.store.settings import Home
from referee.store.summary import Summary
from referee.store.uploads import Upload
from referee.table import Team

OUTSIDE = ".opened"
"""What a match from outside the library is called. No match in it begins with a dot."""
JOB_NICENESS = 19
"""The lowest priority: a job has only the time that a live referee leaves."""
ERRAND_NICENESS = 10
"""On a busy core, refereeing has nine times an errand's share, and an errand seven times a job's."""


class Library:
    """A home's matches, by name. The session is asked only to change its own match: reading is direct.

    It is for any thread but the one that referees. Close it after the session.
    """

    def __init__(
        self, home: Home, warn: Warn, session: Session | None = None, outside: Path | None = None
    ) -> None:
        self.home, self.warn, self.session, self._outside = home, warn, session, outside
        self.repository, self.jobs = MatchRepository(home.matches, warn), JobQueue(JOB_NICENESS)
        self._errands = JobQueue(ERRAND_NICENESS)
        """Work that somebody is waiting for, which must not queue behind an hour's review."""
        self._changing = threading.Lock()
        """Held to write to a match's folder, so that one which has been deleted is not made again."""
        self._chores = ThreadPoolExecutor(1, thread_name_prefix="library")
        self._offered_film: set[str] = set()
        self._editions: dict[str, tuple[object, object]] = {}
        """Of matches that were exported: the stamps of the record's files, and the edition in them."""
        self._finished: tuple[str, int] | None = None
        if session:
            session.subscribe(self._notice_full_time)

    def folder(self, name: str) -> Path:
        return self._outside if self._outside and name == OUTSIDE else self.repository.folder(name)

    def history(self, name: str) -> History:
        return self.repository.history(self.folder(name))

    def summaries(self) -> list[Summary]:
        """Newest first, after any match from outside."""
        outside = [replace(self.repository.summary(self._outside), name=OUTSIDE)] if self._outside else []
        return outside + [
            replace(each, in_play=session.board.is_in_play)
            if (session := self._session_of(each.name))
            else each
            for each in self.repository.summaries()
        ]

    def correct(self, name: str, said: Input, revision: int) -> History:
        with self._changing:
            if session := self._session_of(name):
                said = correction(history := self.history(name), said, revision)
                # Only the repository can overrule a call that today's rules would not have made.
                is_as_stored = said.kind in OVERRULES and history.differs_from
                if not is_as_stored and answer(session.correct(name, said)):
                    return self.history(name)
            return matches.correct(self.repository, self.folder(name), said, revision, self._publish)

    def rename(self, name: str, team: Team, team_name: str) -> None:
        with self._changing:
            if not self._amend_live(name, renamed(self.history(name), team, team_name)):
                matches.rename(self.repository, self.folder(name), team, team_name, self._publish)

    def choose(self, name: str) -> None:
        """Makes this judgement of a match the one that counts."""
        with self._changing:
            if not self._amend_live(name, self.repository.chosen(self.history(name).heading)):
                matches.choose(self.repository, self.repository.folder(name))

    def judge_again(self, name: str, flags: RuleFlags) -> str:
        """Gives the new match's name."""
        history = self.history(name)
        choices = chosen_rules(flags, history.table.game, history.rules.choices).choices
        self.finish_video(name)
        with self.repository.draft() as draft:
            self._aside(partial(matches.judge_again, folder=self.folder(name), choices=choices, out=draft))
            return self.repository.admit(draft)

    def save_dispute(self, name: str, number: int, verdict: PlayersVerdict, out: Path) -> None:
        self.finish_video(name)
        self._aside(partial(_dispute, self.folder(name), number, verdict, out))

    def delete(self, name: str) -> None:
        folder = self.repository.folder(name)
        with self._changing:
            if self.session:
                answer(self.session.forget(name))
                self.session.filming.wait_for(folder)
            self.jobs.cancel_all(name)
            self.repository.delete(name)
            self._offered_film.discard(name)  # It may be restored.

    def finish_video(self, name: str) -> None:
        """Ends the filming that goes on for a while after full time, which nobody should have to wait for."""
        session = self._session_of(name)
        if session and not session.board.is_in_play:
            answer(session.rest())
        if self.session and not (session and session.board.is_in_play):
            self.session.filming.wait_for(self.folder(name))

    def review(self, upload: Upload, request: Request) -> Job:
        """Makes a match of an upload. Unless that ends well, it stays, to be tried with another request."""
        with writing_to(self.repository.path):
            os.utime(upload.folder)  # It is not abandoned.
            upload.refused_picture.unlink(missing_ok=True)

        def admit() -> tuple[str, None]:
            name = self.repository.admit(upload.folder)
            Upload(self.repository.folder(name)).drop_notes()
            return name, None

        work = partial(_review, request, upload.refused_picture)
        return self.jobs.start(
            Task("review", upload.id, work, admit, failed=lambda why: upload.note(failure=why))
        )

    def make_film(self, name: str) -> Job:
        return self.jobs.start(Task("film", name, partial(_film, self._filmed(name)), lambda: (name, None)))

    def export_slowly(self, name: str, kind: str) -> Job:
        """Starts one of `EXPORTS`. Its file is kept for as long as the job is remembered."""
        out = Scratch.DRAFT.path_in(self.repository.path) / EXPORTS[kind].file_name
        work = partial(_export, self._filmed(name), kind, out)
        clear, edition = partial(remove, out.parent), self._edition(name)
        return self.jobs.start(Task(kind, name, work, lambda: (name, out), clear, edition=edition))

    def checked(self, job: Job) -> Job:
        """The job as a page may see it: an export has no file once its match has been changed, or deleted."""
        with suppress(InputError):
            if job.file is None or job.edition == self._edition(job.subject):
                return job
        failure = "The match has been changed since this was made. Make it again."
        return replace(job, state=JobState.OUTDATED, file=None, failure=failure)

    def offer_film(self, name: str) -> None:
        """Has the film made if it is lacking and no match is in play. Only once, so that a cancel holds."""

        def chore() -> None:
            with self._changing, suppress(InPlayError):
                is_deleted = name != OUTSIDE and name not in self.repository.unordered_names()
                if not is_deleted and unfilmed(self.folder(name)):
                    self.make_film(name)

        if name not in self._offered_film and not (self.session and self.session.board.is_in_play):
            self._offered_film.add(name)
            self._later(chore)

    def close(self) -> None:
        """Any report that is owed is written first."""
        self._chores.shutdown()
        self._errands.close()
        self.jobs.close()

    def _aside(self, work: Callable[[MatchRepository], object]) -> None:
        """Does heavy work, and waits. Beside a live referee it has a process, so it must be fit to pickle."""
        if self.session:
            self._errands.do(partial(_in_library, self.repository.path, work), self.warn)
        else:
            work(self.repository)

    def _publish(self, repository: MatchRepository, folder: Path) -> None:
        """Writes a report. With no film to cut clips from, that is quicker than starting a process."""
        if read_reel(folder).films:
            self._aside(partial(matches.write_report, folder=folder))
        else:
            matches.write_report(repository, folder)

    def _edition(self, name: str) -> object:
        """A match's edition. Pages ask every second, so an unchanged record is not read again."""
        stamps = [stamp_of(self.folder(name) / file) for file in (RECORD, f"{RECORD}-wal")]
        if name not in self._editions or self._editions[name][0] != stamps:
            self._editions[name] = stamps, self.history(name).edition
        return self._editions[name][1]

    def _session_of(self, name: str) -> Session | None:
        """The session, if that match is the one on its board."""
        match = self.session.board.match if self.session else None
        return self.session if match and match.name == name else None

    def _amend_live(self, name: str, heading: Heading) -> bool:
        session = self._session_of(name)
        return session is not None and answer(session.amend(name, heading))

    def _filmed(self, name: str) -> Path:
        """The folder of a match whose video is whole."""
        session = self._session_of(name)
        if session is None:
            check_not_in_play(self.folder(name))
        elif session.board.is_in_play:
            raise InputError("That match is still being filmed. Ask again when it is over.")
        self.finish_video(name)
        return self.folder(name)

    def _notice_full_time(self) -> None:
        """Has the report written when a match ends, or is corrected afterwards. On the refereeing thread."""
        match = self.session.board.match if self.session else None
        finished = (match.name, match.told) if match and match.over else None
        if finished and finished != self._finished:
            self._later(partial(self._write_report, finished[0]))
        self._finished = finished

    def _write_report(self, name: str) -> None:
        with self._changing:
            if name in self.repository.unordered_names():
                self._publish(self.repository, self.folder(name))

    def _later(self, chore: Callable[[], None]) -> None:
        """Does something that nobody is waiting for."""

        def attempt() -> None:
            try:
                chore()
            except (StoppedError, TimeoutError):
                pass  # The session is not answering, so the film can wait.
            except InputError as error:
                self.warn(str(error))

        with suppress(RuntimeError):  # The library is closing.
            # Asking for the result has any fault logged, where the executor would keep it to itself.
            self._chores.submit(attempt).add_done_callback(lambda done: done.result())


def _in_library(path: Path, work: Callable[[MatchRepository], object], listener: Listener) -> None:
    work(MatchRepository(path, listener.warn))


def _dispute(
    folder: Path, number: int, verdict: PlayersVerdict, out: Path, repository: MatchRepository
) -> None:
    save_dispute(folder, repository.history(folder), number, verdict, out)


def _review(request: Request, refused_picture: Path, listener: Listener) -> None:
    try:
        review(request, listener)
    except InputError as error:
        if jpeg := refusal_jpeg(error):
            with suppress(InputError):  # The refusal matters more than its picture.
                write_whole(refused_picture, jpeg)
        raise


def _film(folder: Path, listener: Listener) -> None:
    """In a job's own process, as is `_export`."""
    matches.make_film(MatchRepository(folder.parent, listener.warn), folder, listener)


def _export(folder: Path, kind: str, out: Path, listener: Listener) -> None:
    with writing_to(out.parent.parent):
        out.parent.mkdir(parents=True)
    matches.write_export(MatchRepository(folder.parent, listener.warn), folder, kind, out, listener)
