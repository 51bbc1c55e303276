"""Stand-ins for a clock and the SPI device, and waiting for another thread."""

import errno
import time
from collections.abc import Callable

from referee.hardware.lights.strip import Colour

PATIENCE_S = 30.0


def until(condition: Callable[[], object]) -> None:
    end = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < end, "It never happened."
        time.sleep(0.002)


class Clock:
    def __init__(self) -> None:
        self.t = 100.0
        self.readings = 0

    def __call__(self) -> float:
        self.readings += 1
        return self.t


class FakeSpi:
    """Like `spidev.SpiDev`, it takes no other attributes, and no settings until it is open."""

    __slots__ = ("error", "frames", "max_speed_hz", "mode", "opened")

    def __init__(self, error: OSError | None = None) -> None:
        self.error, self.opened, self.frames = error, None, []

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("mode", "max_speed_hz"):
            self._check()
        object.__setattr__(self, name, value)

    def open(self, bus: int, device: int) -> None:
        self.opened = bus, device
        self._check()

    def writebytes2(self, values: bytes) -> None:
        self._check()
        self.frames.append(bytes(values))

    def close(self) -> None:
        self.opened = None

    def _check(self) -> None:
        if self.error or not self.opened:
            raise self.error or OSError(errno.EBADF, "Bad file descriptor")

    @property
    def shown(self) -> list[Colour]:
        """The last frame as a strip would read it: a pulse longer than half a microsecond is a one."""
        pulses = self.frames[-1].strip(b"\0") if self.frames else b""
        bits = "".join("01"[pulse.bit_count() / self.max_speed_hz > 0.5e-6] for pulse in pulses)
        levels = [int(bits[at : at + 8], 2) for at in range(0, len(bits), 8)]
        return list(zip(levels[1::3], levels[::3], levels[2::3], strict=True))
