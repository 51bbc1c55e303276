"""A WS2812 strip on the SPI data pin, and its colours. Each SPI byte draws one bit as a pulse."""

from collections.abc import Sequence
from typing import Protocol

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

OFF: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
AMBER: Colour = (255, 110, 0)

LEVELS_PER_LED = 24
"""The strip's whole output, as a mean of red plus green plus blue: 3% of full white, or about 2 mA an LED.
The sparsest pattern can still give that much, so none is dimmer in all than another."""
BLACK_LEVEL = 50
"""A kit with no channel above this has no hue to speak of."""
GAMMA = 2.2
"""A picture's levels are not linear in light, and an LED's are. Left alone, a red kit would show as pink."""

DATA_PIN = 10
"""The GPIO number of SPI0's MOSI."""
SPI_HZ = 6_250_000
"""160 ns a bit. A Pi 5's 200 MHz and a Pi 4's 500 MHz both divide down to it exactly."""
ZERO, ONE = 0b1100_0000, 0b1111_1000
"""High for 320 ns and for 800 ns, which suits the WS2812B's old data sheet and its new one."""
RESET = bytes(240)
"""Low for 307 µs. Newer strips need 280 µs to see that a frame has ended."""
TRANSFER_BYTES = 4096
"""spidev splits a longer write, and the pause between the parts would end the frame."""
MOST_LEDS = (TRANSFER_BYTES - 2 * len(RESET)) // 24

_PULSES = [bytes(ONE if level & (0x80 >> bit) else ZERO for bit in range(8)) for level in range(256)]


def vivid(kit: Colour) -> Colour:
    """A kit's colour as light. Black cannot be shone, so it shows as white."""
    if (peak := max(kit)) <= BLACK_LEVEL:
        return WHITE
    red, green, blue = (round(255 * (max(level, 0) / peak) ** GAMMA) for level in kit)
    return red, green, blue


def levelled(pixels: Sequence[Colour], brightness: float) -> list[Colour]:
    """The pixels scaled to the same light in all, so that a change of pattern does not change the room's."""
    lit = sum(pixel != OFF for pixel in pixels)
    share = brightness * LEVELS_PER_LED * len(pixels) / max(lit, 1)
    return [OFF if pixel == OFF else _at(pixel, share) for pixel in pixels]


class Spi(Protocol):
    """As much of `spidev.SpiDev` as is used."""

    mode: int
    max_speed_hz: int

    def open(self, bus: int, device: int, /) -> None: ...
    def writebytes2(self, values: bytes, /) -> None: ...
    def close(self) -> None: ...


def encoded(pixels: Sequence[Colour]) -> bytes:
    """The SPI bytes for a frame, green first. The reset in front undoes any glitch since the last frame."""
    return RESET + b"".join(_PULSES[g] + _PULSES[r] + _PULSES[b] for r, g, b in pixels) + RESET


class Strip:
    """An open strip."""

    def __init__(self, leds: int, spi: Spi | None = None) -> None:
        if spi is None:
            import spidev  # Only a Pi has it.

            spi = spidev.SpiDev()
        self.leds = leds
        self._spi: Spi = spi
        self._spi.open(0, 0)
        try:
            self._spi.mode = 0
            self._spi.max_speed_hz = SPI_HZ
        except OSError:
            self._spi.close()
            raise

    def write(self, pixels: Sequence[Colour]) -> None:
        # Unlike `writebytes`, this lets other threads run while it waits.
        self._spi.writebytes2(encoded(pixels))

    def close(self) -> None:
        try:
            self.write([OFF] * self.leds)
        finally:
            self._spi.close()


def _at(colour: Colour, total: float) -> Colour:
    red, green, blue = (min(round(level * total / sum(colour)), 255) for level in colour)
    return red, green, blue
