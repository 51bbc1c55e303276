"""A terminal that gives up its keys one at a time, and is always put back as it was."""

import atexit
import os
import select
import signal
import termios
import threading
import time
import tty
from contextlib import suppress
from types import FrameType
from typing import Any

_FATAL = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
"""Left to themselves these end Python without running `atexit`."""


def is_ours(fd: int) -> bool:
    """Whether it is a terminal that this job may use. A background job that touched it would be stopped."""
    if not os.isatty(fd):
        return False
    try:
        return os.tcgetpgrp(fd) == os.getpgrp()
    except OSError:
        # It is not the controlling terminal, so job control does not apply.
        return True


class SingleKeys:
    """Has a terminal give each key as it is struck, until `restore` or the program's end."""

    def __init__(self, fd: int) -> None:
        self._fd = fd
        self._before: list[Any] | None = termios.tcgetattr(fd)
        self._handlers = {**dict.fromkeys(_FATAL, self._on_fatal), signal.SIGCONT: self._on_continue}
        atexit.register(self.restore)
        if threading.current_thread() is threading.main_thread():
            for number, handler in self._handlers.items():
                if signal.getsignal(number) is signal.SIG_DFL:
                    signal.signal(number, handler)
        # This leaves Ctrl-C and printing as they were.
        tty.setcbreak(fd)

    def typed(self, within_s: float) -> str:
        """What has been typed, if anything is within that time."""
        if not select.select([self._fd], [], [], within_s)[0] or self._before is None:
            return ""
        if not is_ours(self._fd):
            # After Ctrl-Z and `bg`, what is typed is for the shell.
            time.sleep(within_s)
            return ""
        if not (typed := os.read(self._fd, 4096)):
            raise EOFError
        return typed.decode("ascii", "replace")

    def restore(self) -> None:
        before, self._before = self._before, None
        atexit.unregister(self.restore)
        if before and is_ours(self._fd):
            with suppress(termios.error):
                termios.tcsetattr(self._fd, termios.TCSANOW, before)
        if threading.current_thread() is threading.main_thread():
            for number, handler in self._handlers.items():
                if signal.getsignal(number) == handler:
                    signal.signal(number, signal.SIG_DFL)

    def _on_fatal(self, number: int, frame: FrameType | None) -> None:
        self.restore()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def _on_continue(self, number: int, frame: FrameType | None) -> None:
        """After Ctrl-Z and `fg`, the terminal is as the shell left it."""
        if self._before and is_ours(self._fd):
            with suppress(termios.error):
                tty.setcbreak(self._fd)
