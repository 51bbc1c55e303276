"""What passes between the referee and its camera's process."""

from __future__ import annotations

import pickle
import select
import socket
import struct
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from referee.video.feed import Source
from referee.video.frame import Encoding, Frame

EXITING_S = 1.0
"""A healthy camera closes in a fraction of this."""
MESSAGE_S = 5
"""A message that has begun and then pauses for this long will never be finished."""
RELOCK = "relock"

_LENGTH = struct.Struct("=I")


@dataclass(frozen=True, slots=True)
class Opened:
    reopen: Callable[[], Source] | None
    can_relock: bool


@dataclass(frozen=True, slots=True)
class Relocked:
    reopen: Callable[[], Source] | None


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
