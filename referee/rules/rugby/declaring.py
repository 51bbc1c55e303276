"""R9: declaring a pass."""

from dataclasses import replace

from referee.play.events import Placed
from referee.rules.calls import CallKind
from referee.rules.flick import Role
from referee.rules.phases import Holding, Restart
from referee.rules.state import Declaration, State
from referee.table.markings import Game
from referee.table.pieces import BALL, Team

BESIDE_MM = 25.0
"""A passer is set within an inch of the ball. One set back onside (R17) is over two inches from it."""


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
    by_word = declaration is not None and declaration.passer is None
    if by_word or not isinstance(state.phase, Holding) or piece.team is not team:
        return state
    figure, ball = placed.after.get(piece), placed.after.get(BALL)
    if figure and ball and figure.gap(ball).value <= BESIDE_MM:
        return replace(state, declaration=Declaration(team, piece))
    return replace(state, declaration=None) if declaration == Declaration(team, piece) else state
