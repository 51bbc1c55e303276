"""Counts the pieces on a calibrated table, to find where setting up ends and the match begins."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from referee.table import BALL, Point, Side, Team
from referee.table.line_up import home_end_of, is_lined_up
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.stillness import Thumbnail
from referee.vision.tracker import Tracker
from referee.vision.tracking.lifecycle import OPENING_S

EVERY_S = 0.4
"""Players stand back from a line-up for at least twice this."""

_WHOLE = 0.8
"""The share of a team that must be in view. Hands hide a few, and a keeper may not be counted."""
_KEEPERS = 1
"""A team may have so many more figures than the table file has portraits of."""
_FEWEST_PIECES = 2
"""Something lying on the cloth may pass for one."""
_ON_THE_SPOT_MM = 25.0
_UNMOVED_MM = 8.0
"""A hand's shadow shifts a figure by less."""

KNOCK_ABOUT_S = 180.0
"""Whole teams that have been mixed for so long are playing the match, whose kick-off was not filmed."""


@dataclass(frozen=True, slots=True)
class PieceCount:
    """What stands on the pitch in one picture."""

    t: float
    figures: dict[Team, list[Point]]
    ball: Point | None
    team_sizes: dict[Team, int]
    """As the table file has them."""
    clarity: float
    """How much the pieces look as the table file has them: about 0.9 at best."""

    @classmethod
    def of(cls, frame: Frame, table: Table, tracker: Tracker) -> PieceCount:
        tracker.see(replace(frame, after_break=True))
        pieces = tracker.see(replace(frame, t=frame.t + OPENING_S, after_break=False)).pieces
        places = {piece: seen.position.at for piece, seen in pieces.items()}
        on_pitch = {piece: at for piece, at in places.items() if table.pitch.beyond_mm(at) < 0}
        figures = {team: [at for piece, at in on_pitch.items() if piece.team is team] for team in Team}
        sizes = {team: len(kit.portraits) for team, kit in table.kits.items()}
        return cls(frame.t, figures, places.get(BALL), sizes, tracker.clarity)

    @property
    def whole(self) -> bool:
        """Whether both teams are there."""
        return all(len(self.figures[team]) >= _WHOLE * size for team, size in self.team_sizes.items())

    @property
    def shows_pieces(self) -> bool:
        return sum(map(len, self.figures.values())) >= _FEWEST_PIECES

    @property
    def in_halves(self) -> bool:
        """Whether the teams stand in opposite halves: either way round, since this may be the second half."""
        return home_end_of((team, at) for team in Team for at in self.figures[team]) is not None

    @property
    def ball_is_away(self) -> bool:
        return self.ball is not None and math.hypot(*self.ball) > _ON_THE_SPOT_MM

    @property
    def lined_up(self) -> bool:
        return self.whole and self.in_halves and self.ball is not None and not self.ball_is_away

    def adds_nothing_to(self, earlier: PieceCount) -> bool:
        return all(earlier._has(team, at) for team, places in self.figures.items() for at in places)

    def stays_mixed_until(self, later: PieceCount) -> bool:
        """Whether the figures that stand in both counts rule out a line-up, wherever the rest have been."""

        def could_be_in(end: Side, team: Team) -> bool:
            astray = sum(end * at.x < -_UNMOVED_MM and later._has(team, at) for at in self.figures[team])
            size = max(self.team_sizes[team] + _KEEPERS, len(self.figures[team]), len(later.figures[team]))
            return is_lined_up(size - astray, astray)

        return not any(could_be_in(end, Team.HOME) and could_be_in(end.opposite, Team.AWAY) for end in Side)

    def _has(self, team: Team, at: Point) -> bool:
        return any(math.dist(at, place) < _UNMOVED_MM for place in self.figures[team])


class PieceCounter:
    """Counts the pieces on one table. A picture in which nothing has changed is not counted again."""

    def __init__(self, table: Table) -> None:
        self._table, self._tracker = table, Tracker(table)
        self._last: tuple[Thumbnail, PieceCount] | None = None

    def count(self, frame: Frame) -> PieceCount:
        thumbnail = Thumbnail.of(frame)
        if self._last is None or thumbnail.changed(self._last[0]).any():
            self._last = thumbnail, PieceCount.of(frame, self._table, self._tracker)
        return replace(self._last[1], t=frame.t)

    def counts(self, frames: Iterable[Frame]) -> Iterator[PieceCount]:
        """A few a second."""
        due_t = -math.inf
        for frame in frames:
            if frame.t >= due_t:
                due_t = frame.t + EVERY_S
                yield self.count(frame)


def line_up_t(counted: Iterable[PieceCount]) -> float | None:
    """When the teams came to stand as they did when the ball first left the spot. None if they never did."""
    kept = latest = None
    mixed_s = 0.0
    for count in counted:
        mixed_s += EVERY_S * (count.whole and not count.in_halves)
        if count.lined_up:
            if latest and count.adds_nothing_to(latest):
                # It has lasted, so no figure in it was on its way to the ball.
                kept = latest
            else:
                latest = count
        elif (latest and count.ball_is_away) or mixed_s > KNOCK_ABOUT_S:
            break
    found = kept or latest
    return found.t if found else None
