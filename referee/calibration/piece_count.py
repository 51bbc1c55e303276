"""Counts the pieces on a calibrated table, to find where setting up ends and the match begins."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from referee.table import BALL, Point, Team
from referee.table.line_up import home_end_of
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.stillness import Thumbnail
from referee.vision.tracker import Tracker
from referee.vision.tracking.lifecycle import OPENING_S

EVERY_S = 0.4
"""Players stand back from a line-up for at least twice this."""

_WHOLE = 0.8
"""The share of a team that must be in view. Hands hide a few, and a keeper may not be counted."""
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
    whole: bool
    """Both teams are there."""
    clarity: float
    """How much the pieces look as the table file has them: about 0.9 at best."""

    @classmethod
    def of(cls, frame: Frame, table: Table, tracker: Tracker) -> PieceCount:
        tracker.see(replace(frame, after_break=True))
        pieces = tracker.see(replace(frame, t=frame.t + OPENING_S, after_break=False)).pieces
        places = {piece: seen.position.at for piece, seen in pieces.items()}
        on_pitch = {piece: at for piece, at in places.items() if table.pitch.beyond_mm(at) < 0}
        figures = {team: [at for piece, at in on_pitch.items() if piece.team is team] for team in Team}
        whole = all(len(figures[team]) >= _WHOLE * len(kit.portraits) for team, kit in table.kits.items())
        return cls(frame.t, figures, places.get(BALL), whole, tracker.clarity)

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
        return all(
            any(math.dist(at, before) < _UNMOVED_MM for before in earlier.figures[team])
            for team, places in self.figures.items()
            for at in places
        )


def piece_counts(frames: Iterable[Frame], table: Table) -> Iterator[PieceCount]:
    """A few counts a second. A picture in which nothing has changed is not counted again."""
    tracker, due_t = Tracker(table), -math.inf
    last: tuple[Thumbnail, PieceCount] | None = None
    for frame in frames:
        if frame.t >= due_t:
            due_t, thumbnail = frame.t + EVERY_S, Thumbnail.of(frame)
            if last is None or thumbnail.changed(last[0]).any():
                last = thumbnail, PieceCount.of(frame, table, tracker)
            yield replace(last[1], t=frame.t)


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
