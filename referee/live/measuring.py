"""Measurements that the players ask for."""

from dataclasses import dataclass, replace
from typing import Any

from referee.live.board import MatchBoard
from referee.rules.football.offside import second_last_defender
from referee.rules.judging import Scene
from referee.rules.phases import Phase
from referee.table.geometry import Axis, Measured, Side
from referee.table.markings import FootballPitch
from referee.table.pieces import BALL, Piece, Team


@dataclass(frozen=True, slots=True)
class Measurements:
    gaps_mm: dict[Piece, Measured]
    """From each base to the ball."""
    offside_x_mm: float | None
    """For the side to play: a figure with any of its base beyond this is in an offside position."""
    attackers: Team
    towards: Side


def measure(match: MatchBoard) -> Measurements:
    state = replace(match.state, layout=match.layout)
    scene: Scene[Any, Phase] = state.scene(state.stand_in(0.0))
    attackers, towards, ball = scene.flick.team, scene.forward, scene.layout.get(BALL)
    if ball is None:
        return Measurements({}, None, attackers, towards)
    edges = [ball.edge(Axis.X, towards)]
    if isinstance(state.pitch, FootballPitch):
        edges.append(state.pitch.shooting_lines[towards].far_edge(ball.at, towards))
        if (defender := second_last_defender(scene, ball.at)) is not None:
            edges.append(defender)
    gaps = {piece: figure.gap(ball) for piece, figure in scene.layout.items() if piece != BALL}
    return Measurements(gaps, towards * max(edge.value for edge in edges), attackers, towards)
