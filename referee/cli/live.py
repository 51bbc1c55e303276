"""`referee live`."""

import math
import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from referee.app.library import Library
from referee.app.live.fit.budget import PictureFit, best_of, timed
from referee.app.live.rehearsal import Rehearsal
from referee.app.live.session import Session
from referee.app.live.signals import Signals, Warnings
from referee.calibration.setup import calibrate
from referee.cli.ceiling import Ceiling
from referee.cli.demo import SCENES
from referee.cli.review import say_call, say_score
from referee.cli.serve import TerminalNotices
from referee.cli.terminal import progress, say, warn
from referee.compiled import compile_all
from referee.errors import InputError
from referee.files import read_start, sample_footage
from referee.hardware.camera import MAINS_HZ, source_for
from referee.hardware.camera.webcam import LEAST_FPS
from referee.hardware.controls import Buttons, Keyboard, Press, UsbKeyboard
from referee.hardware.lights import FEWEST_LEDS, MOST_LEDS, Lights
from referee.hardware.microphone.microphone import Microphone
from referee.hardware.voice import Voice
from referee.match.scoresheet import Worded
from referee.output.wording import counted
from referee.progress import Warn
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Choices, begin
from referee.store.settings import Calibrated, Home, SettingsStore, Tape, load_settings
from referee.table.file import LARGEST_BYTES
from referee.table.table import Table
from referee.video.feed import Feed
from referee.video.photo import opening_frames
from referee.web.server import serving

DEMO = SCENES[0]


@dataclass(frozen=True, slots=True)
class Rig:
    """What the referee sees, speaks and serves through."""

    source: str | None
    demo: bool
    hold: bool
    home: Path | None
    page: tuple[str, int] | None
    speaker: str | None
    strip_leds: int
    mains_hz: int
    usb_keyboard: bool = False
    microphone: str | None = None
    ceiling: Ceiling = field(default_factory=Ceiling)
    manner: Mapping[str, bool] = field(default_factory=dict)
    """Changes to the kept `Manner`."""


class _Terminal:
    def call(self, worded: Worded) -> None:
        say_call(*worded)

    def note(self, words: str) -> None:
        say((words, "bold"))


def run_live(rig: Rig, table_path: Path | None, flags: RuleFlags) -> None:
    _check(rig, table_path, flags)
    with ExitStack() as held:
        home, warnings = _home(rig, held), Warnings(warn)
        held.enter_context(home.occupied())
        given = _demo_table(home) if rig.demo else Calibrated.read(table_path) if table_path else None
        choices = _choices(given, flags) if given else None
        resume = not (given and choices) or _is_a_restart(rig, home, given, choices)
        next_up = given or SettingsStore(home, warnings).calibrated
        compile_all()  # Left to the first frame, it would lose the opening of the match.
        fit = _fit(rig, next_up.table if next_up else None, warnings)
        feed, cue = _feed(rig, fit.most_pixels)
        voice = held.enter_context(closing(Voice(warnings, rig.speaker, names_folder=home.spoken_names)))
        lights = held.enter_context(closing(Lights(warnings, rig.strip_leds)))
        session = Session(home, feed, Signals(voice, lights, warnings, _Terminal()), cue, resume, fit)
        library = held.enter_context(closing(Library(home, warnings, session)))
        held.callback(session.close)
        # Before any match is begun, so that a referee which finds the port taken begins none.
        notices = TerminalNotices()
        served = held.enter_context(serving(library, *rig.page, notices)) if rig.page else None
        if rig.manner:
            session.wait_for(session.set_manner(session.board.settings.manner.model_copy(update=rig.manner)))
        if given and choices and (session.board.match is None or session.board.match.over):
            tape = Tape.of(DEMO.measures) if rig.demo else None
            session.wait_for(session.use_table(given.table, tape, given.file))
            session.wait_for(session.start_match(session.board.settings.fixture.by(choices), flags.opening))
        if served:
            notices.invite(served.pairing)

        def pressed(press: Press) -> None:
            session.press(press)

        held.enter_context(closing(Buttons(pressed, warnings)))
        # One or the other, since a USB keyboard may also be the terminal's, and each key would count twice.
        held.enter_context(closing(UsbKeyboard(pressed) if rig.usb_keyboard else Keyboard(pressed)))
        if rig.microphone is not None:
            held.enter_context(closing(Microphone(rig.microphone, session.hear, warnings, voice.spoke_s)))
        try:
            session.run(until_feed_ends=rig.page is None)
        finally:
            _sum_up(session, is_kept=rig.home is not None or not rig.demo)


