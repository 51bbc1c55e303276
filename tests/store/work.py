"""Work for a child process, which must be able to import it."""

import os
import signal
import time


def until_stopped(mark, listener):
    """Tells which process it is, and leaves `mark` if it is let unwind."""
    try:
        with listener.stage("Waiting") as progress:
            progress(0.5)
            for _ in range(2):
                listener.warn(f"{os.getpid()} {os.nice(0)}")
            time.sleep(600)
    finally:
        mark.touch()


def endless(*_):
    """Stands in for work that must not be over before a test has stopped it."""
    time.sleep(600)


def killed(_):
    os.kill(os.getpid(), signal.SIGKILL)
