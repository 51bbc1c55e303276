"""Frames become sightings, sightings events, and events calls: in order, with no looking ahead."""

from collections.abc import Iterable, Sequence

from referee.errors import InputError
from referee.match.ports import Announcer, Decision, FrameSource, Moment, Watcher
from referee.match.umpire import Umpire
from referee.play.follower import Follower
from referee.table.sighting import Blindness, Sighting
from referee.table.table import Table
from referee.vision.tracker import Tracker

PATIENCE_S = 120.0
"""Time enough to switch on the lamp and step back. After it, the recording is of some other table."""

_NEVER_SEEN = {
    Blindness.DARK: "the picture is too dark",
    None: "there are no pieces on it that match the table file",
}
_ANOTHER_TABLE = (
    "its lines are not where the table file has them. If this is another table, or the camera has been "
    "moved, calibrate again"
)


def run_match(
    frames: FrameSource,
    table: Table,
    umpire: Umpire,
    announcers: Sequence[Announcer],
    watchers: Sequence[Watcher] = (),
) -> None:
    """Referee until the frames run out. Nothing is kept here of a frame that has passed."""
    tracker, follower = Tracker(table), Follower(table)
    sighting, first_t, has_seen = None, None, False

    def announce(decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            for announcer in announcers:
                announcer.announce(decision)

    for frame in frames:
        first_t = frame.t if first_t is None else first_t
        sighting = tracker.see(frame)
        has_seen = has_seen or (sighting.blind is None and bool(sighting.pieces))
        if not has_seen and frame.t - first_t > PATIENCE_S:
            raise _never_seen(sighting)
        moment = Moment(frame, sighting, tracker.camera)
        for watcher in watchers:
            watcher.watch(moment)
        announce(umpire.hear(follower.follow(sighting), frame.t))
    if sighting is not None:
        if not has_seen:
            raise _never_seen(sighting)
        announce(umpire.hear(follower.finish(), sighting.t) + umpire.hear_inputs(sighting.t, sighting.t))


def _never_seen(last: Sighting) -> InputError:
    cause = _NEVER_SEEN.get(last.blind, _ANOTHER_TABLE)
    return InputError(f"The pitch could not be followed in {last.t:.1f} s of video: {cause}.")
