"""`referee doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from referee.cli.terminal import say
from referee.errors import InputError
from referee.hardware.sources import source_for
from referee.live.checks import camera, computer, fittings
from referee.live.checks.findings import Finding, Verdict, within
from referee.live.home import Home
from referee.live.settings import Manner, load_settings
from referee.table.file import load_table
from referee.table.table import Table
from referee.video.feed import Feed

_STYLES = {
    Verdict.OK: "green",
    Verdict.UNCHECKED: "dim",
    Verdict.WARNING: "yellow",
    Verdict.FAULT: "bold red",
}


@dataclass(frozen=True, slots=True)
class Examination:
    home: Home
    source: str | None
    speaker: str | None
    strip_leds: int
    mains_hz: int
    try_buttons: bool


def run_doctor(asked: Examination) -> bool:
    """Whether a match can be refereed."""
    faults: dict[str, None] = {}
    for finding in _examine(asked):
        say(
            (f"{finding.verdict:<10}", _STYLES[finding.verdict]),
            (f"{finding.topic:<12}", "bold"),
            finding.words,
        )
        if finding.verdict is Verdict.FAULT:
            faults[finding.topic] = None
    say((f"Not ready. See to: {', '.join(faults)}." if faults else "A match can be refereed.", "bold"))
    return not faults


def _examine(asked: Examination) -> Iterator[Finding]:
    feed = Feed(source_for(asked.source or "auto", asked.mains_hz))
    manner, table = Manner(), None
    try:
        manner = load_settings(asked.home.settings).manner
    except InputError as error:
        yield Finding("settings", Verdict.FAULT, str(error))
    try:
        if asked.home.table.exists():
            table = load_table(asked.home.table)
        else:
            yield Finding("table", Verdict.UNCHECKED, "None is calibrated yet. That is done on the page.")
    except InputError as error:
        yield Finding("table", Verdict.FAULT, f"{error} Calibrate again on the page.")
    if held := list(computer.check_service()):
        yield from held
    else:
        yield from _devices(asked, feed, manner, table)
    yield from within(computer.LIMIT_S, "temperature", Verdict.WARNING, computer.check_heat)
    yield from within(
        computer.LIMIT_S, "disk", Verdict.FAULT, partial(computer.check_disk, asked.home.matches)
    )


def _devices(asked: Examination, feed: Feed, manner: Manner, table: Table | None) -> Iterator[Finding]:
    yield from within(camera.LIMIT_S, "camera", Verdict.FAULT, partial(camera.check_camera, feed, table))
    for limit_s, topic, check in (
        (fittings.SOUND_LIMIT_S, "sound", partial(fittings.check_sound, asked.speaker, manner)),
        (fittings.LIGHTS_LIMIT_S, "LEDs", partial(fittings.check_lights, asked.strip_leds)),
        (
            fittings.BUTTONS_LIMIT_S,
            "buttons",
            partial(fittings.check_buttons, say if asked.try_buttons else None),
        ),
    ):
        yield from within(limit_s, topic, Verdict.WARNING, check)
