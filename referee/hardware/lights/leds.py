"""The plain LEDs. They are only ever on or off: dimming by software PWM would put bands in the picture."""

from collections.abc import Set
from enum import StrEnum
from typing import Any

from referee.hardware.gpio import open_pins


class Lamp(StrEnum):
    """The plain LEDs, in their order on the panel."""

    HOME = "home"
    COUNT_1 = "count 1"
    COUNT_2 = "count 2"
    COUNT_3 = "count 3"
    COUNT_4 = "count 4"
    COUNT_5 = "count 5"
    AWAY = "away"
    STOP = "stop"
    QUESTION = "question"


COUNT = (Lamp.COUNT_1, Lamp.COUNT_2, Lamp.COUNT_3, Lamp.COUNT_4, Lamp.COUNT_5)
LAMP_PINS = dict(zip(Lamp, (18, 23, 24, 25, 12, 16, 20, 21, 26), strict=True))
"""GPIO numbers, clear of SPI, I2C and the serial port."""


class Leds:
    """The LEDs' open pins."""

    def __init__(self, pin_factory: Any = None) -> None:
        from gpiozero import LED  # Slow to import, and wanted only where there are pins.

        self._leds = open_pins(LED, LAMP_PINS, pin_factory)

    def write(self, lit: Set[Lamp]) -> None:
        for lamp, led in self._leds.items():
            led.value = lamp in lit

    def close(self) -> None:
        try:
            self.write(frozenset())
        finally:
            for led in self._leds.values():
                led.close()