def _check(rig: Rig, table_path: Path | None, flags: RuleFlags) -> None:
    if rig.demo and (rig.source or table_path):
        raise InputError("--demo brings its own clip and table, so leave out --source and --table.")
    if flags != RuleFlags() and not (rig.demo or table_path):
        raise InputError("Rules are chosen on the page. To give them here, give --table too.")
    if rig.hold and not _is_a_film(rig):
        raise InputError("--hold holds a video's first picture, so --source must be a video file.")
    if rig.strip_leds and not FEWEST_LEDS <= rig.strip_leds <= MOST_LEDS:
        raise InputError(
            f"A strip has from {FEWEST_LEDS} to {MOST_LEDS} LEDs, not {rig.strip_leds}. Give 0 for none."
        )
    if rig.mains_hz not in MAINS_HZ:
        raise InputError(f"Mains electricity is 50 or 60 Hz, not {rig.mains_hz}.")
    source_for(_spec(rig), rig.mains_hz)  # It is refused now, and not after the timing.


def _is_a_film(rig: Rig) -> bool:
    # Unlike `Path.is_file`, this does not raise for a folder that may not be read.
    return rig.demo or os.path.isfile(rig.source or "")  # noqa: PTH113


def _is_a_restart(rig: Rig, home: Home, given: Calibrated, choices: Choices) -> bool:
    """Whether these are the last run's flags, as a service gives after a power cut. A film starts afresh."""
    if _is_a_film(rig) or not home.table.exists():
        return False
    fixture = load_settings(home.settings).fixture
    return fixture.by(choices) == fixture and read_start(home.table, LARGEST_BYTES) == given.file


def _spec(rig: Rig) -> str:
    return str(sample_footage() / DEMO.folder / DEMO.video) if rig.demo else rig.source or "auto"


def _fit(rig: Rig, table: Table | None, warn: Warn) -> PictureFit:
    """A file is not timed, so that it gives the same calls on any computer that can keep up with it."""
    size_px, fps = rig.ceiling.size_px, rig.ceiling.fps
    if _is_a_film(rig):
        return PictureFit(math.prod(size_px) if size_px else math.inf, fps or math.inf)
    with progress("Timing this computer"):
        budget = best_of(rig.ceiling.sizes_px(table), timed)
    say(f"Refereeing {budget.in_words(fps or budget.fps)}.")
    if budget.fps < LEAST_FPS:
        room = f"{budget.room_fps:.0f} frames a second"
        warn(f"This computer has time for only {room}, so it may miss brisk play.")
    return PictureFit(math.prod(budget.size_px), fps or budget.fps, budget)


def _feed(rig: Rig, most_pixels: float) -> tuple[Feed, Callable[[], None]]:
    """The feed, and what to call as a match begins."""
    if not (rig.hold or (rig.demo and rig.page)):
        source = source_for(_spec(rig), rig.mains_hz, most_pixels=most_pixels)
        return Feed(source, most_pixels=most_pixels), lambda: None
    rehearsal = Rehearsal(Path(_spec(rig)))
    return Feed(lambda: rehearsal, most_pixels=most_pixels), rehearsal.cue


def _home(rig: Rig, held: ExitStack) -> Home:
    """The home folder. A demonstration has one of its own, so that it cannot replace the players' table."""
    if rig.home is None and rig.demo:
        return Home(Path(held.enter_context(tempfile.TemporaryDirectory(prefix="referee-demo-"))))
    return Home(rig.home) if rig.home else Home.usual()


def _demo_table(home: Home) -> Calibrated:
    if home.table.exists() and load_settings(home.settings).tape != Tape.of(DEMO.measures):
        raise InputError(f"--demo would replace the table in {home.path}. Leave out --home, or give another.")
    say("Refereeing simulated footage of table football, as if it were a camera.")
    with progress("Calibrating"):
        table = calibrate(opening_frames(sample_footage() / DEMO.folder / "setup.mp4"), DEMO.measures)
    return Calibrated.of(table)


def _choices(given: Calibrated, flags: RuleFlags) -> Choices:
    rules = chosen_rules(flags, given.table.game)
    # Flags that cannot be played by must not replace the kept table.
    begin(rules, given.table.pitch, flags.opening)
    return rules.choices


def _sum_up(session: Session, is_kept: bool) -> None:
    if dropped := session.feed.status.dropped:
        warn(f"{counted(dropped, 'frame')} could not be looked at in time.")
    if dropped := session.board.video.dropped:
        warn(f"The video lost {counted(dropped, 'frame')}.")
    if match := session.board.match:
        say_score(match.state, match.names)
        if is_kept:
            say(f"The match is kept in {session.home.matches / match.name}")
