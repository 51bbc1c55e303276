"""Where to run the detector in one frame, within a budget of counted work."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from referee.table import Point
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.detection import Detection, measured, rough
from referee.vision.detection.detector import Detector, Fit, Footprint
from referee.vision.detection.foreground import CELL_MM, Blob, Foreground, LazyForeground, among
from referee.vision.detection.hands import Hands
from referee.vision.detection.identify import is_finger, is_fingertip, is_unmistakable, ranked
from referee.vision.detection.illumination import View
from referee.vision.tracking.association import ON_COURSE_MM, associate, gate_mm, log_odds
from referee.vision.tracking.motion_model import JUST_LEFT_S
from referee.vision.tracking.track import Track

_TRACE_FITS, _PIXELS_PER_FIT = 2.0, 3_000
"""Work is counted in fits: a trace costs so many, and so many pixels cost one."""
_FITS_PER_S = 200.0
"""With the work of every frame, that is what a computer four times slower than a desktop keeps up with."""
_BURST_FITS = 25.0
"""What may be saved up, or owed. One flick's collisions fit within it."""

_FOUND = -0.9
"""With a detection this likely in the open, a piece is not also looked for among the fingers."""
_LOOK_ALIKE_LEAD = 0.1
"""How much better, in merit, another kind must fit for a detection to be dropped."""
_LEAP_MM, _CLEAR_OF_HANDS_MM = 170.0, 28.0
"""A piece that turns up so far away is believed only once it is plain, and so far from any hand."""
_UNCROWDED = 0.15
"""A stretch of finger can look like a ball, but more finger fills this much of the ring around it."""
_VACANT = 0.75
"""A place is empty when this much of where the disc should be is bare table."""
_NEAR_MM, _FAR_MM = 6, 16
"""How far from where it is expected a piece is looked for: at first, and then."""
_HALF_CELL_MM = CELL_MM // 2
_FINGERTIP_MM = 8.0
"""A hand this near the middle of a piece that cannot be found may have just flicked it."""
_SHORT_FLICK_MM, _UNDER_FINGER_S = 50.0, 0.4
"""After a short flick the finger follows through over both the figure and the place that it left."""
_CARRIED_MM_S = 900
_HIDDEN_EVERY_S, _GONE_EVERY_S = 0.075, 0.5
_BALL_GONE_EVERY_S = 0.15
"""Play starts again the moment that the ball is back, as when it rolls out of the scrummer."""
_MOST_HIDDEN, _MOST_HIDDEN_THRIFTY = 4, 2
"""How many long-hidden pieces one frame looks for: within budget, and over it."""
_MOST_BLOBS, _MOST_BLOBS_THRIFTY = 8, 3
"""And how many unexplained things it looks at, nearest first. The lifecycle's review comes to the rest."""
_IN_ITS_COLOURS = 0.1
"""A piece makes up more of its blob than this, even among three others. Less is not worth a fit."""
_STREAKY_HALF_MM = 30
"""A blob longer than two pieces is dear to look at, and is a streak or part of a hand."""
_ROUGH_MM, _CAREFUL_BELOW_MM_S = 1.0, 20
"""A piece that has moved less than a rough fit's error, plus this speed's worth, may have stopped."""
_BLURRED_MM_S, _LONGEST_EXPOSURE_S = 600, 0.014
"""Faster than this, a ball can be smeared by a third of its width."""
_WIDEST_HALF_MM = 60


class Budget:
    """The work that searching may still do, in fits. It is counted, not timed, so that results repeat."""

    def __init__(self) -> None:
        self._fits = _BURST_FITS
        self._t = 0.0

    @property
    def overdrawn(self) -> bool:
        return self._fits < 0

    def advance(self, t: float) -> None:
        self._fits = min(self._fits + _FITS_PER_S * max(t - self._t, 0.0), _BURST_FITS)
        self._t = t

    def spend(self, fits: float) -> None:
        self._fits = max(self._fits - fits, -_BURST_FITS)


