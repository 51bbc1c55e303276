"""Whether this computer has a Raspberry Pi's pins, and opening them all or none."""

import os
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

MODEL = Path("/proc/device-tree/model")
PINS_ADVICE = (
    "Check that python3-lgpio is installed, the user is in the gpio group, and no other referee is on."
)

KeyT = TypeVar("KeyT")


def has_pins() -> bool:
    """Whether there are pins: a Pi's, or mock or remote ones named by gpiozero's environment variable."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        return True
    try:
        return b"Raspberry Pi" in MODEL.read_bytes()
    except OSError:
        return False


def open_pins(device: Callable[[int], Any], pins: Mapping[KeyT, int]) -> dict[KeyT, Any]:
    with ExitStack() as opened, warnings.catch_warnings():
        # gpiozero warns of each library that it tries in vain. If none works, the caller says so once.
        warnings.filterwarnings("ignore", module="gpiozero")
        devices = {key: opened.enter_context(device(pin)) for key, pin in pins.items()}
        opened.pop_all()
    return devices
