"""Every piece being followed.

A piece moves only on the evidence of being seen somewhere else. Until then it keeps its place, however
long it is hidden.
"""

import math
from collections.abc import Mapping, Sequence

from referee.table import Piece, Point
from referee.table.sighting import Seen
from referee.vision.camera.plan import Plan
from referee.vision.detection.change_detection import ChangeDetector
from referee.vision.detection.detection import Detection
from referee.vision.detection.detector import Footprint
from referee.vision.detection.foreground import Foreground, LazyForeground
from referee.vision.detection.illumination import View
from referee.vision.tracking.motion_model import MotionState, travel_log_odds
from referee.vision.tracking.search import Budget, Search
from referee.vision.tracking.track import KEEPER_ALERT_MM, Track

_AGREEING_MM, _PULLED_MM = 1.0, 6.0
"""A fit this far from a piece whose edge has not changed was pulled there by a finger or a shadow."""
_SHARPER = 1.5
"""Unless it is this much sharper than the fit that gave the place, which was then the one that was pulled."""
_KEEPER_EVERY_S = 0.15
"""How often a keeper is followed while nothing moves near him."""
_BRUSHED_MM, _STRIDE_S = 6.0, 0.035
"""A piece is measured again if another comes within this gap, or could have between two frames."""
_STRIKES_FROM_MM = 100.0
"""A hidden figure this near a moving ball may have played it, and be showing between the fingers."""
_ROUGH_MM, _ROUGH_EVERY_S = 0.45, 0.6
"""A resting place known no better than this is measured again, since what was in the way may have gone."""
_SAME_PLACE_MM = 2.0
"""No figure comes to rest this near to where a team-mate stood, except by chance."""
_NUDGED_MM, _SWAP_LOG_ODDS = 25.0, 0.5
"""One that turns up this near is that team-mate too, if both moves are then shorter by these odds."""


