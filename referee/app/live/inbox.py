"""Work that other threads hand to the refereeing thread.

The players reach it through `Session`: `press` for a button, `tell` for an input to the rules, and `ask` for
a `Command`. The words "replay" and "ref" are `Command.REPLAY` and `Command.ASK_REF`.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from referee.errors import InputError

T = TypeVar("T")

ANSWER_WITHIN_S = 15.0
"""Closing one match's video and opening the next record can take a few seconds on an SD card."""


class StoppedError(InputError):
    """The session ended before it could do a job."""

    def __init__(self) -> None:
        super().__init__("The referee has stopped.")


def answer(job: Future[T]) -> T:
    return job.result(ANSWER_WITHIN_S)


class Inbox:
    """The refereeing thread's queue of jobs. Every one is answered, so that nobody is left waiting."""

    def __init__(self, after_each: Callable[[], None]) -> None:
        """`after_each` is called when a job has been done, before whoever gave it is told."""
        self._after_each = after_each
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._closed, self._closing = False, threading.Lock()

    def add(self, job: Callable[[], T]) -> Future[T]:
        done: Future[T] = Future()
        with self._closing:
            if self._closed:
                done.set_exception(StoppedError())
            else:
                self._waiting.append((job, done))
        return done

    def do(self) -> None:
        while self._waiting:
            job, done = self._waiting.popleft()
            if not done.set_running_or_notify_cancel():
                continue
            try:
                result = job()
                self._after_each()
            except InputError as error:
                done.set_exception(error)
            except BaseException:
                # The match may be half changed. Its record is not, so it is safer to start again from that.
                done.set_exception(StoppedError())
                raise
            else:
                done.set_result(result)

    def close(self) -> None:
        with self._closing:
            self._closed = True
        while self._waiting:
            if (done := self._waiting.popleft()[1]).set_running_or_notify_cancel():
                done.set_exception(StoppedError())
