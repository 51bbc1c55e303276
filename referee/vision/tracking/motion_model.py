"""The motion model: where a piece may be now, from how it was last seen to move."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from enum import Enum, auto

from referee.table import Point
from referee.vision.detection.detection import Detection

FLYING_MM_S = 250.0
"""Faster than this, a piece leaves a streak and keeps its course."""
JUST_LEFT_S = 0.1
"""Three frames of the slowest camera."""
FASTEST_MM_S = 10_000.0

_COAST_S = 0.2
"""How long an unseen piece is expected to carry on as it was going."""
_STILLNESS = ((0.075, 0.6), (0.24, 2.5))
"""A piece has stopped when it stays for that many seconds within that many millimetres. Even a ball has
under 0.1 mm left to roll by then. The second is for a figure that rocks, or a ball seen through the net."""
_OFF_COURSE_MM, _OFF_COURSE_SHARE = 6.0, 0.6
"""The usual error of a prediction: a fixed amount, and a share of the way that the piece has come."""
_TRAVEL_MM = 20.0
"""The usual length of a move that began out of sight."""
_OFF_COURSE_TAIL, _TRAVEL_TAIL = 1.5, 1.0
"""Both fall away only as a power of the distance, since a collision can send a piece anywhere."""
_HARD_BLOW_MM_S, _LEAP_SLACK_MM, _LEAP_LOG_ODDS = 1500.0, 16.0, -4.5
"""A moving piece seldom gains more speed than this."""


class MotionState(Enum):
    """The modes of the motion model."""

    RESTING = auto()
    MOVING = auto()
    """Sliding, rolling, rocking or held: which of those is for the event stage to say."""
    FALLEN = auto()


class MotionModel:
    """Predicts one piece's place: at constant velocity for a moment, and otherwise where it last was."""

    def __init__(self, first: Detection) -> None:
        self.state = MotionState.RESTING
        self.last = first
        self.velocity = 0j
        self._recent: deque[Detection] = deque(maxlen=40)

    @property
    def speed_mm_s(self) -> float:
        return abs(self.velocity)

    @property
    def steady(self) -> bool:
        """Whether its velocity is any guide: not if it is slow, or one glimpse of a blow is all there is."""
        return self.speed_mm_s >= FLYING_MM_S and len(self._recent) >= 2

    def coasting(self, t: float) -> bool:
        return self.state is MotionState.MOVING and t - self.last.t <= _COAST_S

    def predicted(self, t: float) -> Point:
        if not self.coasting(t):
            return self.last.apparent
        ahead = self.velocity * (t - self.last.t)
        return Point(self.last.apparent.x + ahead.real, self.last.apparent.y + ahead.imag)

    def log_odds_on_course(self, at: Point, t: float) -> float:
        """The log-odds of a coasting piece being there, against its being just where it is predicted."""
        off_mm, since_s = math.dist(at, self.predicted(t)), t - self.last.t
        usual_mm = _OFF_COURSE_MM + _OFF_COURSE_SHARE * self.speed_mm_s * since_s
        leap = off_mm > _LEAP_SLACK_MM + (self.speed_mm_s + _HARD_BLOW_MM_S) * since_s
        return -_OFF_COURSE_TAIL * math.log1p(off_mm / usual_mm) + _LEAP_LOG_ODDS * leap

    def advance(self, detection: Detection, since_t: float) -> None:
        """Moves the piece to a detection, from where it was at `since_t`."""
        if self.state is not MotionState.MOVING:
            self._recent.clear()
        stride = complex(*detection.apparent) - complex(*self.last.apparent)
        self.state, self.last = MotionState.MOVING, detection
        self.velocity = stride / max(detection.t - since_t, 1e-3)
        self._recent.append(detection)

    def halt(self, detection: Detection, state: MotionState) -> None:
        self.state, self.last, self.velocity = state, detection, 0j

    def stillness(self) -> list[Detection]:
        """The latest detections, newest first, if they have agreed for long enough."""
        latest = self._recent[-1]
        for for_s, within_mm in _STILLNESS:
            still = []
            for each in reversed(self._recent):
                reach_mm = within_mm + min(each.sigma_mm, latest.sigma_mm)
                if math.dist(each.apparent, latest.apparent) > reach_mm:
                    break
                still.append(each)
                if latest.t - each.t >= for_s and len(still) >= 3:
                    return still
        return []


def travel_log_odds(start: Point, end: Point) -> float:
    """The log-odds of an unseen move being so long, against its going nowhere."""
    return -_TRAVEL_TAIL * math.log1p(math.dist(start, end) / _TRAVEL_MM)


def averaged(detections: Sequence[Detection]) -> Detection:
    """The mean of detections of one resting place. They share most of their error, so it is no surer."""
    weights = [each.sigma_mm**-4 for each in detections]
    middle = Point(
        *(statistics.fmean([each.apparent[axis] for each in detections], weights) for axis in (0, 1))
    )
    scatter = statistics.fmean([math.dist(each.apparent, middle) ** 2 for each in detections], weights)
    best = min(detections, key=lambda each: each.sigma_mm)
    return best._replace(apparent=middle, sigma_mm=math.sqrt(best.sigma_mm**2 + scatter))
