"""How things stand, for whatever shows it. A board never changes: each is replaced by the next."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.live.settings import Settings
from referee.match.ports import Decision
from referee.match.transcript import Worded
from referee.rules import Prompt, State
from referee.table.geometry import Point
from referee.table.pieces import Layout, Piece, Team
from referee.table.table import Table
from referee.video.feed import FeedState, FeedStatus


@dataclass(frozen=True, slots=True)
class Ghost:
    """Where a piece is to go."""

    piece: Piece
    at: Point
    there: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchBoard:
    name: str
    """Its folder's."""
    table: Table
    names: Mapping[Team, str]
    state: State
    t: float
    """The match's time when this board was made. `state.clock.played_s(t)` is what the clock showed."""
    over: bool
    prompt: Prompt
    calls: tuple[Worded, ...]
    """The latest few that stand, oldest first."""
    question: Decision | None
    told: int
    """How many inputs there have been, by page or button, since this referee took up the match."""
    layout: Layout
    """As last seen, which is fresher than the state's."""
    ghosts: tuple[Ghost, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    version: int
    camera: FeedStatus
    settings: Settings
    table: Table | None
    """The one that the next match will be played on."""
    match: MatchBoard | None
    warnings: tuple[str, ...]
    """The latest few, oldest first."""

    @property
    def is_in_play(self) -> bool:
        return self.match is not None and not self.match.over and self.camera.state is not FeedState.ENDED