class Tracks:
    """All the tracks, and the choice of which need searching for in each frame."""

    def __init__(self) -> None:
        self.all: list[Track] = []
        self.detections: list[Detection] = []
        """Of the latest frame."""
        self._changes, self._budget = ChangeDetector(), Budget()
        self._unchanged: list[bool] = []
        self._seen: dict[Piece, Seen] = {}
        self._followed_t = -math.inf

    def seen(self, t: float) -> Mapping[Piece, Seen]:
        """What is known of each piece. It is the same mapping as last time, if there is no news."""
        present = [track for track in self.all if not track.gone(t)]
        if [track.piece for track in present] != list(self._seen):
            self._seen = {track.piece: track.seen for track in present}
        pairs = zip(present, self._seen.values(), strict=True)
        if news := {track.piece: track.seen for track, seen in pairs if track.seen is not seen}:
            self._seen = self._seen | news
        return self._seen

    def in_view(self, but: Track | None = None) -> list[Footprint]:
        return [track.footprint for track in self.all if not track.hidden and track is not but]

    def check_for_changes(self, view: View) -> int:
        """Look at the resting pieces, and count those that have just changed."""
        self._unchanged = self._changes.look(view)
        return sum(not same and track.standing for track, same in zip(self.all, self._unchanged, strict=True))

    @property
    def witnesses(self) -> int:
        """How many pieces the last check for changes found just where they were."""
        return sum(self._unchanged)

    def unsettled(self, t: float) -> list[Track]:
        """The tracks that need more than the last check for changes."""
        self._budget.advance(t)
        unsettled = []
        for track, same in zip(self.all, self._unchanged, strict=True):
            if same:
                track.stay(t)
            if self._is_due(track, t) if same else not self._can_wait(track, t):
                unsettled.append(track)
        return unsettled

    def in_a_lull(self, t: float, unsettled: Sequence[Track]) -> bool:
        """Whether they can all wait a frame: none is moving, and none in view has newly changed."""
        steady = self._steady()
        return all(track in steady or track.lying_low(t) or self._is_crowded(track) for track in unsettled)

    def follow(
        self, view: View, tracks: Sequence[Track], foreground: LazyForeground, fixtures: Sequence[Point]
    ) -> None:
        self._followed_t = t = view.frame.t
        steady = self._steady()
        lying = [track for track in tracks if _still_lies(track, foreground.latest)]
        for track in lying:
            track.lie(t)
        standing = [track.footprint for track in self.all if track not in tracks or track in lying]
        search = Search(view, foreground, standing, fixtures, self._budget)
        found = search.find([track for track in tracks if track not in lying])
        self.detections = search.detections
        for track in tracks:
            if track in found:
                self.found(view, track, found[track])
            if track in steady and track.hidden:  # It could not be measured, but its edge is as it was.
                track.stay(t)
                track.stale, track.measured_t = False, t
        self._note_neighbours(foreground.latest, fresh=foreground.fresh)

    def add(self, view: View, piece: Piece, detection: Detection) -> None:
        self.all.append(Track(piece, detection, view.plan.camera))
        self._remember(view, self.all[-1])

    def found(self, view: View, track: Track, detection: Detection) -> None:
        slot, shift = self.all.index(track), complex(*detection.apparent) - complex(*track.apparent)
        pulled = track.resting and _AGREEING_MM < abs(shift) < _PULLED_MM
        no_sharper = detection.sigma_mm > track.motion.last.sigma_mm / _SHARPER
        if pulled and no_sharper and self._changes.rules_out(slot, shift):
            track.stay(detection.t)
            track.stale, track.measured_t = False, detection.t
            return
        renamed = self._mend_names(track, detection)
        if renamed and math.dist(detection.apparent, track.apparent) > _SAME_PLACE_MM:
            track.stay(detection.t)  # It is reported in its own place, before it is seen to have left it.
            self._changes.forget(slot)
            return
        track.found(detection)
        agrees = math.dist(detection.apparent, track.apparent) < _AGREEING_MM
        if track.standing and detection.plain and agrees:
            self._remember(view, track)
        elif not track.resting:
            self._changes.forget(slot)

    def come_home(self, view: View, detection: Detection) -> bool:
        """Whether that is a piece which was only thought to have left its place."""
        for track in self.all:
            doubtful = track.kind is detection.kind and (track.hidden or not track.motion.last.plain)
            left = track.left if doubtful else None
            if left and math.dist(left.detection.apparent, detection.apparent) < _SAME_PLACE_MM:
                track.go_back(left, detection.t)
                self._remember(view, track)
                return True
        return False

    def fell(self, track: Track, lying: Detection) -> None:
        track.fall(lying)
        self._changes.forget(self.all.index(track))

    def oust(self, track: Track, t: float) -> None:
        """Notes that what stands in a track's place is some other piece."""
        track.oust(t)
        self._changes.forget(self.all.index(track))

    def look_from(self, plan: Plan) -> None:
        """Changes to the plan of a camera that has moved. The pieces have not."""
        for slot, track in enumerate(self.all):
            track.look_from(plan.camera)
            self._changes.aim(slot, plan, track.apparent, track.kind.outline.mean_radius_mm)

    def _steady(self) -> set[Track]:
        return {track for track, same in zip(self.all, self._unchanged, strict=True) if same}

    def _is_crowded(self, track: Track) -> bool:
        """Whether it is a figure that has only just been found unmoved, as it is while a finger takes aim."""
        return track.standing and track.sought_t == self._followed_t and not track.kind.ball

    def _mend_names(self, track: Track, detection: Detection) -> bool:
        """Swaps the names of two team-mates, if the wrong one was taken to have come out from under a hand.

        That shows when the other turns up by where the first had stood. So it was the other that moved.
        """
        at = detection.apparent
        if not (detection.plain and track.resting) or math.dist(at, track.apparent) < _PULLED_MM:
            return False
        for mate in self.all:
            if (left := mate.left) is None or mate.kind is not track.kind or mate is track:
                continue
            was, mates = track.apparent, left.detection.apparent
            as_named = travel_log_odds(was, at) + travel_log_odds(mates, mate.apparent)
            swapped = travel_log_odds(was, mate.apparent) + travel_log_odds(mates, at)
            off_mm = math.dist(mates, at)
            if off_mm < _SAME_PLACE_MM or (off_mm < _NUDGED_MM and swapped > as_named + _SWAP_LOG_ODDS):
                mate.piece, track.piece, mate.left = track.piece, mate.piece, None
                track.rest(left)
                return True
        return False

    def _note_neighbours(self, foreground: Foreground, *, fresh: bool) -> None:
        """Notes what the hands and the moving pieces may have done to the rest."""
        resting = [track for track in self.all if track.resting]
        for track in self.all:
            if track.left and fresh and track.motion.last.plain:
                track.left = track.left if foreground.holds(track.left.detection.apparent) else None
            if not track.hidden and track.motion.state is MotionState.MOVING:
                _note_passing(track, resting)
        for track in resting:
            if track.hidden and not track.disturbed:
                track.disturbed = foreground.hands.touches(track.apparent)

    def _remember(self, view: View, track: Track) -> None:
        slot = self.all.index(track)
        self._changes.aim(slot, view.plan, track.apparent, track.kind.outline.mean_radius_mm)
        self._changes.remember(slot, view)

    def _is_due(self, track: Track, t: float) -> bool:
        rough = track.motion.last.sigma_mm > _ROUGH_MM and t - track.measured_t > _ROUGH_EVERY_S
        return (track.stale or rough) and not (track.piece.keeper or self._budget.overdrawn)

    def _can_wait(self, track: Track, t: float) -> bool:
        if not track.piece.keeper or track.hidden or t - track.seen_t >= _KEEPER_EVERY_S:
            return False
        moving = (other for other in self.all if not other.resting and other is not track)
        return not any(math.dist(other.apparent, track.apparent) < KEEPER_ALERT_MM for other in moving)


def _note_passing(mover: Track, resting: Sequence[Track]) -> None:
    """Notes which resting pieces a moving one may have brushed, or been struck by."""
    reach_mm = mover.kind.outline.long_mm / 2 + _BRUSHED_MM + _STRIDE_S * mover.motion.speed_mm_s / 2
    for track in resting:
        off_mm = math.dist(mover.apparent, track.apparent)
        if off_mm < reach_mm + track.kind.outline.long_mm / 2:
            track.stale = True
            track.disturbed |= track.hidden
        if track.hidden and mover.kind.ball and off_mm < _STRIKES_FROM_MM:
            track.struck_something = True


def _still_lies(track: Track, foreground: Foreground) -> bool:
    fallen = track.motion.state is MotionState.FALLEN and not track.vacant
    return fallen and foreground.holds(track.apparent) and not foreground.hands.touches(track.apparent)
