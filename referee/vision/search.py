"""Find the pieces that are not simply where they were, and decide which is which."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.table.geometry import Point
from referee.vision.fix import Fix, fix_of
from referee.vision.likeness import Likeness
from referee.vision.survey import Blob, Survey, Surveyor
from referee.vision.track import Track
from referee.vision.view import View
from referee.vision.window import PLAIN, Fit, Footprint, Window

_GLIMPSED = 0.2
"""The merit of a piece of which just enough shows to say that it has not gone."""
_WORTH_HAVING = 0.12
"""What must be left of a fit's merit, once the distance to it is paid for."""
_NEAR_MM, _FAR_MM = 6, 16
"""How far from where it is expected a piece is looked for: at first, and then."""
_ON_COURSE_MM = 4.0
_SAME_THING_MM = 11.0
"""No two pieces' centres come nearer than this."""
_FASTEST_MM_S = 10_000
_OUT_OF_HIDING_MM = 130
"""How far from where a hand hid it a flicked piece can first come into view."""
_CARRIED_MM_S = 900
_SHORT_FLICK_MM = 50.0
_UNDER_FINGER_S = 0.4
"""After a short flick the finger follows through over both the figure and the place that it left."""
_JUST_LEFT_S = 0.1
_HARD_BLOW_MM_S = 1500
_CAREFUL_BELOW_MM_S = 20
_BLURRED_MM_S = 600
_LONGEST_EXPOSURE_S = 0.014
_WIDEST_WINDOW_MM = 60
_ROUGH_MM = 1.0
_HIDDEN_EVERY_S, _GONE_EVERY_S = 0.075, 0.5
_FIXTURE_MM = 5.0
_VACANT = 0.75


@dataclass(frozen=True, slots=True)
class _Candidate:
    window: Window
    fit: Fit
    apart: bool
    """It was found clear of any hand."""


