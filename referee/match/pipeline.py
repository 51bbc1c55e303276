"""The pipeline: frames become sightings, sightings events, and events calls, with no looking ahead."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.errors import InputError
from referee.events.event_detector import EventDetector
from referee.match.ports import Announcer, Decision, FrameSource, Moment, Watcher
from referee.match.umpire import Umpire
from referee.table import Blindness
from referee.table.sighting import Sighting
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.limits import PATIENCE_S
from referee.vision.tracker import Tracker
from referee.vision.tracking.lifecycle import OPENING_S

_NEVER_SEEN = {
    Blindness.DARK: "the picture is too dark",
    Blindness.COVERED: "something hides it, or this is another table",
    None: "there are no pieces on it that match the table file",
}
_ANOTHER_TABLE = (
    "its lines are not where the table file has them. If this is another table, or the camera has been "
    "moved, calibrate again"
)


class Pipeline:
    """Runs each frame through vision, events and the rules. Nothing is kept of a frame that has passed."""

    def __init__(self, table: Table, umpire: Umpire, watchers: Sequence[Watcher] = ()) -> None:
        # A keeper is known by its end, and a match may be taken up in its second half.
        home_end = umpire.state.home_attacks.opposite
        self._tracker, self._event_detector = Tracker(table, home_end), EventDetector(table)
        self._umpire, self._watchers = umpire, watchers
        self.sighting: Sighting | None = None
        """Of the latest frame."""
        self.has_seen = False
        """Whether the pitch and its pieces have been in view at all."""

    def see(self, frame: Frame) -> list[Decision]:
        self.sighting = sighting = self._tracker.see(frame)
        self.has_seen = self.has_seen or (sighting.blind is None and bool(sighting.pieces))
        moment = Moment(frame, sighting, self._tracker.camera)
        for watcher in self._watchers:
            watcher.watch(moment)
        return self._umpire.hear(self._event_detector.follow(sighting), frame.t)

    def finish(self) -> list[Decision]:
        """The last decisions, once the frames have run out."""
        if self.sighting is None:
            return []
        t = self.sighting.t
        return self._umpire.hear(self._event_detector.finish(), t) + self._umpire.finish(t)


def run_match(
    frames: FrameSource,
    table: Table,
    umpire: Umpire,
    announcers: Sequence[Announcer],
    watchers: Sequence[Watcher] = (),
) -> None:
    """Referee a recording until its frames run out."""
    pipeline, first_t = Pipeline(table, umpire, watchers), None

    def announce(decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            for announcer in announcers:
                announcer.announce(decision)

    for frame in frames:
        first_t = frame.t if first_t is None else first_t
        announce(pipeline.see(frame))
        if pipeline.sighting and not pipeline.has_seen and frame.t - first_t > PATIENCE_S:
            break
    if pipeline.sighting and not pipeline.has_seen and first_t is not None and frame.t - first_t < OPENING_S:
        # A photo, or a clip that ends before its pieces have all been found, is held a moment longer.
        announce(pipeline.see(replace(frame, t=first_t + OPENING_S)))
    if pipeline.sighting and not pipeline.has_seen:
        raise _never_seen(pipeline.sighting)
    announce(pipeline.finish())


def _never_seen(last: Sighting) -> InputError:
    cause = _NEVER_SEEN.get(last.blind, _ANOTHER_TABLE)
    return InputError(f"The pitch could not be followed in {last.t:.1f} s of video: {cause}.")
