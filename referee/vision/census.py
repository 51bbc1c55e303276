"""Find pieces that are not yet being followed: all of them at the start, and any that turn up later."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from referee.table.geometry import Point, Side
from referee.table.markings import FootballPitch, Pitch
from referee.table.pieces import BALL, Piece, Team
from referee.vision.fix import Fix
from referee.vision.identify import Identity, identify
from referee.vision.likeness import Likeness
from referee.vision.squad import Squad
from referee.vision.survey import Surveyor
from referee.vision.track import Track
from referee.vision.view import View
from referee.vision.window import Footprint

_EVERY_S = 0.25
_OPENING_ROUNDS = 3
"""A huddle gives up its pieces a few at a time."""
_ON_THE_LINE_MM = 20
"""A piece on the line may appear this far beyond it."""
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
        found: list[Identity] = []
        tried: list[Point] = []
        for _ in range(_OPENING_ROUNDS):
            known = [Footprint(piece.fix.apparent, piece.fix.fit.likeness) for piece in found]
            places = [at for at in surveyor.survey(view, known).bulges() if not _among(at, tried)]
            tried += places
            if not (more := identify(view, places, self._kinds, known)):
                break
            found += more
        balls = [piece for piece in found if piece.fix.fit.likeness.ball]
        balls.sort(key=lambda ball: (not self._on_pitch(ball.fix.apparent), -ball.lead))
        bases = [piece.fix for piece in found if not piece.fix.fit.likeness.ball]
        bases += [
            ball.otherwise for ball in balls[1:] if ball.otherwise and self._on_pitch(ball.fix.apparent)
        ]
        # The first figure in a goal area is its keeper, and the last ones beyond the lines are spares.
        for fix in [*(ball.fix for ball in balls[:1]), *sorted(bases, key=self._precedence)]:
            self._admit(view, fix)

    def _look_for_newcomers(self, view: View, surveyor: Surveyor) -> None:
        """Only what has stood unexplained since the last census is worth a close look."""
        survey = surveyor.survey(view, self._squad.in_view())
        self.fixtures = [place for place in self.fixtures if survey.holds(place)]
        earlier = self._strangers
        self._strangers = [b.apparent for b in survey.blobs() if not _among(b.apparent, self.fixtures)]
        for place in self._strangers:
            if _among(place, earlier):
                found = identify(view, [place], self._kinds, self._squad.in_view())
                fixes = [fix for piece in found for fix in (piece.fix, piece.otherwise) if fix and fix.plain]
                if not any(self._account_for(view, fix) for fix in fixes):
                    self.fixtures.append(place)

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
        if self._in_own_goal_area(team, at) and not any(track.piece.keeper for track in kin):
            return Piece(f"{team}-keeper", team, keeper=True)
        return Piece(f"{team}-{sum(not track.piece.keeper for track in kin) + 1}", team)

    def _precedence(self, fix: Fix) -> tuple[bool, float]:
        x, y = fix.apparent
        return not self._on_pitch(fix.apparent), math.hypot(abs(x) - self._pitch.length_mm / 2, y)

    def _on_pitch(self, at: Point) -> bool:
        return self._pitch.beyond_mm(at) < _ON_THE_LINE_MM

    def _in_own_goal_area(self, team: Team, at: Point) -> bool:
        if not isinstance(self._pitch, FootballPitch) or Side.of(at.x) is not team.starting_end:
            return False
        area = self._pitch.goal_areas[Side.of(at.x)]
        return abs(at.x) > abs(area.front.middle_mm) and abs(at.y) < abs(area.sides[Side.of(at.y)].middle_mm)


def _among(place: Point, others: Iterable[Point]) -> bool:
    return any(math.dist(place, other) < _SAME_PLACE_MM for other in others)
