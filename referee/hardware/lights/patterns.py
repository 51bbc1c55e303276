"""What is lit, as a pure function of the match and the time. Colour alone never tells two patterns apart."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from referee.hardware.lights.leds import COUNT, Lamp
from referee.hardware.lights.strip import AMBER, OFF, WHITE, Colour
from referee.rules import Call, CallKind, State, Trait
from referee.rules.engine import periods, shared_judges
from referee.rules.engine.phases import Interval, Loose, OpenPlay, OutOfStep, Restart
from referee.table import Team

BEAT_S = 0.25
"""Nothing changes between beats, so nothing flashes more than twice a second. Above three can cause fits."""
SLOW_BEATS = 4
"""A pattern that may go on for minutes changes only once a second."""
FEWEST_LEDS = 15
"""Two tips, five dots, and four a side, which is the least that can look dashed."""
SPACED_FROM_LEDS = 24
"""From this length there is room for gaps round the dots, which makes them easier to count."""
TEST_S = len(Lamp) * 2 * BEAT_S
"""Half a second for each LED, and so a second and a half for each of the strip's three colours."""

_TEAM_LAMPS = {Team.HOME: Lamp.HOME, Team.AWAY: Lamp.AWAY}


class LightMode(Enum):
    """The patterns."""

    NO_MATCH = auto()
    HAS_BALL = auto()
    LOOSE = auto()
    """The side is to gather; with no side, whoever plays the ball has it."""
    RESTART = auto()
    INTERVAL = auto()
    OVER = auto()
    PAUSED = auto()
    CANNOT_SEE = auto()
    # These last only a moment.
    SCORE = auto()
    WHISTLE = auto()


LIVE = frozenset({LightMode.HAS_BALL, LightMode.LOOSE})
MOMENT_S = {LightMode.SCORE: 3.0, LightMode.WHISTLE: 1.0}
"""Long enough to look up at, and over before the ball has been fetched."""


@dataclass(frozen=True, slots=True)
class Situation:
    """As much of the match as the lights show."""

    mode: LightMode
    team: Team | None = None
    """The side to play, the scorers or the winners."""
    count: int = 0
    """Touches or tackles used; at a restart, positioning flicks left."""
    counted: Team | None = None
    """Whose positioning flicks they are."""
    question: bool = False


def situation(state: State | None, question: bool) -> Situation:
    if state is None:
        return Situation(LightMode.NO_MATCH)
    if periods.is_over(state):
        return Situation(LightMode.OVER, periods.winner(state), question=question)
    if state.paused:
        return Situation(LightMode.PAUSED, question=question)
    if state.blind:
        return Situation(LightMode.CANNOT_SEE)
    return replace(_in_play(state), question=question)


def moment(call: Call) -> Situation | None:
    """The brief pattern for a score or a whistle. A question has none: its own light says that it waits."""
    if not call.sure:
        return None
    if call.team and (call.points or call.kind is CallKind.SHOOT_OUT_GOAL):
        return Situation(LightMode.SCORE, call.team)
    return Situation(LightMode.WHISTLE) if call.kind.has(Trait.FLASHED) else None


