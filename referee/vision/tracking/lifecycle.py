"""Find pieces that are not yet being followed: all of them at the start, and any that turn up later."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

from referee.table.geometry import Point
from referee.table.markings import Pitch
from referee.table.pieces import BALL
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.detection import Detection
from referee.vision.detection.detector import Footprint, Window
from referee.vision.detection.foreground import Survey, Surveyor, among
from referee.vision.detection.identify import Identity, identify
from referee.vision.detection.illumination import View
from referee.vision.tracking.opening import Opening
from referee.vision.tracking.roster import Roster
from referee.vision.tracking.track import Track
from referee.vision.tracking.tracks import Tracks

_EVERY_S = 0.25
_ON_THE_LINE_MM = 20
"""A piece on the line may appear this far beyond it."""
_MOST_STRANGERS, _MOST_BULGES, _MOST_PROOFS = 3, 2, 2
"""The close looks that one census may take: at things that stand apart, at clutter, and at look-alikes."""
_OVERLAPPING = 0.7
"""Two pieces cannot both stand within this share of the distance at which they would touch."""
_LONG_HIDDEN_S = 1.0
"""Longer than a hand that is flicking hides anything."""
_LOOK_ALIKE_LEAD = 0.15
"""How much better, in merit, another kind must fit a figure for it to be taken as that instead."""
_MOSTLY_BARE = 0.5
"""Paint that a piece hid at set-up is not known as table, so a place on it never shows wholly bare."""

_T = TypeVar("_T")


class Lifecycle:
    def __init__(self, squad: Tracks, kinds: Sequence[Appearance], pitch: Pitch, roster: Roster) -> None:
        self._squad, self._kinds, self._pitch, self._roster = squad, kinds, pitch, roster
        self._team_size = min(kind.count for kind in kinds if kind.team)
        self._taken_t, self._turn = -math.inf, 0
        self._opening: Opening | None = None
        self._strangers: list[Point] = []
        self._bulges: list[Point] = []
        self.fixtures: list[Point] = []
        """Small things that stay put and are no piece: a post that has been moved, a spare ball, a kicker."""

    def take(self, view: View, surveyor: Surveyor) -> None:
        t = view.frame.t
        if self._opening is None and t - self._taken_t < _EVERY_S:
            return
        if not self._squad.tracks:
            self._open(view, surveyor)
            return
        self._taken_t, self._turn = t, self._turn + 1
        self._unmask_look_alikes(view)
        self._oust_overlapped(view, [track.footprint for track in self._squad.tracks if track.standing])
        survey = surveyor.survey(view, self._squad.in_view())
        self._look_for_newcomers(view, survey)
        self._look_among_clutter(view, survey)
        self._post_keepers()

    def _open(self, view: View, surveyor: Surveyor) -> None:
        # A picture from before a knock is no use through the camera as it stands after it.
        if self._opening is None or self._opening.view.plan is not view.plan:
            self._opening, self._taken_t = Opening(view, surveyor, self._kinds), view.frame.t
        if self._opening.advance(view.frame.t):
            self._admit_all(self._opening.view, self._opening.found)
            self._opening = None

    def _admit_all(self, view: View, found: Sequence[Identity]) -> None:
        balls = [piece for piece in found if piece.fix.fit.appearance.ball]
        balls.sort(key=lambda ball: (not self._on_pitch(ball.fix.apparent), -ball.lead))
        bases = [piece.fix for piece in found if not piece.fix.fit.appearance.ball]
        bases += [
            ball.otherwise for ball in balls[1:] if ball.otherwise and self._on_pitch(ball.fix.apparent)
        ]
        self._roster.note_line_up(
            [(team, fix.apparent) for fix in bases if (team := fix.fit.appearance.team)], self._team_size
        )
        # The first figure in a goal area is its keeper, and the last ones beyond the lines are spares.
        for fix in [*(ball.fix for ball in balls[:1]), *sorted(bases, key=self._precedence)]:
            self._admit(view, fix)

    def _unmask_look_alikes(self, view: View) -> None:
        """A search for a figure can settle for an opponent or the ball, if that is all there is to find."""
        tracks = self._squad.tracks
        doubted = [track for track in tracks if track.unproven and track.standing and track.piece.team]
        for track in self._in_turn(doubted, _MOST_PROOFS):
            others = [other.footprint for other in tracks if other is not track and not other.hidden]
            for piece in identify(view, [track.fix.apparent], self._kinds, others):
                kind = piece.fix.fit.appearance
                if kind is track.appearance:
                    track.unproven = False
                elif piece.fix.plain and piece.lead > _LOOK_ALIKE_LEAD and self._has_room_for(kind):
                    self._squad.oust(track, view.frame.t)
                    self._account_for(view, piece.fix)

    def _oust_overlapped(self, view: View, standing: Sequence[Footprint]) -> None:
        """A place that another piece has taken never shows bare, yet its owner has left it."""
        for track in self._squad.tracks:
            if self._long_hidden(track) and any(_overlap(track.footprint, piece) for piece in standing):
                self._squad.oust(track, view.frame.t)

    def _look_for_newcomers(self, view: View, survey: Survey) -> None:
        """Only what has stood unexplained since the last census is worth a close look."""
        self.fixtures = [place for place in self.fixtures if survey.holds(place)]
        earlier = self._strangers
        self._strangers = [b.apparent for b in survey.blobs() if not among(b.apparent, self.fixtures)]
        if any(self._long_hidden(track) for track in self._squad.tracks):
            # A piece can be written off while a finger lies against it, or be put where a fixture was.
            for place in self._in_turn(self.fixtures, 1):
                if self._is_piece(view, place):
                    self.fixtures.remove(place)
        for place in self._in_turn([at for at in self._strangers if among(at, earlier)], _MOST_STRANGERS):
            if not self._is_piece(view, place):
                self.fixtures.append(place)

    def _look_among_clutter(self, view: View, survey: Survey) -> None:
        """A missing piece may have been set down against something larger, as a front row is at a scrum."""
        missing = [track for track in self._squad.tracks if track.vacant and self._long_hidden(track)]
        earlier, self._bulges = self._bulges, survey.bulges() if missing else []
        apart = [*self._strangers, *self.fixtures]
        places = [at for at in self._bulges if among(at, earlier) and not among(at, apart)]
        for piece in identify(view, self._in_turn(places, _MOST_BULGES), self._kinds, self._squad.in_view()):
            if piece.fix.plain and any(
                t.hidden and t.appearance is piece.fix.fit.appearance for t in missing
            ):
                self._account_for(view, piece.fix)

    def _is_piece(self, view: View, place: Point) -> bool:
        found = identify(view, [place], self._kinds, self._squad.in_view())
        fixes = [fix for piece in found for fix in (piece.fix, piece.otherwise) if fix and fix.plain]
        return any(self._account_for(view, fix) for fix in fixes)

    def _account_for(self, view: View, fix: Detection) -> bool:
        """A piece that turns up is one that went missing, if any did."""
        self._oust_overlapped(view, [Footprint(fix.apparent, fix.fit.appearance)])
        kin = self._kin(fix.fit.appearance)
        missing = [track for track in kin if track.hidden and (track.vacant or not track.resting)]
        if fix.fit.appearance.ball and self._on_pitch(fix.apparent):
            # It may have been lifted from where the scrummer now stands.
            missing += [track for track in kin if self._long_hidden(track)]
            missing += [track for track in kin if track.resting and not self._on_pitch(track.fix.apparent)]
        missing = missing or [track for track in kin if self._long_hidden(track) and _left(view, track)]
        if missing:
            nearest = min(missing, key=lambda track: math.dist(track.fix.apparent, fix.apparent))
            self._squad.found(view, nearest, fix)
            return True
        # One that is only covered may yet prove to be missing.
        return any(track.hidden for track in kin) or self._admit(view, fix)

    def _post_keepers(self) -> None:
        figures = [
            (track.piece.team, track.fix.apparent)
            for track in self._squad.tracks
            if track.piece.team and not (track.vacant and self._long_hidden(track))
        ]
        lined_up = self._roster.note_line_up(figures, self._team_size)
        for kind in self._kinds:
            if kind.team:
                self._roster.post_keeper(kind.team, self._kin(kind), lined_up=lined_up)

    def _admit(self, view: View, fix: Detection) -> bool:
        team, kin = fix.fit.appearance.team, self._kin(fix.fit.appearance)
        spare = not self._on_pitch(fix.apparent) and len(kin) >= fix.fit.appearance.count
        if spare or (team is None and kin):
            return False
        self._squad.add(view, BALL if team is None else self._roster.name(team, fix.apparent, kin), fix)
        return True

    def _kin(self, kind: Appearance) -> list[Track]:
        return [track for track in self._squad.tracks if track.appearance is kind]

    def _has_room_for(self, kind: Appearance) -> bool:
        """There is only one ball."""
        return not kind.ball or all(track.hidden for track in self._kin(kind))

    def _long_hidden(self, track: Track) -> bool:
        return track.hidden and self._taken_t - track.seen_t > _LONG_HIDDEN_S

    def _in_turn(self, waiting: Sequence[_T], most: int) -> list[_T]:
        """So many of them, and others at the next census."""
        first = self._turn * most % len(waiting) if len(waiting) > most else 0
        return [*waiting[first:], *waiting[:first]][:most]

    def _precedence(self, fix: Detection) -> tuple[bool, float]:
        x, y = fix.apparent
        return not self._on_pitch(fix.apparent), math.hypot(abs(x) - self._pitch.length_mm / 2, y)

    def _on_pitch(self, at: Point) -> bool:
        return self._pitch.beyond_mm(at) < _ON_THE_LINE_MM


def _left(view: View, track: Track) -> bool:
    window = Window(view, track.fix.apparent, track.appearance.zones.half)
    return window.vacancy(track.appearance, track.fix.apparent) > _MOSTLY_BARE


def _overlap(one: Footprint, other: Footprint) -> bool:
    touching_mm = (one.appearance.outline.short_mm + other.appearance.outline.short_mm) / 2
    return math.dist(one.apparent, other.apparent) < _OVERLAPPING * touching_mm
