"""A camera in a process of its own, and the link between that process and the referee."""

from __future__ import annotations

import os
import pickle
import select
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from referee.video.feed import SILENT, SensorView, Source, SourceError
from referee.video.frame import Encoding, Frame

EXITING_S = 1.0
"""A healthy camera closes in a fraction of this."""
MESSAGE_S = 5
"""A message that has begun and then pauses for this long will never be finished."""
RELOCK = "relock"

_LENGTH = struct.Struct("=I")

OPENING_S = 30.0
"""Time for a Pi that is still booting to start Python, list the sensor's modes and measure the light."""
RELOCKING_S = 10.0
"""Measuring the light takes at most 5 s, or 7 at the slowest rate."""


@dataclass(frozen=True, slots=True)
class Opened:
    """The child's message that its source is open."""

    reopen: Callable[[], Source] | None
    has_controls: bool
    """Whether it has `relock` and `slow_to`."""
    view: SensorView | None


@dataclass(frozen=True, slots=True)
class Relocked:
    """The child's message that the light has been measured again."""

    reopen: Callable[[], Source] | None


@dataclass(frozen=True, slots=True)
class Slowed:
    """The referee's message that it wants no more frames a second than this."""

    most_fps: float


@dataclass(frozen=True, slots=True)
class _Planes:
    """Announces a frame, whose planes follow as they are."""

    t: float
    shapes: list[tuple[int, ...]]
    encoding: Encoding


class Link:
    """One end of a socket pair that only these two processes hold."""

    def __init__(self, end: socket.socket) -> None:
        self._end = end
        # Python's own time-out would read a frame in many pieces, and queue for the interpreter after each.
        end.setblocking(True)
        end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", MESSAGE_S, 0))

    def send(self, message: object) -> None:
        planes = []
        if isinstance(message, Frame):
            planes = [np.ascontiguousarray(plane) for plane in (message.y, message.u, message.v)]
            message = _Planes(message.t, [plane.shape for plane in planes], message.encoding)
        content = pickle.dumps(message)
        self._end.sendall(_LENGTH.pack(len(content)) + content)
        for plane in planes:
            self._end.sendall(plane.data)

    def receive(self, timeout_s: float | None) -> object:
        """Raises `TimeoutError` if nothing comes, and `EOFError` if the other end has hung up."""
        if not select.select([self._end], [], [], timeout_s)[0]:
            raise TimeoutError
        (length,) = _LENGTH.unpack(self._bytes(_LENGTH.size))
        message = pickle.loads(self._bytes(length))
        if not isinstance(message, _Planes):
            return message
        y, u, v = (np.empty(shape, np.uint8) for shape in message.shapes)
        self._fill([plane.data.cast("B") for plane in (y, u, v)])
        return Frame(message.t, y, u, v, message.encoding)

    def close(self) -> None:
        self._end.close()

    def _bytes(self, count: int) -> bytearray:
        content = bytearray(count)
        self._fill([memoryview(content)])
        return content

    def _fill(self, buffers: list[memoryview]) -> None:
        while buffers:
            count = self._end.recvmsg_into(buffers, 0, socket.MSG_WAITALL)[0]
            if not count:
                raise EOFError
            # A signal can cut the wait short.
            while buffers and count >= len(buffers[0]):
                count -= len(buffers.pop(0))
            if buffers:
                buffers[0] = buffers[0][count:]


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
        child.view = opened.view
        return _ControlledChild(child) if opened.has_controls else child


class _Child:
    def __init__(self, supervisor: Supervised) -> None:
        self._supervisor = supervisor
        self.view: SensorView | None = None
        ours, theirs = socket.socketpair()
        self.link = Link(ours)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "referee.hardware.camera.process", str(theirs.fileno())],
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


class _ControlledChild:
    def __init__(self, child: _Child) -> None:
        self._child, self.view = child, child.view

    def read(self, timeout_s: float) -> Frame | None:
        return self._child.read(timeout_s)

    def relock(self) -> None:
        self._child.link.send(RELOCK)
        while not isinstance(self._child.receive(RELOCKING_S), Relocked):
            pass

    def slow_to(self, most_fps: float) -> None:
        self._child.link.send(Slowed(most_fps))

    def close(self) -> None:
        self._child.close()
