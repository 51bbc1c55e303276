"""Slow work, done one job at a time in a child process, so that a live referee is never held up."""

import multiprocessing
import os
import secrets
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, Self

from referee.errors import InputError
from referee.progress import Listener, Progress, Warn, set_process_listener

UNWINDING_S = 5.0
"""How long a job that is told to stop has, to clear away its unfinished output."""
FINEST_SHARE = 0.002
"""Less than a pixel of a progress bar. Telling of every frame would take the referee's time."""

PROCESSES = multiprocessing.get_context("spawn")
"""Each child starts afresh, since a fork would copy other threads' locks."""
MOST_WAITING = 8
"""An evening's matches."""
MOST_REMEMBERED = 12
"""Of those that have ended. A forgotten job's file goes with it."""
MOST_WARNINGS = 20
GLANCE_S = 0.1
"""How soon a cancel is acted on."""

_STOPPING = "The referee is stopping."


class _Reached(NamedTuple):
    stage: str
    done: float


class _Warned(NamedTuple):
    words: str


class _Ended(NamedTuple):
    failure: str | None


class _Teller(Listener):
    """Passes on the warnings and the progress. All else is in the report afterwards."""

    def __init__(self, parent: Connection) -> None:
        self._parent, self._sending = parent, threading.Lock()
        self._doing = ""

    def warn(self, words: str) -> None:
        self.send(_Warned(words))

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        told = 0.0

        def progress(done: float) -> None:
            nonlocal told
            if done - told >= FINEST_SHARE:
                told = done
                self.send(_Reached(doing, min(done, 1.0)))

        outer, self._doing = self._doing, doing
        self.send(_Reached(doing, 0.0))
        yield progress
        self._doing = outer
        if outer:
            self.send(_Reached(outer, 0.0))

    def send(self, news: _Reached | _Warned | _Ended) -> None:
        with self._sending, suppress(OSError):  # If the parent has gone, this process is about to follow.
            self._parent.send(news)


Work = Callable[[Listener], object]
"""It is pickled, so it must be a module's function, or a `partial` of one."""


def _serve(parent: Connection) -> None:
    """The child process: it is sent one piece of work, and reports on it."""
    # Ctrl-C reaches every process of a terminal, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_follow_parent, name="following", daemon=True).start()
    teller, failure = _Teller(parent), None
    set_process_listener(teller)
    try:
        work: Work = parent.recv()
        work(teller)
    except InputError as error:
        failure = str(error)
    except Exception as error:
        traceback.print_exc()
        failure = f"The referee went wrong: {type(error).__name__}: {error}"
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # There is nothing left to unwind.
    teller.send(_Ended(failure))


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(1)


def _follow_parent() -> None:
    """Stops this process when its parent goes, since one that is killed outright cannot."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(UNWINDING_S)
        os._exit(1)


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    OUTDATED = "outdated"
    """It exported a match that has been changed since."""


@dataclass(frozen=True, slots=True)
class Job:
    """How a job stood when it was asked after."""

    id: str
    kind: str
    subject: str
    """The match's name, or the upload's id."""
    state: JobState = JobState.WAITING
    stage: str = ""
    done: float = 0.0
    """The share of the stage."""
    warnings: tuple[str, ...] = ()
    match: str | None = None
    """The match that it made, or worked on, once it is done."""
    file: Path | None = None
    """What it exported, once it is done."""
    failure: str | None = None
    edition: object = None
    """That of its task."""

    @property
    def is_over(self) -> bool:
        return self.state not in (JobState.WAITING, JobState.RUNNING)


@dataclass(frozen=True, slots=True)
class Task:
    """Work for a child process, and what this one does as it ends."""

    kind: str
    subject: str
    work: Work
    conclude: Callable[[], tuple[str, Path | None]]
    """Called in this process if the work ends well. Gives the job's match and file."""
    clear: Callable[[], None] = lambda: None
    """Called when its output is not wanted: the job did not end well, or is being forgotten."""
    failed: Callable[[str], None] = lambda _: None
    """Called with the reason, before anybody can learn that the job has failed."""
    edition: object = None
    """Stands for the subject as it was when the work was asked for."""


