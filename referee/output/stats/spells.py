"""Who had the ball and where everything stood, weighted by time."""

from collections import defaultdict

from referee.events import Settled
from referee.match.event_log import Step
from referee.output.stats.figures import HeatMap, turned
from referee.output.stats.turns import is_in_play
from referee.rules import State
from referee.rules.engine.phases import Carrying, Loose, Phase, SetPiece
from referee.table.geometry import Point
from referee.table.markings import Pitch
from referee.table.pieces import BALL, Layout, Team

COLUMNS = 24
"""On a full-size pitch this makes a cell about two bases across."""


class Grid:
    """The time spent in each cell of the pitch."""

    def __init__(self, pitch: Pitch) -> None:
        self._pitch = pitch
        self._rows = round(COLUMNS * pitch.width_mm / pitch.length_mm)
        self._seconds: defaultdict[tuple[int, int], float] = defaultdict(float)

    def add(self, at: Point, seconds: float) -> None:
        pitch = self._pitch
        self._seconds[_cell(at.y, pitch.width_mm, self._rows), _cell(at.x, pitch.length_mm, COLUMNS)] += (
            seconds
        )

    def heat_map(self) -> HeatMap:
        seconds = (
            tuple(self._seconds[row, column] for column in range(COLUMNS)) for row in range(self._rows)
        )
        return HeatMap(self._pitch.length_mm, self._pitch.width_mm, tuple(seconds))


class Spells:
    """Adds up possession, territory and the heat maps, step by step. Only time in play counts."""

    def __init__(self, pitch: Pitch, start_t: float) -> None:
        self.in_play_s = 0.0
        self.possession_s = dict.fromkeys(Team, 0.0)
        self.territory_s = dict.fromkeys(Team, 0.0)
        self.ball = Grid(pitch)
        self.figures = {team: Grid(pitch) for team in Team}
        self._t = start_t

    def follow(self, step: Step) -> None:
        # An event that a hand hid is told late, and time must not be counted twice for it.
        seconds = max(step.happening.t - self._t, 0.0)
        self._t += seconds
        if seconds and is_in_play(step.before):
            # What is slowing to rest spends most of its time near where it stops.
            layout = step.happening.after if isinstance(step.happening, Settled) else step.before.layout
            self._spend(step.before, layout, seconds)

    def _spend(self, state: State, layout: Layout, seconds: float) -> None:
        self.in_play_s += seconds
        if _is_held(state.phase):
            self.possession_s[state.phase.team] += seconds
        marker = state.phase.carrier if isinstance(state.phase, Carrying) else BALL
        for piece, position in layout.items():
            at = turned(position.at, state.home_attacks)
            if piece == marker:
                self.ball.add(at, seconds)
                self.territory_s[Team.HOME if at.x > 0 else Team.AWAY] += seconds
            if piece.team and not piece.keeper and state.pitch.beyond_mm(at) <= 0:
                self.figures[piece.team].add(at, seconds)


def _is_held(phase: Phase) -> bool:
    """In rugby a loose ball is nobody's, unless it is a pass that has still to be gathered."""
    return phase.from_pass if isinstance(phase, Loose) else not isinstance(phase, SetPiece)


def _cell(place_mm: float, span_mm: float, cells: int) -> int:
    """A ball on the line is in play though its centre is off the pitch."""
    return min(max(int((place_mm / span_mm + 0.5) * cells), 0), cells - 1)
