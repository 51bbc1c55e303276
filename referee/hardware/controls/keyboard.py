"""The buttons' presses from single keys, at a terminal or on a USB keyboard."""

import logging
import math
import os
import re
import select
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.hardware.controls.presses import SINGLES, Button, Echoes, Press
from referee.table import Team

_GESTURES = (
    *((button, held) for held in (False, True) for button in SINGLES),
    *((button, held) for button in (Button.FLICK_AND_KICK, Button.YES_AND_NO) for held in (False, True)),
)
KEYS = {
    key: Press(team, *gesture)
    for team, keys in ((Team.HOME, "qwerasdfzxcv"), (Team.AWAY, "uiopjkl;m,./"))
    for key, gesture in zip(keys, _GESTURES, strict=True)
}
"""A row of taps, a row of holds and a row of pairs. With Shift, Caps Lock would make every tap a hold."""
REPEAT_S = 0.7
"""A key that is kept down starts to repeat within this."""
PASTED_KEYS = 4
"""Two players do not strike more different keys than this at one instant."""
POLL_S = 0.2
"""How soon the thread notices that it has been closed."""

_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[\[?[0-?]*[ -/]*[@-~]|O?.)?")
"""Arrows and function keys, which end in ordinary letters."""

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


class Typist:
    """Turns what is typed into presses."""

    def __init__(self) -> None:
        self._seen_t: dict[str, float] = {}
        self._echoes = Echoes()

    def presses(self, typed: str, t: float) -> list[Press]:
        keys = dict.fromkeys(_ESCAPE_SEQUENCE.sub("", typed).lower())
        if len(keys) > PASTED_KEYS:
            return []
        known = [key for key in keys if key in KEYS]
        fresh = [KEYS[key] for key in known if t - self._seen_t.get(key, -math.inf) >= REPEAT_S]
        self._seen_t |= dict.fromkeys(known, t)
        return [press for press in fresh if self._echoes.is_new(press, t)]


def deliver(presses: list[Press], on_press: Callable[[Press], None]) -> None:
    """Pass presses on. One that its listener cannot deal with must not cost the players the keyboard."""
    for press in presses:
        try:
            on_press(press)
        except Exception:
            logging.getLogger(__name__).exception("A press of %s %s was lost.", press.team, press.button)


class Keyboard:
    """Reads a terminal, and calls `on_press` from its own thread. Make it in the main thread, for signals."""

    def __init__(
        self, on_press: Callable[[Press], None], *, fd: int = 0, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._on_press, self._clock = on_press, clock
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="keyboard", daemon=True)
        if sys.platform == "win32":
            from referee.hardware.controls.console import ConsoleKeys as SingleKeys
            from referee.hardware.controls.console import is_ours
        else:
            from referee.hardware.controls.terminal import SingleKeys, is_ours
        self.working = is_ours(fd)
        """Whether there is a terminal to read."""
        if self.working:
            self._terminal = SingleKeys(fd)
            self._thread.start()

    def close(self) -> None:
        if self.working and not self._closing:
            self._closing = True
            self._terminal.restore()
            if self._thread is not threading.current_thread():
                self._thread.join(5 * POLL_S)

    def _run(self) -> None:
        typist = Typist()
        with suppress(OSError, EOFError):  # The terminal has gone.
            while not self._closing:
                deliver(typist.presses(self._terminal.typed(POLL_S), self._clock()), self._on_press)


class UsbKeyboard:
    """Reads USB keyboards directly. It gets every window's typing, so is for one kept for the match."""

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
