"""`referee doctor`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from referee.app.doctor import Diagnosis, Health, computer, devices, speed, within
from referee.app.live.fit.budget import TimeBudget, best_of, timed
from referee.cli.ceiling import Ceiling
from referee.cli.terminal import say
from referee.compiled import compile_all
from referee.errors import InputError
from referee.hardware.camera import source_for
from referee.hardware.camera.webcam import SIZES_PX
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
    ceiling: Ceiling = field(default_factory=Ceiling)


def run_doctor(asked: Examination) -> bool:
    """Prints each diagnosis, and says whether a match can be refereed."""
    faults: dict[str, None] = {}
    budgets: dict[tuple[int, int], TimeBudget] = {}
    for finding in _examine(asked, budgets):
        say(
            (f"{finding.health:<10}", _STYLES[finding.health]),
            (f"{finding.topic:<12}", "bold"),
            finding.words,
        )
        if finding.health is Health.FAULT:
            faults[finding.topic] = None
    if budgets:
        for line in ("", "For a bug report, paste this:", *speed.timing_report(budgets.values()), ""):
            say(line)
    say((f"Not ready. See to: {', '.join(faults)}." if faults else "A match can be refereed.", "bold"))
    return not faults


def _examine(asked: Examination, budgets: dict[tuple[int, int], TimeBudget]) -> Iterator[Diagnosis]:
    """Fills in `budgets`, for each size that is timed."""
    source = partial(source_for, asked.source or "auto", asked.mains_hz)
    source()  # One that cannot be is refused before anything is printed.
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
    sizes_px = asked.ceiling.sizes_px(table)
    most_pixels = math.prod(sizes_px[0])

    def check_speed() -> Iterator[Diagnosis]:
        nonlocal most_pixels
        budgets.update({size_px: timed(size_px) for size_px in dict.fromkeys((*SIZES_PX, *sizes_px))})
        best = best_of(sizes_px, budgets.__getitem__)
        most_pixels = math.prod(best.size_px)
        yield speed.speed(best, asked.ceiling.fps)

    compile_all()  # On a Pi, it takes longer than the timing is allowed.
    yield from within(speed.LIMIT_S, "speed", Health.FAULT, check_speed)
    if held := list(computer.check_service()):
        yield from held
    else:
        feed = Feed(source(most_pixels=most_pixels), most_pixels=most_pixels)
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
