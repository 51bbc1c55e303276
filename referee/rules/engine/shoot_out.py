"""F5, F7, S48: the tally of a shoot-out."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.rules.calls import CallKind
from referee.rules.engine.phases import Phase, Restart, SetPiece, awaits
from referee.table import FootballPitch, Point, Side, Team

SHOTS = 5
INSIDE_MM = 16.0
"""From the middle of the shooting line to a spot on which the largest ball is wholly inside it."""


class Shot(NamedTuple):
    """One shot that has been taken."""

    team: Team
    scored: bool


def taken(shots: Sequence[Shot], team: Team) -> int:
    return sum(shot.team is team for shot in shots)


def goals(shots: Sequence[Shot], team: Team) -> int:
    return shots.count(Shot(team, True))


def winner(shots: Sequence[Shot]) -> Team | None:
    """The side that can no longer be caught."""
    each = max(SHOTS, *(taken(shots, team) for team in Team))
    for team in Team:
        if goals(shots, team) > goals(shots, team.opponents) + each - taken(shots, team.opponents):
            return team
    return None


def has_a_shot(shots: Sequence[Shot], team: Team) -> bool:
    return taken(shots, team) < SHOTS or taken(shots, team) <= taken(shots, team.opponents)


def evenly_across(pitch: FootballPitch) -> list[float]:
    """F5: how far across the pitch each spot is."""
    return [pitch.width_mm * ((shot + 1) / (SHOTS + 1) - 0.5) for shot in range(SHOTS)]


def next_shot(
    pitch: FootballPitch,
    shots: Sequence[Shot],
    first: Team,
    alternate: bool,
    end: Side,
    across: Sequence[float],
) -> Restart:
    """The restart for the next shot. Whoever did shoot first goes on shooting first."""
    first = shots[0].team if shots else first
    ahead = taken(shots, first) > taken(shots, first.opponents)
    team = first.opponents if ahead and (alternate or taken(shots, first) >= SHOTS) else first
    y = across[taken(shots, team) % SHOTS]
    return Restart(team, CallKind.SHOOT_OUT, Point(pitch.shooting_lines[end].middle_mm + end * INSIDE_MM, y))


def is_shoot_out(phase: Phase) -> bool:
    return awaits(phase.restart if isinstance(phase, SetPiece) else phase, CallKind.SHOOT_OUT)
