"""`referee live`."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from referee.calibration.setup import calibrate
from referee.cli.commentary import say_call, say_score
from referee.cli.demo import SCENES, footage
from referee.cli.inviting import TerminalNotices
from referee.cli.request import Laws, chosen_rules
from referee.cli.terminal import progress, say, warn
from referee.errors import InputError
from referee.files import read_start
from referee.hardware.controls import Buttons, Keyboard, Press
from referee.hardware.lights import Lights
from referee.hardware.sources import source_for
from referee.hardware.voice import Voice
from referee.live.home import Home
from referee.live.rehearsal import Rehearsal
from referee.live.session import Session
from referee.live.settings import Tape
from referee.live.signals import Signals, Warnings
from referee.match.transcript import Worded
from referee.rules import begin
from referee.table.file import LARGEST_BYTES, parse_table
from referee.table.table import Table
from referee.video.feed import Feed
from referee.video.photo import opening_frames
from referee.web import serving

DEMO = SCENES[0]
DEMO_CLIP = "passage.mp4"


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


class _Terminal:
    def call(self, worded: Worded) -> None:
        say_call(*worded)

    def note(self, words: str) -> None:
        say((words, "bold"))


def run_live(rig: Rig, table_path: Path | None, laws: Laws) -> None:
    if rig.demo and (rig.source or table_path):
        raise InputError("--demo brings its own clip and table, so leave out --source and --table.")
    if laws != Laws() and not (rig.demo or table_path):
        raise InputError("Rules are chosen on the page. To give them here, give --table too.")
    feed, cue = _feed(rig)
    with ExitStack() as held:
        home, warnings = _home(rig, held), Warnings(warn)
        voice = held.enter_context(closing(Voice(warnings, rig.speaker, names_folder=home.spoken_names)))
        lights = held.enter_context(closing(Lights(warnings, rig.strip_leds)))
        session = Session(home, feed, Signals(voice, lights, warnings, _Terminal()), cue)
        held.callback(session.close)
        # Before any match is begun, so that a second referee, which finds the port taken, begins none.
        notices = TerminalNotices()
        served = held.enter_context(serving(session, *rig.page, notices)) if rig.page else None
        if table_path:
            file = read_start(table_path, LARGEST_BYTES)
            _kick_off(session, parse_table(file, table_path), laws, file=file)
        elif rig.demo and session.board.match is None:
            _kick_off(session, _demo_table(), laws, tape=Tape.of(DEMO.measures))
        if served:
            notices.invite(served.pairing)

        def pressed(press: Press) -> None:
            session.press(press)

        held.enter_context(closing(Buttons(pressed, warnings)))
        held.enter_context(closing(Keyboard(pressed)))
        try:
            session.run(until_feed_ends=rig.page is None)
        finally:
            _sum_up(session, is_kept=rig.home is not None or not rig.demo)


def _feed(rig: Rig) -> tuple[Feed, Callable[[], None]]:
    """With it comes what to call as a match begins."""
    spec = str(footage() / DEMO.folder / DEMO_CLIP) if rig.demo else rig.source or "auto"
    if not (rig.hold or (rig.demo and rig.page)):
        return Feed(source_for(spec, rig.mains_hz)), lambda: None
    rehearsal = Rehearsal(Path(spec))
    return Feed(lambda: rehearsal), rehearsal.cue


def _home(rig: Rig, held: ExitStack) -> Home:
    """A demonstration must not replace the players' own table."""
    if rig.home is None and rig.demo:
        return Home(Path(held.enter_context(tempfile.TemporaryDirectory(prefix="referee-demo-"))))
    return Home(rig.home) if rig.home else Home.usual()


def _demo_table() -> Table:
    say("Refereeing a computer-rendered clip of table football, as if it were a camera.")
    with progress("Calibrating"):
        return calibrate(opening_frames(footage() / DEMO.folder / "setup.mp4"), DEMO.measures)


def _kick_off(
    session: Session, table: Table, laws: Laws, tape: Tape | None = None, file: bytes | None = None
) -> None:
    rules = chosen_rules(laws, table.game)
    begin(rules, table.pitch, laws.opening)  # Flags that cannot be played by must not replace the kept table.
    session.wait_for(session.use_table(table, tape, file))
    session.wait_for(session.start_match(session.board.settings.fixture.by(rules.choices), laws.opening))


def _sum_up(session: Session, is_kept: bool) -> None:
    if dropped := session.feed.status.dropped:
        warn(f"{dropped} frame{'s' * (dropped != 1)} could not be looked at in time.")
    if match := session.board.match:
        say_score(match.state, match.names)
        if is_kept:
            say(f"The match is kept in {session.home.matches / match.name}")