class JobQueue:
    """Runs tasks in turn, and remembers how they went. Any thread may use it. Close it, or use `with`."""

    def __init__(self, niceness: int) -> None:
        self._niceness, self._changed = niceness, threading.Condition()
        self._jobs: dict[str, Job] = {}
        self._tasks: dict[str, Task] = {}
        """Of the jobs that are not over."""
        self._outputs: dict[str, Callable[[], None]] = {}
        self._cancelled: set[str] = set()
        self._is_closed = False
        self._thread = threading.Thread(target=self._run_all, name="jobs", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, task: Task) -> Job:
        """Queues a task. Asking again for what is already in hand gives the same job.

        If that is of another edition, it is cancelled instead.
        """
        with self._changed:
            for job in self.all():
                if not job.is_over and (job.kind, job.subject) == (task.kind, task.subject):
                    if job.edition == task.edition:
                        return job
                    self.cancel(job.id)
            if self._is_closed:
                raise InputError(_STOPPING)
            if sum(job.state is JobState.WAITING for job in self.all()) >= MOST_WAITING:
                raise InputError(f"{MOST_WAITING} jobs are waiting already. Let one finish, or cancel one.")
            job = Job(secrets.token_hex(8), task.kind, task.subject, edition=task.edition)
            self._jobs[job.id], self._tasks[job.id] = job, task
            self._changed.notify_all()
            return job

    def do(self, work: Work, warn: Warn) -> None:
        """Does some work in its turn, and waits for it. Raises `InputError` unless it ends well."""
        job = self.wait(self.start(Task("errand", secrets.token_hex(8), work, lambda: ("", None))).id)
        for warning in job.warnings:
            warn(warning)
        if job.state is not JobState.DONE:
            raise InputError(job.failure or _STOPPING)

    def all(self) -> list[Job]:
        """Oldest first."""
        with self._changed:
            return list(self._jobs.values())

    def get(self, job_id: str) -> Job:
        with self._changed:
            if job_id not in self._jobs:
                raise InputError("There is no such job. The referee may have been started again since.")
            return self._jobs[job_id]

    def wait(self, job_id: str) -> Job:
        with self._changed:
            self._changed.wait_for(lambda: self.get(job_id).is_over)
            return self.get(job_id)

    def cancel(self, job_id: str) -> Job:
        """Stops a job, and waits until it has. One that ended first stays as it ended."""
        with self._changed:
            if self.get(job_id).state is JobState.WAITING:
                self._end(job_id, state=JobState.CANCELLED)
            elif self.get(job_id).state is JobState.RUNNING:
                self._cancelled.add(job_id)
            return self.wait(job_id)

    def cancel_all(self, subject: str | None = None) -> None:
        """Stops the jobs on a match or an upload that is to go, since they would go on writing to it."""
        with self._changed:
            # Newest first, so that none starts only to be stopped.
            for job_id in reversed(list(self._tasks)):
                if job_id in self._tasks and subject in (None, self._tasks[job_id].subject):
                    self.cancel(job_id)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            self.cancel_all()
            self._forget(keep=0)
        self._thread.join()

    def _run_all(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or self._is_closed)
                if self._is_closed:
                    return
                job_id, task = next(iter(self._tasks.items()))
                self._update(job_id, state=JobState.RUNNING)
            self._run(job_id, task)

    def _run(self, job_id: str, task: Task) -> None:
        try:
            if self._in_child(job_id, task.work):
                match, file = task.conclude()
                self._end(job_id, state=JobState.DONE, done=1.0, match=match, file=file)
            else:
                self._end(job_id, state=JobState.CANCELLED)
        except Exception as error:  # Whatever it is, the jobs behind this one must still be done.
            failure = str(error) if isinstance(error, InputError) else f"Cannot run the job: {error}"
            with suppress(InputError):  # The disk may be full, and the job still gives the reason.
                task.failed(failure)
            self._end(job_id, state=JobState.FAILED, failure=failure)

    def _in_child(self, job_id: str, work: Work) -> bool:
        """Does the work, and gives False if it was cancelled."""
        _shield_children_from_ctrl_c()
        ours, theirs = PROCESSES.Pipe()
        child = PROCESSES.Process(target=_serve, args=(theirs,), name="referee job", daemon=True)
        with ours:
            with theirs:
                child.start()
            try:
                with suppress(EOFError, ConnectionError, ProcessLookupError):
                    if child.pid and sys.platform != "win32":  # From here, so that its imports give way too.
                        os.setpriority(os.PRIO_PROCESS, child.pid, self._niceness)
                    ours.send(work)
                    return self._listen(job_id, ours)
            finally:
                child.terminate()
                child.join(UNWINDING_S)
                child.kill()
                child.join()
        raise InputError("The work was stopped from outside. The computer may have run out of memory.")

    def _listen(self, job_id: str, child: Connection) -> bool:
        while job_id not in self._cancelled:
            match child.recv() if child.poll(GLANCE_S) else None:
                case _Reached(stage, done):
                    self._update(job_id, stage=stage, done=done)
                case _Warned(words):
                    warnings = tuple(dict.fromkeys((*self.get(job_id).warnings, words)))
                    self._update(job_id, warnings=warnings[:MOST_WARNINGS])
                case _Ended(str() as failure):
                    raise InputError(failure)
                case _Ended():
                    return True
        return False

    def _update(self, job_id: str, **changes: Any) -> None:
        with self._changed:
            self._jobs[job_id] = replace(self._jobs[job_id], **changes)
            self._changed.notify_all()

    def _end(self, job_id: str, state: JobState, **changes: Any) -> None:
        with self._changed:
            self._forget(keep=MOST_REMEMBERED - 1)
            task = self._tasks.pop(job_id)
            self._outputs[job_id] = task.clear
            if state is not JobState.DONE:
                task.clear()
            self._cancelled.discard(job_id)
            self._update(job_id, state=state, **changes)

    def _forget(self, keep: int) -> None:
        while len(self._outputs) > keep:
            job_id = next(iter(self._outputs))
            del self._jobs[job_id]
            self._outputs.pop(job_id)()


def _shield_children_from_ctrl_c() -> None:
    """A child takes this thread's blocked signals, and so is safe before it can ignore any for itself."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Left to the first child, starting it would unblock the signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
