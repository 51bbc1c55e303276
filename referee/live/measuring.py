"""Measurements that the players ask for."""

from dataclasses import dataclass

from referee.live.board import MatchBoard
from referee.table.geometry import Axis, Measured, Side
from referee.table.markings import FootballPitch
from referee.table.pieces import BALL, Layout, Piece, Team


@dataclass(frozen=True, slots=True)
class Measurements:
    gaps_mm: dict[Piece, Measured]
    """From each base to the ball."""
    offside_x_mm: float | None
    """For the side to play: a figure with any of its base beyond this is in an offside position."""
    attackers: Team
    towards: Side


def measure(match: MatchBoard) -> Measurements:
    state, layout, ball = match.state, match.layout, match.layout.get(BALL)
    attackers = state.phase.team
    towards = state.home_attacks if attackers is Team.HOME else state.home_attacks.opposite
    if ball is None:
        return Measurements({}, None, attackers, towards)
    edges = [ball.edge(Axis.X, towards).value]
    if isinstance(state.pitch, FootballPitch):
        edges.append(state.pitch.shooting_lines[towards].far_edge(ball.at, towards).value)
        edges += _second_last(layout, attackers.opponents, towards, state.pitch)
    gaps = {piece: figure.gap(ball) for piece, figure in layout.items() if piece != BALL}
    return Measurements(gaps, towards * max(edges), attackers, towards)


def _second_last(layout: Layout, defenders: Team, towards: Side, pitch: FootballPitch) -> list[float]:
    """As in F41, a keeper that is not seen is on its line."""
    edges = {
        piece: figure.edge(Axis.X, towards).value
        for piece, figure in layout.items()
        if piece.team is defenders
        and (piece.keeper or pitch.beyond_mm(figure.at) < figure.outline.mean_radius_mm)
    }
    keeper = [] if any(piece.keeper for piece in edges) else [pitch.length_mm / 2]
    return sorted([*edges.values(), *keeper])[-2:-1]
