"""What each figure is called, and which of a team is its keeper.

Vision is not told of half-time. The teams have changed ends when they stand lined up the other way round.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from referee.table.geometry import Point, Side
from referee.table.markings import Area, FootballPitch, Pitch
from referee.table.pieces import Piece, Team
from referee.vision.tracking.track import Track

_LINED_UP = 0.9
"""The share of a team in one half. It allows one stray in eleven, such as the figure that kicks off."""
_FEWEST = 0.5
"""A line-up is more than this share of the team. A few figures can stand anywhere by chance."""
_BEHIND_MM = 22.0
"""Of two figures in a goal area, the keeper is the one that is a base's width nearer the goal line."""
_SAME_BASE_MM = 11.0
"""The middles of two bases cannot be nearer than this."""


class Roster:
    def __init__(self, pitch: Pitch, home_end: Side) -> None:
        self._pitch = pitch
        self.ends = {Team.HOME: home_end, Team.AWAY: home_end.opposite}
        """The end that each team defends."""
        self.on_own_base: dict[Team, Point] = {}
        """Where each keeper appears that is followed by a look of his own, and so has no track."""

    def note_line_up(self, figures: Sequence[tuple[Team, Point]], team_size: int) -> bool:
        """Whether the teams stand in opposite halves. If so, those are the ends that they defend."""
        halves = {
            team: [Side.of(at.x) for own, at in figures if own is team and self._pitch.beyond_mm(at) < 0]
            for team in Team
        }
        for home in Side:
            ends = {Team.HOME: home, Team.AWAY: home.opposite}
            if all(_lined_up(halves[team], end, team_size) for team, end in ends.items()):
                self.ends = ends
                return True
        return False

    def name(self, team: Team, at: Point, kin: Sequence[Track]) -> Piece:
        """For a figure that is new to its team."""
        if self._may_keep(team, at) and not any(track.piece.keeper for track in kin):
            return keeper_of(team)
        return _outfielder(team, kin)

    def post_keeper(self, team: Team, kin: Sequence[Track], *, lined_up: bool) -> None:
        """Give the keeper's name to the figure in goal, if it has strayed to another while hands hid both."""
        if not isinstance(self._pitch, FootballPitch):
            return
        end, areas = self.ends[team], self._pitch.penalty_areas
        keeper = next((track for track in kin if track.piece.keeper), None)
        in_goal = [track for track in kin if track.standing and self._in_goal_area(team, track.apparent)]
        heir = max(in_goal, key=lambda track: end * track.apparent.x, default=None)
        if keeper is None:
            # In open play it would be a defender, in front of a keeper on a base of its own.
            if heir and lined_up and self._may_keep(team, heir.apparent):
                heir.piece = keeper_of(team)
            return
        at = keeper.apparent
        if heir is None:
            in_a_box = any(_within(areas[side], side, at) for side in Side)
            if lined_up and not in_a_box and all(track.standing for track in kin):
                keeper.piece = _outfielder(team, kin)
            return
        outranked = not self._in_goal_area(team, at) or end * (heir.apparent.x - at.x) > _BEHIND_MM
        misplaced = outranked if lined_up else not _within(areas[end], end, at)
        # A name that leapt in mid-run would look like a flick.
        if misplaced and (keeper.resting or keeper.hidden):
            keeper.piece, heir.piece = heir.piece, keeper.piece

    def _may_keep(self, team: Team, at: Point) -> bool:
        """A figure beside a keeper on his own base is a defender. One in his very place is that keeper."""
        return self._in_goal_area(team, at) and math.dist(at, self.on_own_base.get(team, at)) < _SAME_BASE_MM

    def _in_goal_area(self, team: Team, at: Point) -> bool:
        end = self.ends[team]
        return isinstance(self._pitch, FootballPitch) and _within(self._pitch.goal_areas[end], end, at)


def _lined_up(halves: Sequence[Side], end: Side, team_size: int) -> bool:
    return halves.count(end) > _FEWEST * team_size and halves.count(end) >= _LINED_UP * len(halves)


def _within(area: Area, end: Side, at: Point) -> bool:
    """Or behind it, in the goal."""
    return end * at.x > abs(area.front.middle_mm) and abs(at.y) < abs(area.sides[Side.of(at.y)].middle_mm)


def keeper_of(team: Team) -> Piece:
    return Piece(f"{team}-keeper", team, keeper=True)


def _outfielder(team: Team, kin: Sequence[Track]) -> Piece:
    taken = {track.piece for track in kin}
    return next(piece for n in itertools.count(1) if (piece := Piece(f"{team}-{n}", team)) not in taken)
