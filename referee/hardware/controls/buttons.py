"""The players' buttons, each between a GPIO pin and ground."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from referee.hardware import gpio
from referee.hardware.controls.presses import SINGLES, Button, Echoes, Hand, Press
from referee.table import Team

BUTTON_PINS = {
    (team, button): pin
    for team, pins in ((Team.HOME, (4, 17, 27, 22)), (Team.AWAY, (5, 6, 13, 19)))
    for button, pin in zip(SINGLES, pins, strict=True)
}
"""GPIO numbers. Each player's four are together on the header, beside a ground pin."""
POLL_S = 0.01
"""How often the pins are read during a press."""
IDLE_S = 0.5
"""Between presses an edge wakes the thread. It still looks this often, in case one was lost."""
CLOSING_S = 2.0
"""A listener that has hung must not keep the program from ending."""


class Buttons:
    """Reads the buttons, and calls `on_press` from a thread of its own."""

    def __init__(
        self,
        on_press: Callable[[Press], None],
        warn: Callable[[str], None],
        *,
        pin_factory: Any = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._on_press, self._warn, self._clock = on_press, warn, clock
        self._edge = threading.Event()
        self._closing = False
        self._pins: dict[tuple[Team, Button], Any] = {}
        self._thread = threading.Thread(target=self._run, name="buttons", daemon=True)
        self.working = False
        """Whether the pins are open. They cannot tell whether anything is wired to them."""
        if pin_factory or gpio.has_pins():
            self._open(pin_factory)

    def close(self) -> None:
        self._closing = True
        self._edge.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(CLOSING_S)

    def _open(self, pin_factory: Any) -> None:
        # Each pin library has errors of its own, with no base class in common.
        try:
            from gpiozero import DigitalInputDevice  # Slow to import, and wanted only where there are pins.

            self._pins = gpio.open_pins(partial(DigitalInputDevice, pull_up=True), BUTTON_PINS, pin_factory)
            for pin in self._pins.values():
                pin.when_activated = pin.when_deactivated = self._edge.set
            self._hands = [Hand(team, stuck=self._closed(team)) for team in Team]
            stuck = [f"{team} {button}" for (team, button), pin in self._pins.items() if pin.is_active]
        except Exception as error:
            self._release()
            self._warn(f"The buttons cannot be used ({error}). {gpio.PINS_ADVICE}")
            return
        if stuck:
            self._warn(f"These buttons are stuck down, or wired to the wrong contact: {', '.join(stuck)}.")
        self.working = True
        self._thread.start()

    def _closed(self, team: Team) -> set[Button]:
        return {button for button in SINGLES if self._pins[team, button].is_active}

    def _run(self) -> None:
        echoes = Echoes()
        while not self._closing:
            t = self._clock()
            try:
                presses = [hand.feel(self._closed(hand.team), t) for hand in self._hands]
            except Exception as error:
                self.working = False
                self._warn(f"The buttons have stopped working ({error}). Play goes on without them.")
                break
            for press in presses:
                if press and echoes.is_new(press, t):
                    self._deliver(press)
            self._edge.wait(POLL_S if any(hand.busy for hand in self._hands) else IDLE_S)
            self._edge.clear()
        self._release()

    def _deliver(self, press: Press) -> None:
        try:
            self._on_press(press)
        except Exception as error:
            self._warn(f"A press of {press.team} {press.button} was lost ({error}).")

    def _release(self) -> None:
        for pin in self._pins.values():
            with suppress(Exception):
                pin.close()
