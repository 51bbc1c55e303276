"""What is lit, as a pure function of the situation and the time. Colour alone never tells two apart.

The strip reads like the panel of LEDs: home's side, five dots for counting, and away's side. Its tips are
for questions.
"""

from collections.abc import Mapping

from referee.hardware.lights.colours import AMBER, OFF, WHITE, Colour
from referee.hardware.lights.leds import COUNT, Lamp
from referee.hardware.lights.situation import Mode, Situation
from referee.table.pieces import Team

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


def lamps(now: Situation, t: float) -> frozenset[Lamp]:
    beat = int(t / BEAT_S)
    sides = [_TEAM_LAMPS[team] for team in Team if now.team in (team, None)]
    lit = {
        Mode.NO_MATCH: [Lamp.COUNT_3],
        Mode.HAS_BALL: [*sides, *COUNT[: now.count]],
        Mode.LOOSE: [*sides, *COUNT[: now.count]],
        Mode.RESTART: [*sides, Lamp.STOP, *COUNT[: now.count]],
        Mode.INTERVAL: [*sides, Lamp.STOP],
        Mode.OVER: [*sides, Lamp.STOP, *COUNT[::2]],
        Mode.PAUSED: [Lamp.STOP, *COUNT[1::2]],
        Mode.CANNOT_SEE: [Lamp.STOP if beat // SLOW_BEATS % 2 else Lamp.QUESTION],
        Mode.SCORE: [*sides, COUNT[beat % len(COUNT)]],
        Mode.WHISTLE: [Lamp.STOP] if beat % 2 else [Lamp.COUNT_3],
    }[now.mode]
    return frozenset(lit + [Lamp.QUESTION] * now.question)


def pixels(now: Situation, t: float, leds: int, colours: Mapping[Team, Colour]) -> list[Colour]:
    beat, colour = int(t / BEAT_S), colours[now.team] if now.team else WHITE
    match now.mode:
        case Mode.SCORE:
            return [colour if (place - beat) % 3 == 0 else OFF for place in range(leds)]
        case Mode.WHISTLE:
            return [AMBER if (place + beat) % 2 else OFF for place in range(leds)]
        case Mode.CANNOT_SEE:
            half = beat // SLOW_BEATS % 2
            return [AMBER if 2 * place // leds == half else OFF for place in range(leds)]
    tip = [WHITE if now.question else OFF] * max(leds // 15, 1)
    middle = _dots(now, colours, spaced=leds >= SPACED_FROM_LEDS)
    side, spare = divmod(leds - 2 * len(tip) - len(middle), 2)
    home, away = (_side(now, team, side, colours) for team in Team)
    return [*tip, *home, *middle, *[OFF] * spare, *reversed(away), *tip]


def _side(now: Situation, team: Team, length: int, colours: Mapping[Team, Colour]) -> list[Colour]:
    """From the tip inwards."""
    own, theirs = colours[team], now.team is team.opponents
    match now.mode:
        case Mode.NO_MATCH:
            return [OFF] * length
        case Mode.PAUSED:
            return [OFF] * (length // 2) + [AMBER] * (length - length // 2)
        case Mode.RESTART if theirs:
            return _dashed(AMBER, length)
        case _ if theirs:
            return [OFF] * length
        case Mode.LOOSE:
            return _dashed(own, length)
        case _:
            return [own] * length


def _dashed(colour: Colour, length: int) -> list[Colour]:
    return [OFF if place % 2 else colour for place in range(length)]


def _dots(now: Situation, colours: Mapping[Team, Colour], spaced: bool) -> list[Colour]:
    colour = colours[now.counted] if now.counted else WHITE
    dots = [colour if place < now.count else OFF for place in range(len(COUNT))]
    if now.mode is Mode.NO_MATCH:
        dots = [WHITE] * len(COUNT)
    elif now.mode is Mode.OVER:
        dots = _dashed(WHITE, len(COUNT))
    return [OFF, *(pixel for dot in dots for pixel in (dot, OFF))] if spaced else dots


def lamps_on_test(elapsed_s: float) -> frozenset[Lamp]:
    """Each in its order on the panel, so that crossed wires show."""
    return frozenset({list(Lamp)[int(len(Lamp) * elapsed_s / TEST_S)]})


def pixels_on_test(elapsed_s: float, leds: int) -> list[Colour]:
    return [((255, 0, 0), (0, 255, 0), (0, 0, 255))[int(3 * elapsed_s / TEST_S)]] * leds
