"""A camera in a process of its own.

A camera's driver can hang while it holds the device, or Python's interpreter lock. No thread can be rescued
from that, but a process can be killed. It also keeps a busy referee from making the camera miss frames.
"""

from __future__ import annotations

import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from referee.hardware.camera_link import EXITING_S, RELOCK, Link, Opened, Relocked
from referee.video.feed import SILENT, Source, SourceError
from referee.video.frame import Frame

OPENING_S = 30.0
"""Time for a Pi that is still booting to start Python, list the sensor's modes and measure the light."""
RELOCKING_S = 10.0
"""Twice the longest that measuring the light takes."""


class Supervised:
    """Opens a source in a new process at each call. `open_source` must be fit to pickle.

    If the source has a `reopen`, that is used the next time, so that the same camera comes back as it was.
    """

    def __init__(self, open_source: Callable[[], Source]) -> None:
        self.open_source = open_source

    def __call__(self) -> Source:
        child = _Child(self)
        try:
            opened = child.open()
        except BaseException:
            child.close()
            raise
        return _RelockingChild(child) if opened.can_relock else child


class _Child:
    def __init__(self, supervisor: Supervised) -> None:
        self._supervisor = supervisor
        ours, theirs = socket.socketpair()
        self.link = Link(ours)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "referee.hardware.camera_process", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={
                    "LIBCAMERA_LOG_LEVELS": "*:ERROR",
                    **os.environ,
                    "PYTHONPATH": os.pathsep.join(sys.path),
                },
                # Ctrl-C is for the referee, which then closes the camera.
                start_new_session=True,
            )

    def open(self) -> Opened:
        self.link.send(self._supervisor.open_source)
        opened = self.receive(OPENING_S)
        assert isinstance(opened, Opened)
        return opened

    def read(self, timeout_s: float) -> Frame | None:
        message = self.receive(timeout_s)
        assert message is None or isinstance(message, Frame)
        return message

    def receive(self, timeout_s: float) -> object:
        try:
            message = self.link.receive(timeout_s)
        except (OSError, EOFError) as error:
            raise SourceError(SILENT) from error
        if isinstance(message, SourceError):
            raise message
        if isinstance(message, Opened | Relocked) and message.reopen is not None:
            self._supervisor.open_source = message.reopen
        return message

    def close(self) -> None:
        """Hanging up asks the process to close its camera. One stuck in the kernel outlives even a kill."""
        self.link.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXITING_S)
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXITING_S)


class _RelockingChild:
    def __init__(self, child: _Child) -> None:
        self._child = child

    def read(self, timeout_s: float) -> Frame | None:
        return self._child.read(timeout_s)

    def relock(self) -> None:
        self._child.link.send(RELOCK)
        while not isinstance(self._child.receive(RELOCKING_S), Relocked):
            pass

    def close(self) -> None:
        self._child.close()
