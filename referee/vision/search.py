"""Find the pieces that are not simply where they were."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.table.geometry import Point
from referee.vision.claims import (
    JUST_LEFT_S,
    ON_COURSE_MM,
    WORTH_HAVING,
    Candidate,
    reach_mm,
    share_out,
    worth,
)
from referee.vision.fix import Fix, fix_of
from referee.vision.likeness import Likeness
from referee.vision.survey import CELL_MM, Blob, Survey, Surveyor
from referee.vision.track import Track
from referee.vision.view import View
from referee.vision.window import PLAIN, Footprint, Window

_GLIMPSED = 0.2
"""The merit of a piece of which just enough shows to say that it has not gone."""
_VACANT = 0.75
"""A place is empty when this much of where the disc should be is bare table."""
_NEAR_MM, _FAR_MM = 6, 16
"""How far from where it is expected a piece is looked for: at first, and then."""
_HALF_CELL_MM = CELL_MM // 2
_SHORT_FLICK_MM, _UNDER_FINGER_S = 50.0, 0.4
"""After a short flick the finger follows through over both the figure and the place that it left."""
_CARRIED_MM_S = 900
_HIDDEN_EVERY_S, _GONE_EVERY_S = 0.075, 0.5
_FIXTURE_MM = 5.0
_ROUGH_MM, _CAREFUL_BELOW_MM_S = 1.0, 20
"""A piece that has moved less than a rough fit's error, plus this speed's worth, may have stopped."""
_BLURRED_MM_S, _LONGEST_EXPOSURE_S = 600, 0.014
"""Faster than this, a ball can be smeared by a third of its width."""
_WIDEST_WINDOW_MM = 60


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
        candidates: list[Candidate] = []
        for track in sorted(filter(self._due, tracks), key=lambda track: track.hidden):
            track.sought_t = self._t
            likeness, expected = track.likeness, track.expected(self._t)
            window = Window(self._view, expected, likeness.zones.half + _NEAR_MM, self._known)
            found = Candidate(window, window.fit_sharp(likeness), apart=False)
            # Most pieces are plainly where they should be.
            if found.fit.merit > PLAIN and math.dist(found.fit.apparent, expected) < ON_COURSE_MM:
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

    def _further_afield(self, tracks: Sequence[Track], candidates: list[Candidate]) -> dict[Track, Fix]:
        """Share out whatever can be found among the pieces that are still missing."""
        around = [(track.fix.apparent, reach_mm(track, self._t)) for track in tracks]
        survey = self._surveyor.survey(self._view, self._standing, around)
        for blob in filter(self._unexplained, survey.blobs()):
            kinds = {
                track.likeness
                for track, (last, reach) in zip(tracks, around, strict=True)
                if math.dist(blob.apparent, last) < reach + blob.half_mm
            }
            found = self._look(blob.apparent, max(blob.half_mm - CELL_MM, _NEAR_MM), kinds, apart=True)
            candidates += [
                c for c in found if math.dist(c.fit.apparent, blob.apparent) < blob.half_mm + _HALF_CELL_MM
            ]
        for track in filter(self._sought, tracks):
            if not any(c.apart and worth(track, c, self._t) > 2 * WORTH_HAVING for c in candidates):
                candidates += self._among_hands(track, survey, candidates)
        shares = share_out(tracks, candidates, self._known, self._t)
        return {track: self._accept(track, found) for track, found in shares.items()}

    def _unexplained(self, blob: Blob) -> bool:
        if any(math.dist(blob.apparent, place) < _FIXTURE_MM for place in self._fixtures):
            return False
        return not any(
            math.dist(blob.apparent, piece.apparent) + blob.half_mm
            < piece.likeness.outline.long_mm + _HALF_CELL_MM
            for piece in self._known[len(self._standing) :]
        )

    def _among_hands(self, track: Track, survey: Survey, so_far: Sequence[Candidate]) -> list[Candidate]:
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
            places.append((at, _NEAR_MM + _HALF_CELL_MM))
        blurred = track.coasting(self._t) or unseen_s < JUST_LEFT_S
        return [
            found
            for place, within_mm in places
            for found in self._look(place, within_mm, [track.likeness], apart=False, blurred=blurred)
        ]

    def _look(
        self, at: Point, within_mm: int, kinds: Iterable[Likeness], *, apart: bool, blurred: bool = True
    ) -> list[Candidate]:
        if not (kinds := sorted(kinds, key=lambda likeness: likeness.team or "")):
            return []
        window = Window(self._view, at, within_mm + max(kind.zones.half for kind in kinds), self._known)
        found = []
        for kind in kinds:
            fit = window.fit_sharp(kind)
            found.append(Candidate(window, fit, apart))
            if blurred and fit.merit < PLAIN:
                found.append(Candidate(window, window.fit_streak(kind), apart))
        return found

    def _accept(self, track: Track, found: Candidate) -> Fix:
        fit, unseen_s = found.fit, max(self._t - track.seen_t, 1e-3)
        moved_mm = math.dist(fit.apparent, track.fix.apparent)
        nearly_mm = ON_COURSE_MM if track.resting else _ROUGH_MM + _CAREFUL_BELOW_MM_S * unseen_s
        slow = moved_mm < nearly_mm and not track.piece.keeper
        velocity = (complex(*fit.apparent) - complex(*track.fix.apparent)) / unseen_s
        if fit.likeness.ball and unseen_s < JUST_LEFT_S and abs(velocity) > _BLURRED_MM_S and not fit.veiled:
            # An outline fits anywhere along a streak; the ball's place is the streak's middle.
            half_blur = velocity * _LONGEST_EXPOSURE_S / 2
            half_mm = min(fit.likeness.zones.half + round(1.5 * abs(half_blur)), _WIDEST_WINDOW_MM)
            window = Window(self._view, fit.apparent, half_mm, self._known)
            fit = replace(fit, apparent=window.streak_middle(fit.likeness, fit.apparent, half_blur))
        self._known.append(Footprint(fit.apparent, fit.likeness))
        return replace(fix_of(found.window, fit, closely=slow), apart=found.apart)
