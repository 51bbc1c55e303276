"""R5: whose kick-off it is. The kicker belongs to neither side, and either may have won the toss."""

from dataclasses import replace

from referee.rules.calls import CallKind
from referee.rules.flick import Role
from referee.rules.phases import Kicking, kick_off
from referee.rules.rugby.kicks import KICK_GAIN_MM
from referee.rules.state import State
from referee.table.geometry import Point, Side
from referee.table.pieces import BALL


def sided_by_direction(state: State, ball_at: Point | None) -> State:
    """Give a kick-off that is under way to the side that plays the way it is going."""
    if ball_at is None or not isinstance(state.phase, Kicking) or state.phase.kind is not CallKind.KICK_OFF:
        return state
    kick = next((flick for flick in state.flicks if flick.role is Role.PLAY and flick.piece == BALL), None)
    # A ball that has hit a figure may be on its way back.
    if kick is None or kick.ball is None or kick.ball_touches:
        return state
    gain_mm = ball_at.x - kick.ball.at.x
    if abs(gain_mm) < KICK_GAIN_MM:
        return state
    restart = kick_off(state.scene(kick).attackers_of(Side.of(gain_mm)))
    state = state.with_flick(replace(kick, team=restart.team, takes=restart))
    return replace(state, phase=Kicking(restart.team, restart))
