"""What each figure is called, and which of a team is its keeper.

Vision is not told of half-time. The teams have changed ends when they stand lined up the other way round.
"""

import itertools
import math
from collections.abc import Sequence

from referee.table import Area, FootballPitch, Piece, Pitch, Point, Side, Team, keeper_of
from referee.table.line_up import home_end_of
from referee.vision.tracking.track import Track

_BEHIND_MM = 22.0
"""Of two figures in a goal area, the keeper is the one that is a base's width nearer the goal line."""
_SAME_BASE_MM = 11.0
"""The middles of two bases cannot be nearer than this."""


class Roster:
    """Names the figures, and is the one place in vision and events that works out which end is home's."""

    def __init__(self, pitch: Pitch, home_end: Side) -> None:
        self._pitch = pitch
        self.home_end = home_end
        """The end that home defends. Every `Sighting` reports it, so no later stage works it out."""
        self.on_own_base: dict[Team, Point] = {}
        """Where each keeper appears that is followed by a look of his own, and so has no track."""

    def end_of(self, team: Team) -> Side:
        """The end that a team defends."""
        return self.home_end if team is Team.HOME else self.home_end.opposite

    def note_line_up(self, figures: Sequence[tuple[Team, Point]], team_size: int) -> bool:
        """Whether the teams stand in opposite halves. If so, those are the ends that they defend."""
        on_pitch = [(team, at) for team, at in figures if self._pitch.beyond_mm(at) < 0]
        home_end = home_end_of(on_pitch, team_size)
        self.home_end = home_end or self.home_end
        return home_end is not None

    def name(self, team: Team, at: Point, kin: Sequence[Track]) -> Piece:
        """The name for a figure that is new to its team."""
        if self._may_keep(team, at) and not any(track.piece.keeper for track in kin):
            return keeper_of(team)
        return _outfielder(team, kin)

    def post_keeper(self, team: Team, kin: Sequence[Track], *, lined_up: bool) -> None:
        """Give the keeper's name to the figure in goal, if it has strayed to another while hands hid both."""
        if not isinstance(self._pitch, FootballPitch):
            return
        end, areas = self.end_of(team), self._pitch.penalty_areas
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
        """Whether a figure there may be the keeper. One beside a keeper on his own base is a defender."""
        return self._in_goal_area(team, at) and math.dist(at, self.on_own_base.get(team, at)) < _SAME_BASE_MM

    def _in_goal_area(self, team: Team, at: Point) -> bool:
        end = self.end_of(team)
        return isinstance(self._pitch, FootballPitch) and _within(self._pitch.goal_areas[end], end, at)


def _within(area: Area, end: Side, at: Point) -> bool:
    """Whether a point is in that area, or behind it in the goal."""
    return end * at.x > abs(area.front.middle_mm) and abs(at.y) < abs(area.sides[Side.of(at.y)].middle_mm)


def _outfielder(team: Team, kin: Sequence[Track]) -> Piece:
    taken = {track.piece for track in kin}
    return next(piece for n in itertools.count(1) if (piece := Piece(f"{team}-{n}", team)) not in taken)
