"""A match's statistics, from one pass over its record, in each game's own words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from referee.events import Settled
from referee.match.event_log import Step
from referee.match.history import History
from referee.output.stats.counts import Count, count_calls, count_flicks
from referee.output.stats.figures import HeatMap, Row, Statistics, Unit, turned
from referee.output.stats.shots_and_passes import count_football, count_rugby, kick_at_goal, shot_of
from referee.output.stats.turns import Turns, is_in_play
from referee.rules import RuleSet, State
from referee.rules.engine.phases import Carrying, Loose, Phase, SetPiece
from referee.rules.wording import capitalised
from referee.table import BALL, FootballPitch, Layout, Pitch, Point, Team

_ONLY_IF_ANY = {Count.YELLOW_CARDS, Count.ORANGE_CARDS, Count.RED_CARDS, Count.LINE_OUTS, Count.LINE_OUTS_WON}
"""Some rule sets have no such thing."""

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


def statistics(history: History) -> Statistics:
    """The statistics of the match as it now stands, after every correction."""
    pitch = history.table.pitch
    spells, followed = Spells(pitch, history.start_t), Turns()
    for step in history.steps():
        spells.follow(step)
        followed.follow(step)
    turns = followed.finished()
    plays = [turn for turn in turns if turn.is_play and not turn.is_put_back]
    standing = [each.call for each in history.counted]
    counts = Counter(count_flicks(turns)) + Counter(count_calls(standing))
    if isinstance(pitch, FootballPitch):
        counts.update(count_football(plays, pitch))
        shots = [shot_of(turn, pitch) for turn in plays]
    else:
        counts.update(count_rugby(plays))
        shots = [kick_at_goal(turn) for turn in plays]
    return Statistics(
        rows=tuple(rows(history.rules, spells, counts)),
        shots=tuple(filter(None, shots)),
        ball_heat=spells.ball.heat_map(),
        figure_heat={team: grid.heat_map() for team, grid in spells.figures.items()},
        duration_s=history.end_t - history.start_t,
        in_play_s=spells.in_play_s,
        unseen_s=sum(stretch.to_t - stretch.from_t for stretch in history.unseen),
        open_questions=sum(each.is_open for each in history.calls),
        corrected_calls=sum(call.amends is not None for call in standing),
    )


def rows(rules: RuleSet, spells: Spells, counts: Counter[tuple[Count, Team]]) -> Iterator[Row]:
    held_s = spells.possession_s
    yield Row("possession", "The ball", "Possession", Unit.PERCENT, *_shares(held_s))
    yield Row(
        "possession_time", "The ball", "Time in possession", Unit.SECONDS, *(held_s[team] for team in Team)
    )
    yield Row("territory", "The ball", "Territory", Unit.PERCENT, *_shares(spells.territory_s))
    for count in Count:
        home, away = (counts[count, team] for team in Team)
        if rules.game in count.games and (home or away or count not in _ONLY_IF_ANY):
            term = count.kind and rules.terms.get(count.kind)
            label = f"{capitalised(term)}s" if term else count.label
            yield Row(count.name.lower(), count.heading, label, Unit.COUNT, home, away)


def _shares(seconds: Mapping[Team, float]) -> tuple[float, float]:
    total_s = sum(seconds.values())
    if not total_s:
        return 0.0, 0.0
    return 100 * seconds[Team.HOME] / total_s, 100 * seconds[Team.AWAY] / total_s


def _is_held(phase: Phase) -> bool:
    """In rugby a loose ball is nobody's, unless it is a pass that has still to be gathered."""
    return phase.from_pass if isinstance(phase, Loose) else not isinstance(phase, SetPiece)


def _cell(place_mm: float, span_mm: float, cells: int) -> int:
    """A ball on the line is in play though its centre is off the pitch."""
    return min(max(int((place_mm / span_mm + 0.5) * cells), 0), cells - 1)
