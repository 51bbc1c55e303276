"""The computer itself: its service, temperature, power supply and disk."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from referee.app.doctor import Diagnosis, Health
from referee.video.recorder import RESERVE_BYTES, ROOM_BYTES

ANSWER_S = 5.0
"""These commands answer in milliseconds."""
LIMIT_S = 3 * ANSWER_S
THERMAL = Path("/sys/class/thermal")
PROCESSOR_ZONES = ("cpu-thermal", "x86_pkg_temp")
"""As a Pi and a PC name theirs."""
WARM_C = 75.0
"""A Pi slows down from 80, and is hotter in a match than at rest."""
_LOW_VOLTAGE, _SLOWED, _SINCE_BOOT = 0b0001, 0b1110, 16
"""Bits of `vcgencmd get_throttled`, and how much higher each is kept once it has happened."""
_COOL_IT = "Fit a fan, and keep it clear of the lamps."


def check_service() -> Iterator[Diagnosis]:
    """Finds a fault if the installed service has the devices, or is about to take them."""
    state = _answer("systemctl", "is-active", "referee")
    if state == "active":
        words = "The referee is running, and holds the camera, the speaker and the pins. To check those, run"
    elif state == "activating":
        words = "The referee keeps stopping and starting. `journalctl -u referee` says why. For now, run"
    else:
        return
    steps = "`sudo systemctl stop referee`, then this again, then `sudo systemctl start referee`."
    yield Diagnosis("service", Health.FAULT, f"{words} {steps}")


def check_heat() -> Iterator[Diagnosis]:
    celsius = _celsius()
    answer = re.fullmatch(r"throttled=(0x[0-9a-f]+)", _answer("vcgencmd", "get_throttled"), re.IGNORECASE)
    bits = int(answer[1], 16) if answer else 0
    low, slowed = (_when(bits, mask) for mask in (_LOW_VOLTAGE, _SLOWED))
    reading = "" if celsius is None else f"{celsius:.0f} °C. "
    # Low voltage slows a Pi too, and then a fan is no cure.
    if slowed and not low:
        yield Diagnosis("temperature", Health.WARNING, f"{reading}The processor {slowed} slowed. {_COOL_IT}")
    elif celsius is None:
        yield Diagnosis("temperature", Health.UNCHECKED, "This computer does not give it.")
    elif celsius >= WARM_C:
        yield Diagnosis("temperature", Health.WARNING, f"{reading}It may slow down in a match. {_COOL_IT}")
    else:
        yield Diagnosis("temperature", Health.OK, reading.strip())
    if low:
        words = f"The voltage {low} too low. Use the Pi's own supply, and power a strip separately."
        yield Diagnosis("power", Health.WARNING, words)
    elif answer:
        yield Diagnosis("power", Health.OK, "The voltage has held since it was switched on.")
    else:
        yield Diagnosis("power", Health.UNCHECKED, "Only a Raspberry Pi tells, and only to the video group.")


def check_disk(folder: Path) -> Iterator[Diagnosis]:
    """Checks that `folder` has room and can be written. It need not exist yet, and is not made."""
    folder = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"referee")
    except OSError as error:
        words = f"Cannot write to {folder}: {error.strerror}. Choose a folder with --home."
        yield Diagnosis("disk", Health.FAULT, words)
        return
    free = shutil.disk_usage(folder).free
    room = f"{free / 1e9:.1f} GB is free in {folder}"
    if free < RESERVE_BYTES:
        yield Diagnosis(
            "disk", Health.FAULT, f"Only {room}. Delete something, or give --home on another disk."
        )
    elif free < ROOM_BYTES:
        words = f"Only {room}, so a match may not be filmed. Delete old matches, then empty the bin."
        yield Diagnosis("disk", Health.WARNING, words)
    else:
        yield Diagnosis("disk", Health.OK, f"{room}.")


def _when(bits: int, mask: int) -> str | None:
    return "is" if bits & mask else "has at times been" if bits >> _SINCE_BOOT & mask else None


def _celsius() -> float | None:
    for zone in sorted(THERMAL.glob("thermal_zone*")):
        with suppress(OSError, ValueError):
            if (zone / "type").read_text().strip() in PROCESSOR_ZONES:
                return int((zone / "temp").read_text()) / 1000
    return None


def _answer(*command: str) -> str:
    """A command's output. Empty if it is missing or silent."""
    try:
        ran = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=ANSWER_S
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return ran.stdout.strip()
