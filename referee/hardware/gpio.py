"""Whether this computer has a Raspberry Pi's pins, and opening them all or none."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

MODEL = Path("/proc/device-tree/model")
DEVICES = Path("/dev")
HEADER_LABEL = "pinctrl-"
"""It goes on with rp1 on a Pi 5, bcm2711 on a Pi 4, and bcm2835 before that. No other chip's starts so."""
CHOSEN_FACTORY = "GPIOZERO_PIN_FACTORY"
PINS_ADVICE = (
    "Check that python3-lgpio is installed, the user is in the gpio group, and no other referee is on."
)

KeyT = TypeVar("KeyT")


def has_pins() -> bool:
    """Whether there are pins: a Pi's, or mock or remote ones named by gpiozero's environment variable."""
    if os.environ.get(CHOSEN_FACTORY):
        return True
    try:
        return b"Raspberry Pi" in MODEL.read_bytes()
    except OSError:
        return False


def open_pins(
    device: Callable[..., Any], pins: Mapping[KeyT, int], pin_factory: Any = None
) -> dict[KeyT, Any]:
    from gpiozero import Device  # Slow to import, and wanted only where there are pins.

    if not (pin_factory or Device.pin_factory or os.environ.get(CHOSEN_FACTORY)):
        from gpiozero.pins.lgpio import LGPIOFactory

        Device.pin_factory = LGPIOFactory(_header_chip())
    with ExitStack() as opened:
        devices = {
            key: opened.enter_context(device(pin, pin_factory=pin_factory)) for key, pin in pins.items()
        }
        opened.pop_all()
    return devices


def _header_chip() -> int:
    """The number of the chip behind the header. gpiozero guesses 0 or 4, but it differs between kernels."""
    import lgpio

    refusal = None
    for number in sorted(int(chip.name.removeprefix("gpiochip")) for chip in DEVICES.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error as error:
            refusal = error
            continue
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label.startswith(HEADER_LABEL):
            return number
    raise refusal or OSError("no GPIO chip is labelled as the header's")
