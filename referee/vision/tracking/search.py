"""Find the pieces that are not simply where they were."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.table.geometry import Point
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.detection import Detection, fix_of
from referee.vision.detection.detector import PLAIN, Footprint, Window
from referee.vision.detection.foreground import CELL_MM, Blob, Survey, Surveyor, among
from referee.vision.detection.illumination import View
from referee.vision.tracking.association import (
    JUST_LEFT_S,
    ON_COURSE_MM,
    WORTH_HAVING,
    Candidate,
    reach_mm,
    share_out,
    worth,
)
from referee.vision.tracking.budget import SURVEY_CELLS_PER_FIT, TRACE_FITS, WINDOW_PIXELS_PER_FIT, Budget
from referee.vision.tracking.track import Track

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
_BALL_GONE_EVERY_S = 0.15
"""Play starts again the moment that the ball is back, as when it rolls out of the scrummer."""
_THRIFTY_EVERY_S = 0.03
"""Over budget, pieces that are not in mid-flight are looked for only as often as a slow camera would."""
_MOST_HIDDEN, _MOST_HIDDEN_THRIFTY = 4, 2
"""How many long-hidden pieces one frame looks for: within budget, and over it."""
_MOST_BLOBS, _MOST_BLOBS_THRIFTY = 8, 3
"""And how many unexplained things it looks at, nearest first. The census comes to the rest."""
_STREAKY_HALF_MM = 30
"""A blob longer than two pieces is dear to look at, and is a streak or part of a hand."""
_ROUGH_MM, _CAREFUL_BELOW_MM_S = 1.0, 20
"""A piece that has moved less than a rough fit's error, plus this speed's worth, may have stopped."""
_BLURRED_MM_S, _LONGEST_EXPOSURE_S = 600, 0.014
"""Faster than this, a ball can be smeared by a third of its width."""
_WIDEST_WINDOW_MM = 60


class Search:
    """The search of one frame. Each piece found is ruled out for the rest."""

    def __init__(
        self,
        view: View,
        surveyor: Surveyor,
        standing: Sequence[Footprint],
        fixtures: Sequence[Point],
        budget: Budget,
    ) -> None:
        self._view, self._t, self._surveyor = view, view.frame.t, surveyor
        self._budget, self._thrifty = budget, budget.overdrawn
        self._standing, self._fixtures = standing, fixtures
        self._known = list(standing)

    def find(self, tracks: Sequence[Track]) -> dict[Track, Detection]:
        """A fix for each piece that can be found. The others are told that they were missed."""
        fixes: dict[Track, Detection] = {}
        candidates: list[Candidate] = []
        for track in sorted(self._due(tracks), key=lambda track: track.hidden):
            track.sought_t = self._t
            appearance, expected = track.appearance, track.expected(self._t)
            window = self._window(expected, appearance.zones.half + _NEAR_MM, fits=1)
            found = Candidate(window, window.fit_sharp(appearance), apart=False)
            # Most pieces are plainly where they should be.
            if found.fit.merit > PLAIN and math.dist(found.fit.apparent, expected) < ON_COURSE_MM:
                fixes[track] = self._accept(track, found)
                continue
            track.missed(self._t, vacant=window.vacancy(appearance, expected) > _VACANT)
            if found.fit.merit > _GLIMPSED:
                candidates.append(found)
        missing = [t for t in tracks if t not in fixes and (self._sought(t) or not t.gone(self._t))]
        if any(self._sought(track) or not self._thrifty for track in missing):
            fixes |= self._further_afield(missing, candidates)
        return fixes

    def _due(self, tracks: Sequence[Track]) -> list[Track]:
        """Pieces that have been out of sight for a while are looked for less often, and in turn."""
        due = [track for track in tracks if self._t - track.sought_t >= self._interval_s(track)]
        if self._thrifty:
            lying_low = [track for track in tracks if self._lying_low(track)]
            if any(self._t - track.sought_t < _THRIFTY_EVERY_S for track in lying_low):
                return [track for track in due if track not in lying_low]
        waiting = [track for track in due if self._t - track.seen_t >= _UNDER_FINGER_S]
        waiting.sort(key=lambda track: track.sought_t + self._interval_s(track))
        put_off = waiting[_MOST_HIDDEN_THRIFTY if self._thrifty else _MOST_HIDDEN :]
        return [track for track in due if track not in put_off]

    def _interval_s(self, track: Track) -> float:
        if track.gone(self._t):
            return _BALL_GONE_EVERY_S if track.appearance.ball else _GONE_EVERY_S
        return _HIDDEN_EVERY_S if self._t - track.seen_t >= _UNDER_FINGER_S else -math.inf

    def _lying_low(self, track: Track) -> bool:
        """Out of sight, with no sign that it is on its way anywhere."""
        just_left = track.vacant and self._t - track.seen_t < JUST_LEFT_S
        return track.hidden and not (just_left or track.coasting(self._t))

    def _may_streak(self, track: Track) -> bool:
        return not self._lying_low(track) and (track.vacant or track.speed_mm_s > _BLURRED_MM_S)

    def _window(self, at: Point, half_mm: int, fits: int) -> Window:
        """Paid for, along with that many fits in it."""
        self._budget.spend((1 + fits) * (2 * half_mm + 1) ** 2 / WINDOW_PIXELS_PER_FIT)
        return Window(self._view, at, half_mm, self._known)

    def _sought(self, track: Track) -> bool:
        return track.sought_t == self._t

    def _further_afield(self, tracks: Sequence[Track], candidates: list[Candidate]) -> dict[Track, Detection]:
        """Share out whatever can be found among the pieces that are still missing."""
        around = [(track.fix.apparent, reach_mm(track, self._t)) for track in tracks]
        survey = self._surveyor.survey(self._view, self._standing, around)
        self._budget.spend(survey.strange.size / SURVEY_CELLS_PER_FIT)
        for blob, kinds in self._leads(survey, tracks):
            found = self._look(blob.apparent, max(blob.half_mm - CELL_MM, _NEAR_MM), kinds, apart=True)
            candidates += [
                c for c in found if math.dist(c.fit.apparent, blob.apparent) < blob.half_mm + _HALF_CELL_MM
            ]
        for track in filter(self._sought, tracks):
            if not any(c.apart and worth(track, c, self._t) > 2 * WORTH_HAVING for c in candidates):
                candidates += self._among_hands(track, survey, candidates)
        shares = share_out(tracks, candidates, self._known, self._t)
        return {track: self._accept(track, found) for track, found in shares.items()}

    def _leads(self, survey: Survey, tracks: Sequence[Track]) -> list[tuple[Blob, set[Appearance]]]:
        """The blobs that are most worth a look, each with the kinds of piece that could have reached it."""
        leads = []
        for blob in filter(self._unexplained, survey.blobs()):
            near = [
                track
                for track in tracks
                if math.dist(blob.apparent, track.fix.apparent) < reach_mm(track, self._t) + blob.half_mm
            ]
            if self._thrifty and blob.half_mm > _STREAKY_HALF_MM:
                near = [track for track in near if self._may_streak(track)]
            if near:
                off_mm = min(math.dist(blob.apparent, track.expected(self._t)) for track in near)
                leads.append((off_mm, blob, {track.appearance for track in near}))
        leads.sort(key=lambda lead: lead[0])
        return [lead[1:] for lead in leads[: _MOST_BLOBS_THRIFTY if self._thrifty else _MOST_BLOBS]]

    def _unexplained(self, blob: Blob) -> bool:
        if among(blob.apparent, self._fixtures):
            return False
        return not any(
            math.dist(blob.apparent, piece.apparent) + blob.half_mm
            < piece.appearance.outline.long_mm + _HALF_CELL_MM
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
        at = survey.likeliest(track.appearance, track.fix.apparent, reach, ruled_out)
        places = [(expected, _FAR_MM)] if track.coasting(self._t) else []
        looked = [(c.fit.apparent, _NEAR_MM) for c in so_far if c.fit.appearance is track.appearance]
        if at and not any(math.dist(at, place) < within_mm for place, within_mm in places + looked):
            places.append((at, _NEAR_MM + _HALF_CELL_MM))
        blurred = track.coasting(self._t) or unseen_s < JUST_LEFT_S
        return [
            found
            for place, within_mm in places
            for found in self._look(place, within_mm, [track.appearance], apart=False, blurred=blurred)
        ]

    def _look(
        self, at: Point, within_mm: int, kinds: Iterable[Appearance], *, apart: bool, blurred: bool = True
    ) -> list[Candidate]:
        if not (kinds := sorted(kinds, key=lambda appearance: appearance.team or "")):
            return []
        window = self._window(at, within_mm + max(kind.zones.half for kind in kinds), fits=len(kinds))
        found = []
        for kind in kinds:
            fit = window.fit_sharp(kind)
            found.append(Candidate(window, fit, apart))
            if blurred and fit.merit < PLAIN:
                found.append(Candidate(window, window.fit_streak(kind), apart))
        return found

    def _accept(self, track: Track, found: Candidate) -> Detection:
        fit, unseen_s = found.fit, max(self._t - track.seen_t, 1e-3)
        moved_mm = math.dist(fit.apparent, track.fix.apparent)
        nearly_mm = ON_COURSE_MM if track.resting else _ROUGH_MM + _CAREFUL_BELOW_MM_S * unseen_s
        slow = moved_mm < nearly_mm and not track.piece.keeper
        velocity = (complex(*fit.apparent) - complex(*track.fix.apparent)) / unseen_s
        if (
            fit.appearance.ball
            and unseen_s < JUST_LEFT_S
            and abs(velocity) > _BLURRED_MM_S
            and not fit.veiled
        ):
            # An outline fits anywhere along a streak; the ball's place is the streak's middle.
            half_blur = velocity * _LONGEST_EXPOSURE_S / 2
            half_mm = min(fit.appearance.zones.half + round(1.5 * abs(half_blur)), _WIDEST_WINDOW_MM)
            window = self._window(fit.apparent, half_mm, fits=0)
            fit = replace(fit, apparent=window.streak_middle(fit.appearance, fit.apparent, half_blur))
        self._budget.spend(TRACE_FITS * slow)
        self._known.append(Footprint(fit.apparent, fit.appearance))
        return replace(fix_of(found.window, fit, closely=slow), apart=found.apart)
