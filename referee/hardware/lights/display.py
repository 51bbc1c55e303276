"""Keeps the lights up to date from a thread of their own, so that nobody waits for them."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from referee.hardware import gpio
from referee.hardware.lights import patterns
from referee.hardware.lights.leds import Lamp, Leds
from referee.hardware.lights.patterns import BEAT_S, FEWEST_LEDS, LIVE, MOMENT_S, TEST_S, LightMode, Situation
from referee.hardware.lights.strip import MOST_LEDS, WHITE, Colour, Spi, Strip, levelled, vivid
from referee.rules import Call, State
from referee.table import Team

REFRESH_S = 1.0
"""An unchanged frame is sent again this often, for a strip that was switched on late or misread it."""
CLOSING_S = 2.0
"""A write takes milliseconds. One that has hung must not keep the program from ending."""


class Working(NamedTuple):
    """What could be opened. The pins cannot tell whether anything is wired to them."""

    leds: bool
    strip: bool


class Lights:
    """The LEDs and the strip together. If either is missing or fails, it warns and goes on without."""

    def __init__(
        self,
        warn: Callable[[str], None],
        strip_leds: int = 0,
        pins: bool = True,
        *,
        pin_factory: Any = None,
        spi: Spi | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._warn, self._clock, self._strip_leds = warn, clock, strip_leds
        self._leds = self._open_leds(pin_factory) if pins and (pin_factory or gpio.has_pins()) else None
        self._strip = self._open_strip(spi) if strip_leds else None
        # Each of these is replaced whole, so the thread needs no lock to read it.
        self._match = Situation(LightMode.NO_MATCH), dict.fromkeys(Team, WHITE)
        self._moment = Situation(LightMode.WHISTLE), -math.inf
        self._test_t = -math.inf
        self._brightness = 1.0
        self._lost = self._closing = False
        self._changed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lights", daemon=True)
        if any(self.working):
            self._thread.start()

    @property
    def working(self) -> Working:
        return Working(self._leds is not None, self._strip is not None)

    def show(self, state: State | None, question: bool, colours: Mapping[Team, Colour]) -> None:
        """Show how the match stands. `colours` are the kits', as red, green and blue."""
        shown = patterns.situation(state, question), {team: vivid(colours.get(team, WHITE)) for team in Team}
        if shown != self._match:
            self._match = shown
            self._changed.set()

    def call(self, call: Call) -> None:
        """Flash for a score or a whistle."""
        if (shown := patterns.moment(call)) is None:
            return
        t, (showing, until_t) = self._clock(), self._moment
        # The whistle for full time does not cut short the goal that ended the match.
        if shown.mode is LightMode.SCORE or showing.mode is not LightMode.SCORE or t >= until_t:
            self._moment = shown, t + MOMENT_S[shown.mode]
            self._changed.set()

    def camera_lost(self, lost: bool) -> None:
        self._lost = lost
        self._changed.set()

    def set(self, brightness: float) -> None:
        """Set the brightness, from 0 to 1. The plain LEDs cannot be dimmed, but go out at 0."""
        self._brightness = min(brightness, 1.0) if brightness > 0 else 0.0
        self._changed.set()

    def test(self) -> None:
        """Start a run through every lamp, which takes `TEST_S`. `close` lets it finish."""
        self._test_t = self._clock()
        self._changed.set()

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        if self._thread.is_alive():
            self._thread.join(CLOSING_S + TEST_S * self._on_test(self._clock()))

    def frame(self, t: float) -> tuple[frozenset[Lamp], list[Colour]]:
        """What should be lit at that time."""
        leds, (now, colours) = self._strip_leds if self._strip else 0, self._match
        if 0 <= (elapsed_s := t - self._test_t) < TEST_S:
            return patterns.lamps_on_test(elapsed_s), levelled(patterns.pixels_on_test(elapsed_s, leds), 1.0)
        passing, until_t = self._moment
        if self._lost:
            now = Situation(LightMode.CANNOT_SEE)
        elif t < until_t and now.mode not in LIVE:
            now = replace(passing, question=now.question)
        lamps = patterns.lamps(now, t) if self._brightness else frozenset()
        return lamps, levelled(patterns.pixels(now, t, leds, colours), self._brightness) if leds else []

    def _on_test(self, t: float) -> bool:
        return t - self._test_t < TEST_S

    def _run(self) -> None:
        sent, sent_t = None, -math.inf
        while any(self.working):
            self._changed.clear()
            t = self._clock()
            if self._closing and not self._on_test(t):
                break
            if (frame := self.frame(t)) != sent or t - sent_t >= REFRESH_S:
                self._write(*frame)
                sent, sent_t = frame, t
            self._changed.wait(BEAT_S - t % BEAT_S)
        _close(self._leds)
        _close(self._strip)

    def _write(self, lamps: frozenset[Lamp], pixels: list[Colour]) -> None:
        # Each pin library has errors of its own, with no base class in common.
        try:
            if self._leds:
                self._leds.write(lamps)
        except Exception as error:
            _close(self._leds)
            self._leds = None
            self._warn(f"The LEDs have stopped working ({error}). Play goes on without them.")
        try:
            if self._strip:
                self._strip.write(pixels)
        except Exception as error:
            _close(self._strip)
            self._strip = None
            self._warn(f"The light strip has stopped working ({error}). Play goes on without it.")

    def _open_leds(self, pin_factory: Any) -> Leds | None:
        try:
            return Leds(pin_factory)
        except Exception as error:
            self._warn(f"The LEDs cannot be used ({error}). {gpio.PINS_ADVICE} Play goes on without them.")
            return None

    def _open_strip(self, spi: Spi | None) -> Strip | None:
        if not FEWEST_LEDS <= self._strip_leds <= MOST_LEDS:
            cause = f"it needs from {FEWEST_LEDS} to {MOST_LEDS} LEDs, not {self._strip_leds}"
        else:
            try:
                return Strip(self._strip_leds, spi)
            except ImportError:
                cause = "it needs a Raspberry Pi with python3-spidev"
            except PermissionError:
                cause = "this user is not in the spi group"
            except OSError as error:
                cause = f"SPI did not open ({error}). Turn it on with: sudo raspi-config nonint do_spi 0"
        self._warn(f"Play goes on without the light strip: {cause}.")
        return None


def _close(device: Leds | Strip | None) -> None:
    if device:
        with suppress(Exception):
            device.close()
