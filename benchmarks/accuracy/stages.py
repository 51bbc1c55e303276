"""The stages after tracking: sightings become events, and events calls, as in the match pipeline.

Events are saved. The rules are quick, and are run every time.
"""

import io
import json
from dataclasses import dataclass

from benchmarks.accuracy.cache import digest, source
from benchmarks.accuracy.subject import Subject
from benchmarks.matchsim.log import Entry
from referee.events import Event
from referee.events.event_detector import EventDetector
from referee.match.umpire import Umpire
from referee.output.logs import TrackLog, call_line
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import begin
from referee.table.table import Table


@dataclass(frozen=True)
class Followed:
    """What the event stage made of a subject."""

    table: Table
    events: list[tuple[float, list[Event]]]
    """With the time of the frame that brought them. The last are those told when the frames ran out."""

    @property
    def seconds(self) -> float:
        return self.events[-1][0]


def tracks_of(subject: Subject) -> str:
    """The text of `tracks.csv`."""

    def write() -> str:
        text = io.StringIO()
        log = TrackLog(text)
        for sighting in subject.sightings():
            log.record(sighting)
        return text.getvalue()

    return subject.cache.output("tracks", digest(subject.key, source(TrackLog.__module__)), write)


def events_of(subject: Subject) -> Followed:
    def follow() -> Followed:
        table, sightings = subject.table(), subject.sightings()
        detector = EventDetector(table)
        events = [(sighting.t, told) for sighting in sightings if (told := detector.follow(sighting))]
        return Followed(table, [*events, (sightings[-1].t, detector.finish())])

    return subject.cache.output("events", digest(subject.key, source(__name__, "referee.events")), follow)


def calls_of(subject: Subject, followed: Followed) -> list[Entry]:
    """The lines of `calls.jsonl`, less their words."""
    truth, table = subject.truth(), followed.table
    rules = chosen_rules(RuleFlags(truth["rules"], tuple(truth["with"])), table.game)
    umpire = Umpire(begin(rules, table.pitch, truth["start"]), subject.inputs())
    decisions = [decision for t, events in followed.events for decision in umpire.hear(events, t)]
    decisions += umpire.finish(followed.seconds)
    return [json.loads(call_line(decision, "")) for decision in decisions]
