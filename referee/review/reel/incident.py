"""When and where to look, to see what led to a call."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.events import AtPosts, Crossing, Settled, Struck, Touch
from referee.review.pictures.marks import points_of_interest
from referee.rules import Call, Happening
from referee.table.geometry import Point
from referee.table.pieces import BALL

BEFORE_S, AFTER_S = 0.2, 0.25
"""Shown before the flick and after its end. Slowed down, each is about a second."""
LONGEST_LEAD_S = 2.0
"""Nothing that is flicked runs for longer."""
LONGEST_SEQUEL_S = 0.7
"""Enough to see where the ball went after the moment of the call."""
SEQUEL_MM = 150.0
"""The ball is followed no further from the call, lest the call itself be too small to see."""

_SAME_S = 1e-3
_FlickEvent = Struck | Touch | Crossing | AtPosts | Settled


@dataclass(frozen=True, slots=True)
class Incident:
    from_t: float
    to_t: float
    places: tuple[Point, ...]
    """What a picture has to take in. With none, it is the whole pitch."""


class Incidents:
    def __init__(self, happenings: Iterable[Happening]) -> None:
        # Numbers start again when a match is resumed, so each belongs to the latest flick that bore it.
        flicks: defaultdict[int, list[_FlickEvent]] = defaultdict(list)
        timed: list[tuple[float, list[_FlickEvent]]] = []
        for event in happenings:
            if isinstance(event, Struck):
                flicks[event.flick] = []
            if isinstance(event, _FlickEvent):
                flicks[event.flick].append(event)
                timed.append((event.t, flicks[event.flick]))
        self._timed = sorted(timed, key=lambda each: each[0])

    def of(self, call: Call) -> Incident:
        t, places = call.evidence.frame_t, points_of_interest(call, call.evidence.layout)
        flick = self._flick_at(t)
        times = [t, *(event.t for event in flick)]
        # A goal may be measured where the shot was struck, but is given when the ball goes in.
        ruled_t = min(max(t, call.t), t + LONGEST_LEAD_S) + _SAME_S
        from_t, to_t = max(min(times), t - LONGEST_LEAD_S), min(max(times), ruled_t + LONGEST_SEQUEL_S)
        places += [at for event in flick if event.t <= ruled_t for at in _places(event, flick)]
        sequel = [at for event in flick if event.t > ruled_t for at in _places(event, flick)]
        places += [_towards(at, places) for at in sequel]
        return Incident(from_t - BEFORE_S, to_t + AFTER_S, tuple(places))

    def _flick_at(self, t: float) -> Sequence[_FlickEvent]:
        """The one whose event the evidence was taken from, which need not be the flick that was ruled on."""
        after = bisect_right(self._timed, t + _SAME_S, key=lambda each: each[0])
        event_t, flick = self._timed[after - 1] if after else (-math.inf, [])
        return flick if t - event_t <= LONGEST_LEAD_S else ()


def _places(event: _FlickEvent, flick: Sequence[_FlickEvent]) -> list[Point]:
    match event:
        case Struck():
            return [event.before[event.piece].at] if event.piece in event.before else []
        case Touch() | AtPosts():
            return [event.at]
        case Crossing():
            return [event.ball.at]
        case Settled():
            moved = {each.piece for each in flick if isinstance(each, Struck)}
            moved |= {BALL for each in flick if isinstance(each, Touch) and each.other == BALL}
            return [position.at for piece, position in event.after.items() if piece in moved]


def _towards(at: Point, places: Sequence[Point]) -> Point:
    near = min(places, key=lambda place: math.dist(place, at), default=at)
    share = SEQUEL_MM / max(math.dist(near, at), SEQUEL_MM)
    return Point(near.x + share * (at.x - near.x), near.y + share * (at.y - near.y))
