"""Find pieces that are not yet being followed: all of them at the start, and any that turn up later."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from referee.table.geometry import Point, Side
from referee.table.markings import FootballPitch, Pitch
from referee.table.pieces import BALL, Piece, Team
from referee.vision.fix import Fix, fix_of
from referee.vision.likeness import Likeness
from referee.vision.squad import Squad
from referee.vision.survey import Surveyor
from referee.vision.track import Track
from referee.vision.view import View
from referee.vision.window import Fit, Footprint, Window

_EVERY_S = 0.25
_OPENING_ROUNDS = 3
"""A huddle gives up its pieces a few at a time."""
_WITHIN_MM = 9
_CONVINCING = (0.6, 0.35)
"""The plainest pieces are taken first, so that they do not count against those standing beside them."""
_RIVAL, _MERIT_PER_SURPRISE = 0.3, 0.4
"""Kinds whose merits are this close are told apart by their exact colours, weighed so."""
_MOST_CROWDING = 0.45
_APART_MM = 12
_SAME_PLACE_MM = 5.0


class Census:
    def __init__(self, squad: Squad, kinds: Sequence[Likeness], pitch: Pitch) -> None:
        self._squad, self._kinds, self._pitch = squad, kinds, pitch
        self._taken_t = -math.inf
        self._strangers: list[Point] = []
        self.fixtures: list[Point] = []
        """Small things that stay put and are no piece: a post that has been moved, a spare ball, a kicker."""

    def take(self, view: View, surveyor: Surveyor) -> None:
        if view.frame.t - self._taken_t < _EVERY_S:
            return
        self._taken_t = view.frame.t
        if self._squad.tracks:
            self._look_for_newcomers(view, surveyor)
        else:
            self._open(view, surveyor)

    def _open(self, view: View, surveyor: Surveyor) -> None:
        found: list[Fix] = []
        tried: list[Point] = []
        for _ in range(_OPENING_ROUNDS):
            known = [Footprint(fix.apparent, fix.fit.likeness) for fix in found]
            places = [at for at in surveyor.survey(view, known).bulges() if not _among(at, tried)]
            tried += places
            if not (more := self._identify(view, places, known)):
                break
            found += more
        # The first ball is the match ball, the first figure in a goal area its keeper, and the last spares.
        for fix in sorted(found, key=self._precedence):
            self._admit(view, fix)

    def _look_for_newcomers(self, view: View, surveyor: Surveyor) -> None:
        """Only what has stood unexplained since the last census is worth a close look."""
        survey = surveyor.survey(view, self._squad.in_view())
        self.fixtures = [place for place in self.fixtures if survey.holds(place)]
        earlier = self._strangers
        self._strangers = [b.apparent for b in survey.blobs() if not _among(b.apparent, self.fixtures)]
        for place in self._strangers:
            if _among(place, earlier):
                fixes = [fix for fix in self._identify(view, [place], self._squad.in_view()) if fix.plain]
                if not (fixes and self._account_for(view, fixes[0])):
                    self.fixtures.append(place)

    def _identify(self, view: View, places: Iterable[Point], known: Sequence[Footprint]) -> list[Fix]:
        known, found = list(known), []
        half = _WITHIN_MM + max(kind.zones.half for kind in self._kinds)
        for least in _CONVINCING:
            undecided = []
            for place in places:
                window = Window(view, place, half, known)
                fit = self._likeliest(window)
                if any(math.dist(fit.apparent, other.apparent) < _APART_MM for other in known):
                    continue
                if fit.merit > least and fit.crowding < _MOST_CROWDING:
                    found.append(fix_of(window, fit, closely=True))
                    known.append(Footprint(fit.apparent, fit.likeness))
                elif fit.quality > _CONVINCING[-1]:
                    undecided.append(place)
            places = undecided
        return found

    def _likeliest(self, window: Window) -> Fit:
        fits = sorted((window.fit_sharp(kind) for kind in self._kinds), key=lambda fit: -fit.merit)
        rivals = [fit for fit in fits if fit.merit > fits[0].merit - _RIVAL]
        if len(rivals) == 1:
            return fits[0]
        return max(rivals, key=lambda fit: fit.merit - _MERIT_PER_SURPRISE * window.surprise(fit))

    def _account_for(self, view: View, fix: Fix) -> bool:
        """A piece that turns up is one that went missing, if any did."""
        kin = self._kin(fix)
        missing = [track for track in kin if track.hidden and (track.vacant or not track.resting)]
        if fix.fit.likeness.ball and self._on_pitch(fix.apparent):
            missing += [track for track in kin if track.resting and not self._on_pitch(track.fix.apparent)]
        if missing:
            nearest = min(missing, key=lambda track: math.dist(track.fix.apparent, fix.apparent))
            self._squad.found(view, nearest, fix)
            return True
        # One that is only covered may yet prove to be missing.
        return any(track.hidden for track in kin) or self._admit(view, fix)

    def _admit(self, view: View, fix: Fix) -> bool:
        team, kin = fix.fit.likeness.team, self._kin(fix)
        spare = not self._on_pitch(fix.apparent) and len(kin) >= fix.fit.likeness.count
        if spare or (team is None and kin):
            return False
        self._squad.add(view, BALL if team is None else self._name(team, fix.apparent, kin), fix)
        return True

    def _kin(self, fix: Fix) -> list[Track]:
        return [track for track in self._squad.tracks if track.likeness is fix.fit.likeness]

    def _name(self, team: Team, at: Point, kin: Sequence[Track]) -> Piece:
        keepers = [track for track in self._squad.tracks if track.piece.keeper]
        taken = any(k.piece.team is team or Side.of(k.fix.apparent.x) is Side.of(at.x) for k in keepers)
        if self._in_goal_area(at) and not taken:
            return Piece(f"{team}-keeper", team, keeper=True)
        return Piece(f"{team}-{sum(not track.piece.keeper for track in kin) + 1}", team)

    def _precedence(self, fix: Fix) -> tuple[bool, float]:
        x, y = fix.apparent
        if fix.fit.likeness.ball:
            return not self._on_pitch(fix.apparent), -fix.fit.merit
        return not self._on_pitch(fix.apparent), math.hypot(abs(x) - self._pitch.length_mm / 2, y)

    def _on_pitch(self, at: Point) -> bool:
        """With room for a ball on the line."""
        return max(abs(at.x) - self._pitch.length_mm / 2, abs(at.y) - self._pitch.width_mm / 2) < _APART_MM

    def _in_goal_area(self, at: Point) -> bool:
        if not isinstance(self._pitch, FootballPitch):
            return False
        area = self._pitch.goal_areas[Side.of(at.x)]
        return abs(at.x) > abs(area.front.middle_mm) and abs(at.y) < abs(area.sides[Side.of(at.y)].middle_mm)


def _among(place: Point, others: Iterable[Point]) -> bool:
    return any(math.dist(place, other) < _SAME_PLACE_MM for other in others)
