"""The program that `Supervised` runs: it opens one source, and sends its frames until either side stops."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import cast

import cv2

from referee.hardware.camera.supervised import EXITING_S, Link, Opened, Relocked, Slowed
from referee.video.buffers import Backlog
from referee.video.feed import BACKLOG_BYTES, BACKLOG_S, STALL_S, Source, SourceError, complaint_about


class _Server:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._relock_asked = threading.Event()
        self._rates_asked: SimpleQueue[float] = SimpleQueue()
        self._hung_up = threading.Event()

    def serve(self) -> None:
        open_source = cast(Callable[[], Source], self._link.receive(None))
        threading.Thread(target=self._listen, daemon=True).start()
        source = None
        try:
            source = open_source()
            reopen, view = getattr(source, "reopen", None), getattr(source, "view", None)
            self._link.send(Opened(reopen, hasattr(source, "relock"), view))
            while self._forward(source):
                source.relock()  # type: ignore[attr-defined]
                self._link.send(Relocked(getattr(source, "reopen", None)))
            self._link.send(None)
        except Exception as error:
            self._link.send(SourceError(complaint_about(error)))
        finally:
            if source is not None:
                _exit_soon()
                source.close()

    def _forward(self, source: Source) -> bool:
        """Sends frames until the source ends, or until a relock is asked for, which gives True."""
        # The camera keeps only one frame for a late reader, so it must not wait on the link.
        backlog = Backlog(BACKLOG_S, BACKLOG_BYTES)
        sender = threading.Thread(target=self._send, args=[backlog], daemon=True)
        sender.start()
        try:
            while not self._hung_up.is_set() and (frame := source.read(STALL_S)) is not None:
                backlog.put(frame)
                while not self._rates_asked.empty():
                    source.slow_to(self._rates_asked.get())  # type: ignore[attr-defined]
                if self._relock_asked.is_set():
                    self._relock_asked.clear()
                    return True
            return False
        finally:
            backlog.finish()
            sender.join()

    def _send(self, backlog: Backlog) -> None:
        with suppress(OSError):
            while (frame := backlog.take()) is not None:
                self._link.send(frame)

    def _listen(self) -> None:
        with suppress(OSError, EOFError):
            while message := self._link.receive(None):
                if isinstance(message, Slowed):
                    self._rates_asked.put(message.most_fps)
                else:
                    self._relock_asked.set()
        self._hung_up.set()
        _exit_soon()


def _exit_soon() -> None:
    """The kernel ends the process at the alarm, even if Python is stuck and the referee has gone."""
    signal.setitimer(signal.ITIMER_REAL, EXITING_S)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with suppress(Exception):
        _Server(Link(socket.socket(fileno=int(sys.argv[1])))).serve()
    # picamera2's exit handler would try to stop the camera again.
    os._exit(0)
