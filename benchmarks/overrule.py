"""How long an overrule takes at the end of a full match, beside judging the whole match again.

    python benchmarks/overrule.py VIDEO TABLE [--minutes N]

The video's events are repeated to fill the match, and written to a match record on disk. An overrule's time
is by the wall clock, and includes storing it.
"""

from referee.cli import keep_to_one_thread

keep_to_one_thread()

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from referee.errors import InputError
from referee.events import Event
from referee.events.event_detector import EventDetector
from referee.match.ports import Decision
from referee.match.scoresheet import Heading
from referee.match.umpire import Umpire
from referee.rules import NOTICES, Choices, Input, InputKind, begin, default_rules
from referee.store.record import Record
from referee.table.file import load_table, table_content
from referee.table.pieces import Team
from referee.table.table import Table
from referee.video.recording import Recording
from referee.vision.tracker import Tracker

TRIES = 5
START = "kick_off:home"


def events_in(video: Path, table: Table) -> list[Event]:
    tracker, event_detector = Tracker(table), EventDetector(table)
    with Recording(video) as recording:
        return [
            event for frame in recording for event in event_detector.follow(tracker.see(frame))
        ] + event_detector.finish()


def repeated(events: Sequence[Event], seconds: float) -> Iterator[Event]:
    lap_s = events[-1].t + 1
    for lap in itertools.takewhile(lambda lap: lap * lap_s < seconds, itertools.count()):
        yield from (replace(event, t=event.t + lap * lap_s) for event in events)


def rulings(umpire: Umpire) -> list[Decision]:
    return [decision for decision in umpire.log.standing if decision.call.kind not in NOTICES]


def overrule_s(umpire: Umpire, calls_back: int, t: float) -> float:
    """Gives a call to the other team, and then takes that back."""
    said = Input(t, InputKind.OTHER_TEAM, call=rulings(umpire)[-calls_back:][0].number)
    started = time.perf_counter()
    umpire.take(said, t)
    took_s = time.perf_counter() - started
    umpire.take(Input(t, InputKind.UNDO), t)
    return took_s


def measure(video: Path, table: Table, minutes: float, scratch: Path) -> None:
    events = list(repeated(events_in(video, table), 60 * minutes))
    # One long period, so that every lap is judged as play.
    choices = Choices(default_rules(table.game), settings={"half_minutes": 90})
    heading = Heading(table_content(table), choices, START, {team: team for team in Team})
    opening = begin(heading.rules(), table.pitch, START)
    started = time.perf_counter()
    Umpire(opening).hear(events, 0.0)
    whole_s = time.perf_counter() - started
    with Record.create(scratch / "match.db", heading, print) as record:
        umpire = record.umpire
        for event in events:
            umpire.hear([event], event.t)
        if not (count := len(rulings(umpire))):
            raise InputError(f"Nothing is called in {video}, so there is nothing to overrule.")
        print(f"{minutes:g} minutes, {len(record.rows['entries'])} entries, {count} rulings")
        print(f"judging it all      {1000 * whole_s:7.1f} ms")
        for name, back in (("the last call", 1), ("ten calls back", 10), ("the first call", count)):
            took_s = statistics.median(overrule_s(umpire, back, events[-1].t) for _ in range(TRIES))
            print(f"{name:19} {1000 * took_s:7.1f} ms, {took_s / whole_s:.3f} of that")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("video", type=Path)
    parser.add_argument("table", type=Path, help="the file that `referee calibrate` wrote")
    parser.add_argument("--minutes", type=float, default=40, help="the length of the match")
    given = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            measure(given.video, load_table(given.table), given.minutes, Path(scratch))
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