def lamps(now: Situation, t: float) -> frozenset[Lamp]:
    beat = int(t / BEAT_S)
    sides = [_TEAM_LAMPS[team] for team in Team if now.team in (team, None)]
    lit = {
        LightMode.NO_MATCH: [Lamp.COUNT_3],
        LightMode.HAS_BALL: [*sides, *COUNT[: now.count]],
        LightMode.LOOSE: [*sides, *COUNT[: now.count]],
        LightMode.RESTART: [*sides, Lamp.STOP, *COUNT[: now.count]],
        LightMode.INTERVAL: [*sides, Lamp.STOP],
        LightMode.OVER: [*sides, Lamp.STOP, *COUNT[::2]],
        LightMode.PAUSED: [Lamp.STOP, *COUNT[1::2]],
        LightMode.CANNOT_SEE: [Lamp.STOP if beat // SLOW_BEATS % 2 else Lamp.QUESTION],
        LightMode.SCORE: [*sides, COUNT[beat % len(COUNT)]],
        LightMode.WHISTLE: [Lamp.STOP] if beat % 2 else [Lamp.COUNT_3],
    }[now.mode]
    return frozenset(lit + [Lamp.QUESTION] * now.question)


def pixels(now: Situation, t: float, leds: int, colours: Mapping[Team, Colour]) -> list[Colour]:
    beat, colour = int(t / BEAT_S), colours[now.team] if now.team else WHITE
    match now.mode:
        case LightMode.SCORE:
            return [colour if (place - beat) % 3 == 0 else OFF for place in range(leds)]
        case LightMode.WHISTLE:
            return [AMBER if (place + beat) % 2 else OFF for place in range(leds)]
        case LightMode.CANNOT_SEE:
            half = beat // SLOW_BEATS % 2
            return [AMBER if 2 * place // leds == half else OFF for place in range(leds)]
    tip = [WHITE if now.question else OFF] * max(leds // 15, 1)
    middle = _dots(now, colours, spaced=leds >= SPACED_FROM_LEDS)
    side, spare = divmod(leds - 2 * len(tip) - len(middle), 2)
    home, away = (_side(now, team, side, colours) for team in Team)
    return [*tip, *home, *middle, *[OFF] * spare, *reversed(away), *tip]


def lamps_on_test(elapsed_s: float) -> frozenset[Lamp]:
    """The LED that is lit in the test. Each comes in its order on the panel, so that crossed wires show."""
    return frozenset({list(Lamp)[int(len(Lamp) * elapsed_s / TEST_S)]})


def pixels_on_test(elapsed_s: float, leds: int) -> list[Colour]:
    return [((255, 0, 0), (0, 255, 0), (0, 0, 255))[int(3 * elapsed_s / TEST_S)]] * leds


def _in_play(state: State) -> Situation:
    phase, tackles = state.phase, state.ledger.tackles
    # Play that has been called back is stopped until the pieces are in their places, or it goes on anyway.
    called_back = any(state.ledger.to_put_back.values())
    live = LightMode.LOOSE if isinstance(phase, Loose) else LightMode.HAS_BALL
    mode = LightMode.RESTART if called_back else live
    match phase:
        case Interval():
            return Situation(LightMode.INTERVAL)
        case OutOfStep():
            return Situation(LightMode.LOOSE)
        case Restart() if phase.kind is CallKind.PLAY_THE_BALL:
            return Situation(LightMode.RESTART, phase.team, tackles)
        case Restart():
            return Situation(LightMode.RESTART, phase.team, *shared_judges.to_position(state.scene_at(0.0)))
        case OpenPlay():
            dribble = phase.dribble if state.rules.shows_touches else None
            return Situation(mode, phase.team, dribble.touches if dribble else 0)
        case _:
            return Situation(mode, phase.team, tackles)


def _side(now: Situation, team: Team, length: int, colours: Mapping[Team, Colour]) -> list[Colour]:
    """From the tip inwards."""
    own, theirs = colours[team], now.team is team.opponents
    match now.mode:
        case LightMode.NO_MATCH:
            return [OFF] * length
        case LightMode.PAUSED:
            return [OFF] * (length // 2) + [AMBER] * (length - length // 2)
        case LightMode.RESTART if theirs:
            return _dashed(AMBER, length)
        case _ if theirs:
            return [OFF] * length
        case LightMode.LOOSE:
            return _dashed(own, length)
        case _:
            return [own] * length


def _dashed(colour: Colour, length: int) -> list[Colour]:
    return [OFF if place % 2 else colour for place in range(length)]


def _dots(now: Situation, colours: Mapping[Team, Colour], spaced: bool) -> list[Colour]:
    colour = colours[now.counted] if now.counted else WHITE
    dots = [colour if place < now.count else OFF for place in range(len(COUNT))]
    if now.mode is LightMode.NO_MATCH:
        dots = [WHITE] * len(COUNT)
    elif now.mode is LightMode.OVER:
        dots = _dashed(WHITE, len(COUNT))
    return [OFF, *(pixel for dot in dots for pixel in (dot, OFF))] if spaced else dots
