"""One piece, followed from frame to frame."""

import math
from dataclasses import dataclass

from referee.table import Piece, Position
from referee.table.camera import Camera
from referee.table.sighting import Motion, Seen
from referee.vision.detection.detection import Detection
from referee.vision.tracking.motion_model import FLYING_MM_S, JUST_LEFT_S, MotionModel, MotionState, averaged

GONE_AFTER_S = 2.5
"""How long a piece's place stands empty, and it is nowhere else, before it has left the table."""
KEEPER_ALERT_MM = 220
"""A keeper is never still, so he is followed in every frame only while some piece moves this near."""

_MOVE_SIGMAS, _MOVE_MM = 3.0, (1.0, 4.0)
"""A piece has left its place once it is so many deviations from it, within these bounds."""
_READINGS = 3
"""A resting place is the mean of so many, since a passing figure or shadow can shift one or two."""
_SAME_PLACE_SIGMAS, _NO_WORSE = 2.0, 1.3
"""New readings replace the old unless they are rougher by that much, and agree with it anyway."""
_GLIMPSE_LASTS_S = 0.25
_SHORT_FLICK_MM = 80.0
"""A figure that goes further is out in the open, and seen plainly."""
_DETOUR = 1.45
"""A path with one square corner is this much longer than the straight one."""
_COURSE_MM, _COURSE_SHARE = 3.0, 0.25
"""How far off its course a faint detection may be: a fixed amount, and a share of its stride."""
_BLUR_S, _MOST_BLUR_MM = 0.0008, 6.0
"""Blur and the rolling shutter misplace a moving piece by about this much of its travel."""
_SWAPPABLE_S = 0.4
"""A hand needs this long to put one figure down in place of another."""
_TOUCHED_CROWDING = 0.13
"""A fingertip against a base fills about a fifth of the ring around it."""


@dataclass(frozen=True, slots=True)
class RestingPlace:
    """A resting place, and when the piece came to it."""

    detection: Detection
    since_t: float


