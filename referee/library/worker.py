"""The child process that does one job."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from referee.errors import InputError
from referee.review.request import Listener, Progress

UNWINDING_S = 5.0
"""How long a job that is told to stop has, to clear away its unfinished output."""
FINEST_SHARE = 0.002
"""Less than a pixel of a progress bar. Telling of every frame would take the referee's time."""


class Reached(NamedTuple):
    stage: str
    done: float


class Warned(NamedTuple):
    words: str


class Ended(NamedTuple):
    failure: str | None


class _Teller(Listener):
    """Passes on the warnings and the progress. All else is in the report afterwards."""

    def __init__(self, parent: Connection) -> None:
        self._parent, self._sending = parent, threading.Lock()

    def warn(self, words: str) -> None:
        self.send(Warned(words))

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        told = 0.0

        def progress(done: float) -> None:
            nonlocal told
            if done - told >= FINEST_SHARE:
                told = done
                self.send(Reached(doing, min(done, 1.0)))

        self.send(Reached(doing, 0.0))
        yield progress

    def send(self, news: Reached | Warned | Ended) -> None:
        with self._sending, suppress(OSError):  # If the parent has gone, this process is about to follow.
            self._parent.send(news)


Work = Callable[[Listener], object]
"""It is pickled, so it must be a module's function, or a `partial` of one."""


def serve(parent: Connection) -> None:
    # Ctrl-C reaches every process of a terminal, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_follow_parent, name="following", daemon=True).start()
    teller, failure = _Teller(parent), None
    try:
        work: Work = parent.recv()
        work(teller)
    except InputError as error:
        failure = str(error)
    except Exception as error:
        traceback.print_exc()
        failure = f"The referee went wrong: {type(error).__name__}: {error}"
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # There is nothing left to unwind.
    teller.send(Ended(failure))


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(1)


def _follow_parent() -> None:
    """A parent that is killed outright has no chance to stop its child."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(UNWINDING_S)
        os._exit(1)