class Search:
    """The search of one frame. Each piece found is ruled out for the rest."""

    def __init__(
        self, view: View, surveyor: Surveyor, standing: Sequence[Footprint], fixtures: Sequence[Point]
    ) -> None:
        self._view, self._t, self._surveyor = view, view.frame.t, surveyor
        self._standing, self._fixtures = standing, fixtures
        self._known = list(standing)

    def find(self, tracks: Sequence[Track]) -> dict[Track, Fix]:
        """A fix for each piece that can be found. The others are told that they were missed."""
        fixes: dict[Track, Fix] = {}
        candidates: list[_Candidate] = []
        for track in sorted(filter(self._due, tracks), key=lambda track: track.hidden):
            track.sought_t = self._t
            likeness, expected = track.likeness, track.expected(self._t)
            window = Window(self._view, expected, likeness.zones.half + _NEAR_MM, self._known)
            found = _Candidate(window, window.fit_sharp(likeness), apart=False)
            # Most pieces are plainly where they should be.
            if found.fit.merit > PLAIN and math.dist(found.fit.apparent, expected) < _ON_COURSE_MM:
                fixes[track] = self._accept(track, found)
                continue
            track.missed(self._t, vacant=window.vacancy(likeness, expected) > _VACANT)
            if found.fit.merit > _GLIMPSED:
                candidates.append(found)
        missing = [t for t in tracks if t not in fixes and (self._sought(t) or not t.gone(self._t))]
        return fixes | self._further_afield(missing, candidates) if missing else fixes

    def _due(self, track: Track) -> bool:
        """A piece that has been out of sight for a while is looked for less often."""
        if self._t - track.seen_t < _UNDER_FINGER_S:
            return True
        return self._t - track.sought_t >= (_GONE_EVERY_S if track.gone(self._t) else _HIDDEN_EVERY_S)

    def _sought(self, track: Track) -> bool:
        return track.sought_t == self._t

    def _further_afield(self, tracks: Sequence[Track], candidates: list[_Candidate]) -> dict[Track, Fix]:
        """Share out whatever can be found among the pieces that are still missing."""
        around = [(track.fix.apparent, self._reach_mm(track)) for track in tracks]
        survey = self._surveyor.survey(self._view, self._standing, around)
        for blob in filter(self._unexplained, survey.blobs()):
            kinds = {track.likeness for track in tracks if self._in_reach(track, blob.apparent, blob.half_mm)}
            found = self._look(blob.apparent, max(blob.half_mm - 4, _NEAR_MM), kinds, apart=True)
            candidates += [c for c in found if math.dist(c.fit.apparent, blob.apparent) < blob.half_mm + 2]
        for track in filter(self._sought, tracks):
            if not any(c.apart and self._worth(track, c) > 2 * _WORTH_HAVING for c in candidates):
                candidates += self._among_hands(track, survey, candidates)
        return {track: self._accept(track, found) for track, found in self._share_out(tracks, candidates)}

    def _unexplained(self, blob: Blob) -> bool:
        if any(math.dist(blob.apparent, place) < _FIXTURE_MM for place in self._fixtures):
            return False
        return not any(
            math.dist(blob.apparent, piece.apparent) + blob.half_mm < piece.likeness.outline.long_mm + 2
            for piece in self._known[len(self._standing) :]
        )

    def _among_hands(self, track: Track, survey: Survey, so_far: Sequence[_Candidate]) -> list[_Candidate]:
        unseen_s, expected = self._t - track.seen_t, track.expected(self._t)
        just_covered = unseen_s < _UNDER_FINGER_S and not survey.covered(expected)
        if not (track.coasting(self._t) or track.vacant or just_covered):
            return []
        reach = _SHORT_FLICK_MM
        if track.vacant or not track.resting:
            reach += (_CARRIED_MM_S + track.speed_mm_s) * unseen_s
        ruled_out = [*self._fixtures, *(piece.apparent for piece in self._known)]
        at = survey.likeliest(track.likeness, track.fix.apparent, reach, ruled_out)
        places = [(expected, _FAR_MM)] if track.coasting(self._t) else []
        looked = [(c.fit.apparent, _NEAR_MM) for c in so_far if c.fit.likeness is track.likeness]
        if at and not any(math.dist(at, place) < within_mm for place, within_mm in places + looked):
            places.append((at, _NEAR_MM + 2))
        blurred = track.coasting(self._t) or unseen_s < _JUST_LEFT_S
        return [
            found
            for place, within_mm in places
            for found in self._look(place, within_mm, [track.likeness], apart=False, blurred=blurred)
        ]

    def _look(
        self, at: Point, within_mm: int, kinds: Iterable[Likeness], *, apart: bool, blurred: bool = True
    ) -> list[_Candidate]:
        if not (kinds := sorted(kinds, key=lambda likeness: likeness.team or "")):
            return []
        window = Window(self._view, at, within_mm + max(kind.zones.half for kind in kinds), self._known)
        found = []
        for kind in kinds:
            fit = window.fit_sharp(kind)
            found.append(_Candidate(window, fit, apart))
            if blurred and fit.merit < PLAIN:
                found.append(_Candidate(window, window.fit_streak(kind), apart))
        return found

    def _share_out(
        self, tracks: Sequence[Track], candidates: Sequence[_Candidate]
    ) -> list[tuple[Track, _Candidate]]:
        things: list[list[_Candidate]] = []
        for candidate in sorted(candidates, key=lambda c: -c.fit.merit):
            at = candidate.fit.apparent
            if candidate.fit.merit < _WORTH_HAVING:
                break
            if any(math.dist(at, other.apparent) < _SAME_THING_MM for other in self._known):
                continue
            same = next((t for t in things if math.dist(at, t[0].fit.apparent) < _SAME_THING_MM), None)
            if same is None:
                things.append([candidate])
            else:
                same.append(candidate)
        if not things:
            return []
        best = [[max(thing, key=lambda c: self._worth(track, c)) for thing in things] for track in tracks]
        worth = np.array(
            [[self._worth(track, c) for c in row] for track, row in zip(tracks, best, strict=True)]
        )
        rows, taken = linear_sum_assignment(np.maximum(worth - _WORTH_HAVING, 0), maximize=True)
        pairs = zip(rows.tolist(), taken.tolist(), strict=True)
        return [(tracks[row], best[row][thing]) for row, thing in pairs if worth[row, thing] > _WORTH_HAVING]

    def _worth(self, track: Track, candidate: _Candidate) -> float:
        """A fit's merit, less what it costs to believe that this piece went there."""
        fit, unseen_s = candidate.fit, self._t - track.seen_t
        if fit.likeness is not track.likeness or not self._in_reach(track, fit.apparent):
            return 0.0
        off_mm = math.dist(fit.apparent, track.expected(self._t))
        if track.coasting(self._t) and not (candidate.apart and track.may_dart()):
            usual_mm = 6 + 0.6 * track.speed_mm_s * unseen_s
            leap = off_mm > _FAR_MM + (track.speed_mm_s + _HARD_BLOW_MM_S) * unseen_s
            return fit.merit - 0.1 * math.log1p(off_mm / usual_mm) - 0.3 * leap
        if off_mm < _ON_COURSE_MM and fit.sharp:
            return fit.merit
        just_left = track.vacant and unseen_s < _JUST_LEFT_S
        if not (fit.sharp or candidate.apart or just_left):
            return 0.0
        doubt = (0.0 if track.vacant else 0.1) + (0.0 if candidate.apart or just_left else 0.15)
        return fit.merit - doubt - 0.06 * math.log1p(off_mm / 20)

    def _reach_mm(self, track: Track) -> float:
        reach = _FASTEST_MM_S * (self._t - track.seen_t) + _FAR_MM
        far = self._sought(track) and (track.vacant or not track.resting)
        return reach if far else min(reach, _OUT_OF_HIDING_MM)

    def _in_reach(self, track: Track, at: Point, slack_mm: float = 0) -> bool:
        return math.dist(at, track.fix.apparent) < self._reach_mm(track) + slack_mm

    def _accept(self, track: Track, found: _Candidate) -> Fix:
        fit, unseen_s = found.fit, max(self._t - track.seen_t, 1e-3)
        moved_mm = math.dist(fit.apparent, track.fix.apparent)
        nearly_mm = _ON_COURSE_MM if track.resting else _ROUGH_MM + _CAREFUL_BELOW_MM_S * unseen_s
        slow = moved_mm < nearly_mm and not track.piece.keeper
        velocity = (complex(*fit.apparent) - complex(*track.fix.apparent)) / unseen_s
        if fit.likeness.ball and unseen_s < _JUST_LEFT_S and abs(velocity) > _BLURRED_MM_S and not fit.veiled:
            # An outline fits anywhere along a streak; the ball's place is the streak's middle.
            half_blur = velocity * _LONGEST_EXPOSURE_S / 2
            half_mm = min(fit.likeness.zones.half + round(1.5 * abs(half_blur)), _WIDEST_WINDOW_MM)
            window = Window(self._view, fit.apparent, half_mm, self._known)
            fit = replace(fit, apparent=window.streak_middle(fit.likeness, fit.apparent, half_blur))
        self._known.append(Footprint(fit.apparent, fit.likeness))
        return replace(fix_of(found.window, fit, closely=slow), apart=found.apart)
