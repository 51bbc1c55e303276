"""The same keys from a USB keyboard, for a Pi with no terminal. It needs the `input` group, not root."""

import os
import select
import struct
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.hardware.controls.keyboard import POLL_S, Typist, deliver
from referee.hardware.controls.presses import Press

DEVICES = Path("/dev/input/by-id")
EVENT = struct.Struct("llHHi")
"""Linux's `input_event`: seconds, microseconds, type, code and value."""
KEY_EVENT, STRUCK = 1, 1
"""Other values are a key let go, and one repeating."""
_CHARACTERS = {
    code: key
    for first, row in ((16, "qwertyuiop"), (30, "asdfghjkl;"), (44, "zxcvbnm,./"))
    for code, key in enumerate(row, first)
}


class UsbKeyboard:
    """It hears all typing, whichever window has it, so it is only for a keyboard kept for the match."""

    def __init__(
        self,
        on_press: Callable[[Press], None],
        *,
        devices: Path = DEVICES,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._on_press, self._devices, self._clock = on_press, devices, clock
        self._open: dict[Path, int] = {}
        self._closing = threading.Event()
        self._look()
        self._thread = threading.Thread(target=self._run, name="usb keyboard", daemon=True)
        self._thread.start()

    @property
    def working(self) -> bool:
        """Whether one is plugged in and can be read."""
        return bool(self._open)

    def close(self) -> None:
        self._closing.set()
        if self._thread is not threading.current_thread():
            self._thread.join(5 * POLL_S)

    def _run(self) -> None:
        typist = Typist()
        while not self._closing.is_set():
            if not self._open:
                self._closing.wait(POLL_S)
            else:
                ready = select.select(list(self._open.values()), [], [], POLL_S)[0]
                typed = "".join(self._read(path) for path, fd in list(self._open.items()) if fd in ready)
                deliver(typist.presses(typed, self._clock()), self._on_press)
            self._look()
        while self._open:
            os.close(self._open.popitem()[1])

    def _look(self) -> None:
        """A keyboard may be plugged in at any time."""
        with suppress(OSError):
            for path in set(self._devices.glob("*-event-kbd")) - set(self._open):
                with suppress(OSError):
                    self._open[path] = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def _read(self, path: Path) -> str:
        events = b""
        with suppress(OSError):
            events = os.read(self._open[path], 64 * EVENT.size)
        if not events:
            os.close(self._open.pop(path))
        return "".join(
            _CHARACTERS.get(code, "")
            for _, _, kind, code, value in EVENT.iter_unpack(events)
            if (kind, value) == (KEY_EVENT, STRUCK)
        )