class Track:
    """One piece's motion model, what is reported of it, and the doubts about where it is."""

    def __init__(self, piece: Piece, first: Detection, camera: Camera) -> None:
        self.piece, self.kind, self.camera = piece, first.kind, camera
        self.motion = MotionModel(first)
        self.apparent, self.footprint, self.resting = first.apparent, first.footprint, True
        self.seen_t = self.sought_t = self.measured_t = first.t
        self.plain_t = first.t
        """When it was last seen beyond doubt."""
        self.left: RestingPlace | None = None
        """The place that it seems to have left, until that shows bare. It may yet prove to be there."""
        self.disturbed = False
        """Something that could move it has been near since it was last seen."""
        self.struck_something = False
        """Since it was last seen, a piece near it has set off. It may be what hit that piece."""
        self.stale = False
        """It is at rest, and due to be measured again."""
        self.unproven = False
        """It was picked up again after going missing, and so may be a look-alike."""
        self._vacant_since_t: float | None = None
        self._ousted = False
        """Another piece has been seen where this one should be, so that place is as good as bare."""
        self._heading_rad = first.heading_rad or 0.0
        self._readings: list[Detection] = []
        self._glimpses: list[Detection] = []
        """Faint detections where the piece was not expected. A sleeve or a fingertip can give those too."""
        self._stopped_t = first.t
        self._report(Seen(self._position(first), Motion.STILL, first.t))

    @property
    def fallen(self) -> bool:
        return self.seen.motion is Motion.FALLEN

    @property
    def vacant(self) -> bool:
        """Whether the bare table has shown where the piece should be."""
        return self._vacant_since_t is not None

    @property
    def missing_since_t(self) -> float:
        """When it was found not to be where it should. Infinite while it may still be there."""
        if self.motion.state is MotionState.MOVING:
            return self.seen_t
        return math.inf if self._vacant_since_t is None else self._vacant_since_t

    def gone(self, t: float) -> bool:
        return self._vacant_since_t is not None and t - self._vacant_since_t > GONE_AFTER_S

    def lying_low(self, t: float) -> bool:
        """Whether it is out of sight, with no sign that it is on its way anywhere."""
        return self.hidden and not (self.just_left(t) or self.motion.coasting(t))

    def just_left(self, t: float) -> bool:
        """Whether it may have set off a moment ago. The hand that kicks a ball goes on to cover its place."""
        return (self.vacant or self.kind.ball) and t - self.seen_t < JUST_LEFT_S

    def stay(self, t: float) -> None:
        """Notes that it has been seen, unmoved."""
        self._sighted(t)
        self.plain_t = t
        self._glimpses.clear()
        if not self.standing:
            self._report(Seen(self.seen.position, Motion.STILL, self._stopped_t))

    def found(self, detection: Detection) -> None:
        """Takes a detection. A faint one is only a glimpse, and moves nothing until others bear it out."""
        if self._is_unmoved(detection):
            self.stay(detection.t)
            self._read(detection)
            return
        glimpses = [glimpse for glimpse in self._glimpses if self._on_the_way(glimpse, detection)]
        if not (detection.plain or self._follows_on(detection) or self._bears_out(glimpses, detection)):
            self._glimpses = [*glimpses, detection]
            self.missed(detection.t, vacant=self.vacant)
            return
        if self.resting and not (self.vacant and detection.plain):
            self.left = RestingPlace(self.motion.last, self._stopped_t)
        self.plain_t = detection.t if detection.plain or self.resting else self.plain_t
        self._glimpses.clear()
        earlier = tuple(self._move(glimpse) for glimpse in glimpses)
        self._report(self._move(detection, earlier))
        if still := self.motion.stillness():
            self.rest(RestingPlace(averaged(still[: (len(still) + 1) // 2]), still[-1].t))
            self.stale = True

    def rest(self, rest: RestingPlace) -> None:
        self._stopped_t = rest.since_t
        self._halt(rest.detection, MotionState.RESTING)
        self._report(Seen(self._position(rest.detection), Motion.STILL, rest.since_t, self.seen.touched))

    def go_back(self, left: RestingPlace, t: float) -> None:
        """Returns it to the place that it seemed to have left, where it was all along."""
        self.left = None
        self.rest(left)
        self.stay(t)

    def fall(self, lying: Detection) -> None:
        self._halt(lying, MotionState.FALLEN)
        self._sighted(lying.t)
        self._report(Seen(self._position(lying), Motion.FALLEN, lying.t))

    def lie(self, t: float) -> None:
        """Notes that it has been seen where it fell."""
        self._sighted(t)
        if self.hidden:
            self._report(Seen(self.seen.position, Motion.FALLEN, self.motion.last.t))

    def missed(self, t: float, *, vacant: bool) -> None:
        if self._glimpses and t - self._glimpses[-1].t > _GLIMPSE_LASTS_S:
            self._glimpses.clear()
        if not (vacant or self._ousted or self.gone(t)):
            self._vacant_since_t = None
        elif self._vacant_since_t is None:
            self._vacant_since_t = t
        self._readings.clear()
        if not self.hidden or (self.vacant and not self.seen.vacated):
            self._report(Seen(self.seen.position, Motion.HIDDEN, self.seen_t, vacated=self.vacant))

    def oust(self, t: float) -> None:
        """Notes that what stands in its place is some other piece."""
        self._ousted = True
        self.missed(t, vacant=True)

    def look_from(self, camera: Camera) -> None:
        """Changes to a camera that has moved. The piece has not."""
        self.camera, self.left = camera, None
        apparent = camera.against_cloth(self.seen.position.at, self.kind.height_mm)
        self.motion.last = self.motion.last._replace(apparent=apparent)
        self.apparent, self.footprint = apparent, self.motion.last.footprint
        self._readings.clear()

    def _report(self, seen: Seen) -> None:
        self.seen = seen
        self.hidden = seen.motion is Motion.HIDDEN
        self.moving = seen.motion is Motion.MOVING
        self.standing = seen.motion is Motion.STILL
        """It is at rest and in view."""

    def _is_unmoved(self, detection: Detection) -> bool:
        doubt = _MOVE_SIGMAS * math.hypot(detection.sigma_mm, self.motion.last.sigma_mm)
        least, most = _MOVE_MM
        return self.resting and math.dist(detection.apparent, self.apparent) < min(max(least, doubt), most)

    def _read(self, detection: Detection) -> None:
        """Take one more reading of its resting place."""
        self._readings.append(detection)
        self.stale = len(self._readings) < _READINGS
        if self.stale:
            return
        new, old = averaged(self._readings), self.motion.last
        self._readings, self.measured_t = [], detection.t
        doubt_mm = _SAME_PLACE_SIGMAS * math.hypot(new.sigma_mm, old.sigma_mm)
        moved = math.dist(new.apparent, old.apparent) > doubt_mm
        if (moved and new.plain) or new.sigma_mm < _NO_WORSE * old.sigma_mm:
            self._halt(new, MotionState.RESTING)
            self._report(Seen(self._position(new), Motion.STILL, self._stopped_t))

    def _sighted(self, t: float) -> None:
        self.unproven |= self.vacant or t - self.seen_t > _SWAPPABLE_S
        self.seen_t, self._vacant_since_t, self._ousted = t, None, False
        self.disturbed = self.struck_something = False

    def _follows_on(self, faint: Detection) -> bool:
        """Whether it is what the piece's motion foretold. Only a fast piece leaves a streak."""
        motion = self.motion
        if motion.state is not MotionState.MOVING:
            return False
        stride_mm = motion.speed_mm_s * (faint.t - self.seen_t) * motion.coasting(faint.t)
        off_mm = math.dist(faint.apparent, motion.predicted(faint.t))
        on_course = off_mm < _COURSE_MM + _COURSE_SHARE * stride_mm
        if faint.sharp:
            return on_course
        fast = motion.coasting(faint.t) and motion.speed_mm_s > FLYING_MM_S
        return (fast and (on_course or faint.apart)) or (faint.veiled and on_course)

    def _on_the_way(self, glimpse: Detection, later: Detection) -> bool:
        start, middle, end = self.apparent, glimpse.apparent, later.apparent
        direct, roundabout = math.dist(start, end), math.dist(start, middle) + math.dist(middle, end)
        if self.resting and math.dist(start, middle) < self.kind.outline.short_mm / 3:
            return False  # It is as likely the finger that has taken its place.
        return later.t - glimpse.t < _GLIMPSE_LASTS_S and roundabout < _DETOUR * direct + 2 * glimpse.sigma_mm

    def _bears_out(self, glimpses: list[Detection], faint: Detection) -> bool:
        """Whether faint detections are believed: they keep a piece's shape, end in the net or fly clear."""
        if not glimpses:
            return False
        if faint.sharp and sum(glimpse.sharp for glimpse in glimpses) >= 2:
            # Half of a piece, seen between two fingers, fits best a little to one side of it.
            off_mm = math.dist(faint.apparent, self.apparent)
            flicked = self.kind.outline.short_mm / 2 < off_mm < _SHORT_FLICK_MM
            return faint.log_odds > 0 and (self.vacant or not self.resting or flicked)
        if faint.veiled and not self.resting and sum(glimpse.veiled for glimpse in glimpses) >= 2:
            return True
        if self.resting and not (self.vacant or self.kind.ball):
            # A sleeve's edge gives streaks too, and the figure may well be under that sleeve.
            return False
        gained_mm = math.dist(self.apparent, faint.apparent) - math.dist(self.apparent, glimpses[-1].apparent)
        return faint.apart and gained_mm > FLYING_MM_S * (faint.t - glimpses[-1].t)

    def _move(self, detection: Detection, glimpses: tuple[Seen, ...] = ()) -> Seen:
        self.motion.advance(detection, self.seen_t)
        self._sighted(detection.t)
        self._take(detection)
        speed = self.motion.speed_mm_s
        # At speed the ring holds the ball's own blur.
        own = detection.spill if detection.sharp and self.kind.ball and speed > FLYING_MM_S else 0.0
        blur_mm = min(_BLUR_S * speed, _MOST_BLUR_MM)
        touched = not detection.apart and detection.crowding - own > _TOUCHED_CROWDING
        return Seen(self._position(detection, blur_mm), Motion.MOVING, detection.t, touched, glimpses)

    def _halt(self, detection: Detection, state: MotionState) -> None:
        self.motion.halt(detection, state)
        self._take(detection)

    def _take(self, detection: Detection) -> None:
        self.apparent, self.footprint, self._readings = detection.apparent, detection.footprint, []
        self.resting = self.motion.state is MotionState.RESTING
        if detection.heading_rad is not None:
            self._heading_rad = detection.heading_rad

    def _position(self, detection: Detection, blur_mm: float = 0.0) -> Position:
        at = self.camera.beneath(detection.apparent, self.kind.height_mm)
        return Position(at, self.kind.outline, math.hypot(detection.sigma_mm, blur_mm), self._heading_rad)