class Search:
    """The search of one frame. Each piece found is ruled out for the rest."""

    def __init__(
        self,
        view: View,
        foreground: LazyForeground,
        standing: Sequence[Footprint],
        fixtures: Sequence[Point],
        budget: Budget,
    ) -> None:
        self._view, self._t, self._lazy = view, view.frame.t, foreground
        self._surveying = foreground.fresh
        """Whether pieces that are lying low are looked for too."""
        self._budget, self._thrifty = budget, budget.overdrawn
        self._standing, self._fixtures = standing, fixtures
        self._known = list(standing)
        self._fits: dict[Detection, tuple[Detector, Fit]] = {}
        self._looked: dict[Appearance, list[tuple[Point, int]]] = defaultdict(list)
        """Where each kind has been looked for, and within how many mm."""

    @property
    def _foreground(self) -> Foreground:
        return self._lazy.latest

    @property
    def _hands(self) -> Hands:
        return self._foreground.hands

    @property
    def detections(self) -> list[Detection]:
        """All that were made, whether or not a track took them."""
        return list(self._fits)

    def find(self, tracks: Sequence[Track]) -> dict[Track, Detection]:
        """A detection for each piece that can be found. The others are told that they were missed."""
        found: dict[Track, Detection] = {}
        doubtful: list[Detection] = []
        buried = [track for track in tracks if self._surveying and self._is_buried(track)]
        for track in buried:
            track.missed(self._t, vacant=track.vacant and not track.resting)
            if self._t - track.sought_t >= self._interval_s(track):
                track.sought_t = self._t
        due = self._due([track for track in tracks if track not in buried])
        for track in sorted(due, key=lambda track: track.hidden):
            track.sought_t, expected = self._t, track.motion.predicted(self._t)
            if self._lazy.fresh and self._is_covered(track, expected):
                self._miss(track, vacant=False)
                continue
            detector = self._detector(expected, track.kind.zones.half + _NEAR_MM, fits=1)
            detection = self._noted(detector, detector.fit_sharp(track.kind), apart=False)
            self._looked[track.kind].append((expected, _NEAR_MM))
            # Most pieces are plainly where they should be.
            if detection.plain and math.dist(detection.apparent, expected) < ON_COURSE_MM:
                found[track] = self._accept(track, detection)
                continue
            self._lazy.refresh()
            self._miss(track, vacant=detector.vacancy(track.kind, expected) > _VACANT)
            doubtful.append(detection)
        missing = [t for t in tracks if t not in found and (self._sought(t) or not t.gone(self._t))]
        if self._lazy.fresh and any(self._sought(track) or not self._thrifty for track in missing):
            found |= self._further_afield(missing, doubtful)
        return found

    def _miss(self, track: Track, *, vacant: bool) -> None:
        track.missed(self._t, vacant=vacant)
        track.disturbed |= self._hands.near(track.apparent, _FINGERTIP_MM)

    def _is_buried(self, track: Track) -> bool:
        return self._hands.buries(track.motion.predicted(self._t))

    def _is_covered(self, track: Track, expected: Point) -> bool:
        """Whether a hand is at its place, and too little of its colours shows there to be worth a fit."""
        if track.kind.ball or track.kind.camouflaged or not (track.resting or track.hidden):
            return False
        under_a_hand = self._hands.touches(expected) and self._foreground.holds(expected)
        return under_a_hand and not self._foreground.likeliest(track.kind, expected, _NEAR_MM)

    def _due(self, tracks: Sequence[Track]) -> list[Track]:
        """The tracks to look for now. Those long out of sight are looked for less often, and in turn."""
        due = [track for track in tracks if self._t - track.sought_t >= self._interval_s(track)]
        if not self._surveying:
            return [track for track in due if not track.lying_low(self._t)]
        waiting = [track for track in due if self._t - track.seen_t >= _UNDER_FINGER_S]
        waiting.sort(key=lambda track: track.sought_t + self._interval_s(track))
        put_off = waiting[_MOST_HIDDEN_THRIFTY if self._thrifty else _MOST_HIDDEN :]
        return [track for track in due if track not in put_off]

    def _interval_s(self, track: Track) -> float:
        if track.gone(self._t):
            return _BALL_GONE_EVERY_S if track.kind.ball else _GONE_EVERY_S
        return _HIDDEN_EVERY_S if self._t - track.seen_t >= _UNDER_FINGER_S else -math.inf

    def _may_streak(self, track: Track) -> bool:
        return not track.lying_low(self._t) and (track.vacant or track.motion.speed_mm_s > _BLURRED_MM_S)

    def _detector(self, at: Point, half_mm: int, fits: int) -> Detector:
        """A detector, charged to the budget along with that many fits in it."""
        self._budget.spend((1 + fits) * (2 * half_mm + 1) ** 2 / _PIXELS_PER_FIT)
        return Detector(self._view, at, half_mm, self._known, self._hands)

    def _noted(self, detector: Detector, fit: Fit, *, apart: bool) -> Detection:
        detection = rough(detector, fit, apart=apart)
        self._fits[detection] = detector, fit
        return detection

    def _sought(self, track: Track) -> bool:
        return track.sought_t == self._t

    def _further_afield(self, tracks: Sequence[Track], detections: list[Detection]) -> dict[Track, Detection]:
        """Share out whatever can be found among the pieces that are still missing."""
        for blob, kinds in self._leads(tracks):
            found = self._look(blob.apparent, max(blob.half_mm - CELL_MM, _NEAR_MM), kinds, apart=True)
            within_mm = blob.half_mm + _HALF_CELL_MM
            detections += [each for each in found if math.dist(each.apparent, blob.apparent) < within_mm]
        for track in filter(self._sought, tracks):
            if not any(each.apart and log_odds(track, each) > _FOUND for each in detections):
                detections += self._among_hands(track)
        pairs = associate(tracks, detections, self._known)
        wanted = {track.kind for track in tracks if track not in pairs}
        genuine = (pair for pair in pairs.items() if not self._is_look_alike(*pair, wanted))
        return {track: self._accept(track, detection) for track, detection in genuine}

    def _is_look_alike(self, track: Track, detection: Detection, wanted: set[Appearance]) -> bool:
        """Whether a piece picked up afresh is more likely a finger, or another kind that is missing."""
        off_mm = math.dist(detection.apparent, track.motion.predicted(self._t))
        expected, coasting = off_mm < _FAR_MM, track.motion.coasting(self._t)
        flying = coasting and track.motion.speed_mm_s > _BLURRED_MM_S
        if off_mm > _LEAP_MM and not flying and not self._is_alone(detection):
            return True
        if not detection.sharp or (expected and (track.resting or coasting)):
            return False
        foreseen = expected or (coasting and track.kind.ball)
        if track.kind.ball and not expected and is_fingertip(detection, self._hands):
            return True
        if not foreseen and is_finger(self._view, detection, self._hands, self._known):
            return True
        if not wanted - {track.kind}:
            return False
        kinds = sorted({track.kind, *wanted}, key=lambda kind: kind.team or "")
        half_mm = _HALF_CELL_MM + max(kind.zones.half for kind in kinds)
        (best, fit), *others = ranked(self._detector(detection.apparent, half_mm, len(kinds)), kinds)
        own = next((score for score, each in others if each.appearance is track.kind), -math.inf)
        return fit.appearance is not track.kind and best - own > _LOOK_ALIKE_LEAD

    def _is_alone(self, detection: Detection) -> bool:
        if detection.kind.ball and is_unmistakable(detection):
            return True
        uncrowded = (detection.plain and detection.crowding < _UNCROWDED) or not detection.sharp
        return uncrowded and not self._hands.near(detection.apparent, _CLEAR_OF_HANDS_MM)

    def _leads(self, tracks: Sequence[Track]) -> list[tuple[Blob, set[Appearance]]]:
        """The blobs that are most worth a look, each with the kinds of piece that could have reached it."""
        leads, gates = [], [(track, track.apparent, gate_mm(track, self._t)) for track in tracks]
        for blob in self._foreground.blobs:
            near = [track for track, at, gate in gates if math.dist(blob.apparent, at) < gate + blob.half_mm]
            if not (near and self._unexplained(blob)):
                continue
            if self._thrifty and blob.half_mm > _STREAKY_HALF_MM:
                near = [track for track in near if self._may_streak(track)]
            kinds = {kind for kind in {track.kind for track in near} if self._may_hold(blob, kind, near)}
            if near := [track for track in near if track.kind in kinds]:
                off_mm = min(math.dist(blob.apparent, track.motion.predicted(self._t)) for track in near)
                leads.append((off_mm, blob, kinds))
        leads.sort(key=lambda lead: lead[0])
        return [lead[1:] for lead in leads[: _MOST_BLOBS_THRIFTY if self._thrifty else _MOST_BLOBS]]

    def _may_hold(self, blob: Blob, kind: Appearance, near: Sequence[Track]) -> bool:
        """Whether it has enough of a kind's colours for a fit. A streak need not have them in one patch."""
        if self._foreground.share_in_colours(kind, blob) <= _IN_ITS_COLOURS:
            return False
        blurred = any(track.kind is kind and self._may_be_moving(track) for track in near)
        return blurred or self._foreground.likeliest(kind, blob.apparent, blob.half_mm) is not None

    def _may_be_moving(self, track: Track) -> bool:
        """A ball may be, however long it has been hidden."""
        return not track.lying_low(self._t) or (track.kind.ball and not track.gone(self._t))

    def _unexplained(self, blob: Blob) -> bool:
        if among(blob.apparent, self._fixtures):
            return False
        return not any(
            math.dist(blob.apparent, piece.apparent) + blob.half_mm
            < piece.appearance.outline.long_mm + _HALF_CELL_MM
            for piece in self._known[len(self._standing) :]
        )

    def _among_hands(self, track: Track) -> list[Detection]:
        unseen_s, expected = self._t - track.seen_t, track.motion.predicted(self._t)
        coasting, buried = track.motion.coasting(self._t), self._is_buried(track)
        # The ball is nudged out of hiding at any time, and by too little to leave its place bare.
        may_show = (unseen_s < _UNDER_FINGER_S or track.kind.ball) and not buried
        if not (coasting or track.vacant or track.struck_something or may_show):
            return []
        reach = _SHORT_FLICK_MM * (1 + track.struck_something)
        if track.vacant or not track.resting:
            reach += (_CARRIED_MM_S + track.motion.speed_mm_s) * unseen_s
        ruled_out = [*self._fixtures, *(piece.apparent for piece in self._known)]
        at = self._foreground.likeliest(track.kind, track.apparent, reach, ruled_out)
        places = [(expected, _FAR_MM)] if coasting and not buried else []
        looked = places + self._looked[track.kind]
        if at and not any(math.dist(at, place) < within_mm for place, within_mm in looked):
            places.append((at, _NEAR_MM + _HALF_CELL_MM))
        blurred = coasting or track.just_left(self._t)
        return [
            found
            for place, within_mm in places
            for found in self._look(place, within_mm, [track.kind], apart=False, blurred=blurred)
        ]

    def _look(
        self, at: Point, within_mm: int, kinds: Iterable[Appearance], *, apart: bool, blurred: bool = True
    ) -> list[Detection]:
        if not (kinds := sorted(kinds, key=lambda kind: kind.team or "")):
            return []
        detector = self._detector(at, within_mm + max(kind.zones.half for kind in kinds), fits=len(kinds))
        found = []
        for kind in kinds:
            self._looked[kind].append((at, within_mm))
            found.append(self._noted(detector, detector.fit_sharp(kind), apart=apart))
            if blurred and not found[-1].plain:
                found.append(self._noted(detector, detector.fit_streak(kind), apart=apart))
        return found

    def _accept(self, track: Track, detection: Detection) -> Detection:
        """Measure it as closely as its speed makes worth while."""
        (detector, fit), unseen_s = self._fits[detection], max(self._t - track.seen_t, 1e-3)
        stride = complex(*fit.apparent) - complex(*track.apparent)
        nearly_mm = ON_COURSE_MM if track.resting else _ROUGH_MM + _CAREFUL_BELOW_MM_S * unseen_s
        slow, velocity = abs(stride) < nearly_mm and not track.piece.keeper, stride / unseen_s
        if track.kind.ball and unseen_s < JUST_LEFT_S and abs(velocity) > _BLURRED_MM_S and not fit.veiled:
            # An outline fits anywhere along a streak; the ball's place is the streak's middle.
            half_blur = velocity * _LONGEST_EXPOSURE_S / 2
            half_mm = min(track.kind.zones.half + round(1.5 * abs(half_blur)), _WIDEST_HALF_MM)
            wide = self._detector(fit.apparent, half_mm, fits=0)
            fit = fit._replace(apparent=wide.streak_middle(track.kind, fit.apparent, half_blur))
        self._budget.spend(_TRACE_FITS * slow)
        self._known.append(Footprint(fit.apparent, track.kind))
        return measured(detector, fit, closely=slow, apart=detection.apart)
