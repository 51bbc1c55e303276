"""Runs vision and events round one moment of a video, and keeps what they saw and weighed."""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

from referee.errors import InputError
from referee.events import Event, Tick
from referee.events.causes import CauseKind
from referee.events.event_detector import EventDetector
from referee.events.weighing import Weighing
from referee.match.ports import Moment
from referee.output.wording import clock
from referee.table.table import Table
from referee.video.footage import Footage
from referee.vision.detection.detection import Detection
from referee.vision.tracker import Tracker

LEAD_IN_S = 8.0
"""Time for a hand to uncover the pieces that it hid at first, and for its colours to be learnt."""
NEAR_S = 0.75
"""A flick this near to the moment may be the one that was meant: people pause a video late."""
LONGEST_WAIT_S = 6.0
"""A flick has stopped by then, and what it hid has been waited for."""
MOST_FLICKS = 4
"""A shot, a block, a save and a piece jogged. More would bury the one that was meant."""
_ROUNDING_S = 1e-3
"""A frame's stamp may fall this far short of the time that a player shows for it."""


@dataclass(frozen=True, slots=True)
class Weighed:
    """A weighing, and the time of the frame in which it was made."""

    t: float
    weighing: Weighing

    @property
    def span_s(self) -> tuple[float, float]:
        """From the start of the best story to the last sight of anything that it moved."""
        story = self.weighing.best
        return story.start_t, max(move.path.last.t for move in story.moves)

    def away_s(self, t: float) -> float:
        start_t, end_t = self.span_s
        return max(start_t - t, t - end_t, 0.0)


@dataclass(frozen=True, slots=True)
class Weighings:
    """How one flick, carry or jog was weighed."""

    last: Weighed
    closest: Weighed | None
    """An earlier and more doubtful weighing, since rivals drop out as a flick is told."""


@dataclass(frozen=True, slots=True)
class Inspection:
    """What was seen in one frame, and how the flicks near it were weighed and told."""

    moment: Moment
    detections: Sequence[Detection]
    flicks: Sequence[Weighings]
    """The one that was most likely meant comes first."""
    events: Sequence[Event]
    """Those from the time that the deliberations cover, as they were told."""


def frame_time(footage: Footage, t: float) -> float:
    """The time of the first frame from `t` on."""
    with closing(footage.between(t - _ROUNDING_S, math.inf)) as frames:
        if frame := next(frames, None):
            return frame.t
    *_, last = footage.glimpses(math.inf)
    raise InputError(f"{clock(t)} is past the end of the video, whose last picture is at {last.t:.2f} s.")


def inspect(footage: Footage, table: Table, t: float) -> Inspection:
    """Inspects the moment `t`, which is a `frame_time`, on a table that is `fitted` to the footage."""
    tracker, detector = Tracker(table), EventDetector(table)
    moment, detections = None, list[Detection]()
    history: list[Weighed] = []
    events: list[Event] = []

    def note(told: Iterable[Event], now_t: float) -> None:
        events.extend(event for event in told if not isinstance(event, Tick))
        history.extend(Weighed(now_t, weighing) for weighing in detector.weighings)

    with closing(footage.between(max(t - LEAD_IN_S, 0.0), t + LONGEST_WAIT_S)) as frames:
        for frame in frames:
            sighting = tracker.see(frame)
            if moment is None and frame.t >= t - _ROUNDING_S:
                moment, detections = Moment(frame.copy(), sighting, tracker.camera), tracker.detections
            note(detector.follow(sighting), frame.t)
            if frame.t > t + 2 * NEAR_S and all(
                each.best.start_t > t + NEAR_S for each in detector.weighings
            ):
                break
        else:
            note(detector.finish(), frame.t)
    if moment is None:
        raise InputError(f"The picture at {clock(t)} cannot be read. The video may be damaged there.")
    flicks = _flicks(history, t)
    times = [t, *(edge_t for each in flicks for edge_t in each.last.span_s)]
    near = [event for event in events if min(times) - NEAR_S <= event.t <= max(times) + NEAR_S]
    return Inspection(moment, detections, flicks, near)


def _flicks(history: Sequence[Weighed], t: float) -> list[Weighings]:
    """The weighings near `t`, flick by flick. A move that was first weighed alone goes with its flick."""
    threads: list[list[Weighed]] = []
    for weighed in reversed(history):
        root = weighed.weighing.best.root
        if thread := next((each for each in threads if root in each[0].weighing.best.moves), None):
            thread.append(weighed)
        else:
            threads.append([weighed])
    near = [thread for thread in threads if thread[0].away_s(t) <= NEAR_S]
    near.sort(key=lambda thread: (thread[0].weighing.best.kind is not CauseKind.FLICKED, thread[0].away_s(t)))
    return [Weighings(thread[0], _closest(thread)) for thread in near[:MOST_FLICKS]]


def _closest(thread: Sequence[Weighed]) -> Weighed | None:
    closest = min(thread, key=lambda each: each.weighing.stories[0][1])
    return closest if closest is not thread[0] and len(closest.weighing.stories) > 1 else None
