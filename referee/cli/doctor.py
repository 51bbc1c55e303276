"""`referee doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from referee.app.doctor import Diagnosis, Health, computer, devices, within
from referee.cli.terminal import say
from referee.errors import InputError
from referee.hardware.camera import source_for
from referee.store.settings import Home, Manner, load_settings
from referee.table.file import load_table
from referee.table.table import Table
from referee.video.feed import Feed

_STYLES = {
    Health.OK: "green",
    Health.UNCHECKED: "dim",
    Health.WARNING: "yellow",
    Health.FAULT: "bold red",
}


@dataclass(frozen=True, slots=True)
class Examination:
    """The flags of `referee doctor`."""

    home: Home
    source: str | None
    speaker: str | None
    strip_leds: int
    mains_hz: int
    try_buttons: bool
    microphone: str | None = None


def run_doctor(asked: Examination) -> bool:
    """Prints each diagnosis, and says whether a match can be refereed."""
    faults: dict[str, None] = {}
    for finding in _examine(asked):
        say(
            (f"{finding.health:<10}", _STYLES[finding.health]),
            (f"{finding.topic:<12}", "bold"),
            finding.words,
        )
        if finding.health is Health.FAULT:
            faults[finding.topic] = None
    say((f"Not ready. See to: {', '.join(faults)}." if faults else "A match can be refereed.", "bold"))
    return not faults


def _examine(asked: Examination) -> Iterator[Diagnosis]:
    feed = Feed(source_for(asked.source or "auto", asked.mains_hz))
    manner, table = Manner(), None
    try:
        manner = load_settings(asked.home.settings).manner
    except InputError as error:
        yield Diagnosis("settings", Health.FAULT, str(error))
    try:
        if asked.home.table.exists():
            table = load_table(asked.home.table)
        else:
            yield Diagnosis("table", Health.UNCHECKED, "None is calibrated yet. That is done on the page.")
    except InputError as error:
        yield Diagnosis("table", Health.FAULT, f"{error} Calibrate again on the page.")
    if held := list(computer.check_service()):
        yield from held
    else:
        yield from _devices(asked, feed, manner, table)
    yield from within(computer.LIMIT_S, "temperature", Health.WARNING, computer.check_heat)
    yield from within(
        computer.LIMIT_S, "disk", Health.FAULT, partial(computer.check_disk, asked.home.matches)
    )


def _devices(asked: Examination, feed: Feed, manner: Manner, table: Table | None) -> Iterator[Diagnosis]:
    yield from within(
        devices.CAMERA_LIMIT_S, "camera", Health.FAULT, partial(devices.check_camera, feed, table)
    )
    for limit_s, topic, check in (
        (devices.SOUND_LIMIT_S, "sound", partial(devices.check_sound, asked.speaker, manner)),
        (devices.LIGHTS_LIMIT_S, "LEDs", partial(devices.check_lights, asked.strip_leds)),
        (
            devices.BUTTONS_LIMIT_S,
            "buttons",
            partial(devices.check_buttons, say if asked.try_buttons else None),
        ),
    ):
        yield from within(limit_s, topic, Health.WARNING, check)
    if asked.microphone is not None:
        listen = partial(devices.check_microphone, asked.microphone, say)
        yield from within(devices.MICROPHONE_LIMIT_S, "microphone", Health.WARNING, listen)
