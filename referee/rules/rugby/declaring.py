"""R9: declaring a pass."""

import math
from dataclasses import replace

from referee.play.events import Placed, Struck
from referee.rules.calls import CallKind
from referee.rules.flick import Role
from referee.rules.phases import Holding, Restart
from referee.rules.state import Declaration, State
from referee.table.markings import Game
from referee.table.pieces import BALL, Team

BESIDE_MM = 25.0
"""A passer is set within an inch of the ball. One set back onside (R17) is over two inches from it."""
UNMOVED_MM = 10.0
"""Setting a figure down may rock the ball this far. Putting it into a scrum moves it further."""


def declared_by_word(state: State, team: Team) -> State:
    """A side that says "passing" has the ball, whatever the referee had thought."""
    phase = state.phase
    must_kick = isinstance(phase, Restart) and phase.kind in (CallKind.KICK_OFF, CallKind.CONVERSION)
    if state.rules.game is not Game.RUGBY or must_kick:
        return state
    undecided = any(flick.role in (Role.OPEN, Role.PLAY) for flick in state.flicks)
    if not undecided and not (isinstance(phase, Holding) and phase.team is team):
        state = replace(state, phase=Holding(team))
    return replace(state, declaration=Declaration(team))


def declared_by_placing(state: State, placed: Placed) -> State:
    """Setting a figure beside the ball says the same. Moving it away again takes that back."""
    piece, team, declaration = placed.piece, state.phase.team, state.declaration
    if isinstance(state.phase, Restart) and state.phase.kind is CallKind.SCRUM:
        return replace(state, declaration=_declared_at_scrum(placed))
    by_word = declaration is not None and declaration.passer is None
    if by_word or not isinstance(state.phase, Holding) or piece.team is not team:
        return state
    figure, ball = placed.after.get(piece), placed.after.get(BALL)
    if figure and ball and figure.gap(ball).value <= BESIDE_MM:
        return replace(state, declaration=Declaration(team, piece))
    return replace(state, declaration=None) if declaration and declaration.passer == piece else state


def is_pass(declaration: Declaration, struck: Struck) -> bool:
    """Whether this flick, by the side that declared, is the pass."""
    ball, lay_at = struck.before.get(BALL), declaration.ball_at
    moved = ball is not None and lay_at is not None and math.dist(ball.at, lay_at) > UNMOVED_MM
    return declaration.passer in (None, struck.piece) and not moved


def _declared_at_scrum(placed: Placed) -> Declaration | None:
    """R20: either side may win the ball. Only the last piece set down counts, and not one in the pack."""
    team, figure, ball = placed.piece.team, placed.after.get(placed.piece), placed.after.get(BALL)
    if team is None or figure is None or ball is None or figure.gap(ball).value > BESIDE_MM:
        return None
    opponents = (at for piece, at in placed.after.items() if piece.team is team.opponents)
    if any(opponent.gap(ball).value <= BESIDE_MM for opponent in opponents):
        return None
    return Declaration(team, placed.piece, ball.at)
