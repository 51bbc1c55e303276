"""How things stand, for whatever shows it. A board never changes: each is replaced by the next."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.app.live.pictures import MatchPictures
from referee.app.live.replay import InstantReplay
from referee.match.ports import Decision
from referee.match.scoresheet import Worded
from referee.rules import CallKind, Prompt, State
from referee.rules.engine.phases import Interval, awaits
from referee.rules.engine.shared_judges import BY_EYE_MM
from referee.store.settings import Settings
from referee.table import BALL, Axis, Layout, Measured, Piece, Point, Side, Team
from referee.table.table import Table
from referee.video.feed import FeedState, FeedStatus

NEAR_MM = 40.0
"""A ghost whose piece has gone further off than this was not needed after all."""
CORNER_MM = 30.0
"""A corner's spot is the flag, but the ball may be anywhere in the quarter circle, which is about an inch."""


@dataclass(frozen=True, slots=True)
class Ghost:
    """Where a piece is to go."""

    piece: Piece
    at: Point
    there: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchBoard:
    """How the match at the table stands."""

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
    on_show: Worded | None
    """The call that Other team and Play on would act on, or the notice that stands in their way."""
    question: Decision | None
    told: int
    """How many inputs there have been, by page or button, since this referee took up the match."""
    layout: Layout
    """As last seen, which is fresher than the state's."""
    ghosts: tuple[Ghost, ...]
    is_holding_back: bool
    """It is an assistant with a call that nobody has asked for, so nothing may show whose turn it is."""
    opinion: str | None
    """The answer to "ref?", until the next flick."""
    replay: InstantReplay | None
    pictures: MatchPictures
    """Where to get the pictures of its calls and its replay."""

    @property
    def played_until_t(self) -> float:
        """The match's time of the latest play: now, or the whistle if that has gone."""
        phase = self.state.phase
        return phase.whistle_t if isinstance(phase, Interval) else self.t


@dataclass(frozen=True, slots=True)
class VideoStatus:
    """How filming is doing."""

    most_fps: float = math.inf
    dropped: int = 0
    """Frames that this evening's videos, and this match's replays, should have had."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    """How the camera, the settings and any match stand."""

    version: int
    camera: FeedStatus
    video: VideoStatus
    settings: Settings
    table: Table | None
    """The one that the next match will be played on, at the size of the camera's pictures."""
    match: MatchBoard | None
    warnings: tuple[str, ...]
    """The latest few, oldest first."""

    @property
    def is_in_play(self) -> bool:
        return self.match is not None and not self.match.over and self.camera.state is not FeedState.ENDED


class Ghosts:
    """Follows where pieces are to go. A ghost stays, to show an arrival, until the ball is played."""

    def __init__(self) -> None:
        self._places: dict[Piece, Point] = {}
        self._since_t = -math.inf

    def follow(self, state: State, next_up: Prompt) -> tuple[Ghost, ...]:
        if state.ledger.since_t != self._since_t:
            self._places, self._since_t = {}, state.ledger.since_t
        if state.paused or state.blind:
            return ()  # Nothing is asked for just now, which is not to say that it has been done.
        wanted = {place.piece: place.at for place in next_up.places}
        self._places |= wanted
        ghosts = []
        for piece, at in self._places.items():
            off_mm = math.dist(state.layout[piece].at, at) if piece in state.layout else math.inf
            if piece in wanted or off_mm < NEAR_MM:
                leeway_mm = CORNER_MM if piece == BALL and awaits(state.phase, CallKind.CORNER) else BY_EYE_MM
                ghosts.append(Ghost(piece, at, there=piece not in wanted or off_mm <= leeway_mm))
        return tuple(ghosts)


@dataclass(frozen=True, slots=True)
class Measurements:
    """What the Measure button shows."""

    gaps_mm: dict[Piece, Measured]
    """From each base to the ball."""
    offside_x_mm: float | None
    """For the side to play: a figure with any of its base beyond this is in an offside position."""
    attackers: Team
    towards: Side


def measure(match: MatchBoard) -> Measurements:
    state = replace(match.state, layout=match.layout)
    scene = state.scene_at(0.0)
    attackers, towards, ball = scene.flick.team, scene.forward, scene.layout.get(BALL)
    if ball is None:
        return Measurements({}, None, attackers, towards)
    edges = [ball.edge(Axis.X, towards), *state.rules.offside_limits(scene, ball.at)]
    gaps = {piece: figure.gap(ball) for piece, figure in scene.layout.items() if piece != BALL}
    return Measurements(gaps, towards * max(edge.value for edge in edges), attackers, towards)
